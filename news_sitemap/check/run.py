"""One check, from a target to its findings."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ..dates import Window
from ..errors import BadValue, NewsSitemapError
from ..protocol import DEFAULT_FILENAME, MAX_AGE_HOURS, MAX_ROBOTS_BYTES
from ..urls import absolute_url
from .findings import Finding, Refusal, Result
from .load import is_html, peek, take, unpacked
from .rules import Listed, Sitemap, check_sitemap
from .sources import Folder, Source
from .structure import Reader

if TYPE_CHECKING:
    from protego import Protego

Progress = Callable[[Iterable[list[Finding]], int], Iterable[list[Finding]]]


def check(
    target: str, now: datetime, site_url: str | None, *, pages: bool, timeout: float, progress: Progress
) -> Result:
    """Raises `NewsSitemapError` if there is nothing to check."""
    try:
        source, sitemap = _open(target, site_url, timeout)
        run = _Run(source, Window(now.timestamp(), MAX_AGE_HOURS), keep_urls=pages)
        if sitemap:
            run.check_target(sitemap)
        else:
            run.check_site(target)
    except Refusal as refusal:
        raise NewsSitemapError(refusal.problem) from None
    if pages:
        run.check_pages(progress)
    return Result(run.findings, run.files, run.urls, len(run.listed) if pages else None)


def _open(target: str, site_url: str | None, timeout: float) -> tuple[Source, str | None]:
    """The source, and the sitemap's place if the target is a sitemap and not a site."""
    if re.match(r"(?i)https?://", target):
        from .web import Web

        if not (url := absolute_url(target)):
            raise NewsSitemapError(f"{target} is not a valid URL")
        web = Web(url, site_url, timeout)
        return web, web.sitemap
    if os.path.isdir(target):
        return Folder(Path(target), site_url, is_root=True), None
    if os.path.exists(target):
        return Folder(Path(target).parent, site_url, is_root=False), str(Path(target))
    raise NewsSitemapError(
        f"{target} does not exist; give a file, a built site's folder, or a URL with https://"
    )


class _Run:
    def __init__(self, source: Source, window: Window, *, keep_urls: bool) -> None:
        self.source, self.window, self.keep_urls = source, window, keep_urls
        self.findings: list[Finding] = []
        self.files: list[str] = []
        self.listed: list[Listed] = []
        self.urls = 0
        self._seen: dict[str, tuple[str, int | None]] = {}

    def check_target(self, place: str) -> None:
        self._add(place, self._read(place))

    def check_site(self, target: str) -> None:
        """Its news-sitemap.xml, else the news sitemaps that its robots.txt names."""
        usual, stand_in = self.source.at_root(DEFAULT_FILENAME), None
        try:
            sitemap = self._read(usual)
            if not sitemap.is_html:
                return self._add(usual, sitemap)
            stand_in = sitemap  # Some servers answer every unknown path with a page.
        except Refusal as refusal:
            if refusal.rule != "missing-file":
                raise
        robots_place = self.source.robots_txt() or self.source.at_root("robots.txt")
        for loc in dict.fromkeys(self._robots(robots_place).sitemaps):
            self._seen = {}
            self._follow(
                Listed(loc, robots_place, None), only_news="news" not in loc.rpartition("/")[2].lower()
            )
        if not self.files and stand_in:
            self._add(usual, stand_in)
        if not self.files and not self.findings:
            cure = "build the site first, or give the sitemap itself"
            raise NewsSitemapError(
                f"{target} has no {DEFAULT_FILENAME}, and no news sitemap in robots.txt; {cure}"
            )
        return None

    def _read(self, place: str) -> Sitemap:
        """Raises `Refusal` only if the file cannot be had."""
        start = b""
        try:
            with unpacked(self.source.read(place)) as stream:
                start = peek(stream)
                scope = self.source.scope(place)
                return check_sitemap(
                    Reader(stream, place), scope, self.window, self._seen, keep_urls=self.keep_urls
                )
        except Refusal as refusal:
            if refusal.rule in ("missing-file", "unreachable"):
                raise
            finding = Finding(refusal.rule, refusal.problem, place, refusal.line)
            return Sitemap(False, b"sitemap-news" in start, 0, [finding], {}, [], is_html(start))

    def _add(self, place: str, sitemap: Sitemap, *, only_news: bool = False) -> None:
        """With `only_news`, a site's other sitemaps are passed over, as are those that cannot be read."""
        if sitemap.is_index:
            before = len(self.files), len(self.findings)
            for part in sitemap.listed:
                self._follow(part, only_news=only_news, in_index=True)
            if not only_news or len(self.files) > before[0]:
                self.files.insert(before[0], place)
                self.findings[before[1] : before[1]] = sitemap.findings
        elif sitemap.is_news or not only_news:
            self.files.append(place)
            self.findings += sitemap.findings
            self.listed += sitemap.listed
            self.urls += sitemap.urls
            self._seen |= sitemap.first_seen

    def _follow(self, named: Listed, *, only_news: bool, in_index: bool = False) -> None:
        try:
            if not (place := self.source.place_of(named.loc, named.file)):
                raise Refusal("unreachable", "it is outside the site, so it is not read")
            if place in self.files:
                return
            sitemap = self._read(place)
            if sitemap.is_index and in_index:
                raise Refusal("nested-index", f"{place} is itself an index")
        except Refusal as refusal:
            if not only_news:
                self.findings.append(
                    Finding(refusal.rule, refusal.problem, named.file, named.line, named.loc)
                )
        else:
            self._add(place, sitemap, only_news=only_news)

    def _robots(self, place: str | None) -> "Protego":
        from protego import Protego

        try:
            data = take(self.source.read(place), MAX_ROBOTS_BYTES) if place else b""
        except Refusal as refusal:
            if refusal.rule != "missing-file":
                raise
            data = b""
        # As Google reads it: the first 500 KiB, as UTF-8.
        return Protego.parse(data[:MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace"))

    def check_pages(self, progress: Progress) -> None:
        from concurrent.futures import ThreadPoolExecutor

        from .page_rules import ROBOTS_AGENT, check_page

        place = self.source.robots_txt()
        try:
            robots = self._robots(place)
        except Refusal as refusal:
            self.findings.append(Finding(refusal.rule, refusal.problem, place or ""))
            robots = self._robots(None)

        def problems(entry: Listed, url: str) -> Iterator[tuple[str, str]]:
            if not robots.can_fetch(url, ROBOTS_AGENT):
                yield "blocked", f"{place} disallows it for Googlebot-News"
            try:
                yield from check_page(entry, url, self.source.page(url))
            except Refusal as refusal:
                yield refusal.rule, refusal.problem
            except BadValue as error:
                yield "unreachable", str(error)

        def findings(entry: Listed) -> list[Finding]:
            found = problems(entry, absolute_url(entry.loc) or entry.loc)
            return [Finding(rule, problem, entry.file, entry.line, entry.loc) for rule, problem in found]

        pool = ThreadPoolExecutor(self.source.connections)
        try:
            for found in progress(pool.map(findings, self.listed), len(self.listed)):
                self.findings += found
        finally:
            pool.shutdown(cancel_futures=True)
