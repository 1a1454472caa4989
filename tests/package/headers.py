"""Headers compile alone, includes run one way, and a missed concept is told briefly.

Usage: headers.py SOURCE_DIR CXX NVCC TOOLKIT_INCLUDE_DIR [TEST...]
"""

import os
import pathlib
import re
import subprocess
import sys
import unittest

INCLUDE = pathlib.Path(sys.argv.pop(1)) / "include"
CXX, NVCC, TOOLKIT = (sys.argv.pop(1) for _ in range(3))
HEADERS = sorted(path.relative_to(INCLUDE) for path in INCLUDE.rglob("*.*"))

# Only what links tare::nvbench has this folder on its include path.
SUITES = pathlib.Path("tare/nvbench/include")

# A folder includes only itself and those before it.
LAYERS = ["support", "stats", "result", "report", "cuda", "cupti", "memory", "timer", "sampling",
          "buffers", "measure", "profile", "registry", "io", "sweep", "cli", "nvbench"]


def includes(header):
    text = (INCLUDE / header).read_text()
    return [pathlib.Path(name) for name in re.findall(r"^#include <(tare/.+)>", text, re.M)]


def to_compile(suffix):
    """Those at the top of tare/, or with TARE_EVERY_HEADER set, all of them, which takes some minutes. One
    that another includes before any of tare's is compiled alone as a part of that one."""
    headers = [each for each in HEADERS if each.suffix == suffix and SUITES not in each.parents
               and (len(each.parts) == 2 or os.environ.get("TARE_EVERY_HEADER"))]
    leading = {next((each for each in includes(header) if each.name != "requirements.hpp"), None)
               for header in headers}
    return [each for each in headers if each not in leading]


def host_errors(source):
    command = [CXX, "-std=c++20", "-fsyntax-only", "-I", INCLUDE, "-isystem", TOOLKIT,
               "-isystem", f"{TOOLKIT}/cccl", "-x", "c++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True).stderr


def nvcc_errors(path):
    """Of the pass for the device, which reads the host's code too."""
    command = [NVCC, "-std=c++20", "-I", INCLUDE, "-x", "cu", "--ptx", path, "-o", "/dev/null"]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stderr if done.returncode != 0 else ""


class Headers(unittest.TestCase):
    def test_hpp_compile_alone(self):
        for header in to_compile(".hpp"):
            with self.subTest(header=str(header)):
                self.assertEqual(host_errors(f"#include <{header}>\n"), "")

    def test_cuh_compile_alone(self):
        for header in to_compile(".cuh"):
            with self.subTest(header=str(header)):
                self.assertEqual(nvcc_errors(INCLUDE / header), "")
        self.assertEqual(nvcc_errors(INCLUDE / "tare/main.hpp"), "")

    def test_includes_run_one_way(self):
        for header in HEADERS:
            folder = header.parts[1]
            for included in includes(header):
                with self.subTest(header=str(header), included=str(included)):
                    target = included.parts[1]
                    if target == "workloads":
                        self.assertEqual(folder, "workloads")
                    elif folder in LAYERS and target not in ("requirements.hpp", "version.hpp"):
                        self.assertIn(target, LAYERS[:LAYERS.index(folder) + 1])

    def test_only_workloads_know_the_shipped_workloads_and_studies(self):
        shipped = set()
        for header in HEADERS:
            if header.parts[1] == "workloads":
                named = r'\.name = "(\w+)"' if header.name == "study.hpp" else r' name = "(\w+)"'
                shipped.update(re.findall(named, (INCLUDE / header).read_text()))
        self.assertLessEqual({"saxpy", "modes", "cache"}, shipped)
        for header in HEADERS:
            if header.parts[1] != "workloads":
                compared = re.findall(r'[=!]==? ["\'](\w+)["\']', (INCLUDE / header).read_text())
                self.assertEqual(shipped & set(compared), set(), header)

    def test_a_missed_concept_names_the_member(self):
        errors = nvcc_errors(pathlib.Path(__file__).with_name("missing_members.cu.txt"))
        told = errors.split("error: ")[1:]
        self.assertIn("a workload needs: run(", told[4])
        for error, member in zip(told, ["name", "run", "to_host", "collect"]):
            self.assertRegex(error, rf"[.:_]{member}\b")
            self.assertLess(len(error.splitlines()), 16, error)


unittest.main()
