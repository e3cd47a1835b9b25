"""What a built page says about its article: JSON-LD, Open Graph, microdata and Material's layout."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from ..values.dates import is_stamped_utc, read_date
from ..values.errors import BadValue
from ..values.html import ancestors, first_h1, item_of, link_of, plain_text, visible_text, without_entities
from ..values.text import clean, letters
from .document import Document
from .headings import h1s, own_time, times_in_article
from .json_ld import Node, is_article_type, text_of

FIRST_YEAR = 1900
_MAX_PUBLISHERS = 20
# A year at the start, as in `1404-12-19`, or after a month's name, as in `Tue, 19 Dec 1404`.
_YEAR = re.compile(r"(?:(?:\w+, *)?\d\d? \w+ )?(\d{4})(?!\d)")


def is_no_date(text: str) -> bool:
    """Whether its year is too early to be meant.

    Hugo gives the year 1 to a page that has no date, and a Persian date looks like 1404-12-19.
    """
    year = _YEAR.match(text)
    return int(year[1]) < FIRST_YEAR if year else "0001" in text.split()


class Stated(NamedTuple):
    """The site's name, address or language, and where it was found, in words for the user."""

    text: str = ""
    where: str = ""
    is_author: bool = False  # Some themes give the author's name as the publisher's.


class Post:
    """A post of Material's or Zensical's blog, which has no other metadata."""

    def __init__(self, content: LexborNode) -> None:
        # Only the first list of the sidebar is about the post. The second holds related links.
        sidebar = content.css_first(".md-post__meta")
        times = (tag.attrs.sget("datetime") for tag in (sidebar.css("time") if sidebar else ()))
        self.created, self.updated = next(times, ""), next(times, "")
        self.categories = [visible_text(link) for link in sidebar.css("a")] if sidebar else []
        self.tags = [visible_text(tag) for tag in content.css(".md-tag")]
        heading, opens_the_text = first_h1(content.css_first(".md-content__inner"))
        # Material shows no title above a post whose sections are H1s.
        self.headline = heading if opens_the_text else ""


class Metadata:
    """Whatever the page does not state is empty. A date that cannot be read is left out."""

    def __init__(self, document: Document, zone: tzinfo | None = None) -> None:
        """`zone` is the one that the user gave."""
        self.document, self._zone, self.is_website = document, zone, document.kind == "website"
        self.post = Post(content) if (content := document.tree.css_first(".md-content--post")) else None
        tag = document.tree.css_first("title:not(svg title)")
        self.title = clean(tag.text()) if tag else ""
        # A theme and a plugin may each write an `og:title`.
        self.titles = [text for text in (*map(clean, document.meta("og:title")[:2]), self.title) if text]

    @property
    def dates(self) -> list[date]:
        """The dates of publication. Only a page that describes itself as an article has any."""
        return self._read(self._published) + self._read_in_post(self.post.created if self.post else "")

    @property
    def bad_date(self) -> str:
        """The date of publication as it is written, if none can be read."""
        if self.dates:
            return ""
        written = [*self._published, self.post.created if self.post else ""]
        if self.is_article and not self.weak_dates and not self.is_website:
            written.append(own_time(self.document))
        return next((text for text in written if text and not is_no_date(text)), "")

    @property
    def updates(self) -> list[date]:
        stated = self._read(self._stated("dateModified", "article:modified_time"))
        return stated + self._read_in_post(self.post.updated if self.post else "")

    @property
    def weak_dates(self) -> list[date]:
        """`dateCreated`, and the page's own `<time>`. Neither says that it is the date of publication."""
        return self._read([*self._stated("dateCreated"), "" if self.is_website else own_time(self.document)])

    @property
    def doubtful_dates(self) -> list[date]:
        """Those that may be the page's own, but are too unsure to list it by. They only earn it a line."""
        document = self.document
        nodes = (node for node in document.json_ld.nodes if not _names_a_neighbour(_url_of(node), document))
        texts = [text_of(node.get("datePublished")) for node in nodes]
        # Hugo's own template writes microdata that belongs to no item.
        texts += (tag.attrs.sget("content") for tag in document.tree.css('head > [itemprop="datePublished"]'))
        if self.is_website:
            texts.append(own_time(document))
        elif self.is_article:
            _, times = times_in_article(document)
            texts += (time.attrs.sget("datetime") for time in times)
        return self._read(texts)

    @cached_property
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
    def name(self) -> Stated:
        document = self.document
        if (names := document.meta("og:site_name")) and "://" not in names[0]:
            return Stated(without_entities(names[0]), "og:site_name")
        for node in (self._article, *document.json_ld.nodes[:_MAX_PUBLISHERS]):
            name = text_of(node.get("publisher"), "name", document.json_ld.by_id)
            if name and "://" not in name:
                author = text_of(node.get("author"), "name", document.json_ld.by_id)
                return Stated(plain_text(name), "the publisher in the JSON-LD", is_author=name == author)
        logo = document.tree.css_first(".md-logo[title]")  # Material's.
        return Stated(plain_text(logo.attrs.sget("title")), "the page header") if logo else Stated()

    @cached_property
    def _published(self) -> list[str]:
        return self._stated("datePublished", "article:published_time")

    def _stated(self, key: str, meta_name: str = "") -> list[str]:
        """A property's text in the JSON-LD, in a meta tag, and in the microdata."""
        texts = [text_of(self._article.get(key)), *self.document.meta(meta_name, "og:" + meta_name)[:1]]
        for tag in _properties(self._item, f'[itemprop~="{key}" i]')[:1] if self._item else ():
            texts.append(clean(tag.attrs.sget("datetime") or tag.attrs.sget("content") or tag.text()))
        return texts

    def _read(self, texts: Iterable[str]) -> list[date]:
        values = []
        for text in filter(None, texts):
            with suppress(BadValue):
                values.append(read_date(text, self._zone))
        return [value for value in values if value.year >= FIRST_YEAR]

    def _read_in_post(self, text: str) -> list[date]:
        """Material prints `08:00` and `08:00Z` alike. If the user gave a zone, we assume `08:00`."""
        values = self._read([text])
        if self._zone and values and isinstance(value := values[0], datetime) and is_stamped_utc(value):
            return [value.replace(tzinfo=None if value.time() == time() else self._zone)]
        return values

    @cached_property
    def _article(self) -> Node:
        articles = self.document.json_ld.articles
        return _own_node(articles, self.document, self.headings, self.titles) if articles else {}

    @cached_property
    def _item(self) -> LexborNode | None:
        return _own_item(self.document)


def _own_node(articles: list[Node], document: Document, headings: list[str], titles: list[str]) -> Node:
    """The node that is about this page. The nodes of a listing are about other pages."""
    headlines = {letters(_headline(node, headings)) for node in articles} - {""}
    # A theme and a plugin may each describe the article, one with the site's name after the headline.
    shortest = min(headlines, key=len, default="")
    just_one = all(headline.startswith(shortest) for headline in headlines)

    def is_own(node: Node) -> bool:
        url = _url_of(node)
        if url and not document.is_elsewhere(url):
            return True
        headline = letters(_headline(node, headings))
        if just_one:
            return not _names_a_neighbour(url, document) or any(
                headline in letters(text) for text in headings + titles
            )
        return not url and headline in map(letters, headings[:1])

    return max(filter(is_own, articles), key=lambda node: "datePublished" in node, default={})


def _url_of(node: Node) -> str:
    return text_of(node.get("url") or node.get("mainEntityOfPage") or node.get("@id"), "@id")


def _names_a_neighbour(reference: str, document: Document) -> bool:
    """Whether it is another page of the site. Themes also put the home page or a placeholder here."""
    return "/" in reference and document.is_neighbour(reference) and not document.is_above(reference)


def _headline(node: Node, shown: list[str]) -> str:
    """Some generators write the headline as HTML, and some as text. The page's headings tell which."""
    written = clean(text_of(node.get("headline")))
    as_text = without_entities(written)
    return as_text if as_text in shown or not re.search(r"(?i)</[a-z]|<br", written) else plain_text(written)


def _own_item(document: Document) -> LexborNode | None:
    """The microdata's dated article. A page with several is a listing, unless just one holds an H1."""
    dated = document.tree.css('[itemprop~="datePublished" i], [itemprop~="dateCreated" i]')
    items = {item.mem_id: item for tag in dated if (item := _article_of(tag, document))}
    found = [item for item in items.values() if not _is_teaser(item, document)]
    if len(found) > 1:
        found = [item for item in found if item.css_first("h1")]
    return found[0] if len(found) == 1 else None


def _article_of(tag: LexborNode, document: Document) -> LexborNode | None:
    """Many Hexo themes give the `<article>` no type, and say what the page is only in `og:type`."""
    item = item_of(tag)
    if item and item.attrs.sget("itemtype"):
        return item if _is_article(item) else None
    articles = (parent for parent in ancestors(tag) if parent.tag == "article")
    return next(articles, None) if document.kind == "article" else None


def _properties(item: LexborNode, selector: str) -> list[LexborNode]:
    """The item's own properties. Those of an item inside it, such as its author, are left out."""
    inner = {node.mem_id for node in item.css("[itemscope]")} - {item.mem_id}
    return [tag for tag in item.css(selector) if (item_of(tag) or item).mem_id not in inner]


def _is_article(item: LexborNode) -> bool:
    return is_article_type(item.attrs.sget("itemtype"))


def _is_teaser(item: LexborNode, document: Document) -> bool:
    """Whether the item stands for another page: it is part of a list, or its headline leads away."""
    outer = item_of(item)
    if outer and (_is_article(outer) or outer.attrs.sget("itemtype").endswith(("ItemList", "ListItem"))):
        return True
    # A listing may hold a whole story, H1s and all, under a linked H2.
    heading = item.css_first('[itemprop~="headline"], h1, h2:has([itemprop~="url"])')
    if heading and item.css_first("h1"):
        return document.is_elsewhere(link_of(heading))
    links = [link.attrs.sget("href") for link in _properties(item, '[itemprop~="url"][href]')]
    return any(map(document.is_elsewhere, [link_of(heading or item.css_first("h2, h3, h4") or item), *links]))
