#!/usr/bin/env python3
"""Draws the charts of docs/performance.md from its tables, so that each figure is written once."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
TITLES = {
    "whole-frames": "Whole frames: speed as a multiple of frustum culling's",
    "cpu-culler": "The CPU culler: speed as a multiple of Masked Occlusion Culling's",
}
WIDTH, LEFT, RIGHT, TOP, ROW = 680, 200, 60, 44, 22


def speed_ups(page, name):
    """The first and the Speed-up columns of the table that follows the chart."""
    table = re.search(rf"\(images/{name}\.svg\)\s+((?:\|.*\n)+)", page)[1]
    head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    return [(row[0], row[head.index("Speed-up")]) for row in rows]


def text(x, y, words, anchor="start"):
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{words}</text>'


def chart(title, rows):
    """Bars from 1, on a logarithmic axis."""
    powers = [math.log2(float(figure)) for _, figure in rows]
    low, high = math.floor(min(0, *powers)), math.ceil(max(1, *powers))
    bottom = TOP + ROW * len(rows)

    def place(power):
        return LEFT + (WIDTH - LEFT - RIGHT) * (power - low) / (high - low)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 32}" '
        'font-family="sans-serif" font-size="13" fill="#1f2328">',
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
        f'<text x="16" y="26" font-weight="bold">{title}</text>',
    ]
    for power in range(low, high + 1):
        colour = "#e1e4e8" if power else "#1f2328"
        parts.append(f'<path d="M{place(power):.0f},{TOP}V{bottom}" stroke="{colour}"/>')
        parts.append(text(place(power), bottom + 18, f"{2.0**power:g}×", "middle"))
    for index, ((label, figure), power) in enumerate(zip(rows, powers)):
        y = TOP + ROW * index
        start, end = sorted((place(0), place(power)))
        colour = "#d1600a" if power < 0 else "#0b3d78" if "mean" in label else "#4c8fd6"
        parts.append(text(LEFT - 12, y + 15, label, "end"))
        parts.append(f'<path d="M{start:.0f},{y + 11}H{end:.0f}" stroke="{colour}" stroke-width="14"/>')
        parts.append(text(end + 6, y + 15, f"{figure}×"))
    return "\n".join(parts) + "\n</svg>\n"


def charts():
    """Each chart's file, and what it should hold."""
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    return {DOCS / "images" / f"{name}.svg": chart(title, speed_ups(page, name))
            for name, title in TITLES.items()}


if __name__ == "__main__":
    for file, svg in charts().items():
        file.write_text(svg, encoding="utf-8")
