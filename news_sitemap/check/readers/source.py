"""What the checker needs from a site, whether the site is on disk or on a server."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...pages.document import Document
from ...values.errors import BadValue, NewsSitemapError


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


class Source(ABC):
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
