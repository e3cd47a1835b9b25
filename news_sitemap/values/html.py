"""HTML as a tree, and as the text that a reader sees."""

import re
from collections.abc import Iterator
from html import unescape
from typing import TYPE_CHECKING

from .text import clean

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_HIDDEN = '[hidden], [aria-hidden="true"], [style*="display:none"], [style*="display: none"]'
_UNSEEN = (
    f'{_HIDDEN}, script, style, svg, rt, rp, .headerlink, .footnote-ref, a[href^="#fn"], '
    '.sr-only, .visually-hidden, .material-icons, [class*="material-symbols"]'
)
_CODE = "pre, code, kbd, samp, script, style, textarea, svg, math, .highlight, .arithmatex, .math, .mermaid"
_NOT_PROSE = ("script", "style", "nav", "dialog", "noscript")


def parse_html(html: str) -> "LexborHTMLParser":
    """Parses as a browser that runs scripts does, so an image in `<noscript>` does not end the head."""
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(html, scripting=True)


def plain_text(html: str) -> str:
    """A fragment's text, with tags and entities resolved once."""
    html = clean(html)
    if "<" not in html:
        return clean(unescape(html))
    # A parser would drop the rest of `a<b`, as a tag that never ends.
    body = parse_html("<body>" + re.sub(r"<(?![^<>]*>)", "&lt;", html)).body
    return visible_text(body) if body else ""


def text_without_code_or_tables(html: str) -> str:
    tree = parse_html("<body>" + html)
    for node in reversed(tree.css(f"{_CODE}, table")):  # These seldom hold sentences that show a language.
        node.decompose()
    return tree.text(separator=" ")


def without_entities(text: str) -> str:
    """Resolves the entities in text that is not HTML, so `<dialog>` and `R&notes` stay as they are."""
    return clean(re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), text))


def visible_text(node: "LexborNode") -> str:
    """An element's text, less permalinks, footnote marks and whatever is not shown."""
    if next(node.iter(), None) is None:
        return clean(node.text())
    node = node.clone()
    # Backwards, so that an element goes before the one that holds it.
    for unseen in reversed(node.css(_UNSEEN)):
        if unseen.mem_id != node.mem_id:
            unseen.decompose()
    for inner in reversed(node.css('br, div, p, img.twemoji, img.emojione, img.gemoji, a[href*="#"]')):
        if inner.tag == "br":
            inner.replace_with(" ")
        elif inner.tag in ("div", "p"):
            if inner.mem_id != node.mem_id:
                inner.insert_before(" ")
                inner.insert_after(" ")
        elif inner.tag == "img":
            inner.replace_with(inner.attrs.sget("alt"))
        elif not any(map(str.isalnum, inner.text())):
            inner.decompose()
    return clean(node.text())


def ancestors(node: "LexborNode") -> Iterator["LexborNode"]:
    parent = node.parent
    while parent and parent.is_element_node:
        yield parent
        parent = parent.parent


def item_of(node: "LexborNode") -> "LexborNode | None":
    """The item of microdata that holds the node."""
    return next((parent for parent in ancestors(node) if "itemscope" in parent.attrs), None)


def is_prose(node: "LexborNode") -> bool:
    """Whether it is shown as part of the page's own text."""
    elements = [node, *ancestors(node)] if node.is_element_node else ancestors(node)
    return not any(element.tag in _NOT_PROSE or "hidden" in element.attrs for element in elements)


def first_h1(content: "LexborNode | None") -> tuple[str, bool]:
    """Its text, and whether it opens the content: no other text comes before it."""
    opens = True
    for node in content.traverse(include_text=True) if content else ():
        if node.tag == "h1" and (text := visible_text(node)):
            return text, opens
        if opens and (node.text_content or "").strip():
            opens = not is_prose(node)
    return "", False


def first_heading(html: str) -> tuple[str, bool]:
    """The HTML inside a fragment's first H1, and whether that heading comes before all other text."""
    # Most pages open with their H1, so the rest of them need not be parsed.
    if opening := re.match(r"(?s)\s*<h1(?: id=[^ >]*)?>([^\s<].*?)</h1>", html):
        return opening[1], True
    text, opens = first_h1(parse_html("<body>" + html).body)
    return text.replace("&", "&amp;").replace("<", "&lt;"), opens


def link_of(heading: "LexborNode") -> str:
    """Where a heading leads, if all of it is a link, as a masthead's or a teaser's is."""
    around = (parent for parent in ancestors(heading) if parent.tag == "a")
    link = next(around, heading.css_first("a"))
    return link.attrs.sget("href") if link and clean(heading.text()) in clean(link.text()) else ""
