"""The workflows that earlier releases wrote keep working, and `init --force` replaces them.

Each folder of `earlier_workflows` is what that release's `init` wrote for FLAGS. Never edit those files.
"""

import shutil

import pytest
from engines import KEY
from github_actions import hosted
from helpers import ROOT, entries, snapshot
from repositories import commit, init

FLAGS = ["--build-command", "cp -R html public", "--output", "public"]
PAGE = (
    '<html lang="en"><meta property="og:site_name" content="Gazette">'
    '<meta property="article:published_time" content="2026-06-15T09:00:00Z"><h1>Ferry runs again</h1>'
)
FIRST, SOON, EXPIRED = "2026-06-15T12:00:00Z", "2026-06-15T13:23:00Z", "2026-06-17T09:23:00Z"
every_release = pytest.mark.parametrize("release", ["0.2.0", "0.3.0", "0.4.0"])


def written_by(release, folder):
    shutil.copytree(ROOT / "tests/earlier_workflows" / release, folder / ".github/workflows")
    return commit(folder, {"html/ferry.html": PAGE})


@every_release
def test_they_still_deploy_check_submit_and_refresh(tmp_path, release):
    with hosted(tmp_path, written_by(release, tmp_path / "site")) as github:
        github.variables = github.secrets = {"INDEXNOW_KEY": KEY}
        assert set(github.run(now=FIRST).values()) == {"success"}, github.log
        assert [entry["title"] for entry in entries(github.live / "news-sitemap.xml")] == ["Ferry runs again"]
        assert [each["urlList"] for each in github.engines.sent] == [[github.url + "/ferry.html"]]
        assert github.run("refresh.yml", "schedule", EXPIRED) == {"refresh": "success"}, github.log
        assert github.api.started == [("deploy.yml", "main")]


def test_the_schedule_of_0_3_0_still_leaves_a_site_that_is_up_to_date_alone(tmp_path):
    deploy = written_by("0.3.0", tmp_path / "site") / ".github/workflows/deploy.yml"
    deploy.write_text(deploy.read_text().replace("build ./public", "build --nothing-scheduled ./public"))
    with hosted(tmp_path, commit(tmp_path / "site")) as github:
        github.run(now=FIRST)
        assert (github.run("refresh.yml", "schedule", SOON), github.api.started) == (
            {"refresh": "success"},
            [],
        )


@every_release
def test_force_gives_the_workflows_that_a_new_site_gets(tmp_path, release):
    old, new = written_by(release, tmp_path / "old"), commit(tmp_path / "new", {"html/ferry.html": PAGE})
    assert [init(old, *FLAGS).status, init(old, *FLAGS, "--force").status] == [2, 0]
    assert init(new, *FLAGS).status == 0
    assert snapshot(old / ".github") == snapshot(new / ".github")
