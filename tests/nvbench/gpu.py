"""An NVBench suite on a real GPU. Usage: gpu.py NVBENCH_ON_GPU"""

import unittest

from suite_harness import Suite, figure

SOUND = ("-b", "plain", "-b", "waiting", "-b", "manual", "-b", "own_stream")


class OnGpu(Suite):
    def assert_only_the_marked_part_is_timed(self, *options):
        self.measure("--budget", "200ms", *options, *SOUND)
        for case in self.cases():
            # What lies outside a manual timer spins for 2 ms on each side.
            extra = 1e6 * case["kernel"]["median"] - case["axes"]["Microseconds"]
            self.assertTrue(0 <= extra < 1000, case)

    def test_each_kind_of_body_gets_its_timer(self):
        self.assert_only_the_marked_part_is_timed()
        for case in self.cases():
            waits = case["workload"] == "waiting" or case["axes"].get("Waits") == 1
            self.assertEqual(case["timer"], "wall" if waits else "activity", case)

    def test_events_time_every_kind(self):
        self.assert_only_the_marked_part_is_timed("-t", "event")

    def test_an_illegal_access_costs_one_case(self):
        self.measure("-b", "stray", status=1)
        self.assertEqual([case["status"] for case in self.cases()], ["ok", "failed", "ok"])
        self.assertIn("illegal", self.cases()[1]["reason"])

    def test_collected_counters_have_values_or_a_cause(self):
        state, = self.measure("-b", "counted")
        case, = self.cases()
        self.assertEqual(len(case["counters"]), 5)
        self.assertTrue(None not in case["counters"].values() or case["reason"], case)
        self.assertGreater(figure(state, "nv/cold/bw/global/bytes_per_second"), 0)

    def test_profile_runs_every_kind_once(self):
        self.measure("--profile", *SOUND)
        self.assertEqual({(case["status"], case["kernel"]) for case in self.cases()}, {("ok", None)})


unittest.main()
