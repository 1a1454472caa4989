"""The command line of an NVBench suite. Usage: options.py NVBENCH_SUITE"""

import json
import unittest

from suite_harness import Suite


class Options(Suite):
    def listed(self, *arguments):
        return json.loads(self.tare("--jsonlist-benches", *arguments).out)["benchmarks"]

    def values(self, *arguments):
        """For each benchmark, the input strings of each axis."""
        return [{axis["name"] + axis["flags"]: [each["input_string"] for each in axis["values"]]
                 for axis in benchmark["axes"]} for benchmark in self.listed(*arguments)]

    def test_types_have_nvbenchs_names(self):
        types, constants, reals, _ = self.listed("-b", "names")[0]["axes"]
        strings = lambda axis: [(each["input_string"], each["description"]) for each in axis["values"]]
        self.assertEqual((types["name"], constants["name"]), ("T", "U"))
        self.assertEqual(strings(types), [("void", ""), ("opaque", ""), ("N", "a named type"),
                                          ("std::pair<int, char>", "")])
        self.assertEqual(strings(constants), [("-3", "nvbench::enum_type<-3, int>"),
                                              ("1", "nvbench::enum_type<true, bool>")])
        self.assertEqual([each["value"] for each in reals["values"]], [0.1, 0.2, 0.1 + 0.2])

    def test_the_list_needs_no_gpu(self):
        self.assertIn("## [0] `Stand-in", self.tare("--list").out)
        self.environment["STAND_IN_DEVICES"] = "0"
        listing = self.tare("-l").out
        for line in ("## [0] `base` (16 configurations)", "* `T{ct}` : type", "  * `I32` (int32_t)",
                     "* `Elements{io}` : int64 [pow2]", "  * `8` (2^8 = 256)", "  * `RED`"):
            self.assertIn(line, listing.splitlines())

    def test_the_devices_have_what_scripts_read(self):
        device, = json.loads(self.tare("--jsonlist-devices").out)["devices"]
        self.assertLessEqual({"id", "name", "global_memory_bus_width", "number_of_sms", "ecc_state"},
                             set(device))

    def test_the_forms_of_an_axis(self):
        for benchmark, typed, name, expected in [
                ("base", "Elements{io}=100", "Elements{io}", ["100"]),
                ("base", "Elements{io} = [ 1, 3 ]", "Elements{io}", ["1", "3"]),
                ("base", "Elements{io}=[2:4]", "Elements{io}", ["2", "3", "4"]),
                ("base", "Elements{io}[pow2]=[2:10:4]", "Elements{io}pow2", ["2", "6", "10"]),
                ("base", "Scale=[.5:1:.25]", "Scale", ["0.5", "0.75", "1"]),
                ("base", "T{ct}=F64", "T{ct}", ["F64"]),
                ("names", "T=[std::pair<int,char>,void]", "T", ["void", "std::pair<int, char>"]),
                ("names", "Text=[x]", "Text", ["[x]"]),
                ("names", "Text=[new,a b]", "Text", ["new", "a b"])]:
            self.assertEqual(self.values("-b", benchmark, "-a", typed)[0][name], expected, typed)

    def test_an_option_applies_to_the_last_benchmark_or_to_all(self):
        first, second, third = self.values("-a", "T{ct}=F64", "-b", "0", "-a", "Scale=3",
                                           "-b", "base", "-a", "T{ct}=I32", "-b", "waiting")
        self.assertEqual((first["T{ct}"], first["Scale"]), (["F64"], ["3"]))
        self.assertEqual((second["T{ct}"], second["Scale"]), (["I32"], ["1", "2.5"]))
        self.assertEqual(third, {})

    def test_bad_input_is_refused_with_its_cause(self):
        for arguments, saying in [
                (("-b", "nope"), "no benchmark 'nope'"), (("-b", "99"), "numbered from 0: base"),
                (("-a", "Nope=1"), "no axis 'Nope'; there are: T{ct}"),
                (("-b", "waiting", "-a", "Scale=1"), "no axis 'Scale'"),
                (("-a", "Scale"), "not NAME=VALUES"), (("-a", "Scale=[]"), "a value is missing"),
                (("-a", "N=1.5"), "not a whole number"), (("-a", "N=[1,2"), "not a number"),
                (("-a", "N[pow2]=63"), "from 0 to 62"), (("-a", "Scale[pow2]=1"), "of integers"),
                (("-a", "N=[4:1]"), "is empty"), (("-a", "T{ct}=U8"), "not one of I32, F64"),
                (("-a", "Scale=[1:4000]", "-a", "Elements{io}=[1:4000]"), "ten million"),
                (("--timeout", "0"), "not a positive time"), (("--min-samples", "-1"), "from 0"),
                (("-d", "7"), "cannot use GPU 7"), (("--json", "--list"), "needs a value"),
                (("--jsonbin", "stdout"), "needs a file"), (("-m", "host"), "not expected"),
                (("--json", "a", "--tare-json", "a"), "two outputs"),
                (("--broken",), "in registering broken: set_type_axes_names gives 1"),
                (("--lock-gpu-clocks", "base"), "changes no setting of the card"),
                (("--pm", "1"), "changes no setting of the card")]:
            self.refused(*arguments, saying=saying)
        self.assertNotIn("none", [word for word, _ in self.logged()])

    def test_an_option_that_cannot_apply_gets_one_line(self):
        said = self.tare("--stopping-criterion", "entropy", "--max-noise", "1", "--no-batch",
                         "--throttle-threshold", "90", "--throttle-recovery-delay", "0.15",
                         "-b", "twin", "--stopping-criterion", "stdrel").err.splitlines()
        self.assertEqual([line.split(" no effect: tare ")[0] for line in said], [
            "tare: --stopping-criterion, --max-noise have",
            "tare: --throttle-threshold, --throttle-recovery-delay have", "tare: --no-batch has"])

    def test_outputs_go_to_files_and_streams(self):
        done = self.tare("-b", "twin", "-q", "--md", "r.md", "--csv", "stderr", "--html", "r.html")
        self.assertEqual(done.out, "")
        self.assertEqual(len(done.err.splitlines()), 4)
        self.assertIn("| ", (self.folder / "r.md").read_text())
        self.assertIn("twin", (self.folder / "r.html").read_text())
        self.assertEqual(len(json.loads(self.tare("-b", "twin", "--json", "stdout").out)["benchmarks"]), 2)


unittest.main()
