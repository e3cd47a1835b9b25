"""The rules of `include`, `exclude` and `keep_out`: their checks, and what they match."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from ..values.errors import BadValue
from ..values.text import as_list, did_you_mean, folded, is_scalar, quoted
from .candidate import Candidate

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Each kind of rule, and what one rule of that kind is called.
RULES = {"paths": "path", "categories": "category", "tags": "tag"}
_ACCENT = "[\u0300-\u036f]"
_SPACING = "[-\u2010\u2011_ ]+"
_MAX_PARENT = 200  # In characters. It keeps a term of very many slashes from taking long.
_MIN_LETTERS_FOR_A_SLIP = 6  # Shorter words are too often one letter apart, as `Wire` and `Fire` are.


class Rules(NamedTuple):
    """The value of one option, once it is checked."""

    paths: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    built_paths: tuple[str, ...] = ()  # They match a source's built page too, as the command's flags do.


class FilterRule(NamedTuple):
    kind: str
    text: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"

    @property
    def in_words(self) -> str:
        return f"{RULES[self.kind]} {quoted(self.text)}"


def checked_rules(value: object) -> Rules | None:
    """Returns None if there is no rule, so that an `include` left blank does not empty the sitemap."""
    if isinstance(value, Rules):
        return value if any(value) else None
    kinds = ", ".join(RULES)
    if not isinstance(value, Mapping):
        raise BadValue(f"{quoted(value)} is not a mapping; give any of {kinds}, each a list")
    unknown = (key for key in value if key not in RULES)
    problems = [f"{quoted(key)} is not one of {kinds}{did_you_mean(key, RULES)}" for key in unknown]
    by_kind: dict[str, tuple[str, ...]] = {}
    for kind in RULES:
        items = as_list(given := value.get(kind))
        # `Arts, Culture` could be one rule or two, so it counts in both ways.
        if isinstance(given, str) and "," in given:
            items += filter(None, map(str.strip, given.split(",")))
        if all(is_scalar(item) and not isinstance(item, bool) and str(item).strip() for item in items):
            by_kind[kind] = tuple(str(item).strip() for item in items)
        else:
            problems.append(f"{kind} must be a list of text with no blanks, not {quoted(value[kind])}")
    try:
        Filter(rules := Rules(**by_kind))
    except BadValue as error:
        problems.append(str(error))
    if problems:
        raise BadValue(" | ".join(problems))
    return checked_rules(rules)


def filter_of(option: object) -> "Filter | None":
    """The filter of a checked option, if that has any rule."""
    return Filter(option) if isinstance(option, Rules) else None


class Filter:
    def __init__(self, rules: Rules) -> None:
        """Raises `BadValue` for a path that is no pattern."""
        self.paths = [FilterRule("paths", text) for text in (*rules.paths, *rules.built_paths)]
        self.terms = [FilterRule("categories", text) for text in rules.categories]
        self.terms += [FilterRule("tags", text) for text in rules.tags]
        self._rules = rules
        # The two lists are matched apart, so that a `!` in a flag cannot undo a rule of the site's own.
        self._of_sources = _compile(rules.paths) if rules.paths else None
        self._of_pages = _compile(rules.built_paths) if rules.built_paths else None

    def match(self, candidate: Candidate) -> FilterRule | None:
        """The first rule that matches."""
        return self.match_path(candidate) or self.match_term(candidate)

    def match_path(self, candidate: Candidate) -> FilterRule | None:
        rule = self.match_sources(candidate.paths)
        if rule or not self._of_pages:
            return rule
        return _match_path(self._of_pages, self._rules.built_paths, [candidate.built_path, *candidate.paths])

    def match_sources(self, paths: Sequence[str]) -> FilterRule | None:
        return _match_path(self._of_sources, self._rules.paths, paths) if self._of_sources else None

    def names(self, kind: str, term: str) -> bool:
        """Whether a rule of this kind matches a tag or a category."""
        return bool(_first_to_match(getattr(self._rules, kind), term))

    def match_term(self, candidate: Candidate) -> FilterRule | None:
        """Tags and categories are read only if a rule needs them."""
        for kind, texts in (("categories", self._rules.categories), ("tags", self._rules.tags)):
            for term in terms_of(candidate, kind) if texts else ():
                if text := _first_to_match(texts, term):
                    return FilterRule(kind, text)
        return None


def terms_of(candidate: Candidate, kind: str) -> list[str]:
    return list(map(str, getattr(candidate.filing, kind)))


def _compile(patterns: Sequence[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    for pattern in patterns:
        if re.search(r"\\(?:\w|$)", pattern):
            raise BadValue(f"paths: {quoted(pattern)} has a backslash; separate folders with /")
    # `./a` is a natural way to write `/a`, and gitignore would match nothing with it.
    lines = [re.sub(r"^(!?)\./", r"\1/", normalize("NFC", pattern)) for pattern in patterns]
    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error) as error:
        raise BadValue(f"paths: {quoted(list(patterns))} must be gitignore patterns ({error})") from None


def _match_path(spec: "GitIgnoreSpec", patterns: Sequence[str], paths: Sequence[str]) -> FilterRule | None:
    """The first of the paths that any pattern speaks of decides."""
    for path in paths:
        # macOS may store `é` as two characters, so paths and patterns are both composed.
        result = spec.check_file(normalize("NFC", path))
        if result.include is not None:
            return FilterRule("paths", patterns[result.index or 0]) if result.include else None
    return None


@lru_cache(maxsize=4096)  # A site repeats a few tags in many articles.
def _first_to_match(texts: tuple[str, ...], term: str) -> str:
    levels = list(map(_spelling, _with_parents(term)))
    return next((text for text in texts if any(map(_pattern_of(text).fullmatch, levels))), "")


def _with_parents(term: str) -> list[str]:
    """`Sponsored/Acme` lies below `Sponsored`, so that is one of its parents."""
    return [*(term[: slash.start()].strip() for slash in re.finditer("/", term[:_MAX_PARENT])), term]


@lru_cache(maxsize=4096)
def _pattern_of(text: str) -> re.Pattern[str]:
    """A plain Latin letter matches that letter with any accent. One with an accent matches only itself."""
    pieces = re.split(f"([a-z])(?!{_ACCENT})", _spelling(text))
    # `split` puts each plain letter at an odd place, between the texts around it.
    parts = (f"{piece}{_ACCENT}*+" if at % 2 else re.escape(piece) for at, piece in enumerate(pieces))
    return re.compile("".join(parts))


def _spelling(term: str) -> str:
    """In lower case, with each accent apart from its letter, and a space for hyphens and underscores."""
    return re.sub(" ?/ ?", "/", re.sub(_SPACING, " ", normalize("NFD", folded(term))))


@lru_cache(maxsize=4096)
def just_misses(rule: FilterRule, kind: str, term: str) -> str:
    """The term or its parent, if that is one slip from the rule, or matches it but is of the other kind."""
    for level in _with_parents(term):
        if _is_one_slip(rule.text, level) or (kind != rule.kind and _first_to_match((rule.text,), level)):
            return level
    return ""


def _is_one_slip(text: str, term: str) -> bool:
    """Whether a rule's text is the term with one letter added, dropped, changed or swapped."""
    if sum(map(str.isalpha, normalize("NFC", text))) < _MIN_LETTERS_FOR_A_SLIP:
        return False
    spellings = (_spelling(text), _spelling(term))
    with_accents = (normalize("NFC", each) for each in spellings)
    without_accents = (re.sub(f"(?<=[a-z]){_ACCENT}+", "", each) for each in spellings)
    return _differ_by_a_letter(*with_accents) or _differ_by_a_letter(*without_accents)


def _differ_by_a_letter(one: str, other: str) -> bool:
    while one and one[0] == other[:1]:
        one, other = one[1:], other[1:]
    while one and one[-1] == other[-1:]:
        one, other = one[:-1], other[:-1]
    is_one_change = max(len(one), len(other)) == 1 or (len(one) == 2 and one == other[::-1])
    # `Election 2024` is no slip for `Election 2026`.
    return is_one_change and all(each.isalpha() or each == " " for each in one + other)
