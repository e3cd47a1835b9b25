"""The manual's recipes for other hosting services. Their commands run here, with the services' variables."""

import os
import shutil
import subprocess
import tomllib

import pytest
import yaml
from examples_in_docs import titled
from helpers import BIN, NOW, TODAY, URL, entries, execute, put
from newsrooms import MkDocs, Pelican
from servers import serving


def run(script, folder, **variables):
    """`pip` does nothing here, because the tests' environment already has the packages."""
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | variables
    return subprocess.run(["bash", "-e", "-c", f"pip() {{ :; }}\n{script}"], cwd=folder, env=env).returncode


def listed(folder):
    return [entry["loc"] for entry in entries(folder / "news-sitemap.xml")]


def valid(schema, title, folder):
    text = titled(title)[0].text
    outcome = execute("check-jsonschema", "--builtin-schema", schema, put(folder / title, text))
    assert outcome.status == 0, outcome.log
    return yaml.safe_load(text)


def test_gitlab_pages(tmp_path):
    job = valid("vendor.gitlab-ci", ".gitlab-ci.yml", tmp_path)["deploy"]
    site = Pelican(tmp_path, url="")
    site.story("a", TODAY)
    site.configure()
    (tmp_path / "pelicanconf.py").rename(tmp_path / "publishconf.py")
    sources = ["schedule", "schedule", "push"]
    with serving(tmp_path) as server:
        url, script = server.url + "public", "\n".join(job["script"])
        statuses = [run(script, tmp_path, CI_PAGES_URL=url, CI_PIPELINE_SOURCE=source) for source in sources]
    assert statuses == [0, job["allow_failure"]["exit_codes"], 0]
    assert listed(tmp_path / job["artifacts"]["paths"][0]) == [url + "/a/"]


def test_cloudflare_pages(tmp_path):
    site = MkDocs(tmp_path)
    del site.settings["site_dir"]
    site.story("a", TODAY)
    site.configure()
    assert run(titled("cloudflare")[0].text, tmp_path) == 0
    assert listed(tmp_path / "site") == [URL + "a/"]


@pytest.mark.generators
def test_netlify(tmp_path):
    put(tmp_path / "config.toml", 'title = "Gazette"\nlanguageCode = "en"')
    page = '<html lang="en">{{ template "_internal/opengraph.html" . }}<h1>{{ .Title }}</h1>'
    put(tmp_path / "layouts/_default/single.html", page)
    put(tmp_path / "layouts/_default/list.html", '<meta property="og:site_name" content="Gazette">')
    put(tmp_path / "content/posts/a.md", f"---\ntitle: Ferry runs again\ndate: {NOW}\n---\n")
    build = tomllib.loads(titled("netlify.toml")[0].text)["build"]
    assert run(build["command"].replace("hugo", f"hugo --clock {NOW}"), tmp_path, URL=URL.rstrip("/")) == 0
    assert listed(tmp_path / build["publish"]) == [URL + "posts/a/"]


def test_a_hook_is_called_only_when_a_build_is_due(tmp_path):
    jobs = valid("vendor.github-workflows", ".github/workflows/rebuild.yml", tmp_path)["jobs"]
    if not shutil.which("curl"):
        pytest.skip("needs curl")
    site = MkDocs(tmp_path)
    site.story("a", TODAY)
    methods = []
    with serving(site.build().sitemap.parent) as server:
        server.answers["/hook"] = lambda handler: (methods.append(handler.command), handler.start(200))
        script = jobs["rebuild"]["steps"][-1]["run"].replace("https://news.example/", server.url)
        assert server.url in script
        for now, calls in ((NOW, []), ("2026-07-01T00:00:00Z", ["POST"])):
            assert run(script, tmp_path, BUILD_HOOK=server.url + "hook", NEWS_SITEMAP_NOW=now) == 0
            assert methods == calls
