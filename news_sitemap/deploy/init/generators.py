"""Finds a site's generator, and says how to build with it and what its settings still lack."""

import posixpath
import re
from importlib.metadata import requires
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

from ...values.errors import NewsSitemapError
from .python_settings import PythonSettings
from .yaml_settings import as_mapping, read_yaml

OUTPUT = "_site"


class Generator(NamedTuple):
    name: str
    script: str  # Builds the site into OUTPUT, for the address in $SITE_URL.
    packages: list[str]  # What pip must install besides the site's own list.
    filename: object  # The option `filename` as it is written, or None if it is not set.
    to_do: list[str]  # What the user still has to change in the site's settings.


def packages_of_extra(extra: str) -> list[str]:
    """The generator's versions that our plugin supports, from this package's own metadata."""
    lines = (line.partition(";") for line in requires("news-sitemap") or ())
    return [package.strip() for package, _, marker in lines if extra in marker]


PELICAN = "pelicanconf.py"
# Of two MkDocs files in one folder, the first is used.
_MKDOCS = ("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")
_HUGO = """--build-command 'hugo --baseURL "$SITE_URL/"' --output public"""
# Files that show another generator, and the flags that such a site usually needs.
_OTHERS = {
    "hugo.*": _HUGO,
    "archetypes": _HUGO,
    "_posts": "--build-command 'bundle exec jekyll build' --output _site",
    "zensical.toml": "--build-command 'zensical build' --output site",
}
# Zensical is among these because it reads mkdocs.yml, but runs no plugins.
_RUNS_NO_PLUGIN = r"\b(?:zensical|hugo|jekyll|astro|eleventy|hexo|zola)\b"


def find_config(folder: Path) -> Path:
    """Looks in the folder, and then in the folders directly below it."""
    found = _configs(folder)
    flags = next((flags for pattern, flags in _OTHERS.items() if any(folder.glob(pattern))), None)
    if not found and not flags:
        found = [file for below in sorted(folder.glob("[!.]*/")) for file in _configs(below)]
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(file.relative_to(folder).as_posix() for file in found)
        raise NewsSitemapError(
            f"{folder} has several sites: {names}. "
            "Fix: give one site's folder as FOLDER, or give --build-command and --output."
        )
    raise NewsSitemapError(
        f"{folder} has no pelicanconf.py or mkdocs.yml. Fix: give the site's folder as FOLDER. "
        f"For another generator, say how the site is built, for example: {flags or _HUGO}"
    )


def config_for_command(folder: Path, command: str) -> Path | None:
    """The configuration whose plugin will write the sitemap when the user's own command runs, if any."""
    configs = _configs(folder)
    if re.search(_RUNS_NO_PLUGIN, command):
        return next((file for file in configs if f"{package_of(file)} " in command), None)
    return min(configs, key=lambda file: package_of(file) not in command, default=None)


def package_of(config: Path) -> str:
    return "pelican" if config.name == PELICAN else config.stem


def _configs(folder: Path) -> list[Path]:
    def existing(*names: str) -> list[Path]:
        return [folder / name for name in names if isfile(folder / name)]

    return existing(PELICAN) + existing(*_MKDOCS)[:1]


_OLDEST = (4, 9, 1)


def read_pelican(config: Path, requirements: str, *, has_own_command: bool) -> Generator:
    if (publishing := config.with_name("publishconf.py")).is_file():
        config = publishing
    settings = PythonSettings(config)
    # With `python -m`, publishconf.py can import pelicanconf.py even if it does not change sys.path.
    words = ["python -m pelican", *([] if has_own_command else _content_folder(config.parent, settings))]
    words += [f"--settings {config.name} --output {OUTPUT}", r'--extra-settings SITEURL="\"$SITE_URL\""']
    if settings.value("RELATIVE_URLS"):  # It is for previews. Feeds and canonical links need full addresses.
        words.append("RELATIVE_URLS=false")
    filename = settings.item("NEWS_SITEMAP", "filename")
    to_do = _to_do(settings, requirements)
    return Generator("Pelican", " ".join(words), packages_of_extra("pelican"), filename, to_do)


def _content_folder(folder: Path, settings: PythonSettings) -> list[str]:
    """With no PATH, Pelican would publish every Markdown file in the folder, and so any draft."""
    if "PATH" in settings:
        return []
    paths = settings.value("ARTICLE_PATHS")
    paths = [each for each in paths if isinstance(each, str)] if isinstance(paths, list | tuple) else []
    if any((folder / "content" / each).is_dir() for each in paths or [""]):
        return ["content"]
    raise NewsSitemapError(
        f"The Pelican site in {folder} sets no PATH, and its articles are not in content/. "
        "Fix: set PATH in pelicanconf.py to the folder of your content, or give --build-command and --output."
    )


def _to_do(settings: PythonSettings, requirements: str) -> list[str]:
    to_do = []
    if settings.value("PLUGINS") is not None and not settings.mentions("PLUGINS", "news_sitemap"):
        to_do.append('Turn the plugin on: add "news_sitemap" to PLUGINS in your Pelican settings.')
    if settings.item("NEWS_SITEMAP", "enabled") is False:
        to_do.append('Turn the plugin on: remove "enabled": False from NEWS_SITEMAP.')
    if "TIMEZONE" not in settings:
        to_do.append('Set TIMEZONE in pelicanconf.py to the zone of your dates, such as "Europe/Lisbon".')
    path = settings.value("PATH")
    if isinstance(path, str) and posixpath.normpath(path) == "." and "ARTICLE_PATHS" not in settings:
        to_do.append(
            "PATH is the site's whole folder, so Pelican publishes every article there, even in a folder "
            "of drafts. Set ARTICLE_PATHS to the folders that should be public."
        )
    pin = re.search(r"""(?im)^\W*pelican(?:\[.*?])? *=[ ="']*(\d{1,9}(?:\.\d{1,9})+)""", requirements)
    if pin and tuple(map(int, pin[1].split("."))) < _OLDEST:
        to_do.append(
            f"Your requirements ask for Pelican {pin[1]}, which is too old for the plugin, so the workflow "
            "installs a newer one. Update the requirements, and check that the site still builds."
        )
    return to_do


def read_mkdocs(config: Path, requirements: str) -> Generator:
    files = _with_parents(config)
    program = config.stem  # ProperDocs, a fork of MkDocs, names its file after itself too.
    # MkDocs has no flag for the site's address, so a second file overrides it.
    script = (
        f"printf 'INHERIT: {config.name}\\nsite_url: !ENV SITE_URL\\n' > {program}.pages.yml\n"
        f"{program} build --config-file {program}.pages.yml --site-dir {OUTPUT}"
    )
    packages = packages_of_extra("mkdocs") if program == "mkdocs" else [program]
    if "mkdocs-ng" in requirements:
        packages = []  # Installing MkDocs would overwrite this fork's files.
    # pip leaves a version that the site's own list installed. MaterialX is a fork with the same theme name.
    if _theme(files) == "material" and "materialx" not in requirements.lower():
        packages.append("mkdocs-material")
    options = _plugin_options(files)
    to_do = []
    if options is None:
        search = (
            "" if any("plugins" in each for each in files) else ", with `- search` to keep the search box"
        )
        to_do.append(f"Turn the plugin on: in {config.name}, add `- news-sitemap` under `plugins:`{search}.")
    elif str(options.get("enabled")).lower() == "false":
        to_do.append(f"Turn the plugin on: remove its `enabled: false` from {config.name}.")
    if not (options or {}).get("timezone"):
        to_do.append(
            "Give the plugin the zone of your dates, such as `- news-sitemap: {timezone: Europe/Lisbon}`."
        )
    return Generator("MkDocs", script, packages, (options or {}).get("filename") or None, to_do)


def _with_parents(config: Path) -> list[dict[str, Any]]:
    """The settings of the file, then those of each file that it inherits from."""
    files: dict[Path, dict[str, Any]] = {}
    while config not in files:
        files[config] = read_yaml(config)
        parent = files[config].get("INHERIT")
        if isinstance(parent, str) and parent.isprintable():
            config = (config.parent / parent).resolve()
    return list(files.values())


def _theme(files: list[dict[str, Any]]) -> object:
    for settings in files:
        theme = settings.get("theme")
        if name := theme.get("name") if isinstance(theme, dict) else theme:
            return name
    return None


def _plugin_options(files: list[dict[str, Any]]) -> dict[str, Any] | None:
    """Our plugin's options, or None if it is not listed. MkDocs merges mappings, but replaces lists."""
    plugins: object = None
    for settings in reversed(files):
        own = settings.get("plugins", plugins)
        if isinstance(own, dict) and isinstance(plugins, dict) and "news-sitemap" in plugins:
            own = {"news-sitemap": as_mapping(plugins["news-sitemap"]) | as_mapping(own.get("news-sitemap"))}
        plugins = own
    for plugin in plugins if isinstance(plugins, list) else [plugins]:
        if plugin == "news-sitemap" or "news-sitemap" in as_mapping(plugin):
            return as_mapping(as_mapping(plugin).get("news-sitemap"))
    return None
