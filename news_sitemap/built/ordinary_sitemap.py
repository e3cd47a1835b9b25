"""Which pages a site leaves out of its own `sitemap.xml`, and how far that file can be trusted."""

from datetime import date, timedelta
from functools import cached_property

from ..values.dates import is_bare_date, without_time
from ..values.urls import absolute_url
from .address import SITEMAP, sitemap_urls
from .dates import instant
from .site import BuiltSite

_FEW_HIDDEN = 5


class OrdinarySitemap:
    """One such file. Its URLs are matched to the site's pages only if it seems to leave out a fresh one."""

    def __init__(self, name: str, site: BuiltSite, now: float) -> None:
        self.name, self._site, self._now = name, site, now
        self._urls = set(sitemap_urls(name, site.files))

    def leaves_out(self, path: str) -> bool:
        if self._site.files.url(path, self._site.url) in self._urls:
            return False
        return path not in self._pages and not self._is_capped

    def has_later_than(self, published: date) -> bool:
        """Whether it lists a later story, which shows that it was written after this one came out."""
        if is_bare_date(published) or is_bare_date(self.latest):
            return without_time(self.latest) > without_time(published)
        return instant(self.latest) > instant(published)

    @cached_property
    def latest(self) -> date:
        """The date of its latest story. One that is dated ahead does not tell when the file was written."""
        site, latest = self._site, date.min
        for path in filter(self._pages.__contains__, self._covered):
            # In another zone, the day before may still hold a later time.
            if without_time(latest) - (site.day(path) or date.max) > timedelta(1):
                break
            for page in site.dated_pages([path]):
                if isinstance(page.published, date) and instant(page.published) <= self._now:
                    latest = max(latest, page.published, key=instant)
        return latest

    @cached_property
    def _pages(self) -> set[str]:
        urls = filter(None, (absolute_url(url, self._site.url) for url in self._urls))
        return set(filter(None, map(self._site.path_at, urls)))

    @cached_property
    def _covered(self) -> list[str]:
        """The dated pages that it could be expected to list, with the newest first."""
        return [path for path in self._site.newest_first if nearest_sitemap(path, self._site) == self.name]

    @cached_property
    def _is_capped(self) -> bool:
        """A file that lacks many stories, or lists no page at all, does not mean to hide any."""
        missing = sum(path not in self._pages for path in self._covered)
        return not self._pages or missing > max(_FEW_HIDDEN, len(self._covered) / 4)


def nearest_sitemap(path: str, site: BuiltSite) -> str | None:
    """A language's folder may have a `sitemap.xml` of its own."""
    steps = path.split("/")
    above = ("/".join([*steps[:count], SITEMAP]) for count in reversed(range(len(steps))))
    return next((each for each in above if each in site.files and each != site.options.filename), None)
