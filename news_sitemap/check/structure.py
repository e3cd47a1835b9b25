"""From a sitemap's elements to its records, with the rules about tags."""

from collections.abc import Iterator
from typing import IO, NamedTuple

from ..protocol import IMAGE_NS, MAX_URLS, NEWS_NS, SITEMAP_NS
from ..text import quoted
from .findings import Finding, Refusal
from .load import Element, elements

Field = tuple[str, int | None]  # Text, and its line.


class Record(NamedTuple):
    """A `url` or a `sitemap`. A tag that is missing or empty has no field."""

    loc: str | None
    line: int | None
    news: dict[str, Field] | None


class _Tags:
    """The children that an element should have, once each, in one namespace."""

    def __init__(self, namespace: str, *names: str, retired: tuple[str, ...] = ()) -> None:
        self.namespace, self.names, self.retired = namespace, names, retired
        self.exact = [f"{{{namespace}}}{name}" for name in names]
        self.prefix = {NEWS_NS: "news:", IMAGE_NS: "image:"}.get(namespace, "")


_NEWS = _Tags(
    NEWS_NS,
    *("publication", "publication_date", "title"),
    retired=("keywords", "genres", "access", "stock_tickers", "geo_locations"),
)
_PUBLICATION = _Tags(NEWS_NS, "name", "language")
_IMAGE = _Tags(IMAGE_NS, "loc", retired=("caption", "title", "geo_location", "license"))
_LOC, _NEWS_TAG, _IMAGE_TAG = f"{{{SITEMAP_NS}}}loc", f"{{{NEWS_NS}}}news", f"{{{IMAGE_NS}}}image"
_CHILD_OF = {"urlset": "url", "sitemapindex": "sitemap"}


class Reader:
    def __init__(self, stream: IO[bytes], file: str) -> None:
        self.file = file
        self.findings: list[Finding] = []
        self._loc: str | None = None
        self._wrong_namespaces: set[tuple[str, str]] = set()
        self._elements = elements(stream)
        root = next(self._elements)
        name = _local_name(root)
        if name not in _CHILD_OF:
            for _ in self._elements:  # Malformed comes first.
                pass
            problem = f"the root element is {quoted(name)}, not urlset or sitemapindex"
            raise Refusal("namespace", problem, root.sourceline)
        self._expect(root, SITEMAP_NS)
        self._child = _CHILD_OF[name]
        self.line = root.sourceline
        self.is_index = name == "sitemapindex"
        self.declares_news = any("sitemap-news" in uri for uri in root.nsmap.values())

    def records(self) -> Iterator[Record]:
        exact = f"{{{SITEMAP_NS}}}{self._child}"
        strays = 0
        for element in self._elements:
            if element.tag != exact:
                self._loc = None
                if _local_name(element) != self._child:
                    if (strays := strays + 1) > MAX_URLS:
                        raise Refusal("too-large", f"it has over {MAX_URLS:,} elements that are not entries")
                    if _is_ours(element):
                        self._misplaced(element)
                    continue
                self._expect(element, SITEMAP_NS)
            yield self._record(element)

    def _record(self, element: Element) -> Record:
        locs, blocks, others = [], [], []
        for child in element:
            tag = child.tag
            if tag == _LOC:
                locs.append(child)
            elif tag == _NEWS_TAG:
                blocks.append(child)
            else:
                others.append(child)
        images, strays = [], []
        for child in others:
            name = _local_name(child)
            if name == "loc" and not locs:
                locs.append(self._expect(child, SITEMAP_NS))
            elif name == "news":
                blocks.append(self._expect(child, NEWS_NS))
            elif child.tag == _IMAGE_TAG:
                images.append(child)
            elif _is_ours(child):
                strays.append(child)

        self._loc = loc = (locs[0].text or "").strip() or None if locs else None
        if not loc:
            self._add("missing-tag", "loc is empty" if locs else "loc is missing", element)
        if len(locs) > 1:
            self._add("repeated-tag", "loc is repeated", locs[1])
        if len(blocks) > 1:
            self._add("repeated-tag", "news:news is repeated", blocks[1])
        for stray in strays[:1]:
            self._misplaced(stray)
        for image in images:
            self._children(image, _IMAGE)
        return Record(
            loc, (locs[0] if locs else element).sourceline, self._news(blocks[0]) if blocks else None
        )

    def _news(self, block: Element) -> dict[str, Field]:
        publication, date, title = self._children(block, _NEWS)
        name, language = (None, None) if publication is None else self._children(publication, _PUBLICATION)
        fields = {}
        for key, element in (
            ("name", name),
            ("language", language),
            ("publication_date", date),
            ("title", title),
        ):
            if element is not None:
                text = _with_markup(element) if len(element) else element.text
                if text and (text := text.strip()):
                    fields[key] = text, element.sourceline
                else:
                    self._add("missing-tag", f"news:{key} is empty", element)
        return fields

    def _children(self, parent: Element, tags: _Tags) -> "list[Element] | list[Element | None]":
        children = parent[:]
        if [child.tag for child in children] == tags.exact:
            return children
        by_name: dict[str, list[Element]] = {}
        for child in children:
            by_name.setdefault(_local_name(child), []).append(child)
        found = {}
        for name, (first, *repeats) in by_name.items():
            if name in tags.retired:
                self._add("retired-tag", f"Google no longer reads {tags.prefix}{name}", first)
            elif name in tags.names:
                found[name] = self._expect(first, tags.namespace)
                if repeats:
                    self._add("repeated-tag", f"{tags.prefix}{name} is repeated", repeats[0])
        for name in tags.names:
            if name not in found:
                self._add("missing-tag", f"{tags.prefix}{name} is missing", parent)
        return [found.get(name) for name in tags.names]

    def _misplaced(self, element: Element) -> None:
        """Google would pass over it, and over whatever it holds."""
        problem = f"{quoted(_local_name(element))} is misplaced or misspelt, so it does not count"
        self._add("missing-tag", problem, element)

    def _expect(self, element: Element, namespace: str) -> Element:
        """A wrong namespace is reported once, and then read as if right, so that other faults show too."""
        actual = str(element.tag).rpartition("}")[0][1:]
        if actual != namespace and (actual, namespace) not in self._wrong_namespaces:
            self._wrong_namespaces.add((actual, namespace))
            where = f"the namespace {quoted(actual)}" if actual else "no namespace"
            self._add("namespace", f"{_local_name(element)} is in {where}", element)
        return element

    def _add(self, rule: str, problem: str, element: Element) -> None:
        self.findings.append(Finding(rule, problem, self.file, element.sourceline, self._loc))


def _local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _is_ours(element: Element) -> bool:
    """Other extensions' tags, such as a video's, are their own affair."""
    in_news = str(element.tag).startswith(f"{{{NEWS_NS}}}") and _local_name(element) not in _NEWS.retired
    return in_news or _local_name(element).lower() in ("news", "url", "urlset", "sitemap")


def _with_markup(element: Element) -> str:
    """Child elements stay visible, as the markup that they are."""
    inner = (
        f"<{_local_name(child)}>{''.join(map(str, child.itertext()))}{child.tail or ''}" for child in element
    )
    return (element.text or "") + "".join(inner)
