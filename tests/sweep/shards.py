"""--shard and merge."""

import json
import unittest

from harness import GPU, HOST, Sweep, axes, numbers

SELECTION = "-m", "standard,pinned", *axes(i="0:4", j="0:2")


def identities(cases):
    return [(case["index"], case["memory"], case["axes"]) for case in cases]


class Shards(Sweep):
    def listed(self, *arguments):
        return self.tare("list", *arguments).out.splitlines()

    def run_shards(self, count=3):
        self.environment["STAND_IN_DEVICES"] = str(count)
        for index in range(count):
            self.tare(*GPU, *SELECTION, "--shard", f"{index}/{count}", "--devices", str(index),
                      "--json", f"{index}.json")

    def edit(self, name, change):
        run = self.results(name)
        change(run)
        (self.folder / name).write_text(json.dumps(run))

    def test_shards_cover_the_selection_once_and_keep_comparisons_whole(self):
        whole = self.listed(*SELECTION)
        for count in 1, 2, 3, 7, 16:
            parts = [self.listed(*SELECTION, "--shard", f"{i}/{count}") for i in range(count)]
            self.assertEqual(sorted(sum(parts, [])), sorted(whole))
            self.assertLessEqual(max(map(len, parts)) - min(map(len, parts)), 2)
            for part in parts:
                self.assertEqual([line.replace("standard", "pinned") for line in part[::2]],
                                 part[1::2])

    def test_each_shard_gets_each_value_of_the_last_axis(self):
        lines = self.listed(*axes(i="0:2", j="0:2"), "--shard", "0/3")
        self.assertEqual([line.split()[1:3] for line in lines],
                         [["i=0", "j=0"], ["i=1", "j=2"], ["i=2", "j=1"]])

    def test_empty_shard_writes_its_file(self):
        for index in 0, 1:
            self.tare(*HOST, "--shard", f"{index}/2", "--json", f"{index}.json")
        self.assertEqual(self.cases("1.json"), [])
        self.tare("merge", "1.json", "0.json", "-o", "r.json")
        self.assertEqual(len(self.cases()), 1)

    def test_merge_restores_the_order_and_keeps_hosts_and_devices(self):
        self.run_shards()
        self.edit("1.json", lambda run: [case.update(host="other") for case in run["cases"]])
        self.assertEqual(self.tare("merge", "2.json", "0.json", "1.json", "-o", "r.json").err, "")
        parts = sum((self.cases(f"{index}.json") for index in range(3)), [])
        self.assertEqual(self.cases(), sorted(parts, key=lambda case: case["index"]))
        self.assertEqual({device["uuid"] for device in self.results()["context"]["devices"]},
                         {case["device"] for case in parts})
        self.tare(*GPU, *SELECTION, "--json", "whole.json")
        self.assertEqual(identities(self.cases()), identities(self.cases("whole.json")))
        self.assertIn("30 cases: 30 ok", self.tare("report", "r.json").out)

    def test_missing_cases_are_reported_and_resume_runs_them(self):
        self.run_shards()
        self.edit("0.json", lambda run: run["cases"].pop(3))
        said = self.tare("merge", "0.json", "2.json", "-o", "r.json", status=1).err
        self.assertIn("11 of 30 cases are missing: '0.json' lacks 1; no file holds shard 1/3", said)
        self.assertEqual(len(self.cases()), 19)
        self.assertIn("19 of 30", self.tare(*GPU, *SELECTION, "--json", "r.json", "--resume").err)
        self.assertEqual([case["index"] for case in self.cases()], list(range(30)))

    def test_doubled_cases_are_named_and_the_good_one_is_kept(self):
        self.tare(*HOST, *axes(i="0:1"), "--json", "a.json")
        self.tare(*HOST, *axes(i="1:2"), "--json", "b.json")
        self.edit("a.json", lambda run: run["cases"][1].update(status="failed"))
        said = self.tare("merge", "a.json", "b.json", "-o", "r.json", status=1).err
        self.assertRegex(said, r"^tare: doubled, and kept once: troubled i=1 [^,]* in 'b.json'\n$")
        self.assertEqual(numbers(self.cases()), [0, 1, 2])
        self.assertEqual({case["status"] for case in self.cases()}, {"ok"})
        for name in "b.json", "r.json":
            self.assertIn("doubled", self.tare("merge", name, name, "-o", "x.json", status=1).err)
            self.assertEqual(self.cases("x.json"), self.cases(name))

    def test_journal_of_an_unfinished_run_can_be_merged(self):
        self.tare(*HOST, *axes(i="0:4", bad=2, how="killed"), "--in-process", "--json", "r.json",
                  status=-9)
        said = self.tare("merge", "r.json.journal", "-o", "part.json", status=1).err
        self.assertIn("3 of 5 cases are missing", said)
        self.assertEqual(numbers(self.cases("part.json")), [0, 1])

    def test_what_cannot_be_merged_leaves_the_output_alone(self):
        self.tare(*HOST, "--json", "a.json")
        self.tare(*HOST, "--cache", "warm", "--json", "b.json")
        (self.folder / "r.json").write_text("older")
        self.refused("merge", "a.json", "b.json", "-o", "r.json", saying='cache "warm", not "cold"')
        self.refused("merge", "a.json", "none.json", "-o", "r.json", saying="none.json")
        self.refused("merge", "a.json", "-o", "a.json", saying="cannot also be the output")
        self.assertEqual((self.folder / "r.json").read_text(), "older")

    def test_different_programs_are_merged_with_a_warning(self):
        self.run_shards(2)
        self.edit("1.json", lambda run: run["context"]["sweep"].update(program="other"))
        said = self.tare("merge", "0.json", "1.json", "-o", "r.json").err
        self.assertIn("different programs", said)

    def test_different_card_models_are_merged_with_a_warning(self):
        self.run_shards(2)
        self.edit("1.json", lambda run: run["context"]["devices"][0].update(name="Other"))
        said = self.tare("merge", "0.json", "1.json", "-o", "r.json").err
        self.assertRegex(said, "different card models: .+, Other")


unittest.main()
