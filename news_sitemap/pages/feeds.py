"""Finds and reads RSS and Atom feeds. Nothing that a feed names is fetched."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, tzinfo
from email.utils import parsedate_to_datetime
from itertools import islice
from typing import IO, NamedTuple
from urllib.parse import urljoin

from lxml import etree

from ..values.dates import is_year_one, read_date
from ..values.errors import BadValue
from ..values.html import plain_text
from ..values.protocol import MAX_URLS
from ..values.text import clean
from .document import Document
from .never_news import TAXONOMY
from .xml_stream import (
    FEED_TAGS,
    MAX_TAGS_IN_ENTRY,
    BadXml,
    Element,
    TooLarge,
    chunks_of,
    first_tag,
    peek,
    unpacked,
)

USUAL_FEEDS = (
    *("feed.xml", "rss.xml", "atom.xml", "index.xml", "rss2.xml", "feed/", "rss/", "feeds/all.atom.xml"),
    *("feed.rss", "feed.atom", "index.rss", "feeds/all.rss.xml", "feed_rss_created.xml"),
    *("news.xml", "blog.xml", "posts.xml"),  # Quarto names a feed after its listing.
)
_FEED_LINKS = 'link[rel~="alternate" i]:is([type*="rss" i], [type*="atom" i])'
_COMMENTS_OR_UPDATES = r"(?:^|[/_.-])(?:comments?|updated)(?:$|[/_.-])"


def linked_feeds(home: Document) -> list[str]:
    """The absolute URLs of the feeds that a page offers, in its order. They may be on other sites."""
    return home.resolve(link.attrs.sget("href") for link in home.tree.css(_FEED_LINKS))


def is_feed_of_stories(path: str) -> bool:
    """False for a feed of comments, of updates, or of tag pages. Their dates are not publication dates."""
    return not re.search(rf"{_COMMENTS_OR_UPDATES}|^(?:{TAXONOMY})/[^/]*$", path.lower())


_ATOM = "{http://www.w3.org/2005/Atom}"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# XML forbids these, but generators copy them from a story's text into the feed.
_CONTROL_CHARACTERS = bytes(code for code in range(32) if code not in b"\t\n\r")
# The spelling that RSS asks for, as in "Tue, 10 Mar 2026 08:00:00 EST".
_RFC_822 = re.compile(
    r"(?:\w+, *)?\d\d? \w+ (?:[12]\d)?\d\d \d\d?:\d\d(?::\d\d)? (?:[+-]\d{4}|[A-Z]{3}|UT|Z)"
)


class Item(NamedTuple):
    """One story in a feed. Whatever the feed does not state is empty."""

    link: str  # It may be relative to the feed's own URL.
    title: str
    published: str  # Give this and `updated` to `read_feed_date`.
    updated: str
    categories: tuple[str, ...]

    @property
    def is_part_of_page(self) -> bool:
        """A link to a part of a page, such as a comment, comes with the date of that part."""
        return bool(self.link.partition("#")[2])


class Feed(NamedTuple):
    title: str
    home: str  # The link to the page that the feed belongs to. It may be relative.
    own_url: str  # Where the feed says that it is served.
    language: str
    updated: str  # Jekyll puts the time of the build here.
    items: list[Item]


def read_feed(chunks: Iterable[bytes]) -> Feed | None:
    """Returns None for a file of another kind, such as the page of a folder named `feed/`.

    Raises `BadXml` if the feed is broken, or is past the limits of a sitemap.
    """
    with unpacked(chunks) as stream:
        if (root := first_tag(peek(stream))) and root not in FEED_TAGS:
            return None
        try:
            return _parse(stream)
        except etree.XMLSyntaxError as error:
            raise BadXml(f"it is not well-formed XML: {str(error.msg).strip()[:200]}") from None


def read_feed_date(text: str, zone: tzinfo | None = None) -> date | None:
    """None if the text is no date, or is the year 1, which Hugo gives to a page that has no date."""
    if not text or is_year_one(text):
        return None
    if _RFC_822.fullmatch(text):
        with suppress(ValueError):
            moment = parsedate_to_datetime(text)
            # RFC 822 gives `CST` to America, but a site in China means its own zone by it.
            local = moment.replace(tzinfo=zone)
            return local if zone and text.endswith(f" {local.tzname()}") else moment
    with suppress(BadValue):
        return read_date(text, zone)
    return None


def _parse(stream: IO[bytes]) -> Feed | None:
    parser = etree.XMLPullParser(
        tag=("item", "{http://purl.org/rss/1.0/}item", _ATOM + "entry"),
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    items = list(map(_item, islice(_item_elements(stream, parser), MAX_URLS + 1)))
    if len(items) > MAX_URLS:
        raise TooLarge(f"it has over {MAX_URLS:,} items")
    root = parser.close()
    dtd = root.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise BadXml("it defines entities in a DTD, which is not read")
    channel = root if root.tag == _ATOM + "feed" else root.find("{*}channel")
    if channel is None:
        return None
    parts = _parts(channel)
    language = _text(parts, "language", _DUBLIN_CORE + "language") or channel.get(_LANG, "")
    updated = _text(parts, "updated", "lastBuildDate")
    return Feed(_title(parts), _link(channel, parts), _atom_link(channel, "self"), language, updated, items)


def _item_elements(stream: IO[bytes], parser: "etree.XMLPullParser[Element]") -> Iterator[Element]:
    """Each is dropped after it has been read, so that the stories' text is never all in memory."""
    tags = 0
    for chunk in _tidy_chunks(stream):
        parser.feed(chunk)
        tags += chunk.count(b"<")
        for _, element in parser.read_events():
            yield element
            if (parent := element.getparent()) is not None:
                parent.remove(element)
            tags = 0
        if tags > MAX_TAGS_IN_ENTRY:
            raise TooLarge(f"one element holds over {MAX_TAGS_IN_ENTRY:,} tags")


def _tidy_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Leaves out two faults that are common in real feeds, and that change nothing in their meaning."""
    start = peek(stream)
    if blank := re.match(rb"(?:\xef\xbb\xbf)?\s+", start):  # Blank lines before the XML declaration.
        stream.seek(blank.end())
    is_utf_16 = b"\0" in start[:4]
    return (chunk if is_utf_16 else chunk.translate(None, _CONTROL_CHARACTERS) for chunk in chunks_of(stream))


def _item(element: Element) -> Item:
    parts = _parts(element)
    categories = element.iterchildren("category", _ATOM + "category")
    return Item(
        link=_link(element, parts) or _text(parts, "guid", "id"),
        title=_title(parts),
        published=_text(parts, "pubDate", "published", _DUBLIN_CORE + "date", _ATOM + "published"),
        updated=_text(parts, "updated", _ATOM + "updated"),
        categories=tuple(clean(each.get("term") or each.text or "") for each in categories),
    )


def _parts(element: Element) -> dict[str, Element]:
    """The first child of each name. A name in the element's own namespace has no prefix."""
    namespace = str(element.tag)[: str(element.tag).find("}") + 1]
    return {str(child.tag).removeprefix(namespace): child for child in reversed(element)}


def _text(parts: dict[str, Element], *names: str) -> str:
    return next((text for name in names if name in parts and (text := (parts[name].text or "").strip())), "")


def _title(parts: dict[str, Element]) -> str:
    if (title := parts.get("title")) is None:
        return ""
    text = "".join(title.itertext())
    return plain_text(text) if title.get("type") == "html" else clean(text)


def _link(element: Element, parts: dict[str, Element]) -> str:
    link = _text(parts, "link") or _atom_link(element, "alternate")
    with suppress(ValueError):
        return urljoin(element.base, link) if link and element.base else link
    return ""


def _atom_link(element: Element, relation: str) -> str:
    links = (
        link for link in element.iterchildren(_ATOM + "link") if link.get("rel", "alternate") == relation
    )
    return next((link.get("href", "").strip() for link in links), "")
