"""tare reads activity records, and the arguments of launches, as this toolkit's headers have them.

Usage: record_types.py CXX INCLUDE_DIR...
"""

import pathlib
import re
import subprocess
import sys
import unittest

CXX, FOLDERS = sys.argv[1], sys.argv[2:]
READ_AS = {"CONCURRENT_KERNEL": "kernel_record", "MEMCPY": "memcpy_record",
           "MEMCPY2": "peer_memcpy_record", "MEMSET": "memset_record"}
ARGUMENTS = {"cuLaunchKernel": "launch_arguments", "cuLaunchCooperativeKernel": "launch_arguments",
             "cuLaunchKernelEx": "extended_launch_arguments"}


class RecordTypes(unittest.TestCase):
    def test_they_are_the_documented_ones(self):
        headers = (pathlib.Path(folder, "cupti_activity.h") for folder in FOLDERS)
        header = next(path for path in headers if path.exists()).read_text()
        source = "#include <tare/cupti/activity.hpp>\n"
        for kind, ours in READ_AS.items():
            comment = re.split(rf"CUPTI_ACTIVITY_KIND_{kind}\s+=", header)[0].rpartition("/**")[2]
            (theirs,) = re.findall(r"CUpti_Activity\w+", comment)
            source += f"static_assert(std::same_as<tare::cupti::{ours}, {theirs}>);\n"
        source += "#include <tare/cupti/launched_functions.hpp>\n#include <cupti.h>\n"
        for call, ours in ARGUMENTS.items():
            source += (f"static_assert(offsetof({call}_params, f) == "
                       f"offsetof(tare::cupti::{ours}, f));\n")
        command = [CXX, "-std=c++20", "-fsyntax-only", *(f"-I{folder}" for folder in FOLDERS),
                   "-x", "c++", "-"]
        done = subprocess.run(command, input=source, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)


unittest.main(argv=sys.argv[:1])
