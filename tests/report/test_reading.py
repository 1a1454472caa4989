"""Reading results files: as tare wrote them, as other tools leave them, and broken."""

import json
import unittest

from runs import FORMATS, HERE, ProgramTest, case, run_of

FORMAT_1 = HERE / "format_1.json"


def rewritten(value, change_object=dict, change_number=lambda number: number):
    if isinstance(value, dict):
        return change_object({key: rewritten(item, change_object, change_number)
                              for key, item in value.items()})
    if isinstance(value, list):
        return [rewritten(item, change_object, change_number) for item in value]
    return change_number(value) if type(value) in (int, float) else value


class Reading(ProgramTest):
    def refused(self, content, cause):
        path = self.file(content)
        self.assert_refused(["report", path], cause)
        self.assert_refused(["compare", FORMAT_1, path], str(path))

    def test_format_1_opens_in_every_format(self):
        # Every later release must open this file, so it is never made again.
        for form in FORMATS:
            self.assertIn("axpy4", self.report(FORMAT_1, form), form)
        saved = json.loads(FORMAT_1.read_text())["cases"]
        again = json.loads(self.report(FORMAT_1, "json"))["cases"]
        self.assertEqual(len(again), len(saved))
        for old, new in zip(saved, again):
            for key in ("workload", "axes", "status", "verified", "work"):
                self.assertEqual(new[key], old[key])
            for key in ("kernel", "phases"):
                self.assertLessEqual(*[{k: str(v) for k, v in (side[key] or {}).items()}.items()
                                       for side in (old, new)])

    def test_how_a_file_was_saved_makes_no_difference(self):
        values = {"zeta": 1.5, "alpha": 2}
        text = self.report(run_of(*[case(cycle=0.1, axes={"rows": n, "columns": 3}, values=values)
                                    for n in (1, 2)]), "json")
        run = json.loads(text)
        unknown = {**run, "notes": {"cases": [1, [2]]}, "context": {**run["context"], "cases": [3]},
                   "cases": [{"new": [{}], **each} for each in run["cases"]]}
        forms = {
            "byte-order mark": b"\xef\xbb\xbf" + text.encode(),
            "CRLF": json.dumps(run, indent=2).replace("\n", "\r\n").encode(),
            "sorted keys": json.dumps(run, sort_keys=True).encode(),
            "reversed keys": rewritten(run, lambda keys: dict(reversed(keys.items()))),
            "unknown keys": unknown,
        }
        for name, content in forms.items():
            self.assertEqual(self.report(content, "json"), text, name)
        self.assertEqual(self.report(rewritten(run, change_number=float), "table"),
                         self.report(run, "table"))

    def test_a_file_cut_anywhere_is_refused(self):
        whole = json.dumps(run_of(case())).encode()
        for length in range(1, len(whole), 37):
            self.assert_refused(["report", self.file(whole[:length])], "cut short")
        self.refused(b"", "is empty")

    def test_other_kinds_of_file_are_refused(self):
        self.refused(b"workload,memory\nsaxpy,standard\n", "not valid JSON at byte 1")
        self.refused(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not valid JSON")
        self.refused(json.dumps(run_of()).encode() * 2, "not valid JSON")
        for other in ([1, 2], 7, {"context": {}, "benchmarks": []}, {"cases": [1]}):
            self.refused(other, "of another kind")
        self.refused({"format": 1, "cases": {}}, "no list of cases")
        self.assert_refused(["report", self.folder], "Is a directory")
        self.assert_refused(["report", self.folder / "absent"], "No such file")

    def test_a_newer_format_is_named_whatever_its_cases_hold(self):
        self.refused({"cases": [{"workload": 3}], "format": 2}, "format 2, from a newer tare")

    def test_a_bad_value_is_placed(self):
        self.refused(run_of(case(), case(kernel={"median": "1"})), "case 2: kernel: median: ")
        self.refused(run_of(case(status="great")), 'case 1: status: the value "great"')
        self.refused(run_of(case(work={"bytes": -1})), "case 1: work: ")
        self.refused(run_of({"status": "ok"}), "case 1: it has no workload")
        self.refused(run_of(devices=4), "context: devices: ")

    def test_null_means_not_measured(self):
        bare = case(kernel={"median": None, "samples": [None]}, phases={"total": None}, reason=None)
        for form in ("table", "csv", "markdown", "breakdown"):
            self.assertNotIn("nan", self.report(run_of(bare), form))

    def test_limits(self):
        self.refused(b"[" * 1_000_000, "more than 64 levels")
        self.refused(run_of(case(values={str(at): 1 for at in range(5000)})), "1024 names")
        with open(self.file(b""), "wb") as sparse:
            sparse.truncate(17 << 30)
        self.assert_refused(["report", sparse.name], "larger than 16.0 GiB")

    def test_a_report_never_replaces_its_input(self):
        path = self.file(run_of(case()))
        before = path.read_bytes()
        self.assert_refused(["report", path, "-o", self.folder / "." / path.name], "being read")
        self.assert_refused(["compare", FORMAT_1, path, "-o", path], "being read")
        self.assertEqual(path.read_bytes(), before)

    def test_a_private_file_stays_private(self):
        output = self.file(b"", "private.csv")
        output.chmod(0o600)
        self.tare("report", FORMAT_1, "-o", output)
        self.assertEqual(output.stat().st_mode & 0o777, 0o600)
        self.assertIn("axpy4", output.read_text())


if __name__ == "__main__":
    unittest.main()
