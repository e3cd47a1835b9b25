"""Material's blog, which Zensical has too: which sources are its posts or drafts, and where they go."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, date
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from ..model.article import LeftOut, Verdict
from ..values.dates import published
from ..values.errors import BadValue
from ..values.text import quoted

DRAFT_POST = LeftOut(Verdict.DRAFT, "draft: true")
_FIELD = re.compile(r"\{(\w+)\}")
_DEFAULTS: dict[str, Any] = {
    "blog_dir": "blog",
    "post_dir": "{blog}/posts",
    "post_url_format": "{date}/{slug}",
    "post_url_date_format": "yyyy/MM/dd",
    "post_url_max_categories": 1,
    "post_slugify_separator": "-",
    "categories_slugify_separator": "-",
    "draft": False,
    "draft_if_future_date": False,
    "authors": True,
    "authors_file": "{blog}/.authors.yml",
    "authors_profiles": False,
    "authors_profiles_url_format": "author/{slug}",
}
# The fields of `post_url_date_format` that Zensical knows, as `strftime` has them. Its names are in English.
_DATE_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEE": "%a", "EEEE": "%A", "a": "%p"}
# Any other field is a number. It has a zero in front only if its letter is doubled, as in `dd`.
_DATE_NUMBERS = {"y": "%Y", "M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S"}


class Blog:
    """Each path here is below `docs_dir`, as in `blog/posts/ferry.md`."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        """Raises `BadValue` for an option of the wrong type."""
        self._options = _DEFAULTS | {key: options[key] for key in _DEFAULTS if options.get(key) is not None}
        for key, value in self._options.items():
            if not isinstance(value, type(_DEFAULTS[key])):
                raise BadValue(f"{key} is {quoted(value)}; write it like {quoted(_DEFAULTS[key])}")
        self.index = self._in_blog("index")
        self.builds_drafts: bool = self._options["draft"]  # That makes its posts a preview.
        self._post_folder = self._path("post_dir")
        self.authors_file = self._path("authors_file") if self._options["authors"] else ""

    def holds(self, source: str) -> bool:
        return self._post_folder == "." or source.startswith(self._post_folder + "/")

    def may_list_posts_in(self, source: str) -> bool:
        """An author can write the page of a category or the like, but only in the blog's own folder."""
        return source.startswith(self.index.removesuffix("index.md"))

    def schedules(self, draft: object) -> bool:
        """Whether a post with this value for `draft` is held back until its date."""
        return draft is None and bool(self._options["draft_if_future_date"])

    def post_path(
        self, *, name: str, created: date, slug: str | None, title: str, categories: Sequence[str]
    ) -> str:
        """The blog builds a post as if its source had this path. `name` is its file's, less the extension."""
        options = self._options
        in_url = categories[: options["post_url_max_categories"]]
        pattern = options["post_url_format"]
        path = _filled_in(
            pattern,
            categories="/".join(_slug(each, options["categories_slugify_separator"]) for each in in_url),
            date=_formatted(created, options["post_url_date_format"]) if "{date}" in pattern else "",
            file=name,
            slug=_slug(title, options["post_slugify_separator"]) if slug is None else slug,
        )
        return self._in_blog(path)

    def asset_path(self, source: str) -> str:
        """The blog moves the pictures that are among its posts up into its own folder."""
        below = posixpath.relpath(source, self._post_folder)
        return posixpath.normpath(posixpath.join(self._options["blog_dir"], below))

    def profile_path(self, slug: str, name: str) -> str | None:
        """The path from which the blog builds an author's profile, if it builds profiles."""
        path = _filled_in(self._options["authors_profiles_url_format"], slug=slug, name=name)
        return self._in_blog(path) if self._options["authors_profiles"] else None

    def _path(self, option: str) -> str:
        return posixpath.normpath(_filled_in(self._options[option], blog=self._options["blog_dir"]))

    def _in_blog(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self._options["blog_dir"], path.strip("/") + ".md"))


def blog_of(source: str, blogs: Sequence[Blog]) -> Blog | None:
    """The first blog that has this source among its posts."""
    return next((blog for blog in blogs if blog.holds(source)), None)


def held_until(created: date) -> float:
    """When the blog publishes a scheduled post. It takes a time with no offset as UTC."""
    return published(created, UTC).instant


def _filled_in(pattern: str, **values: str) -> str:
    return _FIELD.sub(lambda field: values.get(field[1], field[0]), pattern)


def _slug(title: str, separator: str) -> str:
    text = re.sub(r"<[^<>]*>", "", normalize("NFC", title)).strip().lower()
    return re.sub(r"[^\w -]", "", text).replace(" ", separator)


def _formatted(created: date, pattern: str) -> str:
    # `strftime` has no portable way to leave out a leading zero, so a mark shows where one may stand.
    return created.strftime(_for_strftime(pattern)).replace("\t0", "").replace("\t", "")


@lru_cache
def _for_strftime(pattern: str) -> str:
    def field(found: re.Match[str]) -> str:
        written, letter = found[0], found[1]
        if not (directive := _DATE_FIELDS.get(written) or _DATE_NUMBERS.get(letter)):
            return written.strip("'").replace("%", "%%")
        return f"\t{directive}" if written == letter else directive

    return re.sub(r"'[^']*'|([a-zA-Z])\1*|%", field, pattern)
