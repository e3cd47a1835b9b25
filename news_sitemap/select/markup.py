"""Decides the tags that each page should gain. Their values are the sitemap's own.

By default, that is only the `noindex` that an author asks for. `structured_data` adds the rest.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Any

from ..model.article import Article, Author, Candidate, Verdict
from ..model.plan import Entry, Markup
from ..pages import json_ld
from ..pages.document import Document
from ..pages.our_tags import PageFile
from ..pages.robots import CRAWLERS, says_noindex
from ..values.dates import published
from ..values.errors import BadValue
from ..values.headlines import publication_name
from ..values.html import ancestors, link_of, plain_text
from ..values.text import as_list, clean, did_you_mean, folded, quoted
from ..values.urls import absolute_url
from .cases import Case
from .entries import Context, age_of, asks_for_news_noindex, name_in, news_entry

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


def markup(candidates: list[Candidate], cases: list[Case], context: Context) -> Iterator[Markup]:
    """The pages are read one by one, as they are asked for, so that the archive is never all in memory."""
    home, website = _website(context)
    # Where two sources claim one page, the one that is listed comes first.
    listed = {case.candidate: None for case in cases if isinstance(case.result, Entry)}
    refused = {case.candidate for case in cases if not case.was(Verdict.EXPIRED)} - set(listed)
    # A listed page is read even by default, because it may still have a `noindex` of ours.
    others = (each for each in candidates if context.options.structured_data or each.may_ask_for_a_tag())
    done = set()
    for candidate in listed | dict.fromkeys(others):
        if candidate.keeps_its_tags or not isinstance(article := candidate.article, Article):
            continue
        if (
            isinstance(article.page, str | os.PathLike)
            and (path := os.path.normpath(article.page)) not in done
        ):
            done.add(path)
            with suppress(
                BadValue
            ):  # The page is missing or past a limit. If it is fresh, its verdict says so.
                page = PageFile(path, absolute_url(article.url, context.site.url) or context.site.url)
                # An advertisement or an encrypted page must never be called news.
                is_news = not (candidate in refused or candidate.draft or candidate.copy_in)
                nodes = _article_nodes(candidate, article, page, context) if is_news else []
                nodes += _unless_described(website, page) if path == home else []
                yield _markup_of(candidate, article, page, nodes, context)
    if home and home not in done:
        with suppress(BadValue):
            page = PageFile(home, context.site.url)
            yield Markup("", page, _unless_described(website, page))


def unknown_types(cases: list[Case]) -> Iterator[str]:
    for case in cases:
        article = case.candidate.loaded
        word = (
            article.schema_type if isinstance(case.result, Entry) and isinstance(article, Article) else None
        )
        if word and not _article_type(word):
            problem = f"schema_type {quoted(word)} is no kind of Article, so its page gets no JSON-LD"
            yield f"{case.candidate.source}: {problem}{did_you_mean(word, ARTICLE_TYPES)}"


def _markup_of(
    candidate: Candidate, article: Article, page: PageFile, nodes: list[dict[str, Any]], context: Context
) -> Markup:
    large_previews = False
    if context.options.structured_data and article.published and not candidate.draft:
        authors_rules = ",".join(rules for _, rules in article.robots).lower()
        is_limited = re.search(r"max-image-preview\s*:\s*+(?!large)", authors_rules)
        large_previews = (
            not is_limited and "max-image-preview" not in ",".join(page.head.meta(*CRAWLERS)).lower()
        )
    noindex = asks_for_news_noindex(article) and not any(map(says_noindex, page.head.meta("googlebot-news")))
    return Markup(candidate.source, page, nodes, large_previews, noindex)


def _website(context: Context) -> tuple[str, dict[str, Any]]:
    """The home page's file and its JSON-LD. Both are empty if it is to have none."""
    name = name_in(context.language, context.site.name, context)
    if not (context.options.structured_data and context.root_folder and name):
        return "", {}
    node = {"@context": _SCHEMA, "@type": "WebSite", "name": name, "url": context.site.url}
    return os.path.normpath(context.root_folder / "index.html"), node


def _unless_described(website: dict[str, Any], page: PageFile) -> list[dict[str, Any]]:
    types = (str(name) for node in page.head.json_ld.nodes for name in as_list(node.get("@type")))
    return [] if any(re.split("[/:]", name)[-1] == "WebSite" for name in types) else [website]


def _article_nodes(
    candidate: Candidate, article: Article, page: PageFile, context: Context
) -> list[dict[str, Any]]:
    """The article's JSON-LD, or nothing if it is to have none."""
    kind = context.options.structured_data and _article_type(article.schema_type)
    if not kind or _describes_an_article(page):
        return []
    age = age_of(article, context)
    entry = news_entry(candidate, article, age, context, with_image=True, file=page)
    if not isinstance(entry, Entry) or not entry.news:
        return []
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
        "image": entry.news.image and [entry.news.image],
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
        item = next((parent for parent in ancestors(headline) if "itemscope" in parent.attrs), None)
        is_teaser = document.is_elsewhere(link_of(headline))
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
