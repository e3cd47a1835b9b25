"""Reads the schema.org data in a page's JSON-LD scripts."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..values.text import as_list

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

Node = dict[str, Any]
# Article and its subtypes, bare or after a prefix or schema.org's address.
_ARTICLE_TYPE = r"(?i)(?:^|[\s/:])(?:\w*Article|\w*(?:Blog|Forum|Media)Posting|Report)/?(?:\s|$)"


def is_article_type(name: object) -> bool:
    return isinstance(name, str) and bool(re.search(_ARTICLE_TYPE, name))


def top_level_nodes(scripts: list[object]) -> list[Node]:
    """The nodes at the top of each script or of its `@graph`. Deeper nodes describe other things."""
    return [
        node
        for data in scripts
        for top in as_list(data)
        if isinstance(top, dict)
        for node in [top, *as_list(top.get("@graph"))]
        if isinstance(node, dict)
    ]


def article_nodes(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if any(map(is_article_type, as_list(node.get("@type"))))]


def by_id(nodes: list[Node]) -> dict[str, Node]:
    """Merges the nodes that share an `@id`. The first node to give a property wins."""
    merged: dict[str, Node] = {}
    for node in reversed(nodes):
        if isinstance(name := node.get("@id"), str):
            merged.setdefault(name, {}).update(node)
    return merged


def text_of(value: object, key: str = "@value", named: dict[str, Node] | None = None) -> str:
    """A property's text, whether it is bare, in a list, under `key` of a node, or a reference to one."""
    for item in as_list(value):
        if isinstance(item, dict):
            name = item.get("@id")
            referred = named.get(name, {}) if named and isinstance(name, str) else {}
            item = item.get(key, referred.get(key))
        if isinstance(item, str) and item.strip():
            return item.strip()
    return ""


def scripts(tree: "LexborHTMLParser") -> Iterator[object]:
    """The data of each script. None stands for a script that is not JSON."""
    for script in tree.css('script[type^="application/ld+json" i]'):
        try:
            # Templates often leave a raw line break in a string.
            yield json.loads(script.text(), strict=False)
        except (ValueError, RecursionError):
            yield None  # The page's other metadata may still serve.
