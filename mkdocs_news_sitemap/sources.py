"""Front matter from the source file, where MkDocs has lost it, rewritten it or not read it."""

import re
from copy import copy
from typing import Any, NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

from news_sitemap.text import quoted

MAX_LENGTH = 64 * 1024
MAX_DEPTH = 100
_BOUNDARY = r"(?m)^(?:-{3,}|\.{3})[ \t]*\r?$"


class Source(NamedTuple):
    meta: dict[Any, Any]
    problem: str = ""
    lost_body: str | None = None  # The Markdown after front matter that MkDocs took for text.


def read_source(text: str) -> Source:
    _, meta = get_data(text)
    # MkDocs drops all of it, silently, for one bad line or a blank line before it.
    return _recover(text.lstrip()) if not meta and text.lstrip().startswith("---") else Source(meta)


def inherited(page: Page, meta: dict[Any, Any], config: MkDocsConfig, *, hooks: bool) -> dict[Any, Any]:
    """`meta` with what Material's `.meta.yml` files and, if asked, the site's own hooks add to it."""
    stand_in = copy(page)
    stand_in.meta, stand_in.markdown = dict(meta), page.markdown or ""
    for name, plugin in config.plugins.items():
        is_meta = name.partition(" #")[0].rpartition("/")[2] == "meta"
        if (is_meta or (hooks and name in config.hooks)) and hasattr(plugin, "on_page_markdown"):
            plugin.on_page_markdown(stand_in.markdown, page=stand_in, config=config, files=None)
    return dict(stand_in.meta)


def _recover(text: str) -> Source:
    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler(fm_boundary=re.compile(_BOUNDARY))
    if not handler.detect(text):
        return Source({})
    try:
        block, body = handler.split(text)
    except ValueError:
        block = re.split(r"\n\s*\n", text.partition("\n")[2].strip(), maxsplit=1)[0]
        return Source(_salvage(block)[0], "the front matter never ends; close it with a line of ---")
    if len(block) > MAX_LENGTH:
        return Source(_salvage(block)[0], f"the front matter is over {MAX_LENGTH // 1024} KiB; shorten it")
    if isinstance(meta := _load(block), dict):
        return Source(meta, lost_body=body)
    meta, bad_line = _salvage(block)
    cure = "put values that hold ': ' or start with a sign in quotes, and indent with spaces"
    return Source(meta, f"the front matter is not YAML{bad_line}, so MkDocs ignored it; {cure}")


def _salvage(block: str) -> tuple[dict[Any, Any], str]:
    """Reads each key alone. One bad line must not hide that the page is old, or opted out."""
    meta: dict[Any, Any] = {}
    bad_line = ""
    for chunk in re.split(r"(?m)^(?=[^\s#-])", block[:MAX_LENGTH].expandtabs(2)):
        if isinstance(value := _load(chunk), dict):
            meta |= value
        elif ":" in chunk and not chunk.lstrip().startswith("#"):
            key, _, text = chunk.partition(":")
            nested = _load(text, as_text=True) if "\n" in text.rstrip() else None
            meta[key.strip()] = nested or text.strip()
            bad_line = bad_line or f" at {quoted(chunk.strip().splitlines()[0])}"
    return meta, bad_line


def _load(text: str, *, as_text: bool = False) -> object:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    # The parser slows down sharply with depth.
    if re.search(rf"(?:[\[{{][^\[\]{{}}]*+){{{MAX_DEPTH}}}", text):
        return None
    try:
        return YAMLHandler().load(text, Loader=yaml.BaseLoader if as_text else yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, RecursionError, LookupError, AttributeError, TypeError):
        return None
