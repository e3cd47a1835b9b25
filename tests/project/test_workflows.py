"""The project's own workflows. Three of them deploy the demo, and come from the template of `init`."""

import runpy
import shutil

from github_actions import hosted
from helpers import ROOT, entries, execute
from repositories import commit

from news_sitemap.deploy.init.workflows import render


def test_they_pass_githubs_schema():
    files = ROOT.glob(".github/workflows/*.yml")
    outcome = execute("check-jsonschema", "--builtin-schema", "vendor.github-workflows", *files)
    assert outcome.status == 0, outcome.log


def test_the_demos_workflows_are_what_the_template_gives():
    wanted = render(runpy.run_path(str(ROOT / ".github/demo_workflows.py"))["DEMO"])
    assert {name: (ROOT / name).read_bytes() for name in wanted} == wanted, "run `make workflows`"


def test_the_demos_deployment(tmp_path):
    for folder in ("demo_site", ".github"):
        shutil.copytree(ROOT / folder, tmp_path / "project" / folder)
    with hosted(tmp_path, commit(tmp_path / "project")) as github:
        github.variables = {"GOOGLE_SERVICE_ACCOUNT": "gazette@cloud.example"}
        github.engines.properties[github.url + "/"] = "siteOwner"
        assert set(github.run().values()) == {"success"}, github.log
        assert github.run("refresh.yml", "schedule") == {"refresh": "success"}, github.log
    for generator in ("pelican", "mkdocs"):
        site = f"{github.url}/{generator}"
        listed = entries(github.live / generator / "news-sitemap.xml")
        assert (len(listed), listed[0]["language"], listed[0]["image"]) == (
            4,
            "es",
            f"{site}/images/bridge.svg",
        )
        assert f"{site}/news-sitemap.xml" in github.engines.sitemaps
    assert (tmp_path / "summary.md").read_text().count(r"keep\_out.tags: Sponsored") == 2
