"""Invented runs, and the program that reads them: $TARE, any program linked to tare::main."""

import json
import os
import pathlib
import re
import subprocess
import tempfile
import unittest

HERE = pathlib.Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "docs" / "example"
FORMATS = ["table", "csv", "markdown", "html", "breakdown", "gbench", "gbench-summary", "json"]
MARKUP = '=a,"b" </script><script>document.title="ran"</script><img src=x> | *c* `d` [e](f) \x1b[2J'


def case(workload="saxpy", time=1e-4, cycle=None, axes=None, width=0.001, **changes):
    """A case that is ok. Its 21 samples lie within `width` of `time`."""
    samples = [time * (1 + width * (at - 10) / 10) for at in range(21)]
    made = {
        "workload": workload, "memory": "standard", "timer": "activity", "device": "GPU-1",
        "axes": {"n": 1024, "type": "float"} if axes is None else axes,
        "status": "ok", "reason": "", "verified": True,
        "kernel": {"median": time, "low": samples[5], "high": samples[15], "samples": samples,
                   "stop": "precise", "cache": "cold", "gated": True, "sm_clock_hz": 1.98e9},
        "work": {"bytes": 12288, "flops": 2048},
        "peak_bytes_per_second": 3e12, "peak_flops": 6e13, "values": {}, "counters": {},
    }
    if cycle:
        made["phases"] = {"allocate": cycle / 100, "fill": cycle * 0.18, "to_device": cycle * 0.4,
                          "kernel": cycle * 0.1, "to_host": cycle * 0.3, "free": cycle / 100,
                          "total": cycle, "totals": [cycle * 0.999, cycle, cycle * 1.001]}
    return {**made, **changes}


def stopped(workload, status, reason="no room", **changes):
    return case(workload, status=status, reason=reason, verified=False, kernel=None, **changes)


def run_of(*cases, **context):
    devices = [{"name": "Card A", "uuid": "GPU-1", "sm_clock_hz": 1.98e9}]
    return {"format": 1, "context": {"host": "one", "devices": devices, **context}, "cases": cases}


def strict_json(text):
    def refuse(word):
        raise ValueError(word + " is not JSON")
    return json.loads(text, parse_constant=refuse)


def cells(text):
    """The lines of a terminal's report, cut at their gaps."""
    return [re.split(r"  +", line.strip()) for line in text.splitlines()]


def flowed(text):
    return " ".join(text.split())


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def file(self, content, name="run.json"):
        """Saves a run, or bytes as they are."""
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def tare(self, *arguments, status=0, **environment):
        done = subprocess.run([os.environ["TARE"], *arguments], capture_output=True,
                              encoding="utf-8", env={**os.environ, **environment}, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout[:2000] + done.stderr)
        return done

    def report(self, run, form="table", *options):
        """Made as on a machine without a GPU."""
        path = run if isinstance(run, pathlib.Path) else self.file(run)
        return self.tare("report", path, "--format", form, *options, STAND_IN_DEVICES="0").stdout

    def assert_refused(self, arguments, cause):
        done = self.tare(*arguments, status=2)
        self.assertEqual(done.stdout, "")
        self.assertEqual(done.stderr.count("\n"), 1, done.stderr)
        self.assertIn(cause, done.stderr)
