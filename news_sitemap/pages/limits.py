"""Refuses a page that would cost too much time or memory to parse."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..values.errors import BadValue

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
    | (?P<slash>/?)(?!(?:{_VOID})[\s/>])(?P<name>[a-z][^\s/<>]*+)(?:[^<>"]++|"[^"]{{0,100000}}+"|")*+(?<!/)>
)"""


def refuse_large(size: int) -> None:
    if size > MAX_BYTES:
        raise BadValue(
            f"the page is over {MAX_BYTES // 2**20} MB; move what is embedded in it to other files"
        )


def refuse_complex(html: str) -> None:
    """Raises `BadValue` if the page has too many tags or attributes, or is nested too deeply."""
    if len(html) < _MANY_TAGS:
        return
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
        if not tag["name"]:
            continue
        name, is_end = tag["name"].lower(), bool(tag["slash"])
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
