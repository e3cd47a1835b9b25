"""HTML as a tree, and as the text that a reader sees."""

import re
from typing import TYPE_CHECKING

from .text import clean

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = 'script, style, svg, rt, rp, [hidden], .headerlink, .footnote-ref, a[href^="#fn"]'


def parse_html(html: str | bytes) -> "LexborHTMLParser":
    """Bytes are read in the encoding that they declare."""
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(html, encoding=True)


def plain_text(html: str) -> str:
    """A fragment's text, with tags and entities resolved once."""
    html = clean(html)
    if "<" not in html and "&" not in html:
        return html
    # A parser would drop the rest of `a<b`, as a tag that never ends.
    body = parse_html("<body>" + re.sub(r"<(?![^<>]*>)", "&lt;", html)).body
    return visible_text(body) if body else ""


def visible_text(node: "LexborNode") -> str:
    """An element's text, less permalinks, footnote marks and whatever is not shown."""
    if next(node.iter(), None) is None:
        return clean(node.text())
    node = node.clone()
    # Backwards, so that an element goes before the one that holds it.
    for unseen in reversed(node.css(_UNSEEN)):
        if unseen.mem_id != node.mem_id:
            unseen.decompose()
    for inner in reversed(node.css('br, img.twemoji, img.emojione, img.gemoji, a[href^="#"]')):
        if inner.tag == "br":
            inner.replace_with(" ")
        elif inner.tag == "img":
            inner.replace_with(inner.attrs.sget("alt"))
        elif not any(map(str.isalnum, inner.text())):
            inner.decompose()
    return clean(node.text())
