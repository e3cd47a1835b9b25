"""`--pages`: goes to each entry's page, a few at a time, and reads the rest of the site as `build` does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache

from ... import Article, Options, Site, Verdict
from ...built.candidate import PageCandidate
from ...built.dates import instant
from ...built.facts import Facts
from ...built.folder import Folder
from ...built.not_news import NotNews, parent
from ...built.site import BuiltSite
from ...pages.document import Document
from ...pages.feeds import could_be_feed
from ...pages.files import HOME, Files, is_page
from ...pages.site import LANGUAGE_FOLDER, UNKNOWN_ROOT, USUAL_FEEDS
from ...pages.xml_stream import START, is_sitemap
from ...select.planning import judge_alone
from ...values.dates import HOUR
from ...values.errors import BadValue, NewsSitemapError
from ...values.protocol import DEFAULT_FILENAME
from ...values.text import letters
from ...values.urls import (
    absolute_url,
    file_url,
    folder_of,
    host_of,
    in_site,
    origin_of,
    page_keys,
    path_below,
    path_of,
)
from .article import ArticlePage
from .site_reader import Moved, OnDisk, Served, SiteReader
from .sitemap import Sitemap
from .subjects import CheckedSite, ListedArticle, Unlisted, Visit, VisitProgress

_FRESH = 24 * HOUR
_MAX_FOLDERS = 10
_MAX_SAMPLE = 24


def with_pages(checked: CheckedSite, reader: SiteReader, now: float, progress: VisitProgress) -> CheckedSite:
    entries = _entries(checked.sitemaps)
    plain = [entry for entry in entries if not entry.news]
    to_visit = [entry for entry in entries if entry.news] + plain[: reader.max_plain_pages]
    lacks_image = cache(reader.lacks_image)

    def go_to(visit: Visit) -> Visit:
        name = visit.news.name.text if visit.news and visit.news.name else ""
        try:
            visit.page = ArticlePage(reader, visit.url, name, now)
            visit.missing_images = list(filter(lacks_image, visit.images))
        except BadValue as error:
            visit.failure = error.with_traceback(None)
        return visit

    pool = ThreadPoolExecutor(reader.connections)
    try:
        visits = list(progress(pool.map(go_to, to_visit), len(to_visit)))
        site = _read_site(reader, visits)
        articles = list(filter(None, pool.map(lambda visit: _listed_article(visit, site), visits)))
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C must not wait for the rest.
    unlisted = list(_unlisted(reader, site, checked.sitemaps, entries, now))
    return checked._replace(visits=visits, articles=articles, unlisted=unlisted)


def _entries(sitemaps: list[Sitemap]) -> list[Visit]:
    """One for each URL that is on the site's own host."""
    entries: dict[str, Visit] = {}
    for sitemap in sitemaps:
        news = {each.loc: each for each in reversed(sitemap.news)}
        images = defaultdict(list)
        for image in sitemap.images:
            if url := _on_host(image.text, sitemap.host):
                images[image.loc].append(url)
        for loc in [] if sitemap.is_index else sitemap.locs:
            if url := _on_host(loc.text, sitemap.host):
                entries.setdefault(url, Visit(sitemap.at(loc), url, news.get(loc.text), images[loc.text]))
    return list(entries.values())


def _on_host(loc: str, host: str | None) -> str | None:
    url = absolute_url(loc)
    return url if url and host_of(url) == host else None


def _read_site(reader: SiteReader, visits: list[Visit]) -> BuiltSite:
    """What cannot be read here draws no finding, because the home page and the feeds only add to a check."""
    # An empty sitemap, on disk or on a preview, does not tell where its site is.
    root = (reader.origin or origin_of(visits[0].url if visits else UNKNOWN_ROOT)) + reader.root_path
    if isinstance(reader, OnDisk) and reader.is_root:
        with suppress(NewsSitemapError):
            return BuiltSite(Folder(reader.folder), root, [], Options())
    paths = (path_below(visit.url, root) for visit in visits if visit.page)
    return BuiltSite(_Fetched(reader, root, list(filter(None, paths))), root, [], Options())


class _Fetched(Files):
    """A site whose files cannot be listed. A page is taken to be there once a link names it."""

    def __init__(self, reader: SiteReader, root: str, paths: list[str]) -> None:
        """`paths` are those of the entries. Feeds are looked for in the root and in their top folders."""
        super().__init__([])
        self._root, self._urls, self.pages = root, {HOME: root}, []
        self._files[HOME] = HOME
        self._get = lru_cache(2 * _MAX_SAMPLE)(reader.get)
        folders: Counter[str] = Counter()
        for path in paths:
            self.find(path)
            if top := re.match(rf"(?i)({LANGUAGE_FOLDER}(?=.))?[^/]+", parent(path)):
                folders.update(filter(None, {top[0] + "/", top[1]}))
        for folder in ["", *(folder for folder, _ in folders.most_common(_MAX_FOLDERS))]:
            for name in USUAL_FEEDS:
                with suppress(BadValue):
                    if could_be_feed(self._get(file_url(root, folder + name)).body[:START]):
                        self.find(folder + name)

    def find(self, url_path: str) -> str | None:
        if path := super().find(url_path):
            return path
        path = url_path if re.search(r"\.[a-z]{2,4}$", url_path) else f"{url_path.rstrip('/')}/{HOME}"
        self._files[path], self._urls[path] = path, file_url(self._root, url_path)
        if is_page(path) and len(self.pages) < _MAX_SAMPLE:
            self.pages.append(path)  # These stand for the site, since each costs a request.
        return path

    def find_ending(self, url_path: str) -> str | None:
        return self.find(in_site(url_path, self._root))

    def root_of(self, link: str) -> str | None:
        url = absolute_url(link)
        return url and origin_of(url) + path_of(self._root)

    def url(self, path: str, root: str) -> str:
        return self._urls[path].replace(self._root, root, 1)

    def read(self, path: str) -> bytes:
        return self._served(path).body

    def chunks(self, path: str) -> Iterator[bytes]:
        yield self.read(path)

    def document(self, path: str, root: str) -> Document:
        return self._served(path).document(self.url(path, root))

    def _served(self, path: str) -> Served:
        try:
            return self._get(self._urls[path])
        except Moved as moved:  # A home page often redirects to that of a language.
            return self._get(moved.url)


def _listed_article(visit: Visit, site: BuiltSite) -> ListedArticle | None:
    news, page, path = visit.news, visit.page, site.path_at(visit.url)
    if not news or not page or not page.has_own_text:
        return None
    headlines = list(page.headlines)
    # The headline that `build` would choose counts too. It is sought only in doubt, because that takes time.
    is_doubtful = news.title and news.title.text not in page.headlines
    if is_doubtful and path and isinstance(facts := site.facts(path), Facts):
        headlines.append(facts.headline)
    if news.title and page.is_named_by_menu:  # The page shows no headline that could dispute the entry's.
        headlines.append(news.title.text)
    entries = site.entries(path or "")
    dates = [value for entry in entries if (value := entry.any_date)]
    titles = [entry.item.title for entry in entries]
    return ListedArticle(visit.at, news, page, headlines, site.home.language, titles, dates)


def _unlisted(
    reader: SiteReader, site: BuiltSite, sitemaps: list[Sitemap], entries: list[Visit], now: float
) -> Iterator[Unlisted]:
    """The stories of the last day that `build` would list in these sitemaps, and that are in none."""
    listed = {key for entry in entries for key in page_keys(entry.url)}
    # Some generators copy an untranslated story into each language, and only one copy should be listed.
    titles = {letters(entry.news.title.text) for entry in entries if entry.news and entry.news.title} - {""}
    paths = [sitemap.path for sitemap in sitemaps]
    if host_of(site.url) == host_of(UNKNOWN_ROOT):
        site = BuiltSite(site.files, site.feeds.roots[-1], [], site.options)
    root, not_news = site.url, NotNews(site, now)
    # The user may have given `build` a language, so a site that states none still counts.
    judge = judge_alone(Site(root), Options(language="en"), datetime.fromtimestamp(now, UTC))

    @cache
    def has_other_sitemap(folder: str) -> bool:
        """A language's subsite often has a sitemap of its own, which was not among those checked."""
        url = file_url(root, f"{folder}/{DEFAULT_FILENAME}")
        try:
            return path_of(url) not in paths and is_sitemap(reader.get(url).body[:START])
        except BadValue:
            return False

    for page, (entry, *_) in site.feeds.entries.items():
        if not entry.any_date or not 0 <= (age := now - instant(entry.any_date)) < _FRESH:
            continue
        url, (top, slash, _rest) = site.files.url(page, root), page.partition("/")
        is_listed = not listed.isdisjoint(page_keys(url)) or letters(entry.item.title) in titles
        is_in_scope = any(path_of(url).startswith(folder_of(path)) for path in paths)
        if is_listed or not is_in_scope or (slash and has_other_sitemap(top)):
            continue
        article = PageCandidate(page, site, not_news).described
        if isinstance(article, Article) and judge(article) is Verdict.LISTED:
            feed = site.files.url(entry.file.path, root).removeprefix(origin_of(UNKNOWN_ROOT))
            with suppress(BadValue):
                yield Unlisted(feed, age, ArticlePage(reader, url, "", now))
