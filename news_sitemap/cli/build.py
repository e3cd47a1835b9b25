"""`news-sitemap build`, which has a flag for each option."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from .. import Options, Report
from ..adapter import parse_options, schema
from ..model.filters import RULES, checked_rules
from ..values.errors import NewsSitemapError
from ..values.text import as_boolean
from .terminal import progress, say, site_url_option, warn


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


@click.command(short_help="Write the news sitemap of a site that is already built.")
@click.argument("folder", required=False, type=click.Path(path_type=Path, readable=False))
@site_url_option(help="Where FOLDER will be served.  [default: the address that the site states]")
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
    from ..mkdocs_site.choosing import choose_site

    folder, site, options_file, passed_over = choose_site(folder, config)
    _tell(passed_over)
    given = _given_options(options_file, flags, "mkdocs" if site else "build")
    if site:
        from ..mkdocs_site.zensical import options_of, write_from_sources

        options, strict = options_of(site, given), strict or site.is_strict
        report = write_from_sources(site, folder, site_url, options)
        if feeds:
            report.notes.insert(0, "--feed is not used, because the stories are read from their sources")
    else:
        from ..built.command import write_from_pages

        options = Options(**given)
        report = write_from_pages(folder, site_url, feeds, options, nothing_scheduled, _with_progress)
    if not options.enabled:
        report.notes.insert(0, "the sitemap is off, because the option enabled is false")
    _tell(report)
    if strict and (passed_over.warnings or report.warnings):
        raise click.exceptions.Exit(1)


build.params += _flags()


def _tell(report: Report) -> None:
    for note in report.notes:
        say(f"news-sitemap: {note}")
    for warning in report.warnings:
        warn(f"WARNING: {warning}")


def _with_progress(pages: list[str]) -> Iterable[str]:
    return progress(pages, len(pages), "Reading pages") if len(pages) >= _MANY_PAGES else pages
