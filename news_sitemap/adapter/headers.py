"""Reads the YAML header at the top of a source, and saves what it can of one that has a mistake."""

import re
from typing import Any, NamedTuple

from ..values.text import quoted

MAX_LENGTH = 64 * 1024
_BOUNDARY = re.compile(r"(?m)^(?:-{3,}|\.{3})[ \t]*\r?$")
# An opening line that is nearly right: after a comment, too short, turned into a dash, or TOML's `+++`.
_NEAR_OPENING = r"(?s)(?:<!--.*?-->\s*)?+(?:[-+]{2,}+|-*+[–—][-–—]*+)[ \t]*\r?\n"
_KEY_AND_TEXT = r"(?m)^[ \t]*([\w-]+)[ \t]*[:=：](.*)"
_FIX = "write `key: value` lines, indent with spaces, and put values that hold ': ' in quotes"


class Recovered(NamedTuple):
    """If there is a `problem`, `values` holds the keys that could still be read."""

    values: dict[Any, Any]
    problem: str = ""
    body: str = ""


def recover_front_matter(source: str, *, like_zensical: bool = False) -> Recovered | None:
    """None if the source has nothing like front matter. See `ZensicalLoader` for `like_zensical`."""
    text = source.lstrip("\ufeff").lstrip()  # A generator removes only the first byte order mark.
    if not (opening := re.match(_NEAR_OPENING, text[:MAX_LENGTH])):
        return None
    from frontmatter.default_handlers import YAMLHandler  # It imports PyYAML, which is slow to import.

    from ..values.settings import SafeLoader, ZensicalLoader

    loader, handler = ZensicalLoader if like_zensical else SafeLoader, YAMLHandler(fm_boundary=_BOUNDARY)
    if not handler.detect(text) or not _BOUNDARY.search(text, opening.end()):
        block = re.split(r"\n\s*\n", text[opening.end() :][:MAX_LENGTH].strip(), maxsplit=1)[0]
        values, _ = _salvage(block, loader)
        return Recovered(values, "the front matter must open the file, between two lines of ---")
    block, body = handler.split(text)
    if len(block) > MAX_LENGTH:
        values, _ = _salvage(block[:MAX_LENGTH], loader)
        return Recovered(values, f"the front matter is over {MAX_LENGTH // 1024} KiB; shorten it", body)
    if isinstance(whole := _load(block, loader), dict):
        return Recovered(whole, body=body)
    values, place = _salvage(block, loader)
    return Recovered(values, f"the front matter is not YAML{place}, so it was ignored; {_FIX}", body)


def _salvage(block: str, loader: Any) -> tuple[dict[Any, Any], str]:
    """Reads each key alone, because one bad line must not hide that the page is old, or opted out.

    Returns the values, and a clause that names the first bad line.
    """
    from yaml import BaseLoader

    values: dict[Any, Any] = {}
    place = ""
    for chunk in re.split(r"(?m)^(?=[^\s#-])", block.expandtabs(2)):
        if isinstance(read := _load(chunk, loader), dict):
            values |= read
        elif lines := re.findall(_KEY_AND_TEXT, chunk):
            read = _load(chunk, BaseLoader)  # It takes every value as text.
            values |= read if isinstance(read, dict) else {key: text.strip() for key, text in lines}
            place = place or f" at {quoted(chunk.strip().splitlines()[0])}"
    return values, place


def _load(text: str, loader: Any) -> object:
    import yaml

    from ..values.settings import refuse_large_yaml

    try:
        if len(text) > 1000 or "*" in text:  # Short front matter with no alias can do no harm.
            refuse_large_yaml(text)
        return yaml.load(text, loader)
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError):
        return None
