"""Reads one sitemap or index into plain values, and notes each tag that the protocol does not expect.

A faulty file is read as far as it can be.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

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
from ...values.protocol import IMAGE_NS, MAX_URLS, NEWS_NS, SITEMAP_NS
from ...values.urls import absolute_url, host_of
from .site_reader import Location

# To parse each URL in full would double the time of a large check, so only its start is read.
ORIGIN = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_CHILD_OF = {"urlset": "url", "sitemapindex": "sitemap"}
_W3C_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(T(?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00)))?",
    re.ASCII,
)
_PREFIXES = {SITEMAP_NS: "", NEWS_NS: "news:", IMAGE_NS: "image:"}
_RETIRED_NEWS = ("keywords", "genres", "access", "stock_tickers", "geo_locations")
_MAX_REMEMBERED = 200


class How(Enum):
    """How a tag differs from what is expected."""

    MISSING = auto()
    EMPTY = auto()
    MISPLACED = auto()
    REPEATED = auto()
    RETIRED = auto()
    IN_OTHER_NAMESPACE = auto()


class OddTag(NamedTuple):
    how: How
    name: str
    namespace: str = ""  # The one that it is in, where that is what is odd.


class _Shape(NamedTuple):
    """Each number is a position among the children. None stands for no child."""

    wanted: list[int | None]
    lastmods: list[int]
    images: list[int]
    odd_tags: list[tuple[int | None, OddTag]]


class _Expected:
    """The children that one kind of element should have. The arguments map their names to namespaces."""

    def __init__(self, wanted: dict[str, str], retired: dict[str, str], optional: str = "") -> None:
        self._wanted, self._retired, self._optional = wanted, retired, optional
        self.exact_tags = [f"{{{namespace}}}{name}" for name, namespace in wanted.items()]
        self._exact = self._compare(tuple(self.exact_tags))
        self._known: dict[tuple[object, ...], _Shape] = {}

    def shape(self, tags: Sequence[object]) -> _Shape:
        if tags == self.exact_tags:
            return self._exact
        # A file repeats a few sequences of tags thousands of times, so each is compared only once.
        if (shape := self._known.get(key := tuple(tags))) is None:
            shape = self._compare(key)
            if max(len(self._known), len(tags)) < _MAX_REMEMBERED:
                self._known[key] = shape
        return shape

    def _compare(self, tags: tuple[object, ...]) -> _Shape:
        found: dict[str, int] = {}
        odd: dict[OddTag | None, int | None] = {}
        # Tags in the right namespace go first, so that a stray `image:loc` is not taken for `loc`.
        for at in sorted(range(len(tags)), key=lambda at: not self._is_exact(tags[at])):
            tag, name = tags[at], local_name(tags[at])
            if name in self._retired:
                odd.setdefault(OddTag(How.RETIRED, self._shown(name)), at)
            elif name not in self._wanted:
                odd.setdefault(_if_misplaced(tag), at)
            elif name not in found:
                found[name] = at
                odd.setdefault(_if_in_other_namespace(tag, self._wanted[name]), at)
            elif self._is_exact(tag):
                odd.setdefault(OddTag(How.REPEATED, self._shown(name)), at)
        for name in self._wanted:
            if name not in found and name != self._optional:
                odd[OddTag(How.MISSING, self._shown(name))] = None
        return _Shape(
            wanted=[found.get(name) for name in self._wanted],
            lastmods=[at for at, tag in enumerate(tags) if tag == f"{{{SITEMAP_NS}}}lastmod"],
            images=[at for at, tag in enumerate(tags) if local_name(tag) == "image"],
            odd_tags=[(at, tag) for tag, at in odd.items() if tag],
        )

    def _is_exact(self, tag: object) -> bool:
        return _namespace(tag) == self._wanted.get(local_name(tag))

    def _shown(self, name: str) -> str:
        return _PREFIXES[(self._wanted | self._retired)[name]] + name


def _if_in_other_namespace(tag: object, wanted: str) -> OddTag | None:
    actual = _namespace(tag)
    return None if actual == wanted else OddTag(How.IN_OTHER_NAMESPACE, local_name(tag), actual)


def _if_misplaced(tag: object) -> OddTag | None:
    """Google passes over one of its own tags in the wrong place. Other extensions' tags are not judged."""
    name = local_name(tag)
    is_field = _namespace(tag) == NEWS_NS and name.lower() in ("publication", "publication_date", "title")
    if is_field or name.lower() in ("news", "url", "urlset", "sitemap"):
        return OddTag(How.MISPLACED, name)
    return None


def _namespace(tag: object) -> str:
    return str(tag).rpartition("}")[0][1:]


_IN_URL = _Expected({"loc": SITEMAP_NS, "news": NEWS_NS}, {}, optional="news")
_IN_NEWS = _Expected(
    dict.fromkeys(("publication", "publication_date", "title"), NEWS_NS),
    dict.fromkeys(_RETIRED_NEWS, NEWS_NS),
)
_IN_PUBLICATION = _Expected(dict.fromkeys(("name", "language"), NEWS_NS), {})
_IN_IMAGE = _Expected(
    {"loc": IMAGE_NS}, dict.fromkeys(("caption", "title", "geo_location", "license"), IMAGE_NS)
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
    headlines: Mapping[str | None, Sequence[str]] = field(default_factory=dict)  # Of its pages, by `loc`.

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
            self._note(_if_in_other_namespace(root.tag, SITEMAP_NS), root)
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
                    self._note(_if_misplaced(tag), element)
                    continue
                self._note(_if_in_other_namespace(tag, SITEMAP_NS), element)
            self._sitemap.entry_count += 1
            if self._sitemap.entry_count > MAX_URLS:
                return
            self._read_entry(element)

    def _read_entry(self, entry: Element) -> None:
        children = entry[:]
        shape = _IN_URL.shape([child.tag for child in children])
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
        odd = _if_in_other_namespace(image.tag, IMAGE_NS)
        if odd and image.find("{*}loc") is None:
            return  # Another extension has a tag of the same name.
        self._note(odd, image)
        [loc] = self._children(image, _IN_IMAGE)
        if loc is not None:
            self._sitemap.images.append(self._entry_text(loc))

    def _read_news(self, news: Element) -> None:
        publication, date, title = self._children(news, _IN_NEWS)
        name, language = (None, None) if publication is None else self._children(publication, _IN_PUBLICATION)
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

    def _children(self, parent: Element, expected: _Expected) -> "list[Element] | list[Element | None]":
        """One for each expected tag, in the expected order."""
        children = parent[:]
        if (tags := [child.tag for child in children]) == expected.exact_tags:
            return children
        shape = expected.shape(tags)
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

    def _note_all(self, shape: _Shape, parent: Element, children: list[Element]) -> None:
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
