"""What the rules are given to judge besides a sitemap: a page, its entry, and the site as a whole."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from ...pages.robots_txt import RobotsTxt
from ...values.errors import BadValue
from .site_reader import Failure, Location
from .sitemap import NewsTags, Sitemap

if TYPE_CHECKING:  # Only `--pages` needs the parser of HTML.
    from .article import ArticlePage


@dataclass
class Visit:
    """One URL of a sitemap, and what was found there."""

    at: Location
    url: str
    news: NewsTags | None
    images: list[str]  # Only those on the site's own host.
    page: "ArticlePage | None" = None
    failure: BadValue | None = None  # Why there is no page.
    missing_images: Sequence[str] = ()


VisitProgress = Callable[[Iterable[Visit], int], Iterable[Visit]]


class ListedArticle(NamedTuple):
    """A news entry, the page that it leads to, and what the rest of the site says about it."""

    at: Location
    news: NewsTags
    page: "ArticlePage"
    headlines: list[str]  # Those that the entry may have.
    home_language: str
    feed_titles: list[str]
    feed_dates: list[date]


class Unlisted(NamedTuple):
    """A fresh story of a feed that has no entry."""

    feed: str
    age: float  # In seconds.
    page: "ArticlePage"


class CheckedSite(NamedTuple):
    """All that was read. Without `--pages`, its sitemaps have kept only their `locs`."""

    sitemaps: list[Sitemap]
    failures: Sequence[Failure] = ()
    nested_indexes: Sequence[Location] = ()
    differences: Sequence[Failure] = ()  # From the folder of `--same-as`.
    has_pages: bool = False  # The rest is read only with `--pages`.
    robots_txt: RobotsTxt = RobotsTxt()
    visits: Sequence[Visit] = ()
    articles: Sequence[ListedArticle] = ()
    unlisted: Sequence[Unlisted] = ()
