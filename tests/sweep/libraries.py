"""The times of two builds of a shared library never pass for those of one.

Usage: libraries.py PROGRAM LIBRARY, where the program links the library.
"""

import json
import pathlib
import shutil
import signal
import sys
import unittest

from harness import HOST, Sweep, axes, numbers

LIBRARY = pathlib.Path(sys.argv.pop(1))
RUN = *HOST, *axes(i="0:3"), "--json", "r.json"


class Libraries(Sweep):
    def setUp(self):
        super().setUp()
        self.linked = self.install("lib/" + LIBRARY.name)
        self.opened = self.install("plugins/libopened.so")
        self.environment.update(LD_LIBRARY_PATH=str(self.linked.parent),
                                TROUBLED_OPENS=str(self.opened))

    def install(self, name, build=b""):
        """As a linker does it, with a new file."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(LIBRARY.read_bytes() + build)
        return path

    def assert_each_rebuild_is_refused(self, *command):
        for library in self.linked, self.opened:
            self.install(library, b"2")
            self.assertRegex(self.tare(*command, status=2).err,
                             rf"\Atare: .*a different build of \S*{library.name}\n\Z")
            self.install(library)

    def shard(self, index):
        self.tare(*RUN[:-1], f"{index}.json", "--shard", f"{index}/2")

    def test_a_finished_run(self):
        for mode in (), ("--in-process",):
            self.tare(*RUN, *mode)
            saved = self.results()
            self.assert_each_rebuild_is_refused(*RUN, *mode, "--resume")
            self.assertIn("4 of 4", self.tare(*RUN, *mode, "--resume").err)
            self.assertEqual(self.results(), saved)

    def test_a_journal(self):
        command = *RUN, *axes(bad=2, how="killed"), "--in-process"
        self.tare(*command, status=-signal.SIGKILL)
        kept = self.journal.read_text()
        self.assert_each_rebuild_is_refused(*command, "--resume")
        self.assertEqual(self.journal.read_text(), kept)

    def test_a_case_that_crashed_after_it_opened_the_library(self):
        command = *HOST, *axes(bad=0, how="crash"), "--json", "r.json", "--resume"
        self.tare(*command, status=1)
        self.assert_each_rebuild_is_refused(*command)

    def test_a_linked_library_may_move_and_an_opened_one_may_go(self):
        self.tare(*RUN)
        self.environment["LD_LIBRARY_PATH"] = shutil.move(self.linked.parent, f"{self.folder}/moved")
        self.opened.unlink()
        self.assertIn("4 of 4", self.tare(*RUN, "--resume").err)

    def test_a_preloaded_library(self):
        self.tare(*RUN)
        self.environment["LD_PRELOAD"] = str(self.install("lib/libother.so"))
        self.refused(*RUN, "--resume", saying="libother.so")

    def test_a_new_worker_with_another_build_stops_the_sweep(self):
        for library in self.linked, self.opened:
            run = self.start(*RUN, *axes(bad=1, how="hang"), "--timeout", "2s")
            self.wait_until(lambda: len(self.prepared()) == 2)
            self.install(library, b"2")
            self.assertRegex(self.finish(run, 1).err, rf"different build of \S*{library.name}, with 2")
            self.assertFalse((self.folder / "r.json").exists())
            self.journal.unlink()
            self.log.unlink()

    def test_shards_across_a_rebuild(self):
        self.shard(0)
        for library in self.linked, self.opened:
            self.install(library, b"2")
            self.shard(1)
            self.refused("merge", "0.json", "1.json", "-o", "r.json", saying=library.name)
            self.assertFalse((self.folder / "r.json").exists())
            self.install(library)
        self.shard(1)
        self.assertEqual(self.tare("merge", "0.json", "1.json", "-o", "r.json").err, "")
        self.assert_each_rebuild_is_refused(*RUN, "--resume")

    def test_other_selections_are_joined_with_a_warning(self):
        self.tare(*HOST, *axes(i=0), "--json", "a.json")
        self.install(self.linked, b"2")
        self.tare(*HOST, *axes(i=1), "--json", "b.json")
        self.assertIn("different programs", self.tare("merge", "a.json", "b.json", "-o", "r.json").err)

    def test_the_runtimes_and_the_driver_may_differ(self):
        for index in 0, 1:
            driver = self.install("lib/libcuda.so.1", bytes(index))
            driver.write_bytes(driver.read_bytes().replace(b"libsweep", b"libother"))  # its soname
            self.environment["LD_PRELOAD"] = str(driver)
            self.shard(index)
        self.assertEqual(self.tare("merge", "0.json", "1.json", "-o", "r.json").err, "")
        recorded = self.results()["context"]["sweep"]["libraries"]
        self.assertEqual([each["name"] for each in recorded], [LIBRARY.name, str(self.opened)])

    def test_a_library_of_the_system_counts_on_its_own_host_only(self):
        self.environment["TROUBLED_OPENS"] = "libresolv.so.2"  # part of every glibc
        for index in 0, 1:
            self.shard(index)
        run = self.results("1.json")
        library = run["context"]["sweep"]["libraries"][-1]
        library["digest"] = "other"
        (self.folder / "1.json").write_text(json.dumps(run))
        self.refused("merge", "0.json", "1.json", "-o", "r.json", saying="libresolv")
        library["host"] = "other"
        (self.folder / "1.json").write_text(json.dumps(run))
        self.assertEqual(self.tare("merge", "0.json", "1.json", "-o", "r.json").err, "")
        self.assertEqual(numbers(self.cases()), [0, 1, 2, 3])
        self.assertIn("4 of 4", self.tare(*RUN, "--resume").err)


unittest.main()
