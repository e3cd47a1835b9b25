"""The files of a built site on disk.

Symbolic links and Windows junctions are not followed, because they lead out of the folder or to the same
page twice. Folders whose names start with a dot are skipped.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..pages.files import HOME, Files, chunks_of, is_page, read_bytes
from ..values.errors import BadValue, NewsSitemapError

_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT. `DirEntry.is_junction` needs Python 3.12.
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


class Folder(Files):
    def __init__(self, root: Path) -> None:
        """Raises `NewsSitemapError` if this is not the folder of a built site."""
        if not os.path.isdir(root):
            problem = "is not a folder" if os.path.exists(root) else "does not exist"
            fix = "build the site, and give the folder that it was built into"
            raise NewsSitemapError(f"{root} {problem}; {fix}")
        self.root = root
        try:
            _refuse_sources(root)
            super().__init__(sorted(_walk(root)))
        except OSError as error:
            problem = f"cannot read {error.filename} ({error.strerror})"
            raise NewsSitemapError(f"{problem}; check its permissions") from None
        self.pages = list(filter(is_page, self))
        if not self.pages:
            fix = "give the folder that the site was built into, and not its sources"
            raise NewsSitemapError(f"{root} holds no HTML pages; {fix}")

    def file(self, path: str) -> str:
        return f"{self.root}/{path}"

    def read(self, path: str) -> bytes:
        return read_bytes(self.file(path))

    def chunks(self, path: str) -> Iterator[bytes]:
        try:
            with open(self.file(path), "rb") as stream:
                yield from chunks_of(stream)
        except OSError as error:
            raise BadValue(error.strerror) from None

    def written_at(self, path: str) -> float:
        return os.stat(self.file(path)).st_mtime

    def given_feed(self, typed: str) -> str:
        """The file that `--feed` names. `typed` may start from the folder, or from the current directory."""
        names = [typed]
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            names.append(os.path.relpath(typed, self.root))
        for name in names:
            if path := self.find(os.path.normpath(name).replace(os.sep, "/").lstrip("/")):
                return path
        raise NewsSitemapError(f"--feed {typed} is not a file in {self.root}; give a path below that folder")


def _walk(folder: Path) -> Iterator[str]:
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        with os.scandir(f"{folder}/{prefix}") as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    yield prefix + entry.name
                elif _is_plain_folder(entry) and not entry.name.startswith("."):
                    waiting.append(f"{prefix}{entry.name}/")


def _is_plain_folder(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION:
        return False
    return entry.is_dir(follow_symlinks=False)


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
