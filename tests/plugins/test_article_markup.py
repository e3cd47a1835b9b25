"""`structured_data` and `lastmod` in real builds, read back with extruct."""

import gzip
import sys

import pytest
from helpers import LONG_AGO, TODAY, URL, put, snapshot
from newsrooms import Material, MkDocs, Pelican, both_generators, every_generator, needs
from page_heads import newsroom, nodes, robots

GZIP_ALL = """
import gzip, pathlib
def on_post_build(config=None):
    for path in list(pathlib.Path("public").rglob("*.*ml")):
        path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes()))
def register():
    from pelican import signals
    signals.finalized.connect(on_post_build)
"""


def corrected(generator, name, created, updated, **meta):
    if generator is Pelican:
        return {"name": name, "date": created, "modified": updated, **meta}
    return {"name": name, "date": f"\n  created: {created}\n  updated: {updated}", **meta}


@every_generator
def test_the_page_says_what_the_sitemap_says(tmp_path, generator):
    site = newsroom(generator, tmp_path, zone="Asia/Tokyo")
    site.add("images/a.png", "")
    site.story(**corrected(generator, "a", TODAY, "2026-06-15 10:30:00", image="images/a.png"))
    sources = snapshot(site.content)
    [entry] = site.build(strict=True).entries
    assert (entry["lastmod"], entry["image"]) == ("2026-06-15T10:30:00+09:00", None)
    assert nodes(site, "a") == [
        {
            "@context": "https://schema.org",
            "@type": "NewsArticle",
            "headline": "A headline",
            "datePublished": "2026-06-15T09:00:00+09:00",
            "dateModified": "2026-06-15T10:30:00+09:00",
            "image": [URL + "images/a.png"],
            "inLanguage": "en",
            "publisher": {"@type": "Organization", "name": "Gazette"},
            "mainEntityOfPage": URL + "a/",
        }
    ]
    assert [node["name"] for node in nodes(site, "", "WebSite")] == ["Gazette"]
    assert snapshot(site.content) == sources


@every_generator
def test_only_news_is_called_news(tmp_path, generator):
    site = newsroom(generator, tmp_path, exclude={"paths": ["ad*"]})
    site.story("old", LONG_AGO)
    site.story("ad")
    site.story("ad-old", LONG_AGO)
    site.story("later", "2026-06-16")
    site.story("withheld", LONG_AGO, **{"googlebot-news": "noindex"})
    site.build()
    names = ("old", "ad", "ad-old", "later", "withheld")
    assert [name for name in names if nodes(site, name)] == ["old"]
    previews = "robots: max-image-preview:large"
    assert [robots(site, name) for name in names] == [[previews]] * 4 + [
        [previews, "googlebot-news: noindex"]
    ]


@both_generators
def test_it_is_off_by_default_and_a_correction_still_has_its_lastmod(tmp_path, generator):
    site = newsroom(generator, tmp_path)
    del site.options["structured_data"]
    site.story(**corrected(generator, "a", "2026-06-14", "2026-06-15"))
    assert site.build().field("lastmod") == {"a": "2026-06-15"}
    assert (nodes(site, "a"), robots(site, "a"), nodes(site, "", "WebSite")) == ([], [], [])


def test_a_files_time_is_no_correction(tmp_path):
    site = Pelican(tmp_path)
    site.settings["DEFAULT_DATE"] = "fs"
    site.story("a", "2020-01-01")
    assert site.build(NEWS_SITEMAP_NOW="").field("lastmod") == {"a": None}


def authors(site, path):
    return [(each["name"], each.get("url")) for each in nodes(site, path)[0].get("author", [])]


@pytest.mark.parametrize("has_pages", [True, False])
def test_pelicans_authors(tmp_path, has_pages):
    site = newsroom(Pelican, tmp_path)
    site.settings |= {} if has_pages else {"AUTHOR_SAVE_AS": ""}
    site.story("a", authors="Lima, Ana; Rui")
    site.story("b")
    site.build()
    urls = [f"{URL}author/{slug}.html" if has_pages else None for slug in ("lima-ana", "rui")]
    assert (authors(site, "a"), authors(site, "b")) == ([("Lima, Ana", urls[0]), ("Rui", urls[1])], [])


def test_an_author_page_that_was_not_built_is_not_named(tmp_path):
    site = newsroom(Pelican, tmp_path)
    site.story("a", author="Rui")
    hook = "signals.article_generator_finalized.connect(lambda it: it.authors.clear(), weak=False)"
    put(site.root / "no_authors.py", f"from pelican import signals\ndef register():\n    {hook}")
    site.settings |= {"PLUGIN_PATHS": ["."], "PLUGINS": ["news_sitemap", "no_authors"]}
    site.build()
    assert authors(site, "a") == [("Rui", None)]


def test_materials_authors(tmp_path):
    site = newsroom(Material, tmp_path)
    site.blog["authors_profiles"] = True
    rest = "description: Reporter, avatar: a.png"
    site.add(
        ".authors.yml", f"authors:\n  a: {{name: Ana, {rest}}}\n  r: {{name: Rui, url: {URL}rui, {rest}}}"
    )
    site.story("a", authors=["a", "r"])
    site.build()
    assert authors(site, "a") == [("Ana", URL + "author/a/"), ("Rui", URL + "rui")]


def test_the_authors_of_a_plain_mkdocs_page(tmp_path):
    site = newsroom(MkDocs, tmp_path)
    site.story("a", author="Lima, Ana")
    site.story("b", authors="Ana, Rui")
    site.story("c", authors=["Ana", {"name": "Rui", "url": "staff/rui/"}])
    site.story("d", author=False)
    site.story("e", author={"name": "Wire", "type": "NewsMediaOrganization"})
    site.build()
    assert "author" not in nodes(site, "d")[0]
    assert nodes(site, "e")[0]["author"] == [{"@type": "Organization", "name": "Wire"}]
    assert [authors(site, name) for name in "abc"] == [
        [("Lima, Ana", None)],
        [("Ana", None), ("Rui", None)],
        [("Ana", None), ("Rui", URL + "staff/rui/")],
    ]


@pytest.mark.parametrize("generator", [MkDocs, Material])
def test_dirty_builds_add_it_once(tmp_path, generator):
    site = newsroom(generator, tmp_path, structured_data=False)
    site.story("new")
    site.story("old", LONG_AGO)
    site.build()
    site.options["structured_data"] = True
    for _ in range(2):
        site.build("--dirty")
        assert [node["headline"] for name in ("new", "old") for node in nodes(site, name)] == [
            "A headline"
        ] * 2


def test_an_untranslated_copy_is_not_called_news(tmp_path):
    needs("mkdocs-static-i18n")
    site = newsroom(MkDocs, tmp_path)
    site.plugins = [
        {"i18n": {"languages": [{"locale": c, "name": c, "default": c == "en"} for c in ("en", "pt")]}}
    ]
    for name in ("a", "a.pt", "b"):
        site.story(name)
    site.build()
    languages = [[node["inLanguage"] for node in nodes(site, path)] for path in ("a", "pt/a", "b", "pt/b")]
    assert (languages, len(robots(site, "pt/b"))) == ([["en"], ["pt"], ["en"], []], 1)


def test_subsites_and_the_cache(tmp_path):
    needs("pelican-i18n-subsites")
    site = newsroom(Pelican, tmp_path)
    site.settings |= {
        "PLUGINS": ["i18n_subsites", "news_sitemap"],
        "I18N_SUBSITES": {"pt": {"SITENAME": "Gazeta"}},
    }
    site.settings |= {"CACHE_CONTENT": True, "LOAD_CONTENT_CACHE": True}
    site.story("a", lang="en")
    site.story("ponte", slug="a", lang="pt")
    for _ in range(2):
        site.build()
        found = [node["publisher"]["name"] for path in ("a", "pt/a") for node in nodes(site, path)]
        assert found == ["Gazette", "Gazeta"]


@pytest.mark.parametrize(
    ("generator", "package"), [(Pelican, "pelican-minify"), (MkDocs, "mkdocs-minify-plugin")]
)
def test_minified_pages(tmp_path, generator, package):
    needs(package)
    if generator is Pelican and sys.version_info >= (3, 15):
        pytest.skip("requirements/test.txt leaves pelican-minify out")
    site = newsroom(generator, tmp_path)
    if generator is Pelican:
        site.settings["PLUGINS"] = ["news_sitemap", "minify"]
    else:
        site.plugins = [{"minify": {"minify_html": True}}]
    site.story("a")
    site.build()
    assert (len(nodes(site, "a")), len(robots(site, "a"))) == (1, 1)


def test_pelican_seos_own_markup_stays_the_only_one(tmp_path):
    needs("pelican-seo")
    site = newsroom(Pelican, tmp_path)
    site.settings |= {"PLUGINS": ["news_sitemap", "seo"], "SEO_REPORT": False, "SEO_ENHANCER": True}
    site.story("a", author="Ana")
    assert site.build().locs == ["a/"]
    assert (len(nodes(site, "a", "Article")), nodes(site, "a"), len(robots(site, "a"))) == (1, [], 1)
    assert "news-sitemap.xml" in (site.output / "robots.txt").read_text()


@pytest.mark.parametrize(
    ("generator", "plugin"), [(Pelican, "precompress"), (Pelican, "gzip_all"), (MkDocs, "gzip_all")]
)
def test_no_compressed_copy_is_stale(tmp_path, generator, plugin):
    needs("pelican-precompress")
    site = newsroom(generator, tmp_path)
    put(tmp_path / "gzip_all.py", GZIP_ALL)
    own = {"PLUGINS": [plugin, "news_sitemap"], "PLUGIN_PATHS": ["."]}
    site.settings |= own if generator is Pelican else {"hooks": ["gzip_all.py"]}
    site.story("a")
    for now in ("2026-06-15T12:00:00Z", "2026-06-25T12:00:00Z"):
        site.build(NEWS_SITEMAP_NOW=now)
        files = snapshot(site.output)
        for name in ["a/index.html"] + ["news-sitemap.xml"] * (generator is Pelican):
            assert gzip.decompress(files[name + ".gz"]) == files[name]
    assert nodes(site, "a")


def test_a_hidden_article_gets_only_the_tag_that_it_asks_for(tmp_path):
    site = newsroom(Pelican, tmp_path)
    site.story("a", LONG_AGO, status="hidden")
    site.story("b", status="hidden", **{"googlebot-news": "noindex"})
    site.build()
    assert (nodes(site, "a"), robots(site, "a"), robots(site, "b")) == ([], [], ["googlebot-news: noindex"])


def test_an_undated_page_can_keep_itself_out_of_google_news(tmp_path):
    site = newsroom(MkDocs, tmp_path)
    site.story("a", None, **{"googlebot-news": "noindex"})
    assert site.explain(strict=True).verdicts == {"a": "undated"}
    assert (nodes(site, "a"), robots(site, "a")) == ([], ["googlebot-news: noindex"])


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


def test_an_article_inside_a_webpage_gets_no_second_description(tmp_path):
    site = newsroom(Pelican, tmp_path)
    data = '{"@type": "WebPage", "mainEntity": {"@type": "NewsArticle", "headline": "A"}}'
    site.story("a", head=f'<script type="application/ld+json">{data}</script>')
    site.build()
    assert (len(nodes(site, "a", "WebPage")), nodes(site, "a")) == (1, [])
