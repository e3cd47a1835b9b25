import os
import re
import runpy
import shutil
import subprocess
import tarfile
from datetime import UTC, datetime

import pytest
import yaml
from helpers import BIN, ROOT, command, entries, execute, put
from newsrooms import Material, MkDocs, Pelican
from servers import serving

OURS = ROOT / ".github/workflows"
PAGES_URL = "https://team.github.example/gazette"


def test_they_pass_githubs_schema():
    files = [*OURS.glob("*.yml"), *ROOT.glob("examples/*/*.yml")]
    outcome = execute("check-jsonschema", "--builtin-schema", "vendor.github-workflows", *files)
    assert (outcome.status, len(files)) == (0, 9), outcome.log


def test_the_examples_have_not_drifted():
    wanted = dict(runpy.run_path(str(ROOT / "examples/generate.py"))["examples"]())
    assert {path: path.read_text() for path in ROOT.glob("examples/*/*.yml")} == wanted, "run `make examples`"


def test_the_schedule_can_call_the_deployment_and_nothing_holds_back_the_news():
    deploy, refresh = (yaml.safe_load((OURS / name).read_text()) for name in ("deploy.yml", "refresh.yml"))
    granted = refresh["jobs"]["deploy"]["permissions"]
    for job in deploy["jobs"].values():
        assert all(granted[scope] in (level, "write") for scope, level in job["permissions"].items())
    assert "schedule" not in deploy[True]  # YAML reads `on` as true.
    assert deploy["jobs"]["deploy"]["needs"] == "build"
    assert "needs" not in deploy["jobs"]["build"]


def run_workflow(path, checkout):
    """The build and check jobs' shell steps, with stand-ins for the actions. Returns the check's folder."""
    jobs = yaml.safe_load(path.read_text())["jobs"]
    values = {"steps.pages.outputs.base_url": PAGES_URL}
    output, checker = checkout / "output.txt", checkout / "checker"
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "GITHUB_OUTPUT": str(output)}
    env["GITHUB_STEP_SUMMARY"] = str(checkout / "summary.md")

    def expanded(mapping):
        return {key: values[re.fullmatch(r"\$\{\{ (.*) }}", text)[1]] for key, text in mapping.items()}

    for name, folder in (("build", checkout), ("check", checker)):
        for step in jobs[name]["steps"]:
            if "upload-pages-artifact" in step.get("uses", ""):
                checker.mkdir()
                with tarfile.open(checker / "artifact.tar", "w") as archive:
                    archive.add(checkout / step["with"]["path"], ".")
            if "run" in step and step["name"] != "Install":
                output.write_text("")
                subprocess.run(
                    ["bash", "-e", "-c", step["run"]],
                    cwd=folder,
                    env=env | expanded(step.get("env", {})),
                    check=True,
                )
                for key, value in (line.split("=", 1) for line in output.read_text().splitlines()):
                    values[f"steps.{step['id']}.outputs.{key}"] = value
        values |= {
            f"needs.{name}.outputs.{key}": value
            for key, value in expanded(jobs[name].get("outputs", {})).items()
        }
    return checker


def assert_good_when_served(checker, path, count):
    """Under the subpath, as on Pages."""
    if (checker / "_site").exists():
        (checker / "_site").rename(checker / "gazette")
    assert len(entries(checker / "gazette" / path / "news-sitemap.xml")) == count
    with serving(checker) as server:
        now = datetime.now(UTC).isoformat()
        checked = command(
            "check",
            f"{server.url}gazette/{path}",
            "--pages",
            "--site-url",
            f"{PAGES_URL}/{path}",
            "--now",
            now,
        )
    assert "no problems" in checked.log


def test_the_demos_deployment(tmp_path):
    shutil.copytree(ROOT / "demo_site", tmp_path / "demo_site")
    checker = run_workflow(OURS / "deploy.yml", tmp_path)
    for host in ("pelican", "mkdocs"):
        assert_good_when_served(checker, host, 4)
        listed = entries(checker / "gazette" / host / "news-sitemap.xml")
        assert (listed[0]["language"], listed[0]["image"]) == ("es", f"{PAGES_URL}/{host}/images/bridge.svg")
    assert (tmp_path / "summary.md").read_text().count("exclude.tags: Sponsored") == 2


@pytest.mark.parametrize(
    ("example", "host"),
    [("pelican", Pelican), ("mkdocs", MkDocs), pytest.param("built", Material, marks=pytest.mark.generators)],
)
def test_a_users_deployment(tmp_path, example, host):
    site = host(tmp_path, url=PAGES_URL + "/" if example == "built" else "")
    site.story("a", datetime.now(UTC).isoformat(timespec="seconds"))
    if example == "built":
        site.settings["site_dir"] = "site"
    site.configure()
    put(tmp_path / "publishconf.py", (tmp_path / "pelicanconf.py").read_text() if host is Pelican else "")
    assert_good_when_served(run_workflow(ROOT / "examples" / example / "deploy.yml", tmp_path), "", 1)
