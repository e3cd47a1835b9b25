"""Brings together what a repository's files say about its site."""

import os
import shlex
from pathlib import Path

from . import repository
from .generators import configs_in, find_config, package_of, read_generator
from .joining import Workflow

_OPTIONS_FILE = "news-sitemap.yml"


class SiteFiles:
    def __init__(self, root: Path, folder: Path, build_command: str | None, joined: Workflow | None) -> None:
        """`folder` and `build_command` are the user's arguments."""
        if command := build_command:
            config = next(iter(configs_in(folder, command)), None)
        else:
            command = f"{joined.commands}\n{joined.actions}" if joined else None
            config = find_config(folder, command)
        self.root, self.config, self.command = root, config, command
        self.folder = config.parent if config else folder
        self.upwards = repository.upwards(self.folder, root)
        self.package = package_of(config) if config else ""
        self.requirements = repository.find_requirements(self.upwards, self.package)
        self.generator = read_generator(self.folder, config, self.requirements, command)
        # The options for `news-sitemap build`, if the site needs that command and has some.
        file = self.folder / _OPTIONS_FILE
        self.options_file = file if file.is_file() and not self.generator.runs_plugin else None

    def path(self, path: Path) -> str:
        """The path from the repository's root, as a workflow writes it."""
        return _relative(path, self.root)

    def sitemap_command(self, built: Path | None = None, address: str = "") -> str:
        """`news-sitemap build`, to be run in the site's folder. `address` is already quoted for the shell."""
        words = ["news-sitemap build"]
        if built:
            words.append(shlex.quote("./" + _relative(built, self.folder)))  # With "./", no path is a flag.
        if address:
            words += ["--site-url", address]
        if self.options_file:
            words += ["--config", _OPTIONS_FILE]
        return " ".join(words)


def _relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()
