"""What a program tells the core about its site and its articles, and the verdicts that articles get."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo
from enum import StrEnum
from typing import NamedTuple

from ..pages.document import Page
from ..values.urls import path_of, site_root


class Verdict(StrEnum):
    """Where several verdicts apply to an article, it gets the earliest one in this list."""

    LISTED = "listed"
    EXPIRED = "expired"
    FUTURE = "future"
    DRAFT = "draft"
    UNDATED = "undated"
    OPTED_OUT = "opted-out"
    FILTERED = "filtered"
    PROTECTED = "protected"
    NOINDEX = "noindex"
    CANONICAL_ELSEWHERE = "canonical-elsewhere"
    NO_PAGE = "no-page"
    BLOCKED = "blocked"
    DUPLICATE = "duplicate"
    BAD_DATE = "bad-date"
    BAD_LANGUAGE = "bad-language"
    BAD_TITLE = "bad-title"
    BAD_FRONT_MATTER = "bad-front-matter"


class LeftOut(NamedTuple):
    """A reason not to list an article, such as `LeftOut(Verdict.DRAFT, "it is hidden")`.

    `detail` tells an editor what to change. Set `warns` only for a mistake, because a warning fails a
    strict build.
    """

    verdict: Verdict
    detail: str
    warns: bool = False

    def adding(self, clause: str) -> "LeftOut":
        return self._replace(detail=self.detail + clause)


class Author(NamedTuple):
    """`url` is the author's own page. It may be relative to the site's URL."""

    name: str
    url: str | None = None
    is_organization: bool = False


@dataclass(frozen=True)
class Article:
    """What is known of one article. Only the first three fields are required.

    url, image: absolute, or relative to the site's URL. They need not be encoded.
    title: plain text.
    published, updated: a date, a datetime, or the text that the author wrote.
    source: its path below the content folder, with slashes, for path rules and reports.
    page: its built file, which is read for `noindex`, canonical links and redirects, and gets our tags.
    news_sitemap: False leaves it out, and True overrides `include` and `exclude`.
    robots, canonicals: what its front matter asks for. `robots` is like `[("googlebot-news", "noindex")]`.
    left_out: reasons not to list it that only the generator knows.
    not_news: why it is `filtered`, unless `include` or `news_sitemap` asks for it.
    page_source: the other source that the page at its URL was built from, if there is one.
    site_name, timezone: its own, if they differ from the site's.
    authors, schema_type: for the markup. With no kind of Article as its type, the page gets no JSON-LD.
    text_html: its own text, for the test of whether it is English, and for a picture if none is named.
    image_as_written: the author's spelling of `image`, for a note if there is no such file.
    """

    url: str
    title: str
    published: date | str
    language: str | None = None
    tags: Sequence[str] = ()
    categories: Sequence[str] = ()
    updated: date | str | None = None
    authors: Sequence[Author | str] = ()
    image: str | None = None
    source: str = ""
    page: str | os.PathLike[str] | Page | None = None  # An adapter that has read the page passes the `Page`.
    news_sitemap: bool | None = None
    robots: Sequence[tuple[str, str]] = ()
    canonicals: Sequence[str] = ()
    left_out: Sequence[LeftOut] = ()
    not_news: str = ""
    page_source: str = ""
    site_name: str | None = None
    timezone: tzinfo | None = None
    schema_type: str | None = "NewsArticle"
    text_html: str = ""
    image_as_written: str = ""

    @property
    def file(self) -> str:
        """The path of its built page. It is empty if that is not known."""
        return self.page.file if isinstance(self.page, Page) else os.fspath(self.page or "")


@dataclass(frozen=True)
class Site:
    """The site that the articles belong to. An option wins over the field of the same meaning.

    timezone: the zone of dates that have no offset.
    folder: the built site, with its robots.txt and its home page.
    content_folder: the name of the folder that holds the sources, such as "content", for messages.
    public_url: where the site will be, while `url` is a preview's address.
    links_robots_txt: the generator itself links the output's robots.txt to its source, so we may replace it.
    earlier_robots_txt: that file before the generator replaced it, so our other sitemaps keep their lines.
    nothing_scheduled: no story waits for its date, apart from those among the articles. The sitemap can then
        say how long it stays right, which `refresh` and `up-to-date` need.
    setting_names: what messages call each setting, as in {"url": "SITEURL"}. An empty name means none.
    """

    url: str
    name: str = ""
    language: str | None = None
    timezone: tzinfo | None = None
    folder: str | os.PathLike[str] | None = None
    content_folder: str = ""
    public_url: str | None = None
    links_robots_txt: bool = False
    earlier_robots_txt: bytes = b""
    nothing_scheduled: bool = False
    setting_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_at_root(self) -> bool:
        """Google reads robots.txt, and takes a site's name, only at the root of a host."""
        return (root := site_root(self.url)) is not None and path_of(root) == "/"

    def setting_name(self, key: str) -> str:
        of_the_site = {"url": "the site's URL", "site_language": "the site's language"}
        return self.setting_names.get(key, of_the_site.get(key, f"the option {key}"))
