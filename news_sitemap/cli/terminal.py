"""What the commands share: their output, and the checks of their values."""

import math
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

import click

from ..values.text import printable, quoted
from ..values.urls import absolute_url, site_root

T = TypeVar("T")


def say(text: str, **style: Any) -> None:
    """Prints a line that may hold the user's own text. `style` is click's, such as `fg="green"`."""
    # click removes the colours by itself if the output is no terminal.
    color = False if os.environ.get("NO_COLOR") else None
    click.secho(printable(text, sys.stdout.encoding), color=color, **style)


def warn(text: str) -> None:
    click.echo(printable(text, sys.stderr.encoding), err=True)


def progress(items: Iterable[T], total: int, what: str) -> Iterator[T]:
    if not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(items, total, what, file=sys.stderr) as bar:
        yield from bar


def _check_site_url(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    url = site_root(value)
    if value is not None and not url:
        raise click.BadParameter(f"{quoted(value)} is not a full address like https://news.example/")
    return url


site_url_option = partial(click.option, "--site-url", metavar="URL", callback=_check_site_url)


def check_number(ctx: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):  # Click's range lets `nan` through.
        raise click.BadParameter(f"{value} is not a number")
    return value


def check_url(ctx: click.Context, parameter: click.Parameter, value: str) -> str:
    if url := absolute_url(value):
        return url
    raise click.BadParameter("it must be a full address, which starts with https://")
