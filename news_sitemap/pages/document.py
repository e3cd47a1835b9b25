"""The one reader of built pages, and what a page tells a crawler about itself.

A build parses a page only as far as its last tag for crawlers, which is seldom beyond its head.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..values.html import parse_html
from ..values.text import is_utf_16
from ..values.urls import absolute_url, host_of, path_below, same_page, without_index
from .json_ld import JsonLd, text_of
from .limits import refuse_complex, refuse_large
from .robots_meta import CRAWLERS, forbids_indexing

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

# Google ignores a canonical link that is outside the head, or that has one of these attributes.
_NOT_CANONICAL = frozenset(("hreflang", "lang", "media", "type"))
ENCRYPTED_ID = "mkdocs-encrypted-content"
_REFRESH = r"""(?is)\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"'].*?)["']?"""


class Pointer(NamedTuple):
    """A statement that the real page is at `url`. `how` starts the sentence that reports it."""

    how: str
    url: str


class Page(NamedTuple):
    """What a page tells a crawler about itself."""

    robots: Sequence[tuple[str, str]] = ()  # The name and the content of each robots meta tag.
    canonicals: Sequence[str] = ()
    redirects: Sequence[str] = ()
    encrypted: bool = False
    is_amp: bool = False
    language: str = ""  # From `<html lang>`.
    file: str = ""  # Where it was read from, if our tags may be written there.
    has_our_tags: bool = False  # The fields above leave those tags out.

    def noindex(self, now: float) -> str:
        """The tag that keeps the page out of Google at this instant, or an empty string."""
        for name, rules in self.robots:
            if forbids_indexing(rules, now):
                return f'<meta name="{name}" content="{rules}">'
        return ""

    def pointers(self) -> list[Pointer]:
        return [
            *(Pointer("the page redirects to", url) for url in self.redirects),
            *(Pointer("the page's canonical link is", url) for url in self.canonicals),
        ]


class Document:
    """A parsed page. It takes much memory, so read what you need from it and let it go."""

    def __init__(self, data: bytes, url: str, content_type: str | None = None) -> None:
        """`content_type` is the HTTP header, if there was one. Raises `BadValue` past a limit."""
        from w3lib.encoding import html_to_unicode

        refuse_large(len(data))
        self.url = url
        self.encoding, self._text = html_to_unicode(content_type, data)
        refuse_complex(self._text)
        self.tree: LexborHTMLParser = parse_html(self._text)
        self.html = self.tree.root.attributes if self.tree.root else {}
        self.language = (self.html.get("lang") or self.html.get("xml:lang") or "").strip()
        self._meta: dict[str, list[str]] = {}
        for tag in self._meta_tags():
            attributes = tag.attributes
            for name in {attributes.get("name"), attributes.get("property"), attributes.get("http-equiv")}:
                if name:
                    self._meta.setdefault(name.strip().lower(), []).append(attributes.get("content") or "")

    @property
    def kind(self) -> str:
        """Its `og:type`, such as `article` or `website`."""
        return "".join(self.meta("og:type")[:1]).lower()

    def _meta_tags(self) -> Iterator["LexborNode"]:
        yield from self.tree.tags("meta")
        # A crawler reads the page once before it runs any script, so these tags count too.
        for noscript in self.tree.tags("noscript"):
            if "<meta" in (text := noscript.text()).lower():
                refuse_complex(text)
                yield from parse_html(text).tags("meta")

    @cached_property
    def json_ld(self) -> JsonLd:
        return JsonLd(script.text() for script in self.tree.css('script[type^="application/ld+json" i]'))

    @cached_property
    def _base(self) -> str:
        base = next((tag for tag in self.tree.tags("base") if "href" in tag.attrs), None)
        return (base and absolute_url(base.attrs.sget("href"), self.url)) or self.url

    def meta(self, *names: str) -> list[str]:
        return [text for name in names for content in self._meta.get(name, ()) if (text := content.strip())]

    def resolve(self, references: Iterable[str]) -> list[str]:
        return [url for text in references if text.strip() and (url := absolute_url(text, self._base))]

    def links(self, selector: str) -> list[str]:
        return self.resolve(link.attrs.sget("href") for link in self.tree.css(selector))

    def is_elsewhere(self, reference: str) -> bool:
        urls = [] if reference.startswith("#") else self.resolve([reference])
        return any(not same_page(url, self.url) for url in urls)

    def is_neighbour(self, reference: str) -> bool:
        """Whether it names another page on this host."""
        urls = self.resolve([reference]) if self.is_elsewhere(reference) else []
        return any(host_of(url) == host_of(self.url) for url in urls)

    def is_above(self, reference: str) -> bool:
        """Whether it names a folder that holds this page, as a link to the home page does."""
        urls = self.resolve([reference]) if self.is_elsewhere(reference) else []
        return any(path_below(self.url, without_index(url).rstrip("/") + "/") is not None for url in urls)

    def page(self) -> Page:
        refreshes = (re.fullmatch(_REFRESH, text) for text in self.meta("refresh"))
        return Page(
            robots=[(name, rules) for name in CRAWLERS for rules in self.meta(name)],
            canonicals=self.resolve(self._canonical_links()),
            redirects=self.resolve(match[1] for match in refreshes if match),
            encrypted=ENCRYPTED_ID in self._text and self.tree.css_first(f"#{ENCRYPTED_ID}") is not None,
            is_amp="amp" in self.html or "⚡" in self.html,
            language=self.language,
        )

    def _canonical_links(self) -> Iterator[str]:
        for tag in self.tree.head.iter() if self.tree.head else ():
            if tag.tag == "link" and "canonical" in tag.attrs.sget("rel").lower().split():
                attributes = tag.attributes
                if _NOT_CANONICAL.isdisjoint(attributes):
                    yield attributes.get("href") or ""

    def images(self) -> list[str]:
        """The pictures that the page offers for previews. The likeliest comes first."""
        images = self.meta("og:image", "og:image:url", "twitter:image")
        images += (text_of(node.get("image"), "url", self.json_ld.by_id) for node in self.json_ld.articles)
        # A theme that joins the site's address to a missing value names one of the site's folders.
        here = host_of(self.url)
        return [url for url in self.resolve(images) if not (url.endswith("/") and host_of(url) == here)]


# Every meta tag, canonical link, script of JSON-LD and mark of encryption holds one of these words.
_METADATA_WORDS = (b"<meta", b"canonical", b"ld+json", ENCRYPTED_ID.encode())
# Cutting a page after one of these tags leaves every tag and script before it whole.
_SAFE_END = re.compile(rb"</(?:script|head|body)>")


def read_head(data: bytes, url: str) -> Document:
    """The page as far as the last of its rules, meta tags and JSON-LD. It may lack any of its text."""
    if not is_utf_16(data):
        refuse_complex(data.decode("latin-1"))  # The limits are those of the whole page, as in `check`.
        lower = data.lower()
        if end := _SAFE_END.search(lower, max(map(lower.rfind, _METADATA_WORDS))):
            data = data[: end.end()]
    return Document(data, url)
