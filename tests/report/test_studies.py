"""What the studies conclude: $TARE is the tare program, and $OWN_STUDY example 17."""

import json
import os
import re
import unittest
import unittest.mock

from runs import HERE, ProgramTest, case, cells, flowed, run_of, stopped

FIVE = ["standard", "async", "uvm", "uvm_prefetch", "uvm_prefetch_async"]


def saved(study):
    """As the first release wrote it. Every later one must open it, so it is never made again."""
    return HERE / "format_1" / (study + ".json")


class Study(ProgramTest):
    def said(self, run, *options):
        return flowed(self.report(run, "table", *options))

    def charts(self, run):
        data = re.search(r"<script id=data[^>]*>(.*?)</script>", self.report(run, "html"), re.DOTALL)
        return [each for each in json.loads(data[1])["blocks"] if each["type"] == "chart"]


class FirstRelease(Study):
    def test_its_files_keep_their_conclusions(self):
        for study, conclusion in {
            "modes": "async has the shortest kernel time, 0.95x standard's; pooled has the shortest "
                     "life cycle, 0.21x standard's",
            "threads": "7.36x as long under standard",
            "cache": "L1 holds 224 KiB to 384 KiB, reads 32.4 TB/s, answers in 16.7 ns; L2 holds",
            "sort": "The first call of bitonic_sort took 73.3 µs, and the same sort takes 3.74 µs",
            "sedov": "The blast runs at up to 5.97 billion element-cycles a second, at n=128",
        }.items():
            for form in ("table", "markdown", "html"):
                self.assertIn(conclusion, flowed(self.report(saved(study), form)))

    def test_a_rate_of_theirs_has_a_unit(self):
        self.assertIn("34.2 M/s", self.said(saved("sort"), "--verbose"))
        self.assertIn("1.89 ps/key at row_size=8", self.said(saved("sort")))


class Modes(Study):
    def test_it_fits_one_screen_and_verbose_has_the_rest(self):
        run = json.loads(saved("modes").read_text())
        policies = dict(zip(["standard", "async", "pinned", "pooled", "bounce"], FIVE))
        for each in run["cases"]:
            each["memory"] = policies[each["memory"]]
        lines = self.report(run).splitlines()
        self.assertLessEqual(len(lines), 36)
        self.assertLessEqual(max(map(len, lines)), 100)
        self.assertEqual(cells("\n".join(lines)).count(["workload", *FIVE]), 2)
        self.assertEqual([self.said(run, *options).count("to_device") for options in ([], ["--verbose"])],
                         [0, 7])

    def test_the_conclusion_counts_the_set_up(self):
        def conclusion(**policies):
            return self.said(run_of(case(cycle=1), *[
                case(cycle=cycle, setup_time=setup, memory=name)
                for name, (cycle, setup) in policies.items()], study="modes"))
        self.assertIn("pooled has the shortest life cycle, 0.20x standard's, but with its set-up one "
                      "use takes 3.20x standard's time, and it needs 4 uses to come out ahead. For "
                      "one use no policy beats standard.", conclusion(pooled=(0.2, 3)))
        self.assertIn("For one use bounce is fastest, at 0.70x.",
                      conclusion(pooled=(0.2, 3), bounce=(0.6, 0.1)))
        self.assertIn("no policy shortens standard's kernel time by more than 1%; pinned has the "
                      "shortest life cycle, 0.50x standard's. Kernel", conclusion(pinned=(0.5, 0)))

    def test_the_conclusion_owns_up_to_what_it_leaves_out(self):
        run = run_of(case(cycle=1), case(cycle=0.5, memory="pinned", verified=False),
                     case("gemv", cycle=1), stopped("gemv", "failed", memory="pinned"), study="modes")
        self.assertRegex(self.said(run), r"over the 1 of 2 workloads that ran under every policy, .*"
                                         r"1 case failed, and is left out\. 1 case is not verified\.")
        self.assertIn(["gemv n=1024", "100 µs", "failed"], cells(self.report(run)))

    def test_counters_and_speed_ups_are_not_lost(self):
        run = run_of(*[case(cycle=1, memory=name, counters={"dram__bytes.sum": 2048}) for name in FIVE],
                     study="modes")
        self.assertEqual(self.said(run).count("2.00 KiB"), 5)
        self.assertEqual(self.said(run, "--baseline", "memory=uvm").count(" baseline"), 2)

    def test_one_policy_has_its_figures_across(self):
        run = run_of(*[case(name, cycle=1, memory="pinned") for name in ("saxpy", "gemv")], study="modes")
        self.assertIn(["gemv n=1024", "100 µs", "±0.05%", "123 MB/s 0%", "20.5 MFLOP/s 0%", "1.00 s"],
                      cells(self.report(run)))


class Threads(Study):
    def test_sizes_are_beside_the_best_and_not_the_first(self):
        times = {1024: 2e-4, 256: 1e-4, 32: 8e-4}
        run = run_of(*[case(time=n * time, axes={"n": n, "threads": threads})
                       for n in (1, 7) for threads, time in times.items()], study="threads")
        self.assertIn("At n=1, the kernel is fastest with 256 threads a block under standard, at "
                      "100 µs. Beside the best size, the worst takes 8.00x as long under standard "
                      "(32 threads against 256).", self.said(run))
        self.assertIn(["7", "1024", "1.40 ms 2.00x"], cells(self.report(run)))

    def test_it_is_one_table(self):
        shown = cells(self.report(saved("threads")))
        self.assertEqual([row for row in shown if "standard" in row], [["threads", "standard", "async"]])


class Cache(Study):
    def test_the_grid_puts_each_case_in_its_cell_and_its_series(self):
        def point(kind, step, gigabytes, **changes):
            axes = {"type": kind, "access": "read", "path": "l2", "step": step, "clamp": 0}
            return case("cache", 1, axes=axes, work={"bytes": gigabytes * 10**9}, **changes)
        run = run_of(point("int", 1, 10), point("int", 2, 30), point("int2", 2, 20),
                     point("int2", 1, 99, status="failed", kernel=None, device=""), study="cache")
        shown = cells(self.report(run))
        for row in (["30", "20"], ["1", "10"], ["2", "30"], ["1", "failed"]):
            self.assertIn(row, shown)
        chart = self.charts(run)[0]
        self.assertEqual({each["name"]: [(point["x"], point["y"]) for point in each["points"]]
                          for each in chart["series"]},
                         {"int": [("1/0", 1e10), ("2/0", 3e10)], "int2": [("2/0", 2e10), ("1/0", None)]})

    def test_another_study_of_that_name_shows_its_results(self):
        for workload in ("mine", "cache", "latency", "stride"):
            run = run_of(*[case(workload, n * 1e-4, axes={"n": n}) for n in (1, 2)], study="cache")
            self.assertIn("200 µs", self.said(run), workload)


class Sort(Study):
    def sort(self, workload, length, time, kernel=None, **changes):
        axes = {"row_size": length, **({"kernel": kernel} if kernel else {})}
        return case(workload, time, axes=axes, tuning=["kernel"], first_call=1000 * time,
                    work={"items": 10**6}, **changes)

    def test_the_first_call_stands_apart_from_the_steady_time(self):
        run = run_of(self.sort("bitonic_sort", 128, 2e-6), self.sort("bitonic_sort", 512, 3e-6), study="sort")
        self.assertIn("bitonic_sort takes from 2.00 ps/key at row_size=128 to 3.00 ps/key at "
                      "row_size=512. The first call of bitonic_sort took 2.00 ms, and the same sort "
                      "takes 2.00 µs once steady.", self.said(run))
        self.assertIn(["512", "3.00 ms", "3.00 µs", "±0.05%", "3.00 ps/key"], cells(self.report(run)))
        chart = self.charts(run)[0]
        self.assertEqual([chart["x"]["label"], chart["y"]["unit"]], ["row_size", "s/key"])

    def test_the_ratio_is_to_the_best_peer_that_ran(self):
        run = run_of(self.sort("bitonic_sort", 32, 1e-4), self.sort("bitonic_sort", 65536, 4e-3),
                     self.sort("bitonic_sort", 7, 1e-4), self.sort("kernels", 32, 3e-4, "slow"),
                     self.sort("kernels", 32, 2e-4, "fast"),
                     self.sort("kernels", 32, 1e-9, "wrong", status="failed"),
                     self.sort("segments", 32, 1e-3), self.sort("segments", 65536, 2e-3), study="sort")
        self.assertIn("bitonic_sort runs at 0.50x to 2.00x the speed of its best peer.", self.said(run))
        self.assertIn(["row_size=32 [standard]", "fast", "200 µs", "100 µs", "2.00x"], cells(self.report(run)))
        self.assertEqual([len(each["points"]) for each in self.charts(run)[0]["series"]], [3, 2])


class Sedov(Study):
    def blast(self, cycles, memory, rate):
        return case("sedov", 0.0064, axes={"n": 64, "scratch": "reuse"}, memory=memory,
                    values={"cycles": cycles, "element_cycles_per_second": rate})

    def test_lulesh_stands_only_beside_its_own_sizes(self):
        run = run_of(self.blast(64, "standard", 2.94e9), self.blast(32, "pinned", 4e9), study="sedov")
        self.assertIn("up to 4.00 billion element-cycles a second, at n=64 under pinned.", self.said(run))
        shown = cells(self.report(run))
        self.assertIn(["64", "64", "reuse", "standard", "6.40 ms", "100 µs", "2.94 billion",
                       "1.47 billion", "2.00x"], shown)
        self.assertIn(["64", "32", "reuse", "pinned", "6.40 ms", "200 µs", "4.00 billion"], shown)

    def test_the_cpu_is_not_beside_lulesh(self):
        said = self.said(run_of(self.blast(64, "host", 5e6), study="sedov"))
        self.assertIn("5.00 million element-cycles a second, at n=64 on the CPU.", said)
        self.assertNotIn("LULESH", said)


class Any(Study):
    def test_a_run_without_times_has_no_conclusion(self):
        for study, workload in (("modes", "saxpy"), ("threads", "vector_seq"), ("cache", "cache"),
                                ("sort", "bitonic_sort"), ("sedov", "sedov")):
            for cases in ([], [stopped(workload, "skipped")], [stopped(workload, "failed")]):
                text = self.report(run_of(*cases, study=study), "markdown")
                self.assertNotIn("**", text)
                self.assertNotIn("report failed", text)
                self.assertEqual(text.count("no room"), len(cases))

    def test_a_users_study_has_its_sentence_and_its_chart(self):
        run = run_of(*[case("axpy", 1e-3, axes={"n": n}, work={"bytes": n * 1000}) for n in (2**20, 2**22)],
                     stopped("axpy", "failed", axes={"n": 2**21}), study="sizes")
        with unittest.mock.patch.dict(os.environ, TARE=os.environ["OWN_STUDY"]):
            for form in ("table", "markdown", "html"):
                self.assertIn("axpy reaches 4.19 TB/s at n=2^22. 1 case failed", self.report(run, form))
            shown = cells(self.report(run))
            for row in (["2^20", "1.05 TB/s"], ["2^21", "failed"]):
                self.assertIn(row, shown)
            self.assertEqual([each["title"] for each in self.charts(run)], ["Bandwidth against size"])
        self.assertIn("4.19 TB/s", self.report(run))


if __name__ == "__main__":
    unittest.main()
