"""Finds and reads a site's mkdocs.yml or zensical.toml, with neither MkDocs nor Zensical installed."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..values.errors import NewsSitemapError
from ..values.settings import as_mapping, is_toml, read_settings
from ..values.text import quoted

NAMES = ("zensical.toml", "mkdocs.yml", "mkdocs.yaml")  # Zensical reads the first of these that it finds.
MAX_PARENTS = 20
# Zensical passes over a name that it does not know, so nothing else would catch another spelling.
OUR_NAME = "(?i)news[-_ ]?sitemap"


@dataclass(frozen=True)
class Config:
    file: Path
    settings: dict[Any, Any]  # They include whatever the file inherits.

    @property
    def site_url(self) -> str:
        return self.text("site_url", "")

    @property
    def site_dir(self) -> Path:
        return self.file.parent / self.text("site_dir", "site")

    @property
    def docs_dir(self) -> Path:
        return self.file.parent / self.text("docs_dir", "docs")

    @property
    def is_strict(self) -> bool:
        return self.settings.get("strict") is True

    def builds_into(self, folder: Path) -> bool:
        return self.site_dir.resolve() == folder.resolve()

    def text(self, key: str, default: str) -> str:
        value = self.settings.get(key)
        if not isinstance(value, str | None) or "\0" in (value or ""):
            raise NewsSitemapError(f"{self.file}: {key} is {quoted(value)}; write it as text")
        return value or default

    def plugin(self, name: str) -> dict[Any, Any] | None:
        """The plugin's options, or None if it is not listed."""
        return next(self._instances(name, self.settings.get("plugins")), None)

    def enabled_plugins(self, name: str) -> list[dict[Any, Any]]:
        """The options of each instance that is on. A site may have several blogs, for example."""
        return _enabled(self._instances(name, self.settings.get("plugins")))

    def run_by_zensical(self, name: str) -> list[dict[Any, Any]]:
        """Like `enabled_plugins`, but Zensical ignores groups, and any prefix other than `material/`."""
        listed = _listed(self.settings.get("plugins"))
        known = [{key: options} for key, options in listed if key in (name, f"material/{name}")]
        return _enabled(self._instances(name, known))

    def _instances(self, name: str, plugins: object) -> Iterator[dict[Any, Any]]:
        for key, options in _listed(plugins):
            kind = key.rpartition("/")[2]  # A theme's name may come first, as in `material/blog`.
            if re.fullmatch(OUR_NAME, kind):
                kind = "news-sitemap"
            if kind == "group" and as_mapping(options).get("enabled"):
                yield from self._instances(name, as_mapping(options).get("plugins"))
            elif kind == name:
                if not isinstance(options, dict | None):
                    problem = f"the options of {name} are {quoted(options)}"
                    form = "a table, in [single brackets]" if is_toml(self.file) else "`key: value` lines"
                    raise NewsSitemapError(f"{self.file}: {problem}; write them as {form}")
                yield options or {}


def _listed(plugins: object) -> Iterator[tuple[str, object]]:
    """Each plugin's name and options, whether `plugins` is a list or a mapping."""
    for item in plugins if isinstance(plugins, list) else [plugins]:
        for key, options in ({item: None} if isinstance(item, str) else as_mapping(item)).items():
            yield str(key), options


def _enabled(instances: Iterator[dict[Any, Any]]) -> list[dict[Any, Any]]:
    return [options for options in instances if options.get("enabled") is not False]


def read_config(file: Path, environ: Mapping[str, str] = os.environ) -> Config:
    """`environ` gives `!ENV` its values. Raises `NewsSitemapError`."""
    child, settings = file, read_settings(file, environ)
    if is_toml(file):
        if "project" in settings and Config(file, settings).plugin("news-sitemap") is not None:
            raise NewsSitemapError(f"{file}: the plugin's table must be [project.plugins.news-sitemap]")
        return Config(file, as_mapping(settings.get("project", settings)))
    seen = {file.resolve()}
    while (name := settings.pop("INHERIT", None)) is not None:
        parent = Path(os.path.normpath(child.parent / str(name)))
        if not os.path.isfile(parent):
            raise NewsSitemapError(f"{child}: INHERIT names {quoted(name)}, which is not a file; correct it")
        if parent.resolve() in seen or len(seen) > MAX_PARENTS:
            problem = f"INHERIT leads in a circle, or through over {MAX_PARENTS} files"
            raise NewsSitemapError(f"{child}: {problem}; remove it from this file")
        seen.add(parent.resolve())
        child, settings = parent, _merged(read_settings(parent, environ), settings)
    return Config(file, settings)


def _merged(parent: dict[Any, Any], child: dict[Any, Any]) -> dict[Any, Any]:
    """MkDocs merges mappings, but replaces lists."""
    merged = parent | child
    for key, value in child.items():
        if isinstance(value, dict) and isinstance(parent.get(key), dict):
            merged[key] = _merged(parent[key], value)
    return merged
