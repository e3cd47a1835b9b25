"""Decides what `structured_data` adds to each page. Its values are the sitemap's own."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Any

from ..model.article import Article, Author
from ..model.candidate import Candidate
from ..model.plan import Markup
from ..pages import json_ld
from ..pages.document import Document
from ..pages.our_tags import PageFile
from ..pages.robots_meta import CRAWLERS
from ..values.dates import published
from ..values.errors import BadValue, NewsSitemapError
from ..values.headlines import publication_name
from ..values.html import item_of, link_of, plain_text
from ..values.text import as_list, clean, did_you_mean, folded, quoted
from ..values.urls import absolute_url
from .entries import Accepted, Context, age_of, news_entry, open_page

_SCHEMA = "https://schema.org"
# Article and all its kinds on schema.org.
ARTICLE_TYPES = (
    *("Article", "AdvertiserContentArticle", "Report", "SatiricalArticle", "TechArticle", "APIReference"),
    *("NewsArticle", "AnalysisNewsArticle", "AskPublicNewsArticle", "BackgroundNewsArticle"),
    *("OpinionNewsArticle", "ReportageNewsArticle", "ReviewNewsArticle"),
    *("ScholarlyArticle", "MedicalScholarlyArticle"),
    *("SocialMediaPosting", "BlogPosting", "LiveBlogPosting", "DiscussionForumPosting"),
)
_TYPES_BY_KEY = {name.lower(): name for name in ARTICLE_TYPES}
_E_MAIL_ADDRESS = r"(?<![\w@.+'-])(?:mailto:)?[\w.+'-]+@[\w-]+(?:\.[\w-]+)+"


def markup(
    articles: Iterable[Candidate], no_news: Iterable[Candidate], context: Context
) -> tuple[list[Markup], list[str]]:
    """Each page's markup, and a note if some articles get none because of a fault.

    `articles` are those that may be called news, and of two that claim one page the first gets it.
    """
    pages: dict[str, Markup] = {}
    faults = []
    for candidates, is_news in ((articles, True), (no_news, False)):
        for candidate in candidates:
            try:
                if found := _markup_of(candidate, context, is_news=is_news):
                    pages.setdefault(found.file, found)
            except NewsSitemapError as error:  # An old article's fault must not stop today's sitemap.
                faults.append(str(error))
    if context.root_folder:
        home = os.path.normpath(context.root_folder / "index.html")
        with suppress(BadValue):
            own = pages.get(home, Markup(home))
            pages[home] = own._replace(json_ld=[*own.json_ld, *_website_nodes(PageFile(home), context)])
    notes = []
    if faults:
        notes.append(f"{len(faults)} of the older pages got no markup; the first fault is: {faults[0]}")
    return list(pages.values()), notes


def _markup_of(candidate: Candidate, context: Context, *, is_news: bool) -> Markup | None:
    if candidate.keeps_its_markup or not isinstance(article := candidate.article, Article):
        return None
    if not (page := open_page(article, context)):
        return None
    try:
        nodes = _article_nodes(candidate, article, page, context) if is_news else []
        previews = not candidate.draft and _lacks_preview_rule(article, page)
    except BadValue:
        return None  # The page is past a limit. If it is fresh, its verdict says so.
    return Markup(os.path.normpath(page.path), nodes, previews)


def unknown_type(article: Article) -> Iterator[str]:
    if (word := article.schema_type) and not _article_type(word):
        problem = f"schema_type {quoted(word)} is no kind of Article, so its page gets no JSON-LD"
        yield problem + did_you_mean(word, ARTICLE_TYPES)


def _lacks_preview_rule(article: Article, page: PageFile) -> bool:
    """Whether the page has no rule for the size of previews, and its author does not want them small."""
    authors_rules = ",".join(rules for _, rules in article.robots).lower()
    is_limited = re.search(r"max-image-preview\s*:\s*+(?!large)", authors_rules)
    return not is_limited and "max-image-preview" not in ",".join(page.head.meta(*CRAWLERS)).lower()


def _website_nodes(home: PageFile, context: Context) -> list[dict[str, Any]]:
    """The home page's JSON-LD, or nothing if it has its own."""
    name = context.options.name_in(context.language, context.site.name)
    types = (str(kind) for node in home.head.json_ld.nodes for kind in as_list(node.get("@type")))
    if not name or any(re.split("[/:]", kind)[-1] == "WebSite" for kind in types):
        return []
    return [{"@context": _SCHEMA, "@type": "WebSite", "name": name, "url": context.site.url}]


def _article_nodes(
    candidate: Candidate, article: Article, page: PageFile, context: Context
) -> list[dict[str, Any]]:
    """The article's JSON-LD, or nothing if it is to have none."""
    kind = _article_type(article.schema_type)
    if not kind or _describes_an_article(page):
        return []
    age = age_of(article, context)
    accepted = news_entry(candidate, article, age, context, page)
    if not isinstance(accepted, Accepted) or not (entry := accepted.entry).news:
        return []
    image = entry.news.image if context.options.images else context.lead_images.of(article, page)
    zone, organizations = article.timezone or context.zone, context.options.organizations
    if organizations is None:
        own_names = (context.site.name, article.site_name or "", entry.news.name)
        organizations = [*own_names, *map(publication_name, own_names)]
    data = {
        "@context": _SCHEMA,
        "@type": kind,
        "headline": entry.news.title,
        "datePublished": None if age.bad_date else _with_offset(entry.published.w3c, zone),
        "dateModified": entry.lastmod and _with_offset(entry.lastmod, zone),
        "author": [node for author in article.authors if (node := _author(author, organizations, context))],
        "image": image and [image],
        "inLanguage": entry.news.language,
        "publisher": {"@type": "Organization", "name": entry.news.name},
        "mainEntityOfPage": entry.loc,
    }
    return [{key: value for key, value in data.items() if value}]


def _article_type(word: str | None) -> str | None:
    """schema.org's own spelling, for a word such as `opinion news article` or `https://schema.org/Report`."""
    return _TYPES_BY_KEY.get(re.sub(r"^.*[/:]|[-_\s]", "", (word or "").lower()))


def _describes_an_article(page: PageFile) -> bool:
    """Microdata counts only with a headline, because some themes put an empty Article on every page."""
    if page.head.json_ld.articles:
        return True
    text = page.own.replace(b"\0", b"").lower()  # Without its zeros, UTF-16 can be searched too.
    if b"itemtype" not in text or b"headline" not in text:
        return False
    document = Document(page.own, page.url)
    for headline in document.tree.css('[itemprop~="headline" i]'):
        item, is_teaser = item_of(headline), document.is_elsewhere(link_of(headline))
        if item and json_ld.is_article_type(item.attrs.sget("itemtype")) and not is_teaser:
            return True
    return False


def _with_offset(w3c: str, zone: tzinfo | None) -> str:
    """Google would place a date that has no time in its own zone, so it becomes the site's midnight."""
    if "T" in w3c or not zone:
        return w3c
    return published(datetime.combine(date.fromisoformat(w3c), time(), zone), zone).w3c


def _author(given: Author | str, organizations: Sequence[str], context: Context) -> dict[str, str] | None:
    author = Author(given) if isinstance(given, str) else given
    if not (name := _bare_name(author.name)):
        return None
    is_organization = author.is_organization or folded(name) in map(folded, organizations)
    node = {"@type": "Organization" if is_organization else "Person", "name": name}
    url = author.url and absolute_url(author.url, context.site.url)
    return node | {"url": url} if url else node


def _bare_name(written: str) -> str:
    """The name in `Ana Lima <ana@news.example>` or `ana@news.example (Ana Lima)`, as plain text."""
    name, addresses = re.subn(rf"[<(\[]?{_E_MAIL_ADDRESS}[>)\]]?", " ", plain_text(written))
    name = clean(name)
    return re.sub(r"^\((.*)\)$", r"\1", name.strip(" ,;:|-–—")) if addresses else name
