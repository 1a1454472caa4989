"""No subcommand loses a file by writing its own."""

import os
import pathlib
import resource
import shutil
import signal
import unittest

from harness import GPU, HOST, PROGRAM, QUICK, Sweep, axes, numbers

FORMATS = "table", "csv", "markdown", "html", "breakdown", "gbench", "gbench-summary", "json"
# Each writes the file that is named next. The program stands in for the injection library, which a
# program that uses no GPU never opens.
WRITERS = [*((*HOST, option) for option in ("--json", "--csv", "--html")),
           ("report", "in.json", "-o"), ("compare", "in.json", "in.json", "-o"),
           ("merge", "in.json", "-o"),
           *(("profile", "--library", PROGRAM, option) for option in ("-o", "--json", "--trace"))]


def size_limit(room):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


class Outputs(Sweep):
    def setUp(self):
        super().setUp()
        self.tare(*GPU, "--json", "in.json")
        self.log.unlink()

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def changes_nothing(self, *arguments, saying, **options):
        before = self.files()
        done = self.tare(*arguments, status=2, **options)
        self.assertEqual((done.out, done.err.count("\n")), ("", 1), done.err)
        self.assertIn(saying, done.err)
        self.assertEqual(self.files(), before)

    def none_writes(self, *name, saying, **options):
        for writer in WRITERS:
            program = ("--", "touch", "ran") if writer[0] == "profile" else ()
            with self.subTest(writer=writer, name=name):
                self.changes_nothing(*writer, *name, *program, saying=saying, **options)

    def test_a_read_only_file(self):
        (self.folder / "kept").write_text("older")
        (self.folder / "kept").chmod(0o444)
        (self.folder / "link").symlink_to("kept")
        for name in "kept", "link":
            self.none_writes(name, saying="read-only")

    def test_programs_and_libraries(self):
        program = pathlib.Path(shutil.copy(PROGRAM, self.folder / "program"))
        (self.folder / "soft").symlink_to(program)
        os.link(program, self.folder / "hard")
        (self.folder / "script").write_text("#!/bin/sh\n")
        for name in "program", "soft", "hard", "script":
            self.none_writes(name, saying="a program or a library", program=program)

    def test_a_journal(self):
        self.none_writes("r.json.journal", saying="name of a journal")

    def test_a_link_to_a_file_that_is_yet_to_come(self):
        (self.folder / "link").symlink_to("r.json")
        self.changes_nothing(*HOST, "--json", "r.json", "--csv", "link", saying="two outputs")
        self.tare(*HOST, "--json", "link")
        self.assertEqual(numbers(self.cases()), [0])

    def test_a_value_that_is_empty_or_an_option(self):
        self.none_writes("", saying="empty")
        self.none_writes("--help", saying="'--help' follows it")
        self.none_writes(saying="needs a value")
        for *arguments, name in (
                ("--json", "--resume", "--json"), ("--json=", "--resume", "--json"),
                ("--csv", "-mhost", "--csv"), ("-w", "", "-w"), ("--study", "", "--study"),
                ("-t", "--in-process", "-t"), ("list", "-m", "", "-m"),
                ("merge", "--output=", "in.json", "in.json", "--output")):
            self.changes_nothing(*arguments, saying=name + " needs a value")

    def test_an_input_that_an_empty_variable_made_the_output(self):
        for shard in range(3):
            self.tare(*HOST, *axes(i="0:2"), "--shard", f"{shard}/3", "--json", f"{shard}.json")
        (self.folder / "link").symlink_to("0.json")
        for first in "0.json", "link":
            self.changes_nothing("merge", "-o", first, "1.json", "2.json", saying="shard 0/3")
            self.changes_nothing("compare", "-o", first, "1.json", "1.json", saying="results file")
            for form in set(FORMATS) - {"json"}:
                self.changes_nothing("report", "--format", form, "-o", first, "1.json",
                                     saying="results file")

    def test_an_output_replaces_its_own_last_version(self):
        for form in FORMATS * 2:
            self.tare("report", "in.json", "--format", form, "-o", form)
        for _ in range(2):
            self.tare("merge", "in.json", "-o", "r.json")
        self.assertEqual(self.cases(), self.cases("json"))

    def test_a_value_that_only_looks_like_an_option(self):
        self.tare(*HOST, "--json=--odd", "-w", "-x|troubled")
        self.assertEqual(numbers(self.cases("--odd")), [0])
        words = "echo", "--json", "", "-o"
        self.assertEqual(self.tare("profile", "--library", PROGRAM, *words).out, "--json  -o\n")

    def test_a_file_that_another_run_is_to_write(self):
        run = self.start(*HOST, *axes(bad=0, how="hang"), "--json", "r.json", "--csv", "r.csv")
        self.wait_until(self.prepared)
        (self.folder / "link").symlink_to("r.csv")
        self.none_writes("r.csv", saying="another run is writing")
        self.changes_nothing(*HOST, "--json", "b.json", "--html", "link", saying="another run")
        self.tare(*HOST, "--csv", "other.csv")
        run.kill()
        run.wait()
        self.tare(*HOST, "--csv", "r.csv")

    def test_a_file_that_was_written_meanwhile(self):
        command = *HOST, *axes(bad=0, how="hang"), "--json", "r.json", "--csv", "r.csv"
        run = self.start(*command, "--timeout", "2s")
        self.wait_until(self.prepared)
        (self.folder / "r.csv").write_text("from another machine")
        self.assertIn("written it meanwhile", self.finish(run, 2).err)
        self.assertEqual((self.folder / "r.csv").read_text(), "from another machine")
        self.assertEqual(len(self.cases()), 1)

    def test_the_file_size_limit(self):
        (self.folder / "kept").write_text("older")
        for room in 0, 100:
            for writer in (each for each in WRITERS if each[0] != "profile"):
                self.changes_nothing(*writer, "kept", saying="File too large",
                                     preexec_fn=size_limit(room))

    def test_a_profiled_program_inherits_no_ignored_signal(self):
        command = "grep", "SigIgn", "/proc/self/status"
        ignored = int(self.tare("profile", "--library", PROGRAM, *command).out.split()[1], 16)
        self.assertFalse(ignored >> (signal.SIGXFSZ - 1) & 1)

    def test_a_page_past_the_size_limit_leaves_the_journal_and_no_draft(self):
        done = self.tare(*HOST, "--html", "r.html", status=2, preexec_fn=size_limit(20000))
        self.assertIn("cannot write 'r.html': File too large", done.err)
        self.assertEqual(set(self.files()), {"in.json", "log", "r.html.journal"})

    def test_a_journal_with_no_room_for_a_case_is_removed(self):
        command = *HOST, *axes(how=5000 * "w"), "--json", "r.json"
        done = self.tare(*command, status=1, preexec_fn=size_limit(9000))
        self.assertRegex(done.err, r"\Atare: cannot write .*File too large.*\n\Z")
        self.assertEqual(set(self.files()), {"in.json", "log"})

    def test_a_journal_past_the_size_limit_does_not_hide_the_results(self):
        command = *HOST, *axes(i="0:39"), "--json"
        self.tare(*command, "0.json", "--shard", "0/2")
        self.tare("merge", "0.json", "-o", "r.json", status=1)
        self.refused(*command, "r.json", "--resume", saying="too large", preexec_fn=size_limit(5000))
        self.assertIn("20 of 40", self.tare(*command, "r.json", "--resume").err)

    def test_gpu_times_outlast_a_run_without_a_gpu(self):
        self.tare("-t", "event", "--budget", "100us", "--json", "in.json")
        self.environment["STAND_IN_DEVICES"] = "0"
        self.tare("--budget", "100us", "--json", "cpu.json")
        self.tare("-m", "standard", "--json", "skipped.json")
        for form in FORMATS:
            with self.subTest(form):
                self.tare("report", "in.json", "--format", form, "-o", form)
                for *arguments, option in (
                        ("--json",), ("--csv",), ("--in-process", "--html"), ("--resume", "--csv"),
                        ("-m", "standard,host", "--json"), ("report", "cpu.json", "-o"),
                        ("merge", "cpu.json", "-o"), ("report", "skipped.json", "-o")):
                    self.changes_nothing(*arguments, option, form, saying="holds GPU times")
        (self.folder / "cut").write_text((self.folder / "in.json").read_text()[:-9])
        self.changes_nothing("--json", "cut", saying="holds GPU times")

    def test_a_run_without_a_gpu_replaces_all_else(self):
        self.environment["STAND_IN_DEVICES"] = "0"
        for policy in (), ("-m", "standard"):
            self.tare(*policy, "--budget", "100us", "--json", "cpu.json")
            for form in FORMATS:
                (self.folder / "r.json").unlink(missing_ok=True)
                self.tare("report", "cpu.json", "--format", form, "-o", "r.json")
                self.tare(*QUICK, "--json", "r.json")
                self.assertTrue(self.results()["context"]["fallback"])
        self.tare(*HOST, "--json", "in.json")
        self.assertEqual([case["memory"] for case in self.cases("in.json")], ["host"])


unittest.main()
