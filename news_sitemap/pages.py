"""The one reader of built pages: what a page tells a crawler about itself."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from . import json_ld
from .errors import BadValue
from .markup import parse_html
from .urls import absolute_url, files_serving, path_below, same_page, without_index

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

MAX_BYTES = 15 * 2**20
MAX_DEPTH = 2000
CRAWLERS = ("robots", "googlebot", "googlebot-news")
# Parsing costs tags times depth, so only a page with very many tags needs its depth measured.
_MANY_TAGS = 10_000
# Less the elements that need no end tag.
_NESTING_TAG = (
    rb"(?i)<(/?)(?!(?:area|base|br|col|d[dt]|embed|hr|img|input|li|link|meta|option|p|r[pt]|source|t[dhr]"
    rb"|track|wbr)[\s/>])[a-z][^<>]*+(?<!/)>"
)
_REFRESH = r"""(?is)\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"'].*?)["']?"""


class Pointer(NamedTuple):
    how: str
    url: str


class Page(NamedTuple):
    noindex: str  # The tag that says so.
    canonicals: list[str]
    redirects: list[str]
    encrypted: bool
    is_amp: bool
    image: str | None

    def pointers(self) -> list[Pointer]:
        return [
            *(Pointer("the page redirects to", url) for url in self.redirects),
            *(Pointer("the page's canonical link is", url) for url in self.canonicals),
        ]


class Document:
    """A parsed page. It is large, so take what is needed and let it go."""

    def __init__(self, data: bytes, url: str) -> None:
        _refuse_past_limits(data)
        self.url = url
        self.tree: LexborHTMLParser = parse_html(data)
        self.html = self.tree.root.attributes if self.tree.root else {}
        self.scripts = list(json_ld.scripts(self.tree))
        self.nodes = json_ld.top_level_nodes(self.scripts)
        self.named_nodes = json_ld.by_id(self.nodes)
        base = self.tree.css_first("base[href]")
        self._base = (base and absolute_url(base.attrs.sget("href"), url)) or url
        self._meta: dict[str, list[str]] = {}
        for tag in self.tree.tags("meta"):
            attributes = tag.attributes
            names = {attributes.get(key) for key in ("name", "property", "http-equiv")}
            for name in filter(None, names):
                self._meta.setdefault(name.strip().lower(), []).append(attributes.get("content") or "")

    def meta(self, *names: str) -> list[str]:
        return [text for name in names for content in self._meta.get(name, ()) if (text := content.strip())]

    def resolve(self, references: Iterable[str]) -> list[str]:
        return [url for text in references if text.strip() and (url := absolute_url(text, self._base))]

    def is_elsewhere(self, reference: str) -> bool:
        urls = [] if reference.startswith("#") else self.resolve([reference])
        return any(not same_page(url, self.url) for url in urls)

    def is_above(self, reference: str) -> bool:
        """Whether it names a folder that holds this page, as a link to the home page does."""
        urls = self.resolve([reference]) if self.is_elsewhere(reference) else []
        return any(path_below(self.url, without_index(url).rstrip("/") + "/") is not None for url in urls)

    def page(self) -> Page:
        forbidding = ((name, text) for name in CRAWLERS for text in self.meta(name) if forbids_indexing(text))
        links = self.tree.css('link[rel~="canonical" i]')
        refreshes = (re.fullmatch(_REFRESH, text) for text in self.meta("refresh"))
        images = self.meta("og:image", "og:image:url", "twitter:image") or [
            json_ld.text_of(node.get("image"), "url", self.named_nodes)
            for node in json_ld.article_nodes(self.nodes)
        ]
        return Page(
            noindex=next((f'<meta name="{name}" content="{text}">' for name, text in forbidding), ""),
            canonicals=self.resolve(link.attrs.sget("href") for link in links),
            redirects=self.resolve(match[1] for match in refreshes if match),
            encrypted=self.tree.css_first("#mkdocs-encrypted-content") is not None,
            is_amp="amp" in self.html or "⚡" in self.html,
            image=next(iter(self.resolve(images)), None),
        )


def forbids_indexing(directives: str) -> bool:
    # In `max-image-preview: none`, the last word is a value and no directive.
    words = re.split(r"""[\s,;"'\[\]]+""", re.sub(r":\s*", ":", directives.lower()))
    return "noindex" in words or "none" in words


def find_file(folder: Path, path: str) -> Path | None:
    """The file that a static host would serve for a decoded URL path below `folder`."""
    if ".." in re.split(r"[/\\]", path):
        return None
    for name in files_serving(path):
        file = folder / name.lstrip("/")
        try:
            if file.is_file():
                return file
        except OSError:
            continue  # A name too long for a file names none.
    return None


def read_bytes(file: Path | str) -> bytes:
    try:
        with open(file, "rb") as stream:
            if stream.seek(0, 2) > MAX_BYTES:
                raise _too_large()
            stream.seek(0)
            return stream.read()
    except OSError as error:
        raise BadValue(f"{file} cannot be read ({error.strerror}); check its permissions") from None


def read_page(file: Path | None, url: str | None) -> Page | None:
    return Document(read_bytes(file), url).page() if file and url else None


def _too_large() -> BadValue:
    return BadValue(f"the page is over {MAX_BYTES // 2**20} MB; move what is embedded in it to other files")


def _refuse_past_limits(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise _too_large()
    if data.count(b"<") < _MANY_TAGS:
        return
    depth = 0
    for tag in re.finditer(_NESTING_TAG, data):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > MAX_DEPTH:
            raise BadValue(f"the page is nested over {MAX_DEPTH:,} deep; close its elements")
