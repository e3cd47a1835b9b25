"""The commands of a deployment: `news-sitemap init`, `up-to-date` and `submit`."""

import math
import os
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

import click

from ..adapter.running import read_clock
from ..output.sitemap import up_to_date_until
from ..values.errors import NewsSitemapError
from ..values.urls import host_of, is_loopback
from .terminal import check_site_url, check_url, say, warn

TIMEOUT = 20  # For a search engine's answer.
_START = 1024  # A sitemap says how long it stays right within this many bytes of its start.


@click.command(short_help="Write the GitHub workflows that keep a site's news sitemap fresh.")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--workflow", metavar="FILE", help="Join this workflow of yours, which deploys the site.")
@click.option("--new", is_flag=True, help="Write a new deployment, although the repository has workflows.")
@click.option(
    "--site-url",
    metavar="URL",
    callback=check_site_url,
    help="The site's public address.  [default: the one that GitHub Pages gives]",
)
@click.option(
    "--requirement",
    metavar="SPEC",
    help="What the workflow gives to pip to install news-sitemap.  [default: where this copy came from]",
)
@click.option(
    "--build-command",
    metavar="COMMAND",
    help="The shell command that builds the site, for the address in $SITE_URL. It runs in FOLDER.",
)
@click.option("--output", metavar="FOLDER", help="The folder that --build-command builds the site into.")
@click.option("--force", is_flag=True, help="Replace the workflows that init wrote before.")
def init(build_command: str | None, output: str | None, **given: Any) -> None:
    """Write the GitHub workflows that deploy the site in FOLDER whenever its news sitemap needs it.

    If a workflow of yours deploys the site, it writes only refresh.yml, which starts that workflow. If you
    have none, it also writes deploy.yml, for GitHub Pages. It never changes a file of yours, and prints the
    steps that are left. The exit status is 0, or 2 if nothing was written.

    \b
    Examples:
      news-sitemap init
      news-sitemap init --workflow publish.yml --site-url https://news.example/
      news-sitemap init --build-command 'hugo --baseURL "$SITE_URL/"' --output public
    """
    from ..deploy.init.setup import Request, set_up

    if build_command is not None or output is not None:
        if not (build_command and build_command.strip() and output):
            raise click.UsageError("--build-command and --output go together, and neither may be empty.")
        build_command = build_command.replace("\r\n", "\n")
    files, report = set_up(Request(build_command=build_command, output=output, **given))
    for file in files:
        say(f"Wrote {file}", fg="green")
    for line in ["", *report.splitlines()]:
        say(line)


@click.command("up-to-date", short_help="Say whether a live sitemap is still right, or a build is due.")
@click.argument("sitemap_url", callback=check_url)
def up_to_date(sitemap_url: str) -> None:
    """Say whether the live sitemap at SITEMAP_URL is still right, so that a schedule need not build the site.

    The exit status is 0 if it is, and 1 if a build is due. In doubt, a build is due.

    \b
    Example:
      news-sitemap up-to-date https://news.example/news-sitemap.xml || ./deploy
    """
    from ..net.client import Client, NoAnswer

    try:
        response = Client().get(sitemap_url, _START)
    except NoAnswer as error:
        _due(str(error))
    if response.status != 200:
        _due(response.summary)
    until = up_to_date_until(response.body)
    if until is None:
        _due(
            "the file does not say how long it stays right. A story may be scheduled, or the file was "
            "written by another program, an older release, or `build` without --nothing-scheduled"
        )
    if until == math.inf:
        say("The sitemap is up to date, and has no story that will expire.")
        return
    when = datetime.fromtimestamp(until, UTC).isoformat(timespec="seconds")
    if read_clock().timestamp() >= until:
        _due(f"a story expired at {when}")
    say(f"The sitemap is up to date until {when}.")


def _due(reason: str) -> NoReturn:
    say(f"A build is due: {reason}.")
    sys.exit(1)


def is_safe_for_a_token(url: str) -> bool:
    return url.startswith("https:") or is_loopback(host_of(url))


@click.command(short_help="Tell Google Search Console and IndexNow about a live sitemap.")
@click.argument("sitemap_url", callback=check_url)
@click.option(
    "--previous",
    metavar="FILE",
    help="The sitemap as it was before the deployment. IndexNow is not told of its stories again.",
)
@click.option(
    "--search-console-url",
    metavar="URL",
    default="https://searchconsole.googleapis.com/",
    show_default=True,
    callback=check_url,
    help="The address of Search Console's API.",
)
@click.option(
    "--indexnow-url",
    metavar="URL",
    default="https://api.indexnow.org/indexnow",
    show_default=True,
    callback=check_url,
    help="The address of an IndexNow service.",
)
def submit(sitemap_url: str, previous: str | None, search_console_url: str, indexnow_url: str) -> None:
    """Tell search engines about the live sitemap at SITEMAP_URL. Set one variable, or both:

    \b
    SEARCH_CONSOLE_TOKEN  An OAuth access token. The sitemap is submitted if Google
                          does not know it or has given up on it. Its status is shown.
    INDEXNOW_KEY          A key that is live as KEY.txt beside the sitemap.
                          The new stories are sent to IndexNow.

    The exit status is 0; 1 if an engine refuses or Google reports errors; 2 if the command could not run.

    \b
    Example:
      news-sitemap submit https://news.example/news-sitemap.xml --previous before.xml
    """
    from ..deploy.submit import IndexNow, SearchConsole
    from ..net.client import Client

    token, key = (os.environ.get(name, "").strip() for name in ("SEARCH_CONSOLE_TOKEN", "INDEXNOW_KEY"))
    if not token and not key:
        raise NewsSitemapError(
            "No search engine is set up. Fix: set SEARCH_CONSOLE_TOKEN, INDEXNOW_KEY or both."
        )
    if token and not is_safe_for_a_token(search_console_url):
        raise NewsSitemapError(
            "Anyone could read a token sent by http. Fix: use https in --search-console-url."
        )
    engines = {}
    if token:
        google = SearchConsole(Client(TIMEOUT), search_console_url, token, read_clock())
        engines["Search Console"] = google.submit(sitemap_url)
    if key:
        engines["IndexNow"] = IndexNow(Client(TIMEOUT), indexnow_url, key, previous).submit(sitemap_url)
    sys.exit(max(_run(name, lines, token) for name, lines in engines.items()))


def _run(engine: str, lines: Iterator[str], token: str) -> int:
    """Lets one engine do its work, prints its lines, and returns its exit status."""
    from ..deploy.submit import Refused
    from ..net.client import NoAnswer

    def shown(text: object) -> str:
        line = f"{engine}: {text}"
        return line.replace(token, "***") if token else line  # A server could repeat it in any field.

    try:
        for line in lines:
            say(shown(line))
    except NoAnswer as error:
        warn(f"ERROR: {shown(error)}. Fix: check the address and the network, and try again.")
        return 2
    except (Refused, NewsSitemapError) as error:
        warn(f"ERROR: {shown(error)}")
        return 1 if isinstance(error, Refused) else 2
    return 0
