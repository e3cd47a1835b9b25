"""One check, from the target to the findings."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..pages.robots import RobotsTxt
from ..values.errors import NewsSitemapError
from .readers.discovery import Discovery, open_target, url_of
from .readers.source import Source, Unreadable
from .rules.registry import ERROR, WARNING, CheckedSite, Finding, judge

if TYPE_CHECKING:
    from .readers.visits import Progress


class Request(NamedTuple):
    """What the user asked for. Each field is the argument or the flag of the same name."""

    target: str
    now: datetime
    site_url: str | None
    pages: bool
    ignore: Collection[str]
    same_as: Path | None
    wait: float
    timeout: float


class Result(NamedTuple):
    findings: list[Finding]
    ignored: int  # How many more there were, of the rules that `--ignore` names.
    files: list[str]
    urls: int
    news_entries: int
    pages: int | None  # None without `--pages`.
    lacks_our_markup: bool  # The option `structured_data` would add something to a page.

    def fails(self, *, strict: bool) -> bool:
        failing = (ERROR, WARNING) if strict else (ERROR,)
        return any(finding.rule.severity in failing for finding in self.findings)


def check(request: Request, progress: "Progress", on_wait: Callable[[], None]) -> Result:
    """Raises `NewsSitemapError` if there is nothing to check."""
    try:
        if not request.same_as:
            return _check(*open_target(request.target, request.site_url, request.timeout), request, progress)

        from .readers.deployment import await_deployment

        if not (url := url_of(request.target)):
            raise NewsSitemapError(
                f"--same-as compares a live site, so give its URL and not {request.target}"
            )
        web, differences = await_deployment(
            url, request.same_as, request.site_url, request.timeout, request.wait, on_wait
        )
        if web:
            return _check(web, web.sitemap, request, progress)
        # The faults of an older deployment would only hide the one that matters.
        return _result(CheckedSite(differences=differences), [], 0, request._replace(pages=False))
    except Unreadable as error:
        raise NewsSitemapError(str(error)) from None


def _check(source: Source, place: str | None, request: Request, progress: "Progress") -> Result:
    now, discovery = request.now.timestamp(), Discovery(source)
    site = CheckedSite([], discovery.failures, discovery.nested_indexes)
    findings: list[Finding] = []
    news_entries = 0
    for sitemap in discovery.sitemaps(place):
        sitemap.checked_at = now
        news_entries += len(sitemap.news)
        if not request.pages:  # It is judged at once, so that most of its memory can be let go.
            findings += judge(sitemap)
            sitemap = replace(sitemap, news=[], lastmods=[], images=[], odd_tags=[])
        site.sitemaps.append(sitemap)
    if request.pages:
        from .readers.visits import read_pages

        robots_txt = discovery.robots_txt if source.robots_txt() else RobotsTxt()
        site.pages = read_pages(source, site.sitemaps, robots_txt, now, progress)
        for subject in (*site.sitemaps, *site.pages.visits, *site.pages.stories):
            findings += judge(subject)
    return _result(site, findings, news_entries, request)


def _result(site: CheckedSite, earlier: list[Finding], news_entries: int, request: Request) -> Result:
    findings = [*earlier, *judge(site)]
    order = {sitemap.file: number for number, sitemap in enumerate(site.sitemaps)}
    kept = [finding for finding in findings if finding.rule.name not in request.ignore]
    kept.sort(key=lambda each: (each.rule.is_advice, order.get(each.at.file, len(order)), each.at.line or 0))
    return Result(
        kept,
        ignored=len(findings) - len(kept),
        files=[sitemap.file for sitemap in sorted(site.sitemaps, key=lambda each: not each.is_index)],
        urls=sum(sitemap.entry_count for sitemap in site.sitemaps if not sitemap.is_index),
        news_entries=news_entries,
        pages=len(site.pages.visits) if request.pages else None,
        # The option leaves a rule about previews in every story's page.
        lacks_our_markup=any(not story.page.preview_sizes for story in site.pages.stories),
    )
