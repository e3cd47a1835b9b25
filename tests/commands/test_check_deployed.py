"""`check --same-as`, and the reading of news URLs that `submit` uses."""

import gzip
import shutil
from types import SimpleNamespace

import pytest
from helpers import URL, broken_rules, command, findings, index_xml, put, sitemap_xml, url_xml
from servers import serving

from news_sitemap.check.readers.discovery import read_news_urls
from news_sitemap.values.errors import NewsSitemapError

OLD, NEW = sitemap_xml(url_xml(date="2020-01-01")), sitemap_xml(url_xml())


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A built folder, and a server of another folder. Waiting takes no time, and runs `site.meanwhile`."""

    def sleep(seconds):
        site.clock += seconds
        site.meanwhile()

    fake_time = SimpleNamespace(sleep=sleep, monotonic=lambda: site.clock)
    monkeypatch.setattr("news_sitemap.check.readers.deployment.time", fake_time)
    monkeypatch.setattr("time.sleep", lambda _: None)
    built, live = tmp_path / "built", tmp_path / "live"
    built.mkdir()
    with serving(live) as server:
        site = SimpleNamespace(built=built, live=live, server=server, clock=0, meanwhile=lambda: None)
        site.deploy = lambda below="": shutil.copytree(built, live / below, dirs_exist_ok=True)
        yield site


@pytest.mark.parametrize("before", [OLD, None, "<html>Not found"], ids=["old", "404", "error page"])
@pytest.mark.parametrize("target", ["", "news-sitemap.xml"], ids=["site", "sitemap"])
def test_it_waits_until_the_file_is_live(site, target, before):
    put(site.built / "news-sitemap.xml", NEW)
    if before:
        put(site.live / "news-sitemap.xml", before)
    arguments = site.server.url + target, "--same-as", site.built
    assert (broken_rules(*arguments), site.clock) == (["not-deployed"], 0)
    assert (broken_rules(*arguments, "--wait", 100), site.clock) == (["not-deployed"], 100)
    site.meanwhile = lambda: site.clock > 700 and site.deploy()
    assert broken_rules(*arguments, "--wait", 900) == []
    assert 700 < site.clock <= 715


@pytest.mark.parametrize("status", [401, 403])
@pytest.mark.parametrize("target", ["", "news-sitemap.xml"], ids=["site", "sitemap"])
def test_a_refusal_is_not_waited_for(site, target, status):
    put(site.built / "news-sitemap.xml", NEW)
    site.server.answers |= {"/": (status,), "/news-sitemap.xml": (status,)}
    outcome = command("check", site.server.url + target, "--same-as", site.built, "--wait", 900)
    assert (outcome.status, f"HTTP {status}" in outcome.log, site.clock) == (1, True, 0)


def test_a_server_that_fails_for_a_long_time_is_still_asked(site):
    put(site.built / "news-sitemap.xml", NEW)
    site.deploy()
    site.server.answers["/news-sitemap.xml"] = [(503,)] * 60
    outcome = command("check", site.server.url + "news-sitemap.xml", "--same-as", site.built, "--wait", 900)
    assert (outcome.status, outcome.log.count("Waiting up to 900 s")) == (0, 1)


@pytest.mark.parametrize("served", ["", "paper/"], ids=["at the root", "on the subpath"])
@pytest.mark.parametrize("target", ["", "news-sitemap.xml"], ids=["site", "sitemap"])
def test_the_parts_of_an_index_are_compared(site, served, target):
    put(site.built / "news-sitemap.xml", index_xml(URL + "paper/parts/n%201.xml"))
    put(site.built / "parts/n 1.xml", sitemap_xml(url_xml(URL + "paper/parts/a/")))
    site.deploy(served)
    arguments = site.server.url + served + target, "--same-as", site.built, "--site-url", URL + "paper/"
    assert broken_rules(*arguments) == []
    put(site.live / served / "parts/n 1.xml", OLD)
    [finding] = findings(*arguments)
    assert (finding["rule"], finding["file"]) == ("not-deployed", f"{site.server.url}{served}parts/n%201.xml")


@pytest.mark.parametrize("target", ["", "maps/fresh.xml"], ids=["site", "sitemap"])
def test_a_sitemap_with_a_name_of_its_own(site, target):
    put(site.built / "maps/fresh.xml", NEW)
    put(site.built / "robots.txt", f"Sitemap: {URL}maps/fresh.xml")
    assert broken_rules(site.server.url + target, "--same-as", site.built) == ["not-deployed"]
    site.deploy()
    assert broken_rules(site.server.url + target, "--same-as", site.built) == []


def test_the_copy_that_matched_is_the_one_that_is_checked(site):
    def fresh_cache(handler):
        handler.start(200)
        handler.wfile.write(sitemap_xml(url_xml(language="jp")).encode())

    put(site.built / "news-sitemap.xml", sitemap_xml(url_xml(language="jp")))
    put(site.live / "news-sitemap.xml", OLD)
    site.server.answers["/news-sitemap.xml"] = [fresh_cache]
    assert broken_rules(site.server.url, "--same-as", site.built) == ["bad-language"]


def test_a_packed_file_that_arrives_unpacked(site):
    def unpacked_on_arrival(handler):
        handler.start(200, {"Content-Encoding": "gzip"})
        handler.wfile.write(packed.read_bytes())

    packed = put(site.built / "news.xml.gz", gzip.compress(NEW.encode()))
    site.server.answers["/news.xml.gz"] = unpacked_on_arrival
    assert broken_rules(site.server.url + "news.xml.gz", "--same-as", site.built) == []


def test_what_cannot_be_compared_stops_before_any_request(site):
    url = site.server.url
    for arguments, cause in (
        ([url, "--same-as", site.built], "news-sitemap.xml"),
        ([url + "other.xml", "--same-as", site.built], "other.xml"),
        ([url, "--same-as", site.built / "gone"], "does not exist"),
        ([site.built, "--same-as", site.built], "give its URL"),
        ([url, "--wait", 5], "needs --same-as"),
    ):
        outcome = command("check", *arguments)
        assert (outcome.status, cause in outcome.log) == (2, True), outcome.log
    assert site.server.asked == []


def test_news_urls_come_from_every_part_and_are_not_judged(site):
    url = site.server.url
    index = put(site.live / "map.xml", index_xml(url + "1.xml", url + "2.xml"))
    put(site.live / "1.xml", sitemap_xml(url_xml(url + "a/"), f"<url><loc>{url}plain/</loc></url>"))
    put(site.live / "2.xml", sitemap_xml(url_xml(url + "b/", date="2020-01-01"), url_xml(url + "a/")))
    assert read_news_urls(url + "map.xml") == read_news_urls(str(index)) == [url + "a/", url + "b/"]


@pytest.mark.parametrize(
    "text", [NEW[:-5], "<rss/>", index_xml(URL + "gone.xml")], ids=["cut short", "a feed", "a missing part"]
)
def test_news_urls_are_all_read_or_none(tmp_path, text):
    with pytest.raises(NewsSitemapError, match="cannot read"):
        read_news_urls(str(put(tmp_path / "map.xml", text)))
