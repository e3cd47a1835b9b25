"""Gives a candidate its verdict, and says how loudly to report that and whether a later build is due."""

from typing import NamedTuple

from ..model.article import Article, LeftOut, Verdict
from ..model.candidate import Candidate
from ..model.plan import KEPT_AS_PLAIN_URL, Explanation, Loudness
from ..values.dates import published
from ..values.urls import absolute_url
from .entries import Accepted, Age, Context, age_of, news_entry, open_page, outside_window
from .held_back import has_password, is_public, leak_of


class Case(NamedTuple):
    """A candidate, and what was decided about it."""

    candidate: Candidate
    result: Accepted | LeftOut
    age: Age = Age()  # It is empty if the article was not loaded, or has no date.
    loudness: Loudness = Loudness.COUNT  # A result that warns is a warning, whatever this says.
    waits: bool = False  # A later build may list or publish it, although no source has changed.

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict if isinstance(self.result, LeftOut) else Verdict.LISTED

    @property
    def is_fresh(self) -> bool:
        return bool(self.age.published and not self.age.outside_window)

    def explanation(self, *, is_kept: bool) -> Explanation:
        """`is_kept` says that it stays in the sitemap as a plain URL."""
        source, result = self.candidate.source, self.result
        if isinstance(result, Accepted):
            return Explanation(source, Verdict.LISTED, f"{result.entry.published.w3c}, {result.entry.loc}")
        detail = result.detail + KEPT_AS_PLAIN_URL * is_kept
        loudness = Loudness.WARNING if result.warns else self.loudness
        return Explanation(source, result.verdict, detail, loudness, self.waits)


def case_of(candidate: Candidate, context: Context) -> Case:
    if candidate.copy_in:
        return Case(candidate, LeftOut(Verdict.DUPLICATE, f"a fallback copy in the {candidate.copy_in} site"))
    if candidate.draft:
        return _unpublished(candidate, candidate.draft, context)
    if isinstance(article := candidate.article, LeftOut):
        return _not_in_window(candidate, article, Age(), context)
    age = age_of(article, context)
    if not (reason := age.outside_window):
        return _in_window(candidate, article, age, context)
    if reason.verdict is Verdict.EXPIRED:
        return _not_in_window(candidate, reason, age, context)
    if draft := next((each for each in article.left_out if each.verdict is Verdict.DRAFT), None):
        reason = reason.adding(f"; {draft.detail}")
    reason = _if_public(reason, candidate, article, context) or reason
    return Case(candidate, reason, age, Loudness.ROUTINE, waits=True)


def _unpublished(candidate: Candidate, reason: LeftOut, context: Context) -> Case:
    """A draft is meant to be missing, so it is only counted, unless there is more to say."""
    if not candidate.is_scheduled and not any(day >= context.window.first_day for day in candidate.days):
        return Case(candidate, reason._replace(warns=False))
    # A scheduled story is named, because a mistyped year would hold it back unnoticed.
    loudness, age = Loudness.ROUTINE if candidate.is_scheduled else Loudness.COUNT, Age()
    waits = candidate.is_scheduled or reason.warns
    if reason.verdict is not Verdict.DRAFT:
        loudness = Loudness.SURPRISE
    if isinstance(article := candidate.article, Article):
        age = age_of(article, context)
        is_served = bool(context.site.public_url)  # A generator's own server shows drafts on purpose.
        public = None if age.has_expired or is_served else _if_public(reason, candidate, article, context)
        if public:
            reason, loudness = public, Loudness.SURPRISE if candidate.holding.fix else loudness
    return Case(candidate, reason, age, loudness, waits)


def _not_in_window(candidate: Candidate, reason: LeftOut, age: Age, context: Context) -> Case:
    """An editor who sees a fresh date on the page, or in the feed, will look for the story in the sitemap."""
    dates = candidate.unused_dates
    fresh = [clause for value, clause in dates if not outside_window(published(value, context.zone), context)]
    if fresh:
        reason = reason.adding(f"; {fresh[0]}")
    return Case(candidate, reason, age, Loudness.SURPRISE if fresh else Loudness.COUNT)


def _in_window(candidate: Candidate, article: Article, age: Age, context: Context) -> Case:
    """The article is fresh, or has a date that cannot be read."""
    file = open_page(article, context) if context.options.images else None
    if isinstance(result := news_entry(candidate, article, age, context, file), Accepted):
        return Case(candidate, result, age)
    has_no_page = result.verdict is Verdict.NO_PAGE
    if not age.bad_date:
        result, loudness = _as_it_turned_out(result, candidate, article, context)
        return Case(candidate, result, age, loudness, waits=has_no_page)
    if not age.bad_date.warns:  # It is old in every reading, so its faults need nobody's attention.
        return Case(candidate, result._replace(warns=False), age)
    return Case(candidate, result, age, Loudness.SURPRISE if has_no_page else Loudness.COUNT)


def _as_it_turned_out(
    reason: LeftOut, candidate: Candidate, article: Article, context: Context
) -> tuple[LeftOut, Loudness]:
    """How loudly to report a fresh story. If it was meant to be hidden, this adds what the site shows."""
    if reason.verdict is Verdict.DRAFT:
        public = _if_public(reason, candidate, article, context)
        return (public, Loudness.SURPRISE) if public else (reason, Loudness.COUNT)
    if has_password(article) and (leak := leak_of(candidate, article)):
        also = "" if reason.verdict is Verdict.PROTECTED else "; it has a password"
        return reason.adding(f"{also}, but {leak}"), Loudness.SURPRISE
    if reason.verdict in (Verdict.OPTED_OUT, Verdict.FILTERED) or context.keep_out.why(candidate):
        return reason, Loudness.ROUTINE
    return reason, Loudness.SURPRISE


def _if_public(reason: LeftOut, candidate: Candidate, article: Article, context: Context) -> LeftOut | None:
    """If anybody can read a draft or a future story, its reason with that fact and the fix."""
    if not is_public(candidate, article, absolute_url(article.url, context.site.url) or context.site.url):
        return None
    holding = candidate.holding
    where = f" at {article.url}" if holding.fix or reason.verdict is not Verdict.FUTURE else ""
    fix = holding.fix and f"; to hold it back, {holding.fix}"
    warns = reason.warns or (holding.is_leak and not context.is_preview)
    return LeftOut(reason.verdict, f"{reason.detail}; its page is already public{where}{fix}", warns)
