"""One check, from the target to the findings."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ..pages.robots_txt import RobotsTxt
from ..values.errors import NewsSitemapError
from .readers.discovery import Discovery, open_target, url_of
from .readers.site_reader import SiteReader
from .readers.sitemap import Sitemap
from .readers.subjects import CheckedSite, VisitProgress
from .rules.registry import ERROR, WARNING, Finding, judge


class CheckArguments(NamedTuple):
    """What the user asked for. Each field is the argument or the flag of the same name."""

    target: str
    now: datetime
    site_url: str | None
    pages: bool
    ignore: Collection[str]
    same_as: Path | None
    wait: float
    timeout: float


class Result:
    """What a check found, and how much it read."""

    def __init__(self, site: CheckedSite, earlier: list[Finding], ignore: Collection[str]) -> None:
        """`earlier` are the findings about the site's single files and pages."""
        findings = [*earlier, *judge(site)]
        order = {sitemap.file: number for number, sitemap in enumerate(site.sitemaps)}
        self.findings = sorted(
            (finding for finding in findings if finding.rule.name not in ignore),
            key=lambda each: (each.rule.is_advice, order.get(each.at.file, len(order)), each.at.line or 0),
        )
        self.ignored = len(findings) - len(self.findings)
        self.files = [sitemap.file for sitemap in sorted(site.sitemaps, key=lambda each: not each.is_index)]
        self.urls = sum(sitemap.entry_count for sitemap in site.sitemaps if not sitemap.is_index)
        self.news_entries = sum(sitemap.news_count for sitemap in site.sitemaps)
        self.pages = len(site.visits) if site.has_pages else None
        # The option `structured_data` leaves a rule about previews in every story's page.
        self.lacks_our_markup = any(not article.page.preview_sizes for article in site.articles)

    def fails(self, *, strict: bool) -> bool:
        failing = (ERROR, WARNING) if strict else (ERROR,)
        return any(finding.rule.severity in failing for finding in self.findings)


def check_target(
    arguments: CheckArguments, progress: VisitProgress, on_wait: Callable[[str], None]
) -> Result:
    """Raises `NewsSitemapError` if there is nothing to check."""
    if not arguments.same_as:
        return _check(
            *open_target(arguments.target, arguments.site_url, arguments.timeout), arguments, progress
        )

    from .readers.deployment import await_deployment

    if not (url := url_of(arguments.target)):
        raise NewsSitemapError(f"--same-as compares a live site, so give its URL and not {arguments.target}")
    live = await_deployment(
        url, arguments.same_as, arguments.site_url, arguments.timeout, arguments.wait, on_wait
    )
    if isinstance(live, SiteReader):
        return _check(live, live.sitemap, arguments, progress)
    # The faults of an older deployment would only hide the one that matters.
    return Result(CheckedSite([], differences=live), [], ignore=arguments.ignore)


def _check(
    reader: SiteReader, place: str | None, arguments: CheckArguments, progress: VisitProgress
) -> Result:
    now, discovery = arguments.now.timestamp(), Discovery(reader)
    sitemaps: list[Sitemap] = []
    findings: list[Finding] = []
    for sitemap in discovery.sitemaps(place):
        sitemap.checked_at = now
        if not arguments.pages:  # It is judged at once, so that most of its memory can be let go.
            findings += judge(sitemap)
            sitemap = replace(sitemap, news=[], lastmods=[], images=[], odd_tags=[])
        sitemaps.append(sitemap)
    site = CheckedSite(sitemaps, discovery.failures, discovery.nested_indexes)
    if arguments.pages:
        from .readers.visits import with_pages

        robots_txt = discovery.robots_txt if reader.robots_txt() else RobotsTxt()
        site = with_pages(site._replace(robots_txt=robots_txt, has_pages=True), reader, now, progress)
        headlines = {article.news.loc: article.headlines for article in site.articles}
        with_headlines = (replace(sitemap, headlines=headlines) for sitemap in sitemaps)
        for subject in (*with_headlines, *site.visits, *site.articles):
            findings += judge(subject)
    return Result(site, findings, arguments.ignore)
