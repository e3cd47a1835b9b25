"""Chooses what `news-sitemap build` reads: a site's sources, or only its built pages."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..output.report import Report
from ..values.errors import NewsSitemapError
from ..values.settings import MAX_BYTES, is_toml, read_settings
from .config import MAX_PARENTS, NAMES, OUR_NAME, Config, read_config

_NOT_LISTED = (
    "does not list the plugin news-sitemap, so only the built pages are read; list it to have the stories' "
    "front matter count too, such as `news_sitemap: false` and the dates of ordinary pages"
)


class Choice(NamedTuple):
    folder: Path
    site: Config | None  # None if only the built pages are to be read.
    options_file: Path | None
    report: Report  # What to say of the sites that were passed over.


def choose_site(folder: Path | None, config: Path | None) -> Choice:
    """The arguments are the command's FOLDER and `--config`. Raises `NewsSitemapError`."""
    if config and _is_sites_own(config):
        site: Config | None = read_config(config)
        options_file = None
    else:
        readable = (each for each in _configs_near(folder) if isinstance(each, Config))
        site = next((each for each in readable if not folder or each.builds_into(folder)), None)
        options_file = config
    if not (folder := folder or (site.site_dir if site else None)):
        raise NewsSitemapError("give the built site's FOLDER, or run this beside zensical.toml or mkdocs.yml")
    if site and site.plugin("news-sitemap") is not None:
        return Choice(folder, site, options_file, Report([], []))
    return Choice(folder, None, options_file, _passed_over(folder, site))


def _passed_over(folder: Path, site: Config | None) -> Report:
    notes, warnings = report = Report([f"{site.file} {_NOT_LISTED}"] if site else [], [])
    for other in _configs_near(folder):
        if not isinstance(other, Config):
            notes.append(f"a site's file was passed over, because it cannot be read: {other}")
        elif other.plugin("news-sitemap") is not None:
            # Its opted-out stories would be listed, as when the output was moved or zensical.toml is new.
            fix = f"if {folder} is that site, give --config {other.file}"
            (warnings if site else notes).append(f"{other.file} lists the plugin, but was not used; {fix}")
    return report


def _is_sites_own(file: Path) -> bool:
    """Whether a file is a site's configuration, and not a file of our options."""
    if not os.path.isfile(file):
        return False  # A pipe can be read only once.
    return is_toml(file) or not {"site_name", "INHERIT"}.isdisjoint(read_settings(file))


def _configs_near(site_dir: Path | None) -> Iterator[Config | NewsSitemapError]:
    """The files in the current folder, and then those beside `site_dir`.

    If `site_dir` is given, a file that cannot be read may be another site's. Its error is then given in its
    place, unless the file mentions our plugin.
    """
    places = [Path()] if site_dir is None else [Path(), Path(os.path.normpath(site_dir / os.pardir))]
    for file in filter(os.path.isfile, (place / name for place in dict.fromkeys(places) for name in NAMES)):
        try:
            config = read_config(file)
            config.text("site_dir", "")
        except NewsSitemapError as error:
            if site_dir is None or _mentions_us(file):
                raise
            yield error
        else:
            yield config


def _mentions_us(file: Path) -> bool:
    """Searches the text of a file that could not be read as settings, and of those that it inherits."""
    with suppress(OSError, ValueError):
        for _ in range(MAX_PARENTS):
            with file.open(encoding="utf-8-sig", errors="replace") as stream:
                text = stream.read(MAX_BYTES).replace("\0", "")  # Without its zeros, UTF-16 can be searched.
            if re.search(OUR_NAME, text):
                return True
            if not (parent := re.search(r"""(?m)^INHERIT: *["']?([^"'#\n]+)""", text)):
                break
            file = file.parent / parent[1].strip()
    return False
