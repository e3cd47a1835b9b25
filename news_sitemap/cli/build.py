"""`news-sitemap build`, which has a flag for each option."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from .. import Options
from ..adapter import parse_options, schema
from ..model.options import RULES, checked_rules
from ..values.errors import NewsSitemapError
from ..values.text import as_boolean
from .terminal import check_site_url, progress, say, warn

F = TypeVar("F", bound=Callable[..., Any])


def option_flags(command: F) -> F:
    """A decorator that adds the flags to a command."""
    for decorate in reversed(list(_flags())):
        command = decorate(command)
    return command


def _flag_of(key: str) -> str:
    return "--" + key.replace("_", "-")


def read_options(config: str | None, flags: Mapping[str, Any]) -> Options:
    """A flag overrides the file. Each error names the flag or the file that the bad value came from."""
    from ..values.settings import read_settings

    given = {} if config is None else read_settings(Path(config), unique_keys=True)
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
    options, problems = parse_options(given, "build")
    if problems:
        lines = (f"{flagged.get(key, f'{config}: {key}')}: {message}" for key, message in problems)
        raise NewsSitemapError("\n".join(lines))
    return options


def _flags() -> Iterator[Callable[[F], F]]:
    for option in schema("build"):
        flag, about, parse = _flag_of(option.name), option.metadata["about"], option.metadata["check"]
        if parse is checked_rules:
            for kind, one in RULES.items():
                text = f"{about} with this {one}. May be repeated."
                yield click.option(f"{flag}-{one}", f"{option.name}__{kind}", multiple=True, help=text)
            continue
        if option.default not in (None, False):
            about += f"  [default: {'on' if option.default is True else option.default}]"
        if parse is as_boolean:
            flag = f"{flag}/--no-{flag[2:]}"
        yield click.option(flag, option.name, default=None, help=about)


_MANY_PAGES = 500


@click.command(short_help="Write the news sitemap of a site that is already built.")
@click.argument("folder", type=click.Path(path_type=Path, readable=False))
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
@click.option("--config", metavar="FILE", help="A YAML file of options. Flags override it.")
@option_flags
def build(
    folder: Path,
    site_url: str | None,
    feeds: tuple[str, ...],
    nothing_scheduled: bool,
    strict: bool,
    config: str | None,
    **flags: Any,
) -> None:
    """Write the news sitemap of a site that is already built, from its pages and its feeds.

    Paths are gitignore patterns on the built files. The exit status is 0, or 1 for a warning under
    --strict, or 2 if no sitemap could be written.

    \b
    Examples:
      news-sitemap build public
      news-sitemap build _site --exclude-tag Sponsored --explain
      news-sitemap build dist --site-url https://news.example/ --config news.yml
    """
    from .. import Site
    from ..adapter import run
    from ..built.command import write_sitemap
    from ..built.folder import Folder
    from ..built.site import BuiltSite

    options = read_options(config, flags)
    if options.enabled:
        notes, warnings = write_sitemap(
            BuiltSite(Folder(folder), site_url, feeds, options, _with_progress), nothing_scheduled
        )
    else:  # This removes the sitemap of an earlier build.
        notes, warnings = run([], Site(site_url or "", folder=Folder(folder).path), options)
    say((f"news-sitemap: {note}", "") for note in notes)
    for warning in warnings:
        warn(f"WARNING: {warning}")
    if strict and warnings:
        raise click.exceptions.Exit(1)


def _with_progress(pages: list[str]) -> Iterable[str]:
    return progress(pages, len(pages), "Reading pages") if len(pages) >= _MANY_PAGES else pages
