"""`news-sitemap build` must agree with what Zensical really built, where that differs from MkDocs."""

import random
import re
import shutil
from urllib.parse import unquote

import pytest
from helpers import LONG_AGO, TODAY, URL, command, execute, put, snapshot
from newsrooms import AfterMkDocs, Zensical, after_a_build

NOINDEX = {"googlebot-news": "noindex"}
needs_zensical = pytest.mark.generators


def post(site, name, header, heading=None):
    return site.add(f"posts/{name}", f"---\ndate: {TODAY}\n{header}\n---\n\n# {heading or name}\n\nText.\n")


@after_a_build
def test_a_meta_file_reaches_the_folders_below_its_own(tmp_path, generator):
    site = generator(tmp_path)
    site.add("posts/partners/.meta.yml", "news_sitemap: false")
    site.story("partners/2026/june/shoes")
    site.story("a")
    built = site.build()
    assert (built.locs, built.verdicts) == (["a/"], {"shoes": "opted-out"})


@after_a_build
def test_draft_docs_and_exclude_docs(tmp_path, generator):
    site = generator(tmp_path)
    site.settings |= {"draft_docs": "unready.md\n!gone.md", "exclude_docs": "gone.md\n!/templates/"}
    for name in ("unready", "gone", "a"):
        site.story(name)
    site.story("../templates/b", news_sitemap=True)
    site.story("../.hidden/c", news_sitemap=True)
    built = site.build(strict=True, explain=True)
    assert built.locs == ["a/", "templates/b/"]
    assert (built.verdicts["unready"], built.verdicts["gone"]) == ("draft", "draft")


@after_a_build
def test_the_offline_plugin_changes_addresses_unless_it_is_in_a_group(tmp_path, generator):
    site = generator(tmp_path)
    site.story("a")
    site.plugins.append("offline")
    assert site.build(strict=True).locs == ["a.html"]
    site.plugins[-1] = {"group": {"enabled": True, "plugins": ["offline"]}}
    assert site.build(strict=True).locs == ["a/"]


@after_a_build
def test_a_meta_plugin_in_a_group_only_holds_stories_back(tmp_path, generator):
    site = generator(tmp_path, exclude={"paths": ["in/"]})
    site.plugins[0] = {"group": {"enabled": True, "plugins": ["meta"]}}
    metas = {
        "out": "news_sitemap: false",
        "in": "news_sitemap: true",
        "draft": "draft: true",
        "slug": "slug: x",
    }
    for folder, meta in metas.items():
        site.add(f"posts/{folder}/.meta.yml", meta)
        post(site, f"{folder}/{folder}.md", "", folder)
    built = site.build()
    assert (built.locs, built.verdicts) == (["slug/"], {"out": "opted-out", "in": "filtered"})
    assert f"already public at {URL}draft/" in built.warnings


@after_a_build
def test_a_meta_plugin_in_a_group_lets_no_story_in(tmp_path, generator):
    site = generator(tmp_path, include={"tags": ["News"]}, keep_out={"tags": ["Ad"]})
    site.plugins[0] = {"group": {"enabled": True, "plugins": ["meta", "encryptcontent"]}}
    for folder, meta in {"a": "tags: [News]", "b": "tags: [Ad]", "c": "level: members"}.items():
        site.add(f"posts/{folder}/.meta.yml", meta)
        post(site, f"{folder}/{folder}.md", "x: !!float .inf" if folder == "a" else "tags: [News]")
    assert site.build().verdicts == {"a": "filtered", "b": "noindex", "c": "protected"}


@after_a_build
def test_a_blog_in_a_group_builds_no_posts(tmp_path, generator):
    site = generator(tmp_path)
    site.plugins = [{"group": {"enabled": True, "plugins": site.plugins}}]
    site.story("a")
    assert site.build(strict=True).locs == ["posts/a/"]


@after_a_build
def test_the_sites_own_strict(tmp_path, generator):
    site = generator(tmp_path)
    site.story("a", lang="jp")
    assert site.build().status == 0
    site.settings["strict"] = True
    assert site.build().status == 1


@needs_zensical
def test_values_that_pyyaml_reads_otherwise(tmp_path):
    site = Zensical(tmp_path)
    site.blog |= {"blog_dir": "n", "post_dir": "posts"}  # Zensical stops on a colon in a top folder.
    headers = ["slug: no", "slug: 10:30", "title: Off", "title: 1.50", "slug: d\nupdated: 2026-06-32"]
    for number, header in enumerate(headers):
        post(site, f"{number}.md", header)
    built = site.build(strict=True)
    assert sorted(map(unquote, built.locs)) == ["n/10:30/", "n/15/", "n/d/", "n/no/", "n/off/"]
    assert "4.md: its date of correction is not used" in built.log


def test_a_value_that_pyyaml_refuses_does_not_hide_the_page(tmp_path):
    site = AfterMkDocs(tmp_path)
    source = post(site, "a.md", "updated: 2026-06-15", "Ferry runs")
    site.build()
    put(source, source.read_text().replace("updated: 2026-06-15", "updated: 2026-06-32"))
    assert site.run("--strict").locs == ["ferry-runs/"]


@after_a_build
def test_sources_that_zensical_does_not_build(tmp_path, generator):
    site = generator(tmp_path)
    site.plugins.append({"exclude": {"glob": ["**/{first,second}-try.md"], "regex": ["posts/old/", "ferry"]}})
    post(site, "ferry.md", "slug: ferry", "Ferry runs")
    site.build()
    for name in ("first-try.md", "deep/second-try.md", "old/a.md", "b.markdown"):
        post(site, name, "slug: ferry\ngooglebot-news: noindex")
    built = site.build(strict=True) if generator is Zensical else site.run("--strict")
    assert built.field("title") == {"ferry": "Ferry runs"}
    assert "b.markdown: no-page (Zensical builds only files that end in .md" in built.log
    assert "up to date until" in built.sitemap.read_text()
    assert b"googlebot" not in (site.output / "ferry/index.html").read_bytes()


@after_a_build
def test_a_translation_has_its_own_language_and_name(tmp_path, generator):
    site = generator(tmp_path)
    languages = [{"locale": "pt", "default": True}, {"locale": "es", "site_name": "Gaceta"}]
    site.plugins, site.posts = [{"i18n": {"languages": languages}}], ""
    for name in ("a", "a.es", "index.es", "v1.2"):
        site.story(name)
    built = site.build(strict=True)
    assert built.field("language") == {"a": "pt", "a.es": "es", "v1.2": "pt"}
    assert built.field("name")["a.es"] == "Gaceta"


@after_a_build
@pytest.mark.parametrize(("options", "listed"), [({}, ["a/"]), ({"global_password": "hunter2"}, [])])
def test_zensical_encrypts_nothing(tmp_path, generator, options, listed):
    site = generator(tmp_path)
    site.plugins.append({"group": {"enabled": True, "plugins": [{"encryptcontent": options}]}})
    site.story("a")
    site.story("b", level="members")
    built = site.build()
    assert (built.locs, built.verdicts["b"], "hunter2" in built.log) == (listed, "protected", False)
    assert "encrypts nothing" in built.warnings
    assert "not encrypted" in built.log


@after_a_build
def test_what_the_command_does_not_read(tmp_path, generator):
    site = generator(tmp_path)
    site.story("a")
    site.build()
    site.add("posts/rain.ipynb", "{}")
    site.add("manual.ipynb", "{}")
    built = site.run("--feed", "rss.xml", "--strict")
    assert (built.locs, "--feed is not used" in built.log) == (["a/"], True)
    assert ("posts/rain.ipynb" in built.log, "manual.ipynb" in built.log) == (True, False)


@after_a_build
@pytest.mark.parametrize("late_key", ["slug: b", f"date: {TODAY}"])
def test_front_matter_that_is_too_long(tmp_path, generator, late_key):
    site = generator(tmp_path)
    early_key = f"date: {TODAY}" if "slug" in late_key else "slug: b"
    site.add("posts/a.md", f"---\n{early_key}\nnotes: {'x' * 70_000}\n{late_key}\n---\n# A")
    assert "a.md: bad-front-matter: the front matter is over 64 KiB" in site.build().warnings


@after_a_build
def test_a_retracted_post_whose_page_is_not_found(tmp_path, generator):
    site = generator(tmp_path)
    site.story("retracted", LONG_AGO, **NOINDEX)
    site.story("unready", LONG_AGO, draft=True, **NOINDEX)
    assert site.build(strict=True).status == 0
    shutil.move(site.output / "retracted", site.output / "elsewhere")
    warnings = site.run().warnings
    assert ("retracted.md" in warnings, "unready.md" in warnings) == (True, False)


@needs_zensical
def test_a_version_that_mike_has_committed(tmp_path):
    site = Zensical(tmp_path)
    site.story("a")
    site.configure()
    assert execute("zensical", "build", cwd=tmp_path, env={"MIKE_DOCS_VERSION": "latest"}).status == 0
    site.output = shutil.move(site.output, tmp_path / "latest")
    built = site.run("latest", "--config", "mkdocs.yml", "--site-url", URL + "latest/", "--strict")
    assert built.locs == ["latest/a/"]


def test_with_no_address_the_earlier_sitemap_stays(tmp_path):
    site = AfterMkDocs(tmp_path)
    site.story("a")
    site.build()
    before = snapshot(site.output)
    site.settings["site_url"] = None
    site.configure()
    assert (site.run().status, snapshot(site.output)) == (2, before)


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"mkdocs.yml": "INHERIT: gone.yml"}, 0),
        ({"mkdocs.yml": "a: b: c", "zensical.toml": "[project"}, 0),
        ({"mkdocs.yml": "site_dir: [a]"}, 0),
        ({"mkdocs.yml": "a: b: c\nplugins: [news_sitemap]"}, 2),
        ({"mkdocs.yml": "INHERIT: base.yml", "base.yml": "a: b: c\nplugins: [news-sitemap]"}, 2),
    ],
)
def test_a_sites_file_that_cannot_be_read_stops_only_its_own_site(tmp_path, monkeypatch, files, status):
    monkeypatch.chdir(tmp_path)
    page = f'<html lang=en><meta property="article:published_time" content="{TODAY}Z"><h1>Ferry runs</h1>'
    for name, text in {"public/a.html": page, **files}.items():
        put(tmp_path / name, text)
    built = command("build", "public", "--site-url", URL, "--publication-name", "Gazette", "--strict")
    assert (built.status, (tmp_path / "public/news-sitemap.xml").exists()) == (status, status == 0)
    assert ".yml" in built.log


TITLES = [
    "Ferry runs",
    "Off",
    "No",
    "10:30",
    "1_000",
    "Café & *bar*",
    "हिन्दी समाचार",
    "渡轮 2",
    "A/B?",
    "2026-06-01",
]
DATES = [
    TODAY,
    "2026-06-15",
    "2026-06-15 08:00",
    "'2026-06-14T23:30:00-03:00'",
    "{created: 2026-6-15}",
    LONG_AGO,
]
# Each line of front matter, and the verdict that it earns a fresh post.
EXTRAS = {
    **dict.fromkeys(["", "updated: 2026-06-32", "seen: 2026-02-30", "tags: [no, on]", "lang: no"], "listed"),
    **dict.fromkeys(["news_sitemap: no", "private: yes"], "opted-out"),
    "googlebot-news: off": "noindex",
    "lang: jp": "bad-language",
    "Draft: true": "draft",
    "draft: true": "draft",
    "password: x": "protected",
}


def random_blog(site, chance):
    """Writes the posts, and returns each one's name with the verdict that it must get if it is published."""
    site.blog |= {
        "blog_dir": chance.choice([".", "news"]),
        "post_dir": "posts",
        "post_url_format": chance.choice(
            ["{file}/{slug}", "{date}/{slug}-{file}", "{categories}/{file}-{slug}"]
        ),
        "post_url_date_format": chance.choice(["yyyy/MM/dd", "yy-M-d", "MMMM"]),
        "post_url_max_categories": chance.randint(1, 2),
        "post_slugify_separator": chance.choice("-_"),
    }
    site.add("news/index.md", "# News")
    site.settings["use_directory_urls"] = chance.random() < 0.7
    others = ["offline", {"group": {"enabled": True, "plugins": ["offline"]}}, {"exclude": {"glob": "*/x/*"}}]
    site.plugins += chance.sample(others, chance.randint(0, 2))
    verdicts = {}
    for number in range(25):
        date, extra, title = chance.choice(DATES), chance.choice(list(EXTRAS)), chance.choice(TITLES)
        naming = chance.choice(["", f"title: {title}", f"slug: {title.rstrip('?')}", "slug: ''"])
        categories = ", ".join(chance.sample(["Town Hall", "no", "Été", "10:30"], chance.randint(1, 3)))
        header = f"---\ndate: {date}\ncategories: [{categories}]\n{naming}\n{extra}\n---\n"
        body = chance.choice([f"# {title}\n\n", "", "Text.\n\n# Late\n\n"]) + f"Post{number}end"
        name = f"p{number}"
        file = chance.choice(["", "", "2026/", "x/"]) + name + chance.choice([".md"] * 8 + [".markdown"])
        site.add(f"posts/{file}", (header + body).replace("\n", chance.choice(["\n", "\r\n"])))
        verdicts[name] = "expired" if date == LONG_AGO else EXTRAS[extra]
    return verdicts


@needs_zensical
@pytest.mark.parametrize("seed", range(20))
def test_each_fresh_post_that_zensical_published_is_listed_or_has_its_true_reason(tmp_path, seed):
    site = Zensical(tmp_path)
    verdicts = random_blog(site, random.Random(seed))
    usual, explained = site.build(), site.run("--explain")
    pages = {}  # The page of each post, as its own text shows it.
    for path, data in snapshot(site.output).items():
        if (
            path.endswith(".html")
            and b"md-content--post" in data
            and (found := re.search(rb"Post(\d+)end", data))
        ):
            pages[f"p{found[1].decode()}"] = path.removesuffix("index.html")
    assert len(pages) > 5
    said = dict(re.findall(r"(p\d+)\.md: ([a-z-]+) \(", explained.log))
    assert {name: said[name] for name in pages} == {name: verdicts[name] for name in pages}
    listed = sorted(pages[name] for name in pages if verdicts[name] == "listed")
    assert sorted(unquote(loc).removesuffix("index.html") for loc in usual.locs) == listed
    assert all(re.search("bad-language|draft: true; its page", line) for line in usual.warnings.splitlines())
    missing = [name for name in pages if verdicts[name] not in ("listed", "expired")]
    assert all(f"{name}.md: " in usual.log for name in missing) or " more; set " in usual.log


@after_a_build
@pytest.mark.parametrize(("kind", "flag"), [("tags", "--exclude-tag"), ("categories", "--exclude-category")])
def test_a_flag_adds_to_what_the_site_excludes(tmp_path, generator, kind, flag):
    site = generator(tmp_path, exclude={kind: ["Notice"]})
    for name in ("Notice", "Weather", "Town"):
        site.story(name.lower(), **{kind: [name]})
    assert site.build(flag, "Weather").locs == ["town/"]


def test_with_no_name_a_retracted_story_still_gets_its_tag(tmp_path):
    site = AfterMkDocs(tmp_path)
    site.story("a")
    site.story("retracted", LONG_AGO, **NOINDEX)
    site.configure()
    site.generate()
    site.settings["site_name"] = None
    site.configure()
    built = site.run()
    assert (built.status, "set site_name in mkdocs.yml" in built.log) == (2, True)
    assert b"googlebot-news" in (site.output / "retracted/index.html").read_bytes()
