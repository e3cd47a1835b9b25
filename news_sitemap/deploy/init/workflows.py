"""Turns what is known about a site into the text of its workflows, and writes them."""

import math
import os
import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import NamedTuple
from urllib.parse import quote

import jinja2
import yaml

from ...output.files import replace
from ...values.errors import NewsSitemapError
from ...values.protocol import DEFAULT_FILENAME
from .repository import PYTHON, read_text

FOLDER = ".github/workflows"
DEPLOY_FILE, REFRESH_FILE, ENABLE_REFRESH_FILE = "deploy.yml", "refresh.yml", "enable-refresh.yml"
_DELIMITERS = ("[%", "%]", "[[", "]]", "[#", "#]")  # Jinja's usual braces would clash with GitHub's.
# A stored format: `--force` replaces only the files that have this line.
_WRITTEN_BY_INIT = "# Written by `news-sitemap init`"


class Step(NamedTuple):
    """A shell step, which runs in a folder of the repository."""

    name: str
    script: str
    folder: str = "."


class SitemapAddress(NamedTuple):
    """Where a sitemap is. `url` is a word for the shell, already quoted."""

    filename: str = DEFAULT_FILENAME
    site: str = ""  # Its site's folder, such as "pelican/". Only this project's demo deploys several sites.

    def folder_in(self, output: str) -> str:
        return posixpath.dirname(posixpath.join(output, self.site, self.filename))

    @property
    def path(self) -> str:
        return self.site + self.filename

    @property
    def url(self) -> str:
        return f'"$SITE_URL/{quote(self.path)}"'


@dataclass(frozen=True)
class Deployment:
    """All that differs between one site's workflows and another's. Paths start at the repository's root."""

    branch: str  # The default one, on which GitHub runs schedules.
    requirement: str  # What pip needs to install this package. A path in the repository starts with a dot.
    sitemaps: list[SitemapAddress]
    site_url: str = ""  # It has no last slash. If it is empty, the workflows ask Pages for the address.
    is_https: bool = False  # The address from Pages has to be made https.
    submodules: bool = False
    python: str = PYTHON
    workflow: str = DEPLOY_FILE  # The file that refresh.yml starts.
    other_branch: str = ""  # The branch that it deploys, if that is not the default one.
    same_commit: bool = False  # No push starts it, so a new commit is not meant to be published yet.
    # The rest is for deploy.yml, so it stays empty if the site has a workflow of its own.
    install: Sequence[Step] = ()
    build: Sequence[Step] = ()
    output: str = ""
    lfs: bool = False
    needs_tools: bool = False  # The user has to add a step that installs the generator.

    @property
    def refresh_command(self) -> str:
        # The "./" keeps a file's name from being a flag.
        words = ["news-sitemap", "refresh", re.sub("^-", "./-", self.workflow)]
        if self.other_branch:
            words += ["--branch", self.other_branch]
        if self.site_url:
            words += ["--site-url", self.site_url]
        if self.sitemaps != [SitemapAddress()]:
            words += [word for sitemap in self.sitemaps for word in ("--sitemap", sitemap.path)]
        if self.same_commit:
            words.append("--same-commit")
        # GitHub would evaluate `${{`. The shell joins the two halves again.
        return shlex.join(words).replace("${{", "$''{{")


def render(deployment: Deployment) -> dict[str, bytes]:
    """Returns each workflow by its path in the repository."""
    names = [DEPLOY_FILE] if deployment.build else []
    names += [REFRESH_FILE, ENABLE_REFRESH_FILE]
    values = vars(deployment) | {"mark": _WRITTEN_BY_INIT, "refresh_command": deployment.refresh_command}
    return {f"{FOLDER}/{name}": template(name).render(values).encode() for name in names}


def is_ours(file: Path) -> bool:
    return any(line.startswith(_WRITTEN_BY_INIT) for line in read_text(file).splitlines())


def write_workflows(deployment: Deployment, root: Path, *, force: bool) -> list[Path]:
    """Writes all the workflows or none. `force` replaces only those that `init` wrote."""
    files = {root / name: content for name, content in render(deployment).items()}
    existing = [file for file in files if os.path.lexists(file)]
    if foreign := [file.name for file in existing if not is_ours(file)]:
        raise NewsSitemapError(
            f"init did not write {' or '.join(foreign)} in {root / FOLDER}, and never replaces your files. "
            "Fix: rename what is in the way, or delete it if you no longer need it."
        )
    if existing and not force:
        raise NewsSitemapError(
            f"{root} already has {', '.join(file.name for file in existing)}, so nothing was written. "
            "Fix: commit your work, add --force, and then restore your own changes from `git diff`."
        )
    try:
        (root / FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NewsSitemapError(
            f"Cannot make the folder {root / FOLDER} ({error.strerror}). "
            "Fix: check the permissions, and move any file that is in its way."
        ) from None
    replace(files, staging=root / FOLDER, times={})
    return list(files)


def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        *_DELIMITERS,
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(word=shlex.quote, text=yaml_text, script=_script, branch_filter=_branch_filter)
    return environment.get_template(f"{name}.jinja")


def yaml_text(text: str) -> str:
    return _scalar(_without_expressions(text))


def _script(script: str) -> str:
    """The value of a step's `run`. A block is easier to read than quotes, so it is used where it can be."""
    script = _without_expressions(script.strip())
    scalar = _scalar(script)
    if scalar != script and re.sub("[\n\t]", "", script).isprintable():
        return "|\n" + indent(script, " " * 10)
    return scalar


def _branch_filter(branch: str) -> str:
    """GitHub reads this as a pattern. Git allows only two of a pattern's signs in a branch's name."""
    pattern = re.sub(r"[+!]", r"\\\g<0>", branch)
    # No expression is allowed here, not even one that escapes `${{`. A star can match nothing.
    return _scalar(pattern.replace("${{", "$*{{"))


def _without_expressions(text: str) -> str:
    """GitHub evaluates `${{` even inside quotes. Only an expression can produce these three characters."""
    return text.replace("${{", "${{ '${{' }}")


def _scalar(text: str) -> str:
    """One line of YAML that is read back as this text."""
    # PyYAML would leave `1e3` and `0o7` bare, but GitHub reads a later YAML, in which they are numbers.
    style = '"' if re.match(r"[-+.]?\d", text) or not text.isprintable() else None
    dumped = yaml.safe_dump(text, default_style=style, allow_unicode=True, width=math.inf)
    return dumped.partition("\n")[0]
