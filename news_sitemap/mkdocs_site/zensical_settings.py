"""What the settings say of a source after Zensical: whether it was built, and which language it is in."""

import fnmatch
import posixpath
import re

from ..model.article import LeftOut, Verdict
from ..model.filters import Filter, Rules
from ..values.errors import BadValue
from ..values.languages import as_language
from ..values.settings import as_mapping
from ..values.text import as_list, quoted
from .articles import EXCLUDED
from .config import Config

_HIDDEN = (".*", "/templates/")  # These are excluded, unless a `!` line in `exclude_docs` lets them in.
_NOT_MARKDOWN = LeftOut(
    Verdict.NO_PAGE, "Zensical builds only files that end in .md, and publishes this one as it is; rename it"
)
_MAX_GLOBS = 1000  # That is how many one pattern's braces may stand for.


class Exclusions:
    """The sources that Zensical does not build, other than the blog's drafts."""

    def __init__(self, config: Config) -> None:
        """Raises `BadValue` for a pattern that cannot be used."""
        excluded, drafts = (config.text(key, "").splitlines() for key in ("exclude_docs", "draft_docs"))
        self._may_let_in = any(line.startswith("!") for line in excluded)
        lists = ([*_HIDDEN, *excluded] if excluded else [], drafts)
        self._filters = [Filter(Rules(paths=tuple(lines))) for lines in lists if lines]
        self._patterns = []
        for options in config.run_by_zensical("exclude"):
            globs = (glob for each in as_list(options.get("glob")) for glob in _plain_globs(str(each)))
            for pattern in (*map(fnmatch.translate, globs), *map(str, as_list(options.get("regex")))):
                try:
                    self._patterns.append(re.compile(pattern))
                except re.error as error:
                    raise BadValue(f"exclude: {quoted(pattern)} is no regex ({error}); correct it") from None

    def hides(self, path: str) -> bool:
        """Whether a file or a folder is no part of the site, and so need not be read."""
        return not self._may_let_in and (path == "templates" or path.rpartition("/")[2].startswith("."))

    def by_plugin(self, path: str) -> bool:
        return any(pattern.match(path) for pattern in self._patterns)

    def reason(self, source: str) -> LeftOut | None:
        if any(each.match_sources([source]) for each in self._filters):
            return EXCLUDED
        if self.by_plugin(source):
            return LeftOut(Verdict.DRAFT, "the exclude plugin leaves it out")
        return None if source.endswith(".md") else _NOT_MARKDOWN


def _plain_globs(glob: str) -> list[str]:
    """Zensical's globs may have `{a,b}`, and a `**/` that stands for no folder. `fnmatch` knows neither."""
    plain: list[str] = []
    waiting = [glob]
    while waiting and len(plain) < _MAX_GLOBS:
        glob = waiting.pop()
        if not (found := re.search(r"\{([^{}]*)\}|(?<![^/])\*\*/", glob)):
            plain.append(glob)
            continue
        choices = ["", "*/"] if found[1] is None else found[1].split(",")
        waiting += [glob[: found.start()] + choice + glob[found.end() :] for choice in choices]
    return plain


class Languages:
    """The settings of the `i18n` plugin. Zensical does not run it, but they still say what a source is."""

    def __init__(self, config: Config) -> None:
        options = next(iter(config.enabled_plugins("i18n")), {})
        self._are_folders = options.get("docs_structure") == "folder"
        entries = map(as_mapping, as_list(options.get("languages")))
        by_locale = {locale: each for each in entries if (locale := as_language(each.get("locale")))}
        self.site_names = {locale: each.get("site_name") for locale, each in by_locale.items()}
        self.main = next((locale for locale, each in by_locale.items() if each.get("default")), None)

    def of(self, source: str) -> tuple[str | None, str]:
        """The language in a path such as `bridge.es.md` or `es/bridge.md`, and that path without it."""
        if self._are_folders:
            language, _, path = source.partition("/")
        else:
            name, extension = posixpath.splitext(source)
            stem, _, language = name.rpartition(".")
            path = stem + extension if stem else ""
        return (language, path) if path and language in self.site_names else (None, source)
