"""What the page rules need to know of a page. This is the checker's only use of `pages.metadata`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from ...pages import json_ld
from ...pages.document import Document, Pointer
from ...pages.headings import top_headings
from ...pages.metadata import Metadata
from ...pages.robots import CRAWLERS, forbids_indexing
from ...values.dates import read_date
from ...values.errors import BadValue
from ...values.text import letters
from .source import Served, Source, Unreadable

# In `X-Robots-Tag`, any other word before a colon is a crawler's name.
_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_AUTHOR = '[rel~="author" i], [itemprop~="author" i]'


class ArticlePage(NamedTuple):
    noindex: str  # The tag or the header that keeps the page out of Google, if there is one.
    robots_rules: list[str]
    redirects: list[Pointer]
    canonicals: list[Pointer]
    has_own_text: bool  # False for a page that is encrypted, or that only redirects.
    headlines: list[str]  # The JSON-LD's, and the headings that could be the headline.
    titles: list[str]  # `og:title` and `<title>`, which may have a label.
    dates: list[date]  # Of publication.
    language: str
    site_name: str
    has_author: bool
    has_image: bool
    has_broken_json_ld: bool


def open_page(source: Source, url: str) -> tuple[Document, Served]:
    """Raises `Unreadable`."""
    served = source.get(url)
    try:
        return Document(served.body, served.redirected_to or url, served.content_type), served
    except BadValue as error:
        raise Unreadable(str(error)) from None


def read_article(source: Source, url: str, name: str, now: float) -> ArticlePage:
    """`name` is the publication's, which tells a masthead from a headline. Raises `Unreadable`."""
    document, served = open_page(source, url)
    page, metadata = document.page(), Metadata(document)
    headers = [rules for header in served.robots_headers if (rules := _rules_for_google(header))]
    forbidding = (f"X-Robots-Tag: {rules}" for rules in headers if forbids_indexing(rules, now))
    redirects = [Pointer("the server redirects to", served.redirected_to)] if served.redirected_to else []
    canonicals = [Pointer("the page's canonical link is", each) for each in page.canonicals]
    headings = top_headings(document, {letters(name), letters(metadata.name.text)})
    return ArticlePage(
        noindex=page.noindex(now) or next(forbidding, ""),
        robots_rules=[rules for _, rules in page.robots] + headers,
        redirects=redirects + [Pointer("the page redirects to", each) for each in page.redirects],
        canonicals=canonicals
        + [Pointer("the canonical Link header is", each) for each in document.resolve(served.canonicals)],
        has_own_text=not page.encrypted and not any(map(document.is_elsewhere, page.redirects)),
        headlines=[text for text in (metadata.headline, *metadata.headings, *headings) if text],
        titles=[text for text in metadata.titles if text],
        dates=list(_readable_dates([stated.text for stated in metadata.dates])),
        language=page.language,
        site_name=metadata.name.text,
        has_author=_has_author(document),
        has_image=bool(document.image() or document.tree.css_first('[itemprop~="image" i]')),
        has_broken_json_ld=metadata.broken_json_ld,
    )


def _rules_for_google(header: str) -> str:
    """In `otherbot: noindex, nofollow`, the crawler's name applies to all the rules after it."""
    crawler, kept = "robots", []
    for rule in header.split(","):
        name, colon, rest = (part.strip() for part in rule.partition(":"))
        if colon and re.fullmatch(r"[\w-]+", name) and name.lower() not in _RULES_WITH_VALUES:
            crawler, rule = name.lower(), rest
        if crawler in CRAWLERS:
            kept.append(rule.strip())
    return ", ".join(kept)


def _readable_dates(texts: list[str]) -> Iterator[date]:
    for text in texts:
        with suppress(BadValue):
            yield read_date(text)


def _has_author(document: Document) -> bool:
    authors = (node.get("author") for node in json_ld.article_nodes(document.nodes))
    return bool(
        any(json_ld.text_of(author, "name", document.named_nodes) for author in authors)
        or document.meta("author", "article:author")
        or document.tree.css_first(_AUTHOR)
    )
