"""`news-sitemap init` in a repository that already has workflows."""

import re
import shlex
import textwrap
from importlib.metadata import metadata

import pytest
import yaml
from helpers import ROOT
from packaging.specifiers import SpecifierSet
from repositories import PUBLISHING, REQUIREMENT, commit, git, init, workflow

HTTPS = "https://gazette.example"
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
        files = {"pelicanconf.py": f"SITEURL = '{HTTPS}'"} | {
            name: files[name] for name in files if name != "mkdocs.yml"
        }
    outcome = init(commit(folder, files | {".github/workflows/site.yml": text}), *flags)
    return outcome, git(folder, "status", "--porcelain", "-uall").splitlines()


def refresh_arguments(folder):
    """What the shell gives to `news-sitemap refresh`."""
    script = workflow(folder, "refresh.yml")["jobs"]["refresh"]["steps"][-1]["run"]
    assert "${{" not in script
    return shlex.split(script)[2:]


def started(folder):
    return refresh_arguments(folder)[0]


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
    event_in_no_condition=step(DEPLOYS + " -m '${{ github.event.head_commit.id }} by ${{ github.actor }}'"),
    only_for_this_branch=step(DEPLOYS + "\n        if: github.ref_name == 'main'"),
    release_of_an_action=step("- uses: actions/deploy-pages@release/v5"),
    only_in_comments=PUBLISHING + "# schedule: mike ${{ secrets.CHAT }} github.event_name\n",
)
def test_it_joins_a_workflow_that_plainly_publishes(tmp_path, text):
    others = {".github/workflows/lint.yaml": step("- run: vale docs"), ".github/workflows/notes.md": ""}
    outcome, changes = tried(tmp_path, text, files=SITE | others)
    assert changes == [f"?? .github/workflows/{name}.yml" for name in ("enable-refresh", "refresh")], (
        outcome.log
    )
    assert refresh_arguments(tmp_path) == ["site.yml"]
    assert "Every step of it will run again" in outcome.log


@cases(
    unknown_command=step("- run: make deploy"),
    only_installed=step("- run: pip install ghp-import"),
    commented_out=step("- run: |\n          make # mkdocs gh-deploy\n          echo run mkdocs gh-deploy"),
    only_uploaded=step("- uses: actions/upload-pages-artifact@v5"),
    local_file="on: push\njobs: {a: {uses: ./.github/workflows/gh-pages.yml}}",
    told_not_to=PELICANS % "{deploy: false}",
    schedule=on("{push: , schedule: [{cron: '1 1 * * *'}]}"),
    no_push=on("workflow_dispatch"),
    another_branch=on("{push: {branches: [live]}}"),
    required_input=on("{push: , workflow_dispatch: {inputs: {a: {required: true}}}}"),
    event_name=step(DEPLOYS + "\n        if: github.event_name == 'push'"),
    event_name_in_a_script=step("- run: test $GITHUB_EVENT_NAME = push && mkdocs gh-deploy"),
    only_for_a_tag=step(DEPLOYS + "\n        if: startsWith(github.ref, 'refs/tags/')"),
    only_for_another_branch=step(DEPLOYS + "\n        if: github.ref == 'refs/heads/release'"),
    kind_of_ref=step(DEPLOYS + "\n        if: github.ref_type == 'branch'"),
    commit_message=step(DEPLOYS + "\n        if: contains(github.event.head_commit.message, 'deploy')"),
    actor_of_a_job=PUBLISHING.replace("    steps:", "    if: github.triggering_actor == 'ana'\n    steps:"),
    actor_in_a_script=step("- run: test $GITHUB_ACTOR = ana && mkdocs gh-deploy"),
    to_pypi=step(DEPLOYS + "\n      - uses: pypa/gh-action-pypi-publish@v1"),
    to_npm=step(DEPLOYS + " && npm publish"),
    a_release=step(DEPLOYS + "\n      - uses: softprops/action-gh-release@v2"),
    an_image=step(DEPLOYS + "\n      - uses: docker/build-push-action@v6"),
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


def test_the_job_that_release_0_3_0_had_owners_paste_is_no_doubt_and_can_go(tmp_path):
    job = (
        "  enable-refresh:\n    if: github.event_name == 'push'\n    steps: [run: gh api --method PUT enable]"
    )
    old = {".github/workflows/refresh.yml": (ROOT / "tests/earlier_workflows/0.3.0/refresh.yml").read_text()}
    outcome, _ = tried(tmp_path, PUBLISHING + job, "--force", files=SITE | old)
    assert (refresh_arguments(tmp_path), "delete the job enable-refresh" in outcome.log) == (
        ["site.yml"],
        True,
    )


@pytest.mark.parametrize(
    ("triggers", "flags"),
    [
        ("{push: {branches: [main, live]}}", []),
        ("{push: {branches: [live], tags: [v*]}, pull_request: }", ["--branch", "live"]),
        ("{push: {branches: ['it''s-${{a}}']}}", ["--branch", "it's-${{a}}"]),
        ("workflow_dispatch", ["--same-commit"]),
        ("{schedule: [{cron: '1 1 * * *'}], pull_request: }", ["--same-commit"]),
        ("workflow_run", ["--same-commit"]),
    ],
)
def test_the_schedule_deploys_only_what_the_workflow_would(tmp_path, triggers, flags):
    tried(tmp_path, on(triggers), "--workflow", "site.yml")
    assert refresh_arguments(tmp_path) == ["site.yml", *flags]


@cases(
    releases=on("release"),
    tags=on("{push: {tags: [v*]}}"),
    tags_or_by_hand=on("{push: {tags: [v*]}, workflow_dispatch: }"),
    two_others=on("{push: {branches: [live, next]}}"),
    a_pattern=on("{push: {branches: [release/*]}}"),
    excluded=on("{push: {branches: ['*', '!main']}}"),
    ignored=on("{push: {branches-ignore: [m*]}}"),
)
def test_a_workflow_that_publishes_only_what_is_released_is_refused_even_if_named(tmp_path, text):
    outcome, changes = tried(tmp_path, text, "--workflow", "site.yml")
    assert (outcome.status, changes, "not released" in outcome.log) == (2, [], True)


def edits(log):
    """Each printed step, as its sentence and the lines to paste."""
    steps = re.findall(r"(?m)^\d+\. (.*)\n((?: {5}.*\n)*)", log)
    return [(sentence, textwrap.dedent(lines).strip()) for sentence, lines in steps]


def test_a_site_with_requirements_and_a_workflow_needs_three_lines(tmp_path):
    text = PUBLISHING.replace("install mkdocs", "install -r requirements.txt")
    files = {"mkdocs.yml": f"site_url: {HTTPS}\n", "requirements.txt": "mkdocs\n"}
    *printed, push, by_hand = edits(tried(tmp_path, text, files=files)[0].log)
    plugin, package, dispatch = (lines for _, lines in printed)
    assert "\n" not in plugin + package + dispatch
    files = {"mkdocs.yml": files["mkdocs.yml"] + plugin, "requirements.txt": "mkdocs\n" + package}
    outcome, _ = tried(tmp_path, text.replace("on:\n", f"on:\n  {dispatch}\n"), "--force", files=files)
    assert edits(outcome.log) == [push, by_hand]
    assert re.search(r"start site.yml on main .*\s+start refresh.yml.*$", outcome.log)


@pytest.mark.parametrize(
    ("triggers", "line"),
    [
        ("push", "on: [push, workflow_dispatch]"),
        ("\n- push\n- pull_request", "on: [push, pull_request, workflow_dispatch]"),
        ("{push: }", "workflow_dispatch: {}"),
    ],
)
def test_the_trigger_is_added_in_the_form_that_the_workflow_has(tmp_path, triggers, line):
    assert line in [lines for _, lines in edits(tried(tmp_path, on(triggers))[0].log)]


WORD = shlex.quote(REQUIREMENT)
LISTED = {"requirements.txt": "mkdocs"}


def pyproject(text):
    return {"pyproject.toml": text}


@pytest.mark.parametrize(
    ("install", "files", "place", "line"),
    [
        ("pip install -U mkdocs", {}, "`-U mkdocs`", WORD),
        ("pip install mkdocs", {"requirements.txt": "mkdocs\nnews-sitemap"}, "`mkdocs`", WORD),
        ("pip install -r docs/ci.txt", LISTED | {"docs/ci.txt": ""}, "docs/ci.txt", REQUIREMENT),
        ("pip install -r a.txt -r requirements.txt", LISTED | {"a.txt": ""}, "requirements.txt", REQUIREMENT),
        (
            "pip install -r a.txt",
            {"a.txt": "mkdocs==1 --hash=sha256:0"},
            "step",
            f"- run: pip install {WORD}",
        ),
        ("pip install .[docs]", {}, "step", f"- run: pip install {WORD}"),
        ("uvx --from mkdocs-material mkdocs build", {}, "`uvx`", f"--with {WORD}"),
        (
            "poetry install",
            pyproject('[tool.poetry.dependencies]\nmkdocs = "*"'),
            "tool",
            "poetry add --python '>=3.11",
        ),
        (
            "poetry install --only docs",
            pyproject('[tool.poetry]\n[tool.poetry.group.docs.dependencies]\npython = "^3.9"\nmkdocs = "*"'),
            "tool",
            "poetry add --group docs --python",
        ),
        (
            "uv sync --extra web",
            LISTED
            | pyproject('[project]\nrequires-python = ">=3.10"\noptional-dependencies.web = ["mkdocs"]'),
            "tool",
            f"""uv add --optional web --marker "python_version >= '3.11'" {WORD}""",
        ),
        ("pdm install", pyproject('[dependency-groups]\nweb = ["mkdocs"]'), "tool", "pdm add --group web"),
        ("pipenv sync --dev", {"Pipfile": '[dev-packages]\nmkdocs = "*"'}, "tool", "pipenv install --dev"),
    ],
)
def test_the_package_is_added_as_the_generator_is(tmp_path, install, files, place, line):
    log = tried(tmp_path, PUBLISHING.replace("pip install mkdocs", install), files=SITE | files)[0].log
    [(sentence, lines)] = [edit for edit in edits(log) if REQUIREMENT in edit[1]]
    assert (place in sentence, lines[: len(line)]) == (True, line)


@pytest.mark.parametrize(
    ("more", "files", "named"),
    [
        ("with: {python-version: '3.10'}", {}, ["site.yml asks for Python 3.10"]),
        ("with: {python-version: 3.x}", {".python-version": "3.9"}, []),
        ("with: {python-version: '3.11'}", {}, []),
        ("env: {PYTHON_VERSION: 3.8.10}", {}, ["site.yml asks for Python 3.8.10"]),
        (
            "with: {python-version-file: .python-version}",
            {".python-version": "3.9\n"},
            [".python-version asks for Python 3.9"],
        ),
    ],
)
def test_a_python_that_is_too_old_is_named(tmp_path, more, files, named):
    text = step(f"- {{uses: actions/setup-python@v7, {more}}}\n      {DEPLOYS}")
    assert (
        re.findall(r"\S+ asks for Python [\d.]+", tried(tmp_path, text, files=SITE | files)[0].log) == named
    )


def test_poetry_is_given_only_pythons_on_which_all_our_libraries_run(tmp_path):
    """selectolax states a newest Python, and Poetry refuses it for a project that allows any later one."""
    files = SITE | pyproject('[tool.poetry.dependencies]\npython = "^3.12"\nmkdocs = "*"')
    log = tried(tmp_path, PUBLISHING.replace("pip install mkdocs", "poetry install"), files=files)[0].log
    given = SpecifierSet(re.search("--python '(.*?)'", log)[1])
    needed = SpecifierSet(metadata("selectolax")["Requires-Python"])
    versions = [f"3.{minor}" for minor in range(8, 40)]
    assert list(given.filter(versions)) == list(needed.filter(versions[3:]))


def with_steps(*steps):
    return f"on: push\njobs: {{a: {{steps: [{', '.join(steps)}, uses: actions/deploy-pages@v5]}}}}"


@pytest.mark.parametrize(
    ("hands_on", "folder"),
    [
        ("uses: actions/upload-pages-artifact@v5", "./_site"),
        ("{uses: actions/upload-pages-artifact@v5, with: {path: 'my site: #1/'}}", "./my site: #1"),
        ("{uses: JamesIves/github-pages-deploy-action@v4, with: {FOLDER: dist}}", "./dist"),
        ("{uses: peaceiris/actions-gh-pages@v4, with: {publish_dir: '${{ env.OUT }}'}}", "./BUILT_FOLDER"),
    ],
)
def test_our_command_gets_the_folder_that_the_workflow_publishes(tmp_path, hands_on, folder):
    log = tried(tmp_path, with_steps("run: hugo", hands_on), files={"hugo.toml": ""})[0].log
    python, ours = yaml.safe_load(edits(log)[0][1])
    assert python["uses"].startswith("actions/setup-python")
    assert shlex.split(ours["run"]) == ["pip", "install", REQUIREMENT, "&&", "news-sitemap", "build", folder]


@pytest.mark.parametrize(
    ("action", "files"), [("withastro/action@v5", {"astro.config.mjs": ""}), ("team/mkdocs-action@v1", SITE)]
)
def test_where_one_action_does_it_all_it_says_what_the_owner_can_do(tmp_path, action, files):
    log = tried(tmp_path, with_steps(f"uses: {action}"), files=files)[0].log
    assert ("--new --force" in log, "- run:" in log) == (True, False)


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
        ({"mkdocs.yml": ""}, "mkdocs build", ["Set site_url in mkdocs.yml"]),
        ({"pelicanconf.py": "", "publishconf.py": f"SITEURL = '{HTTPS}'"}, "make html", ["Set SITEURL"]),
        (SITE, "zensical build", ["&& news-sitemap build\n"]),
        (SITE | {"zensical.toml": ""}, "mkdocs build", ["MkDocs, in mkdocs.yml"]),
        (SITE, "hugo", ["news-sitemap build ./BUILT_FOLDER", "--nothing-scheduled"]),
        ({"index.html": ""}, "npm run build", ["actions/setup-python", "add --site-url"]),
    ],
)
def test_it_says_what_will_write_the_sitemap(tmp_path, files, command, words):
    text = f"on: push\njobs: {{a: {{steps: [run: {command}, uses: actions/deploy-pages@v5]}}}}"
    log = tried(tmp_path, text, files=files)[0].log
    assert [word for word in words if word not in log] == []


@cases(
    unknown_command=step("- run: make deploy"),
    external_repository=step("- {uses: peaceiris/actions-gh-pages@v4, with: {external_repository: a/b}}"),
    repository_name=step("- {uses: JamesIves/github-pages-deploy-action@v4, with: {repository-name: a/b}}"),
    another_remote=step("- run: mkdocs gh-deploy --remote-name live"),
)
def test_a_site_that_may_be_published_elsewhere_is_looked_for_at_its_own_address(tmp_path, text):
    flags = ["--workflow", "site.yml", "--force"]
    outcome, changes = tried(tmp_path, text, *flags, files={"mkdocs.yml": "site_url: http://localhost:8000"})
    assert (outcome.status, changes, "--site-url" in outcome.log) == (2, [], True)
    tried(tmp_path, text, *flags)
    assert refresh_arguments(tmp_path) == ["site.yml", "--site-url", HTTPS]
    init(tmp_path, *flags, "--site-url", HTTPS + "/a/")
    assert refresh_arguments(tmp_path) == ["site.yml", "--site-url", HTTPS + "/a"]
    assert "pages" not in workflow(tmp_path, "refresh.yml")["jobs"]["refresh"]["permissions"]


@pytest.mark.parametrize(
    ("script", "files", "path"),
    [
        ("hugo", {"hugo.toml": f"baseURL = '{HTTPS}/a/'\n[params]\nurl = 'https://other.example'"}, "/a"),
        ("hugo", {"config/_default/hugo.yaml": f"baseurl: {HTTPS}"}, ""),
        ("jekyll build -s docs", {"docs/_config.yml": f"url: {HTTPS}\nbaseurl: /a"}, "/a"),
        ("zola build", {"config.toml": f"base_url = '{HTTPS}'"}, ""),
        ("make publish", {"pelicanconf.py": "", "publishconf.py": f"SITEURL = '{HTTPS}'"}, ""),
        ("hugo", {"hugo.toml": "[[menu.main]]\nurl = 'https://other.example'"}, None),
        ("npm run build", {"astro.config.mjs": f"export default {{site: '{HTTPS}', base: '/a'}}"}, None),
    ],
)
def test_the_address_is_taken_only_where_it_is_plainly_stated(tmp_path, script, files, path):
    text = f"on: push\njobs: {{a: {{steps: [run: {script}, run: ./upload]}}}}"
    outcome, _ = tried(tmp_path, text, "--workflow", "site.yml", files=files)
    if path is None:
        assert (outcome.status, "--site-url" in outcome.log) == (2, True)
    else:
        assert (refresh_arguments(tmp_path)[1:], "host's plan" in outcome.log) == (
            ["--site-url", HTTPS + path],
            True,
        )


@pytest.mark.parametrize(
    ("script", "files", "filename"),
    [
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
    assert refresh_arguments(tmp_path) == ["site.yml", "--sitemap", filename], outcome.log


FROM_A_LIST = PUBLISHING.replace("pip install mkdocs", "pip install -r requirements.txt")
OURS, EARLIER = f"{REQUIREMENT}@{'a' * 40}", f"{REQUIREMENT}@{'b' * 40}"


def steps_about_us(folder, text, files, requirement=OURS):
    log = tried(folder, text, "--requirement", requirement, files=SITE | files)[0].log
    return [sentence for sentence, lines in edits(log) if requirement in lines]


@pytest.mark.parametrize(
    ("pin", "is_said"), [("urllib3==2.2.3", True), ("urllib3<2", True), ("urllib3>=1", False)]
)
def test_a_pin_may_be_in_the_way(tmp_path, pin, is_said):
    [sentence] = steps_about_us(tmp_path, FROM_A_LIST, {"requirements.txt": f"mkdocs\n{pin}\n"})
    assert ("update any pin" in sentence) == is_said


@pytest.mark.parametrize(
    ("line", "is_other"),
    [
        (EARLIER, True),
        (f"{REQUIREMENT}.git@v0.4.0 ; python_version > '3'", True),
        ("-e git+https://code.example/team/fork@bbbbbbb#egg=news_sitemap", True),
        ("https://code.example/team/news-sitemap/archive/bbbbbbb.zip", True),
        ("News_Sitemap[mkdocs] == 0.4.0", True),
        ("news-sitemap [mkdocs, pelican] ==0.4.0", True),
        ("./vendor/news_sitemap-0.4.0-py3-none-any.whl", True),
        ("news-sitemap @ https://code.example/news_sitemap-0.4.0.tar.gz", True),
        ("news-sitemap>=0.3, <0.5", True),
        (OURS, False),
        (f"{REQUIREMENT}@aaaaaaaaa", False),
        (f"{REQUIREMENT}@main", False),
        (f"news-sitemap=={metadata('news-sitemap')['Version']}", False),
        ("news-sitemap>=0.3,<9", False),
        (f"news-sitemap  # was {EARLIER}", False),
        ("./vendor/news-sitemap", False),
    ],
)
def test_a_list_that_has_this_package(tmp_path, line, is_other):
    steps = steps_about_us(tmp_path, FROM_A_LIST, {"requirements.txt": f"mkdocs\r\n{line}\r\n"})
    assert [each.startswith("requirements.txt pins another release") for each in steps] == [True] * is_other


@pytest.mark.parametrize(
    ("install", "files", "named"),
    [
        (f'pip install mkdocs "{EARLIER}"', {}, "site.yml"),
        (f'pip install zensical "{EARLIER}" && news-sitemap build', {"zensical.toml": ""}, "site.yml"),
        ("poetry install", {"pyproject.toml": 'mkdocs = "*"\nnews-sitemap = "^0.4.0"'}, "pyproject.toml"),
        (
            "uv sync",
            {"pyproject.toml": 'mkdocs = 1\nnews-sitemap = { git = "x", rev = "bbbbbbb" }'},
            "pyproject.toml",
        ),
        ("pip install -r a.txt -r b.txt", {"a.txt": "mkdocs", "b.txt": EARLIER}, "b.txt"),
        ("pip install -r a.txt", {"a.txt": "-r d/b.txt", "d/b.txt": f"-r ../a.txt\n{EARLIER}"}, "d/b.txt"),
        ("pip install -r a.txt", {"a.txt": "news-sitemap\n-c c.txt", "c.txt": "news-sitemap==0.4"}, "c.txt"),
    ],
)
def test_the_file_that_pins_an_earlier_release_is_named(tmp_path, install, files, named):
    [sentence] = steps_about_us(tmp_path, PUBLISHING.replace("pip install mkdocs", install), files)
    assert sentence.startswith(f"{named} pins another release")


@pytest.mark.parametrize(("line", "count"), [("./vendor/ns", 0), ("-e vendor/ns/", 0), ("./vendor/nsx", 1)])
def test_a_list_that_has_the_very_path(tmp_path, line, count):
    files = {"requirements.txt": f"mkdocs\n{line}\n"}
    assert len(steps_about_us(tmp_path, FROM_A_LIST, files, "./vendor/ns")) == count


def test_a_pin_for_a_workflow_is_one_word_of_the_shell(tmp_path):
    text = PUBLISHING.replace("pip install mkdocs", "pip install mkdocs news-sitemap==0.4.0")
    [pin] = [lines for _, lines in edits(tried(tmp_path, text)[0].log) if REQUIREMENT in lines]
    assert shlex.split(pin) == [REQUIREMENT]
