"""Describes a built site's pages to the core, writes its sitemap, and tells the user what was found where."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from pathlib import Path

from .. import Article, NewsSitemapError, Site
from ..adapter import Candidate, LeftOut, Report, Verdict, read_clock, run
from ..pages.files import HOME
from ..pages.site import DRAFT, LISTING
from ..values.dates import HOUR
from ..values.errors import BadValue
from ..values.languages import is_language
from ..values.text import quoted, some_of
from ..values.urls import same_page
from .address import is_placeholder
from .dates import instant
from .held_back import HeldBack, parent
from .site import NEEDS, TO_LIST_IT, BuiltSite, Story, Undated

_SETTING_NAMES = {
    "url": "--site-url",
    "publication_name": "--publication-name",
    "language": "--language",
    "date_format": "",
}
_MAX_NAMED = 3
_MAX_LISTED = 10


class BuiltPage(Candidate):
    news_sitemap = None  # A built page has no front matter, so the core need not load it to ask.

    def __init__(self, source: str, site: BuiltSite, held_back: HeldBack) -> None:
        self.source, self._site, self._held_back = source, site, held_back
        if day := site.day(source):
            self.days = (day,)

    def load(self) -> Article | LeftOut:
        site, source = self._site, self.source
        what = site.no_story(source)
        # A story may have the address of a listing or a draft. A feed that lists it is the only sign of that.
        if what and not (what in (LISTING, DRAFT) and source in site.days):
            self.unused_dates = [(value, f"{where} lists it") for value, where in self._in_feeds().items()]
            return LeftOut(Verdict.DRAFT if what == DRAFT else Verdict.UNDATED, f"it is {what}")
        if source not in site.days:
            return LeftOut(Verdict.UNDATED, NEEDS)
        if isinstance(story := site.story(source), BadValue):
            return LeftOut(Verdict.NO_PAGE, str(story), warns=True)
        self.unused_dates = list(self._unused_dates(story))
        if isinstance(story, Undated):
            return LeftOut(Verdict.UNDATED, story.reason)
        left_out = []
        if other := self._held_back.other_site(source):
            left_out.append(LeftOut(Verdict.FILTERED, f"{other} is another site, with its own news sitemap"))
        if original := self._held_back.original(story):
            left_out.append(LeftOut(Verdict.DUPLICATE, f"an untranslated copy of {original}"))
        sign = self._held_back.reason(story)
        # A feed does not tell a tag from a category, so its words count as both.
        terms = [term for entry in site.entries(source) for term in entry.item.categories]
        return Article(
            url=site.files.url(source, site.url),
            title=story.facts.headline,
            published=story.published,
            language=site.language(story).text or None,
            tags=story.facts.tags + terms,
            categories=story.facts.categories + terms,
            updated=site.updated(story),
            image=story.facts.image,
            source=source,
            page=story.facts.page,
            left_out=left_out,
            not_news=sign and f"{sign}; {TO_LIST_IT}",
            site_name=site.name(story.facts.name).text,
        )

    def _in_feeds(self) -> dict[date, str]:
        entries = reversed(self._site.entries(self.source))
        return {each.any_date: f"the feed {each.file.source}" for each in entries if each.any_date}

    def _unused_dates(self, story: Story | Undated) -> Iterator[tuple[date, str]]:
        """Each date that the page is given but does not get, with the clause that tells the user so."""
        facts = story.facts
        given = dict.fromkeys(facts.dates + facts.weak_dates, "the page")
        if isinstance(story, Undated):
            if facts.has_broken_json_ld:  # Then only the glance has seen the date.
                given |= dict.fromkeys(self.days, "its JSON-LD")
            given |= dict.fromkeys(facts.doubtful_dates, "the page")
        given |= {value: where for value, where in self._in_feeds().items() if value not in given}
        instead = ""
        if isinstance(story, Story) and isinstance(chosen := story.published, date):
            nearest = min(given, key=lambda value: abs(instant(value) - instant(chosen)))
            instead = f", but {given.pop(nearest)} gives {chosen.isoformat()}, which counts"
        for value, where in given.items():
            yield value, f"{where} gives {value.isoformat()}{instead}"


def write_sitemap(site: BuiltSite, folder: Path, nothing_scheduled: bool) -> Report:
    """Raises `NewsSitemapError`, and changes nothing, if the site has no article, name or language."""
    pages = [source for source in site.files.pages if source != HOME]
    if not (newest := next(site.stories(chain(site.newest_first, site.days)), None)):
        raise NewsSitemapError("\n".join(_no_articles(site, folder)))
    if unstated := list(_unstated(site, newest)):
        raise NewsSitemapError("\n".join([*site.warnings, *unstated]))
    held_back, now = HeldBack(site), read_clock().timestamp()
    unbuilt = [(instant(each.any_date), each.item.links[0]) for each in site.feeds.dead if each.any_date]
    described = Site(
        site.url,
        folder=folder,
        content_folder=folder.resolve().name,
        nothing_scheduled=nothing_scheduled and not any(when > now for when, _ in unbuilt),
        setting_names=_SETTING_NAMES,
    )
    notes, warnings = run([BuiltPage(source, site, held_back) for source in pages], described, site.options)
    # The page of a dead link may be there under another address, and then nothing else would name it.
    fresh = [quoted(link) for when, link in unbuilt if now - when <= site.options.max_age_hours * HOUR]
    if links := some_of(list(dict.fromkeys(fresh)), _MAX_LISTED):
        notes.insert(0, f"fresh links in feeds lead to no HTML page, or to a part of one: {links}")
    return Report([_found(site, newest), *notes], [*site.warnings, *warnings, *_wrong_address(site)])


def _no_articles(site: BuiltSite, folder: Path) -> Iterator[str]:
    yield from site.warnings
    yield from islice(_feeds_of_no_use(site), _MAX_NAMED)
    for source in site.newest_first[:_MAX_NAMED]:
        if isinstance(story := site.story(source), BadValue):
            yield f"{source}: {story}"
        elif isinstance(story, Undated) and story.reason != NEEDS:
            yield f"{source}: {story.reason}"
    yield f"no page in {folder} is a dated article, so nothing was changed"
    yield "turn on the site's RSS or Atom feed (a JSON feed is not read), or name that feed with --feed,"
    yield "or have the theme write this in each story:"
    yield '<meta property="article:published_time" content="2026-03-10T08:00:00-03:00">'


def _feeds_of_no_use(site: BuiltSite) -> Iterator[str]:
    for file in site.feeds.all:
        entries = site.feeds.pages[file.source].values()
        links = [link for item in file.feed.items[:1] for link in item.links]
        if entries and not any(entry.any_date for entry in entries):
            yield f"the feed {file.source} gives no date for the pages that it lists; have it write a pubDate"
        elif links and not entries:
            problem = f"no link in the feed {file.source} leads to a page of {site.url}"
            yield f"{problem}; its first is {quoted(links[0])}"


def _unstated(site: BuiltSite, newest: Story) -> Iterator[str]:
    """The core asks for these only of a fresh story, and a quiet week must not hide that they are missing."""

    def stories() -> Iterator[Story]:
        return chain([newest], site.stories(site.sample()))

    def has_name(story: Story) -> bool:
        return bool(site.options.name_in(site.language(story).text, site.name(story.facts.name).text))

    if not any(is_language(site.language(story).text) for story in stories()):
        yield "the site states no language that can be used; set --language"
    if not any(map(has_name, stories())):
        yield "the site states no name for Google News; set --publication-name"


def _found(site: BuiltSite, newest: Story) -> str:
    """Each value that no flag gave. The name and the language are those of the newest article."""
    name, language = site.name(newest.facts.name), site.language(newest)
    values = [
        ("the address", site.url, site.address.where),
        ("the name", quoted(name.text), "" if site.options.publication_name else name.where),
        ("the language", language.text, language.where),
    ]
    found = [f"{what} {value} in {where}" for what, value, where in values if where]
    feeds = [feed for feed, pages in site.feeds.pages.items() if pages]
    last = f"stories in {some_of(feeds, _MAX_NAMED)}" if feeds else _without_a_feed(site)
    return "found " + "; ".join([*found, last])


def _without_a_feed(site: BuiltSite) -> str:
    """No feed tells stories from other dated pages, such as events, so the user is shown where they are."""
    by_folder: dict[str, list[str]] = {}
    for source in site.newest_first:
        top = parent(source).partition("/")[0]
        by_folder.setdefault(f"{top}/" if top else "the top of the site", []).append(source)
    folders = [folder for folder, sources in by_folder.items() if any(site.stories(sources))]
    advice = "if only some of them are news, give --include-path"
    return f"no feed that lists a page, and articles in {some_of(folders, _MAX_LISTED)} ({advice})"


def _wrong_address(site: BuiltSite) -> Iterator[str]:
    if site.address.where and is_placeholder(site.url):
        fix = "build the site with its own address, or give --site-url"
        yield f"{site.address.where} gives the placeholder {site.url}; {fix}"
    elsewhere = ""
    for story in site.stories(site.sample()):
        if not story.facts.page.canonicals or site.is_canonical(story):
            return
        elsewhere = story.facts.page.canonicals[0]
    if elsewhere and same_page(elsewhere, site.url):
        yield "the articles' canonical links lead to the home page; have the theme give each story its own"
    elif elsewhere:
        yield f"the articles' canonical links lead elsewhere, like {elsewhere}; is --site-url right?"
