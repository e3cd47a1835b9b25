"""Everything that `build` keeps of one parsed page."""

from collections.abc import Iterator
from datetime import date, tzinfo
from typing import NamedTuple

from ..pages.document import Document, Page
from ..pages.metadata import Metadata, Stated, readable
from ..values.dates import is_year_one
from .dates import most_precise

_TRANSLATIONS = 'link[rel~="alternate" i][hreflang]'


class Facts(NamedTuple):
    dates: list[date]  # Those of publication, from its metadata.
    weak_dates: list[date]  # Its `dateCreated` and its own `<time>`.
    page_dates: list[date]  # Those that its JSON-LD gives to a WebPage, which need not be an article.
    bad_date: str  # The date in its metadata, if none can be read.
    updated: date | None
    is_article: bool
    has_broken_json_ld: bool
    generator: str
    headline: str
    name: Stated
    locale: str  # From `og:locale`.
    categories: list[str]
    tags: list[str]
    image: str | None
    page: Page
    translations: list[str]  # The URLs that its `hreflang` links name.
    page_marks: list[str]  # The signs that it is no story, such as "its og:type is website".
    section: str | None  # Its `article:section`. None if it has no such tag.
    is_material: bool
    is_post: bool  # Of Material's blog.


def read_facts(metadata: Metadata, headline: str, zone: tzinfo | None) -> Facts:
    document = metadata.document
    dates, updates = readable(metadata.dates, zone), readable(metadata.updates, zone)
    weak_dates = [] if metadata.post else readable(metadata.weak_dates, zone)
    section = document.tree.css_first('meta[property="article:section"]')
    return Facts(
        dates=dates,
        weak_dates=weak_dates,
        page_dates=readable(metadata.page_dates, zone),
        bad_date=next((each.text for each in metadata.dates if not dates and not is_year_one(each.text)), ""),
        updated=most_precise(updates) if updates else None,
        is_article=bool(dates) or metadata.is_article,
        has_broken_json_ld=metadata.broken_json_ld,
        generator=metadata.generator,
        headline=headline,
        name=metadata.name,
        locale="".join(document.meta("og:locale")[:1]),
        categories=metadata.categories,
        tags=metadata.tags,
        image=document.image(),
        page=document.page(),
        translations=document.resolve(link.attrs.sget("href") for link in document.tree.css(_TRANSLATIONS)),
        page_marks=list(_page_marks(document)),
        section=section.attrs.sget("content").strip() if section else None,
        is_material=document.tree.css_first(".md-content") is not None,
        is_post=metadata.post is not None,
    )


def _page_marks(document: Document) -> Iterator[str]:
    if document.kind == "website":
        yield "its og:type is website"
    # Nikola marks its pages so. A later `<article>` may be a teaser for another page.
    if (article := document.tree.css_first("article")) and "storypage" in article.attrs.sget("class").split():
        yield "its <article> has the class storypage"
