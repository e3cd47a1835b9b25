"""What a built page says about its article: JSON-LD, Open Graph, microdata and Material's layout."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..values.dates import is_stamped_utc, read_date
from ..values.errors import BadValue
from ..values.html import ancestors, first_h1, link_of, plain_text, visible_text, without_entities
from ..values.text import as_list, clean, letters
from ..values.urls import host_of, same_page
from . import json_ld
from .document import Document
from .headings import h1s, own_time

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_MAX_PUBLISHERS = 20


class StatedDate(NamedTuple):
    text: str
    by_material: bool = False


class Stated(NamedTuple):
    """The site's name, address or language, and where it was found, in words for the user."""

    text: str = ""
    where: str = ""
    is_author: bool = False  # Some themes give the author's name as the publisher's.


class Post(NamedTuple):
    """A post of Material's or Zensical's blog, which has no other metadata."""

    headline: str
    created: str  # Material adds the offset +00:00 to any date that the author wrote without one.
    updated: str
    categories: list[str]
    tags: list[str]


def readable(stated: Iterable[StatedDate], zone: tzinfo | None) -> list[date]:
    """Those that can be read. `zone` is the one that the user gave."""
    values = []
    for text, by_material in stated:
        with suppress(BadValue):
            value = read_date(text, zone)
            # Material prints `08:00` and `08:00Z` alike. If the user gave a zone, we assume `08:00`.
            if by_material and zone and isinstance(value, datetime) and is_stamped_utc(value):
                value = value.replace(tzinfo=None if value.time() == time() else zone)
            if value.year > 1:  # Hugo gives the year 1 to a page with no date.
                values.append(value)
    return values


class Metadata:
    """Each value is read when it is first asked for. Whatever the page does not state is empty."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.post = _read_post(document)
        self.categories = document.meta("article:section") + (self.post.categories if self.post else [])
        self.tags = document.meta("article:tag") + (self.post.tags if self.post else [])
        self.generator = " ".join(document.meta("generator")).lower()

    @cached_property
    def dates(self) -> list[StatedDate]:
        """The dates of publication. Only a page that describes itself as an article has any."""
        in_post = self.post.created if self.post else ""
        return self._stated("datePublished", "article:published_time", in_post)

    @property
    def updates(self) -> list[StatedDate]:
        return self._stated("dateModified", "article:modified_time", self.post.updated if self.post else "")

    @property
    def weak_dates(self) -> list[StatedDate]:
        """`dateCreated`, and the page's own `<time>`. Neither says that it is the date of publication."""
        shown = own_time(self.document)
        return self._stated("dateCreated") + ([StatedDate(shown)] if shown else [])

    @property
    def page_dates(self) -> list[StatedDate]:
        pages = (node for node in self.document.nodes if "WebPage" in as_list(node.get("@type")))
        return [StatedDate(text) for node in pages if (text := json_ld.text_of(node.get("datePublished")))]

    @property
    def is_article(self) -> bool:
        """Whether the page says that it is one."""
        items = (node for h1, _ in h1s(self.document) for node in ancestors(h1) if _is_article(node))
        in_microdata = any(not _is_teaser(item, self.document) for item in items)
        return self.document.kind == "article" or bool(self._article) or in_microdata

    @cached_property
    def headline(self) -> str:
        """The headline in the JSON-LD."""
        return _headline(self._article, self.headings + self.titles) if self._article else ""

    @cached_property
    def headings(self) -> list[str]:
        """The H1s that could be the headline."""
        if self.post:
            return [self.post.headline] if self.post.headline else []
        return [text for _, text in h1s(self.document)]

    @cached_property
    def title(self) -> str:
        tag = self.document.tree.css_first("title:not(svg title)")
        return clean(tag.text()) if tag else ""

    @cached_property
    def titles(self) -> list[str]:
        """`og:title`, which a theme and a plugin may each write, and then `<title>`."""
        return [text for text in (*map(clean, self.document.meta("og:title")[:2]), self.title) if text]

    @cached_property
    def name(self) -> Stated:
        document = self.document
        if (names := document.meta("og:site_name")) and "://" not in names[0]:
            return Stated(without_entities(names[0]), "og:site_name")
        for node in (self._article, *document.nodes[:_MAX_PUBLISHERS]):
            name = json_ld.text_of(node.get("publisher"), "name", document.named_nodes)
            if name and "://" not in name:
                author = json_ld.text_of(node.get("author"), "name", document.named_nodes)
                return Stated(plain_text(name), "the publisher in the JSON-LD", is_author=name == author)
        logo = document.tree.css_first(".md-logo[title]")  # Material's.
        return Stated(plain_text(logo.attrs.sget("title")), "the page header") if logo else Stated()

    @property
    def broken_json_ld(self) -> bool:
        return None in self.document.scripts

    def _stated(self, key: str, meta_name: str = "", in_post: str = "") -> list[StatedDate]:
        in_microdata = _properties(self._item, f'[itemprop~="{key}" i]') if self._item else []
        texts = [
            json_ld.text_of(self._article.get(key)),
            *self.document.meta(meta_name)[:1],
            *map(_value_of, in_microdata[:1]),
        ]
        stated = [*map(StatedDate, texts), StatedDate(in_post, by_material=True)]
        return [each for each in stated if each.text]

    @cached_property
    def _article(self) -> json_ld.Node:
        articles = json_ld.article_nodes(self.document.nodes)
        return _own_node(articles, self.document, self.headings, self.titles) if articles else {}

    @cached_property
    def _item(self) -> "LexborNode | None":
        return _own_item(self.document)


def _own_node(
    articles: list[json_ld.Node], document: Document, headings: list[str], titles: list[str]
) -> json_ld.Node:
    """The node that is about this page. The nodes of a listing are about other pages."""
    headlines = {letters(_headline(node, headings)) for node in articles} - {""}
    # A theme and a plugin may each describe the article, one with the site's name after the headline.
    shortest = min(headlines, key=len, default="")
    just_one = all(headline.startswith(shortest) for headline in headlines)

    def is_own(node: json_ld.Node) -> bool:
        url = json_ld.text_of(node.get("url") or node.get("mainEntityOfPage") or node.get("@id"), "@id")
        if url and not document.is_elsewhere(url):
            return True
        headline = letters(_headline(node, headings))
        if just_one:
            return not _names_a_neighbour(url, document) or any(
                headline in letters(text) for text in headings + titles
            )
        return not url and headline in map(letters, headings[:1])

    return max(filter(is_own, articles), key=lambda node: "datePublished" in node, default={})


def _names_a_neighbour(reference: str, document: Document) -> bool:
    """Whether it is another page of the site. Themes also put the home page or a placeholder here."""
    urls = document.resolve([reference]) if "/" in reference else []
    return any(host_of(url) == host_of(document.url) for url in urls) and not document.is_above(reference)


def _headline(node: json_ld.Node, shown: list[str]) -> str:
    """Some generators write the headline as HTML, and some as text. The page's headings tell which."""
    written = clean(json_ld.text_of(node.get("headline")))
    as_text = without_entities(written)
    return as_text if as_text in shown or not re.search(r"(?i)</[a-z]|<br", written) else plain_text(written)


def _own_item(document: Document) -> "LexborNode | None":
    """The microdata's dated article. A page with several is a listing, unless just one holds an H1."""
    dated = document.tree.css('[itemprop~="datePublished" i], [itemprop~="dateCreated" i]')
    items = {item.mem_id: item for tag in dated if (item := _article_of(tag, document))}
    found = [item for item in items.values() if not _is_teaser(item, document)]
    if len(found) > 1:
        found = [item for item in found if item.css_first("h1")]
    return found[0] if len(found) == 1 else None


def _article_of(tag: "LexborNode", document: Document) -> "LexborNode | None":
    """Many Hexo themes give the `<article>` no type, and say what the page is only in `og:type`."""
    item = _scope_of(tag)
    if item and _has_type(item, document):
        return item if _is_article(item) else None
    articles = (parent for parent in ancestors(tag) if parent.tag == "article")
    return next(articles, None) if document.kind == "article" else None


def _has_type(item: "LexborNode", document: Document) -> bool:
    """A theme may put the page's own address where the type belongs, and that is no type."""
    kind = item.attrs.sget("itemtype")
    return bool(kind) and not any(same_page(url, document.url) for url in document.resolve([kind]))


def _value_of(tag: "LexborNode") -> str:
    return clean(tag.attrs.sget("datetime") or tag.attrs.sget("content") or tag.text())


def _scope_of(node: "LexborNode") -> "LexborNode | None":
    return next((parent for parent in ancestors(node) if "itemscope" in parent.attrs), None)


def _properties(item: "LexborNode", selector: str) -> "list[LexborNode]":
    """The item's own properties. Those of an item inside it, such as its author, are left out."""
    inner = {node.mem_id for node in item.css("[itemscope]")} - {item.mem_id}
    return [tag for tag in item.css(selector) if (_scope_of(tag) or item).mem_id not in inner]


def _is_article(item: "LexborNode") -> bool:
    return json_ld.is_article_type(item.attrs.sget("itemtype"))


def _is_teaser(item: "LexborNode", document: Document) -> bool:
    """Whether the item stands for another page: it is part of a list, or its headline leads away."""
    outer = _scope_of(item)
    if outer and (_is_article(outer) or outer.attrs.sget("itemtype").endswith(("ItemList", "ListItem"))):
        return True
    # A listing may hold a whole story, H1s and all, under a linked H2.
    heading = item.css_first('[itemprop~="headline"], h1, h2:has([itemprop~="url"])')
    if heading and item.css_first("h1"):
        return document.is_elsewhere(link_of(heading))
    links = [link.attrs.sget("href") for link in _properties(item, '[itemprop~="url"][href]')]
    return any(map(document.is_elsewhere, [link_of(heading or item.css_first("h2, h3, h4") or item), *links]))


def _read_post(document: Document) -> Post | None:
    content = document.tree.css_first(".md-content--post")
    if not content:
        return None
    # Only the first list of the sidebar is about the post. The second holds related links.
    sidebar = content.css_first(".md-post__meta")
    details = sidebar.css("time, a") if sidebar else []
    times = [node.attrs.sget("datetime") for node in details if node.tag == "time"]
    text = content.css_first(".md-content__inner")
    heading, opens_the_text = first_h1(text)
    return Post(
        # Material shows no title above a post whose sections are H1s.
        headline=heading if opens_the_text else "",
        created="".join(times[:1]),
        updated="".join(times[1:2]),
        categories=[visible_text(node) for node in details if node.tag == "a"],
        tags=[visible_text(node) for node in content.css(".md-tag")],
    )
