"""The tare program and its scripts, as a user with no GPU meets them.

Usage: command_line.py TARE SOURCE_DIR
"""

import csv
import io
import json
import os
import pathlib
import pty
import shutil
import subprocess
import sys
import tempfile
import unittest

TARE = sys.argv.pop(1)
SOURCE = pathlib.Path(sys.argv.pop(1))
NO_GPU = dict(os.environ, CUDA_VISIBLE_DEVICES="")
WORKLOADS = ["vector_seq", "vector_rand", "saxpy", "gemv", "2DCONV", "3DCONV", "gemm"]
POLICIES = ["standard", "async", "uvm", "uvm_prefetch", "uvm_prefetch_async"]
QUICKLY = ["--size", "tiny", "--budget", "1ms"]


class CommandLine(unittest.TestCase):
    def tare(self, *arguments, status=0):
        done = subprocess.run([TARE, *arguments], env=NO_GPU, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def test_a_bare_run_times_the_study_on_the_host(self):
        done = self.tare()
        self.assertRegex(done.stderr, r"\Atare: no GPU.*host policy\n\Z")
        self.assertIn("7 cases: 7 ok (0 verified)", done.stdout)
        self.assertLessEqual(max(map(len, done.stdout.splitlines())), 100)

    def test_gpu_policies_asked_for_by_name_are_skipped(self):
        done = self.tare("-w", "gemv", "-m", "explicit", "-m", "uvm,host", *QUICKLY, "--json", "-")
        cases = json.loads(done.stdout)["cases"]
        self.assertEqual([(case["memory"], case["status"]) for case in cases],
                         [("standard", "skipped"), ("uvm", "skipped"), ("host", "ok")])
        self.assertIn("no GPU", cases[0]["reason"])
        self.assertIsNone(cases[0]["kernel"])

    def test_list_has_one_line_a_case(self):
        lines = self.tare("list", "--study", "modes", "--size", "mega").stdout.splitlines()
        self.assertEqual([(line.split()[0], line.split()[-1]) for line in lines],
                         [(name, f"[{policy}]") for name in WORKLOADS for policy in POLICIES])
        self.assertIn("n=2^33", lines[0])

    def test_several_workload_patterns_add_up(self):
        lines = self.tare("list", "-m", "host", "-w", "^(saxpy|gemm)$", "-w", "gemv").stdout.splitlines()
        self.assertCountEqual([line.split()[0] for line in lines], ["saxpy", "gemv", "gemm"])

    def test_the_threads_breakdown_is_grouped_by_threads(self):
        done = self.tare("--study", "threads", "-m", "host,standard", *QUICKLY, "--format", "breakdown")
        heading, *rows = csv.reader(io.StringIO(done.stdout))
        self.assertEqual(heading, ["group", "", "host", "standard"])
        self.assertEqual([row[0] for row in rows[::3]], ["1024", "512", "256", "128", "64", "32"])
        self.assertAlmostEqual(sum(float(row[2]) for row in rows[:3]), 1)
        self.assertEqual({row[3] for row in rows}, {""})

    def test_iterations_show_the_first_apart(self):
        done = self.tare("-w", "gemv", "-m", "host", *QUICKLY, "--iterations", "3")
        self.assertIn("first iteration", done.stdout)

    def test_bad_usage_is_one_line_that_names_the_cause(self):
        for *arguments, cause in [
                ["-w", "gem_", "gemv"], ["-m", "pined", "pinned"], ["-t", "clock", "wall"],
                ["-a", "repeats=801", "800"], ["-a", "n=0", "n=0"], ["--budget", "0", "--budget"],
                ["--precision", "0.5", "0.5%"], ["--iterations", "0", "--iterations"],
                ["--cache", "hot", "warm"], ["--format", "xml", "csv"], ["--fast", "--fast"],
                ["lsit", "lsit"], ["--csv", "/no/such/folder/x.csv", "folder"]]:
            with self.subTest(arguments):
                done = self.tare(*arguments, status=2)
                self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1))
                self.assertIn(cause, done.stderr)

    def test_a_terminal_gets_a_progress_bar(self):
        ours, theirs = pty.openpty()
        subprocess.run([TARE, "-m", "host", *QUICKLY], env=NO_GPU, stderr=theirs,
                       stdout=subprocess.DEVNULL, check=True)
        self.assertRegex(os.read(ours, 65536).decode(), r"\[=+ *\] \d/7, \d+ s left")

    def test_without_nvcc_the_scripts_say_how_to_get_it(self):
        with tempfile.TemporaryDirectory() as bare:
            for program in ("bash", "dirname"):
                os.symlink(shutil.which(program), f"{bare}/{program}")
            for script in ("run", "test"):
                done = subprocess.run([SOURCE / "scripts" / script], capture_output=True, text=True,
                                      env={"PATH": bare, "CUDA_HOME": bare})
                self.assertEqual(done.returncode, 2)
                self.assertIn("apt-get install cuda-toolkit", done.stderr)


unittest.main()
