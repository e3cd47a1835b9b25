"""Reads the schema.org data in a page's JSON-LD scripts."""

import json
import re
from collections.abc import Iterable
from typing import Any

from ..values.text import as_list

Node = dict[str, Any]
# Article and its subtypes, bare or after a prefix or schema.org's address.
_ARTICLE_TYPE = r"(?i)(?:^|[\s/:])(?:\w*Article|\w*(?:Blog|Forum|Media)Posting|Report)/?(?:\s|$)"


def is_article_type(name: object) -> bool:
    return isinstance(name, str) and bool(re.search(_ARTICLE_TYPE, name))


class JsonLd:
    """The nodes at the top of each script or of its `@graph`, and what a WebPage is mainly about.

    Deeper nodes describe other things.
    """

    def __init__(self, scripts: Iterable[str]) -> None:
        self.is_broken = False  # Whether any script is not JSON.
        tops: list[object] = []
        for script in scripts:
            try:
                # Templates often leave a raw line break in a string.
                tops += as_list(json.loads(script, strict=False))
            except (ValueError, RecursionError):
                self.is_broken = True  # The page's other metadata may still serve.
        self.nodes = [node for top in _nodes_in(tops) for node in [top, *_nodes_in(top.get("@graph"))]]
        pages = (node for node in self.nodes if "WebPage" in as_list(node.get("@type")))
        self.nodes += [node for page in pages for node in _nodes_in(page.get("mainEntity"))]
        self.articles = [node for node in self.nodes if any(map(is_article_type, as_list(node.get("@type"))))]
        # Nodes that share an `@id` are one node. The first to give a property wins.
        self.by_id: dict[str, Node] = {}
        for node in reversed(self.nodes):
            if isinstance(name := node.get("@id"), str):
                self.by_id.setdefault(name, {}).update(node)


def _nodes_in(value: object) -> list[Node]:
    return [each for each in as_list(value) if isinstance(each, dict)]


def text_of(value: object, key: str = "@value", by_id: dict[str, Node] | None = None) -> str:
    """A property's text, whether it is bare, in a list, under `key` of a node, or a reference to one."""
    for item in as_list(value):
        if isinstance(item, dict):
            name = item.get("@id")
            referred = by_id.get(name, {}) if by_id and isinstance(name, str) else {}
            item = item.get(key, referred.get(key))
        if isinstance(item, str) and item.strip():
            return item.strip()
    return ""
