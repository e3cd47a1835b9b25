"""Chooses the lead image of a story whose author named none: its page's own, or the first in its text."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from ..model.article import Article, Candidate, Site
from ..pages.files import find_file
from ..pages.our_tags import PageFile
from ..values.errors import BadValue
from ..values.html import parse_html
from ..values.protocol import MAX_URL_LENGTH
from ..values.urls import absolute_url, path_below, path_of

MIN_WIDTH = 200  # In pixels. A smaller picture is an icon, a badge or an author's portrait.
_PICTURES = 'img[src]:not([class*="emoji" i], .wp-smiley)'


class LeadImages:
    def __init__(self, site: Site, candidates: list[Candidate]) -> None:
        self._site, self._candidates = site, candidates

    def of(self, article: Article, page: PageFile | None) -> str | None:
        named = absolute_url(article.image, self._site.url) if article.image else None
        found = filter(self._is_published, self._in_page(article, page) if page else ())
        return next((url for url in chain([named], found) if url and len(url) <= MAX_URL_LENGTH), None)

    def _in_page(self, article: Article, page: PageFile) -> Iterator[str]:
        yield from (url for url in page.head.images() if url not in self._logos)
        if re.search("(?i)<img", article.text_html):
            for picture in parse_html("<body>" + article.text_html).css(_PICTURES):
                if not _is_narrow(picture.attrs.sget("width"), picture.attrs.sget("style")):
                    urls = page.head.resolve([picture.attrs.sget("src")])
                    yield from (url for url in urls if not path_of(url).lower().endswith(".svg"))

    def _is_published(self, url: str) -> bool:
        """A picture on another site cannot be tested, because a build does not use the network."""
        path = path_below(url, self._site.url)
        return path is None or not self._site.folder or bool(find_file(Path(self._site.folder), path))

    @cached_property
    def _logos(self) -> set[str]:
        """Many themes offer the site's logo for every page that has no picture of its own.

        The oldest stories show this best, because they stay the same from one build to the next.
        """
        counts = Counter(url for images in islice(self._oldest_stories(), 3) for url in images)
        home = (
            _images_in(Path(self._site.folder, "index.html"), self._site.url) if self._site.folder else set()
        )
        return home | {url for url, count in counts.items() if count >= 2}

    def _oldest_stories(self) -> Iterator[set[str]]:
        stories = (each for each in self._candidates if each.days and not each.draft and not each.copy_in)
        for candidate in sorted(stories, key=lambda each: (min(each.days), each.source)):
            article = candidate.article
            if isinstance(article, Article) and isinstance(article.page, str | os.PathLike):
                yield _images_in(article.page, absolute_url(article.url, self._site.url) or self._site.url)


def _images_in(file: str | os.PathLike[str], url: str) -> set[str]:
    try:
        return set(PageFile(file, url).head.images())
    except BadValue:
        return set()


def _is_narrow(width: str, style: str) -> bool:
    stated = re.findall(
        r"(?i)(?:^|;)\s*(?:max-)?width\s*:\s*(\d{1,9})(?:\.\d*)?(?:px)?\s*(?=[;!]|$)",
        f"{style};width:{width}",
    )
    return any(int(pixels) < MIN_WIDTH for pixels in stated)
