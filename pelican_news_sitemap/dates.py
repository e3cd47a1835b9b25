"""Finds the date that an article's author meant, which is not always the one that Pelican read.

Pelican takes `10/03/2026` for 3 October, gives `GMT-3` the opposite sign, and fills in `2026` from today's
date. So the article's header is read again, and the core gets the author's own text.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from pelican.readers import BaseReader, default_metadata, parse_path_metadata
from pelican.utils import SafeDatetime

from .sources import Header

# A date in figures that does not start with its year.
_IN_FIGURES = r"(?<![\d:./-])(?P<first>\d\d?)(?P<separator>[-/. ])\d\d?\2(?:\d{4}|\d\d)(?![\d:])"
# The latest few dates show how a newsroom writes them, so the rest of the archive is not read.
_MAX_EXAMPLES = 50


def possible_days(value: object, today: date, date_format: str | None) -> tuple[date, ...]:
    """The days that an author may have meant by the text which Pelican read as this value."""
    if not isinstance(value, datetime) or (date_format and "%y" in date_format):
        return ()
    day = value.date()
    if day.day == today.day and value.time() == time():  # Pelican may have filled it in from today's date.
        return (date(day.year, 12, 31),)
    if day.day == today.year % 100 and day.year < today.year:  # Pelican reads `26-03-10` as 26 March 2010.
        with suppress(ValueError):
            return day, date(today.year, day.month, day.year % 100)
    if not day.month < day.day <= 12:
        return (day,)
    swapped = date(day.year, day.day, day.month)
    return (swapped,) if date_format else (day, swapped)


def authors_text(value: object, texts: list[str]) -> str | None:
    """The text that Pelican read this value from. There is none if a plugin set the value."""
    if isinstance(value, datetime):
        for written in texts:
            if _reads_as(text := written.replace("_", " ").strip("\"'"), value):
                return text
    return None


def _reads_as(text: str, value: datetime) -> bool:
    with suppress(ValueError):
        if datetime.fromisoformat(text) == value:  # This is many times faster than dateutil.
            return True
    from dateutil.parser import parse

    try:
        clock_time = parse(text, default=datetime.combine(value.date(), time()), ignoretz=True)
    except (ValueError, OverflowError):
        return False
    return clock_time == value.replace(tzinfo=None) or lost_its_time(clock_time, value)


def lost_its_time(written: datetime, value: datetime) -> bool:
    """Whether a reader has cut the author's time down to its day, as pelican-myst-reader does."""
    return value.time() == time() != written.time() and value.date() == written.date()


def figures_in(text: str | None) -> re.Match[str] | None:
    """The part of a date, such as `03/10/2026`, that does not tell its day from its month."""
    return re.search(_IN_FIGURES, text) if text and not text[:4].isdigit() else None


def month_first_separators(articles: Iterable[Any]) -> set[str]:
    """The separators with which the site writes dates such as `02/25/2026`, and never `25/02/2026`."""
    examples: list[tuple[str, bool]] = []
    for article in articles:
        value = article.metadata.get("date")
        if isinstance(value, datetime) and value.day > 12:  # Such a date has only one reading.
            text = authors_text(value, Header(article.source_path).date_texts("date"))
            if figures := figures_in(text):
                examples.append((figures["separator"], int(figures["first"]) == value.month))
        if len(examples) == _MAX_EXAMPLES:
            break
    return {mark for mark, month_first in examples if month_first and (mark, False) not in examples}


def may_be_default(content: Any) -> bool:
    """Whether the article's date equals what `DEFAULT_DATE` or `DEFAULT_METADATA` would give it."""
    # These are the settings that it was read under. In a cached build, they are an earlier build's.
    settings = content.settings
    default = settings.get("DEFAULT_DATE")
    if not default and "date" not in settings["DEFAULT_METADATA"]:
        return False
    value = content.metadata.get("date")
    # What Pelican reads from text is a SafeDatetime. A file's time, or a tuple's, is a plain datetime.
    is_plain = isinstance(value, datetime) and not isinstance(value, SafeDatetime)
    if default == "fs":
        if not is_plain or value is content.metadata.get("modified") or value.microsecond:
            return is_plain
        return bool(value == datetime.fromtimestamp(os.stat(content.source_path).st_mtime))
    if default and not isinstance(default, str):
        return is_plain and bool(value == datetime(*default))
    if value != default_metadata(settings, BaseReader(settings).process_metadata).get("date"):
        return False
    return "date" not in parse_path_metadata(content.relative_source_path, settings)
