"""`plan`: from articles to entries and verdicts. It reads no clock and no environment, and writes nothing.

This judges the articles together: which are loaded, which keeps a URL, and which stay as plain URLs.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, tzinfo
from typing import Any

from ..model.article import Article, LeftOut, Site, Verdict
from ..model.candidate import Candidate
from ..model.options import Options
from ..model.plan import Entry, Loudness, Markup, Plan
from ..values.dates import Window, end_of, written_day
from ..values.errors import NewsSitemapError
from ..values.text import as_list, quoted
from ..values.urls import page_keys, site_root
from .entries import Accepted, Context, age_of, next_change_of, plain_entry, verdict_alone
from .held_back import KeepOut, why_unwanted
from .markup import markup
from .mistakes import about_the_rules, about_the_sitemap, mistyped_retractions, not_in_english, unused_values
from .verdicts import Case, case_of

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
# In a quiet week, the search for a URL to keep stops after trying so many pages. Otherwise a site
# whose pages are all hidden from Google, as a preview's are, would read its whole archive on every build.
MAX_TRIES = 500

# By the `id` of their candidate. A user's candidate may be a dataclass, which cannot be a key.
PlainUrls = dict[int, Accepted]
Expired = tuple[Candidate, date]  # With the latest day that it could be dated.


def plan(
    articles: Iterable[Article | Candidate],
    site: Site,
    options: Options | None = None,
    *,
    now: datetime,
    other_pages: Sequence[Candidate] = (),
) -> Plan:
    """Decides what the sitemap lists at the instant `now`, and what the pages gain. Pass it to `write`.

    `other_pages` are never news, and get no verdict, but they can be kept out of Google News.
    Raises `NewsSitemapError` if the sitemap is on, and the site has no usable URL, name or language.
    """
    options, url = options or Options(), site_root(site.url) or ""
    if options.enabled and not url:
        problem = f"{site.setting_name('url')} is {quoted(site.url)}"
        raise NewsSitemapError(f"{problem}; give the site's full address, like https://news.example/")
    if not isinstance(now, datetime) or not now.tzinfo:
        raise NewsSitemapError(f"now is {quoted(now)}; give a datetime with a zone, like datetime.now(UTC)")
    if not isinstance(site.timezone, tzinfo | None):
        raise NewsSitemapError(f"the site's timezone is {quoted(site.timezone)}; give a ZoneInfo")

    candidates = [
        GivenArticle(each, url, options) if isinstance(each, Article) else each for each in articles
    ]
    window, result = options.window(now), Plan(site, options)
    if options.enabled:
        context = Context(replace(site, url=url, name=site.name or ""), options, window, candidates)
        result = _plan_sitemap(candidates, other_pages, context)
    keep_out = KeepOut(options, window)
    asked = keep_out.worth_asking([*candidates, *other_pages])
    named = {each.source for each in result.judged if each.verdict is Verdict.BAD_FRONT_MATTER}
    warnings = [*result.warnings, *mistyped_retractions(asked, keep_out, named)]
    return result._replace(kept_out=list(keep_out.pages(asked)), warnings=warnings)


def judge_alone(site: Site, options: Options, now: datetime) -> Callable[[Article], Verdict]:
    """Gives a function that judges one article by itself, even if the publication has no name yet."""
    context = Context(replace(site, url=site_root(site.url) or ""), options, options.window(now), [])
    return lambda article: verdict_alone(GivenArticle(article, site.url, options), article, context)


def _plan_sitemap(candidates: list[Candidate], other_pages: Sequence[Candidate], context: Context) -> Plan:
    archive, recent = _split_by_age(candidates, context.window)
    cases = _resolve_duplicates([case_of(candidate, context) for candidate in recent])
    listed = [(case.candidate, case.result) for case in cases if isinstance(case.result, Accepted)]
    news = [accepted for _, accepted in listed]
    plain = _plain_urls([*archive, *_just_expired(cases)], news, context)
    entries = sorted((each.entry for each in (*news, *plain.values())), key=_newest_first)
    verdicts = [case.explanation(is_kept=id(case.candidate) in plain) for case in cases]
    pages, notes = _markup(candidates, cases, [*news, *plain.values()], context)

    loud = (each for each in verdicts if each.loudness is Loudness.WARNING)
    warnings = sorted(f"{each.source}: {each.verdict}: {each.detail}" for each in loud)
    warnings += about_the_rules([*candidates, *other_pages], cases, context)
    warnings += not_in_english(listed, context)
    warnings += about_the_sitemap(entries, context)
    for candidate, accepted in listed:
        notes += (f"{candidate.source}: {note}" for note in unused_values(accepted.article, context))

    until = min((next_change_of(each, context) for each in news), default=math.inf)
    # The sitemap is public, so it must not tell when an embargoed story is due.
    is_settled = context.site.nothing_scheduled and not any(case.waits for case in cases)
    return Plan(
        site=context.site,
        options=context.options,
        entries=entries,
        markup=pages,
        judged=verdicts,
        archive=[(candidate.source, day, id(candidate) in plain) for candidate, day in archive],
        window_start=context.window.start,
        next_change=_next_arrival(cases, until, context),
        up_to_date_until=until if is_settled else None,
        needs_timezone=any(case.age.needs_timezone for case in cases),
        warnings=warnings,
        notes=notes,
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


def _split_by_age(candidates: list[Candidate], window: Window) -> tuple[list[Expired], list[Candidate]]:
    """The archive, which is too old to be worth loading, and the rest."""
    archive, recent = [], []
    for candidate in candidates:
        day = window.latest(candidate.days)
        if candidate.copy_in:
            # A copy that is old, undated or a draft gets no verdict. Its original has one.
            if candidate.days and day >= window.first_day and not candidate.draft:
                recent.append(candidate)
        elif day < window.first_day and not candidate.draft:
            archive.append((candidate, day))
        else:
            recent.append(candidate)
    return archive, recent


def _resolve_duplicates(cases: list[Case]) -> list[Case]:
    """Puts the newest first, and leaves one entry for each URL. A second fresh story draws a warning."""
    fresh = {case.candidate.source for case in cases if case.is_fresh}
    owners: dict[str, str] = {}
    resolved = []
    # An adapter says which source a page was built from. Where nothing says so, the newest article stays.
    for case in sorted(cases, key=_by_age):
        if isinstance(case.result, Accepted):
            keys = page_keys(loc := case.result.entry.loc)
            if owner := next(filter(None, map(owners.get, keys)), None):
                reason = LeftOut(Verdict.DUPLICATE, f"{loc} belongs to {owner}", warns=True)
                case = case._replace(result=reason)
            else:
                owners |= dict.fromkeys(keys, case.candidate.source or loc)
        elif case.verdict is Verdict.DUPLICATE and case.is_fresh:
            article = case.candidate.article
            if isinstance(article, Article) and article.page_source in fresh:
                case = case._replace(loudness=Loudness.WARNING)
        resolved.append(case)
    return resolved


def _by_age(case: Case) -> tuple[float, str]:
    instant = case.age.published.instant if case.age.published else 0
    return -instant, case.candidate.source


def _newest_first(entry: Entry) -> tuple[float, str]:
    return -entry.published.instant, entry.loc


def _just_expired(cases: list[Case]) -> Iterator[Expired]:
    for case in cases:
        if case.verdict is Verdict.EXPIRED and case.age.published:
            yield case.candidate, case.age.published.day


def _plain_urls(expired: list[Expired], news: list[Accepted], context: Context) -> PlainUrls:
    if context.options.keep_expired == "always":
        return _all_of(expired, news, context)
    if context.options.keep_expired == "if_empty" and not news:
        return _latest_of(expired, context)
    return {}


def _all_of(expired: list[Expired], news: list[Accepted], context: Context) -> PlainUrls:
    wanted = (each for each, _ in expired if not why_unwanted(each, context.include, context.exclude))
    found = {id(each): accepted for each in wanted if (accepted := _expired_entry(each, context))}
    taken, kept = {key for each in news for key in page_keys(each.entry.loc)}, {}
    for owner in sorted(found, key=lambda each: _newest_first(found[each].entry)):
        if taken.isdisjoint(keys := page_keys(found[owner].entry.loc)):
            taken |= keys
            kept[owner] = found[owner]
    return kept


def _latest_of(expired: list[Expired], context: Context) -> PlainUrls:
    """Works back through the days, until no earlier day could hold a later article."""
    found: PlainUrls = {}
    latest, tries = -math.inf, 0
    for candidate, day in sorted(expired, key=lambda each: (each[1], each[0].source), reverse=True):
        if end_of(day) <= latest or (tries >= MAX_TRIES and not found):
            break
        if why_unwanted(candidate, context.include, context.exclude):
            continue  # It need not be loaded, so it is no try.
        tries += 1
        if accepted := _expired_entry(candidate, context):
            found[id(candidate)], latest = accepted, max(latest, accepted.entry.published.instant)
    best = min(found, key=lambda each: _newest_first(found[each].entry), default=None)
    return {best: found[best]} if best else {}


def _expired_entry(candidate: Candidate, context: Context) -> Accepted | None:
    if not isinstance(article := candidate.article, Article):
        return None
    age = age_of(article, context)
    entry = plain_entry(candidate, article, age, context) if age.has_expired else None
    return entry if isinstance(entry, Accepted) else None


def _markup(
    candidates: list[Candidate], cases: list[Case], in_sitemap: list[Accepted], context: Context
) -> tuple[list[Markup], list[str]]:
    """Each page's markup, and any notes about it."""
    if not context.options.structured_data:
        # A page that was not written again may still have the `noindex` of a rule that has gone.
        return [Markup(each.page.file) for each in in_sitemap if each.page.has_our_tags], []
    verdicts = {id(case.candidate): case.verdict for case in cases}
    listed, old, no_news = [], [], []
    for candidate in candidates:
        verdict = verdicts.get(id(candidate), Verdict.EXPIRED)
        if verdict is Verdict.LISTED:
            listed.append(candidate)
        elif verdict is Verdict.EXPIRED and not candidate.copy_in:
            old.append(candidate)
        else:  # An advertisement or an encrypted page must never be called news.
            no_news.append(candidate)
    return markup(listed + old, no_news, context)


def _next_arrival(cases: list[Case], soonest: float, context: Context) -> float:
    """When the first scheduled article that could be listed falls due, if that is before `soonest`."""
    for candidate, _, age, _, waits in cases:
        due = max(age.published.begins, candidate.held_until) if waits and age.published else math.inf
        if context.window.now < due < soonest and isinstance(article := candidate.article, Article):
            is_wanted = candidate.draft or isinstance(plain_entry(candidate, article, age, context), Accepted)
            soonest = due if is_wanted else soonest
    return soonest
