"""What the workflow gives to pip: the packages that the site lists, and this package itself."""

import json
import re
import shlex
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from ...values.errors import NewsSitemapError
from ...values.urls import is_loopback
from .repository import files_in, git, read_text
from .workflows import PYTHON

OLDEST_PYTHON = 11
_PATTERNS = (
    "requirements.txt",
    "pyproject.toml",
    "Pipfile",
    "*requirements*.txt",
    "requirements/*.txt",
    "docs/requirements.txt",
)
_EXAMPLE = '--requirement "news-sitemap @ git+https://code.example/team/news-sitemap"'
_EXPORTED = '"$RUNNER_TEMP/requirements.txt"'


class Requirements(NamedTuple):
    folder: Path  # Where the script runs.
    name: str
    text: str

    @property
    def file(self) -> Path:
        return self.folder / self.name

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


def find_requirements(folders: list[Path], package: str | None) -> Requirements | None:
    """The nearest list that names the generator's package, or else the nearest requirements.txt.

    `folders` starts at the site's folder, and goes up to the repository's root.
    """
    found = [
        Requirements(folder, file.relative_to(folder).as_posix(), read_text(file))
        for folder in folders
        for pattern in _PATTERNS
        for file in files_in(folder, pattern)
    ]
    naming = [each for each in found if package and names_package(each.text, package)]
    usual = [each for each in found if each.name == "requirements.txt"]
    return next(iter(naming or usual), None)


def names_package(text: str, package: str) -> bool:
    """Whether a requirement starts with this pattern. A comment or a project's own `name` is none."""
    return bool(re.search(rf"""(?im)^(?:[^#\n]*[\[,])?[ \t]*["']?(?:{package})""", text))


def python_version(folders: list[Path]) -> str:
    """The version in `.python-version`, if this package runs on it."""
    for folder in folders:
        if version := re.search(r"(?m)^3\.(\d\d?)\b", read_text(folder / ".python-version")):
            return version[0] if int(version[1]) >= OLDEST_PYTHON else PYTHON
    return PYTHON


def own_requirement(given: str | None) -> str:
    if given is not None:
        return _checked(given.strip())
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
        from urllib.request import url2pathname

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


def _checked(requirement: str) -> str:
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
