"""The tables of a run that has no study, and speed-ups over a baseline."""

import csv
import io
import json
import unittest

from runs import ProgramTest, case, cells, flowed, run_of, stopped

FIVE = ["standard", "async", "uvm", "uvm_prefetch", "uvm_prefetch_async"]


def blocks(**times):
    """A sweep of two sizes and these block sizes."""
    return run_of(*[case(time=time * n, axes={"n": n, "block": int(block[1:])}, tuning=["block"])
                    for n in (1, 3) for block, time in times.items()])


class Tables(ProgramTest):
    def test_five_policies_fit_a_line_with_every_phase(self):
        text = self.report(run_of(*[case(cycle=0.1, memory=memory) for memory in FIVE]))
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        headings = [row for row in cells(text) if row[0] == "policy"]
        self.assertTrue(all(len(row) > 2 for row in headings), text)
        self.assertIn("to_device", text)

    def test_no_table_carries_only_the_clock(self):
        for width in range(1, 70, 4):
            run = run_of(*[case(axes={"name": letter * width}, first_call=1e-3) for letter in "ab"])
            run["cases"][1]["kernel"].update(sm_clock_hz=1.5e9, floor=5e-7)
            run["cases"][0]["kernel"].update(floor=5e-7)
            for options in ([], ["--verbose"]):
                text = self.report(run, "table", *options)
                self.assertNotIn(["name", "SM clock"], cells(text))
                self.assertIn("1500 to 1980 MHz", text)

    def test_no_interval_reads_zero(self):
        for width, resolution, said in ((0, 0, "±0.01%"), (0.0006, 0, "±0.03%"),
                                        (0, 32e-9, "±2.0%"), (0.01, 1e-9, "±0.5%")):
            timed = case(time=8e-7, width=width)
            timed["kernel"]["resolution"] = resolution
            self.assertIn(["95% CI", said], cells(self.report(run_of(timed))))

    def test_a_value_has_the_unit_that_it_was_given(self):
        values = {"keys": 3.42e7, "size": 3 * 2**20, "each": 2.5e-12, "hits_per_second": 12345678.9}
        units = {"keys": "key/s", "size": "B", "each": "s", "hits_per_second": ""}
        run = run_of(case(values=values, units=units))
        for each in (run, self.report(run, "json").encode()):
            shown = cells(self.report(each))
            for row in (["keys", "34.2 Mkey/s"], ["size", "3.00 MiB"], ["each", "2.50 ps"],
                        ["hits_per_second", "12.34568 M"]):
                self.assertIn(row, shown)

    def test_counters_have_short_labels_and_units(self):
        counters = {"dram__bytes.sum": 2**30, "l1tex__t_bytes.sum.per_second": 2.5e12,
                    "sm__warps_active.avg.pct_of_peak_sustained_active": 61.25,
                    "sm__warps_launched.sum": 4096, "lts__t_bytes.sum": 1, "lts__t_bytes.sum.per_second": 2}
        run = run_of(case(counters=counters))
        shown = cells(self.report(run))
        for row in (["DRAM traffic", "1.00 GiB"], ["L1 rate", "2.50 TB/s"], ["occupancy", "61.2%"],
                    ["sm warps_launched", "4096"], ["lts__t_bytes.sum.per_second", "2.00 B/s"]):
            self.assertIn(row, shown)
        self.assertIn("sm__warps_launched.sum", self.report(run, "csv"))

    def test_remarks_name_whole_policies_and_keep_many_clusters_short(self):
        run = run_of(*[case(axes={"n": n}) for n in range(5)],
                     *[stopped("saxpy", "skipped", memory="uvm", axes={"n": n}) for n in range(5)])
        for at, each in enumerate(run["cases"][:5]):
            each["kernel"]["clusters"] = {"fast": 1e-4, "slow": (2 + at) * 1e-4, "slow_share": 0.5}
        brief, verbose = self.report(run), self.report(run, "table", "--verbose")
        self.assertIn("  uvm: skipped: no room\n", brief)
        self.assertEqual([text.count("two clusters") for text in (brief, verbose)], [1, 5])

    def test_a_fallback_is_said_first(self):
        run = run_of(case(memory="host", timer="wall", device=""), fallback="no GPU", devices=[])
        self.assertIn("found no GPU and timed the CPU", self.report(run).splitlines()[0])
        self.assertIn("<p class=warning>This run found no GPU", self.report(run, "html"))


class Baseline(ProgramTest):
    def speed_ups(self, run, *baselines, column="speed_up"):
        options = [word for each in baselines for word in ("--baseline", each)]
        rows = csv.DictReader(io.StringIO(self.report(run, "csv", *options)))
        return [round(float(row[column]), 3) if row[column] else None for row in rows]

    def test_each_row_is_beside_its_own_baseline(self):
        run = blocks(b64=4e-4, b1024=2e-4, b256=1e-4)
        for typed in ("block=1024", "block=1Ki", "block = 2^10", "block=1.024e3"):
            self.assertEqual(self.speed_ups(run, typed), [0.5, 1, 2] * 2)
        low, high = (self.speed_ups(run, "block=1024", column="speed_up_" + end)[2]
                     for end in ("low", "high"))
        self.assertTrue(1.97 < low < 2 < high < 2.03)
        for form in ("table", "markdown", "html"):
            text = self.report(run, form, "--baseline", "block=1024")
            self.assertIn(f"2.00x ({low:.3f} to {high:.3f})", text)
            self.assertIn("Speed-ups are over block=1024", text)

    def test_several_axes_name_one_variant(self):
        self.assertEqual(self.speed_ups(blocks(b64=4e-4, b256=1e-4), "block=64", "n=3"),
                         [3, 12, 1, 4])

    def test_words_flags_and_reals(self):
        for typed, values in (("pair<int,float>", ["pair<int, float>", "int"]),
                              ("yes", [True, False]), ("0.10", [0.1, 0.2])):
            run = run_of(*[case(time=time, axes={"kind": value})
                           for time, value in zip((2e-4, 1e-4), values)])
            self.assertEqual(self.speed_ups(run, "kind=" + typed), [1, 2])

    def test_a_policy_or_a_workload_can_be_the_baseline(self):
        run = run_of(case(cycle=1), case(cycle=4, memory="pinned"))
        self.assertEqual(self.speed_ups(run, "memory=pinned", column="life_cycle_speed_up"), [4, 1])
        run = run_of(case("library", 3e-4, axes={"n": 1}),
                     *[case("mine", time, axes={"n": 1, "tile": time}, tuning=["tile"])
                       for time in (1e-4, 6e-4)])
        self.assertEqual(self.speed_ups(run, "workload=library"), [1, 3, 0.5])

    def test_an_axis_called_memory_is_not_the_policy(self):
        run = run_of(*[case(time=time, axes={"memory": name}, memory=policy)
                       for name, time in (("shared", 1e-4), ("global", 2e-4))
                       for policy in ("standard", "pinned")])
        self.assertEqual(self.speed_ups(run, "memory=global"), [2, 2, 1, 1])
        self.assertEqual(cells(self.report(run))[3][:2], ["memory", "policy"])

    def test_a_failed_baseline_gives_no_speed_up_and_says_so(self):
        run = json.loads(json.dumps(blocks(b64=4e-4, b256=1e-4)))
        run["cases"][0].update(status="failed", kernel=None)
        self.assertEqual(self.speed_ups(run, "block=64"), [None, None, 1, 4])
        self.assertIn("1 case has none", flowed(self.report(run, "table", "--baseline", "block=64")))

    def test_other_work_is_pointed_out(self):
        run = run_of(*[case(axes={"n": n}, work={"bytes": n}) for n in (1, 2)])
        self.assertIn("the work differs", flowed(self.report(run, "table", "--baseline", "n=1")))

    def test_a_baseline_that_is_not_there_is_refused(self):
        path = self.file(blocks(b64=4e-4, b256=1e-4))
        for typed, cause in (("blok=64", "choose from n, block"), ("block", "AXIS=VALUE"),
                             ("block=65", "choose one of 64, 256"), ("memory=uvm", "standard")):
            self.assert_refused(["report", path, "--baseline", typed], cause)
        self.assert_refused(["report", path, "--baseline", "n=1", "--baseline", "n=3"], "a second")
        self.assert_refused(["--baseline", "seconds=7"], "choose one of 0, 1.25e-05")

    def test_a_run_takes_it_for_every_output(self):
        path = self.folder / "run.csv"
        done = self.tare("--budget", "0.02s", "--csv", path, "--baseline", "memory=pinned")
        self.assertIn("baseline", done.stdout)
        rows = list(csv.DictReader(io.StringIO(path.read_text())))
        self.assertEqual([row["life_cycle_speed_up"] for row in rows if row["memory"] == "pinned"],
                         ["1", "1"])


if __name__ == "__main__":
    unittest.main()
