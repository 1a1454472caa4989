"""--counters and --explain on a machine that cannot count.

Usage: options.py PROGRAM FOLDER_OF_A_CUPTI_THAT_REFUSES CUDA_VERSION
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest

PROGRAM, REFUSING = sys.argv.pop(1), sys.argv.pop(1)
CUDA = tuple(int(part) for part in sys.argv.pop(1).split("."))


def run(*arguments, **environment):
    return subprocess.run([PROGRAM, "-a", "i=1:6:+1", "--budget", "100us", *arguments],
                          env=dict(os.environ, **environment), capture_output=True, text=True)


class Options(unittest.TestCase):
    def test_not_permitted_keeps_the_times_and_is_said_once(self):
        with tempfile.TemporaryDirectory() as folder:
            done = run("--counters", "cache", "--devices", "all", "--json", f"{folder}/r.json",
                       LD_LIBRARY_PATH=REFUSING, STAND_IN_DEVICES="2")
            self.assertEqual(done.returncode, 0, done.stderr)
            with open(f"{folder}/r.json") as file:
                cases = json.load(file)["cases"]
        cause = "NVreg_RestrictProfiling" if CUDA >= (12, 6) else "need CUDA 12.6 or later"
        self.assertEqual((done.stdout + done.stderr).count(cause), 1)
        self.assertEqual(len(cases), 6)
        for case in cases:
            self.assertGreater(case["kernel"]["median"], 0)
            self.assertEqual(list(case["counters"].values()), [None] * 5)

    def test_explain_says_what_it_can_and_the_cause_once(self):
        for more in [], ["--counters", "cache"]:
            done = run("--explain", *more, LD_LIBRARY_PATH=REFUSING)
            self.assertEqual(done.returncode, 0, done.stderr)
            said = " ".join((done.stdout + done.stderr).split())
            self.assertEqual(said.count("No counters were collected"), 1, said)
            self.assertEqual(said.count("not known without counters"), 6, said)

    def test_a_wrong_name_is_refused_with_near_names(self):
        wrong = [("cahce", "cache")]
        if (12, 6) <= CUDA < (13, 2):  # where CUPTI lists the counters even with no driver
            wrong.append(("cache,dram__bytez.sum", "dram__bytes.sum"))
        for typed, near in wrong:
            done = run("--counters", typed)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(f"near names are: {near}", done.stderr)

    def test_the_real_cupti_does_not_crash_without_a_gpu(self):
        done = run("--counters", "cache,dram__bytes.sum", CUDA_VISIBLE_DEVICES="")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("No counters were collected", done.stdout)

    def test_the_kernel_csv_needs_counters(self):
        done = run("--kernel-csv", "-")
        self.assertEqual(done.returncode, 2)
        self.assertIn("--counters", done.stderr)


unittest.main()
