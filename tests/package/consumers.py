"""Uses tare as a new user would, from outside the checkout.

Usage: consumers.py SOURCE_DIR CMAKE NVCC [TEST...]
"""

import json
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest

SOURCE = pathlib.Path(sys.argv.pop(1))
CMAKE, NVCC = sys.argv.pop(1), sys.argv.pop(1)
LIBRARY_PARTS = ["CHANGELOG.md", "CMakeLists.txt", "LICENSE", "README.md", "cmake", "docs", "include"]


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Consumers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="tare ")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.project = shutil.copytree(SOURCE / "tests/package/consumer", self.folder / "project")

    def build(self, *options):
        build = self.folder / "build"
        run(CMAKE, "-S", self.project, "-B", build, f"-DCMAKE_CUDA_COMPILER={NVCC}", *options)
        run(CMAKE, "--build", build)
        return build / "consumer"

    def configure_library(self):
        build = self.folder / "library"
        run(CMAKE, "-S", SOURCE, "-B", build, "-DTARE_BUILD_EXAMPLES=OFF",
            f"-DCUDAToolkit_NVCC_EXECUTABLE={NVCC}")
        return build

    def assert_runs(self, program):
        self.assertRegex(run(program), r"(?s)^squares \[host\]: \d.*\n  not verified: no kernel ran")

    def test_moved_prefix(self):
        run(CMAKE, "--install", self.configure_library(), "--prefix", self.folder / "first")
        moved = (self.folder / "first").rename(self.folder / "moved")
        program = self.build("-DFROM=package", f"-DCMAKE_PREFIX_PATH={moved}", "-DTARE_AS_NVBENCH=ON")
        self.assertIn("2 cases: 2 ok (0 verified)", run(program.with_name("suite"), "--timeout", "0.02"))
        self.assertIn("3 cases: 3 ok (0 verified)", run(program, "-m", "host", "--budget", "20ms"))

    def test_archive_without_the_command_line_libraries(self):
        build = self.configure_library()
        run(pathlib.Path(CMAKE).with_name("cpack"), "--config", build / "CPackConfig.cmake", "-B", self.folder)
        archive = next(self.folder.glob("tare-*.tar.gz"))
        run("tar", "-xf", archive, "-C", self.folder)
        self.assert_runs(self.build(
            "-DFROM=headers", f"-DCMAKE_PREFIX_PATH={str(archive).removesuffix('.tar.gz')}",
            "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON"))

    def test_subdirectory(self):
        self.assert_runs(self.build("-DFROM=subdirectory", f"-DTARE={SOURCE}"))

    def test_fetch_content(self):
        repository = self.folder / "repository"
        run("git", "init", "--initial-branch=main", repository)
        run("cp", "-r", *(SOURCE / part for part in LIBRARY_PARTS), repository)
        run("git", "-C", repository, "add", ".")
        run("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org",
            "-c", "commit.gpgsign=false", "commit", "-m", "Copy")
        self.assert_runs(self.build("-DFROM=git", f"-DTARE={repository.as_uri()}"))

    def test_a_named_compiler_brings_its_own_toolkit(self):
        other, wrapper = self.folder / "bin/nvcc", self.folder / "wrapper"
        other.parent.mkdir()
        for script, line in (other, "exit 1"), (wrapper, f'exec {shlex.quote(NVCC)} "$@"'):
            script.write_text(f"#!/bin/sh\n{line}\n")
            script.chmod(0o755)
        said = run("env", f"PATH={other.parent}:{os.environ['PATH']}", CMAKE, "-S", SOURCE,
                   "-B", self.folder / "build", f"-DCMAKE_CUDA_COMPILER={wrapper}")
        version = re.search(r"V(\d+\.\d+\.\d+)", run(NVCC, "--version"))[1]
        self.assertRegex(said, f'Found CUDAToolkit: .*"{version}"')

    def test_own_programs_get_their_flags(self):
        version = tuple(map(int, re.search(r"(\d+)\.(\d+)", run(CMAKE, "--version")).groups()))
        native = version < (3, 24)  # a later CMake knows the word, and refuses it without a GPU
        run(CMAKE, "-S", SOURCE, "-B", self.folder / "build", f"-DCMAKE_CUDA_COMPILER={NVCC}",
            "-DTARE_WARNINGS_AS_ERRORS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            f"-DCMAKE_CUDA_ARCHITECTURES={'native' if native else 80}")
        for unit in json.loads((self.folder / "build/compile_commands.json").read_text()):
            words = unit["command"].split()
            if unit["file"].endswith(".cu"):
                self.assertIn("-Werror=all-warnings", words)
                self.assertEqual([word for word in words if word.startswith("-std")], ["-std=c++20"])
                self.assertEqual("-arch=native" in words, native)
            else:
                self.assertIn("-Werror", words)

    def test_include_path_alone(self):
        program = self.folder / "direct"
        run(NVCC, "-std=c++20", "-I", SOURCE / "include", self.project / "direct.cu", "-o", program)
        self.assert_runs(program)

    def test_a_required_older_standard_is_raised_only_where_tare_is_linked(self):
        self.project = SOURCE / "tests/package/older_standard"
        run(CMAKE, "--install", self.configure_library(), "--prefix", self.folder / "prefix")
        for tare in SOURCE, "":
            self.build(f"-DTARE={tare}", f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}")

    def test_an_absent_main_names_its_cause(self):
        with open(self.project / "CMakeLists.txt", "a") as file:
            file.write("target_link_libraries(consumer PRIVATE tare::main)\n")
        run(CMAKE, "--install", self.configure_library(), "--prefix", self.folder / "prefix")
        for way, hidden, cause in [("subdirectory", "CLI11", "CLI11"),
                                   ("subdirectory", "nlohmann_json", "nlohmann_json"),
                                   ("headers", "CLI11", "COMPONENTS main")]:
            with self.assertRaises(AssertionError) as failed:
                self.build(f"-DFROM={way}", f"-DTARE={SOURCE}", "-UCMAKE_DISABLE_FIND_PACKAGE_*",
                           f"-DCMAKE_DISABLE_FIND_PACKAGE_{hidden}=ON",
                           f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}")
            said = " ".join(str(failed.exception).split())
            self.assertRegex(said, f"consumer links tare::main, which needs (what .*: )?{cause}")

    def test_the_nvbench_targets_are_there_or_name_their_cause(self):
        configure = [CMAKE, "-S", self.project, "-B", self.folder / "build", f"-DTARE={SOURCE}",
                     f"-DCMAKE_CUDA_COMPILER={NVCC}", "-DCMAKE_CUDA_ARCHITECTURES=80",
                     "-DFROM=subdirectory", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        run(*configure, "-DTARE_AS_NVBENCH=ON")
        units = json.loads((self.folder / "build/compile_commands.json").read_text())
        # A CUDA file's include path may be in a file of options.
        self.assertEqual({pathlib.Path(unit["file"]).name for unit in units
                          if unit["file"].endswith(".cpp") and "tare/nvbench/include" in unit["command"]},
                         {"suite.cpp", "nvbench_main.cpp"})
        with open(self.project / "CMakeLists.txt", "a") as file:
            file.write("target_link_libraries(consumer PRIVATE tare::nvbench_main)\n")
        with self.assertRaisesRegex(AssertionError, r"tare::nvbench_main,\s+which\s+needs[^.]*CLI11"):
            run(*configure, "-DTARE_AS_NVBENCH=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON")

    def test_the_session_target_is_there_or_names_its_cause(self):
        with open(self.project / "CMakeLists.txt", "a") as file:
            file.write('if(ASK)\n  find_package(tare REQUIRED COMPONENTS session)\nendif()\n'
                       "target_link_libraries(consumer PRIVATE tare::session)\n")
        run(CMAKE, "--install", self.configure_library(), "--prefix", self.folder / "prefix")
        configure = [CMAKE, "-S", self.project, "-B", self.folder / "build", "-DFROM=headers",
                     f"-DCMAKE_CUDA_COMPILER={NVCC}", "-DCMAKE_CUDA_ARCHITECTURES=80",
                     f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}"]
        with self.assertRaisesRegex(AssertionError, r"needs\s+COMPONENTS\s+session"):
            run(*configure)
        run(*configure, "-DASK=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON")


unittest.main()
