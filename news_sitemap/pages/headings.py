"""What a reader sees of a story: its headline, its date and its text."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from ..values.headlines import cuts
from ..values.html import ancestors, is_prose, link_of, visible_text
from ..values.text import letters
from .document import Document

_MAX_HEADINGS = 200
_TITLES = 'h2, h3, h4, [itemprop~="headline"], body :is([class*="title" i], [class*="headline" i], #title)'
_ARTICLE_TEXT = ("p", "pre", "ul", "ol", "blockquote", "table", "h2", "h3")
_AROUND_THE_ARTICLE = frozenset(("ul", "ol", "dl", "a", "aside", "nav"))
_TEXT_HOLDERS = '.md-content__inner, [itemprop~="articleBody"]'
_THEMES_TAGS = ("nav", "header", "footer", "aside", "a", "button", "label", "select", "time", "noscript")
_LINKED_HEADINGS = ":is(h2, h3, h4) a, a:has(h2, h3, h4)"
_IN_A_BYLINE = r"(?i)author|\btags?\b|categor"  # A story's own date has such links beside it.
_INLINE = ("-text", "span", "small", "strong", "b", "em", "i")
_MAX_DATELINE = 120  # A longer paragraph is the story's text, and its `<time>` is that of an event.
_MAX_PARTS = 10


def h1s(document: Document) -> Iterator[tuple[LexborNode, str]]:
    """Each H1 that is shown, with its text. A masthead that links to the home page is left out."""
    return _shown(document, "h1")


def _possible_headlines(document: Document) -> Iterator[str]:
    """The likeliest come first: the H1s, then their parts, then whatever else looks like a title."""
    headings = []
    for heading, text in h1s(document):
        headings.append(heading)
        yield text
    for heading in headings:  # An H1 may hold a label, a subtitle or a date beside the headline.
        yield " ".join(heading.text(deep=False).split())
        yield from map(visible_text, list(heading.iter())[:_MAX_PARTS])
    yield from (text for _, text in _shown(document, _TITLES))


def _heads_a_section(h1: LexborNode) -> bool:
    """Whether the H1 stands inside the story's text, and not above it."""
    if not h1.parent or h1.parent.tag in ("header", "hgroup"):
        return False
    siblings = list(h1.parent.iter())
    before = takewhile(lambda node: node.mem_id != h1.mem_id, siblings)
    follows_text = any(node.tag in _ARTICLE_TEXT and node.text(strip=True) for node in before)
    # Markdown gives an id to the heading of each section.
    return follows_text or sum(node.tag == "h1" and "id" in node.attrs for node in siblings) > 1


def choose_headline(
    document: Document, titles: Sequence[str], site_names: Collection[str], on_home_page: Collection[str]
) -> str:
    """The headline that the reader sees, or an empty string if the page shows none.

    `titles` are those that the feeds and the metadata give, and `on_home_page` are the home page's H1s.
    `site_names` are in the form that `letters` returns.
    """
    shown = []
    for text in _possible_headlines(document):
        if letters(text) and letters(text) not in site_names:
            if text in titles:
                return text
            shown.append(text)
    keys = set(map(letters, titles))
    if nearly := next((text for text in shown if letters(text) in keys), None):
        return nearly
    above_the_text = (
        text
        for h1, text in h1s(document)
        if letters(text) not in site_names and not (titles and (text in on_home_page or _heads_a_section(h1)))
    )
    seen = next(above_the_text, "")
    # No title is a heading word for word, but one may be a heading with labels.
    bare = {key for title in titles for key in without_labels(title)}
    agreed = max((text for text in shown if letters(text) in bare), key=len, default="")
    return seen if letters(agreed) in letters(seen) else agreed


def without_labels(title: str) -> set[str]:
    """The `letters` of the title, and of whatever is left of it once labels are cut from its ends."""
    found = cuts(title)[:_MAX_PARTS]
    starts = [0, *(len(title) - len(cut.after) for cut in found)]
    ends = [*(len(cut.before) for cut in found), len(title)]
    # The longest piece is no label. Otherwise a banner that says "Town" would match "Town: Ferry runs".
    sizes = [len(letters(title[start:end])) for start, end in zip(starts, ends, strict=True)]
    longest = sizes.index(max(sizes))
    return {letters(title[start:end]) for start in starts[: longest + 1] for end in ends[longest:]}


def own_time(document: Document) -> str:
    """The first `<time>` that dates the page itself, and not a teaser, an update or an event."""
    holder, times = times_in_article(document)
    if document.kind == "website":  # Most such pages are listings, whose times date other pages.
        times = [time for time in times if not _dates_a_link(time, document)]
    found = [time.attrs.sget("datetime").strip() for time in times if _is_dateline(time)]
    # A story may show a second time, for its update. With more, a `<main>` is an unmarked list.
    is_a_list = holder == "main" and len(set(found)) > 2
    return found[0] if found and not is_a_list else ""


def times_in_article(document: Document) -> tuple[str, list[LexborNode]]:
    """The name of the element that holds the story, and each `<time>` in it that is not a teaser's."""
    times = document.tree.css("time[datetime]")[:_MAX_HEADINGS]
    if not times or not (holder := _holder_of_article(document)):
        return "", []
    # A listing has an `<article>` for each story, or just one whose heading is a link.
    inner = [node for node in holder.css("article") if node.mem_id != holder.mem_id]
    has_teasers = len(inner) > 1 or any(node.css_first("h1 a, h2 a, h3 a") for node in inner)
    found = []
    for time in times:
        between = list(takewhile(lambda node: node.mem_id != holder.mem_id, ancestors(time)))
        tags = {node.tag for node in between}
        if not ("body" in tags or tags & _AROUND_THE_ARTICLE or (has_teasers and "article" in tags)):
            found.append(time)
    return holder.tag or "", found


def own_text(document: Document) -> str:
    """The story's HTML, without the words that are plainly the theme's. This changes the document."""
    holder = document.tree.css_first(_TEXT_HOLDERS) or _holder_of_article(document)
    (holder or document.tree).strip_tags(list(_THEMES_TAGS))
    # If nothing marks the story, its paragraphs at least leave out the menus and lists around it.
    return "".join(node.html or "" for node in ([holder] if holder else document.tree.css("p")))


def _holder_of_article(document: Document) -> LexborNode | None:
    """The one `<article>`, or else `<main>`, that holds the page's H1."""
    # A teaser's H1 leads to another page of the site. That of a post about a link leads out of the site.
    own = [h1 for h1, _ in h1s(document) if not document.is_neighbour(link_of(h1))]
    for tag in ("article", "main"):
        nearest = (next((node for node in ancestors(h1) if node.tag == tag), None) for h1 in own)
        if holders := {node.mem_id: node for node in nearest if node}:
            return holders.popitem()[1] if len(holders) == 1 else None
    return None


def _dates_a_link(time: LexborNode, document: Document) -> bool:
    """Whether it stands beside a link to another page, or under such a link as a heading."""
    blocks = [time, *takewhile(lambda node: not node.css_first("h1"), ancestors(time))]
    before = (node for node in (blocks[-1].prev, blocks[-1].prev and blocks[-1].prev.prev) if node)
    headings = [link for node in (blocks[-1], *before) for link in node.css(_LINKED_HEADINGS)]
    beside = [node for node in (time.parent or time).iter() if node.tag == "a"]
    beside = [link for link in beside if not re.search(_IN_A_BYLINE, str(link.attributes))]
    return any(document.is_neighbour(link.attrs.sget("href")) for link in headings + beside)


def _is_dateline(time: LexborNode) -> bool:
    parent = time.parent or time
    before = time.prev
    if before and not before.text().strip():
        before = before.prev
    words_before = before.text()[-20:] if before and before.tag in _INLINE else ""
    marks = [words_before, time.attrs.sget("itemprop"), time.attrs.sget("class"), parent.attrs.sget("class")]
    about = " ".join(marks).lower()
    is_update = re.search("updat|modif|lastmod|edited", about) and "publish" not in about
    return not is_update and not (parent.tag == "p" and len(visible_text(parent)) > _MAX_DATELINE)


def top_headings(document: Document, site_names: Collection[str]) -> list[str]:
    """The H1s. Many themes give the H1 to the site's name, and then the first lower heading serves.

    `site_names` are in the form that `letters` returns.
    """

    def texts(selector: str) -> Iterator[str]:
        return (text for _, text in _shown(document, selector) if letters(text) not in site_names)

    lower = ("h2, h3", "article h2, article h3, main h2, main h3")
    return list(texts("h1")) or [text for selector in lower for text in islice(texts(selector), 1)]


def _shown(document: Document, selector: str) -> Iterator[tuple[LexborNode, str]]:
    for node in document.tree.css(selector)[:_MAX_HEADINGS]:
        if node.tag != "h1" and node.css_first("p ~ p"):
            continue  # A class such as `has-title` may be on an element that holds the whole story.
        if is_prose(node) and not document.is_above(link_of(node)) and (text := visible_text(node)):
            yield node, text
