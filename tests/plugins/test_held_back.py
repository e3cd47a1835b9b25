"""When a build says that a story is held back, the output shows it. Where it cannot, the build says so."""

from datetime import UTC, datetime, timedelta

import pytest
from helpers import LONG_AGO, put
from newsrooms import (
    REAL_ZENSICAL,
    AfterMkDocs,
    Material,
    MkDocs,
    Pelican,
    both_generators,
    every_interface,
    needs,
)
from page_heads import newsroom, robots

NOINDEX = {"googlebot-news": "noindex"}
SECRET = "The council will [sell the harbour](https://port.example/a/b/c/d/e) to its *own* chairman."
I18N = {
    "i18n": {"languages": [{"locale": "en", "name": "en", "default": True}, {"locale": "es", "name": "es"}]}
}
with_a_blog = pytest.mark.parametrize("generator", [Material, AfterMkDocs, REAL_ZENSICAL])


def plain_site(generator, root, **options):
    return newsroom(generator, root, structured_data=False, **options)


def tagged(site, *paths):
    return [path for path in paths if "googlebot-news: noindex" in robots(site, path)]


def line_of(built, name):
    return next((line for line in built.log.splitlines() if f"{name}.md:" in line), "")


def with_text(source, text):
    source.write_text(source.read_text(encoding="utf-8").replace("Text.", text), encoding="utf-8")


@every_interface
@pytest.mark.parametrize("off", [{"enabled": False}, {"url": ""}])
def test_the_tag_needs_no_sitemap(tmp_path, generator, off):
    site = plain_site(generator, tmp_path, keep_out={"tags": ["Sponsored"]}, **off)
    site.story("retracted", LONG_AGO, **NOINDEX)
    site.story("advert", LONG_AGO, tags="Sponsored" if generator is Pelican else ["Sponsored"])
    site.story("other")
    built = site.build()
    is_command = isinstance(site, AfterMkDocs)
    assert (built.status, built.sitemap.exists()) == (2 if is_command and "url" in off else 0, False)
    assert tagged(site, "retracted", "advert", "other") == ["retracted", "advert"]
    assert ("the sitemap is off" in built.log) == (is_command and "enabled" in off)


def test_an_empty_siteurl_names_publishconf_and_hides_no_warning(tmp_path):
    site = Pelican(tmp_path, url="")  # Its theme writes no head.
    site.story("a", LONG_AGO, **NOINDEX)
    assert "publishconf" not in site.build().log
    put(tmp_path / "publishconf.py", "import sys\nsys.path.append('.')\nfrom pelicanconf import *")
    built = site.build()
    assert "build with -s publishconf.py" in built.log
    assert ("a.md" in built.warnings, "SITEURL" in built.warnings) == (True, False)
    assert "SITEURL is not set; set it" in site.build("-s", "publishconf.py").log


def test_only_a_published_page_that_is_left_without_noindex_draws_a_warning(tmp_path):
    site = plain_site(Pelican, tmp_path)
    site.settings |= {
        "ARTICLE_URL": "{slug}.php",
        "ARTICLE_SAVE_AS": "{slug}.php",
        "DRAFT_SAVE_AS": "{slug}.php",
    }
    site.story("fresh", **NOINDEX)
    site.story("old", LONG_AGO, **NOINDEX)
    site.story("themed", LONG_AGO, head='<meta name="robots" content="noindex">', **NOINDEX)
    site.story("unready", LONG_AGO, status="draft", **NOINDEX)
    warnings = (built := site.build()).warnings
    assert "1 page kept out of Google News" in built.log
    assert [name for name in ("fresh", "old", "themed", "unready") if name in warnings] == ["fresh", "old"]


@every_interface
def test_a_mistyped_retraction_is_one_warning_at_any_age(tmp_path, generator):
    site = plain_site(generator, tmp_path)
    site.story("fresh", **{"googlebot-news": "noidex"})
    site.story("old", LONG_AGO, **{"googlebot-news": "noidex"})
    warnings = site.build().warnings
    assert (warnings.count("fresh.md"), warnings.count("old.md"), warnings.count("'noidex'")) == (1, 1, 2)


@pytest.mark.parametrize("generator", [MkDocs, AfterMkDocs, REAL_ZENSICAL])
def test_keep_out_reaches_pages_with_no_date(tmp_path, generator):
    site = plain_site(generator, tmp_path, keep_out={"paths": ["partners/", "/index.md"]})
    site.add("partners/shoes.md", "# Shoes")
    site.add("about.md", "# About")
    assert site.build(strict=True).status == 0
    assert tagged(site, "partners/shoes", "about", "") == ["partners/shoes", ""]


def test_keep_out_under_dirty_and_after_its_rule_has_gone(tmp_path):
    site = plain_site(MkDocs, tmp_path)
    site.story("fresh", tags=["Ad"])
    site.story("old", LONG_AGO, tags=["Ad"])
    site.build()
    site.options["keep_out"] = {"tags": ["ad"]}
    assert "noindex (keep_out.tags: ad)" in line_of(site.build("--dirty"), "fresh")
    assert tagged(site, "fresh", "old") == ["fresh", "old"]
    del site.options["keep_out"]
    assert (site.build("--dirty").locs, tagged(site, "fresh")) == (["fresh/"], [])


def test_keep_out_leaves_pelicans_pages_alone(tmp_path):
    site = plain_site(Pelican, tmp_path, keep_out={"categories": ["misc", "pages"], "paths": ["pages/"]})
    site.settings["PAGE_SAVE_AS"] = "{slug}/index.html"
    put(tmp_path / "theme/templates/page.html", "<!doctype html><head><title>A page</title></head>")
    site.story("pages/about")
    site.story("a")
    site.build()
    assert tagged(site, "about", "a") == ["a"]


def test_a_translation_follows_its_original_into_a_subsite(tmp_path):
    needs("pelican-i18n-subsites")
    site = plain_site(Pelican, tmp_path)
    site.settings |= {"PLUGINS": ["i18n_subsites", "news_sitemap"], "I18N_SUBSITES": {"es": {}}}
    for name, rule in (("a", NOINDEX), ("b", {})):
        site.story(name, lang="en", **rule)
        site.story(f"{name}-es", slug=name, lang="es")
    built = site.build()
    assert (built.locs, built.warnings) == (["b/", "es/b/"], "")
    assert tagged(site, "a", "es/a", "b", "es/b") == ["a", "es/a"]
    assert "it translates a.md" in line_of(built, "a-es")


@pytest.mark.parametrize("generator", [MkDocs, AfterMkDocs, REAL_ZENSICAL])
def test_translations_in_a_folder_for_each_language(tmp_path, generator):
    site = plain_site(generator, tmp_path)
    if generator is MkDocs:
        needs("mkdocs-static-i18n")
    site.plugins, site.posts = [{"i18n": I18N["i18n"] | {"docs_structure": "folder"}}], ""
    (site.content / "index.md").rename(put(site.content / "en/index.md", ""))
    for name, rule in (("a", NOINDEX), ("b", {})):
        site.story(f"en/{name}", **rule)
        site.story(f"es/{name}")
    site.story("es/index")
    built = site.build()
    assert sorted(entry["language"] for entry in built.entries) == ["en", "es"]
    assert tagged(site, "es/a", "es/b") == ["es/a"]


@with_a_blog
@pytest.mark.parametrize("builds_drafts", [False, True])
def test_a_blog_that_builds_its_drafts(tmp_path, generator, builds_drafts):
    site = generator(tmp_path)
    site.blog["draft"] = builds_drafts
    site.story("a", draft=True)
    assert ("already public" in site.build(strict=True).log) == (site.output / "a").exists() == builds_drafts


@every_interface
def test_a_password_that_protects_nothing(tmp_path, generator):
    site = generator(tmp_path)
    put(tmp_path / "theme/templates/article.html", "<h1>{{ article.title }}</h1>{{ article.content }}")
    with_text(site.story("a", password="hunter2"), SECRET)
    with_text(site.story("later", "2026-06-16", password="hunter2"), SECRET)
    built = site.build(strict=True)
    assert (built.locs, "hunter2" in built.log) == ([], False)
    assert "not encrypted" in line_of(built, "a")
    assert "already public" in line_of(built, "later")


@both_generators
def test_a_page_that_a_plugin_has_encrypted(tmp_path, generator):
    site = generator(tmp_path)
    if generator is Pelican:  # Like real plugins, this puts the cipher in place of the article's own text.
        hook = "lambda it: setattr(it, '_content', 'Enter the password. U2FsdGVk'), weak=False"
        put(
            tmp_path / "lock.py",
            f"from pelican import signals as s\ndef register(): s.content_object_init.connect({hook})",
        )
        put(tmp_path / "theme/templates/article.html", "<h1>{{ article.title }}</h1>{{ article.content }}")
        site.settings |= {"PLUGIN_PATHS": ["."], "PLUGINS": ["lock", "news_sitemap"]}
    else:
        needs("mkdocs-encryptcontent-plugin")
        site.plugins = ["encryptcontent"]
    with_text(site.story("a", title="The council will sell", password="hunter2"), SECRET)
    assert line_of(site.build(), "a").endswith("protected (it has a password)")


@with_a_blog
@pytest.mark.parametrize(
    ("zone", "time", "said"),
    [
        ("America/Bogota", " 18:00:00", "warning"),
        ("America/Bogota", "", "note"),
        ("America/Bogota", " 18:00:00-05:00", ""),
        ("America/Bogota", "T18:00:00Z", ""),
        ("Asia/Tokyo", " 18:00:00", ""),
    ],
)
def test_an_embargo_that_the_blog_would_end_early(tmp_path, generator, zone, time, said):
    site = generator(tmp_path, zone=zone)
    site.blog["draft_if_future_date"] = True
    site.story("a", f"2099-01-01{time}")
    built = site.build()
    assert ("5 h early" in built.log, "-05:00" in built.warnings) == (bool(said), said == "warning")
    assert not (site.output / "a").exists()


@with_a_blog
def test_the_next_change_is_when_the_blog_lets_a_post_go(tmp_path, generator):
    site = generator(tmp_path, zone="Asia/Tokyo")
    site.blog["draft_if_future_date"] = True
    release = datetime.now(UTC) + timedelta(hours=3)  # By Tokyo's clocks, this time is six hours past.
    site.story("a", f"{release:%Y-%m-%d %H:%M:%S}")
    built = site.build(NEWS_SITEMAP_NOW="")
    assert not (site.output / "a").exists()
    assert f"next change {release + timedelta(hours=9):%Y-%m-%d %H:%M}+09:00" in built.log


@pytest.mark.parametrize("status", ["draft", "hidden"])
def test_a_translation_follows_an_original_that_pelican_no_longer_publishes(tmp_path, status):
    site = plain_site(Pelican, tmp_path)
    site.story("a", status=status, **NOINDEX)
    site.story("a-es", LONG_AGO, slug="a", lang="es")
    site.story("b")
    site.story("b-rewrite", slug="b", status=status, save_as="", **NOINDEX)
    site.story("b-es", slug="b", lang="es")
    assert site.build().locs == ["b/", "es/b/"]
    assert tagged(site, "es/a", "es/b") == ["es/a"]


@pytest.mark.parametrize("generator", [MkDocs, AfterMkDocs, REAL_ZENSICAL])
def test_a_translation_follows_an_original_under_draft_docs(tmp_path, generator):
    if generator is MkDocs:
        needs("mkdocs-static-i18n")
    site = plain_site(generator, tmp_path)
    site.plugins, site.posts, site.settings["draft_docs"] = [I18N], "", "a.md"
    site.story("a", **NOINDEX)
    site.story("a.es")
    assert "noindex (it translates a.md" in line_of(site.build(), "a.es")
    assert tagged(site, "es/a" if generator is MkDocs else "a.es")


@every_interface
def test_a_password_that_protects_nothing_is_named_under_any_verdict(tmp_path, generator):
    site = generator(tmp_path)
    put(tmp_path / "theme/templates/article.html", "{{ article.content }}")
    with_text(site.story("a", password="hunter2", private="true"), SECRET)
    assert "opted-out (private: true; it has a password, but its page is not" in line_of(site.build(), "a")


@pytest.mark.parametrize(
    ("text", "leaks"), [(SECRET, True), (f"Read on.\n\n<!-- more -->\n\n{SECRET}", False)]
)
def test_an_encrypted_post_whose_text_is_in_the_blogs_index(tmp_path, text, leaks):
    needs("mkdocs-encryptcontent-plugin")
    site = Material(tmp_path)
    site.plugins.append("encryptcontent")
    with_text(site.story("a", password="hunter2"), text)
    said = line_of(site.build(), "a")
    assert ("not encrypted in" in said) == (b"chairman" in (site.output / "index.html").read_bytes()) == leaks


@every_interface
@pytest.mark.parametrize("fault", ["a file in the way", "no name", "no clock"])
def test_the_tag_is_written_although_the_sitemap_cannot_be(tmp_path, generator, fault):
    site = plain_site(generator, tmp_path)
    site.story("fresh")
    site.story("retracted", LONG_AGO, **NOINDEX)
    if fault == "a file in the way":
        site.add("news-sitemap.xml", "<urlset/>")
        site.settings |= {"STATIC_PATHS": ["news-sitemap.xml"]} if generator is Pelican else {}
    elif fault == "no name":
        site.settings["SITENAME" if generator is Pelican else "site_name"] = "(Untitled)"
    built = site.build(**{"NEWS_SITEMAP_NOW": "soon"} if fault == "no clock" else {})
    assert (built.status != 0, "nothing was changed" in built.log) == (True, False)
    assert tagged(site, "fresh", "retracted") == ["retracted"]
    assert not built.sitemap.exists() or built.sitemap.read_text() == "<urlset/>"


def test_pelican_chooses_the_original(tmp_path):
    site = plain_site(Pelican, tmp_path, keep_out={"tags": ["Sponsored"]})
    originals = {"offer": {"tags": "Sponsored"}, "gone": {"status": "draft", **NOINDEX}, "fixed": {}}
    for slug, original in originals.items():
        site.story(f"{slug}-es", slug=slug, lang="es", **original)
        site.story(
            f"{slug}-en", slug=slug, lang="en", translation="true", **NOINDEX if slug == "fixed" else {}
        )
        site.story(f"{slug}-fr", slug=slug, lang="fr", translation="true")
    assert site.build().locs == ["es/fixed/", "fr/fixed/"]
    paths = ["offer", "es/offer", "fr/offer", "gone", "fr/gone", "fixed"]
    assert tagged(site, *paths, "es/fixed", "fr/fixed") == paths


@every_interface
@pytest.mark.parametrize("enabled", [True, False])
def test_the_last_line_counts_the_pages_that_are_kept_out(tmp_path, generator, enabled):
    site = plain_site(generator, tmp_path, enabled=enabled, keep_out={"tags": ["Sponsored"]})
    site.settings |= {"DRAFT_SAVE_AS": ""} if generator is Pelican else {"draft_docs": "unready.md"}
    site.story("other", robots="noindex")
    site.story("unready", status="draft", **NOINDEX)
    assert "kept out" not in site.build().log
    site.story("retracted", LONG_AGO, **NOINDEX)
    site.story("advert", LONG_AGO, tags="Sponsored" if generator is Pelican else ["Sponsored"])
    lines = [line for line in site.build().log.splitlines() if "news-sitemap:" in line]
    assert "2 pages kept out of Google News" in lines[-1]
