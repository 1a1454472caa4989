"""Workers: one bad case costs one case, on one GPU or several."""

import collections
import json
import os
import signal
import time
import unittest

from harness import GPU, HOST, PROGRAM, Sweep, axes, is_running, numbers


class Faults(Sweep):
    def lose_one(self, how, *options):
        run = self.tare(*options, *axes(i="0:4", bad=2, how=how), "--json", "r.json", status=1)
        failure = self.only_failure(5)
        self.assertEqual(failure["axes"]["i"], 2)
        self.assertEqual(failure["host"], os.uname().nodename)
        self.assertIn(f"failed in {failure['step']}", run.out)
        self.assertFalse(any(map(is_running, self.workers())))
        return failure

    def test_illegal_access_among_192_cases(self):
        run = self.tare(*GPU, *axes(i="1:192", bad=51, how="illegal"), "--json", "r.json", status=1)
        failure = self.only_failure(192)
        self.assertEqual((failure["axes"]["i"], failure["step"]), (51, "first call"))
        self.assertRegex(run.err, r"troubled i=51 .*\[standard\]: failed in first call")
        self.assertEqual(len(self.workers()), 2)

    def test_wrong_answer_keeps_the_worker(self):
        self.assertEqual(self.lose_one("wrong", *GPU)["step"], "check")
        self.assertEqual(len(self.workers()), 1)

    def test_crash_names_step_signal_and_device(self):
        failure = self.lose_one("crash", *GPU)
        self.assertEqual(failure["step"], "check")
        self.assertIn("signal 11", failure["reason"])
        self.assertEqual(failure["device"], self.results()["context"]["devices"][0]["uuid"])

    def test_exit_is_a_failure_even_with_status_0(self):
        self.assertIn("exit status 0", self.lose_one("exit", *HOST)["reason"])

    def test_worker_killed_from_outside(self):
        self.assertIn("signal 9", self.lose_one("killed", *HOST)["reason"])

    def test_end_is_seen_while_a_child_holds_the_socket(self):
        self.assertIn("exit status 7", self.lose_one("fork", *HOST, "--timeout", "2s")["reason"])

    def test_hang_is_ended_and_named(self):
        for how, step in ("hang", "first call"), ("hang_early", "prepare"):
            failure = self.lose_one(how, *HOST, "--timeout", "1s")
            self.assertEqual(failure["step"], step)
            self.assertIn("no progress for 1.00 s", failure["reason"])

    def test_timeout_counts_from_the_last_progress(self):
        # A sample sleeps for 0.2 s, and only the budget can end a series of fewer than six.
        self.tare("-m", "host", *axes(bad=0, how="slow"), "--measure", "kernel", "--budget", "1.2s",
                  "--timeout", "1s", "--json", "r.json")
        self.assertGreater(self.cases()[0]["sampling_time"], 1)

    def test_suspended_sweep_does_not_time_out(self):
        run = self.start(*HOST, *axes(pause_ms=300), "--timeout", "1s")
        self.wait_until(self.prepared)
        os.killpg(run.pid, signal.SIGSTOP)
        time.sleep(1.5)
        os.kill(run.pid, signal.SIGCONT)
        time.sleep(0.1)
        os.killpg(run.pid, signal.SIGCONT)
        self.finish(run)

    def test_rest_of_a_comparison_runs_after_a_fault(self):
        self.tare(*GPU[2:], "-m", "standard,host", *axes(bad=0, how="illegal"), "--json", "r.json",
                  status=1)
        self.assertEqual(self.only_failure(2)["memory"], "standard")

    def test_passes_run_in_the_worker(self):
        self.tare(*HOST, "--tree", "--json", "r.json")
        self.assertIsNotNone(self.cases()[0]["profile"])
        self.assertEqual(self.results()["context"]["sweep"]["options"], ["--tree"])

    def test_printing_cannot_corrupt_results(self):
        for mode in (), ("--in-process",):
            run = self.tare(*HOST, *mode, *axes(i="0:2", bad=1, how="print"), "--json", "-")
            self.assertEqual(numbers(json.loads(run.out)["cases"]), [0, 1, 2])
            self.assertIn("no newline", run.err)

    def test_a_redirected_stream_is_added_to_by_any_name(self):
        kept = self.folder / "kept"
        for number, name in (1, "/dev/stdout"), (1, "/dev/fd/1"), (2, "/dev/stderr"), (2, "kept"):
            kept.write_text("earlier\n")
            self.tare("-c", f'exec "$@" {number}>>kept', "sh", PROGRAM, *HOST, "--json", name,
                      program="sh")
            first, rest = kept.read_text().split("\n", 1)
            self.assertEqual((first, numbers(json.loads(rest)["cases"])), ("earlier", [0]))

    def test_closed_standard_error(self):
        self.tare(*HOST, *axes(i="0:2", bad=1, how="print"), "--json", "r.json",
                  preexec_fn=lambda: os.close(2))
        self.assertEqual(numbers(self.cases()), [0, 1, 2])

    def test_no_worker_outlives_its_parent(self):
        run = self.start(*HOST, *axes(bad=0, how="hang"))
        self.wait_until(self.prepared)
        run.kill()
        self.wait_until(lambda: not any(map(is_running, self.workers())))

    def test_in_process_and_under_nsight_there_is_no_worker(self):
        first = self.tare(*HOST, "--in-process")
        self.environment["NV_COMPUTE_PROFILER_PERFWORKS_DIR"] = "/nowhere"
        second = self.tare(*HOST)
        self.assertEqual(self.workers(), {first.pid, second.pid})

    def test_in_process_stops_at_a_spent_gpu_and_resumes(self):
        command = *GPU, *axes(i="0:4", bad=2, how="illegal"), "--in-process", "--json", "r.json"
        self.assertIn("3 of 5 cases done", self.tare(*command, status=1).err)
        self.tare(*command, "--resume", status=1)
        self.assertEqual(self.only_failure(5)["axes"]["i"], 2)

    def test_in_process_exit_does_not_pass_for_a_finished_run(self):
        run = self.tare(*HOST, *axes(i="0:4", bad=2, how="exit"), "--in-process", "--json", "r.json",
                        status=1)
        self.assertRegex(run.err, r"troubled i=2 .*: it called exit")
        self.assertEqual(self.journal.read_text().count('{"workload"'), 2)

    def test_a_fallback_is_recorded_and_fails_the_gate(self):
        self.environment["STAND_IN_DEVICES"] = "0"
        for name, policy, status in ("asked.json", HOST, 0), ("r.json", HOST[2:], 1):
            self.tare(*policy, "--json", name)
            self.assertEqual(bool(self.results(name)["context"]["fallback"]), bool(status))
            said = self.tare("compare", name, name, status=status)
            self.assertEqual("new run fell back" in said.out, bool(status))
            self.assertEqual("-m host" in said.out, bool(status))
        self.tare("merge", "asked.json", "r.json", "-o", "both.json", status=1)
        self.assertIn("no GPU", self.results("both.json")["context"]["fallback"])

    def test_without_a_gpu_new_workers_fall_back_too(self):
        self.environment["STAND_IN_DEVICES"] = "0"
        self.assertEqual(self.lose_one("crash", "--budget", "1ms")["memory"], "host")
        self.assertEqual({case["memory"] for case in self.cases()}, {"host"})


class Devices(Sweep):
    def setUp(self):
        super().setUp()
        self.environment["STAND_IN_DEVICES"] = "3"

    def uuids(self):
        return {each["index"]: each["uuid"] for each in self.results()["context"]["devices"]}

    def test_all_share_one_queue_and_keep_comparisons_together(self):
        self.tare(*GPU, "-m", "standard,pinned", *axes(i="0:11", pause_ms=10), "--devices", "all",
                  "--json", "r.json")
        self.assertEqual([case["index"] for case in self.cases()], list(range(24)))
        used = collections.defaultdict(set)
        for case in self.cases():
            used[case["axes"]["i"]].add(case["device"])
        self.assertEqual({len(devices) for devices in used.values()}, {1})
        self.assertEqual(set.union(*used.values()), set(self.uuids().values()))
        self.assertEqual((len(set(self.uuids().values())), len(self.workers())), (3, 3))

    def test_others_go_on_while_one_hangs(self):
        run = self.start(*GPU, *axes(i="0:9", bad=0, how="hang"), "--devices", "0,2")
        self.wait_until(lambda: len(self.prepared()) == 10)
        self.assertIsNone(run.poll())

    def test_listed_device_is_used(self):
        for mode in (), ("--in-process",):
            self.tare(*GPU, *mode, "--devices", "2", "--json", "r.json")
            self.assertEqual(self.uuids(), {2: self.cases()[0]["device"]})

    def test_cases_of_a_lost_gpu_go_to_the_others(self):
        run = self.tare(*GPU, *axes(i="0:19", bad=2, how="lose_gpu", pause_ms=50),
                        "--devices", "all", "--json", "r.json", status=1)
        self.assertEqual(self.only_failure(20)["device"], self.uuids()[2])
        self.assertIn("cannot start a new worker on " + self.uuids()[2], run.err)

    def test_losing_the_only_gpu_stops_the_sweep(self):
        self.environment["STAND_IN_DEVICES"] = "1"
        command = *GPU, *axes(i="0:4", bad=2, how="lose_gpu"), "--json", "r.json"
        self.assertIn("no worker is left, with 3 of 5", self.tare(*command, status=1).err)
        (self.folder / "log.lost").unlink()
        self.tare(*command, "--resume", status=1)
        self.only_failure(5)

    def test_devices_that_do_not_exist(self):
        self.refused("--devices", "1,3", saying="GPU 3: the GPUs here are numbered 0 to 2")
        self.refused("--devices", "3", "--in-process", saying="cannot use GPU 3")
        self.environment["STAND_IN_DEVICES"] = "0"
        for devices in "0", "all":
            self.refused("--devices", devices, saying="no GPU")
        self.assertEqual(self.prepared(), [])


class Input(Sweep):
    def test_numbers_are_read_whole(self):
        self.tare(*HOST, *axes(i="1e6,4Ki"), "--json", "r.json")
        self.assertEqual(numbers(self.cases()), [1000000, 4096])

    def test_settings_of_a_study_hold_unless_given(self):
        for *given, precision, budget in ((0, 0.01), ("--precision", "50%", 0.5, 0.01),
                                          ("--budget", "0.02", 0, 0.02)):
            self.tare("--study", "brief", "-m", "host", *given, "--json", "r.json")
            settings = self.results()["context"]["settings"]
            self.assertEqual((settings["precision"], settings["budget"]), (precision, budget))

    def test_bad_input_is_refused_before_anything_runs(self):
        for *arguments, saying in (
                ("-a", "i=1:8:+0", "1:8:+0"), ("-a", "i=-1", "'-1'"), ("-a", "i=2^70", "2^70"),
                ("-a", "n=4", "axis 'n'"), ("-w", "nothing", "there are: troubled"),
                ("-a", "i=1:4000", "-a", "j=1:4000", "ten million"),
                ("--timeout", "0", "--timeout"), ("--devices", "first", "'first'"),
                ("--in-process", "--timeout", "1s", "--timeout"),
                ("--in-process", "--devices", "all", "--devices"),
                ("--shard", "4/4", "'4/4'"), ("--shard", "1", "'1'"), ("--shard", "0/0", "'0/0'"),
                ("--csv", "./r.json", "two outputs"), ("--csv", "no/r.csv", "no/r.csv")):
            with self.subTest(arguments):
                self.refused(*arguments, "--json", "r.json", saying=saying)
        self.refused("--resume", saying="--json")
        self.assertEqual(list(self.folder.iterdir()), [])


unittest.main()
