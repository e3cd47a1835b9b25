"""Small pages and feeds, shaped as generators write them, for the tests of `news-sitemap build`."""

import json
from html import escape

import pytest
from helpers import URL, command, put

DATE = "2026-06-15T09:00:00+02:00"
OLD = "2026-05-01T09:00:00+02:00"
IN_RSS = "Mon, 15 Jun 2026 09:00:00 +0200"
STORY = {"@type": "BlogPosting", "headline": "Ferry runs", "datePublished": DATE}


def cases(names, table):
    """Parametrizes a test with a mapping from each case's name to its values."""
    return pytest.mark.parametrize(names, table.values(), ids=table)


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def dated(date=DATE):
    return meta("article:published_time", date)


def shown(date):
    return f'<time datetime="{date}"></time>'


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def item(inside="", date=DATE):
    time = f'<time itemprop="datePublished" datetime="{date}"></time>'
    return f'<article itemscope itemtype="http://schema.org/NewsArticle">{inside}{time}</article>'


def page(markup="", heading="<h1>Ferry runs</h1>"):
    return f'<html lang="en">{meta("og:site_name", "Gazette")}{markup}{heading}'


def rss(*links, date=IN_RSS, title="Gazette", home=URL, more=""):
    """A link may be a pair of a link and its own date."""
    pairs = [link if isinstance(link, tuple) else (link, date) for link in links]
    items = "".join(
        f"<item><link>{escape(link)}</link><pubDate>{when}</pubDate></item>" for link, when in pairs
    )
    return f"<rss><channel><title>{title}</title><link>{home}</link>{more}{items}</channel></rss>"


def atom(link, dates, more=""):
    entry = f'<entry><link href="{link}"/>{dates}</entry>'
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Gazette</title>{more}{entry}</feed>'


def feed_link(href):
    return f'<link rel="alternate" type="application/rss+xml" href="{href}">'


def urlset(*paths, root=URL):
    urls = "".join(f"<url><loc>{root}{path}</loc></url>" for path in paths)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'


def with_no_flags(folder, files, *flags):
    for path, content in files.items():
        put(folder / path, content)
    return command("build", folder, *flags, sitemap=folder / "news-sitemap.xml")


def build_site(folder, files, *flags):
    return with_no_flags(folder, files, "--site-url", URL, "--explain", *flags)


def build(folder, *flags):
    return build_site(folder, {}, *flags)


def build_one(folder, html, *flags):
    return build_site(folder, {"a.html": html}, *flags)
