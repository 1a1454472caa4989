"""How the cases of an NVBench suite are measured. Usage: measuring.py NVBENCH_SUITE"""

import signal
import statistics
import unittest

from suite_harness import Suite, figure, mean


def faults(*names):
    return ("-b", "troubled", "-a", f"Fault=[{','.join(names)}]")


class Measuring(Suite):
    def test_cases_come_in_nvbenchs_order_with_their_types(self):
        states = self.measure("-b", "base")
        self.assertEqual([state["name"] for state in states], [
            f"Device=0 T{{ct}}={t} Colour={colour} Elements{{io}}=2^{power} Scale={scale}"
            for t in ("I32", "F64") for colour in ("RED", "GREEN") for scale in (1, 2.5)
            for power in (4, 8)])
        self.assert_micros(states, [4, 4, 10, 10] * 2 + [8, 8, 20, 20] * 2)
        self.assertEqual([figure(state, "test/colour") for state in states[::4]], [0, 1, 0, 1])
        self.assertEqual([state["type_config_index"] for state in states[::4]], [0, 1, 2, 3])
        first = self.cases()[0]
        self.assertEqual((first["work"]["bytes"], first["work"]["items"]), (68, 16))
        self.assertEqual(first["values"], {"Size": 64, "colour": 0})
        self.assertIn("not verified", self.last.out)
        self.assertIn("16 ok (0 verified)", self.last.out)

    def test_a_mean_is_a_mean_and_is_there_when_exec_returns(self):
        state, = self.measure("-b", "skewed")
        samples = self.cases()[0]["kernel"]["samples"]
        self.assertGreaterEqual(len(samples), 30)
        self.assertEqual(figure(state, "nv/cold/sample_size"), len(samples))
        self.assertAlmostEqual(mean(state) / statistics.mean(samples), 1)
        self.assertGreater(mean(state), 1.5 * figure(state, "nv/cold/time/gpu/median"))
        self.assertAlmostEqual(figure(state, "nv/cold/time/gpu/stdev/relative"),
                               statistics.stdev(samples) / statistics.mean(samples))
        self.assertEqual(figure(state, "test/read"), mean(state))
        self.assertAlmostEqual(figure(state, "nv/cold/bw/item_rate") * mean(state), 1000)
        self.assertEqual([figure(state, tag) for tag in ("test/default", "peak", "words")],
                         [7, 64, "some text"])
        self.assertIn("peak memory", self.last.out)

    def test_the_options_for_runs_and_samples(self):
        many, once, warmed, cut, limited = self.measure(
            "--budget", "1us", "-b", "skewed", "--min-samples", "200", "-b", "skewed", "--profile",
            "-b", "skewed", "--cold-warmup-runs", "500",
            "-b", "skewed", "--cold-warmup-runs", "1e9", "--cold-max-warmup-walltime", "0",
            "-b", "skewed", "--min-samples", "1e9", "--timeout", "1e-6")
        self.assertGreaterEqual(figure(many, "nv/cold/sample_size"), 200)
        self.assertEqual(figure(once, "test/runs"), 1)
        self.assertFalse([each for each in once["summaries"] if each["tag"].startswith("nv/cold")])
        self.assertIn("not timed", self.cases()[1]["reason"])
        self.assertGreaterEqual(figure(warmed, "test/runs") - figure(warmed, "nv/cold/sample_size"), 500)
        self.assertLess(figure(cut, "test/runs"), 500)
        self.assertEqual(figure(limited, "nv/cold/sample_size"), 1)

    def test_a_case_under_the_skip_time_is_skipped(self):
        states = self.measure("--skip-time", "5e-6", "-b", "twin")
        self.assertEqual([state["is_skipped"] for state in states], [True, True, False])
        self.assertIn("less than the skip time", states[0]["skip_reason"])

    def test_repeated_values_and_names_all_run(self):
        self.assert_micros(self.measure("-b", "twin"), [3, 3, 6])

    def test_only_the_part_between_start_and_stop_is_timed(self):
        for options in (), ("--sustain", "10ms"), ("--cache", "warm"):
            state, = self.measure(*options, "-b", "manual")
            self.assert_micros([state], [20])
            self.assertEqual(figure(state, "test/unfinished"), 0)
        self.assertIn("graph timer", self.measure("-t", "graph", "-b", "manual")[0]["skip_reason"])

    def test_a_misused_timer_fails_the_case_and_unwinds_the_body(self):
        self.measure("-b", "manual", "-a",
                     "How=[never starts,never stops,stops first,starts twice,throws]", status=1)
        self.assertEqual([case["reason"] for case in self.cases()], [
            "the body returned without calling timer.start()",
            "the body returned without calling timer.stop()",
            "the body called timer.stop() before timer.start()",
            "the body called timer.start() twice in one run", "from the body"])
        self.assertEqual([word for word, _ in self.logged()].count("unwound"), 5)

    def test_a_body_that_waits_is_timed_by_the_wall_unless_told(self):
        self.measure("--budget", "20ms", "-b", "waiting")
        self.assertEqual(self.cases()[0]["timer"], "wall")
        self.assert_micros(self.measure("-t", "event", "-b", "waiting"), [30])

    def test_asking_for_events_gives_nvbenchs_cache_too(self):
        for options, cache in [((), "cold"), (("-t", "event"), "dirty"),
                               (("-t", "event", "--cache", "cold"), "cold")]:
            state, = self.measure(*options, "-b", "skewed")
            self.assertEqual(self.cases()[0]["kernel"]["cache"], cache)
            self.assertEqual(figure(state, "test/written") > 0, cache == "dirty")
            self.assertEqual(self.cases()[0]["kernel"]["sm_clock_hz"], 1.5e9)

    def test_a_benchmarks_own_stream_is_the_one_timed(self):
        self.assert_micros(self.measure("-b", "own_stream"), [15, 15, 15])

    def test_a_benchmark_for_the_cpu_needs_no_gpu(self):
        self.environment["STAND_IN_DEVICES"] = "0"
        on_cpu, on_gpu = self.measure("-t", "event", "-b", "on_cpu", "-b", "waiting")
        self.assertGreater(figure(on_cpu, "nv/cpu_only/time/cpu/mean"), 0)
        self.assertEqual(figure(on_cpu, "test/has device"), 0)
        self.assertIn("no GPU", on_gpu["skip_reason"])


class Faults(Suite):
    def test_each_fault_costs_its_own_case(self):
        expected = {
            "skips": ("skipped", "not today"),
            "too large": ("skipped", "out of memory"),
            "no exec": ("skipped", "without calling exec"),
            "skips after an exception": ("skipped", "caught"),
            "two execs": ("ok", "Only the first exec"),
            "throws": ("failed", "from the function"),
            "hides an exception": ("failed", "from the body"),
            "wrong axis": ("failed", "no int64 called 'Fault'"),
            "wrong tag": ("failed", "needs set_is_cpu_only"),
            "illegal access": ("failed", "illegal memory access"),
            "skips after an illegal access": ("failed", "illegal memory access"),
            "crashes": ("failed", "signal 11"),
            "exits": ("failed", "exit status 1"),
            "none": ("ok", "")}
        states = self.measure(*faults(*expected), status=1)
        for (status, reason), case, state in zip(expected.values(), self.cases(), states, strict=True):
            self.assertEqual(case["status"], status, case)
            self.assertIn(reason, case["reason"])
            self.assertEqual(state["is_skipped"], status != "ok")
        self.assert_micros([states[4], states[-1]], [1, 1])
        self.assertIn("tare: out of memory", self.last.err)

    def test_a_hang_names_the_option_that_ends_it(self):
        state, = self.measure("--hang-timeout", "200ms", *faults("hangs"), status=1)
        self.assertIn("see --hang-timeout", state["skip_reason"])

    def test_a_resumed_run_keeps_its_samples_and_repeats_nothing(self):
        command = ("--jsonbin", "n.json", "--resume", *faults("none", "stops the run"))
        self.environment["STOP"] = "1"
        self.tare(*command, status=-signal.SIGTERM)
        del self.environment["STOP"]
        self.refused("--min-samples", "20", *command, saying="--min-samples 20")
        for _ in range(2):  # from the journal, and then from the file
            self.tare(*command)
            self.assertEqual([word for word, _ in self.logged()].count("none"), 1)
            for state in self.states():
                tag = "nv/json/bin:nv/cold/sample_times"
                self.assertEqual([each["tag"] for each in state["summaries"]].count(tag), 1)
                self.assertEqual((self.folder / figure(state, tag, "filename")).stat().st_size,
                                 4 * figure(state, "nv/cold/sample_size"))

    def test_the_ptx_version_is_the_newest_that_the_card_runs(self):
        state, = self.measure("-b", "skewed")
        self.assertEqual(figure(state, "test/ptx"), 800)
        self.assertEqual(self.results("n.json")["devices"][0]["ptx_version"], 800)

    def test_each_case_runs_on_each_device(self):
        self.environment["STAND_IN_DEVICES"] = "3"
        states = self.measure("-d", "all", "-b", "skewed", "-b", "skewed", "-d", "2")
        self.assertEqual([state["device"] for state in states], [0, 1, 2, 2])
        self.assertEqual([figure(state, "test/device") for state in states], [0, 1, 2, 2])
        self.assertEqual([each["devices"] for each in self.results("n.json")["benchmarks"]],
                         [[0, 1, 2], [2]])


class Hooks(Suite):
    ORDER = ["first", "pool:1", "none", "finished", "released", "last"]

    def test_they_run_once_round_the_cases_where_those_run(self):
        self.environment["STAND_IN_DEVICES"] = "2"
        for options in (), ("--in-process",):
            process = self.tare("--pool", "-d", "1", *options, *faults("none"))
            words, writers = zip(*self.logged())
            self.assertEqual(list(words), self.ORDER)
            self.assertEqual({int(each) == process.pid for each in writers}, {bool(options)})
            self.log.unlink()

    def test_a_listing_runs_none(self):
        self.tare("--pool", "--list")
        self.assertFalse(self.log.exists())

    def test_one_that_throws_ends_the_run_once(self):
        said = self.tare("--no-pool", "-b", "base", status=1).err
        self.assertEqual(said.count("no pool"), 1)
        self.assertIn("cannot start a worker", said)


unittest.main()
