"""What most tests share. Sitemaps are read back with expat, which the product does not use."""

import json
import os
import re
import subprocess
import sys
from html import escape
from pathlib import Path
from xml.etree import ElementTree

from forking import TIMEOUT, can_fork, run_forked

from news_sitemap import Site
from news_sitemap.adapter import (
    FrontMatter,
    FrontMatterCandidate,
    as_date,
    lead_image,
    require_options,
    run,
    written_day,
)
from news_sitemap.adapter.front_matter import may_have_news_rule
from news_sitemap.pages.document import read_head
from news_sitemap.values.urls import encode_path

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
URL = "https://gazette.example/"
NOW = "2026-06-15T12:00:00Z"
TODAY = "2026-06-15 09:00:00"
LONG_AGO = "2026-05-01 09:00:00"
NAMESPACES = {
    "": "http://www.sitemaps.org/schemas/sitemap/0.9",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
}
FIELDS = {
    "loc": "loc",
    "name": "news:news/news:publication/news:name",
    "language": "news:news/news:publication/news:language",
    "date": "news:news/news:publication_date",
    "title": "news:news/news:title",
    "image": "image:image/image:loc",
    "lastmod": "lastmod",
}


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def entries(sitemap):
    root = ElementTree.parse(sitemap).getroot()
    parts = [loc.text.rpartition("/")[2] for loc in root.iterfind("sitemap/loc", NAMESPACES)]
    return [entry for part in parts for entry in entries(sitemap.with_name(part))] + [
        {field: url.findtext(path, namespaces=NAMESPACES) for field, path in FIELDS.items()}
        for url in root.iterfind("url", NAMESPACES)
    ]


class Outcome:
    """What a build said, and what it wrote."""

    def __init__(self, status, log, sitemap=None):
        assert "Traceback" not in log, log
        self.status, self.log, self.sitemap = status, log, sitemap

    @property
    def entries(self):
        assert self.status == 0, self.log
        return entries(self.sitemap)

    @property
    def locs(self):
        return sorted(entry["loc"].removeprefix(URL) for entry in self.entries if entry["title"])

    @property
    def plain(self):
        return [entry["loc"].removeprefix(URL) for entry in self.entries if not entry["title"]]

    def field(self, name):
        """By the last step of each URL."""
        return {entry["loc"].rstrip("/").rpartition("/")[2]: entry[name] for entry in self.entries}

    @property
    def verdicts(self):
        """By the source's name, less its folder and extension."""
        return dict(re.findall(r"([\w.-]+)\.(?:md|rst|html): ([a-z-]+) \(", self.log))

    @property
    def warnings(self):
        return "\n".join(line for line in self.log.splitlines() if "WARNING" in line)


def execute(program, *arguments, cwd=None, sitemap=None, env=None, **popen):
    """Runs a program in a process of its own, which is forked where that makes no difference.

    To have Python started afresh, set TEST_REAL_PROCESSES=1 in `env`, or for the whole run of the tests.
    """
    argv, added = [BIN / program, *map(str, arguments)], env or {}
    if not popen and can_fork(program, added):
        status, output = run_forked(argv, cwd, os.environ | added)
    else:
        joined = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(argv, cwd=cwd, env=os.environ | added, timeout=TIMEOUT, **joined, **popen)
        status, output = done.returncode, done.stdout
    return Outcome(status, output.decode(errors="replace").replace(os.linesep, "\n"), sitemap)


def command(*arguments, sitemap=None):
    """`news-sitemap`, in this process."""
    from click.testing import CliRunner

    from news_sitemap.cli import main

    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return Outcome(result.exit_code, result.output, sitemap)


def findings(target, *flags):
    outcome = command("check", target, "--format", "json", *flags)
    assert outcome.status in (0, 1), outcome.log
    found = json.loads(outcome.log)["findings"]
    assert outcome.status == any(finding["severity"] == "error" for finding in found)
    return found


def broken_rules(target, *flags):
    """Advice on a page's markup is left out, since nearly every page draws some."""
    return sorted({each["rule"] for each in findings(target, *flags) if "is advice" not in each["message"]})


def url_xml(loc=URL + "a/", date="2026-06-15T09:00:00Z", title="Ferry runs again", more="", **publication):
    publication = {"name": "Gazette", "language": "en"} | publication
    inner = "".join(f"<n:{tag}>{text}</n:{tag}>" for tag, text in publication.items())
    return (
        f"<url><loc>{loc}</loc><n:news><n:publication>{inner}</n:publication>"
        f"<n:publication_date>{date}</n:publication_date><n:title>{title}</n:title>{more}</n:news></url>"
    )


def sitemap_xml(*children, root="urlset"):
    """Child number n is on line n + 1."""
    start = f'<{root} xmlns="{NAMESPACES[""]}" xmlns:n="{NAMESPACES["news"]}">'
    return "\n".join([start, *children, f"</{root}>"])


def index_xml(*locs):
    return sitemap_xml(*(f"<sitemap><loc>{loc}</loc></sitemap>" for loc in locs), root="sitemapindex")


class Story(FrontMatterCandidate):
    """An article with no generator behind it. `head` is its page, or None if no page was written."""

    def __init__(self, slug, when=TODAY, title="A headline", head="", path=None, name="Gazette", **meta):
        self.source, self.days = f"{slug}.md", tuple(filter(None, [written_day(when)]))
        self.when, self.title, self.head, self.name, self.meta = when, title, head, name, meta
        path = f"{slug}/" if path is None else path
        self.url = path if "://" in path else URL + encode_path(path)

    loaded = False

    def may_ask_for_a_tag(self):
        return may_have_news_rule(self.meta, "")

    def read_front_matter(self):
        return FrontMatter(self.meta)

    def read_page(self):
        """Through the partial reader, as in a plugin's build."""
        return read_head(self.head.encode(), self.url).page()

    def load(self):
        self.loaded = True
        if not self.when:
            return self.undated("no date")
        return self.describe(
            url=self.url,
            title_html=escape(self.title),
            published=as_date(self.when),
            page="no-such-file.html" if self.head is None else self.read_page(),
            updated=self.meta.get("updated"),
            image=lead_image(self, URL, lambda path: None),
            site_name=self.name,
        )


def publish(folder, *stories, url=URL, site_language="en", **given):
    """The core alone, from articles to disk."""
    options = require_options({"timezone": "UTC", **given}, "mkdocs", "options")
    site = Site(url, "Gazette", site_language, folder=folder, content_folder="content")
    notes, warnings = run(stories, site, options)
    log = "\n".join([*notes, *(f"WARNING {line}" for line in warnings)])
    return Outcome(0, log, folder / options.filename)
