"""Writes the sitemap of a built site, and tells the user what was found where."""

from collections.abc import Iterator
from itertools import islice

from .. import NewsSitemapError, Site
from ..adapter import Report, run
from ..values.errors import BadValue
from ..values.text import quoted
from ..values.urls import same_page
from .articles import BuiltPage
from .facts import NEEDS, Facts, Undated
from .feed_entries import Feeds
from .folder import HOME
from .held_back import HeldBack
from .languages import language_of
from .site import BuiltSite

_SETTING_NAMES = {
    "url": "--site-url",
    "publication_name": "--publication-name",
    "language": "--language",
    "date_format": "",
}
_MAX_NAMED = 3


def write_sitemap(site: BuiltSite, nothing_scheduled: bool) -> Report:
    """Raises `NewsSitemapError`, and changes nothing, if no page is an article."""
    if not (newest := next(site.articles(site.newest_first), None)):
        raise NewsSitemapError("\n".join(_no_articles(site)))
    held_back = HeldBack(site)
    pages = [BuiltPage(source, site, held_back) for source in site.folder.pages if source != HOME]
    path = site.folder.path
    described = Site(
        site.url,
        folder=path,
        content_folder=path.resolve().name,
        nothing_scheduled=nothing_scheduled,
        setting_names=_SETTING_NAMES,
    )
    notes, warnings = run(pages, described, site.options)
    return Report(
        [_found(site, *newest), *site.feeds.notes, *notes], [*site.warnings, *warnings, *_wrong_address(site)]
    )


def _no_articles(site: BuiltSite) -> Iterator[str]:
    yield from site.warnings
    yield from site.feeds.notes or islice(_feeds_of_no_use(site.feeds), _MAX_NAMED)
    for source in site.sample(_MAX_NAMED):
        facts = site.facts(source)
        if isinstance(facts, BadValue):
            yield f"{source}: {facts}"
        elif isinstance(facts.published, Undated) and facts.published.reason != NEEDS:
            yield f"{source}: {facts.published.reason}"
    yield f"no page in {site.folder.path} is a dated article, so nothing was changed"
    yield "turn on the site's feed, name the feed with --feed, or have the theme write this in each story:"
    yield '<meta property="article:published_time" content="2026-03-10T08:00:00-03:00">'


def _feeds_of_no_use(feeds: Feeds) -> Iterator[str]:
    for file in feeds.files:
        entries = feeds.pages[file.source].values()
        if entries and not any(entry.any_date for entry in entries):
            yield f"the feed {file.source} gives no date for the pages that it lists; have it write a pubDate"
        elif not entries and file.feed.items:
            problem = f"no link in the feed {file.source} leads to a page of {feeds.roots[0]}"
            yield f"{problem}; its first is {quoted(file.feed.items[0].link)}"


def _found(site: BuiltSite, source: str, facts: Facts) -> str:
    """Each value that no flag gave. The name and the language are those of the newest article."""
    name = site.name_for(facts.name)
    values = [
        ("the address", site.url, site.address.where),
        ("the name", quoted(name.text), "" if site.options.publication_name else name.where),
        ("the language", *language_of(source, facts, site)),
    ]
    found = [f"{what} {value} in {where}" for what, value, where in values if where]
    feeds = [feed for feed, pages in site.feeds.pages.items() if pages]
    named = ", ".join(feeds[:_MAX_NAMED]) + " and other feeds" * (len(feeds) > _MAX_NAMED)
    return "found " + "; ".join([*found, f"stories in {named}" if feeds else "no feed that lists a page"])


def _wrong_address(site: BuiltSite) -> Iterator[str]:
    if site.address.where and site.address.is_placeholder:
        fix = "build the site with its own address, or give --site-url"
        yield f"{site.address.where} gives the placeholder {site.url}; {fix}"
    elsewhere = ""
    for source, facts in site.sample_of_articles():
        if not facts.page.canonicals or site.is_canonical(source, facts):
            return
        elsewhere = facts.page.canonicals[0]
    if elsewhere and same_page(elsewhere, site.url):
        yield "the articles' canonical links lead to the home page; have the theme give each story its own"
    elif elsewhere:
        yield f"the articles' canonical links lead elsewhere, like {elsewhere}; is --site-url right?"
