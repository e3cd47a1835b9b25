"""Chooses the lead image of a story whose author named none: its page's own, or the first in its text."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from ..model.article import Article, Site
from ..model.candidate import Candidate
from ..pages.files import find_file
from ..pages.our_tags import PageFile
from ..values.errors import BadValue
from ..values.html import parse_html
from ..values.protocol import MAX_URL_LENGTH
from ..values.urls import absolute_url, path_below, path_of

MIN_WIDTH = 200  # In pixels. A smaller picture is an icon, a badge or an author's portrait.
_PICTURES = 'img[src]:not([class*="emoji" i], .wp-smiley)'
_WIDTH = r"(?i)(?:^|;)\s*(?:max-)?width\s*:\s*(\d{1,9})(?:\.\d*)?(?:px)?\s*(?=[;!]|$)"


class LeadImages:
    def __init__(self, site: Site, candidates: list[Candidate]) -> None:
        self._site, self._candidates = site, candidates

    def of(self, article: Article, page: PageFile | None) -> str | None:
        named = absolute_url(article.image, self._site.url) if article.image else None
        found = filter(self.is_published, self._in_page(article, page) if page else ())
        return next((url for url in chain([named], found) if url and len(url) <= MAX_URL_LENGTH), None)

    def _in_page(self, article: Article, page: PageFile) -> Iterator[str]:
        yield from (url for url in page.head.images() if url not in self._logos)
        if re.search("(?i)<img", article.text_html):
            for picture in parse_html("<body>" + article.text_html).css(_PICTURES):
                if not _is_narrow(picture.attrs.sget("width"), picture.attrs.sget("style")):
                    urls = page.head.resolve([picture.attrs.sget("src")])
                    yield from (url for url in urls if not path_of(url).lower().endswith(".svg"))

    def is_published(self, url: str) -> bool:
        """A picture on another site cannot be tested, because a build does not use the network."""
        path = path_below(url, self._site.url)
        return path is None or not self._site.folder or bool(find_file(Path(self._site.folder), path))

    @cached_property
    def _logos(self) -> set[str]:
        """Many themes offer the site's logo for every page that has no picture of its own.

        The oldest stories show this best, because they stay the same from one build to the next.
        """
        dated = (each for each in self._candidates if each.days and not each.draft and not each.copy_in)
        articles = (each.article for each in sorted(dated, key=lambda each: (min(each.days), each.source)))
        oldest = islice((each for each in articles if isinstance(each, Article) and each.file), 3)
        counts = Counter(url for each in oldest for url in self._images_in(each.file, each.url))
        at_home = self._images_in(f"{self._site.folder}/index.html", "") if self._site.folder else set()
        return at_home | {url for url, count in counts.items() if count >= 2}

    def _images_in(self, file: str, link: str) -> set[str]:
        try:
            return set(PageFile(file, absolute_url(link, self._site.url) or self._site.url).head.images())
        except BadValue:
            return set()


def _is_narrow(width: str, style: str) -> bool:
    return any(int(pixels) < MIN_WIDTH for pixels in re.findall(_WIDTH, f"{style};width:{width}"))
