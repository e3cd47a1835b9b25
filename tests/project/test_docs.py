"""Every configuration example is built, and the reference names all that exists."""

import re
from dataclasses import fields

import pytest
from examples_in_docs import EXAMPLES, PAGES, titled
from helpers import ROOT, TODAY, URL, command, entries, execute, put
from newsrooms import Material, MkDocs, Pelican

import news_sitemap
from news_sitemap import Article, Options, Site, adapter
from news_sitemap.adapter import Verdict

MARCH = {"NEWS_SITEMAP_NOW": "2026-03-10T12:00:00Z"}


def test_no_example_escapes_these_tests():
    untested = [
        each for each in EXAMPLES if each.language not in ("sh", "console", "text") and not each.title
    ]
    assert untested == []
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert [each.title for each in EXAMPLES if each.title and f'"{each.title}"' not in tests] == []


@pytest.mark.parametrize("example", titled("pelicanconf.py"))
def test_pelican_settings(tmp_path, example):
    site = Pelican(tmp_path)
    site.story("a")
    site.configure()
    with (tmp_path / "pelicanconf.py").open("a") as settings:
        settings.write("\n" + example.text)
    built = execute("pelican", *site.strict, cwd=tmp_path)
    assert built.status == 0
    assert ("1 listed" in built.log) == ('"enabled": False' not in example.text)


@pytest.mark.parametrize("example", titled("mkdocs.yml"))
def test_mkdocs_settings(tmp_path, example):
    put(tmp_path / "base.yml", f"site_name: G\nsite_url: {URL}")
    put(tmp_path / "mkdocs.yml", "INHERIT: base.yml\n" + example.text)
    put(tmp_path / "docs/index.md", "# Home")
    folder = "blog/posts" if "- blog" in example.text else "news"
    put(
        tmp_path / f"docs/{folder}/a.md",
        f"---\ndate: {TODAY}\nstory: {{published: 15/06/2026}}\n---\n# Ferry",
    )
    built = execute("mkdocs", "build", "--strict", cwd=tmp_path)
    assert (built.status, "1 listed" in built.log) == (0, True), built.log


@pytest.mark.parametrize(
    ("generator", "title", "verdicts"),
    [
        (Pelican, "content/notice.md", {"notice": "opted-out"}),
        (MkDocs, "docs/bridge.md", {"bridge": "listed"}),
        (MkDocs, "docs/ferry.md", {"ferry": "listed"}),
        (Material, "docs/blog/posts/partners/.meta.yml", {"a": "opted-out"}),
    ],
)
def test_front_matter(tmp_path, generator, title, verdicts):
    site = generator(tmp_path)
    if generator is Material:
        site.blog["blog_dir"] = "blog"
        site.story("../blog/posts/partners/a", "2026-03-10")
    put(tmp_path / title, titled(title)[0].text)
    assert site.explain(strict=True, **MARCH).verdicts == verdicts


def shown_in_readme(start):
    [example] = [example for example in EXAMPLES if example.text.startswith(start)]
    return example.text.partition("\n")[2]


def test_the_readme_shows_real_output(tmp_path):
    site = Pelican(tmp_path, keep_out={"tags": ["Sponsored"]})
    put(tmp_path / "theme/templates/article.html", "<head></head>")
    site.story("bridge", "2026-03-10 10:00", "Harbour bridge reopens")
    site.story("regatta", "2026-03-10 18:00")
    site.story("lighthouse", "2026-03-02 12:00")
    site.story("oilskins", "2026-03-10 10:00", tags="sponsored")
    assert shown_in_readme("$ pelican") in site.build(**MARCH).log
    assert titled("news-sitemap.xml")[0].text in (site.output / "news-sitemap.xml").read_text()


def test_zensical_settings(tmp_path):
    site = MkDocs(tmp_path, enabled=False)
    site.settings["site_dir"], site.theme = "site", {"name": "material"}
    site.story("a")
    site.story("ad", tags=["Sponsored"])
    site.settings["site_url"] = "https://news.example/"
    site.build()
    config = put(tmp_path / "zensical.toml", titled("zensical.toml")[0].text)
    built = command("build", "--config", config, sitemap=tmp_path / "site/news-sitemap.xml")
    assert built.field("date") == {"a": "2026-06-15T09:00:00+01:00"}


def test_the_python_example(tmp_path):
    outcome = execute("python", "-c", titled("sitemap.py")[0].text, cwd=tmp_path)
    assert outcome.log.startswith("bridge/ listed")
    assert [entry["loc"] for entry in entries(tmp_path / "public/news-sitemap.xml")] == [
        "https://news.example/bridge/"
    ]


def test_the_example_adapter_with_the_real_sphinx(tmp_path):
    put(tmp_path / "sphinx_news.py", titled("sphinx_news.py")[0].text)
    options = {"timezone": "Asia/Tokyo", "exclude": {"tags": ["ad"]}}
    settings = (
        f"project, html_baseurl, extensions, news_sitemap = 'Gazette', {URL!r}, ['sphinx_news'], {options}"
    )
    put(tmp_path / "conf.py", settings)
    put(tmp_path / "index.rst", "Home\n====")
    hidden = ".. meta::\n   :robots: noindex"
    for name, tags, body in (("é a", "town", ""), ("ad", "town, ad", ""), ("hidden", "town", hidden)):
        fields = f":orphan:\n:date: {TODAY}\n:tags: {tags}"
        put(tmp_path / f"{name}.rst", f"{fields}\n\nFish & *chips*\n==============\n\n{body}")
    sitemap = tmp_path / "out/news-sitemap.xml"
    built = execute("python", "-m", "sphinx", "-W", ".", "out", cwd=tmp_path, sitemap=sitemap)
    assert [(entry["loc"], entry["title"], entry["date"]) for entry in built.entries] == [
        (URL + "%C3%A9%20a.html", "Fish & chips", "2026-06-15T09:00:00+09:00")
    ]
    assert "hidden: noindex" in built.log


@pytest.mark.parametrize(
    ("page", "rows"),
    [
        ("options.md", [f"| `{option.name}` |" for option in fields(Options)]),
        ("python.md", [f"`{each.name}`" for kind in (Article, Site) for each in fields(kind)]),
        ("python.md", [f"`{name}" for name in (*news_sitemap.__all__, *adapter.__all__)]),
        ("troubleshooting.md", [f"| `{verdict}` |" for verdict in Verdict]),
    ],
)
def test_the_reference_is_whole(page, rows):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert [row for row in rows if row not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https:)([^)#]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub("[`,]", "", heading.lower()).replace(" ", "-") for heading in headings]
