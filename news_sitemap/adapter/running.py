"""One whole build: reads the clock and the environment, plans, writes, and returns what to tell the user."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from ..model.article import Article, Candidate, Site
from ..model.options import Options
from ..model.plan import Plan
from ..output.report import Report, doubtful_language, job_summary, summary, verdict_lines
from ..output.writing import write
from ..select.planning import plan
from ..values.errors import BadValue, NewsSitemapError
from ..values.text import as_boolean, quoted
from ..values.urls import site_root


def run(
    articles: Iterable[Article | Candidate],
    site: Site,
    options: Options,
    *,
    other_pages: Sequence[Candidate] = (),
) -> Report:
    """Writes the sitemap and the pages' tags into `site.folder`. Raises `NewsSitemapError`.

    A site with no usable URL gets no sitemap, and a warning. Its pages are still kept out of Google News.
    """
    if options.enabled and not site_root(site.url):
        notes, warnings = run(articles, site, replace(options, enabled=False), other_pages=other_pages)
        return Report(notes, [no_address(site), *warnings])
    result = plan(articles, site, options, now=read_clock(), other_pages=other_pages)
    if not options.enabled:
        return Report([], [*result.warnings, *write(result).warnings])
    explain = _explain_is_set() or options.explain
    notes, warnings = write(result)
    notes += [*verdict_lines(result, explain=explain), *result.notes, *doubtful_language(result)]
    notes += _add_to_job_summary(result)
    return Report([*notes, summary(result)], [*result.warnings, *warnings])


def no_address(site: Site, fix: str = "set it to the site's full address, like https://news.example") -> str:
    problem = f"is {quoted(site.url)}" if site.url else "is not set"
    return f"no news sitemap was written, because {site.setting_name('url')} {problem}; {fix}"


def _add_to_job_summary(result: Plan) -> list[str]:
    """A failure here is only a note, because the news must not wait for a table."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return []
    try:
        with open(path, "a", encoding="utf-8") as stream:
            stream.write(job_summary(result))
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
