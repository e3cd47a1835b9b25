"""What git and the repository's files say. Nothing here writes, or uses the network."""

import os
import re
import subprocess
from pathlib import Path

from ...values.errors import NewsSitemapError

MAX_BYTES = 2**22


def git(folder: Path, *arguments: str) -> str:
    """Returns what git prints, or "" if it fails or is not installed."""
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="surrogateescape"
        )
    except OSError:
        return ""
    return done.stdout.strip() if done.returncode == 0 else ""


def root_of(folder: Path) -> Path:
    """The repository that holds the folder. A folder that is not in one yet is taken as its root."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def upwards(folder: Path, root: Path) -> list[Path]:
    """The folder, and those above it up to the repository's root."""
    return [each for each in (folder, *folder.parents) if each.is_relative_to(root)]


def files_in(folder: Path, pattern: str) -> list[Path]:
    """Windows and macOS would also find a name in another letter case, but the workflow runs on Linux."""
    return [file for file in sorted(folder.glob(pattern)) if file.name in os.listdir(file.parent)]


def default_branch(root: Path) -> str:
    """A clone knows its origin's default branch. Otherwise a usual name wins over the current branch."""
    if name := git(root, "symbolic-ref", "refs/remotes/origin/HEAD"):
        return name.removeprefix("refs/remotes/origin/")
    references = git(root, "for-each-ref", "--format=%(refname)", "refs/remotes/origin", "refs/heads").split()
    for place in ("refs/remotes/origin/", "refs/heads/"):
        for name in ("main", "master", "trunk"):
            if place + name in references:
                return name
    return git(root, "branch", "--show-current") or "main"


def has_submodules(root: Path) -> bool:
    return "[submodule" in read_text(root / ".gitmodules").lower()


def uses_lfs(root: Path) -> bool:
    names = git(root, "ls-files", "-z", "*/.gitattributes").split("\0")
    files = (root / name for name in (".gitattributes", *names))
    return any(re.search(r"(?m)^[^#\n]*\sfilter=lfs\b", read_text(file)) for file in files)


def read_bytes(file: Path) -> bytes:
    """A file of settings. One that does not exist is empty."""
    try:
        if not file.is_file():
            return b""
        if file.stat().st_size > MAX_BYTES:
            raise NewsSitemapError(f"{file} is over {MAX_BYTES // 2**20} MiB. Fix: make it smaller.")
        return file.read_bytes()
    except OSError as error:
        raise NewsSitemapError(
            f"Cannot read {file} ({error.strerror}). Fix: check its permissions."
        ) from None


def read_text(file: Path) -> str:
    """The file's text, to search for words in. PowerShell's `pip freeze > requirements.txt` writes UTF-16."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(None, read_bytes(file))[1]
