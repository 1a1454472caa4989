"""--explain names the bottleneck of each of ten kernels, and its figures are Nsight Compute's.

Usage: gpu.py 19_BOTTLENECKS [TEST...]
"""

import csv
import io
import json
import pathlib
import statistics
import subprocess
import sys
import tempfile
import unittest

PROGRAM = sys.argv.pop(1)
EXPECTED = {
    "copy": r"^Bound by DRAM, at \d+% of peak\. ",
    "strided": r"^Bound by DRAM, .*: uncoalesced loads use 4\.0 of",
    "reread": r"^Bound by L2, at \d+% of peak\. ",
    "conflicts": r"^Bound by shared memory, .*: bank conflicts",
    "doubles": r"^Bound by the FP64 pipe, at \d+% of peak\. ",
    "divergent": r"^Bound by the FP32 pipe, .*: divergence",
    "spills": r"^Bound by .*: local memory \(spills or arrays\), \d+ B a thread",
    "chase": r"^Bound by latency, .* waiting for loads, .* by shared memory\. ",
    "narrow": r"^Bound by too few blocks.*: the grid has 8 blocks",
    "tiny": r"^Bound by launch cost",
}


def explained(*options):
    """Each case of a run, by its workload."""
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "run.json")
        subprocess.run([PROGRAM, "--explain", "--budget", "50ms", "--json", path, *options],
                       check=True, stdout=subprocess.DEVNULL)
        cases = {case["workload"]: case for case in json.loads(path.read_text())["cases"]}
    if not any(case["explain"]["counters"] for case in cases.values()):
        print(*{case["reason"] for case in cases.values()})
        sys.exit(77)
    return cases


class Bottlenecks(unittest.TestCase):
    def test_each_is_named(self):
        cases = explained()
        for name, pattern in EXPECTED.items():
            with self.subTest(name):
                self.assertRegex(cases[name]["explain"]["text"], pattern)
                self.assertEqual(cases[name]["counters"], {})
                (kernel,) = cases[name]["kernels"]
                self.assertEqual(kernel["local_bytes"] > 0, name == "spills")

    def test_it_goes_with_counters_any_timer_and_no_kernel_time(self):
        for options in ["--counters", "cache", "-t", "graph"], ["--measure", "lifecycle"]:
            copy = explained("-w", "^copy$", *options)["copy"]
            self.assertRegex(copy["explain"]["text"], EXPECTED["copy"])
            self.assertEqual(copy["kernels"][0]["grid"], [32768, 1, 1])
            self.assertEqual(sum(map(bool, copy["counters"].values())) > 2, "--counters" in options)


def under_ncu(metrics, *options):
    """Nsight Compute's values for each workload's kernel."""
    output = subprocess.run(
        ["ncu", "--clock-control", "none", "--csv", "--page", "raw", "--print-units", "base",
         "--metrics", ",".join(metrics), PROGRAM, *options],
        capture_output=True, text=True, check=True).stdout
    rows = csv.DictReader(io.StringIO(output[output.index('"ID"'):]))
    return {row["Kernel Name"].partition("_kernel")[0]: {each: float(row[each]) for each in metrics}
            for row in rows if row["ID"]}


def widest_gap(shares, ours, theirs):
    """Between the medians of two lists of counts, in points, and the share that has it."""
    def median(counts, share):
        return statistics.median(count[share] for count in counts)
    return max((abs(median(ours, share) - median(theirs, share)), share) for share in shares)


class AgainstNcu(unittest.TestCase):
    def test_shares_are_within_five_points_and_the_facts_are_equal(self):
        cases = explained()
        shares = [name for name in cases["copy"]["explain"]["counters"] if name.endswith("_elapsed")]
        facts = ["launch__registers_per_thread", "sm__maximum_warps_per_active_cycle_pct"]
        profiled = under_ncu(shares + facts)
        self.assertEqual(profiled.keys(), EXPECTED.keys())
        for name, row in profiled.items():
            with self.subTest(name):
                (kernel,) = cases[name]["kernels"]
                self.assertEqual([kernel["registers"], round(100 * kernel["occupancy"], 2)],
                                 [row[each] for each in facts])
                ours, theirs = [cases[name]["explain"]["counters"]], [row]
                # Each tool counts a share in one run, and single runs of a short kernel scatter.
                for _ in range(2 if widest_gap(shares, ours, theirs)[0] > 5 else 0):
                    ours.append(explained("-w", f"^{name}$")[name]["explain"]["counters"])
                    theirs.append(under_ncu(shares, "-w", f"^{name}$")[name])
                gap, share = widest_gap(shares, ours, theirs)
                print(f"{name}: {kernel['registers']} registers, {kernel['occupancy']:.2%}, "
                      f"widest gap {gap:.1f} points over {len(ours)} runs, in {share}")
                self.assertLessEqual(gap, 5, share)


unittest.main()
