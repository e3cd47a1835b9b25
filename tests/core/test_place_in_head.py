"""Where our tags stand in an untidy head. Pages are read with html5lib, which the product does not use."""

from datetime import UTC, datetime

import html5lib
import pytest
from helpers import URL, put

from news_sitemap import Article, Options, Site, plan, write

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
TITLE = "<meta charset=utf-8><title>Ferry runs</title>"
# What a theme may have in its head.
UNTIDY = {
    "noscript with a stylesheet": '<noscript><link rel="stylesheet" href="plain.css"></noscript>',
    "noscript with a tracking pixel": '<noscript><img src="pixel.gif" alt=""></noscript>',
    "noscript with text": "<NOSCRIPT >Please turn on <b>JavaScript</b></NOSCRIPT >",
    "noscript with a decoy": "<noscript></head><body></noscript>",
    "a closed meta": '<meta name="author" content="Ana"></meta>',
    "a stray end of a meta": "</META >",
    "a closed link": '<link rel="icon" href="icon.png"></link>',
    "a closed base": '<base href="/"></base>',
}
PAGES = {
    "first": "<!doctype html><html><head>{untidy}"
    + TITLE
    + "{earlier}</head><body><p>Text</p></body></html>",
    "last": "<!doctype html><html><head>" + TITLE + "{untidy}{earlier}</head><body><p>Text</p></body></html>",
    "minified": "<!doctype html><html lang=en>{untidy}" + TITLE + "{earlier}<p>Text",
}
untidy_heads = pytest.mark.parametrize("untidy", UNTIDY.values(), ids=UNTIDY)
pages = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)


def written(folder, html, robots):
    page = put(folder / "a.html", html)
    article = Article("a.html", "Ferry runs", NOW, page=page, robots=robots)
    write(plan([article], Site(URL, "Gazette", "en", folder=folder), Options(), now=NOW))
    return page.read_bytes()


def head_and_body(html):
    """The children of each, as a browser that runs scripts has them. Googlebot is such a browser."""
    root = html5lib.parse(html, namespaceHTMLElements=False, scripting=True)
    return [[(child.tag, child.attrib, child.text) for child in root.find(part)] for part in ("head", "body")]


@untidy_heads
@pages
def test_our_tag_ends_the_head_and_nothing_else_changes(tmp_path, page, untidy):
    html = page.format(untidy=untidy, earlier="")
    (*own, (tag, attributes, _)), body = head_and_body(
        written(tmp_path, html, [("googlebot-news", "noindex")])
    )
    assert (tag, attributes.get("name"), attributes.get("content")) == ("meta", "googlebot-news", "noindex")
    assert [own, body] == head_and_body(html)


@untidy_heads
@pages
def test_the_tag_of_an_earlier_build_is_found_and_taken_off(tmp_path, page, untidy):
    earlier = '<meta name="googlebot-news" content="noindex" data-news-sitemap="">'
    html = written(tmp_path, page.format(untidy=untidy, earlier=earlier), robots=[])
    assert html.decode() == page.format(untidy=untidy, earlier="")
