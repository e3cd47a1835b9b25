"""Chooses a story's date from everything that its page and the feeds state."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from ..pages.metadata import StatedDate
from ..values.dates import HOUR, is_stamped_utc, published, read_date, without_time
from ..values.errors import BadValue

_MIDNIGHT = time()


def readable(stated: Iterable[StatedDate], zone: tzinfo | None) -> Iterator[date]:
    for text, by_material in stated:
        with suppress(BadValue):
            value = read_date(text, zone)
            # Material prints `08:00` and `08:00Z` alike. If the user gave a zone, we assume `08:00`.
            if by_material and zone and isinstance(value, datetime) and is_stamped_utc(value):
                value = value.replace(tzinfo=zone if _has_clock_time(value) else None)
            if value.year > 1:  # Hugo gives the year 1 to a page with no date.
                yield value


def most_precise(dates: list[date]) -> date:
    """The first date says when the story came out. Another within a day of it may say so more precisely."""
    near = [each for each in dates if each is dates[0] or _within_a_day(each, dates[0])]
    best = max(near, key=lambda each: _precision(each, near))
    # Generators write a date that has no time as midnight UTC.
    return without_time(best) if _precision(best, near) == 0 else best


def instant(value: date) -> float:
    """For comparing dates. One that has no offset is read as UTC."""
    return published(value, UTC).instant


def same_minute(one: date, other: date) -> bool:
    """Whether two clocks show the same day and minute, whatever their offsets."""
    both_have_times = isinstance(one, datetime) and isinstance(other, datetime)
    return both_have_times and one.timetuple()[:5] == other.timetuple()[:5]


def _within_a_day(one: date, other: date) -> bool:
    return without_time(one) == without_time(other) or abs(instant(one) - instant(other)) <= 24 * HOUR


def _has_clock_time(value: datetime) -> bool:
    return value.time() != _MIDNIGHT


def _precision(value: date, near: list[date]) -> int:
    """From 0, for a date alone, to 4, for a time with an offset."""
    if not isinstance(value, datetime):
        return 0
    if not value.tzinfo:
        return 2 if _has_clock_time(value) else 0
    if not is_stamped_utc(value):
        return 4 if _has_clock_time(value) else 1
    times = [each for each in near if isinstance(each, datetime) and each is not value]
    if not _has_clock_time(value):
        return 3 if any(_could_be_same_instant(each, value) for each in times) else 0
    # A template may end a local time with a `Z`. The same time with another offset gives that away.
    return 3 if any(each.utcoffset() and each.time() == value.time() for each in times) else 4


def _could_be_same_instant(local: datetime, utc: datetime) -> bool:
    """Whether a clock time with no offset is that instant in some zone."""
    offset = local.replace(tzinfo=UTC) - utc
    is_a_zone = timedelta(hours=-12) <= offset <= timedelta(hours=14) and not offset % timedelta(minutes=15)
    return not local.tzinfo and _has_clock_time(local) and is_a_zone
