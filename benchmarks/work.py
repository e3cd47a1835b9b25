"""The kinds of work that are measured. Each function makes its input in `root`, and returns a `Work`."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import inputs
from stand_ins import REPOSITORY, WORKFLOW, GitHub, serve

HERE = Path(__file__).resolve().parent
COMMAND = Path(sys.executable).with_name("news-sitemap")
# `make bench` gives Zensical an environment of its own.
ZENSICAL = os.environ.get("ZENSICAL", HERE.parent / "build/zensical/bin/zensical")
ON_PELICAN, PELICAN_SITEMAP = "pelican.plugins.news_sitemap", "pelican.plugins.sitemap"
ON_MKDOCS, MKDOCS_RSS = "mkdocs_news_sitemap.plugin", "mkdocs_rss_plugin.plugin"
SEO = {"SEO_REPORT": False, "SEO_ENHANCER": True, "AUTHOR": "A. Writer"}
# Every thirtieth story has this tag, and so have two of the forty that are fresh.
KEEP_OUT, LISTED_WITH_KEEP_OUT = {"keep_out": {"tags": ["t3"]}}, 38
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


class Failed(Exception):
    """The work was not done, so its cost means nothing."""


class Cost(NamedTuple):
    seconds: float | None = None  # Of CPU.
    peak_bytes: float | None = None
    peer_seconds: float | None = None  # Of a plugin that ran in the same build.
    whole_seconds: float | None = None  # Of the site's whole build, with our part in it.


class Work(NamedTuple):
    ours: Callable[[Path], Cost]  # Runs the code in a checkout once.
    peer: Callable[[], float] | None = None  # Runs a peer that needs a process of its own, for its seconds.
    traced: Callable[[Path], Cost] | None = None  # A slower run, where `ours` cannot give the memory.


def process(expected, *command, cwd=None, checkout=HERE.parent, **environment):
    """The cost of a whole process, which must print what is expected."""
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER, *map(str, command)],
        cwd=cwd,
        env=ENVIRONMENT | {"PYTHONPATH": str(checkout)} | environment,
        capture_output=True,
        text=True,
    )
    output = done.stdout + done.stderr
    if done.returncode or expected not in output:
        raise Failed(f"{command} failed, or did not print {expected!r}:\n{output[-2000:]}")
    return Cost(*map(float, done.stdout.splitlines()[-1].split()))


def whole_process(ours, peer=None, **environment):
    """Each is what the process must print, and then its command."""
    return Work(
        lambda checkout: process(*ours, checkout=checkout, **environment),
        peer and (lambda: process(*peer).seconds),
    )


def around(work, before=lambda: None, after=lambda: None):
    """The same work, with steps that are not measured around each run of ours."""

    def run(measure, checkout):
        before()
        cost = measure(checkout)
        after()
        return cost

    return work._replace(ours=partial(run, work.ours), traced=work.traced and partial(run, work.traced))


# The plugins.


def probed(generator, root, modules, expected):
    """A real build into an empty folder. The first module is measured, and any second one is its peer."""

    def build(checkout, memory=""):
        shutil.rmtree(root / {"pelican": "output", "mkdocs": "site"}[generator], ignore_errors=True)
        command = sys.executable, HERE / "probe.py", generator, "cost.json", *modules
        whole = process(expected, *command, cwd=root, checkout=checkout, PROBE_MEMORY=memory)
        own, *peer = json.loads((root / "cost.json").read_text()).values()
        if memory:
            return Cost(peak_bytes=own)
        return Cost(own, peer_seconds=next(iter(peer), None), whole_seconds=whole.seconds - sum(peer))

    return Work(build, traced=partial(build, memory="1"))


def pelican(root, count, listed=40, **site):
    inputs.pelican_site(root, count, **site)
    return probed("pelican", root, [ON_PELICAN, PELICAN_SITEMAP], f" {listed} listed" if listed else "")


def material(root, count, listed=40, **site):
    inputs.material_site(root, count, **site)
    return probed("mkdocs", root, [ON_MKDOCS, MKDOCS_RSS], f" {listed} listed" if listed else "")


def with_pictures(root, count):
    """Every story is fresh, and has its picture only in its text, so every rule for images is tried."""
    return pelican(root, count, listed=count, fresh=count, options={"images": True}, pictures=True)


def markup(root, count):
    """Each plugin gets a build of its own, because ours adds no JSON-LD to a page that has the peer's."""

    def alone(name, **site):
        def has_markup():
            if 'Article"' not in (root / name / "output/s0.html").read_text(encoding="utf-8"):
                raise Failed(f"{name} wrote no markup")

        inputs.pelican_site(root / name, count, PLUGINS=[name], **SEO, **site)
        return around(probed("pelican", root / name, [f"pelican.plugins.{name}"], "Done"), after=has_markup)

    ours, seo = alone("news_sitemap", options={"structured_data": True}), alone("seo")
    return ours._replace(peer=lambda: seo.ours(HERE.parent).seconds)


def markup_memory(root, count, structured_data):
    """Gives the peak of a whole build, which counts what a C library allocates, as a traced run does not."""
    inputs.pelican_site(root, count, options={"structured_data": structured_data}, PLUGINS=["news_sitemap"])
    build = whole_process((" 40 listed", sys.executable, "-m", "pelican"), cwd=root)
    traced = probed("pelican", root, [ON_PELICAN], " 40 listed").traced
    return build._replace(traced=traced)


# After Zensical.


def zensical_build(root):
    """Zensical starts with no cache, as it does in a workflow."""
    return process("Build finished", ZENSICAL, "build", "--clean", cwd=root).seconds


def after_zensical(root, listed=40):
    """Each run gets the site as Zensical left it. Hard links do for that, since we replace a file whole."""
    site = root / "site"
    built = site.rename(root / "built")

    def restore():
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(built, site, copy_function=os.link)

    return around(whole_process((f" {listed} listed", COMMAND, "build"), cwd=root), before=restore)


def zensical(root, count):
    """Zensical takes a minute, which is long enough to be steady. So it builds only once."""
    inputs.material_site(root, count, rss=False)
    seconds, work = zensical_build(root), after_zensical(root)

    def ours(checkout):
        cost = work.ours(checkout)
        return cost._replace(whole_seconds=seconds + cost.seconds)

    return Work(ours, peer=lambda: seconds)


def zensical_archive(root, count, built=200, listed=40, **site):
    """Zensical needs over 9 GB for 20,000 posts. So it builds the newest, and the rest get a copied page."""
    inputs.material_site(root, built, rss=False, **site)
    zensical_build(root)
    inputs.material_site(root, count, rss=False, **site)
    inputs.older_pages(root / "site", range(built, count))
    return after_zensical(root, listed)


# `keep_out`.


def kept_out(work, folder, count):
    """A run counts only if every story that matches the rule got its tag, and no other did."""

    def check():
        tagged = sum(b"googlebot-news" in page.read_bytes() for page in folder.rglob("*.html"))
        if tagged != (matching := len(range(3, count, 30))):
            raise Failed(f"{tagged} pages have the tag, but {matching} stories match the rule")

    return around(work, after=check)


def keep_out_on_pelican(root, count):
    return kept_out(pelican(root, count, LISTED_WITH_KEEP_OUT, options=KEEP_OUT), root / "output", count)


def keep_out_on_material(root, count):
    inputs.quick_material_site(root, count, KEEP_OUT)
    work = probed("mkdocs", root, [ON_MKDOCS], f" {LISTED_WITH_KEEP_OUT} listed")
    return kept_out(work, root / "site", count)


def keep_out_after_zensical(root, count):
    work = zensical_archive(root, count, listed=LISTED_WITH_KEEP_OUT, options=KEEP_OUT, tags=True)
    return kept_out(work, root / "site", count)


# The other commands.


def check(root, parts):
    inputs.sitemaps(root, parts)
    return whole_process(
        (f"{parts * 1000:,} URLs in {parts + 1} files: no problems", COMMAND, "check", root),
        (str(parts * 1000), sys.executable, HERE / "peers.py", "usp", root),
    )


def from_scratch(work, folder):
    def remove_our_files():
        for file in [*folder.glob("news-sitemap*"), *folder.glob("robots.txt")]:
            file.unlink()

    return around(work, before=remove_our_files)


def build(root, count, fresh=40, padding=0):
    folder = inputs.material_pages(root, count, fresh, padding)
    work = whole_process(
        (f" {fresh} listed", COMMAND, "build", folder, "--site-url", inputs.URL),
        (str(count), sys.executable, HERE / "peers.py", "lxml", folder),
    )
    return from_scratch(work, folder)


def build_from_feeds(root, count):
    inputs.site_with_feeds(root, count)
    return from_scratch(whole_process((" 40 listed", COMMAND, "build", root)), root)


def pages_over_http(root, count):
    folder = inputs.material_pages(root, count, fresh=count)
    process("listed", COMMAND, "build", folder, "--site-url", inputs.URL)
    command = COMMAND, "check", serve(folder), "--pages", "--site-url", inputs.URL
    return whole_process((f"{count:,} pages: no problems", *command))


def submit(root, parts):
    address = serve(root)
    inputs.sitemaps(root, parts, address)
    inputs.write(root / f"{ENVIRONMENT['INDEXNOW_KEY']}.txt", ENVIRONMENT["INDEXNOW_KEY"])
    engines = "--search-console-url", address, "--indexnow-url", address
    return whole_process(
        (f"Sent {parts * 1000:,}", COMMAND, "submit", address + "news-sitemap.xml", *engines)
    )


def up_to_date(root, count):
    inputs.pelican_site(root, count, fresh=count)
    process(f" {count} listed", sys.executable, "-m", "pelican", cwd=root)
    return whole_process(("", COMMAND, "up-to-date", serve(root / "output") + "news-sitemap.xml"))


def refresh(root, runs=1, commits=1, parts=1, prolog=inputs.OUT_OF_DATE):
    """A run counts only if it starts a deployment, which it may do only after it has read everything."""
    site = serve(root)
    inputs.sitemaps(root, parts, site, prolog)
    github = GitHub(site, runs, commits)

    def check():
        started, github.deployments = github.deployments, 0
        if started != 1:
            raise Failed(f"refresh started {started} deployments")

    variables = {"GITHUB_API_URL": github.url, "GITHUB_REPOSITORY": REPOSITORY, "GH_TOKEN": "made-up"}
    work = whole_process(("", COMMAND, "refresh", WORKFLOW, "--branch", "main"), **variables)
    return around(work, after=check)


def refresh_after_many_runs(root, count):
    return refresh(root, runs=count, commits=count)


def refresh_with_no_time(root, parts):
    """Where a sitemap gives no time, only its stories show whether the last deployment helped."""
    return refresh(root, parts=parts, prolog=inputs.OURS)


def init(root, count):
    inputs.pelican_site(root, count)
    subprocess.run(["git", "init", "--quiet", root], check=True)
    return whole_process(("deploy.yml", COMMAND, "init", root, "--force", "--requirement", "./news-sitemap"))


def plan(root, count):
    return whole_process((f"{count} entries", sys.executable, HERE / "plan.py", count))


def help_text(root):
    return whole_process(("Usage", COMMAND, "--help"))
