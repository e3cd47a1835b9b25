"""Works out a site's workflows, and the steps that are left to the user."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...model.options import parse_options
from ...values.errors import NewsSitemapError
from ...values.settings import read_settings
from . import repository
from .generators import Generator, configs_in, find_config, package_of, read_generator
from .joining import Workflow, choose_workflow, read_workflows
from .requirements import OLDEST_PYTHON, Requirements, find_requirements, own_requirement, python_version
from .workflows import DEPLOY, FOLDER, Deployment, SitemapAddress, Step, enable_refresh_job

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


class Setup(NamedTuple):
    root: Path
    deployment: Deployment
    found: dict[str, str]  # What was worked out, for the user to confirm.
    to_do: list[str]


class _Site(NamedTuple):
    root: Path
    folder: Path
    config: Path | None
    generator: Generator
    requirements: Requirements | None

    @property
    def options_file(self) -> Path | None:
        """The options for `news-sitemap build`, if the site needs that command and has some."""
        file = self.folder / _OPTIONS_FILE
        return file if file.is_file() and not self.generator.runs_plugin else None

    def path(self, path: Path) -> str:
        return _relative(path, self.root)


def work_out(request: Request) -> Setup:
    root = repository.root_of(request.folder.resolve())
    branch, workflows = repository.default_branch(root), read_workflows(root)
    joined = choose_workflow(workflows, branch, request.workflow, request.new)
    site = _read_site(root, request, joined)
    sitemap, about_filename = _sitemap(site)
    deployment = Deployment(
        branch,
        own_requirement(request.requirement),
        [sitemap],
        site_url=(request.site_url or "").rstrip("/"),
        is_https=site.generator.is_https,
        submodules=repository.has_submodules(root),
    )
    found = {"Site": f"{site.generator.name}, in {site.path(site.config or site.folder)}"}
    if joined:
        deployment = replace(deployment, joined=joined.name)
        found["Deployment"] = (
            f"your own {joined.name}. Every step of it will run again whenever a build is due"
        )
        to_do = _to_join(site, joined, deployment, request)
    else:
        deployment = _with_build(deployment, site, request)
        found["Packages"] = site.path(site.requirements.file) if site.requirements else "no list was found"
        to_do = _to_deploy(site, deployment)
    found |= {"This package": deployment.requirement, "Sitemap": sitemap.filename, "Branch": branch}
    for other in workflows:
        if other.publishes and other.name != deployment.workflow:
            to_do.append(
                f"{FOLDER}/{other.name} seems to deploy to Pages too. Make sure that they do not clash."
            )
    to_do += [
        f"Commit the changes, and push them to {branch}. It must be the default branch on GitHub.",
        "Submit the sitemap once in Google Search Console. The manual's page deploying.md shows how.",
    ]
    return Setup(root, deployment, found, [*site.generator.to_do, *about_filename, *to_do])


def _read_site(root: Path, request: Request, joined: Workflow | None) -> _Site:
    folder, command = request.folder.resolve(), request.build_command
    if command:
        config = next(iter(configs_in(folder, command)), None)
    else:
        command = f"{joined.commands}\n{joined.actions}" if joined else None
        config = find_config(folder, command)
    folder = config.parent if config else folder
    listed = find_requirements(repository.upwards(folder, root), package_of(config) if config else None)
    generator = read_generator(folder, config, listed.text if listed else "", command)
    return _Site(root, folder, config, generator, listed)


def _sitemap(site: _Site) -> tuple[SitemapAddress, list[str]]:
    given = read_settings(site.options_file, environ={}) if site.options_file else {}
    options, problems = parse_options({"filename": given.get("filename") or site.generator.filename}, "build")
    advice = (
        "The option `filename` is not written as a plain path that ends in .xml, so the workflow expects "
        f"{options.filename}. Write it as one, and run this command again with --force."
    )
    return SitemapAddress(options.filename), [advice] if problems else []


def _sitemap_command(site: _Site, *arguments: str) -> str:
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
        command = _sitemap_command(site, *(arguments if request.build_command else []))
        build.append(Step("Write the news sitemap", command, folder))
    return replace(
        deployment,
        install=install,
        build=build,
        output=site.path(output),
        python=python_version(repository.upwards(site.folder, site.root)),
        lfs=repository.uses_lfs(site.root),
        needs_tools=bool(request.build_command),
    )


def _to_deploy(site: _Site, deployment: Deployment) -> list[str]:
    to_do = []
    if site.config and not site.requirements:
        to_do.append(
            "If the site needs other packages, such as a theme or plugins, list them in requirements.txt. "
            "Then run this command again with --force."
        )
    if deployment.needs_tools:
        to_do.append(
            f"In {DEPLOY}, add a step that installs the tool that your command runs. A comment marks the "
            "place. The command must build the site for the address in $SITE_URL."
        )
    if deployment.lfs:
        to_do.append("Check your Git LFS quota, because every build downloads the LFS files.")
    return [
        *to_do,
        'On GitHub, open Settings > Pages. Set the source to "GitHub Actions", and tick "Enforce HTTPS".',
        "If the site used to deploy from a branch, open Settings > Environments > github-pages, and allow "
        f"{deployment.branch} among its deployment branches. Otherwise the first push fails.",
    ]


def _to_join(site: _Site, joined: Workflow, deployment: Deployment, request: Request) -> list[str]:
    """The edits that the user's own workflow needs. `init` makes none of them itself."""
    name, generator, to_do = joined.name, site.generator, []
    if doubts := joined.doubts(deployment.branch):
        to_do.append(
            f"Make sure that {name} deploys, and does no harm, when it is started again: {'; '.join(doubts)}."
        )
    if request.build_command:
        to_do.append(f"--build-command was not used, because {name} builds the site. To use it, add --new.")
    if not joined.publishes and not deployment.site_url:
        to_do.append(
            "If the site is not on GitHub Pages, run this command again with --force and --site-url URL. "
            "Otherwise refresh.yml cannot find the sitemap, and starts a deployment every hour."
        )
    if generator.missing_address:
        to_do.append(f"Set {generator.missing_address} to the site's public address, unless {name} gives it.")
    if "workflow_dispatch" not in joined.triggers:
        to_do.append(f"In {name}, add `workflow_dispatch:` under `on:`, so that refresh.yml can start it.")
    needs = " and ".join([f"Python 3.{OLDEST_PYTHON} or later", *generator.packages[:1]])
    to_do.append(f"{_where_to_install(site, joined, deployment.requirement)}\nIt needs {needs}.")
    if not generator.runs_plugin and "news-sitemap build" not in joined.commands:
        command = _sitemap_command(site, *([] if site.config else ["BUILT_FOLDER"]))
        to_do.append(f"In {name}, run `{command}` in the site's folder, between building and publishing.")
    if not joined.enables_refresh:
        to_do.append(
            f"In {name}, add this under `jobs:`, in line with the other jobs:\n{enable_refresh_job()}"
        )
    to_do.append(
        "If you wish, end the deployment with `news-sitemap check SITEMAP_URL --same-as BUILT_FOLDER "
        "--wait 660 --pages`, which checks the live site, and `news-sitemap submit SITEMAP_URL`, which tells "
        "search engines."
    )
    return to_do


def _where_to_install(site: _Site, joined: Workflow, requirement: str) -> str:
    """A list counts only if the workflow installs it. Many name their packages in a `pip install` instead."""
    listed = site.requirements
    if files := re.findall(r"(?:-r|--requirement)[ =]+([\w./-]+\.txt)", joined.text):
        file = listed.name if listed and listed.name in files else files[0]
        return f"Add this line to {file}:\n  {requirement}"
    if site.config and listed and not re.search(package_of(site.config), joined.installs):
        return f"Add this package to {site.path(listed.file)}, and to any lock file:\n  {requirement}"
    word = shlex.quote(requirement)
    return f"In {joined.name}, install this package with the site's other packages:\n  pip install {word}"


def _relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()
