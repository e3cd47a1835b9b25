"""Turns a plan's entries into the bytes of each sitemap file."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from ..model.plan import Entry, Plan
from ..values.protocol import MAX_NEWS_ENTRIES
from ..values.urls import encode_path, file_url
from .files import PART_MARK, XML_MARK, part_name, stylesheet_name

_TEMPLATES = Path(__file__).parent / "templates"
_START = f'<?xml version="1.0" encoding="UTF-8"?>\n{XML_MARK}'
_STYLESHEET = '\n<?xml-stylesheet type="text/css" href="./{}"?>'
_NO_NEWS = (None, None, None, None)


def sitemap_files(plan: Plan) -> dict[str, bytes]:
    """The files by their path in the output. Each comes after the files that it names."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from markupsafe import Markup

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # There are no constants to fold, and looking for them takes time.
    )
    filename, entries, files, link = plan.options.filename, plan.entries, {}, Markup()
    if plan.options.stylesheet:
        files[stylesheet_name(filename)] = (_TEMPLATES / "sitemap.css").read_bytes()
        link = Markup(_STYLESHEET).format(encode_path(posixpath.basename(stylesheet_name(filename))))

    def urlset(batch: Sequence[Entry], comment: str = "") -> bytes:
        urls = ((loc, lastmod, when.w3c, *(news or _NO_NEWS)) for loc, when, lastmod, news in batch)
        template = environment.get_template("urlset.xml.jinja")
        return template.render(prolog=Markup(_START + comment) + link, urls=urls).encode()

    if len(entries) <= MAX_NEWS_ENTRIES:
        return files | {filename: urlset(entries)}
    batches = (
        entries[start : start + MAX_NEWS_ENTRIES] for start in range(0, len(entries), MAX_NEWS_ENTRIES)
    )
    parts = {
        part_name(filename, number): urlset(batch, "\n" + PART_MARK.format(number))
        for number, batch in enumerate(batches, 1)
    }
    locs = [file_url(plan.site.url, name) for name in parts]
    index = environment.get_template("index.xml.jinja").render(prolog=Markup(_START) + link, parts=locs)
    return files | parts | {filename: index.encode()}
