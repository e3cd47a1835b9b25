"""The site and its subsites in other languages, as they stood when Pelican had read their articles.

pelican-i18n-subsites runs a whole nested build for each language.
"""

import locale
import os
from contextlib import suppress
from copy import copy
from datetime import date
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from news_sitemap.adapter import BadValue, file_url, read_bytes, site_root, title_text

from .dates import month_first_separators
from .sources import Header

# A subsite with no usable SITEURL is on no site that a sitemap could list.
_NOWHERE = "https://siteurl-is-not-set.invalid/"


class Edition:
    def __init__(self, generator: Any, pages_generator: Any, *, is_main: bool) -> None:
        self.generator, self._pages_generator, self.is_main = generator, pages_generator, is_main
        self.settings: dict[str, Any] = generator.settings
        self.folder: str = generator.output_path
        self._contents = generator.context["generated_content"]
        self._statics = generator.context["static_content"]
        self.url = site_root(self.settings["SITEURL"]) or _NOWHERE
        self.name = title_text(self.settings["SITENAME"])
        self.language: str = self.settings["DEFAULT_LANG"]
        self.zone = ZoneInfo(self.settings.get("TIMEZONE", "UTC"))
        self.today = date.today()
        # Only the latest is kept, because `keep_out` reads the header of every source.
        self.header_of = lru_cache(maxsize=1)(Header)
        self.earlier_robots_txt = b""  # Pelican has not yet copied the user's own file over it.
        with suppress(BadValue):
            self.earlier_robots_txt = read_bytes(f"{self.folder}/robots.txt")
        # The plugin for subsites later rewrites articles' URLs as links to other subsites.
        articles = self.published() if self.settings.get("I18N_SUBSITES") else []
        self._own_urls = {each.source_path: vars(each).get("override_url") for each in articles}
        self._locale = locale.setlocale(locale.LC_TIME)
        # The files that drafts would have if they were published, and that are there before Pelican writes.
        drafts = (each for each in self._contents.values() if each and each.status == "draft")
        files = (self.usual_file(each, "published") for each in drafts) if os.path.isdir(self.folder) else ()
        self.old_files = {os.path.abspath(f"{self.folder}/{file}") for file in files if self.has_file(file)}

    @cached_property
    def month_first_separators(self) -> set[str]:
        return month_first_separators(self.published())

    @cached_property
    def sources_by_file(self) -> dict[str, str]:
        """The source of each article's page."""
        return {self.address(content)[1]: content.relative_source_path for content in self.published()}

    @cached_property
    def overriding_sources(self) -> dict[str, str]:
        """The source of each page that has its own `Save_as`. Pelican lets such a page replace another."""
        overriding = (each for each in self._contents.values() if hasattr(each, "override_save_as"))
        return {each.save_as: each.relative_source_path for each in overriding}

    def published(self) -> list[Any]:
        return [*self.generator.articles, *self.generator.translations]

    def unpublished(self) -> list[Any]:
        lists = ("drafts", "drafts_translations", "hidden_articles", "hidden_translations")
        return [content for name in lists for content in getattr(self.generator, name)]

    def pages(self) -> list[Any]:
        lists = product(("", "hidden_", "draft_"), ("pages", "translations"))
        return [page for status, kind in lists for page in getattr(self._pages_generator, status + kind)]

    def skipped(self) -> list[str]:
        """The sources of the articles that Pelican could not read."""
        if not (failed := [path for path, content in self._contents.items() if not content]):
            return []
        files = self.generator.get_files(self.settings["ARTICLE_PATHS"], self.settings["ARTICLE_EXCLUDES"])
        return sorted({Path(file).as_posix() for file in files}.intersection(failed))

    def address(self, content: Any) -> tuple[str, str]:
        """The `url` and `save_as` that the content had in this edition."""
        if content.source_path in self._own_urls:
            content = copy(content)
            vars(content).pop("override_url", None)
            if (own := self._own_urls[content.source_path]) is not None:
                content.override_url = own
        # A URL may hold a month's name, which must be in this edition's language.
        current = locale.setlocale(locale.LC_TIME)
        locale.setlocale(locale.LC_TIME, self._locale)
        try:
            return str(content.url or ""), str(content.save_as or "")
        finally:
            locale.setlocale(locale.LC_TIME, current)

    def usual_file(self, content: Any, status: str) -> str:
        """The file that the settings would give the content if it had this status, and no `Save_as`."""
        content = copy(content)
        content.status = status
        vars(content).pop("override_save_as", None)
        with suppress(KeyError):  # A draft may still lack a key that the pattern needs.
            return self.address(content)[1]
        return ""

    def note_written(self, path: str, **_: Any) -> None:
        self.old_files.discard(os.path.abspath(path))

    def page_left_behind(self, content: Any) -> str:
        """Pelican keeps old output, so a story that became a draft may still have its published page."""
        file = self.usual_file(content, "published") if self.old_files and content.status == "draft" else ""
        is_old = file and os.path.abspath(f"{self.folder}/{file}") in self.old_files and self.has_file(file)
        return file if is_old and all(each.save_as != file for each in self._statics.values() if each) else ""

    def is_among_drafts(self, content: Any) -> bool:
        """Whether a draft's page is in a folder that the settings keep for drafts alone."""
        folders = set(Path(self.usual_file(content, "draft")).parents) & set(Path(content.save_as).parents)
        published = [self.usual_file(content, "published"), *self.sources_by_file] if folders else []
        return bool(folders.difference([Path()], *(Path(file).parents for file in published)))

    def static_url(self, path: str) -> str | None:
        """The URL of a file below the content folder, if it was published."""
        if static := self._statics.get(path):
            return file_url(self.url, static.url)
        return file_url(self.url, path) if ".." not in path.split("/") and self.has_file(path) else None

    def has_file(self, path: str) -> bool:
        return os.path.isfile(f"{self.folder}/{path}")

    def links_robots_txt(self) -> bool:
        """Whether Pelican itself made the output's robots.txt a link. It makes a new one when it must."""
        statics = self._statics.values() if self.settings["STATIC_CREATE_LINKS"] else ()
        return any(static and static.save_as == "robots.txt" for static in statics)


def homes(editions: list[Edition]) -> dict[str, Edition]:
    """Where each source belongs: in the subsite of its stated language, else in the first that has it.

    Every other subsite holds at most an untranslated copy. A site with no subsites gives an empty result.
    """
    found: dict[str, Edition] = {}
    for edition in editions if len(editions) > 1 else ():
        for content in edition.published() + edition.unpublished():
            home = found.setdefault(content.source_path, edition)
            if str(content.metadata.get("lang")).lower() == edition.language != home.language:
                found[content.source_path] = edition
    return found
