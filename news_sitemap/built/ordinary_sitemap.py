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

    def leaves_out(self, source: str) -> bool:
        if self._site.files.url(source, self._site.url) in self._urls:
            return False
        return source not in self._pages and not self._is_capped

    def has_later_than(self, published: date) -> bool:
        """Whether it lists a later story, which shows that it was written after this one came out."""
        if is_bare_date(published) or is_bare_date(self.latest):
            return without_time(self.latest) > without_time(published)
        return instant(self.latest) > instant(published)

    @cached_property
    def latest(self) -> date:
        """The date of its latest story. One that is dated ahead does not tell when the file was written."""
        site, latest = self._site, date.min
        for source in filter(self._pages.__contains__, self._covered):
            # In another zone, the day before may still hold a later time.
            if without_time(latest) - (site.day(source) or date.max) > timedelta(1):
                break
            for page in site.dated_pages([source]):
                if isinstance(page.published, date) and instant(page.published) <= self._now:
                    latest = max(latest, page.published, key=instant)
        return latest

    @cached_property
    def _pages(self) -> set[str]:
        urls = filter(None, (absolute_url(url, self._site.url) for url in self._urls))
        return set(filter(None, map(self._site.source_at, urls)))

    @cached_property
    def _covered(self) -> list[str]:
        """The dated pages that it could be expected to list, with the newest first."""
        return [source for source in self._site.newest_first if _nearest(source, self._site) == self.name]

    @cached_property
    def _is_capped(self) -> bool:
        """A file that lacks many stories, or lists no page at all, does not mean to hide any."""
        missing = sum(source not in self._pages for source in self._covered)
        return not self._pages or missing > max(_FEW_HIDDEN, len(self._covered) / 4)


class OrdinarySitemaps:
    """A language's folder may have a `sitemap.xml` of its own. Each is read once, when it is first needed."""

    def __init__(self, site: BuiltSite, now: float) -> None:
        self._site, self._now = site, now
        self._by_name: dict[str, OrdinarySitemap] = {}

    def leaving_out(self, source: str) -> OrdinarySitemap | None:
        """The file nearest to the page, if that leaves it out."""
        if not (name := _nearest(source, self._site)):
            return None
        if name not in self._by_name:
            self._by_name[name] = OrdinarySitemap(name, self._site, self._now)
        return self._by_name[name] if self._by_name[name].leaves_out(source) else None


def _nearest(source: str, site: BuiltSite) -> str | None:
    steps = source.split("/")
    above = ("/".join([*steps[:count], SITEMAP]) for count in reversed(range(len(steps))))
    return next((each for each in above if each in site.files and each != site.options.filename), None)
