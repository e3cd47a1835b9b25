"""Tells what an author wrote from what the theme added, in a page that Zensical has built."""

import re
from html import unescape
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from ..pages.document import Document
from ..values.html import visible_text
from ..values.text import letters

_CONTENT = (".md-content__inner", '[role="main"]', "main", "body")
_ADDED_BY_THEME = ".md-tags, .md-content__button, .md-source-file, .md-feedback"
_CODE = r"```(?:[^`]|`(?!``))*+```|`[^`\n]*+`"
# A heading in any of its three forms, a snippet, or a macro.
_MAY_MAKE_AN_H1 = r"(?m)^[ \t>]*+(?:#(?!#)|=++[ \t]*$)|<h1|--8<--|\{[{%]"


def content_and_title(document: Document, markdown: str) -> tuple[str, str]:
    """The HTML that the Markdown became, and the title that the generator gave the page."""
    content = next(filter(None, map(document.tree.css_first, _CONTENT)), None)
    if not content:
        return "", ""
    heading, markdown = opening_heading(markdown), re.sub(_CODE, "", markdown)
    with_plain_links = unquote(unescape(markdown))
    for added in reversed(content.css(_ADDED_BY_THEME)):
        added.decompose()
    for picture in content.css("img"):
        if "emoji" in picture.attrs.sget("class"):
            picture.attrs["aria-hidden"] = "false"  # Zensical hides it, but readers still see it.
        elif unquote(picture.attrs.sget("src")).rpartition("/")[2] not in with_plain_links:
            picture.decompose()  # A template added it, as with a banner.
    by_theme = _headings_by_theme(content, markdown, heading or "")
    title = by_theme[-1] if by_theme else document.tree.css_first('[data-md-component="header-topic"]')
    title_html = title.inner_html if title else ""
    for added in reversed(by_theme):
        added.decompose()
    return content.inner_html or "", title_html or ""


def is_listing(document: Document) -> bool:
    return document.tree.css_first(".md-post--excerpt") is not None


def opening_heading(markdown: str) -> str | None:
    """The text of a `# ` heading on the first line, as it is written."""
    line = re.match(r"\s*# (.*)", markdown)
    return line[1].lstrip("# ").strip() if line else None


def _headings_by_theme(content: LexborNode, markdown: str, own_heading: str) -> list[LexborNode]:
    """The theme adds an H1 to a text that has none, and a template may add another above it."""
    headings = content.css("h1")
    if not re.search(_MAY_MAKE_AN_H1, markdown):
        return headings
    texts = [letters(visible_text(heading)) for heading in headings]
    own = letters(re.sub(r"\]\([^()]*\)", "", own_heading))  # A link's address is not shown.
    if own and own in texts:
        return headings[: texts.index(own)]
    # Markdown's own have an id, unless the author wrote them as HTML.
    return [] if "<h1" in markdown else content.css("h1:not([id])")
