from datetime import date

import pytest
from helpers import LONG_AGO, URL, Story, publish

from news_sitemap.adapter import LeftOut, Verdict
from news_sitemap.values.errors import NewsSitemapError

NOINDEX = '<meta name="robots" content="noindex">'
CASES = [
    ("listed", {"tags": "ads", "News-Sitemap": "YES"}),
    ("listed", {"head": '<meta name=robots content="max-image-preview: none"><!-- ' + NOINDEX + " -->"}),
    ("listed", {"head": '<meta http-equiv="refresh" content="300">', "password": ""}),
    ("listed", {"canonical": URL + "a", "canonical_url": "a/", "external_canonical": True}),
    ("listed", {"canonical": "None", "canonical_url": "gazette.example/a/", "password": '""'}),
    ("noindex", {"robots": '["noindex", nofollow]'}),
    ("opted-out", {"newsSitemap": False}),
    ("expired", {"when": LONG_AGO, "draft": True}),
    ("future", {"when": "2026-06-16", "news_sitemap": False}),
    ("draft", {"Draft": "True", "when": None}),
    ("undated", {"when": None, "news_sitemap": False}),
    ("opted-out", {"news_sitemap": '"off"', "tags": "ads"}),
    ("opted-out", {"news_sitemap": 0, "when": "soon"}),
    ("filtered", {"Tags": "town, ADS", "password": "x"}),
    ("filtered", {"tags": ["[ads", "town]"]}),
    ("filtered", {"category": "Arts, Culture"}),
    ("protected", {"password": 1234, "noindex": True}),
    ("protected", {"head": '<div id="mkdocs-encrypted-content">'}),
    ("noindex", {"robots": ["follow", "NoIndex"], "canonical": "/b/"}),
    ("noindex", {"head": '<p>Text</p><META NAME="GoogleBot" CONTENT="none">'}),
    ("canonical-elsewhere", {"canonical_url": "/b/", "head": None}),
    (
        "canonical-elsewhere",
        {"head": '<link rel=canonical href=.><link rel="Canonical" href="//b.example/a/">'},
    ),
    ("canonical-elsewhere", {"head": '<base href="/b/"><link rel="canonical" href="./">'}),
    ("canonical-elsewhere", {"head": "<meta http-equiv=Refresh content=\"0;URL='../b/'\">"}),
    ("canonical-elsewhere", {"path": "https://b.example/a/"}),
    ("no-page", {"head": None, "lang": "jp"}),
    ("listed", {"head": "<html amp><link rel=canonical href=.>"}),
    ("duplicate", {"head": "<html amp><meta name=robots content=all>"}),
    ("bad-date", {"when": "soon", "lang": "jp"}),
    ("bad-language", {"Language": "jp", "title": ""}),
    ("bad-title", {"title": " \x01"}),
    ("bad-front-matter", {"news_sitemap": "flase"}),
]


@pytest.mark.parametrize(("verdict", "story"), CASES, ids=lambda value: str(value)[:60])
def test_the_first_verdict_that_applies(tmp_path, verdict, story):
    exclude = {"tags": "Ads", "categories": ["arts, culture"]}
    outcome = publish(tmp_path, Story("a", **story), exclude=exclude, explain=True, keep_expired="always")
    assert outcome.verdicts == {"a": verdict}
    assert ("a.md" in outcome.warnings) == verdict.startswith("bad-")
    assert len(outcome.entries) == (verdict == "listed")


def test_details_let_an_editor_act(tmp_path):
    stories = (
        Story("a", "2026-06-13 09:00"),
        Story("b", tags=["ADS"]),
        Story("x/c"),
        Story("d", password="hunter2"),
    )
    log = publish(tmp_path, *stories, exclude={"tags": ["Ads"], "paths": ["y/", "./x/"]}, explain=True).log
    for line in (
        "a.md: expired (3 h past",
        "b.md: filtered (exclude.tags: Ads)",
        "c.md: filtered (exclude.paths: ./x/)",
    ):
        assert line in log
    assert "hunter2" not in log


def test_include_takes_any_rule_and_exclude_wins(tmp_path):
    stories = (
        Story("news/a"),
        Story("news/old/b"),
        Story("c", tags=["Été"]),
        Story("d"),
        Story("news/e", tags="ad"),
    )
    include = {"paths": ["news/**/*.md", "!news/old/*"], "tags": ["E\u0301TE\u0301"]}
    assert publish(tmp_path, *stories, include=include, exclude={"tags": ["ad"]}).locs == ["c/", "news/a/"]


def test_of_duplicates_the_newest_that_can_be_listed_stays(tmp_path):
    stories = [
        Story("old", "2026-06-15 07:00", path="a/index.html"),
        Story("new", "2026-06-15 08:00", path="a/"),
        Story("newest", path="a/", news_sitemap=False),
    ]
    outcome = publish(tmp_path, *stories, explain=True)
    assert outcome.verdicts == {"old": "duplicate", "new": "listed", "newest": "opted-out"}


@pytest.mark.parametrize("explain", [False, True])
@pytest.mark.parametrize(
    ("mode", "quiet", "busy"),
    [("never", [], []), ("if_empty", ["west/"], []), ("always", ["west/", "east/"], ["west/", "east/"])],
)
def test_keep_expired(tmp_path, mode, quiet, busy, explain):
    old = [
        Story("east", "2026-05-02T01:00:00+13:00"),
        Story("west", "2026-05-01T20:00:00-08:00"),
        Story("hidden", "2026-05-20", head=NOINDEX),
    ]
    assert publish(tmp_path, *old, keep_expired=mode, explain=explain).plain == quiet
    assert publish(tmp_path, *old, Story("new"), keep_expired=mode, explain=explain).plain == busy


@pytest.mark.parametrize("fresh", [[], [Story("new")]])
def test_the_archive_is_not_read(tmp_path, fresh):
    archive = [
        Story(f"s{year}", f"{year}-05-01" if year % 2 else f"1 May {year}") for year in range(1950, 2026)
    ]
    assert "76 expired" in publish(tmp_path, *archive, *fresh).log
    assert sum(story.loaded for story in archive) == (0 if fresh else 1)


def test_the_summary(tmp_path):
    later = [Story("soon", "2026-06-15 18:00"), Story("private", "2026-06-15 15:00", news_sitemap=False)]
    assert publish(
        tmp_path, Story("a"), Story("old", LONG_AGO), *later, timezone="Europe/Lisbon"
    ).log.endswith(
        "1 listed, 3 left out (1 expired, 2 future); "
        f"next change 2026-06-15 18:00+01:00; {URL}news-sitemap.xml"
    )
    assert "next change 2026-06-17 09:00+00:00" in publish(tmp_path, Story("a")).log


def test_names_by_language(tmp_path):
    stories = [Story(tag, lang=tag) for tag in ("pt", "pt-PT", "no", "fr")]
    names = {"pt-BR": "Gazeta", "pt-PT": "Diário (beta)", False: "Avis"}
    assert publish(tmp_path, *stories, publication_name=names).field("name") == {
        "pt": "Gazeta",
        "pt-PT": "Diário",
        "no": "Avis",
        "fr": "Gazette",
    }


def test_a_site_whose_language_is_none_stops_unless_the_option_mends_it(tmp_path):
    with pytest.raises(NewsSitemapError, match=r"'jp'.*'ja'"):
        publish(tmp_path, Story("a"), site_language="jp")
    assert publish(tmp_path, Story("a"), site_language="jp", language="ja").field("language") == {"a": "ja"}


def test_one_warning_for_urls_above_the_sitemaps_folder(tmp_path):
    assert publish(tmp_path, Story("news/a"), filename="news/map.xml").warnings == ""
    assert len(publish(tmp_path, Story("a"), Story("b"), filename="news/map.xml").warnings.splitlines()) == 1


def test_the_job_summary_keeps_headlines_as_text(tmp_path, monkeypatch):
    from markdown_it import MarkdownIt
    from selectolax.lexbor import LexborHTMLParser

    title = r"A | b <i>c</i> **d** [e](https://f.example) `g` &amp; \ ~~h~~ $i$"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary.md"))
    summary.write_text("Earlier step")
    publish(
        tmp_path, Story("a", title=title), Story("b", title="Secret", noindex=True), Story("old", LONG_AGO)
    )
    tree = LexborHTMLParser(MarkdownIt("js-default", {"html": True}).render(summary.read_text()))
    assert [[cell.text() for cell in row.css("td")] for row in tree.css("tbody tr")] == [
        [title, "2026-06-15T09:00:00+00:00", "en", URL + "a/"],
        ["b.md", "noindex", "noindex: true, but its page does not say so, so Google can still index it"],
    ]
    assert tree.css("td *") == []
    assert tree.css_first("p").text() == "Earlier step"


def test_a_candidate_is_loaded_if_any_of_its_days_may_have_begun(tmp_path):
    story = Story("a", "2026-06-16T01:00:00+14:00")
    story.days = (date(2026, 1, 1), date(2026, 6, 16))
    assert publish(tmp_path, story).locs == ["a/"]


def test_a_story_that_only_looked_old_is_not_revealed_as_a_plain_url(tmp_path):
    story = Story("a", "2026-12-01")
    story.days = (date(2026, 1, 12), date(2026, 12, 1))
    assert publish(tmp_path, story).entries == []


def test_an_old_draft_is_a_draft_and_is_never_kept(tmp_path):
    story = Story("a", LONG_AGO)
    story.draft = LeftOut(Verdict.DRAFT, "it is hidden")
    outcome = publish(tmp_path, story, explain=True)
    assert (outcome.entries, outcome.verdicts) == ([], {"a": "draft"})


@pytest.mark.parametrize(
    ("paths", "count"), [(("x", "x.html"), 1), (("x", "x/"), 1), (("x/", "x.html"), 2)], ids=str
)
def test_two_spellings_of_one_page_are_listed_once(tmp_path, paths, count):
    assert len(publish(tmp_path, Story("a", path=paths[0]), Story("b", path=paths[1])).locs) == count


@pytest.mark.parametrize(("length", "verdict"), [(2047, "listed"), (2048, "no-page")])
def test_a_url_must_have_under_2048_characters(tmp_path, length, verdict):
    story = Story("a", path="x" * (length - len(URL)))
    assert publish(tmp_path, story, explain=True).verdicts == {"a": verdict}


def test_a_quiet_week_keeps_the_latest_story_though_it_first_looked_older(tmp_path):
    latest = Story("latest", "2026-05-01")
    latest.days = (date(2026, 5, 1), date(2026, 1, 5))
    assert publish(tmp_path, latest, Story("earlier", "2026-03-01")).plain == ["latest/"]


def test_the_untranslated_copy_of_a_draft_gets_no_verdict(tmp_path):
    copy = Story("a")
    copy.draft, copy.copy_in = LeftOut(Verdict.DRAFT, "it is hidden"), "pt"
    assert publish(tmp_path, copy, explain=True).verdicts == {}
