"""The manual's examples. One that is configuration names its file, or its recipe, in `title`."""

import re
from typing import NamedTuple

from helpers import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "benchmarks/README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Example(NamedTuple):
    page: str
    language: str
    title: str
    text: str


EXAMPLES = [
    Example(page.name, *block)
    for page in PAGES
    for block in re.findall(
        r'(?ms)^```(\w*)(?: title="(.*?)")?\n(.*?)^```$', page.read_text(encoding="utf-8")
    )
]


def titled(title):
    return [example for example in EXAMPLES if example.title == title]
