"""Decides, from what was read, whether to start a deployment. Times are POSIX seconds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...values.dates import HOUR, Window, duration
from ...values.protocol import MAX_AGE_HOURS
from ...values.text import quoted
from .live import LiveSitemap

_CACHE_TIME = HOUR / 4  # Pages lets a cache keep a file for ten minutes.
_SCHEDULE_SLACK = HOUR / 4  # Without it, `--every 1` would just miss every second hourly run.
_RETRY_PAUSE = 6 * HOUR
_LONGEST_RUN = 24 * HOUR
# With one of these in a commit's message, GitHub starts no workflow for the push.
_SKIP_MARK = r"(?im)\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true\s*$"


class Run(NamedTuple):
    """A run of the workflow that deploys. If it was run again, the times are those of its last attempt."""

    number: int
    url: str
    commit: str
    began: float
    ended: float
    conclusion: str | None  # GitHub's word, such as "success". It is None until the run has ended.
    was_run_again: bool


class Commit(NamedTuple):
    sha: str
    message: str
    is_by_a_bot: bool


@dataclass(frozen=True)
class Situation:
    now: float
    same_commit: bool
    every: float | None  # In hours.
    sitemaps: Sequence[LiveSitemap]
    runs: Sequence[Run] = ()  # The branch's latest.
    commits: Sequence[Commit] = ()  # The branch's since the last run, the oldest first.

    @property
    def last_run(self) -> Run | None:
        return max(self.runs, key=lambda run: (run.began, run.number), default=None)

    @property
    def why_due(self) -> str | None:
        """None if the site needs no deployment."""
        for sitemap in self.sitemaps:
            if not sitemap.is_up_to_date(self.now):
                return sitemap.described(self.now)
        run = self.last_run
        if self.every and not (run and self.now - run.began < self.every * HOUR - _SCHEDULE_SLACK):
            return f"--every asks for a deployment after {self.every:g} h"
        return None


class Decision(NamedTuple):
    finding: str
    deploys: bool
    status: int
    fix: str = ""  # What a person should do. Every status but 0 has one.


def decide(situation: Situation) -> Decision:
    """Each `return` is a row of the table in the manual. The first that fits applies."""
    now, run, due = situation.now, situation.last_run, situation.why_due

    if error := next((each.error for each in situation.sitemaps if each.error), None):
        fix = "if this goes on, check the site, and give its address as --site-url"
        return Decision(f"the live sitemap cannot be read: {error}", False, 2, fix)

    if not due:
        return Decision("; ".join(each.described(now) for each in situation.sitemaps), False, 0)

    if run and not run.conclusion:
        finding = f"{due}, but the last run has not ended after {duration(now - run.began)}"
        if now - run.began > _LONGEST_RUN:
            return Decision(finding, False, 1, f"approve or cancel {run.url}")
        return Decision(finding, False, 0)

    if run and run.conclusion == "success" and now - run.ended < _CACHE_TIME:
        return Decision(f"{due}, but the last run has just succeeded, so a cache may still answer", False, 0)

    by_hand = "if all of the branch may be published, start the workflow by hand"
    if not run:
        return Decision(f"{due}, but no run shows which commit may be published", False, 1, by_hand)

    if run.conclusion in ("cancelled", "skipped") and not _was_deployed(run.commit, situation.runs):
        finding = f"{due}, but {run.url} was {run.conclusion}, so commit {run.commit[:7]} may be held back"
        return Decision(finding, False, 1, by_hand)

    if held_back := _held_back(situation, run):
        return Decision(f"{due}, but {held_back}", False, 1, by_hand)

    may_retry = now - run.ended > _RETRY_PAUSE
    if run.conclusion != "success":
        finding = f"{due}, and the last run ended with {quoted(run.conclusion)}"
        return Decision(finding, may_retry, 1, f"read {run.url}, and mend what stopped it")

    if symptom := _sign_that_it_did_not_help(run, situation.sitemaps):
        fix = f"read {run.url}, and make sure that it writes the sitemap and publishes it at that address"
        return Decision(f"the last run succeeded, but did not help: {symptom}", may_retry, 1, fix)

    if any(each.until is None for each in situation.sitemaps):
        due += ". While a sitemap gives no time, every run of this command deploys the site"
    return Decision(due, True, 0)


def _was_deployed(commit: str, runs: Sequence[Run]) -> bool:
    return any(run.commit == commit and run.conclusion == "success" for run in runs)


def _held_back(situation: Situation, run: Run) -> str | None:
    """Names a commit that a deployment would publish, although somebody may not want that."""
    is_rollback = run.was_run_again and any(other.number > run.number for other in situation.runs)
    for commit in situation.commits:
        if re.search(_SKIP_MARK, commit.message) and not commit.is_by_a_bot:
            reason = "it is marked to skip workflows"
        elif situation.same_commit:
            reason = "--same-commit is set"
        elif is_rollback:
            reason = "that run is an older one that was run again"
        else:
            continue
        subject = quoted(commit.message.partition("\n")[0].strip())
        return f"commit {commit.sha[:7]}, {subject}, was not part of {run.url}, and {reason}"
    return None


def _sign_that_it_did_not_help(run: Run, sitemaps: Sequence[LiveSitemap]) -> str | None:
    """What the live site would not show if this run's build had reached it."""
    for sitemap in sitemaps:
        if sitemap.absence:
            return sitemap.absence
        if sitemap.until is not None and sitemap.until < run.began:
            return f"{sitemap.described(run.began)}, which was before the run began"
        if sitemap.oldest_date and Window(run.began, MAX_AGE_HOURS).overdue(sitemap.oldest_date) > 0:
            return f"{sitemap.url} lists a story that had expired before the run began"
    return None
