"""Every configuration example is built, and the reference names all that exists."""

import re
from dataclasses import fields

import pytest
import yaml
from examples_in_docs import EXAMPLES, PAGES, titled
from helpers import ROOT, TODAY, URL, command, execute, put, sitemap_xml, url_xml
from newsrooms import Material, MkDocs, Pelican

from news_sitemap.check.findings import RULES
from news_sitemap.options import Options
from news_sitemap.verdicts import Verdict

MARCH = {"NEWS_SITEMAP_NOW": "2026-03-10T12:00:00Z"}
# The last three are built by test_generators.py.
TESTED = {
    *(
        "pelicanconf.py",
        "content/notice.md",
        "mkdocs.yml",
        "docs/bridge.md",
        "docs/blog/posts/partners/.meta.yml",
    ),
    *("news-sitemap.yml", "overrides/main.html", "zensical", "hugo", "jekyll"),
}


def test_no_example_escapes_these_tests():
    untested = [
        each for each in EXAMPLES if each.language not in ("sh", "console", "text") and not each.title
    ]
    assert untested == []
    assert {example.title for example in EXAMPLES} - {""} == TESTED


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
    put(
        tmp_path / "mkdocs.yml",
        yaml.safe_dump({"site_name": "G", "site_url": URL} | yaml.safe_load(example.text)),
    )
    put(tmp_path / "docs/index.md", "# Home")
    folder = "blog/posts" if "- blog" in example.text else "news"
    put(
        tmp_path / f"docs/{folder}/a.md",
        f"---\ndate: {TODAY}\nstory: {{published: 15/06/2026}}\n---\n# Ferry",
    )
    built = execute("mkdocs", "build", "--strict", cwd=tmp_path)
    assert (built.status, "1 listed" in built.log) == (0, True), built.log


@pytest.mark.parametrize(
    ("host", "title", "verdicts"),
    [
        (Pelican, "content/notice.md", {"notice": "opted-out"}),
        (MkDocs, "docs/bridge.md", {"bridge": "listed"}),
        (Material, "docs/blog/posts/partners/.meta.yml", {"a": "opted-out"}),
    ],
)
def test_front_matter(tmp_path, host, title, verdicts):
    site = host(tmp_path)
    if host is Material:
        site.blog["blog_dir"] = "blog"
        site.story("../blog/posts/partners/a", "2026-03-10")
    put(tmp_path / title, titled(title)[0].text)
    assert site.build(strict=True, **MARCH).verdicts == verdicts


def test_the_override_and_the_file_of_options(tmp_path):
    site = Material(tmp_path, enabled=False)
    put(tmp_path / "theme/main.html", titled("overrides/main.html")[0].text)
    for path in ("a.md", "partners/b.md"):
        site.add(path, f"---\npublished: {TODAY}\n---\n# Ferry")
    config = put(tmp_path / "news-sitemap.yml", titled("news-sitemap.yml")[0].text)
    built = command("build", site.output, "--site-url", URL, "--config", config, sitemap=site.build().sitemap)
    assert [(entry["name"], entry["date"]) for entry in built.entries] == [
        ("The Example Times", "2026-06-15T09:00:00+01:00")
    ]


def shown_in_readme(start):
    [example] = [example for example in EXAMPLES if example.text.startswith(start)]
    return example.text.partition("\n")[2]


def test_the_readme_shows_real_output(tmp_path, monkeypatch):
    site = Pelican(tmp_path, exclude={"tags": ["Sponsored"]})
    site.story("bridge", "2026-03-10 10:00")
    site.story("gulls", status="draft")
    site.story("lighthouse", "2026-03-02 12:00")
    site.story("oilskins", "2026-03-10 10:00", tags="sponsored")
    assert shown_in_readme("$ NEWS_SITEMAP_EXPLAIN=1 pelican") in site.build(**MARCH).log
    monkeypatch.chdir(tmp_path)
    put(tmp_path / "other.xml", "\n" * 7 + sitemap_xml(url_xml(URL + "bridge/", language="jp")))
    assert shown_in_readme("$ news-sitemap check") == command("check", "other.xml").log


@pytest.mark.parametrize(
    ("page", "rows"),
    [
        ("options.md", [f"| `{option.name}` |" for option in fields(Options)]),
        ("verdicts.md", [f"| `{verdict}` |" for verdict in Verdict]),
        (
            "check.md",
            [text for name, rule in RULES.items() for text in (f"| `{name}` | {rule.severity} |", rule.cure)],
        ),
    ],
)
def test_the_reference_is_whole(page, rows):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert [row for row in rows if row not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https:)([^)#]+)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        assert (page.parent / path).exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / path).read_text(encoding="utf-8"))
            assert anchor in [heading.lower().replace("`", "").replace(" ", "-") for heading in headings]
