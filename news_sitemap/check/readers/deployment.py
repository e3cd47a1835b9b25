"""`--same-as`: compares the sitemaps that a server gives with those in a folder."""

import posixpath
import time
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from urllib.parse import urljoin

from ...pages.xml_stream import BadXml, unpacked
from ...values.errors import NewsSitemapError
from .discovery import Discovery
from .site_reader import Failure, Location, OnDisk, Unreadable
from .web import Web, has_sitemap_name

_LONGEST_PAUSE = 15
_REFUSALS = (401, 403)  # A password or a firewall is in the way, and waiting does not remove it.


def await_deployment(
    url: str, folder: Path, site_url: str | None, timeout: float, wait: float, on_wait: Callable[[str], None]
) -> Web | list[Failure]:
    """Asks until the files are the same, or `wait` seconds are over. `on_wait` gets one message at most.

    Returns the live site, or else how it differs. It asks for the very URLs that Google does. A query added
    to get past a cache would show a file that Google cannot see yet.
    """
    local = OnDisk(folder, site_url, is_root=True)
    target = _local_sitemap(local, url)
    digests = _digests(local, target)
    deadline, pause = time.monotonic() + wait, 1
    while True:
        try:
            web = Web(url, site_url, timeout)
            if not (faults := list(_differences(web, url, local, target, digests))):
                return web
        except Unreadable as error:
            faults = [(Location(url), error)]
        left = deadline - time.monotonic()
        if left <= 0 or any(error.status in _REFUSALS for _, error in faults):
            return faults
        if pause == 1:
            on_wait(f"The live sitemap is not yet the one in {folder}. Waiting up to {wait:g} s.")
        time.sleep(min(pause, left))
        pause = min(pause * 2, _LONGEST_PAUSE)


def _local_sitemap(local: OnDisk, url: str) -> str | None:
    """The folder's file for the URL. None if the URL is a site's."""
    place = None if url.endswith("/") else local.place_of(url, local.at_root("index"))
    if has_sitemap_name(url) and not place:
        raise NewsSitemapError(f"--same-as: {url} is outside the site")
    is_file = place and Path(place).is_file() and not place.endswith((".html", ".htm"))
    return place if is_file or has_sitemap_name(url) else None


def _digests(local: OnDisk, target: str | None) -> dict[str, bytes]:
    """Those of the folder's sitemaps, by their place."""
    try:
        places = [sitemap.file for sitemap in Discovery(local).sitemaps(target)]
        if not places:
            raise Unreadable(f"the news sitemaps that {local.at_root('robots.txt')} names are not there")
        return {place: _digest(local.read(place)) for place in places}
    except NewsSitemapError as error:
        raise NewsSitemapError(f"--same-as: {error}") from None


def _differences(
    web: Web, url: str, local: OnDisk, target: str | None, digests: dict[str, bytes]
) -> Iterator[Failure]:
    base = posixpath.dirname(local.public_path(target)) if target else local.root_path
    for place, digest in digests.items():
        live = web.sitemap or url
        if place != target:
            path = posixpath.relpath(local.public_path(place), base)
            live = urljoin(live if target else web.at_root(""), "./" + path)
        try:
            if _digest([web.keep(live)]) != digest:
                yield Location(live), Unreadable(f"it is not the same as {place}")
        except Unreadable as error:
            yield Location(live), error


def _digest(chunks: Iterable[bytes]) -> bytes:
    """A `.gz` file is unpacked first, because some servers make the client unpack it on arrival."""
    try:
        with unpacked(chunks) as stream:
            return sha256(stream.read()).digest()
    except BadXml as error:
        return error.problem.encode()  # If both copies have this fault, the check then reports it.
