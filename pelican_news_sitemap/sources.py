"""Reads a source again, for what Pelican or another plugin has changed or dropped."""

import re
from html import unescape
from typing import Any

from news_sitemap.adapter import BadValue, decode_source, read_bytes, recover_front_matter

_MAX_BYTES = 2**16
# A date in the header of a Markdown, reStructuredText, AsciiDoc or Org source, and any indented lines
# that continue it.
_LINE = r"(?im)^[ ]{0,3}(?::|#\+)?(date|modified)[ \t]*:(.*)((?:\n[ \t]+\S.*)*)"
_META_TAG = r"""(?i)<meta(?=[^>]*\sname=["']?(date|modified)\b)[^>]*\scontents?=["']([^"']+)()"""
# Pelican's own Markdown reader stops at the first of these in a YAML header: a list, a blank line,
# a comment or a nested key.
_STOPS_PELICAN = r"\n(?:[ \t]*-\s|[ \t]*\n|#| {1,3}\S)"
# A header in YAML or HTML. Any other ends at the first blank line after a key such as `Date:` or `:date:`.
_HEADER = r"(?is)\A(?:---\n.*?\n(?:---|\.\.\.)\n|<.*?</head>|(?>.*?(?<![^\n])[:#+]*[\w-]+:).*?\n[ \t]*\n)"


def _read(file: str) -> str:
    try:
        return decode_source(read_bytes(file)[:_MAX_BYTES]).lstrip()
    except BadValue:
        return ""  # A plugin may make articles that have no file.


def source_body(file: str) -> str:
    """The start of the text below the header."""
    return re.sub(_HEADER, "", _read(file))


class Header:
    """The start of a source, as its author wrote it."""

    def __init__(self, file: str) -> None:
        self._text = _read(file)

    def date_texts(self, key: str) -> list[str]:
        """The text after `date` or `modified`. If indented lines follow, both with and without them."""
        for match in re.finditer(_META_TAG if self._text.startswith("<") else _LINE, self._text):
            name, first_line, more = match.groups()
            if name.lower() == key:
                texts = [first_line + more, first_line] if more else [unescape(first_line)]
                return [" ".join(text.partition(" #")[0].split()) for text in texts]  # YAML allows a comment.
        return []

    def lost_keys(self) -> dict[Any, Any]:
        """A header between lines of `---`, read as YAML, if Pelican's reader stopped part of the way."""
        header = self._text.partition("\n---")[0] if self._text.startswith("---") else ""
        recovered = recover_front_matter(self._text) if header and re.search(_STOPS_PELICAN, header) else None
        return recovered.values if recovered else {}
