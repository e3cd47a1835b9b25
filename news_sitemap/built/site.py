"""A built site as a whole: its address and its feeds, and the date and the language of each page.

A page is parsed only when something about it is asked for.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property
from math import ceil

from .. import NewsSitemapError, Options
from ..pages.files import HOME, Files
from ..pages.metadata import Metadata, Stated
from ..pages.site import LISTING, FeedEntry, Feeds, find_feeds, never_news, read_home
from ..values.dates import without_time
from ..values.errors import BadValue
from ..values.languages import language_tag
from ..values.text import is_in_another_script
from ..values.urls import same_page
from .address import find_address
from .build_times import BuildTimes
from .dates import UNKNOWN_DAY, choose_date, glance, most_precise
from .facts import DatedPage, Facts, Undated
from .names import Names

Progress = Callable[[list[str]], Iterable[str]]
NEEDS = "no feed lists it with a date, and it has no article:published_time and no Article's datePublished"
TO_LIST_IT = "to list it too, give include rules that match it and all your other stories"
_SAMPLE = 24
_FEW = 5


class BuiltSite:
    def __init__(
        self, files: Files, url: str | None, feeds: Sequence[str], options: Options, progress: Progress = iter
    ) -> None:
        """`feeds` are paths. Raises `NewsSitemapError` if the site's address cannot be found."""
        self.files, self.options, self._progress = files, options, progress
        self.home = read_home(files)
        found, self.warnings = find_feeds(files, self.home, feeds)
        try:
            self.address = Stated(url) if url else find_address(files, self.home, found, options.filename)
        except NewsSitemapError as error:  # A broken feed may be the cause.
            raise NewsSitemapError("\n".join([*self.warnings, str(error)])) from None
        self.url = self.address.text
        self.feeds = Feeds(found, files, self.url, options.zone)
        self.warnings += self.feeds.warnings
        self.names = Names(self.home, self.feeds, self._some_titles(), options.publication_name)
        self._build_times = BuildTimes(files, self.feeds, self.facts)
        self._facts: dict[str, Facts | BadValue] = {}

    def path_at(self, url: str) -> str | None:
        return self.files.find_url(url, self.feeds.roots)

    def entries(self, path: str) -> list[FeedEntry]:
        return self.feeds.entries.get(path, [])

    def no_article(self, path: str) -> str:
        """What the page is, such as "a listing", if its place in the site shows that it is no story."""
        return LISTING if self.feeds.is_listing(path) else never_news(path)

    @cached_property
    def days(self) -> dict[str, date]:
        """Each page that may have a date, with the latest day that it could be dated."""
        pages = [path for path in self.files.pages if self.entries(path) or not self.no_article(path)]
        return {path: day for path in self._progress(pages) if (day := self._glance(path))}

    def day(self, path: str) -> date | None:
        """None if it is not known without parsing the page."""
        day = self.days.get(path)
        return None if day == UNKNOWN_DAY else day

    def _glance(self, path: str) -> date | None:
        in_feeds = [without_time(entry.any_date) for entry in self.entries(path) if entry.any_date]
        try:
            in_page = glance(self.files.read(path), bool(in_feeds))
        except BadValue:
            return UNKNOWN_DAY  # Loading the page will report the cause.
        if not in_feeds:
            return in_page
        # A time in the page may move the feed's date by up to a day.
        latest = min(max(in_feeds), date.max - timedelta(1)) + timedelta(1)
        return max(latest, in_page or latest)

    def facts(self, path: str) -> Facts | BadValue:
        """The error, if the page cannot be read."""
        if path not in self._facts:
            try:
                metadata = Metadata(self.files.document(path, self.url), self.options.zone)
                self._facts[path] = Facts(metadata, self.names.headline(metadata, self.entries(path)))
            except BadValue as error:
                self._facts[path] = BadValue(str(error))  # Its traceback would keep the page in memory.
        return self._facts[path]

    def dated(self, path: str) -> DatedPage | Undated | BadValue:
        """A feed or metadata can date a page. Its own `<time>` can only if it is marked as an article."""
        if isinstance(facts := self.facts(path), BadValue):
            return facts
        # Material prints the author's own date. Its feed may give the time of a commit or a build instead.
        listed = [] if facts.is_post and facts.dates else self.entries(path)
        if not listed and self._build_times.is_jekylls(path, facts):
            return Undated(facts, "its date is the time of Jekyll's build; give it a date of its own")
        entries = [entry for entry in listed if not self._build_times.is_in_feed(path, entry.any_date)]
        chosen = choose_date(facts.dates, facts.weak_dates, entries, has_zone=bool(self.options.zone))
        if value := chosen or facts.bad_date:
            return DatedPage(path, facts, value)
        # With `include`, the user has said which pages are stories.
        if facts.weak_dates and (facts.is_article or self.options.include):
            return DatedPage(path, facts, most_precise(facts.weak_dates))
        if len(entries) < len(listed):
            return Undated(facts, "it shares its time with other undated pages, so that is a build's")
        if facts.weak_dates:
            return Undated(facts, f"no feed dates it, and its og:type is not article; {TO_LIST_IT}")
        if facts.is_website and facts.doubtful_dates:
            return Undated(facts, "its og:type is website; if it is a story, have the theme write article")
        return Undated(facts, "its JSON-LD is not valid JSON" if facts.has_broken_json_ld else NEEDS)

    def dated_pages(self, paths: Iterable[str]) -> Iterator[DatedPage]:
        """Those of the pages that have a date. They are parsed one by one, as they are asked for."""
        return (page for page in map(self.dated, paths) if isinstance(page, DatedPage))

    @cached_property
    def newest_first(self) -> list[str]:
        pages = [path for path in self.days if not (self.entries(path) and self.no_article(path))]
        return sorted(pages, key=lambda path: self.day(path) or date.min, reverse=True)

    def sample(self, size: int = _SAMPLE) -> list[str]:
        """Pages from all times of the site. They show what is usual here, without reading the archive."""
        step = ceil(len(self.newest_first) / size)
        return self.newest_first[:: step or 1]

    def _some_titles(self) -> Iterator[str]:
        for path in self.sample(_FEW):
            with suppress(BadValue):
                yield Metadata(self.files.document(path, self.url)).title

    def is_canonical(self, page: DatedPage) -> bool:
        """False if the page redirects, or names another page as canonical."""
        own = self.files.url(page.path, self.url)
        return all(same_page(pointer.url, own) for pointer in page.facts.for_crawlers.pointers())

    def updated(self, page: DatedPage) -> date | None:
        """The time of the story's last update, unless that is the time of a build or of a checkout."""
        value = page.facts.updated
        if not value or self._build_times.is_of_update(page.path, page.facts, value):
            return None
        if value == page.published or page.facts.is_post:
            return value  # Material prints only what the author wrote.
        others = self.dated_pages(path for path in self.sample(_FEW) if path != page.path)
        return None if any(value == other.facts.updated != other.published for other in others) else value

    def repeats_home_language(self, page: DatedPage) -> bool:
        """Many themes write one language into every page."""
        return language_tag(page.facts.for_crawlers.language) == language_tag(self.home.language)

    def language(self, page: DatedPage) -> Stated:
        """The page's own. `--language` wins where a page only repeats the home page's."""
        in_page, given = page.facts.for_crawlers.language, self.options.language or ""
        if given and self.repeats_home_language(page):
            return Stated(given)
        feeds = [*(entry.file for entry in self.entries(page.path)), self.feeds.main]
        stated = [
            Stated(in_page, "<html lang>"),
            Stated(given),
            Stated(page.facts.locale, "og:locale"),
            *(Stated(file.feed.language, "the feed") for file in feeds if file),
            Stated(self.home.language, f"<html lang> of {HOME}"),
        ]
        if is_in_another_script(page.facts.headline):
            # That one language is often English, so here any other that the site states wins.
            stated.sort(key=lambda each: language_tag(each.text).partition("-")[0] == "en")
        return next((each for each in stated if each.text), Stated())
