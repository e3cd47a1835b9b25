"""Turns what the user typed into a site, finds its news sitemaps, and follows each index to its parts."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ...built.folder import Folder
from ...pages.robots_txt import RobotsTxt
from ...values.errors import NewsSitemapError
from ...values.protocol import DEFAULT_FILENAME, MAX_ROBOTS_BYTES, MAX_URLS
from ...values.urls import absolute_url, host_of, is_loopback, origin_of, path_below, path_of
from .site_reader import Failure, Location, NotThere, OnDisk, SiteReader, Unreadable
from .sitemap import ORIGIN, Sitemap, host_in, read_sitemap

# This matches `sitemap_news.xml` and `news1.xml`, but not `newsletter.xml`.
_WORD_NEWS = re.compile(r"(?i)(?<![a-z])news(?![a-z])")


def url_of(target: str) -> str | None:
    """None if the target is a path on disk."""
    if not re.match(r"(?i)https?://", target):
        return None
    if not (url := absolute_url(target)):
        raise NewsSitemapError(f"{target} is not a valid URL")
    return url


def open_target(target: str, site_url: str | None, timeout: float) -> tuple[SiteReader, str | None]:
    """The site, and the sitemap's place if the target is one sitemap. Raises `NewsSitemapError`."""
    if url := url_of(target):
        from .web import Web

        web = Web(url, site_url, timeout)
        return web, web.sitemap
    if os.path.isdir(target):
        subpath = "/" if site_url else _stated_subpath(Path(target))
        return OnDisk(Path(target), site_url, is_root=True, subpath=subpath), None
    if os.path.exists(target):
        file = Path(target)
        return OnDisk(file.parent, site_url, is_root=False, typed=str(file)), str(file)
    raise NewsSitemapError(
        f"{target} does not exist; give a file, a built site's folder, or a URL with https://"
    )


def _stated_subpath(folder: Path) -> str:
    """The path of the address that `build` would find, or `/` if it would find none."""
    try:
        files = Folder(folder)
        # A folder that holds only sitemaps does not get this far, and is spared the readers of pages.
        from ...built.address import find_address
        from ...pages.site import find_feeds, read_home

        home = read_home(files)
        feeds, _ = find_feeds(files, home, [])
        return path_of(find_address(files, home, feeds, DEFAULT_FILENAME).text)
    except NewsSitemapError:
        return "/"


class Discovery:
    """Gives the sitemaps one at a time, so that only one needs to be in memory."""

    def __init__(self, reader: SiteReader) -> None:
        self._reader = reader
        self._host = reader.origin and host_of(reader.origin)
        self._robots_place = reader.robots_txt() or reader.at_root("robots.txt")
        self._given: set[str] = set()
        self._tried: set[tuple[str, bool]] = set()  # An index may name one large file thousands of times.
        # These could not be read, and their names say nothing. They matter only if no other is found.
        self._maybe_news: list[Failure] = []
        self.failures: list[Failure] = []
        self.nested_indexes: list[Location] = []

    def sitemaps(self, place: str | None) -> Iterator[Sitemap]:
        """The sitemap at `place` and its parts or, with None, all the site's news sitemaps.

        Raises `NewsSitemapError` if there is nothing to read.
        """
        return self._with_parts(self._read(place, self._host)) if place else self._of_site()

    @cached_property
    def robots_txt(self) -> RobotsTxt:
        """The site's own, which crawlers do not read if the site is on a subpath."""
        data = b""
        try:
            for chunk in self._reader.read(self._robots_place):
                if len(data := data + chunk) >= MAX_ROBOTS_BYTES:
                    break
            return RobotsTxt(data)
        except Unreadable as error:
            # To Google, any 4xx but 429 means that there are no rules.
            is_4xx = error.status != 429 and error.status in range(400, 500)
            if not (is_4xx or isinstance(error, NotThere)):
                self.failures.append((Location(self._robots_place), error))
            return RobotsTxt()

    def _of_site(self) -> Iterator[Sitemap]:
        place, usual, absence = self._reader.at_root(DEFAULT_FILENAME), None, ""
        try:
            usual = self._read(place, self._host)
        except Unreadable as error:
            # Some servers answer a path that they do not know with 403, and some with a page.
            if not isinstance(error, NotThere) and error.status != 403:
                raise
            absence = str(error)
        lines = list(self._robots_lines(self._host or (usual.host if usual else None)))
        if usual and not usual.is_html:
            usual.robots_line = next((line for line in lines if self._place_of(line) == place), None)
            yield from self._with_parts(usual)
        for line in lines:
            yield from self._follow(line, index=None, only_news=True)
        if self._given:
            return
        self.failures += self._maybe_news
        if usual:
            yield usual
        elif not self.failures:
            raise NewsSitemapError(
                f"{absence}, and robots.txt names no news sitemap on this site; "
                "build the site first, or give the sitemap itself"
            )

    def _robots_lines(self, host: str | None) -> Iterator[Location]:
        """The `Sitemap:` lines, less those that name another site's files."""
        # A folder on a subpath holds only what is below that subpath.
        root = "/" if self._reader.robots_txt() else self._reader.root_path
        for loc in self.robots_txt.sitemaps:
            url = absolute_url(loc)
            if not url or (
                host in (None, host_of(url)) and path_below(url, origin_of(url) + root) is not None
            ):
                yield Location(self._robots_place, None, loc)

    def _follow(self, line: Location, index: Sitemap | None, *, only_news: bool) -> Iterator[Sitemap]:
        """The sitemap that a line of an index or of robots.txt names. `only_news` passes over other kinds."""
        only_news = only_news and not _WORD_NEWS.search((line.loc or "").rpartition("/")[2])
        if not (place := self._place_of(line)):
            if not only_news:
                self.failures.append((line, Unreadable("it is outside the site, so it is not read")))
            return
        if place in self._given or (place, only_news) in self._tried:
            return
        self._tried.add((place, only_news))
        try:
            sitemap = self._read(place, index.host if index else self._host)
        except Unreadable as error:
            if not only_news:
                self.failures.append((line, error))
            elif not isinstance(error, NotThere):
                self._maybe_news.append((line, error))
            return
        if index and sitemap.is_index:
            if not only_news:
                self.nested_indexes.append(line)
            return
        sitemap.index, sitemap.robots_line = (index.file, None) if index else (None, line)
        yield from self._with_parts(sitemap, only_news=only_news)

    def _with_parts(self, sitemap: Sitemap, *, only_news: bool = False) -> Iterator[Sitemap]:
        """An index comes after its parts, since only they show whether it is about news."""
        before = len(self._given), len(self.failures)
        if sitemap.is_index and sitemap.entry_count <= MAX_URLS:
            for loc in sitemap.locs:
                yield from self._follow(sitemap.at(loc), sitemap, only_news=only_news)
        if sitemap.has_news or not only_news or before != (len(self._given), len(self.failures)):
            self._given.add(sitemap.file)
            yield sitemap

    def _place_of(self, line: Location) -> str | None:
        return self._reader.place_of(line.loc or "", line.file)

    def _read(self, place: str, host: str | None) -> Sitemap:
        sitemap = read_sitemap(self._reader.read(place), place)
        sitemap.path = self._reader.public_path(place)
        sitemap.knows_path, sitemap.origin = self._reader.knows_paths, self._reader.origin
        sitemap.host = host or _commonest_host(sitemap)
        return sitemap


def _commonest_host(sitemap: Sitemap) -> str | None:
    """The public host that most of its URLs are on."""
    hosts = Counter(host_in(origin[0]) for loc in sitemap.locs if (origin := ORIGIN.match(loc.text)))
    return next((host for host, _ in hosts.most_common() if host and not is_loopback(host)), None)


def read_news_urls(target: str, timeout: float = 10) -> list[str]:
    """The `loc` of each entry that has news tags, once each and as it is written.

    `target` is a sitemap's URL or file. An index's parts are read from its own origin, or from beside it.
    Raises `NewsSitemapError` if the sitemap or one of its parts cannot be read.
    """
    urls: list[str] = []
    reader, place = open_target(target, None, timeout)
    discovery = Discovery(reader)
    for sitemap in discovery.sitemaps(place):
        if sitemap.error or not sitemap.is_sitemap:
            raise NewsSitemapError(f"cannot read {sitemap.file}: {sitemap.error or 'it is not a sitemap'}")
        urls += [news.loc for news in sitemap.news if news.loc]
    if discovery.failures:
        line, failure = discovery.failures[0]
        raise Unreadable(f"cannot read {line.loc or line.file}: {failure}", failure.status)
    return list(dict.fromkeys(urls))
