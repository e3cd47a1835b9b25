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
from .repository import without_comments
from .workflows import DEPLOY_FILE, ENABLE_REFRESH_FILE, FOLDER, REFRESH_FILE, is_ours

_PUBLISHING_COMMAND = r"\sgh-deploy\b|\bghp[-_]import\b"
# An action that deploys to Pages says so in its name, and so does Pelican's reusable workflow.
_PUBLISHING_ACTION = r"(?i)deploy-pages|gh-pages|github[-_]pages"
# Git's remote `origin` is this repository. Those commands choose another with a flag.
_OTHER_REMOTE = rf"(?:{_PUBLISHING_COMMAND}).*\s(?:-r|--remote(?:-name)?)[ =]+(?!origin\b)"
_RELEASING_COMMAND = (
    r"\b(?:gh release (?:create|upload|edit)|twine upload|semantic-release|(?:gem|docker) push"
    r"|(?:npm|pnpm|yarn|poetry|uv|hatch|flit|pdm|cargo) publish)\b"
)
_RELEASING_ACTION = r"(?im)^[^@\n]*(?:release|(?:pypi|npm|docker)\b[^@\n]*(?:publish|push))"
# These are not the same in a run that `refresh` starts as in one that a person's push starts.
_ABOUT_THE_EVENT = r"(?i)github\W{1,2}(?:event|(?:triggering_)?actor)|GITHUB_ACTOR|\binputs\b"
_NAMED_BRANCH = r"""(?:refs/heads/|ref_name *== *')([^'"\s]+)"""
_SHELL_CONDITION = r"(?:if|elif|case|test|\[\[?)\s"
_SECRET = r"(?i)\bsecrets(?:\.(?!GITHUB_TOKEN\b)|[\[)]|\ninherit)"


class Workflow:
    """One file in .github/workflows. A file that cannot be read has no triggers and no steps."""

    def __init__(self, file: Path) -> None:
        self.file, self.name = file, file.name
        self.is_our_deployment = file.name == DEPLOY_FILE and is_ours(file)
        try:
            self.settings, self._problem = read_settings(file, {}), ""
        except NewsSitemapError as error:
            self.settings, self._problem = {}, str(error)
        self.triggers = _triggers(self.settings)
        jobs = as_mapping(self.settings.get("jobs"))
        # A stored format: release 0.3.0 had owners paste this job. Its condition on the event is harmless.
        self.enables_refresh = jobs.pop("enable-refresh", None) is not None
        self.text = "\n".join(_keys_and_values(self.settings))
        self.steps = [step for job in jobs.values() for step in _steps(job)]
        commands = [command for step in self.steps for command in _commands(step)]
        self.installs = [each for each in commands if re.search(r"\sinstall\b", each)]
        self.commands = "\n".join(each for each in commands if each not in self.installs)
        self.actions = "\n".join(filter(None, map(action_of, self.steps)))
        self.has_default_folder = any(
            "working-directory" in _keys_and_values(as_mapping(each).get("defaults"))
            for each in (self.settings, *jobs.values())
        )
        self._conditions = [str(as_mapping(each).get("if", "")) for each in (*jobs.values(), *self.steps)]
        self._conditions += [each for each in commands if re.match(_SHELL_CONDITION, each)]

    @property
    def publishes(self) -> bool:
        runs_command = re.search(_PUBLISHING_COMMAND, self.commands)
        return bool(runs_command or re.search(_PUBLISHING_ACTION, self.actions))

    @property
    def publishes_here(self) -> bool:
        """Whether it plainly publishes to the Pages of this repository, and not of another one."""
        names_a_repository = any(
            "repo" in str(key).lower()  # Such as `external_repository` or `repository-name`.
            for step in self.steps
            if re.search(_PUBLISHING_ACTION, action_of(step))
            for key in as_mapping(step.get("with")) | as_mapping(step.get("env"))
        )
        return self.publishes and not names_a_repository and not re.search(_OTHER_REMOTE, self.commands)

    @property
    def doubts(self) -> list[str]:
        """The reasons why starting it again might do more, or less, than deploy the site."""
        if self._problem or self.is_our_deployment:
            return [self._problem] if self._problem else []
        inputs = as_mapping(as_mapping(self.triggers.get("workflow_dispatch")).get("inputs"))
        signs = {
            "it has a schedule": "schedule" in self.triggers,
            "it has required inputs": any(as_mapping(each).get("required") for each in inputs.values()),
            "it depends on the event, or on who started it": re.search(r"(?i)github[._]event_name", self.text)
            or re.search(_ABOUT_THE_EVENT, "\n".join(self._conditions)),
            "it depends on a tag": re.search(r"(?i)refs/tags|github[._]ref_type", self.text),
            "it publishes a release or a package": re.search(_RELEASING_COMMAND, self.commands)
            or re.search(_RELEASING_ACTION, self.actions),
            "it uses mike, which publishes versions": re.search(r"\bmike\b(?!@)", self.text),
            "it uses a secret": re.search(_SECRET, self.text),
        }
        return [doubt for doubt, is_shown in signs.items() if is_shown]

    def starts_on_push(self, branch: str) -> bool:
        push = as_mapping(self.triggers.get("push"))
        if "branches" in push:
            return _branch_matches(branch, push["branches"])
        if "branches-ignore" in push:
            return not _branch_matches(branch, push["branches-ignore"])
        # With a filter for tags and none for branches, only a tag starts it.
        return "push" in self.triggers and "tags" not in push and "tags-ignore" not in push

    def doubts_about(self, branch: str) -> list[str]:
        """The reasons why starting it on this branch might not deploy what a push to the branch would."""
        if not self.starts_on_push(branch):
            return [f"a push to {branch} does not start it"]
        named = set(re.findall(_NAMED_BRANCH, "\n".join(self._conditions)))
        return [f"a condition names another branch than {branch}"] if named and branch not in named else []

    def branch_to_deploy(self, default: str) -> str:
        """Raises `NewsSitemapError` if no one branch holds just what the workflow has published."""
        if self.starts_on_push(default) or self.triggers.keys().isdisjoint(("push", "release", "create")):
            return default
        match as_list(as_mapping(self.triggers.get("push")).get("branches")):
            case [branch] if not re.search(r"[*?+!\[]", str(branch)):
                return str(branch)
        raise NewsSitemapError(
            f"{self.name} publishes tags, releases or several branches, but not {default}. Starting it on a "
            "schedule would publish what is not released, so nothing was written. Fix: keep what is released "
            "on one branch, and have a push to that branch start the workflow."
        )


def read_workflows(root: Path) -> list[Workflow]:
    """The repository's workflows, without the refresh.yml and enable-refresh.yml that `init` wrote."""
    files = [file for file in sorted((root / FOLDER).glob("*")) if file.suffix in (".yml", ".yaml")]
    return [
        Workflow(file)
        for file in files
        if not (file.name in (REFRESH_FILE, ENABLE_REFRESH_FILE) and is_ours(file))
    ]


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
    if len(publishing) == 1 and not publishing[0].doubts_about(branch) and not publishing[0].doubts:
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
    return "; ".join([purpose, *workflow.doubts_about(branch), *workflow.doubts])


def action_of(step: dict[Any, Any]) -> str:
    """The action that a step uses, or an empty string if its name does not tell what the step does.

    That is so for an action in the repository itself, and for Pelican's when it is told not to deploy.
    """
    uses = str(step.get("uses", ""))
    return "" if uses.startswith(".") or as_mapping(step.get("with")).get("deploy") is False else uses


def _keys_and_values(value: object) -> Iterator[str]:
    """Each key and value as text. Unlike the file's own text, they include none of its comments."""
    if isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _keys_and_values(each)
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
    for command in re.split(r"\n|&&|;", without_comments(script)):
        if (command := " ".join(command.split())) and not command.startswith("echo "):
            yield command


def _branch_matches(branch: str, patterns: object) -> bool:
    """The last pattern that fits decides, and one that starts with `!` excludes the branch."""
    for pattern in map(str, reversed(as_list(patterns))):
        if fnmatchcase(branch, pattern.removeprefix("!")):
            return not pattern.startswith("!")
    return False
