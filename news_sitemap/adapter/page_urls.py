"""Works out the URL of an article's page, and of the lead image that its front matter names."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..values.text import as_list, unquoted
from ..values.urls import (
    absolute_url,
    decode_path,
    file_url,
    files_serving,
    in_site,
    path_below,
    url_in_site,
    without_index,
)
from .front_matter import FrontMatter, FrontMatterCandidate

_IMAGE_KEYS = ("image", "images", "cover", "cover_image", "featured_image", "og_image")


class PageAddress(NamedTuple):
    url: str
    # The files below the output folder that a server would try for this URL, or None on another site.
    files: list[str] | None


def page_address(link: str, file: str, site_url: str) -> PageAddress:
    """`link` is the page's URL as the user set it, and `file` its path below the output folder."""
    path = link or without_index(file)
    is_absolute = re.match(r"(?i)//|[a-z]+://|mailto:", path)
    if path.startswith("/") and not is_absolute:
        path = path[1:] if file.startswith(path[1:]) else in_site(path, site_url)
    if file in (files := files_serving(path)):
        # The link is the file's own name, so any `%`, `?` or `#` in it is a letter of that name.
        return PageAddress(file_url(site_url, path), files)
    if not (url := absolute_url(path if is_absolute else "./" + path, site_url)):
        return PageAddress(path, None)
    below = path_below(url, site_url)
    return PageAddress(url, None if below is None else files_serving(below))


def lead_image(
    candidate: FrontMatterCandidate,
    site_url: str,
    url_of: Callable[[str], str | None],
    key: str | None = None,
) -> str | None:
    """`url_of` gives the URL of a file below the content folder, if the generator published that file.

    `key` is tried before the usual keys.
    """
    values = map(candidate.front_matter.nested, (key, *_IMAGE_KEYS) if key else _IMAGE_KEYS)
    paths = filter(None, (_first_path(value) for value in values if value))
    return next(filter(None, (_url_of(path, candidate, site_url, url_of) for path in paths)), None)


def _url_of(
    written: str, candidate: FrontMatterCandidate, site_url: str, url_of: Callable[[str], str | None]
) -> str | None:
    if written.startswith("//") or re.match(r"[a-zA-Z][a-zA-Z+.-]*:", written):
        return absolute_url(written, site_url)
    # Pelican's link syntax, as in `{static}/a.jpg`, names a source file.
    link = re.sub(r"^[{|](?:static|attach|filename)[}|]", "", written)
    for path in (link, decode_path(link)):
        beside = [posixpath.join(posixpath.dirname(source), path) for source in candidate.paths]
        for place in (*beside, path):
            if url := url_of(posixpath.normpath(place).lstrip("/")):
                return url
    # A path from the root may be served by something other than the generator, so it is trusted.
    return url_in_site(written, site_url) if written.startswith("/") else None


def _first_path(value: object) -> str:
    first = as_list(value)[0]
    fields = FrontMatter(first if isinstance(first, Mapping) else {"url": first})
    texts = fields.texts("url", "src", "path", "image")
    # A comma alone may be a part of a URL, as in `w_800,h_600`.
    return unquoted(re.split(r",\s", texts[0])[0]) if texts else ""
