"""Finds the place for our tags in a page's head, and tells them from the page's own.

A parser gives no positions, and searching for `</head>` would not do: a script may hold that text, and a
minifier may remove the tag. So this steps through the head as a browser does.
"""

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from functools import cached_property
from typing import NamedTuple

from .document import Document, Page, read_head
from .files import read_bytes

# Each tag of ours has this attribute. It is a stored format: every later release must still recognize it.
MARK = "data-news-sitemap"

_UTF_16 = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}
_TOKEN = r"""(?isx)
    (?P<text> [^<]+ | <(?![a-z/!?]) )
    | <!--(?:-?>|.*?--!?>) | <(?:!(?!--)|\?xml)[^>]*>
    | <(?P<name> /?[a-z][^\s/>]*+ ) (?P<attributes> (?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])))*+ )>
"""
_TEXT_IN_HEAD = ("title", "style", "noscript", "noframes")
_RAW_TEXT = (*_TEXT_IN_HEAD, "textarea")  # What is inside these is not markup.
_IN_HEAD = ("html", "head", "meta", "link", "base", "script", "template", *_TEXT_IN_HEAD)
_IGNORED_END_TAGS = ("/meta", "/link", "/base")


class _Head(NamedTuple):
    own: str  # The start of the page, up to where its head ends, without our tags.
    length: int  # The same with our tags, in characters.


class PageFile:
    """A built page, read once. Raises `BadValue` if it cannot be read."""

    def __init__(self, path: str, url: str = "") -> None:
        """`url` is needed only to resolve the page's links."""
        self.path, self.url = path, url
        self.on_disk = read_bytes(path)
        # Our tags are ASCII. Latin-1 carries the bytes of every other encoding through unchanged.
        self._codec = _UTF_16.get(self.on_disk[:2], "latin-1")
        # The page as its generator wrote it. A tag that we added earlier must not decide today's verdict.
        self.own = self.with_tags("") if MARK.encode(self._codec) in self.on_disk else self.on_disk
        self.has_our_tags = len(self.own) < len(self.on_disk)

    @cached_property
    def head(self) -> Document:
        return read_head(self.own, self.url)

    def page(self, whole: Document | None = None) -> Page:
        """What the page tells a crawler. Pass the `whole` page if you have parsed it anyway."""
        return (whole or self.head).page()._replace(file=self.path, has_our_tags=self.has_our_tags)

    @property
    def can_take_tags(self) -> bool:
        return self._head is not None

    def with_tags(self, tags: str) -> bytes:
        """The page with these tags in place of our earlier ones. With no HTML head, it is unchanged."""
        if not (head := self._head):
            return self.on_disk
        end = len(self._text[: head.length].encode(self._codec))
        return (head.own + tags).encode(self._codec) + self.on_disk[end:]

    @cached_property
    def _text(self) -> str:
        return self.on_disk.decode(self._codec, "replace")

    @cached_property
    def _head(self) -> _Head | None:
        is_html = os.path.splitext(self.path)[1].lower() in (".html", ".htm", "")
        return _find_head(self._text) if is_html else None


def _find_head(text: str) -> _Head | None:
    start = text[:3].removeprefix("\xef\xbb\xbf").removeprefix("\ufeff")
    at = len(text[:3]) - len(start)
    kept, names, tokens = [text[:at]], set(), re.compile(_TOKEN)
    while token := tokens.match(text, at):
        name = (token["name"] or "").lower()
        if token["text"]:
            end = at + len(token[0]) - len(token[0].lstrip(" \t\r\n\f"))  # Any other text starts the body.
        elif not name or name in _IN_HEAD or name in _IGNORED_END_TAGS:
            end = _end_of_element(name, text, token.end())
        else:
            break
        if end <= at:
            break
        if not re.search(rf"\s{MARK}(?:=\S*)?\s*/?$", token["attributes"] or ""):
            kept.append(text[at:end])
        names.add(name)
        at = end
    own = "".join(kept)
    # A minified page has no tag for its head, but it is still a whole document with a title.
    has_head = "head" in names or ("title" in names and "<!doctype" in own.lower())
    # In PHP, what looks like the end of a tag may be a part of the code.
    return _Head(own, at) if has_head and "<?php" not in own and "<?=" not in own else None


def _end_of_element(name: str, text: str, at: int) -> int:
    """Where the element ends whose start tag ends at `at`. The result is 0 if it never does."""
    if name == "script":
        return _end_of_script(text, at)
    if name == "template":
        return _end_of_template(text, at)
    if name in _RAW_TEXT:
        end_tag = re.compile(rf"(?i)</{name}(?:[\s/][^<>]*)?>").search(text, at)
        return end_tag.end() if end_tag else 0
    return at


def _end_of_script(text: str, at: int) -> int:
    """Inside `<!--`, a script may write another, whose end tag does not end the outer one."""
    in_comment = in_inner_script = False
    for mark in re.compile(r"(?i)<!(?=--)|-->|<script[\s/>]|</script(?:[\s/][^<>]*)?>").finditer(text, at):
        if mark[0] == "<!":
            in_comment = True
        elif mark[0] == "-->":
            in_comment = in_inner_script = False
        elif not mark[0].startswith("</"):
            in_inner_script = in_comment
        elif in_inner_script:
            in_inner_script = False
        else:
            return mark.end()
    return 0


def _end_of_template(text: str, at: int) -> int:
    """A template may hold any markup, other templates too."""
    depth, tokens = 1, re.compile(_TOKEN)
    while at and (token := tokens.match(text, at)):
        name, at = (token["name"] or "").lower(), token.end()
        if name == "template":
            depth += 1
        elif name != "/template":
            at = _end_of_element(name, text, at)
        elif depth == 1:
            return at
        else:
            depth -= 1
    return 0
