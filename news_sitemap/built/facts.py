"""What is known of one built page, once it has been parsed."""

from datetime import date
from typing import NamedTuple

from ..pages.metadata import Metadata
from .dates import most_precise

_TRANSLATIONS = 'link[rel~="alternate" i][hreflang]'


class Facts:
    """All that is kept of a parsed page, which itself takes much memory."""

    def __init__(self, metadata: Metadata, headline: str) -> None:
        document, post = metadata.document, metadata.post
        self.headline, self.name, self.for_crawlers = headline, metadata.name, document.page()
        self.dates, self.bad_date = metadata.dates, metadata.bad_date
        self.doubtful_dates = [] if self.dates else metadata.doubtful_dates
        self.weak_dates = [] if post else metadata.weak_dates
        self.updated = most_precise(updates) if (updates := metadata.updates) else None
        self.is_article = bool(self.dates) or metadata.is_article
        self.has_broken_json_ld = document.json_ld.is_broken
        self.is_material = document.tree.css_first(".md-content") is not None
        self.is_post = post is not None  # Of Material's blog.
        self.generator = " ".join(document.meta("generator")).lower()
        self.locale = next(iter(document.meta("og:locale")), "")
        self.image = next(iter(document.images()), None)
        self.categories = document.meta("article:section") + (post.categories if post else [])
        self.tags = document.meta("article:tag") + (post.tags if post else [])
        self.translations = document.links(_TRANSLATIONS)
        section = document.tree.css_first('meta[property="article:section"]')
        self.section = section.attrs.sget("content").strip() if section else None
        self.is_website = metadata.is_website
        self.page_marks = ["its og:type is website"] if self.is_website else []
        # Nikola marks a page that is no story so. A later `<article>` may be a teaser for another page.
        if (first := document.tree.css_first("article")) and "storypage" in first.attrs.sget("class").split():
            self.page_marks.append("its <article> has the class storypage")


class Undated(NamedTuple):
    facts: Facts
    reason: str


class DatedPage(NamedTuple):
    """A page that has a date. It may still be no news."""

    path: str
    facts: Facts
    published: date | str  # Text is a date that cannot be read.
