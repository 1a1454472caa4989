"""`tune`, on the program of tunable.cpp."""

import collections
import csv
import json
import os
import re
import signal
import subprocess
import unittest

from harness import Sweep, axes


class Search(Sweep):
    def setUp(self):
        super().setUp()
        self.environment["TUNABLE_LOG"] = str(self.log)

    def tune(self, *arguments, status=0, **values):
        done = self.tare("tune", "--json", "r.json", *arguments, *axes(**values), status=status)
        return " ".join(done.out.split())

    def noted(self):
        return collections.Counter(self.log.read_text().splitlines() if self.log.exists() else [])

    def ranking(self, n=4, name="r.json"):
        ranked = [each for each in self.cases(name) if each["axes"]["n"] == n and each["standing"]["rank"]]
        return [each["axes"]["block"] for each in sorted(ranked, key=lambda each: each["standing"]["rank"])]

    def variant(self, block):
        return next(each for each in self.cases() if each["axes"]["block"] == block)

    def test_it_names_the_winner_and_the_gain_over_the_default(self):
        said = self.tune()
        self.assertRegex(said, r"The fastest of 8 variants is block=4, at 10\d µs; it is 1\.[12]\dx as "
                               r"fast \(.* to .*\) as the default, block=2\.")
        self.assertEqual([self.ranking()[0], self.ranking()[-1]], [4, 8])
        self.assertTrue(all(each["verified"] and each["checked_runs"] >= 3 for each in self.cases()))
        self.assertEqual([each["axes"]["block"] for each in self.cases() if each["standing"]["tied"]], [4])
        self.assertIn("--verbose lists 3 more", said)

    def test_other_commands_keep_to_the_default(self):
        self.assertEqual(len(self.tare("list").out.splitlines()), 1)

    def test_the_data_is_made_and_uploaded_once_a_problem(self):
        self.tune(n="3,6")
        self.assertEqual([self.noted()["reference"], self.noted()["upload"]], [2, 4])

    def test_only_those_that_could_win_race_and_they_take_turns(self):
        said = self.tune(idle="1:3", block="4,5,8")
        self.assertIn("2 others are tied with it", said)
        self.assertEqual([self.noted()["visit 4 5"], self.noted()["visit 4 8"]], [3, 3])
        self.assertGreaterEqual(self.noted()["visit 4 4"], 3 * 9)

    def test_a_wrong_variant_fails_and_never_wins(self):
        for how in ("wrong", "wrong_later", "lazy", "spoils_input", "illegal", "crash"):
            with self.subTest(how=how):
                said = self.tune(bad=4, how=how, status=1)
                self.assertEqual([each["axes"]["block"] for each in self.cases() if each["status"] != "ok"], [4])
                self.assertEqual(self.variant(4)["status"], "failed")
                self.assertIn(self.ranking()[0], (3, 5))
                self.assertIn("1 case failed", said)

    def test_one_that_cannot_launch_is_set_aside(self):
        self.assertIn("cannot launch on this card", self.tune(bad=4, how="too_large"))
        self.assertEqual(self.variant(4)["status"], "skipped")
        self.tare(*axes(block=4, bad=4, how="too_large"), status=1)
        self.assertIn("found none that runs and is right", self.tune(block=4, bad=4, how="too_large"))

    def test_variants_share_a_timer(self):
        self.tune(bad=7, how="waits")
        self.assertEqual({each["timer"] for each in self.cases()}, {"wall"})

    def test_a_baseline_takes_the_defaults_place(self):
        self.assertRegex(self.tune("--baseline", "block=8"), r"1\.[34]\dx as fast .* as the baseline, block=8")
        self.assertGreaterEqual(len(self.variant(8)["kernel"]["samples"]), 7)

    def test_the_best_single_choice_says_what_it_loses(self):
        said = self.tune(n="2,3,7")
        self.assertRegex(said, r"Over 3 problems, the best single choice is block=3, which loses at most (39|40)\.")
        self.assertRegex(said, r" 2 11\d µs (9|10)\.\d% block=2 3 10\d µs 0\.0% block=3 ")

    def test_the_winners_can_be_written(self):
        self.tune("--winners-csv", "w.csv", "--winners-cpp", "w.hpp", "--html", "r.html", n="3,6",
                  how='a"b\\??/')
        rows = list(csv.DictReader((self.folder / "w.csv").read_text().splitlines()))
        self.assertEqual([(row["n"], row["block"], row["rank"]) for row in rows], [("3", "3", "1"), ("6", "6", "1")])
        source = r'''#include "w.hpp"
            static_assert(tuned::tunable::winners[1].n == 6 && tuned::tunable::winners[1].block == 6);
            static_assert(tuned::tunable::winners[0].how == R"(a"b\??/)");
            static_assert(tuned::tunable::single_choices[0].worst_loss > 0.1);'''
        subprocess.run([os.environ.get("CXX", "c++"), "-std=c++17", "-fsyntax-only", "-Werror", "-x", "c++", "-"],
                       input=source, text=True, cwd=self.folder, check=True)
        self.assertEqual((self.folder / "r.html").read_text().count(": time against block"), 2)

    def test_compare_can_gate_on_the_winners_alone(self):
        self.tune()
        run = self.results()
        def changed(block, factor):
            other = json.loads(json.dumps(run))
            time = next(each for each in other["cases"] if each["axes"]["block"] == block)["kernel"]
            time.update({key: time[key] and time[key] * factor for key in ("median", "low", "high")})
            (self.folder / "new.json").write_text(json.dumps(other))
        changed(8, 2)
        self.tare("compare", "r.json", "new.json", status=1)
        self.tare("compare", "r.json", "new.json", "--winners")
        changed(4, 1.05)
        self.tare("compare", "r.json", "new.json", "--winners", status=1)
        (self.folder / "r.json").rename(self.folder / "old.json")
        self.tune(block="5:8")
        self.assertIn("block=4, then block=5", self.tare("compare", "old.json", "r.json", "--winners", status=1).out)

    def test_it_resumes_without_repeating_what_is_decided(self):
        arguments = ("tune", "--json", "r.json", *axes(n="3,6", pause_ms=20))
        process = self.start(*arguments)
        self.wait_until(lambda: self.noted()["visit 6 3"])
        process.send_signal(signal.SIGTERM)
        self.finish(process, -signal.SIGTERM)
        self.refused("run", *arguments[1:], "--resume", saying="cannot resume")
        before = self.noted()
        self.tare(*arguments, "--resume")
        again = self.noted() - before
        self.assertEqual([key for key in again if re.match(r"visit 3|visit 6 1", key)], [])
        self.assertEqual([self.ranking(n)[0] for n in (3, 6)], [3, 6])
        before = self.noted()
        self.tare(*arguments, "--resume")
        self.assertEqual(self.noted(), before)

    def test_each_problem_stays_on_one_gpu(self):
        self.environment["STAND_IN_DEVICES"] = "2"
        self.tune("--devices", "all", n="2:7", pause_ms=2)
        self.assertEqual(len({(each["axes"]["n"], each["device"]) for each in self.cases()}), 6)
        self.assertEqual(len({each["device"] for each in self.cases()}), 2)

    def test_shards_hold_whole_problems_and_merge(self):
        for shard in (0, 1):
            self.tare("tune", "--shard", f"{shard}/2", "--json", f"{shard}.json", *axes(n="3,6"))
        self.tare("merge", "0.json", "1.json", "-o", "r.json")
        self.assertEqual([self.ranking(n)[0] for n in (3, 6)], [3, 6])

    def test_what_cannot_be_searched_is_refused(self):
        self.refused("tune", "-m", "host", saying="runs none")
        self.refused("tune", "--measure", "lifecycle", saying="ranks kernel times")
        self.environment["STAND_IN_DEVICES"] = "0"
        self.refused("tune", saying="needs a GPU")

    def test_the_library_call_does_the_same(self):
        self.assertIn("the best single choice is", self.tare("library").out)
        self.assertEqual([re.findall(r" n=(\d).* block=(\d)", line) for line in self.noted() if "winner" in line],
                         [[("3", "3")], [("6", "6")]])


unittest.main()
