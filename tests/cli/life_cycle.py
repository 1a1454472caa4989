"""On a GPU, every study workload is right under every plain placement, and its phases add up.

Usage: life_cycle.py TARE
"""

import json
import subprocess
import sys

PHASES = ["allocate", "fill", "to_device", "kernel", "to_host", "free"]

printed = subprocess.check_output([
    sys.argv[1], "--study", "modes", "--size", "tiny", "--measure", "lifecycle", "--format", "json",
    "-m", "standard,async,pinned,pooled,bounce,zero_copy"])
cases = json.loads(printed)["cases"]
assert len(cases) == 42, len(cases)
for case in cases:
    assert case["verified"], case
    total = case["phases"]["total"]
    assert abs(sum(case["phases"][name] for name in PHASES) - total) <= 0.02 * total, case
