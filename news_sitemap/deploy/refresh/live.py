"""Reads what a live sitemap says of itself. `refresh` and `up-to-date` both judge by it."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime
from operator import attrgetter
from typing import NamedTuple

from ...check.readers.sitemap import Sitemap, read_sitemap
from ...net.client import Client, NoAnswer
from ...output.files import XML_MARK
from ...output.sitemap import up_to_date_until
from ...values.dates import Published
from ...values.protocol import MAX_SITEMAP_BYTES
from ...values.urls import folder_of

_START_BYTES = 1024  # Our mark and the time are in comments at the file's start.


class LiveSitemap(NamedTuple):
    url: str
    error: str = ""  # Why nothing is known: the site did not answer, or answered with an error.
    absence: str = ""  # How the site showed that no whole sitemap of ours is there.
    until: float | None = None  # The POSIX time until which it stays right, if it says. It may be infinite.
    oldest_date: Published | None = None

    def is_up_to_date(self, now: float) -> bool:
        return self.until is not None and now < self.until

    def described(self, now: float) -> str:
        if self.error or self.absence:
            return self.error or self.absence
        if self.until is None:
            return (
                f"{self.url} does not say how long it stays right, as happens while a story is scheduled, "
                "and when `build` lacks --nothing-scheduled"
            )
        if self.until == math.inf:
            return f"{self.url} is up to date until the site changes"
        when = datetime.fromtimestamp(self.until, UTC).isoformat(timespec="seconds")
        return f"{self.url} {'is up to date' if now < self.until else 'was up to date only'} until {when}"


class _Absent(Exception):
    """The site answered, but not with a sitemap of ours."""


def read_live_sitemap(client: Client, url: str, *, with_entries: bool) -> LiveSitemap:
    """Only the file's start is read, unless it gives no time and `with_entries` is set.

    Its stories are then the only sign of whether deployments reach the site.
    """
    try:
        start = _download(client, url, _START_BYTES)
        if XML_MARK.encode() not in start:
            raise _Absent(f"{url} was not written by news-sitemap")
        until = up_to_date_until(start)
        if until is not None or not with_entries:
            return LiveSitemap(url, until=until)
        dates = (news.published for file in _files(client, url) for news in file.news if news.published)
        return LiveSitemap(url, oldest_date=min(dates, key=attrgetter("instant"), default=None))
    except NoAnswer as error:
        return LiveSitemap(url, error=str(error))
    except _Absent as absence:
        return LiveSitemap(url, absence=str(absence))


def _files(client: Client, url: str) -> Iterator[Sitemap]:
    """The sitemap and, if it is an index, its parts. A build always writes those beside it."""
    sitemap = _parsed(client, url)
    yield sitemap
    if sitemap.is_index:
        for name in dict.fromkeys(loc.text.rpartition("/")[2] for loc in sitemap.locs):
            yield _parsed(client, folder_of(url) + name)


def _parsed(client: Client, url: str) -> Sitemap:
    sitemap = read_sitemap([_download(client, url, MAX_SITEMAP_BYTES)], url)
    if not sitemap.is_sitemap:
        raise _Absent(f"{url} cannot be read as a sitemap")
    return sitemap


def _download(client: Client, url: str, max_bytes: int) -> bytes:
    response = client.get(url, max_bytes)
    if response.status in (404, 410):
        raise _Absent(response.summary)
    if response.status != 200:
        raise NoAnswer(response.summary)
    return response.body
