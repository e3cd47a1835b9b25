"""Measures news-sitemap beside its peers, and prints Markdown tables.

Each figure is the least of several runs, since other work on the machine can only add to it. What is compared
runs in turn, on the same input. The exit status is 1 if this checkout misses a target, or fails at the work.
"""

import argparse
import compileall
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import work
from work import Cost, Failed, build, check, material, pelican

THIS_CHECKOUT = work.HERE.parent
# Past its fewest rounds, a row gets more only while they fit in this time.
ROW_SECONDS, MOST_ROUNDS = 60, 9
SITEMAP, RSS, USP, LXML = "pelican-sitemap", "mkdocs-rss-plugin", "ultimate-sitemap-parser", "lxml"
OFF, ALWAYS, EXPLAIN = {"enabled": False}, {"keep_expired": "always"}, {"explain": True}

# Users feel the cost on an archive, and not ten milliseconds on a small site. So only some rows have targets.
TARGETS = [
    ("Pelican, 8,000 articles", partial(pelican, count=8000), SITEMAP, 0.4),
    ("Pelican, 2,000 articles", partial(pelican, count=2000), SITEMAP, 0.8),
    ("Material blog, 2,000 posts", partial(material, count=2000), RSS, 0.1),
    ("`check`, 50,000 entries", partial(check, parts=50), USP, 0.5),
    ("`build`, 10,000 Material pages", partial(build, count=10_000), LXML, 0.5),
    ("Pelican, 2,000, `structured_data`", partial(work.markup, count=2000), "pelican-seo's enhancer", 0.5),
    ("`build` after Zensical, 2,000 posts", partial(work.zensical, count=2000), "`zensical build`", 0.035),
]
LOSSES = [
    ("Pelican, 2,000, all fresh", partial(pelican, count=2000, fresh=2000, listed=2000), SITEMAP),
    ("Pelican, 2,000, `keep_expired: always`", partial(pelican, count=2000, options=ALWAYS), SITEMAP),
    ("Pelican, 200, of which 5 are fresh", partial(pelican, count=200, fresh=5, listed=5), SITEMAP),
    ("Pelican, 200, disabled", partial(pelican, count=200, options=OFF, listed=0), SITEMAP),
    ("`build`, 200 pages, of which 5 are fresh", partial(build, count=200, fresh=5), LXML),
    ("`build`, 2,000 pages, all fresh", partial(build, count=2000, fresh=2000), LXML),
]
OTHERS = [
    ("Pelican, 2,000, `explain`", partial(pelican, count=2000, options=EXPLAIN), SITEMAP),
    ("Pelican, 2,000, with a subsite", partial(pelican, count=2000, subsite=True, listed=60), SITEMAP),
    ("Material blog, 500, all fresh", partial(material, count=500, fresh=500, listed=500), RSS),
    ("Material blog, 200 posts", partial(material, count=200), RSS),
    ("Material blog, 200, disabled", partial(material, count=200, options=OFF, listed=0), RSS),
    ("Material, 500, with static-i18n", partial(material, count=500, i18n=True, listed=60), RSS),
    ("`check`, 1,000 entries", partial(check, parts=1), USP),
    ("`--help`", work.help_text, ""),
]


def tenfold(prepare, size):
    return (lambda root: prepare(root, size)), (lambda root: prepare(root, size * 10))


GROWTH = [
    ("Pelican, 2,000 articles", *tenfold(pelican, 2000)),
    ("Material blog, 200 posts", *tenfold(material, 200)),
    ("`check`, 50,000 entries", *tenfold(check, 50)),
    ("`build`, 10,000 pages", *tenfold(build, 10_000)),
    (
        "`build`, 1,000 pages, by their size",
        partial(build, count=1000),
        partial(build, count=1000, padding=2200),
    ),
    ("`build`, 1,000 pages dated only in 21 feeds", *tenfold(work.build_from_feeds, 1000)),
    ("`check --pages`, 500 pages over HTTP", *tenfold(work.pages_over_http, 500)),
    ("`build` after Zensical, 2,000 posts", *tenfold(work.zensical_archive, 2000)),
    ("Pelican, 200, all fresh, `images`", *tenfold(work.with_pictures, 200)),
    ("`keep_out` on Pelican, 2,000 articles", *tenfold(work.keep_out_on_pelican, 2000)),
    ("`keep_out` on Material, 2,000 posts", *tenfold(work.keep_out_on_material, 2000)),
    ("`keep_out` after Zensical, 2,000 posts", *tenfold(work.keep_out_after_zensical, 2000)),
    ("`refresh`, 300 runs and 300 commits", *tenfold(work.refresh_after_many_runs, 300)),
    ("`refresh`, a sitemap of 1,000 stories that gives no time", *tenfold(work.refresh_with_no_time, 1)),
    ("`up-to-date`, 500 stories", *tenfold(work.up_to_date, 500)),
    ("`init`, on a site of 200 articles", *tenfold(work.init, 200)),
    ("`submit`, 1,000 stories", *tenfold(work.submit, 1)),
    ("`plan`, 10,000 articles, all fresh", *tenfold(work.plan, 10_000)),
]
MEMORY = [("Pelican, 2,000, `structured_data`", partial(work.markup_memory, count=2000))]


class Bench:
    def __init__(self, checkouts, repeats):
        self.checkouts, self.repeats, self.passed = checkouts, repeats, True

    def compare(self, rows):
        header("Work", "Ours", "Peer", "Peer's", "Ratio", "Target", "Our share of the build")
        for name, prepare, peer, *target in rows:
            with prepared(prepare) as job:
                costs, theirs = self.least(job.ours, job.peer, fewest=5)
            for checkout in self.checkouts:
                if not (cost := costs.get(checkout)):
                    self.row(name, checkout, "failed", *[""] * 5)
                elif not peer:
                    self.row(name, checkout, ms(cost.seconds), *[""] * 5)
                else:
                    ratio = cost.seconds / theirs
                    goal = self.goal(checkout, ratio, *target) if target else ""
                    share = f"{cost.seconds / cost.whole_seconds:.1%}" if cost.whole_seconds else ""
                    self.row(name, checkout, ms(cost.seconds), peer, ms(theirs), f"{ratio:.3g}x", goal, share)

    def goal(self, checkout, ratio, target):
        self.passed &= ratio <= target or checkout != THIS_CHECKOUT
        return f"{target}x" if ratio <= target else f"{target}x MISSED"

    def grow(self, rows):
        header("Work", "CPU", "At ten times", "Peak memory", "At ten times")
        for name, *sizes in rows:
            times, peaks = [], []
            for prepare in sizes:
                with prepared(prepare) as job:
                    times.append(self.least(job.ours, fewest=1)[0])
                    peaks.append(self.once(job.traced) if job.traced else times[-1])
            for checkout in self.checkouts:
                seconds = [each.get(checkout, Cost()).seconds for each in times]
                memory = [each.get(checkout, Cost()).peak_bytes for each in peaks]
                self.row(name, checkout, *map(ms, seconds), *map(mb, memory))

    def weigh(self, rows):
        header("Work", "Our hooks' peak", "With it off", "The whole build's peak", "With it off")
        for name, prepare in rows:
            traced, whole = [], []
            for is_on in (True, False):
                with prepared(partial(prepare, structured_data=is_on)) as job:
                    traced.append(self.once(job.traced))
                    whole.append(self.once(job.ours))
            for checkout in self.checkouts:
                self.row(
                    name, checkout, *(mb(each.get(checkout, Cost()).peak_bytes) for each in traced + whole)
                )

    def least(self, ours, peer=None, *, fewest):
        """The least cost of each checkout that can do the work, and the peer's least seconds."""
        runs, theirs, began = defaultdict(list), [], time.monotonic()
        working = self.checkouts
        for done in range(1, (self.repeats or MOST_ROUNDS) + 1):
            costs = self.once(ours, working)
            if not (working := list(costs)):
                break
            for checkout, cost in costs.items():
                runs[checkout].append(cost)
            theirs += [peer()] if peer else [cost.peer_seconds for cost in costs.values()]
            next_ends = (time.monotonic() - began) * (done + 1) / done
            if not self.repeats and done >= fewest and next_ends > ROW_SECONDS:
                break
        least = {each: Cost(*map(least_known, zip(*runs[each], strict=True))) for each in working}
        return least, least_known(theirs)

    def once(self, measure, checkouts=None):
        """An older checkout may lack a feature, so its failure is shown but does not count."""
        costs = {}
        for checkout in checkouts or self.checkouts:
            try:
                costs[checkout] = measure(checkout)
            except Failed as failure:
                print(f"{checkout}: {failure}", file=sys.stderr)
                self.passed &= checkout != THIS_CHECKOUT
        return costs

    def row(self, name, checkout, *cells):
        line(name if checkout == THIS_CHECKOUT else f"The same, in {checkout}", *cells)


@contextmanager
def prepared(prepare):
    with tempfile.TemporaryDirectory() as root:
        yield prepare(Path(root))


def least_known(values):
    return min((value for value in values if value is not None), default=None)


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def header(*cells):
    print()
    line(*cells)
    line(*["---"] * len(cells))


def ms(seconds):
    return "failed" if seconds is None else f"{seconds * 1000:,.0f} ms"


def mb(size):
    return "failed" if size is None else f"{size / 2**20:,.1f} MB"


TABLES = {
    "targets": (Bench.compare, TARGETS),
    "losses": (Bench.compare, LOSSES),
    "others": (Bench.compare, OTHERS),
    "growth": (Bench.grow, GROWTH),
    "memory": (Bench.weigh, MEMORY),
}


def checkout_at(text):
    """Python would pass over a folder that lacks the package, and we would measure this checkout twice."""
    if not (Path(text) / "news_sitemap/__init__.py").is_file():
        raise argparse.ArgumentTypeError(f"{text} is no checkout of news-sitemap")
    return Path(text).resolve()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["targets"], help=f"any of {', '.join(TABLES)}")
    parser.add_argument("--repeats", type=int, help="runs for each figure (default: more for a quicker row)")
    parser.add_argument("--only", action="append", help="the rows whose name holds this; can be repeated")
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        type=checkout_at,
        metavar="PATH",
        help="another checkout to measure beside this one; can be repeated",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()}; choose from {', '.join(TABLES)}")
    chosen = [
        (show, rows)
        for show, every_row in map(TABLES.get, arguments.tables)
        if (rows := [row for row in every_row if any(word in row[0] for word in arguments.only or [""])])
    ]
    if not chosen:
        parser.error("--only matches no row of these tables")
    bench = Bench(list(dict.fromkeys([THIS_CHECKOUT, *arguments.against])), arguments.repeats)
    # As an install does. An editable one would otherwise be timed compiling our source.
    for checkout in bench.checkouts:
        for package in checkout.glob("*news_sitemap"):
            compileall.compile_dir(package, quiet=1)
    try:
        for show, rows in chosen:
            show(bench, rows)
    except Failed as failure:  # Of a peer, or while an input was made.
        sys.exit(str(failure))
    sys.exit(not bench.passed)


if __name__ == "__main__":
    main()
