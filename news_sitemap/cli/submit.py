"""`news-sitemap submit`."""

import os
import sys
from collections.abc import Iterator

import click

from ..adapter.running import read_clock
from ..values.errors import NewsSitemapError
from .terminal import check_url, say, warn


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
    from ..net.client import API_TIMEOUT, Client, is_safe_for_a_token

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
        google = SearchConsole(Client(API_TIMEOUT), search_console_url, token, read_clock())
        engines["Search Console"] = google.submit(sitemap_url)
    if key:
        engines["IndexNow"] = IndexNow(Client(API_TIMEOUT), indexnow_url, key, previous).submit(sitemap_url)
    sys.exit(max(_tell(name, lines, token) for name, lines in engines.items()))


def _tell(engine: str, lines: Iterator[str], token: str) -> int:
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
