"""Writes a built site's sitemap, and tells the user what was found where."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from .. import Article, NewsSitemapError, Options, Site
from ..adapter import LeftOut, Report, Verdict, read_clock, run
from ..pages.metadata import Stated
from ..values.errors import BadValue
from ..values.headlines import publication_name
from ..values.languages import is_language
from ..values.text import quoted, some_of
from ..values.urls import same_page
from .address import doubts_about
from .dates import instant
from .facts import DatedPage, Undated
from .folder import Folder
from .listed import Listed
from .not_news import NotNews, parent
from .site import NEEDS, BuiltSite, Progress

_SETTING_NAMES = {
    "url": "--site-url",
    "publication_name": "--publication-name",
    "language": "--language",
    "date_format": "",
}
_MAX_NAMED = 3
_MAX_LISTED = 10


def write_from_pages(
    folder: Path,
    site_url: str | None,
    feeds: Sequence[str],
    options: Options,
    nothing_scheduled: bool,
    progress: Progress,
) -> Report:
    """Raises `NewsSitemapError`, and changes nothing, if the site has no article, name or language."""
    files = Folder(folder)
    if not options.enabled:  # This removes the sitemap of an earlier build.
        return run([], Site(site_url or "", folder=folder), options)
    site = BuiltSite(files, site_url, list(map(files.given_feed, feeds)), options, progress)
    if not (newest := next(site.dated_pages(chain(site.newest_first, site.days)), None)):
        raise NewsSitemapError("\n".join(_no_articles(site, folder)))
    if unstated := list(_unstated(site, newest)):
        raise NewsSitemapError("\n".join([*site.warnings, *unstated]))
    now = read_clock()
    described = Site(
        site.url,
        language=site.home.language or None,  # It tells the script of a page that says only `zh`.
        folder=folder,
        content_folder=folder.resolve().name,
        nothing_scheduled=nothing_scheduled,
        setting_names=_SETTING_NAMES,
    )
    not_news = NotNews(site, now.timestamp())
    listed = Listed(site, not_news, described, now)
    notes, warnings = run([*listed.candidates.values(), *_scheduled(site, now)], described, site.options)
    found = _found(site, listed, next(site.dated_pages(listed.paths), newest))
    about_lists = [*_stale_sitemaps(listed, not_news), *_listed_against_the_site(site, listed, not_news)]
    return Report(
        [found, *_fresh_dead_links(site, now), *about_lists, *notes],
        [*site.warnings, *warnings, *_wrong_address(site)],
    )


def _scheduled(site: BuiltSite, now: datetime) -> Iterator[Article]:
    """A feed may already list a story whose page is held back until its date."""
    no_page = [LeftOut(Verdict.NO_PAGE, "a feed lists it, but it has no page")]
    ahead = {each.item.links[0]: each.any_date for each in site.feeds.dead}
    for link, when in ahead.items():
        if when and instant(when) > now.timestamp():
            yield Article(link, "", when, source=link, left_out=no_page)


def _fresh_dead_links(site: BuiltSite, now: datetime) -> Iterator[str]:
    """The page of a dead link may be there under another address, and then nothing else would name it."""
    dated = ((each.item.links[0], instant(each.any_date)) for each in site.feeds.dead if each.any_date)
    window = site.options.window(now)
    fresh = [quoted(link) for link, when in dated if window.start <= when <= window.now]
    if links := some_of(list(dict.fromkeys(fresh)), _MAX_LISTED):
        yield f"fresh links in feeds lead to no HTML page, or to a part of one: {links}"


def _stale_sitemaps(listed: Listed, not_news: NotNews) -> Iterator[str]:
    """The editor may have meant to hide the newest story, and only the next one will show that."""
    missing = defaultdict(list)
    for path in listed.paths:
        if sitemap := not_news.stale_sitemap(path):
            missing[sitemap].append(path)
    for sitemap, paths in missing.items():
        yield (
            f"{sitemap} leaves out {some_of(paths, _MAX_LISTED)}, but has no later story and may be stale, "
            "so that does not count; to leave a page out of the news sitemap too, give --exclude-path"
        )


def _listed_against_the_site(site: BuiltSite, listed: Listed, not_news: NotNews) -> Iterator[str]:
    pages = site.dated_pages(listed.paths if site.options.include else ())
    if hidden := [f"{page.path} ({why})" for page in pages if (why := not_news.why_hidden(page))]:
        named = some_of(hidden, _MAX_LISTED)
        yield f"listed only because include asks for it: {named}; to leave a page out, give --exclude-path"


def _no_articles(site: BuiltSite, folder: Path) -> Iterator[str]:
    yield from site.warnings
    yield from islice(_feeds_of_no_use(site), _MAX_NAMED)
    for path in site.newest_first[:_MAX_NAMED]:
        if isinstance(page := site.dated(path), BadValue):
            yield f"{path}: {page}"
        elif isinstance(page, Undated) and page.reason != NEEDS:
            yield f"{path}: {page.reason}"
    yield f"no page in {folder} is a dated article, so nothing was changed"
    yield "turn on the site's RSS or Atom feed (a JSON feed is not read), or name that feed with --feed,"
    yield "or have the theme write this in each story:"
    yield '<meta property="article:published_time" content="2026-03-10T08:00:00-03:00">'


def _feeds_of_no_use(site: BuiltSite) -> Iterator[str]:
    for file in site.feeds.all:
        entries = site.feeds.pages[file.path].values()
        links = [link for item in file.feed.items[:1] for link in item.links]
        if entries and not any(entry.any_date for entry in entries):
            yield f"the feed {file.path} gives no date for the pages that it lists; have it write a pubDate"
        elif links and not entries:
            problem = f"no link in the feed {file.path} leads to a page of {site.url}"
            yield f"{problem}; its first is {quoted(links[0])}"


def _unstated(site: BuiltSite, newest: DatedPage) -> Iterator[str]:
    """The core asks for these only of a fresh story, and a quiet week must not hide that they are missing."""

    def usual() -> Iterator[DatedPage]:
        return chain([newest], site.dated_pages(site.sample()))

    names = ((site.language(page).text, site.names.of_page(page.facts.name).text) for page in usual())
    if not any(is_language(site.language(page).text) for page in usual()):
        yield "the site states no language that can be used; set --language"
    if not any(site.options.name_in(language, name) for language, name in names):
        yield "the site states no name for Google News; set --publication-name"


def _found(site: BuiltSite, listed: Listed, newest: DatedPage) -> str:
    """Each value that no flag gave. The name and the language are those of the newest article."""
    language = site.language(newest)
    name = Stated() if site.options.name_in(language.text, "") else listed.name(newest)
    values = [
        ("the address", site.url, site.address.where),
        ("the name", quoted(publication_name(name.text)), name.where),
        ("the language", language.text, language.where),
    ]
    found = [f"{what} {value} in {where}" for what, value, where in values if where]
    feeds = [feed for feed, pages in site.feeds.pages.items() if pages]
    last = f"stories in {some_of(feeds, _MAX_NAMED)}" if feeds else _without_a_feed(site)
    return "found " + "; ".join([*found, last])


def _without_a_feed(site: BuiltSite) -> str:
    """No feed tells stories from other dated pages, such as events, so the user is shown where they are."""
    by_folder: dict[str, list[str]] = {}
    for path in site.newest_first:
        top = parent(path).partition("/")[0]
        by_folder.setdefault(f"{top}/" if top else "the top of the site", []).append(path)
    folders = [folder for folder, paths in by_folder.items() if any(site.dated_pages(paths))]
    advice = "if only some of them are news, give --include-path"
    return f"no feed that lists a page, and articles in {some_of(folders, _MAX_LISTED)} ({advice})"


def _wrong_address(site: BuiltSite) -> Iterator[str]:
    if site.address.where:
        yield from doubts_about(site.address, site.files)
    elsewhere = ""
    for page in site.dated_pages(site.sample()):
        if not page.facts.for_crawlers.canonicals or site.is_canonical(page):
            return
        elsewhere = page.facts.for_crawlers.canonicals[0]
    if elsewhere and same_page(elsewhere, site.url):
        yield "the articles' canonical links lead to the home page; have the theme give each story its own"
    elif elsewhere:
        yield f"the articles' canonical links lead elsewhere, like {elsewhere}; is --site-url right?"
