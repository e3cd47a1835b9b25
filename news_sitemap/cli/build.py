"""`news-sitemap build`, which has a flag for each option."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from .. import Options, Report, Site
from ..adapter import parse_options, run, schema
from ..model.filters import RULES, checked_rules
from ..values.errors import NewsSitemapError
from ..values.text import as_boolean
from .terminal import check_site_url, progress, say, warn


def _flag_of(key: str) -> str:
    return "--" + key.replace("_", "-")


def _given_options(config: Path | None, flags: Mapping[str, Any], interface: str) -> dict[str, Any]:
    """A flag overrides the file. Each error names the flag or the file that the bad value came from."""
    from ..values.settings import read_settings

    given = {} if config is None else read_settings(config, unique_keys=True)
    flagged: dict[str, str] = {}
    for name, value in flags.items():
        if value is None or value == ():
            continue
        # The flag --exclude-tag arrives as `exclude__tags`.
        key, _, kind = name.partition("__")
        if not kind:
            given[key], flagged[key] = value, _flag_of(key)
        elif isinstance(rules := given.get(key) or {}, dict):
            given[key] = rules | {kind: list(value)}
            flagged[key] = f"{_flag_of(key)}-{RULES[kind]}" if not rules else key
    options, problems = parse_options(given, interface)
    if problems:
        lines = (f"{flagged.get(key, f'{config}: {key}')}: {message}" for key, message in problems)
        raise NewsSitemapError("\n".join(lines))
    return {key: getattr(options, key) for key in given}


def _flags() -> Iterator[click.Option]:
    for option in schema("build"):
        flag, about, parse = _flag_of(option.name), option.metadata["about"], option.metadata["check"]
        if parse is checked_rules:
            for kind, one in RULES.items():
                text = f"{about} with this {one}. May be repeated."
                yield click.Option([f"{flag}-{one}", f"{option.name}__{kind}"], multiple=True, help=text)
            continue
        if option.default not in (None, False):
            about += f"  [default: {'on' if option.default is True else option.default}]"
        if parse is as_boolean:
            flag = f"{flag}/--no-{flag[2:]}"
        yield click.Option([flag, option.name], default=None, help=about)


_MANY_PAGES = 500
_NOT_LISTED = (
    "does not list the plugin news-sitemap, so only the built pages are read; list it to have the stories' "
    "front matter count too, such as `news_sitemap: false` and the dates of ordinary pages"
)


@click.command(short_help="Write the news sitemap of a site that is already built.")
@click.argument("folder", required=False, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--site-url",
    metavar="URL",
    callback=check_site_url,
    help="Where FOLDER will be served.  [default: the address that the site states]",
)
@click.option(
    "--feed",
    "feeds",
    metavar="PATH",
    multiple=True,
    help="An RSS or Atom feed in FOLDER, if it is not found by itself. May be repeated.",
)
@click.option(
    "--nothing-scheduled",
    is_flag=True,
    help="State that no story is held back until its date, so that `up-to-date` can spare needless builds.",
)
@click.option("--strict", is_flag=True, help="Exit with status 1 if there is a warning.")
@click.option(
    "--config",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="A YAML file of options, or the site's own mkdocs.yml or zensical.toml. Flags override it.",
)
def build(
    folder: Path | None,
    site_url: str | None,
    feeds: tuple[str, ...],
    nothing_scheduled: bool,
    strict: bool,
    config: Path | None,
    **flags: Any,
) -> None:
    """Write the news sitemap of a site that is already built, from its pages and its feeds.

    A Zensical site needs no FOLDER. If its configuration lists the plugin news-sitemap, the command takes its
    options from there, and reads each story's front matter.

    Paths are gitignore patterns on the built files, and on any sources that are read. The exit status is 0,
    or 1 for a warning under --strict, or 2 if the sitemap or a page could not be written. The message then
    says whether the sitemap was.

    \b
    Examples:
      news-sitemap build
      news-sitemap build public
      news-sitemap build _site --exclude-tag Sponsored --explain
      news-sitemap build dist --site-url https://news.example/ --config news.yml
    """
    from ..mkdocs_site.config import Config, configs_near, is_sites_own, read_config

    site_file = config if config and is_sites_own(config) else None
    options_file = None if site_file else config
    readable = (each for each in configs_near(folder) if isinstance(each, Config))
    found = (each for each in readable if not folder or each.builds_into(folder))
    site = read_config(site_file) if site_file else next(found, None)
    if folder is None:
        if not site:
            raise NewsSitemapError(
                "give the built site's FOLDER, or run this beside zensical.toml or mkdocs.yml"
            )
        folder = site.site_dir
    if site and site.plugin("news-sitemap") is not None:
        from ..mkdocs_site.zensical import options_of, write_from_sources

        options = options_of(site, _given_options(options_file, flags, "mkdocs"))
        notes, warnings = write_from_sources(site, folder, site_url, options)
        strict = strict or site.is_strict
        if feeds:
            notes.insert(0, "--feed is not used, because the stories are read from their sources")
    else:
        if site:
            say(f"news-sitemap: {site.file} {_NOT_LISTED}")
        options = Options(**_given_options(options_file, flags, "build"))
        notes, warnings = _write_from_pages(folder, site_url, feeds, options, nothing_scheduled)
        for other in configs_near(folder):
            if not isinstance(other, Config):
                notes.insert(0, f"a site's file was passed over, because it cannot be read: {other}")
            elif other.plugin("news-sitemap") is not None:
                # Its opted-out stories would be listed, as when the output was moved or zensical.toml is new.
                fix = f"if {folder} is that site, give --config {other.file}"
                (warnings if site else notes).append(
                    f"{other.file} lists the plugin, but was not used; {fix}"
                )
    if not options.enabled:
        notes.append("the sitemap is off, because the option enabled is false")
    for note in notes:
        say(f"news-sitemap: {note}")
    for warning in warnings:
        warn(f"WARNING: {warning}")
    if strict and warnings:
        raise click.exceptions.Exit(1)


build.params += _flags()


def _write_from_pages(
    folder: Path, site_url: str | None, feeds: tuple[str, ...], options: Options, nothing_scheduled: bool
) -> Report:
    from ..built.command import write_for_built_site
    from ..built.folder import Folder
    from ..built.site import BuiltSite

    files = Folder(folder)
    if not options.enabled:  # This removes the sitemap of an earlier build.
        return run([], Site(site_url or "", folder=folder), options)
    site = BuiltSite(files, site_url, list(map(files.given_feed, feeds)), options, _with_progress)
    return write_for_built_site(site, folder, nothing_scheduled)


def _with_progress(pages: list[str]) -> Iterable[str]:
    return progress(pages, len(pages), "Reading pages") if len(pages) >= _MANY_PAGES else pages
