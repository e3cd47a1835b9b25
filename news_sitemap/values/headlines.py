"""Headlines and publication names, as Google wants them."""

from collections.abc import Iterable
from functools import lru_cache

from .errors import BadValue
from .html import plain_text
from .text import as_list, clean, is_scalar, quoted

MAX_LENGTH = 2000
_OPENING, _CLOSING = "(（", ")）"
_PARENTHESES = frozenset(_OPENING + _CLOSING)
_BARS = "|｜"
_MARKS = "-–—·•»«›‹/~>"
_SEPARATORS = _BARS + _MARKS
# What sets off a label in a page's title, as in "Town: Ferry runs | Gazette".
LABEL_SEPARATOR = rf"\s+[{_MARKS}:]+\s+|\s*[{_BARS}—]+\s*|:\s+|："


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
        text = without_trailing_name(text, name, colon=False)
    return text


def without_trailing_name(text: str, name: str, *, colon: bool = True) -> str:
    """Cuts the publication's name from the end of a title, if a separator sets it off as a label.

    A colon is such a separator in a page's `<title>`. It is not in an author's own headline, such as
    "Paper of the year: Gazette", so pass `colon=False` for that.
    """
    if not name or text[-len(name) :].casefold() != name.casefold():
        return text
    before = text[: -len(name)]
    rest = before.rstrip().rstrip(_SEPARATORS + ":" * colon)
    separator = before[len(rest) :]
    # Without its spaces, a dash is part of a word, as in "anti-Gazette".
    spaced = rest.endswith(" ") and separator.endswith(" ")
    set_off = spaced or any(mark in separator for mark in _BARS + "—") or separator.strip() == ":"
    return rest.strip() if set_off and rest.strip() else text


def without_leading_name(text: str, name: str, *, colon: bool = True) -> str:
    return without_trailing_name(text[::-1], name[::-1], colon=colon)[::-1]


def has_parentheses(name: str) -> bool:
    return not _PARENTHESES.isdisjoint(name)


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
