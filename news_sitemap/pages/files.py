"""Finds and reads the files of a built site.

A `path` is that of a file below the site's root, with slashes, as in `news/ferry/index.html`. A `url_path`
is the decoded path of a URL below that root, as in `news/ferry/`.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from io import BufferedIOBase
from pathlib import Path
from typing import IO
from unicodedata import normalize

from ..values.errors import BadValue
from ..values.protocol import MAX_ROBOTS_BYTES, MAX_URL_LENGTH
from ..values.urls import absolute_url, decode_path, file_url, files_serving, path_below, without_index
from .document import Document
from .limits import refuse_large

HOME = "index.html"
_CHUNK = 2**16


class Files(ABC):
    """Every file that is read is first found in this list, so no URL can lead out of the site."""

    pages: list[str]

    def __init__(self, paths: Iterable[str]) -> None:
        self._files = {normalize("NFC", path): path for path in paths}

    def __contains__(self, path: str) -> bool:
        return normalize("NFC", path) in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files.values())

    @abstractmethod
    def read(self, path: str) -> bytes:
        """A page. Like `chunks` and `document`, it raises `BadValue` if the file cannot be read."""

    @abstractmethod
    def chunks(self, path: str) -> Iterator[bytes]:
        """A feed or a sitemap, which may be larger than a page."""

    def document(self, path: str, root: str) -> Document:
        return Document(self.read(path), self.url(path, root))

    def url(self, path: str, root: str) -> str:
        return file_url(root, without_index(path))

    def written_at(self, path: str) -> float:
        """The instant at which the generator wrote the file, or 0 if that is not known."""
        return 0

    def find(self, url_path: str) -> str | None:
        """The file that a web server would send."""
        # A copy of a WordPress site keeps the feed at `feed/` in `feed/index.xml`.
        return _served(url_path, self._files.get, f"{url_path.rstrip('/')}/index.xml".lstrip("/"))

    def find_url(self, url: str, roots: Collection[str]) -> str | None:
        """The file at an absolute URL, if the site is served at one of `roots`."""
        url_path = path_in_site(url, roots)
        return None if url_path is None else self.find(url_path)

    def find_ending(self, url_path: str) -> str | None:
        """The file at a decoded path, when it is not known how much of the path is the site's root."""
        steps = url_path[:MAX_URL_LENGTH].split("/")
        endings = ("/".join(steps[start:]) for start in range(1, len(steps)))
        return next(filter(None, map(self.find, endings)), None)

    def root_of(self, link: str) -> str | None:
        """Where the site is served, if the link is the absolute URL of one of its files."""
        if len(link) > MAX_URL_LENGTH or not (url := absolute_url(link)):
            return None
        steps = url.partition("?")[0].split("/")
        for count in range(3, len(steps)):
            below = decode_path("/".join(steps[count:]))
            if below and below != HOME and self.find(below):
                return "/".join(steps[:count]) + "/"
        return None


def path_in_site(url: str, roots: Collection[str]) -> str | None:
    """The scheme, a `www.` and the query do not matter, because feeds are careless with them."""
    paths = (path_below(url.replace("://www.", "://"), root.replace("://www.", "://")) for root in roots)
    return next((url_path for url_path in paths if url_path is not None), None)


def is_page(path: str) -> bool:
    return path.lower().endswith((".html", ".htm"))


def _served(url_path: str, stored: Callable[[str], str | None], *others: str) -> str | None:
    """The first file that a static web server tries for a decoded URL path, or else of `others`, that exists.

    `stored` gives a file's name as it is stored. macOS stores `é` as two characters, where a link has one.
    """
    names = (normalize("NFC", name) for name in (*files_serving(url_path), *others))
    return next(filter(None, map(stored, names)), None)


def find_file(folder: Path, url_path: str) -> str | None:
    """Like `Files.find`, for a folder that is too large to list for the sake of a few files."""
    return _served(url_path, partial(_on_disk, folder))


def _on_disk(file: Path, name: str) -> str | None:
    """Each step must be a name that its folder lists.

    So neither `..` nor `C:` leads out, and the wrong letter case finds nothing on any disk.
    """
    with suppress(OSError, KeyError):
        for step in filter(None, name.split("/")):
            file /= _names_in(file, file.stat().st_mtime_ns)[step]
        return str(file) if file.is_file() else None
    return None


@lru_cache(maxsize=64)
def _names_in(folder: Path, last_change: int) -> dict[str, str]:
    """`last_change` is there so that a folder which has changed is listed again."""
    return {normalize("NFC", name): name for name in os.listdir(folder)}


def read_bytes(file: Path | str) -> bytes:
    """Raises `BadValue` if the file cannot be read, or is too large to be a page."""
    try:
        with open(file, "rb", buffering=0) as stream:
            refuse_large(size := os.fstat(stream.fileno()).st_size)
            return stream.read(size)
    except OSError as error:
        raise BadValue(f"{file} cannot be read ({error.strerror}); check its permissions") from None


def chunks_of(stream: IO[bytes] | BufferedIOBase) -> Iterator[bytes]:
    return iter(partial(stream.read, _CHUNK), b"")


def read_robots_txt(folder: Path) -> bytes | None:
    """As much of it as Google reads, or None if there is none. Raises `BadValue`."""
    file = folder / "robots.txt"
    try:
        if not file.exists():
            return None
        if not file.is_file():
            raise BadValue("it is not a file; put a file in its place")
        with file.open("rb") as stream:
            return stream.read(MAX_ROBOTS_BYTES)
    except OSError as error:
        raise BadValue(f"it cannot be read ({error.strerror}); check its permissions") from None
