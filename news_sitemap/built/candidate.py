"""Describes one built page to the core."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from .. import Article
from ..adapter import Candidate, LeftOut, Verdict
from ..model.candidate import Filing, Sample
from ..model.filters import Rules
from ..pages.headings import own_text
from ..pages.site import DRAFT, LISTING
from ..values.errors import BadValue
from .dates import instant
from .facts import DatedPage, Undated
from .not_news import NotNews
from .site import NEEDS, TO_LIST_IT, BuiltSite


class PageCandidate(Candidate):
    def __init__(
        self, path: str, site: BuiltSite, not_news: NotNews, finish: Callable[[Article], Article] = replace
    ) -> None:
        """`finish` adds to the article what only the site's others can tell. By default it adds nothing."""
        self.source, self._site, self._not_news, self._finish = path, site, not_news, finish
        if day := site.day(path):
            self.days = (day,)

    def may_ask_for_a_tag(self) -> bool:
        return False  # A built page has its tags already.

    @property
    def filing(self) -> Filing:
        """A built page has no front matter, so only a rule for tags or categories needs it to be parsed."""
        options = self._site.options
        rules = (each for each in (options.include, options.exclude) if isinstance(each, Rules))
        return Filing.of(self.described) if any(each.tags or each.categories for each in rules) else Filing()

    def load(self) -> Article | LeftOut:
        return self._finish(self.described) if isinstance(self.described, Article) else self.described

    @cached_property
    def described(self) -> Article | LeftOut:
        if what := self._no_article():
            return LeftOut(Verdict.DRAFT if what == DRAFT else Verdict.UNDATED, f"it is {what}")
        if self.source not in self._site.days:
            return LeftOut(Verdict.UNDATED, NEEDS)
        if isinstance(page := self._site.dated(self.source), BadValue):
            return LeftOut(Verdict.NO_PAGE, str(page), warns=True)
        if isinstance(page, Undated):
            return LeftOut(Verdict.UNDATED, page.reason)
        return self._as_article(page)

    def _no_article(self) -> str:
        what = self._site.no_article(self.source)
        # A story may have the address of a listing or a draft. A feed that lists it is the only sign of that.
        return "" if what in (LISTING, DRAFT) and self.source in self._site.days else what

    def _as_article(self, page: DatedPage) -> Article:
        site, path, facts = self._site, self.source, page.facts
        sign = self._not_news.reason(page)
        # A feed does not tell a tag from a category, so its words count as both.
        terms = [term for entry in site.entries(path) for term in entry.item.categories]
        return Article(
            url=site.files.url(path, site.url),
            title=facts.headline,
            published=page.published,
            language=site.language(page).text or None,
            tags=facts.tags + terms,
            categories=facts.categories + terms,
            updated=site.updated(page),
            image=facts.image,
            source=path,
            page=facts.for_crawlers,
            left_out=list(self._not_news.left_out(page)),
            not_news=sign and f"{sign}; {TO_LIST_IT}",
            site_name=site.names.of_page(facts.name).text,
        )

    @property
    def language_sample(self) -> Sample:
        site, fix = self._site, "correct <html lang> in the theme or in the site's settings"
        [page] = site.dated_pages([self.source])
        fix += ", or give --language" if site.repeats_home_language(page) else ""
        return Sample(own_text(site.files.document(self.source, site.url)), fix)

    @property
    def unused_dates(self) -> Sequence[tuple[date, str]]:
        """Each date that the page or a feed states, but that was not used, with a clause that says so.

        A `<time>` with no `datetime`, JSON-LD about another page, and a link to another host do not count.
        """
        if self._no_article():
            return [(value, f"{where} lists it") for value, where in self._dates_in_feeds().items()]
        if self.source == self._site.home.path:  # The root may redirect to the home page of a language.
            return []
        if self.source not in self._site.days or isinstance(page := self._site.dated(self.source), BadValue):
            return []
        given, instead = self._given_dates(page), ""
        if isinstance(page, DatedPage) and isinstance(chosen := page.published, date):
            nearest = min(given, key=lambda value: abs(instant(value) - instant(chosen)))
            instead = f", but {given.pop(nearest)} gives {chosen.isoformat()}, which counts"
        return [(value, f"{where} gives {value.isoformat()}{instead}") for value, where in given.items()]

    def _given_dates(self, page: DatedPage | Undated) -> dict[date, str]:
        """Every date that the page is given, and what gives it."""
        facts = page.facts
        given = dict.fromkeys(facts.dates + facts.weak_dates, "the page")
        if isinstance(page, Undated):
            if facts.has_broken_json_ld:  # Then only the glance has seen the date.
                given |= dict.fromkeys(self.days, "its JSON-LD")
            given |= dict.fromkeys(facts.doubtful_dates, "the page")
        return given | {value: where for value, where in self._dates_in_feeds().items() if value not in given}

    def _dates_in_feeds(self) -> dict[date, str]:
        entries = reversed(self._site.entries(self.source))
        return {each.any_date: f"the feed {each.file.path}" for each in entries if each.any_date}
