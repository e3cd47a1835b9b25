"""Small sites that the real generators build."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from importlib.metadata import distributions

import pytest
import yaml
from helpers import BIN, TODAY, URL, execute, put

# The package that stands for MkDocs, set by `make test-hosts` for an environment with one generator.
PACKAGE = os.environ.get("TEST_MKDOCS_PACKAGE")
MKDOCS = "properdocs" if PACKAGE == "properdocs" else "mkdocs"


def needs(*packages):
    missing = [name for name in packages if not any(distributions(name=name))]
    # Only the environments of `make test-hosts` may lack a generator. Elsewhere a skip would hide a fault.
    if missing and PACKAGE:
        pytest.skip(f"needs {missing[0]}")


class Newsroom:
    def __init__(self, root, **options):
        self.root, self.options, self.output = root, options, root / "public"

    def add(self, path, content):
        return put(self.content / path, content)

    def build(self, *flags, strict=False, explain=False, **env):
        self.configure()
        return execute(
            *self.command,
            *flags,
            *(self.strict if strict else ()),
            cwd=self.root,
            env={"NEWS_SITEMAP_EXPLAIN": "1" * explain, **env},
            sitemap=self.output / self.options.get("filename", "news-sitemap.xml"),
        )

    def explain(self, *flags, **settings):
        """Builds as users do, and again with `explain`, which must change nothing but the lines printed."""
        usual = self.build(*flags, **settings)
        written = usual.sitemap.read_bytes()
        explained = self.build(*flags, explain=True, **settings)
        assert explained.sitemap.read_bytes() == written
        summaries = [re.findall(r"\d+ listed, .*", each.log) for each in (usual, explained)]
        assert (usual.status, summaries[0]) == (explained.status, summaries[1])
        return explained

    @contextmanager
    def running(self, *command):
        """Yields a function that waits for a text to have appeared in the log so many times."""
        self.configure()
        log = self.root / "log.txt"
        env = os.environ | {"NEWS_SITEMAP_EXPLAIN": "1", "PYTHONUNBUFFERED": "1"}

        def wait_for(text, times=1, nudge=lambda: None):
            for attempt in range(600):
                if log.read_text().count(text) >= times:
                    return log.read_text()
                if attempt % 20 == 0:
                    nudge()  # A change made before the watcher starts goes unseen.
                time.sleep(0.1)
            pytest.fail(f"no {text!r} in:\n{log.read_text()}")

        with log.open("w") as stream:
            process = subprocess.Popen(
                [BIN / command[0], *command[1:]], cwd=self.root, env=env, stdout=stream, stderr=stream
            )
            try:
                yield wait_for
            finally:
                process.kill()
                process.wait()


class Pelican(Newsroom):
    command, strict = ("pelican",), ("--fatal", "warnings")

    def __init__(self, root, url=URL, zone="UTC", **options):
        needs("pelican")
        super().__init__(root, **options)
        self.content = root / "content"
        self.content.mkdir(parents=True)
        put(root / "theme/templates/article.html", "{{ article.head }}<h1>{{ article.title }}</h1>")
        self.settings = {
            "SITENAME": "Gazette",
            "SITEURL": url.rstrip("/"),
            "TIMEZONE": zone,
            "PATH": "content",
            "OUTPUT_PATH": "public",
            "THEME": "theme",
            "PLUGINS": ["news_sitemap"],
            "STATIC_PATHS": ["robots.txt", "images"],
            "ARTICLE_URL": "{slug}/",
            "ARTICLE_SAVE_AS": "{slug}/index.html",
            "ARTICLE_LANG_URL": "{lang}/{slug}/",
            "ARTICLE_LANG_SAVE_AS": "{lang}/{slug}/index.html",
            **{
                f"{kind}_ATOM": None
                for kind in ("FEED_ALL", "CATEGORY_FEED", "TRANSLATION_FEED", "AUTHOR_FEED")
            },
            "AUTHOR_FEED_RSS": None,
        }

    def story(self, name, date=TODAY, title="A headline", **meta):
        header = {"title": title, "slug": name.rpartition("/")[2], "date": date, **meta}
        lines = [f"{key.capitalize()}: {value}" for key, value in header.items() if value is not None]
        return self.add(f"{name}.md", "\n".join([*lines, "", "Text."]))

    def configure(self):
        settings = self.settings | {"NEWS_SITEMAP": self.options}
        put(self.root / "pelicanconf.py", "\n".join(f"{key} = {value!r}" for key, value in settings.items()))


class MkDocs(Newsroom):
    command, strict = (MKDOCS, "build"), ("--strict",)
    posts = ""
    extra_yaml = ""  # For tags, which a dict cannot hold.

    def __init__(self, root, url=URL, zone="UTC", **options):
        needs(PACKAGE or "mkdocs")
        super().__init__(root, timezone=zone, **options)
        self.content, self.plugins = root / "docs", []
        self.add("index.md", "# Home")
        block = (
            "{% block extrahead %}{{ page.meta.head if page and page.meta and page.meta.head }}{% endblock %}"
        )
        put(root / "theme/main.html", '{% extends "base.html" %}' + block)
        self.theme = {"name": "readthedocs", "custom_dir": "theme"}
        self.settings = {"site_name": "Gazette", "site_url": url or None, "site_dir": "public"}

    def story(self, name, date=TODAY, title="A headline", **meta):
        lines = [f"date: {date}"] * bool(date) + [yaml.safe_dump({"slug": name.rpartition("/")[2], **meta})]
        return self.add(
            f"{self.posts}{name}.md", "\n".join(["---", *lines, "---", f"# {title}", "", "Text."])
        )

    def configure(self):
        plugins = [{"news-sitemap": self.options}, *self.plugins]
        settings = yaml.safe_dump(self.settings | {"theme": self.theme, "plugins": plugins})
        put(self.root / "mkdocs.yml", settings + self.extra_yaml)


class Material(MkDocs):
    posts = "posts/"

    def __init__(self, root, **options):
        needs("mkdocs-material")
        super().__init__(root, **options)
        self.theme["name"] = "material"
        self.blog = {"blog_dir": ".", "post_url_format": "{slug}"}
        self.plugins = ["meta", {"blog": self.blog}]


class AfterMkDocs(Material):
    """`news-sitemap build`, after a MkDocs that runs only the plugins which Zensical has."""

    def build(self, *flags, strict=False, explain=False, **env):
        self.configure()
        shutil.rmtree(self.output, ignore_errors=True)
        self.generate()
        return self.run(*flags, *["--strict"] * strict, *["--explain"] * explain, **env)

    def generate(self):
        names = {"blog", "meta", "offline"}
        plugins = [each for each in self.plugins if names & ({each} if isinstance(each, str) else set(each))]
        put(self.root / "plain.yml", yaml.safe_dump({"INHERIT": "mkdocs.yml", "plugins": plugins}))
        built = execute("mkdocs", "build", "-f", "plain.yml", cwd=self.root)
        assert built.status == 0 or "Aborted with" in built.log, built.log

    def run(self, *flags, **env):
        sitemap = self.output / "news-sitemap.xml"
        return execute("news-sitemap", "build", *flags, cwd=self.root, env=env, sitemap=sitemap)


class Zensical(AfterMkDocs):
    """The same after the real Zensical, which only `make test-hosts` installs."""

    def generate(self):
        built = execute("zensical", "build", cwd=self.root)
        assert built.status == 0, built.log


REAL_ZENSICAL = pytest.param(Zensical, marks=pytest.mark.generators)
after_a_build = pytest.mark.parametrize("generator", [AfterMkDocs, REAL_ZENSICAL])
every_interface = pytest.mark.parametrize(
    "generator", [Pelican, MkDocs, Material, AfterMkDocs, REAL_ZENSICAL]
)
every_generator = pytest.mark.parametrize("generator", [Pelican, MkDocs, Material])
both_generators = pytest.mark.parametrize("generator", [Pelican, MkDocs])
