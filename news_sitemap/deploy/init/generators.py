"""Finds a site's generator, and says how to build with it and what its settings still lack."""

import posixpath
import re
from contextlib import suppress
from importlib.metadata import requires
from pathlib import Path
from typing import NamedTuple

from ...mkdocs_site.config import NAMES, Config, read_config
from ...values.errors import NewsSitemapError
from ...values.settings import as_mapping, is_toml, read_settings
from .python_settings import COMPUTED, PythonSettings
from .repository import Requirements, files_in, names_package, read_text

OUTPUT = "_site"
PELICAN = "pelicanconf.py"
_OLDEST_PELICAN = (4, 9, 1)
_MKDOCS = ("mkdocs.yml", "mkdocs.yaml")
_PROPERDOCS = ("properdocs.yml", "properdocs.yaml")  # ProperDocs is a fork of MkDocs.
_FILES = {"pelican": (PELICAN,), "mkdocs": _MKDOCS, "properdocs": _PROPERDOCS + _MKDOCS, "zensical": NAMES}
_PROGRAMS = rf"(?<![\w-])({'|'.join(_FILES)}|hugo|jekyll|astro|eleventy|hexo|zola)\b"
_NAMED_CONFIG = r"\b(?:mkdocs|properdocs|zensical) .*?(?:-f|--config-file)[ =]+(\w[\w-]*(?:[./][\w-]+)+)"
_ZONE = "Europe/Lisbon"  # An example, which the user replaces.
_HUGO = """--build-command 'hugo --baseURL "$SITE_URL/"' --output public"""
# Files that show another generator, and the flags that such a site usually needs.
_OTHERS = {
    "hugo.*": _HUGO,
    "archetypes": _HUGO,
    "_posts": "--build-command 'JEKYLL_ENV=production bundle exec jekyll build' --output _site",
}


class Generator(NamedTuple):
    name: str
    packages: list[str]  # What pip must install besides the site's own list.
    filename: object  # The option `filename` as it is written, or None if it is not set.
    address: object  # The site's own setting as it is written, COMPUTED, or None if it is not set.
    to_do: list[str]  # What the user still has to change in the site's settings.
    script: str = ""  # Builds the site into `output`, for the address in $SITE_URL if it can.
    output: Path = Path(OUTPUT)
    runs_plugin: bool = True  # Otherwise `news-sitemap build` has to write the sitemap.

    @property
    def is_https(self) -> bool:
        """In doubt, https is the safe reading."""
        return self.address is COMPUTED or str(self.address).strip().lower().startswith("https:")


def find_config(folder: Path, command: str | None) -> Path | None:
    """Looks in the folder, and then in the folders directly below it.

    `command` is what builds the site, if that is known. Only then may a site have none of our files.
    """
    found = configs_in(folder, command or "")
    flags = next((flags for pattern, flags in _OTHERS.items() if files_in(folder, pattern)), None)
    if not found and not flags:
        found = [file for below in sorted(folder.glob("[!.]*/")) for file in configs_in(below, command or "")]
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(file.relative_to(folder).as_posix() for file in found)
        raise NewsSitemapError(
            f"{folder} has several sites: {names}. "
            "Fix: give one site's folder as FOLDER, or give --build-command and --output."
        )
    if command is not None and _FILES.keys().isdisjoint(re.findall(_PROGRAMS, command)):
        return None
    raise NewsSitemapError(
        f"{folder} has no pelicanconf.py, mkdocs.yml or zensical.toml. Fix: give the site's folder as "
        f"FOLDER. For another generator, say how the site is built, for example: {flags or _HUGO}"
    )


def configs_in(folder: Path, command: str) -> list[Path]:
    """Pelican's file, and the first of the others. If the command names generators, only theirs count."""
    if (named := re.search(_NAMED_CONFIG, command)) and (folder / named[1]).is_file():
        return [folder / named[1]]
    programs = re.findall(_PROGRAMS, command) or _FILES
    wanted = {name for program in programs for name in _FILES.get(program, ())}

    def existing(*names: str) -> list[Path]:
        return [file for name in names if name in wanted for file in files_in(folder, name)]

    return existing(PELICAN) + existing("zensical.toml", *_PROPERDOCS, *_MKDOCS)[:1]


def package_of(config: Path) -> str:
    """A pattern for the start of the name of the package that reads this file."""
    return "pelican" if config.name == PELICAN else f"{_program_of(config)}|zensical"


def _program_of(config: Path) -> str:
    return config.stem if config.stem in _FILES else "mkdocs"


def read_generator(
    folder: Path, config: Path | None, requirements: Requirements | None, command: str | None
) -> Generator:
    if not config:
        return _other(folder)
    if config.name == PELICAN:
        return _pelican(config, requirements, command)
    # This computer's environment must not decide what the workflow does.
    site = read_config(config, environ={})
    listed = requirements.text if requirements else ""
    if _is_zensical(config, listed, command or ""):
        return _zensical(site)
    return _mkdocs(site, listed)


def _packages_of_extra(extra: str) -> list[str]:
    """The generator's versions that our plugin supports, from this package's own metadata."""
    lines = (line.partition(";") for line in requires("news-sitemap") or ())
    return [package.strip() for package, _, marker in lines if extra in marker]


def _other(folder: Path) -> Generator:
    names = ("hugo.*", "*config.*", "conf.py", "_quarto.yml", "config/_default/*")
    files = [file for below in ("", "[!.]*/") for name in names for file in files_in(folder, below + name)]
    address: object = next(filter(None, map(_stated_address, files)), None)
    # A file that is a program, such as astro.config.mjs, may work the address out from this start.
    https = r"""(?i)\b(?:(?:base|site)?[-_]?url|site)["']? *[:=] *["']?https://"""
    if not address and any(re.search(https, read_text(file)) for file in files):
        address = COMPUTED
    return Generator("another generator", [], None, address, to_do=[], runs_plugin=False)


def _stated_address(file: Path) -> str | None:
    """Hugo and Zola state it in one setting. Jekyll states the host in `url`, and the path in `baseurl`."""
    if file.suffix in (".toml", ".yml", ".yaml"):
        with suppress(NewsSitemapError):  # The file may belong to some other tool.
            stated = {str(key).lower(): str(value or "") for key, value in read_settings(file, {}).items()}
            base = stated.get("baseurl") or stated.get("base_url", "")
            if host := stated.get("url"):
                return f"{host.rstrip('/')}/{base.lstrip('/')}"
            return base if "://" in base else None
    return None


def _pelican(config: Path, requirements: Requirements | None, command: str | None) -> Generator:
    publishing = config.with_name("publishconf.py")
    # The command `pelican` reads pelicanconf.py, unless it is given another file. So does `make html`.
    reads_the_usual = re.search(r"(?m)pelicanconf|(?:^|\s)(?:pelican|make html)(?:\s|$)", command or "")
    if publishing.is_file() and ("publishconf" in (command or "") or not reads_the_usual):
        config = publishing
    settings = PythonSettings(config)
    # With `python -m`, publishconf.py can import pelicanconf.py even if it does not change sys.path.
    words = ["python -m pelican", *(_content_folder(config.parent, settings) if command is None else [])]
    words += [f"--settings {config.name} --output {OUTPUT}", r'--extra-settings SITEURL="\"$SITE_URL\""']
    if settings.value("RELATIVE_URLS"):  # It is for previews. Feeds and canonical links need full addresses.
        words.append("RELATIVE_URLS=false")
    return Generator(
        "Pelican",
        _packages_of_extra("pelican"),
        filename=settings.item("NEWS_SITEMAP", "filename"),
        address=settings.value("SITEURL"),
        to_do=_pelican_to_do(settings, requirements),
        script=" ".join(words),
    )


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


def _pelican_to_do(settings: PythonSettings, requirements: Requirements | None) -> list[str]:
    to_do = []
    if settings.value("PLUGINS") is not None and not settings.mentions("PLUGINS", "news_sitemap"):
        to_do.append('Turn the plugin on: add "news_sitemap" to PLUGINS in your Pelican settings.')
    if settings.item("NEWS_SITEMAP", "enabled") is False:
        to_do.append('Turn the plugin on: remove "enabled": False from NEWS_SITEMAP.')
    if "TIMEZONE" not in settings:
        to_do.append(f'Set TIMEZONE in pelicanconf.py to the zone of your dates, such as "{_ZONE}".')
    path = settings.value("PATH")
    if isinstance(path, str) and posixpath.normpath(path) == "." and "ARTICLE_PATHS" not in settings:
        to_do.append(
            "PATH is the site's whole folder, so Pelican publishes every article there, even in a folder "
            "of drafts. Set ARTICLE_PATHS to the folders that should be public."
        )
    return to_do + (_old_pelican(requirements) if requirements else [])


def _old_pelican(requirements: Requirements) -> list[str]:
    pin = re.search(r"""(?im)^\W*pelican(?:\[.*?])? *=[ ="']*(\d+(?:\.\d+)+)""", requirements.text)
    if pin:
        version, fix = pin[1], f"Change that in {requirements.name}, and check that the site still builds."
    elif locked := requirements.locked("pelican"):
        version, fix = locked[0], f"Run this, and check that the site still builds:\n{locked[1]}"
    else:
        return []
    if tuple(map(int, re.findall(r"\d{1,9}", version))) >= _OLDEST_PELICAN:
        return []
    oldest = ".".join(map(str, _OLDEST_PELICAN))
    return [f"Pelican {version} is too old for the plugin, which needs {oldest} or later. {fix}"]


def _is_zensical(config: Path, requirements: str, command: str) -> bool:
    """Zensical reads mkdocs.yml too, so the command or the site's packages have to tell the two apart."""
    if built_with := re.search(r"\b(zensical|mkdocs|properdocs) +(?:build|gh-deploy)", command):
        return built_with[1] == "zensical"
    has_mkdocs = names_package(requirements, r"mkdocs(?:[-_]material)?(?![\w-])")
    return config.suffix == ".toml" or (names_package(requirements, "zensical") and not has_mkdocs)


def _zensical(site: Config) -> Generator:
    """Zensical has no flag for its address or its output, and it runs no plugin."""
    generator = _with_plugin_options(site, "Zensical", ["zensical"], "zensical build")
    return generator._replace(output=site.site_dir, runs_plugin=False)


def _mkdocs(site: Config, requirements: str) -> Generator:
    program = _program_of(site.file)
    # MkDocs has no flag for the site's address, so a second file overrides it.
    script = (
        f"printf 'INHERIT: {site.file.name}\\nsite_url: !ENV SITE_URL\\n' > {program}.pages.yml\n"
        f"{program} build --config-file {program}.pages.yml --site-dir {OUTPUT}"
    )
    packages = _packages_of_extra("mkdocs") if program == "mkdocs" else [program]
    if "mkdocs-ng" in requirements:
        packages = []  # Installing MkDocs would overwrite this fork's files.
    theme = site.settings.get("theme")
    # pip leaves a version that the site's own list installed. MaterialX is a fork with the same theme name.
    if as_mapping(theme).get("name", theme) == "material" and "materialx" not in requirements.lower():
        packages.append("mkdocs-material")
    return _with_plugin_options(site, "MkDocs", packages, script)


def _with_plugin_options(site: Config, name: str, packages: list[str], script: str) -> Generator:
    file, options, to_do = site.file.name, site.plugin("news-sitemap"), []
    if options is None:
        place, lines = _plugin_in_toml(site) if is_toml(site.file) else _plugin_in_yaml(site)
        to_do.append(f"Turn the plugin on. With the zone of your dates, add this {place}:\n{lines}")
    else:
        if options.get("enabled") is False:
            to_do.append(f"Turn the plugin on: remove its `enabled: false` from {file}.")
        if not options.get("timezone"):
            example = (
                f'timezone = "{_ZONE}"' if is_toml(site.file) else f"news-sitemap: {{timezone: {_ZONE}}}"
            )
            to_do.append(f"In {file}, give the plugin the zone of your dates, as in `{example}`.")
    return Generator(
        name, packages, as_mapping(options).get("filename"), site.site_url or None, to_do, script
    )


def _plugin_in_yaml(site: Config) -> tuple[str, str]:
    """Where the plugin goes, and its line. YAML has several ways to write a list, which cannot be mixed."""
    plugin, plugins = f"news-sitemap: {{timezone: {_ZONE}}}", site.settings.get("plugins")
    if plugins is None:
        # A list of plugins turns the search box off, unless it names that too.
        return f"at the end of {site.file.name}", f"plugins: [search, {plugin}]"
    key = re.search(r"(?m)^plugins *:\s*([\[{]?)", read_text(site.file))
    file = site.file.name if key else f"the file that {site.file.name} inherits its plugins from"
    if key and key[1]:
        return f"inside the brackets after `plugins:` in {file}, set off by a comma", plugin
    place = f"under `plugins:` in {file}, in line with the other plugins"
    return place, f"- {plugin}" if isinstance(plugins, list) else plugin


def _plugin_in_toml(site: Config) -> tuple[str, str]:
    text, option = read_text(site.file), f'timezone = "{_ZONE}"'
    if re.search(r"(?m)^ *plugins *=", text):
        place = f"inside the brackets after `plugins =` in {site.file.name}, set off by a comma"
        plugin = f"news-sitemap = {{ {option} }}"
        return place, f"{{ {plugin} }}" if isinstance(site.settings.get("plugins"), list) else plugin
    table = "project.plugins" if "project" in read_settings(site.file, {}) else "plugins"
    return f"at the end of {site.file.name}", f"[{table}.news-sitemap]\n{option}"
