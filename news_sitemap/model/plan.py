"""The result of `plan`: what to write, and what became of every article. It is all plain data."""

import math
from collections.abc import Sequence
from datetime import date
from enum import IntEnum, auto
from typing import Any, NamedTuple

from ..values.dates import HOUR, Published, end_of
from .article import Site, Verdict
from .options import Options

KEPT_AS_PLAIN_URL = "; kept as a plain URL"


class News(NamedTuple):
    """The content of an entry's `news:news` and `image:image` tags."""

    name: str
    language: str
    title: str
    image: str | None


class Entry(NamedTuple):
    """One `url` of the sitemap."""

    loc: str
    published: Published
    lastmod: str | None
    news: News | None  # None for a plain URL.


class Loudness(IntEnum):
    """How a build reports a verdict, unless `explain` gives every verdict a line."""

    COUNT = auto()
    ROUTINE = auto()  # It gets a line if there is room, because it is scheduled or was left out on purpose.
    SURPRISE = auto()  # It gets a line first, because an editor may be looking for it in the sitemap.
    WARNING = auto()


class Explanation(NamedTuple):
    """The verdict of one article."""

    source: str
    verdict: Verdict
    detail: str
    loudness: Loudness = Loudness.COUNT
    waits: bool = False  # A later build may list or publish it, although no source has changed.


class Markup(NamedTuple):
    """What `structured_data` gives one page. It replaces any tags that we gave the page earlier."""

    file: str
    json_ld: Sequence[dict[str, Any]] = ()
    large_previews: bool = False


class KeptOut(NamedTuple):
    """A page that must tell Google News not to index it."""

    source: str
    file: str
    why: str  # Such as "keep_out.tags: Sponsored".
    is_draft: bool  # A draft may have no page, and then it needs no tag.


class Plan(NamedTuple):
    site: Site
    options: Options
    kept_out: Sequence[KeptOut] = ()
    entries: Sequence[Entry] = ()  # The newest comes first.
    markup: Sequence[Markup] = ()
    judged: Sequence[Explanation] = ()  # The verdicts of the articles that were judged one by one.
    # The other articles, which were too old for that: each one's source and day, and whether it is kept as
    # a plain URL. Their verdicts are seldom asked for.
    archive: Sequence[tuple[str, date, bool]] = ()
    window_start: float = 0  # In POSIX seconds, like the times below.
    next_change: float = math.inf  # When the entries next change, although no source does.
    # Until when the sitemap stays right. It is infinite if nothing is fresh, and None if it is not known.
    up_to_date_until: float | None = None
    needs_timezone: bool = False  # A time of day was dropped, because the site has no zone.
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()

    @property
    def verdicts(self) -> list[Explanation]:
        """One for every article, in the order of their sources."""
        verdicts = list(self.judged)
        for source, day, is_kept in self.archive:
            days = int((self.window_start - end_of(day)) // (24 * HOUR))
            detail = f"at least {days} days past the window" if days > 1 else "past the window"
            verdicts.append(Explanation(source, Verdict.EXPIRED, detail + KEPT_AS_PLAIN_URL * is_kept))
        return sorted(verdicts)
