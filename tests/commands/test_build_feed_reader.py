"""The reader of RSS and Atom, and what addresses tell. `build` and `check` share both."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from news_sitemap.pages.feeds import Feed, Item, read_feed, read_feed_date
from news_sitemap.pages.site import never_news
from news_sitemap.pages.xml_stream import BadXml
from news_sitemap.values.errors import BadValue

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
        pytest.param(
            RSS.format("utf-8").replace("<rss ", '<rss xmlns="http://backend.userland.com/rss2" ').encode(),
            id="a namespace of its own",
        ),
        pytest.param(RSS.format("utf-8").replace("pubDate", "pubdate").encode(), id="lower case"),
        pytest.param(RSS.format("iso-8859-1").encode("latin-1"), id="Latin-1"),
        pytest.param(RSS.format("utf-16").encode("utf-16"), id="UTF-16"),
        pytest.param(RSS.format("utf-8").replace("é ", "&eacute;&nbsp;").encode(), id="HTML's entities"),
        pytest.param(RSS.format("utf-8").replace("&amp;", "&amp;amp;").encode(), id="escaped twice"),
    ],
)
def test_rss_as_it_is_really_saved(data):
    item = Item(["/a/"], "Café & chá", "today", "", ["Town"])
    assert read_feed([data]) == Feed("Diário", "/", "/rss.xml", "pt", "", [item])


@pytest.mark.parametrize("bytes_before_the_cut", range(8))
def test_an_entity_that_is_cut_between_two_reads(bytes_before_the_cut):
    start = b"<rss><channel><title>".ljust(2**16 - bytes_before_the_cut)
    assert read_feed([start + b"&eacute;</title></channel></rss>"]).title == "é"


def test_an_unknown_entity_is_named_with_its_line():
    data = b'\n<?xml version="1.0"?><rss><channel>\n<title>&nbps;</title>' + b"<item/>" * 20_000
    with pytest.raises(BadXml, match="nbps") as caught:
        read_feed([data + b"</channel></rss>"])
    assert caught.value.line == 3


def test_atom():
    data = b"""<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en" xml:base="https://a.example/news/">
    <title>Gazette</title><link rel="self" href="atom.xml"/><link href="./"/>
    <entry><title type="html">Fish &amp;amp; &lt;i>chips&lt;/i></title><link rel="enclosure" href="a.mp3"/>
    <link href="a/"/><published>one</published><updated>two</updated><category term="Food"/></entry></feed>"""
    item = Item(["https://a.example/news/a/"], "Fish & chips", "one", "two", ["Food"])
    assert read_feed([data]) == Feed("Gazette", "https://a.example/news/", "atom.xml", "en", "", [item])


def test_rss_1():
    data = b"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
    xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Gazette</title></channel>
    <item><title>Ferry</title><link>/a/</link><dc:date>2026-06-15</dc:date>
    <dc:subject>Town</dc:subject></item></rdf:RDF>"""
    assert read_feed([data]).items == [Item(["/a/"], "Ferry", "2026-06-15", "", ["Town"])]


@pytest.mark.parametrize(
    "data",
    [b"<!doctype html><p>Our <rss> feeds", b"<urlset/>", b'{"items": []}'],
    ids=["page", "sitemap", "JSON"],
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
        pytest.param(b"<rss><channel>" + b"<item/>" * 70_000, "50,000 items", id="too many items"),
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
        ("Thu, 01 Jan 1970 00:00:00 GMT", None),
        ("Mon, 15 Jun 2026 09:00:00 -0000", "2026-06-15T09:00:00+00:00"),
    ],
)
def test_dates_in_feeds(text, meant):
    assert read_feed_date(text) == (meant and datetime.fromisoformat(meant))


@pytest.mark.parametrize(
    "path",
    [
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
    assert never_news(path + "index.html" if path.endswith("/") else path)


@pytest.mark.parametrize(
    "path",
    ["archives/123/", "posts/404/", "price-tags/", "category/town/ferry/", "nfl-drafts/a/", "2026/06/a/"],
)
def test_addresses_that_may_be_news(path):
    assert not never_news(path + "index.html")


@pytest.mark.parametrize(("zone", "hours"), [("Asia/Shanghai", 8), ("Europe/Lisbon", -6)])
def test_an_abbreviation_of_the_sites_zone_means_that_zone(zone, hours):
    assert (
        read_feed_date("Mon, 15 Jun 2026 16:00:00 CST", ZoneInfo(zone)).utcoffset().total_seconds()
        == hours * 3600
    )


def test_the_abbreviation_of_another_zone_is_not_read_in_the_sites():
    with pytest.raises(BadValue, match="names the zone JST"):
        read_feed_date("Mon, 15 Jun 2026 16:00:00 JST", ZoneInfo("America/New_York"))


def test_a_dtd_that_a_feed_names_is_not_opened(tmp_path):
    (dtd := tmp_path / "rss.dtd").write_text("This would be a syntax error.")
    for address in (dtd.as_uri(), "http://dtd.example/rss-0.91.dtd"):
        data = RSS.format("utf-8").replace("<rss ", f'<!DOCTYPE rss PUBLIC "-//RSS" "{address}"><rss ')
        assert read_feed([data.encode()]).title == "Diário"
