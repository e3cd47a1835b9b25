"""`news-sitemap check`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..adapter.running import read_clock
from ..values.text import did_you_mean, quoted
from .terminal import check_number, progress, say, site_url_option, warn


def _rule_names(ctx: click.Context, parameter: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    from ..check.rules.registry import RULES

    for name in names:
        if name not in RULES:
            hint = did_you_mean(name, RULES) or f"; the rules are {', '.join(sorted(RULES))}"
            raise click.BadParameter(f"there is no rule {quoted(name)}{hint}")
    return names


@click.command(short_help="Find what Google would refuse in a news sitemap.")
@click.argument("target")
@click.option("--pages", is_flag=True, help="Also compare each entry with its page and with robots.txt.")
@site_url_option(help="Where the folder, or the preview, will be served.")
@click.option("--now", metavar="INSTANT", help="Check as at this ISO instant, like 2026-03-10T12:00:00Z.")
@click.option("--strict", is_flag=True, help="Exit with status 1 for a warning too.")
@click.option(
    "--ignore",
    metavar="RULE",
    multiple=True,
    callback=_rule_names,
    help="Leave out this rule's findings. You can repeat this flag.",
)
@click.option(
    "--same-as",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Require the live sitemap to be the one in this built folder.",
)
@click.option(
    "--wait",
    type=click.FloatRange(0, 86_400),
    metavar="SECONDS",
    default=0,
    callback=check_number,
    help="With --same-as, keep asking for this long.",
)
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "github"]), default="text", show_default=True
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.01, 600),
    metavar="SECONDS",
    default=10,
    show_default=True,
    callback=check_number,
    help="How long to wait for each answer from a server.",
)
def check(now: str | None, strict: bool, form: str, **given: Any) -> None:
    """Find what Google would refuse in any generator's news sitemap.

    TARGET is a file (gzip too), a built site's folder, a sitemap's URL or a site's URL.
    The exit status is 0 for no errors, 1 for errors, and 2 if the check could not run.

    \b
    Examples:
      news-sitemap check output/news-sitemap.xml
      news-sitemap check site --pages --site-url https://team.example/gazette/
      news-sitemap check https://news.example/ --pages --strict --ignore title
      news-sitemap check https://news.example/ --same-as output --wait 900
    """
    from ..check import formats, run

    arguments = run.CheckArguments(now=read_clock(now), **given)
    if arguments.wait and not arguments.same_as:
        raise click.UsageError("--wait needs --same-as FOLDER, which says what to wait for")
    on_wait = (lambda message: None) if form == "json" else warn
    result = run.check_target(arguments, partial(progress, what="Checking pages"), on_wait)
    if form == "json":
        click.echo(formats.as_json(result))
    elif form == "github":
        click.echo("\n".join(formats.as_github(result, sys.stdout.encoding)))
    else:
        for text, style in formats.for_terminal(result):
            say(text, **style)
    sys.exit(1 if result.fails(strict=strict) else 0)
