"""A robots.txt, as Googlebot-News reads it."""

import re

from protego import Protego

from ..protocol import MAX_ROBOTS_BYTES
from .findings import Refusal
from .load import take
from .sources import Source

# protego takes the longest of these that a group names, else `*`.
_AGENTS = ("googlebot-news", "googlebot")


class Robots:
    def __init__(self, source: Source, place: str | None) -> None:
        """Raises `Refusal` if there is one that cannot be read."""
        try:
            data = take(source.read(place), MAX_ROBOTS_BYTES) if place else b""
        except Refusal as refusal:
            # Google takes any 4xx but 429 to mean that there are no rules.
            if refusal.rule != "missing-file" and (
                refusal.status == 429 or (refusal.status or 0) // 100 != 4
            ):
                raise
            data = b""
        text = data[:MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
        self._rules = Protego.parse(
            re.sub(r"(?i)(user-agent[ \t]*:[ \t]*)([\w*-]+)[^\r\n]*", _whole_name, text)
        )
        self.sitemaps = list(dict.fromkeys(self._rules.sitemaps))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, " ".join(_AGENTS))


def _whole_name(line: re.Match[str]) -> str:
    """Google compares whole names, less any version. protego would take `Google` for Googlebot."""
    name = line[2].lower().rstrip("*") or "*"
    return line[1] + (name if name in (*_AGENTS, "*") else "other")
