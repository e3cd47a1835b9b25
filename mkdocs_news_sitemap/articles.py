"""Translates MkDocs' pages into the core's candidates.

Material's plugins have keys that vary, as in `material/blog #2` and `materialx/blog`, so its posts and its
listings are known by their shape.
"""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import UTC, date
from functools import cached_property
from typing import Any

from mkdocs.structure.files import File
from mkdocs.utils.meta import get_data

from news_sitemap import Article, Options, Verdict
from news_sitemap.adapter import FrontMatter, LeftOut, Recovered, recover_front_matter
from news_sitemap.mkdocs_site.articles import EXCLUDED, MarkdownSource, Rendering, dates_in, link_translations
from news_sitemap.mkdocs_site.blog import DRAFT_POST, blog_of, held_until
from news_sitemap.model.candidate import Holding
from news_sitemap.values.dates import is_stamped_utc, published

from . import static_i18n
from .edition import Edition, is_listing


def candidates(editions: list[Edition], options: Options) -> list["MkDocsArticle"]:
    sources = []
    for edition in editions:
        for file in edition.files:
            # No editor wrote the listings that the blog makes, so no rule is meant for them.
            if file.is_documentation_page() and not (file.generated_by and is_listing(file.page)):
                sources.append(MkDocsArticle(file, edition, options))
    if len(editions) > 1:
        link_translations(sources, editions[0].site.language)
    return sources


class MkDocsArticle(MarkdownSource):
    def __init__(self, file: File, edition: Edition, options: Options) -> None:
        is_post = hasattr(file.page, "excerpt")
        super().__init__(file.src_uri, edition.site, options, is_post=is_post, has_blog=bool(edition.blogs))
        self.file, self._edition = file, edition
        self._page: Any = file.page
        self.blog, self.is_listing = blog_of(self.source, edition.blogs), is_listing(file.page)
        self.draft = self._why_unpublished()
        self.language = static_i18n.language_of(file, in_main_site=edition.is_main)
        if static_i18n.is_fallback_copy(file):
            self.copy_in = edition.site.language or ""
        if self._page:
            # `--dirty` does not read the pages that have not changed.
            self._is_unread = self.keeps_its_markup = self._page.content is None and not self.draft
            # If MkDocs lost the page's own date, there is none, or an inherited one stands in its place.
            if is_post or self.draft or not (self._is_unread or self._inherits):
                self.glance_at(FrontMatter(self._page.meta))
            if not self.is_dated:
                self.glance_at(self.front_matter)
        post: Any = getattr(file.page, "config", None)
        if self.blog and is_post and self.blog.schedules(post["draft"]):
            # It may fall due during the build, after the blog has held it.
            self.schedule(held_until(post.date.created), now=edition.began)

    def _why_unpublished(self) -> LeftOut | None:
        # `mkdocs serve` builds drafts too, so the file does not tell.
        if self.blog and self.is_post and self._page.config["draft"] is True:
            return DRAFT_POST
        if self.blog and not self.is_post and static_i18n.is_managed(self.file):
            return LeftOut(Verdict.DRAFT, "Material's blog builds no posts beside static-i18n")
        return EXCLUDED if self.file.inclusion.is_excluded() or not self._page else None

    @property
    def holding(self) -> Holding:
        index = self._edition.files.src_uris.get(self.blog.index) if self.blog else None
        listings = [index.abs_dest_path] if index else []
        return super().holding._replace(text=str(self._page.markdown or ""), listing_files=listings)

    @property
    def page_files(self) -> Sequence[str]:
        return [self.file.abs_dest_path] if self._page_owner is self.file else []

    @property
    def _page_owner(self) -> File:
        """The source that its page was built from. It is another if two have one destination."""
        return self._edition.last_writers.get(self.file.dest_uri, self.file)

    @property
    def paths(self) -> Sequence[str]:
        return static_i18n.source_paths(self.file)

    def read_front_matter(self) -> FrontMatter:
        if not self._page:  # It is not built, but a translation may follow what it says.
            own, lost = self._in_source
            return FrontMatter(own, lost.values if lost else {})
        if self._is_unread:
            return self._as_written(with_hooks=True)
        lost = self._lost or Recovered({})
        return FrontMatter(self._page.meta, lost.values, problem=lost.problem)

    def load(self) -> Article | LeftOut:
        return super().load() if self._page else self.draft or EXCLUDED

    def written_dates(self) -> tuple[object, object]:
        """Material's blog gives the offset UTC to every date that was written with none."""
        if not self.is_post:
            return super().written_dates()
        key = self.options.date_key
        as_built = FrontMatter(self._page.meta) if self._is_unread else self.front_matter
        created, updated = dates_in(as_built, key)
        if not is_stamped_utc(created) and not is_stamped_utc(updated):
            return created, updated
        created_as_written, updated_as_written = dates_in(self._as_written(with_hooks=False), key)
        return _unstamped(created, created_as_written), _unstamped(updated, updated_as_written)

    def rendering(self) -> Rendering:
        file, edition, owner = self.file, self._edition, self._page_owner
        is_encrypted = self.source in edition.encrypted
        return Rendering(
            url=edition.url_of(self._page.url),
            page=file.abs_dest_path if owner is file else None,
            content=self._page.content or "",  # `--dirty` rebuilds every page whose headline we need.
            title=self._page.title or "",
            opens_with_heading=bool(self._lost and self._lost.body.lstrip().startswith("# ")),
            other_source="" if owner is file else owner.src_uri,
            left_out=[LeftOut(Verdict.PROTECTED, "it has a password")] if is_encrypted else [],
        )

    def static_url(self, path: str) -> str | None:
        return self._edition.url_of(file.url) if (file := self._edition.media.get(path)) else None

    def post_authors(self) -> Sequence[Mapping[str, Any]]:
        return list(self._page.authors)

    @property
    def _inherits(self) -> bool:
        """Whether a `.meta.yml` file has added to the page's front matter."""
        return bool(self._page.meta.get("__extends"))

    @cached_property
    def _in_source(self) -> tuple[dict[str, Any], Recovered | None]:
        text = self._edition.source_text(self.file)
        _, meta = get_data(text)
        return meta, None if meta else recover_front_matter(text)

    @cached_property
    def _lost(self) -> Recovered | None:
        """MkDocs silently drops all the front matter, for one bad line or for a blank line before it."""
        if self.is_post:
            return None  # The blog refuses such a post, and stops the build.
        # What MkDocs drops stays in the Markdown, so most sources need not be read again.
        markdown = self._page.markdown
        if markdown is not None and not re.search(r"--|\+\+|[–—]\s*\n", markdown[:2048]):
            return None
        _, lost = self._in_source
        return lost

    def _as_written(self, *, with_hooks: bool) -> FrontMatter:
        """The source's front matter, with what `.meta.yml` files and, if asked, hooks add to it."""
        own, lost = self._in_source
        config, stand_in = self._edition.config, copy(self._page)
        stand_in.meta, stand_in.markdown = {}, self._page.markdown or ""
        # The meta plugin gets none of the page's own values, because it stops on a type that differs.
        self._run(stand_in, [name for name in config.plugins if name.rpartition("/")[2] == "meta"])
        inherited, stand_in.meta = dict(stand_in.meta), dict(own)
        self._run(stand_in, list(config["hooks"]) if with_hooks else [])
        return FrontMatter(inherited, stand_in.meta, lost.values if lost else {})

    def _run(self, page: Any, plugin_names: list[str]) -> None:
        config, files = self._edition.config, self._edition.files
        for plugin in map(config.plugins.get, plugin_names):
            if plugin and hasattr(plugin, "on_page_markdown"):
                plugin.on_page_markdown(page.markdown, page=page, config=config, files=files)


def _unstamped(built: object, written: object) -> object:
    """The author's own value, if that is what the blog has stamped. A hook may have set another."""
    if is_stamped_utc(built) and isinstance(built, date) and isinstance(written, date):
        return written if published(written, UTC).instant == published(built, UTC).instant else built
    return built
