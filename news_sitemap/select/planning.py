"""`plan`: from articles to entries and verdicts. It reads no clock and no environment, and writes nothing.

This judges the articles together: which are loaded, which keeps a URL, and which stay as plain URLs.
"""

import math
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, tzinfo
from typing import Any, NamedTuple

from ..model.article import Article, Candidate, LeftOut, Site, Verdict
from ..model.options import RULES, Filter, FilterRule, Options
from ..model.plan import Entry, Explanation, Plan
from ..values.dates import HOUR, BadDate, end_of, published, written_day
from ..values.errors import NewsSitemapError
from ..values.text import as_list, quoted
from ..values.urls import file_url, folder_of, page_keys, path_below, site_root
from .entries import Age, Context, age_of, correction, news_entry, outside_window, plain_entry, unwanted
from .markup import markup, unknown_type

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
# In a quiet week, the search for a URL to keep stops after loading so many articles. Otherwise a site
# whose pages are all hidden from Google, as a preview's are, would read its whole archive on every build.
MAX_TRIES = 500
_OTHER_KIND = {"tags": "categories", "categories": "tags"}

# Entries by the `id` of their candidate. A user's candidate may be a dataclass, which cannot be a key.
Entries = dict[int, Entry]
Expired = tuple[Candidate, date]  # With the latest day that it could be dated.


class Case(NamedTuple):
    """A candidate, and what was decided about it."""

    candidate: Candidate
    result: Entry | LeftOut
    age: Age = Age()  # It is empty if the article was not loaded, or has no date.

    @property
    def is_fresh(self) -> bool:
        return bool(self.age.published and not self.age.outside_window)

    def was(self, verdict: Verdict) -> bool:
        return isinstance(self.result, LeftOut) and self.result.verdict is verdict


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
        GivenArticle(each, url, options) if isinstance(each, Article) else each for each in articles
    ]
    context = Context(replace(site, url=url, name=site.name or ""), options, now, candidates)
    archive, recent = _split_by_age(candidates, context)
    cases = _resolve_duplicates([_judge(candidate, context) for candidate in recent])
    listed = [case.result for case in cases if isinstance(case.result, Entry)]
    stories = [case.candidate for case in cases if isinstance(case.result, Entry)]
    refused = {id(case.candidate) for case in cases if not case.was(Verdict.EXPIRED)} - set(map(id, stories))
    dated = ((case, case.age.published) for case in cases if case.was(Verdict.EXPIRED))
    expired = archive + [(case.candidate, when.day) for case, when in dated if when]
    plain = _plain_urls(expired, listed, context)
    entries = sorted([*listed, *plain.values()], key=_newest_first)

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
        warnings=[*warnings, *_mistakes(candidates, cases, entries, context)],
        notes=[f"{story.source}: {note}" for story in stories for note in _unused_values(story, context)],
        markup=lambda: markup(candidates, stories, refused, context),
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


def _split_by_age(candidates: list[Candidate], context: Context) -> tuple[list[Expired], list[Candidate]]:
    """The archive, which is too old to be worth loading, and the rest."""
    first_day, last_day = context.window.first_day, context.window.last_day
    archive, recent = [], []
    for candidate in candidates:
        day = _latest_reading(candidate.days, last_day)
        if candidate.copy_in:
            # A copy that is old, undated or a draft gets no verdict. Its original has one.
            if candidate.days and day >= first_day and not candidate.draft:
                recent.append(candidate)
        elif day < first_day and not candidate.draft:
            archive.append((candidate, day))
        else:
            recent.append(candidate)
    return archive, recent


def _latest_reading(days: tuple[date, ...], last_day: date) -> date:
    """Of an unclear date, a reading in the future does not count while there is one in the past."""
    if len(days) == 1:
        return days[0]
    return max([day for day in days if day <= last_day], default=last_day)


def _judge(candidate: Candidate, context: Context) -> Case:
    if candidate.copy_in:
        return Case(candidate, LeftOut(Verdict.DUPLICATE, f"a fallback copy in the {candidate.copy_in} site"))
    if (draft := candidate.draft) and not candidate.is_scheduled:
        return Case(candidate, draft)
    if isinstance(article := candidate.article, LeftOut):
        return Case(candidate, _with_unused_date(draft or article, candidate, context))
    age = age_of(article, context)
    if draft:
        # Pelican publishes a scheduled story under `drafts/`. A preview shows drafts on purpose.
        if _is_public(article) and not context.site.public_url:
            draft = draft.adding(f"; its page is already public at {article.url}")
        return Case(candidate, draft, age)  # Its date tells when the sitemap will next change.
    if not (reason := age.outside_window):
        return Case(candidate, news_entry(candidate, article, age, context), age)
    if reason.verdict is Verdict.FUTURE and _is_public(article):
        reason = reason.adding("; its page is already public")
    return Case(candidate, _with_unused_date(reason, candidate, context), age)


def _with_unused_date(reason: LeftOut, candidate: Candidate, context: Context) -> LeftOut:
    """An editor who sees a fresh date on the page, or in the feed, will look for the story in the sitemap."""
    for value, clause in candidate.unused_dates:
        if not outside_window(published(value, context.zone), context):
            return reason.adding(f"; {clause}")._replace(recent=True)
    return reason


def _is_public(article: Article) -> bool:
    if any(reason.verdict is Verdict.PROTECTED for reason in article.left_out):
        return False
    return os.path.isfile(article.file) if article.file else bool(article.page)


def _resolve_duplicates(cases: list[Case]) -> list[Case]:
    """Leaves one entry for each URL. Two fresh stories at one URL are a mistake, so they draw a warning."""
    fresh = {case.candidate.source for case in cases if case.is_fresh}
    owners: dict[str, str] = {}
    resolved = []
    # An adapter says which source a page was built from. Where nothing says so, the newest story stays.
    for case in sorted(cases, key=_by_age):
        result, article = case.result, case.candidate.loaded
        if isinstance(result, Entry):
            keys = page_keys(result.loc)
            if owner := next(filter(None, map(owners.get, keys)), None):
                result = LeftOut(Verdict.DUPLICATE, f"{result.loc} belongs to {owner}", warns=True)
            else:
                owners |= dict.fromkeys(keys, case.candidate.source or result.loc)
        elif case.was(Verdict.DUPLICATE) and isinstance(article, Article) and article.page_source in fresh:
            result = result._replace(warns=True)
        resolved.append(Case(case.candidate, result, case.age))
    return resolved


def _by_age(case: Case) -> tuple[float, str]:
    instant = case.age.published.instant if case.age.published else 0
    return -instant, case.candidate.source


def _newest_first(entry: Entry) -> tuple[float, str]:
    return -entry.published.instant, entry.loc


def _plain_urls(expired: list[Expired], listed: list[Entry], context: Context) -> Entries:
    if context.options.keep_expired == "always":
        return _all_of(expired, listed, context)
    if context.options.keep_expired == "if_empty" and not listed:
        return _latest_of(expired, context)
    return {}


def _all_of(expired: list[Expired], listed: list[Entry], context: Context) -> Entries:
    found = {id(each): entry for each, _ in expired if (entry := _expired_entry(each, context))}
    taken, kept = {key for entry in listed for key in page_keys(entry.loc)}, {}
    for owner in sorted(found, key=lambda each: _newest_first(found[each])):
        if taken.isdisjoint(keys := page_keys(found[owner].loc)):
            taken |= keys
            kept[owner] = found[owner]
    return kept


def _latest_of(expired: list[Expired], context: Context) -> Entries:
    """Works back through the days, until no earlier day could hold a later article."""
    found: Entries = {}
    latest, tries = -math.inf, 0
    for candidate, day in sorted(expired, key=_by_day, reverse=True):
        if end_of(day) <= latest or (tries >= MAX_TRIES and not found):
            break
        if entry := _expired_entry(candidate, context):
            found[id(candidate)], latest = entry, max(latest, entry.published.instant)
        if candidate.loaded is not None:
            tries += 1
    best = min(found, key=lambda each: _newest_first(found[each]), default=None)
    return {best: found[best]} if best else {}


def _by_day(expired: Expired) -> tuple[date, str]:
    candidate, day = expired
    return day, candidate.source


def _expired_entry(candidate: Candidate, context: Context) -> Entry | None:
    if unwanted(candidate, context) or not isinstance(article := candidate.article, Article):
        return None
    age = age_of(article, context)
    has_expired = age.outside_window and age.outside_window.verdict is Verdict.EXPIRED
    return plain_entry(candidate, age, context) if has_expired else None


def _explain(case: Case, plain: Entries, context: Context) -> Explanation:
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
    detail = result.detail + _KEPT if id(candidate) in plain else result.detail
    return Explanation(candidate.source, result.verdict, detail, recent or warns, warns, waits)


def _explain_old(archive: list[Expired], plain: Entries, context: Context) -> Iterator[Explanation]:
    window_start = context.window.now - context.window.hours * HOUR
    for candidate, day in archive:
        days = int((window_start - end_of(day)) // (24 * HOUR))
        detail = f"at least {days} days past the window" if days > 1 else "past the window"
        kept = _KEPT if id(candidate) in plain else ""
        yield Explanation(candidate.source, Verdict.EXPIRED, detail + kept)


def _next_change(cases: list[Case], first_expiry: float, context: Context) -> float:
    """When the first listed story expires, or the first scheduled one that could be listed falls due."""
    soonest = first_expiry
    for candidate, _, age in cases:
        due = age.published.begins if age.published else math.inf
        if context.window.now < due < soonest and (candidate.draft or plain_entry(candidate, age, context)):
            soonest = due
    return soonest


def _unused_values(story: Candidate, context: Context) -> Iterator[str]:
    """A note for each value of a listed story that cannot be used. Its entry is right without them."""
    if not isinstance(article := story.article, Article):
        return
    try:
        correction(article, context)
    except BadDate as error:
        yield f"its date of correction is not used, because {error}"
    if article.image_as_written and not (article.image and context.lead_images.is_published(article.image)):
        yield f"its image {quoted(article.image_as_written)} is not in the output; correct the path"
    if context.options.structured_data:
        yield from unknown_type(article)


def _mistakes(
    candidates: list[Candidate], cases: list[Case], entries: list[Entry], context: Context
) -> Iterator[str]:
    """Warnings about the settings, where they seem not to do what the user meant."""
    yield from _include_matches_nothing(candidates, cases, context)
    yield from _exclude_nearly_matches(candidates, cases, context)
    sitemap_url = file_url(context.site.url, context.options.filename)
    # A site that also disallows its home page is a preview, and means to hide everything.
    if not context.robots_txt.allows(sitemap_url) and context.robots_txt.allows(context.site.url):
        yield f"robots.txt disallows {sitemap_url}, so Google will not read it; allow it there"
    folder = folder_of(sitemap_url)
    outside = (entry.loc for entry in entries if not entry.loc.startswith(folder))
    if above := next((loc for loc in outside if path_below(loc, folder) is None), None):
        fix = "move the sitemap up with filename, or submit it in Search Console"
        yield f"{above} is outside the sitemap's folder, so Google may ignore it; {fix}"


def _include_matches_nothing(
    candidates: list[Candidate], cases: list[Case], context: Context
) -> Iterator[str]:
    include = context.include
    if not include or not include.paths:
        return
    filtered = [case.candidate for case in cases if case.is_fresh and case.was(Verdict.FILTERED)]
    missed = next((each for each in filtered if not (context.exclude and context.exclude.match(each))), None)
    if missed and not _matches_any(include, candidates):
        paths = ", ".join(map(quoted, include.paths))
        yield (
            f"include matches no source of the site, so it leaves out {missed.source} and every other story; "
            f"correct its paths, {paths}, to match paths like that one"
        )


def _exclude_nearly_matches(
    candidates: list[Candidate], cases: list[Case], context: Context
) -> Iterator[str]:
    listed = [c.candidate for c in cases if isinstance(c.result, Entry) and not c.candidate.news_sitemap]
    for kind, texts in (context.options.exclude or {}).items():
        for rule in (FilterRule(kind, text) for text in texts):
            if not listed or not (meant := _likely_meant(rule, context.site.content_folder)):
                continue
            nearly = Filter({meant.kind: [meant.text]})
            story = next(filter(nearly.match, listed), None)
            if story and not _matches_any(Filter({kind: [rule.text]}), candidates):
                yield (
                    f"{story.source} is listed, because exclude.{rule} matches no article; "
                    f"to leave it out, exclude the {RULES[meant.kind]} {quoted(meant.text)} instead"
                )


def _likely_meant(rule: FilterRule, content_folder: str) -> FilterRule | None:
    """The rule that its author probably meant, if it turns out to match nothing."""
    if rule.kind in _OTHER_KIND:
        return FilterRule(_OTHER_KIND[rule.kind], rule.text)
    # The content folder may itself be in a folder, as in `site/content/partners/`.
    below = content_folder and re.fullmatch(rf"(?!!)(?:.*?/)??{re.escape(content_folder)}/(.+)", rule.text)
    return FilterRule("paths", below[1]) if below else None


def _matches_any(rules: Filter, candidates: list[Candidate]) -> bool:
    # Paths come first, because an adapter may have to load an article to tell its tags.
    return any(map(rules.match_path, candidates)) or any(map(rules.match, candidates))
