"""Judges the articles together: which keeps a URL, which stay as plain URLs, and what looks mistaken."""

import math
import os
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from ..model.article import Article, Candidate, LeftOut, Verdict
from ..model.options import RULES, Filter, FilterRule
from ..model.plan import Entry
from ..values.dates import end_of, published
from ..values.text import quoted
from ..values.urls import file_url, folder_of, page_keys, path_below
from .entries import Age, Context, age_of, news_entry, outside_window, plain_entry, unwanted

# In a quiet week, the search for a URL to keep stops after loading so many articles. Otherwise a site
# whose pages are all hidden from Google, as a preview's are, would read its whole archive on every build.
MAX_TRIES = 500
_OTHER_KIND = {"tags": "categories", "categories": "tags"}

Expired = dict[Candidate, date]  # The latest day that each could be dated.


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


def judge(candidate: Candidate, context: Context) -> Case:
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


def resolve_duplicates(cases: list[Case]) -> list[Case]:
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


def newest_first(entry: Entry) -> tuple[float, str]:
    return -entry.published.instant, entry.loc


def plain_urls(expired: Expired, listed: list[Entry], context: Context) -> dict[Candidate, Entry]:
    if context.options.keep_expired == "always":
        return _all_of(expired, listed, context)
    if context.options.keep_expired == "if_empty" and not listed:
        return _latest_of(expired, context)
    return {}


def _all_of(expired: Expired, listed: list[Entry], context: Context) -> dict[Candidate, Entry]:
    found = {candidate: entry for candidate in expired if (entry := _expired_entry(candidate, context))}
    taken, kept = {key for entry in listed for key in page_keys(entry.loc)}, {}
    for candidate in sorted(found, key=lambda each: newest_first(found[each])):
        if taken.isdisjoint(keys := page_keys(found[candidate].loc)):
            taken |= keys
            kept[candidate] = found[candidate]
    return kept


def _latest_of(expired: Expired, context: Context) -> dict[Candidate, Entry]:
    """Works back through the days, until no earlier day could hold a later article."""
    found: dict[Candidate, Entry] = {}
    latest, tries = -math.inf, 0
    for candidate in sorted(expired, key=lambda each: (expired[each], each.source), reverse=True):
        if end_of(expired[candidate]) <= latest or (tries >= MAX_TRIES and not found):
            break
        if entry := _expired_entry(candidate, context):
            found[candidate], latest = entry, max(latest, entry.published.instant)
        if candidate.loaded is not None:
            tries += 1
    best = min(found, key=lambda each: newest_first(found[each]), default=None)
    return {best: found[best]} if best else {}


def _expired_entry(candidate: Candidate, context: Context) -> Entry | None:
    if unwanted(candidate, context) or not isinstance(article := candidate.article, Article):
        return None
    age = age_of(article, context)
    has_expired = age.outside_window and age.outside_window.verdict is Verdict.EXPIRED
    return plain_entry(candidate, age, context) if has_expired else None


def mistakes(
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
