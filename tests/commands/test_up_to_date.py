"""`news-sitemap up-to-date`."""

import gzip
from datetime import UTC, datetime

import pytest
from helpers import NOW, command, put, sitemap_xml, url_xml
from servers import serving

from news_sitemap import Article, Site, plan, write


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with serving(tmp_path) as server:
        yield server


def asked(server):
    outcome = command("up-to-date", server.url + "news-sitemap.xml")
    [line] = outcome.log.splitlines()
    return outcome.status, line


def build(folder, *dates):
    articles = [Article(url=f"{number}/", title="Ferry", published=date) for number, date in enumerate(dates)]
    site = Site("https://gazette.example/", "Gazette", "en", folder=folder, nothing_scheduled=True)
    write(plan(articles, site, now=datetime.fromisoformat(NOW)))


@pytest.mark.parametrize("stories", [1, 1001], ids=["one file", "an index"])
def test_a_build_is_due_when_the_first_story_expires(server, tmp_path, monkeypatch, stories):
    build(tmp_path, *[datetime.fromisoformat(NOW)] * stories, datetime(2026, 6, 14, 9, tzinfo=UTC))
    monkeypatch.setenv("NEWS_SITEMAP_NOW", "2026-06-16T08:59:00Z")
    url, until = server.url + "news-sitemap.xml", "until 2026-06-16T09:00:00+00:00."
    assert asked(server) == (0, f"No build is due: {url} is up to date {until}")
    monkeypatch.setenv("NEWS_SITEMAP_NOW", "2026-06-16T09:01:00Z")
    assert asked(server) == (1, f"A build is due: {url} was up to date only {until}")
    assert len(server.asked) == 2


def test_only_the_start_is_read_even_if_it_arrives_packed(server, tmp_path):
    def endless(handler):
        handler.start(200, {"Content-Encoding": "gzip"})
        with gzip.open(handler.wfile, "wb") as stream:
            while True:
                stream.write((tmp_path / "news-sitemap.xml").read_bytes())

    build(tmp_path, datetime(2020, 1, 1, tzinfo=UTC))
    server.answers["/news-sitemap.xml"] = endless
    status, line = asked(server)
    assert (status, line.endswith("is up to date until the site changes.")) == (0, True)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        pytest.param((404,), "HTTP 404", id="not there"),
        pytest.param(lambda handler: None, "broke off", id="no answer"),
        pytest.param("<html>Home", "not written by news-sitemap", id="a page"),
        pytest.param(sitemap_xml(url_xml()), "not written by news-sitemap", id="not ours"),
    ],
)
def test_in_doubt_a_build_is_due(server, tmp_path, answer, reason):
    if isinstance(answer, str):
        put(tmp_path / "news-sitemap.xml", answer)
    else:
        server.answers["/news-sitemap.xml"] = answer
    status, line = asked(server)
    assert (status, reason in line) == (1, True)
