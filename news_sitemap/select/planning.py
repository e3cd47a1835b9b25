"""`plan`: from articles to entries and verdicts. It reads no clock and no environment, and writes nothing."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, tzinfo
from typing import Any

from ..model.article import Article, Candidate, Site, Verdict
from ..model.options import Options
from ..model.plan import Entry, Explanation, Plan
from ..values.dates import HOUR, end_of, written_day
from ..values.errors import NewsSitemapError
from ..values.text import as_list, quoted
from ..values.urls import site_root
from .cases import Case, Expired, judge, mistakes, newest_first, plain_urls, resolve_duplicates
from .entries import Context, plain_entry
from .markup import markup, unknown_types

# A value of another type could pass unnoticed. For example, the text "false" would count as true.
_TYPES: dict[str, tuple[Any, str]] = {
    "url": (str, "text"),
    "published": (date | str, "a date or a datetime"),
    "updated": (date | str | None, "a date or a datetime"),
    "news_sitemap": (bool | None, "True, False or None"),
    "timezone": (tzinfo | None, "a ZoneInfo"),
    "image": (str | None, "a URL"),
    "schema_type": (str | None, "text or None"),
    "text_html": (str, "text"),
}
_LISTS = ("tags", "categories", "authors", "canonicals")
_KEPT = "; kept as a plain URL"


def plan(
    articles: Iterable[Article | Candidate], site: Site, options: Options | None = None, *, now: datetime
) -> Plan:
    """Decides what the sitemap lists at the instant `now`. Pass the result to `write`.

    Raises `NewsSitemapError` if the site has no usable URL, name or language.
    """
    options = options or Options()
    if not options.enabled:
        return Plan(site, options)
    if not (url := site_root(site.url)):
        problem = f"{site.setting_name('url')} is {quoted(site.url)}"
        raise NewsSitemapError(f"{problem}; give the site's full address, like https://news.example/")
    if not isinstance(now, datetime) or not now.tzinfo:
        raise NewsSitemapError(f"now is {quoted(now)}; give a datetime with a zone, like datetime.now(UTC)")
    if not isinstance(site.timezone, tzinfo | None):
        raise NewsSitemapError(f"the site's timezone is {quoted(site.timezone)}; give a ZoneInfo")

    candidates = [
        each if isinstance(each, Candidate) else GivenArticle(each, url, options) for each in articles
    ]
    context = Context(replace(site, url=url, name=site.name or ""), options, now, candidates)
    archive, recent = _split_by_age(candidates, context)
    cases = resolve_duplicates([judge(candidate, context) for candidate in recent])
    listed = [case.result for case in cases if isinstance(case.result, Entry)]
    dated = ((case, case.age.published) for case in cases if case.was(Verdict.EXPIRED))
    expired = archive | {case.candidate: when.day for case, when in dated if when}
    plain = plain_urls(expired, listed, context)
    entries = sorted([*listed, *plain.values()], key=newest_first)

    verdicts = [_explain(case, plain, context) for case in cases]
    warnings = sorted(f"{each.source}: {each.verdict}: {each.detail}" for each in verdicts if each.warns)
    oldest = min((each.published.instant for each in listed), default=math.inf)
    first_expiry = oldest + options.max_age_hours * HOUR
    # The sitemap is public, so it must not tell when an embargoed story is due.
    is_settled = site.nothing_scheduled and not any(each.waits for each in verdicts)
    return Plan(
        site=context.site,
        options=options,
        entries=entries,
        judged=verdicts,
        archive_size=len(archive),
        explain_archive=lambda: _explain_old(archive, plain, context),
        warnings=[*warnings, *mistakes(candidates, cases, entries, context)],
        notes=list(unknown_types(cases)) if options.structured_data else [],
        markup=lambda: markup(candidates, cases, context),
        next_change=_next_change(cases, first_expiry, context),
        up_to_date_until=first_expiry if is_settled else None,
        needs_timezone=any(case.age.needs_timezone for case in cases),
    )


class GivenArticle(Candidate):
    """An `Article` that a program passed whole."""

    def __init__(self, article: Article, site_url: str, options: Options) -> None:
        self._article = article
        self.source = str(article.source or article.url).removeprefix(site_url)
        for name, (kind, wanted) in _TYPES.items():
            if not isinstance(value := getattr(article, name), kind):
                raise NewsSitemapError(f"{self.source}: {name} is {quoted(value)}; give {wanted}")
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in article.robots):
            raise NewsSitemapError(f'{self.source}: robots must be a list like [("robots", "noindex")]')
        if day := written_day(article.published, options.date_format):
            self.days = (day,)

    def may_ask_for_a_tag(self) -> bool:
        return bool(self._article.robots)

    def load(self) -> Article:
        # One tag that is given as text would otherwise be read letter by letter.
        given = {name: getattr(self._article, name) for name in _LISTS}
        lists: dict[str, Any] = {
            name: as_list(one) for name, one in given.items() if isinstance(one, str | None)
        }
        return replace(self._article, **lists) if lists else self._article


def _split_by_age(candidates: list[Candidate], context: Context) -> tuple[Expired, list[Candidate]]:
    """The archive, which is too old to be worth loading, and the rest."""
    first_day, last_day = context.window.first_day, context.window.last_day
    archive, recent = {}, []
    for candidate in candidates:
        # Of an unclear date, a reading in the future does not count while there is one in the past.
        day = max([day for day in candidate.days if day <= last_day], default=last_day)
        if candidate.copy_in:
            # A copy that is old, undated or a draft gets no verdict. Its original has one.
            if candidate.days and day >= first_day and not candidate.draft:
                recent.append(candidate)
        elif day < first_day and not candidate.draft:
            archive[candidate] = day
        else:
            recent.append(candidate)
    return archive, recent


def _explain(case: Case, plain: dict[Candidate, Entry], context: Context) -> Explanation:
    candidate, result, age = case
    if isinstance(result, Entry):
        return Explanation(candidate.source, Verdict.LISTED, f"{result.published.w3c}, {result.loc}", True)
    if candidate.draft:
        recent = candidate.is_scheduled or any(day >= context.window.first_day for day in candidate.days)
        warns = recent and result.warns
        waits = candidate.is_scheduled or warns
    else:
        could_be_fresh = bool(age.bad_date and age.bad_date.warns)
        # An old story with an unclear date may have other faults too, but they need nobody's attention.
        warns = result.warns and (could_be_fresh or not age.bad_date)
        waits = case.was(Verdict.FUTURE) or (case.is_fresh and case.was(Verdict.NO_PAGE))
        recent = case.is_fresh or result.recent or waits or (could_be_fresh and case.was(Verdict.NO_PAGE))
    detail = result.detail + _KEPT if candidate in plain else result.detail
    return Explanation(candidate.source, result.verdict, detail, recent or warns, warns, waits)


def _explain_old(archive: Expired, plain: dict[Candidate, Entry], context: Context) -> Iterator[Explanation]:
    window_start = context.window.now - context.window.hours * HOUR
    for candidate, day in archive.items():
        days = int((window_start - end_of(day)) // (24 * HOUR))
        detail = f"at least {days} days past the window" if days > 1 else "past the window"
        yield Explanation(candidate.source, Verdict.EXPIRED, detail + _KEPT if candidate in plain else detail)


def _next_change(cases: list[Case], first_expiry: float, context: Context) -> float:
    """When the first listed story expires, or the first scheduled one that could be listed falls due."""
    soonest = first_expiry
    for candidate, _, age in cases:
        due = age.published.begins if age.published else math.inf
        if context.window.now < due < soonest and (candidate.draft or plain_entry(candidate, age, context)):
            soonest = due
    return soonest
