"""The journal: whatever ends a run, no finished case is lost or repeated."""

import json
import os
import pathlib
import random
import resource
import shutil
import signal
import time
import unittest

from harness import GPU, HOST, PROGRAM, Sweep, axes, is_running, numbers

# Its fourth case hangs, unless a time limit ends it.
STUCK = *axes(i="0:5", bad=3, how="hang"), "--json", "r.json"
UNSTUCK = "--resume", "--timeout", "1s"


class Resume(Sweep):
    def stuck_run(self, *options):
        run = self.start(*options, *STUCK)
        self.wait_until(lambda: len(self.prepared()) == 4)
        return run

    def killed_run(self, *options):
        run = self.stuck_run(*options)
        run.kill()
        self.finish(run, -signal.SIGKILL)
        self.log.unlink()

    def journalled(self):
        lines = self.journal.read_text().split("\n")[:-1] if self.journal.exists() else []
        return [json.loads(line) for line in lines if line.startswith('{"workload"')]

    def assert_resumes_with(self, points):
        self.tare(*HOST, *STUCK, *UNSTUCK, status=1)
        self.assertEqual([i for i, _ in self.prepared()], points)
        self.only_failure(6)
        self.assertFalse(self.journal.exists())

    def assert_signal_keeps_cases(self, number, send):
        (self.folder / "r.json").write_text("older")
        run = self.stuck_run(*HOST)
        send(run.pid, number)
        self.finish(run, -number)
        self.assertIn("3 cases: 3 ok", run.out)
        self.assertIn("--resume", run.err)
        self.assertEqual((self.folder / "r.json").read_text(), "older")
        self.assertFalse(any(map(is_running, self.workers())))
        self.log.unlink()
        self.assert_resumes_with([3, 4, 5])

    def test_ctrl_c(self):
        self.assert_signal_keeps_cases(signal.SIGINT, os.killpg)

    def test_scheduler_that_signals_the_worker_first(self):
        def send(parent, number):
            os.kill(self.prepared()[0][1], number)
            time.sleep(0.01)
            os.kill(parent, number)

        self.assert_signal_keeps_cases(signal.SIGTERM, send)

    def test_torn_last_line(self):
        self.killed_run(*HOST)
        self.journal.write_bytes(self.journal.read_bytes()[:-40])
        self.assert_resumes_with([2, 3, 4, 5])

    def test_torn_first_line(self):
        self.journal.write_text('{"jour')
        self.assert_resumes_with([0, 1, 2, 3, 4, 5])

    def test_full_disk(self):
        def leave(room):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        command = *HOST, *axes(i="0:39"), "--json", "r.json"
        (self.folder / "r.json").write_text("older")
        run = self.tare(*command, status=1, preexec_fn=lambda: leave(10000))
        self.assertIn("cannot write", run.err)
        self.assertEqual((self.folder / "r.json").read_text(), "older")
        kept = len(self.journalled())
        self.assertGreater(kept, 0)
        self.log.unlink()
        self.tare(*command, "--resume")
        self.assertEqual([i for i, _ in self.prepared()], list(range(kept, 40)))
        self.assertEqual(numbers(self.cases()), list(range(40)))

    def test_output_that_fails_loses_nothing(self):
        (self.folder / "gone").mkdir()
        command = *HOST, *axes(i="0:1", pause_ms=400), "--json", "r.json", "--csv"
        run = self.start(*command, "gone/r.csv")
        self.wait_until(self.prepared)
        (self.folder / "gone").rmdir()
        self.assertIn("2 cases: 2 ok", self.finish(run, 2).out)
        self.assertEqual(len(self.cases()), 2)
        self.tare(*command, "r.csv", "--resume")
        self.assertEqual(len(self.prepared()), 2)
        self.assertIn("troubled", (self.folder / "r.csv").read_text())

    def test_an_output_can_be_added_ahead_of_the_one_with_the_journal(self):
        command = *HOST, *STUCK[:-2], "--csv", "r.csv"
        run = self.start(*command)
        self.wait_until(lambda: len(self.prepared()) == 4)
        run.kill()
        self.finish(run, -signal.SIGKILL)
        self.log.unlink()
        self.refused(*command, "--json", "r.json", saying="r.csv.journal' holds 3 cases")
        self.tare(*command, "--json", "r.json", *UNSTUCK, status=1)
        self.assertEqual([i for i, _ in self.prepared()], [3, 4, 5])
        self.only_failure(6)
        self.assertEqual(list(self.folder.glob("*.journal")), [])

    def test_finished_run_is_not_repeated(self):
        self.tare(*HOST, "--json", "r.json", "--resume")
        first = self.results()
        self.tare(*HOST, "--json", "r.json", "--resume")
        self.assertEqual((self.results(), len(self.prepared())), (first, 1))
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"r.json", "log"})

    def test_older_results_do_not_pass_for_a_run_killed_in_its_first_case(self):
        command = *HOST, *axes(pause_ms=400), "--json", "r.json"
        self.tare(*command)
        run = self.start(*command)
        self.wait_until(lambda: len(self.prepared()) == 2)
        run.kill()
        self.tare(*command, "--resume")
        self.assertEqual(len(self.prepared()), 3)

    def test_journal_is_neither_destroyed_nor_resumed_by_another_sweep(self):
        self.killed_run(*GPU)
        kept = self.journal.read_text()
        self.refused(*GPU, *STUCK, saying="holds 3 cases of an unfinished run")
        for *change, saying in (
                ("--cache", "warm", 'cache "cold", not "warm"'),
                ("--iterations", "2", "iterations 1, not 2"), ("--tree", "none, not --tree"),
                ("-a", "i=9", "different selection"), ("--shard", "1/2", "shard 0/1, not 1/2")):
            self.refused(*GPU, *STUCK, *UNSTUCK, *change, saying=saying)
        self.refused(*GPU[2:], "-t", "wall", *STUCK, *UNSTUCK, saying="event, not wall")
        rebuilt = pathlib.Path(shutil.copy(PROGRAM, self.folder))
        rebuilt.write_bytes(rebuilt.read_bytes() + b"\0")
        self.refused(*GPU, *STUCK, *UNSTUCK, program=rebuilt, saying="different program")
        self.assertEqual(self.journal.read_text(), kept)

        card = json.loads(kept.splitlines()[0])["context"]["devices"][0]["name"]
        self.journal.write_text(kept.replace(card, "Other"))
        self.refused(*GPU, *STUCK, *UNSTUCK, saying=f"card model Other, not {card}")
        self.assertEqual(self.prepared(), [])

    def test_another_card_of_the_model_will_do(self):
        self.environment["STAND_IN_DEVICES"] = "2"
        self.killed_run(*GPU)
        self.tare(*GPU, *STUCK, *UNSTUCK, "--devices", "1", status=1)
        first, second = (device["uuid"] for device in self.results()["context"]["devices"])
        self.assertEqual([case["device"] for case in self.cases()], 3 * [first] + 3 * [second])

    def test_file_that_is_no_journal_is_left_alone(self):
        self.journal.write_text("my notes\n")
        self.refused(*HOST, "--json", "r.json", saying="is not a tare journal")
        self.assertEqual(self.journal.read_text(), "my notes\n")

    def test_two_runs_on_one_output(self):
        self.stuck_run(*HOST)
        (self.folder / "r.json").touch()
        (self.folder / "link.json").symlink_to("r.json")
        self.refused(*HOST, *STUCK, "--resume", saying="another run is writing")
        self.refused(*HOST, "--json", "link.json", saying="another run is writing")
        self.assertEqual(numbers(self.journalled()), [0, 1, 2])

    def test_rebuild_during_a_sweep_does_not_reach_new_workers(self):
        program = pathlib.Path(shutil.copy(PROGRAM, self.folder))
        run = self.start(*HOST, *STUCK, "--timeout", "1s", program=program)
        self.wait_until(self.prepared)
        program.unlink()
        program.write_text("half linked")
        self.finish(run, 1)
        self.only_failure(6)

    def test_50_kills_at_random_moments(self):
        total = 1200
        command = *HOST, *axes(i=f"1:{total}", pause_ms=2), "--json", "r.json", "--resume"
        chance = random.Random(7)
        kept = []
        for _ in range(50):
            self.log.unlink(missing_ok=True)
            run = self.start(*command)
            if chance.random() < 0.8:  # the rest are killed as they start
                self.wait_until(self.prepared, pause=0.001)
            time.sleep(chance.uniform(0, 0.02))
            chance.choice((os.kill, os.killpg))(run.pid, signal.SIGKILL)
            self.finish(run, -signal.SIGKILL)
            self.assertFalse({i for i, _ in self.prepared()} & set(numbers(kept)))
            kept = self.journalled()
        self.assertGreater(len(kept), 0)
        self.tare(*command)
        self.assertEqual(numbers(self.cases()), list(range(1, total + 1)))
        self.assertEqual({case["status"] for case in self.cases()}, {"ok"})
        self.assertEqual(self.cases()[:len(kept)], kept)


unittest.main()
