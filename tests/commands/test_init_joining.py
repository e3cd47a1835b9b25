"""`news-sitemap init` in a repository that already has workflows."""

import re

import pytest
from repositories import PUBLISHING, REQUIREMENT, commit, git, init, workflow

SITE = {"mkdocs.yml": "site_name: G\nsite_url: https://gazette.example/\nplugins: [news-sitemap]"}
DEPLOYS = "- run: mkdocs gh-deploy --force"
PELICANS = "on: push\njobs: {a: {uses: getpelican/pelican/.github/workflows/github_pages.yml@main, with: %s}}"


def cases(**by_id):
    return pytest.mark.parametrize("text", by_id.values(), ids=list(by_id))


def on(triggers):
    return PUBLISHING.replace("on:\n  push:", f"on: {triggers}")


def step(text):
    return PUBLISHING.replace(DEPLOYS, text)


def tried(folder, text, *flags, files=SITE):
    """Returns the outcome, and the files that are new or changed."""
    if "pelican" in text:
        files = {"pelicanconf.py": ""} | {name: files[name] for name in files if name != "mkdocs.yml"}
    outcome = init(commit(folder, files | {".github/workflows/site.yml": text}), *flags)
    return outcome, git(folder, "status", "--porcelain", "-uall").splitlines()


def started(folder):
    return (
        workflow(folder, "refresh.yml")["jobs"]["refresh"]["steps"][-1]["run"]
        .partition("workflow run ")[2]
        .split()[0]
    )


@cases(
    gh_deploy=PUBLISHING,
    saved_on_windows="\ufeff" + PUBLISHING.replace("\n", "\r\n"),
    ghp_import=step("- run: make html && ghp-import --no-jekyll -p output"),
    deploy_pages=step("- uses: actions/deploy-pages@v5"),
    another_action=step("- {uses: peaceiris/actions-gh-pages@v4, with: {t: '${{ secrets.github_token }}'}}"),
    pelicans_own=PELICANS % "{settings: a.py}",
    list_of_events=on("[pull_request, push]"),
    one_branch=on("{push: {branches: main}}"),
    pattern=on("{push: {branches: ['**', '!gh-pages'], tags: [v1]}}"),
    others_ignored=on("{push: {branches-ignore: [gh-pages]}}"),
    optional_input=on("{push: , workflow_dispatch: {inputs: {a: {required: false}}}}"),
    only_in_comments=PUBLISHING + "# schedule: mike ${{ secrets.CHAT }} github.event_name\n",
)
def test_it_joins_a_workflow_that_plainly_publishes(tmp_path, text):
    others = {".github/workflows/lint.yaml": step("- run: vale docs"), ".github/workflows/notes.md": ""}
    outcome, changes = tried(tmp_path, text, files=SITE | others)
    assert (changes, started(tmp_path)) == (["?? .github/workflows/refresh.yml"], "site.yml"), outcome.log
    assert "Every step of it will run again" in outcome.log


@cases(
    unknown_command=step("- run: make deploy"),
    only_installed=step("- run: pip install ghp-import"),
    commented_out=step("- run: |\n          make # mkdocs gh-deploy\n          echo run mkdocs gh-deploy"),
    only_uploaded=step("- uses: actions/upload-pages-artifact@v5"),
    local_file="on: push\njobs: {a: {uses: ./.github/workflows/gh-pages.yml}}",
    told_not_to=PELICANS % "{deploy: false}",
    schedule=on("{push: , schedule: [{cron: '1 1 * * *'}]}"),
    no_push=on("release"),
    another_branch=on("{push: {branches: [live]}}"),
    excluded=on("{push: {branches: ['*', '!main']}}"),
    ignored=on("{push: {branches-ignore: [m*]}}"),
    only_tags=on("{push: {tags: [v*]}}"),
    required_input=on("{push: , workflow_dispatch: {inputs: {a: {required: true}}}}"),
    event_name=step(DEPLOYS + "\n        if: github.event_name == 'push'"),
    event_name_in_a_script=step("- run: test $GITHUB_EVENT_NAME = push && mkdocs gh-deploy"),
    only_for_a_tag=step(DEPLOYS + "\n        if: startsWith(github.ref, 'refs/tags/')"),
    mike=step("- run: |\n          mkdocs gh-deploy\n          mike deploy 2.0"),
    secret=step(DEPLOYS + "\n        env: {A: '${{ secrets.GITHUB_TOKEN_2 }}'}"),
    indexed_secret=step(DEPLOYS + "\n        env: {A: \"${{ secrets['CHAT'] }}\"}"),
    inherited_secrets=PELICANS % "{}, secrets: inherit",
    not_yaml="a: b: c",
    odd_shapes="on: 1\njobs: {a: 2, b: {steps: 3}, c: {steps: [4, {run: 5, uses: 6, with: 7}]}}",
    empty="",
)
def test_it_asks_about_any_other_and_then_joins_the_one_that_is_named(tmp_path, text):
    outcome, changes = tried(tmp_path, text)
    assert (outcome.status, changes) == (2, [])
    assert all(word in outcome.log for word in ("site.yml: ", "--workflow", "--new"))
    assert init(tmp_path, "--workflow", ".github/workflows/site.yml").status == 0
    assert started(tmp_path) == "site.yml"


def test_it_asks_if_two_workflows_publish(tmp_path):
    outcome, changes = tried(tmp_path, PUBLISHING, files=SITE | {".github/workflows/b.yml": on("release")})
    assert (outcome.status, changes) == (2, [])
    assert "b.yml: it publishes to Pages; a push to main does not start it" in outcome.log


@pytest.mark.parametrize("name", ["Site.yml", "refresh.yml"])
def test_the_named_workflow_must_exist_under_that_very_name(tmp_path, name):
    outcome, changes = tried(tmp_path, PUBLISHING, "--workflow", name)
    assert (outcome.status, changes, "(site.yml)" in outcome.log) == (2, [], True)


def test_a_deployment_that_init_wrote_is_written_again_or_kept_as_it_is(tmp_path):
    assert tried(tmp_path, PUBLISHING, "--new")[0].status == 0
    deploy = tmp_path / ".github/workflows/deploy.yml"
    deploy.write_text(deploy.read_text() + "# My edit\n")
    assert init(tmp_path, "--workflow", "deploy.yml", "--force").status == 0
    assert "My edit" in deploy.read_text()
    assert init(tmp_path, "--force").status == 0
    assert (started(tmp_path), "My edit" in deploy.read_text()) == ("deploy.yml", False)


def test_once_the_printed_edits_are_made_it_still_joins_and_does_not_ask_for_them_again(tmp_path):
    log = tried(tmp_path, PUBLISHING)[0].log
    job = re.search(r"other jobs:\n((?:  .*\n)+)", log)[1]
    assert "workflow_dispatch:" in log
    outcome, _ = tried(tmp_path, on("[push, workflow_dispatch]") + job, "--force")
    assert list(workflow(tmp_path, "site.yml")["jobs"]) == ["publish", "enable-refresh"]
    assert (outcome.status, "workflow_dispatch" in outcome.log, "enable-refresh" in outcome.log) == (
        0,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("install", "files", "place"),
    [
        ("pip install mkdocs-material", {}, "In site.yml, add this package"),
        ("pip install mkdocs-material", {"requirements.txt": "mkdocs"}, "In site.yml, add this package"),
        ("pip install -r docs/ci.txt", {"requirements.txt": "mkdocs"}, "to docs/ci.txt"),
        ("pip install -r a.txt -r requirements.txt", {"requirements.txt": "mkdocs"}, "to requirements.txt"),
        (
            "poetry install",
            {"pyproject.toml": '[tool.poetry.dependencies]\nmkdocs = "*"'},
            "to pyproject.toml",
        ),
    ],
)
def test_it_says_where_the_requirement_goes(tmp_path, install, files, place):
    log = tried(tmp_path, PUBLISHING.replace("pip install mkdocs", install), files=SITE | files)[0].log
    assert REQUIREMENT in log.partition(place)[2]
    assert "Python 3.11 or later" in log


@pytest.mark.parametrize(
    ("files", "command", "words"),
    [
        (
            {"pelicanconf.py": "PLUGINS = []"},
            "make html",
            ["to PLUGINS", "pelican[markdown]>=4.9.1"],
        ),
        (
            {"pelicanconf.py": "PLUGINS = []", "publishconf.py": ""},
            "pelican -s pelicanconf.py",
            ["to PLUGINS"],
        ),
        (SITE, "zensical build", ["run `news-sitemap build` in"]),
        (SITE | {"zensical.toml": ""}, "mkdocs build", ["MkDocs, in mkdocs.yml"]),
        (SITE, "hugo", ["`news-sitemap build BUILT_FOLDER`", "--nothing-scheduled"]),
        ({"index.html": ""}, "npm run build", ["`news-sitemap build BUILT_FOLDER`", "actions/setup-python"]),
    ],
)
def test_it_says_what_will_write_the_sitemap(tmp_path, files, command, words):
    text = f"on: push\njobs: {{a: {{steps: [run: {command}, uses: actions/deploy-pages@v5]}}}}"
    log = tried(tmp_path, text, files=files)[0].log
    assert [word for word in words if word not in log] == []


def test_a_site_that_may_be_hosted_elsewhere_is_told_to_give_its_address(tmp_path):
    text = step("- run: make deploy")
    assert "--site-url" in tried(tmp_path, text, "--workflow", "site.yml")[0].log
    outcome = init(tmp_path, "--workflow", "site.yml", "--site-url", "https://gazette.example/a", "--force")
    assert (outcome.status, "--site-url" in outcome.log) == (0, False)
    assert "your host's plan" in outcome.log
    assert "/pages" not in (tmp_path / ".github/workflows/refresh.yml").read_text()


HTTPS = "https://gazette.example"


@pytest.mark.parametrize(
    ("script", "files", "filename"),
    [
        ("jekyll build -s docs", {"docs/_config.yml": f"url: {HTTPS}"}, "news-sitemap.xml"),
        ("quarto render", {"_quarto.yml": f"website:\n  site-url: {HTTPS}"}, "news-sitemap.xml"),
        ("nikola build", {"conf.py": f"SITE_URL = '{HTTPS}'"}, "news-sitemap.xml"),
        ("hugo && news-sitemap build public --filename g.xml", {"hugo.toml": f"baseURL='{HTTPS}'"}, "g.xml"),
        (
            "mkdocs build -f mkdocs.prod.yml",
            {"mkdocs.prod.yml": f"site_url: {HTTPS}\nplugins: [news-sitemap: {{filename: g.xml}}]"},
            "g.xml",
        ),
    ],
)
def test_refresh_asks_for_the_sitemap_that_the_workflow_builds(tmp_path, script, files, filename):
    outcome, _ = tried(tmp_path, step(f"- run: {script} && ghp-import -p public"), files=files)
    asking = workflow(tmp_path, "refresh.yml")["jobs"]["refresh"]["steps"][-2]["run"]
    assert (f'"$SITE_URL/{filename}"' in asking, "/#http:/https:" in asking) == (True, True), outcome.log
