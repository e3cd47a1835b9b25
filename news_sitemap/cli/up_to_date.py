"""`news-sitemap up-to-date`."""

import math
import sys
from datetime import UTC, datetime
from typing import NoReturn

import click

from .terminal import check_url, say

_START = 1024  # The comment that gives the time is within this many bytes of the start.


@click.command("up-to-date", short_help="Say whether a live sitemap is still right, or a build is due.")
@click.argument("sitemap_url", callback=check_url)
def up_to_date(sitemap_url: str) -> None:
    """Say whether the live sitemap at SITEMAP_URL is still right, so that a schedule need not build the site.

    The exit status is 0 if it is, and 1 if a build is due. In doubt, a build is due.

    \b
    Example:
      news-sitemap up-to-date https://news.example/news-sitemap.xml || ./deploy
    """
    from ..adapter.running import read_clock
    from ..net.client import Client, NoAnswer
    from ..output.sitemap import up_to_date_until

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
        say([("The sitemap is up to date, and has no story that will expire.", "")])
        return
    when = datetime.fromtimestamp(until, UTC).isoformat(timespec="seconds")
    if read_clock().timestamp() >= until:
        _due(f"a story expired at {when}")
    say([(f"The sitemap is up to date until {when}.", "")])


def _due(reason: str) -> NoReturn:
    say([(f"A build is due: {reason}.", "")])
    sys.exit(1)
