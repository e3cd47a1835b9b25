"""Reads what the rules need to know of one page."""

import re

from ...pages import json_ld
from ...pages.document import Pointer
from ...pages.headings import choose_headline, top_headings
from ...pages.metadata import Metadata
from ...pages.robots_meta import CRAWLERS, forbids_indexing
from ...values.headlines import cuts
from ...values.html import plain_text, visible_text
from ...values.text import letters
from ...values.urls import same_page
from .site_reader import SiteReader

# In `X-Robots-Tag`, any other word before a colon is a crawler's name.
_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_AUTHOR = '[rel~="author" i], [itemprop~="author" i]'
_THIS_PAGE_IN_A_MENU = "a[aria-current], a.current, a.md-nav__link--active"


class ArticlePage:
    """What is kept of a page, since a parsed one takes much memory."""

    def __init__(self, reader: SiteReader, url: str, name: str, now: float) -> None:
        """`name` is the publication's, which tells a masthead from a headline. Raises `BadValue`."""
        served = reader.get(url)
        document = served.document(url)
        page, metadata = document.page(), Metadata(document)
        self.url, self.language, self.site_name = url, page.language, metadata.name.text

        headers = [rules for header in served.robots_headers if (rules := _rules_for_google(header))]
        forbidding = (f"X-Robots-Tag: {rules}" for rules in headers if forbids_indexing(rules, now))
        self.noindex = page.noindex(now) or next(forbidding, "")  # The tag or the header, if there is one.
        all_rules = ",".join(document.meta(*CRAWLERS) + headers).lower()
        self.preview_sizes: list[str] = re.findall(r"max-image-preview\s*:\s*(\w+)", all_rules)

        self.redirects = [Pointer("the page redirects to", each) for each in page.redirects]
        if served.redirected_to:
            self.redirects.insert(0, Pointer("the server redirects to", served.redirected_to))
        self.canonicals = [Pointer("the page's canonical link is", each) for each in page.canonicals]
        in_header = document.resolve(served.canonicals)
        self.canonicals += [Pointer("the canonical Link header is", each) for each in in_header]
        self.has_own_text = not page.encrypted and not any(map(document.is_elsewhere, page.redirects))

        site_names = {letters(name), letters(self.site_name)}
        headlines = (metadata.headline, *metadata.headings, *top_headings(document, site_names))
        self.headlines = list(filter(None, headlines))
        # These may have a label. MkDocs copies a title's own tags, such as `<em>`, into `<title>`.
        self.titles = metadata.titles + [plain_text(title) for title in metadata.titles if "<" in title]
        self.is_named_by_menu = _is_named_by_menu(metadata, site_names)

        articles = document.json_ld.articles
        self.dates = metadata.dates  # Of publication.
        self.weak_dates = metadata.weak_dates  # Its `dateCreated` and its own `<time>`.
        keys = ("datePublished", "dateModified")
        self.markup_dates = [tuple(json_ld.text_of(node.get(key)) for key in keys) for node in articles]
        authors = (json_ld.text_of(node.get("author"), "name", document.json_ld.by_id) for node in articles)
        self.has_author = bool(
            any(authors) or document.meta("author", "article:author") or document.tree.css_first(_AUTHOR)
        )
        self.has_image = bool(document.images() or document.tree.css_first('[itemprop~="image" i]'))
        self.has_broken_json_ld = document.json_ld.is_broken

    @property
    def elsewhere(self) -> Pointer | None:
        """Its first statement that the real page is another one."""
        return next(
            (each for each in self.redirects + self.canonicals if not same_page(each.url, self.url)), None
        )


def _is_named_by_menu(metadata: Metadata, site_names: set[str]) -> bool:
    """Whether the page's label in the site's menu stands where its headline should.

    If a MkDocs page does not open with an H1, the theme makes that label its `<title>` or its H1.
    """
    labels = set(map(visible_text, metadata.document.tree.css(_THIS_PAGE_IN_A_MENU)))
    title = metadata.title
    if labels.isdisjoint([title, *(side for cut in cuts(title) for side in (cut.before, cut.after))]):
        return not labels.isdisjoint(metadata.headings)
    return not metadata.headline and not choose_headline(metadata.document, [title], site_names, ())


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
