"""What one case of a sweep may do to another, and what they must share."""

import unittest

from harness import HOST, QUICK, Sweep, axes


class Independence(Sweep):
    def test_a_destructor_fails_its_own_case_also_when_that_is_last(self):
        for how, options, cause in (("abort_at_end", HOST, "Aborted"),
                                    ("free_twice", QUICK, "a destructor left a CUDA error"),
                                    ("free_twice", (*QUICK, "--in-process"), "a destructor")):
            for bad in 1, 2:
                with self.subTest(how=how, bad=bad):
                    self.tare(*options, *axes(i="0:2", bad=bad, how=how), "--json", "r.json",
                              status=1)
                    failure = self.only_failure(3)
                    self.assertEqual((failure["index"], failure["step"]), (bad, "clean-up"))
                    self.assertIn(cause, failure["reason"])

    def test_variants_that_are_ranked_share_a_timer(self):
        sweep = (*QUICK, *axes(i="0,1", bad=1, how="waits", variant="0:2"), "--json", "r.json")
        for options in (), ("--in-process",), ("--resume",):
            with self.subTest(options=options):
                text = self.tare(*sweep, *options).out
                self.assertEqual([(case["index"], case["timer"]) for case in self.cases()],
                                 list(enumerate(["event"] * 3 + ["wall"] * 3)))
                self.assertRegex(text, r"\btimer\b.*\n.*\bevent\b")  # the rows are marked
                self.assertNotIn("the timers differ", text)

    def test_shards_that_could_not_share_a_timer_say_so(self):
        for shard in 0, 1:
            self.tare(*QUICK, *axes(i=1, bad=1, how="waits", variant="0,1"),
                      "--shard", f"{shard}/2", "--json", f"{shard}.json")
        self.tare("merge", "0.json", "1.json", "-o", "r.json")
        self.assertIn("the timers differ", " ".join(self.tare("report", "r.json").out.split()))

    def test_once_checks_each_case_and_times_none(self):
        run = self.tare("--once", *axes(i="0:2", bad=1, how="wrong"), "--json", "r.json", status=1)
        self.assertEqual(self.only_failure(3)["index"], 1)
        self.assertEqual({(case["kernel"], case["phases"]) for case in self.cases()}, {(None, None)})
        self.assertIn("not timed: one run was asked for", run.out)
        self.refused("--once", "--sustain", "1s", saying="--sustain")

    def test_a_sustained_time_is_saved_and_shown(self):
        run = self.tare(*QUICK, "--sustain", "10ms", "--json", "r.json")
        self.assertAlmostEqual(self.cases()[0]["kernel"]["sustained"]["median"], 1e-6, delta=1e-9)
        self.assertRegex(run.out, r"sustained +1\.00 µs")
        self.assertEqual(self.tare("report", "r.json").out, run.out)
        for none in "0", "0s":
            self.tare(*QUICK, "--sustain", none, "--json", "r.json")
            self.assertIsNone(self.cases()[0]["kernel"]["sustained"])
        self.refused("--sustain", "soon", saying="not a positive time")


unittest.main()
