"""Small git repositories, and `news-sitemap init` run on them."""

import os
import subprocess

import yaml
from helpers import command, put

REQUIREMENT = "news-sitemap @ git+https://code.example/team/news-sitemap"
# A site's own workflow, which `init` can join.
PUBLISHING = """\
name: Publish
on:
  push:
jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - run: pip install mkdocs
      - run: mkdocs gh-deploy --force
"""


def git(folder, *arguments):
    """The developer's own git settings, such as signing, are left out."""
    identity = ["-c", "user.name=Editor", "-c", "user.email=editor@gazette.example"]
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.check_output(["git", *identity, *map(str, arguments)], cwd=folder, env=env, text=True)


def commit(folder, files=(), branch="main"):
    """Writes the files and commits everything, in a new repository if there is none."""
    for name, content in dict(files).items():
        put(folder / name, content)
    if not (folder / ".git").exists():
        git(folder, "init", "--quiet", "--initial-branch", branch)
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Edit the site")
    return folder


def init(folder, *flags):
    return command("init", folder, "--requirement", REQUIREMENT, *flags)


def workflow(root, name="deploy.yml"):
    return yaml.safe_load((root / ".github/workflows" / name).read_text(encoding="utf-8"))


def build_step(root, wanted):
    """The step of the build job that has this name, or uses this action."""
    steps = workflow(root)["jobs"]["build"]["steps"]
    return next(
        (step for step in steps if wanted in (step.get("name"), step.get("uses", "").split("@")[0])), None
    )
