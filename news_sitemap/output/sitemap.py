"""Turns a plan's entries into the bytes of each sitemap file, and reads back how long those stay right."""

import math
import posixpath
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from ..model.plan import Entry, Plan
from ..values.protocol import MAX_NEWS_ENTRIES
from ..values.urls import encode_path, file_url
from .files import PART_MARK, XML_MARK, part_name, stylesheet_name

_TEMPLATES = Path(__file__).parent / "templates"
_START = f'<?xml version="1.0" encoding="UTF-8"?>\n{XML_MARK}'
_STYLESHEET = '\n<?xml-stylesheet type="text/css" href="./{}"?>'
# This comment is a stored format: `news-sitemap up-to-date` reads it in the live sitemap.
_UP_TO_DATE = "<!-- up to date until {} -->"
_FOR_EVER = "the site changes"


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
        template = environment.get_template("urlset.xml.jinja")
        return template.render(prolog=Markup(_START + comment) + link, entries=batch).encode()

    if len(entries) <= MAX_NEWS_ENTRIES:
        return files | {filename: urlset(entries, _up_to_date_comment(plan))}
    parts = {}
    for number, start in enumerate(range(0, len(entries), MAX_NEWS_ENTRIES), 1):
        batch = entries[start : start + MAX_NEWS_ENTRIES]
        parts[part_name(filename, number)] = urlset(batch, "\n" + PART_MARK.format(number))
    locs = [file_url(plan.site.url, name) for name in parts]
    prolog = Markup(_START + _up_to_date_comment(plan)) + link
    index = environment.get_template("index.xml.jinja").render(prolog=prolog, parts=locs)
    return files | parts | {filename: index.encode()}


def _up_to_date_comment(plan: Plan) -> str:
    until = plan.up_to_date_until
    if until is None:
        return ""
    when = _FOR_EVER if until == math.inf else datetime.fromtimestamp(until, UTC).isoformat("T", "seconds")
    return "\n" + _UP_TO_DATE.format(when)


def up_to_date_until(start: bytes) -> float | None:
    """The POSIX time until which a sitemap that starts with these bytes stays right. It may be infinite.

    The result is None if the file is not ours, or does not say.
    """
    comments = rf"\ufeff?<\?xml[^>]*>\s*{XML_MARK}\s*{_UP_TO_DATE.format('(.*?)')}"
    if not (found := re.match(comments, start.decode(errors="replace"))):
        return None
    try:
        return math.inf if found[1] == _FOR_EVER else datetime.fromisoformat(found[1]).timestamp()
    except (ValueError, OverflowError):
        return None
