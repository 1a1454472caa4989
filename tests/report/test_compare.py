"""tare compare, and its exit status."""

import json
import random
import re
import unittest

from runs import EXAMPLES, HERE, MARKUP, ProgramTest, case, run_of, stopped


class Compare(ProgramTest):
    def arguments(self, old, new):
        runs = [run_of(*side) if isinstance(side, list) else side for side in (old, new)]
        return ["compare", self.file(runs[0], "old.json"), self.file(runs[1], "new.json")]

    def compare(self, old, new, *options, status):
        """Each side is a run or a list of cases. Wrapped lines come back joined."""
        text = self.tare(*self.arguments(old, new), *options, status=status).stdout
        return re.sub(r" +", " ", text.replace("\n  ", " ") if "markdown" not in options else text)

    def test_verdicts(self):
        old = [case(name) for name in "abc"]
        new = [case("a", 1.03e-4), case("b", 0.9e-4), case("c", 1.001e-4)]
        text = self.compare(old, new, status=1)
        self.assertIn("Failed at a threshold of 2%: 1 slower, 1 faster, 1 same.", text)
        self.assertRegex(text, r"a n=1024 type=float \[standard\] kernel time 100 µs 103 µs "
                               r"1\.030 1\.0[12]\d to 1\.0[34]\d slower")
        self.compare(old, [case(name, 0.5e-4) for name in "abc"], "--strict", status=0)

    def test_the_threshold(self):
        self.compare([case()], [case(time=1.03e-4)], "--threshold", "5%", status=0)
        self.compare([case()], [case(time=1.06e-4)], "--threshold", "5%", status=1)
        self.assert_refused([*self.arguments([case()], [case()]), "--threshold", "5"], "'5'")

    def test_burst_goes_with_burst_and_sustained_with_sustained(self):
        def limited(burst, sustained):
            made = case(time=burst)
            made["kernel"]["sustained"] = {"median": sustained, "reason": "power cap"}
            return [made]
        old = limited(1.37e-3, 1.6e-3)
        self.compare(old, limited(1.37e-3, 1.63e-3), status=0)
        self.assertRegex(self.compare(old, limited(1.37e-3, 1.8e-3), status=1),
                         r"sustained time 1\.60 ms 1\.80 ms .* slower")
        self.compare([case(time=1.37e-3)], old, "--strict", status=0)
        self.assertIn("has no sustained time", self.compare(old, [case(time=1.37e-3)], status=0))

    def test_times_in_two_clusters_are_compared_by_their_means(self):
        def clustered(slow, factor=1):
            samples = [factor * (45.2e-6 if at < slow else 43.6e-6) for at in range(128)]
            made = case()
            made["kernel"].update(
                samples=samples, median=sorted(samples)[64], low=min(samples), high=max(samples),
                stop="two clusters", clusters={"fast": min(samples), "slow": max(samples)})
            return [made]
        self.assertIn("kernel mean", self.compare(clustered(60), clustered(68), "--strict", status=0))
        self.compare(clustered(68), clustered(60, 1.03), status=1)

    def test_a_chain_of_short_launches_may_move_by_its_gaps(self):
        def chain(time, launches):
            made = case(time=time)
            made["kernel"]["launches"] = launches
            return [made]
        self.compare(chain(44.3e-6, 20), chain(47.1e-6, 20), status=0)
        self.compare(chain(44.3e-6, 20), chain(52e-6, 20), status=1)
        self.compare(chain(44.3e-6, 1), chain(47.1e-6, 1), status=1)

    def test_a_cpu_reference_that_was_once_called_verified_is_not_broken(self):
        self.compare([case(memory="host")], [case(memory="host", verified=False)], status=0)

    def test_a_slower_life_cycle_fails(self):
        old, new = [case(cycle=0.1)], [case(cycle=0.15)]
        self.assertRegex(self.compare(old, new, status=1), r"life cycle 100 ms 150 ms .* slower")
        self.compare(old, new, "--measure", "kernel", "--strict", status=0)

    def test_a_life_cycle_that_is_mostly_kernel_is_held_more_closely(self):
        def cycle(phase, time):
            return [case(phases={phase: time, "total": time})]
        self.compare(cycle("kernel", 1), cycle("kernel", 1.03), status=1)
        self.compare(cycle("allocate", 1), cycle("allocate", 1.2), status=0)

    def test_a_short_life_cycle_is_held_to_a_floor_in_seconds(self):
        def cycles(*totals):
            median = sorted(totals)[1] * 1e-6
            return [case(axes={"at": at}, phases={"allocate": median, "total": median,
                                                  "totals": [each * 1e-6 for each in totals]})
                    for at in range(20)]
        usual = cycles(173, 110, 101)
        self.assertIn("20 slower", self.compare(usual, cycles(519, 330, 303), status=1))
        self.compare(cycles(1000, 110, 101), cycles(3000, 330, 303), status=1)
        self.compare(usual, cycles(287, 182, 151), status=0)
        self.compare(usual, cycles(330, 180, 350), status=0)

    def test_a_case_that_broke_fails(self):
        for now, remark in ((stopped("saxpy", "failed"), "failed: no room"),
                            (stopped("saxpy", "skipped"), "skipped: no room"),
                            (case(verified=False), "no longer verified")):
            self.assertIn(remark, self.compare([case(), case("b")], [now, case("b")], status=1))
            self.compare([now, case("b")], [now, case("b")], "--strict", status=0)
            self.compare([now, case("b")], [case(), case("b")], "--strict", status=0)

    def test_a_failure_needs_no_old_time_to_fail(self):
        failed = stopped("saxpy", "failed")
        for old in [], [stopped("saxpy", "skipped")]:
            self.assertIn("1 broken, 1 same",
                          self.compare([*old, case("b")], [failed, case("b")], status=1))
        self.assertNotIn("intervals", self.compare([case()], [failed], status=1))

    def test_nothing_in_common_never_passes(self):
        host = case(memory="host", timer="wall")
        skipped = stopped("saxpy", "skipped")
        for old, new in (([case("a")], [case("b")]), ([], []), ([case()], []),
                         ([skipped], [skipped]), ([case()], [case(kernel=None, cycle=1)])):
            self.assert_refused(self.arguments(old, new), "nothing to compare")
        self.assert_refused(self.arguments([case(), host], [host]), "nothing on a GPU")
        self.assert_refused(self.arguments([case()], [skipped]), "nothing on a GPU")
        self.assertIn("1 broken", self.compare([case(), host], [skipped, host], status=1))
        self.assertIn("Neither run timed a GPU", self.compare([host], [host], status=0))

    def test_a_subset_compares_the_overlap_and_lists_the_rest(self):
        old, new = [case("a", cycle=1), case("b")], [case("c"), case("a")]
        text = self.compare(old, new, status=0)
        self.assertIn("1 same, 2 missing, 1 with no old time", text)
        self.assertRegex(text, r"has no life cycle b .* only in the old run")
        self.assertRegex(text, r"c .* only in the new run")
        self.compare(old, new, "--strict", status=1)
        self.compare([case("a")], new, "--strict", status=0)

    def test_cases_that_vanish_from_a_saved_run_fail(self):
        for path in EXAMPLES / "modes.json", HERE / "format_1.json":
            old, new = (json.loads(path.read_text()) for _ in range(2))
            del new["cases"][1:]
            new["context"].pop("sweep", None)
            self.assertIn(f"{len(old['cases']) - 1} vanished", self.compare(old, new, status=1))

    def test_studies_and_sizes_are_part_of_the_selection(self):
        def run(command, study, *cases):
            return run_of(*cases, command=["tare", *command.split()], study=study)
        kept, large, other = case(), case(axes={"n": 4096, "type": "float"}), case("other")
        for old, new, lost, status in (
                (("", "modes"), ("run --study modes", "modes"), other, 1),
                (("", "modes"), ("", "sort"), other, 1),
                (("", "modes"), ("-w .", ""), other, 1),
                (("-w .", ""), ("-w .", ""), kept, 0),
                (("", "modes"), ("--size medium", "modes"), other, 1),
                (("-w .", ""), ("-w . --size medium", ""), large, 1),
                (("", "modes"), ("--size medium", "modes"), large, 0),
                (("", "modes"), ("-w saxpy", ""), large, 0),
                (("", "modes"), ("--study modes -w saxpy", "modes"), other, 0),
                (("", "modes"), ("--study threads", "threads"), other, 0),
                (("", ""), ("-a n=1Ki,4Ki -a type=float,int", ""), large, 0),
                (("", ""), ("-w (", ""), other, 0)):
            with self.subTest(old=old, new=new):
                self.compare(run(*old, kept, lost), run(*new, kept), status=status)

    def test_cases_match_by_name_policy_and_axes(self):
        self.compare([case(axes={"n": 1000000, "m": 2})], [case(axes={"m": 2.0, "n": 1e6})],
                     "--strict", status=0)
        for other in (case(axes={"n": 1024, "type": "int"}), case(memory="pinned")):
            self.assert_refused(self.arguments([case()], [other]), "nothing to compare")
        twice = [case(time=1e-4), case(time=2e-4)]
        self.assertIn("2 same", self.compare(twice, twice, status=0))

    def test_cannot_tell_gives_the_smallest_change_it_would_have_seen(self):
        def noisy(slowdown):
            return [case(time=1e-4 * (1 + slowdown), width=0.1)]
        text = self.compare(noisy(0), noisy(0.03), status=0)
        smallest = float(re.search(r"cannot tell under ([\d.]+)%", text)[1]) / 100
        self.compare(noisy(0), noisy(0.03), "--strict", status=1)
        self.compare(noisy(0), noisy(smallest - 0.002), status=0)
        self.compare(noisy(0), noisy(smallest + 0.002), status=1)

    def test_noise_between_runs_counts_however_tight_the_samples(self):
        one_step_apart = [case(time=time, width=0) for time in (640e-9, 672e-9)]
        self.compare(one_step_apart[:1], one_step_apart[1:], status=0)
        self.compare([case()], [case(time=1.05e-4)], "--noise", "3%", status=0)

    def test_many_cases_raise_no_more_alarms_than_one(self):
        noise = random.Random(1)

        def fresh(first=1.0):
            return [case(time=1e-4 * noise.gauss(first if at == 0 else 1, 0.02), axes={"at": at})
                    for at in range(500)]
        self.compare(fresh(), fresh(), "--noise", "2%", status=0)
        self.assertIn(": 1 slower", self.compare(fresh(), fresh(1.25), "--noise", "2%", status=1))

    def test_a_zero_time_has_no_verdict(self):
        text = self.compare([case(time=0)], [case()], status=0)
        self.assertIn("cannot tell at any size", text)
        self.assertNotRegex(text, r"\b(nan|inf)\b")

    def test_other_conditions_are_said_first_and_are_never_the_same(self):
        def kernel(**changes):
            return [case(kernel={**case()["kernel"], **changes})]
        for what, new in {
            "card": run_of(case(), devices=[{"name": "Card B", "uuid": "GPU-1"}]),
            "clock": kernel(sm_clock_hz=1.4e9), "timer": [case(timer="event")],
            "cache state": kernel(cache="warm"), "gate": kernel(gated=False),
            "build": [case(debug_build=True)],
        }.items():
            text = self.compare([case()], new, status=0)
            self.assertTrue(text.startswith(f"Different {what}: "), text)
            self.assertIn(": 1 cannot tell.", text)
            self.compare([case()], new, "--strict", status=1)

    def test_markdown_fits_a_pull_request(self):
        old = [case(MARKUP, axes={"at": at}) for at in range(3000)]
        new = [case(MARKUP, 1e-4 * (1 + at % 2 * at / 100), axes={"at": at}) for at in range(3000)]
        text = self.compare(old, new, "--format", "markdown", status=1)
        self.assertTrue(text.startswith("**Failed"))
        self.assertLess(len(text), 65536)
        self.assertIn("at=2999", text.splitlines()[6])
        self.assertIn("<details><summary>Same (1500)</summary>", text)
        self.assertNotIn("<script", text)


if __name__ == "__main__":
    unittest.main()
