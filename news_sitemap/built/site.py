"""A built site as a whole: its address and its name, and the date, headline and language of each page.

A page is parsed only when something about it is asked for.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import islice
from math import ceil
from typing import NamedTuple

from .. import NewsSitemapError, Options
from ..pages.feeds import read_feed_date
from ..pages.files import HOME, Files
from ..pages.headings import choose_headline, without_labels
from ..pages.metadata import Metadata, Stated
from ..pages.site import LISTING, FeedEntry, Feeds, find_feeds, never_news, read_home
from ..values.dates import without_time
from ..values.errors import BadValue
from ..values.headlines import cuts, publication_name, without_name
from ..values.html import without_entities
from ..values.languages import language_tag
from ..values.text import is_in_another_script, letters
from ..values.urls import same_page
from .address import find_address
from .dates import UNKNOWN_DAY, choose_date, glance, instant, most_precise, within_a_day

Progress = Callable[[list[str]], Iterable[str]]
NEEDS = "no feed lists it with a date, and it has no article:published_time and no Article's datePublished"
TO_LIST_IT = "to list it too, give include rules that match it and all your other stories"
_TRANSLATIONS = 'link[rel~="alternate" i][hreflang]'
_SAMPLE = 24
_FEW = 5
_STAMPED_PAGES, _STAMP_SECONDS = 3, 10
_BUILD_SECONDS = 60
# A time of update this close to the file's own time is that of the build, or of the checkout before it.
_CHECKOUT_SECONDS = 600
# What generators add to a site's name to make the title of its feed.
_ABOUT_THE_FEED = (
    r"(?i)^(?:rss|atom)(?: feed)?(?: (?:of|for)|:| -)? |[\s:|–—-]{1,4}\(?(?:rss|atom)(?: feed)?\)?$"
)


class Facts:
    """All that is kept of a parsed page, which itself takes much memory."""

    def __init__(self, metadata: Metadata, headline: str) -> None:
        document, post = metadata.document, metadata.post
        self.headline, self.name, self.for_crawlers = headline, metadata.name, document.page()
        self.dates, self.bad_date = metadata.dates, metadata.bad_date
        self.doubtful_dates = [] if self.dates else metadata.doubtful_dates
        self.weak_dates = [] if post else metadata.weak_dates
        self.updated = most_precise(updates) if (updates := metadata.updates) else None
        self.is_article = bool(self.dates) or metadata.is_article
        self.has_broken_json_ld = document.json_ld.is_broken
        self.is_material = document.tree.css_first(".md-content") is not None
        self.is_post = post is not None  # Of Material's blog.
        self.generator = " ".join(document.meta("generator")).lower()
        self.locale = next(iter(document.meta("og:locale")), "")
        self.image = next(iter(document.images()), None)
        self.categories = document.meta("article:section") + (post.categories if post else [])
        self.tags = document.meta("article:tag") + (post.tags if post else [])
        self.translations = document.links(_TRANSLATIONS)
        section = document.tree.css_first('meta[property="article:section"]')
        self.section = section.attrs.sget("content").strip() if section else None
        self.page_marks = ["its og:type is website"] if document.kind == "website" else []
        # Nikola marks a page that is no story so. A later `<article>` may be a teaser for another page.
        if (first := document.tree.css_first("article")) and "storypage" in first.attrs.sget("class").split():
            self.page_marks.append("its <article> has the class storypage")


class Undated(NamedTuple):
    facts: Facts
    reason: str


class DatedPage(NamedTuple):
    """A page that has a date. It may still be no news."""

    source: str
    facts: Facts
    published: date | str  # Text is a date that cannot be read.


class BuiltSite:
    def __init__(
        self, files: Files, url: str | None, feeds: Sequence[str], options: Options, progress: Progress = iter
    ) -> None:
        """`feeds` are sources. Raises `NewsSitemapError` if the site's address cannot be found."""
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
        self._facts: dict[str, Facts | BadValue] = {}

    def source_at(self, url: str) -> str | None:
        return self.files.find_url(url, self.feeds.roots)

    def entries(self, source: str) -> list[FeedEntry]:
        return self.feeds.entries.get(source, [])

    def no_article(self, source: str) -> str:
        """What the page is, such as "a listing", if its place in the site shows that it is no story."""
        return LISTING if self.feeds.is_listing(source) else never_news(source)

    @cached_property
    def days(self) -> dict[str, date]:
        """Each page that may have a date, with the latest day that it could be dated."""
        pages = [source for source in self.files.pages if self.entries(source) or not self.no_article(source)]
        return {source: day for source in self._progress(pages) if (day := self._glance(source))}

    def day(self, source: str) -> date | None:
        """None if it is not known without parsing the page."""
        day = self.days.get(source)
        return None if day == UNKNOWN_DAY else day

    def _glance(self, source: str) -> date | None:
        in_feeds = [without_time(entry.any_date) for entry in self.entries(source) if entry.any_date]
        try:
            in_page = glance(self.files.read(source), bool(in_feeds))
        except BadValue:
            return UNKNOWN_DAY  # Loading the page will report the cause.
        if not in_feeds:
            return in_page
        # A time in the page may move the feed's date by up to a day.
        latest = min(max(in_feeds), date.max - timedelta(1)) + timedelta(1)
        return max(latest, in_page or latest)

    def facts(self, source: str) -> Facts | BadValue:
        """The error, if the page cannot be read."""
        if source not in self._facts:
            try:
                metadata = Metadata(self.files.document(source, self.url), self.options.zone)
                self._facts[source] = Facts(metadata, self._headline(source, metadata))
            except BadValue as error:
                self._facts[source] = BadValue(str(error))  # Its traceback would keep the page in memory.
        return self._facts[source]

    def dated(self, source: str) -> DatedPage | Undated | BadValue:
        """A feed or metadata can date a page. Its own `<time>` can only if it is marked as an article."""
        if isinstance(facts := self.facts(source), BadValue):
            return facts
        # Material prints the author's own date. Its feed may give the time of a commit or a build instead.
        listed = [] if facts.is_post and facts.dates else self.entries(source)
        if not listed and self._has_jekylls_build_time(source, facts):
            return Undated(facts, "its date is the time of Jekyll's build; give it a date of its own")
        entries = [entry for entry in listed if not self._is_time_of_a_build(source, entry.any_date)]
        chosen = choose_date(facts.dates, facts.weak_dates, entries, has_zone=bool(self.options.zone))
        if value := chosen or facts.bad_date:
            return DatedPage(source, facts, value)
        # With `include`, the user has said which pages are stories.
        if facts.weak_dates and (facts.is_article or self.options.include):
            return DatedPage(source, facts, most_precise(facts.weak_dates))
        if len(entries) < len(listed):
            return Undated(facts, "it shares its time with other undated pages, so that is a build's")
        if facts.weak_dates:
            return Undated(facts, f"no feed dates it, and its og:type is not article; {TO_LIST_IT}")
        return Undated(facts, "its JSON-LD is not valid JSON" if facts.has_broken_json_ld else NEEDS)

    def dated_pages(self, sources: Iterable[str]) -> Iterator[DatedPage]:
        """Those of the pages that have a date. They are parsed one by one, as they are asked for."""
        return (page for page in map(self.dated, sources) if isinstance(page, DatedPage))

    @cached_property
    def newest_first(self) -> list[str]:
        pages = [source for source in self.days if not (self.entries(source) and self.no_article(source))]
        return sorted(pages, key=lambda source: self.day(source) or date.min, reverse=True)

    def sample(self, size: int = _SAMPLE) -> list[str]:
        """Pages from all times of the site. They show what is usual here, without reading the archive."""
        step = ceil(len(self.newest_first) / size)
        return self.newest_first[:: step or 1]

    def is_canonical(self, page: DatedPage) -> bool:
        """False if the page redirects, or names another page as canonical."""
        own = self.files.url(page.source, self.url)
        return all(same_page(pointer.url, own) for pointer in page.facts.for_crawlers.pointers())

    def _is_time_of_a_build(self, source: str, value: date | None) -> bool:
        """Feeds give that time to each page that has no date, so several such pages share it within seconds.

        An editor may choose one full minute for several stories, though.
        """
        if not isinstance(value, datetime) or not value.second or self._states(source, value):
            return False
        second = int(instant(value))
        for start in range(second - _STAMP_SECONDS, second + 1):
            seconds = range(start, start + _STAMP_SECONDS + 1)
            pages = (other for each in seconds for other in self._by_second.get(each, ()))
            undated = (other for other in pages if not self._states(other, value))
            if len(list(islice(undated, _STAMPED_PAGES))) == _STAMPED_PAGES:
                return True
        return False

    @cached_property
    def _by_second(self) -> dict[int, list[str]]:
        """The pages, by the instant that the first feed to date them gives."""
        pages: dict[int, list[str]] = {}
        for source, entries in self.feeds.entries.items():
            if value := next(filter(None, (entry.any_date for entry in entries)), None):
                pages.setdefault(int(instant(value)), []).append(source)
        return pages

    def _states(self, source: str, value: date) -> bool:
        """Whether the page states a date of publication, or at least shows this day."""
        if isinstance(facts := self.facts(source), BadValue):
            return False
        return bool(facts.dates) or any(within_a_day(each, value) for each in facts.weak_dates)

    def _has_jekylls_build_time(self, source: str, facts: Facts) -> bool:
        """Jekyll gives the time of the build to a document that has no date, and to its feed too.

        With no feed, only the file's own time shows that, and copying the folder loses it.
        """
        if "jekyll" not in facts.generator or not facts.dates:
            return False
        with suppress(BadValue):
            if self.feeds.main and read_feed_date(self.feeds.main.feed.updated) == facts.dates[0]:
                return True
        return self._was_just_before_the_file(facts.dates[0], source, _BUILD_SECONDS)

    def _was_just_before_the_file(self, value: date, source: str, seconds: int) -> bool:
        return -1 < self.files.written_at(source) - instant(value) <= seconds

    def updated(self, page: DatedPage) -> date | None:
        """The time of the story's last update, unless that is the time of a build or of a checkout."""
        value = page.facts.updated
        # Unless the author gives one, Hexo's time of update is that of the source file.
        if not value or "hexo" in page.facts.generator:
            return None
        if self._was_just_before_the_file(value, page.source, _CHECKOUT_SECONDS):
            return None
        if value == page.published or page.facts.is_post:
            return value  # Material prints only what the author wrote.
        others = self.dated_pages(source for source in self.sample(_FEW) if source != page.source)
        return None if any(value == other.facts.updated != other.published for other in others) else value

    def language(self, page: DatedPage) -> Stated:
        """The page's own. `--language` wins where a page only repeats the home page's."""
        in_page, given = page.facts.for_crawlers.language, self.options.language or ""
        if given and language_tag(in_page) == language_tag(self.home.language):
            return Stated(given)  # Many themes write one language into every page.
        feeds = [*(entry.file for entry in self.entries(page.source)), self.feeds.main]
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

    def name(self, own: Stated) -> Stated:
        """The site's name, for a page that itself states `own`. An author's name is the last resort."""
        if own.text and (not own.is_author or self._name.is_author or not self._name.text):
            return own
        return self._name

    @cached_property
    def _name(self) -> Stated:
        """The name that the site states outside its articles."""
        if self.home.name.text and not self.home.name.is_author:
            return self.home.name
        feed = next(iter(self.feeds.all), None)
        written, label = feed.feed.title if feed else "", self._label
        title = re.sub(_ABOUT_THE_FEED, "", written)
        # Hugo writes "Posts on Gazette", and Docusaurus writes "Gazette Blog".
        adds_to_label = title.endswith(f" on {label}") or title == f"{label} Blog"
        adds_to_label = adds_to_label or without_name(title, label, colon=True) != title
        if label and label != title and (not title or title != written or adds_to_label):
            return Stated(label, "the titles of the pages")
        if feed and feed.feed.description == f"Recent content in {title}":
            # Only this default of Hugo's tells "Home on Gazette" from a name like "Eye on Africa".
            title = title.partition(" on ")[2] or title
        return Stated(title, f"the title of {feed.source}") if feed and title else self.home.name

    @cached_property
    def _label(self) -> str:
        """The start or end that most of the pages' titles share, as "Gazette" in "Ferry runs | Gazette"."""
        titles = {self.home.title}
        for source in self.sample(_FEW):
            with suppress(BadValue):
                titles.add(Metadata(self.files.document(source, self.url)).title)
        counts: Counter[str] = Counter()
        for title in sorted(titles - {""}):
            # A name may hold a colon, and so may many headlines that start with the same word.
            found = [cut for cut in cuts(title) if cut.separator not in (": ", "：")]
            counts.update(dict.fromkeys([found[-1].after, found[0].before] if found else [title], 1))
        for label, count in counts.most_common(1):
            # A label that the home page lacks is more likely the name of a series of stories.
            if count >= 2 and count * 2 > len(titles - {""}) and label in (self.home.title or label):
                return without_entities(label)
        return ""

    def _headline(self, source: str, metadata: Metadata) -> str:
        """The one that the reader sees, or else the one that most of the page's titles agree on."""
        if metadata.post and metadata.post.headline:
            return metadata.post.headline
        given = self.options.publication_name or {}
        names = [self._name.text, self._label]
        # A theme may give the headline as the site's name. The feed's title for the page shows that.
        if all(letters(entry.item.title) != letters(metadata.name.text) for entry in self.entries(source)):
            names.insert(0, self.name(metadata.name).text)
        names += given.values() if isinstance(given, Mapping) else [given]
        labels = dict.fromkeys(each for name in names for each in (name, publication_name(name)) if each)
        site_names = set(map(letters, labels)) - {""}

        def bare(title: str, *, colon: bool = False) -> str:
            for label in labels:
                title = without_name(title, label, colon=colon)
            return title

        # Where they disagree, the earlier one wins.
        stated = [
            *(bare(entry.item.title) for entry in self.entries(source)),
            *(bare(title, colon=True) for title in metadata.titles[:-1]),
            bare(re.sub(r'^"([^"]*)"$', r"\1", metadata.headline)),
            *(bare(title, colon=True) for title in metadata.titles[-1:]),
        ]
        titles = [title for title in stated if title and letters(title) not in site_names]
        if shown := choose_headline(metadata.document, titles, site_names, self.home.headings):
            return shown if shown in titles else bare(shown)
        # A theme may give the home page's title to any page. It counts only if a feed or JSON-LD has it too.
        home = self.home.title
        own = [title for title in titles if title != home or titles.count(home) > metadata.titles.count(home)]
        versions = list(map(without_labels, titles))
        return max(own, key=lambda title: sum(letters(title) in each for each in versions), default="")
