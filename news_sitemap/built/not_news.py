"""Tells a story from a dated page that is no news, such as a hidden post, a privacy policy or a copy.

A site shows which is which by where it keeps such pages, and by leaving them out of its own lists.
"""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

from ..adapter import LeftOut, Verdict
from ..pages.files import HOME
from ..pages.site import DRAFT, HUGOS_FEED, LANGUAGE_FOLDER, FeedFile
from ..values.dates import without_time
from ..values.text import letters
from ..values.urls import without_index
from .dates import instant
from .facts import DatedPage
from .ordinary_sitemap import OrdinarySitemap, nearest_sitemap
from .site import BuiltSite

_AT_THE_TOP = r"[^/]+(?:/index\.html?)?"
# A story could have one of these names, so they count only at the top of the site, or in a folder for pages.
_STANDING_PAGE = re.compile(
    rf"{LANGUAGE_FOLDER}?(?:(?:pages?|about|legal)/)?"
    r"(?:(?:about|contact)(?:-?(?:me|us))?|search|disclaimer|imprint|(?:privacy|cookies?)(?:-policy)?"
    r"|terms(?:-of-use|-of-service|-and-conditions)?"
    r"|impressum|datenschutz(?:erkl(?:ä|ae?)rung)?|mentions-l[eé]gales|aviso-legal)"
    r"(?:/index)?\.html?"
)


class _Reach(NamedTuple):
    """The stories that a feed is expected to list."""

    start: float  # The instant of its earliest story.
    folders: set[str]  # The top folders from which it lists a page.
    home: str


class NotNews:
    def __init__(self, site: BuiltSite, now: float) -> None:
        self._site, self._feeds = site, site.feeds
        self._reaches: dict[str, _Reach] = {}
        self._sitemap_named = cache(lambda name: OrdinarySitemap(name, site, now))

    def reason(self, page: DatedPage) -> str:
        """What shows that the page is no news, or an empty string. `include` overrules these signs."""
        if what := self._site.no_article(page.path):
            return f"its address is that of {what}"
        if not isinstance(page.published, date):
            return ""  # The core reports the date that cannot be read.
        # A page in a feed is tested too, because the feeds of Hugo and of MkDocs list every page.
        return self.why_hidden(page) or self._marked_as_a_page(page) or self._standing_page(page)

    def why_hidden(self, page: DatedPage) -> str:
        """The sign, if there is one, that the site itself means to hide the page."""
        if self._site.no_article(page.path) == DRAFT:
            return f"its address is that of {DRAFT}"
        if not isinstance(page.published, date):
            return ""
        by_feed = "" if self._site.entries(page.path) else self._left_out_of_feed(page.path, page.published)
        return by_feed or self._left_out_of_sitemap(page.path, page.published)

    def left_out(self, page: DatedPage) -> Iterator[LeftOut]:
        """The reasons that no rule of `include` overrules."""
        if other := next(filter(page.path.startswith, self._other_sites), None):
            yield LeftOut(Verdict.FILTERED, f"{other} is another site, with its own news sitemap")
        if original := self._untranslated_original(page):
            yield LeftOut(Verdict.DUPLICATE, f"an untranslated copy of {original}")
        if feed := self._feeds.shared.get(page.path):
            problem = f"several stories in the feed {feed} lead to this page, and differ only after the ?"
            yield LeftOut(Verdict.DUPLICATE, f"{problem}; build a page for each story")

    def stale_sitemap(self, path: str) -> str | None:
        """The name of the `sitemap.xml` that lacks this story of a feed, if the file may just be stale."""
        if not self._site.entries(path) or not (sitemap := self._sitemap_without(path)):
            return None
        page = self._site.dated(path)
        published = page.published if isinstance(page, DatedPage) else None
        return sitemap.name if isinstance(published, date) and not sitemap.has_later_than(published) else None

    @cached_property
    def _other_sites(self) -> list[str]:
        """The subfolders that have a home page and a news sitemap of their own."""
        files, own_folder = self._site.files, self._site.options.filename.rpartition("/")[0]
        xml = (path.rpartition("/") for path in files if path.endswith(".xml"))
        folders = (folder for folder, _, name in xml if "news" in name and "sitemap" in name)
        return [f"{folder}/" for folder in folders if folder != own_folder and f"{folder}/{HOME}" in files]

    def _untranslated_original(self, page: DatedPage) -> str | None:
        """The other page that keeps the story, if `hreflang` ties this one to one with the same headline."""
        site, headline = self._site, letters(page.facts.headline)
        linked = site.dated_pages(filter(None, map(site.path_at, page.facts.translations)))
        copies = [
            each for each in linked if letters(each.facts.headline) == headline and site.is_canonical(each)
        ]

        def preference(copy: DatedPage) -> tuple[bool, int, str]:
            """The home page's language comes first, and then the path that has no folder for its language."""
            is_foreign = copy.facts.for_crawlers.language[:2].lower() != site.home.language[:2].lower()
            return is_foreign, len(copy.path), copy.path

        best = min([page, *copies], key=preference)
        return best.path if best.path != page.path else None

    @cached_property
    def _sample(self) -> list[DatedPage]:
        return list(self._site.dated_pages(self._site.sample()))

    def _standing_page(self, page: DatedPage) -> str:
        facts = page.facts
        if facts.is_material and not facts.is_post and not facts.dates:  # noqa: SIM102
            if any(each.facts.is_post for each in self._sample):
                return "it is not a post of the site's blog"
        if _STANDING_PAGE.fullmatch(page.path.lower().replace("_", "-")):
            return "its address is that of a page such as About or Contact"
        if self._is_in_no_section(page):
            # Some sites keep their stories at the top, and only a few other pages in sections.
            count = sum(map(self._is_in_a_section, self._sample))
            if count and count * 4 >= len(self._sample):
                return "it is in no section, unlike the site's stories"
        return ""

    def _is_in_no_section(self, page: DatedPage) -> bool:
        """Hugo writes an empty `article:section` or none, and lists the page in its root feed alone."""
        if self._is_in_a_section(page):
            return False
        if page.facts.section == "":
            return bool(re.fullmatch(f"{LANGUAGE_FOLDER}?{_AT_THE_TOP}", page.path.lower()))
        is_in_root_feed = page.path in self._feeds.pages.get(HUGOS_FEED, ())
        return is_in_root_feed and bool(re.fullmatch(_AT_THE_TOP, page.path))

    def _is_in_a_section(self, page: DatedPage) -> bool:
        feeds = (entry.file for entry in self._site.entries(page.path))
        return bool(page.facts.section) or any(file.section and not file.is_of_a_language for file in feeds)

    def _marked_as_a_page(self, page: DatedPage) -> str:
        for mark in () if self._site.entries(page.path) else page.facts.page_marks:
            if any(mark not in each.facts.page_marks for each in self._sample):
                return f"{mark}, unlike that of the site's stories"
        return ""

    def _left_out_of_feed(self, path: str, published: date) -> str:
        """The feed of the language whose folder holds the page counts, or else the site's main feed."""
        own = (file for file in self._feeds.all if file.is_of_a_language and path.startswith(file.section))
        if not (file := next(own, self._feeds.main)):
            return ""
        if file.path not in self._reaches:
            entries = self._feeds.pages[file.path]
            dates = filter(None, (entry.any_date for entry in entries.values()))
            home = self._feeds.page_at(file.feed.home, file) or file.section
            self._reaches[file.path] = _Reach(
                start=min(map(instant, dates), default=float("inf")),
                folders={_top_folder(listed, file) for listed in entries} - {""},
                home=without_index(home).removesuffix(".html").rstrip("/"),
            )
        reach = self._reaches[file.path]
        is_covered = _top_folder(path, file) in reach.folders or parent(path) == reach.home
        if is_covered and instant(published) > reach.start:
            return f"the feed {file.path} leaves it out, although it lists earlier stories"
        return ""

    def _sitemap_without(self, path: str) -> OrdinarySitemap | None:
        """The `sitemap.xml` nearest to the page, if that leaves it out."""
        name = nearest_sitemap(path, self._site)
        return sitemap if name and (sitemap := self._sitemap_named(name)).leaves_out(path) else None

    def _left_out_of_sitemap(self, path: str, published: date) -> str:
        """Hugo's `sitemap.disable` and Jekyll's `sitemap: false` leave a story in the feed, but not here."""
        if not (sitemap := self._sitemap_without(path)):
            return ""
        if sitemap.has_later_than(published):
            return f"{sitemap.name} leaves it out, although it lists a later story"
        # If no feed says that the page is a story, a listed story of the same day is evidence enough.
        if not self._site.entries(path) and without_time(sitemap.latest) == without_time(published):
            return f"{sitemap.name} leaves it out, although it lists a story of the same day"
        return ""


def parent(path: str) -> str:
    """The folder that a page seems to be in. Both `news/a.html` and `news/a/index.html` are in `news`."""
    return without_index(path).rstrip("/").rpartition("/")[0]


def _top_folder(path: str, file: FeedFile) -> str:
    return parent(path.removeprefix(file.section) if file.is_of_a_language else path).partition("/")[0]
