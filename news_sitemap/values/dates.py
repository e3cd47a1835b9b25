"""Reads dates as people type them, and places them in time.

A spelling with two readings is refused, and never guessed. Instants are POSIX seconds, so that every hour is
a real one.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from unicodedata import normalize
from zoneinfo import ZoneInfo

from .errors import BadValue
from .text import clean, quoted, unquoted

HOUR = 3600
_FIRST_ZONE = 14 * HOUR  # A day begins first at UTC+14.
_LAST_ZONE = 12 * HOUR  # It begins last at UTC-12.
_MIDNIGHT = time()
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Windows cannot turn a much later instant into a date.
LAST_SHOWN = datetime(3000, 1, 1, tzinfo=UTC).timestamp()

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?=$|[T ]\d\d:)", re.ASCII)
_YEAR = r"(?<![\d:+])(?:19|2\d)\d\d(?!\d)"
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_YEAR_FIRST = r"^(?:\D|\d\d?:\d\d(?::\d\d)?)*\d{4}(?:[-/. ](\d\d?)[-/. ]\d|(\d\d)\d\d)"
_MAX_LENGTH = 100
# dateutil fills in missing parts from a default, so two different defaults show what is missing.
_EARLY, _LATE = datetime(2000, 1, 1), datetime(2004, 12, 31)
_TYPOGRAPHY = str.maketrans("−–‑", "---", "“”‘’")
_IANA_ZONE = r"(.*?) ?[ (\[]([A-Z][a-z]+(?:/[A-Z][\w+-]+)+)[)\]]?"
# A zone's name before an offset, as in `GMT-3`. dateutil would give that offset the opposite sign.
_NAME_AND_SIGN = rf"(?i)(?<![a-z])(?!{_MONTHS}|[ap]m\b)[a-z]{{2,5}} ?([+-]) ?(?=\d)"
_NAMED_OFFSET = _NAME_AND_SIGN + r"(\d\d?)(?:[:.h]?([0-5]\d))?(?![:.]?\d)"
# Each pair turns a spelling that dateutil would misread or refuse into one that it reads.
_RESPELLINGS = (
    (r"\((?:[^\d()]{6,}|[^\x00-\x7f]+)\)", " "),  # A remark, such as `(Central European Time)` or `(火)`.
    (r"[()\[\]]", " "),
    (r"(?<![\d:+])(\d{4}) ?[.年년] ?(\d\d?) ?[.月월] ?(\d\d?) ?[.日일]?", r"\1-\2-\3 "),
    (r"^(\d\d?)\. (\d\d?)\. (\d{4})", r"\1.\2.\3"),
    (r"(\d\d?) ?[時时点點시] ?(\d\d?) ?[分분](?: ?(\d\d?) ?[秒초])?", r"\1h\2m0\3s"),
    (r"(\d\d?) ?[時时点點시]", r"\1h00"),
    (r"(?:午前|上午|오전) ?(\S+)", r" \1 am"),
    (r"(?:午後|下午|오후) ?(\S+)", r" \1 pm"),
    (r"(\d ?[ap])\. ?m\b\.?", r"\1m"),
    (r"(?<= )(\d\d?)\.(\d\d)(?![\d.])", r"\1:\2"),  # `12.30` is a time, and not a decimal number.
    (r"(:[\d.]+(?: ?[ap]m)? ?[+-]\d\d:?\d\d) \S.*(?<!\d{4})$", r"\1"),  # A name after an offset adds nothing.
    (r"\b(?:utc|gmt)\b", "UTC"),
)
_FIX = "write it like 2026-03-10 or 2026-03-10T08:00:00-03:00"

Span = tuple[date, date]  # A first and a last day.


class BadDate(BadValue):
    """`spans` holds the days that the text could mean. It is empty if the text gives no clue."""

    def __init__(self, message: str, spans: Sequence[Span] = ()) -> None:
        super().__init__(message)
        self.spans = spans


def written_day(value: object, date_format: str | None = None) -> date | None:
    """The last day that the value could mean, if that is clear without the cost of reading it in full."""
    if isinstance(value, date):
        return without_time(value)
    if not isinstance(value, str) or len(value) > _MAX_LENGTH or "%y" in (date_format or ""):
        return None
    if not date_format and (match := _ISO.match(value)):
        with suppress(ValueError):
            return date.fromisoformat(match[0])
    return max((last for _, last in _years_in(value)), default=None)


def read_date(value: date | str, zone: tzinfo | None = None, date_format: str | None = None) -> date:
    """The date or datetime that was meant. It has an offset only if one was written. Raises `BadDate`."""
    if isinstance(value, date):
        return value
    if len(text := unquoted(value)) > _MAX_LENGTH:
        raise BadDate(f"{quoted(value)} is not a date; {_FIX}")
    text = clean(text)
    if date_format:
        with suppress(ValueError):
            return datetime.strptime(text, date_format)
    if _ISO.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    try:
        return _read_with_zone(text, zone)
    except BadDate as error:
        if date_format:
            raise BadDate(f"{quoted(text)} does not match date_format, {date_format}", error.spans) from None
        raise
    except (ValueError, ArithmeticError, LookupError, OSError):
        raise BadDate(f"{quoted(text)} is not a date that can be read; {_FIX}", _years_in(text)) from None


def _years_in(text: str) -> list[Span]:
    years = [int(year) for year in re.findall(_YEAR, text)]
    return [(date(min(years), 1, 1), date(max(years), 12, 31))] if years else []


def _read_with_zone(written: str, site_zone: tzinfo | None) -> datetime:
    """Takes a zone such as `Europe/Lisbon` or `GMT-3` out of the text, and reads the rest."""
    text = normalize("NFKC", written).translate(_TYPOGRAPHY)
    zone: tzinfo | None = None
    if iana := re.fullmatch(_IANA_ZONE, text):
        text, zone = iana[1], ZoneInfo(iana[2])
    elif offset := re.search(_NAMED_OFFSET, text):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        text, zone = text.replace(offset[0], " "), timezone(size if offset[1] == "+" else -size)
    moment, abbreviation = _only_reading(_respelled(text), written)
    if abbreviation and not zone:
        moment = _in_site_zone(moment, abbreviation, site_zone, written)
    has_time = re.search(r"(?i)\d(?::\d|h| ?[ap]\.?m)", text) or moment.time() != _EARLY.time()
    return moment.replace(tzinfo=moment.tzinfo or zone) if has_time else moment


def _respelled(text: str) -> str:
    if re.match(r"\d{4}-\d\d?-\d\d?[-+]|[^:]*\d{4}(?:-\d\d?-\d\d?)? [+-]\d\d:?\d\d$", text):
        raise ValueError  # An offset with no time before it. dateutil would take it for the time.
    if re.search(_NAME_AND_SIGN, text):
        raise ValueError  # An offset that is no number of hours and minutes, such as `GMT+5.5`.
    for pattern, replacement in _RESPELLINGS:
        text = clean(re.sub(pattern, replacement, text, flags=re.IGNORECASE))
    return text


def _only_reading(text: str, written: str) -> tuple[datetime, str]:
    """The date and time, and the abbreviation of a zone if the text has one."""
    from dateutil.parser import parse

    abbreviations: list[str] = []

    def offset(name: str | None, seconds: int | None) -> tzinfo | None:
        if seconds is not None:
            return timezone(timedelta(seconds=seconds))
        if name:
            abbreviations.append(name)
        return None

    late = parse(text, default=_LATE, tzinfos=offset)
    early = parse(text, default=_EARLY, tzinfos=offset)
    if early.year != late.year or late.year < 1900:
        raise BadDate(f"{quoted(written)} has no year; {_FIX}")
    if (years := re.findall(_YEAR, text)) and str(late.year) not in years:
        raise ValueError  # dateutil would take `March 9-10, 2026` for 20:26 on a day in 2010.
    if early != late:
        raise BadDate(f"{quoted(written)} is only part of a date; {_FIX}", [(early.date(), late.date())])

    if year_first := re.search(_YEAR_FIRST, text):
        if int(year_first[1] or year_first[2]) != late.month:
            raise ValueError  # dateutil would take 2026-13-03 for 13 March.
    elif not (years and re.search(_MONTHS, text.lower())):
        orders = ((False, False), (True, False), (False, True))
        readings = (parse(text, ignoretz=True, dayfirst=day, yearfirst=year) for day, year in orders)
        if len(days := sorted({reading.date() for reading in readings})) > 1:
            problem = f"{quoted(written)} could be {' or '.join(map(str, days))}; write the year first"
            raise BadDate(problem, [(day, day) for day in days])
    return late, "".join(abbreviations[:1])


def _in_site_zone(moment: datetime, abbreviation: str, zone: tzinfo | None, written: str) -> datetime:
    """`CST` and `IST` each name several zones, so only the abbreviations of the site's own zone count."""
    for fold in (0, 1):  # When the clocks go back, the abbreviation tells which of the two hours is meant.
        if (local := moment.replace(tzinfo=zone, fold=fold)).tzname() == abbreviation:
            return local
    # People write `EST` all year, and mean the time on New York's clocks.
    if any(datetime(moment.year, month, 1, tzinfo=zone).tzname() == abbreviation for month in (1, 7)):
        return moment.replace(tzinfo=zone)
    problem = f"{quoted(written)} names the zone {abbreviation}, which is not the site's"
    raise BadDate(f"{problem}; write the offset, like -03:00", [(moment.date(), moment.date())])


class Published(NamedTuple):
    """A publication date, placed in time."""

    value: date  # A date alone, or a datetime with an offset.
    instant: float  # The story's age is counted from this instant.
    begins: float  # Before this instant, the story is in the future.

    @property
    def day(self) -> date:
        return without_time(self.value)

    @property
    def w3c(self) -> str:
        if not isinstance(self.value, datetime):
            return self.value.isoformat()
        offset = (self.value.utcoffset() or timedelta()).total_seconds()
        # Python allows offsets that the protocol does not.
        if offset % 60 or abs(offset) > _FIRST_ZONE:
            return (_EPOCH + timedelta(seconds=min(max(self.instant, 0), LAST_SHOWN))).isoformat()
        return self.value.isoformat(timespec="seconds")


class Window:
    """The hours before now in which a story is news."""

    def __init__(self, now: float, hours: float) -> None:
        self.now, self.hours, self.start = now, hours, now - hours * HOUR
        # At any time and in any zone, an earlier day is expired, and a later one is in the future.
        self.first_day = datetime.fromtimestamp(self.start - _LAST_ZONE, UTC).date()
        self.last_day = datetime.fromtimestamp(now + _FIRST_ZONE, UTC).date()

    def until(self, published: Published) -> float:
        """The seconds until the story is due. It is in the future while this is above zero."""
        return published.begins - self.now

    def overdue(self, published: Published) -> float:
        """The seconds since the story left the window. It has expired once this is above zero."""
        return self.start - published.instant

    def latest(self, days: Sequence[date]) -> date:
        """The last day that a story could be dated. A day in the future counts only if all the days are."""
        if len(days) == 1:
            return days[0]
        return max([day for day in days if day <= self.last_day], default=self.last_day)

    def is_past(self, days: Sequence[date]) -> bool:
        """Whether a story that is dated on one of these days has surely expired. With none, it has not."""
        return self.latest(days) < self.first_day


def without_time(value: date) -> date:
    return value.date() if isinstance(value, datetime) else value


def is_bare_date(value: date) -> bool:
    """Generators write a date that has no time as midnight, either in UTC or with no offset."""
    return not isinstance(value, datetime) or (value.time() == _MIDNIGHT and not value.utcoffset())


def lacks_offset(value: date) -> bool:
    """Whether this is a time of day that needs a zone. A midnight with no offset is just a date."""
    return isinstance(value, datetime) and value.tzinfo is None and value.time() != _MIDNIGHT


def published(value: date, zone: tzinfo | None) -> Published:
    """Place a date as its author wrote it. With no zone, no offset is invented."""
    if isinstance(value, datetime) and (value.tzinfo or (zone and lacks_offset(value))):
        value = value.replace(microsecond=0, tzinfo=value.tzinfo or zone)
        instant = value.timestamp()
        return Published(value, instant, instant)
    day = without_time(value)
    instant = _start_of(day, zone or UTC)
    if zone:
        return Published(day, instant, instant)
    # The author could be anywhere, so it is in the future until that time has come somewhere on earth.
    as_utc = value.replace(tzinfo=UTC).timestamp() if isinstance(value, datetime) else instant
    return Published(day, instant, as_utc - _FIRST_ZONE)


def published_anywhere(value: date) -> Published:
    """Place a date from somebody's sitemap. A date alone is fresh while it is fresh in any zone."""
    if isinstance(value, datetime):
        instant = value.timestamp()
        return Published(value, instant, instant)
    start = _start_of(value, UTC)
    return Published(value, start + _LAST_ZONE, start - _FIRST_ZONE)


def end_of(day: date) -> float:
    """The instant by which this day is over everywhere."""
    return _start_of(day, UTC) + 24 * HOUR + _LAST_ZONE


def is_stamped_utc(value: object) -> bool:
    """Material stamps UTC on whatever has no offset, so this offset may not be the author's."""
    return isinstance(value, datetime) and value.utcoffset() == timedelta(0)


def duration(seconds: float) -> str:
    if seconds < HOUR:
        return f"{max(1, round(seconds / 60))} min"
    return f"{round(seconds / HOUR)} h" if seconds < 72 * HOUR else f"{round(seconds / HOUR / 24)} days"


def _start_of(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, _MIDNIGHT, zone).timestamp()
