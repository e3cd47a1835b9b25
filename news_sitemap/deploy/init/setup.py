"""Works out a site's workflows, has them written, and lists the steps that are left to the user."""

import itertools
import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...model.options import parse_options
from ...values.errors import NewsSitemapError
from ...values.settings import read_settings
from ...values.text import unquoted
from . import repository
from .generators import configs_in, find_config, package_of, read_generator
from .joining import Workflow, choose_workflow, read_workflows
from .workflows import DEPLOY, Deployment, SitemapAddress, Step, template, write

_OPTIONS_FILE = "news-sitemap.yml"


class Request(NamedTuple):
    """What the user asked for. Each field is the argument or the flag of the same name."""

    folder: Path
    requirement: str | None
    build_command: str | None
    output: str | None
    site_url: str | None
    workflow: str | None
    new: bool
    force: bool


class _Site:
    """What the repository's files say about the site."""

    def __init__(self, root: Path, request: Request, joined: Workflow | None) -> None:
        folder, command = request.folder.resolve(), request.build_command
        if command:
            config = next(iter(configs_in(folder, command)), None)
        else:
            command = f"{joined.commands}\n{joined.actions}" if joined else None
            config = find_config(folder, command)
        self.root, self.config, self.command = root, config, command
        self.folder = config.parent if config else folder
        self.upwards = repository.upwards(self.folder, root)
        self.requirements = repository.find_requirements(self.upwards, package_of(config) if config else None)
        listed = self.requirements.text if self.requirements else ""
        self.generator = read_generator(self.folder, config, listed, command)
        # The options for `news-sitemap build`, if the site needs that command and has some.
        file = self.folder / _OPTIONS_FILE
        self.options_file = file if file.is_file() and not self.generator.runs_plugin else None

    def path(self, path: Path) -> str:
        return _relative(path, self.root)


def set_up(request: Request) -> tuple[list[Path], str]:
    """Returns the files that it wrote, and a report of what it worked out and what is left to do."""
    root = repository.root_of(request.folder.resolve())
    branch, workflows = repository.default_branch(root), read_workflows(root)
    joined = choose_workflow(workflows, branch, request.workflow, request.new)
    site = _Site(root, request, joined)
    sitemap, about_filename = _sitemap(site)
    deployment = Deployment(
        branch,
        repository.own_requirement(request.requirement),
        [sitemap],
        site_url=(request.site_url or "").rstrip("/"),
        is_https=site.generator.is_https,
        submodules=repository.has_submodules(root),
        workflow=joined.name if joined else DEPLOY,
    )
    if not joined:
        deployment = _with_build(deployment, site, request)
    report = template("report").render(
        request=request,
        site=site,
        deployment=deployment,
        sitemap=sitemap,
        workflows=workflows,
        joined=joined,
        about_settings=[*site.generator.to_do, *about_filename],
        list_of_packages=joined and _list_of_packages(site, joined),
        oldest_python=repository.OLDEST_PYTHON,
        sitemap_command=_sitemap_command(site, [] if site.config else ["BUILT_FOLDER"]),
    )
    files = write(deployment, root, force=request.force)
    numbers = itertools.count(1)
    return files, re.sub(r"(?m)^\*", lambda _: f"{next(numbers)}.", report)


def _sitemap(site: _Site) -> tuple[SitemapAddress, list[str]]:
    given = read_settings(site.options_file, environ={}) if site.options_file else {}
    if flag := re.search(r"news-sitemap build\b.*--filename[ =]+(\S+)", site.command or ""):
        given["filename"] = unquoted(flag[1])
    options, problems = parse_options({"filename": given.get("filename") or site.generator.filename}, "build")
    advice = (
        "The option `filename` is not written as a plain path that ends in .xml, so the workflow expects "
        f"{options.filename}. Write it as one, and run this command again with --force."
    )
    return SitemapAddress(options.filename), [advice] if problems else []


def _sitemap_command(site: _Site, arguments: list[str]) -> str:
    config = ["--config", _OPTIONS_FILE] if site.options_file else []
    return " ".join(["news-sitemap build", *arguments, *config])


def _with_build(deployment: Deployment, site: _Site, request: Request) -> Deployment:
    """Adds what deploy.yml needs to install the site's packages and to build it."""
    generator, folder = site.generator, site.path(site.folder)
    output = Path(os.path.normpath(site.folder / (request.output or generator.output)))
    if not output.is_relative_to(site.root):
        raise NewsSitemapError(
            f"The output {output} is outside the repository {site.root}. Fix: use a folder inside it."
        )
    packages = [deployment.requirement, *generator.packages]
    install = [Step("Install news-sitemap", shlex.join(["pip", "install", *packages]))]
    if listed := site.requirements:
        install.insert(0, Step("Install the site's packages", listed.script, site.path(listed.folder)))
    script = request.build_command or generator.script
    build = [Step("Build the site", script, folder)]
    if not generator.runs_plugin and "news-sitemap build" not in script:
        # The "./" keeps a path from being a flag. With no arguments, the command reads Zensical's own file.
        arguments = [shlex.quote("./" + _relative(output, site.folder)), '--site-url "$SITE_URL"']
        command = _sitemap_command(site, arguments if request.build_command else [])
        build.append(Step("Write the news sitemap", command, folder))
    return replace(
        deployment,
        install=install,
        build=build,
        output=site.path(output),
        python=repository.python_version(site.upwards),
        lfs=repository.uses_lfs(site.root),
        needs_tools=bool(request.build_command),
    )


def _list_of_packages(site: _Site, joined: Workflow) -> str | None:
    """The file that the workflow installs the site's packages from. None if it names them itself."""
    listed = site.requirements
    if files := re.findall(r"(?:-r|--requirement)[ =]+([\w./-]+\.txt)", joined.installs):
        return listed.name if listed and listed.name in files else str(files[0])
    if site.config and listed and not re.search(package_of(site.config), joined.installs):
        return site.path(listed.file)
    return None


def _relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()
