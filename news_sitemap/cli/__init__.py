"""The `news-sitemap` command."""

import gc
from importlib import import_module
from typing import Any

import click

from ..values.errors import NewsSitemapError
from .terminal import warn

_COMMANDS = ("init", "build", "check", "up-to-date", "submit")


class _Commands(click.Group):
    """Imports only the command that is run, and prints a user's mistake without a traceback."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # A command keeps most of the objects that it makes, so looking for garbage often only wastes time.
        gc.set_threshold(50_000)
        # On Windows, click would expand a pattern such as `--exclude-path "partners/*"` into file names.
        return super().main(*args, windows_expand_args=False, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        return getattr(import_module(f"{__name__}.{name}"), name) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NewsSitemapError as error:
            for line in str(error).split("\n"):
                warn(f"ERROR: {line}")
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="news-sitemap", prog_name="news-sitemap")
def main() -> None:
    """Write, check and deploy Google News sitemaps.

    \b
    Examples:
      news-sitemap init
      news-sitemap build public
      news-sitemap check https://news.example/ --pages
    """
