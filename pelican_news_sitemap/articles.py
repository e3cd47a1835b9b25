"""Translates Pelican's articles into the core's candidates."""

import re
import time
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from news_sitemap import Article, Author, Options, Verdict
from news_sitemap.adapter import BadValue, Candidate, LeftOut, page_address, read_date
from news_sitemap.adapter.front_matter import FrontMatter, FrontMatterCandidate, as_date

from . import dates
from .dates import Header
from .edition import Edition, homes

_NEWS_RULE_KEYS = frozenset(("googlebot-news", "googlebot_news", "googlebot news", "googlebotnews"))
_OPENS_WITH_PROSE = re.compile(r"<p>(?![\w-]+:)")
_SCHEDULED = LeftOut(Verdict.DRAFT, "scheduled: WITH_FUTURE_DATES holds it until its date")


def candidates(editions: list[Edition], options: Options) -> Iterator[Candidate]:
    home_of = homes(editions)
    for edition in editions:
        published = edition.published()
        for number, content in enumerate(published + edition.unpublished()):
            candidate = PelicanArticle(content, edition, options)
            if number >= len(published):
                candidate.draft = _why_unpublished(content, edition)
                candidate.is_scheduled = candidate.draft is _SCHEDULED
            if home_of and home_of[content.source_path] is not edition:
                candidate.copy_in = edition.language
            yield candidate
        pages = (PelicanPage(content, edition, options) for content in edition.pages())
        yield from (page for page in pages if page.may_ask_for_a_tag())
    skipped = {(each.generator.path, source) for each in editions for source in each.skipped()}
    for folder, source in sorted(skipped):
        yield SkippedSource(folder, source)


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
        self.content, self._edition, self._options = content, edition, options
        self.source = content.relative_source_path
        # `content.date` would not do: its zone can be an old cache's, and a plugin can take it from git.
        if not dates.may_be_default(content):
            self.days = dates.possible_days(content.metadata.get("date"), edition.today, options.date_format)
        # Where Pelican's reader stops part of the way, the rest of the header opens the text.
        text = content._content or ""
        is_in_text = not _OPENS_WITH_PROSE.match(text) and "googlebot" in text[:2048].lower()
        self._has_news_rule = is_in_text or not _NEWS_RULE_KEYS.isdisjoint(content.metadata)

    def may_ask_for_a_tag(self) -> bool:
        return self._has_news_rule

    def read_front_matter(self) -> FrontMatter:
        metadata = self.content.metadata
        in_yaml = self._header.lost_keys() if metadata.get("reader") == "markdown" else {}
        if not in_yaml:
            return FrontMatter(metadata)
        # Pelican's own value stands, but it cannot have read a list.
        lost = {k: v for k, v in in_yaml.items() if not metadata.get(str(k).lower()) or isinstance(v, list)}
        is_draft = str(FrontMatter(lost).get("status")).lower() in ("draft", "hidden")
        return FrontMatter(metadata, lost, {"draft": True} if is_draft else {})

    def load(self) -> Article | LeftOut:
        content, edition, options = self.content, self._edition, self._options
        published: date | str | None = self._authors_date("date")
        value = content.metadata.get("date")
        if published is None:
            if value is None or dates.may_be_default(content):
                return self._undated("it has no Date of its own; DEFAULT_DATE and file times do not count")
            published = as_date(value)  # It comes from the file's name, or from a plugin.
        zone = content.metadata.get("timezone")
        pictures = {}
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
            **self._address(),
            **pictures,
        )

    def _undated(self, detail: str) -> Article | LeftOut:
        """It is no news, but its page must still get the tag that it asks for."""
        reason = self.undated(detail)
        if not self.front_matter.rules("googlebot-news"):
            return reason
        _, file = self._edition.address(self.content)
        page = f"{self._edition.folder}/{file}"
        return self.describe(title_html="", url=file, published="", page=page, left_out=[reason])

    @cached_property
    def _header(self) -> Header:
        return Header(self.content.source_path)

    def _authors_date(self, key: str) -> str | None:
        if (value := self.content.metadata.get(key)) is None:
            return None
        text = dates.authors_text(value, self._header.date_texts(key))
        figures = None if self._options.date_format else dates.figures_in(text)
        # On a site that writes the month first, Pelican's reading is right, so it replaces the figures.
        if text and figures and figures["separator"] in self._edition.month_first_separators:
            return text.replace(figures[0], f"{value:%Y-%m-%d}")
        return text

    def _address(self) -> dict[str, Any]:
        """The article's URL and page, or the reason why that URL does not lead to its page."""
        edition = self._edition
        link, file = edition.address(self.content)
        if self.content.status == "draft":
            file = edition.page_left_behind(self.content) or file
        # Nothing links to a draft, so only its file tells where it can be read.
        url, served = page_address("" if self.draft else link, file, edition.url)
        page = f"{edition.folder}/{file}" if file else None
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
            return {"url": url, "page": page}
        # Its page is not listed, but may still need a tag.
        return {"url": url, "left_out": [reason], "page": page if self.may_ask_for_a_tag() else None}

    def _authors(self) -> list[Author]:
        edition, found = self._edition, []
        for author in getattr(self.content, "authors", ()):
            file = getattr(author, "save_as", None)
            url = page_address(author.url, file, edition.url).url if file and edition.has_file(file) else None
            found.append(Author(str(author), url))
        return found


class PelicanPage(PelicanArticle):
    """A page is never listed. It is a candidate only so that it gets the `noindex` that it asks for."""

    def load(self) -> Article | LeftOut:
        return self._undated("it is a page, and not an article")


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
    for candidate in candidates:
        article = candidate.loaded
        if not isinstance(article, Article) or not isinstance(candidate, PelicanArticle) or candidate.copy_in:
            continue
        try:
            meant = read_date(article.published, article.timezone, options.date_format)
        except BadValue:
            continue  # Its verdict reports this.
        if isinstance(meant, datetime):
            meant, taken = meant.replace(tzinfo=meant.tzinfo or article.timezone), candidate.content.date
            instants = {meant.timestamp(), taken.timestamp()}
            if len(instants) == 2 and max(instants) > time.time():
                problem = f"Pelican publishes it at {taken.isoformat()}, and not at {meant.isoformat()}"
                fix = f"write its Date in that form, because Pelican misreads '{article.published}'"
                if dates.lost_its_time(meant, taken):
                    fix = "put its date in quotes, because its reader drops the time of day"
                yield f"{candidate.source}: {problem}; {fix}"
