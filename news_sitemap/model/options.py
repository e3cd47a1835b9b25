"""The options of both plugins and `news-sitemap build`: their checks, and their one schema."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields
from datetime import UTC, date, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from ..values.dates import Window
from ..values.errors import BadValue, NewsSitemapError
from ..values.headlines import publication_name
from ..values.languages import language_code, language_tag
from ..values.protocol import DEFAULT_FILENAME, MAX_AGE_HOURS
from ..values.text import as_boolean, as_list, did_you_mean, is_scalar, quoted, split_list
from .filters import Rules, checked_rules

_KEEP_EXPIRED = ("never", "if_empty", "always")
_MKDOCS_ONLY = "applies to MkDocs and Zensical only; remove it"
_NEEDS_SOURCES = "needs the sources, so it applies to Pelican, MkDocs and Zensical only; remove it"

_GivenRules = Mapping[str, Sequence[str]] | Rules | None  # Once it is checked, a mapping has become `Rules`.
Problem = tuple[str, str]  # The key of an option, and what is wrong with it.


def _text(value: object) -> str:
    if value is None or value == "":
        raise BadValue("a value is blank; fill it in")
    if not is_scalar(value) or isinstance(value, bool) or not str(value).strip():
        raise BadValue(f"{quoted(value)} is not text")
    return str(value).strip()


def _name(value: object) -> str:
    if name := publication_name(_text(value)):
        return name
    raise BadValue(f"{quoted(value)} is empty without its parentheses; write the publication's name")


def _names(value: object) -> str | dict[str, str]:
    """Names by language tag, then by code. One name alone serves every language."""
    if not isinstance(value, Mapping):
        return _name(value)
    by_code = {language_code(tag): _name(name) for tag, name in reversed(list(value.items()))}
    return by_code | {language_tag(tag): _name(name) for tag, name in value.items()}


def _list_of_names(value: object) -> tuple[str, ...]:
    if isinstance(value, str):  # `Reuters, AP` could be one name or two, so it counts as both.
        return tuple(dict.fromkeys([_text(value), *split_list(value)]))
    return tuple(map(_text, as_list(value)))


def _language(value: object) -> str:
    language_code(value)
    return language_tag(value)


def _hours(value: object) -> float:
    with suppress(ValueError):
        if 1 <= (hours := float(_text(value))) <= MAX_AGE_HOURS:
            return hours
    raise BadValue(f"{quoted(value)} is not a number from 1 to {MAX_AGE_HOURS}")


def _keep_expired(value: object) -> str:
    if isinstance(value, str) and (mode := value.strip().lower().replace("-", "_")) in _KEEP_EXPIRED:
        return mode
    nearest = did_you_mean(value, _KEEP_EXPIRED) if is_scalar(value) else ""
    raise BadValue(f"{quoted(value)} is not one of {', '.join(_KEEP_EXPIRED)}{nearest}")


def _filename(value: object) -> str:
    path = _text(value)
    outside = path.startswith("/") or ".." in path.split("/") or "\\" in path or ":" in path
    if outside or not path.isprintable() or not re.search(r"[^/]\.xml$", path):
        raise BadValue(f"{quoted(value)} is not a path inside the output folder that ends in .xml")
    return posixpath.normpath(path)


def _timezone(value: object) -> tzinfo:
    if isinstance(value, tzinfo):
        return value
    name = _text(value)
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        # The nearest spelling of an offset or an abbreviation would be another zone, as `MST` is for `IST`.
        places = (zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
        nearest = did_you_mean(name, ["UTC"] if name.upper() == "UTC" else places)
        raise BadValue(f"{quoted(name)} is not an IANA zone like Europe/Lisbon{nearest}") from None


def _date_format(value: object) -> str:
    pattern, sample = _text(value), datetime(2026, 11, 23, 8, tzinfo=UTC)
    with suppress(ValueError, re.error):
        written = sample.strftime(pattern)
        if "26" in written and datetime.strptime(written, pattern).date() == date(2026, 11, 23):
            return pattern
    raise BadValue(f"{quoted(value)} is not a strptime pattern with a year, month and day, like %d/%m/%Y")


def _option(default: object, check: Callable[[object], object], about: str, **refusals: str) -> Any:
    """`check` returns a value in its normal form. `refusals` says why an interface lacks the option."""
    return field(default=default, metadata={"check": check, "about": about, "refusals": refusals})


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of docs/options.md. A value of None keeps its default.

    Raises `NewsSitemapError`, naming every value that cannot be used.
    """

    enabled: bool = _option(True, as_boolean, "Write the sitemap. If off, remove its files.")
    publication_name: str | Mapping[str, str] | None = _option(None, _names, "The name on Google News.")
    language: str | None = _option(None, _language, "The language of articles that state none.")
    max_age_hours: float = _option(MAX_AGE_HOURS, _hours, "How long a story is listed, from 1 to 48 hours.")
    keep_expired: str = _option(
        "if_empty", _keep_expired, "Keep older articles as plain URLs: never, if_empty or always."
    )
    include: _GivenRules = _option(None, checked_rules, "List only articles")
    exclude: _GivenRules = _option(None, checked_rules, "Leave out articles")
    keep_out: _GivenRules = _option(None, checked_rules, "Keep out of Google News", build=_NEEDS_SOURCES)
    filename: str = _option(DEFAULT_FILENAME, _filename, "The sitemap's path inside the folder.")
    robots_txt: bool = _option(True, as_boolean, "Announce the sitemap in robots.txt.")
    images: bool = _option(False, as_boolean, "Add each article's lead image.")
    stylesheet: bool = _option(False, as_boolean, "Make the file readable in a browser.")
    structured_data: bool = _option(False, as_boolean, "Add markup to articles' pages.", build=_NEEDS_SOURCES)
    image_key: str | None = _option(None, _text, "The front-matter key of the image.", build=_NEEDS_SOURCES)
    organizations: Sequence[str] | None = _option(
        None, _list_of_names, "The authors that are not people.", build=_NEEDS_SOURCES
    )
    explain: bool = _option(False, as_boolean, "Print every article's verdict.")
    timezone: tzinfo | str | None = _option(
        None,
        _timezone,
        "The IANA zone of dates written without an offset.",
        pelican="does not apply to Pelican; set TIMEZONE instead",
    )
    date_key: str = _option(
        "date", _text, "The front-matter key of the date.", pelican=_MKDOCS_ONLY, build=_MKDOCS_ONLY
    )
    date_format: str | None = _option(None, _date_format, "A strptime pattern.", build=_NEEDS_SOURCES)

    def __post_init__(self) -> None:
        values, problems = _checked(vars(self))
        _refuse(problems, "Options")
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @property
    def zone(self) -> tzinfo | None:
        return self.timezone if isinstance(self.timezone, tzinfo) else None

    def window(self, now: datetime) -> Window:
        return Window(now.timestamp(), self.max_age_hours)

    def name_in(self, language: str | None, site_name: str) -> str:
        """The publication's name in a language. `publication_name` wins over the site's name."""
        given = self.publication_name
        if isinstance(given, str):
            return given
        if given and language:
            with suppress(BadValue):
                if name := given.get(language_tag(language)) or given.get(language_code(language)):
                    return name
        return publication_name(site_name)


def schema(interface: str = "") -> list[Field[Any]]:
    """The options that an interface takes. Any but "pelican", "mkdocs" and "build" takes them all."""
    return [option for option in fields(Options) if interface not in option.metadata["refusals"]]


def parse_options(given: Mapping[Any, object], interface: str = "") -> tuple[Options, list[Problem]]:
    """The options in a user's settings, and every problem with them. A bad value keeps its default."""
    values, problems = _checked(given, interface)
    return Options(**values), problems


def require_options(given: object, interface: str = "", where: str = "options") -> Options:
    """The options in a user's mapping. Raises `NewsSitemapError`, which names every problem.

    Leave `interface` out, unless it is "pelican", "mkdocs" or "build". `where` is the setting's name.
    """
    if not isinstance(given, Mapping):
        raise NewsSitemapError(f"{where} must be a mapping of options, not {quoted(given)}")
    options, problems = parse_options(given, interface)
    _refuse(problems, where)
    return options


def _checked(given: Mapping[Any, object], interface: str = "") -> tuple[dict[str, Any], list[Problem]]:
    options = {option.name: option for option in fields(Options)}
    values, problems = {}, []
    for key, value in given.items():
        try:
            if not (option := options.get(key)):
                known = [each.name for each in schema(interface)]
                nearest = did_you_mean(key, known) or f"; the options are {', '.join(known)}"
                raise BadValue(f"not an option{nearest}")
            if refusal := option.metadata["refusals"].get(interface):
                raise BadValue(refusal)
            values[key] = option.default if value is None else option.metadata["check"](value)
        except BadValue as error:
            problems.append((str(key), str(error)))
    return values, problems


def _refuse(problems: list[Problem], where: str) -> None:
    if problems:
        raise NewsSitemapError("\n".join(f"{where}: {key}: {message}" for key, message in problems))
