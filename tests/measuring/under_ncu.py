"""Under Nsight Compute a case has no time, and only its body is profiled, once.

Usage: under_ncu.py TARE_PEERS
"""

import re
import subprocess
import sys

for ncu_options, options in (([], []), (["--profile-from-start", "off"], ["--once"])):
    output = subprocess.run(
        ["ncu", "--clock-control", "none", "--section", "LaunchStats", *ncu_options,
         sys.argv[1], "-w", "^axpy4$", "-a", "n=1000,2000", *options],
        capture_output=True, text=True, check=True).stdout
    profiled = re.findall(r'Profiling "(.*?)"', output)
    assert len(profiled) == 2 and all("axpy4_kernel" in name for name in profiled), output
    assert "not timed: Nsight Compute" in output and "(2 verified)" in output, output
    assert "kernel time" not in output and "life cycle" not in output, output
