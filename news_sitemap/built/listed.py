"""What only the listed articles together can tell: which are copies, and what the publication is called."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from .. import Article, Site
from ..adapter import LeftOut, Verdict
from ..pages.files import HOME
from ..pages.metadata import Stated
from ..select.planning import judge_alone
from ..values.headlines import cuts, publication_name
from ..values.languages import chinese_code, is_bare_chinese, is_language, language_code
from ..values.text import letters
from .candidate import PageCandidate
from .facts import DatedPage
from .not_news import NotNews
from .site import BuiltSite

# So many of the newest pages have a say in the name, even when they have expired. Otherwise the name would
# change from day to day, with whichever story happened to be fresh.
_NEWEST = 10


class Listed:
    def __init__(self, site: BuiltSite, not_news: NotNews, described: Site, now: datetime) -> None:
        self._site, self._judge = site, judge_alone(described, site.options, now)
        pages = (page for page in site.files.pages if page != HOME)
        self.candidates = {page: PageCandidate(page, site, not_news, self._finish) for page in pages}
        window = site.options.window(now)
        # `newest_first` lacks the pages that look like drafts or listings, but `include` may ask for those.
        dated = filter(None, map(self.candidates.get, dict.fromkeys([*site.newest_first, *site.days])))
        recent = (each.source for each in dated if not window.is_past(each.days))
        listed = (each for each in self._articles(recent) if self._judge(each) is Verdict.LISTED)
        self.paths = [each.source for each in listed if not self._page_it_copies(each)]  # Newest first.
        newest = self._articles(site.newest_first[:_NEWEST])
        news = [each.source for each in newest if self._judge(each) is Verdict.EXPIRED]
        by_language = defaultdict(list)
        for page in site.dated_pages(self.paths + news):
            by_language[self._language_of(page)].append(page)
        self._names = {language: _one_name(site, language, pages) for language, pages in by_language.items()}

    def name(self, page: DatedPage) -> Stated:
        """The name that all the articles in this page's language get."""
        return self._names.get(self._language_of(page)) or self._site.names.of_page(Stated())

    def _language_of(self, page: DatedPage) -> str:
        """The code that its entry gets."""
        site, language = self._site, self._site.language(page).text
        if is_bare_chinese(language):
            return chinese_code(page.facts.headline, (site.options.language, site.home.language))
        return _code(language)

    def _finish(self, article: Article) -> Article:
        [page] = self._site.dated_pages([article.source])
        other = self._page_it_copies(article)
        as_copy = [LeftOut(Verdict.DUPLICATE, f"a copy of {other}")] if other else []
        return replace(article, site_name=self.name(page).text, left_out=[*article.left_out, *as_copy])

    def _page_it_copies(self, article: Article) -> str | None:
        """A site may keep an old copy of itself in a folder, so that `old/news/a/` repeats `news/a/`."""
        steps = article.source.split("/")
        shorter = ("/".join(steps[start:]) for start in reversed(range(1, len(steps))))
        alike = (other for other in self._articles(shorter) if _identity(other) == _identity(article))
        # A page that is left out must not keep another out.
        originals = (other for other in alike if self._judge(other) in (Verdict.LISTED, Verdict.EXPIRED))
        return next((other.source for other in originals), None)

    def _articles(self, paths: Iterable[str]) -> Iterator[Article]:
        described = (self.candidates[path].described for path in paths if path in self.candidates)
        return (each for each in described if isinstance(each, Article))


def _identity(article: Article) -> tuple[object, ...]:
    return letters(article.title), _code(article.language or ""), article.published


def _code(language: str) -> str:
    return language_code(language) if is_language(language) else language


def _one_name(site: BuiltSite, language: str, pages: list[DatedPage]) -> Stated:
    """Google knows a publication by one name in each language, but a theme may vary it from page to page."""
    # A page that states no name of its own, or only its author's where the site has a better one, has no say.
    stating = (page.facts for page in pages if site.names.of_page(page.facts.name) is page.facts.name)
    names = [facts.name._replace(text=_bare_name(facts.name.text, facts.headline)) for facts in stating]
    counts = Counter(name.text for name in names if name.text)
    if not counts:
        return site.names.of_page(Stated())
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
