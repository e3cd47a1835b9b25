"""Finds the pages that are never news, without reading any page."""

from ..adapter import LeftOut, Verdict
from ..pages.never_news import DRAFT, never_news
from ..pages.xml_stream import is_feed
from .feed_entries import Feeds
from .feed_places import page_beside
from .folder import HOME, Folder

_FEEDS_BESIDE_A_LISTING = ("index.xml", "feed.xml", "rss.xml", "atom.xml")
_LISTING = LeftOut(Verdict.UNDATED, "it is a listing, with a feed of its own")


def pages_that_are_never_news(folder: Folder, feeds: Feeds, own_file: str) -> dict[str, LeftOut]:
    """`own_file` is the sitemap that this build writes."""
    homes = (feeds.home_of(file) for file in feeds.files if feeds.pages[file.source])
    found = {home: _LISTING for home in homes if home and home not in feeds.in_main}
    other_sites = []
    for source in folder:
        if source.endswith(".xml"):
            page = page_beside(source, folder)
            if page in feeds.entries and page not in feeds.in_main and is_feed(folder.file(source)):
                found[page] = _LISTING
            parent, _, name = source.rpartition("/")
            if (home := f"{parent}/{HOME}") not in folder:
                continue
            if name in _FEEDS_BESIDE_A_LISTING and home not in feeds.in_main:
                found[home] = _LISTING  # Hugo gives a feed to each section, and to each term of any taxonomy.
            elif "news" in name and "sitemap" in name and parent != own_file.rpartition("/")[0]:
                other_sites.append(parent + "/")
    for source in folder.pages:
        if what := never_news(source):
            found[source] = LeftOut(Verdict.DRAFT if what == DRAFT else Verdict.UNDATED, f"it is {what}")
        elif site := next(filter(source.startswith, other_sites), None):
            found[source] = LeftOut(Verdict.FILTERED, f"{site} is another site, with its own news sitemap")
    return found
