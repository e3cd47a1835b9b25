"""Works out a site's workflows, has them written, and lists the steps that are left to the user."""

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
from ...values.urls import host_of, is_loopback, site_root
from . import repository
from .edits import edits_to_join
from .joining import Workflow, choose_workflow, read_workflows
from .site import SiteFiles
from .workflows import FOLDER, REFRESH_FILE, Deployment, SitemapAddress, Step, template, write_workflows


class Arguments(NamedTuple):
    """What the user asked for. Each field is the argument or the flag of the same name."""

    folder: Path
    requirement: str | None
    build_command: str | None
    output: str | None
    site_url: str | None
    workflow: str | None
    new: bool
    force: bool


def set_up(arguments: Arguments) -> tuple[list[Path], str]:
    """Returns the files that it wrote, and a report of what it worked out and what is left to do."""
    folder = arguments.folder.resolve()
    root = repository.root_of(folder)
    branch, workflows = repository.default_branch(root), read_workflows(root)
    joined = choose_workflow(workflows, branch, arguments.workflow, arguments.new)
    site = SiteFiles(root, folder, arguments.build_command, joined)
    sitemap, about_filename = _sitemap(site)
    deployment = Deployment(
        branch,
        repository.own_requirement(arguments.requirement),
        [sitemap],
        site_url=(arguments.site_url or "").rstrip("/"),
        is_https=site.generator.is_https,
        submodules=repository.has_submodules(root),
    )
    deployment = (
        _with_workflow(deployment, site, joined) if joined else _with_build(deployment, site, arguments)
    )
    edits = edits_to_join(joined, site, deployment) if joined else []
    report = template("report").render(
        arguments=arguments,
        site=site,
        deployment=deployment,
        sitemap=sitemap,
        workflows=workflows,
        joined=joined,
        is_ignored=repository.git(root, "check-ignore", f"{FOLDER}/{REFRESH_FILE}"),
        edits=[*site.generator.to_do, *about_filename, *edits],
    )
    head, *steps = re.split(r"(?m)^\*", report)
    numbered = "".join(f"{number}.{step}" for number, step in enumerate(steps, 1))
    return write_workflows(deployment, root, force=arguments.force), head + numbered


def _sitemap(site: SiteFiles) -> tuple[SitemapAddress, list[str]]:
    given = read_settings(site.options_file, environ={}) if site.options_file else {}
    if flag := re.search(r"news-sitemap build\b.*--filename[ =]+(\S+)", site.command or ""):
        given["filename"] = unquoted(flag[1])
    options, problems = parse_options({"filename": given.get("filename") or site.generator.filename}, "build")
    advice = (
        "The option `filename` is not written as a plain path that ends in .xml, so the workflow expects "
        f"{options.filename}. Write it as one, and run this command again with --force."
    )
    return SitemapAddress(options.filename), [advice] if problems else []


def _with_workflow(deployment: Deployment, site: SiteFiles, joined: Workflow) -> Deployment:
    """Adds what refresh.yml needs to deploy only what the site's own workflow would, and to find it."""
    branch, site_url = joined.branch_to_deploy(deployment.branch), deployment.site_url
    if not site_url and not joined.publishes_here:
        stated = site_root(site.generator.address)
        if not stated or is_loopback(host_of(stated)):
            raise NewsSitemapError(
                f"{joined.name} does not plainly publish to this repository's Pages, and the site's settings "
                "do not plainly state its public address, so nothing was written. Fix: add --site-url URL."
            )
        site_url = stated.rstrip("/")
    return replace(
        deployment,
        workflow=joined.name,
        site_url=site_url,
        other_branch="" if branch == deployment.branch else branch,
        same_commit=not joined.starts_on_push(branch),
    )


def _with_build(deployment: Deployment, site: SiteFiles, arguments: Arguments) -> Deployment:
    """Adds what deploy.yml needs to install the site's packages and to build it."""
    generator, folder = site.generator, site.path(site.folder)
    output = Path(os.path.normpath(site.folder / (arguments.output or generator.output)))
    if not output.is_relative_to(site.root):
        raise NewsSitemapError(
            f"The output {output} is outside the repository {site.root}. Fix: use a folder inside it."
        )
    packages = [deployment.requirement, *generator.packages]
    install = [Step("Install news-sitemap", shlex.join(["pip", "install", *packages]))]
    if listed := site.requirements:
        install.insert(0, Step("Install the site's packages", listed.script, site.path(listed.folder)))
    script = arguments.build_command or generator.script
    build = [Step("Build the site", script, folder)]
    if not generator.runs_plugin and "news-sitemap build" not in script:
        # With no folder, the command reads Zensical's own file.
        command = (
            site.sitemap_command(output, '"$SITE_URL"') if arguments.build_command else site.sitemap_command()
        )
        build.append(Step("Write the news sitemap", command, folder))
    return replace(
        deployment,
        install=install,
        build=build,
        output=site.path(output),
        python=repository.python_version(site.upwards),
        lfs=repository.uses_lfs(site.root),
        needs_tools=bool(arguments.build_command),
    )
