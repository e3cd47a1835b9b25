"""What an article's front matter says, and the candidate that reads the keys which docs/options.md lists."""

import posixpath
import re
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import date
from functools import cache, cached_property
from typing import Any

from ..model.article import Article, LeftOut, Verdict
from ..model.candidate import Candidate, Filing
from ..pages.robots_meta import CRAWLERS, unknown_rule
from ..values.errors import BadValue
from ..values.headlines import title_text
from ..values.languages import as_language
from ..values.text import as_boolean, as_list, as_text, is_scalar, quoted, split_list, unquoted
from ..values.urls import absolute_url, decode_path, url_in_site

_CANONICAL_KEYS = ("canonical", "canonical_url", "external_canonical")
_FLAGS = ("news_sitemap", "draft", "noindex")
# Every key that can leave a story out of the sitemap.
HOLDING_KEYS = (*_FLAGS, *CRAWLERS, *_CANONICAL_KEYS, "password", "private", "sitemap")
_LANGUAGE_KEYS = ("lang", "language")
_IMAGE_KEYS = ("image", "images", "cover", "cover_image", "featured_image", "og_image")
# A line that starts with the letters of the key, whatever signs, tags and entities stand between them.
_NEWS_RULE_LINE = re.compile(r"(?:<[^<>\n]*>|&#?\w+;|[^\w\n]|_)*+".join("\ngooglebotnews"), re.IGNORECASE)


class FrontMatter:
    """The keys count in any spelling, and the values as people type them."""

    def __init__(self, *layers: Mapping[Any, object], problem: str = "") -> None:
        """A later layer adds to an earlier list or mapping, and replaces any other value.

        `problem` says why the generator could not read the front matter, if it could not.
        """
        self.problem = problem
        self._values: dict[str, object] = {}
        for layer in layers:
            for key, value in layer.items():
                key = _fold(key)
                self._values[key] = merged(self._values[key], value) if key in self._values else value

    def has(self, *keys: str) -> bool:
        return any(_fold(key) in self._values for key in keys)

    def get(self, *keys: str) -> object:
        """The first value that is not blank."""
        for key in keys:
            value = self._values.get(_fold(key))
            if value is not None and not (isinstance(value, str) and not value.strip()):
                return value
        return None

    def nested(self, dotted_key: str) -> object:
        """The value under a key such as `story.published`."""
        first, *rest = dotted_key.split(".")
        value = self.get(first)
        for key in rest:
            value = FrontMatter(value).get(key) if isinstance(value, Mapping) else None
        return value

    def flag(self, key: str) -> bool | None:
        """None if the key is absent, or if its value is not a boolean."""
        value = self.get(key)
        try:
            return None if value is None else as_boolean(value)
        except BadValue:
            return None

    def texts(self, *keys: str) -> list[str]:
        """Every value under the keys, whether written alone or in a list."""
        values = [value for key in keys if _fold(key) in self._values for value in as_list(self.get(key))]
        return [text for value in values if is_scalar(value) and (text := unquoted(value))]

    def terms(self, *keys: str) -> list[str]:
        """Tags or categories. `Arts, Culture` could be one or two, so it counts as both."""
        whole = self.texts(*keys)
        return whole + [part for text in whole for part in split_list(text)]

    def rules(self, crawler: str) -> str:
        """The rules for a crawler, in the words of a robots meta tag."""
        if (value := self.get(crawler)) is None:
            return ""
        if crawler == "googlebot-news" and (wanted := self.flag(crawler)) is not None:
            return "index" if wanted else "noindex"
        # YAML reads a rule that has a value, such as `max-image-preview: none`, as a mapping.
        mappings = (each for each in as_list(value) if isinstance(each, Mapping))
        with_values = [f"{name}:{as_text(given)}" for each in mappings for name, given in each.items()]
        return re.sub(r"(?i)\bno[-_ ](?=[a-z])", "no", ", ".join(self.texts(crawler) + with_values))


def merged(earlier: object, later: object) -> object:
    """The value of a key that is given twice, as in a folder's `.meta.yml` and in a source."""
    if earlier is None:
        return later
    if isinstance(earlier, list):
        return earlier + as_list(later)
    return {**earlier, **later} if isinstance(earlier, Mapping) and isinstance(later, Mapping) else later


@cache
def _fold(key: Hashable) -> str:
    """`News-Sitemap`, `news sitemap` and `newsSitemap` all mean `news_sitemap`."""
    return re.sub(r"[-_\s]", "", str(key).lower())


def may_have_news_rule(keys: Iterable[object], text: str) -> bool:
    """A quick test for `googlebot-news`: among these keys, or in front matter that has become HTML text."""
    return _fold("googlebot-news") in map(_fold, keys) or bool(_NEWS_RULE_LINE.search("\n" + text))


class FrontMatterCandidate(Candidate):
    """A subclass defines `read_front_matter`, whose result is then `self.front_matter`.

    Its `load` returns `self.describe(title_html=..., url=..., published=...)`, or `self.undated(detail)`.
    """

    @abstractmethod
    def read_front_matter(self) -> FrontMatter:
        """It is called at most once, and only if the article is needed."""

    @cached_property
    def front_matter(self) -> FrontMatter:
        return self.read_front_matter()

    @cached_property
    def filing(self) -> Filing:
        front_matter = self.front_matter
        return Filing(
            tags=front_matter.terms("tags", "tag"),
            categories=front_matter.terms("categories", "category"),
            opts_in=bool(front_matter.flag("news_sitemap")),
            opt_out_words=_opt_out_words(front_matter),
            news_rules=front_matter.rules("googlebot-news"),
            states_language=front_matter.get(*_LANGUAGE_KEYS) is not None,
        )

    def undated(self, detail: str) -> LeftOut:
        """The verdict of a source that has no date. A draft needs none yet, so it is just a draft."""
        draft = next((each for each in _reasons(self.front_matter) if each.verdict is Verdict.DRAFT), None)
        return draft or LeftOut(Verdict.UNDATED, detail)

    def pictures(
        self, site_url: str, url_of: Callable[[str], str | None], key: str | None, text_html: str
    ) -> dict[str, Any]:
        """The fields from which the lead image is chosen. The first arguments are those of `lead_image`."""
        # A word such as `true` or `none` is a theme's switch, and names no file.
        stated = next((path for path in _image_paths(self.front_matter, key) if re.search("[./]", path)), "")
        image = lead_image(self, site_url, url_of, key)
        return {"image": image, "image_as_written": stated, "text_html": text_html}

    def describe(self, *, title_html: object, **fields: Any) -> Article:
        """An `Article` with these of its fields, and with all that the front matter says.

        `title_html` is the title as the generator shows it. `language` serves if the front matter has none.
        """
        front_matter = self.front_matter
        reasons = [*fields.get("left_out", ()), *_reasons(front_matter)]
        if problem := front_matter.problem or _bad_value(front_matter):
            reasons.append(LeftOut(Verdict.BAD_FRONT_MATTER, problem, warns=True))
        try:
            title = title_text(title_html)
        except BadValue as error:
            title = ""
            reasons.append(LeftOut(Verdict.BAD_TITLE, str(error), warns=True))
        fields["language"] = as_language(front_matter.get(*_LANGUAGE_KEYS)) or fields.get("language")
        fields["left_out"] = reasons
        fields["robots"] = [*fields.get("robots", ()), *_robots(front_matter)]
        fields["canonicals"] = [*fields.get("canonicals", ()), *_canonicals(front_matter)]
        if kinds := front_matter.texts("schema_type"):
            fields["schema_type"] = None if front_matter.flag("schema_type") is False else kinds[0]
        return Article(title=title, source=self.source, **fields)


def _opt_out_words(front_matter: FrontMatter) -> str:
    """`private` is pelican-sitemap's key, and `sitemap` is that of several other plugins."""
    for key, value in (("private", True), ("sitemap", False), ("news_sitemap", False)):
        if front_matter.flag(key) is value:
            return f"{key}: {str(value).lower()}"
    return ""


def _reasons(front_matter: FrontMatter) -> Iterator[LeftOut]:
    if front_matter.flag("draft"):
        yield LeftOut(Verdict.DRAFT, "draft: true")
    if front_matter.texts("password"):
        yield LeftOut(Verdict.PROTECTED, "it has a password")
    if front_matter.flag("noindex"):
        yield LeftOut(Verdict.NOINDEX, "noindex: true")


def _bad_value(front_matter: FrontMatter) -> str:
    """A mistyped value of these keys would list a story that its author meant to keep out."""
    for key in _FLAGS:
        if (value := front_matter.get(key)) is not None and front_matter.flag(key) is None:
            return f"{key}: {quoted(value)} is not a boolean; write true or false"
    return unknown_rule(front_matter.rules("googlebot-news"))


def _robots(front_matter: FrontMatter) -> list[tuple[str, str]]:
    previews = [("robots", f"max-image-preview:{size}") for size in front_matter.texts("max-image-preview")]
    return previews + [(crawler, rules) for crawler in CRAWLERS if (rules := front_matter.rules(crawler))]


def _canonicals(front_matter: FrontMatter) -> list[str]:
    # `canonical: true` is a theme's switch, and names no page.
    keys = [key for key in _CANONICAL_KEYS if front_matter.flag(key) is None]
    return [text for text in front_matter.texts(*keys) if text.lower() not in ("none", "null")]


def lead_image(
    candidate: FrontMatterCandidate,
    site_url: str,
    url_of: Callable[[str], str | None],
    key: str | None = None,
) -> str | None:
    """The URL of the image that the front matter names. `key` is tried before the usual keys.

    `url_of` gives the URL of a file below the content folder, if the generator published that file.
    """
    paths = _image_paths(candidate.front_matter, key)
    return next(filter(None, (_url_of(path, candidate, site_url, url_of) for path in paths)), None)


def _image_paths(front_matter: FrontMatter, key: str | None) -> Iterator[str]:
    values = map(front_matter.nested, (key, *_IMAGE_KEYS) if key else _IMAGE_KEYS)
    return filter(None, (_first_path(value) for value in values if value))


def _url_of(
    written: str, candidate: FrontMatterCandidate, site_url: str, url_of: Callable[[str], str | None]
) -> str | None:
    if written.startswith("//") or re.match(r"[a-zA-Z][a-zA-Z+.-]*:", written):
        return absolute_url(written, site_url)
    # Pelican's link syntax, as in `{static}/a.jpg`, names a source file.
    link = re.sub(r"^[{|](?:static|attach|filename)[}|]", "", written)
    for path in (link, decode_path(link)):
        beside = [posixpath.join(posixpath.dirname(source), path) for source in candidate.paths]
        for place in (*beside, path):
            if url := url_of(posixpath.normpath(place).lstrip("/")):
                return url
    # A path from the root may be served by something other than the generator, so it is trusted.
    return url_in_site(written, site_url) if written.startswith("/") else None


def _first_path(value: object) -> str:
    first = as_list(value)[0]
    fields = FrontMatter(first if isinstance(first, Mapping) else {"url": first})
    texts = fields.texts("url", "src", "path", "image")
    # A comma alone may be a part of a URL, as in `w_800,h_600`.
    return unquoted(re.split(r",\s", texts[0])[0]) if texts else ""


def as_date(value: object) -> date | str:
    """A front-matter value as `Article.published` takes it."""
    if not isinstance(value, date) and len(items := as_list(value)) == 1:
        value = items[0]
    return value if isinstance(value, date) else as_text(value)
