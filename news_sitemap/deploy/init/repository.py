"""What git and a repository's files say: its branch, its Python, and the packages that pip must install.

Nothing here writes, or uses the network.
"""

import json
import os
import re
import shlex
import subprocess
from contextlib import suppress
from importlib.metadata import distribution, distributions, requires
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from w3lib.encoding import html_to_unicode

from ...values.errors import NewsSitemapError
from ...values.settings import settings_bytes
from ...values.urls import is_loopback

PYTHON = "3.13"
OLDEST_PYTHON = 11
_PATTERNS = (
    "requirements.txt",
    "pyproject.toml",
    "Pipfile",
    "*requirements*.txt",
    "requirements/*.txt",
    "docs/requirements.txt",
)
_LOCK_FILES = {
    "poetry.lock": "poetry update",
    "uv.lock": "uv lock --upgrade-package",
    "pdm.lock": "pdm update",
}
_EXAMPLE = '--requirement "news-sitemap @ git+https://code.example/team/news-sitemap"'
_EXPORTED = '"$RUNNER_TEMP/requirements.txt"'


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


def bytes_if_any(file: Path) -> bytes:
    """The bytes of a file of settings. They are empty if it does not exist."""
    return settings_bytes(file) if os.path.isfile(file) else b""


def read_text(file: Path) -> str:
    """The file's text, to search for words in. PowerShell's `pip freeze > requirements.txt` writes UTF-16."""
    return html_to_unicode(None, bytes_if_any(file))[1]


class Requirements(NamedTuple):
    folder: Path  # Where the script runs.
    name: str
    text: str

    @property
    def file(self) -> Path:
        return self.folder / self.name

    def locked(self, package: str) -> tuple[str, str] | None:
        """The package's version in a tool's lock file, and the command that updates it."""
        for name, update in _LOCK_FILES.items() if self.name == "pyproject.toml" else ():
            with suppress(OSError):  # It is read whole, because it may be longer than any file of settings.
                text = (self.folder / name).read_text(encoding="utf-8", errors="replace")
                if found := re.search(rf'(?m)^name = "{package}"\nversion = "(.*)"', text):
                    return found[1], f"{update} {package}"
        return None

    @property
    def script(self) -> str:
        """Each tool exports its list for pip, so that all packages go into the workflow's one Python."""
        if self.name == "Pipfile":
            lock = "" if (self.folder / "Pipfile.lock").exists() else "pipenv lock --python python\n"
            tool, export = "pipenv", f"{lock}pipenv requirements --dev"
        elif self.name != "pyproject.toml":
            return f"pip install -r {shlex.quote(self.name)}"
        elif "[tool.poetry" in self.text or (self.folder / "poetry.lock").exists():
            tool, export = "poetry poetry-plugin-export", "poetry export --all-groups --without-hashes"
        else:
            tool, export = "uv", "uv export --all-groups --all-extras --no-hashes"
        return f"pip install {tool}\n{export} > {_EXPORTED}\npip install -r {_EXPORTED}"


def all_requirements(folders: list[Path]) -> list[Requirements]:
    """`folders` starts at the site's folder, and goes up to the repository's root."""
    return [
        Requirements(folder, file.relative_to(folder).as_posix(), read_text(file))
        for folder in folders
        for pattern in _PATTERNS
        for file in files_in(folder, pattern)
    ]


def find_requirements(folders: list[Path], package: str) -> Requirements | None:
    """The nearest list that names the generator's package, or else the nearest requirements.txt."""
    found = all_requirements(folders)
    naming = [each for each in found if package and names_package(each.text, package)]
    usual = [each for each in found if each.name == "requirements.txt"]
    return next(iter(naming or usual), None)


def without_comments(text: str) -> str:
    return re.sub(r"(?m)(?:^|\s)#.*", "", text)


def names_package(text: str, package: str) -> bool:
    """Whether a requirement starts with this pattern. A comment or a project's own `name` is none."""
    return bool(re.search(rf"""(?im)^(?:[^#\n]*[\[,])?[ \t]*["']?(?:{package})""", text))


def python_version(folders: list[Path]) -> str:
    """The version in `.python-version`, if this package runs on it."""
    for folder in folders:
        if version := re.search(r"(?m)^3\.(\d\d?)\b", read_text(folder / ".python-version")):
            return version[0] if int(version[1]) >= OLDEST_PYTHON else PYTHON
    return PYTHON


def supported_pythons() -> str:
    """A range such as ">=3.11,<3.16". Its end is the one that a library of ours states, if any does."""
    names = (re.split(r"[^\w.-]", line)[0] for line in requires("news-sitemap") or () if "extra" not in line)
    stated = (each.metadata.get_all("Requires-Python") for name in names for each in distributions(name=name))
    ends = sorted(map(int, re.findall(r"< *3\.(\d+)", str(list(stated)))))
    return f">=3.{OLDEST_PYTHON}" + (f",<3.{ends[0]}" if ends else "")


def own_requirement(given: str | None) -> str:
    if given is not None:
        return _usable_requirement(given.strip())
    if requirement := installed_from(distribution("news-sitemap").read_text("direct_url.json")):
        return requirement
    raise NewsSitemapError(
        "This copy of news-sitemap was not installed from a git address that GitHub can reach, "
        f"so the workflow would not know where to get it. Fix: add {_EXAMPLE}"
    )


def installed_from(direct_url: str | None) -> str | None:
    """Reads pip's record of an installation (PEP 610). The result names the commit, where it is known."""
    record = json.loads(direct_url or "{}")
    url, vcs = record.get("url", ""), record.get("vcs_info", {})
    commit, subdirectory = vcs.get("commit_id"), record.get("subdirectory", "")
    if url.startswith("file:"):
        clone = Path(url2pathname(urlsplit(url).path), subdirectory)
        # A download that was unpacked inside some other repository is not a clone.
        if not git(clone, "ls-files", "pyproject.toml"):
            return None
        url = git(clone, "remote", "get-url", "origin")
        subdirectory = git(clone, "rev-parse", "--show-prefix")
        commit = commit or git(clone, "rev-parse", "HEAD")
        if not git(clone, "for-each-ref", "--contains", commit, "refs/remotes/origin"):
            commit = None  # It has not been pushed, so GitHub could not fetch it.
    elif vcs.get("vcs") != "git":
        return None
    if not (address := _public_address(url)):
        return None
    revision = f"@{commit}" if commit else ""
    fragment = f"#subdirectory={quote(subdirectory.rstrip('/'))}" if subdirectory else ""
    return f"news-sitemap @ git+{address}{revision}{fragment}"


def _public_address(remote: str) -> str | None:
    """A remote's web address, with no user, password or query. The workflow has no key for ssh."""
    if "://" not in remote:
        if ":" not in remote:
            return None  # It is a folder.
        remote = "ssh://" + remote.replace(":", "/", 1)  # It is written like git@code.example:team/x.
    try:
        parts = urlsplit(remote)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    # A name with no dot is an alias in the user's own ssh settings, or a drive on Windows.
    if "." not in host or is_loopback(host) or "@" in parts.path:
        return None
    if parts.scheme in ("http", "https"):
        server = f"{host}:{port}" if port else host
        return f"{parts.scheme}://{server}{parts.path}"
    return f"https://{host.removeprefix('ssh.')}/{parts.path.lstrip('/')}"


def _usable_requirement(requirement: str) -> str:
    # The message must not repeat the requirement, which may hold a password.
    if re.search(r"(?i)https?://[^/\s]*@|://[^/\s]*:[^/\s]*@", requirement):
        raise NewsSitemapError(
            "--requirement has a user name or password in its address, and the workflow would publish it. "
            "Fix: leave that part out."
        )
    if not requirement or requirement.startswith("-"):
        raise NewsSitemapError(
            f"--requirement must be one requirement for pip. Fix: write it like {_EXAMPLE}"
        )
    return requirement
