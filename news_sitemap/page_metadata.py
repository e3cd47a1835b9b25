"""What a built page says about its article: JSON-LD, Open Graph, microdata and Material's layout."""

from typing import TYPE_CHECKING, NamedTuple

from . import json_ld
from .markup import plain_text, visible_text
from .pages import Document
from .text import clean

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_MAX_HEADINGS = 200


class StatedDate(NamedTuple):
    text: str
    by_material: bool = False


class Metadata(NamedTuple):
    dates: list[StatedDate]  # Of publication, and only where the page is an article.
    headline: str  # JSON-LD's.
    h1s: list[str]
    titles: list[str]  # og:title, then <title>.
    site_name: str
    language: str
    categories: list[str]
    tags: list[str]
    by_jekyll: bool


def read_metadata(document: Document) -> Metadata:
    tree = document.tree
    article = _json_ld_article(document)
    post_time = tree.css_first(".md-content--post .md-post__meta time")
    stated = [
        StatedDate(json_ld.text_of(article.get("datePublished"))),
        *map(StatedDate, document.meta("article:published_time")[:1]),
        StatedDate(_microdata_date(document)),
        StatedDate(post_time.attrs.sget("datetime") if post_time else "", by_material=True),
    ]
    # Only the first list of a post's sidebar is its own. The second holds related links.
    sidebar = tree.css_first(".md-content--post .md-post__meta")
    return Metadata(
        dates=[date for date in stated if date.text],
        headline=plain_text(json_ld.text_of(article.get("headline"))),
        h1s=[visible_text(h1) for h1 in tree.tags("h1")[:_MAX_HEADINGS] if not _links_away(h1, document)],
        titles=[*map(clean, document.meta("og:title")), *_texts(tree.css("title:not(svg title)")[:1])],
        site_name=_site_name(document, article),
        language=(document.html.get("lang") or document.html.get("xml:lang") or "").strip(),
        categories=document.meta("article:section") + _texts(sidebar.css("a") if sidebar else []),
        tags=document.meta("article:tag") + _texts(tree.css(".md-tags .md-tag")),
        by_jekyll=any(text.lower().startswith("jekyll") for text in document.meta("generator")),
    )


def all_headings(document: Document) -> list[str]:
    return _texts(document.tree.css("h1, h2, h3, h4, h5, h6")[:_MAX_HEADINGS])


def _texts(nodes: "list[LexborNode]") -> list[str]:
    return [visible_text(node) for node in nodes]


def _site_name(document: Document, article: json_ld.Node) -> str:
    if names := document.meta("og:site_name"):
        return clean(names[0])
    for node in (article, *document.nodes):
        name = json_ld.text_of(node.get("publisher"), "name", document.nodes)
        if name and "://" not in name:
            return plain_text(name)
    logo = document.tree.css_first(".md-logo[title]")
    return plain_text(logo.attrs.sget("title")) if logo else ""


def _json_ld_article(document: Document) -> json_ld.Node:
    """Several articles with different headlines make a listing, unless one of them is this page."""
    articles = json_ld.article_nodes(document.nodes)
    if len({json_ld.text_of(node.get("headline")) for node in articles} - {""}) > 1:
        articles = [
            node
            for node in articles
            if (url := json_ld.text_of(node.get("url") or node.get("mainEntityOfPage"), "@id"))
            and not document.is_elsewhere(url)
        ]
    return max(articles, key=lambda node: "datePublished" in node, default={})


def _microdata_date(document: Document) -> str:
    dated: dict[int, tuple[LexborNode, str]] = {}
    for tag in document.tree.css('[itemprop~="datePublished" i]'):
        item = _scope_of(tag)
        if item and item.mem_id not in dated and _is_article(item) and not _is_teaser(item, document):
            dated[item.mem_id] = item, tag.attrs.sget("datetime") or tag.attrs.sget("content") or tag.text()
    found = list(dated.values())
    if len(found) > 1:
        found = [(item, date) for item, date in found if item.css_first("h1")]
    return clean(found[0][1]) if len(found) == 1 else ""


def _scope_of(node: "LexborNode") -> "LexborNode | None":
    parent = node.parent
    while parent and parent.is_element_node:
        if "itemscope" in parent.attrs:
            return parent
        parent = parent.parent
    return None


def _is_article(item: "LexborNode") -> bool:
    return json_ld.is_article_type(item.attrs.sget("itemtype"))


def _is_teaser(item: "LexborNode", document: Document) -> bool:
    outer = _scope_of(item)
    if outer and (_is_article(outer) or outer.attrs.sget("itemtype").endswith(("ItemList", "ListItem"))):
        return True
    heading = item.css_first("h1") or item.css_first('[itemprop~="headline"], h2, h3, h4')
    return bool(heading and _links_away(heading, document))


def _links_away(heading: "LexborNode", document: Document) -> bool:
    """Whether all of a heading is a link to another page, as a masthead's or a teaser's is."""
    parent = heading.parent
    link = parent if parent and parent.tag == "a" else heading.css_first("a[href]")
    whole = link is not None and clean(heading.text()) in clean(link.text())
    return bool(link and whole and document.is_elsewhere(link.attrs.sget("href")))
