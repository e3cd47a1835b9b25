"""The `googlebot-news` tag, which keeps a page out of Google News, in real builds."""

import pytest
from helpers import LONG_AGO, TODAY, URL, put
from newsrooms import MkDocs, Pelican, both_generators, every_generator, needs
from page_heads import newsroom, nodes, robots

NOINDEX = {"googlebot-news": "noindex"}


@every_generator
def test_googlebot_news_noindex_reaches_the_page_by_default(tmp_path, generator):
    site = newsroom(generator, tmp_path, structured_data=False)
    site.story("fresh", **NOINDEX)
    site.story("old", LONG_AGO, Googlebot_News="NoIndex, follow")
    site.story("other")
    built = site.build(strict=True)
    assert (built.locs, "does not say so" in built.log) == (["other/"], False)
    assert [robots(site, name) for name in ("fresh", "old", "other")] == [["googlebot-news: noindex"]] * 2 + [
        []
    ]


@both_generators
def test_googlebot_news_as_people_type_it(tmp_path, generator):
    site = newsroom(generator, tmp_path, structured_data=False)
    for name, rule in {"a": "no-index", "b": "No index, no follow", "c": False}.items():
        site.story(name, **{"googlebot-news": rule})
        site.story(f"old-{name}", LONG_AGO, **{"googlebot-news": rule})
    for name, rule in {"d": True, "e": "nosnippet, unavailable_after: 25 June 2099", "f": "noidex"}.items():
        site.story(name, **{"googlebot-news": rule})
    built = site.build()
    assert built.locs == ["d/", "e/"]
    for name in ("a", "b", "c", "old-a", "old-b", "old-c"):
        assert robots(site, name) == ["googlebot-news: noindex"]
    assert "f.md: bad-front-matter: googlebot-news: 'noidex' is no rule" in " ".join(built.log.split())


def test_a_pelican_page_gets_its_noindex_and_is_never_listed(tmp_path):
    site = newsroom(Pelican, tmp_path)
    site.settings["PAGE_SAVE_AS"] = "{slug}/index.html"
    put(tmp_path / "theme/templates/page.html", "<!doctype html><head><title>A page</title></head>")
    site.story("pages/asks", **NOINDEX)
    site.story("pages/undated", None, **NOINDEX)
    site.story("pages/about")
    assert site.build(strict=True).locs == []
    assert robots(site, "asks") == robots(site, "undated") == ["googlebot-news: noindex"]
    assert (robots(site, "about"), nodes(site, "asks")) == ([], [])


@pytest.mark.parametrize(("rule", "tags"), [("noindex", ["googlebot-news: noindex"]), ("nosnippet", [])])
def test_the_home_page_gets_its_noindex_and_is_never_listed(tmp_path, rule, tags):
    site = newsroom(MkDocs, tmp_path, structured_data=False)
    site.story("other")
    site.add("index.md", f"---\ndate: {TODAY}\ngooglebot-news: {rule}\n---\n# Home")
    assert (site.build(strict=True).locs, robots(site, "")) == (["other/"], tags)


@pytest.mark.parametrize("stop", ["see:\n- x", "", "# Rules", "see:\n  also: x", "summary: >\n  Long text"])
def test_a_rule_below_the_place_where_pelicans_reader_stops(tmp_path, stop):
    site = newsroom(Pelican, tmp_path, structured_data=False)
    site.story("other")
    site.add("a.md", f"---\ntitle: A\ndate: {LONG_AGO}\n{stop}\nGooglebot-News: noindex\n---\n")
    site.build()
    assert robots(site, "a") == ["googlebot-news: noindex"]


@pytest.mark.parametrize("typogrify", [False, True])
def test_every_spelling_of_a_rule_that_pelicans_reader_did_not_reach(tmp_path, typogrify):
    if typogrify:
        needs("typogrify")
    site = newsroom(Pelican, tmp_path, structured_data=False)
    site.settings["TYPOGRIFY"] = typogrify
    site.story("other")  # With no fresh story, the newest old ones would be read anyway.
    keys = ["GOOGLEBOT-NEWS", "gOoglebot_news", '"googlebot-news"', "'googlebot-news'", "googlebot-news "]
    keys += ["GOOGLE-BOT-NEWS", "Goo_gle bot news", "GOO--GLEBOT NEWS", '"GOOGLEBOT-NEWS"']
    for number, key in enumerate(keys):
        site.add(f"{number}.md", f"---\ntitle: A{number}\ndate: {LONG_AGO}\nsee:\n- x\n{key}: noindex\n---\n")
    site.build()
    assert [key for number, key in enumerate(keys) if not robots(site, f"a{number}")] == []


def test_a_page_that_cannot_take_the_tag_is_named(tmp_path):
    site = Pelican(tmp_path)  # Its theme writes no head.
    site.story("a", LONG_AGO, **NOINDEX)
    assert "a.md: googlebot-news: noindex, but Google can still index it" in site.build().warnings


@both_generators
def test_front_matter_that_the_theme_ignores(tmp_path, generator):
    site, wire = generator(tmp_path), "https://wire.example/a"
    site.story("rule", robots="noindex")
    site.story("flag", noindex="true")
    site.story("canonical", canonical=wire)
    site.story("obeyed", robots="noindex", head='<meta name="googlebot" content="none">')
    site.story("linked", canonical=wire, head=f'<link rel="canonical" href="{wire}">')
    lines = [line for line in site.build().log.splitlines() if "its page does not say so" in line]
    assert [line.partition(".md")[0].split()[-1] for line in lines] == ["canonical", "flag", "rule"]


def test_a_pelican_article_that_cannot_be_listed_still_gets_its_noindex(tmp_path):
    site = newsroom(Pelican, tmp_path, structured_data=False)
    site.settings["DEFAULT_DATE"] = "fs"
    site.story("undated", None, **NOINDEX)
    site.story("linked", url="https://wire.example/a", **NOINDEX)
    site.build()
    assert robots(site, "undated") == robots(site, "linked") == ["googlebot-news: noindex"]


def test_the_page_that_pelican_leaves_behind_follows_its_story(tmp_path):
    site = newsroom(Pelican, tmp_path)
    site.settings["WITH_FUTURE_DATES"] = False
    for name in ("retracted", "postponed", "kept"):
        site.story(name)
    site.build()
    site.story("retracted", status="draft", **NOINDEX)
    site.story("postponed", "2099-01-01")
    site.story("rewrite", slug="kept", status="draft", **NOINDEX)
    assert f"already public at {URL}postponed/" in site.build().log
    assert robots(site, "retracted") == ["googlebot-news: noindex"]
    assert [len(nodes(site, name)) for name in ("retracted", "postponed", "kept")] == [0, 0, 1]
