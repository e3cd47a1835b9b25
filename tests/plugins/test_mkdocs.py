import socket
from urllib.request import urlopen

import pytest
from helpers import LONG_AGO, NOW, TODAY, URL, Outcome, put
from newsrooms import MKDOCS, Material, MkDocs, needs

RELATIVE = "markdown_extensions: [pymdownx.snippets: {base_path: [!relative $config_dir, !relative ]}]"


@pytest.fixture
def site(tmp_path):
    return MkDocs(tmp_path)


@pytest.fixture
def blog(tmp_path):
    return Material(tmp_path, zone="Asia/Tokyo")


def test_the_headline_is_the_one_readers_see(site):
    site.settings["markdown_extensions"] = ["footnotes", {"toc": {"permalink": "link"}}]
    pages = {
        "opens": ("title: Short", "<!-- note -->\n\n# Use `<b>` &amp; *win*[^1]\n\n[^1]: Note"),
        "meta": ("Title: Fish &amp; chips", "Lead\n\n# Section"),
        "later": ("", "Lead\n\n# First\n\n# Second"),
        "file-name": ("", "Text"),
    }
    for name, (meta, body) in pages.items():
        site.add(f"{name}.md", f"---\ndate: {TODAY}\n{meta}\n---\n{body}")
    assert site.build().field("title") == {
        "opens": "Use <b> & win",
        "meta": "Fish & chips",
        "later": "First",
        "file-name": "File name",
    }


def test_front_matter_that_mkdocs_drops(site):
    pages = {
        "blank-line": ("listed", f"\n---\ndate: {TODAY}\ntitle: Short\n---\n# Whole"),
        "no-newline": ("listed", f"---\ndate: {TODAY}\ntitle: Whole\n---"),
        "two-boms": ("listed", f"\ufeff\ufeff---\ndate: {TODAY}\ntitle: Short\n---\n# Whole"),
        "colon": ("bad-front-matter", f"---\ntitle: Vote: result\ndate: {TODAY}\n---\n"),
        "tab": ("bad-front-matter", f"---\ndate:\n\tcreated: {TODAY}\n---\n"),
        "unclosed": ("bad-front-matter", f"---\ndate: {TODAY}\n\n# Story\n"),
        "indented": ("bad-front-matter", f"---\ntitle: A\n date: {TODAY}\n---\n"),
        "comment": ("bad-front-matter", f"<!-- a -->\n---\ndate: {TODAY}\n---\n"),
        "toml": ("bad-front-matter", f"+++\ndate = {TODAY}\n+++\n"),
        "impossible": ("bad-date", "---\ndate: 2026-06-31\n---\n"),
        "old": ("expired", f"---\ntitle: Vote: result\ndate: {LONG_AGO}\n---\n"),
        "private": ("opted-out", f"---\ntitle: Vote: result\ndate: {TODAY}\nnews_sitemap: no\n---\n"),
        "locked": ("protected", f"---\npassword: a: hunter2\ndate: {TODAY}\n---\n"),
        "manual": ("undated", "---\ntitle: Set-up: basics\n---\n"),
        "rule": ("undated", "---\n\nText between rules\n\n---\n"),
        "updated": ("undated", f"---\ndate:\n  updated: {TODAY}\n---\n"),
    }
    for name, (_, text) in pages.items():
        site.add(f"{name}.md", text)
    built = site.explain()
    assert built.verdicts == {name: verdict for name, (verdict, _) in pages.items()}
    assert set(built.field("title").values()) == {"Whole"}
    assert len(built.warnings.splitlines()) == 7
    assert "title: Vote: result" in built.warnings
    assert "hunter2" not in built.log


def test_date_key_and_format(tmp_path):
    site = MkDocs(tmp_path, date_key="Story.published", date_format="%Y-%d-%m")
    site.story("a", LONG_AGO, story={"Published": "2026-15-06"})
    site.story("b")
    assert site.build().field("date") == {"a": "2026-06-15"}


def test_the_themes_language(site, tmp_path):
    site.theme["locale"] = "pt_BR"
    site.story("a")
    assert site.build().field("language") == {"a": "pt"}
    blog = Material(tmp_path / "blog")
    blog.theme["language"] = "zh-Hant"
    blog.story("a")
    assert blog.build().field("language") == {"a": "zh-tw"}


def test_materials_utc_stamp_is_undone(blog):
    blog.story("nested", f"\n  created: {TODAY}\n  updated: 2026-06-15")
    blog.story("bare", "\n  created: 2026-06-15")
    blog.story("utc", "\n  created: 2026-06-15T09:00:00Z")
    blog.story("zero", "\n  created: 2026-06-15 09:00:00 +00:00")
    blog.add("posts/wire/.meta.yml", "date:\n  created: 2026-06-15T09:00:00Z")
    blog.story("wire/inherits-utc", None)
    blog.story("corrected", f"\n  created: {LONG_AGO}\n  updated: {TODAY}")
    blog.add("posts/live/.meta.yml", f"date:\n  created: {TODAY}")
    blog.story("live/inherits", None)
    assert blog.build(strict=True).field("date") == {
        "nested": "2026-06-15T09:00:00+09:00",
        "inherits": "2026-06-15T09:00:00+09:00",
        "bare": "2026-06-15",
        **dict.fromkeys(["utc", "zero", "inherits-utc"], "2026-06-15T09:00:00+00:00"),
    }


def test_only_posts_are_news_beside_a_blog(blog):
    blog.blog["pagination_per_page"] = 1
    blog.plugins.append({"blog": {"blog_dir": "sport", "post_url_format": "{slug}"}})
    blog.add("sport/index.md", f"---\ndate: {TODAY}\n---\n# Sport")
    blog.story("a", categories=["Town"])
    blog.story("../sport/posts/b")
    blog.story("../manual")
    blog.story("../notice", news_sitemap=True)
    assert blog.explain().verdicts == {"a": "listed", "b": "listed", "manual": "filtered", "notice": "listed"}


@pytest.mark.parametrize("generator", [MkDocs, Material])
def test_a_dirty_build_gives_what_a_clean_one_gives(tmp_path, generator):
    needs("mkdocs-material")
    site = generator(tmp_path)
    site.theme["name"], site.plugins = "material", site.plugins or ["meta"]
    put(tmp_path / "hook.py", "def on_page_markdown(text, **_):\n    return text.replace('TOWN', 'Leeds')")
    site.settings["hooks"] = ["hook.py"]
    site.extra_yaml = RELATIVE
    site.add(f"{site.posts}ads/.meta.yml", "news_sitemap: false")
    site.story("ads/shoes")
    site.story("ads/ours", News_Sitemap=True)
    site.story("stays", title="Rain in *TOWN*")
    site.story("leaves", "2026-06-14 09:00:00")
    assert set(site.explain().field("title")) == {"leaves", "stays", "ours"}
    for now, titles in (("16", ["A headline", "Rain in Leeds"]), ("30", [None])):
        dirty = site.explain("--dirty", NEWS_SITEMAP_NOW=f"2026-06-{now}T12:00:00Z")
        written = dirty.entries
        clean = site.explain(NEWS_SITEMAP_NOW=f"2026-06-{now}T12:00:00Z")
        assert (written, dirty.verdicts) == (clean.entries, clean.verdicts)
        assert [entry["title"] for entry in written] == titles
    site.options["enabled"] = False
    assert not site.build("--dirty").sitemap.exists()


def test_serve_gives_the_same_verdicts_with_preview_urls(blog):
    blog.settings["draft_docs"] = "secret.md"
    blog.blog["draft_if_future_date"] = True
    blog.extra_yaml = RELATIVE
    blog.story("a", canonical=URL + "a/")
    blog.story("unready", draft=True)
    blog.story("held", "2999-01-01")
    blog.story("../secret", news_sitemap=True)
    built = blog.explain()
    assert built.verdicts == {"a": "listed", "unready": "draft", "held": "draft", "secret": "draft"}
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with blog.running(MKDOCS, "serve", "--dev-addr", address) as wait_for:
        assert Outcome(0, wait_for("Serving on")).verdicts == built.verdicts
        with urlopen(f"http://{address}/news-sitemap.xml") as response:
            assert f"<loc>http://{address}/a/</loc>" in response.read().decode()


@pytest.mark.parametrize(("structure", "name"), [("suffix", "{0}.{1}"), ("folder", "{1}/{0}")])
@pytest.mark.parametrize("flags", [(), ("--dirty",)])
def test_static_i18n_lists_real_translations_only(site, structure, name, flags):
    needs("mkdocs-static-i18n")
    languages = [
        {"locale": "en", "name": "English", "default": True},
        {"locale": "pt", "name": "Português", "site_name": "Gazeta"},
    ]
    site.plugins = [{"i18n": {"docs_structure": structure, "languages": languages}}]
    (site.content / "index.md").unlink()
    for page, language in (("index", "en"), ("index", "pt"), ("a", "en"), ("a", "pt"), ("b", "en")):
        site.story(name.format(page, language))
    built = site.build()
    built = site.build(*flags) if flags else built
    assert [(entry["loc"], entry["language"], entry["name"]) for entry in built.entries] == [
        (URL + "a/", "en", "Gazette"),
        (URL + "b/", "en", "Gazette"),
        (URL + "pt/a/", "pt", "Gazeta"),
    ]
    assert built.log.count("3 listed, 1 left out (1 duplicate)") == 1


def test_other_plugins_have_the_last_word_on_a_page(site):
    needs("mkdocs-encryptcontent-plugin", "mkdocs-redirects", "mkdocs-macros-plugin")
    site.settings["extra"] = {"town": "Leeds"}
    site.plugins = ["macros", "encryptcontent", {"redirects": {"redirect_maps": {"moved.md": "index.md"}}}]
    site.story("locked", password="correct horse battery staple 9!")
    site.story("moved")
    site.add("macro.md", f"---\ndate: {TODAY}\ntitle: Rain in {{{{ town }}}}\n---\nText")
    for flags in ((), ("--dirty",)):
        built = site.explain(*flags)
        assert built.verdicts == {"locked": "protected", "moved": "canonical-elsewhere", "macro": "listed"}
        assert built.field("title") == {"macro": "Rain in Leeds"}


def test_lost_front_matter_beside_inherited_values(blog):
    blog.plugins = ["meta"]
    blog.add(".meta.yml", f"tags: [Town]\ndate: {TODAY}")
    blog.add("colon.md", "---\ntitle: Vote: result\ntags: Politics\n---\n")
    blog.add("old.md", f"\n---\ndate: {LONG_AGO}\ntags:\n---\n")
    for flags in ((), ("--dirty",)):
        assert blog.explain(*flags).verdicts == {"colon": "bad-front-matter", "old": "expired"}


def test_a_page_that_another_overwrites_is_not_listed(blog):
    blog.story("a", slug="same")
    blog.story("b", slug="same", news_sitemap=False)
    assert blog.explain().verdicts == {"a": "duplicate", "b": "opted-out"}


def test_a_translation_has_its_own_image_and_its_originals_path(site):
    needs("mkdocs-static-i18n")
    languages = [{"locale": code, "name": code, "default": code == "en"} for code in ("en", "es", "fr")]
    site.plugins = [{"i18n": {"languages": languages}}]
    site.options |= {"images": True, "exclude": {"paths": ["ad.md"]}}
    for name in ("x.png", "x.es.png"):
        site.add(name, "")
    site.story("a.es", image="x.png")
    site.story("ad.es")
    site.story("old", LONG_AGO)
    built = site.build()
    assert built.field("image") == {"a": URL + "es/x.png"}
    assert "1 listed, 2 left out (1 expired, 1 filtered)" in built.log


def test_the_themes_language_without_babel(site, tmp_path):
    put(tmp_path / "absent/babel.py", "raise ImportError")
    site.theme["locale"] = "zh_TW"
    site.story("a")
    assert site.build(PYTHONPATH=str(tmp_path / "absent")).field("language") == {"a": "zh-tw"}


@pytest.mark.parametrize(("other", "warns"), [("2026-06-15 08:00:00", True), (LONG_AGO, False)])
def test_of_two_posts_with_one_slug_the_one_that_the_page_shows_counts(blog, other, warns):
    blog.story("a", title="Newer", slug="same")
    blog.story("b", other, title="Older", slug="same")
    built = blog.build()
    assert ">Older</h1>" in (blog.output / "same/index.html").read_text()
    assert (built.field("title"), "a.md: duplicate" in built.log) == (
        {"same": "Older" if warns else None},
        True,
    )
    assert bool(built.warnings) is warns


@pytest.mark.parametrize("now", [NOW, "2026-07-15T12:00:00Z"])
def test_sources_that_a_plugin_generates_and_deletes(blog, now):
    needs("mkdocs-gen-files")
    pages = {"posts/a.md": f"---\ndate:\n  created: {TODAY}\nslug: a\n---\n# Tides", "b.md": "# B\n\n---\n"}
    script = "".join(f"with open({name!r}, 'w') as f: f.write({text!r})\n" for name, text in pages.items())
    put(blog.root / "make.py", "from mkdocs_gen_files import open\n" + script)
    blog.plugins.insert(0, {"gen-files": {"scripts": ["make.py"]}})
    assert blog.build(NEWS_SITEMAP_NOW=now).field("date") == {
        "a": "2026-06-15T09:00:00+09:00" if now == NOW else None
    }


def test_a_custom_language_is_taken_from_the_page(blog):
    blog.plugins, blog.theme["language"] = [], "custom"
    macro = '{% import "partials/languages/de.html" as de %}{% macro t(key) %}{{ de.t(key) }}{% endmacro %}'
    put(blog.root / "theme/partials/languages/custom.html", macro)
    blog.story("a")
    assert blog.build().field("language") == {"a": "de"}


def test_date_format_comes_before_yamls_own_reading(tmp_path):
    site = MkDocs(tmp_path, date_format="%Y-%d-%m")
    site.story("a", "2026-02-06")
    assert site.build(NEWS_SITEMAP_NOW="2026-06-02T12:00:00Z").field("date") == {"a": "2026-06-02"}


def test_a_readme_that_serves_as_the_home_page_is_no_story(site):
    (site.content / "index.md").unlink()
    site.story("README")
    site.story("a")
    assert site.explain().verdicts == {"a": "listed"}


def test_norwegian_is_a_language_though_yaml_reads_it_as_false(site):
    site.theme["language"] = False
    site.story("a")
    assert site.build().field("language") == {"a": "no"}


def test_a_future_post_that_says_it_is_no_draft_is_already_public(blog):
    blog.blog["draft_if_future_date"] = True
    blog.story("public", "2099-01-01", draft=False)
    blog.story("held", "2099-01-01")
    built = blog.explain()
    assert built.verdicts == {"public": "future", "held": "draft"}
    assert "already public" in built.log


def test_a_post_that_falls_due_during_the_build_still_asks_for_the_next_build(blog):
    blog.blog["draft_if_future_date"] = True
    blog.settings["hooks"] = ["hook.py"]
    put(blog.root / "hook.py", "import time\ndef on_post_build(config): time.time = lambda: 5e9")
    blog.story("held", "2099-01-01")
    built = blog.build()
    assert "held.md: draft (scheduled" in built.log
    assert "up to date until" not in built.sitemap.read_text()


def test_an_encrypted_page_is_protected_whatever_its_theme_shows(site):
    needs("mkdocs-encryptcontent-plugin")
    site.plugins = [{"encryptcontent": {"global_password": "correct horse battery staple 9!"}}]
    put(site.root / "theme/main.html", "<html><head></head><body>Members only</body></html>")
    site.story("locked")
    assert site.build().verdicts == {"locked": "protected"}


def test_posts_above_the_blogs_folder(tmp_path):
    site = Material(tmp_path)
    site.blog |= {"blog_dir": "blog", "post_dir": "posts", "post_url_format": "../{slug}"}
    site.story("ferry")
    assert site.build().locs == ["ferry/"]


def test_the_themes_locale_counts_without_babel(site):
    put(site.root / "hidden/babel.py", "raise ImportError")
    put(site.root / "theme/main.html", "<h1>{{ page.title }}</h1>")
    site.theme = {"name": None, "custom_dir": "theme", "locale": "pt_BR"}
    site.story("a")
    assert site.build(PYTHONPATH=str(site.root / "hidden")).field("language") == {"a": "pt"}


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


@pytest.mark.parametrize("offset", ["+02:00", "+00:00"])
def test_a_hook_may_set_the_date_of_a_post(tmp_path, offset):
    site = Material(tmp_path, zone="Asia/Tokyo")
    site.story("a", "2026-06-15 07:00:00Z")
    site.settings["hooks"] = ["hook.py"]
    change = f"page.meta['date'] = datetime.fromisoformat('2026-06-15T08:00:00{offset}')"
    put(
        tmp_path / "hook.py",
        f"from datetime import datetime\ndef on_page_markdown(text, page, **_): {change}",
    )
    assert site.build().field("date") == {"a": f"2026-06-15T08:00:00{offset}"}
