"""MkDocs' pages as the core's articles."""

import datetime
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

from news_sitemap.article import Article, Undated
from news_sitemap.date_spellings import written_day
from news_sitemap.dates import is_stamped_utc
from news_sitemap.front_matter import FrontMatter
from news_sitemap.headlines import title_text
from news_sitemap.markup import parse_html, visible_text
from news_sitemap.options import Options
from news_sitemap.pages import Page, read_page
from news_sitemap.urls import absolute_url

from .editions import Edition
from .sources import Source, inherited, read_source

_SCHEDULED = "scheduled: draft_if_future_date holds it until its date"


def articles(editions: list[Edition], options: Options) -> Iterator[Article]:
    for edition in editions:
        for file in edition.files:
            if not file.is_documentation_page() or _is_listing(file):
                continue
            article = MkDocsArticle(file, edition, options, is_main=edition is editions[0])
            if not (article.draft and article.fallback_copy):
                yield article


def _is_listing(file: File) -> bool:
    """The home page in any language, or a blog's index, archive, category or profile."""
    is_home = getattr(file, "norm_src_uri", file.src_uri) in ("index.md", "README.md")
    return is_home or (hasattr(file.page, "posts") and hasattr(file.page, "views"))


def _is_post(page: object) -> bool:
    return hasattr(page, "excerpt")


def _why_unpublished(file: File, edition: Edition) -> str:
    page: Any = file.page
    # `serve` builds the blog's drafts too, so the file's inclusion does not tell.
    if _is_post(page):
        if draft := page.config["draft"]:
            return "draft: true"
        held = draft is None and file.src_uri.startswith(edition.folders_holding_future_posts)
        if held and page.config.date.created > datetime.datetime.now(datetime.UTC):
            return _SCHEDULED
    elif file.src_uri.startswith(edition.post_folders) and hasattr(file, "locale"):
        return "Material's blog builds no posts beside static-i18n"
    return "draft_docs or exclude_docs leaves it out" if file.inclusion.is_excluded() or not page else ""


class MkDocsArticle(Article):
    def __init__(self, file: File, edition: Edition, options: Options, is_main: bool) -> None:
        self._file, self._edition, self._date_key = file, edition, options.date_key
        self._page: Any = file.page
        self.source = file.src_uri
        self.draft = _why_unpublished(file, edition)
        self.is_scheduled = self.draft == _SCHEDULED
        if edition.post_folders and not _is_post(self._page):
            self.not_news = "not a post of the blog"
        # static-i18n's attributes.
        locale = getattr(file, "locale", None)
        self._language = getattr(file, "localization", None) or (None if is_main else locale)
        if locale != getattr(file, "locale_alternate_of", None):
            self.fallback_copy = str(edition.language)
        if self._page:
            written = FrontMatter(self._page.meta).date(self._date_key)
            if not (options.date_format and isinstance(written, str)):
                self.day = written_day(written)
            if self.day is None and self._is_unread and not options.date_format:
                self.day = written_day(self._written_date())

    @property
    def _is_unread(self) -> bool:
        """`--dirty` skips the pages that have not changed."""
        return self._page.content is None and not self.draft

    @cached_property
    def _source(self) -> Source:
        return read_source(self._file.content_string)

    def _as_written(self) -> Mapping[Any, object]:
        return inherited(self._page, self._source.meta, self._edition.config, hooks=self._is_unread)

    def _written_date(self) -> object:
        written = FrontMatter(self._page.meta).date(self._date_key)
        if written is None:
            meta = self._as_written() if self._is_unread else self._source.meta
            return FrontMatter(meta).date(self._date_key)
        if is_stamped_utc(written) and _is_post(self._page):
            return FrontMatter(self._as_written()).date(self._date_key) or written
        return written

    def date(self) -> object:
        written = self._written_date()
        return Undated(f"its front matter has no {self._date_key}") if written is None else written

    def front_matter(self) -> FrontMatter:
        if self._is_unread and self._written_date() is None:
            return FrontMatter(self._as_written())
        return self._front_matter

    @cached_property
    def _front_matter(self) -> FrontMatter:
        if self._is_unread:
            self._read_as_mkdocs_would()
        meta, source = dict(self._page.meta), self._source
        if source.problem or source.lost_body is not None:
            meta |= inherited(self._page, source.meta, self._edition.config, hooks=False)
        if self.source in self._edition.encrypted or hasattr(self._page, "encryptcontent"):
            meta["password"] = True
        if self._language and FrontMatter(meta).get("lang", "language") is None:
            meta["lang"] = self._language
        return FrontMatter(meta, source.problem)

    def _read_as_mkdocs_would(self) -> None:
        """With the other plugins' events, so that the result is a clean build's."""
        page, config, files = self._page, self._edition.config, self._edition.files
        page.read_source(config)
        page.markdown = config.plugins.on_page_markdown(page.markdown, page=page, config=config, files=files)
        page.render(config, files)

    def url(self) -> str | None:
        return self._url_of(self._page.url)

    def page(self) -> Page | None:
        file = Path(self._file.abs_dest_path)
        return read_page(file if file.is_file() else None, self.url())

    def headline(self) -> str:
        first_h1, opens = _first_h1(self._page.content)
        if (lost_body := self._source.lost_body) is not None:
            opens = lost_body.lstrip().startswith("# ")
        if first_h1 and opens:
            return first_h1
        title = self._front_matter.get("title")
        # mkdocs-macros expands the page's title, and not the one in its front matter.
        if isinstance(title, str) and ("{{" in title or "{%" in title):
            title = self._page.title
        return title_text(title) or first_h1 or title_text(self._page.title)

    def site_name(self) -> str:
        return title_text(self._edition.name)

    def static_url(self, path: str) -> str | None:
        file = self._edition.files.get_file_from_path(path)
        return self._url_of(file.url) if file and not file.inclusion.is_excluded() else None

    def _url_of(self, path: str) -> str | None:
        root = self._edition.url
        return absolute_url("./" + path, root) if root else None


def _first_h1(content: str) -> tuple[str, bool]:
    """Its text, and whether no other text comes before it."""
    body = parse_html("<body>" + content).body if "<h1" in content.lower() else None
    opens = True
    for node in body.traverse(include_text=True) if body else ():
        if node.tag == "h1" and (text := visible_text(node)):
            return text, opens
        if opens and node.is_text_node and node.parent and node.parent.tag not in ("script", "style"):
            opens = not (node.text_content or "").strip()
    return "", False
