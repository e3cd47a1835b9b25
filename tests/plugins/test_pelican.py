import os
import time
from datetime import UTC, datetime, timedelta

import pytest
from helpers import LONG_AGO, NOW, TODAY, URL, entries, put, snapshot
from newsrooms import Pelican, needs

CACHED = {"CACHE_CONTENT": True, "LOAD_CONTENT_CACHE": True, "CONTENT_CACHING_LAYER": "generator"}
# It keeps only the day of a date, as pelican-myst-reader does with a YAML time.
DAY_READER = """
from pelican import signals
from pelican.readers import BaseReader
import yaml

class Reader(BaseReader):
    enabled = True
    def read(self, path):
        day = f"{yaml.safe_load(open(path).read().split('---')[1])['date']:%Y-%m-%d}"
        return "", {"title": path[-4], "date": self.process_metadata("date", day)}

def register():
    signals.readers_init.connect(lambda readers: readers.reader_classes.update(md=Reader), weak=False)
"""


@pytest.fixture
def site(tmp_path):
    return Pelican(tmp_path)


@pytest.mark.parametrize("plugins", [None, ["pelican_news_sitemap", "news_sitemap"]])
def test_it_is_discovered_and_runs_once(site, plugins):
    site.settings["PLUGINS"] = plugins
    site.story("a")
    assert site.build().log.count("1 listed") == 1


def test_a_quiet_build_gets_no_summary(site):
    site.story("a")
    assert "listed" not in site.build("--quiet").log


def test_an_empty_siteurl_is_routine_but_a_relative_one_is_not(site):
    site.story("a")
    site.settings["SITEURL"] = ""
    assert site.build(strict=True).status == 0
    site.settings["SITEURL"] = "//gazette.example"
    assert "SITEURL" in site.build().warnings


@pytest.mark.parametrize("default", ["fs", (2026, 6, 15, 9), TODAY])
def test_a_default_date_is_not_the_articles_own(site, default):
    site.settings["DEFAULT_DATE"] = default
    site.story("own")
    site.story("2026-06-15-named", None, slug="named")
    none = site.add("none.md", "Title: None\n\nDate: Saturday, at the town hall")
    for source in (none, site.story("edited", None, modified=TODAY)):
        os.utime(source, (datetime.fromisoformat(NOW).timestamp() - 60,) * 2)
    built = site.explain(TZ="UTC")
    assert built.locs == ["named/", "own/"]
    assert (built.verdicts["none"], built.verdicts["edited"]) == ("undated", "undated")


def test_other_readers_and_an_articles_own_zone(site):
    site.add("a.rst", f"Fish & *chips*\n##############\n\n:date: {TODAY}\n:slug: a\n:timezone: Asia/Tokyo\n")
    site.add(
        "b.html",
        f'<html><head><title>B</title><meta name="date" content="{TODAY}"></head><body></body></html>',
    )
    site.add("c.md", f"Title: Two\n    lines\nSlug: c\nDate: {TODAY}\n")
    built = site.build()
    assert built.field("title") == {"a": "Fish & chips", "b": "B", "c": "Two lines"}
    assert built.field("date")["a"] == "2026-06-15T09:00:00+09:00"


def test_articles_that_pelican_refuses_still_get_a_verdict(site):
    site.story("a")
    site.story("dateless", None)
    site.story("nonsense", "soon")
    assert site.explain().verdicts == {"a": "listed", "dateless": "undated", "nonsense": "no-page"}


def test_a_scheduled_draft_is_the_next_change(site):
    site.settings["WITH_FUTURE_DATES"] = False
    site.story("a", "2999-01-01 08:00")
    site.story("b", None, status="draft")
    built = site.explain()
    assert built.verdicts == {"a": "draft", "b": "draft"}
    assert "next change 2999-01-01 08:00" in built.log


def test_urls_as_authors_set_them(tmp_path):
    site = Pelican(tmp_path, url=URL + "sub")
    site.story("odd", slug="50% off #1")
    site.story("rooted", url="/rooted/")
    site.story("subpath", url="/sub/subpath/")
    site.story("absolute", url=URL + "sub/absolute/")
    site.story("encoded", url="caf%C3%A9", save_as="café.html")
    site.story("blank", url="")
    site.story("nowhere", url="elsewhere/")
    site.story("neighbour", url=URL + "other/")
    site.story("unsaved", save_as="")
    site.add("../public/unsaved/index.html", "Left by an earlier build")
    built = site.explain()
    paths = ["50%25%20off%20%231/", "absolute/", "blank/", "caf%C3%A9", "rooted/", "subpath/"]
    assert built.locs == [f"sub/{path}" for path in paths]
    assert [built.verdicts[name] for name in ("nowhere", "neighbour", "unsaved")] == [
        "no-page",
        "canonical-elsewhere",
        "no-page",
    ]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows neither ? nor : in the name of a folder")
def test_a_slug_that_looks_like_a_query_or_a_scheme(tmp_path):
    site = Pelican(tmp_path, url=URL + "sub")
    site.story("query", slug="50% off? #1")
    site.story("colon", slug="a:b")
    assert site.explain().locs == ["sub/50%25%20off%3F%20%231/", "sub/a:b/"]


def test_typogrify_and_yaml_metadata(site):
    needs("typogrify", "pelican-yaml-metadata")
    site.settings |= {"TYPOGRIFY": True, "PLUGINS": ["yaml_metadata", "news_sitemap"]}
    site.add("a.md", f'---\ntitle: BBC says "no" & leaves\nslug: a\ndate: {TODAY}\nlanguage: no\n---\nText')
    site.add("b.md", f"---\ntitle: B\ndate: {TODAY}\nnews_sitemap: false\n---\nText")
    [entry] = site.build().entries
    assert (entry["title"], entry["language"]) == ("BBC says “no” & leaves", "no")


def test_a_cached_build_follows_the_clock_and_the_settings(site):
    site.settings |= CACHED
    site.story("a")
    site.story("b", "2026-06-14 09:00")
    assert site.build().locs == ["a/", "b/"]
    site.settings |= {"SITEURL": "https://new.example", "TIMEZONE": "Asia/Tokyo", "SITENAME": "New"}
    [entry] = site.build(NEWS_SITEMAP_NOW="2026-06-16T12:00:00Z").entries
    assert (entry["loc"], entry["date"], entry["name"]) == (
        "https://new.example/a/",
        "2026-06-15T09:00:00+09:00",
        "New",
    )


def test_autoreload_forgets_what_was_removed_and_outlives_our_errors(site):
    gone = site.story("a")
    site.story("b")
    sitemap = site.output / "news-sitemap.xml"
    with site.running("pelican", "--autoreload") as wait_for:
        wait_for("2 listed")
        gone.unlink()
        sitemap.write_text("<mine/>")
        wait_for("was not written by", nudge=lambda: site.story("b"))
        sitemap.unlink()
        wait_for("1 listed", nudge=lambda: site.story("b"))
    assert [entry["loc"] for entry in entries(sitemap)] == [URL + "b/"]


def test_robots_txt_linked_to_its_source(site):
    site.settings |= {"STATIC_CREATE_LINKS": True, "STATIC_CHECK_IF_MODIFIED": True}
    site.add("robots.txt", "Disallow: /x")
    site.story("a")
    sources = snapshot(site.content)
    assert [site.build().locs for _ in range(2)] == [["a/"]] * 2
    assert (site.output / "robots.txt").read_text().count("Sitemap:") == 1
    site.options["enabled"] = False
    assert not site.build().sitemap.exists()
    assert (site.output / "robots.txt").read_text() == "Disallow: /x"
    assert snapshot(site.content) == sources


def test_we_run_after_a_plugin_listed_later(site):
    needs("pelican-sitemap")
    site.settings["PLUGINS"] = ["news_sitemap", "sitemap"]
    site.options["filename"] = "sitemap.xml"
    site.story("a")
    assert "was not written by news-sitemap" in site.build().log


@pytest.mark.parametrize("policy", ["hide", "keep", "remove"])
def test_subsites_list_each_source_once(site, policy):
    needs("pelican-i18n-subsites")
    site.settings |= {
        "PLUGINS": ["news_sitemap", "i18n_subsites"],
        "I18N_UNTRANSLATED_ARTICLES": policy,
        "I18N_SUBSITES": {"pt": {"SITENAME": "Gazeta"}, "de": {"SITEURL": "https://zeitung.example"}},
    }
    site.story("bridge", lang="en")
    site.story("ponte", lang="pt", slug="bridge")
    site.story("bruecke", lang="de", slug="bridge")
    site.story("unlabelled")
    site.story("old", LONG_AGO, lang="pt")
    built = site.explain()
    assert [(entry["loc"], entry["language"], entry["name"]) for entry in built.entries] == [
        (URL + "bridge/", "en", "Gazette"),
        (URL + "pt/bridge/", "pt", "Gazeta"),
        (URL + "unlabelled/", "en", "Gazette"),
    ]
    assert "bruecke.md: canonical-elsewhere" in built.log
    assert list(site.output.rglob("news-sitemap.xml")) == [built.sitemap]


def test_a_source_that_only_a_subsite_has_is_in_its_language(site):
    needs("pelican-i18n-subsites")
    site.settings |= {
        "PLUGINS": ["news_sitemap", "i18n_subsites"],
        "ARTICLE_PATHS": ["english"],
        "I18N_SUBSITES": {"pt": {"ARTICLE_PATHS": ["portuguese"]}},
    }
    site.story("english/bridge")
    site.story("portuguese/ponte")
    assert site.build().field("language") == {"bridge": "en", "ponte": "pt"}


def test_a_cached_default_date_is_still_not_the_articles_own(site):
    site.settings |= CACHED | {"DEFAULT_DATE": (2026, 6, 15, 9)}
    site.story("a", None)
    site.explain()
    del site.settings["DEFAULT_DATE"]
    assert site.explain().verdicts == {"a": "undated"}


def test_a_url_must_serve_the_articles_own_page(site):
    site.story("old", LONG_AGO)
    site.story("reuses", url="old/")
    site.story("archive", url="archives.html")
    site.story("slash", save_as="slash.html")
    site.story("first", "2026-06-15 08:00")
    site.story("second", url="first/")
    site.story("replaced")
    site.story("replaces", url="replaced/", save_as="replaced/index.html")
    built = site.explain()
    assert built.verdicts == {
        **dict.fromkeys(["archive", "slash"], "no-page"),
        **dict.fromkeys(["reuses", "second", "replaced"], "duplicate"),
        **dict.fromkeys(["first", "replaces"], "listed"),
        "old": "expired",
    }
    assert len(built.warnings.splitlines()) == 5


def test_yaml_that_pelicans_own_reader_stops_at(site):
    site.options["exclude"] = {"tags": ["ad"]}
    rest = {
        "a": "  - town\nnews_sitemap: false",
        "b": "  - Ad",
        "c": "  - town\nStatus: draft",
        "d": "- town",
        "e": "  - town\nStatus: Hidden",
    }
    for name, lines in rest.items():
        site.add(f"{name}.md", f"---\ntitle: {name}\ndate: {TODAY}\ntags:\n{lines}\n---\nText")
    verdicts = site.explain().verdicts
    assert verdicts == {"a": "opted-out", "b": "filtered", "c": "draft", "d": "listed", "e": "draft"}


def test_a_static_link_must_name_a_published_file(site):
    site.options["images"] = True
    site.add("images/a.png", "")
    site.story("a", image="{static}/images/a.png")
    site.story("b", image="{static}/gone.png")
    site.story("c", image="c")
    assert site.build().field("image") == {"a": URL + "images/a.png", "b": None, "c": None}


@pytest.mark.parametrize("now", ["2026-03-10T12:00:00Z", "2026-10-03T12:00:00Z"])
@pytest.mark.parametrize("others", [[], ["25.02.2026"], ["02.25.2026", "24.02.2026"]], ids=str)
def test_a_date_with_two_readings_is_news_on_neither_day(site, now, others):
    for number, text in enumerate(["10.03.2026", *others]):
        site.story(f"s{number}", text)
    built = site.build(NEWS_SITEMAP_NOW=now)
    assert built.locs == []
    assert "write the year first, or set NEWS_SITEMAP['date_format']" in built.warnings


def test_date_format_finds_a_story_that_pelican_took_for_an_old_one(site):
    site.options["date_format"] = "%d/%m/%Y"
    site.story("a", "02/06/2026")
    site.story("2026-06-01-named", None, slug="named")
    built = site.build(strict=True, NEWS_SITEMAP_NOW="2026-06-02T12:00:00Z")
    assert built.field("date") == {"a": "2026-06-02", "named": "2026-06-01"}


def test_two_readings_are_named_on_the_day_that_pelican_did_not_choose(site):
    site.story("a", "02/06/2026")
    assert "a.md: bad-date" in site.build(NEWS_SITEMAP_NOW="2026-06-02T12:00:00Z").warnings


def test_a_site_that_writes_the_month_first(site):
    site.story("a", "06/02/2026 08:00 GMT-3")
    site.story("b", "Tue, 06/02/2026 8am GMT")
    site.story("old", "02/25/2026")
    built = site.build(strict=True, NEWS_SITEMAP_NOW="2026-06-02T12:00:00Z")
    assert built.field("date") == {"a": "2026-06-02T08:00:00-03:00", "b": "2026-06-02T08:00:00+00:00"}


@pytest.mark.parametrize("form", ["%Y", "%B %Y", "%B %d", "00:01"])
def test_a_partial_date_is_not_filled_in_from_today(site, form):
    site.story("a", (today := datetime.now(UTC)).strftime(form))
    built = site.build(NEWS_SITEMAP_NOW=today.isoformat(), TZ="UTC")
    assert (built.entries, "a.md: bad-date" in built.warnings) == ([], True)


def test_other_readers_keep_the_authors_offset_too(site):
    site.add("a.rst", "A\n#\n\n:Date: 2026-06-15_08:00 GMT-3\n")
    site.add(
        "b.html", '<html><head><title>B</title><meta content="2026-06-15 08:00 GMT-3" name="Date"><body>'
    )
    site.add("c.rst", "C\n#\n\n:date:\n  2026-06-15\n  08:00 GMT-3\n")
    site.add(
        "d.html", '<html><head><title>D</title><meta name="date" contents="2026-06-15 08:00 GMT&#45;3"><body>'
    )
    site.add("e.md", "Title: E\rDate: 2026-06-15 08:00 GMT-3\r\rText")
    assert site.build().field("date") == dict.fromkeys("abcde", "2026-06-15T08:00:00-03:00")


def test_a_date_that_a_plugin_supplies_stays(site):
    plugin = f"""
from pelican import signals, utils
def redate(generator, metadata):
    metadata["date"] = utils.get_date("{TODAY}")
def register():
    signals.article_generator_context.connect(redate)
"""
    put(site.root / "redate.py", plugin)
    site.settings |= {"PLUGIN_PATHS": ["."], "PLUGINS": ["redate", "news_sitemap"]}
    site.story("a", "01/02/2020")
    assert site.build().field("date") == {"a": "2026-06-15T09:00:00+00:00"}


@pytest.mark.parametrize("links", [False, True])
def test_the_users_robots_txt_is_published_whenever_it_changes(site, links):
    site.settings |= {"STATIC_CHECK_IF_MODIFIED": True, "STATIC_CREATE_LINKS": links}
    site.story("a")
    site.build()
    for seconds, rule in ((1e9, "Disallow: /x"), (4e9, "Disallow: /y")):
        os.utime(site.add("robots.txt", rule), (seconds, seconds))
        site.build()
        assert (site.output / "robots.txt").read_text().splitlines()[::2] == [
            rule,
            f"Sitemap: {URL}news-sitemap.xml",
        ]


def test_a_year_of_two_digits_is_not_silently_taken_for_a_day(site):
    site.story("a", f"{(today := datetime.now(UTC)):%y}-{today:%m}-14")
    built = site.build(NEWS_SITEMAP_NOW=today.replace(day=14, hour=23).isoformat())
    assert "a.md: bad-date" in built.warnings


def test_a_scheduled_story_is_named_whatever_its_day_and_month(site):
    site.story("a", "2026-12-01")
    assert site.build().verdicts == {"a": "future"}


@pytest.mark.parametrize(("offset", "warns"), [("GMT-5", True), ("GMT+8", True), ("-05:00", False)])
def test_a_schedule_that_pelican_misreads_is_a_warning(site, offset, warns):
    site.settings["WITH_FUTURE_DATES"] = False
    site.story("a", f"{datetime.now(UTC):%Y-%m-%d %H:%M} {offset}")
    assert ("a.md: Pelican publishes it at" in site.build(NEWS_SITEMAP_NOW="").warnings) is warns


def test_a_due_story_that_the_cache_holds_back_is_a_warning(site):
    site.settings |= CACHED | {"WITH_FUTURE_DATES": False}
    site.story("a", (due := datetime.now(UTC) + timedelta(seconds=5)).isoformat())
    first = site.build(NEWS_SITEMAP_NOW="")
    time.sleep(max(0, due.timestamp() - time.time()))
    second = site.build(NEWS_SITEMAP_NOW="")
    assert ("--ignore-cache" in second.warnings) is (first.locs == [])  # A slow first build publishes it.


def test_two_builds_into_one_folder_keep_both_lines_in_the_users_robots_txt(site):
    site.add("robots.txt", "Disallow: /x\n")
    site.story("a")
    for name in ("en.xml", "pt.xml", "en.xml"):
        site.options["filename"] = name
        site.build(strict=True)
    lines = (site.output / "robots.txt").read_text().splitlines()
    assert sorted(lines[::2]) == ["Disallow: /x", f"Sitemap: {URL}en.xml", f"Sitemap: {URL}pt.xml"]


@pytest.fixture
def day_reader(tmp_path):
    site = Pelican(tmp_path)
    put(tmp_path / "day_reader.py", DAY_READER)
    site.settings |= {"PLUGIN_PATHS": ["."], "PLUGINS": ["day_reader", "news_sitemap"]}
    return site


def test_a_time_that_the_reader_dropped_still_decides(day_reader):
    day_reader.add("a.md", "---\ndate: 2026-06-13 23:30:00 # Late edition\n---\n")
    day_reader.add("b.md", "---\ndate: 2026-06-15T01:00:00-03:00\n---\n")
    day_reader.add("c.md", "---\ndate: 2026-06-15 18:00:00\n---\n")
    assert day_reader.build().field("date") == {
        "a": "2026-06-13T23:30:00+00:00",
        "b": "2026-06-15T01:00:00-03:00",
    }


def test_a_dropped_time_that_would_break_an_embargo(day_reader):
    day_reader.settings["WITH_FUTURE_DATES"] = False
    day_reader.add("a.md", "---\ndate: 2099-06-15 18:00:00\n---\n")
    assert "put its date in quotes" in day_reader.build().warnings


def test_a_page_in_a_folder_is_listed_with_its_slash(tmp_path):
    site = Pelican(tmp_path)
    site.settings["ARTICLE_URL"] = "{slug}"
    site.story("a")
    site.story("b", head=f'<link rel="canonical" href="{URL}b">')
    site.story("c", save_as="c.html")
    site.story("d", url="são paulo", save_as="são paulo/index.html")
    assert site.build().locs == ["a/", "b", "c", "s%C3%A3o%20paulo/"]


@pytest.mark.parametrize(
    ("save_as", "address"),
    [("drafts/{slug}.html", "drafts/merger.html"), ("x/{slug}/index.html", "x/merger/"), ("", None)],
)
def test_a_scheduled_story_is_named_with_the_address_that_gives_it_away(tmp_path, save_as, address):
    site = Pelican(tmp_path)
    site.settings |= {"WITH_FUTURE_DATES": False, "DRAFT_SAVE_AS": save_as}
    site.story("merger", "2099-01-01")
    built = site.build(strict=True)
    assert built.verdicts == {"merger": "draft"}
    assert (
        (f"already public at {URL}{address}; to hold it back, set DRAFT_SAVE_AS" in built.log)
        == ("public" in built.log)
        == bool(address)
    )
    assert "up to date until" not in built.sitemap.read_text()
