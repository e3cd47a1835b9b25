"""What `news-sitemap init` works out from a repository, and what it tells the user."""

import json
import re
import shlex
import textwrap

import pytest
from helpers import command, put, snapshot
from repositories import PUBLISHING, REQUIREMENT, build_step, commit, git, init, workflow

from news_sitemap.deploy.init import repository

PELICAN = {"pelicanconf.py": "", "content/a.md": "Title: A"}
MKDOCS = {"mkdocs.yml": "site_name: G"}
BOTH_FILES = "from pelicanconf import *\n"


def cases(names, **by_id):
    return pytest.mark.parametrize(names, by_id.values(), ids=list(by_id))


def written(folder, files, *flags):
    """Returns what init printed."""
    outcome = init(commit(folder, files), *flags)
    assert outcome.status == 0, outcome.log
    return outcome.log


def refusal(folder, files, *flags):
    outcome = init(commit(folder, files), *flags)
    assert (outcome.status, git(folder, "status", "--porcelain")) == (2, "")
    return outcome.log


def test_it_runs_no_settings_and_writes_only_its_workflows(tmp_path):
    written(
        tmp_path, PELICAN | {"pelicanconf.py": "open(__file__ + '.ran', 'w')", "publishconf.py": BOTH_FILES}
    )
    assert git(tmp_path, "status", "--porcelain", "--ignored", "-uall").splitlines() == [
        "?? .github/workflows/deploy.yml",
        "?? .github/workflows/enable-refresh.yml",
        "?? .github/workflows/refresh.yml",
    ]


@pytest.mark.parametrize("name", ["deploy.yml", "refresh.yml", "enable-refresh.yml"])
def test_it_replaces_its_own_workflow_only_with_force(tmp_path, name):
    saved_on_windows = "\ufeff# Written by `news-sitemap init`. It is old.\r\nname: Mine\r\n"
    assert "--force" in refusal(tmp_path, MKDOCS | {f".github/workflows/{name}": saved_on_windows})
    assert init(tmp_path, "--force").status == 0
    assert "jobs" in workflow(tmp_path, name)


@pytest.mark.parametrize("name", ["deploy.yml", "refresh.yml", "enable-refresh.yml"])
def test_it_never_replaces_a_workflow_of_the_users(tmp_path, name):
    log = refusal(tmp_path, MKDOCS | {f".github/workflows/{name}": "name: Mine"}, "--new", "--force")
    assert f"did not write {name}" in log


@cases(
    ("files", "start"),
    no_path=({}, "content --settings pelicanconf.py"),
    path_only_in_a_comment=({"pelicanconf.py": "# PATH = 'x'\nOUTPUT_PATH = 'o'"}, "content --settings"),
    path_only_in_a_function=({"pelicanconf.py": "def f():\n    PATH = 'x'"}, "content --settings"),
    article_paths_in_content=({"pelicanconf.py": "ARTICLE_PATHS = ['']"}, "content --settings"),
    path=({"pelicanconf.py": "PATH = 'stories'"}, "--settings pelicanconf.py"),
    bom_and_crlf=({"pelicanconf.py": "\ufeffA = '\\d'\r\nPATH: str = 'stories'\r\n"}, "--settings"),
    latin_1=({"pelicanconf.py": b"# coding: latin-1\nPATH = 'not\xedcias'"}, "--settings"),
    computed=({"pelicanconf.py": "import os\nPATH = os.environ['STORIES']"}, "--settings"),
    conditional=({"pelicanconf.py": "try:\n    import a\nexcept OSError:\n    PATH = 'b'"}, "--settings"),
    imported=({"pelicanconf.py": "from base import PATH"}, "--settings"),
    in_publishconf=({"publishconf.py": BOTH_FILES + "PATH = 'stories'"}, "--settings publishconf.py"),
    inherited=({"pelicanconf.py": "PATH = 'a'", "publishconf.py": BOTH_FILES}, "--settings publishconf.py"),
    not_inherited=(
        {"pelicanconf.py": "PATH = 'a'", "publishconf.py": ""},
        "content --settings publishconf.py",
    ),
    circular_import=({"pelicanconf.py": BOTH_FILES}, "content --settings"),
)
def test_pelicans_content_folder(tmp_path, files, start):
    written(tmp_path, PELICAN | files)
    assert build_step(tmp_path, "Build the site")["run"].startswith(f"python -m pelican {start}")


@cases(
    ("files", "flags", "words"),
    no_site=({"README.md": ""}, [], "--build-command"),
    hugo_with_a_manual=({"hugo.toml": "", "manual/mkdocs.yml": ""}, [], "--build-command 'hugo"),
    jekyll=({"_posts/a.md": ""}, [], "'JEKYLL_ENV=production bundle exec jekyll build'"),
    site_dir_outside=({"zensical.toml": "[project]\nsite_dir = '../a'"}, [], "outside the repository"),
    inherits_itself=({"mkdocs.yml": "INHERIT: ./mkdocs.yml"}, [], "in a circle"),
    two_sites=({"a/mkdocs.yml": "", "b/pelicanconf.py": ""}, [], "a/mkdocs.yml, b/pelicanconf.py"),
    no_content_folder=({"pelicanconf.py": "", "a.md": ""}, [], "set PATH"),
    articles_elsewhere=(PELICAN | {"pelicanconf.py": "ARTICLE_PATHS = ['posts']"}, [], "set PATH"),
    python_2=({"pelicanconf.py": "\nprint 'a'"}, [], "pelicanconf.py, line 2"),
    utf_16_python=({"pelicanconf.py": "A = 1".encode("utf-16")}, [], "pelicanconf.py"),
    deep_python=({"pelicanconf.py": "A = " + "-" * 100_000 + "1"}, [], "nested too deeply"),
    broken_yaml=({"mkdocs.yml": "a: b: c"}, [], "mkdocs.yml is not YAML"),
    deep_yaml=({"mkdocs.yml": "- " * 5000}, [], "nested over"),
    huge_file=({"pelicanconf.py": " " * 5_000_000}, [], "over 2 MiB"),
    file_in_the_way=(MKDOCS | {".github": ""}, [], ".github"),
    command_alone=(MKDOCS, ["--build-command", "make"], "--output"),
    output_alone=(MKDOCS, ["--output", "public"], "--build-command"),
    output_outside=(MKDOCS, ["--build-command", "make", "--output", "../public"], "outside the repository"),
    flag_as_requirement=(MKDOCS, ["--requirement", "-e ."], "one requirement"),
)
def test_where_it_cannot_go_on_it_says_what_it_needs(tmp_path, files, flags, words):
    assert words in refusal(tmp_path, files, *flags)


def pelican(settings):
    return PELICAN | {"pelicanconf.py": settings}


def mkdocs(settings, **others):
    return {"mkdocs.yml": settings} | {f"{name}.yml": text for name, text in others.items()}


@cases(
    ("files", "is_on"),
    discovered=(pelican(""), True),
    none=(pelican("PLUGINS = None"), True),
    empty_list=(pelican("PLUGINS = []"), False),
    commented_out=(pelican("PLUGINS = ['a',  # 'news_sitemap'\n]"), False),
    listed=(pelican("PLUGINS = ['pelican.plugins.news_sitemap']"), True),
    appended=(pelican("PLUGINS = ['a']\nPLUGINS.append('news_sitemap')"), True),
    extended=(pelican("PLUGINS = ['news_sitemap']\nPLUGINS += ['a']\nPLUGINS = [*PLUGINS, 'b']"), True),
    replaced=(pelican("PLUGINS = ['news_sitemap']") | {"publishconf.py": BOTH_FILES + "PLUGINS = []"}, False),
    disabled_in_pelican=(pelican("NEWS_SITEMAP = {'enabled': False}"), False),
    no_plugins=(mkdocs("site_name: G"), False),
    empty_file=(mkdocs(""), False),
    by_name=(mkdocs("\ufeffplugins:\r\n  - search\r\n  - news-sitemap\r\n"), True),
    as_mapping=(mkdocs("plugins: {news-sitemap: }"), True),
    disabled_in_mkdocs=(mkdocs("plugins: [{news-sitemap: {enabled: false}}]"), False),
    tags=(
        mkdocs("a: !!python/name:no.such\nnav: [!ENV [A, b]: c]\nd: !relative\nplugins: [news-sitemap]"),
        True,
    ),
    inherited=(mkdocs("INHERIT: base.yml\nplugins: {search: }", base="plugins: {news-sitemap: }"), True),
    list_replaced=(mkdocs("INHERIT: base.yml\nplugins: [search]", base="plugins: [news-sitemap]"), False),
    not_in_toml=({"zensical.toml": "[project]"}, False),
    in_toml=({"zensical.toml": "[project.plugins.news-sitemap]"}, True),
)
def test_it_says_to_turn_the_plugin_on_only_if_it_is_off(tmp_path, files, is_on):
    assert ("Turn the plugin on" not in written(tmp_path, files)) == is_on


@cases(
    ("name", "before", "after"),
    no_plugins=("mkdocs.yml", "site_name: G\n", ""),
    a_list=("mkdocs.yml", "plugins:\n- search\n", ""),
    a_mapping=("mkdocs.yml", "plugins:\n  search:\n  ", ""),
    in_brackets=("mkdocs.yml", "plugins: [search, ", "]"),
    inherited=("base.yml", "plugins:\n- search\n", ""),
    a_table=("zensical.toml", "[project]\n[project.theme]\n", ""),
    with_no_project=("zensical.toml", "site_name = 'G'\n", ""),
    a_list_in_toml=("zensical.toml", "[project]\nplugins = ['search', ", "]"),
)
def test_one_pasted_edit_turns_the_plugin_on_and_gives_it_a_zone(tmp_path, name, before, after):
    log = written(
        tmp_path, {name: before + after} | (mkdocs("INHERIT: base.yml") if name == "base.yml" else {})
    )
    place, pasted = re.search(r"Turn the plugin on(.*)\n((?: {5}.*\n)+)", log).groups()
    assert ("brackets" in place, "inherits" in place) == (bool(after), name == "base.yml")
    log = written(tmp_path, {name: before + textwrap.dedent(pasted).strip() + after}, "--force")
    assert not re.search("Turn the plugin on|zone of your dates", log)


@cases(
    ("words", "lacking", "complete"),
    timezone=("timezone:", MKDOCS, mkdocs("plugins: [{news-sitemap: {timezone: UTC}}]")),
    search=("[search, ", MKDOCS, mkdocs("plugins: [blog]")),
    pelican_timezone=("Set TIMEZONE", PELICAN, pelican("TIMEZONE = 'UTC'")),
    whole_folder=("Set ARTICLE_PATHS", pelican("PATH = './'"), pelican("PATH = '.'\nARTICLE_PATHS = ['a']")),
    old_pelican=(
        "too old",
        PELICAN | {"requirements.txt": "pelican==4.7.1"},
        {"requirements.txt": "pelican==4.11"},
    ),
    old_pelican_in_a_lock=(
        "poetry update pelican",
        PELICAN
        | {"pyproject.toml": 'pelican = "^4.8"', "poetry.lock": 'name = "pelican"\r\nversion = "4.8.0"'},
        {"poetry.lock": 'name = "pelican"\nversion = "4.11.0.post0"'},
    ),
    no_list=("list them in requirements.txt", MKDOCS, {"requirements.txt": "mkdocs"}),
    computed_filename=("`filename`", pelican("NEWS_SITEMAP = {'filename': NAME}"), PELICAN),
    lfs=(
        "LFS",
        MKDOCS | {"a/.gitattributes": "*.jpg filter=lfs"},
        {"a/.gitattributes": "# *.jpg filter=lfs"},
    ),
    second_deployer=(
        "ci.yml seems to deploy",
        MKDOCS | {".github/workflows/ci.yml": PUBLISHING},
        {".github/workflows/ci.yml": "run: pytest"},
    ),
)
def test_a_step_is_printed_only_while_it_is_left(tmp_path, words, lacking, complete):
    assert words in written(tmp_path, lacking, "--new")
    assert words not in written(tmp_path, complete, "--force")


@cases(
    "files",
    in_a_dict=pelican("NEWS_SITEMAP = {'filename': 'news.xml', 'language': LANGUAGE, **MORE}"),
    in_a_call=pelican("NEWS_SITEMAP = dict(filename='news.xml')"),
    set_later=pelican("NEWS_SITEMAP = {'filename': 'a.xml'}\nNEWS_SITEMAP['filename'] = './news.xml'"),
    mkdocs=mkdocs("plugins: [{news-sitemap: {filename: news.xml}}]"),
    environment_default=mkdocs("plugins: {news-sitemap: {filename: !ENV [NAME, news.xml]}}"),
    zensical={"zensical.toml": "[project.plugins.news-sitemap]\nfilename = 'news.xml'"},
    file_of_options={"zensical.toml": "", "news-sitemap.yml": "filename: !ENV [NAME, news.xml]"},
    inherited=mkdocs(
        "INHERIT: base.yml\nplugins: {news-sitemap: {images: true}}",
        base="plugins: {news-sitemap: {filename: news.xml}}",
    ),
)
def test_the_sitemaps_own_filename_is_used(tmp_path, monkeypatch, files):
    monkeypatch.setenv("NAME", "only-on-this-computer.xml")
    written(tmp_path, files)
    text = (tmp_path / ".github/workflows/deploy.yml").read_text()
    assert (text.count('"$SITE_URL/news.xml"'), "news-sitemap.xml" in text) == (3, False)


@cases(
    ("files", "line"),
    requirements=({"requirements.txt": "mkdocs-material"}, "pip install -r requirements.txt"),
    without_the_generator=({"requirements.txt": "pillow"}, "pip install -r requirements.txt"),
    list_for_the_site=(
        {"requirements.txt": "flask", "requirements/web.txt": "MkDocs"},
        "-r requirements/web.txt",
    ),
    utf_16=(
        {"requirements.txt": "a", "web-requirements.txt": "mkdocs".encode("utf-16")},
        "-r web-requirements.txt",
    ),
    pyproject=({"pyproject.toml": '[project]\ndependencies = ["a", "mkdocs"]'}, "uv export"),
    group=({"pyproject.toml": '[dependency-groups]\nweb = [\n  "mkdocs",\n]'}, "uv export --all-groups"),
    poetry=({"pyproject.toml": '[tool.poetry.dependencies]\nmkdocs = "*"'}, "poetry export"),
    pipenv=({"Pipfile": '[packages]\nmkdocs = "*"', "Pipfile.lock": "{}"}, "pipenv\npipenv requirements"),
    pipenv_with_no_lock=({"Pipfile": '[packages]\nmkdocs = "*"'}, "pipenv lock"),
)
def test_the_sites_packages_are_installed(tmp_path, files, line):
    written(tmp_path, MKDOCS | files)
    assert line in build_step(tmp_path, "Install the site's packages")["run"]


def test_a_pyproject_that_only_configures_tools_is_not_installed(tmp_path):
    written(tmp_path, MKDOCS | {"pyproject.toml": '[project]\nname = "mkdocs-site"\n# mkdocs\n[tool.ruff]'})
    assert build_step(tmp_path, "Install the site's packages") is None


@cases(
    ("files", "packages"),
    markdown_for_pelican=(PELICAN | {"requirements.txt": "pelican"}, ["pelican[markdown]>=4.9.1"]),
    unlisted_material=(mkdocs("theme: {name: material}"), ["mkdocs<2,>=1.6", "mkdocs-material"]),
    materialx=(mkdocs("theme: material") | {"requirements.txt": "mkdocs-materialx"}, ["mkdocs<2,>=1.6"]),
    mkdocs_ng=(MKDOCS | {"requirements.txt": "mkdocs-ng"}, []),
    zensical=({"zensical.toml": ""}, ["zensical"]),
    properdocs=({"properdocs.yml": "site_name: G"}, ["properdocs"]),
)
def test_the_generator_is_installed_with_this_package(tmp_path, files, packages):
    written(tmp_path, files)
    words = shlex.split(build_step(tmp_path, "Install news-sitemap")["run"])
    assert words == ["pip", "install", REQUIREMENT, *packages]


@pytest.mark.parametrize(("pinned", "used"), [("3.12.4\r\n", "3.12"), ("3.9", "3.13"), ("my-env", "3.13")])
def test_the_python_version(tmp_path, pinned, used):
    written(tmp_path, MKDOCS | {".python-version": pinned})
    assert build_step(tmp_path, "actions/setup-python")["with"] == {"python-version": used}


@cases(
    ("files", "inputs"),
    neither=({}, {}),
    submodules=({".gitmodules": '[submodule "theme"]'}, {"submodules": "recursive"}),
    lfs=({".gitattributes": "*.jpg filter=lfs -text"}, {"lfs": True}),
)
def test_the_checkout_fetches_what_the_site_needs(tmp_path, files, inputs):
    written(tmp_path, MKDOCS | files)
    always = {"ref": "${{ github.ref }}", "persist-credentials": False, "fetch-depth": 0}
    assert build_step(tmp_path, "actions/checkout")["with"] == always | inputs


def branches(root):
    return workflow(root)[True]["push"]["branches"]  # YAML reads `on` as true.


@pytest.mark.parametrize(
    ("name", "pattern"), [("live", "live"), ("1.10", "1.10"), ("#a+b", r"#a\+b"), ("${{a}}", "$*{{a}}")]
)
def test_a_clones_default_branch_wins_over_the_current_one(tmp_path, name, pattern):
    git(tmp_path, "clone", "--quiet", commit(tmp_path / "origin", MKDOCS, branch=name), "clone")
    git(tmp_path / "clone", "switch", "--quiet", "--create", "main")
    init(tmp_path / "clone")
    assert branches(tmp_path / "clone") == [pattern]


@pytest.mark.parametrize("name", ["1e3", "0o17", ".5", "null"])
def test_a_name_is_quoted_if_any_yaml_could_read_it_as_something_else(tmp_path, name):
    commit(tmp_path, {f"{name}/a": ""}, branch=name.lstrip("."))
    init(tmp_path / name, "--build-command", "make", "--output", ".")
    text = (tmp_path / ".github/workflows/deploy.yml").read_text().replace("'", '"')
    for line in (f'- "{name.lstrip(".")}"', f'working-directory: "{name}"', f'path: "{name}"'):
        assert line in text


@cases(
    ("files", "program"),
    its_own_file=(MKDOCS | {"zensical.toml": ""}, "zensical"),
    required=(MKDOCS | {"requirements.txt": "zensical==0.1\nmkdocstrings\nmkdocs-glightbox"}, "zensical"),
    in_pyproject=(MKDOCS | {"pyproject.toml": '[project]\ndependencies = ["zensical"]'}, "zensical"),
    with_material=(MKDOCS | {"requirements.txt": "zensical\nMkDocs_Material[imaging]"}, "mkdocs"),
    with_mkdocs=(MKDOCS | {"requirements.txt": "zensical\r\nmkdocs\r\n"}, "mkdocs"),
    in_a_comment=(MKDOCS | {"requirements.txt": "# zensical"}, "mkdocs"),
)
def test_zensical_or_mkdocs(tmp_path, files, program):
    written(tmp_path, files)
    assert f"{program} build" in build_step(tmp_path, "Build the site")["run"]
    assert (build_step(tmp_path, "Write the news sitemap") is not None) == (program == "zensical")


def test_zensical_keeps_its_own_address_and_output(tmp_path):
    log = written(tmp_path, {"web/zensical.toml": "[project]\nsite_dir = 'out'"})
    assert "site_url in zensical.toml" in log
    assert build_step(tmp_path, "Write the news sitemap")["run"] == "news-sitemap build"
    assert build_step(tmp_path, "actions/upload-pages-artifact")["with"]["path"] == "web/out"


def test_with_no_origin_a_usual_branch_wins_over_the_current_one(tmp_path):
    git(commit(tmp_path, MKDOCS, branch="master"), "switch", "--quiet", "--create", "add-a-sitemap")
    init(tmp_path)
    assert branches(tmp_path) == ["master"]


def test_a_folder_that_is_not_a_repository_yet(tmp_path):
    put(tmp_path / "mkdocs.yml", "site_name: G")
    assert (init(tmp_path).status, branches(tmp_path)) == (0, ["main"])


@pytest.mark.parametrize("given", [".", "web"])
def test_a_site_in_a_subfolder(tmp_path, given):
    commit(tmp_path, {"web/mkdocs.yaml": "site_name: G", "requirements.txt": "mkdocs"})
    assert init(tmp_path / given).status == 0
    assert build_step(tmp_path, "Build the site")["working-directory"] == "web"
    assert "working-directory" not in build_step(tmp_path, "Install the site's packages")
    assert build_step(tmp_path, "actions/upload-pages-artifact")["with"]["path"] == "web/_site"
    assert not any(".github" in name for name in snapshot(tmp_path / "web"))


@cases(
    ("files", "script", "is_ours"),
    hugo=({"hugo.toml": ""}, "hugo", True),
    zensical_runs_no_plugin=(MKDOCS, "zensical build", True),
    hugo_beside_a_manual=(MKDOCS, "hugo", True),
    the_plugin_writes_it=({"pelicanconf.py": ""}, "make publish", False),
    the_command_writes_it=({"hugo.toml": ""}, "hugo && news-sitemap build public --images", False),
)
def test_the_sitemap_is_written_once_after_the_users_command(tmp_path, files, script, is_ours):
    assert "installs the tool" in written(tmp_path, files, "--build-command", script, "--output", "public")
    assert build_step(tmp_path, "Build the site")["run"] == script
    assert (build_step(tmp_path, "Write the news sitemap") is not None) == is_ours


@pytest.mark.parametrize(
    "script",
    [
        "a: b # c",
        "true",
        "'a' \"b\"",
        "a\n  b\n\n\tc",
        "a\n- run: b",
        "a\u2028b\x1b\x85c",
        "[[ a ]] [% b %]",
        "é 新聞",
    ],
)
def test_a_command_is_read_back_as_it_was_given(tmp_path, script):
    written(tmp_path, {"a": ""}, "--build-command", script, "--output", "no")
    assert build_step(tmp_path, "Build the site")["run"].strip() == script
    assert build_step(tmp_path, "actions/upload-pages-artifact")["with"]["path"] == "no"


def installed(monkeypatch, site, record):
    """Runs init with no --requirement, as if pip had left this record of the installation."""

    class Distribution:
        def read_text(self, name):
            return record and json.dumps(record)

    monkeypatch.setattr(repository, "distribution", lambda name: Distribution())
    outcome = command("init", commit(site, MKDOCS))
    if outcome.status:
        assert "--requirement" in outcome.log
        return None
    assert "secret" not in outcome.log
    return shlex.split(build_step(site, "Install news-sitemap")["run"])[2].removeprefix("news-sitemap @ git+")


def from_git(url, **more):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc123"}, **more}


@cases(
    ("record", "address"),
    https=(from_git("https://code.example:8443/t/n.git"), "https://code.example:8443/t/n.git@abc123"),
    password=(from_git("https://me:secret@code.example/t/n?key=secret"), "https://code.example/t/n@abc123"),
    slash_in_password=(from_git("https://a.b:1/secret@code.example/t/n"), None),
    ssh=(from_git("ssh://git@code.example:2222/t/n"), "https://code.example/t/n@abc123"),
    subdirectory=(
        from_git("https://code.example/n", subdirectory="a"),
        "https://code.example/n@abc123#subdirectory=a",
    ),
    wheel=({"url": "file:///no/such/news_sitemap.whl", "archive_info": {}}, None),
    no_record=(None, None),
)
def test_the_package_comes_from_where_it_was_installed(tmp_path, monkeypatch, record, address):
    assert installed(monkeypatch, tmp_path, record) == address


@cases(
    ("origin", "address"),
    scp_style=("git@code.example:t/n.git", "https://code.example/t/n.git"),
    token=("https://secret@code.example/t/n", "https://code.example/t/n"),
    ssh_alias=("work:t/n.git", None),
    local_path=("/srv/git/n.git", None),
)
def test_an_installed_clone_gives_its_origin(tmp_path, monkeypatch, origin, address):
    clone = commit(tmp_path / "the clone", {"pyproject.toml": ""})
    git(clone, "remote", "add", "origin", origin)
    record = {"url": clone.as_uri(), "dir_info": {}}
    assert installed(monkeypatch, tmp_path / "before-the-push", record) == address
    git(clone, "update-ref", "refs/remotes/origin/main", "HEAD")
    pinned = address and f"{address}@{git(clone, 'rev-parse', 'HEAD').strip()}"
    assert installed(monkeypatch, tmp_path / "after-the-push", record) == pinned


@pytest.mark.parametrize("url", ["https://secret@code.example/n", "ssh://me:secret@code.example/n"])
def test_a_requirement_with_a_password_is_refused_and_not_repeated(tmp_path, url):
    assert "secret" not in refusal(tmp_path, MKDOCS, "--requirement", f"news-sitemap @ git+{url}")


@pytest.mark.parametrize(("ignored", "is_said"), [(".github/*", True), ("site/", False)])
def test_workflows_that_git_would_ignore(tmp_path, ignored, is_said):
    commit(tmp_path, {"mkdocs.yml": "site_name: G", ".gitignore": ignored})
    assert ("git add --force" in init(tmp_path).log) == is_said
