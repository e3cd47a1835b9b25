"""What the commands share: their output, and the checks of an address."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import click

from ..values.text import printable, quoted
from ..values.urls import absolute_url, site_root

T = TypeVar("T")


def say(lines: Iterable[tuple[str, str]]) -> None:
    """Prints lines that may hold the user's own text. Each has a style such as "bold red", or none."""
    shown = [_styled(printable(text, sys.stdout.encoding), style) for text, style in lines]
    if shown:
        # click removes the colours by itself if the output is no terminal.
        click.echo("\n".join(shown), color=False if os.environ.get("NO_COLOR") else None)


def _styled(text: str, style: str) -> str:
    words = style.split()
    colour = next((word for word in words if word not in ("bold", "dim")), None)
    weights: dict[str, Any] = {word: True for word in words if word != colour}
    return click.style(text, fg=colour, **weights) if words else text


def warn(text: str) -> None:
    click.echo(printable(text, sys.stderr.encoding), err=True)


def progress(items: Iterable[T], total: int, what: str) -> Iterator[T]:
    if not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(items, total, what, file=sys.stderr) as bar:
        yield from bar


def check_site_url(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    url = site_root(value)
    if value is not None and not url:
        raise click.BadParameter(f"{quoted(value)} is not a full address like https://news.example/")
    return url


def check_url(ctx: click.Context, parameter: click.Parameter, value: str) -> str:
    if url := absolute_url(value):
        return url
    raise click.BadParameter("it must be a full address, which starts with https://")
