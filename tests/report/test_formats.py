"""The formats that are text."""

import collections
import csv
import html
import io
import json
import re
import statistics
import subprocess
import unittest

from runs import EXAMPLES, FORMATS, MARKUP, ProgramTest, case, run_of, stopped, strict_json

MARKED_UP = run_of(
    *[case(MARKUP, cycle=0.1, axes={MARKUP: MARKUP}, values={"+" + MARKUP: 1}, memory=memory)
      for memory in ("standard", "@" + MARKUP)],
    stopped("1. list", "failed", MARKUP), devices=[{"name": "- " + MARKUP}])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


class Formats(ProgramTest):
    def assert_a_run_agrees_with_itself(self, **environment):
        paths = {form: self.folder / form for form in ("json", "csv", "html")}
        console = self.tare("--budget", "0.05s", *[word for form, path in paths.items()
                                                   for word in ("--" + form, path)],
                            **environment).stdout
        cases = strict_json(paths["json"].read_text())["cases"]
        rows = rows_of(paths["csv"].read_text())
        self.assertEqual([len(cases), len(rows)], [4, 4])
        for saved, row in zip(cases, rows):
            self.assertEqual(float(row["median"]), saved["kernel"]["median"])
            self.assertEqual(float(row["phase_total"]), saved["phases"]["total"])
            self.assertEqual([float(row["third"]), saved["values"]["third"]], [1 / 3, 1 / 3])
            self.assertEqual([row["nan"], row["infinite"]], ["", ""])
            self.assertEqual([saved["values"]["nan"], saved["values"]["infinite"]], [None, None])
        self.assertEqual(cases[-1]["units"], {"third": "", "nan": "", "infinite": "", "rate": "/s"})
        self.assertIn(f'{cases[-1]["kernel"]["median"] * 1e6:.1f} µs', console)
        for form, text in (("table", console), *[(f, p.read_text()) for f, p in paths.items()]):
            again = self.tare("report", paths["json"], "--format", form, **environment).stdout
            self.assertEqual(again, text, form)

    def test_console_csv_and_json_agree(self):
        self.assert_a_run_agrees_with_itself()

    def test_they_agree_under_a_decimal_comma(self):
        made = subprocess.run(["sh", "-c", 'localedef -i de_DE -f ISO-8859-1 "$0"',
                               self.folder / "comma"], capture_output=True)
        if made.returncode != 0:
            self.skipTest("localedef cannot make a German locale")
        self.assert_a_run_agrees_with_itself(LOCPATH=str(self.folder), LC_ALL="comma")

    def test_doubles_survive(self):
        times = [0.1 + 0.2, 5e-324, 1e300, 2 / 3 * 1e-6, 0]
        run = run_of(*[case(time=time, cycle=time, axes={"at": at})
                       for at, time in enumerate(times)])
        self.assertEqual([float(row["median"]) for row in rows_of(self.report(run, "csv"))], times)
        again = strict_json(self.report(run, "json"))["cases"]
        self.assertEqual([each["kernel"]["median"] for each in again], times)
        for form in ("gbench", "gbench-summary"):
            strict_json(self.report(run, form))

    def test_no_two_csv_columns_share_a_name(self):
        run = run_of(case(axes={"cycles": 1, "samples": 2, "status": 3, "axis_status": 4},
                          values={"cycles": 5, "median": 6}, counters={"cycles": 7}))
        header, cells = csv.reader(io.StringIO(self.report(run, "csv")))
        self.assertEqual(len(set(header)), len(header))
        expected = {"samples": "21", "status": "ok", "cycles": "1", "axis_samples": "2",
                    "axis_axis_status": "3", "axis_status": "4", "value_cycles": "5",
                    "value_median": "6", "counter_cycles": "7"}
        self.assertEqual({name: cells[header.index(name)] for name in expected}, expected)

    def test_names_stay_text_in_a_spreadsheet(self):
        for form in ("csv", "breakdown"):
            rows = list(csv.reader(io.StringIO(self.report(MARKED_UP, form))))
            self.assertEqual(len({len(row) for row in rows}), 1)
            self.assertEqual(rows[1][0], "'" + MARKUP)
            self.assertFalse({cell[:1] for row in rows for cell in row} & set("=+-@"))

    def test_names_stay_text_in_markdown(self):
        text = self.report(MARKED_UP, "markdown")
        self.assertIn(MARKUP.replace("\x1b", " "), html.unescape(re.sub(r"\\(.)", r"\1", text)))
        bare = re.sub(r"\\.", "", text)
        self.assertNotRegex(bare, r"[<*`[\x1b]|(?m:^- (-|\d+\.) )")
        tables = re.findall(r"(?m:^\|.*\n)+", bare)
        self.assertTrue(tables)
        for table in tables:
            self.assertEqual(len({line.count("|") for line in table.splitlines()}), 1)

    def test_names_do_not_steer_a_terminal(self):
        self.assertNotIn("\x1b", self.report(MARKED_UP, "table"))
        self.assertNotIn("\x9b", self.report(run_of(case("a\x9b2J")), "table"))

    def test_a_debug_build_is_said_first(self):
        for form in ("table", "markdown"):
            text = self.report(run_of(case(debug_build=True)), form)
            self.assertIn("debug build", text.splitlines()[0])

    def test_breakdown_is_in_units_of_standard(self):
        run = run_of(case(cycle=2), case(cycle=1, memory="pinned"),
                     stopped("saxpy", "skipped", memory="uvm"))
        rows = rows_of(self.report(run, "breakdown"))
        self.assertEqual([row[""] for row in rows], ["gpu_kernel", "memcpy", "allocation"])
        self.assertAlmostEqual(sum(float(row["standard"]) for row in rows), 1)
        self.assertAlmostEqual(float(rows[1]["pinned"]), 0.7 / (2 * 0.82))
        self.assertEqual([row["uvm"] for row in rows], [""] * 3)

    def test_breakdown_of_one_tuning_axis_is_in_units_of_its_first_value(self):
        run = run_of(*[case(cycle=cycle, axes={"n": 8, "block": block}, tuning=["block"])
                       for block, cycle in ((64, 1), (32, 3))])
        rows = rows_of(self.report(run, "breakdown"))
        self.assertEqual([row["group"] for row in rows], ["64"] * 3 + ["32"] * 3)
        self.assertAlmostEqual(sum(float(row["standard"]) for row in rows[3:]), 3)

    def test_csv_columns_keep_their_places(self):
        header = self.report(run_of(case(values={"v": 1}, counters={"c": 2})), "csv").split("\n")[0]
        self.assertTrue(header.startswith(
            "workload,memory,timer,n,type,status,reason,verified,median,low,high,samples,stop,"
            "sm_clock_hz,bytes_per_second,flops_per_second,first_call,sampling_time,phase_allocate,"
            "phase_fill,phase_to_device,phase_kernel,phase_to_host,phase_free,phase_total,v,c,"
            "worst_error,busy,sustained_median,sustained_sm_clock_hz,sustained_watts,"
            "sustained_joules,items_per_second,arithmetic"), header)

    def test_gbench(self):
        timed = case(time=2e-3, width=0.1)
        run = run_of(timed, case("cycle", cycle=1, kernel=None), stopped("a", "failed"),
                     stopped("b", "skipped"))
        rows = strict_json(self.report(run, "gbench"))["benchmarks"]
        self.assertEqual(collections.Counter(row["name"] for row in rows),
                         {"saxpy/standard/n:1024/type:float": 10,
                          "cycle/standard/n:1024/type:float/life_cycle": 3})
        self.assertAlmostEqual(rows[0]["real_time"],
                               statistics.median(timed["kernel"]["samples"][:2]) * 1e9)
        self.assertEqual({row["time_unit"] for row in rows}, {"ns"})
        summary = strict_json(self.report(run, "gbench-summary"))["benchmarks"]
        self.assertEqual([(row["real_time"], row["cpu_time"]) for row in summary],
                         [(2e6, 2e6), (1e9, 1e9)])

    def test_items_a_second_are_in_every_format(self):
        run = run_of(case(time=1e-3, width=0, work={"bytes": 4_000_000, "items": 715_023_200}))
        for form in ("table", "markdown"):
            self.assertIn("715 Gitem/s", self.report(run, form))
        rows = rows_of(self.report(run, "csv"))
        for form in ("gbench", "gbench-summary"):
            rows += strict_json(self.report(run, form))["benchmarks"]
        for row in rows:
            self.assertAlmostEqual(float(row["items_per_second"]) / 7.150232e11, 1)
            self.assertAlmostEqual(float(row["bytes_per_second"]) / 4e9, 1)
        self.assertEqual(strict_json(self.report(run, "json"))["cases"][0]["work"]["items"],
                         715_023_200)
        self.assertNotIn("items_per_second", self.report(run_of(case()), "gbench"))

    def test_large_values_have_no_exponent(self):
        text = self.report(run_of(case(values={"keys_per_second": 715023200000, "sum": 12345678.9},
                                       counters={"sectors": 16778400})), "table")
        self.assertRegex(text, r"keys_per_second +715 G/s\n.*sum +12.34568 M\n.*sectors +16778400\n")

    def test_a_share_is_of_the_arithmetic_that_the_work_names(self):
        def product(**named):
            return run_of(*[case(time=1e-3, axes={"n": n}, work={"flops": 797e9, **named},
                                 arithmetic_peaks={"tensor_bf16": 1.07e15}) for n in (1, 2)])
        saved = self.report(product(arithmetic="tensor_bf16"), "json").encode()
        self.assertIn("797 TFLOP/s 74% of tensor BF16", self.report(saved, "table"))
        self.assertEqual(rows_of(self.report(saved, "csv"))[0]["arithmetic"], "tensor_bf16")
        unknown, wrong = (self.report(run, "table")
                          for run in (product(arithmetic="tensor_fp8"), product()))
        for text in (unknown, wrong):
            self.assertIn("797 TFLOP/s", text)
            self.assertNotRegex(text, r"FLOP/s \d")
        self.assertEqual([text.count("wrong arithmetic or count") for text in (unknown, wrong)],
                         [0, 1])

    def test_an_unknown_peak_gives_no_share_and_no_mark(self):
        card = {"name": "Orin", "compute_capability": 87}
        for peak in (None, 0):
            text = self.report(run_of(case(peak_bytes_per_second=peak, peak_flops=peak),
                                      devices=[card]), "table")
            self.assertIn("Orin (sm_87): peaks not known", text)
            self.assertRegex(text, r"123 MB/s\n.* 20.5 MFLOP/s\n")

    def test_a_run_of_no_cases_has_every_format(self):
        for form in FORMATS:
            self.assertTrue(self.report(run_of(), form).endswith("\n"), form)

    def test_the_example_runs_have_every_format(self):
        paths = list(EXAMPLES.glob("*.json"))
        self.assertEqual(len(paths), 7)
        for path in paths:
            workload = json.loads(path.read_text())["cases"][0]["workload"]
            for form in set(FORMATS) - {"breakdown"}:
                self.assertIn(workload, self.report(path, form))


if __name__ == "__main__":
    unittest.main()
