"""--counters on a machine that cannot count.

Usage: options.py PROGRAM FOLDER_OF_A_CUPTI_THAT_REFUSES
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest

PROGRAM, REFUSING = sys.argv.pop(1), sys.argv.pop(1)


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
        self.assertEqual((done.stdout + done.stderr).count("NVreg_RestrictProfiling"), 1)
        self.assertEqual(len(cases), 6)
        for case in cases:
            self.assertGreater(case["kernel"]["median"], 0)
            self.assertEqual(list(case["counters"].values()), [None] * 5)

    def test_a_wrong_name_is_refused_with_near_names(self):
        for typed, near in ("cahce", "cache"), ("cache,dram__bytez.sum", "dram__bytes.sum"):
            done = run("--counters", typed)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(f"near names are: {near}", done.stderr)

    def test_the_kernel_csv_needs_counters(self):
        done = run("--kernel-csv", "-")
        self.assertEqual(done.returncode, 2)
        self.assertIn("--counters", done.stderr)


unittest.main()
