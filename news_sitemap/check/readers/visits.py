"""`--pages`: goes to each entry's page, a few at a time, and to the fresh stories that have no entry."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ...pages.robots import RobotsTxt
from ...pages.xml_stream import START, is_sitemap
from ...values.protocol import DEFAULT_FILENAME
from ...values.text import letters
from ...values.urls import absolute_url, host_of, origin_of, path_of
from .article import ArticlePage, read_article
from .home import UNKNOWN_ORIGIN, FeedStory, fresh_stories, read_home
from .locs import rough_page_key
from .sitemap import NewsTags, Sitemap
from .source import Location, Source, Unreadable


class ListedUrl(NamedTuple):
    at: Location
    url: str
    news: NewsTags | None
    images: list[str]  # Only those on the site's own host.


class Visit(NamedTuple):
    entry: ListedUrl
    page: ArticlePage | None
    failure: Unreadable | None  # Why there is no page.
    missing_images: list[str]


class Pages(NamedTuple):
    """All that `--pages` reads."""

    robots_txt: RobotsTxt
    visits: list[Visit]
    home_language: str
    without_entry: list[tuple[FeedStory, ArticlePage]]


Progress = Callable[[Iterable[Visit], int], Iterable[Visit]]


def read_pages(
    source: Source, sitemaps: list[Sitemap], robots_txt: RobotsTxt | None, now: float, progress: Progress
) -> Pages:
    entries, robots_txt = _entries(sitemaps), robots_txt or RobotsTxt()
    plain = [entry for entry in entries if not entry.news]
    to_visit = [entry for entry in entries if entry.news] + plain[: source.max_plain_pages]
    lacks_image = cache(source.lacks_image)

    def visit(entry: ListedUrl) -> Visit:
        name = entry.news.name[0] if entry.news and entry.news.name else ""
        try:
            page = read_article(source, entry.url, name, now)
        except Unreadable as error:
            return Visit(entry, None, error.with_traceback(None), [])
        return Visit(entry, page, None, list(filter(lacks_image, entry.images)))

    pool = ThreadPoolExecutor(source.connections)
    try:
        visits = list(progress(pool.map(visit, to_visit), len(to_visit)))
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C must not wait for the rest.

    root = (source.origin or (origin_of(entries[0].url) if entries else UNKNOWN_ORIGIN)) + source.root_path
    home = read_home(source, root)
    fresh = fresh_stories(source, root, home, now)
    stories = _without_entry(source, fresh, sitemaps, entries)
    return Pages(robots_txt, visits, home.page().language if home else "", list(_pages(source, stories, now)))


def _entries(sitemaps: list[Sitemap]) -> list[ListedUrl]:
    """One for each URL that is on the site's own host."""
    entries: dict[str, ListedUrl] = {}
    for sitemap in sitemaps:
        news = {each.loc: each for each in reversed(sitemap.news)}
        images = defaultdict(list)
        for text, _, loc in sitemap.images:
            if url := _on_host(text, sitemap.host):
                images[loc].append(url)
        for loc, line in [] if sitemap.is_index else sitemap.locs:
            if url := _on_host(loc, sitemap.host):
                entries.setdefault(url, ListedUrl(sitemap.at(line, loc), url, news.get(loc), images[loc]))
    return list(entries.values())


def _on_host(loc: str, host: str | None) -> str | None:
    url = absolute_url(loc)
    return url if url and host_of(url) == host else None


def _without_entry(
    source: Source, stories: list[FeedStory], sitemaps: list[Sitemap], entries: list[ListedUrl]
) -> Iterator[FeedStory]:
    """The stories that belong in these sitemaps, and are in none."""
    listed = {rough_page_key(entry.url) for entry in entries}
    # Some generators copy an untranslated story into each language, and only one copy should be listed.
    titles = {letters(entry.news.title[0]) for entry in entries if entry.news and entry.news.title} - {""}
    paths = [sitemap.path for sitemap in sitemaps]
    folders = tuple({path.rpartition("/")[0] + "/" for path in paths})

    @cache
    def has_other_sitemap(folder: str) -> bool:
        """A language's subsite often has a sitemap of its own, which was not among those checked."""
        url = f"{folder}/{DEFAULT_FILENAME}"
        try:
            return path_of(url) not in paths and is_sitemap(source.get(url).body[:START])
        except Unreadable:
            return False

    for story in stories:
        path = path_of(story.url)
        is_listed = rough_page_key(story.url) in listed or letters(story.title) in titles
        if not is_listed and path.startswith(folders):
            top, slash, _ = path.removeprefix(source.root_path).partition("/")
            if not (slash and has_other_sitemap(origin_of(story.url) + source.root_path + top)):
                yield story


def _pages(
    source: Source, stories: Iterable[FeedStory], now: float
) -> Iterator[tuple[FeedStory, ArticlePage]]:
    for story in stories:
        with suppress(Unreadable):
            yield story, read_article(source, story.url, "", now)
