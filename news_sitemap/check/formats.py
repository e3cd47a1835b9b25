"""A check's result as text, JSON or GitHub annotations. Text from the file stays text in each."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest

from ..values.text import printable
from .rules.registry import RULES, SEVERITIES, Finding, Rule, in_order
from .run import Result

_EXAMPLES = 3
_MAX_ANNOTATIONS = 10  # GitHub shows no more than this of each severity in one step.
_MAX_LOC = 200
_OUR_MARKUP = "On Pelican, MkDocs and Zensical, the option structured_data adds the markup."
_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}
Lines = Iterator[tuple[str, dict[str, object]]]  # Raw text, and its style in click's words.


def for_terminal(result: Result) -> Lines:
    """The findings of one rule are grouped."""
    groups = _by_rule(result.findings)
    for rule, findings in groups.items():
        count = f" ({len(findings):,})" if len(findings) > 1 else ""
        yield f"{rule.severity}: {rule.name}{count}", {"fg": _COLOURS[rule.severity], "bold": True}
        if rule.is_advice:  # A theme gives all its pages the same markup, so one example is enough.
            _, at, problem = findings[0]
            yield f"  {(at.loc or '')[:_MAX_LOC]}: {problem}", {}
        else:
            yield from _problem_lines(findings)
        yield f"  Fix: {rule.fix}", {"fg": "green"}
        if not rule.is_advice:
            yield "", {}
    if any(rule.is_advice for rule in groups):
        yield "The notes about markup are advice from Google's guides, not requirements.", {}
        if result.lacks_our_markup:
            yield _OUR_MARKUP, {"fg": "green"}
        yield "", {}
    yield _summary(result), {"bold": True}


def _problem_lines(findings: list[Finding]) -> Lines:
    for _, at, problem in _examples(findings, _EXAMPLES):
        where = f"{at.file}:{at.line}" if at.line else at.file
        yield f"  {where}: {problem}", {}
        if at.loc:
            yield f"    {at.loc[:_MAX_LOC]}", {"dim": True}
    if len(findings) > _EXAMPLES:
        yield f"  and {len(findings) - _EXAMPLES:,} more; --format json lists them all", {"dim": True}


def _message(finding: Finding, result: Result) -> str:
    problem = finding.problem if finding.problem.endswith((".", "?")) else f"{finding.problem}."
    sentences = [problem, finding.rule.fix]
    if finding.rule.is_advice:
        if result.lacks_our_markup:
            sentences.append(_OUR_MARKUP)
        sentences.append("This is advice from Google's guides, not a requirement.")
    return " ".join(sentences)


def as_json(result: Result) -> str:
    totals = {key: getattr(result, key) for key in ("ignored", "files", "urls", "news_entries", "pages")}
    findings = [
        {"rule": each.rule.name, "severity": each.rule.severity, "message": _message(each, result)}
        | each.at._asdict()
        for each in result.findings
    ]
    # In a workflow's log, `##[` would start a command.
    return json.dumps(totals | {"findings": findings}).replace("##[", "##\\u005b")


def as_github(result: Result, encoding: str) -> Iterator[str]:
    """Each rule gets its first annotation before any gets a second, so that GitHub shows them all."""
    by_rule = [_annotations(findings, result, encoding) for findings in _by_rule(result.findings).values()]
    yield from filter(None, chain.from_iterable(zip_longest(*by_rule)))
    yield _summary(result)


def _annotations(findings: list[Finding], result: Result, encoding: str) -> Iterator[str]:
    def escaped(text: str) -> str:
        return printable(text, encoding).replace("%", "%25")

    rule = findings[0].rule
    for number, finding in enumerate(_examples(findings, 1 if rule.is_advice else _MAX_ANNOTATIONS)):
        file, line, loc = finding.at
        where = "file=" + escaped(file).replace(":", "%3A").replace(",", "%2C")
        where += f",line={line}" if line else ""
        message = (f"{loc[:_MAX_LOC]}: " if loc else "") + _message(finding, result)
        if number == 0 and len(findings) > 1:
            message += f" (This is the first of {len(findings):,}.)"
        yield f"::{rule.severity.replace('note', 'notice')} {where},title={rule.name}::{escaped(message)}"


def _by_rule(findings: list[Finding]) -> dict[Rule, list[Finding]]:
    groups: dict[Rule, list[Finding]] = {rule: [] for rule in in_order()}
    for finding in findings:
        groups[finding.rule].append(finding)
    return {rule: group for rule, group in groups.items() if group}


def _examples(findings: list[Finding], count: int) -> list[Finding]:
    """Different problems come first, so that a rare one is not hidden behind a common one."""
    firsts = {finding.problem: finding for finding in reversed(findings)}
    return sorted(findings, key=lambda finding: finding is not firsts[finding.problem])[:count]


def _summary(result: Result) -> str:
    rules = [finding.rule for finding in result.findings]
    counts = Counter(rule.severity for rule in rules if not rule.is_advice)
    found = ", ".join(_count(counts[severity], severity) for severity in SEVERITIES if counts[severity])
    if result.ignored:
        found = f"{found or 'no other problems'} ({result.ignored:,} ignored)"
    found = found or "no problems"
    if advised := {finding.at for finding in result.findings if finding.rule.is_advice}:
        found += f", and advice on {_count(len(advised), 'page')}"
    if not result.files:
        return f"No sitemap was checked: {found}."
    plain = result.urls - result.news_entries
    urls = _count(result.urls, "URL") + (f" ({plain:,} without news tags)" if plain else "")
    pages = "" if result.pages is None else f", and {_count(result.pages, 'page')}"
    undated = rules.count(RULES["no-date"])
    dates = f" {_count(undated, 'date')} could not be compared." if undated else ""
    return f"Checked {urls} in {_count(len(result.files), 'file')}{pages}: {found}.{dates}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
