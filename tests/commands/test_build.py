"""`news-sitemap build`: its folder, its options and its exit status."""

import pytest
from built_pages import DATE, build, build_one, build_site, dated, page, script
from helpers import LONG_AGO, TODAY, command, put, snapshot
from newsrooms import Material


def test_copies_and_the_home_page_are_left_out(tmp_path):
    put(tmp_path / "index.html", page(dated()))
    put(tmp_path / "amp.html", page(dated()).replace("<html", "<html ⚡"))
    put(tmp_path / "moved.html", page(dated() + '<meta http-equiv="refresh" content="0; url=a.html">'))
    assert build_one(tmp_path, page(dated())).locs == ["a.html"]


def test_the_name_and_language_are_never_guessed(tmp_path):
    put(tmp_path / "a.html", dated() + "<h1>Ferry runs</h1>")
    for flags, wanted in (((), "--language"), (("--language", "en"), "--publication-name")):
        built = build(tmp_path, *flags)
        assert (built.status, wanted in built.log) == (2, True)
    graph = [{"@type": "WebSite", "publisher": {"@id": "#us"}}, {"@id": "#us", "name": "Gazette"}]
    put(tmp_path / "index.html", script({"@graph": graph}))
    assert build(tmp_path, "--language", "en").field("name") == {"a.html": "Gazette"}


def test_urls(tmp_path):
    for path, canonical in {
        "a/index.html": "",
        "b.html": "/b",
        "c/index.html": "http://gazette.example/c",
        "é #.html": "",
    }.items():
        put(tmp_path / path, page(dated() + f'<link rel="canonical" href="{canonical}">'))
    assert build(tmp_path).locs == ["%C3%A9%20%23.html", "a/", "b", "c"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_page_in_its_declared_encoding(tmp_path, encoding):
    html = page('<meta charset="windows-1252">\r\n' + dated(), "<h1>Café “aberto”</h1>").encode(encoding)
    assert build_one(tmp_path, html).field("title") == {"a.html": "Café “aberto”"}


def test_links_are_neither_read_nor_written_through(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside"
    put(outside / "b.html", page(dated()))
    put(outside / "robots.txt", "hunter2")
    put(site / "a.html", page(dated()))
    for name, target in {
        "b.html": outside / "b.html",
        "robots.txt": outside / "robots.txt",
        "more": outside,
        "loop": site,
    }.items():
        (site / name).symlink_to(target)
    before = snapshot(outside)
    built = build(site)
    assert built.locs == ["a.html"]
    assert "robots.txt is a link" in built.log
    assert (snapshot(outside), (site / "robots.txt").is_symlink()) == (before, True)


def test_a_second_run_gives_the_same_bytes(tmp_path):
    build_one(tmp_path, page(dated()), "--stylesheet")
    first = snapshot(tmp_path)
    assert build(tmp_path, "--stylesheet").locs == ["a.html"]
    assert snapshot(tmp_path) == first


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "does not exist"),
        (["a.md"], "no HTML"),
        (["mkdocs.yml", "site/a.html"], "source folder"),
        (["index.md", "main.html"], "source folder"),
    ],
    ids=["missing", "only Markdown", "a MkDocs project", "its docs folder"],
)
def test_the_wrong_folder_is_named(tmp_path, files, cause):
    for name in files:
        put(tmp_path / "here" / name, "")
    built = build(tmp_path / "here")
    assert built.status == 2
    assert f"{tmp_path / 'here'} " in built.log
    assert cause in built.log
    assert sorted(snapshot(tmp_path / "here")) == files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_override_the_file(tmp_path, encoding):
    site = tmp_path / "site"
    config = "publication_name: Diário\r\nrobots_txt: yes\r\nexclude:\r\n  tags: ad\r\n  paths: [a.html]\r\n"
    put(site / "b.html", page(dated() + '<meta property="article:tag" content="Ad">'))
    put(site / "c.html", page(dated()))
    flags = (
        "--config",
        put(tmp_path / "news.yml", config.encode(encoding)),
        "--no-robots-txt",
        "--exclude-path",
        "c.*",
    )
    assert build_one(site, page(dated()), *flags).field("name") == {"a.html": "Diário"}
    assert not (site / "robots.txt").exists()


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("imagse: true", ["news.yml: imagse", "'images'", "--max-age-hours: '99'"]),
        ("a: b: c", ["news.yml is not YAML", "line 1"]),
        ("exclude: {tags: a}\nexclude: {tags: b}", ["news.yml gives 'exclude' a second time on line 2"]),
        ("exclude: [partners/]", ["news.yml: exclude", "not a mapping"]),
        ("- a", ["news.yml must be a mapping"]),
        ("publication_name: Diário".encode("cp1252"), ["news.yml is not UTF-8"]),
    ],
    ids=["a misspelled option", "not YAML", "a repeated key", "a list of rules", "a list", "Windows-1252"],
)
def test_bad_options(tmp_path, config, words):
    built = build_one(
        tmp_path,
        page(dated()),
        "--config",
        put(tmp_path / "news.yml", config),
        "--max-age-hours",
        99,
        "--exclude-tag",
        "a",
    )
    assert built.status == 2
    assert [word for word in words if word not in built.log] == []


def test_on_a_material_blog_it_gives_what_the_plugin_gives(tmp_path):
    site = Material(tmp_path, zone="Asia/Tokyo", exclude={"tags": ["ad"], "categories": ["Press"]})
    site.settings |= {"site_name": "Sea & Sky", "markdown_extensions": [{"toc": {"permalink": True}}]}
    site.plugins.append("tags")
    site.story("clock", title="Fish & *chips*", categories=["Town"])
    site.story("offset", DATE)
    site.add("posts/sections.md", f"---\ndate: {TODAY}\ntitle: Whole story\n---\nLead.\n\n# Background")
    site.story("day", f"\n  created: 2026-06-14\n  updated: {TODAY}")
    site.story("old", f"\n  created: {LONG_AGO}\n  updated: {TODAY}")
    site.story("ad", tags=["Ad"])
    site.story("press", categories=["Press"])
    by_plugin = site.build().entries
    (site.output / "news-sitemap.xml").unlink()
    flags = "--timezone", "Asia/Tokyo", "--exclude-tag", "ad", "--exclude-category", "Press"
    assert build(site.output, *flags).entries == by_plugin
    assert len(by_plugin) == 4


def test_the_cause_is_named_when_nothing_is_listed(tmp_path):
    broken = '<script type="application/ld+json">{"datePublished": "2026-06-15",}</script>'
    assert "a.html: its JSON-LD is not valid" in build_one(tmp_path, page(broken)).log
    moved = dated() + '<link rel="canonical" href="https://www.gazette.example/a.html">'
    assert (
        "https://www.gazette.example/a.html; is --site-url right?"
        in build_one(tmp_path, page(moved)).warnings
    )


def test_a_site_with_no_article_is_left_as_it_was(tmp_path):
    build_one(tmp_path, page(dated()))
    put(tmp_path / "a.html", page())
    before = snapshot(tmp_path)
    built = build(tmp_path)
    assert (built.status, snapshot(tmp_path)) == (2, before)
    assert '<meta property="article:published_time"' in built.log


def test_strict_fails_on_a_warning_and_still_writes_the_sitemap(tmp_path):
    assert build_one(tmp_path, page(dated()), "--strict").status == 0
    (tmp_path / "news-sitemap.xml").unlink()
    assert build_site(tmp_path, {"feed.xml": "<rss>"}, "--strict").status == 1
    assert (tmp_path / "news-sitemap.xml").exists()
    assert build(tmp_path).status == 0


def test_turning_it_off_needs_no_address_and_removes_the_sitemap(tmp_path):
    build_one(tmp_path, page(dated()))
    assert command("build", tmp_path, "--no-enabled").status == 0
    assert not (tmp_path / "news-sitemap.xml").exists()


def test_an_exclude_that_starts_with_the_folders_own_name_is_a_warning(tmp_path):
    files = {"partners/a.html": page(dated())}
    built = build_site(tmp_path / "public", files, "--exclude-path", "public/partners/")
    assert "exclude the path 'partners/' instead" in built.warnings


@pytest.mark.parametrize(("value", "name"), [(None, "x.xml"), ("y.xml", "y.xml")])
def test_an_option_from_the_environment(tmp_path, monkeypatch, value, name):
    if value:
        monkeypatch.setenv("SITEMAP_NAME", value)
    config = put(tmp_path / "news.yml", "filename: !ENV [SITEMAP_NAME, x.xml]")
    assert build_one(tmp_path, page(dated()), "--config", config).status == 0
    assert [path.name for path in tmp_path.glob("*.xml")] == [name]


def test_a_pattern_that_yaml_takes_for_a_tag_is_not_dropped(tmp_path):
    config = put(tmp_path / "news.yml", "exclude:\n  paths: !news/")
    built = build_one(tmp_path, page(dated()), "--config", config)
    assert (built.status, "in quotes" in built.log) == (2, True)
