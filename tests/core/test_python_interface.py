"""`plan` and `write`, called as a program calls them."""

import dataclasses
import math
import pickle
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from helpers import URL, entries, put, snapshot

from news_sitemap import Article, NewsSitemapError, Options, Report, Site, Verdict, plan, write
from news_sitemap.adapter import Candidate, FrontMatter, FrontMatterCandidate, require_options
from news_sitemap.output.sitemap import up_to_date_until

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
SITE = Site(url=URL + "paper", name="Gazette", language="en-GB")
STORY = Article(url="a/", title="Ferry runs", published=datetime(2026, 6, 15, 9, tzinfo=UTC))


def story(**fields):
    return dataclasses.replace(STORY, **fields)


def verdict(article, site=SITE, **options):
    [explanation] = plan([article], site, Options(**options), now=NOW).verdicts
    return explanation.verdict


@pytest.mark.parametrize(
    ("given", "listed"),
    [
        ("fish & chips/", "paper/fish%20&%20chips/"),
        ("café/100%", "paper/caf%C3%A9/100%25"),
        ("caf%C3%A9/", "paper/caf%C3%A9/"),
        ("a?page=1#top", "paper/a?page=1"),
        ("/paper/a/", "paper/a/"),
        ("HTTPS://Gazette.example/paper/a/", "paper/a/"),
    ],
)
def test_urls_are_resolved_and_encoded_once(given, listed):
    assert [entry.loc for entry in plan([story(url=given)], SITE, now=NOW).entries] == [URL + listed]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://wire.example", "canonical-elsewhere"),
        ("/other/a/", "canonical-elsewhere"),
        ("mailto:desk@gazette.example", "no-page"),
    ],
)
def test_a_url_outside_the_site_is_not_listed(url, expected):
    assert verdict(story(url=url)) == expected


def test_an_entry_with_the_other_scheme_gets_the_sitemaps():
    [entry] = plan([story(url="http://gazette.example/paper/a/")], SITE, now=NOW).entries
    assert entry.loc == URL + "paper/a/"


def test_plan_reads_no_environment_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWS_SITEMAP_NOW", "2030-01-01T00:00:00Z")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    site = dataclasses.replace(SITE, folder=str(tmp_path / "new"))
    result = plan(iter([story(title="Fish\n & <chips>\x00")]), site, now=NOW)
    assert snapshot(tmp_path) == {}
    write(result)
    [entry] = entries(tmp_path / "new/news-sitemap.xml")
    assert (entry["title"], entry["language"], entry["name"]) == ("Fish & <chips>", "en", "Gazette")


def test_every_article_has_a_verdict_even_in_the_archive():
    old = story(url="old/", published=date(2020, 1, 1), source="old.txt")
    result = plan([STORY, old], SITE, now=NOW)
    assert [(each.source, each.verdict) for each in result.verdicts] == [
        ("a/", "listed"),
        ("old.txt", "expired"),
    ]


def test_a_page_is_tested_only_if_the_article_names_one(tmp_path):
    hidden = put(tmp_path / "a.html", '<meta name="robots" content="noindex">')
    pages = (None, hidden, str(hidden), tmp_path / "gone.html")
    assert [verdict(story(page=page)) for page in pages] == ["listed", "noindex", "noindex", "no-page"]


def test_no_title_is_not_the_word_none():
    assert verdict(story(title=None, tags=None), exclude={"tags": ["x"]}) == "bad-title"


def test_with_no_source_a_path_rule_matches_the_url():
    assert verdict(story(url=URL + "paper/ads/a/"), exclude={"paths": ["/ads/"]}) == "filtered"


def test_one_tag_may_be_given_as_text():
    assert verdict(story(tags="Sponsored"), exclude={"tags": ["sponsored"]}) == "filtered"


def test_a_time_with_no_offset_is_in_the_sites_zone():
    site = dataclasses.replace(SITE, timezone=ZoneInfo("Asia/Tokyo"))
    naive = story(published=datetime(2026, 6, 15, 9))
    written = [
        plan([naive], site, options, now=NOW).entries[0].published.w3c
        for options in (Options(), Options(timezone="Europe/Lisbon"))
    ]
    assert written == ["2026-06-15T09:00:00+09:00", "2026-06-15T09:00:00+01:00"]


def test_options_check_themselves_and_can_be_copied():
    with pytest.raises(NewsSitemapError, match=r"(?s)max_age_hours.*filename"):
        Options(max_age_hours=500, filename="../a.xml")
    options = Options(timezone="UTC", exclude={"paths": "ads/"}, publication_name={"pt-BR": "Gazeta"})
    assert dataclasses.replace(options) == options


@pytest.mark.parametrize(
    ("articles", "site", "now", "cause"),
    [
        pytest.param([], Site(url="gazette.example"), NOW, "full address", id="site without a scheme"),
        pytest.param([], SITE, datetime(2026, 6, 15), "with a zone", id="now without a zone"),
        pytest.param([story(published=None)], SITE, NOW, "a/: .*date", id="no date"),
        pytest.param([story(news_sitemap="false")], SITE, NOW, "True, False", id="a flag as text"),
        pytest.param([story(robots="noindex")], SITE, NOW, "robots", id="robots as text"),
        pytest.param([], Site(URL, timezone="UTC"), NOW, "ZoneInfo", id="a zone as text"),
        pytest.param([STORY], Site(URL, language="en"), NOW, "publication_name", id="no name"),
        pytest.param([STORY], Site(URL, name="Gazette"), NOW, "language", id="no language"),
    ],
)
def test_a_mistake_in_the_call_is_named(articles, site, now, cause):
    with pytest.raises(NewsSitemapError, match=cause):
        plan(articles, site, now=now)


@pytest.mark.parametrize(
    ("updated", "lastmod"),
    [
        pytest.param("2026-06-15T10:00:00+00:00", "2026-06-15T10:00:00+00:00", id="later"),
        pytest.param("2026-06-15T09:00:00+00:00", None, id="the same instant"),
        pytest.param(date(2026, 6, 15), None, id="only the same day"),
        pytest.param("2026-06-15T12:01:00+00:00", None, id="in the future"),
        pytest.param("soon", None, id="not a date"),
    ],
)
def test_lastmod(updated, lastmod):
    assert plan([story(updated=updated)], SITE, now=NOW).entries[0].lastmod == lastmod


def test_the_folder_is_given_once(tmp_path):
    put(tmp_path / "robots.txt", "User-agent: *\nDisallow: /b/")
    result = plan([STORY, story(url="b/")], Site(URL, "Gazette", "en", folder=tmp_path), now=NOW)
    assert isinstance(write(result), Report)
    assert [entry["loc"] for entry in entries(tmp_path / "news-sitemap.xml")] == [URL + "a/"]
    assert [each.verdict for each in result.verdicts] == [Verdict.LISTED, Verdict.BLOCKED]
    with pytest.raises(NewsSitemapError, match=r"set Site\.folder"):
        write(plan([STORY], SITE, now=NOW))


def test_any_adapter_can_have_its_options_checked():
    assert require_options({"timezone": "UTC", "structured_data": "yes"}).structured_data is True
    with pytest.raises(NewsSitemapError, match=r"news_sitemap: imagse: .*'images'"):
        require_options({"imagse": True}, where="news_sitemap")


HOUR_LATER = datetime(2026, 6, 15, 13, tzinfo=UTC)


@pytest.mark.parametrize(
    ("others", "until"),
    [
        pytest.param([], math.inf, id="nothing fresh"),
        pytest.param(
            [STORY, story(url="b/", published=NOW)], "2026-06-17T01:00:00Z", id="the first to expire"
        ),
        pytest.param([story(url=f"{n}/") for n in range(1001)], "2026-06-17T01:00:00Z", id="an index"),
        pytest.param([story(published=HOUR_LATER, news_sitemap=False)], None, id="a future story"),
        pytest.param([story(page="not-built.html")], None, id="a page that is not built yet"),
    ],
)
def test_the_sitemap_says_how_long_it_stays_right(tmp_path, others, until):
    def written(**fields):
        site = dataclasses.replace(SITE, folder=tmp_path, **fields)
        old = story(url="old/", published=date(2020, 1, 1))
        write(plan([old, *others], site, Options(max_age_hours=40, stylesheet=True), now=NOW))
        return up_to_date_until((tmp_path / "news-sitemap.xml").read_bytes()[:1024])

    expected = datetime.fromisoformat(until).timestamp() if isinstance(until, str) else until
    assert (written(nothing_scheduled=True), written()) == (expected, None)


@pytest.mark.parametrize("keep_expired", ["if_empty", "always"])
def test_a_candidate_may_be_a_dataclass(tmp_path, keep_expired):
    @dataclasses.dataclass
    class Post(Candidate):
        source: str
        days: tuple

        def load(self):
            return Article(self.source, "A headline", *self.days)

    posts = [Post("new/", (NOW.date(),)), Post("old/", (date(2020, 1, 1),))]
    site = Site(URL, "Gazette", "en", folder=tmp_path)
    options = Options(keep_expired=keep_expired, structured_data=True)
    for given, verdicts in ((posts, ["listed", "expired"]), (posts[1:], ["expired"])):
        write(result := plan(given, site, options, now=NOW))
        assert [each.verdict for each in result.verdicts] == verdicts
    assert [entry.loc for entry in result.entries] == [URL + "old/"]


PAGE = "<!doctype html><html><head><title>A</title></head><body>" + "<p>Text.</p>" * 5000


def test_a_plan_is_plain_data(tmp_path):
    pages = {name: put(tmp_path / f"{name}.html", PAGE) for name in ("new", "old", "ad", "gone")}
    articles = [story(url=f"{name}.html", page=page, tags=[name]) for name, page in pages.items()]
    articles[1] = dataclasses.replace(articles[1], published=date(2020, 1, 1))
    site = Site(URL, "Gazette", "en", ZoneInfo("Asia/Tokyo"), tmp_path)
    options = Options(structured_data=True, keep_out={"tags": ["ad"], "paths": ["x/"]})
    stored = pickle.dumps(plan(articles, site, options, now=NOW))
    assert pickle.loads(stored) == plan(articles, site, options, now=NOW)
    assert len(stored) < len(PAGE) / 10
    pages.pop("gone").unlink()
    put(pages["new"], PAGE + "A late edit.")
    assert write(pickle.loads(stored)).warnings == []
    written = {name: page.read_text() for name, page in pages.items()}
    assert [name for name, text in written.items() if "NewsArticle" in text] == ["new", "old"]
    assert [name for name, text in written.items() if "googlebot-news" in text] == ["ad"]
    assert written["new"].endswith("A late edit.")
    assert not (tmp_path / "gone.html").exists()


def test_a_fault_in_an_old_pages_markup_is_only_a_note(tmp_path):
    old = story(url="old.html", published=date(2020, 1, 1), page=put(tmp_path / "old.html", PAGE))
    site = Site(URL, "Gazette", folder=tmp_path)
    result = plan([story(language="en"), old], site, Options(structured_data=True), now=NOW)
    assert ([entry.loc for entry in result.entries], list(result.warnings)) == ([URL + "a/"], [])
    assert "old.html: the site states no language" in result.notes[0]


def test_an_adapters_own_rule_reaches_the_page_with_no_sitemap(tmp_path):
    class Post(Candidate):
        source, days = "a.txt", (NOW.date(),)

        def load(self):
            return story(page=put(tmp_path / "a.html", PAGE), robots=[("googlebot-news", "noindex")])

    write(plan([Post()], Site("", folder=tmp_path), Options(enabled=False), now=NOW))
    assert "googlebot-news" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    ("language", "site_language", "title", "code"),
    [
        ("zh", "en", "今天下雨", "zh-cn"),
        ("zh", "zh-Hant", "今天下雨", "zh-tw"),
        (None, "zh", "鐵路恢復營運", "zh-tw"),
        ("ZH", "zh-tw", "铁路恢复运营", "zh-cn"),
        ("zh", "zh", "今天鐵路下雨 “①”", "zh-cn"),
        ("zh-CN", "zh-tw", "鐵路恢復營運", "zh-cn"),
    ],
    ids=ascii,
)
def test_the_script_of_a_bare_zh(language, site_language, title, code):
    options = Options(publication_name={"zh-cn": "zh-cn", "zh-tw": "zh-tw"})
    [entry] = plan(
        [story(language=language, title=title)], Site(URL, "", site_language), options, now=NOW
    ).entries
    assert (entry.news.language, entry.news.name) == (code, code)


def test_an_old_candidate_may_pass_its_rule_to_describe(tmp_path):
    class Post(FrontMatterCandidate):
        def __init__(self):
            self.source, self.days = "a.txt", (date(2020, 1, 1),)
            self.text, self.original = "An adapter's own attributes", "a.rst"

        def may_ask_for_a_tag(self):
            return True

        def read_front_matter(self):
            return FrontMatter({})

        def load(self):
            rules, page = [("googlebot-news", "noindex")], put(tmp_path / "a.html", PAGE)
            return self.describe(
                title_html="A", url="a.html", published=self.days[0], robots=rules, page=page
            )

    write(plan([story(url="b/"), Post()], Site(URL, "Gazette", "en", folder=tmp_path), now=NOW))
    assert "googlebot-news" in (tmp_path / "a.html").read_text()


def test_an_article_with_no_page_is_not_said_to_have_the_tag():
    [explanation] = plan([story(tags=["Ad"])], SITE, Options(keep_out={"tags": ["Ad"]}), now=NOW).verdicts
    assert explanation.detail == "keep_out.tags: Ad, but it has no known page to give the tag to"


class Retracted(Candidate):
    def __init__(self, page, day):
        self.source, self.days, self.page = page.name, (day,), page

    def load(self):
        return story(
            url=self.source, published=self.days[0], page=self.page, robots=[("googlebot-news", "none")]
        )


@pytest.mark.parametrize("options", [{}, {"keep_expired": "always"}, {"enabled": False}])
def test_which_pages_are_kept_out_does_not_depend_on_what_is_loaded(tmp_path, options):
    old = Retracted(put(tmp_path / "old.html", PAGE), date(2020, 1, 1))
    site = Site(URL, "Gazette", "en", folder=tmp_path)
    first = plan([STORY, old], site, Options(**options), now=NOW)
    assert old.article.page
    assert plan([STORY, old], site, Options(**options), now=NOW) == first
    assert [each.source for each in first.kept_out] == ["old.html"]


def test_a_quick_test_spares_only_the_archive(tmp_path):
    class Unaware(Retracted):
        def may_ask_for_a_tag(self):
            return False

    posts = [Unaware(tmp_path / "new.html", NOW.date()), Unaware(tmp_path / "old.html", date(2020, 1, 1))]
    assert [each.source for each in plan(posts, SITE, now=NOW).kept_out] == ["new.html"]
