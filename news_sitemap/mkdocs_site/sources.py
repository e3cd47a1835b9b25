"""Does the MkDocs plugin's work on a site that is already built, because Zensical runs no plugins.

A built page does not name its source, so each source's page is worked out from the site's settings.
"""

import os
import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from html import unescape
from pathlib import Path
from typing import Any
from unicodedata import category
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborNode

from ..adapter.front_matter import FrontMatter, Recovered, as_date, as_text, recover_front_matter
from ..built.folder import Folder
from ..model.article import Article, LeftOut, Verdict
from ..model.options import RULES, Filter, Options, PageRule, require_options
from ..output.report import Report
from ..pages.document import Document
from ..pages.files import read_bytes
from ..values.dates import read_date
from ..values.errors import BadValue, NewsSitemapError
from ..values.html import visible_text
from ..values.settings import as_mapping, read_settings
from ..values.text import as_list, decode_source, is_scalar, letters, quoted
from ..values.urls import same_page, site_root, without_index
from .blog import SCHEDULED, Blog
from .config import Config
from .stories import EXCLUDED, BuiltPage, Story, describe_site, write_sitemap

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
# MkDocs also takes `key: value` lines at the very top of a file, with no `---` around them.
_BARE_HEADER = r"(?: {0,3}[\w-]+:.*\n?(?:(?: {4}|\t).*\n?)*)+"
_BLOG_KEYS = ("date", "draft", "title", "slug", "categories", "authors")
_CONTENT = (".md-content__inner", '[role="main"]', "main", "body")
_ADDED_BY_THEME = ".md-tags, .md-content__button, .md-source-file, .md-feedback"
_CODE = r"```(?:[^`]|`(?!``))*+```|`[^`\n]*+`"
# A heading in any of its three forms, a snippet, or a macro.
_MAY_MAKE_AN_H1 = r"(?m)^[ \t>]*+(?:#(?!#)|=++[ \t]*$)|<h1|--8<--|\{[{%]"
_Layers = list[dict[Any, Any]]


def options_of(config: Config, overrides: Mapping[str, Any]) -> Options:
    """The plugin's options in the site's file, under those that the command was given."""
    own = require_options(config.plugin("news-sitemap"), "mkdocs", f"{config.file}: news-sitemap")
    changes = dict(overrides)
    for key in ("include", "exclude"):
        if rules := changes.get(key):
            changes[key] = {**rules, "paths": list(map(PageRule, rules.get("paths", ())))}
    # A flag must never let in a story that the site itself keeps out.
    excludes = (own.exclude or {}, changes.get("exclude") or {})
    changes["exclude"] = {kind: [rule for each in excludes for rule in each.get(kind, ())] for kind in RULES}
    return replace(own, **changes)


def write_from_sources(config: Config, folder: Path, site_url: str | None, options: Options) -> Report:
    """Raises `NewsSitemapError`, and changes nothing, if the site's settings cannot be used."""
    site = SourceSite(config, folder, site_url or config.site_url, options)
    notes, warnings = write_sitemap(site.stories, site.site, options)
    return Report(notes, [*warnings, *_wrong_address(site)])


def _wrong_address(site: "SourceSite") -> Iterator[str]:
    articles = ((story.loaded, story.canonical) for story in site.stories if story.canonical)
    # An author's own canonical link is meant to lead elsewhere.
    links = [(each.url, link) for each, link in articles if isinstance(each, Article) and not each.canonicals]
    if links and not any(same_page(url, link) for url, link in links):
        _, example = links[0]
        fix = "build the site again with this site_url, or give the right one with --site-url"
        yield f"the pages' canonical links lead to {example} and the like, not to {site.url}; {fix}"


class SourceSite:
    """A `page` is the path of a file below the built folder, as in `blog/ferry/index.html`."""

    def __init__(self, config: Config, folder: Path, site_url: str, options: Options) -> None:
        self.config, self.options, settings = config, options, config.settings
        self.url = site_root(site_url) or ""
        if options.enabled and not self.url:
            problem = f"site_url is {quoted(site_url)}" if site_url else "site_url is not set"
            fix = "set it to the site's full address, like https://news.example/, or give --site-url"
            raise NewsSitemapError(f"{config.file}: {problem}; {fix}")
        if not settings.get("site_name") and not options.publication_name:
            raise NewsSitemapError(f"{config.file}: site_name is not set; set it to the publication's name")
        self.folder = Folder(folder)
        theme = as_mapping(settings.get("theme"))
        if theme.get("name") not in ("mkdocs", "readthedocs"):
            theme = {"language": "en"} | theme  # Material and Zensical do not read `locale`.
        unpublished = f"{config.text('exclude_docs', '')}\n{config.text('draft_docs', '')}".strip()
        try:
            self.site = describe_site(site_url, settings.get("site_name"), theme, folder, config.docs_dir)
            self.blogs = [Blog(each) for each in config.enabled_plugins("blog")]
            self.unpublished = Filter({"paths": unpublished.splitlines()})
        except BadValue as error:
            raise NewsSitemapError(f"{config.file}: {error}") from None
        # The offline plugin turns directory URLs off.
        is_offline = bool(config.enabled_plugins("offline"))
        self._has_directory_urls = settings.get("use_directory_urls") is not False and not is_offline
        self._meta_files = [str(one.get("meta_file", ".meta.yml")) for one in config.enabled_plugins("meta")]
        self._sources = list(self._read_sources("", [])) if options.enabled else []
        listings = {blog.index for blog in self.blogs}
        self.stories = [
            each for each in self._sources if each.source not in listings or each.may_ask_for_a_tag()
        ]

    def _read_sources(self, prefix: str, inherited: _Layers) -> Iterator["SourceStory"]:
        """`inherited` holds the `.meta.yml` files of the folders above this one."""
        folder = self.config.docs_dir / prefix
        try:
            files = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            problem = f"cannot read {folder} ({error.strerror})"
            raise NewsSitemapError(f"{problem}; check it, and docs_dir in {self.config.file}") from None
        inherited = inherited + [read_settings(folder / name) for name in self._meta_files if name in files]
        for name, entry in sorted(files.items()):
            source = prefix + name
            # Neither generator builds these.
            if name.startswith(".") or source == "templates" or (name == "README.md" and "index.md" in files):
                continue
            if os.path.isdir(entry):
                yield from self._read_sources(source + "/", inherited)
            elif name.endswith(_MARKDOWN) and os.path.isfile(entry):
                yield SourceStory(source, entry.path, inherited, self)

    def page_for(self, source: str) -> str:
        folder, name = posixpath.split(source)
        stem = _stem(name)
        is_in_own_folder = self._has_directory_urls and stem != "index"
        return posixpath.join(folder, f"{stem}/index.html" if is_in_own_folder else f"{stem}.html")

    def link_to(self, page: str) -> str:
        """Its URL below the site's, encoded as MkDocs does it."""
        return quote(without_index(page) if self._has_directory_urls else page, errors="surrogateescape")

    @cached_property
    def claims(self) -> dict[str, list[str]]:
        """The published sources that belong at each page."""
        claims = defaultdict(list)
        for story in self._sources:
            if not story.draft:
                claims[story.expected_page].append(story.source)
        return claims

    @cached_property
    def authors(self) -> dict[Blog, dict[Any, Any]]:
        found = {}
        for blog in self.blogs:
            file = self.config.docs_dir / blog.authors_file
            found[blog] = as_mapping(read_settings(file).get("authors")) if file.is_file() else {}
        return found

    def as_built(self, page: str) -> str:
        """A slug may differ by its marks, because Zensical keeps the vowel signs of Hindi, for example."""
        alike = [] if page in self.folder else self._unclaimed_pages[_without_marks(page)]
        return alike[0] if len(alike) == 1 else page

    @cached_property
    def _unclaimed_pages(self) -> dict[str, list[str]]:
        pages = defaultdict(list)
        for page in set(self.folder.pages) - {story.expected_page for story in self._sources}:
            pages[_without_marks(page)].append(page)
        return pages


class SourceStory(Story):
    canonical = ""  # The canonical link of its page, once that has been read.

    def __init__(self, source: str, file: str, inherited: _Layers, site: SourceSite) -> None:
        self._site, self._file = site, file
        self._blog = next((blog for blog in site.blogs if blog.holds(source)), None)
        super().__init__(source, site.site, site.options, is_post=bool(self._blog), has_blog=bool(site.blogs))
        # The text itself is not kept, because an archive has a great deal of it.
        own, self._problem, body = _split_source(self._read_text())
        self._layers = [*inherited, own]
        first_line = body.lstrip().partition("\n")[0]
        self._heading = first_line.lstrip("# ").strip() if first_line.startswith("# ") else None
        if site.unpublished.match_path(self):
            self.draft = EXCLUDED
        elif self._blog:
            self.draft = self._blog.why_draft(self._for_blog.get("draft"), self._created, time.time())
        self.is_scheduled = self.draft is SCHEDULED
        self.glance_at(self.front_matter)

    def _read_text(self) -> str:
        try:
            return decode_source(read_bytes(self._file))
        except BadValue as error:
            raise NewsSitemapError(f"{self.source}: {error}") from None

    def read_front_matter(self) -> FrontMatter:
        return FrontMatter(*self._layers, problem=self._problem)

    @cached_property
    def _for_blog(self) -> FrontMatter:
        """The blog takes a key only in its exact spelling."""
        return FrontMatter(*({key: each[key] for key in _BLOG_KEYS if key in each} for each in self._layers))

    @cached_property
    def _created(self) -> date | None:
        written = self._for_blog.get("date")
        with suppress(BadValue):
            return read_date(as_date(written.get("created") if isinstance(written, Mapping) else written))
        return None

    @cached_property
    def expected_page(self) -> str:
        if not self._blog or not self._created:
            return self._site.page_for(self.source)
        name = _stem(posixpath.basename(self.source))
        title, slug = self._for_blog.get("title"), self._for_blog.get("slug")
        if not is_scalar(title):
            title = re.sub("[-_]", " ", name) if self._heading is None else self._heading
        path = self._blog.post_path(
            name=name,
            created=self._created,
            slug=str(slug) if is_scalar(slug) else "",
            title=str(title),
            categories=self._list_for_blog("categories"),
        )
        return self._site.page_for(path)

    def _list_for_blog(self, key: str) -> list[str]:
        return list(dict.fromkeys(map(str, filter(is_scalar, as_list(self._for_blog.get(key))))))

    @property
    def built_path(self) -> str:
        return self._site.as_built(self.expected_page) if self.is_post else self.expected_page

    def built_page(self) -> BuiltPage | LeftOut:
        site, page = self._site, self.built_path
        url = site.url + site.link_to(page)
        if others := [source for source in site.claims[self.expected_page] if source != self.source]:
            problem = f"{others[0]} has the same address, {url}; give one of them another slug"
            return BuiltPage(url, left_out=[LeftOut(Verdict.DUPLICATE, problem, warns=True)])
        if page not in site.folder:
            fix = "build the site again, and see that the generator builds this file"
            problem = f"{site.folder.path} has no page {page}; {fix}"
            return BuiltPage(url, left_out=[LeftOut(Verdict.NO_PAGE, problem, warns=True)])
        file = site.folder.file(site.folder.find(page) or page)
        try:
            document = Document(read_bytes(file), url)
        except BadValue:
            return BuiltPage(url, file)  # The core reads the page too, and reports the cause.
        may_be_listing = not self.is_post and any(blog.may_list_posts_in(self.source) for blog in site.blogs)
        if may_be_listing and not self.may_ask_for_a_tag() and document.tree.css_first(".md-post--excerpt"):
            return LeftOut(Verdict.UNDATED, "it is a listing of the blog")
        self.canonical = next(iter(document.page().canonicals), "")
        content, title = self._content_and_title(document)
        return BuiltPage(url, file, content, title, opens_with_heading=self._heading is not None)

    def _content_and_title(self, document: Document) -> tuple[str, str]:
        """The HTML that the Markdown became, and the title that the generator gave the page."""
        content = next(filter(None, map(document.tree.css_first, _CONTENT)), None)
        if not content:
            return "", ""
        markdown = re.sub(_CODE, "", _split_source(self._read_text()).body)
        with_plain_links = unquote(unescape(markdown))
        for added in reversed(content.css(_ADDED_BY_THEME)):
            added.decompose()
        for picture in content.css("img"):
            if "emoji" in picture.attrs.sget("class"):
                picture.attrs["aria-hidden"] = "false"  # Zensical hides it, but readers still see it.
            elif unquote(picture.attrs.sget("src")).rpartition("/")[2] not in with_plain_links:
                picture.decompose()  # A template added it, as with a banner.
        by_theme = self._headings_by_theme(content, markdown)
        title = by_theme[-1] if by_theme else document.tree.css_first('[data-md-component="header-topic"]')
        title_html = title.inner_html if title else ""
        for heading in reversed(by_theme):
            heading.decompose()
        return content.inner_html or "", title_html or ""

    def _headings_by_theme(self, content: LexborNode, markdown: str) -> list[LexborNode]:
        """The theme adds an H1 to a text that has none, and a template may add another above it."""
        headings = content.css("h1")
        if not re.search(_MAY_MAKE_AN_H1, markdown):
            return headings
        texts = [letters(visible_text(heading)) for heading in headings]
        own = letters(re.sub(r"\]\([^()]*\)", "", self._heading or ""))  # A link's address is not shown.
        if own and own in texts:
            return headings[: texts.index(own)]
        # Markdown's own have an id, unless the author wrote them as HTML.
        return [] if "<h1" in markdown else content.css("h1:not([id])")

    def static_url(self, path: str) -> str | None:
        site = self._site
        path = next((blog.asset_path(path) for blog in site.blogs if blog.holds(path)), path)
        return site.url + quote(path, errors="surrogateescape") if path in site.folder else None

    def post_authors(self) -> Iterator[Mapping[str, Any]]:
        for key in self._list_for_blog("authors"):
            if self._blog and (author := as_mapping(self._site.authors[self._blog].get(key))):
                slug, name = as_text(author.get("slug") or key), as_text(author.get("name"))
                profile = self._blog.profile_path(slug, name)
                url = author.get("url") or (profile and self._site.link_to(self._site.page_for(profile)))
                yield author | {"url": url}


def _split_source(text: str) -> Recovered:
    """A source's front matter, what is wrong with that, and the text after it."""
    if in_yaml := recover_front_matter(text):
        return in_yaml
    if not (header := re.match(_BARE_HEADER, text)):
        return Recovered({}, body=text)
    lines = re.findall(r"(?m)^ {0,3}([\w-]+):(.*(?:\n(?: {4}|\t).*)*)", header[0])
    values = {key.lower(): " ".join(value.split()) for key, value in lines}
    return Recovered(values, body=text[header.end() :])


def _stem(name: str) -> str:
    stem = posixpath.splitext(name)[0]
    return "index" if stem == "README" else stem


def _without_marks(text: str) -> str:
    return "".join(character for character in text if not category(character).startswith("M"))
