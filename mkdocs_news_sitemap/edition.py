"""The site in one language. A nested build for another language rewrites the one shared config."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from news_sitemap.adapter import BadValue, absolute_url, decode_source, read_bytes, site_root
from news_sitemap.mkdocs_site.articles import describe_site
from news_sitemap.mkdocs_site.blog import Blog

from . import static_i18n


def is_listing(page: object) -> bool:
    """Whether it is the index of Material's blog, or one of its archive, category or author pages."""
    return hasattr(page, "posts") and hasattr(page, "views")


class Edition:
    def __init__(self, config: MkDocsConfig, files: Files, docs_dir: str, began: float) -> None:
        """`docs_dir` is the user's own setting. Another plugin may have pointed it at a temporary folder."""
        self.config, self.files, self._docs_dir, self.began = config, files, docs_dir, began
        self.is_main = not static_i18n.is_nested_build(config)
        self.url = site_root(config.site_url) or ""
        # Without Babel, the locale is a tuple.
        theme = {"language": config.theme.get("language"), "locale": str(config.theme.locale)}
        site = describe_site(config.site_url or "", config.site_name, theme, config.site_dir, docs_dir)
        self.site = replace(site, language=static_i18n.current_language(config) or site.language)
        plugins: list[Any] = list(config.plugins.values())
        self.blogs = [Blog(each.config) for each in plugins if hasattr(getattr(each, "blog", None), "posts")]
        # mkdocs-encryptcontent takes this attribute away again before the build ends.
        self.encrypted = {file.src_uri for file in files if hasattr(file.page, "encryptcontent")}
        self.generated_sources: dict[str, str] = {}

    def keep_generated_sources(self) -> None:
        """Reads the sources that plugins made outside `docs_dir`, which they delete before we write."""
        for file in self.files:
            is_elsewhere = file.src_dir != self._docs_dir and file.abs_src_path
            if file.page and is_elsewhere and not is_listing(file.page):
                self.generated_sources[file.src_uri] = self.source_text(file)

    def source_text(self, file: File) -> str:
        if file.src_uri in self.generated_sources:
            return self.generated_sources[file.src_uri]
        try:
            data = read_bytes(file.abs_src_path) if file.abs_src_path else file.content_bytes
        except BadValue:
            return ""  # A plugin supplies this page's Markdown, so the page's own `meta` is all there is.
        return decode_source(data)

    @cached_property
    def last_writers(self) -> dict[str, File]:
        """The source of each built page. If two sources have one destination, the last page is written."""
        files = (file for file in self.files if file.inclusion.is_included())
        return {file.dest_uri: file for file in sorted(files, key=lambda file: file.page is not None)}

    def url_of(self, path: str) -> str:
        """The URL of a path that MkDocs has already encoded."""
        return absolute_url(path or "./", self.url) or ""

    @cached_property
    def media(self) -> dict[str, File]:
        """The published files that are not pages, by their paths below `docs_dir` and `site_dir`."""
        # Under static-i18n, `get_file_from_path` would answer for the language that was built last.
        files = [file for file in self.files.media_files() if file.inclusion.is_included()]
        return {path: file for file in files for path in (file.dest_uri, *static_i18n.source_paths(file))}
