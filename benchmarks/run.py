"""Measures news-sitemap beside its peers, and prints Markdown tables.

    python benchmarks/run.py [--repeats N] [targets] [others] [growth] [--only WORD]

The exit status is 1 if a target is missed.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import inputs

HERE = Path(__file__).resolve().parent
COMMAND = Path(sys.executable).with_name("news-sitemap")
# `make bench` gives Zensical an environment of its own.
ZENSICAL = os.environ.get("ZENSICAL", HERE.parent / "build/zensical/bin/zensical")
PLUGINS = {
    "pelican": ("pelican.plugins.news_sitemap", "pelican.plugins.sitemap"),
    "mkdocs": ("mkdocs_news_sitemap.plugin", "mkdocs_rss_plugin.plugin"),
}
SEO = {"SEO_REPORT": False, "SEO_ENHANCER": True, "AUTHOR": "A. Writer"}
ENVIRONMENT = {
    **os.environ,
    "NEWS_SITEMAP_NOW": inputs.NOW.isoformat(),
    "INDEXNOW_KEY": "0123456789abcdef",
    "SEARCH_CONSOLE_TOKEN": "",
}
# A child's peak memory starts from its parent's, so a small process starts each one and reports on it.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def process(expected, *command, cwd=None, **environment):
    """The CPU seconds and peak bytes of a whole process, which must print what is expected."""
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER, *map(str, command)],
        cwd=cwd,
        env=ENVIRONMENT | environment,
        capture_output=True,
        text=True,
    )
    output = done.stdout + done.stderr
    if done.returncode or expected not in output:
        sys.exit(f"{command} did not print {expected!r}:\n{output[-2000:]}")
    return tuple(map(float, done.stdout.splitlines()[-1].split()))


# Each of these makes its input and returns a function that measures ours and the peer once.


def plugin(generator, root, count, listed=40, **site):
    (inputs.pelican_site if generator == "pelican" else inputs.material_site)(root, count, **site)

    def measure(memory=False):
        command = sys.executable, HERE / "probe.py", generator, "cost.json", *PLUGINS[generator]
        process(f" {listed} listed" if listed else "", *command, cwd=root, PROBE_MEMORY="1" * memory)
        return tuple(json.loads((root / "cost.json").read_text()).values())

    return measure


def markup(root, count):
    """Each plugin gets a build of its own, because ours adds no JSON-LD to a page that has the peer's."""
    ours, seo = PLUGINS["pelican"][0], "pelican.plugins.seo"
    inputs.pelican_site(
        root / ours, count, options={"structured_data": True}, PLUGINS=["news_sitemap"], **SEO
    )
    inputs.pelican_site(root / seo, count, PLUGINS=["seo"], **SEO)

    def cost(module):
        process("Done", sys.executable, HERE / "probe.py", "pelican", "cost.json", module, cwd=root / module)
        assert 'Article"' in (root / module / "output/s0.html").read_text(encoding="utf-8")
        return json.loads((root / module / "cost.json").read_text())[module]

    return lambda: (cost(ours), cost(seo))


def beside(ours, peer=None):
    def measure(memory=False):
        return process(*ours)[memory], peer and process(*peer)[memory]

    return measure


def check(root, parts):
    inputs.sitemaps(root, parts)
    return beside(
        (f"{parts * 1000:,} URLs in {parts + 1} files: no problems", COMMAND, "check", root),
        (str(parts * 1000), sys.executable, HERE / "peers.py", "usp", root),
    )


def build(root, count, fresh=40, padding=0):
    folder = inputs.material_pages(root, count, fresh, padding)
    return beside(
        (f" {fresh} listed", COMMAND, "build", folder, "--site-url", inputs.URL),
        (str(count), sys.executable, HERE / "peers.py", "lxml", folder),
    )


def zensical_build(root):
    """Zensical starts with no cache, as it does in a workflow."""
    return process("Build finished", ZENSICAL, "build", "--clean", cwd=root)


def zensical(root, count):
    inputs.material_site(root, count, rss=False)

    def measure():
        peer, _ = zensical_build(root)
        ours, _ = process(" 40 listed", COMMAND, "build", cwd=root)
        return ours, peer

    return measure


def zensical_archive(root, count, built=200):
    """Zensical needs over 9 GB for 20,000 posts. So it builds the newest, and the rest get a copied page."""
    inputs.material_site(root, built, rss=False)
    zensical_build(root)
    inputs.material_site(root, count, rss=False)
    [page] = (root / "site/blog").glob("2*/*/*/s0/index.html")
    for number in range(built, count):
        folder = root / f"site/blog/{inputs.moment(number, 40):%Y/%m/%d}/s{number}"
        folder.mkdir(parents=True)
        os.link(page, folder / "index.html")
    return beside((" 40 listed", COMMAND, "build", root / "site"))


def serve(folder):
    """Serves a folder on loopback, accepts any POST as IndexNow would, and returns the address."""

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def pages_over_http(root, count):
    folder = inputs.material_pages(root, count, fresh=count)
    process("listed", COMMAND, "build", folder, "--site-url", inputs.URL)
    command = COMMAND, "check", serve(folder), "--pages", "--site-url", inputs.URL
    return beside((f"{count:,} pages: no problems", *command))


def build_from_feeds(root, count):
    inputs.site_with_feeds(root, count)
    return beside((" 40 listed", COMMAND, "build", root))


def submit(root, parts):
    address = serve(root)
    inputs.sitemaps(root, parts, address)
    inputs.write(root / f"{ENVIRONMENT['INDEXNOW_KEY']}.txt", ENVIRONMENT["INDEXNOW_KEY"])
    engines = "--search-console-url", address, "--indexnow-url", address
    return beside((f"Sent {parts * 1000:,}", COMMAND, "submit", address + "news-sitemap.xml", *engines))


def up_to_date(root, count):
    inputs.pelican_site(root, count, fresh=count)
    process(f" {count} listed", sys.executable, "-m", "pelican", cwd=root)
    return beside(("", COMMAND, "up-to-date", serve(root / "output") + "news-sitemap.xml"))


def with_pictures(root, count):
    """Every story is fresh, and has its picture only in its text, so every rule for images is tried."""
    return pelican(root, count, listed=count, fresh=count, options={"images": True}, pictures=True)


def init(root, count):
    inputs.pelican_site(root, count)
    subprocess.run(["git", "init", "--quiet", root], check=True)
    return beside(("deploy.yml", COMMAND, "init", root, "--force", "--requirement", "./news-sitemap"))


def plan(root, count):
    return beside((f"{count} entries", sys.executable, HERE / "plan.py", count))


def with_canonical_links(root):
    """Pelican's own theme has none, and a page with no rule or canonical link is not parsed."""
    head = '{{ super() }}<link rel="canonical" href="{{ SITEURL }}/{{ article.url }}">'
    template = '{% extends "!theme/article.html" %}{% block extra_head %}' + head + "{% endblock %}"
    inputs.write(root / "overrides/article.html", template)
    return pelican(root, 2000, listed=2000, fresh=2000, THEME_TEMPLATES_OVERRIDES=["overrides"])


def help_text(root):
    return beside(("Usage", COMMAND, "--help"))


pelican, material = partial(plugin, "pelican"), partial(plugin, "mkdocs")
SITEMAP, RSS, USP, LXML = "pelican-sitemap", "mkdocs-rss-plugin", "ultimate-sitemap-parser", "lxml"
OFF, ALWAYS, EXPLAIN = {"enabled": False}, {"keep_expired": "always"}, {"explain": True}
# Users feel the cost on an archive, and not ten milliseconds on a small site. So only some rows have targets.
TARGETS = [
    ("Pelican, 8,000 articles", partial(pelican, count=8000), SITEMAP, 0.25),
    ("Pelican, 2,000 articles", partial(pelican, count=2000), SITEMAP, 0.5),
    ("Material blog, 2,000 posts", partial(material, count=2000), RSS, 0.1),
    ("`check`, 50,000 entries", partial(check, parts=50), USP, 0.5),
    ("`build`, 10,000 Material pages", partial(build, count=10_000), LXML, 0.5),
    ("Pelican, 2,000, `structured_data`", partial(markup, count=2000), "pelican-seo's enhancer", 0.5),
    ("`build` after Zensical, 2,000 posts", partial(zensical, count=2000), "`zensical build`", 0.03),
    ("Pelican, 2,000, all fresh", partial(pelican, count=2000, fresh=2000, listed=2000), SITEMAP, None),
    ("Pelican, 2,000, `keep_expired: always`", partial(pelican, count=2000, options=ALWAYS), SITEMAP, None),
    ("Pelican, 200, of which 5 are fresh", partial(pelican, count=200, fresh=5, listed=5), SITEMAP, None),
    ("Material blog, 500, all fresh", partial(material, count=500, fresh=500, listed=500), RSS, None),
    ("`build`, 200 pages, of which 5 are fresh", partial(build, count=200, fresh=5), LXML, None),
    ("`build`, 2,000 pages, all fresh", partial(build, count=2000, fresh=2000), LXML, None),
]
OTHERS = [
    ("Pelican, 2,000, all fresh, with canonical links", with_canonical_links, SITEMAP, None),
    ("Pelican, 200, disabled", partial(pelican, count=200, options=OFF, listed=0), SITEMAP, None),
    ("Pelican, 2,000, `explain`", partial(pelican, count=2000, options=EXPLAIN), SITEMAP, None),
    ("Pelican, 2,000, with a subsite", partial(pelican, count=2000, subsite=True, listed=60), SITEMAP, None),
    ("Material blog, 200 posts", partial(material, count=200), RSS, None),
    ("Material blog, 200, disabled", partial(material, count=200, options=OFF, listed=0), RSS, None),
    ("Material, 500, with static-i18n", partial(material, count=500, i18n=True, listed=60), RSS, None),
    ("`check`, 1,000 entries", partial(check, parts=1), USP, None),
    ("`--help`", help_text, None, None),
]
GROWTH = [
    ("Pelican, 2,000 articles", partial(pelican, count=2000), partial(pelican, count=20_000)),
    ("Material blog, 200 posts", partial(material, count=200), partial(material, count=2000)),
    ("`check`, 50,000 entries", partial(check, parts=50), partial(check, parts=500)),
    ("`build`, 10,000 pages", partial(build, count=10_000), partial(build, count=100_000)),
    (
        "`build`, 1,000 pages, by their size",
        partial(build, count=1000),
        partial(build, count=1000, padding=2200),
    ),
    *(
        (name, partial(work, **{unit: size}), partial(work, **{unit: size * 10}))
        for name, work, unit, size in (
            ("`build`, 1,000 pages dated only in 21 feeds", build_from_feeds, "count", 1000),
            ("`check --pages`, 500 pages over HTTP", pages_over_http, "count", 500),
            ("`build` after Zensical, 2,000 posts", zensical_archive, "count", 2000),
            ("Pelican, 200, all fresh, `images`", with_pictures, "count", 200),
            ("`up-to-date`, 500 stories", up_to_date, "count", 500),
            ("`init`, on a site of 200 articles", init, "count", 200),
            ("`submit`, 1,000 stories", submit, "parts", 1),
            ("`plan`, 10,000 articles, all fresh", plan, "count", 10_000),
        )
    ),
]


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms"


def compare(cases, repeats):
    """Whether every target was met."""
    header("Work", "Ours", "Peer", "Peer's", "Ratio", "Target")
    met = True
    for name, prepare, peer, target in cases:
        with tempfile.TemporaryDirectory() as root:
            measure = prepare(Path(root))
            ours, theirs = zip(*(measure() for _ in range(repeats)), strict=True)
        if not peer:
            row(name, ms(median(ours)), "", "", "", "")
            continue
        ratio = median(ours) / median(theirs)
        missed = bool(target) and ratio > target
        met &= not missed
        goal = f"{target}x" if target else ""
        row(
            name,
            ms(median(ours)),
            peer,
            ms(median(theirs)),
            f"{ratio:.3g}x",
            f"{goal} MISSED" if missed else goal,
        )
    return met


def grow(cases):
    header("Work", "CPU", "At ten times", "Peak memory", "At ten times")
    for name, *sizes in cases:
        cpu, memory = [], []
        for prepare in sizes:
            with tempfile.TemporaryDirectory() as root:
                measure = prepare(Path(root))
                cpu.append(ms(measure()[0]))
                memory.append(f"{measure(memory=True)[0] / 2**20:,.1f} MB")
        row(name, *cpu, *memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["targets"], help="targets, others or growth")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="the rows whose name holds this")
    arguments = parser.parse_args()
    # As an install does. An editable one would otherwise be timed compiling our source.
    for package in HERE.parent.glob("*news_sitemap"):
        compileall.compile_dir(package, quiet=1)
    met = True
    for table in arguments.tables:
        cases = {"targets": TARGETS, "others": OTHERS, "growth": GROWTH}[table]
        cases = [case for case in cases if arguments.only in case[0]]
        if table == "growth":
            grow(cases)
        else:
            met &= compare(cases, arguments.repeats)
    sys.exit(not met)


if __name__ == "__main__":
    main()
