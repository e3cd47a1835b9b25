"""A built site on disk: its files, its ordinary `sitemap.xml`, and the address that it states for itself.

Symbolic links are not followed, because they lead out of the folder or to the same page twice.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..pages.files import read_bytes
from ..pages.metadata import Stated
from ..pages.site import HOME, FeedFile, Files, Home, is_page
from ..pages.xml_stream import BadXml, chunks_of, local_name, sitemap_elements, unpacked
from ..values.errors import BadValue, NewsSitemapError
from ..values.protocol import MAX_URLS, NEWS_NS
from ..values.urls import host_of, is_loopback, site_root

SITEMAP = "sitemap.xml"
# A file that marks a generator's sources, and the folder that the generator builds into.
_GENERATORS = {
    "mkdocs.yml": "site",
    "zensical.toml": "site",
    "index.md": "../site",
    "pelicanconf.py": "output",
    "_config.yml": "_site",
    "hugo.toml": "public",
    "hugo.yaml": "public",
    "config.toml": "public",
}
# The addresses in the configuration that generators and themes give to a new site.
_PLACEHOLDER = re.compile(
    r"(?:www\.)?(?:example|your-?(?:(?:web)?site|domain)(?:-?(?:url|name))?)\.(?:com|org|net)"
    r"|(?:your-?)?username\.github\.io"
)
# Names and numbers that lead to a machine only inside its own network.
_PRIVATE = re.compile(
    r"(?:.+\.(?:local|test|lan|internal)"
    r"|(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+)(?::\d+)?"
)
_MAX_TRIES = 100


class Folder(Files):
    def __init__(self, path: Path) -> None:
        """Raises `NewsSitemapError` if this is not the folder of a built site."""
        if not os.path.isdir(path):
            problem = "is not a folder" if os.path.exists(path) else "does not exist"
            fix = "build the site, and give the folder that it was built into"
            raise NewsSitemapError(f"{path} {problem}; {fix}")
        self.path = path
        try:
            _refuse_sources(path)
            super().__init__(sorted(_walk(path)))
        except OSError as error:
            problem = f"cannot read {error.filename} ({error.strerror})"
            raise NewsSitemapError(f"{problem}; check its permissions") from None
        self.pages = list(filter(is_page, self))
        if not self.pages:
            fix = "give the folder that the site was built into, and not its sources"
            raise NewsSitemapError(f"{path} holds no HTML pages; {fix}")

    def file(self, source: str) -> str:
        return f"{self.path}/{source}"

    def read(self, source: str) -> bytes:
        return read_bytes(self.file(source))

    def chunks(self, source: str) -> Iterator[bytes]:
        try:
            with open(self.file(source), "rb") as stream:
                yield from chunks_of(stream)
        except OSError as error:
            raise BadValue(error.strerror) from None

    def written_at(self, source: str) -> float:
        return os.stat(self.file(source)).st_mtime

    def given_feed(self, path: str) -> str:
        """The source that `--feed` names. `path` may start from the folder, or from the current directory."""
        names = [path]
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            names.append(os.path.relpath(path, self.path))
        for name in names:
            if source := self.find(os.path.normpath(name).replace(os.sep, "/").lstrip("/")):
                return source
        raise NewsSitemapError(f"--feed {path} is not a file in {self.path}; give its path below that folder")


def _walk(folder: Path) -> Iterator[str]:
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        with os.scandir(f"{folder}/{prefix}") as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    yield prefix + entry.name
                elif entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    waiting.append(f"{prefix}{entry.name}/")


def _refuse_sources(folder: Path) -> None:
    """A generator's configuration shows a folder of sources, unless a built home page is beside it."""
    home = folder / HOME
    if home.is_file() and not home.is_symlink():
        with home.open("rb") as stream:
            if b"---" not in stream.read(6):  # Jekyll's source of a home page starts with front matter.
                return
    for config, built in _GENERATORS.items():
        if os.path.lexists(folder / config):
            fix = f"build the site, and give that folder, usually {folder / built}"
            raise NewsSitemapError(f"{folder} is a source folder (it has {config}); {fix}")


def sitemap_urls(source: str, files: Files) -> Iterator[str]:
    """The URLs that a sitemap lists, or the parts of an index. A news sitemap or a broken one has none."""
    is_index, urls = _locations(source, files)
    if not is_index:
        yield from urls
        return
    parts = (files.find_url(url, [root]) for url in urls if (root := files.root_of(url)))
    for part in dict.fromkeys(filter(None, parts)):
        _, urls_in_part = _locations(part, files)
        yield from urls_in_part


def _locations(source: str, files: Files) -> tuple[bool, list[str]]:
    """Whether the file is an index, and each `<loc>` in it."""
    with suppress(BadXml, BadValue), unpacked(files.chunks(source)) as stream:
        children = sitemap_elements(stream)
        is_index = local_name(next(children).tag) == "sitemapindex"
        urls = []
        for child in islice(children, MAX_URLS):
            if child.find(f"{{{NEWS_NS}}}news") is not None:
                return False, []
            urls.append((child.findtext("{*}loc") or "").strip())
        return is_index, urls
    return False, []


def is_placeholder(url: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(host_of(url)))


def find_address(files: Files, home: Home, feeds: list[FeedFile], own_file: str) -> Stated:
    """Raises `NewsSitemapError` if the site states no address, or only that of a preview."""
    placeholder = preview = None
    for address in _addresses(files, home, feeds, own_file):
        if is_loopback(host := host_of(address.text)) or _PRIVATE.fullmatch(host):
            preview = preview or address
        elif is_placeholder(address.text):
            placeholder = placeholder or address
        else:
            return address
    if placeholder:
        return placeholder
    if preview:
        problem = f"{preview.where} gives {preview.text}, which is the address of a preview"
        raise NewsSitemapError(f"{problem}; build the site with its public address, or give --site-url")
    problem = "the site does not state its address in its home page, a feed, sitemap.xml or CNAME"
    raise NewsSitemapError(f"{problem}; give it, as in --site-url https://news.example/")


def _addresses(files: Files, home: Home, feeds: list[FeedFile], own_file: str) -> Iterator[Stated]:
    yield from home.addresses
    yield from (Stated(url, file.source) for file in feeds if (url := site_root(file.root(files))))
    if SITEMAP in files and own_file != SITEMAP:
        roots = map(files.root_of, islice(sitemap_urls(SITEMAP, files), _MAX_TRIES))
        yield from (Stated(url, SITEMAP) for url in islice(filter(None, roots), 1))
    if "CNAME" in files:
        with suppress(BadValue):
            for host in files.read("CNAME").decode("utf-8-sig", "replace").split()[:1]:
                if url := site_root(host if "://" in host else f"https://{host}"):
                    yield Stated(url, "CNAME")
