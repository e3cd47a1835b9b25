"""What a build tells its user, in its log and in a GitHub Actions job's summary.

A warning fails a strict build, so routine outcomes are only notes.
"""

import html
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from ..model.article import Verdict
from ..model.plan import Explanation, Loudness, Plan
from ..values.dates import LAST_SHOWN
from ..values.text import printable
from ..values.urls import file_url, host_of, is_loopback

MAX_LEFT_OUT_LINES = 10
MAX_ROWS = 30  # In each table of a job's summary.
_MAX_CELL = 300


class Report(NamedTuple):
    """Lines that hold the user's own text. Pass each through `printable` before you show it."""

    notes: list[str]
    warnings: list[str]


def verdict_lines(plan: Plan, *, explain: bool) -> list[str]:
    """With `explain`, one line for every article. Without it, the recent stories that were left out."""
    if explain:
        return [_line(each) for each in plan.verdicts]
    missing = [each for each in plan.judged if Loudness.COUNT < each.loudness < Loudness.WARNING]
    # A long queue of scheduled stories, or of advertisements, must not crowd out a surprise.
    missing.sort(key=lambda each: (-each.loudness, not each.waits))
    lines = [_line(each) for each in missing[:MAX_LEFT_OUT_LINES]]
    if (more := len(missing) - len(lines)) > 0:
        lines.append(f"and {more} more; set NEWS_SITEMAP_EXPLAIN=1 to see them all")
    return lines


def _line(explanation: Explanation) -> str:
    return f"{explanation.source}: {explanation.verdict} ({explanation.detail})"


def summary(plan: Plan, kept_out: int) -> str:
    """The last line of a build. With no sitemap, it only counts the pages that are kept out, if any are."""
    tagged = [f"{kept_out} page{'s' * (kept_out > 1)} kept out of Google News"] if kept_out else []
    if not plan.options.enabled:
        return "".join(tagged)
    counts = Counter([each.verdict for each in plan.judged])
    counts[Verdict.EXPIRED] += len(plan.archive)
    listed = counts.pop(Verdict.LISTED, 0)
    reasons = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    clauses = [f"{listed} listed, {counts.total()} left out" + (f" ({reasons})" if reasons else "")]
    if plain := len(plan.entries) - listed:
        clauses.append(f"{plain} kept as {'a plain URL' if plain == 1 else 'plain URLs'}")
    clauses += tagged
    if plan.next_change < LAST_SHOWN:
        when = datetime.fromtimestamp(plan.next_change, plan.options.zone or plan.site.timezone or UTC)
        clauses.append(f"next change {when.isoformat(' ', 'minutes')}")
    elif any(each.waits for each in plan.judged):
        clauses.append("a story waits for a later build")
    else:
        clauses.append("no change due")
    if plan.needs_timezone:
        clauses.append("some times have no offset, so only their dates were used (set timezone)")
    url = file_url(plan.site.url, plan.options.filename)
    # On a subpath, crawlers do not read robots.txt, so nothing tells Google of the sitemap.
    is_announced = plan.site.is_at_root or is_loopback(host_of(url))
    clauses.append(url if is_announced else f"submit {url} in Search Console, once")
    return "; ".join(clauses)


def job_summary(plan: Plan, kept_out: int) -> str:
    """Only listed stories show their headlines, because the others may be embargoed or private."""
    listed = [(e.news.title, e.published.w3c, e.news.language, e.loc) for e in plan.entries if e.news]
    named = (each for each in plan.judged if each.loudness > Loudness.COUNT)
    missing = sorted(named, key=lambda each: (-each.loudness, each.source))
    left_out = [(each.source, each.verdict, each.detail) for each in missing]
    blocks = [
        "### News sitemap",
        _text(summary(plan, kept_out)),
        _table(("Listed", "Published", "Language", "URL"), listed),
        _table(("Recent, but left out", "Verdict", "Why"), left_out),
    ]
    return "".join(f"\n{block}\n" for block in blocks if block)


def _table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    if not rows:
        return ""
    cells = [[_text(cell[:_MAX_CELL]) for cell in row] for row in rows[:MAX_ROWS]]
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells)]
    if len(rows) > MAX_ROWS:
        lines += ["", f"And {len(rows) - MAX_ROWS} more."]
    return "\n".join(lines)


def _text(text: str) -> str:
    """Escapes text, so that GitHub does not read it as markup, a link, mathematics or an emoji."""
    text = html.escape(printable(text, "utf-8"), quote=False)
    return re.sub(r"[\\`*_\[\]|~$]|:(?=//|[a-z_+-]+:)|(?<=www)\.", r"\\\g<0>", text)
