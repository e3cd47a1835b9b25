"""The workflows that `news-sitemap init` writes, run step by step against servers on loopback."""

import shutil
import subprocess

import pytest
from engines import KEY
from github_actions import hosted
from github_api import Run
from helpers import BIN, entries, execute, put, sitemap_xml
from repositories import PUBLISHING, commit, git, init, workflow

FIRST, LATER, LAST = "2026-06-15T12:00:00Z", "2026-06-15T14:00:00Z", "2026-06-17T10:00:00Z"
# Between the first two instants, one story expires and the scheduled one comes due.
STORIES = {
    "expiring": "2026-06-13T13:00:00Z",
    "fresh": "2026-06-15T09:00:00Z",
    "scheduled": "2026-06-15T13:00:00Z",
}
HUGO_PAGE = (
    '<html lang="en"><head><meta property="og:site_name" content="Gazette">'
    '{{ template "_internal/opengraph.html" . }}</head><h1>{{ .Title }}</h1>'
)
HUGO_FLAGS = [
    "--build-command",
    'hugo --baseURL "$SITE_URL/" --clock "$NEWS_SITEMAP_NOW"',
    "--output",
    "public",
]
STRANGE_FOLDER = "it's $(touch ran) ${{ github.token }}: #1"


def story(name, date):
    return f"---\ntitle: The {name} story\ndate: {date}\n---\n\nText.\n"


def stories(folder):
    return {f"{folder}/{name}.md": story(name, date) for name, date in STORIES.items()}


def pages(folder, dates):
    """A site that is plain HTML already."""
    page = (
        '<html lang="en"><meta property="og:site_name" content="Gazette">'
        '<meta property="article:published_time" content="{}"><h1>The {} story</h1>'
    )
    return {f"{folder}/{name}.html": page.format(date, name) for name, date in dates.items()}


SITES = {
    # It has no PATH, and publishconf.py does not add its folder to sys.path.
    "pelican": (
        stories("content")
        | {
            "pelicanconf.py": "SITENAME = 'Gazette'\nTIMEZONE = 'UTC'\nRELATIVE_URLS = True\n"
            "THEME = 'simple'\nSITEURL = 'http://localhost:8000'\n"
            "STATIC_PATHS = ['.well-known/security.txt']\nIGNORE_FILES = []",
            "publishconf.py": "from pelicanconf import *",
            "content/.well-known/security.txt": "",
            "draft/draft.md": story("draft", STORIES["fresh"]),
        },
        [],
    ),
    "mkdocs": (
        stories("web/docs")
        | {
            "web/mkdocs.yaml": "INHERIT: base.yml\nsite_name: Gazette\nexclude_docs: '!.well-known'",
            "web/base.yml": "theme: readthedocs\n"
            "plugins: [{news-sitemap: {timezone: UTC, filename: news.xml}}]",
            "web/docs/index.md": "# Home",
            "web/docs/.well-known/security.txt": "",
        },
        [],
    ),
    "hugo": (
        stories("content/posts")
        | {
            "config.toml": 'title = "Gazette"',
            "layouts/_default/single.html": HUGO_PAGE,
            "layouts/_default/list.html": HUGO_PAGE,
            "static/.well-known/security.txt": "",
        },
        HUGO_FLAGS,
    ),
    "plain": (pages("html", STORIES), ["--build-command", "cp -R html public", "--output", "public"]),
}


def repository(folder, kind, more=()):
    files, flags = SITES[kind]
    assert init(commit(folder, files | dict(more)), *flags).status == 0
    return commit(folder)


def results(check="success"):
    return {"build": "success", "deploy": "success", "check": check}


def names(urls):
    return sorted(url.rstrip("/").rpartition("/")[2].removesuffix(".html") for url in urls)


@pytest.mark.parametrize("kind", ["pelican", "mkdocs", pytest.param("hugo", marks=pytest.mark.generators)])
def test_a_first_deployment_a_refresh_and_one_that_did_not_go_live(tmp_path, kind):
    with hosted(tmp_path, repository(tmp_path / "site", kind)) as github:

        def live():
            listed = entries(github.live / ("news.xml" if kind == "mkdocs" else "news-sitemap.xml"))
            assert all(entry["loc"].startswith(github.url + "/") for entry in listed)
            return sorted(entry["title"].split()[1] for entry in listed)

        assert github.run(now=FIRST) == results(), github.log
        assert live() == ["expiring", "fresh"]
        assert (github.live / ".well-known/security.txt").exists()

        assert github.run("refresh.yml", "schedule", LATER) == {"refresh": "success"}, github.log
        assert github.api.started == [("deploy.yml", "main")]
        assert github.run(event="workflow_dispatch", now=LATER) == results(), github.log
        assert live() == ["fresh", "scheduled"]

        github.goes_live, github.variables = False, {"GOOGLE_SERVICE_ACCOUNT": "gazette@cloud.example"}
        assert github.run(event="workflow_dispatch", now=LAST) == results(check="failure"), github.log
        assert "not-deployed" in github.log
        assert github.engines.requests == []


def test_the_engines_hear_of_the_sitemap_once_and_of_each_story_once(tmp_path):
    with hosted(tmp_path, repository(tmp_path / "site", "plain")) as github:
        github.variables = {"GOOGLE_SERVICE_ACCOUNT": "gazette@cloud.example"}
        github.secrets = {"INDEXNOW_KEY": KEY}
        github.engines.properties[github.url + "/"] = "siteOwner"
        for now in (FIRST, LATER, LATER):
            assert github.run(event="workflow_dispatch", now=now) == results(), github.log
    assert github.engines.submissions == [(github.url + "/", github.url + "/news-sitemap.xml")]
    assert [names(each["urlList"]) for each in github.engines.sent] == [["expiring", "fresh"], ["scheduled"]]


def test_a_sitemap_in_parts_is_saved_whole_and_google_cannot_stop_indexnow(tmp_path):
    archive = pages("html", {f"old-{number}": "2026-01-01T09:00:00Z" for number in range(1000)})
    options = {"news-sitemap.yml": "keep_expired: always\nfilename: maps/news.xml"}
    with hosted(tmp_path, repository(tmp_path / "site", "plain", archive | options)) as github:
        github.secrets = {"INDEXNOW_KEY": KEY}
        assert github.run(event="workflow_dispatch", now=FIRST) == results(), github.log
        assert "<sitemapindex" in (github.live / "maps/news.xml").read_text()
        github.signs_in, github.variables["GOOGLE_SERVICE_ACCOUNT"] = False, "gazette@cloud.example"
        assert github.run(event="workflow_dispatch", now=LATER) == results(check="failure"), github.log
    assert names(github.engines.sent[1]["urlList"]) == ["scheduled"]


def strange_repository(folder):
    commit(folder, pages(f"{STRANGE_FOLDER}/html", STORIES))
    flags = ["--build-command", "cp -R html './-o $x' && echo '${{ github.token }}'", "--output", "-o $x"]
    assert init(folder / STRANGE_FOLDER, *flags).status == 0
    return commit(folder)


def test_the_users_text_stays_text(tmp_path):
    with hosted(tmp_path, strange_repository(tmp_path / "site")) as github:
        github.secrets = {"INDEXNOW_KEY": KEY}
        assert github.run(event="workflow_dispatch") == results(), github.log
    assert "${{ github.token }}" in github.log
    assert list(tmp_path.rglob("ran")) == []


def test_a_key_that_is_still_a_variable_is_not_used_and_draws_a_warning(tmp_path):
    with hosted(tmp_path, repository(tmp_path / "site", "plain")) as github:
        github.variables = {"INDEXNOW_KEY": KEY}
        assert github.run(event="workflow_dispatch") == results(), github.log
        assert ("::warning::" in github.log, KEY in github.log, github.engines.sent) == (True, False, [])
        github.secrets = {"INDEXNOW_KEY": KEY}
        github.run(now=LATER)
        assert ("::warning::" in github.log, len(github.engines.sent)) == (False, 1)


@pytest.mark.parametrize("kind", ["pelican", "mkdocs", "plain"])
def test_an_https_site_stays_https_whatever_pages_says(tmp_path, kind):
    settings = {
        "pelican": {"publishconf.py": "from pelicanconf import *\nSITEURL = 'https://gazette.example'"},
        "mkdocs": {
            "web/mkdocs.yaml": "site_name: G\nsite_url: https://gazette.example\nplugins: [news-sitemap]"
        },
        "plain": {"config.toml": 'baseURL = "https://gazette.example/"'},
    }
    with hosted(tmp_path, repository(tmp_path / "site", kind, settings[kind])) as github:
        github.url, github.variables = "http://gazette.example", {"GOOGLE_SERVICE_ACCOUNT": "a@cloud.example"}
        # The commands that would ask that host only print what they were given.
        github.install("news-sitemap", f'[ "$1" = build ] && exec "{BIN}/news-sitemap" "$@"; echo "$*"')
        assert github.run(event="workflow_dispatch") == results(), github.log
    assert {entry["loc"][:24] for entry in entries(github.live / "news-sitemap.xml")} == {
        "https://gazette.example/"
    }
    for name in ("check", "submit"):
        assert f"{name} https://gazette.example/news-sitemap.xml" in github.log
    assert "http:" not in github.log


def test_the_address_that_was_given_wins_over_that_of_pages(tmp_path):
    with hosted(tmp_path, commit(tmp_path / "site", SITES["mkdocs"][0])) as github:
        assert init(github.repository, "--site-url", github.url).status == 0
        commit(github.repository)
        given, github.url = github.url, github.url + "-elsewhere"
        assert github.run(event="workflow_dispatch") == results(), github.log
        assert entries(github.live / "news.xml")[0]["loc"].startswith(given + "/")
        github.run("refresh.yml", "schedule")
    assert f"{given}/news.xml does not say" in github.log  # It was found, and a story is scheduled.


def test_the_schedule_goes_red_and_deploys_nothing_while_a_commit_is_held_back(tmp_path):
    with hosted(tmp_path, repository(tmp_path / "site", "plain")) as github:
        github.run(now=FIRST)
        git(github.repository, "commit", "--quiet", "--allow-empty", "--message", "Merger [skip ci]")
        assert (github.run("refresh.yml", "schedule", LATER), github.api.started) == (
            {"refresh": "failure"},
            [],
        )
    assert "'Merger [skip ci]'" in github.log


def test_a_push_enables_only_a_schedule_that_github_disabled(tmp_path):
    with hosted(tmp_path, repository(tmp_path / "site", "plain")) as github:
        for before, after in (("disabled_inactivity", "active"), ("disabled_manually", "disabled_manually")):
            github.state_of_refresh = before
            assert github.run("enable-refresh.yml") == {"enable-refresh": "success"}, github.log
            assert github.state_of_refresh == after
        github.is_private = True  # Its schedule is never disabled, and each job would cost a minute.
        assert github.run("enable-refresh.yml") == {"enable-refresh": "skipped"}


def test_a_check_that_was_overtaken_does_not_fail(tmp_path):
    def deploy_a_newer_run():
        github.runs.append(Run("deploy.yml", "a newer commit", LATER))
        put(github.live / "news-sitemap.xml", sitemap_xml())

    with hosted(tmp_path, repository(tmp_path / "site", "plain")) as github:
        github.before_job["check"] = deploy_a_newer_run
        assert github.run(event="workflow_dispatch") == results(), github.log
    assert "not-deployed" in github.log


@pytest.mark.parametrize(("newer_runs", "result"), [(0, "success"), (1, "failure")])
def test_an_old_build_is_not_deployed_again_over_a_newer_one(tmp_path, newer_runs, result):
    def run_the_job_again_later():
        github.values["github.run_attempt"] = "2"
        github.runs += [Run("deploy.yml", "a newer commit", LATER)] * newer_runs

    with hosted(tmp_path, repository(tmp_path / "site", "plain")) as github:
        github.before_job["deploy"] = run_the_job_again_later
        assert github.run()["deploy"] == result


@pytest.mark.parametrize(("message", "is_published"), [("Add it", True), ("Add it\n\n[Skip CI]", False)])
def test_a_commit_that_is_pushed_while_the_build_waits(tmp_path, message, is_published):
    def push():
        commit(site, pages("html", {"merger": STORIES["fresh"]}))
        git(site, "commit", "--quiet", "--amend", "--message", message)

    with hosted(tmp_path, site := repository(tmp_path / "site", "plain")) as github:
        github.before_job["build"] = push
        assert github.run()["deploy"] == "success", github.log
    assert (github.live / "merger.html").exists() == is_published


def test_a_push_waits_only_for_a_build_or_a_deployment(tmp_path):
    deploy = workflow(repository(tmp_path, "plain"))
    groups = [deploy.get("concurrency"), *(job.get("concurrency") for job in deploy["jobs"].values())]
    assert groups == [None, "pages-build", "pages", None]


def test_each_job_has_only_the_permissions_that_it_needs(tmp_path):
    repository(tmp_path, "pelican")
    files = [workflow(tmp_path, f"{name}.yml") for name in ("deploy", "refresh", "enable-refresh")]
    assert [file["permissions"] for file in files] == [{}, {}, {}]
    assert list(files[0][True]) == ["push", "workflow_dispatch"]  # YAML reads `on` as true.
    assert {name: job.get("permissions") for file in files for name, job in file["jobs"].items()} == {
        "build": {"contents": "read", "pages": "read"},
        "deploy": {"actions": "read", "pages": "write", "id-token": "write"},
        "check": {"actions": "read", "id-token": "write"},
        "enable-refresh": {"actions": "write"},
        "refresh": {"actions": "write", "contents": "read", "pages": "read"},
    }


@pytest.fixture
def every_kind(tmp_path):
    untidy = {".gitmodules": '[submodule "a"]', ".gitattributes": "*.jpg filter=lfs", "Pipfile": "pelican"}
    for kind in SITES:
        repository(tmp_path / kind, kind)
    repository(tmp_path / "untidy", "pelican", untidy)
    repository(tmp_path / "zensical", "mkdocs", {"requirements.txt": "zensical"})
    repository(tmp_path / "https", "plain", {"config.toml": "url = 'https://gazette.example'"})
    releasing = {".github/workflows/my site.yml": PUBLISHING.replace("push:", "push: {branches: [live]}")}
    joined = commit(tmp_path / "joined", SITES["mkdocs"][0] | releasing)
    init(joined, "--workflow", "my site.yml", "--site-url", "https://gazette.example")
    files = sorted(tmp_path.glob("*/.github/workflows/*.yml"))
    assert len(files) == 24
    return files


def test_they_pass_githubs_schema(every_kind):
    outcome = execute("check-jsonschema", "--builtin-schema", "vendor.github-workflows", *every_kind)
    assert outcome.status == 0, outcome.log


@pytest.mark.skipif(not shutil.which("actionlint"), reason="`make test-workflows` runs it")
def test_they_pass_actionlint(every_kind):
    done = subprocess.run(["actionlint", *every_kind], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
