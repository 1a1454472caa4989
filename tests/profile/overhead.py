"""Usage: overhead.py TARE SUBJECT launch|graph|range COUNT [NSYS]

A benchmark, not a test: what profiling costs a loop of empty launches, of graphs of 1000 of them,
or of NVTX ranges. The untraced loop, and the one under Nsight Systems, run 200,000 times at most.
"""

import re
import subprocess
import sys
import tempfile
import time

tare, subject, loop, count, *nsys = sys.argv[1:]


def peak_bytes(process):
    with open(f"/proc/{process}/status") as status:
        found = re.search(r"VmHWM:\s*(\d+)", status.read())
    return int(found[1]) * 1024 if found else 0


def run(title, tool, times):
    command = [*tool, subject, loop + "-loop", str(times)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as running:
        own_peak = 0
        while running.poll() is None:
            own_peak = max(own_peak, peak_bytes(running.pid))
            time.sleep(0.01)
        ended = time.monotonic()
        output = running.stdout.read()
    each, peak, end = map(float, re.search(r"loop (\S+) (\S+) (\S+)", output).groups())
    print(f"{title}: {each * 1e9:.1f} ns each; the program took {peak / 1e6:.0f} MB", end="")
    if tool:
        print(f" and the tool {own_peak / 1e6:.0f} MB; done {ended - end:.2f} s after the loop", end="")
    print("".join("\n  " + line for line in re.findall(r".* dropped\.", output)), flush=True)


few = min(int(count), 200_000)
run("untraced", [], few)
run("tare", [tare, "profile", "--"], count)
if nsys:
    with tempfile.TemporaryDirectory() as folder:
        options = ["-t", "cuda,nvtx", "-s", "none", "--cpuctxsw=none", "-o", folder + "/report"]
        run("Nsight Systems", [*nsys, "profile", *options], few)
