"""What the commands are measured against. Each prints how much it read.

python peers.py usp|lxml FOLDER
"""

import sys
from pathlib import Path


def usp(folder):
    """ultimate-sitemap-parser, parsing each part and checking nothing."""
    from usp.tree import sitemap_from_str

    parts = folder.glob("news-sitemap-*.xml")
    return sum(len(sitemap_from_str(part.read_text(encoding="utf-8")).pages) for part in parts)


def lxml(folder):
    """lxml, parsing each page and reading nothing from it."""
    from lxml import html

    return sum(html.parse(page).getroot() is not None for page in folder.rglob("*.html"))


print({"usp": usp, "lxml": lxml}[sys.argv[1]](Path(sys.argv[2])))
