"""A story that is held back, and public, fails a strict build. Following the warning's fix ends it."""

import re
import shutil
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from helpers import LONG_AGO, TODAY, URL, put
from newsrooms import REAL_ZENSICAL, AfterMkDocs, Material, MkDocs, Pelican, every_interface, needs
from page_heads import newsroom, robots

AHEAD = "2099-01-01 09:00:00"
NO_DRAFTS = {"DRAFT_SAVE_AS": "", "DRAFT_LANG_SAVE_AS": ""}
with_a_blog = pytest.mark.parametrize("generator", [Material, AfterMkDocs, REAL_ZENSICAL])


def leak(site, **env):
    """The warning of a strict build, which must fail."""
    built = site.build(strict=True, **env)
    assert (built.status != 0, built.warnings.count("already public")) == (True, 1), built.log
    return built.warnings


def passes(site, **env):
    built = site.build(strict=True, **env)
    assert (built.status, built.warnings) == (0, ""), built.log
    return built.log


@every_interface
@pytest.mark.parametrize("date", [TODAY, AHEAD])
def test_a_draft_that_the_generator_publishes(tmp_path, generator, date):
    site = generator(tmp_path)
    site.story("old", LONG_AGO, Draft="true")
    site.story("a", date, Draft="true")
    warning = leak(site)
    assert re.search(f"a.md: .*draft: true; its page is already public at {URL}a/", warning)
    if generator is Pelican:
        assert "give it Status: draft, and set DRAFT_SAVE_AS and" in warning
        site.story("a", date, Draft="true", status="draft")
        site.settings |= NO_DRAFTS
        shutil.rmtree(site.output / "a")
    elif generator is MkDocs:
        assert "list it under draft_docs" in warning
        site.settings["draft_docs"] = "a.md"
    else:
        assert "write `draft: true` in the post" in warning
        site.story("a", date, draft=True)
    assert "already public" not in passes(site)
    assert not (site.output / "a").exists()


@every_interface
def test_a_preview_may_show_a_draft(tmp_path, generator):
    site = generator(tmp_path, url="http://localhost:8000/")
    site.story("a", Draft="true")
    assert "already public" in passes(site)


def test_mkdocs_serve_may_show_a_draft(tmp_path):
    site = MkDocs(tmp_path)
    site.story("a", draft=True)
    with site.running(site.command[0], "serve", "--dev-addr", "127.0.0.1:0") as wait_for:
        assert "WARNING -  news-sitemap" not in wait_for("Documentation built")


@with_a_blog
@pytest.mark.parametrize("hours", [7, 2])
def test_an_embargo_warns_before_and_after_the_blog_ends_it_early(tmp_path, generator, hours):
    site = generator(tmp_path, zone="America/Bogota")
    site.blog["draft_if_future_date"] = True
    due = datetime.now(ZoneInfo("America/Bogota")) + timedelta(hours=hours)
    site.story("a", f"{due:%Y-%m-%d %H:%M}:07")
    built = site.build(strict=True, NEWS_SITEMAP_NOW="")
    assert built.status != 0
    assert ("already public" in built.warnings) == (site.output / "a").exists() == (hours == 2)
    site.story("a", re.search(r"with the offset, as in (\S+),", built.warnings)[1])
    passes(site, NEWS_SITEMAP_NOW="")
    assert not (site.output / "a").exists()


@with_a_blog
@pytest.mark.parametrize(
    ("blog", "time", "meta"),
    [
        pytest.param({"draft_if_future_date": False}, " 09:00:00", {}, id="nothing holds it"),
        pytest.param({}, " 09:00:00", {"draft": False}, id="it is no draft"),
        pytest.param({"draft": True}, " 09:00:00", {}, id="the blog is a preview"),
        pytest.param({}, "", {}, id="it has no time"),
        pytest.param({}, " 09:00:00-05:00", {}, id="only our clock is set back"),
    ],
)
def test_a_future_post_that_may_be_meant_to_be_public(tmp_path, generator, blog, time, meta):
    site = generator(tmp_path, zone="America/Bogota")
    site.blog |= {"draft_if_future_date": True, **blog}
    day = datetime.now(UTC) - timedelta(days=5)
    site.story("a", f"{day:%Y-%m-%d}{time}", **meta)
    assert "already public" in passes(site, NEWS_SITEMAP_NOW=f"{day:%Y-%m-%d}T02:00:00Z")


@pytest.mark.parametrize("held", [{"status": "draft"}, {"date": AHEAD}])
def test_a_pelican_draft_with_its_own_save_as(tmp_path, held):
    site = Pelican(tmp_path)
    site.settings["WITH_FUTURE_DATES"] = False
    site.story("a", save_as="deal/index.html", url="deal/", **held)
    for _ in range(2):  # The second build finds the page of the first.
        assert f"{URL}deal/; to hold it back, remove Save_as" in leak(site)
    site.story("a", url="deal/", **held)
    shutil.rmtree(site.output / "deal")
    passes(site)


@pytest.mark.parametrize(
    ("pattern", "save_as", "leaks"),
    [
        ("drafts/{slug}.html", "drafts/2026/b.html", False),
        ("{lang}/drafts/{date:%Y}/{slug}.html", "en/drafts/b.html", False),
        ("drafts/{slug}.html", "drafts-b.html", True),
        ("news/draft-{slug}.html", "news/b.html", True),
        ("draft-{slug}.html", "b.html", True),
        ("", "drafts/b.html", True),
    ],
)
def test_the_folder_that_is_for_drafts_alone(tmp_path, pattern, save_as, leaks):
    site = Pelican(tmp_path)
    site.settings["DRAFT_SAVE_AS"] = pattern
    site.story("other", save_as="news/other.html", url="news/other.html")
    site.story("a", status="draft", save_as=save_as)
    assert ("remove Save_as" in site.build().warnings) == leaks


def test_draft_save_as_may_put_a_draft_at_its_own_address(tmp_path):
    site = Pelican(tmp_path)
    site.settings["DRAFT_SAVE_AS"] = site.settings["ARTICLE_SAVE_AS"]
    site.story("a", status="draft")
    for _ in range(2):
        assert f"already public at {URL}a/; to hold it back, set DRAFT_SAVE_AS" in passes(site)


@pytest.mark.parametrize("held", [{"status": "draft"}, {"date": AHEAD}])
@pytest.mark.parametrize("fix", ["delete that page", "set DELETE_OUTPUT_DIRECTORY = True"])
def test_a_page_that_an_earlier_build_left(tmp_path, held, fix):
    site = Pelican(tmp_path)
    site.settings["WITH_FUTURE_DATES"] = False
    site.story("a")
    site.build()
    site.story("a", **held)
    assert fix in leak(site)
    if fix.startswith("delete"):
        shutil.rmtree(site.output / "a")
    else:
        site.settings["DELETE_OUTPUT_DIRECTORY"] = True
    passes(site)


def test_what_pelican_writes_at_a_drafts_address_is_not_its_page(tmp_path):
    site = newsroom(Pelican, tmp_path, structured_data=False)
    site.settings |= {
        "CATEGORY_SAVE_AS": "{slug}/index.html",
        "STATIC_PATHS": ["map"],
        "ARTICLE_EXCLUDES": ["map"],
    }
    site.add("map/index.html", "<html><head><title>Map</title></head></html>")
    site.story("other", category="Sport")
    for slug in ("sport", "map"):
        site.story(slug, status="draft", **{"googlebot-news": "noindex"})
    for _ in range(2):
        assert "already public" not in passes(site)
        assert robots(site, "sport") == robots(site, "map") == []


@with_a_blog
def test_what_the_blog_writes_at_a_drafts_address_is_not_its_page(tmp_path, generator):
    site = generator(tmp_path)
    site.blog["categories_url_format"] = "{slug}"
    site.add("map/index.html", "<html><head><title>Map</title></head></html>")
    site.story("other", categories=["Sport"])
    for slug in ("sport", "map"):
        site.story(slug, draft=True, **{"googlebot-news": "noindex"})
    assert "already public" not in passes(site)
    assert robots(site, "sport") == robots(site, "map") == []


def test_a_redirect_in_the_place_of_a_draft(tmp_path):
    needs("mkdocs-redirects")
    site = MkDocs(tmp_path)
    site.plugins = [{"redirects": {"redirect_maps": {"a.md": "index.md"}}}]
    site.story("a", draft=True)
    assert "already public" not in passes(site)


@pytest.mark.parametrize("status", ["draft", "hidden"])
def test_a_status_that_pelicans_reader_did_not_reach(tmp_path, status):
    site = Pelican(tmp_path)
    source = site.add("a.md", f"---\ntitle: A\ndate: {TODAY}\nsee:\n- x\nstatus: {status}\n---\nText.")
    assert "move its status to the top" in (leak(site) if status == "draft" else passes(site))
    put(source, f"---\nstatus: {status}\ntitle: A\ndate: {TODAY}\nsee:\n- x\n---\nText.")
    shutil.rmtree(site.output / "a")
    assert "move its status" not in passes(site)


def test_a_hidden_story_is_said_to_be_public(tmp_path):
    site = Pelican(tmp_path)
    site.story("a", status="hidden")
    site.story("old", LONG_AGO, status="hidden")
    site.story("unready", status="draft")
    log = passes(site)
    assert f"a.md: draft (Status: hidden; its page is already public at {URL}a/" in log
    assert ("old.md" in log, "unready.md" in log) == (False, False)


@pytest.mark.parametrize("date", [TODAY, LONG_AGO, None])
def test_a_draft_may_lack_a_key_that_its_address_will_need(tmp_path, date):
    site = Pelican(tmp_path)
    site.settings |= {"ARTICLE_URL": "{desk}/{slug}.html", "ARTICLE_SAVE_AS": "{desk}/{slug}.html"}
    site.story("a", desk="town")
    site.story("unready", date, status="draft")
    for _ in range(2):
        assert "1 listed" in passes(site)
