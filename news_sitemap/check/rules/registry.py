"""The decorator that makes a function a rule, and what a check returns."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, get_type_hints

from ..readers.site_reader import Location

ERROR, WARNING, NOTE = SEVERITIES = ("error", "warning", "note")
Problems = Iterable[tuple[Location, str]]
Test = Callable[[Any], Problems]


class Rule(NamedTuple):
    name: str
    severity: str
    when: str
    fix: str
    is_advice: bool  # True for a note about markup that Google does not require.
    subject: type
    test: Test


class Finding(NamedTuple):
    rule: Rule
    at: Location
    problem: str  # It quotes the value at fault.


RULES: dict[str, Rule] = {}


def rule(severity: str, fix: str, *, is_advice: bool = False) -> Callable[[Test], Test]:
    """The function `bad_date` is the rule `bad-date`. It gives each problem with its location.

    Its parameter's type says what it judges: each `Sitemap`, the `CheckedSite`, each `Visit` or each
    `ListedArticle`.
    """

    def add(test: Test) -> Test:
        name, when = test.__name__.replace("_", "-"), " ".join((test.__doc__ or "").split())
        subject, _result = get_type_hints(test).values()
        RULES[name] = Rule(name, severity, when, fix, is_advice, subject, test)
        return test

    return add


def judge(subject: object) -> Iterator[Finding]:
    for each in RULES.values():
        if isinstance(subject, each.subject):
            yield from (Finding(each, at, problem) for at, problem in each.test(subject))


def in_order() -> list[Rule]:
    """Errors come first, and advice last."""
    return sorted(RULES.values(), key=lambda each: (SEVERITIES.index(each.severity), each.is_advice))
