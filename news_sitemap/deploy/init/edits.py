"""Words the edits that a site's own workflow needs, so that each can be made just as it is printed.

An edit is a sentence. Any lines after it are what the user pastes or runs.
"""

import re
import shlex
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...values.settings import as_mapping
from ...values.text import as_list
from .generators import PELICAN
from .joining import Workflow, action_of
from .pins import has_package, pins_another_release
from .repository import OLDEST_PYTHON, PYTHON, all_requirements, names_package, read_text, supported_pythons
from .site import SiteFiles
from .workflows import ENABLE_REFRESH_FILE, Deployment, yaml_text

# These keep a lock file, which a line pasted into the list of packages would put out of step.
_TOOL = r"\b(poetry|uv|pdm|pipenv) (?:install|sync|run|export)\b"
# Each action that takes a built site, with its input for the folder, and that input's default.
_TAKES_A_FOLDER = {
    "actions/upload-pages-artifact": ("path", "_site"),
    "peaceiris/actions-gh-pages": ("publish_dir", "public"),
    "jamesives/github-pages-deploy-action": ("folder", None),
    "crazy-max/ghaction-github-pages": ("build_dir", None),
}
_NEW_DEPLOYMENT = "delete that workflow and run this command again with --new --force"


def edits_to_join(workflow: Workflow, site: SiteFiles, deployment: Deployment) -> list[str]:
    new_pins = list(_change_pins(workflow, site, deployment.requirement))
    if workflow.is_our_deployment:
        return new_pins
    if site.generator.runs_plugin:
        sitemap = _install_plugin(workflow, site, deployment.requirement)
    else:
        sitemap = _run_our_command(workflow, site, deployment)
    edits = [*new_pins, *sitemap, *_state_address(workflow, site, deployment), *_allow_dispatch(workflow)]
    if workflow.enables_refresh:
        edits.append(
            f"In {workflow.name}, delete the job enable-refresh. {ENABLE_REFRESH_FILE} takes its place."
        )
    return edits


def _change_pins(workflow: Workflow, site: SiteFiles, requirement: str) -> Iterator[str]:
    files = _lists_for_pip(workflow, site, flags="-r|--requirement|-c|--constraint")
    files += [each.file for each in all_requirements(site.upwards)]
    texts = {workflow.name: workflow.text} | {site.path(file): read_text(file) for file in files}
    for name in (name for name, text in texts.items() if pins_another_release(text, requirement)):
        pin = shlex.quote(requirement) if name == workflow.name else requirement
        yield f"{name} pins another release of this package. To use this one, change it to:\n{pin}"


def _state_address(workflow: Workflow, site: SiteFiles, deployment: Deployment) -> Iterator[str]:
    # The workflow may give the address to the generator, as Pelican's reusable one does.
    if site.generator.address or re.search("(?i)(?:site|base)[-_]?url|getpelican/", workflow.text):
        return
    if site.config:
        setting = f"site_url in {site.config.name}"
        if site.config.name == PELICAN:
            setting = f"SITEURL, in the settings that {workflow.name} builds with,"
        yield f"Set {setting} to the site's public address. Without one, no sitemap is written."
    elif not deployment.site_url:
        yield (
            "The site's settings seem to state no address. Unless its pages do, `news-sitemap build` will "
            "stop the deployment, so add --site-url and the site's public address to that command."
        )


def _allow_dispatch(workflow: Workflow) -> Iterator[str]:
    if "workflow_dispatch" in workflow.triggers:
        return
    start = f"So that refresh.yml can start {workflow.name},"
    if re.search(r"""(?m)^["']?on["']? *: *\{""", read_text(workflow.file)):
        yield f"{start} add this inside the braces after `on:`, set off by a comma:\nworkflow_dispatch: {{}}"
    elif isinstance(workflow.settings.get("on", workflow.settings.get(True)), str | list):
        events = ", ".join([*workflow.triggers, "workflow_dispatch"])
        yield f"{start} put this in place of its `on:` and the events:\non: [{events}]"
    else:
        yield f"{start} add this under its `on:`, in line with the other events:\nworkflow_dispatch:"


def _install_plugin(workflow: Workflow, site: SiteFiles, requirement: str) -> Iterator[str]:
    for file, version in _old_pythons(workflow, site):
        yield (
            f"{file} asks for Python {version}, but this package needs 3.{OLDEST_PYTHON} or later. "
            f"Change it to {PYTHON}."
        )
    installs = re.findall(r"(?:\sinstall|--with)\b.*", "\n".join([*workflow.installs, workflow.commands]))
    tool = _tool_and_its_file(workflow, site)
    lists = [tool[1]] if tool else _lists_for_pip(workflow, site)
    if has_package("\n".join([*installs, *map(read_text, lists)]), requirement):
        return
    if tool:
        command = f"{_tools_command(*tool, site)} {shlex.quote(requirement)}"
        yield f"Add this package with the site's own tool:\n{command}"
    else:
        yield _add_package(workflow, site, requirement, lists)


def _add_package(workflow: Workflow, site: SiteFiles, requirement: str, lists: list[Path]) -> str:
    """The plugin must be in the generator's own environment, so it is installed in the same way."""
    name, word, generator = workflow.name, shlex.quote(requirement), site.package
    if runner := re.search(rf"\b(uvx|uv tool run|uv run(?=.* --with)) .*(?:{generator})", workflow.commands):
        return f"In {name}, add this after each `{runner[1]}` that builds the site:\n--with {word}"
    for file in lists[:1]:
        # pip would refuse a line with no hash, and a file that a tool compiles would lose the line.
        if not re.search(r"--hash[= ]|(?i:autogenerated)", listed := read_text(file)):
            return f"Add this line to {site.path(file)}{_about_pins(listed)}:\n{requirement}"
    for command in workflow.installs:
        packages = command.partition(" install ")[2]
        if re.search(r"\bpip3? install ", command) and re.search(generator, packages):
            place = f"the packages `{packages}`, after a space"
            return f"In {name}, add this to {place}{_about_pins(packages)}:\n{word}"
    packages = shlex.join([requirement, *site.generator.packages])
    if "getpelican/pelican/" in workflow.actions:
        return f"In {name}, add this under `with:`:\nrequirements: {yaml_text(packages)}"
    if not _runs_commands(workflow):
        return (
            f"{name} leaves the build to an action. If that has Python 3.{OLDEST_PYTHON} or later and "
            f"installs requirements.txt, add this line there. If not, {_NEW_DEPLOYMENT}:\n{requirement}"
        )
    return f"In {name}, add this step just before the build:\n- run: {yaml_text(f'pip install {packages}')}"


def _about_pins(packages: str) -> str:
    """A list that `pip freeze` wrote may hold a library, such as urllib3, at a version that we cannot use."""
    return ", and update any pin that pip then says is in its way" if re.search("[=~]=|<", packages) else ""


def _tool_and_its_file(workflow: Workflow, site: SiteFiles) -> tuple[str, Path] | None:
    """None unless the workflow gets its generator through a tool such as Poetry."""
    if used := re.search(_TOOL, "\n".join([*workflow.installs, workflow.commands])):
        for folder in site.upwards:
            file = folder / ("Pipfile" if used[1] == "pipenv" else "pyproject.toml")
            if names_package(read_text(file), site.package):
                return used[1], file
    return None


def _tools_command(tool: str, file: Path, site: SiteFiles) -> str:
    """For example `poetry add --group docs`."""
    words = [] if file.parent == site.root else ["cd", shlex.quote(site.path(file.parent)), "&&"]
    words += [tool, "install" if tool == "pipenv" else "add", *_group_flag(file, tool, site.package)]
    # These two refuse a package that does not run on every Python that the project allows.
    allowed = re.findall(r"""(?m)^requires-python *= *["'][~>= ]*(3\.\d+)""", read_text(file))
    if tool == "poetry":
        words += ["--python", shlex.quote(supported_pythons())]
    elif tool == "uv" and _too_old(allowed):
        words += ["--marker", f'''"python_version >= '3.{OLDEST_PYTHON}'"''']
    return " ".join(words)


def _group_flag(file: Path, tool: str, generator: str) -> list[str]:
    """A workflow may install only the generator's group, and a library's users must not get this package."""
    try:
        settings = tomllib.loads(read_text(file))
    except (ValueError, RecursionError):
        return []  # The tool itself will say what is wrong.
    own = as_mapping(as_mapping(settings.get("tool")).get(tool))
    extras = as_mapping(as_mapping(settings.get("project")).get("optional-dependencies"))
    groups = as_mapping(settings.get("dependency-groups")) | as_mapping(own.get("group"))
    groups.setdefault("dev", own.get("dev-dependencies"))
    for flag, lists in (("--group", groups), ("--group" if tool == "pdm" else "--optional", extras)):
        for name, packages in lists.items():
            if re.search(generator, str(packages), re.IGNORECASE):
                return [flag, shlex.quote(name)]
    return ["--dev"] if re.search(generator, str(settings.get("dev-packages")), re.IGNORECASE) else []


def _lists_for_pip(workflow: Workflow, site: SiteFiles, flags: str = "-r|--requirement") -> list[Path]:
    """The files that the workflow gives to pip, and those that they name. The generator's comes first."""
    pattern = rf"(?:{flags})[ =]+(?:\./)?([\w./-]+\.txt)"
    names = re.findall(pattern, "\n".join(workflow.installs))
    files = [file for name in names for folder in site.upwards[::-1] if (file := folder / name).is_file()]
    for file in files:  # The list grows as it is read.
        named = [(file.parent / name).resolve() for name in re.findall(f"(?m)^ *{pattern}", read_text(file))]
        files += [each for each in named if each.is_file() and each not in files]
    return sorted(files, key=lambda file: not site.requirements or file != site.requirements.file)


def _run_our_command(workflow: Workflow, site: SiteFiles, deployment: Deployment) -> Iterator[str]:
    if "news-sitemap build" in workflow.commands:
        return
    action, folder = _built_folder(workflow)
    if not action and not _runs_commands(workflow):
        yield (
            f"In {workflow.name}, one action both builds the site and hands it on, so there is no place for "
            "`news-sitemap build`. Build in a `run:` step, publish in another, and run this command again "
            f"with --force. Or {_NEW_DEPLOYMENT}, --build-command and --output."
        )
        return
    built = site.root / folder if folder else site.folder / "BUILT_FOLDER"
    command = site.sitemap_command()  # It reads Zensical's own file.
    if not site.config:
        command = site.sitemap_command(built, deployment.site_url and shlex.quote(deployment.site_url))
    lines = []
    if "actions/setup-python" not in workflow.actions or _old_pythons(workflow, site):
        lines += ["- uses: actions/setup-python@v7", f'  with: {{python-version: "{PYTHON}"}}']
    if "actions/jekyll-build-pages" in workflow.actions:  # It builds in a container, as root.
        lines.append('- run: sudo chown -R "$USER" .')
    lines.append("- run: " + yaml_text(f"pip install {shlex.quote(deployment.requirement)} && {command}"))
    # The step would otherwise run in any folder that the workflow sets as its default.
    if site.folder != site.root or workflow.has_default_folder:
        lines.append(f"  working-directory: {yaml_text(site.path(site.folder))}")
    place = f"just before the step that uses {action}" if action else "between building and publishing"
    unknown = ", with your own folder for BUILT_FOLDER" if "BUILT_FOLDER" in command else ""
    yield "\n".join([f"In {workflow.name}, add this {place}{unknown}:", *lines])


def _built_folder(workflow: Workflow) -> tuple[str | None, str | None]:
    """The action that takes the built site, and that site's folder in the repository, if they are known."""
    for step in workflow.steps:
        action = action_of(step).partition("@")[0]
        if known := _TAKES_A_FOLDER.get(action.lower()):
            inputs = {str(key).lower(): value for key, value in as_mapping(step.get("with")).items()}
            folder = inputs.get(*known)
            return action, folder if isinstance(folder, str) and "$" not in folder else None
    return None, None


def _runs_commands(workflow: Workflow) -> bool:
    """False if only an action can be what builds the site."""
    return any(not line.startswith("git ") for line in workflow.commands.splitlines())


def _old_pythons(workflow: Workflow, site: SiteFiles) -> list[tuple[str, str]]:
    """A file and a version for each old Python. `.python-version` counts if the workflow names none."""
    if stated := list(_stated_pythons(workflow.settings)):
        return [(workflow.name, version) for version in _too_old(stated)]
    files = (folder / ".python-version" for folder in site.upwards)
    return [(site.path(file), version) for file in files for version in _too_old([read_text(file)])]


def _stated_pythons(value: Any) -> Iterator[str]:
    """They may be in an action's inputs, a matrix, a variable or the name of a container's image."""
    for key, each in value.items() if isinstance(value, dict) else enumerate(as_list(value)):
        if re.fullmatch(r"(?i)python(?:[-_]version)?", str(key)):
            yield from (str(version) for version in as_list(each) if "$" not in str(version))
        elif isinstance(each, dict | list):
            yield from _stated_pythons(each)
        elif key in ("container", "image"):
            yield from re.findall(r"\bpython:(\d\.\d+)", str(each))


def _too_old(versions: list[str]) -> list[str]:
    found = (re.match(r"(\d)\.(\d\d?)\b[.\dx]*", version) for version in dict.fromkeys(versions))
    return [each[0] for each in found if each and (int(each[1]), int(each[2])) < (3, OLDEST_PYTHON)]
