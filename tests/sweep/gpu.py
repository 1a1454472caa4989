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


unittest.main()
