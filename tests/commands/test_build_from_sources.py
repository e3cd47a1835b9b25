"""`news-sitemap build` on a site whose configuration lists the plugin, which its generator did not run.

Each site is built with the real plugin first, and the command must give the same result. `make test` stands
MkDocs without the plugin in for Zensical, and `make test-hosts` uses Zensical itself.
"""

import re
import shutil
from urllib.parse import quote

import pytest
import yaml
from helpers import LONG_AGO, TODAY, URL, command, execute, put, snapshot
from newsrooms import Material

EMOJI = """markdown_extensions:
  - toc: {permalink: true}
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
      emoji_generator: !!python/name:material.extensions.emoji.to_svg
"""


@pytest.fixture(params=["mkdocs", pytest.param("zensical", marks=pytest.mark.generators)])
def generator(request):
    return request.param


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site = Material(tmp_path, zone="Europe/Lisbon")
    site.theme = {"name": "material", "language": "pt-BR"}
    site.blog |= {"blog_dir": "news", "post_dir": "posts"}
    site.add("news/index.md", "# News")
    site.extra_yaml = EMOJI
    return site


def build_without_plugin(site, generator="mkdocs"):
    site.configure()
    shutil.rmtree(site.output, ignore_errors=True)
    flags = []
    if generator == "mkdocs":
        put(site.root / "plain.yml", yaml.safe_dump({"INHERIT": "mkdocs.yml", "plugins": site.plugins}))
        flags = ["-f", "plain.yml"]
    built = execute(generator, "build", *flags, cwd=site.root)
    assert built.status == 0, built.log


def run(site, *arguments):
    return command(
        "build", *arguments, sitemap=site.output / site.options.get("filename", "news-sitemap.xml")
    )


def written(site):
    """Our files, and our tags in each page."""
    files = snapshot(site.output)
    tags = {name: re.findall(rb"<[^<>]*data-news-sitemap[^<]*", data) for name, data in files.items()}
    ours = {name: data for name, data in files.items() if b"news-sitemap" in data[:60]}
    return ours | {name: found for name, found in tags.items() if found}


def same_as_plugin(site, generator):
    by_plugin = site.build(explain=True)
    expected = written(site)
    build_without_plugin(site, generator)
    sources = snapshot(site.content)
    by_command = run(site, "--explain")
    assert written(site) == expected
    assert (by_command.verdicts, bool(by_command.warnings)) == (by_plugin.verdicts, bool(by_plugin.warnings))
    assert snapshot(site.content) == sources
    return by_command


def test_options_and_front_matter(site, generator):
    site.options |= {"filename": "gnews.xml", "exclude": {"categories": ["Sponsored"], "paths": ["jobs/"]}}
    site.settings["exclude_docs"] = "hidden.md"
    site.blog["draft_if_future_date"] = True
    site.story("local", "2026-06-15 06:00:00", "Fish & *chips* :fish:")
    site.story("utc", "\n  created: 2026-06-15T09:00:00Z\n  updated: 2026-06-15T10:00:00Z", lang="es")
    site.story("old", LONG_AGO)
    site.story("unready", draft=True)
    site.story("held", "2099-01-01")
    site.story("sponsored", categories=["Sponsored"])
    site.story("jobs/vacancy")
    site.story("wire", canonical_url="https://agency.example/a/")
    site.add("posts/partners/.meta.yml", "news_sitemap: false")
    site.story("partners/shoes")
    site.story("partners/ours", news_sitemap=True)
    site.story("../manual")
    site.story("../hidden", news_sitemap=True)
    built = same_as_plugin(site, generator)
    assert built.field("title") == {"local": "Fish & chips 🐟", "utc": "A headline", "ours": "A headline"}
    assert built.field("date")["local"] == "2026-06-15T06:00:00+01:00"
    assert "up to date until" not in built.sitemap.read_text()


def test_the_sites_name_is_not_the_headline_of_a_page_whose_title_is_blank(site, generator):
    site.add("notice.md", f"---\ndate: {TODAY}\ntitle: ''\nnews_sitemap: true\n---\nText.")
    assert same_as_plugin(site, generator).verdicts == {"notice": "bad-title"}


@pytest.mark.parametrize(
    "blog",
    [
        {"post_url_format": "{date}/{slug}"},
        {"post_url_format": "{categories}/{file}", "post_url_max_categories": 2},
        {
            "post_url_format": "{date}-{slug}",
            "post_url_date_format": "yy/M/d'at'HH",
            "post_slugify_separator": "_",
        },
    ],
)
def test_each_post_gets_its_own_page(site, generator, blog):
    site.blog |= blog
    posts = {
        "heading": ("", "# Café `open` <b>again</b>!"),
        "titled": ("title: Short title", "# Another headline"),
        "slugged": ("slug: a b&c\nnews_sitemap: false", "# Café open again"),
        "other-case": ("Slug: ignored\nTitle: Ignored", "# Kept"),
        "by_file-name": ("", "Text.\n\n# Late heading"),
    }
    for name, (more, body) in posts.items():
        header = f"date: 2026-06-14T23:30:00-03:00\ncategories: [Town Hall, Sport, Arts]\n{more}"
        site.add(f"posts/{name}.md", f"---\n{header}\n---\n\n{body}\n")
    assert len(same_as_plugin(site, generator).locs) == 4


@pytest.mark.parametrize("directory_urls", [True, False])
def test_a_site_with_no_blog(site, generator, directory_urls):
    site.plugins, site.options["date_key"] = [], "issued"
    site.settings |= {"use_directory_urls": directory_urls, "nav": ["index.md", {"Label": "labelled.md"}]}
    site.add("town/README.md", f"\ufeff---\r\nissued: {TODAY}\r\ntitle: Fish &amp; chips\r\n---\r\nText.")
    site.add("labelled.md", f"---\nissued: {TODAY}\n---\nText.")
    site.add("são paulo.md", f"issued: {TODAY}\ntitle: Short\n\n# Bare header")
    site.add("raw.md", f"---\nissued: {TODAY}\ntitle: Short\n---\n<h1>In HTML</h1>")
    site.add("secret.md", f"---\nissued: {TODAY}\ndraft: true\n---\n# Secret")
    titles = [entry["title"] for entry in same_as_plugin(site, generator).entries]
    assert sorted(titles) == ["Bare header", "Fish & chips", "In HTML", "Label"]


def test_the_markup(site, generator):
    site.options |= {"structured_data": True, "images": True}
    site.blog["authors_profiles"] = True
    rest = "description: Reporter, avatar: https://cdn.example/a.png"
    site.add(
        "news/.authors.yml",
        f"authors:\n  a: {{name: Ana, slug: ana, {rest}}}\n  g: {{name: Gazette, {rest}}}",
    )
    site.add("quay one.jpg", "")
    site.story(
        "named", "2026-06-15", authors=["a", "g"], image="../quay one.jpg", schema_type="OpinionNewsArticle"
    )
    site.add(
        "posts/old.md", f"---\ndate: {LONG_AGO}\nauthors: [a]\n---\n# Old\n\n:fish: ![](../quay%20one.jpg)"
    )
    site.story("withheld", LONG_AGO, **{"googlebot-news": "noindex"})
    site.story("../undated", None, **{"googlebot-news": "noindex"})
    same_as_plugin(site, generator)
    tags = written(site)
    assert [b"quay%20one.jpg" in b"".join(tags[f"news/{name}/index.html"]) for name in ("named", "old")] == [
        True
    ] * 2
    assert {"index.html", "undated/index.html", "news/withheld/index.html"} < set(tags)
    run(site)
    assert written(site) == tags


def test_a_picture_among_the_posts(site, generator):
    site.options["images"] = True
    site.add("posts/images/a.jpg", "")
    site.story("a", image="images/a.jpg")
    site.story("b", image="news/images/a.jpg")
    assert same_as_plugin(site, generator).field("image") == dict.fromkeys("ab", URL + "news/images/a.jpg")


def test_what_a_template_adds_is_not_the_storys(site, generator):
    site.options["images"], site.plugins, site.theme["custom_dir"] = True, [], "theme"
    added = '<h1 id="masthead">The Gazette</h1><img src="https://cdn.example/donate.png">'
    put(
        site.root / "theme/main.html",
        '{% extends "base.html" %}{% block content %}' + added + "{{ super() }}{% endblock %}",
    )
    site.story("a", title="Ferry *runs*", banner="donate.png")
    site.story("b", title="Ferry [runs](https://ferry.example/)")
    site.add("c.md", f"---\ndate: {TODAY}\ntitle: Ferry runs\n---\nWrite `<h1>`.\n\n```\n# A comment\n```")
    entries = same_as_plugin(site, generator).entries
    assert [(entry["title"], entry["image"]) for entry in entries] == [("Ferry runs", None)] * 3


def test_a_teaser_does_not_make_a_story_a_listing(site, generator):
    site.story("a")
    site.add(
        "b.md", f'---\ndate: {TODAY}\nnews_sitemap: true\n---\n# B\n\n<p class="md-post--excerpt">Next</p>'
    )
    assert same_as_plugin(site, generator).locs == ["b/", "news/a/"]


def test_the_blogs_index_gets_its_noindex(site, generator):
    site.story("a")
    site.add("news/index.md", "---\ngooglebot-news: noindex\n---\n# News")
    assert same_as_plugin(site, generator).locs == ["news/a/"]
    assert b"googlebot-news" in written(site)["news/index.html"][0]


def test_material_does_not_read_locale(site, generator):
    site.theme = {"name": "material", "locale": "fr"}
    site.story("a")
    assert site.build().field("language") == {"a": "en"}
    build_without_plugin(site, generator)
    assert run(site).field("language") == {"a": "en"}


def test_a_file_that_lists_the_plugin_is_never_passed_over_in_silence(site):
    site.story("a")
    build_without_plugin(site)
    shutil.copytree(site.output, site.root / "moved")
    assert "give --config mkdocs.yml" in command("build", "moved").log
    put(site.root / "zensical.toml", '[project]\nsite_dir = "public"')
    assert "mkdocs.yml lists the plugin, but was not used" in run(site).warnings


def test_bad_front_matter_is_a_warning(site):
    site.plugins = []
    site.add("a.md", f"---\ntitle: Vote: result\ndate: {TODAY}\n---\n")
    assert "a.md: bad-front-matter" in same_as_plugin(site, "mkdocs").warnings


def test_a_slug_that_differs_only_in_its_marks(site, generator):
    site.add("posts/a.md", f"---\ndate: {TODAY}\n---\n# हिन्दी")
    build_without_plugin(site, generator)
    [page] = [path for path in (site.output / "news").iterdir() if not path.name.isascii()]
    page = page.rename(page.with_name("हिनदी")) / "index.html"  # This is how Zensical spells it.
    put(page, re.sub(r'<link rel="canonical"[^>]*>', "", page.read_text(encoding="utf-8")))
    assert run(site).field("title") == {quote("हिनदी"): "हिन्दी"}


def test_a_source_never_gets_another_storys_page(site):
    site.story("weather", LONG_AGO, "Snow")
    site.story("a-b", LONG_AGO, "Old")
    build_without_plugin(site)
    site.story("again", slug="weather")
    site.story("ab")
    (site.content / "posts/a-b.md").unlink()
    (site.content / "dead.md").symlink_to("nowhere")
    built = run(site)
    assert built.locs == []
    assert ("again.md: duplicate" in built.warnings, "ab.md: no-page" in built.warnings) == (True, True)
    assert "up to date until" not in built.sitemap.read_text()
    assert run(site, "--strict").status == 1


def test_flags_override_the_site_but_only_add_to_what_it_excludes(site):
    site.options |= {"publication_name": "Own", "exclude": {"paths": ["/posts/job.md", "/news/a/"]}}
    for name in ("a", "b", "c", "d", "job"):
        site.story(name, tags=[name])
    build_without_plugin(site)
    options = put(site.root / "options.yml", "exclude: {tags: [d]}\nstructured_data: true")
    paths = ["--exclude-path", "news/b/", "--exclude-path", "c.md", "--exclude-path", "!job.md"]
    built = run(site, "--config", options, "--publication-name", "Post", *paths)
    assert (built.field("name"), built.verdicts["b"]) == ({"a": "Post"}, "filtered")
    assert run(site, "--include-path", "news/b/").locs == ["news/b/"]


def test_where_the_configuration_is_found(site, tmp_path, monkeypatch):
    site.story("a", "2026-06-15 06:00:00")
    build_without_plugin(site)
    toml = f'[project]\nsite_name = "Toml"\nsite_url = "{URL}"\nsite_dir = "public"\n'
    toml += "[project.plugins.news-sitemap]\n"
    blog = '[project.plugins.blog]\nblog_dir = "news"\npost_dir = "posts"\npost_url_format = "{slug}"'
    put(tmp_path / "zensical.toml", "\ufeff" + toml + blog)
    assert run(site).field("name") == {"a": "Toml"}
    monkeypatch.chdir(site.content)
    assert run(site, site.output).field("name") == {"a": "Toml"}
    assert run(site, "--config", tmp_path / "mkdocs.yml").field("date") == {"a": "2026-06-15T06:00:00+01:00"}
    assert (run(site).status, "FOLDER" in run(site).log) == (2, True)


@pytest.mark.parametrize("name", ["news_sitemap", "News-Sitemap"])
def test_the_plugins_name_in_another_spelling(site, name):
    site.story("a")
    site.story("advert", news_sitemap=False)
    build_without_plugin(site)
    put(site.root / "child.yml", f"INHERIT: mkdocs.yml\nplugins: [{name}, {{blog: {site.blog}}}]")
    assert run(site, "--config", "child.yml").locs == ["news/a/"]


def test_inherit_env_groups_and_python_tags(site, monkeypatch):
    site.story("a")
    build_without_plugin(site)
    group = "{group: {enabled: !ENV [CI, false], plugins: [{news-sitemap: {publication_name: !ENV PAPER}}]}}"
    put(site.root / "base/plugins.yml", f"INHERIT: ../mkdocs.yml\nplugins: [{group}, {{blog: {site.blog}}}]")
    put(site.root / "child.yml", "INHERIT: base/plugins.yml\nextra: !!python/object/apply:os.mkdir [made]")
    monkeypatch.setenv("PAPER", "The Post")
    monkeypatch.setenv("CI", "true")
    assert run(site, "--config", "child.yml").field("name") == {"a": "The Post"}
    monkeypatch.setenv("CI", "false")
    unlisted = run(site, "--config", "child.yml")
    assert (unlisted.field("name"), "does not list the plugin" in unlisted.log) == ({"a": "Gazette"}, True)
    assert not (site.root / "made").exists()


def test_a_site_built_for_another_address(site):
    site.story("a")
    build_without_plugin(site)
    assert (
        f"canonical links lead to {URL}news/a/" in run(site, "--site-url", "https://other.example/").warnings
    )


def test_turning_it_off_removes_the_sitemap(site):
    site.story("a")
    assert site.build().sitemap.exists()
    site.options["enabled"] = False
    site.configure()
    assert not run(site).sitemap.exists()


GOOD = f"site_name: G\nsite_url: {URL}\nplugins: [news-sitemap]\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"mkdocs.yml": GOOD + "a: b: c"}, "mkdocs.yml is not YAML"),
        ({"zensical.toml": "[project"}, "zensical.toml is not TOML"),
        ({"zensical.toml": "[project]\n[plugins.news-sitemap]"}, "must be [project.plugins.news-sitemap]"),
        ({"zensical.toml": "[[project.plugins.news-sitemap]]"}, "in [single brackets]"),
        ({"zensical.toml": "a = " + "[" * 5000}, "zensical.toml is n"),
        ({"mkdocs.yml": "site_name: G\nplugins: [news-sitemap]"}, "site_url in mkdocs.yml is not set"),
        ({"mkdocs.yml": GOOD + "site_dir: gone"}, "gone does not exist"),
        ({"mkdocs.yml": GOOD + "docs_dir: [a]"}, "mkdocs.yml: docs_dir is"),
        ({"mkdocs.yml": GOOD + "docs_dir: gone"}, "docs_dir in mkdocs.yml"),
        ({"mkdocs.yml": GOOD + "plugins: [{news-sitemap: {imagse: 1}}]"}, "mkdocs.yml: news-sitemap: imagse"),
        ({"mkdocs.yml": GOOD + "plugins: [news-sitemap, {blog: {blog_dir: 1}}]"}, "mkdocs.yml: blog_dir is"),
        (
            {"mkdocs.yml": GOOD + "plugins: [news-sitemap, meta]", "docs/.meta.yml": "- a"},
            ".meta.yml must be",
        ),
        (
            {"mkdocs.yml": "INHERIT: a.yml", "a.yml": "INHERIT: mkdocs.yml"},
            "a.yml: INHERIT leads in a circle",
        ),
        ({"mkdocs.yml": "INHERIT: gone.yml"}, "mkdocs.yml: INHERIT names 'gone.yml'"),
    ],
)
def test_a_broken_configuration_changes_nothing(tmp_path, monkeypatch, files, message):
    monkeypatch.chdir(tmp_path)
    for name, text in {"docs/index.md": "", "site/index.html": "", **files}.items():
        put(tmp_path / name, text)
    before = snapshot(tmp_path)
    outcome = command("build")
    assert (outcome.status, snapshot(tmp_path)) == (2, before)
    assert message in outcome.log
