"""One whole build: reads the clock and the environment, plans, writes, and returns what to tell the user."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from ..model.article import Article, Site
from ..model.candidate import Candidate
from ..model.options import Options
from ..model.plan import Plan
from ..output.report import Report, job_summary, summary, verdict_lines
from ..output.writing import after_keeping_out, write_and_count
from ..select.planning import plan
from ..values.errors import BadValue, NewsSitemapError
from ..values.text import as_boolean, quoted
from ..values.urls import site_root


class IfNoUrl(NamedTuple):
    """How to report a site that has no usable URL, and so gets no sitemap."""

    level: Literal["note", "warning", "error"] = "warning"
    fix: str = "set it to the site's full address, like https://news.example"


def run(
    articles: Iterable[Article | Candidate],
    site: Site,
    options: Options,
    *,
    other_pages: Sequence[Candidate] = (),
    if_no_url: IfNoUrl = IfNoUrl(),  # noqa: B008
) -> Report:
    """Writes the sitemap and the pages' tags into `site.folder`. Raises `NewsSitemapError`.

    A site with no usable URL gets no sitemap, and a warning. Whatever becomes of the sitemap, the pages that
    are kept out of Google News get their tag, because the generator has just written them without it.
    """
    articles, now, said = list(articles), datetime.now(UTC), Report([], [])
    try:
        now, explain = read_clock(), _explain_is_set() or options.explain
        if options.enabled and not site_root(site.url):
            said, options = _no_url(site, if_no_url), replace(options, enabled=False)
        result = plan(articles, site, options, now=now, other_pages=other_pages)
    except NewsSitemapError as error:
        tags = plan(articles, site, replace(options, enabled=False), now=now, other_pages=other_pages)
        raise after_keeping_out(tags, error) from None
    written, kept_out = write_and_count(result)
    notes = [*said.notes, *written.notes]
    if options.enabled:
        notes += [*verdict_lines(result, explain=explain), *result.notes]
        notes += _add_to_job_summary(result, kept_out)
    if last_line := summary(result, kept_out):
        notes.append(last_line)
    return Report(notes, [*said.warnings, *result.warnings, *written.warnings])


def _no_url(site: Site, how: IfNoUrl) -> Report:
    problem = f"is {quoted(site.url)}" if site.url else "is not set"
    line = f"no news sitemap was written, because {site.setting_name('url')} {problem}; {how.fix}"
    if how.level == "error":
        raise NewsSitemapError(line)
    return Report([line], []) if how.level == "note" else Report([], [line])


def _add_to_job_summary(result: Plan, kept_out: int) -> list[str]:
    """A failure here is only a note, because the news must not wait for a table."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return []
    try:
        with open(path, "a", encoding="utf-8") as stream:
            stream.write(job_summary(result, kept_out))
    except OSError as error:
        return [f"the job summary {path} could not be written ({error.strerror})"]
    return []


def read_clock(flag: str | None = None) -> datetime:
    """The time from `--now`, else from NEWS_SITEMAP_NOW, else the real time.

    SOURCE_DATE_EPOCH is ignored on purpose: it is usually the last commit's time, so nothing would expire.
    """
    name, text = ("--now", flag) if flag else ("NEWS_SITEMAP_NOW", os.environ.get("NEWS_SITEMAP_NOW"))
    if not text:
        return datetime.now(UTC)
    with suppress(ValueError):
        now = datetime.fromisoformat(text.strip().upper())
        if now.tzinfo and 1900 < now.year < 9000:
            return now.astimezone(UTC)
    raise NewsSitemapError(f"{name}: {quoted(text)} is not an instant; write it like 2026-03-10T12:00:00Z")


def _explain_is_set() -> bool:
    try:
        return as_boolean(os.environ.get("NEWS_SITEMAP_EXPLAIN") or False)
    except BadValue as error:
        raise NewsSitemapError(f"NEWS_SITEMAP_EXPLAIN: {error}") from None
