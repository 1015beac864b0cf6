#!/usr/bin/env python3
"""Checks the manual's links, figures, guides and length. The target `manual` compiles its code."""

import re
import runpy
import sys
import unittest

sys.dont_write_bytecode = True
from pages import GUIDES, PAGES, ROOT, prose, read, sections, steps

PERFORMANCE = ROOT / "docs/performance.md"
NUMBER = r"\d(?:[\d,.]*\d)?"


def links(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\((?!https?:)([^)]*)\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def lines(code):
    return [line for line in code.splitlines() if line]


class Manual(unittest.TestCase):
    maxDiff = None

    def test_every_link_leads_to_a_file_and_a_heading(self):
        broken = [f"{page.name}: {file.name}#{anchor}" for page in PAGES for file, anchor in links(page)
                  if not file.exists() or (anchor and anchor not in sections(file))]
        self.assertEqual(broken, [])

    def test_the_readme_links_to_every_page(self):
        self.assertEqual(set(PAGES[1:]) - {file for file, _ in links(PAGES[0])}, set())

    def test_every_path_that_a_page_names_exists(self):
        path = r"`((?:adapters|bench|cmake|examples|include|scripts|src|tests|tools)/[\w./-]*)"
        missing = [f"{page.name}: {name}" for page in PAGES for name in re.findall(path, prose(page))
                   if not (ROOT / name).exists()]
        self.assertEqual(missing, [])

    def test_every_page_that_the_code_names_exists(self):
        folders = ["adapters/*/src", "bench", "examples", "include", "scripts", "src", "tests", "tools"]
        files = [file for folder in folders for file in ROOT.glob(f"{folder}/**/*.*") if file.is_file()]
        missing = [f"{file}: {name.decode()}" for file in files
                   for name in re.findall(rb"docs/[\w-]+\.md", file.read_bytes())
                   if not (ROOT / name.decode()).exists()]
        self.assertEqual(missing, [])

    def test_each_figure_of_the_readme_is_in_the_section_that_it_links_to_with_a_command(self):
        measured = sections(PERFORMANCE)
        checked = 0
        for line in prose(PAGES[0]).splitlines():
            linked = [measured[anchor] for anchor in re.findall(r"performance\.md#([\w-]+)", line)]
            for figure in re.findall(rf"({NUMBER}) ?(?:µs|ms|s\b|times|×|%|[KM]i?B)", line):
                checked += 1
                self.assertTrue(any(figure in re.findall(NUMBER, section) and "```sh" in section
                                    for section in linked), f"{figure} in: {line}")
        self.assertGreater(checked, 0)

    def test_the_charts_show_the_tables(self):
        for file, svg in runpy.run_path(str(ROOT / "scripts/charts.py"))["charts"]().items():
            self.assertTrue(read(file) == svg, f"{file.name} is stale: run scripts/charts.py")

    def test_each_guide_adds_up_to_its_example(self):
        for guide, example in GUIDES.items():
            with self.subTest(guide):
                _title, *code = lines(read(ROOT / "examples" / example))
                self.assertEqual(lines("".join(steps(guide, "cpp"))), code)

    def test_the_manual_has_at_most_26000_words(self):
        words = {page.name: len(read(page).split()) for page in PAGES}
        self.assertLessEqual(sum(words.values()), 26_000, words)


if __name__ == "__main__":
    unittest.main()
