"""Usage: test_program.py TARE SUBJECT [Host|Device]

`tare profile`, `--tree` and `--launches` as a user runs them.
"""

import json
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest

TARE, SUBJECT = (os.path.abspath(path) for path in sys.argv[1:3])


def by_path(profile):
    """The nodes below the root, by paths such as `step/cudaMalloc`."""
    nodes, above = {}, []
    for node in profile["tree"][1:]:
        above[node["depth"] - 1 :] = [node["name"]]
        nodes["/".join(above)] = node
    return nodes


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def tare(self, *words, program=TARE, **more):
        return subprocess.run([program, *words], capture_output=True, text=True, cwd=self.folder, **more)

    def saved(self, *words, status=0):
        self.ran = self.tare(words[0], "--json", "out.json", *words[1:])
        self.assertEqual(self.ran.returncode, status, self.ran.stderr)
        return self.read("out.json")["cases"][0]["profile"]

    def scene(self, name, *options, status=0):
        return self.saved("profile", *options, "--", SUBJECT, name, status=status)

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def assert_calls(self, profile, expected):
        nodes = by_path(profile)
        self.assertEqual({path: nodes.get(path, {}).get("calls") for path in expected}, expected)
        self.assertEqual(profile["summary"]["dropped"], 0)

    def slices(self):
        """Of trace.json. Those on one track must nest, or a viewer drops them."""
        slices = [each for each in self.read("trace.json")["traceEvents"] if each["ph"] == "X"]
        open_until = {}
        for each in slices:
            ends = open_until.setdefault((each["pid"], each["tid"]), [])
            start, end = round(each["ts"] * 1000), round((each["ts"] + each["dur"]) * 1000)
            while ends and ends[-1] <= start and ends[-1] < end:
                ends.pop()
            self.assertLessEqual(end, ends[-1] if ends else end, each)
            ends.append(end)
        return slices


class Host(Case):
    def test_arguments_streams_and_status_pass_through(self):
        words = ["[a,b]", "", "--", "++", "run", "--json", "$HOME; x", "--help"]
        script = "import sys; print(sys.argv[1:], input()); sys.stderr.write('own'); sys.exit(7)"
        for separator in (["--"], []):
            ran = self.tare("profile", *separator, sys.executable, "-c", script, *words, input="typed\n")
            self.assertEqual((ran.returncode, ran.stdout), (7, f"{words} typed\n"))
            self.assertTrue(ran.stderr.startswith("own\nCall tree"))
            self.assertIn("used no GPU", ran.stderr)
        self.assertEqual(self.tare("profile", "-o", "tree.txt", "--", "true").stderr, "")
        self.assertIn("Total", (self.folder / "tree.txt").read_text())

    def test_bad_usage_is_refused_before_the_program_runs(self):
        (self.folder / "input").write_text("kept")
        for options, cause in [
            (["--json", "missing/out.json"], "missing/out.json"),
            (["--trace", "."], "directory"),
            (["--json", "same", "--trace", "./same"], "two outputs"),
            (["-o", "input", "--", "cat", "input"], "input"),
            (["--fold", "200%"], "--fold"),
            (["--library", "none.so"], "none.so"),
            (["--unknown"], "--unknown"),
            (["--", "./no-such-program"], "no-such-program"),
        ]:
            ran = self.tare("profile", *options, "--", "touch", "ran")
            self.assertEqual(ran.returncode, 2, options)
            self.assertIn(cause, ran.stderr)
            self.assertFalse((self.folder / "ran").exists(), options)
        self.assertEqual(self.tare("profile").returncode, 2)

    def test_outputs_add_to_a_redirected_stream(self):
        (self.folder / "log").write_text("earlier\n")
        with open(self.folder / "log", "a") as log:
            subprocess.run([TARE, "profile", "-o", "/dev/stderr", "--json", "/dev/fd/2", "--", "true"], stderr=log, check=True)
        self.assertRegex((self.folder / "log").read_text(), r'(?s)^earlier\nCall tree.*"format": 1')

    def test_an_output_that_fails_loses_no_other(self):
        (self.folder / "gone").mkdir()
        self.saved("profile", "-o", "gone/tree.txt", "--", "rmdir", "gone", status=2)
        self.assertRegex(self.ran.stderr, r"(?s)cannot write 'gone/tree.txt'.*Call tree")

    def test_nvtx_ranges(self):
        profile = self.scene("ranges", "--trace", "trace.json")
        self.assert_calls(profile, {"outer/inner": 3, "outer/wide µ€𝄞": 1, "outer/registered": 1, "worker": 1})
        self.assertEqual([span["name"] for span in profile["spans"]], ["handed over"])
        self.assertEqual(len(self.slices()), 8)

    def test_many_threads_and_events(self):
        self.assert_calls(self.scene("crowd"), {"brief": 1200, "many": 100_000})

    def test_child_processes(self):
        self.assert_calls(self.scene("forks"), {"parent": 2, "child": 1})
        twice = self.saved("profile", "--", "sh", "-c", 'cd /; "$0" ranges & "$0" ranges; wait', SUBJECT)
        self.assert_calls(twice, {"outer/inner": 6})
        self.assertEqual(twice["summary"]["processes"], 2)

    def test_kokkos_hooks(self):
        expected = {f"solve/{name}: label": 5 for name in ("parallel_for", "parallel_reduce", "parallel_scan", "fence")}
        self.assert_calls(self.scene("kokkos"), {**expected, "solve/deep_copy: x_mirror to x": 1})
        self.assertEqual(self.ran.stdout, "fences 0\n")

    def test_a_crash_keeps_its_tree_and_its_signal(self):
        profile = self.scene("crash", status=-signal.SIGABRT)
        self.assert_calls(profile, {"left open": 1})
        self.assertIn("signal 6", self.ran.stderr)

    def test_a_signal_to_tare_reaches_the_program(self):
        command = [TARE, "profile", "--", "sh", "-c", "echo started; exec sleep 60"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
            running.stdout.readline()
            running.terminate()
            self.assertIn("signal 15", running.stderr.read())
        self.assertEqual(running.returncode, -signal.SIGTERM)

    def test_a_saved_profile_prints_again_and_a_damaged_one_is_refused(self):
        self.scene("ranges")
        self.assertIn(self.ran.stderr.strip(), self.tare("report", "out.json").stdout)
        results = self.read("out.json")
        results["cases"][0]["profile"]["tree"][1]["depth"] = 9
        (self.folder / "out.json").write_text(json.dumps(results))
        ran = self.tare("report", "out.json")
        self.assertEqual(ran.returncode, 2)
        self.assertIn("has no parent", ran.stderr)

    def test_an_installed_tree_can_be_moved(self):
        for file, place in ((TARE, "bin"), (pathlib.Path(TARE).with_name("libtare_inject.so"), "lib/tare")):
            (self.folder / "moved" / place).mkdir(parents=True)
            shutil.copy(file, self.folder / "moved" / place)
        ran = self.tare("profile", "--fold", "0%", "--", SUBJECT, "ranges", program=self.folder / "moved/bin/tare")
        self.assertIn("inner", ran.stderr)

    def test_the_tree_of_a_benchmark_on_the_host(self):
        profile = self.saved("run", "-w", "sedov", "-m", "host", "-a", "n=4", "-a", "cycles=9", "--budget", "1ms", "--tree")
        self.assert_calls(profile, {"cycle": 9})
        self.assertIsNone(profile["log"])
        self.assertIn("Call tree", self.ran.stdout)


class Device(Case):
    def test_work_comes_under_its_calls(self):
        profile = self.scene("work", "--launches", "--trace", "trace.json")
        self.assert_calls(
            profile,
            {
                "step/cudaMalloc": 12,
                "step/cudaMemset/Memset": 12,
                "step/cudaMemcpy/Memcpy HtoD": 1,
                "step/cudaLaunchKernel/spin<200>": 12,
                "replay/cudaGraphLaunch/spin<50>": 8,
                "worker/cudaLaunchKernel/spin<100>": 10,
            },
        )
        self.assertGreaterEqual(by_path(profile)["step/cudaLaunchKernel/spin<200>"]["min"], 190e-6)
        first = profile["log"]["launches"][0]
        self.assertEqual((first["grid"], first["block"], first["shared_bytes"]), ([2, 3, 1], [64, 1, 1], 1024))
        slices = self.slices()
        calls = {each["bind_id"] for each in slices if each.get("flow_out")}
        self.assertEqual(sum(each["bind_id"] in calls for each in slices if each["cat"] == "kernel"), 34)

    def test_kernels_come_under_kokkos_labels(self):
        self.assert_calls(self.scene("kokkos"), {"solve/parallel_for: label/cudaLaunchKernel/nothing": 5})

    def test_the_last_work_is_kept_however_a_program_ends(self):
        for name, status in (("no-wait", 0), ("reset", 0), ("crash", -signal.SIGABRT)):
            self.assert_calls(self.scene(name, status=status), {"left open/cudaLaunchKernel/spin<100>": 3})

    def test_fresh_scratch_shows_in_the_findings_of_sedov(self):
        case = "-w sedov -m standard -a n=16 -a cycles=20 -a scratch=fresh --measure kernel --budget 1ms"
        profile = self.saved("run", *case.split(), "--tree", "--launches")
        self.assert_calls(profile, {"cycle": 20})
        nodes = by_path(profile)
        kernels = [path for path, node in nodes.items() if node["kind"] == "kernel"]
        self.assertTrue(all("/cudaLaunchKernel" in "/" + path for path in kernels), kernels)
        launched = sum(node["calls"] for node in nodes.values() if node["name"].startswith("cudaLaunchKernel"))
        self.assertEqual(launched, len(profile["log"]["launches"]))
        self.assertGreaterEqual(launched, 20)
        self.assertEqual(profile["findings"][0]["topic"], "allocation")


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
