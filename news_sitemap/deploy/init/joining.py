"""Reads the workflows that a repository has, and chooses the one that `refresh.yml` is to start.

A site's own workflow knows its packages, steps and versions, so `init` never replaces it with a guess.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ...values.errors import NewsSitemapError
from ...values.settings import as_mapping, read_settings
from ...values.text import as_list, quoted
from .workflows import DEPLOY, FOLDER, REFRESH, is_ours

_PUBLISHING_COMMAND = r"\sgh-deploy\b|\bghp[-_]import\b"
# An action that deploys to Pages says so in its name, and so does Pelican's reusable workflow.
_PUBLISHING_ACTION = r"(?i)deploy-pages|gh-pages|github[-_]pages"
_SECRET = r"(?i)\bsecrets(?:\.(?!GITHUB_TOKEN\b)|[\[)]|\ninherit)"


class Workflow:
    """One file in .github/workflows. A file that cannot be read has no triggers and no steps."""

    def __init__(self, file: Path) -> None:
        self.name = file.name
        self.is_our_deployment = file.name == DEPLOY and is_ours(file)
        try:
            settings, self._problem = read_settings(file, {}), ""
        except NewsSitemapError as error:
            settings, self._problem = {}, str(error)
        self.triggers = _triggers(settings)
        jobs = as_mapping(settings.get("jobs"))
        # The job that `init` asks for has a condition on the event's name, which is harmless.
        self.enables_refresh = jobs.pop("enable-refresh", None) is not None
        self._text = "\n".join(_words(settings))
        steps = [step for job in jobs.values() for step in _steps(job)]
        commands = [command for step in steps for command in _commands(step)]
        self.installs = "\n".join(each for each in commands if " install " in each)
        self.commands = "\n".join(each for each in commands if " install " not in each)
        # The name of one of the repository's own files proves nothing. Pelican's can be told not to deploy.
        self.actions = "\n".join(
            str(step["uses"])
            for step in steps
            if not str(step.get("uses", ".")).startswith(".")
            and as_mapping(step.get("with")).get("deploy") is not False
        )

    @property
    def publishes(self) -> bool:
        runs_command = re.search(_PUBLISHING_COMMAND, self.commands)
        return bool(runs_command or re.search(_PUBLISHING_ACTION, self.actions))

    def doubts(self, branch: str) -> list[str]:
        """The reasons why starting it again might do more, or less, than deploy the site."""
        if self._problem:
            return [self._problem]
        inputs = as_mapping(as_mapping(self.triggers.get("workflow_dispatch")).get("inputs"))
        signs = {
            "it has a schedule": "schedule" in self.triggers,
            f"a push to {branch} does not start it": not self._starts_on_push(branch),
            "it has required inputs": any(as_mapping(each).get("required") for each in inputs.values()),
            "it depends on the event's name": re.search(r"(?i)github[._]event_name", self._text),
            "it depends on a tag": "refs/tags" in self._text,
            "it uses mike, which publishes versions": re.search(r"\bmike\b(?!@)", self._text),
            "it uses a secret": re.search(_SECRET, self._text),
        }
        return [doubt for doubt, is_shown in signs.items() if is_shown]

    def _starts_on_push(self, branch: str) -> bool:
        push = as_mapping(self.triggers.get("push"))
        if "branches" in push:
            return _matches(branch, push["branches"])
        if "branches-ignore" in push:
            return not _matches(branch, push["branches-ignore"])
        # With a filter for tags and none for branches, only a tag starts it.
        return "push" in self.triggers and "tags" not in push and "tags-ignore" not in push


def read_workflows(root: Path) -> list[Workflow]:
    """All but the `refresh.yml` that `init` wrote."""
    files = [file for file in sorted((root / FOLDER).glob("*")) if file.suffix in (".yml", ".yaml")]
    return [Workflow(file) for file in files if not (file.name == REFRESH and is_ours(file))]


def choose_workflow(workflows: list[Workflow], branch: str, named: str | None, new: bool) -> Workflow | None:
    """The workflow to join, or None if `init` is to write a deployment. `named` is from `--workflow`."""
    if named is not None:
        for workflow in workflows:
            if workflow.name == Path(named).name:
                return workflow
        names = ", ".join(workflow.name for workflow in workflows) or "none"
        raise NewsSitemapError(
            f"--workflow: {quoted(named)} is not among the site's workflows in {FOLDER} ({names}). "
            "Fix: give the name of the file that deploys the site."
        )
    if new or not workflows or any(each.is_our_deployment for each in workflows):
        return None
    publishing = [each for each in workflows if each.publishes]
    if len(publishing) == 1 and not publishing[0].doubts(branch):
        return publishing[0]
    lines = [
        "It is not plain which workflow deploys the site and is safe to start again, so nothing was written.",
        *(f"  {each.name}: {_described(each, branch)}" for each in workflows),
        "Fix: add --workflow FILE to join the one that deploys the site. All its steps will run again "
        "whenever a build is due. Or add --new to get a new deployment to GitHub Pages.",
    ]
    raise NewsSitemapError("\n".join(lines))


def _described(workflow: Workflow, branch: str) -> str:
    purpose = "it publishes to Pages" if workflow.publishes else "no step plainly publishes to Pages"
    return "; ".join([purpose, *workflow.doubts(branch)])


def _words(value: object) -> Iterator[str]:
    """Each key and value as text. Unlike the file's own text, they include none of its comments."""
    if isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _words(each)
    else:
        yield str(value)


def _triggers(settings: dict[Any, Any]) -> dict[Any, Any]:
    events = settings.get("on", settings.get(True))  # YAML reads a bare `on` as true.
    return events if isinstance(events, dict) else dict.fromkeys(map(str, as_list(events)))


def _steps(job: object) -> list[dict[Any, Any]]:
    """A job that calls a reusable workflow has no steps, and is written like one."""
    return [as_mapping(step) for step in as_list(as_mapping(job).get("steps", job))]


def _commands(step: dict[Any, Any]) -> Iterator[str]:
    # Pelican's reusable workflow gives this input to pip.
    if packages := as_mapping(step.get("with")).get("requirements"):
        yield f"pip install {packages}"
    script = str(step.get("run", "")).replace("\\\n", " ")
    for command in re.split(r"\n|&&|;", re.sub(r"(?m)(?:^|\s)#.*", "", script)):
        if not command.strip().startswith("echo "):
            yield command


def _matches(branch: str, patterns: object) -> bool:
    """The last pattern that fits decides, and one that starts with `!` excludes the branch."""
    for pattern in map(str, reversed(as_list(patterns))):
        if fnmatchcase(branch, pattern.removeprefix("!")):
            return not pattern.startswith("!")
    return False
