"""Kernel facts and explanations in reports, on invented figures and on recorded ones."""

import csv
import io
import json
import unittest

from runs import FORMATS, HERE, MARKUP, ProgramTest, case, cells, flowed, run_of

OF_PEAK = ".avg.pct_of_peak_sustained_elapsed"
ISSUE, DRAM, TIME = "sm__issue_active" + OF_PEAK, "dram__throughput" + OF_PEAK, "gpu__time_duration.sum"


def kernel(name="void scale<float>(float*)", **changes):
    return {"name": name, "launches": 1, "time": 1e-4, "share": 1, "grid": [4096, 1, 1],
            "block": [16, 16, 1], "registers": 32, "static_shared_bytes": 1024,
            "dynamic_shared_bytes": 3072, "local_bytes": 0, "occupancy": 1,
            "blocks_per_multiprocessor": 8, "multiprocessors": 132, **changes}


def explained(*kernels, counters=None, of="scale", timing=None, **changes):
    made = case(kernels=kernels, explain={"kernel": of, "counters": counters or {}}, **changes)
    made["kernel"].update(timing or {})
    return made


class Explaining(ProgramTest):
    def rows(self, run):
        return list(csv.DictReader(io.StringIO(self.report(run, "csv"))))

    def said(self, one):
        return self.rows(run_of(one))[0]["explanation"]


class Facts(Explaining):
    def test_only_verbose_shows_them(self):
        run = run_of(case(kernels=[kernel(occupancy=0.25, occupancy_limits=["registers"])]))
        self.assertNotIn("scale", self.report(run))
        self.assertIn(["scale<float>", "1", "4096", "16x16", "32", "1.00 KiB", "3.00 KiB",
                       "25% (registers)"], cells(self.report(run, "table", "--verbose")))

    def test_local_memory_is_pointed_out_in_one_line_however_many_have_it(self):
        cases = [case(axes={"n": n}, kernels=[kernel(local_bytes=8 * n)]) for n in range(6)]
        self.assertIn("saxpy n=1 [standard]: local memory (spills or arrays): 8 B a thread",
                      self.report(run_of(*cases[:2])))
        self.assertEqual(self.report(run_of(*cases)).count("local memory"), 1)

    def test_their_csv_columns_come_last_and_take_no_name_of_an_axis(self):
        one = case(axes={"block": 64, "grid": 2}, kernels=[kernel(local_bytes=None)])
        (row,) = self.rows(run_of(one))
        self.assertEqual((row["block"], row["grid"]), ("64", "2"))
        names = list(row)
        self.assertGreater(names.index("kernel_name"), names.index("first_iteration"))
        self.assertEqual([row[name] for name in names if name.startswith("kernel_")],
                         ["void scale<float>(float*)", "4096", "16x16", "32", "4096", "", "100", ""])
        self.assertEqual(row["explanation"], "")

    def test_the_results_file_keeps_them_and_the_page_can_plot_them(self):
        one = explained(kernel(occupancy_limits=["a later release's"]), counters={ISSUE: 5})
        (again,) = json.loads(self.report(run_of(one), "json"))["cases"]
        self.assertEqual(again["kernels"], list(one["kernels"]))
        self.assertEqual(again["explain"]["counters"], {ISSUE: 5})
        self.assertIn('"kernel_registers":[32', self.report(run_of(one), "html"))

    def test_odd_ones_break_no_format(self):
        odd = [kernel(MARKUP), kernel("", launches=0, grid=[0, 0, 0], block=[0, 0, 0], time=None), {}]
        run = run_of(*(explained(each, kernel(), counters={ISSUE: use}, axes={"n": at, "use": use})
                       for at, each in enumerate(odd) for use in (-1, 0, 1e300)))
        for form in FORMATS:
            shown = self.report(run, form, "--verbose")
            if form in ("table", "markdown", "html"):
                self.assertNotIn("\x1b", shown)
        self.assert_refused(["report", self.file(run_of(case(kernels=[kernel(grid=[1])])))], "grid")


class Invented(Explaining):
    def test_the_sentence_shows_and_its_counters_only_under_verbose(self):
        run = run_of(explained(kernel(), counters={ISSUE: 5, DRAM: 91}))
        for form in "table", "markdown", "html":
            self.assertIn("Bound by DRAM, at 91% of peak.", flowed(self.report(run, form)))
        self.assertNotIn("DRAM use", self.report(run))
        self.assertIn(["91.0%", "5.00%"], cells(self.report(run, "table", "--verbose")))

    def test_of_several_kernels_the_longest_is_named(self):
        kernels = kernel(share=0.7), kernel("other()", share=0.3)
        self.assertRegex(self.said(explained(*kernels, counters={ISSUE: 5, DRAM: 91})),
                         "^scale<float>, with 70% of the device's time, is bound by DRAM, at 91%")

    def test_counters_of_a_whole_run_are_scaled_to_the_busy_time(self):
        one = explained(kernel(share=0.7), kernel("other()", share=0.3), of="",
                        counters={ISSUE: 5, DRAM: 45, TIME: 200_000}, timing={"busy": 1e-4})
        self.assertRegex(self.said(one), "^Bound by DRAM, at 90% .* all its kernels together")

    def test_time_outside_kernels(self):
        for one, bound in [
            (explained(timing={"launches": 1, "busy": 1e-4}), "copies and memsets, which take 100%"),
            (explained(kernel(share=0.2)), "copies and memsets, which take 80%"),
            (explained(kernel(), timer="wall", timing={"launches": 1, "busy": 1e-5}), "the host"),
            (explained(kernel(), timing={"launches": 9, "busy": 3e-5}), "launch cost: over 9"),
            (explained(kernel(), timer="wall", timing={"launches": 30, "busy": 3e-5}), "launch cost"),
            (explained(kernel(), timing={"launches": 2, "busy": 3e-5}), "what its stream waits for"),
            (explained(kernel(launches=50)), "launch cost: each of its 50 launches takes 2.00 µs"),
        ]:
            self.assertIn("Bound by " + bound, self.said(one))

    def test_without_counters_the_facts_and_rates_speak(self):
        for facts, work, pattern in [
            ({}, {"bytes": 27e7}, "^Probably bound by DRAM, .* 90% of peak"),
            ({}, {"bytes": 6e8, "flops": 48e8}, "^Probably bound by FP32 arithmetic, .* 80% of peak"),
            ({}, {"bytes": 6e8}, "not known without counters, but it is not DRAM"),
            ({"grid": [4, 2, 1]}, {}, "^Probably bound by too few blocks: the grid has 8 blocks"),
            ({"local_bytes": 96, "occupancy": 0.25, "occupancy_limits": ["registers"]},
             {"bytes": 3e7}, "only 10% of the peak of DRAM: .* 96 B of local .* 25% by registers"),
            ({}, {}, r"not known without counters\. State the workload's work\(\)"),
        ]:
            self.assertRegex(self.said(explained(kernel(**facts), work=work)), pattern)

    def test_a_case_that_was_not_explained_has_no_sentence(self):
        self.assertNotIn("bound", self.report(run_of(case(kernels=[kernel()]))).lower())


class Recorded(Explaining):
    BOUNDS = {
        "copy": r"^Bound by DRAM, at 83% of peak\. Move fewer bytes",
        "strided": "^Bound by DRAM, .*: uncoalesced loads use 4.0 of each sector's 32 bytes",
        "reread": r"^Bound by L2, at 84% of peak\. ",
        "conflicts": "^Bound by shared memory, .*: bank conflicts",
        "doubles": "^Bound by the FP64 pipe",
        "divergent": "^Bound by the FP32 pipe, .*: divergence leaves 1.7",
        "spills": "^Bound by L2, .*: local memory .* 272 B a thread",
        "chase": "^Bound by latency, .* waiting for loads, and occupancy .* by shared memory",
        "narrow": "^Bound by too few blocks.*: the grid has 8 blocks for 132",
        "tiny": "^Bound by launch cost: it takes 960 ns",
        "floats": r"^Bound by the FP32 pipe, at 90% of peak\. ",
        "fast sines": "^Bound by the special-function pipe",
        "exact sines": "^Bound by instruction issue",
        "shifts": "^Bound by the integer and logic pipe",
        "integer products": "^Bound by the integer multiply pipe",
        "half2": "^Bound by the FP16 pipe",
        "wmma": "^Bound by the tensor cores",
        "transpose by stores": "^Bound by L2, .*: uncoalesced stores",
        "transpose by loads": "^Bound by L1, .*: uncoalesced loads",
        "transpose by a tile": "^Bound by shared memory, .*: bank conflicts",
        "naive product": r"^Bound by L1, at 90% of peak\. ",  # a broadcast is not uncoalesced
        "tiled product": r"^Bound by shared memory, at 82% of peak\. ",
        "one counter": "^Bound by atomics in L2",
        "shared counters": "^Bound by shared memory, .*: atomics make",
        "random gather": "^Bound by DRAM, .*: uncoalesced loads",
        "copy by floats": r"^Bound by DRAM, at 52% of peak\. Keep more bytes in flight",
        "one long block": "^Bound by its slowest blocks",
        "blocks of 32": "^Bound by launch cost: the card starts one of its 524288 blocks",
        "blocks of 8": ": blocks of 8 fill only 25%",
        "a block each": "^Bound by latency, .* fills 12% of their warps",
        "one warp works": "^Bound by latency, .* at barriers",
        "indexed array": "^Bound by latency, .* local memory",
        "constant table": "^Bound by the constant cache",
        "shuffles": "the work of its shuffles",
        "16 barriers": "^Bound by latency, .* held to 12% by barriers",
        "stencil": "^Bound by L2",
        "mapped memory": "^Bound by latency, .* the host's memory",
        "3000 launches": "^Bound by launch cost: over 3000 launches",
        "synchronises": "^Bound by the host",
        "long one last": "^doubles_kernel, with 87% of the device's time, is bound by the FP64 pipe",
        "upload": "^Bound by copies",
        "graph": "^Bound by DRAM, .* the longest is saxpy",
        "CUB sum": r"^DeviceReduceKernel<\.\.\.>, with 97% .* bound by DRAM",
        "cuBLAS SGEMM": r"^Bound by the FP32 pipe, at 76% of peak\. ",  # its occupancy is no fault
        "cuBLAS BF16": "^Bound by the tensor cores",
    }

    def test_each_kernel_gets_the_bound_that_it_was_written_to_have(self):
        recorded = json.loads((HERE / "explained.json").read_text())
        for each in recorded["cases"]:
            each["explain"]["counters"] = dict(zip(recorded["names"], each["explain"]["counters"]))
        said = {row["workload"]: row["explanation"] for row in self.rows(run_of(*recorded["cases"]))}
        self.assertEqual(said.keys(), self.BOUNDS.keys())
        for name, pattern in self.BOUNDS.items():
            with self.subTest(name):
                self.assertRegex(said[name], pattern)


if __name__ == "__main__":
    unittest.main()
