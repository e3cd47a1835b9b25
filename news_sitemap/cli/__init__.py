"""The `news-sitemap` command. Each subcommand imports its work only when it is run, to start quickly."""

import gc
from typing import Any

import click

from ..values.errors import NewsSitemapError
from . import build, check, init, refresh, submit
from .terminal import warn


class _Commands(click.Group):
    """Prints a user's mistake without a traceback."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # A command keeps most of the objects that it makes, so looking for garbage often only wastes time.
        gc.set_threshold(50_000)
        # On Windows, click would expand a pattern such as `--exclude-path "partners/*"` into file names.
        return super().main(*args, windows_expand_args=False, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of their use, and not of the alphabet.

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NewsSitemapError as error:
            for line in str(error).split("\n"):
                warn(f"ERROR: {line}")
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[init.init, build.build, check.check, refresh.refresh, refresh.up_to_date, submit.submit],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="news-sitemap", prog_name="news-sitemap")
def main() -> None:
    """Write, check and deploy Google News sitemaps.

    \b
    Examples:
      news-sitemap init
      news-sitemap build public
      news-sitemap check https://news.example/ --pages
    """
