"""Finds the feeds that a site's home page does not link to."""

import re
from collections.abc import Iterator

from ..pages.feeds import USUAL_FEEDS, is_feed_of_stories
from ..pages.xml_stream import is_feed
from .folder import LANGUAGE_FOLDER, Folder

HUGOS_FEED = "index.xml"
_MAX_SEARCHED = 100
_NAME_OF_A_FEED = re.compile(r"(?:\.xml|\.rss|\.atom|\.rdf|(?<![^/])(?:feed|rss|atom))$")
_IN_A_LANGUAGES_SECTION = re.compile(f"{LANGUAGE_FOLDER}[^/]+/(.+)", re.IGNORECASE)


def usual_feeds(folder: Folder) -> Iterator[str]:
    """Files with a usual name in the root, in a top folder, or in a top folder of a language."""
    names = [each for name in USUAL_FEEDS for each in _files_of(name)]
    yield from (name for name in names if name in folder)
    # On WordPress, a post's own `feed/` holds its comments.
    has_comments = folder.find("comments/feed/")
    in_folders = {name for name in names if not (has_comments and name.startswith("feed/"))}
    # On Hugo, a language's own feed already lists all of its sections.
    in_languages = tuple(in_folders - {HUGOS_FEED})
    for source in folder:
        deeper = source.endswith(in_languages) and _IN_A_LANGUAGES_SECTION.fullmatch(source)
        if source.partition("/")[2] in in_folders or (deeper and deeper[1] in in_languages):
            yield source


def other_feeds(folder: Folder, *, anywhere: bool) -> list[str]:
    """Feeds of any name. Unless `anywhere`, only those that are named after a page at the top of the site."""
    if anywhere:
        sources = [source for source in folder if _NAME_OF_A_FEED.search(source)]
    else:
        sources = [source for source in folder if "/" not in source and page_beside(source, folder)]
    nearest = sorted(filter(is_feed_of_stories, sources), key=lambda source: source.count("/"))
    return [source for source in nearest[:_MAX_SEARCHED] if is_feed(folder.file(source))]


def page_beside(source: str, folder: Folder) -> str | None:
    """The page `a.html`, if this is `a.xml`. Quarto, Nikola and Hugo can name a listing's feed that way."""
    page = source.removesuffix(".xml") + ".html"
    return page if source.endswith(".xml") and page in folder else None


def _files_of(name: str) -> list[str]:
    return [name + "index.xml", name + "index.html"] if name.endswith("/") else [name]
