"""Handles MkDocs' events, and prints the report through MkDocs' log."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs.config import config_options
from mkdocs.config.base import ConfigErrors, ConfigWarnings, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from news_sitemap import NewsSitemapError, Options
from news_sitemap.adapter import parse_options, printable, read_clock, site_root
from news_sitemap.adapter.running import IfNoUrl
from news_sitemap.mkdocs_site.articles import run_on_sources
from news_sitemap.pages.our_tags import MARK

from . import static_i18n
from .articles import candidates
from .edition import Edition

log = logging.getLogger("mkdocs.plugins.news_sitemap")


class NewsSitemapPlugin(BasePlugin):  # type: ignore[type-arg]
    # Without this, MkDocs would not load a disabled plugin, and `--dirty` would keep our old files.
    config_scheme = (("enabled", config_options.Type(bool, default=True)),)

    def __init__(self) -> None:
        self._options = Options()
        self._editions: list[Edition] = []
        self._serving = self._dirty = False
        self._docs_dir, self._began = "", 0.0

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        self._options, problems = parse_options(options, "mkdocs")
        super().load_config({"enabled": self._options.enabled}, config_file_path)
        return [(_printable(key), ValidationError(_printable(text))) for key, text in problems], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving, self._dirty = command == "serve", dirty

    @event_priority(100)  # Before another plugin points `docs_dir` at a temporary folder.
    def on_config(self, config: MkDocsConfig) -> None:
        if not static_i18n.is_nested_build(config):
            self._docs_dir, self._began, self._editions = config.docs_dir, time.time(), []

    @event_priority(-150)  # After the plugins that add pages.
    def on_nav(self, nav: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._dirty and self._options.enabled:
            with _as_plugin_error():
                _rebuild_needed_pages(Edition(config, files, self._docs_dir, self._began), self._options)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        edition = Edition(config, files, self._docs_dir, self._began)
        edition.keep_generated_sources()
        self._editions.append(edition)

    # We write last, so that we see the pages of every language, and what other plugins did to them.
    @event_priority(static_i18n.POST_BUILD_PRIORITY - 50)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if static_i18n.is_nested_build(config):
            return
        editions, self._editions = self._editions, []
        public_url = (_configured_url(config) or site_root(config.site_url)) if self._serving else None
        site = replace(editions[0].site, public_url=public_url)
        with _as_plugin_error():
            report = run_on_sources(candidates(editions, self._options), site, self._options, IfNoUrl())
        for note in report.notes:
            log.info("%s", _line(note))
        for warning in report.warnings:
            log.warning("%s", _line(warning))


def _rebuild_needed_pages(edition: Edition, options: Options) -> None:
    """`--dirty` skips a page that is newer than its source, so this gives each needed page an old time."""
    window = options.window(read_clock())
    for source in candidates([edition], options):
        page = Path(source.file.abs_dest_path)
        is_recent = source.is_dated and not window.is_past(source.days)
        with suppress(OSError):  # A page that does not exist yet is built anyway.
            wants_markup = source.is_dated and options.structured_data
            lacks_markup = wants_markup and MARK.encode() not in page.read_bytes()
            if not source.draft and (is_recent or lacks_markup or source.may_ask_for_a_tag()):
                os.utime(page, (0, 0))


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except NewsSitemapError as error:
        raise PluginError(_line(str(error))) from None


def _configured_url(config: MkDocsConfig) -> str | None:
    """`serve` overwrites site_url with the preview's, so only the file still has it."""
    if not Path(config.config_file_path).is_file():
        return None
    with open(config.config_file_path, "rb") as stream:
        return site_root(yaml_load(stream, get_yaml_loader(config=config)).get("site_url"))


def _printable(text: str) -> str:
    return printable(text, sys.stderr.encoding)


def _line(text: str) -> str:
    return _printable(f"news-sitemap: {text}")
