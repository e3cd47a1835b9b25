"""Tells the time of a build or of a checkout, which generators give to undated pages, from a story's own."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from itertools import islice

from ..pages.feeds import read_feed_date
from ..pages.files import Files
from ..pages.site import Feeds
from ..values.errors import BadValue
from .dates import instant, within_a_day
from .facts import Facts

_STAMPED_PAGES, _STAMP_SECONDS = 3, 10
_BUILD_SECONDS = 60
_CHECKOUT_SECONDS = 600  # An update this close to the file's own time is a build or a checkout.


class BuildTimes:
    """Each public method says whether a page's date is such a time."""

    def __init__(self, files: Files, feeds: Feeds, facts: Callable[[str], Facts | BadValue]) -> None:
        self._files, self._feeds, self._facts = files, feeds, facts

    def is_in_feed(self, path: str, value: date | None) -> bool:
        """Feeds give that time to each page that has no date, so several such pages share it within seconds.

        An editor may choose one full minute for several stories, though.
        """
        if not isinstance(value, datetime) or not value.second or self._states(path, value):
            return False
        second = int(instant(value))
        for start in range(second - _STAMP_SECONDS, second + 1):
            seconds = range(start, start + _STAMP_SECONDS + 1)
            pages = (other for each in seconds for other in self._by_second.get(each, ()))
            undated = (other for other in pages if not self._states(other, value))
            if len(list(islice(undated, _STAMPED_PAGES))) == _STAMPED_PAGES:
                return True
        return False

    @cached_property
    def _by_second(self) -> dict[int, list[str]]:
        """The pages, by the instant that the first feed to date them gives."""
        pages: dict[int, list[str]] = {}
        for path, entries in self._feeds.entries.items():
            if value := next(filter(None, (entry.any_date for entry in entries)), None):
                pages.setdefault(int(instant(value)), []).append(path)
        return pages

    def _states(self, path: str, value: date) -> bool:
        """Whether the page states a date of publication, or at least shows this day."""
        if isinstance(facts := self._facts(path), BadValue):
            return False
        return bool(facts.dates) or any(within_a_day(each, value) for each in facts.weak_dates)

    def is_jekylls(self, path: str, facts: Facts) -> bool:
        """Jekyll gives the time of the build to a document that has no date, and to its feed too.

        With no feed, only the file's own time shows that, and copying the folder loses it.
        """
        feeds = [file.feed for file in self._feeds.all]
        # Some themes, such as Minimal Mistakes, name Jekyll only in the feed.
        generators = " ".join([facts.generator, *(feed.generator for feed in feeds)])
        if "jekyll" not in generators.lower() or not facts.dates:
            return False
        with suppress(BadValue):
            if any(read_feed_date(feed.updated) == facts.dates[0] for feed in feeds):
                return True
        return self._was_just_before(facts.dates[0], path, _BUILD_SECONDS)

    def is_of_update(self, path: str, facts: Facts, updated: date) -> bool:
        """Unless the author gives one, Hexo's time of update is that of the source file."""
        return "hexo" in facts.generator or self._was_just_before(updated, path, _CHECKOUT_SECONDS)

    def _was_just_before(self, value: date, path: str, seconds: int) -> bool:
        return -1 < self._files.written_at(path) - instant(value) <= seconds
