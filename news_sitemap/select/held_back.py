"""What an editor holds back: out of the sitemap, out of Google News, or from all readers.

A translation follows its original, unless it says otherwise itself. An original never follows.
"""

import os
import re
from collections.abc import Iterator
from itertools import pairwise

from ..model.article import Article, LeftOut, Verdict
from ..model.candidate import Candidate, Filing
from ..model.filters import Filter, filter_of
from ..model.options import Options
from ..model.plan import KeptOut
from ..pages.document import Document, Page
from ..pages.files import read_bytes
from ..pages.our_tags import PageFile
from ..pages.robots_meta import says_index, says_noindex
from ..values.dates import Window
from ..values.errors import BadValue
from ..values.text import folded
from ..values.urls import same_page

_UNSHOWN = r"<[^<>]*>|\]\([^()]*\)|&#?\w+;"  # In a source: a tag, the address of a link, or an entity.


class KeepOut:
    """Which pages are kept out of Google News.

    This needs no address and no sitemap, so that no setting can take the tag off a retracted story.
    """

    def __init__(self, options: Options, window: Window) -> None:
        self.filter, self._window = filter_of(options.keep_out), window

    def worth_asking(self, candidates: list[Candidate]) -> list[Candidate]:
        """Those that could be kept out. Only the option `keep_out` needs the whole archive to be read."""
        if self.filter:
            return candidates
        return [each for each in candidates if each.translation_of or self._may_have_rules(each)]

    def _may_have_rules(self, candidate: Candidate) -> bool:
        """A quick test may be wrong, so a story that could be fresh is always read in full."""
        return not self._window.is_past(candidate.days) or candidate.may_ask_for_a_tag()

    def rules_of(self, candidate: Candidate) -> str:
        """Its own rules for `googlebot-news`. An adapter may give some that only loading shows."""
        if not self._may_have_rules(candidate):
            return ""
        return candidate.filing.news_rules or Filing.of(candidate.article).news_rules

    def why(self, candidate: Candidate) -> str:
        """The rule that keeps its page out, or an empty string."""
        if rules := self.rules_of(candidate):
            if says_noindex(rules):
                return f"googlebot-news: {rules}"
            if says_index(rules):
                return ""
        if self.filter and (rule := self.filter.match(candidate)):
            return f"keep_out.{rule}"
        if (original := candidate.translation_of) and (why := self.why(original)):
            return _following(original, why)
        return ""

    def pages(self, candidates: list[Candidate]) -> Iterator[KeptOut]:
        for candidate in candidates:
            if why := self.why(candidate):
                for file in candidate.page_files:
                    yield KeptOut(candidate.source, os.path.normpath(file), why, bool(candidate.draft))


def why_unwanted(candidate: Candidate, include: Filter | None, exclude: Filter | None) -> LeftOut | None:
    """Why the editors do not want it in the sitemap. This does not need the article to be loaded."""
    if candidate.filing.opts_in:
        return None
    original = candidate.translation_of
    if original and original.filing.opts_in:
        original = None  # It is wanted, whatever its other keys and its tags say.
    if words := candidate.filing.opt_out_words:
        return LeftOut(Verdict.OPTED_OUT, words)
    if original and (words := original.filing.opt_out_words):
        return LeftOut(Verdict.OPTED_OUT, _following(original, words))
    if exclude and (rule := exclude.match(candidate)):
        return LeftOut(Verdict.FILTERED, f"exclude.{rule}")
    # A path is not followed, because a rule may name one language's folder.
    if original and exclude and (rule := exclude.match_term(original)):
        return LeftOut(Verdict.FILTERED, _following(original, f"exclude.{rule}"))
    if include and not include.match(candidate):
        return LeftOut(Verdict.FILTERED, "it matches no rule of include")
    return None


def _following(original: Candidate, why: str) -> str:
    return f"it translates {original.source}, which has {why}"


def page_of(article: Article, url: str, file: PageFile | None = None) -> Page | None:
    """None if the article names no page. `file` is that page, if it is open already. Raises `BadValue`."""
    if isinstance(article.page, Page):
        return article.page
    return (file or PageFile(article.file, url)).page() if article.file else None


def has_password(article: Article) -> bool:
    return any(reason.verdict is Verdict.PROTECTED for reason in article.left_out)


def is_public(candidate: Candidate, article: Article, url: str) -> bool:
    """Whether anybody can read the story in its built page, whatever its front matter asks for."""
    if has_password(article):
        return _shows_its_text(article.file, candidate, article)
    try:
        page = page_of(article, url)
    except BadValue:
        return os.path.isfile(article.file)
    # A plugin may have put a redirect in the place of a story that is not built.
    return page is not None and all(same_page(target, url) for target in page.redirects)


def leak_of(candidate: Candidate, article: Article) -> str:
    """How anybody can read a story that has a password, or an empty string."""
    if _shows_its_text(article.file, candidate, article):
        return "its page is not encrypted, so anybody can read it"
    listings = candidate.holding.listing_files
    listing = next((file for file in listings if _shows_its_text(file, candidate, article)), "")
    return listing and f"its text is not encrypted in {listing}, so anybody can read it; shorten its excerpt"


def _shows_its_text(file: str, candidate: Candidate, article: Article) -> bool:
    """Any plugin may have encrypted the page, so this looks for the story's words, and not for a mark.

    A theme shows a few of the same words by chance, so half of the story's pairs of words must be there.
    """
    try:
        tree = Document(read_bytes(file), "").tree
    except BadValue:
        return False
    lines = re.sub(_UNSHOWN, " ", candidate.holding.text).splitlines()
    written = set().union(*map(_phrases, lines)) - _phrases(article.title)
    words = _words(tree.text(separator=" "))
    shown = written & {*pairwise(words), *zip(words)}
    return bool(written) and len(shown) * 2 >= len(written)


def _phrases(line: str) -> set[tuple[str, ...]]:
    """Each pair of words that follow one another, or the word itself if there is only one."""
    words = _words(line)
    return set(pairwise(words)) or set(zip(words))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))
