"""Users' text: made fit for XML and for a terminal, and read as the booleans and lists that people type."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from .errors import BadValue

# What XML forbids, and the soft hyphen and byte order mark, which no reader sees.
_UNWANTED = "[\x00-\x08\x0e-\x1b\xad\ud800-\udfff\ufeff\ufffe\uffff]"
_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
# GitHub Actions obeys `##[` anywhere in a line, and `::` wherever a generator's log wraps a line.
_WORKFLOW_COMMAND = (
    r"(?i)#(?=#\[)|:(?=:(?:error|warning|notice|debug|group|endgroup|echo|(?:add|remove|set|save|stop)-))"
)
_MAX_QUOTED = 120
_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_COLLECTIONS = (list, tuple, set, frozenset, Mapping)


def decode_source(data: bytes) -> str:
    """A source file's text, without its byte order mark, and with `\\n` at the end of each line."""
    return data.decode(errors="replace").removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_utf_16(data: bytes) -> bool:
    """Such a page or feed cannot be searched as ASCII. Its first character of markup has a zero byte."""
    return b"\0" in data[:4]


def clean(text: str) -> str:
    """One line, with single spaces, of characters that XML allows."""
    return " ".join((text if text.isprintable() else re.sub(_UNWANTED, "", text)).split())


def folded(text: str) -> str:
    """The form in which names are compared, whatever their letter case and composition."""
    return normalize("NFC", clean(text).casefold())


def letters(text: str) -> str:
    """The form in which headlines are compared: themes curl their quotes and lengthen their dashes."""
    return "".join(filter(str.isalnum, folded(text)))


def is_in_another_script(text: str) -> bool:
    """Whether it is largely in letters that English does not use.

    In UTF-8, an English letter takes one byte, a Greek or Arabic one two, and a Chinese one three.
    """
    return not text.isascii() and len((kept := letters(text)).encode()) > 1.5 * len(kept)


def quoted(value: object) -> str:
    """A value for a message, cut short: a few YAML aliases can stand for gigabytes."""
    if isinstance(value, list | tuple | dict | set):
        return reprlib.repr(value)[:_MAX_QUOTED]
    text = str(value)
    return f"'{text[:_MAX_QUOTED]}...'" if len(text) > _MAX_QUOTED else f"'{text}'"


def as_text(value: object) -> str:
    """A value of any type as text. A list or a mapping is shortened, since it is only shown in a message."""
    return str(value) if is_scalar(value) else quoted(value)


def some_of(names: Sequence[str], most: int) -> str:
    """A list for a message, such as "a, b and 7 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def printable(text: str, encoding: str | None) -> str:
    """One line that a terminal in this encoding can show, and that nothing reads as a command."""
    encoding = encoding or "utf-8"
    if not text.isprintable():
        text = re.sub(_CONTROL, lambda match: ascii(match[0])[1:-1], text)
    if "::" in text or "##[" in text:
        text = re.sub(_WORKFLOW_COMMAND, r"\g<0>\\", text)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def did_you_mean(word: object, choices: Iterable[str]) -> str:
    """The nearest valid spelling as the end of a message, or nothing."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(str(word)[:_MAX_QUOTED].lower(), by_lower, n=1)
    return f"; did you mean '{by_lower[nearest[0]]}'?" if nearest else ""


def is_scalar(value: object) -> bool:
    return isinstance(value, str) or (value is not None and not isinstance(value, _COLLECTIONS))


def unquoted(value: object) -> str:
    """Pelican's reader is not YAML, and leaves the quotes on."""
    return str(value).strip().strip("\"'").strip()


def as_boolean(value: object) -> bool:
    if is_scalar(value) and (word := unquoted(value).lower()) in _TRUE + _FALSE:
        return word in _TRUE
    raise BadValue(f"{quoted(value)} is not a boolean; write true or false")


def split_list(text: str) -> list[str]:
    """The items of a list that was typed as text, such as `Arts, Culture`."""
    return [item for part in re.split(r"[,;，、\[\]]", text) if (item := unquoted(part))]


def as_list(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return [] if value is None else [value]
