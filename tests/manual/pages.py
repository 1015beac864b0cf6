"""Reads the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]

# Each guide, and the example that its C++ adds up to.
GUIDES = {
    "cpu": "cpu/main.cpp",
    "vulkan": "vulkan/main.cpp",
    "opengl": "opengl/main.cpp",
    "queries": "opengl/queries.cpp",
    "osg": "osg/minimal.cpp",
    "vtk": "vtk/minimal.cpp",
}


def read(file):
    return file.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^ *```.*?^ *```$", "", read(page), flags=re.M | re.S)


def sections(page):
    """The text under each heading, by the anchor that GitHub gives it."""
    headings = re.findall(r"^#+ .*$", prose(page), flags=re.M)
    parts = re.split("^(" + "|".join(map(re.escape, headings)) + ")$", read(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-"): body
            for heading, body in zip(parts[1::2], parts[2::2])}


def steps(guide, language):
    """The blocks of one language in a guide's numbered steps. An indented one is an aside."""
    bodies = sections(ROOT / "docs" / f"{guide}.md")
    text = "".join(body for anchor, body in bodies.items() if anchor[0].isdigit())
    return re.findall(rf"^```{language}\n(.*?)^```$", text, flags=re.M | re.S)
