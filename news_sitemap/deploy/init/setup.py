"""Works out a site's deployment, and the steps that are left to the user."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from ...model.options import parse_options
from ...values.errors import NewsSitemapError
from . import repository
from .generators import (
    OUTPUT,
    PELICAN,
    Generator,
    config_for_command,
    find_config,
    package_of,
    read_mkdocs,
    read_pelican,
)
from .requirements import find_requirements, own_requirement, python_version
from .workflows import FOLDER, NAMES, Deployment, SitemapAddress, Step
from .yaml_settings import read_yaml

_OPTIONS_FILE = "news-sitemap.yml"
_DEPLOYS = r"deploy-pages|gh-deploy|ghp-import|gh-pages@|pages-deploy-action|workflows/github_pages"


class OwnBuild(NamedTuple):
    """`--build-command` and `--output`. Both start from the site's folder."""

    command: str
    output: str


class Setup(NamedTuple):
    root: Path
    deployment: Deployment
    found: dict[str, str]  # What was worked out, for the user to confirm.
    to_do: list[str]


def work_out(folder: Path, requirement: str | None, own: OwnBuild | None) -> Setup:
    folder = folder.resolve()
    root = repository.root_of(folder)
    config = config_for_command(folder, own.command) if own else find_config(folder)
    folder = config.parent if config else folder
    upwards = [each for each in (folder, *folder.parents) if each.is_relative_to(root)]
    # Of the other generators, only Zensical is known to be a Python package.
    listed = find_requirements(upwards, package_of(config) if config else "zensical")
    generator = _generator(folder, config, listed.text if listed else "", own)
    output = _path(folder / (own.output if own else OUTPUT), root)
    if output.split("/")[0] == "..":
        raise NewsSitemapError(f"--output is outside the repository {root}. Fix: give a folder inside it.")
    requirement = own_requirement(requirement)
    sitemap, about_filename = _sitemap(generator.filename)

    install = [Step("Install news-sitemap", shlex.join(["pip", "install", requirement, *generator.packages]))]
    if listed:
        install.insert(0, Step("Install the site's packages", listed.script, _path(listed.folder, root)))
    build = [Step("Build the site", own.command if own else generator.script, _path(folder, root))]
    if own and not config and "news-sitemap build" not in own.command:
        build.append(Step("Write the news sitemap", generator.script, _path(folder, root)))
    deployment = Deployment(
        branch=repository.default_branch(root),
        requirement=requirement,
        install=install,
        build=build,
        output=output,
        sitemaps=[sitemap],
        python=python_version(upwards),
        submodules=repository.has_submodules(root),
        lfs=repository.uses_lfs(root),
        needs_tools=bool(own),
    )
    found = {
        "Site": f"{generator.name}, in {_path(config or folder, root)}",
        "Packages": _path(listed.folder / listed.name, root) if listed else "no list was found",
        "This package": requirement,
        "Sitemap": sitemap.filename,
        "Branch": deployment.branch,
    }
    to_do = [*generator.to_do, *about_filename]
    if config and not listed:
        to_do.append(
            "If the site needs other packages, such as a theme or plugins, list them in requirements.txt. "
            "Then run this command again with --force."
        )
    return Setup(root, deployment, found, to_do + _to_do_on_github(root, deployment))


def _generator(folder: Path, config: Path | None, requirements: str, own: OwnBuild | None) -> Generator:
    if config and config.name == PELICAN:
        return read_pelican(config, requirements, has_own_command=bool(own))
    if config:
        return read_mkdocs(config, requirements)
    # With no plugin, our part of the build is `news-sitemap build`. The "./" keeps a path from being a flag.
    output = "./" + _path(folder / (own.output if own else OUTPUT), folder)
    script = f'news-sitemap build {shlex.quote(output)} --site-url "$SITE_URL"'
    if (folder / _OPTIONS_FILE).is_file():
        script += f" --config {_OPTIONS_FILE}"
    filename = read_yaml(folder / _OPTIONS_FILE).get("filename") or None
    return Generator("built by your command", script, [], filename, [])


def _sitemap(filename: object) -> tuple[SitemapAddress, list[str]]:
    options, problems = parse_options({"filename": filename}, "build")
    advice = (
        "The option `filename` is not written as a plain path that ends in .xml, so the workflow expects "
        f"{options.filename}. Write it as one, and run this command again with --force."
    )
    return SitemapAddress(options.filename), [advice] if problems else []


def _to_do_on_github(root: Path, deployment: Deployment) -> list[str]:
    to_do = []
    if deployment.needs_tools:
        to_do.append(
            "In deploy.yml, add a step that installs the tool that your command runs. A comment marks the "
            "place. The command must build the site for the address in $SITE_URL."
        )
    for file in sorted((root / FOLDER).glob("*.y*ml")):
        if file.name not in NAMES and re.search(_DEPLOYS, repository.read_text(file)):
            to_do.append(
                f"{FOLDER}/{file.name} seems to deploy to Pages too. Remove that, or the two will clash."
            )
    if deployment.lfs:
        to_do.append("Check your Git LFS quota, because every hourly build downloads the LFS files.")
    return [
        *to_do,
        'On GitHub, open Settings > Pages. Set the source to "GitHub Actions", and tick "Enforce HTTPS".',
        f"Commit the changes, and push them to {deployment.branch}. It must be the default branch on GitHub.",
        "Submit the sitemap once in Google Search Console, or let the workflow do it. The manual's page "
        "search-console.md shows both ways.",
    ]


def _path(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()
