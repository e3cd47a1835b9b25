"""Tells a story from a dated page that is no news, such as a hidden post, a privacy policy or a copy.

A site shows which is which by where it keeps such pages, and by leaving them out of its own lists.
"""

import re
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

from ..pages.files import HOME
from ..pages.site import HUGOS_FEED, LANGUAGE_FOLDER, FeedFile
from ..values.dates import without_time
from ..values.text import letters
from ..values.urls import absolute_url, without_index
from .address import SITEMAP, sitemap_urls
from .dates import instant
from .site import BuiltSite, Story

_AT_THE_TOP = r"[^/]+(?:/index\.html?)?"
# A story could have one of these names, so they count only at the top of the site, or in a folder for pages.
_STANDING_PAGE = re.compile(
    rf"{LANGUAGE_FOLDER}?(?:(?:pages?|about|legal)/)?"
    r"(?:(?:about|contact)(?:-?(?:me|us))?|search|disclaimer|imprint|(?:privacy|cookies?)(?:-policy)?"
    r"|terms(?:-of-use|-of-service|-and-conditions)?"
    r"|impressum|datenschutz(?:erkl(?:ä|ae?)rung)?|mentions-l[eé]gales|aviso-legal)"
    r"(?:/index)?\.html?"
)
_FEW_HIDDEN = 5


class _Reach(NamedTuple):
    """The stories that a feed is expected to list."""

    start: float  # The instant of its earliest story.
    folders: set[str]  # The top folders from which it lists a page.
    home: str


class _Sitemap(NamedTuple):
    pages: set[str | None]
    last_day: date  # That of its latest story.


class HeldBack:
    def __init__(self, site: BuiltSite) -> None:
        self._site, self._feeds = site, site.feeds
        self._reaches: dict[str, _Reach] = {}
        self._sitemap = cache(self._read_sitemap)

    def reason(self, story: Story) -> str:
        """What shows that the page is no news, or an empty string."""
        if what := self._site.no_story(story.source):
            return f"its address is that of {what}"
        if not isinstance(story.published, date):
            return ""  # The core reports the date that cannot be read.
        if self._site.entries(story.source):
            return self._standing_page(story)  # The feeds of Hugo and of MkDocs list every page.
        return (
            self._left_out_of_feed(story.source, story.published)
            or self._marked_as_a_page(story)
            or self._left_out_of_sitemap(story.source, story.published)
            or self._standing_page(story)
        )

    def other_site(self, source: str) -> str | None:
        """The subfolder that holds the page, if that has a home page and a news sitemap of its own."""
        return next(filter(source.startswith, self._other_sites), None)

    @cached_property
    def _other_sites(self) -> list[str]:
        files, own_folder = self._site.files, self._site.options.filename.rpartition("/")[0]
        xml = (source.rpartition("/") for source in files if source.endswith(".xml"))
        folders = (folder for folder, _, name in xml if "news" in name and "sitemap" in name)
        return [f"{folder}/" for folder in folders if folder != own_folder and f"{folder}/{HOME}" in files]

    def original(self, story: Story) -> str | None:
        """The other page that keeps the story, if `hreflang` ties this one to one with the same headline."""
        site, headline = self._site, letters(story.facts.headline)
        linked = site.stories(filter(None, map(site.source_at, story.facts.translations)))
        copies = [
            each for each in linked if letters(each.facts.headline) == headline and site.is_canonical(each)
        ]

        def preference(copy: Story) -> tuple[bool, int, str]:
            """The home page's language comes first, and then the path that has no folder for its language."""
            is_foreign = copy.facts.page.language[:2].lower() != site.home.language[:2].lower()
            return is_foreign, len(copy.source), copy.source

        best = min([story, *copies], key=preference)
        return best.source if best.source != story.source else None

    @cached_property
    def _sample(self) -> list[Story]:
        return list(self._site.stories(self._site.sample()))

    def _standing_page(self, story: Story) -> str:
        facts = story.facts
        if facts.is_material and not facts.is_post and not facts.dates:  # noqa: SIM102
            if any(each.facts.is_post for each in self._sample):
                return "it is not a post of the site's blog"
        if _STANDING_PAGE.fullmatch(story.source.lower().replace("_", "-")):
            return "its address is that of a page such as About or Contact"
        if self._is_in_no_section(story):
            # Some sites keep their stories at the top, and only a few other pages in sections.
            count = sum(map(self._is_in_a_section, self._sample))
            if count and count * 4 >= len(self._sample):
                return "it is in no section, unlike the site's stories"
        return ""

    def _is_in_no_section(self, story: Story) -> bool:
        """Hugo writes an empty `article:section` or none, and lists the page in its root feed alone."""
        if self._is_in_a_section(story):
            return False
        if story.facts.section == "":
            return bool(re.fullmatch(f"{LANGUAGE_FOLDER}?{_AT_THE_TOP}", story.source.lower()))
        is_in_root_feed = story.source in self._feeds.pages.get(HUGOS_FEED, ())
        return is_in_root_feed and bool(re.fullmatch(_AT_THE_TOP, story.source))

    def _is_in_a_section(self, story: Story) -> bool:
        feeds = (entry.file for entry in self._site.entries(story.source))
        return bool(story.facts.section) or any(file.section and not file.is_of_a_language for file in feeds)

    def _marked_as_a_page(self, story: Story) -> str:
        for mark in story.facts.page_marks:
            if any(mark not in each.facts.page_marks for each in self._sample):
                return f"{mark}, unlike that of the site's stories"
        return ""

    def _left_out_of_feed(self, source: str, published: date) -> str:
        """The feed of the language whose folder holds the page counts, or else the site's main feed."""
        own = (file for file in self._feeds.all if file.is_of_a_language and source.startswith(file.section))
        if not (file := next(own, self._feeds.main)):
            return ""
        if file.source not in self._reaches:
            entries = self._feeds.pages[file.source]
            dates = filter(None, (entry.any_date for entry in entries.values()))
            home = self._feeds.page_at(file.feed.home, file) or file.section
            self._reaches[file.source] = _Reach(
                start=min(map(instant, dates), default=float("inf")),
                folders={_top_folder(listed, file) for listed in entries} - {""},
                home=without_index(home).removesuffix(".html").rstrip("/"),
            )
        reach = self._reaches[file.source]
        is_covered = _top_folder(source, file) in reach.folders or parent(source) == reach.home
        if is_covered and instant(published) > reach.start:
            return f"the feed {file.source} leaves it out, although it lists earlier stories"
        return ""

    def _left_out_of_sitemap(self, source: str, published: date) -> str:
        if not (name := self._nearest_sitemap(source)):
            return ""
        sitemap = self._sitemap(name)
        if source not in sitemap.pages and sitemap.last_day >= without_time(published):
            return f"{name} leaves it out, although it lists a story of the same day or later"
        return ""

    def _nearest_sitemap(self, source: str) -> str | None:
        steps, site = source.split("/"), self._site
        above = ("/".join([*steps[:count], SITEMAP]) for count in reversed(range(len(steps))))
        return next((each for each in above if each in site.files and each != site.options.filename), None)

    def _read_sitemap(self, name: str) -> _Sitemap:
        site = self._site
        urls = filter(None, (absolute_url(url, site.url) for url in sitemap_urls(name, site.files)))
        pages = set(map(site.source_at, urls))
        covered = [source for source in site.newest_first if self._nearest_sitemap(source) == name]
        listed = [source for source in covered if source in pages]
        if len(covered) - len(listed) > max(_FEW_HIDDEN, len(covered) / 4):
            return _Sitemap(pages, date.min)  # It is capped or stale, so it holds nothing back.
        dates = (story.published for story in site.stories(listed))
        days = (without_time(each) for each in dates if isinstance(each, date))
        return _Sitemap(pages, next(days, date.min))


def parent(source: str) -> str:
    """The folder that a page seems to be in. Both `news/a.html` and `news/a/index.html` are in `news`."""
    return without_index(source).rstrip("/").rpartition("/")[0]


def _top_folder(source: str, file: FeedFile) -> str:
    return parent(source.removeprefix(file.section) if file.is_of_a_language else source).partition("/")[0]
