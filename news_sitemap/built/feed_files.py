"""Reads the feeds of a built site, and decides which is the main one."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..pages.feeds import is_feed_of_stories
from ..values.errors import NewsSitemapError
from ..values.urls import absolute_url, host_of
from .feed_places import other_feeds, usual_feeds
from .folder import Folder, is_page
from .home import Home

if TYPE_CHECKING:
    from ..pages.feeds import Feed

_MAX_TRIES = 100
# The folder of a site's feeds, which is no section of the site.
_FEED_FOLDER = re.compile(r"(?<![^/])(?:feeds?|rss|atom)/$")


class FeedFile(NamedTuple):
    source: str
    feed: "Feed"
    is_main: bool = False  # It is meant to list every story of the site, or of the site's blog.
    is_stray: bool = False  # Only a search found it, so it may be a copy of another site's feed.

    @property
    def section(self) -> str:
        return _section_of(self.source)

    @property
    def is_of_a_language(self) -> bool:
        """Whether its folder is named after its language, as `pt/` is. Such a folder is no section."""
        language = self.feed.language.lower()
        return bool(language) and self.section[:-1].lower() in (language, language[:2])

    def root(self, folder: Folder) -> str | None:
        """Where the feed says that the site is."""
        home = absolute_url(self.feed.home)
        links = [item.link for item in self.feed.items[:_MAX_TRIES]]
        if self.is_stray:
            counts = Counter(filter(None, map(folder.root_of, links)))
            return next((root for root, count in counts.items() if count * 2 > len(links)), None)
        roots = filter(None, map(folder.root_of, [*links, self.feed.own_url]))
        # An item may be about a page on another site, whose path happens to be in the folder too.
        found = next((root for root in roots if not home or host_of(root) == host_of(home)), None)
        return found or (home if home and not self.section and not is_page(home) else None)


def _section_of(source: str) -> str:
    """The folder that a feed belongs to, such as `blog/`. It is empty for a feed of the whole site."""
    return _FEED_FOLDER.sub("", source[: source.rfind("/") + 1])


def read_feeds(folder: Folder, home: Home, given: Sequence[str]) -> tuple[list[FeedFile], list[str]]:
    """The feeds, with the main one first, and a warning for each that cannot be read."""
    named = [_given_source(path, folder) for path in given]
    linked = [source for path in home.feed_paths if (source := folder.find_ending(path))]
    sources = dict.fromkeys([*filter(is_feed_of_stories, [*linked, *usual_feeds(folder)]), *named])
    files: list[FeedFile] = []
    warnings = []
    for source in sorted(sources, key=lambda source: bool(_section_of(source))):
        if isinstance(feed := _read(source, folder), str):
            fix = "correct the feed, or stories that are dated only there will be missing"
            warnings.append(f"the feed {source} cannot be read ({feed}); {fix}")
        elif feed:
            # A section's feed that the home page does not offer may hold only one category.
            is_main = not files and (source in linked or not _section_of(source))
            files.append(FeedFile(source, feed, is_main))
        elif source in named:
            warnings.append(f"--feed {source} is neither RSS nor Atom; give the path of the site's feed")
    for source in other_feeds(folder, anywhere=not any(file.feed.items for file in files)):
        # A broken one is no warning, because nothing says that the site relies on it.
        if source not in sources and (feed := _read(source, folder)) and not isinstance(feed, str):
            files.append(FeedFile(source, feed, is_stray=True))
    return files, warnings


def _read(source: str, folder: Folder) -> "Feed | str | None":
    """Returns the feed, or the reason why it cannot be read, or None if the file is no feed."""
    from ..pages.feeds import read_feed
    from ..pages.xml_stream import BadXml, chunks_of

    try:
        with open(folder.file(source), "rb") as stream:
            return read_feed(chunks_of(stream))
    except BadXml as error:
        return error.problem
    except OSError as error:
        return str(error.strerror)


def _given_source(path: str, folder: Folder) -> str:
    """`path` may start from the folder, or from the current directory."""
    for name in (path, os.path.relpath(path or ".", folder.path)):
        if source := folder.find(os.path.normpath(name).replace(os.sep, "/").lstrip("/")):
            return source
    raise NewsSitemapError(f"--feed {path} is not a file in {folder.path}; give its path below that folder")
