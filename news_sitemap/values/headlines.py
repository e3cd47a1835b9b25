"""Headlines and publication names, as Google wants them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .errors import BadValue
from .html import plain_text
from .text import as_list, clean, is_scalar, quoted

MAX_LENGTH = 2000
_OPENING, _CLOSING = "(（", ")）"
# What sets off a label in a page's title, as in "Town: Ferry runs | Gazette". Without its spaces, a dash is
# part of a word, as in "anti-Gazette".
_SEPARATOR = r"\s+[-–—·•»«›‹/~>:|]+\s+|\s*[|｜—]+\s*|:\s+|："


class Cut(NamedTuple):
    """A title, cut at one separator. Either side may be a label."""

    before: str
    separator: str
    after: str


def title_text(value: object) -> str:
    """A title from front matter, which generators show as HTML. It can be a number, or a list of lines."""
    lines = as_list(value)
    if not all(map(is_scalar, lines)):
        raise BadValue(f"the title {quoted(value)} is not text; put it in quotes")
    # A longer title is refused anyway, so the rest of it need not be parsed.
    return plain_text(" ".join(map(str, lines))[: MAX_LENGTH * 10])


def headline(text: str, names: Iterable[str]) -> str:
    """A headline as plain text, without a label such as ` | The Gazette` at its end."""
    text = clean(text)
    if not text:
        raise BadValue("the headline has no text; give the article a title")
    if len(text) > MAX_LENGTH:
        raise BadValue(f"the headline {quoted(text)} is over {MAX_LENGTH:,} characters; shorten it")
    for name in names:
        text = without_name(text, name, at_start=False)
    return text


def cuts(title: str) -> list[Cut]:
    """Each place where a label could be set off, from left to right."""
    found = re.finditer(_SEPARATOR, title) if len(title) <= MAX_LENGTH else ()
    return [Cut(title[: each.start()], each[0], title[each.end() :]) for each in found]


def without_name(title: str, name: str, *, at_start: bool = True, colon: bool = False) -> str:
    """Cuts the publication's name from the end of a title, or else from its start, if it is a label there.

    A colon sets off a label in a page's `<title>`, so pass `colon=True` for that. It does not in an
    author's own headline, such as "Paper of the year: Gazette".
    """
    name = name.casefold()
    if not name or name not in title.casefold():
        return title
    usable = [cut for cut in cuts(title) if colon or cut.separator.strip() not in (":", "：")]
    rests = [cut.before for cut in usable if cut.after.casefold() == name]
    if at_start:
        rests += [cut.after for cut in usable if cut.before.casefold() == name]
    return next(filter(None, rests), title)


@lru_cache(maxsize=64)
def publication_name(text: str) -> str:
    """The name without any part in parentheses, as Google asks."""
    kept, depth = [], 0
    for character in text:
        if character in _OPENING:
            depth += 1
        elif character in _CLOSING:
            depth = max(0, depth - 1)
        elif not depth:
            kept.append(character)
    return clean("".join(kept))
