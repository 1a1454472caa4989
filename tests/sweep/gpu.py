"""One real illegal access costs one case."""

import unittest

from harness import QUICK, Sweep


class OnGpu(Sweep):
    def test_illegal_access_among_192_cases(self):
        run = self.tare(*QUICK, "--json", "r.json", status=1)
        failure = self.only_failure(192)
        self.assertEqual((failure["axes"]["i"], failure["step"]), (51, "first call"))
        self.assertIn("illegal memory access", failure["reason"])
        self.assertIn("191 ok (191 verified)", run.out)

    def test_a_search_outlives_its_bad_variants(self):
        self.tare("tune", "-a", "i=7", "--json", "r.json", status=1)
        found = {case["axes"]["block"]: case for case in self.cases()}
        self.assertEqual({block: case["status"] for block, case in found.items() if case["status"] != "ok"},
                         {64: "failed", 128: "failed", 2048: "skipped"})
        self.assertEqual(sorted(case["standing"]["rank"] for case in found.values()), [0, 0, 0, 1, 2, 3, 4])


unittest.main()
