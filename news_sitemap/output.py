"""Safe writes. Every file is whole at every moment, and a file that is not ours is never touched."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import NewsSitemapError

_MARK = rb"(?:\xef\xbb\xbf)?(?:<\?xml[^>]*\?>\s*<!-- news-sitemap -->|/\* news-sitemap \*/)"
_TEMPORARY = ".news-sitemap-tmp-"
# Names the subfolder that holds our files. Searching for them once `filename` changes would cost an archive.
_NOTE = ".sitemap-folder"


def refuse_foreign(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        path = folder / name
        with _naming(path):
            if not _is_inside(path.parent, folder):
                raise NewsSitemapError(f"{path.parent} is a link out of {folder}; set another filename")
            if os.path.lexists(path) and not _is_ours(path):
                raise NewsSitemapError(
                    f"{path} was not written by news-sitemap, so nothing was changed. "
                    "Remove the file and the template or plugin that made it, or set filename."
                )


def replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """In the order given. All are written before any is moved into place, so a full disk changes nothing."""
    staged: dict[Path, Path] = {}
    try:
        for name, content in files.items():
            path = folder / name
            with _naming(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = path.with_name(_TEMPORARY + os.urandom(6).hex())
                # Not `tempfile`, whose files only their owner can read.
                with staged[path].open("xb") as stream:
                    stream.write(content)
        for path, temporary in staged.items():
            with _naming(path):
                # This replaces a link itself, and not the source file that it leads to.
                temporary.replace(path)
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def remove(path: Path) -> None:
    with _naming(path):
        path.unlink(missing_ok=True)


def remove_leftovers(folder: Path, subfolder: str, keep: Collection[str]) -> None:
    """Our files that this build did not write, and the temporary ones of a build that was killed."""
    note = folder / _NOTE
    with _naming(note):
        noted = note.read_bytes()[:4096] if _is_ours(note) else b""
    earlier = noted.partition(b"\n")[2].decode(errors="replace")
    _remove_ours(folder, {"", subfolder, earlier}, keep)
    if subfolder and keep:
        if noted or not os.path.lexists(note):
            replace(folder, {_NOTE: b"/* news-sitemap */\n" + subfolder.encode()})
    elif noted:
        remove(note)


def _remove_ours(folder: Path, subfolders: Iterable[str], keep: Iterable[str]) -> None:
    # Compared without case: on some disks, a file just written keeps the spelling of the one it replaced.
    kept = {str(folder / name).casefold() for name in keep}
    for place in (folder / name for name in subfolders):
        with _naming(place):
            if not place.is_dir() or not _is_inside(place, folder):
                continue
            names = [n for n in os.listdir(place) if n.endswith((".xml", ".css")) or n.startswith(_TEMPORARY)]
            # The longer a name, the later: an index goes before the parts that it names.
            for path in (place / name for name in sorted(names, key=len)):
                if path.name.startswith(_TEMPORARY) or (str(path).casefold() not in kept and _is_ours(path)):
                    remove(path)


def _is_inside(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as stream:
        return bool(re.match(_MARK, stream.read(200)))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = "check the folder's permissions and free space"
        raise NewsSitemapError(f"cannot write {path} ({error.strerror}); {cure}") from None
