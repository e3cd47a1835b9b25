"""The plugins and the markup repeat what an author stated, and say so where a page does not."""

import pytest
from helpers import LONG_AGO, TODAY, URL, put
from newsrooms import Material, MkDocs, Pelican, both_generators, every_generator
from test_article_markup import newsroom, nodes, robots

PHOTO, LOGO = "https://cdn.example/w_800,h_600/quay.jpg", "https://cdn.example/logo.png"
NOINDEX = {"googlebot-news": "noindex"}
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


def og_image(*urls):
    return "".join(f'<meta property="og:image" content="{url}">' for url in urls)


def with_text(source, text):
    source.write_text(source.read_text().replace("Text.", text))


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


@both_generators
def test_a_stated_image_that_is_not_there_is_named(tmp_path, generator):
    site = newsroom(generator, tmp_path)
    site.add("images/quay.png", "")
    images = {
        "a": "images/Quay.png",
        "b": "/images/gone.png",
        "c": "images/quay.png",
        "d": PHOTO,
        "e": "none",
    }
    for name, image in images.items():
        site.story(name, image=image)
    site.story("old", LONG_AGO, image="gone.png")
    lines = [line for line in site.build(strict=True).log.splitlines() if "not in the output" in line]
    assert [line.partition(".md")[0][-1] for line in lines] == ["a", "b"]


@pytest.mark.parametrize(("rule", "tags"), [("noindex", ["googlebot-news: noindex"]), ("nosnippet", [])])
def test_the_home_page_gets_its_noindex_and_is_never_listed(tmp_path, rule, tags):
    site = newsroom(MkDocs, tmp_path, structured_data=False)
    site.story("other")
    site.add("index.md", f"---\ndate: {TODAY}\ngooglebot-news: {rule}\n---\n# Home")
    assert (site.build(strict=True).locs, robots(site, "")) == (["other/"], tags)


@pytest.mark.parametrize("stop", ["see:\n- x", "", "# Rules", "see:\n  also: x"])
def test_a_rule_below_the_place_where_pelicans_reader_stops(tmp_path, stop):
    site = newsroom(Pelican, tmp_path, structured_data=False)
    site.story("other")
    site.add("a.md", f"---\ntitle: A\ndate: {LONG_AGO}\n{stop}\nGooglebot-News: noindex\n---\n")
    site.build()
    assert robots(site, "a") == ["googlebot-news: noindex"]


def test_a_page_that_cannot_take_the_tag_is_named(tmp_path):
    site = Pelican(tmp_path)  # Its theme writes no head.
    site.story("a", LONG_AGO, **NOINDEX)
    assert "a.md: googlebot-news: noindex, but its page does not say so" in site.build().log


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
    assert (f"already public at {URL}{address})" in built.log) == ("public" in built.log) == bool(address)
    assert "up to date until" not in built.sitemap.read_text()


def test_a_site_with_no_dates_is_told_of_date_key(tmp_path):
    site = MkDocs(tmp_path)
    site.story("a", None, published="2026-06-15")
    built = site.build(strict=True)
    assert (built.status, "date_key" in built.log) == (0, True)
    site.story("b", LONG_AGO)
    assert "date_key" not in site.build().log


@pytest.mark.parametrize("generator", [MkDocs, Material])
def test_updated_beside_the_date(tmp_path, generator):
    site = generator(tmp_path, zone="Asia/Tokyo")
    site.story("a", "2026-06-15 09:00:00\nupdated: 2026-06-15 10:00:00")
    site.story("b", "2026-06-15 09:00:00\nUpdated: 2026-06-15T10:00:00Z")
    assert site.build().field("lastmod") == {
        "a": "2026-06-15T10:00:00+09:00",
        "b": "2026-06-15T10:00:00+00:00",
    }


@every_generator
def test_the_order_in_which_a_lead_image_is_sought(tmp_path, generator):
    site = newsroom(generator, tmp_path, images=True, image_key="banner")
    site.add("images/own.png", "")
    small = (
        '<img src="//cdn.example/a.png" width="199px"> '
        '<img src="//cdn.example/b.png" style="width: 2em; width:16px">'
        '<img class="twemoji" src="//cdn.example/c.png"> ![](//cdn.example/d.SVG?v=1) ![](/gone.png)'
    )
    site.story("keyed", banner=PHOTO, image=LOGO)
    site.story("several", images=f"{PHOTO}, {LOGO}")
    with_text(site.story("in-head", head=og_image(URL + "gone.png", PHOTO)), f"![]({LOGO})")
    with_text(site.story("in-text"), f'{small} <img src="/images/own.png" width="50%">')
    with_text(site.story("none"), small)
    assert site.build().field("image") == {
        **dict.fromkeys(["keyed", "several", "in-head"], PHOTO),
        "in-text": URL + "images/own.png",
        "none": None,
    }


def test_a_nested_image_key(tmp_path):
    site = MkDocs(tmp_path, images=True, image_key="header.teaser")
    site.story("a", header={"teaser": PHOTO})
    assert site.build().field("image") == {"a": PHOTO}


def test_a_picture_in_the_text_with_relative_urls(tmp_path):
    site = Pelican(tmp_path, images=True)
    site.settings["RELATIVE_URLS"] = True
    site.add("images/own.png", "")
    with_text(site.story("a"), "![]({static}/images/own.png)")
    assert site.build().field("image") == {"a": URL + "images/own.png"}


@pytest.mark.parametrize(
    ("on_home_page", "in_old_stories", "image"), [(1, 0, PHOTO), (0, 2, PHOTO), (0, 1, LOGO)]
)
def test_the_logo_is_no_storys_picture(tmp_path, on_home_page, in_old_stories, image):
    site = newsroom(Pelican, tmp_path, images=True)
    put(tmp_path / "theme/templates/index.html", og_image(LOGO) * on_home_page)
    for day in (1, 2, 3):
        site.story(f"old{day}", f"2020-01-0{day}", head=og_image(LOGO) if day <= in_old_stories else None)
    with_text(site.story("a", head=og_image(LOGO)), f"![]({PHOTO})")
    assert site.build().field("image") == {"a": image}
    assert nodes(site, "a")[0]["image"] == [image]


@both_generators
def test_schema_type(tmp_path, generator):
    site = newsroom(generator, tmp_path)
    kinds = {"a": "OpinionNewsArticle", "b": "satirical article", "c": "false", "d": "OpinionArticle"}
    for name, kind in kinds.items():
        site.story(name, schema_type=kind)
    site.story("old", LONG_AGO, schema_type="Event")
    built = site.build(strict=True)
    assert len(built.locs) == 4
    assert nodes(site, "a", "OpinionNewsArticle") and nodes(site, "b", "SatiricalArticle")  # noqa: PT018
    assert ["ld+json" in (site.output / name / "index.html").read_text() for name in ("c", "d", "old")] == [
        False
    ] * 3
    [note] = [line for line in built.log.splitlines() if ": schema_type" in line]
    assert "d.md" in note
    assert "did you mean 'OpinionNewsArticle'" in note


@pytest.mark.parametrize(("organizations", "kinds"), [(None, "OPP"), ([], "PPP"), (["agência MAR"], "POP")])
@both_generators
def test_people_and_organizations(tmp_path, generator, organizations, kinds):
    site = newsroom(generator, tmp_path, organizations=organizations)
    site.story("a", authors="Gazette, Agência Mar, Ana Lima <ana@gazette.example>")
    site.build()
    found = nodes(site, "a")[0]["author"]
    assert [each["name"] for each in found] == ["Gazette", "Agência Mar", "Ana Lima"]
    assert "".join(each["@type"][0] for each in found) == kinds


def test_an_author_that_is_stated_to_be_an_organization(tmp_path):
    site = newsroom(MkDocs, tmp_path)
    site.story("a", authors=[{"name": "Desk", "type": "organization"}])
    site.story("b", authors="Smith &amp; Sons, Rui")
    site.build()
    assert nodes(site, "a")[0]["author"] == [{"@type": "Organization", "name": "Desk"}]
    assert [each["name"] for each in nodes(site, "b")[0]["author"]] == ["Smith & Sons", "Rui"]


@pytest.mark.parametrize(
    ("rule", "tags"),
    [
        ({"robots": "max-image-preview: standard"}, 0),
        ({"googlebot": {"max-image-preview": "none"}}, 0),
        ({"max-image-preview": "none"}, 0),
        ({"robots": "max-image-preview: large"}, 1),
    ],
)
def test_the_authors_rule_about_previews_is_not_contradicted(tmp_path, rule, tags):
    site = newsroom(MkDocs, tmp_path)
    site.story("a", **rule)
    assert (site.build().locs, len(robots(site, "a"))) == (["a/"], tags)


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


def test_an_article_inside_a_webpage_gets_no_second_description(tmp_path):
    site = newsroom(Pelican, tmp_path)
    data = '{"@type": "WebPage", "mainEntity": {"@type": "NewsArticle", "headline": "A"}}'
    site.story("a", head=f'<script type="application/ld+json">{data}</script>')
    site.build()
    assert (len(nodes(site, "a", "WebPage")), nodes(site, "a")) == (1, [])
