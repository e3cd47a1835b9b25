"""What a page's front matter and text mean on a MkDocs site, whichever generator has built it."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from html import escape, unescape
from pathlib import Path
from typing import Any, NamedTuple

from ..adapter.front_matter import FrontMatter, FrontMatterCandidate, as_date
from ..adapter.running import IfNoUrl, run
from ..model.article import Article, Author, LeftOut, Site, Verdict
from ..model.candidate import Holding
from ..model.options import Options
from ..output.report import Report
from ..pages.document import Page
from ..values.dates import BadDate, duration, lacks_offset, published, read_date, written_day
from ..values.headlines import title_text
from ..values.html import first_heading
from ..values.languages import as_language
from ..values.text import as_list
from ..values.urls import site_root
from .blog import Blog

_HOME_PAGES = ("index.md", "README.md")
EXCLUDED = LeftOut(Verdict.DRAFT, "draft_docs or exclude_docs leaves it out")
_SCHEDULED = LeftOut(Verdict.DRAFT, "scheduled: draft_if_future_date holds it until its date")
_NOT_A_POST = "it is not a post of the blog; to list it too, give it news_sitemap: true"


class Rendering(NamedTuple):
    """What the generator made of a source."""

    url: str
    page: str | Page | None = None  # As in `Article`.
    content: str = ""  # The story's own HTML, without the theme's.
    title: str = ""  # The generator's title for the page: its label in the navigation, for example.
    # The Markdown opens with an H1. Front matter that the generator could not read may be shown above it.
    opens_with_heading: bool = False
    other_source: str = ""  # The source that the page was built from instead, if there is one.
    left_out: Sequence[LeftOut] = ()


class MarkdownSource(FrontMatterCandidate):
    """A subclass reads the source's front matter, and finds what the generator made of it."""

    is_dated = False
    is_listing = False  # It is one of the blog's own pages, such as its index.
    language: str | None = None  # The one that its name or its folder states, under the `i18n` plugin.
    blog: Blog | None = None  # The one that has it among its posts.
    _has_news_rule = False
    _released_at: float | None = None  # When `draft_if_future_date` lets it go, if that applies to it.

    def __init__(self, source: str, site: Site, options: Options, *, is_post: bool, has_blog: bool) -> None:
        self.source, self.site, self.options = source, site, options
        self.is_post, self._has_blog = is_post, has_blog

    @abstractmethod
    def rendering(self) -> Rendering | LeftOut: ...

    @abstractmethod
    def static_url(self, path: str) -> str | None:
        """The URL of a file below `docs_dir`, if it was published."""

    @abstractmethod
    def post_authors(self) -> Iterable[Mapping[str, Any]]:
        """A post's authors, as `.authors.yml` describes them."""

    @property
    def holding(self) -> Holding:
        if self.draft:
            holding = Holding("make a clean build, and leave the blog's own option draft off", self.is_post)
        elif self.front_matter.flag("draft"):
            in_post = "write `draft: true` in the post, in lower case"
            how = in_post if self.is_post else "list it under draft_docs"
            holding = Holding(f"{how}, and make a clean build", is_leak=True)
        else:
            holding = self._if_released_early()
        return holding._replace(is_leak=False) if self.blog and self.blog.builds_drafts else holding

    def glance_at(self, front_matter: FrontMatter) -> None:
        """Notes the little that the core needs to know of every source, however old it is."""
        created = self._as_date(created_in(front_matter, self.options.date_key))
        self.is_dated = created is not None
        self._has_news_rule = front_matter.has("googlebot-news")
        if day := written_day(created, self.options.date_format):
            self.days = (day,)

    def may_ask_for_a_tag(self) -> bool:
        return self._has_news_rule

    def schedule(self, until: float, now: float) -> None:
        """Notes that `draft_if_future_date` holds the post until this instant, which may be too early."""
        self._released_at = until
        if until > now:
            self.is_scheduled, self.held_until, self.draft = True, until, _SCHEDULED
            if (early := self._if_released_early()).fix:
                self.draft = LeftOut(Verdict.DRAFT, f"scheduled; to keep it so, {early.fix}", early.is_leak)

    def _if_released_early(self) -> Holding:
        if self._released_at and (zone := self.options.zone):
            with suppress(BadDate):  # Its verdict reports this once it is published.
                written = read_date(self._as_date(self.written_dates()[0]) or "", zone)
                if (early := published(written, zone).instant - self._released_at) > 0:
                    moment = datetime.fromtimestamp(self._released_at + early, zone).isoformat()
                    cause = f"the blog takes it as UTC, and so publishes it {duration(early)} early"
                    # A date with no time names no moment, so nobody is likely to count on one.
                    fix = f"write its time with the offset, as in {moment}, because {cause}"
                    return Holding(fix, is_leak=lacks_offset(written))
        return Holding()

    def written_dates(self) -> tuple[object, object]:
        """The dates of publication and of the last correction, as the author wrote them."""
        return dates_in(self.front_matter, self.options.date_key)

    def load(self) -> Article | LeftOut:
        options = self.options
        created, updated = map(self._as_date, self.written_dates())
        if created is None:
            return self.undated(f"its front matter has no {options.date_key}, nor {options.date_key}.created")
        if isinstance(rendering := self.rendering(), LeftOut):
            return rendering
        pictures = {"text_html": rendering.content}
        if options.images or options.structured_data:
            site_url = site_root(self.site.url) or ""
            pictures = self.pictures(site_url, self.static_url, options.image_key, rendering.content)
        return self.describe(
            url=rendering.url,
            page=rendering.page,
            page_source=rendering.other_source,
            published=created,
            updated=updated,
            language=self.language,
            authors=self._authors() if options.structured_data else (),
            left_out=rendering.left_out,
            not_news=_NOT_A_POST if self._has_blog and not self.is_post else "",
            site_name=self.site.name,
            title_html=self._title(rendering),
            **pictures,
        )

    def _as_date(self, value: object) -> date | str | None:
        if value is None:
            return None
        # YAML has read `2026-10-03` as a date already, but `date_format` may mean it in another order.
        return str(as_date(value)) if self.options.date_format else as_date(value)

    def _title(self, rendering: Rendering) -> object:
        """The headline that readers see, as HTML."""
        heading, opens_the_page = first_heading(rendering.content)
        if heading and (opens_the_page or rendering.opens_with_heading):
            return heading
        title = self.front_matter.get("title")
        # mkdocs-macros expands the page's title, but not the one in its front matter.
        if isinstance(title, str) and ("{{" in title or "{%" in title):
            return rendering.title
        if title is not None:
            return title
        # A theme shows the site's name on a page whose title was left blank, and that is no headline.
        label = "" if title_text(rendering.title) == self.site.name else rendering.title
        return heading or label

    def _authors(self) -> list[Author]:
        found = []
        for each in self.post_authors() if self.is_post else _written_authors(self.front_matter):
            fields = FrontMatter(each if isinstance(each, Mapping) else {"name": each})
            url = next(iter(fields.texts("url")), None)
            kind = str(fields.get("type", "@type")).lower()
            if not isinstance(each, bool):  # `author: false` is a theme's switch.
                is_organization = kind.endswith(("organization", "organisation"))
                found += [Author(name, url, is_organization) for name in fields.texts("name")]
        return found


def _written_authors(front_matter: FrontMatter) -> Sequence[object]:
    several = front_matter.get("authors")
    if isinstance(several, str):
        # A semicolon separates names that hold commas. The one that ends an entity separates nothing.
        text = unescape(several)
        return [escape(name) for name in text.split(";" if ";" in text else ",")]
    return as_list(front_matter.get("author") if several is None else several)


def created_in(front_matter: FrontMatter, date_key: str) -> object:
    value = front_matter.nested(date_key.removesuffix(".created"))
    return FrontMatter(value).get("created") if isinstance(value, Mapping) else value


def dates_in(front_matter: FrontMatter, date_key: str) -> tuple[object, object]:
    """The time of a correction is inside the date, as Material has it, or under `updated` beside it."""
    key = date_key.removesuffix(".created")
    parents, dot, _ = key.rpartition(".")
    updated = front_matter.nested(f"{key}.updated") or front_matter.nested(f"{parents}{dot}updated")
    return created_in(front_matter, key), updated


def link_translations(sources: Sequence[MarkdownSource], main_language: str | None) -> None:
    """An original and its translations have the same path, once the language is taken out of it."""
    own = (each for each in sources if each.language in (None, main_language) and not each.copy_in)
    originals = {each.paths[-1]: each for each in own}
    for source in sources:
        if source.language not in (None, main_language):
            source.translation_of = originals.get(source.paths[-1])


def describe_site(
    url: str, name: object, theme: Mapping[str, Any], site_dir: str | Path, docs_dir: str | Path
) -> Site:
    # Material has a setting of its own for the language, and leaves MkDocs' `locale` at English.
    key = "language" if as_language(theme.get("language")) else "locale"
    return Site(
        url,
        title_text(name),
        as_language(theme.get(key)) or "en",
        folder=site_dir,
        content_folder=Path(docs_dir).name,
        nothing_scheduled=True,
        setting_names={"url": "site_url", "site_language": f"the theme's {key} or the option language"},
    )


def run_on_sources(sources: Sequence[MarkdownSource], site: Site, options: Options, how: IfNoUrl) -> Report:
    articles: list[MarkdownSource] = []
    others: list[MarkdownSource] = []  # The home page and the blog's listings are never news.
    for source in sources:
        (others if source.is_listing or source.paths[-1] in _HOME_PAGES else articles).append(source)
    report = run(articles, site, options, other_pages=others, if_no_url=how)
    # This is no warning, because a new site may have no story yet.
    if options.enabled and not any(each.is_dated for each in articles):
        fix = "if your stories use another key, name it with the option date_key"
        report.notes.insert(0, f"no page has a date under the key {options.date_key}; {fix}")
    return report
