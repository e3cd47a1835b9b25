"""What only the listed articles together can tell: which are copies, and what the publication is called."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime

from .. import Article, Plan, Site, plan
from ..adapter import Candidate, LeftOut, Verdict
from ..pages.metadata import Stated
from ..values.dates import Window
from ..values.headlines import cuts, publication_name
from ..values.languages import chinese_code, is_bare_chinese, is_language, language_code
from ..values.text import letters
from .candidate import PageCandidate
from .site import BuiltSite, DatedPage

# So many of the newest pages have a say in the name, even when they have expired. Otherwise the name would
# change from day to day, with whichever story happened to be fresh.
_NEWEST = 10


class Listed:
    def __init__(
        self, site: BuiltSite, candidates: Mapping[str, PageCandidate], described: Site, now: datetime
    ) -> None:
        """The keys of `candidates` are their sources."""
        self._site, self._candidates, self._described, self._now = site, candidates, described, now
        self._articles, expired = self._would_be_listed()
        # The newest comes first.
        self.sources = [source for source, each in self._articles.items() if not self._page_it_copies(each)]
        news = [source for source in site.newest_first[:_NEWEST] if source in expired]
        by_language = defaultdict(list)
        for page in site.dated_pages(self.sources + news):
            by_language[self._language_of(page)].append(page)
        self._names = {language: _one_name(site, language, pages) for language, pages in by_language.items()}

    def name(self, page: DatedPage) -> Stated:
        """The name that all the articles in this page's language get."""
        return self._names.get(self._language_of(page)) or self._site.name(Stated())

    def _language_of(self, page: DatedPage) -> str:
        """The code that its entry gets."""
        site, language = self._site, self._site.language(page).text
        if is_bare_chinese(language):
            return chinese_code(page.facts.headline, (site.options.language, site.home.language))
        return _code(language)

    def articles(self) -> Iterator[Article | Candidate]:
        """Every page, as the core should see it."""
        for source, candidate in self._candidates.items():
            if article := self._articles.get(source):
                [page] = self._site.dated_pages([source])
                yield self._unless_a_copy(replace(article, site_name=self.name(page).text))
            else:
                yield _NotListed(candidate, self._unless_a_copy)

    def _unless_a_copy(self, article: Article) -> Article:
        if not (other := self._page_it_copies(article)):
            return article
        return replace(
            article, left_out=[*article.left_out, LeftOut(Verdict.DUPLICATE, f"a copy of {other}")]
        )

    def _page_it_copies(self, article: Article) -> str | None:
        """A site may keep an old copy of itself in a folder, so that `old/news/a/` repeats `news/a/`."""
        steps = article.source.split("/")
        shorter = ("/".join(steps[start:]) for start in reversed(range(1, len(steps))))
        for other in _articles(self._candidates, filter(self._candidates.__contains__, shorter)):
            is_alike = _identity(other) == _identity(article)
            if is_alike and (other.source in self._articles or self._trial([other]).entries):
                return other.source
        return None

    def _would_be_listed(self) -> tuple[dict[str, Article], set[str | None]]:
        """The listed articles, and the sources among the newest that are left out only for their age."""
        site = self._site
        first_day = Window(self._now.timestamp(), site.options.max_age_hours).first_day
        recent = [source for source in site.newest_first if (site.day(source) or first_day) >= first_day]
        articles = list(_articles(self._candidates, dict.fromkeys(recent + site.newest_first[:_NEWEST])))
        trial = self._trial(articles)
        listed = {each.source for each in trial.verdicts if each.verdict is Verdict.LISTED}
        expired = {site.source_at(entry.loc) for entry in trial.entries if not entry.news}
        return {each.source: each for each in articles if each.source in listed}, expired

    def _trial(self, articles: list[Article]) -> Plan:
        """Asks the core which of them it would take, since a page that is left out must not affect others."""
        options = replace(self._site.options, keep_expired="always", images=False)
        return plan(articles, replace(self._described, name="Any name"), options, now=self._now)


class _NotListed(Candidate):
    """Such a page may still be kept as a plain URL. It is tested for being a copy only if it is loaded."""

    news_sitemap = None

    def __init__(self, page: PageCandidate, unless_a_copy: Callable[[Article], Article]) -> None:
        self.source, self.days, self._page, self._unless_a_copy = page.source, page.days, page, unless_a_copy

    def load(self) -> Article | LeftOut:
        described = self._page.described
        return self._unless_a_copy(described) if isinstance(described, Article) else described

    @property
    def unused_dates(self) -> Sequence[tuple[date, str]]:
        return self._page.unused_dates


def _articles(candidates: Mapping[str, PageCandidate], sources: Iterable[str]) -> Iterator[Article]:
    described = (candidates[source].described for source in sources)
    return (each for each in described if isinstance(each, Article))


def _identity(article: Article) -> tuple[object, ...]:
    return letters(article.title), _code(article.language or ""), article.published


def _code(language: str) -> str:
    return language_code(language) if is_language(language) else language


def _one_name(site: BuiltSite, language: str, pages: list[DatedPage]) -> Stated:
    """Google knows a publication by one name in each language, but a theme may vary it from page to page."""
    # A page that states no name of its own, or only its author's where the site has a better one, has no say.
    stating = (page.facts for page in pages if site.name(page.facts.name) is page.facts.name)
    names = [facts.name._replace(text=_bare_name(facts.name.text, facts.headline)) for facts in stating]
    counts = Counter(name.text for name in names if name.text)
    if not counts:
        return site.name(Stated())
    home = site.home
    is_of_the_home_page = language == _code(site.options.language or home.language)
    if len(counts) > 1 and is_of_the_home_page and home.name.text and not home.name.is_author:
        return home.name
    [(commonest, _)] = counts.most_common(1)
    return next(name for name in names if name.text == commonest)


def _bare_name(name: str, headline: str) -> str:
    """Some themes give the page's title as the site's name, as in "Flood - Gazette", or as "Flood"."""
    if letters(name) == letters(headline):
        return ""
    for cut in cuts(name):
        for side, rest in ((cut.before, cut.after), (cut.after, cut.before)):
            if letters(side) == letters(headline):
                return publication_name(rest)
    return publication_name(name)
