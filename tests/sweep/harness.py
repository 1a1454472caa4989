"""What the sweep tests share. Each takes the program to test as its first argument."""

import json
import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import time
import unittest

PROGRAM = os.path.abspath(sys.argv.pop(1))
QUICK = ("--budget", "100us", "--measure", "kernel")
HOST = ("-m", "host", *QUICK)
GPU = ("-t", "event", *QUICK)

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def axes(**values):
    return [word for name, value in values.items() for word in ("-a", f"{name}={value}")]


def numbers(cases):
    return [case["axes"]["i"] for case in cases]


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


class Sweep(unittest.TestCase):
    """Runs the program in a folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.journal = self.folder / "r.json.journal"
        self.log = self.folder / "log"
        self.environment = dict(os.environ, TROUBLED_LOG=str(self.log), STAND_IN_DEVICES="1")

    def start(self, *arguments, program=PROGRAM, **options):
        process = subprocess.Popen(
            [program, *arguments], cwd=self.folder, env=self.environment, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0):
        process.out, process.err = process.communicate(timeout=300)
        self.assertEqual(process.returncode, status, process.err)
        return process

    def tare(self, *arguments, status=0, **options):
        return self.finish(self.start(*arguments, **options), status)

    def refused(self, *arguments, saying, **options):
        self.assertIn(saying, self.tare(*arguments, status=2, **options).err)

    def results(self, name="r.json"):
        return json.loads((self.folder / name).read_text())

    def cases(self, name="r.json"):
        return self.results(name)["cases"]

    def prepared(self):
        """The (i, process id) of each point that has begun, in order."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [tuple(map(int, line.split())) for line in lines]

    def workers(self):
        return {pid for _, pid in self.prepared()}

    def wait_until(self, condition, seconds=60, pause=0.005):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(pause)

    def only_failure(self, total):
        cases = self.cases()
        self.assertEqual([case["index"] for case in cases], list(range(total)))
        others = [case for case in cases
                  if case["status"] != "ok" or case["verified"] == (case["memory"] == "host")]
        self.assertEqual([case["status"] for case in others], ["failed"])
        return others[0]
