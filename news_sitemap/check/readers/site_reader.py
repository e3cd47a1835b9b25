"""What the checker needs from a site, and how a folder gives it. `web` does the same for a server."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...pages.document import Document
from ...pages.files import chunks_of, find_file, read_bytes
from ...values.errors import BadValue, NewsSitemapError
from ...values.urls import absolute_url, decode_path, encode_path, origin_of, path_below, path_of

_MAX_SUBPATH_DEPTH = 8
# Cloudflare, Netlify, Next.js, Vercel and Astro make these images on request, so they have no file.
_IMAGE_SERVICE = r"(?:cdn-cgi|\.netlify|_next|_vercel)/images?(?:/|$)|_image/?$"


class Location(NamedTuple):
    """A line of a file, and the URL that the line is about."""

    file: str
    line: int | None = None
    loc: str | None = None


class Served(NamedTuple):
    """A page's bytes, and what the server's headers said about it."""

    body: bytes
    content_type: str | None = None
    robots_headers: Sequence[str] = ()
    canonicals: Sequence[str] = ()
    redirected_to: str | None = None  # Another spelling of the URL that was asked for.

    def document(self, url: str) -> Document:
        """Raises `BadValue` past a limit."""
        return Document(self.body, self.redirected_to or url, self.content_type)


class Unreadable(BadValue, NewsSitemapError):
    """A file or a page could not be read. Unless it is caught and made a finding, it stops the command."""

    def __init__(self, problem: str, status: int | None = None) -> None:
        super().__init__(problem)
        self.status = status


class NotThere(Unreadable):
    """There is no such file, or the server says so."""


class Moved(Unreadable):
    """The server redirects to another page."""

    def __init__(self, url: str) -> None:
        super().__init__(f"the server redirects to {url}")
        self.url = url


Failure = tuple[Location, Unreadable]  # A file, or the line that names it, and what went wrong.


class SiteReader(ABC):
    """A site. A "place" is where one of its files is read: a path on disk, or a URL that may be fetched."""

    connections = 1
    max_plain_pages: int | None = None  # How many entries without news tags `--pages` follows. None is all.
    origin: str | None  # The site's public scheme and host, if they are known.
    root_path: str  # The path of the site's public URL, such as `/` or `/gazette/`.
    knows_paths: bool  # False if `root_path` and `public_path` are only guesses.

    @abstractmethod
    def at_root(self, name: str) -> str:
        """The place of a file at the site's root."""

    @abstractmethod
    def robots_txt(self) -> str | None:
        """The place of the robots.txt that crawlers would read, if it is within reach."""

    @abstractmethod
    def place_of(self, loc: str, beside: str) -> str | None:
        """The place of a sitemap that the file at `beside` names, if it is within reach."""

    @abstractmethod
    def public_path(self, place: str) -> str:
        """The path of the URL at which Google would ask for this file."""

    @abstractmethod
    def read(self, place: str) -> Iterator[bytes]:
        """A sitemap or robots.txt, in chunks. Raises `Unreadable`."""

    @abstractmethod
    def get(self, url: str) -> Served:
        """The page or the feed that has this public URL. Raises `BadValue`, which is often `Unreadable`."""

    @abstractmethod
    def lacks_image(self, url: str) -> bool:
        """True only if it is certain that nothing is served at this public URL."""


class OnDisk(SiteReader):
    """Nothing outside the folder is read, whatever a sitemap names."""

    def __init__(
        self, folder: Path, site_url: str | None, *, is_root: bool, typed: str = "", subpath: str = "/"
    ) -> None:
        """`is_root` is false for the folder of a lone file, which may be anywhere in its site.

        `typed` is that file. The user named it, so it is opened in any spelling that the disk accepts.
        `subpath` is the path of the site's URL, for when there is no `site_url`.
        """
        self._typed = typed
        self.folder, self._site_url, self.is_root = folder, site_url, is_root
        self.origin = site_url and origin_of(site_url)
        self.root_path = path_of(site_url) if site_url else subpath
        self.knows_paths = is_root or bool(site_url)

    def at_root(self, name: str) -> str:
        return str(self.folder / name)

    def robots_txt(self) -> str | None:
        return self.at_root("robots.txt") if self.root_path == "/" else None

    def place_of(self, loc: str, beside: str) -> str | None:
        path = decode_path(path_of(absolute_url(loc, "https://site/") or "https://site/"))
        steps = path.strip("/").split("/")
        # On Windows, a backslash is a slash, and a step such as `C:` starts again from that drive.
        if ".." in steps or re.search(r"\\|/.:", path):
            return None
        url = absolute_url(loc)
        knows_root = self.is_root and (self._site_url or self.root_path != "/")
        below = self._below_root(url) if url and knows_root else None
        if below is not None:
            return str(self.folder / below.lstrip("/"))
        # The site's subpath is not known, so `/a/b.xml` is looked for at `a/b.xml`, and then at `b.xml`.
        tails = ["/".join(steps[start:]) for start in range(len(steps))[-_MAX_SUBPATH_DEPTH:]]
        files = (find_file(folder, tail) for tail in tails for folder in (self.folder, Path(beside).parent))
        return str(next(filter(None, files), Path(beside).parent / steps[-1]))

    def public_path(self, place: str) -> str:
        return self.root_path + encode_path(Path(place).relative_to(self.folder).as_posix())

    def read(self, place: str) -> Iterator[bytes]:
        try:
            # A server would not forgive the wrong letter case, as a disk may.
            name = None if place == self._typed else Path(place).relative_to(self.folder).as_posix()
            if name and not find_file(self.folder, name):
                raise FileNotFoundError
            with open(place, "rb") as stream:
                yield from chunks_of(stream)
        except PermissionError:
            raise Unreadable(f"there is no permission to read {place}") from None
        except (OSError, ValueError):
            raise NotThere(f"there is no file {place}") from None

    def get(self, url: str) -> Served:
        if (path := self._below_root(url)) is None:
            root = self._site_url or f"{self.root_path}, which the site states as its subpath"
            hint = "" if self._site_url else " (if it is served elsewhere, give --site-url)"
            raise Unreadable(f"it is outside {root}, so this folder cannot hold its page{hint}")
        if not (file := find_file(self.folder, path)):
            hint = "" if self._site_url else " (for a site on a subpath, give --site-url)"
            raise NotThere(f"{self.folder} has no page at /{path}{hint}")
        return Served(read_bytes(file))

    def lacks_image(self, url: str) -> bool:
        path = self._below_root(url)
        return path is not None and not re.match(_IMAGE_SERVICE, path) and not find_file(self.folder, path)

    def _below_root(self, url: str) -> str | None:
        return path_below(url, self._site_url or origin_of(url) + self.root_path)
