"""Runs scripts/check_layers.py on small trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_layers.py"


def check(includes: dict[str, list[str]]) -> tuple[int, str]:
    """Returns the exit code and the report for a directory `top` that holds these files."""
    with tempfile.TemporaryDirectory() as root:
        for name, included in includes.items():
            file = Path(root, "top", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f'#include "{path}"\n' for path in included))
        result = subprocess.run(
            [sys.executable, SCRIPT, "top"], cwd=root, capture_output=True, text=True
        )
    return result.returncode, result.stderr


class CheckLayers(unittest.TestCase):
    def test_passes_loose_files_above_and_below_the_folders(self) -> None:
        tree: dict[str, list[str]] = {
            "main.cpp": ["top/a/a.h", "top/b/b.h"],
            "a/a.h": ["top/b/b.h", "elsewhere.h"],
            "b/b.h": ["top/metrics.h"],
            "metrics.h": [],
        }
        self.assertEqual(check(tree), (0, ""))

    def test_names_an_include_for_each_edge_of_a_cycle(self) -> None:
        code, report = check(
            {
                "a/a.h": [],
                "a/nested/a.cpp": ["a/a.h", "b/b.h"],
                "b/b.h": ["top/c/c.h"],
                "c/c.h": ["../a/a.h"],
            }
        )
        self.assertEqual(code, 1)
        for expected in [
            "top/a/ -> top/b/",
            "top/b/ -> top/c/",
            "top/c/ -> top/a/",
            'top/a/nested/a.cpp:2: #include "b/b.h"',
            'top/b/b.h:1: #include "top/c/c.h"',
            'top/c/c.h:1: #include "../a/a.h"',
        ]:
            self.assertIn(expected, report)

    def test_finds_a_cycle_through_a_loose_file(self) -> None:
        code, report = check({"a/a.h": ["loose.h"], "loose.h": [], "loose.cpp": ["a/a.h"]})
        self.assertEqual(code, 1)
        self.assertIn("top/loose.* -> top/a/", report)

    def test_reports_separate_cycles(self) -> None:
        _, report = check({"a/a.h": ["b/b.h", "c/c.h"], "b/b.h": ["a/a.h"], "c/c.h": ["a/a.h"]})
        self.assertEqual(report.count("include cycle"), 2)

    def test_fails_if_the_directory_is_missing(self) -> None:
        self.assertEqual(check({}), (1, "no directory top\n"))


if __name__ == "__main__":
    unittest.main()
