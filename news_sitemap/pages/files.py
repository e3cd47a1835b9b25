"""Finds and reads the files of a built site, and refuses a page that would cost too much to parse."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from ..values.errors import BadValue
from ..values.protocol import MAX_ROBOTS_BYTES
from ..values.urls import files_serving

MAX_BYTES = 15 * 2**20
# Each parsed tag or attribute takes some hundred bytes of memory, however short it is.
MAX_TAGS, MAX_ATTRIBUTES = 500_000, 1_000_000
MAX_DEPTH = 2000
# Parsing costs tags times depth, so only a page with very many tags needs its depth measured.
_MANY_TAGS = 10_000
# The next such element closes one of these, so they need no end tag.
_CLOSED_BY_THE_NEXT = frozenset(("a", "dd", "dt", "li", "option", "p", "rp", "rt", "td", "th", "tr"))
_CONTAINERS = frozenset(("ul", "ol", "dl", "table", "tbody"))  # The first item in one closes nothing.
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr"
# Only the last alternative adds depth. The others are matched so that the search passes over them.
_TAG = rf"""(?isx)<(?:
    !--(?:[^-]++|-(?!->))*+
    | (script|style|textarea|title|noscript)[\s>](?:[^<]++|<(?!/\1))*+
    | (\w++)[^<>]*+>[^<]*+</\2>
    | (/?)(?!(?:{_VOID})[\s/>])([a-z][^\s/<>]*+)(?:[^<>"]++|"[^"]{{0,100000}}+"|")*+(?<!/)>
)"""


def refuse_large(size: int) -> None:
    if size > MAX_BYTES:
        raise BadValue(
            f"the page is over {MAX_BYTES // 2**20} MB; move what is embedded in it to other files"
        )


def refuse_complex(html: str) -> None:
    """Raises `BadValue` if the page has too many tags or attributes, or is nested too deeply."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise BadValue(f"the page has over {MAX_TAGS:,} tags; split it into several pages")
    if len(html) > 2 * MAX_ATTRIBUTES and any(islice(_attributes(html), MAX_ATTRIBUTES, None)):
        raise BadValue(f"the page has over {MAX_ATTRIBUTES:,} attributes; split it into several pages")
    if tags >= _MANY_TAGS:
        _refuse_deep(html)


def _attributes(html: str) -> Iterator[str]:
    """The words inside tags. Whatever is in quotes is part of one word."""
    for tag in re.finditer(r"<[a-zA-Z][^\s<>]*+([^<>]++)>", html):
        yield from re.findall(r"""(?:[^\s"']++|"[^"]*+"|'[^']*+')++""", tag[1])


def _refuse_deep(html: str) -> None:
    """Text inside scripts, styles and comments is not nesting, even if it looks like tags."""
    stack: list[str] = []
    is_open: Counter[str] = Counter()
    for tag in re.finditer(_TAG, html):
        if not tag[4]:
            continue
        name, is_end = tag[4].lower(), bool(tag[3])
        if is_open[name] and (is_end or (name in _CLOSED_BY_THE_NEXT and stack[-1] not in _CONTAINERS)):
            # Closing an element also closes whatever was left open inside it.
            while (closed := stack.pop()) != name:
                is_open[closed] -= 1
            is_open[name] -= 1
        if not is_end:
            stack.append(name)
            is_open[name] += 1
            if len(stack) > MAX_DEPTH:
                raise BadValue(f"the page is nested over {MAX_DEPTH:,} deep; close its elements")


_BINARY = getattr(os, "O_BINARY", 0)  # Only Windows has it.


def find_file(folder: Path, path: str) -> Path | None:
    """The file that a static web server would serve for a decoded URL path below `folder`.

    Each step must be a name that its folder lists. So neither `..` nor `C:` leads out of the folder, and
    the wrong letter case finds nothing, even on a disk that would forgive it.
    """
    for name in files_serving(normalize("NFC", path)):
        file = folder
        with suppress(OSError, KeyError):
            for step in filter(None, name.split("/")):
                file /= _names_in(file, file.stat().st_mtime_ns)[step]
            if file.is_file():
                return file
    return None


@lru_cache(maxsize=64)
def _names_in(folder: Path, last_change: int) -> dict[str, str]:
    """`last_change` is there so that a folder which has changed is listed again."""
    # macOS stores `é` as two characters, where a link has one.
    return {normalize("NFC", name): name for name in os.listdir(folder)}


def read_bytes(file: Path | str) -> bytes:
    """Raises `BadValue` if the file cannot be read, or is too large to be a page."""
    try:
        # A build reads thousands of small files, and `open` would take as long again as reading them.
        descriptor = os.open(file, os.O_RDONLY | _BINARY)
        try:
            size = os.fstat(descriptor).st_size
            refuse_large(size)
            return os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise BadValue(f"{file} cannot be read ({error.strerror}); check its permissions") from None


def read_robots_txt(folder: Path) -> bytes | None:
    """As much of it as Google reads, or None if there is none. Raises `BadValue`."""
    path = folder / "robots.txt"
    try:
        if not path.exists():
            return None
        if not path.is_file():
            raise BadValue("it is not a file; put a file in its place")
        with path.open("rb") as stream:
            return stream.read(MAX_ROBOTS_BYTES)
    except OSError as error:
        raise BadValue(f"it cannot be read ({error.strerror}); check its permissions") from None
