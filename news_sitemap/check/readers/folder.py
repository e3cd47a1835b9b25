"""A site on disk. Nothing outside its folder is read, whatever a sitemap names."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...pages.files import chunks_of, find_file, read_bytes
from ...values.urls import absolute_url, decode_path, encode_path, host_of, origin_of, path_below, path_of
from .source import NotThere, Served, Source, Unreadable

_MAX_SUBPATH_DEPTH = 8
# Cloudflare, Netlify, Next.js, Vercel and Astro make these images on request, so they have no file.
_IMAGE_SERVICE = r"(?:cdn-cgi|\.netlify|_next|_vercel)/images?(?:/|$)|_image/?$"


class OnDisk(Source):
    def __init__(self, folder: Path, site_url: str | None, *, is_root: bool, typed: str = "") -> None:
        """`is_root` is false for the folder of a lone file, which may be anywhere in its site.

        `typed` is that file. The user named it, so it is opened in any spelling that the disk accepts.
        """
        self._typed = typed
        self.folder, self._site_url, self.is_root = folder, site_url, is_root
        self.origin = site_url and origin_of(site_url)
        self.root_path = path_of(site_url) if site_url else "/"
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
        below = path_below(url, self._site_url) if url and self._site_url and self.is_root else None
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
            raise Unreadable(f"it is outside {self._site_url}, so this folder cannot hold its page")
        if not (file := find_file(self.folder, path)):
            hint = "" if self._site_url else " (for a site on a subpath, give --site-url)"
            raise NotThere(f"{self.folder} has no page at /{path}{hint}")
        return Served(read_bytes(file))

    def lacks_image(self, url: str) -> bool:
        path = self._below_root(url)
        return path is not None and not re.match(_IMAGE_SERVICE, path) and not find_file(self.folder, path)

    def _below_root(self, url: str) -> str | None:
        return path_below(url, self._site_url or f"https://{host_of(url)}/")
