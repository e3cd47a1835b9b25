"""`--same-as`: compares the sitemaps that a server gives with those in a folder."""

import posixpath
import time
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

from ...pages.xml_stream import BadXml, unpacked
from ...values.errors import NewsSitemapError
from .discovery import Discovery
from .folder import OnDisk
from .source import Location, Unreadable
from .web import Web, has_sitemap_name

_LONGEST_PAUSE = 15
_REFUSALS = (401, 403)  # A password or a firewall is in the way, and waiting does not remove it.


class Deployment(NamedTuple):
    web: Web | None  # The live site, once it has the folder's files.
    differences: list[tuple[Location, str]]


class _File(NamedTuple):
    place: str
    path: str  # Of its URL, relative to the target's folder.
    digest: bytes


class _Fault(NamedTuple):
    url: str
    problem: str
    status: int | None = None


def await_deployment(
    url: str, folder: Path, site_url: str | None, timeout: float, wait: float, on_wait: Callable[[], None]
) -> Deployment:
    """Asks until the files are the same, or `wait` seconds are over. `on_wait` is called at most once.

    It asks for the very URLs that Google does. A query added to get past a cache would show a file
    that Google cannot see yet.
    """
    local = OnDisk(folder, site_url, is_root=True)
    target = _local_sitemap(local, url)
    files = _files(local, target)
    deadline, pause = time.monotonic() + wait, 1
    while True:
        try:
            web = Web(url, site_url, timeout)
            faults = [fault for file in files if (fault := _compare(web, url, file, target))]
        except Unreadable as error:
            faults = [_Fault(url, str(error), error.status)]
        if not faults:
            return Deployment(web, [])
        left = deadline - time.monotonic()
        if left <= 0 or any(fault.status in _REFUSALS for fault in faults):
            return Deployment(None, [(Location(fault.url), fault.problem) for fault in faults])
        if pause == 1:
            on_wait()
        time.sleep(min(pause, left))
        pause = min(pause * 2, _LONGEST_PAUSE)


def _local_sitemap(local: OnDisk, url: str) -> str | None:
    """The folder's file for the URL. None if the URL is a site's."""
    place = None if url.endswith("/") else local.place_of(url, local.at_root("index"))
    if has_sitemap_name(url) and not place:
        raise NewsSitemapError(f"--same-as: {url} is outside the site")
    is_file = place and Path(place).is_file() and not place.endswith((".html", ".htm"))
    return place if is_file or has_sitemap_name(url) else None


def _files(local: OnDisk, target: str | None) -> list[_File]:
    base = posixpath.dirname(local.public_path(target)) if target else local.root_path
    try:
        places = [sitemap.file for sitemap in Discovery(local).sitemaps(target)]
        if not places:
            raise Unreadable(f"the news sitemaps that {local.at_root('robots.txt')} names are not there")
        return [
            _File(place, posixpath.relpath(local.public_path(place), base), _digest(local.read(place)))
            for place in places
        ]
    except (Unreadable, NewsSitemapError) as error:
        raise NewsSitemapError(f"--same-as: {error}") from None


def _compare(web: Web, url: str, file: _File, target: str | None) -> _Fault | None:
    live = web.sitemap or url
    if file.place != target:
        live = urljoin(live if target else web.at_root(""), "./" + file.path)
    try:
        if _digest([web.keep(live)]) == file.digest:
            return None
    except Unreadable as error:
        return _Fault(live, str(error), error.status)
    return _Fault(live, f"it is not the same as {file.place}")


def _digest(chunks: Iterable[bytes]) -> bytes:
    """A `.gz` file is unpacked first, because some servers make the client unpack it on arrival."""
    try:
        with unpacked(chunks) as stream:
            return sha256(stream.read()).digest()
    except BadXml as error:
        return error.problem.encode()  # If both copies have this fault, the check then reports it.
