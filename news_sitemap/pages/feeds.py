"""Reads one RSS or Atom feed. Nothing that a feed names is fetched."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, tzinfo
from email.utils import parsedate_to_datetime
from html.entities import html5
from typing import IO, NamedTuple
from urllib.parse import urljoin

from ..values.dates import read_date
from ..values.html import plain_text, without_entities
from ..values.protocol import MAX_URLS
from ..values.text import clean, is_utf_16
from .files import chunks_of
from .metadata import is_no_date
from .xml_stream import Element, TooLarge, elements, local_name, peek, unpacked

_ATOM = "{http://www.w3.org/2005/Atom}"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_ABOUT_THE_FEED = ("title", "description", "link", "language", "updated", "lastBuildDate", "generator")
_TAG_OR_COMMENT = re.compile(rb"(?s)<!--.*?(?:-->|$)|<(?:\w+:)?(\w+)")
# XML forbids these, but generators copy them from a story's text into the feed.
_CONTROL_CHARACTERS = bytes(code for code in range(32) if code not in b"\t\n\r")
_HTML_ENTITY = re.compile(rb"&(?!(?:lt|gt|amp|quot|apos);)(\w{1,32};)")
_START_OF_AN_ENTITY = re.compile(rb"&\w{0,32}\Z")
# The spelling that RSS asks for, as in "Tue, 10 Mar 2026 08:00:00 EST".
_RFC_822 = re.compile(
    r"(?:\w+, *)?\d\d? \w+ (?:[12]\d)?\d\d \d\d?:\d\d(?::\d\d)? (?:[+-]\d{4}|[A-Z]{3}|UT|Z)"
)


class Item(NamedTuple):
    """One story in a feed. Whatever the feed does not state is empty."""

    links: list[str]  # The likeliest comes first. They may be relative to the feed's own URL.
    title: str
    published: str  # Give this and `updated` to `read_feed_date`.
    updated: str
    categories: list[str]


class Feed(NamedTuple):
    title: str
    home: str  # The link to the page that the feed belongs to. It may be relative.
    own_url: str  # Where the feed says that it is served.
    language: str
    updated: str  # Jekyll puts the time of the build here.
    items: list[Item]
    description: str = ""
    generator: str = ""


def read_feed(chunks: Iterable[bytes]) -> Feed | None:
    """Returns None for a file of another kind, such as a JSON feed, or the page of a folder named `feed/`.

    Raises `BadXml` if the feed is broken, or is past the limits of a sitemap.
    """
    with unpacked(chunks) as stream:
        if not could_be_feed(peek(stream)):
            return None
        children = elements(_tidy_chunks(stream), ("channel", "feed", "RDF"), blanks=True)
        return _feed(next(children), children)


def could_be_feed(start: bytes) -> bool:
    """A file with no tag at all is taken for a broken feed, unless it is JSON."""
    start = start.replace(b"\0", b"")  # Without its zeros, UTF-16 can be searched too.
    root = next(filter(None, _TAG_OR_COMMENT.findall(start)), b"rss")
    return root in (b"rss", b"feed", b"RDF") and not start.lstrip().startswith(b"{")


def read_feed_date(text: str, zone: tzinfo | None = None) -> date | None:
    """None if the feed states no date. Raises `BadValue` if the text cannot be read."""
    if not text or is_no_date(text) or re.search("01 Jan 1970|1970-01-01", text):  # JavaScript's null date.
        return None
    if _RFC_822.fullmatch(text):
        with suppress(ValueError):
            moment = parsedate_to_datetime(text)
            if text.endswith("-0000"):
                return moment.replace(tzinfo=UTC)  # RFC 5322 says so, although Python gives it no zone.
            # RFC 822 gives `CST` to America, but a site in China means its own zone by it.
            local = moment.replace(tzinfo=zone)
            if zone and text.endswith(f" {local.tzname()}"):
                return local
            if moment.tzinfo or not zone:  # Otherwise it names a zone, such as `JST`, that is not the site's.
                return moment
    return read_date(text, zone)


def _tidy_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Mends the faults that are common in real feeds, and that feed readers forgive."""
    if is_utf_16(peek(stream)):
        yield from chunks_of(stream)
        return
    waiting = b""
    for number, chunk in enumerate(chunks_of(stream)):
        if number == 0:  # Blank lines before the declaration go after it, so that each line keeps its number.
            chunk = re.sub(rb"^(?:\xef\xbb\xbf)?(\s+)(<\?xml[^>]*>)", rb"\2\1", chunk)
        chunk = waiting + chunk.translate(None, _CONTROL_CHARACTERS)
        waiting = b"".join(_START_OF_AN_ENTITY.findall(chunk[-33:]))  # The next chunk has the rest of it.
        yield _HTML_ENTITY.sub(_as_numbers, chunk.removesuffix(waiting))
    yield waiting


def _as_numbers(entity: re.Match[bytes]) -> bytes:
    """One of HTML's entities, such as `&nbsp;`, in the form that XML knows."""
    characters = html5.get(entity[1].decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]


def _feed(holder: Element, children: Iterator[Element]) -> Feed:
    items: list[Item] = []
    about: list[Element] = []
    xml_lang = holder.get(_LANG, "")
    for child in children:
        if local_name(child.tag) in ("item", "entry"):
            items.append(_item(child))
        elif local_name(child.tag) == "channel":  # RSS 1 has its items beside its channel.
            holder = child
            about += child
        elif local_name(child.tag) in _ABOUT_THE_FEED:
            about.append(child)
        if max(len(items), len(about)) > MAX_URLS:
            raise TooLarge(f"it has over {MAX_URLS:,} items")
    parts = _Parts(about, holder)
    home = next(iter(parts.links()), "")
    own_url = next(iter(parts.atom_links("self")), "")
    language = parts.text("language", _DUBLIN_CORE + "language") or xml_lang
    updated, description = parts.text("updated", "lastBuildDate"), without_entities(parts.text("description"))
    return Feed(parts.title(), home, own_url, language, updated, items, description, parts.text("generator"))


def _item(element: Element) -> Item:
    parts = _Parts(element, element)
    # Of Atom's several links, the one that is also the entry's name leads to the story itself.
    links = sorted(parts.links(), key=lambda link: link != parts.text("id"))
    # A post about a link gives that link, and its own address only as its permanent name.
    for name in parts.named("guid", "id"):
        if not links or name.get("isPermaLink", "true").lower() == "true":
            links.append((name.text or "").strip())
    categories = parts.named("category", _DUBLIN_CORE + "subject")
    return Item(
        links=list(filter(None, links)),
        title=parts.title(),
        published=parts.text("pubDate", "pubdate", "published", _DUBLIN_CORE + "date"),
        updated=parts.text("updated"),
        categories=[without_entities(each.get("term") or each.text or "") for each in categories],
    )


class _Parts:
    """The children of a feed or of an item. A bare name is in its parent's namespace, or in Atom's."""

    def __init__(self, children: Iterable[Element], parent: Element) -> None:
        self._base, namespace = parent.base, str(parent.tag).removesuffix(local_name(parent.tag))
        self._by_name: dict[str, list[Element]] = {}
        for child in children:
            name = str(child.tag).removeprefix(_ATOM).removeprefix(namespace)
            self._by_name.setdefault(name, []).append(child)

    def named(self, *names: str) -> list[Element]:
        return [child for name in names for child in self._by_name.get(name, ())]

    def text(self, *names: str) -> str:
        return next((text for child in self.named(*names) if (text := (child.text or "").strip())), "")

    def title(self) -> str:
        for title in self.named("title"):
            text = clean("".join(map(str, title.itertext())))
            return plain_text(text) if title.get("type") == "html" else without_entities(text)
        return ""

    def atom_links(self, relation: str) -> list[str]:
        """A link to a translation comes last."""
        links = [link for link in self.named("link") if link.get("rel", "alternate") == relation]
        links.sort(key=lambda link: "hreflang" in link.attrib)
        return [link.get("href", "").strip() for link in links]

    def links(self) -> list[str]:
        """RSS's one link, and then Atom's, of which there may be one for each format."""
        links = list(filter(None, [self.text("link"), *self.atom_links("alternate")]))
        with suppress(ValueError):
            return [urljoin(self._base, link) for link in links] if self._base else links
        return []
