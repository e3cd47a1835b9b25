"""Finds and reads the files of a built site.

A `source` is the path of a file below the site's root, with slashes, as in `news/ferry/index.html`.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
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

    def __init__(self, sources: Iterable[str]) -> None:
        # macOS stores `é` as two characters, where a link has one.
        self._files = {normalize("NFC", source): source for source in sources}

    def __contains__(self, source: str) -> bool:
        return normalize("NFC", source) in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files.values())

    @abstractmethod
    def read(self, source: str) -> bytes:
        """A page. Like `chunks` and `document`, it raises `BadValue` if the file cannot be read."""

    @abstractmethod
    def chunks(self, source: str) -> Iterator[bytes]:
        """A feed or a sitemap, which may be larger than a page."""

    def document(self, source: str, root: str) -> Document:
        return Document(self.read(source), self.url(source, root))

    def url(self, source: str, root: str) -> str:
        return file_url(root, without_index(source))

    def written_at(self, source: str) -> float:
        """The instant at which the generator wrote the file, or 0 if that is not known."""
        return 0

    def find(self, path: str) -> str | None:
        """The source that a web server would send for a decoded path below the site's root."""
        path = normalize("NFC", path)
        # A copy of a WordPress site keeps the feed at `feed/` in `feed/index.xml`.
        names = [*files_serving(path), f"{path.rstrip('/')}/index.xml".lstrip("/")]
        return next(filter(None, map(self._files.get, names)), None)

    def find_url(self, url: str, roots: Collection[str]) -> str | None:
        """The source at an absolute URL, if the site is served at one of `roots`."""
        path = path_in_site(url, roots)
        return None if path is None else self.find(path)

    def find_ending(self, path: str) -> str | None:
        """The source at a decoded path, when it is not known how much of the path is the site's root."""
        steps = path[:MAX_URL_LENGTH].split("/")
        endings = ("/".join(steps[start:]) for start in range(1, len(steps)))
        return next(filter(None, map(self.find, endings)), None)

    def root_of(self, link: str) -> str | None:
        """Where the site is served, if the link is the absolute URL of one of its files."""
        if len(link) > MAX_URL_LENGTH or not (url := absolute_url(link)):
            return None
        steps = url.partition("?")[0].split("/")
        for count in range(3, len(steps)):
            if (path := decode_path("/".join(steps[count:]))) and path != HOME and self.find(path):
                return "/".join(steps[:count]) + "/"
        return None


def path_in_site(url: str, roots: Collection[str]) -> str | None:
    """The scheme, a `www.` and the query do not matter, because feeds are careless with them."""
    paths = (path_below(url.replace("://www.", "://"), root.replace("://www.", "://")) for root in roots)
    return next((path for path in paths if path is not None), None)


def is_page(source: str) -> bool:
    return source.lower().endswith((".html", ".htm"))


def find_file(folder: Path, path: str) -> Path | None:
    """The file that a static web server would serve for a decoded URL path below `folder`.

    Each step must be a name that its folder lists. So neither `..` nor `C:` leads out of the folder, and
    the wrong letter case finds nothing, even on a disk that would forgive it.
    """
    for name in files_serving(normalize("NFC", path)):
        file = folder
        with suppress(OSError, KeyError):
            for step in filter(None, name.split("/")):
                file /= _names_in(file, file.stat().st_mtime_ns)[step]
            if file.is_file():
                return file
    return None


@lru_cache(maxsize=64)
def _names_in(folder: Path, last_change: int) -> dict[str, str]:
    """`last_change` is there so that a folder which has changed is listed again."""
    # macOS stores `é` as two characters, where a link has one.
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
    path = folder / "robots.txt"
    try:
        if not path.exists():
            return None
        if not path.is_file():
            raise BadValue("it is not a file; put a file in its place")
        with path.open("rb") as stream:
            return stream.read(MAX_ROBOTS_BYTES)
    except OSError as error:
        raise BadValue(f"it cannot be read ({error.strerror}); check its permissions") from None
