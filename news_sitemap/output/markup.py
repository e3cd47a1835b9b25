"""Adds markup to the head of built pages. The rest of each page stays byte for byte."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..model.plan import Markup
from ..pages import json_ld
from ..pages.document import Document, read_head
from ..pages.files import read_bytes
from ..pages.robots import CRAWLERS, says_noindex
from ..values.errors import BadValue
from ..values.text import as_list
from .files import is_inside, replace, with_compressed_copies

# The start of a page, up to where a parser ends its head. Searching for `</head>` would not do: a script
# may hold that text, and a minifier may remove the tag. A script may also hold another, inside a comment.
_HEAD = re.compile(
    r"""(?isx) (?:\ufeff|\xef\xbb\xbf)? (?:
        [ \t\r\n\f]+ | <!--.*?--> | <[!?][^>]*>
        | <script(?=[\s>]) (?:<!--(?:(?!-->|</script).)*?<script[\s>].*?-->|[^<]++|<)*? </script\s*>
        | <(title|style|noscript|template|noframes)(?=[\s>]).*?</\1\s*>
        | </?(?:html|meta|link|base)(?=[\s/>])(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*>
        | <head(?:\s[^>]*)?>
    )*"""
)
# A minified page has no tag for its head, but it is still a whole document with a title.
_HAS_HEAD = re.compile(r"(?is)<head[\s>]|<!doctype.*<title")


def add_markup(pages: Iterable[Markup], folder: Path) -> None:
    for page in pages:
        path = Path(page.file)
        try:
            data = read_bytes(path)
            marked = _with_markup(data, page)
        except BadValue:
            continue  # The page is missing or past a limit. If it is fresh, its verdict says so.
        # A link may lead to a source file, which a build never changes.
        if marked != data and not path.is_symlink() and is_inside(path.parent, folder):
            # The file keeps its time, so that the generator still sees when its source is newer.
            replace(with_compressed_copies({path: marked}), folder, {path: os.stat(path).st_mtime_ns})


def _with_markup(data: bytes, markup: Markup) -> bytes:
    document = read_head(data, markup.url)
    # Our tags are ASCII. Latin-1 carries the bytes of every other encoding through unchanged.
    codec = document.encoding if document.encoding.startswith("utf-16") else "latin-1"
    text = data.decode(codec, "replace")
    head = _HEAD.match(text)
    if not head or not _HAS_HEAD.search(head[0]):
        return data
    end = len(head[0].encode(codec))
    return data[:end] + "".join(_missing_tags(document, markup)).encode(codec) + data[end:]


def _missing_tags(document: Document, markup: Markup) -> Iterator[str]:
    if markup.large_previews and "max-image-preview" not in ",".join(document.meta(*CRAWLERS)).lower():
        yield '<meta name="robots" content="max-image-preview:large">'
    if markup.news_noindex and not any(map(says_noindex, document.meta("googlebot-news"))):
        yield '<meta name="googlebot-news" content="noindex">'
    if markup.json_ld and not _already_has(document, markup.json_ld["@type"]):
        yield f'<script type="application/ld+json">{_as_script_text(markup.json_ld)}</script>'


def _already_has(document: Document, kind: str) -> bool:
    if json_ld.is_article_type(kind):
        return bool(json_ld.article_nodes(document.nodes))
    types = (str(name) for node in document.nodes for name in as_list(node.get("@type")))
    return any(re.split("[/:]", name)[-1] == kind for name in types)


def _as_script_text(data: dict[str, Any]) -> str:
    """Escapes `<`, so that a headline that holds `</script>` cannot end the script."""
    return json.dumps(data).replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")
