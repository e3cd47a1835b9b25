"""Pelican's articles as the core's."""

import datetime
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pelican.readers import BaseReader, default_metadata
from pelican.utils import SafeDatetime

from news_sitemap.article import Article, Undated
from news_sitemap.front_matter import FrontMatter
from news_sitemap.headlines import title_text
from news_sitemap.pages import Page, find_file, read_page
from news_sitemap.urls import absolute_url, encode_path, files_serving, in_site, path_below, without_index
from news_sitemap.verdicts import LeftOut, Verdict

from .editions import Edition

# A date in the header of a Markdown, reStructuredText or HTML source.
_DATE_LINE = r"""(?im)^:?date:[ \t]*(\S.*)|<meta\s+name=["']date["']\s+content=["']([^"']+)"""
_SCHEDULED = "scheduled: WITH_FUTURE_DATES holds it until its date"


def articles(editions: list[Edition]) -> Iterator[Article]:
    homes = _homes(editions)
    for edition in editions:
        is_main, default_date = edition is editions[0], _default_date(edition)
        for content in edition.published():
            article = PelicanArticle(content, edition, is_main, default_date)
            if homes and homes[content.source_path] is not edition:
                article.fallback_copy = edition.language
            yield article
        # i18n_subsites hides the copies that a subsite should not have by making drafts of them.
        for content in edition.unpublished():
            if not homes or homes[content.source_path] is edition:
                article = PelicanArticle(content, edition, is_main, default_date)
                article.draft = _why_unpublished(content, edition)
                article.is_scheduled = article.draft == _SCHEDULED
                yield article
    yield from (SkippedArticle(source, editions[0]) for source in editions[0].skipped())


def _homes(editions: list[Edition]) -> dict[str, Edition]:
    """Where each source belongs: in the site of its stated language, else the first that has it."""
    homes: dict[str, Edition] = {}
    for edition in editions if len(editions) > 1 else ():
        for content in edition.published() + edition.unpublished():
            home = homes.setdefault(content.source_path, edition)
            if str(content.metadata.get("lang")).lower() == edition.language != home.language:
                homes[content.source_path] = edition
    return homes


def _why_unpublished(content: Any, edition: Edition) -> str:
    if str(content.metadata.get("status")).lower() == content.status:
        return f"Status: {content.status}"
    if not edition.settings["WITH_FUTURE_DATES"]:
        return _SCHEDULED
    return f"a plugin set its status to {content.status}"


def _default_date(edition: Edition) -> object:
    """The date that Pelican gives to articles that have none."""
    if edition.settings.get("DEFAULT_DATE") == "fs":
        return "fs"
    return default_metadata(edition.settings, BaseReader(edition.settings).process_metadata).get("date")


def _date_line(file: Path | str) -> str | None:
    try:
        match = re.search(_DATE_LINE, Path(file).read_text(encoding="utf-8-sig", errors="replace"))
    except OSError:
        return None
    return match and (match[1] or match[2])


class PelicanArticle(Article):
    def __init__(self, content: Any, edition: Edition, is_main: bool, default_date: object) -> None:
        self._content, self._edition, self._is_main = content, edition, is_main
        self.source = content.relative_source_path
        # Not `content.date`: its zone can be an old cache's, and a plugin can take it from git.
        self._date = written = content.metadata.get("date")
        if default_date is not None and self._is_default(written, default_date):
            self._date = None
        elif isinstance(written, datetime.datetime):
            self.day = written.date()
        own_zone = content.metadata.get("timezone")
        self.zone = ZoneInfo(own_zone) if own_zone else edition.zone

    def _is_default(self, written: object, default: object) -> bool:
        content = self._content
        if default != "fs":
            return written == default and not _date_line(content.source_path)
        # What Pelican reads from text is a SafeDatetime. A file's time is a plain one.
        if isinstance(written, SafeDatetime) or not isinstance(written, datetime.datetime):
            return False
        if written is content.metadata.get("modified") or written.microsecond:
            return True
        return written == datetime.datetime.fromtimestamp(os.stat(content.source_path).st_mtime)

    def date(self) -> object:
        return self._date or Undated("it has no Date of its own; DEFAULT_DATE and file times do not count")

    def front_matter(self) -> FrontMatter:
        metadata = self._content.metadata
        # A source that only a subsite has is in that subsite's language.
        if self._is_main or metadata.get("lang") or metadata.get("language"):
            return FrontMatter(metadata)
        return FrontMatter({**metadata, "lang": self._edition.language})

    @cached_property
    def _location(self) -> tuple[str | None, Path | None]:
        """The article's URL, and the file that serves it."""
        root, folder = self._edition.url, self._edition.folder
        written, save_as = self._edition.address(self._content)
        if not root:
            return None, None
        path = written or without_index(save_as)
        if not path.startswith("//") and not save_as.startswith(path.lstrip("/")):
            path = in_site(path, root) if path.startswith("/") else path
        if not path.startswith("//") and _is_saved_as(path.lstrip("/"), save_as):
            # The URL is the file's name, so `%`, `?` and `#` are letters of it.
            return absolute_url("./" + encode_path(path.lstrip("/")), root), find_file(folder, save_as)
        is_absolute = path.startswith("//") or re.match(r"(?i)[a-z]+://|mailto:", path)
        url = absolute_url(path if is_absolute else "./" + path.lstrip("/"), root)
        below = path_below(url, root) if url and save_as else None
        return url, None if below is None else find_file(folder, below)

    def url(self) -> str | None:
        return self._location[0]

    def page(self) -> Page | None:
        url, file = self._location
        return read_page(file, url)

    def headline(self) -> str:
        return title_text(self._content.title)

    def site_name(self) -> str:
        return self._edition.name

    def static_url(self, path: str) -> str | None:
        root = self._edition.url
        if static := self._edition.generator.context["static_content"].get(path):
            path = static.url
        elif not find_file(self._edition.folder, path):
            return None
        return absolute_url("./" + encode_path(path), root) if root else None


def _is_saved_as(path: str, save_as: str) -> bool:
    """Some servers also give `a.html` for `a/`."""
    return bool(save_as) and (save_as in files_serving(path) or save_as == path.rstrip("/") + ".html")


class SkippedArticle(Article):
    """A source that Pelican refused, with an error of its own. It still gets a verdict."""

    def __init__(self, source: str, edition: Edition) -> None:
        self.source, self._edition = source, edition

    def date(self) -> object:
        written = _date_line(Path(self._edition.generator.path, self.source))
        return written or Undated("it has no Date, so Pelican skipped it")

    def front_matter(self) -> FrontMatter:
        return FrontMatter({})

    def url(self) -> None:
        return None

    def page(self) -> None:
        raise LeftOut(Verdict.NO_PAGE, "Pelican skipped it; see its error above")

    def headline(self) -> str:
        return ""

    def site_name(self) -> str:
        return self._edition.name
