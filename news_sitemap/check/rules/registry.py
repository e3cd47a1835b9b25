"""The decorator that makes a function a rule, and what a check returns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from ..readers.article import Pages
from ..readers.sitemap import Sitemap
from ..readers.source import Location, Unreadable

ERROR, WARNING, NOTE = SEVERITIES = ("error", "warning", "note")
Problems = Iterable[tuple[Location, str]]
Subject = TypeVar("Subject")


@dataclass
class CheckedSite:
    """All that was read. Without `--pages`, its sitemaps have kept only their `locs`."""

    sitemaps: list[Sitemap] = field(default_factory=list)
    failures: list[tuple[Location, Unreadable]] = field(default_factory=list)
    nested_indexes: list[Location] = field(default_factory=list)
    differences: list[tuple[Location, str]] = field(default_factory=list)  # From the folder of `--same-as`.
    pages: Pages = field(default_factory=Pages)


class Rule(NamedTuple):
    name: str
    severity: str
    when: str
    fix: str
    is_advice: bool  # True for a note about markup that Google does not require.
    subject: type
    test: Callable[[Any], Problems]


class Finding(NamedTuple):
    rule: Rule
    at: Location
    problem: str  # It quotes the value at fault.


RULES: dict[str, Rule] = {}


def rule(
    name: str, severity: str, subject: type[Subject], fix: str, *, is_advice: bool = False
) -> Callable[[Callable[[Subject], Problems]], Callable[[Subject], Problems]]:
    """The function is given each `subject` in turn, and gives each problem with its location.

    A subject is a `Sitemap`, the `CheckedSite` or, with `--pages`, a `Visit` or a `Story`.
    """

    def add(test: Callable[[Subject], Problems]) -> Callable[[Subject], Problems]:
        RULES[name] = Rule(
            name, severity, " ".join((test.__doc__ or "").split()), fix, is_advice, subject, test
        )
        return test

    return add


def judge(subject: object) -> Iterator[Finding]:
    for each in RULES.values():
        if isinstance(subject, each.subject):
            yield from (Finding(each, at, problem) for at, problem in each.test(subject))


def in_order() -> list[Rule]:
    """Errors come first, and advice last."""
    return sorted(RULES.values(), key=lambda each: (SEVERITIES.index(each.severity), each.is_advice))
