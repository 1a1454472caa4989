"""compare tells the cases that have left a selection from those that a run did not ask for."""

import json
import unittest

from harness import GPU, Sweep, axes

FOUR = axes(i="0:3")


class Vanished(Sweep):
    def run_to(self, name, *arguments, drops=99):
        """The program then has no point whose `i` is `drops` or more."""
        self.environment["TROUBLED_DROPS"] = str(drops)
        self.tare(*GPU, *arguments, "--json", name)

    def compare(self, status):
        return self.tare("compare", "old.json", "new.json", "--noise", "100%", status=status).out

    def gate(self, old, new, status, drops=99):
        with self.subTest(old=old, new=new):
            self.run_to("old.json", *old)
            self.run_to("new.json", *new, drops=drops)
            self.assertIn(" vanished" if status else " missing", self.compare(status))

    def test_the_same_selection_however_it_is_spelt(self):
        both = "-m", "standard,pinned"
        for old, new in (
                (FOUR, FOUR), (FOUR, ("--axis=i=3,2", "-ai=2^0,0e0")),
                (FOUR, ("--csv", "x.csv", "--cache", "warm", *FOUR, "--in-process")),
                ((*both, *FOUR), (*FOUR, "-m", "pinned", "--memory", "explicit")),
                (("-m", "standard", *FOUR), FOUR),
                (("-w", "trou", *FOUR), ("-w", "^troubled$", "-w", "other", *FOUR)),
                (("--study", "brief", *FOUR), (*FOUR, "--study=brief")),
                (axes(i="0:3", j="0,1", how="well"), axes(how="well", j="0:1", i="0,1,2,3"))):
            self.gate(old, new, 1, drops=1)

    def test_the_report_names_them(self):
        self.gate(FOUR, FOUR, 1, drops=1)
        self.assertRegex(self.compare(1), r"(?s)Failed.*3 vanished.*Vanished from the.*troubled i=1")

    def test_a_subset_passes(self):
        for old, new in (
                (FOUR, axes(i="0:1")), (FOUR, ()), (FOUR, (*FOUR, "--shard", "1/2")),
                (("-m", "standard,pinned"), ("-m", "pinned")), (("-m", "standard,pinned"), ()),
                (axes(how="well,fine"), axes(how="fine"))):
            self.gate(old, new, 0)

    def test_a_wider_or_narrower_selection_must_have_what_it_asks_for(self):
        self.gate(FOUR, axes(i="0:9"), 1, drops=3)
        self.gate(FOUR, axes(i="0:2"), 1, drops=2)
        self.gate(FOUR, axes(i="0:2"), 0, drops=3)

    def test_shards(self):
        shard = *axes(i="0:7"), "--shard", "0/2"
        self.gate(shard, shard, 1, drops=2)
        self.gate(shard, (*axes(i="8,0:7"), "--shard", "0/2"), 0)  # its cases have moved

    def test_a_merge_that_lacks_a_shard(self):
        self.run_to("old.json", *FOUR)
        self.run_to("0.json", *FOUR, "--shard", "0/2")
        self.tare("merge", "0.json", "-o", "new.json", status=1)
        self.assertIn("2 vanished", self.compare(1))

    def test_joined_selections(self):
        for name, drops in ("old.json", 99), ("new.json", 2):
            self.run_to("a.json", *axes(i=0))
            self.run_to("b.json", *axes(i="1:3"), drops=drops)
            self.tare("merge", "a.json", "b.json", "-o", name)
        self.assertIn("2 vanished", self.compare(1))
        self.run_to("new.json", *axes(i=0))
        self.assertIn("3 missing", self.compare(0))

    def test_a_joined_file_that_does_not_list_its_selections(self):
        self.run_to("new.json")
        self.run_to("b.json", "-m", "pinned")
        self.tare("merge", "new.json", "b.json", "-o", "old.json")
        self.assertIn("1 missing", self.compare(0))
        old = self.results("old.json")
        del old["context"]["joined"]
        (self.folder / "old.json").write_text(json.dumps(old))
        self.assertIn("1 missing", self.compare(0))


unittest.main()
