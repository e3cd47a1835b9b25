"""The result of `plan`: what to write, and what became of every article."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..pages.our_tags import PageFile
from ..values.dates import Published
from .article import Site, Verdict
from .options import Options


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


class Explanation(NamedTuple):
    """The verdict of one article."""

    source: str
    verdict: Verdict
    detail: str
    recent: bool = False  # An editor may be looking for this story in the sitemap.
    warns: bool = False
    waits: bool = False  # A later build may list or publish it, although no source has changed.


class Markup(NamedTuple):
    """The tags that one page should have from us. They replace any that we gave it earlier."""

    source: str
    page: PageFile
    json_ld: Sequence[dict[str, Any]] = ()
    large_previews: bool = False
    news_noindex: bool = False


class Plan(NamedTuple):
    site: Site
    options: Options
    entries: Sequence[Entry] = ()  # The newest comes first.
    judged: Sequence[Explanation] = ()  # The verdicts of the articles that were judged one by one.
    archive_size: int = 0  # The number of articles that were too old to load.
    explain_archive: Callable[[], Iterable[Explanation]] = tuple  # Their verdicts are seldom asked for.
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    markup: Callable[[], Iterable[Markup]] = tuple  # `write` calls it, so that each page is read in its turn.
    next_change: float = math.inf  # When a story next expires or falls due, in POSIX seconds.
    # Until when the sitemap stays right. It is infinite if nothing is fresh, and None if it is not known.
    up_to_date_until: float | None = None
    needs_timezone: bool = False  # A time of day was dropped, because the site has no zone.

    @property
    def verdicts(self) -> list[Explanation]:
        """One for every article, in the order of their sources."""
        return sorted([*self.judged, *self.explain_archive()])
