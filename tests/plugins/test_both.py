"""What every generator must do alike, in real builds."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from helpers import LONG_AGO, URL, broken_rules, put, snapshot
from newsrooms import MkDocs, Pelican, both_generators, every_generator


@every_generator
def test_a_morning_in_the_newsroom(tmp_path, generator):
    site = generator(tmp_path, zone="Asia/Kolkata", exclude={"paths": ["ads/"]})
    site.story("local", title="Fish &amp; <em>chips</em> < 3% | Gazette")
    site.story("abroad", "2026-06-14T22:00:00-07:00", lang="zh-Hant")
    site.story("day", "2026-06-14")
    site.story("old", LONG_AGO)
    site.story("later", "2026-06-15 18:00:00")
    site.story("unready", draft=True, status="draft")
    site.settings |= {"draft_docs": "unready.md"} if generator is MkDocs else {}
    site.story("private", news_sitemap=False)
    site.story("ads/shoes")
    site.story("hidden", head='<meta name="googlebot-news" content="noindex">')
    site.story("wire", head='<link rel="canonical" href="https://wire.example/x">')
    sources = snapshot(site.content)
    # Forked builds share a seed for hashes, so only new processes show that the order of a set has no effect.
    built = site.explain(strict=True, TEST_REAL_PROCESSES="1")
    assert [(entry["loc"], entry["date"], entry["language"], entry["title"]) for entry in built.entries] == [
        (
            URL + "zh-Hant/" * (generator is Pelican) + "abroad/",
            "2026-06-14T22:00:00-07:00",
            "zh-tw",
            "A headline",
        ),
        (URL + "local/", "2026-06-15T09:00:00+05:30", "en", "Fish & chips < 3%"),
        (URL + "day/", "2026-06-14", "en", "A headline"),
    ]
    assert built.verdicts == dict.fromkeys(["local", "abroad", "day"], "listed") | {
        "old": "expired",
        "later": "future",
        "unready": "draft",
        "private": "opted-out",
        "shoes": "filtered",
        "hidden": "noindex",
        "wire": "canonical-elsewhere",
    }
    assert f"Sitemap: {URL}news-sitemap.xml" in (site.output / "robots.txt").read_text()
    assert snapshot(site.content) == sources
    assert broken_rules(site.output, "--pages") == []


@both_generators
def test_the_real_clock(tmp_path, generator):
    site = generator(tmp_path)
    site.story("a", (datetime.now(UTC) - timedelta(hours=1)).isoformat())
    assert site.build(NEWS_SITEMAP_NOW="", SOURCE_DATE_EPOCH="1000000000").locs == ["a/"]


@both_generators
def test_a_quiet_week_is_no_warning(tmp_path, generator):
    site = generator(tmp_path)
    site.story("a", LONG_AGO)
    site.story("b", "2026-01-01", lang="jp")
    assert site.build(strict=True).plain == ["a/"]


@both_generators
def test_bad_articles_are_all_named_and_the_rest_still_written(tmp_path, generator):
    site = generator(tmp_path)
    site.story("a")
    site.story("b", lang="jp")
    site.story("c", news_sitemap="maybe")
    built = site.build(strict=True)
    assert built.status != 0
    assert all(word in built.warnings for word in ("b.md", "'jp'", "'ja'", "c.md", "'maybe'"))
    assert f"<loc>{URL}a/</loc>" in built.sitemap.read_text()


@both_generators
def test_bad_options_stop_the_build_before_it_writes(tmp_path, generator):
    built = generator(tmp_path, imags=True, max_age_hours=49).build()
    assert built.status != 0
    assert all(word in built.log for word in ("imags", "'images'", "max_age_hours"))
    assert not built.sitemap.parent.exists()


@both_generators
def test_with_no_site_url_the_setting_is_named(tmp_path, generator):
    built = generator(tmp_path, url="").build()
    assert (built.status, built.sitemap.exists()) == (0, False)
    assert (
        "SITEURL is not set" in built.log if generator is Pelican else "site_url is not set" in built.warnings
    )


@both_generators
def test_the_users_own_sitemap_is_never_replaced(tmp_path, generator):
    site = generator(tmp_path, filename="images/map.xml")
    site.add("images/map.xml", "<mine/>")
    built = site.build()
    assert built.status != 0
    assert "map.xml was not written by news-sitemap" in built.log
    assert built.sitemap.read_text() == "<mine/>"


@every_generator
def test_urls_and_images_on_a_subpath(tmp_path, generator):
    site = generator(tmp_path, url=URL + "são/", images=True)
    site.add("images/a b.png", "")
    site.add("images/c.png", "")
    site.story("rooted", image="/images/a b.png")
    site.story("encoded", image="images/a%20b.png")
    site.story(
        "gone", image="gone.png", head='<meta property="og:image" content="../images/c.png?a=1&amp;b=2">'
    )
    site.story("inline", image="data:image/png;base64,AAAA")
    root = URL + "s%C3%A3o/"
    assert {entry["loc"]: entry["image"] for entry in site.build().entries} == {
        root + "rooted/": root + "images/a%20b.png",
        root + "encoded/": root + "images/a%20b.png",
        root + "gone/": root + "images/c.png?a=1&b=2",
        root + "inline/": None,
    }


@every_generator
def test_files_saved_on_windows_give_the_same_sitemap(tmp_path, generator):
    site = generator(tmp_path)
    source = site.story("a", title="Café 新闻", lang="en")
    clean = site.build().sitemap.read_bytes()
    put(source, b"\xef\xbb\xbf" + source.read_bytes().replace(b"lang", b"LANG").replace(b"\n", b"\r\n"))
    assert site.build(strict=True).sitemap.read_bytes() == clean
    assert "Café 新闻".encode() in clean


@both_generators
@pytest.mark.parametrize(
    "env", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "ascii"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_a_terminal_that_cannot_show_the_text(tmp_path, generator, env):
    site = generator(tmp_path, exclude={"tags": ["広告"]})
    site.story("a", title="新闻")
    site.story("b", tags="広告")
    site.story("c", lang="en", news_sitemap="いいえ")
    built = site.explain(**env)
    assert built.field("title") == {"a": "新闻"}
    assert built.verdicts == {"a": "listed", "b": "filtered", "c": "bad-front-matter"}


@both_generators
def test_a_build_imports_neither_the_commands_libraries_nor_langcodes(tmp_path, generator):
    site = generator(tmp_path)
    site.story("a")
    imported = {
        line.rpartition("|")[2].strip() for line in site.build(PYTHONPROFILEIMPORTTIME="1").log.splitlines()
    }
    assert "news_sitemap.select.planning" in imported
    assert imported.isdisjoint({"langcodes", "news_sitemap.built", "news_sitemap.cli", "news_sitemap.check"})


@both_generators
def test_a_failed_write_fails_the_build_with_the_path(tmp_path, generator):
    site = generator(tmp_path, filename="images/a.png/map.xml")
    site.add("images/a.png", "")
    built = site.build()
    assert built.status != 0
    assert f"cannot write {os.path.realpath(built.sitemap)}" in built.log


@every_generator
def test_the_first_and_last_hours_of_the_window_in_the_farthest_zones(tmp_path, generator):
    site = generator(tmp_path)
    site.story("west", "2026-06-12T23:30:00-12:00")
    site.story("east", "2026-06-16T01:00:00+14:00")
    site.story("gone", "2026-06-12T22:30:00-12:00")
    assert site.build(NEWS_SITEMAP_NOW="2026-06-15T11:00:00Z").locs == ["east/", "west/"]


@every_generator
def test_a_quiet_week_reveals_no_hidden_story(tmp_path, generator):
    site = generator(tmp_path, exclude={"tags": ["ad"]})
    site.story("public", LONG_AGO)
    site.story("unready", "2026-06-01", **({"status": "hidden"} if generator is Pelican else {"draft": True}))
    site.story("private", "2026-06-02", news_sitemap=False)
    site.story("ad", "2026-06-03", tags="ad" if generator is Pelican else ["ad"])
    site.story("unindexed", "2026-06-04", head='<meta name="robots" content="noindex">')
    site.story("locked", "2026-06-05", password="x")
    site.story("embargoed", "2026-07-01")
    for mode in ("if_empty", "always"):
        site.options["keep_expired"] = mode
        assert site.explain(strict=True).plain == ["public/"]


@both_generators
def test_dates_are_read_from_the_authors_text(tmp_path, generator):
    site = generator(tmp_path, zone="America/New_York")
    written = {
        "2026-06-15 08:00 GMT-3": "2026-06-15T08:00:00-03:00",
        "June 15, 2026 8am GMT+8": "2026-06-15T08:00:00+08:00",
        "2026-06-15 06:00 EST": "2026-06-15T06:00:00-04:00",
        "15.06.2026": "2026-06-15",
    }
    for number, text in enumerate(written):
        site.story(f"s{number}", text)
    assert site.build().field("date") == {f"s{number}": text for number, text in enumerate(written.values())}


@both_generators
def test_what_is_left_out_is_named_and_a_misplaced_rule_is_a_warning(tmp_path, generator):
    site = generator(tmp_path)
    site.options["exclude"] = {"paths": [f"{site.content.name}/ads/"]}
    site.add("robots.txt", "User-agent: *\nDisallow: /paid")
    site.story("ads/shoes")
    site.story("paid")
    site.story("later", "2026-06-16")
    built = site.build()
    assert built.verdicts == {"paid": "blocked", "later": "future"}
    assert "already public" in built.log
    assert "exclude the path 'ads/'" in built.warnings
