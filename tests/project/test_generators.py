"""The manual's recipes, run with the real Zensical, Hugo and Jekyll."""

import os
import subprocess
from datetime import UTC, datetime, timedelta, timezone

import pytest
from examples_in_docs import titled
from helpers import BIN, broken_rules, entries, put

pytestmark = pytest.mark.generators

URL = "https://news.example/"
NAME = "The Example Times"
# By the real clock, because the generators hold back the future by it.
FRESH = (datetime.now(timezone(timedelta(hours=-3))) - timedelta(hours=2)).replace(microsecond=0)
TODAY = datetime.now(UTC).date()


@pytest.fixture(autouse=True)
def _real_clock(monkeypatch):
    monkeypatch.delenv("NEWS_SITEMAP_NOW")


def follow_recipe(name, root, built, files):
    for path, text in files.items():
        put(root / path, text)
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "TZ": "UTC"}
    subprocess.run(["bash", "-e", "-c", titled(name)[0].text], cwd=root, env=env, check=True)
    assert broken_rules(root / built, "--pages") == []
    listed = entries(root / built / "news-sitemap.xml")
    assert {(entry["name"], entry["language"]) for entry in listed} == {(NAME, "pt")}
    return {entry["loc"].removeprefix(URL): (entry["date"], entry["title"]) for entry in listed}


def test_zensical(tmp_path):
    settings = f"site_name: {NAME}\nsite_url: {URL}\ntheme: {{name: material, language: pt-BR}}\n"
    files = {
        "mkdocs.yml": settings + "plugins: [{blog: {post_url_format: '{slug}'}}]",
        "docs/index.md": "# Home",
        "docs/blog/index.md": "# Blog",
        "docs/blog/posts/a.md": f"---\ndate: {FRESH}\nslug: a\ncategories: [Town]\n---\n# Fish & *chips*",
        "docs/blog/posts/b.md": f"---\ndate: {TODAY}\nslug: b\n---\n# Day",
        "docs/blog/posts/c.md": f"---\ndate:\n  created: 2020-01-01\n  updated: {TODAY}\n---\n# Old",
    }
    assert follow_recipe("zensical", tmp_path, "site", files) == {
        "blog/a/": (FRESH.isoformat(), "Fish & chips"),
        "blog/b/": (str(TODAY), "Day"),
    }


def test_hugo(tmp_path):
    layout = (
        '<html lang="{{ .Site.LanguageCode }}"><head>{{ template "_internal/opengraph.html" . }}'
        '{{ template "_internal/schema.html" . }}</head><h1>{{ .Site.Title }}</h1><h1>{{ .Title }}</h1>'
    )
    files = {
        "config.toml": f'baseURL = "{URL}"\ntitle = "{NAME}"\nlanguageCode = "pt-br"',
        "layouts/_default/single.html": layout,
        "layouts/_default/list.html": layout,
        "content/about.md": f"---\ntitle: About\ndate: {FRESH.isoformat()}\n---\n",
        "content/posts/a.md": f"---\ntitle: Fish & chips\ndate: {FRESH}\naliases: [/posts/was/]\n---\n",
        "content/posts/b.md": f"---\ntitle: Day\ndate: {TODAY}\n---\n",
        "content/posts/c.md": f"---\ntitle: Old\ndate: 2020-01-01\nlastmod: {TODAY}\n---\n",
        "content/posts/d.md": "---\ntitle: Undated\n---\n",
    }
    assert follow_recipe("hugo", tmp_path, "public", files) == {
        "posts/a/": (FRESH.isoformat(), "Fish & chips"),
        "posts/b/": (str(TODAY), "Day"),
    }


def test_jekyll(tmp_path):
    in_utc = FRESH.astimezone(UTC)
    settings = (
        f"title: {NAME}\nurl: {URL.rstrip('/')}\nlang: pt-BR\ntheme: minima\nplugins: [jekyll-seo-tag]\n"
    )
    files = {
        "_config.yml": settings + "logo: /logo.png\nauthor: A. Writer\ncollections: {notes: {output: true}}",
        "index.md": "---\nlayout: home\n---\n",
        "about.md": f"---\nlayout: page\ntitle: About\ndate: {FRESH}\n---\n",
        "_notes/2026/undated.md": "---\nlayout: page\ntitle: Undated\n---\n",
        f"_posts/{in_utc.date()}-a.md": f'---\nlayout: post\ntitle: Fish & "chips"\ndate: {FRESH}\n---\n',
        f"_posts/{TODAY}-b.md": "---\nlayout: post\ntitle: Day\n---\n",
        "_posts/2020-01-01-c.md": f"---\nlayout: post\ntitle: Old\nlast_modified_at: {TODAY}\n---\n",
    }
    assert follow_recipe("jekyll", tmp_path, "_site", files) == {
        f"{in_utc:%Y/%m/%d}/a.html": (in_utc.isoformat(), "Fish & “chips”"),
        f"{TODAY:%Y/%m/%d}/b.html": (str(TODAY), "Day"),
    }
