"""The one reader of a built site: its home page, its feeds, and the addresses of its listings.

`build` reads a site on disk with it, and `check` also a site on a server.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, tzinfo
from typing import NamedTuple

from ..values.dates import without_time
from ..values.errors import BadValue
from ..values.text import letters, quoted
from ..values.urls import (
    absolute_url,
    decode_path,
    file_url,
    host_of,
    path_of,
    same_page,
    site_root,
    without_index,
)
from .document import Document
from .feeds import Feed, Item, read_feed, read_feed_date
from .files import HOME, Files, is_page, path_in_site
from .metadata import Metadata, Stated
from .xml_stream import BadXml

HUGOS_FEED = "index.xml"
LANGUAGE_FOLDER = r"(?:[a-z]{2}(?:-[a-z]{2,4})?/)"  # A pattern for a path in lower case, such as `pt-br/`.
USUAL_FEEDS = (
    *("feed.xml", "rss.xml", "atom.xml", HUGOS_FEED, "rss2.xml", "feed/", "rss/", "feeds/all.atom.xml"),
    *("feed.rss", "feed.atom", "index.rss", "feeds/all.rss.xml", "feed_rss_created.xml"),
    *("news.xml", "blog.xml", "posts.xml"),  # Quarto names a feed after its listing.
)
DRAFT, LISTING = "a draft", "a listing"

_TAXONOMY = "tags?|categor(?:y|ies)|authors?"
_ENDING = r"(?:/index)?\.html?$"
# Each is searched for in a path that is in lower case.
_NEVER_NEWS = {
    "the home page": re.compile(r"^index\.html?$"),
    "an error page": re.compile(rf"^{LANGUAGE_FOLDER}?(?:40[34]|500){_ENDING}"),
    DRAFT: re.compile(r"(?:^|/)_?drafts/(?!index\.html?$)"),
    LISTING: re.compile(
        r"(?:^|/)(?:page/?\d+"
        r"|index-?\d+(?!/)"  # Pelican and Nikola number the further pages of a listing.
        # Many sites keep their posts in `archives/123/`, so only a date after it makes a listing.
        r"|archives?(?:/(?:19|20)\d\d(?:/\d\d?){0,2})?"
        rf"|(?:{_TAXONOMY})(?:/[^/]+)?){_ENDING}"
    ),
}
_FEED_LINKS = 'link[rel~="alternate" i]:is([type*="rss" i], [type*="atom" i])'
# The dates in a feed of comments, of updates, or of tag pages are no dates of publication.
# A newspaper's folder `comment/` holds its opinion pieces.
_NOT_OF_ARTICLES = rf"(?i)(?:^|[/_.-])(?:comments|comment(?!/)|updated)(?:$|[/_.-])|^(?:{_TAXONOMY})/[^/]*$"
# The home page is read before the site's address is known. This stands in for it, under a reserved name.
UNKNOWN_ROOT = "https://unknown.invalid/"
_MAX_TRIES = 100
_MAX_WARNINGS = 10


def never_news(path: str) -> str:
    """What the page is, such as "a listing", if its address shows that it is no story. Else empty."""
    return next((what for what, pattern in _NEVER_NEWS.items() if pattern.search(path.lower())), "")


class Home:
    """What the home page says about the whole site."""

    def __init__(self, document: Document, path: str, files: Files) -> None:
        self.path, metadata = path, Metadata(document)
        self.language, self.title, self.headings = document.language, metadata.title, metadata.headings
        name = metadata.name
        self.name = name._replace(where=f"{name.where} of {path}") if name.text else name
        stated = [(url, "the canonical link") for url in document.page().canonicals]
        stated += [(url, "og:url") for url in document.resolve(document.meta("og:url"))]
        self.addresses = [
            Stated(root, f"{where} of {path}")
            for url, where in stated
            if host_of(url) != host_of(UNKNOWN_ROOT) and (root := _root(url, path, files))
        ]
        urls = document.links(_FEED_LINKS)[:_MAX_TRIES]
        self.feeds = [feed for url in urls if (feed := files.find_ending(decode_path(path_of(url))))]


def read_home(files: Files) -> Home:
    """A site in several languages may only redirect from its root, so the redirect is followed."""
    with suppress(BadValue):
        if HOME in files:
            document = files.document(HOME, UNKNOWN_ROOT)
            for target in document.page().redirects[:1]:
                if path := files.find_ending(decode_path(path_of(target))):
                    return Home(files.document(path, UNKNOWN_ROOT), path, files)
            return Home(document, HOME, files)
    return Home(Document(b"", UNKNOWN_ROOT), HOME, files)  # An empty page states nothing.


def _root(url: str, path: str, files: Files) -> str | None:
    """The site's root, from the address that a home page gives itself.

    The address may be that of another page of the site, such as `en/`, of which the home page is a copy.
    """
    if (root := files.root_of(url)) and (other := files.find_url(url, [root])):
        its_own = files.document(other, root).page().canonicals
        if other == path or any(same_page(url, own) for own in its_own):
            return root
    return site_root(without_index(url))


class FeedFile(NamedTuple):
    path: str
    feed: Feed
    is_main: bool  # It is meant to list every story of the site, or of the site's blog.

    @property
    def section(self) -> str:
        return _section_of(self.path)

    @property
    def is_of_a_language(self) -> bool:
        """Whether its folder is named after its language, as `pt/` is. Such a folder is no section."""
        language = self.feed.language.lower()
        return bool(language) and self.section.lower().rstrip("/") in (language, language[:2])

    def root(self, files: Files) -> str | None:
        """Where the feed says that the site is."""
        home = absolute_url(self.feed.home)
        links = [link for item in self.feed.items[:_MAX_TRIES] for link in item.links]
        for root in filter(None, map(files.root_of, [*links, self.feed.own_url])):
            # An item may be about a page on another site, whose path happens to be in this one too.
            if not home or host_of(root) == host_of(home):
                return root
        return home if home and not self.section and not is_page(home) else None


def _section_of(path: str) -> str:
    """The folder that a feed belongs to, such as `blog/`. It is empty for a feed of the whole site."""
    return re.sub(r"(?<![^/])(?:(?:feeds?|rss|atom)/)?[^/]*$", "", path)


def find_feeds(files: Files, home: Home, given: Sequence[str]) -> tuple[list[FeedFile], list[str]]:
    """The feeds, with the main one first, and a warning for each that cannot be read."""
    found = [*home.feeds, *_usual_feeds(files)]
    paths = [path for path in found if not re.search(_NOT_OF_ARTICLES, path)] + list(given)
    paths.sort(key=lambda path: bool(_section_of(path)))
    # Quarto and Nikola can name the feed of the listing `sport.html` after it.
    at_the_top = (path for path in files if path.endswith(".xml") and "/" not in path)
    of_listings = [path for path in at_the_top if path.removesuffix(".xml") + ".html" in files]
    feeds: list[FeedFile] = []
    warnings = []
    for path in dict.fromkeys(paths + of_listings):
        try:
            feed = read_feed(files.chunks(path))
        except (BadXml, BadValue) as error:
            line = f", on line {error.line}" if isinstance(error, BadXml) and error.line else ""
            fix = "correct the feed, or stories that are dated only there will be missing"
            warnings.append(f"the feed {path} cannot be read ({error}{line}); {fix}")
            continue
        if feed:
            # A section's feed that the home page does not offer may hold only one category.
            is_whole = path in home.feeds or (path in paths and not _section_of(path))
            feeds.append(FeedFile(path, feed, is_main=is_whole and not feeds))
        elif path in given:
            warnings.append(f"--feed {path} is neither RSS nor Atom; give the path of an RSS or Atom feed")
    return feeds, warnings


def _usual_feeds(files: Files) -> Iterator[str]:
    """Files with a usual name in the root, in a top folder, or in a top folder of a language."""
    names = []
    for name in USUAL_FEEDS:
        names += [name + "index.xml", name + "index.html"] if name.endswith("/") else [name]
    yield from (name for name in names if name in files)
    if "comments/feed/index.xml" in files or "comments/feed/index.html" in files:
        # This is WordPress, where a post's own `feed/` holds its comments.
        names = [name for name in names if not name.startswith("feed/")]
    # On Hugo, a language's own feed already lists all of its sections.
    language = rf"(?:{LANGUAGE_FOLDER}(?![^/]+/index\.xml))?"
    usual = re.compile(rf"(?i:{language})[^/]+/(?:{'|'.join(map(re.escape, names))})")
    yield from filter(usual.fullmatch, files)


class FeedEntry(NamedTuple):
    """What one feed says about one built page."""

    file: FeedFile
    item: Item
    any_date: date | None  # That of publication, or that of its update if the item states no other.


class Feeds:
    """What the feeds say about the pages. A link to another site is left out."""

    def __init__(self, feeds: list[FeedFile], files: Files, url: str, zone: tzinfo | None) -> None:
        self.all, self._files, self._zone = feeds, files, zone
        self.main = next((file for file in feeds if file.is_main), None)
        # The site may have been built for another address than the one that --site-url gives.
        self.roots = list(dict.fromkeys([url, (self.main and self.main.root(files)) or url]))
        self.pages: dict[str, dict[str, FeedEntry]] = {}  # By the feed's path, and then by the page's.
        self.entries: dict[str, list[FeedEntry]] = {}  # By the page's path.
        self.dead: list[FeedEntry] = []  # Each links to this site, but to no whole page.
        # Each page that stands for several stories, as `article.html?id=1` does, with the feed that shows it.
        self.shared: dict[str, str] = {}
        self.warnings: list[str] = []
        for file in feeds:
            self._add(file)
        if (more := len(self.warnings) - _MAX_WARNINGS) > 0:
            self.warnings[_MAX_WARNINGS:] = [f"and {more:,} more dates in feeds cannot be read"]

    def page_at(self, link: str, file: FeedFile) -> str | None:
        """The page that a link in this feed leads to."""
        if link.partition("#")[2]:
            return None  # A link to a part of a page, such as a comment, comes with the date of that part.
        paths = (self._files.find(url_path) for url_path in self._url_paths(link, file))
        return next((path for path in paths if path and is_page(path)), None)

    def _url_paths(self, link: str, file: FeedFile) -> list[str]:
        """The paths in this site that a link could mean."""
        urls = [absolute_url(link, file_url(self.roots[0], file.path))] if link else []
        if re.match("/[^/]", link):
            # A generator that was not told the site's address writes paths from the site's root.
            urls.append(absolute_url("." + link, self.roots[0]))
        return [url_path for url in urls if url and (url_path := path_in_site(url, self.roots)) is not None]

    def is_listing(self, path: str) -> bool:
        """Whether the page has a feed of its own, as Hugo gives to each section and to each series."""
        if self.main and path in self.pages[self.main.path]:
            return False
        return path.endswith(HOME) and path.removesuffix(HOME) + HUGOS_FEED in self._files

    def _add(self, file: FeedFile) -> None:
        by_page: dict[str, list[tuple[str, FeedEntry]]] = {}  # Each entry comes with its link.
        for item in file.feed.items:
            found = ((link, path) for link in item.links if (path := self.page_at(link, file)))
            link, path = next(found, ("", ""))
            entry = FeedEntry(file, item, self._date(item, file, path))
            if path:
                by_page.setdefault(path, []).append((link, entry))
            elif item.links and self._url_paths(item.links[0], file):
                self.dead.append(entry)
        self.pages[file.path] = {}
        for path, linked in by_page.items():
            entries = [entry for _, entry in linked]
            if len(linked) > 1 and _differ_by_query(linked):
                self.shared.setdefault(path, file.path)
                # With its newest date, the page is reported whenever one of its stories is fresh.
                entries.sort(key=lambda entry: without_time(entry.any_date or date.min), reverse=True)
            self.pages[file.path][path] = entries[0]
            self.entries.setdefault(path, []).append(entries[0])

    def _date(self, item: Item, file: FeedFile, path: str) -> date | None:
        text = item.published or item.updated
        try:
            return read_feed_date(text, self._zone)
        except BadValue:
            what = path or f"the item {quoted(item.title)}"
            problem = f"the feed {file.path} dates {what} {quoted(text)}, which cannot be read"
            self.warnings.append(f"{problem}; have it write dates like 2026-03-10T08:00:00-03:00")
            return None


def _differ_by_query(linked: list[tuple[str, FeedEntry]]) -> bool:
    """Whether the items are different stories. With one title, a query only tracks readers."""
    queries = {link.partition("?")[2] for link, _ in linked}
    return len(queries) > 1 and len({letters(entry.item.title) for _, entry in linked} - {""}) > 1
