"""The docs' code comes from examples that are compiled, and their links lead somewhere.

Usage: docs.py SOURCE_DIR
"""

import pathlib
import re
import sys
import unittest

SOURCE = pathlib.Path(sys.argv.pop(1))
PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def squeezed(code):
    return re.sub(r"\s+", "", code)


class Docs(unittest.TestCase):
    def test_code_is_from_the_examples(self):
        sources = [path for path in (SOURCE / "examples").rglob("*") if path.suffix in (".cu", ".cuh")]
        examples = squeezed("".join(path.read_text() for path in sources))
        for page in PAGES:
            for block in re.findall(r"```cpp\n(.*?)```", page.read_text(), re.S):
                for paragraph in block.split("\n\n"):
                    self.assertTrue(squeezed(paragraph) in examples, f"{page.name}:\n{paragraph}")

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"(?s)```.*?```", "", page.read_text())
            for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


unittest.main()
