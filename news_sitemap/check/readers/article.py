"""What the rules of `--pages` need to know of a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from ...pages import json_ld
from ...pages.document import Pointer
from ...pages.headings import top_headings
from ...pages.metadata import Metadata
from ...pages.robots import CRAWLERS, RobotsTxt, forbids_indexing
from ...values.errors import BadValue
from ...values.text import letters
from ...values.urls import same_page
from .sitemap import NewsTags
from .source import Location, Source, Unreadable

# In `X-Robots-Tag`, any other word before a colon is a crawler's name.
_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_AUTHOR = '[rel~="author" i], [itemprop~="author" i]'


class MarkupDates(NamedTuple):
    """The dates of one Article in the JSON-LD, as they are written."""

    published: str
    modified: str


class ArticlePage(NamedTuple):
    url: str
    noindex: str  # The tag or the header that keeps the page out of Google, if there is one.
    preview_sizes: list[str]  # The value of each `max-image-preview` rule.
    redirects: list[Pointer]
    canonicals: list[Pointer]
    has_own_text: bool  # False for a page that is encrypted, or that only redirects.
    headlines: list[str]  # The JSON-LD's, and the headings that could be the headline.
    titles: list[str]  # `og:title` and `<title>`, which may have a label.
    dates: list[date]  # Of publication.
    weak_dates: list[date]  # Its `dateCreated` and its own `<time>`.
    markup_dates: list[MarkupDates]
    language: str
    site_name: str
    has_author: bool
    has_image: bool
    has_broken_json_ld: bool

    @property
    def elsewhere(self) -> Pointer | None:
        """Its first statement that the real page is another one."""
        return next(
            (each for each in self.redirects + self.canonicals if not same_page(each.url, self.url)), None
        )


@dataclass
class Visit:
    """One URL of a sitemap, and what was found there."""

    at: Location
    url: str
    news: NewsTags | None
    images: list[str]  # Only those on the site's own host.
    page: ArticlePage | None = None
    failure: Unreadable | None = None  # Why there is no page.
    missing_images: Sequence[str] = ()


class Story(NamedTuple):
    """A news entry, the page that it leads to, and what the rest of the site says about it."""

    at: Location
    news: NewsTags
    page: ArticlePage
    home_language: str
    feed_titles: list[str]
    feed_dates: list[date]


class Unlisted(NamedTuple):
    """A fresh story of a feed that has no entry."""

    feed: str
    age: float  # In seconds.
    page: ArticlePage


@dataclass
class Pages:
    """All that `--pages` reads."""

    robots_txt: RobotsTxt = field(default_factory=RobotsTxt)
    visits: Sequence[Visit] = ()
    stories: Sequence[Story] = ()
    unlisted: Sequence[Unlisted] = ()


def read_article(source: Source, url: str, name: str, now: float) -> ArticlePage:
    """`name` is the publication's, which tells a masthead from a headline. Raises `Unreadable`."""
    served = source.get(url)
    try:
        document = served.document(url)
    except BadValue as error:
        raise Unreadable(str(error)) from None
    page, metadata = document.page(), Metadata(document)
    articles = document.json_ld.articles
    headers = [rules for header in served.robots_headers if (rules := _rules_for_google(header))]
    forbidding = (f"X-Robots-Tag: {rules}" for rules in headers if forbids_indexing(rules, now))
    all_rules = ",".join(document.meta(*CRAWLERS) + headers).lower()
    redirects = [Pointer("the server redirects to", served.redirected_to)] if served.redirected_to else []
    canonicals = [Pointer("the page's canonical link is", each) for each in page.canonicals]
    canonicals += [
        Pointer("the canonical Link header is", each) for each in document.resolve(served.canonicals)
    ]
    headings = top_headings(document, {letters(name), letters(metadata.name.text)})
    authors = (json_ld.text_of(node.get("author"), "name", document.json_ld.by_id) for node in articles)
    return ArticlePage(
        url=url,
        noindex=page.noindex(now) or next(forbidding, ""),
        preview_sizes=re.findall(r"max-image-preview\s*:\s*(\w+)", all_rules),
        redirects=redirects + [Pointer("the page redirects to", each) for each in page.redirects],
        canonicals=canonicals,
        has_own_text=not page.encrypted and not any(map(document.is_elsewhere, page.redirects)),
        headlines=[text for text in (metadata.headline, *metadata.headings, *headings) if text],
        titles=metadata.titles,
        dates=metadata.dates,
        weak_dates=metadata.weak_dates,
        markup_dates=[
            MarkupDates(json_ld.text_of(node.get("datePublished")), json_ld.text_of(node.get("dateModified")))
            for node in articles
        ],
        language=page.language,
        site_name=metadata.name.text,
        has_author=bool(
            any(authors) or document.meta("author", "article:author") or document.tree.css_first(_AUTHOR)
        ),
        has_image=bool(document.images() or document.tree.css_first('[itemprop~="image" i]')),
        has_broken_json_ld=document.json_ld.is_broken,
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
