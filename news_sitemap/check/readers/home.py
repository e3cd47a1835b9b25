"""What a site's home page and feeds say. They only add to a check, so a failure to read them is silent."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...pages.document import Document
from ...pages.feeds import USUAL_FEEDS, Feed, is_feed_of_stories, linked_feeds, read_feed, read_feed_date
from ...pages.never_news import never_news
from ...pages.xml_stream import BadXml
from ...values.dates import HOUR, published
from ...values.urls import absolute_url, origin_of, path_below
from .article import open_page
from .source import Moved, Source, Unreadable

FRESH_HOURS = 24
# An empty sitemap, on disk or on a preview, does not tell where its site is. Any host may then be the site's.
UNKNOWN_ORIGIN = "https://unknown.invalid"
_MAX_FEEDS = 10


class FeedStory(NamedTuple):
    url: str
    title: str
    feed: str
    age: float  # In seconds.


def read_home(source: Source, root: str) -> Document | None:
    with suppress(Unreadable):
        try:
            return open_page(source, root)[0]
        except Moved as moved:  # A home page often redirects to that of a language.
            return open_page(source, moved.url)[0]
    return None


def fresh_stories(source: Source, root: str, home: Document | None, now: float) -> list[FeedStory]:
    """The site's own stories that its feeds date within the last day."""
    stories: dict[str, FeedStory] = {}
    for feed_url, feed in _feeds(source, root, home):
        for item in feed.items:
            day = read_feed_date(item.published or item.updated)
            if not day or not 0 <= (age := now - published(day, None).instant) < FRESH_HOURS * HOUR:
                continue
            url = None if item.is_part_of_page else absolute_url(item.link, feed_url)
            if url and url != feed_url and (path := _path_in_site(url, root)) and not never_news(path):
                # Feeds often have `http` on an `https` site, and a query that counts the visit.
                url = re.sub(r"^https?", root.partition(":")[0], re.sub(r"\?utm_.*", "", url))
                stories.setdefault(
                    url, FeedStory(url, item.title, feed_url.removeprefix(UNKNOWN_ORIGIN), age)
                )
    return list(stories.values())


def _path_in_site(url: str, root: str) -> str | None:
    return path_below(url, root.replace(UNKNOWN_ORIGIN, origin_of(url)))


def _feeds(source: Source, root: str, home: Document | None) -> list[tuple[str, Feed]]:
    """Those that the home page links to or, if none of them can be read, those with a usual name."""
    linked = [
        url
        for url in dict.fromkeys(linked_feeds(home) if home else ())
        if (path := _path_in_site(url, root)) is not None and is_feed_of_stories(path)
    ]
    usual = (root + name for name in USUAL_FEEDS)
    return list(_readable(source, linked[:_MAX_FEEDS])) or list(_readable(source, usual))


def _readable(source: Source, urls: Iterable[str]) -> Iterator[tuple[str, Feed]]:
    for url in urls:
        with suppress(Unreadable, BadXml):
            if feed := read_feed([source.get(url).body]):
                yield url, feed
