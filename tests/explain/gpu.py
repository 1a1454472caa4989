"""--explain names the bottleneck of each of ten kernels, and its figures are Nsight Compute's.

Usage: gpu.py 19_BOTTLENECKS [TEST...]
"""

import csv
import io
import json
import pathlib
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
        print(cases["copy"]["reason"])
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


class AgainstNcu(unittest.TestCase):
    def test_shares_are_within_five_points_and_the_facts_are_equal(self):
        cases = explained()
        shares = [name for name in cases["copy"]["explain"]["counters"] if name.endswith("_elapsed")]
        facts = ["launch__registers_per_thread", "sm__maximum_warps_per_active_cycle_pct"]
        output = subprocess.run(
            ["ncu", "--clock-control", "none", "--csv", "--page", "raw", "--print-units", "base",
             "--metrics", ",".join(shares + facts), PROGRAM],
            capture_output=True, text=True, check=True).stdout
        rows = csv.DictReader(io.StringIO(output[output.index('"ID"'):]))
        theirs = {row["Kernel Name"].partition("_kernel")[0]: row for row in rows if row["ID"]}
        self.assertEqual(theirs.keys(), EXPECTED.keys())
        for name, row in theirs.items():
            with self.subTest(name):
                ours, (kernel,) = cases[name]["explain"]["counters"], cases[name]["kernels"]
                gap, widest = max((abs(ours[each] - float(row[each])), each) for each in shares)
                print(f"{name}: {kernel['registers']} registers, {kernel['occupancy']:.2%}, "
                      f"widest gap {gap:.1f} points, in {widest}")
                self.assertEqual([kernel["registers"], round(100 * kernel["occupancy"], 2)],
                                 [float(row[each]) for each in facts])
                self.assertLessEqual(gap, 5, widest)


unittest.main()
