"""Compares an element's children with those that the protocol expects."""

from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from ...pages.xml_stream import Element, local_name
from ...values.protocol import IMAGE_NS, NEWS_NS, SITEMAP_NS

_PREFIXES = {SITEMAP_NS: "", NEWS_NS: "news:", IMAGE_NS: "image:"}
_RETIRED_NEWS = ("keywords", "genres", "access", "stock_tickers", "geo_locations")
_MAX_REMEMBERED = 200
_TAG = attrgetter("tag")


class How(Enum):
    """How a tag differs from what is expected."""

    MISSING = auto()
    EMPTY = auto()
    MISPLACED = auto()
    REPEATED = auto()
    RETIRED = auto()
    IN_OTHER_NAMESPACE = auto()


class OddTag(NamedTuple):
    how: How
    name: str
    namespace: str = ""  # The one that it is in, where that is what is odd.


class Shape(NamedTuple):
    """Each number is a position among the children. None stands for no child."""

    wanted: list[int | None]
    lastmods: list[int]
    images: list[int]
    odd_tags: list[tuple[int | None, OddTag]]


class Expected:
    """The children that one kind of element should have. The arguments map their names to namespaces."""

    def __init__(self, wanted: dict[str, str], retired: dict[str, str], optional: str = "") -> None:
        self._wanted, self._retired, self._optional = wanted, retired, optional
        exact = tuple(f"{{{namespace}}}{name}" for name, namespace in wanted.items())
        self.exact = self._compare(exact)
        self._known: dict[tuple[object, ...], Shape] = {exact: self.exact}

    def shape(self, children: list[Element]) -> Shape:
        # A file repeats a few sequences of tags thousands of times, so each is compared only once.
        tags = tuple(map(_TAG, children))
        if (shape := self._known.get(tags)) is None:
            shape = self._compare(tags)
            if max(len(self._known), len(tags)) < _MAX_REMEMBERED:
                self._known[tags] = shape
        return shape

    def _compare(self, tags: tuple[object, ...]) -> Shape:
        found: dict[str, int] = {}
        odd: dict[OddTag | None, int | None] = {}
        # Tags in the right namespace go first, so that a stray `image:loc` is not taken for `loc`.
        for at in sorted(range(len(tags)), key=lambda at: not self._is_exact(tags[at])):
            tag, name = tags[at], local_name(tags[at])
            if name in self._retired:
                odd.setdefault(OddTag(How.RETIRED, self._shown(name)), at)
            elif name not in self._wanted:
                odd.setdefault(if_misplaced(tag), at)
            elif name not in found:
                found[name] = at
                odd.setdefault(if_in_other_namespace(tag, self._wanted[name]), at)
            elif self._is_exact(tag):
                odd.setdefault(OddTag(How.REPEATED, self._shown(name)), at)
        for name in self._wanted:
            if name not in found and name != self._optional:
                odd[OddTag(How.MISSING, self._shown(name))] = None
        return Shape(
            wanted=[found.get(name) for name in self._wanted],
            lastmods=[at for at, tag in enumerate(tags) if tag == f"{{{SITEMAP_NS}}}lastmod"],
            images=[at for at, tag in enumerate(tags) if local_name(tag) == "image"],
            odd_tags=[(at, tag) for tag, at in odd.items() if tag],
        )

    def _is_exact(self, tag: object) -> bool:
        return _namespace(tag) == self._wanted.get(local_name(tag))

    def _shown(self, name: str) -> str:
        return _PREFIXES[(self._wanted | self._retired)[name]] + name


def if_in_other_namespace(tag: object, wanted: str) -> OddTag | None:
    actual = _namespace(tag)
    return None if actual == wanted else OddTag(How.IN_OTHER_NAMESPACE, local_name(tag), actual)


def if_misplaced(tag: object) -> OddTag | None:
    """Google passes over one of its own tags in the wrong place. Other extensions' tags are not judged."""
    name = local_name(tag)
    is_field = _namespace(tag) == NEWS_NS and name.lower() in ("publication", "publication_date", "title")
    if is_field or name.lower() in ("news", "url", "urlset", "sitemap"):
        return OddTag(How.MISPLACED, name)
    return None


def _namespace(tag: object) -> str:
    return str(tag).rpartition("}")[0][1:]


IN_URL = Expected({"loc": SITEMAP_NS, "news": NEWS_NS}, {}, optional="news")
IN_NEWS = Expected(
    dict.fromkeys(("publication", "publication_date", "title"), NEWS_NS),
    dict.fromkeys(_RETIRED_NEWS, NEWS_NS),
)
IN_PUBLICATION = Expected(dict.fromkeys(("name", "language"), NEWS_NS), {})
IN_IMAGE = Expected(
    {"loc": IMAGE_NS}, dict.fromkeys(("caption", "title", "geo_location", "license"), IMAGE_NS)
)
