"""Real processes that are killed, run out of room, or meet input past a limit."""

import gzip
import itertools
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from helpers import TODAY, URL, entries, execute, put, sitemap_xml, snapshot, url_xml
from newsrooms import MkDocs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits on a process")

PAGE = f'<html lang=en><meta property="article:published_time" content="{TODAY}Z"><h1>Ferry runs</h1>'
BUILD = "--site-url", URL, "--publication-name", "Gazette"
ROBOTS = b"User-agent: *\nDisallow: /private/\n"
# Publishes so many stories, or with none turns the sitemap off. It dies just before the file operation
# that has the given number.
KILLED = """
import os, signal, sys
from pathlib import Path
from helpers import Story, publish
folder, count, fatal = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
steps = iter(range(1000))
def hook(event, arguments):
    changes = event in ("os.rename", "os.remove") or (event == "open" and arguments[1] == "x")
    if changes and str(arguments[0]).startswith(folder):
        if (event == "open" or os.path.lexists(arguments[0])) and next(steps) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
publish(Path(folder), *(Story(f"s{number}") for number in range(count)), enabled=count > 0)
"""


def publish_until(folder, count, step=-1):
    return execute("python", "-c", KILLED, folder, count, step, cwd=Path(__file__).parent.parent).status


@pytest.mark.parametrize(("before", "after"), [(1, 1001), (2001, 1001), (2001, 1), (4001, 0)])
def test_killed_at_each_step(tmp_path, before, after):
    start, wanted = tmp_path / "start", tmp_path / "wanted"
    put(start / "robots.txt", ROBOTS)
    publish_until(start, before)
    put(start / "robots.txt", ROBOTS)
    publish_until(shutil.copytree(start, wanted), after)
    for step in itertools.count():
        folder = shutil.copytree(start, tmp_path / str(step))
        if (status := publish_until(folder, after, step)) == 0:
            break
        assert status == -signal.SIGKILL
        if after or (folder / "news-sitemap.xml").exists():
            assert entries(folder / "news-sitemap.xml")  # It is whole, and so is each part that it names.
        assert (folder / "robots.txt").read_bytes().startswith(ROBOTS)
        publish_until(folder, after)
        assert snapshot(folder) == snapshot(wanted)
    assert step >= 6


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def test_out_of_room_nothing_changes(tmp_path):
    put(tmp_path / "a.html", PAGE)
    execute("news-sitemap", "build", tmp_path, *BUILD)
    put(tmp_path / "b.html", PAGE)
    put(tmp_path / "robots.txt", ROBOTS * 100)
    before = snapshot(tmp_path)
    for room, name in ((100, "news-sitemap.xml"), (2000, "robots.txt")):
        outcome = execute(
            "news-sitemap", "build", tmp_path, *BUILD, preexec_fn=limited(resource.RLIMIT_FSIZE, room)
        )
        assert outcome.status == 2
        assert f"cannot write {tmp_path / name}" in outcome.log
        assert snapshot(tmp_path) == before


# Root may write anywhere, so the process gives that up, once it has imported what it needs.
UNPRIVILEGED = """
import os, sys
from news_sitemap.cli import main
main(sys.argv[1:], standalone_mode=False)
os.chmod(sys.argv[2], 0o555)
if os.geteuid() == 0:
    import jinja2
    source = jinja2.FileSystemLoader.get_source
    def then_drop_root(*arguments):
        try:
            return source(*arguments)
        finally:
            os.setuid(65534)
    jinja2.FileSystemLoader.get_source = then_drop_root
main([*sys.argv[1:], "--max-age-hours", "1"])
"""


def test_a_read_only_folder():
    with tempfile.TemporaryDirectory() as name:
        folder = put(Path(name, "a.html"), PAGE).parent
        outcome = execute("python", "-c", UNPRIVILEGED, "build", folder, *BUILD)
        assert outcome.status == 2
        assert f"cannot write {folder}/news-sitemap.xml (Permission denied)" in outcome.log
        assert [entry["title"] for entry in entries(folder / "news-sitemap.xml")] == ["Ferry runs"]
        assert sorted(os.listdir(folder)) == ["a.html", "news-sitemap.xml", "robots.txt"]


# It builds once, to import all that it needs. Then it gives up root and a permission, and builds again.
LOCKED_OUT = """
import os, sys, jinja2
from functools import cache
from news_sitemap.cli import main
read = cache(lambda path: open(path).read())
jinja2.FileSystemLoader.get_source = lambda it, _, name: (read(f"{it.searchpath[0]}/{name}"), name, None)
main(["build"], standalone_mode=False)
with open("site/a/index.html", "w") as page:
    page.write("<html><head></head>")
if os.geteuid() == 0:
    for folder, _, names in os.walk("."):
        for path in (folder, *(f"{folder}/{name}" for name in names)):
            os.chown(path, 65534, -1)
    os.setuid(65534)
os.chmod(sys.argv[1], int(sys.argv[2], 8))
try:
    main(["build", "--publication-name", "Renamed"])
finally:
    os.chmod(sys.argv[1], 0o755)
"""


@pytest.mark.parametrize(
    ("path", "mode", "message", "name"),
    [
        ("docs/news", "444", "cannot read docs/news (Permission denied)", "Gazette"),
        ("docs/news", "111", "cannot read docs/news (Permission denied)", "Gazette"),
        ("site/news-sitemap.xml", "000", "news-sitemap.xml cannot be read", "Gazette"),
        ("site/a", "555", "news-sitemap.xml was written, and so were the other pages", "Renamed"),
    ],
)
def test_a_missing_permission_is_named_with_what_was_written(path, mode, message, name):
    files = {
        "mkdocs.yml": f"site_name: Gazette\nsite_url: {URL}\nplugins: [news-sitemap]",
        "docs/a.md": "---\ngooglebot-news: noindex\n---\n",
        "docs/news/b.md": f"---\ndate: {TODAY}\ntitle: Ferry runs\n---\n",
        **dict.fromkeys(["site/a/index.html", "site/news/b/index.html"], "<html><head></head>"),
    }
    with tempfile.TemporaryDirectory() as root:
        for file, text in files.items():
            put(Path(root, file), text)
        outcome = execute("python", "-c", LOCKED_OUT, path, mode, cwd=root)
        assert (outcome.status, message in outcome.log) == (2, True), outcome.log
        assert [entry["name"] for entry in entries(Path(root, "site/news-sitemap.xml"))] == [name]


def capped():
    """Five seconds of CPU, and less memory than the inputs would take if they were held."""
    limited(resource.RLIMIT_CPU, 5)()
    limited(resource.RLIMIT_DATA, 150 * 2**20)()


def laughs():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<!DOCTYPE urlset [<!ENTITY e0 "ha">{levels}]>' + sitemap_xml(url_xml(title="&e10;"))


SITEMAPS = {
    "a gigabyte, packed": (lambda: gzip.compress(b" " * 2**24, 1) * 64, "too-large"),
    "one huge entry": (lambda: sitemap_xml(url_xml(more="<a/>" * 10_000_000)), "too-large"),
    "no entries": (lambda: sitemap_xml("<n:news/>" * 4_000_000), "too-large"),
    "deep": (lambda: sitemap_xml("<a>" * 1_000_000), "malformed"),
    "entities": (laughs, "malformed"),
}


@pytest.mark.parametrize("case", SITEMAPS)
def test_a_sitemap_past_a_limit(tmp_path, case):
    content, rule = SITEMAPS[case]
    outcome = execute("news-sitemap", "check", put(tmp_path / "map.xml", content()), preexec_fn=capped)
    assert (outcome.status, outcome.log.splitlines()[0]) == (1, f"error: {rule}")


def test_pages_and_robots_txt_past_a_limit_cost_only_themselves(tmp_path):
    put(tmp_path / "good.html", PAGE)
    put(tmp_path / "deep.html", PAGE + "<div>" * 500_000)
    put(tmp_path / "inline.html", PAGE + "<span>" * 100_000 + "<p></p>" * 100_000)
    publishers = json.dumps(
        [{"@type": "Article", "publisher": {"@id": "#p"}, "image": {"@id": "#p"}}] * 30_000
    )
    put(tmp_path / "nodes.html", f'<script type="application/ld+json">{publishers}</script>datePublished')
    put(tmp_path / "title.html", PAGE.replace("runs", "runs " * 100_000))
    put(tmp_path / "date.html", PAGE.replace(TODAY, "1 " * 100_000))
    put(tmp_path / ("é" * 120) / ("é" * 120) / ("é" * 120) / "url.html", PAGE)
    for name in ("large.html", "robots.txt"):
        os.truncate(put(tmp_path / name, PAGE), 2**30)
    sitemap = tmp_path / "news-sitemap.xml"
    outcome = execute("news-sitemap", "build", tmp_path, *BUILD, preexec_fn=capped, sitemap=sitemap)
    assert outcome.locs == ["good.html"]
    causes = ("2,000 deep", "2,000 characters", "not a date", "2,047 characters", "15 MB", "500 KiB")
    assert [cause for cause in causes if cause not in outcome.warnings] == []


ALIASES = "images: [&a0 [x, x]" + "".join(f", &a{n + 1} [*a{n}, *a{n}]" for n in range(60)) + "]\n"


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("#" * 2_100_000, "2 MiB"),
        ("[" * 60_000, "nest"),
        ("- " * 101 + "a", "100 deep"),
        (
            ALIASES
            + "".join(f"{key}: *a60\n" for key in ("language", "include", "keep_expired", "timezone")),
            "500,000 values",
        ),
        ("include: &a [*a]", "500,000 values"),
    ],
    ids=["size", "brackets", "dashes", "aliases", "an alias for itself"],
)
def test_options_past_a_limit(tmp_path, config, cause):
    file = put(tmp_path / "news.yml", config)
    outcome = execute("news-sitemap", "build", tmp_path, *BUILD, "--config", file, preexec_fn=capped)
    assert (outcome.status, cause in outcome.log) == (2, True)


def test_lost_front_matter_past_a_limit(tmp_path):
    site = MkDocs(tmp_path)
    site.add("long.md", f"\n---\ndate: {TODAY}\nnote: {'word ' * 14_000}\n---\n# Story")
    site.add("deep.md", f"\n---\ndate: {TODAY}\nnote: {'{' * 30_000}\n---\n# Story")
    site.add("dashes.md", "—" * 60_000 + "x")
    site.configure()
    outcome = execute(*site.command, cwd=tmp_path, env={"NEWS_SITEMAP_EXPLAIN": "1"}, preexec_fn=capped)
    assert outcome.verdicts == {"long": "bad-front-matter", "deep": "bad-front-matter", "dashes": "undated"}
