"""Translates Pelican's articles into the core's candidates."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import cached_property
from operator import attrgetter
from typing import Any
from zoneinfo import ZoneInfo

from news_sitemap import Article, Author, Options, Verdict
from news_sitemap.adapter import BadValue, Candidate, LeftOut, page_address, read_date
from news_sitemap.adapter.front_matter import FrontMatter, FrontMatterCandidate, as_date, may_have_news_rule
from news_sitemap.model.candidate import Filing, Holding
from news_sitemap.values.dates import Window

from . import dates
from .edition import Edition, homes
from .sources import Header, source_body

_NO_DRAFTS = 'set DRAFT_SAVE_AS and DRAFT_LANG_SAVE_AS to ""'
_SCHEDULED = LeftOut(Verdict.DRAFT, "scheduled: WITH_FUTURE_DATES holds it until its date")


def candidates(editions: list[Edition], options: Options) -> tuple[list[Candidate], list["PelicanPage"]]:
    """The articles, and the pages."""
    home_of = homes(editions)
    articles: list[PelicanArticle] = []
    pages: list[PelicanPage] = []
    for edition in editions:
        articles += (PelicanArticle(content, edition, options) for content in edition.published())
        for content in edition.unpublished():
            articles.append(article := PelicanArticle(content, edition, options))
            article.draft = _why_unpublished(content, edition)
            article.is_scheduled = article.draft is _SCHEDULED
        for content in edition.pages():
            pages.append(page := PelicanPage(content, edition, options))
            page.draft = LeftOut(Verdict.DRAFT, "Status: draft") if content.status == "draft" else None
    for article in articles if home_of else ():
        if home_of[article.content.source_path] is not article.edition:
            article.copy_in = article.edition.language
    _link_translations(articles, editions[0].settings["ARTICLE_TRANSLATION_ID"])
    _link_translations(pages, editions[0].settings["PAGE_TRANSLATION_ID"])
    skipped = {(each.generator.path, source) for each in editions for source in each.skipped()}
    return [*articles, *(SkippedSource(folder, source) for folder, source in sorted(skipped))], pages


def _link_translations(sources: Sequence["PelicanArticle"], setting: str | Iterable[str] | None) -> None:
    """Links the sources that agree in the attributes which the setting names, as Pelican does.

    Pelican keeps drafts apart. Here they count, because a story that is retracted may also be unpublished.
    """
    if not setting or not any(map(_may_be_translation, sources)):
        return
    identity, stories = attrgetter(*([setting] if isinstance(setting, str) else setting)), defaultdict(list)
    for source in sources:
        stories[str(identity(source.content))].append(source)
    for versions in stories.values():
        unmarked = [each for each in versions if not _is_marked(each.content)] or versions
        # Only the main site tells, because a subsite gives its own language to a source that states none.
        in_main = (each for each in unmarked if each.edition.is_main)
        originals = [it for it in in_main if str(it.content.lang).lower() == it.edition.language] or unmarked
        # Of several originals, a published one wins over a draft. Pelican itself warns if two are published.
        original = min(originals, key=lambda each: (bool(each.draft), each.source))
        files = {each.content.source_path for each in originals}
        for version in versions:
            version.translation_of = None if version.content.source_path in files else original


def _may_be_translation(source: "PelicanArticle") -> bool:
    return not (source.edition.is_main and source.content.in_default_lang) or _is_marked(source.content)


def _is_marked(content: Any) -> bool:
    """Pelican takes any value of `Translation` but `false` for a yes."""
    return "translation" in content.metadata and str(content.metadata["translation"]).lower() != "false"


def _why_unpublished(content: Any, edition: Edition) -> LeftOut:
    if str(content.metadata.get("status")).lower() == content.status:
        return LeftOut(Verdict.DRAFT, f"Status: {content.status}")
    if edition.settings["WITH_FUTURE_DATES"]:
        return LeftOut(Verdict.DRAFT, f"a plugin set its status to {content.status}")
    if content.date.timestamp() > time.time():
        return _SCHEDULED
    detail = "it is due, but Pelican's cache still holds it as scheduled; build with --ignore-cache"
    return LeftOut(Verdict.DRAFT, detail, warns=True)


class PelicanArticle(FrontMatterCandidate):
    def __init__(self, content: Any, edition: Edition, options: Options) -> None:
        self.content, self.edition, self._options = content, edition, options
        self.source = content.relative_source_path
        # `content.date` would not do: its zone can be an old cache's, and a plugin can take it from git.
        if not dates.may_be_default(content):
            self.days = dates.possible_days(content.metadata.get("date"), edition.today, options.date_format)

    def may_ask_for_a_tag(self) -> bool:
        # If Pelican's reader stops part of the way through a header, the rest of it ends up in the text.
        return may_have_news_rule(self.content.metadata, self.content._content or "")

    def read_front_matter(self) -> FrontMatter:
        metadata, file = self.content.metadata, self.content.source_path
        in_yaml = self.edition.header_of(file).lost_keys() if metadata.get("reader") == "markdown" else {}
        if not in_yaml:
            return FrontMatter(metadata)
        # Pelican's own value stands, but it cannot have read a list.
        lost = {k: v for k, v in in_yaml.items() if not metadata.get(str(k).lower()) or isinstance(v, list)}
        is_draft = str(FrontMatter(lost).get("status")).lower() in ("draft", "hidden")
        return FrontMatter(metadata, lost, {"draft": True} if is_draft else {})

    def load(self) -> Article | LeftOut:
        content, edition, options = self.content, self.edition, self._options
        published: date | str | None = self._authors_date("date")
        value = content.metadata.get("date")
        if published is None:
            if value is None or dates.may_be_default(content):
                return self.undated("it has no Date of its own; DEFAULT_DATE and file times do not count")
            published = as_date(value)  # It comes from the file's name, or from a plugin.
        zone = content.metadata.get("timezone")
        pictures = {"text_html": content._content or ""}
        if options.images or options.structured_data:
            text_html = content.get_content(edition.settings["SITEURL"])
            pictures = self.pictures(edition.url, edition.static_url, options.image_key, text_html)
        return self.describe(
            title_html=content.title,
            published=published,
            updated=self._authors_date("modified"),
            # A source that only a subsite has is in that subsite's language.
            language=None if edition.is_main else edition.language,
            authors=self._authors() if options.structured_data else (),
            site_name=edition.name,
            timezone=ZoneInfo(zone) if zone else edition.zone,
            **self._place(),
            **pictures,
        )

    @property
    def holding(self) -> Holding:
        holding = self._holding_of_draft() if self.content.status == "draft" else self._holding_of_published()
        return holding._replace(text=source_body(self.content.source_path))

    def _holding_of_draft(self) -> Holding:
        content, edition = self.content, self.edition
        if edition.page_left_behind(content):
            fix = "set DELETE_OUTPUT_DIRECTORY = True, or delete that page and any copy of it"
            return Holding(fix, is_leak=True)
        # Pelican publishes its own drafts too, under `drafts/`, and many sites want that for previews.
        if hasattr(content, "override_save_as"):
            is_leak = not edition.is_among_drafts(content)
            fix = "remove Save_as until it is due, so that DRAFT_SAVE_AS applies, and delete that page"
            return Holding(fix if is_leak or self.is_scheduled else "", is_leak)
        is_at_own_address = edition.usual_file(content, "draft") == edition.usual_file(content, "published")
        fix = f"{_NO_DRAFTS}, and delete that page"
        return Holding(fix if self.is_scheduled or is_at_own_address else "")

    def _holding_of_published(self) -> Holding:
        """Pelican does not know the key `draft`, and a hidden story is meant to be public."""
        is_marked = bool(self.front_matter.flag("draft"))
        unread = "" if "status" in self.content.metadata else str(self.front_matter.get("status") or "")
        first = "move its status to the top of its header" if unread else "give it Status: draft"
        then = "remove Save_as" if hasattr(self.content, "override_save_as") else _NO_DRAFTS
        fix = f"{first}, and {then}; then delete that page" if is_marked or self.draft else ""
        return Holding(fix, is_leak=is_marked and unread.lower() != "hidden")

    @property
    def page_files(self) -> Sequence[str]:
        edition = self.edition
        _, file = edition.address(self.content)
        is_its_own = edition.overriding_sources.get(file, self.source) == self.source
        files = [file if is_its_own else "", edition.page_left_behind(self.content)]
        return [f"{edition.folder}/{file}" for file in files if file]

    def _authors_date(self, key: str) -> str | None:
        if (value := self.content.metadata.get(key)) is None:
            return None
        text = dates.authors_text(value, self.edition.header_of(self.content.source_path).date_texts(key))
        figures = None if self._options.date_format else dates.figures_in(text)
        # On a site that writes the month first, Pelican's reading is right, so it replaces the figures.
        if text and figures and figures["separator"] in self.edition.month_first_separators:
            return text.replace(figures[0], f"{value:%Y-%m-%d}")
        return text

    def _place(self) -> dict[str, Any]:
        """The fields of `Article` that say where it can be read, or why its URL does not lead there."""
        edition = self.edition
        link, file = edition.address(self.content)
        file = edition.page_left_behind(self.content) or file
        # Nothing links to a draft, so only its file tells where it can be read.
        url, served = page_address("" if self.draft else link, file, edition.url)
        if served is None:
            reason = LeftOut(Verdict.CANONICAL_ELSEWHERE, f"{url} is on another site")
        elif not file:
            reason = LeftOut(Verdict.NO_PAGE, "its Save_as is empty, so Pelican wrote no page for it")
        elif file not in served:
            owner = next(filter(None, map(edition.sources_by_file.get, served)), None)
            problem = f"the page at {url} was built from {owner}" if owner else f"{url} does not lead to it"
            fix = "make Url and Save_as, or ARTICLE_URL and ARTICLE_SAVE_AS, name the same place"
            verdict = Verdict.DUPLICATE if owner else Verdict.NO_PAGE
            reason = LeftOut(verdict, f"its page was written to {file}, but {problem}; {fix}", warns=True)
        elif (owner := edition.overriding_sources.get(file, self.source)) != self.source:
            return {"url": url, "page_source": owner}
        else:
            return {"url": url, "page": f"{edition.folder}/{file}"}
        return {"url": url, "left_out": [reason]}

    def _authors(self) -> list[Author]:
        edition, found = self.edition, []
        for author in getattr(self.content, "authors", ()):
            file = getattr(author, "save_as", None)
            url = page_address(author.url, file, edition.url).url if file and edition.has_file(file) else None
            found.append(Author(str(author), url))
        return found


class PelicanPage(PelicanArticle):
    """A page is never listed, and no rule of `keep_out` matches it. It can still ask for `noindex`."""

    paths = ()

    @cached_property
    def filing(self) -> Filing:
        return Filing(news_rules=self.front_matter.rules("googlebot-news"))

    def load(self) -> Article | LeftOut:
        return LeftOut(Verdict.UNDATED, "it is a page, and not an article")


class SkippedSource(Candidate):
    """A source that Pelican refused, with an error of its own. It still gets a verdict."""

    def __init__(self, folder: str, source: str) -> None:
        self._folder, self.source = folder, source

    def load(self) -> Article | LeftOut:
        texts = Header(f"{self._folder}/{self.source}").date_texts("date")
        if not texts or not texts[-1]:
            return LeftOut(Verdict.UNDATED, "it has no Date, so Pelican skipped it")
        reason = LeftOut(Verdict.NO_PAGE, "Pelican skipped it; see its error above")
        return Article(url="", title="", published=texts[-1], left_out=[reason])


def misread_schedules(candidates: Iterable[Candidate], options: Options) -> Iterator[str]:
    """With `WITH_FUTURE_DATES` off, Pelican publishes by its own reading, which can break an embargo."""
    from_now_on = Window(time.time(), hours=0)
    for candidate in candidates:
        if not isinstance(candidate, PelicanArticle) or candidate.copy_in:
            continue
        is_old = from_now_on.is_past(candidate.days) and not candidate.is_scheduled
        if is_old or not isinstance(article := candidate.article, Article):
            continue
        try:
            meant = read_date(article.published, article.timezone, options.date_format)
        except BadValue:
            continue  # Its verdict reports this.
        if isinstance(meant, datetime):
            meant, taken = meant.replace(tzinfo=meant.tzinfo or article.timezone), candidate.content.date
            instants = {meant.timestamp(), taken.timestamp()}
            if len(instants) == 2 and max(instants) > from_now_on.now:
                problem = f"Pelican publishes it at {taken.isoformat()}, and not at {meant.isoformat()}"
                fix = f"write its Date in that form, because Pelican misreads '{article.published}'"
                if dates.lost_its_time(meant, taken):
                    fix = "put its date in quotes, because its reader drops the time of day"
                yield f"{candidate.source}: {problem}; {fix}"
