"""Reads robots.txt as Googlebot-News does.

It follows Google's own parser, github.com/google/robotstxt. General libraries differ from
that: they end a group at `Crawl-delay` or at a blank line, and so allow pages that Google does not fetch.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from ..values.protocol import MAX_ROBOTS_BYTES

# Googlebot-News obeys the groups of the first of these names that the file has.
_USER_AGENTS = (b"googlebot-news", b"googlebot", b"*")
# Google accepts any key that starts with one of these, the common misspellings included.
_KEYS = {
    "user-agent": (b"user-agent", b"useragent", b"user agent"),
    "allow": (b"allow",),
    "disallow": (b"disallow", b"dissallow", b"dissalow", b"disalow", b"diasllow", b"disallaw"),
    "sitemap": (b"sitemap", b"site-map"),
}
_ASCII = bytes(range(128))


class _Rule(NamedTuple):
    pattern: str
    allows: bool


class RobotsTxt:
    """The rules of one robots.txt. With no data, it allows everything."""

    def __init__(self, data: bytes = b"") -> None:
        lines = list(_lines(data))
        groups = _groups(lines)
        rules = next((groups[name] for name in _USER_AGENTS if name in groups), [])
        # The longest pattern that matches decides, and `allow` wins a tie.
        self._rules = sorted(rules, key=lambda rule: (len(rule.pattern), rule.allows), reverse=True)
        named = (value.decode(errors="replace") for key, value in lines if key == "sitemap" and value)
        self.sitemaps = list(dict.fromkeys(named))

    def allows(self, url: str) -> bool:
        """Whether Googlebot-News may fetch a URL that `absolute_url` returned."""
        if not self._rules:
            return True
        path = _upper_case_escapes("/" + url.split("/", 3)[3])
        return next((rule.allows for rule in self._rules if _matches(rule.pattern, path)), True)


def _lines(data: bytes) -> Iterator[tuple[str, bytes]]:
    """The key and the value of each line that Google understands."""
    for line in data[:MAX_ROBOTS_BYTES].removeprefix(BOM_UTF8).splitlines():
        text = line.partition(b"#")[0]
        # A line of exactly two words counts even if its colon was forgotten.
        words = text.split(b":", 1) if b":" in text else text.split()
        if len(words) == 2:
            written = words[0].strip().lower()
            yield from (
                (key, words[1].strip()) for key, starts in _KEYS.items() if written.startswith(starts)
            )


def _groups(lines: list[tuple[str, bytes]]) -> dict[bytes, list[_Rule]]:
    """The rules for each of `_USER_AGENTS` that the file names."""
    groups: dict[bytes, list[_Rule]] = {}
    current: set[bytes] = set()
    has_rules = False
    for key, value in lines:
        if key == "user-agent":
            if has_rules:  # Nothing but an `allow` or a `disallow` line ends a group.
                current, has_rules = set(), False
            # Google drops a version, as in `Googlebot/2.1`.
            name = re.match(rb"\*(?!\S)|[a-z_-]+", value.lower())
            if name and name[0] in _USER_AGENTS:
                current.add(name[0])
                groups.setdefault(name[0], [])
        elif key != "sitemap":
            has_rules = True
            for agent in current:
                groups[agent] += _rules(value, allows=key == "allow")
    return groups


def _rules(value: bytes, *, allows: bool) -> list[_Rule]:
    pattern = _upper_case_escapes(quote(value, safe=_ASCII))
    folder, slash, name = pattern.rpartition("/")
    if allows and name.startswith("index.htm"):  # Google then allows the folder's own URL too.
        return [_Rule(pattern, allows), _Rule(f"{folder}{slash}$", allows)]
    return [_Rule(pattern, allows)] if pattern else []


def _upper_case_escapes(text: str) -> str:
    return re.sub(r"%[0-9a-fA-F]{2}", lambda escape: escape[0].upper(), text) if "%" in text else text


def _matches(pattern: str, path: str) -> bool:
    """`*` stands for any text, and a last `$` for the path's end. A regex of many `*` could take hours."""
    if pattern.endswith("$"):
        pattern, path = pattern[:-1] + "\n", path + "\n"  # No URL holds a line break, so it marks the end.
    first, *pieces = pattern.split("*")
    if not path.startswith(first):
        return False
    position = len(first)
    for piece in pieces:
        if (position := path.find(piece, position)) < 0:
            return False
        position += len(piece)
    return True
