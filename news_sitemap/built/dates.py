"""Chooses a story's date from what its page and the feeds state, and glances at a page for its day."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time
from enum import IntEnum, auto
from itertools import islice

from ..pages.metadata import FIRST_YEAR
from ..pages.site import FeedEntry
from ..values.dates import (
    HOUR,
    is_bare_date,
    is_stamped_utc,
    lacks_offset,
    published,
    without_time,
    written_day,
)
from ..values.text import is_utf_16

UNKNOWN_DAY = date.max  # It stands for a date that cannot be read at a glance, and so could be any day.
_DAY = rb"(\d{4}-\d\d-\d\d)"
_IN_JSON = re.compile(rb'[a-z]+"\s*:\s*"' + _DAY)
_IN_TAG = re.compile(rb"""\s(?:content|datetime)\s*=\s*["']?""" + _DAY)
_TIME = re.compile(rb"""<time\s[^<>]{0,500}?datetime\s*=\s*["']?([^"'>]{1,100})""")
_ARTICLE = re.compile(rb"<(?:article|main)[\s>]")
# A formatter such as Prettier may put the `>` of an end tag on the next line.
_AROUND_A_TEASER = ((b"<ul", b"</ul"), (b"<ol", b"</ol"), (b"<aside", b"</aside"), (b"<a ", b"</a"))
_MAX_TAG = 500
_MAX_TEASER = 5000
_MAX_MENTIONS = 100


class _Precision(IntEnum):
    DAY = auto()
    LOCAL_MIDNIGHT = auto()
    NO_OFFSET = auto()
    UTC = auto()  # A template may end a local time with a `Z`, so any other offset is better.
    OFFSET = auto()


def choose_date(
    stated: list[date], weak: list[date], entries: Sequence[FeedEntry], *, has_zone: bool
) -> date | None:
    """The date that the page's metadata and the feeds give. `weak` dates can only correct it."""
    in_feeds = [entry.any_date for entry in entries if entry.any_date and entry.item.published]
    updates = [entry.any_date for entry in entries if entry.any_date and not entry.item.published]
    if not stated and not in_feeds:
        return _first_of(updates + weak) if updates else None
    best = most_precise(stated or in_feeds)
    if stated and in_feeds:
        best = _page_or_feed(best, most_precise(in_feeds), has_zone)
    if entries and _precision(best) < _Precision.UTC:
        # If the feed's update is in the page's own minute, it is the same event, and may state its offset.
        return most_precise([best, *weak, *(each for each in updates if _same_minute(each, best))])
    return best


def _first_of(dates: list[date]) -> date:
    """An earlier date in the page shows that the feed's `updated` is the time of a correction."""
    first, *later = sorted(dates, key=instant)
    if _precision(first) >= _Precision.UTC:
        later = [each for each in later if _same_minute(each, first)]
    return most_precise([first, *later])


def _page_or_feed(in_page: date, in_feed: date, has_zone: bool) -> date:
    """Over a day apart, the earlier wins. Within a day the page's does, unless the feed's is more exact."""
    if not within_a_day(in_page, in_feed):
        return min(in_page, in_feed, key=instant)  # The other is the time of an edit or of a build.
    if _precision(in_page) is _Precision.UTC and _precision(in_feed) >= _Precision.NO_OFFSET:
        return in_feed  # Many themes mark a local time as UTC.
    if has_zone and lacks_offset(in_page) and is_stamped_utc(in_feed) and _same_minute(in_feed, in_page):
        return in_page  # The feed has marked the same local time as UTC.
    return most_precise([in_page, in_feed])


def most_precise(dates: list[date]) -> date:
    """The first date says when the story came out. Another within a day of it may say so more precisely."""
    best = max((each for each in dates if within_a_day(each, dates[0])), key=_precision)
    return without_time(best) if _precision(best) is _Precision.DAY else best


def _precision(value: date) -> _Precision:
    if not isinstance(value, datetime) or is_bare_date(value):
        return _Precision.DAY
    if value.time() == time():
        return _Precision.LOCAL_MIDNIGHT
    if not value.tzinfo:
        return _Precision.NO_OFFSET
    return _Precision.OFFSET if value.utcoffset() else _Precision.UTC


def instant(value: date) -> float:
    """For comparing dates. One that has no offset is read as UTC."""
    return published(value, UTC).instant


def within_a_day(one: date, other: date) -> bool:
    return without_time(one) == without_time(other) or abs(instant(one) - instant(other)) <= 24 * HOUR


def _same_minute(one: date, other: date) -> bool:
    """Whether two clocks show the same day and minute, whatever their offsets."""
    return isinstance(other, datetime) and f"{one:%Y%m%d%H%M}" == f"{other:%Y%m%d%H%M}"


def glance(data: bytes, is_in_a_feed: bool = False) -> date | None:
    """The latest day that a page states, or None if it certainly states none.

    This searches the bytes, so that only the pages that can still be listed are parsed. The search may be
    unsure, but it never makes a page older than parsing the page would.
    """
    if is_utf_16(data):
        return UNKNOWN_DAY
    text = data.lower()
    days = [*_days_stated(text, b"published"), *_days_stated(text, b"created")]
    posts = list(islice(_places(text, b"md-content--post"), _MAX_MENTIONS))
    for at in posts:
        time_at = text.find(b"<time", max(at, text.find(b"md-post__meta", at)))
        days.append(_day_in_tag(text, time_at) if time_at >= 0 else UNKNOWN_DAY)
    if len(days) >= _MAX_MENTIONS:
        return UNKNOWN_DAY
    days = [day for day in days if day.year >= FIRST_YEAR]
    if not posts:
        # If the page has no other date, any `<time>` could be the one that dates it. Otherwise only the
        # first could refine that date, so the teasers further down need not be searched.
        shown = (day for day in _days_shown(text) if day.year >= FIRST_YEAR)
        days += islice(shown, 1 if days or is_in_a_feed else None)
    return max(days, default=None)


def _days_stated(text: bytes, word: bytes) -> Iterator[date]:
    """The day at each key that ends in this word, such as `datePublished`."""
    places = (at for at in _places(text, word) if text.endswith((b"date", b"article:"), 0, at))
    for at in islice(places, _MAX_MENTIONS):
        in_json = _IN_JSON.match(text, at)
        yield _day(in_json[1]) if in_json else _day_in_tag(text, at)


def _places(text: bytes, word: bytes) -> Iterator[int]:
    """The last place comes first, because `rfind` goes through a page four times as fast as `find`."""
    at = len(text)
    while (at := text.rfind(word, 0, at)) >= 0:
        yield at


def _day_in_tag(text: bytes, at: int) -> date:
    start = text.rfind(b"<", max(0, at - _MAX_TAG), at + 1)
    end = text.find(b">", start, at + _MAX_TAG) if start >= 0 else -1
    return _day(max(_IN_TAG.findall(text, start, end), default=b"")) if end > at else UNKNOWN_DAY


def _day(written: bytes) -> date:
    return written_day(written.decode()) or UNKNOWN_DAY


def _days_shown(text: bytes) -> Iterator[date]:
    """The day of each `<time>` that could be the page's own."""
    if not (start := _ARTICLE.search(text)):
        return
    # What comes after the story is left out, because a footer may show the time of the build on every page.
    article = text[start.start() : max(text.rfind(b"</article"), text.rfind(b"</main"))]
    for tag in islice(_TIME.finditer(article), 2 * _MAX_MENTIONS):
        before = article[max(0, tag.start() - _MAX_TEASER) : tag.start()]
        is_in_a_teaser = any(before.rfind(opens) > before.rfind(closes) for opens, closes in _AROUND_A_TEASER)
        if not is_in_a_teaser and (day := written_day(tag[1].decode("latin-1").strip().upper())):
            yield day
