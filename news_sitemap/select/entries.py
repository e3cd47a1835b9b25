"""Judges one article: its age, whether Google may list it, and the values of its entry."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time, tzinfo
from pathlib import Path
from typing import NamedTuple

from ..model.article import Article, LeftOut, Site, Verdict
from ..model.candidate import Candidate
from ..model.filters import filter_of
from ..model.options import Options
from ..model.plan import Entry, News
from ..pages.document import Page
from ..pages.files import read_robots_txt
from ..pages.our_tags import PageFile
from ..pages.robots_meta import forbids_indexing, unavailable_after
from ..pages.robots_txt import RobotsTxt
from ..values.dates import HOUR, BadDate, Published, Window, duration, lacks_offset, published, read_date
from ..values.errors import BadValue, NewsSitemapError
from ..values.headlines import headline, publication_name
from ..values.languages import CHINESE, chinese_code, is_bare_chinese, is_language, language_code
from ..values.protocol import MAX_URL_LENGTH
from ..values.urls import absolute_url, as_served, host_of, is_loopback, path_below, same_page, url_in_site
from .held_back import KeepOut, page_of, why_unwanted
from .images import LeadImages

_ORDER = {verdict: rank for rank, verdict in enumerate(Verdict)}


class Context:
    """What every judgment of one build needs to know."""

    def __init__(self, site: Site, options: Options, window: Window, candidates: list[Candidate]) -> None:
        """`site.url` must be one that `site_root` returned."""
        self.site, self.options, self.window = site, options, window
        self.lead_images = LeadImages(site, candidates)
        self.is_preview = bool(site.public_url) or is_loopback(host_of(site.url))
        self.zone = options.zone or site.timezone
        # If the setting is not a language, as Material's `custom` is not, each page's own language serves.
        self.language, self.language_problem = options.language or site.language, ""
        try:
            language_code(self.language or "en")
        except BadValue as error:
            self.language, self.language_problem = None, str(error)
        self.include, self.exclude = filter_of(options.include), filter_of(options.exclude)
        self.keep_out = KeepOut(options, window)
        self.root_folder = Path(site.folder) if site.folder and site.is_at_root else None
        self.robots_txt = RobotsTxt()
        if self.root_folder:
            with suppress(BadValue):  # `write` reports a robots.txt that cannot be read.
                self.robots_txt = RobotsTxt(read_robots_txt(self.root_folder) or b"")


class Age(NamedTuple):
    published: Published | None = None  # For an unclear date that is old in every reading, the latest one.
    outside_window: LeftOut | None = None  # `expired` or `future`.
    bad_date: LeftOut | None = None
    needs_timezone: bool = False

    @property
    def has_expired(self) -> bool:
        return bool(self.outside_window and self.outside_window.verdict is Verdict.EXPIRED)


class Accepted(NamedTuple):
    """An article, its entry, and what its page told a crawler."""

    article: Article
    entry: Entry
    page: Page


def age_of(article: Article, context: Context) -> Age:
    zone = article.timezone or context.zone
    try:
        value = read_date(article.published, zone, context.options.date_format)
    except BadDate as error:
        return _unclear_age(error, zone, context)
    when = published(value, zone)
    needs_timezone = not zone and lacks_offset(value) and when.day >= context.window.first_day
    return Age(when, outside_window(when, context), needs_timezone=needs_timezone)


def outside_window(when: Published, context: Context) -> LeftOut | None:
    if (wait := context.window.until(when)) > 0:
        return LeftOut(Verdict.FUTURE, f"dated {when.w3c}, {duration(wait)} from now")
    if (overdue := context.window.overdue(when)) > 0:
        return LeftOut(Verdict.EXPIRED, f"{duration(overdue)} past the window")
    return None


def _unclear_age(error: BadDate, zone: tzinfo | None, context: Context) -> Age:
    """An unclear date is a warning only while one of its readings would make the story news."""
    window = context.window
    spans = [
        (published(first, zone), published(datetime.combine(last, time.max), zone))
        for first, last in error.spans
    ]
    detail = str(error)
    if len(spans) > 1 and (option := context.site.setting_name("date_format")):
        detail += f", or set {option}"
    current = [first for first, last in spans if window.overdue(last) <= 0]
    if spans and not current:
        _, latest = spans[-1]
        return Age(latest, outside_window(latest, context), LeftOut(Verdict.BAD_DATE, detail))
    could_be_news = not spans or any(window.until(first) <= 0 for first in current)
    return Age(bad_date=LeftOut(Verdict.BAD_DATE, detail, warns=could_be_news))


def plain_entry(
    candidate: Candidate, article: Article, age: Age, context: Context, file: PageFile | None = None
) -> Accepted | LeftOut:
    """The article's URL with no news tags, whatever its age. `file` is from `open_page`."""
    reasons = [*article.left_out, *_editors_reasons(candidate, article, context)]
    if reasons and _ORDER[_earliest(reasons).verdict] <= _ORDER[Verdict.PROTECTED]:
        return _earliest(reasons)  # Nothing in the page could come before this, so the page is not read.
    if not (url := _url_of(article, context)):
        return LeftOut(Verdict.NO_PAGE, "it has no web address")
    if why := context.keep_out.why(candidate):
        # `write` gives its page the tag, or warns that it cannot.
        no_tag = "" if candidate.page_files else ", but it has no known page to give the tag to"
        return LeftOut(Verdict.NOINDEX, why + no_tag)
    try:
        page = page_of(article, url, file)
    except BadValue as error:
        page, was_built = None, os.path.isfile(article.file)
        detail = str(error) if was_built else f"the build wrote no page for it at {url}"
        reasons.append(LeftOut(Verdict.NO_PAGE, detail, warns=was_built))
    loc = as_served(url, [_in_preview(each, context) for each in page.canonicals], page.file) if page else url
    by_author = list(_authors_reasons(article, loc, context))
    in_page = list(_page_reasons(page, url, context)) if page else []
    reasons += [*_address_reasons(article, loc, context), *by_author, *in_page]
    if age.published and not reasons:
        entry = Entry(loc, age.published, _lastmod(article, age.published, context), None)
        return Accepted(article, entry, page or Page())
    reason = _earliest([*reasons, age.bad_date] if age.bad_date and not age.published else reasons)
    # Google reads only the page, so `noindex` or a canonical URL in front matter does nothing by itself.
    needs_the_theme = reason.verdict is Verdict.NOINDEX or reason in by_author
    if page and needs_the_theme and reason.verdict not in (each.verdict for each in in_page):
        return reason.adding(", but its page does not say so, so Google can still index it")
    return reason


def _url_of(article: Article, context: Context) -> str | None:
    """A sitemap's URLs must have the sitemap's own scheme."""
    url = absolute_url(article.url, context.site.url)
    return url and context.site.url.partition(":")[0] + url[url.index(":") :]


def open_page(article: Article, context: Context) -> PageFile | None:
    """The article's page, for work that needs its whole head. If it cannot be read, its verdict says so."""
    try:
        return PageFile(article.file, _url_of(article, context) or context.site.url) if article.file else None
    except BadValue:
        return None


def news_entry(
    candidate: Candidate, article: Article, age: Age, context: Context, file: PageFile | None = None
) -> Accepted | LeftOut:
    """The entry that it would have if it were fresh. A fault of the whole site raises `NewsSitemapError`."""
    if isinstance(plain := plain_entry(candidate, article, age, context, file), LeftOut):
        return plain
    if isinstance(news := _news(candidate, article, plain.page, context), LeftOut):
        return news
    if not news.name:
        raise _unstated(candidate, "name for Google News", "publication_name", context)
    if context.options.images:
        news = news._replace(image=context.lead_images.of(article, file))
    return plain._replace(entry=plain.entry._replace(news=news))


def _news(candidate: Candidate, article: Article, page: Page, context: Context) -> News | LeftOut:
    """The values of its entry, but for the image. The name is empty if the site has none."""
    written = "" if article.title is None else str(article.title)
    language = article.language or context.language or _page_language(candidate, page, context)
    try:
        code = language_code(language)
    except BadValue as error:
        return LeftOut(Verdict.BAD_LANGUAGE, str(error), warns=True)
    site_name = article.site_name or context.site.name
    name = context.options.name_in(language, site_name)
    if code in CHINESE and is_bare_chinese(language):
        code = chinese_code(written, (context.options.language, context.site.language))
        name = context.options.name_in(code, name)
    try:
        title = headline(written, dict.fromkeys((site_name, publication_name(site_name), name)))
    except BadValue as error:
        return LeftOut(Verdict.BAD_TITLE, str(error), warns=True)
    return News(name, code, title, None)


def verdict_alone(candidate: Candidate, article: Article, context: Context) -> Verdict:
    """The verdict that it gets if no other article has its URL, whatever the publication is called.

    Unlike a build's, this is `expired` only if nothing else keeps the article out.
    """
    age = age_of(article, context)
    if isinstance(plain := plain_entry(candidate, article, age, context), LeftOut):
        return plain.verdict
    reason = age.outside_window or _news(candidate, article, plain.page, context)
    return reason.verdict if isinstance(reason, LeftOut) else Verdict.LISTED


def next_change_of(listed: Accepted, context: Context) -> float:
    """When a listed article expires, a rule withdraws it, or a correction that is dated ahead falls due."""
    article, first = listed.article, listed.entry.published
    changes = [first.instant + context.window.hours * HOUR]
    changes += [unavailable_after(rules) for _, rules in (*article.robots, *listed.page.robots)]
    if (corrected := _later_correction(article, first, context)) and context.window.until(corrected) > 0:
        changes.append(corrected.begins)
    return min(changes)


def _lastmod(article: Article, first: Published, context: Context) -> str | None:
    corrected = _later_correction(article, first, context)
    return corrected.w3c if corrected and context.window.until(corrected) <= 0 else None


def _later_correction(article: Article, first: Published, context: Context) -> Published | None:
    try:
        corrected = correction(article, context)
    except BadDate:
        return None  # The entry is right without it, and a listed article gets a note.
    return corrected if corrected and corrected.instant > first.instant else None


def correction(article: Article, context: Context) -> Published | None:
    """The date of the article's last correction, if it states one. Raises `BadDate`."""
    if article.updated is None:
        return None
    zone = article.timezone or context.zone
    return published(read_date(article.updated, zone, context.options.date_format), zone)


def _page_language(candidate: Candidate, page: Page, context: Context) -> str:
    """The page's `<html lang>`, for a site that has no usable language of its own."""
    language = page.language
    if context.language_problem and not is_language(language):
        fix = f"correct it, or set {context.site.setting_name('language')}"
        raise NewsSitemapError(f"the site's language cannot be used ({fix}): {context.language_problem}")
    if not language:
        raise _unstated(candidate, "language", "language", context)
    return language


def _unstated(candidate: Candidate, what: str, option: str, context: Context) -> NewsSitemapError:
    setting = context.site.setting_name(option)
    return NewsSitemapError(f"{candidate.source}: the site states no {what}; set {setting}")


def _editors_reasons(candidate: Candidate, article: Article, context: Context) -> Iterator[LeftOut]:
    if reason := why_unwanted(candidate, context.include, context.exclude):
        yield reason
    if article.not_news and not context.include and not candidate.filing.opts_in:
        yield LeftOut(Verdict.FILTERED, article.not_news)


def _earliest(reasons: list[LeftOut]) -> LeftOut:
    """The reason that decides the verdict."""
    return min(reasons, key=lambda reason: _ORDER[reason.verdict])


def _authors_reasons(article: Article, loc: str, context: Context) -> Iterator[LeftOut]:
    for crawler, rules in article.robots:
        if forbids_indexing(rules, context.window.now):
            yield LeftOut(Verdict.NOINDEX, f"{crawler}: {rules}")
    for text in article.canonicals:
        # An author may write it from the page, from the site's root, or from the host name on.
        readings = [absolute_url(text, loc)]
        if "//" not in text:
            readings += [absolute_url("//" + text, loc), url_in_site(text, context.site.url)]
        targets = [target for target in readings if target]
        if targets and not any(same_page(_in_preview(target, context), loc) for target in targets):
            yield LeftOut(Verdict.CANONICAL_ELSEWHERE, f"its front matter names {targets[0]} as canonical")


def _page_reasons(page: Page, url: str, context: Context) -> Iterator[LeftOut]:
    if page.encrypted:
        yield LeftOut(Verdict.PROTECTED, "the page is encrypted")
    if tag := page.noindex(context.window.now):
        yield LeftOut(Verdict.NOINDEX, tag)
    for how, target in page.pointers():
        if not same_page(_in_preview(target, context), url):
            yield LeftOut(Verdict.CANONICAL_ELSEWHERE, f"{how} {target}")
    if page.is_amp and not page.canonicals:
        yield LeftOut(Verdict.DUPLICATE, "an AMP copy")


def _address_reasons(article: Article, loc: str, context: Context) -> Iterator[LeftOut]:
    root = context.site.url
    # A page that this build wrote may be above the site's folder, as in a subsite for another language.
    is_here = host_of(loc) == host_of(root) if article.page else path_below(loc, root) is not None
    if not is_here:
        yield LeftOut(Verdict.CANONICAL_ELSEWHERE, f"{loc} is on another site")
    if len(loc) > MAX_URL_LENGTH:
        yield LeftOut(Verdict.NO_PAGE, f"its URL is over {MAX_URL_LENGTH:,} characters", warns=True)
    if not context.robots_txt.allows(loc):
        yield LeftOut(Verdict.BLOCKED, f"robots.txt disallows {loc} for Googlebot-News")
    if article.page_source:
        yield LeftOut(Verdict.DUPLICATE, f"the page at {loc} was built from {article.page_source}")


def _in_preview(url: str, context: Context) -> str:
    """Moves a URL from the public host to the preview's, so that a preview gives a real build's verdicts."""
    public = context.site.public_url
    if public and host_of(url) == host_of(public):
        return url.replace(host_of(public), host_of(context.site.url), 1)
    return url
