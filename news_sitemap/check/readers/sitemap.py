"""Reads one sitemap, or one index, into plain values. A faulty file is read as far as it can be."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import lru_cache

from ...pages.xml_stream import (
    BadXml,
    Element,
    TooLarge,
    is_html,
    local_name,
    peek,
    sitemap_elements,
    unpacked,
)
from ...values.dates import Published, published_anywhere
from ...values.protocol import IMAGE_NS, MAX_URLS, SITEMAP_NS
from ...values.urls import absolute_url, host_of
from .source import Location
from .tags import (
    IN_IMAGE,
    IN_NEWS,
    IN_PUBLICATION,
    IN_URL,
    Expected,
    How,
    OddTag,
    Shape,
    if_in_other_namespace,
    if_misplaced,
)

# To parse each URL in full would double the time of a large check, so only its start is read.
ORIGIN = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_CHILD_OF = {"urlset": "url", "sitemapindex": "sitemap"}
_W3C_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(T(?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00)))?",
    re.ASCII,
)


@dataclass(slots=True)  # A large file has very many, and a NamedTuple takes twice as long to make.
class Text:
    """A tag's text, its line, and the `loc` of its entry."""

    text: str
    line: int | None
    loc: str | None


@dataclass(slots=True)
class NewsTags:
    """One `news:news`. A tag that is missing or empty is None."""

    loc: str | None
    name: Text | None
    language: Text | None
    date: Text | None
    title: Text | None
    published: Published | None  # None if `date` cannot be read.
    headlines: Sequence[str] = ()  # Those of its page. `--pages` fills them in.


@dataclass
class Sitemap:
    file: str
    error: BadXml | None = None  # If this is set, nothing was read.
    is_html: bool = False
    root: str = ""
    root_line: int | None = None
    declares_news: bool = False
    has_news: bool = False
    news_count: int = 0
    entry_count: int = 0  # Reading stops at one more than the protocol allows.
    locs: list[Text] = field(default_factory=list)
    news: list[NewsTags] = field(default_factory=list)
    lastmods: list[Text] = field(default_factory=list)
    images: list[Text] = field(default_factory=list)
    odd_tags: list[tuple[Location, OddTag]] = field(default_factory=list)
    # The rest is not in the file. It is filled in before the file is judged.
    index: str | None = None  # The index of which this is a part.
    robots_line: Location | None = None  # The line of robots.txt that names it.
    host: str | None = None  # The site's host name.
    path: str = ""  # The path of this file's public URL.
    knows_path: bool = False  # False if `path` is only a guess.
    origin: str | None = None  # The site's public scheme and host, if they are known.
    checked_at: float = 0

    @property
    def is_sitemap(self) -> bool:
        """False for a file that could not be read, and for XML of another kind."""
        return self.root in _CHILD_OF

    @property
    def is_index(self) -> bool:
        return self.root == "sitemapindex"

    @property
    def at_root(self) -> Location:
        return Location(self.file, self.root_line)

    def at(self, tag: Text) -> Location:
        return Location(self.file, tag.line, tag.loc)


def read_sitemap(chunks: Iterable[bytes], file: str) -> Sitemap:
    start = b""
    try:
        with unpacked(chunks) as stream:
            start = peek(stream)
            return _Reader(file).read(sitemap_elements(stream))
    except BadXml as error:
        has_news = bool(re.search(rb"<(?:\w+:)?news[\s>]", start))
        return Sitemap(file, error.with_traceback(None), is_html(start), has_news=has_news)


@lru_cache(maxsize=256)
def host_in(origin: str) -> str | None:
    """The host of a text that `ORIGIN` matched, if it is a valid one."""
    url = absolute_url(origin)
    return url and host_of(url)


def read_w3c_date(text: str) -> date | None:
    """A day, or a time with its zone, in one of the spellings that Google lists."""
    if not (match := _W3C_DATE.fullmatch(text)):
        return None
    try:
        return datetime.fromisoformat(text) if match[1] else date.fromisoformat(text)
    except ValueError:
        return None


class _Reader:
    """A tag in the wrong namespace is noted and then read as usual, so that other faults show too."""

    def __init__(self, file: str) -> None:
        self._sitemap = Sitemap(file)
        self._loc: str | None = None  # That of the entry that is being read.

    def read(self, elements: Iterator[Element]) -> Sitemap:
        sitemap, root = self._sitemap, next(elements)
        sitemap.root, sitemap.root_line = local_name(root.tag), root.sourceline
        sitemap.declares_news = any("sitemap-news" in uri for uri in root.nsmap.values())
        if sitemap.is_sitemap:
            self._note(if_in_other_namespace(root.tag, SITEMAP_NS), root)
            self._read_entries(elements, _CHILD_OF[sitemap.root])
        else:
            for _ in elements:  # If the file is also malformed, that is the better thing to report.
                pass
        sitemap.has_news, sitemap.news_count = bool(sitemap.news), len(sitemap.news)
        return sitemap

    def _read_entries(self, elements: Iterator[Element], name: str) -> None:
        exact, others = f"{{{SITEMAP_NS}}}{name}", 0
        for element in elements:
            if (tag := element.tag) != exact:
                self._loc = None
                if local_name(tag) != name:
                    if (others := others + 1) > MAX_URLS:
                        raise TooLarge(f"it has over {MAX_URLS:,} elements that are not entries")
                    self._note(if_misplaced(tag), element)
                    continue
                self._note(if_in_other_namespace(tag, SITEMAP_NS), element)
            self._sitemap.entry_count += 1
            if self._sitemap.entry_count > MAX_URLS:
                return
            self._read_entry(element)

    def _read_entry(self, entry: Element) -> None:
        children = entry[:]
        shape = IN_URL.shape(children)
        at_loc, at_news = shape.wanted
        self._loc = None
        if at_loc is not None and (loc := self._text(children[at_loc], "loc")):
            self._loc = loc.loc = loc.text
            self._sitemap.locs.append(loc)
        if shape.odd_tags:
            self._note_all(shape, entry, children)
        for at in shape.lastmods:
            self._sitemap.lastmods.append(self._entry_text(children[at]))
        for at in shape.images:
            self._read_image(children[at])
        if at_news is not None:
            self._read_news(children[at_news])

    def _read_image(self, image: Element) -> None:
        odd = if_in_other_namespace(image.tag, IMAGE_NS)
        if odd and image.find("{*}loc") is None:
            return  # Another extension has a tag of the same name.
        self._note(odd, image)
        [loc] = self._children(image, IN_IMAGE)
        if loc is not None:
            self._sitemap.images.append(self._entry_text(loc))

    def _read_news(self, news: Element) -> None:
        publication, date, title = self._children(news, IN_NEWS)
        name, language = (None, None) if publication is None else self._children(publication, IN_PUBLICATION)
        date_text = self._text(date, "news:publication_date")
        value = date_text and read_w3c_date(date_text.text)
        self._sitemap.news.append(
            NewsTags(
                self._loc,
                self._text(name, "news:name"),
                self._text(language, "news:language"),
                date_text,
                self._text(title, "news:title"),
                published_anywhere(value) if value else None,
            )
        )

    def _children(self, parent: Element, expected: Expected) -> "list[Element] | list[Element | None]":
        """One for each expected tag, in the expected order."""
        children = parent[:]
        shape = expected.shape(children)
        if shape is expected.exact:
            return children
        self._note_all(shape, parent, children)
        return [None if at is None else children[at] for at in shape.wanted]

    def _text(self, element: Element | None, name: str) -> Text | None:
        """The text of a tag that must have some."""
        if element is None:
            return None
        text = _with_markup(element) if len(element) else element.text
        if text and (text := text.strip()):
            return Text(text, element.sourceline, self._loc)
        self._note(OddTag(How.EMPTY, name), element)
        return None

    def _entry_text(self, element: Element) -> Text:
        """The text of a tag that the rules judge even if it is empty."""
        return Text((element.text or "").strip(), element.sourceline, self._loc)

    def _note_all(self, shape: Shape, parent: Element, children: list[Element]) -> None:
        for at, odd in shape.odd_tags:
            self._note(odd, parent if at is None else children[at])

    def _note(self, odd: OddTag | None, element: Element) -> None:
        if odd:
            self._sitemap.odd_tags.append((Location(self._sitemap.file, element.sourceline, self._loc), odd))


def _with_markup(element: Element) -> str:
    """An element's text, with its child elements shown as the markup that they are."""
    inner = (
        f"<{local_name(child.tag)}>{''.join(map(str, child.itertext()))}{child.tail or ''}"
        for child in element
    )
    return (element.text or "") + "".join(inner)
