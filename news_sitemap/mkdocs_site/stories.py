"""What a page's front matter and text mean on a MkDocs site, whichever generator has built it."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from html import escape, unescape
from pathlib import Path
from typing import Any, NamedTuple

from ..adapter.front_matter import FrontMatter, FrontMatterCandidate, as_date, as_language
from ..adapter.running import run
from ..model.article import Article, Author, LeftOut, Site, Verdict
from ..model.options import Options
from ..output.report import Report
from ..values.dates import written_day
from ..values.headlines import title_text
from ..values.html import first_heading
from ..values.text import as_list
from ..values.urls import site_root

_HOME_PAGES = ("index.md", "README.md")
EXCLUDED = LeftOut(Verdict.DRAFT, "draft_docs or exclude_docs leaves it out")
_NOT_A_POST = "it is not a post of the blog; to list it too, give it news_sitemap: true"


class BuiltPage(NamedTuple):
    """What the generator made of a source."""

    url: str
    file: str | None = None
    content: str = ""  # The story's own HTML, without the theme's.
    title: str = ""  # The generator's title for the page: its label in the navigation, for example.
    # The Markdown opens with an H1. Front matter that the generator could not read may be shown above it.
    opens_with_heading: bool = False
    other_source: str = ""  # The source that the page was built from instead, if there is one.
    language: str | None = None
    left_out: Sequence[LeftOut] = ()


class Story(FrontMatterCandidate):
    """A subclass reads the source's front matter, and finds what the generator made of it."""

    is_dated = False
    _says_noindex = False  # To Google News.

    def __init__(self, source: str, site: Site, options: Options, *, is_post: bool, has_blog: bool) -> None:
        self.source, self.site, self.options = source, site, options
        self.is_post, self._has_blog = is_post, has_blog

    @abstractmethod
    def built_page(self) -> BuiltPage | LeftOut: ...

    @abstractmethod
    def static_url(self, path: str) -> str | None:
        """The URL of a file below `docs_dir`, if it was published."""

    @abstractmethod
    def post_authors(self) -> Iterable[Mapping[str, Any]]:
        """A post's authors, as `.authors.yml` describes them."""

    def glance_at(self, front_matter: FrontMatter) -> None:
        """Notes the little that the core needs to know of every source, however old it is."""
        published, _ = map(self._as_date, dates_in(front_matter, self.options.date_key))
        self.is_dated = published is not None
        self._says_noindex = front_matter.asks_for_news_noindex()
        if day := written_day(published, self.options.date_format):
            self.days = (day,)

    def may_ask_for_a_tag(self) -> bool:
        return self._says_noindex or super().may_ask_for_a_tag()

    def written_dates(self) -> tuple[object, object]:
        """The dates of publication and of the last correction, as the author wrote them."""
        return dates_in(self.front_matter, self.options.date_key)

    def load(self) -> Article | LeftOut:
        options = self.options
        published, updated = map(self._as_date, self.written_dates())
        self.is_dated, left_out = published is not None, []
        if published is None:
            key = options.date_key
            undated = self.undated(f"its front matter has no {key}, nor {key}.created")
            if not self.front_matter.rules("googlebot-news"):
                return undated
            left_out = [undated]  # It is no article, but its page must still get the tag that it asks for.
        if isinstance(page := self.built_page(), LeftOut):
            return page
        pictures, site_url = {}, site_root(self.site.url) or ""
        if options.images or options.structured_data:
            pictures = self.pictures(site_url, self.static_url, options.image_key, page.content)
        return self.describe(
            url=page.url,
            page=page.file,
            page_source=page.other_source,
            published=published or "",
            updated=updated,
            language=page.language,
            authors=self._authors() if options.structured_data else (),
            left_out=[*page.left_out, *left_out],
            not_news=_NOT_A_POST if self._has_blog and not self.is_post else "",
            site_name=self.site.name,
            title_html=self._title(page),
            **pictures,
        )

    def _as_date(self, value: object) -> date | str | None:
        if value is None:
            return None
        # YAML has read `2026-10-03` as a date already, but `date_format` may mean it in another order.
        return str(as_date(value)) if self.options.date_format else as_date(value)

    def _title(self, page: BuiltPage) -> object:
        """The headline that readers see, as HTML."""
        heading, opens_the_page = first_heading(page.content)
        if heading and (opens_the_page or page.opens_with_heading):
            return heading
        title = self.front_matter.get("title")
        # mkdocs-macros expands the page's title, but not the one in its front matter.
        if isinstance(title, str) and ("{{" in title or "{%" in title):
            return page.title
        if title is not None:
            return title
        # A theme shows the site's name on a page whose title was left blank, and that is no headline.
        label = "" if title_text(page.title) == self.site.name else page.title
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


def dates_in(front_matter: FrontMatter, date_key: str) -> tuple[object, object]:
    """The time of a correction is inside the date, as Material has it, or under `updated` beside it."""
    *parents, name = date_key.removesuffix(".created").split(".")
    value, beside = (front_matter.nested(".".join([*parents, key])) for key in (name, "updated"))
    if not isinstance(value, Mapping):
        return value, beside
    events = FrontMatter(value)
    return events.get("created"), events.get("updated") or beside


def describe_site(
    url: str, name: object, theme: Mapping[str, Any], site_dir: str | Path, docs_dir: str | Path
) -> Site:
    # Material has a setting of its own for the language, and leaves MkDocs' `locale` at English.
    language = as_language(theme.get("language")) or as_language(theme.get("locale")) or "en"
    return Site(
        url,
        title_text(name),
        language,
        folder=site_dir,
        content_folder=Path(docs_dir).name,
        nothing_scheduled=True,
        setting_names={"url": "site_url"},
    )


def write_sitemap(stories: Iterable[Story], site: Site, options: Options) -> Report:
    # The home page is never news. It stays only if it asks for `noindex`, so that it gets that tag.
    stories = [each for each in stories if each.paths[-1] not in _HOME_PAGES or each.may_ask_for_a_tag()]
    report = run(stories, site, options)
    # This is no warning, because a new site may have no story yet.
    if options.enabled and not any(story.is_dated for story in stories):
        fix = "if your stories use another key, name it with the option date_key"
        report.notes.insert(0, f"no page has a date under the key {options.date_key}; {fix}")
    return report
