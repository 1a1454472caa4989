"""The cache workloads on a GPU: their loads are real, and their counters are Nsight Compute's.

Usage: gpu.py TARE [TEST...]
"""

import csv
import json
import shutil
import subprocess
import sys
import unittest

TARE = sys.argv.pop(1)
BRIEFLY = ["--budget", "1ms"]
SECTOR = 32
L1_BYTES_A_CYCLE = 128


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def selection(workload, *axes):
    return ["-w", f"^{workload}$", *(word for axis in axes for word in ("-a", axis)), *BRIEFLY]


class Case(unittest.TestCase):
    def setUp(self):
        self.ratios = []

    def tearDown(self):
        if self.ratios:
            print(f"{self.id()}: {len(self.ratios)} ratios, "
                  f"{min(self.ratios):.4f} to {max(self.ratios):.4f}", flush=True)

    def cases(self, *arguments):
        run = json.loads(output(TARE, *arguments, "--format", "json"))
        device = run["context"]["devices"][0]
        for case in run["cases"]:
            if "administrators" in case["reason"]:
                self.skipTest(case["reason"])
            self.assertTrue(case["verified"], case)
            clock = max(device["sm_clock_hz"], case["kernel"]["sm_clock_hz"])
            self.assertLessEqual((case["work"]["bytes"] or 0) / case["kernel"]["median"],
                                 L1_BYTES_A_CYCLE * device["multiprocessors"] * clock)
        return run["cases"]

    def assert_near(self, what, ours, theirs):
        self.assertAlmostEqual(ours / theirs, 1, delta=0.02, msg=what)
        self.ratios.append(ours / theirs)


class Counters(Case):
    def test_counted_sectors_are_the_loads_claimed(self):
        grid = selection("cache", "step=1,3,33", "clamp=2048,0,0")
        for case in self.cases(*grid, "--counters", "cache"):
            with self.subTest(case["axes"]):
                counted = case["counters"]["l1tex__t_sectors.sum"]
                self.assert_near(case["axes"], counted, case["work"]["bytes"] / SECTOR)

    @unittest.skipUnless(shutil.which("ncu"), "needs ncu")
    def test_against_ncu(self):
        for chosen in (selection("footprint", "times_l2=4"),
                       selection("stride", "type=int", "stride=4"),
                       selection("stride", "type=int2", "stride=1")):
            ours = self.cases(*chosen, "--counters", "cache")[0]["counters"]
            lines = output("ncu", "--csv", "--print-units", "base", "--clock-control", "none",
                           "--cache-control", "none", "--metrics", ",".join(ours),
                           "-k", "regex:stream_loads",
                           TARE, *chosen, "-t", "wall", "--in-process").splitlines()
            theirs = {row["Metric Name"]: float(row["Metric Value"].replace(",", ""))
                      for row in csv.DictReader(line for line in lines if line.startswith('"'))}
            self.assertEqual(theirs.keys(), ours.keys())
            for name, value in theirs.items():
                with self.subTest(f"{chosen} {name}"):
                    if name.endswith(".pct"):
                        self.assertAlmostEqual(ours[name], value, delta=2)
                    elif name.endswith(".per_second"):
                        # ncu sees a first run, which takes a few percent longer than later ones.
                        self.assertAlmostEqual(ours[name] / value, 1, delta=0.06)
                    else:
                        self.assert_near(name, ours[name], value)


class Sizes(Case):
    def test_awkward_sizes(self):
        self.cases(*selection("(cache|footprint|latency|stride)", "step=1,5,33,3,2",
                              "clamp=1,300,0,1000,513", "blocks=3", "rounds=35",
                              "bytes=1,300,5000,3000001", "hops=1,37", "stride=3,33"))

    @unittest.skipUnless(shutil.which("compute-sanitizer"), "needs compute-sanitizer")
    def test_sanitizers(self):
        few = ["type=int2", "path=l1,texture", "step=3,15", "clamp=300,0", "blocks=3", "rounds=5",
               "bytes=1000", "hops=37"]
        for tool in ("memcheck", "racecheck"):
            output("compute-sanitizer", "--tool", tool, "--error-exitcode", "1",
                   TARE, *selection("(cache|footprint|latency)", *few), "-t", "wall", "--in-process")


unittest.main()
