"""The reader of RSS and Atom, and what addresses tell. `build` and `check` share both."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from news_sitemap.pages.feeds import Feed, Item, is_feed_of_stories, read_feed, read_feed_date
from news_sitemap.pages.never_news import never_news
from news_sitemap.pages.xml_stream import BadXml

RSS = """<?xml version="1.0" encoding="{}"?>
<rss xmlns:a="http://www.w3.org/2005/Atom" xmlns:m="http://search.yahoo.com/mrss/"><channel>
<a:link rel="self" href="/rss.xml"/><image><title>Logo</title><link>/logo</link></image>
<title>Diário</title><link>/</link><language>pt</language>
<item><m:title>Photo</m:title><title> Café &amp; chá </title><link> /a/ </link><pubDate>today</pubDate>
<category>Town</category><description><![CDATA[<html><body>]]></description></item>
</channel></rss>"""


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(RSS.format("utf-8").encode(), id="UTF-8"),
        pytest.param(("\r\n\r\n" + RSS.format("utf-8")).encode("utf-8-sig"), id="a BOM and blank lines"),
        pytest.param(RSS.format("utf-8").replace("<body>", "\b").encode(), id="a control character"),
        pytest.param(RSS.format("iso-8859-1").encode("latin-1"), id="Latin-1"),
        pytest.param(RSS.format("utf-16").encode("utf-16"), id="UTF-16"),
    ],
)
def test_rss_as_it_is_really_saved(data):
    item = Item("/a/", "Café & chá", "today", "", ("Town",))
    assert read_feed([data]) == Feed("Diário", "/", "/rss.xml", "pt", "", [item])


def test_atom():
    data = b"""<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en" xml:base="https://a.example/news/">
    <title>Gazette</title><link rel="self" href="atom.xml"/><link href="./"/>
    <entry><title type="html">Fish &amp;amp; &lt;i>chips&lt;/i></title><link rel="enclosure" href="a.mp3"/>
    <link href="a/"/><published>one</published><updated>two</updated><category term="Food"/></entry></feed>"""
    item = Item("https://a.example/news/a/", "Fish & chips", "one", "two", ("Food",))
    assert read_feed([data]) == Feed("Gazette", "https://a.example/news/", "atom.xml", "en", "", [item])


def test_rss_1():
    data = b"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
    xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Gazette</title></channel>
    <item><title>Ferry</title><link>/a/</link><dc:date>2026-06-15</dc:date></item></rdf:RDF>"""
    assert read_feed([data]).items == [Item("/a/", "Ferry", "2026-06-15", "", ())]


@pytest.mark.parametrize(
    "data", [b"<!doctype html><p>Our <rss> feeds", b"<urlset/>"], ids=["page", "sitemap"]
)
def test_a_file_of_another_kind_is_no_feed(data):
    assert read_feed([data]) is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "not well-formed", id="empty"),
        pytest.param(b"<rss><channel><title>R&D</title>", "not well-formed", id="a bare ampersand"),
        pytest.param(
            b'<!DOCTYPE rss [<!ENTITY a "b">]><rss><channel>&a;</channel></rss>', "DTD", id="entities"
        ),
        pytest.param(b"<rss><channel><item>" + b"<a/>" * 200_000, "100,000 tags", id="one huge item"),
        pytest.param(b"<rss><channel>" + b"<item/>" * 50_001, "50,000 items", id="too many items"),
        pytest.param(b"<rss>" + b"<a>" * 5000, "not well-formed", id="deep"),
    ],
)
def test_a_feed_that_cannot_be_read(data, cause):
    with pytest.raises(BadXml, match=cause):
        read_feed([data])


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Mon, 15 Jun 2026 09:00:00 +0200", "2026-06-15T09:00:00+02:00"),
        ("Seg, 15 Jun 26 09:00 EDT", "2026-06-15T09:00:00-04:00"),
        ("15 Jun 2026 9:00 PM", "2026-06-15T21:00:00"),
        ("2026-06-15T09:00:00Z", "2026-06-15T09:00:00+00:00"),
        ("Mon, 01 Jan 0001 00:00:00 +0000", None),
        ("0001-01-01T00:00:00Z", None),
        ("Invalid Date", None),
    ],
)
def test_dates_in_feeds(text, meant):
    assert read_feed_date(text) == (meant and datetime.fromisoformat(meant))


@pytest.mark.parametrize(
    "path",
    [
        "",
        "index.html",
        "404.html",
        "pt/404/",
        "drafts/a.html",
        "blog/page/2/",
        "page2/",
        "index2.html",
        "archives/",
        "archives/2026/06/",
        "tags/",
        "tag/ferries.html",
        "Categories/Town/index.html",
        "authors/",
    ],
)
def test_addresses_that_are_never_news(path):
    assert never_news(path)


@pytest.mark.parametrize(
    "path",
    ["archives/123/", "posts/404/", "price-tags/", "category/town/ferry/", "nfl-drafts/a/", "2026/06/a"],
)
def test_addresses_that_may_be_news(path):
    assert not never_news(path)


def test_feeds_that_do_not_count():
    feeds = [
        "comments/feed/",
        "feed_rss_updated.xml",
        "tags/index.xml",
        "commentary/feed.xml",
        "updates/rss.xml",
    ]
    assert list(filter(is_feed_of_stories, feeds)) == ["commentary/feed.xml", "updates/rss.xml"]


@pytest.mark.parametrize(("zone", "hours"), [("Asia/Shanghai", 8), ("Europe/Lisbon", -6)])
def test_an_abbreviation_of_the_sites_zone_means_that_zone(zone, hours):
    assert (
        read_feed_date("Mon, 15 Jun 2026 16:00:00 CST", ZoneInfo(zone)).utcoffset().total_seconds()
        == hours * 3600
    )
