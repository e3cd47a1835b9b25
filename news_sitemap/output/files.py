"""Knows which files are ours, and replaces files so that each is whole at every moment.

A build replaces or removes only the files of its own sitemap. Another file with our mark may be a second
site's sitemap, or a copy that the user made.
"""

import os
import posixpath
import re
import stat
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from html import unescape
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..values.errors import NewsSitemapError
from ..values.urls import decode_path

# These marks are a stored format: every later release must still recognize them.
XML_MARK = "<!-- news-sitemap -->"
CSS_MARK = "/* news-sitemap */"
# A build that is killed can leave a part that no index names. This second comment lets us know it again.
PART_MARK = "<!-- part {} of an index -->"
_MARKED = rf"(?:\xef\xbb\xbf)?(?:<\?xml[^>]*\?>\s*{XML_MARK}|{re.escape(CSS_MARK)})".encode()
_MAX_INDEX_BYTES = 2**18
_TEMPORARY = ".news-sitemap-tmp-"
_LOCK_WAIT_SECONDS = 3
_ABANDONED_SECONDS = 3600
# Each module has `compress` and `decompress`. If a plugin of this build wrote a `.br`, brotli is installed.
_MODULES = {".gz": "gzip", ".br": "brotli"}


class Existing(NamedTuple):
    """What an earlier build wrote under one `filename`."""

    # In the safe order for removing them: the index, and then its parts from the last to the first.
    names: list[str]
    start: bytes  # The start of the sitemap itself. It is empty if there is none.


def stylesheet_name(filename: str) -> str:
    return filename.removesuffix(".xml") + ".css"


def part_name(filename: str, number: int) -> str:
    return f"{filename.removesuffix('.xml')}-{number}.xml"


def existing_files(folder: Path, filename: str) -> Existing:
    path = folder / filename
    if not is_inside(path.parent, folder) or not path.parent.is_dir():
        return Existing([], b"")
    start = read_if_ours(path, _MAX_INDEX_BYTES)
    names = [name for name in (filename, stylesheet_name(filename)) if read_if_ours(folder / name)]
    locs = re.findall(rb"<sitemap>\s*<loc>([^<]*)", start)
    in_index = {decode_path(unescape(loc.decode(errors="replace")).rpartition("/")[2]) for loc in locs}
    parts = []
    for number in count(1):
        name = part_name(filename, number)
        part, is_named = read_if_ours(folder / name), posixpath.basename(name) in in_index
        if part and (is_named or PART_MARK.format(number).encode() in part):
            parts.append(name)
        elif not is_named:
            break
    return Existing(names + parts[::-1], start)


def read_if_ours(path: Path, size: int = 200) -> bytes:
    """The start of a file that has our mark. For any other path, the result is empty."""
    if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as stream:
        start = stream.read(size)
    return start if re.match(_MARKED, start) else b""


def is_inside(path: Path, folder: Path) -> bool:
    return path == folder or Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def replace(files: Mapping[Path, bytes], staging: Path, times: Mapping[Path, int]) -> None:
    """Writes all the files into `staging`, and then moves them into place in the order given.

    A full disk therefore changes nothing. A file keeps the mode and the group of the one that it replaces,
    and its compressed copies are kept in step. `times` gives some files a modification time, in nanoseconds.
    """
    staged: dict[Path, str] = {}
    try:
        for path, content in _with_compressed_copies(files):
            with explaining_errors(path):
                staged[path] = f"{staging}/{_TEMPORARY}{os.urandom(8).hex()}"
                # `tempfile` would make a file that only its owner can read.
                with open(staged[path], "xb") as stream:
                    stream.write(content)
                _copy_permissions(path, staged[path])
                if path in times:
                    os.utime(staged[path], ns=(times[path], times[path]))
        for path in list(staged):
            with explaining_errors(path):
                # If the path is a link, this replaces the link and not the source file behind it.
                os.replace(staged[path], path)
                del staged[path]
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                os.unlink(temporary)


def _copy_permissions(old: Path, new: str) -> None:
    """A web server may be able to read a page only through its group."""
    if sys.platform == "win32":
        return  # A new file there takes its permissions from its folder.
    with suppress(FileNotFoundError, PermissionError):  # Some disks have no modes, and no groups.
        status = os.stat(old)
        # The source behind a link may be read-only, but the generator must be able to replace our file.
        os.chmod(new, status.st_mode & 0o777 | (stat.S_IWUSR if old.is_symlink() else 0))
        os.chown(new, -1, status.st_gid)


def remove(path: Path) -> None:
    for file in (*_compressed_copies(path), path):
        with explaining_errors(file):
            file.unlink(missing_ok=True)


def _with_compressed_copies(files: Mapping[Path, bytes]) -> Iterator[tuple[Path, bytes]]:
    for path, content in files.items():
        yield path, content
        for copy in _compressed_copies(path):
            yield copy, import_module(_MODULES[copy.suffix]).compress(content)


def _compressed_copies(path: Path) -> Iterator[Path]:
    """The exact copies of a file. A `.gz` that holds anything else is the user's, and is left alone."""
    for suffix, module in _MODULES.items():
        if os.path.isfile(copy := f"{path}{suffix}"):
            with suppress(Exception):  # Each library has errors of its own for data that it cannot read.
                if import_module(module).decompress(Path(copy).read_bytes()) == path.read_bytes():
                    yield Path(copy)


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Makes builds into one folder write in turn, so that neither loses the other's line in robots.txt.

    It also removes the temporary files that a killed build left there.
    """
    with ExitStack() as at_the_end:
        is_alone = _lock(folder, at_the_end)
        with suppress(OSError):
            for file in (folder / name for name in os.listdir(folder) if name.startswith(_TEMPORARY)):
                if is_alone or time.time() - file.lstat().st_mtime > _ABANDONED_SECONDS:
                    file.unlink()
        yield


def _lock(folder: Path, at_the_end: ExitStack) -> bool:
    """Returns whether the lock is held. The news does not wait long for another build, which may hang."""
    if sys.platform != "win32":  # Windows has no lock for a folder, and nor have some network disks.
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            at_the_end.callback(os.close, descriptor)
            for _ in range(_LOCK_WAIT_SECONDS * 100):
                with suppress(BlockingIOError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return True
                time.sleep(0.01)
    return False


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        fix = "set another filename" if in_the_way else "check the folder's permissions and free space"
        raise NewsSitemapError(f"cannot write {path} ({error.strerror}); {fix}") from None
