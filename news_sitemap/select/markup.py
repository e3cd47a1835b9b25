"""Decides the markup that `structured_data` adds to each page. Its values are the sitemap's own."""

import os
from collections.abc import Iterator
from typing import Any

from ..model.article import Article, Author, Candidate, LeftOut, Verdict
from ..model.plan import Entry, Markup
from ..pages.robots import says_noindex
from ..values.text import clean
from ..values.urls import absolute_url
from .cases import Case
from .entries import Context, age_of, name_in, news_entry

_SCHEMA = "https://schema.org"


def markup(candidates: list[Candidate], cases: list[Case], context: Context) -> Iterator[Markup]:
    refused = {
        case.candidate for case in cases if isinstance(case.result, LeftOut) and not case.was(Verdict.EXPIRED)
    }
    for candidate in candidates:
        article = candidate.article
        if not isinstance(article, Article) or not isinstance(article.page, str | os.PathLike):
            continue
        # An advertisement or an encrypted page must never be called news.
        is_news = not (candidate in refused or candidate.draft or candidate.copy_in)
        yield Markup(
            file=article.page,
            url=absolute_url(article.url, context.site.url) or context.site.url,
            json_ld=_news_article(candidate, article, context) if is_news else None,
            large_previews=not candidate.draft and bool(article.published),
            news_noindex=any(
                name == "googlebot-news" and says_noindex(text) for name, text in article.robots
            ),
        )
    name = name_in(context.language, context.site.name, context)
    if context.root_folder and name:
        website = {"@context": _SCHEMA, "@type": "WebSite", "name": name, "url": context.site.url}
        yield Markup(context.root_folder / "index.html", context.site.url, website)


def _news_article(candidate: Candidate, article: Article, context: Context) -> dict[str, Any] | None:
    age = age_of(article, context)
    entry = news_entry(candidate, article, age, context, with_image=True)
    if not isinstance(entry, Entry) or not entry.news:
        return None
    data = {
        "@context": _SCHEMA,
        "@type": "NewsArticle",
        "headline": entry.news.title,
        "datePublished": None if age.bad_date else entry.published.w3c,
        "dateModified": entry.lastmod,
        "author": [person for author in article.authors if (person := _person(author, context))],
        "image": entry.news.image and [entry.news.image],
        "inLanguage": entry.news.language,
        "publisher": {"@type": "Organization", "name": entry.news.name},
        "mainEntityOfPage": entry.loc,
    }
    return {key: value for key, value in data.items() if value}


def _person(author: Author | str, context: Context) -> dict[str, str] | None:
    name, url = Author(author) if isinstance(author, str) else author
    if not (name := clean(name)):
        return None
    url = url and absolute_url(url, context.site.url)
    return {"@type": "Person", "name": name} | ({"url": url} if url else {})
