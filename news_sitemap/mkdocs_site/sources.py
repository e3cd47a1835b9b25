"""Does the MkDocs plugin's work on a site that is already built, because Zensical runs no plugins.

A built page does not name its source, so each source's page is worked out from the site's settings.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..adapter.front_matter import FrontMatter, Recovered, as_date, as_text, recover_front_matter
from ..built.folder import Folder
from ..model.article import Article, LeftOut, Verdict
from ..model.options import RULES, Filter, Options, PageRule, require_options
from ..output.report import Report
from ..pages.document import Document
from ..pages.files import read_bytes
from ..values.dates import read_date
from ..values.errors import BadValue, NewsSitemapError
from ..values.settings import as_mapping, read_settings
from ..values.text import as_list, decode_source, is_scalar, letters, quoted
from ..values.urls import same_page, site_root, without_index
from .blog import SCHEDULED, Blog
from .config import Config
from .stories import EXCLUDED, HOME_PAGES, BuiltPage, Story, describe_site, write_sitemap

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
# MkDocs also takes `key: value` lines at the very top of a file, with no `---` around them.
_BARE_HEADER = r"(?: {0,3}[\w-]+:.*\n?(?:(?: {4}|\t).*\n?)*)+"
_BLOG_KEYS = ("date", "draft", "title", "slug", "categories", "authors")
_CONTENT = (".md-content__inner", '[role="main"]', "main", "body")
_ADDED_BY_THEME = ".md-tags, .md-content__button, .md-source-file, .md-feedback"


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
        if not config.docs_dir.is_dir():
            raise NewsSitemapError(f"{config.file}: there is no folder {config.docs_dir}; correct docs_dir")
        if not folder.is_dir():
            raise NewsSitemapError(
                f"{folder} is not there, so build the site first, as with `zensical build`"
            )
        self.folder = Folder(folder)
        theme = as_mapping(settings.get("theme"))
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
        self._sources = list(self._read_sources(config.docs_dir, "", [])) if options.enabled else []
        no_stories = {*HOME_PAGES, *(blog.index for blog in self.blogs)}
        self.stories = [story for story in self._sources if story.source not in no_stories]

    def _read_sources(
        self, folder: Path, prefix: str, inherited: list[dict[Any, Any]]
    ) -> Iterator["SourceStory"]:
        """`inherited` holds the `.meta.yml` files of the folders above this one."""
        try:
            files = {entry.name: entry.is_dir() for entry in os.scandir(folder)}
        except OSError as error:
            raise NewsSitemapError(
                f"cannot read {folder} ({error.strerror}); check its permissions"
            ) from None
        for plugin in self.config.enabled_plugins("meta"):
            if (name := str(plugin.get("meta_file", ".meta.yml"))) in files:
                inherited = [*inherited, read_settings(folder / name)]
        for name, is_folder in sorted(files.items()):
            source = prefix + name
            # Neither generator builds these.
            if name.startswith(".") or source == "templates" or (name == "README.md" and "index.md" in files):
                continue
            if is_folder:
                yield from self._read_sources(folder / name, source + "/", inherited)
            elif name.endswith(_MARKDOWN):
                yield SourceStory(source, f"{folder}/{name}", inherited, self)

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
        return dict(claims)

    @cached_property
    def near_misses(self) -> dict[str, str]:
        """For an expected page that is not there, the built one whose path has the same letters and digits.

        The generators' slugs differ a little: Zensical keeps the vowel signs of Hindi, for example. There
        must be only one such page, and only one source that lacks it.
        """
        missing, unclaimed = defaultdict(list), defaultdict(list)
        for page in self.claims:
            if page not in self.folder:
                missing[letters(page)].append(page)
        for page in set(self.folder.pages) - {story.expected_page for story in self._sources}:
            unclaimed[letters(page)].append(page)
        return {
            pages[0]: unclaimed[key][0]
            for key, pages in missing.items()
            if len(pages) == len(unclaimed[key]) == 1
        }

    @cached_property
    def authors(self) -> dict[Blog, dict[Any, Any]]:
        files = {blog: self.config.docs_dir / blog.authors_file for blog in self.blogs if blog.authors_file}
        return {
            blog: as_mapping(read_settings(file).get("authors"))
            for blog, file in files.items()
            if file.is_file()
        }


class SourceStory(Story):
    canonical = ""  # The canonical link of its page, once that has been read.

    def __init__(self, source: str, file: str, inherited: list[dict[Any, Any]], site: SourceSite) -> None:
        self._site = site
        self._blog = next((blog for blog in site.blogs if blog.holds(source)), None)
        super().__init__(source, site.site, site.options, is_post=bool(self._blog), has_blog=bool(site.blogs))
        try:
            own, self._problem, body = _split_source(decode_source(read_bytes(file)))
        except BadValue as error:
            raise NewsSitemapError(f"{source}: {error}") from None
        self._layers = [*inherited, own]
        # The text itself is not kept, because an archive has a great deal of it.
        first_line = body.lstrip().partition("\n")[0]
        self._heading = first_line.lstrip("# ").strip() if first_line.startswith("# ") else None
        self._has_html_heading = "<h1" in body
        if site.unpublished.match_path(self):
            self.draft = EXCLUDED
        elif self._blog:
            self.draft = self._blog.why_draft(self._for_blog.get("draft"), self._created)
        self.is_scheduled = self.draft is SCHEDULED
        self.glance_at(self.front_matter)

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
        name, title, slug = (
            _stem(posixpath.basename(self.source)),
            self._for_blog.get("title"),
            self._for_blog.get("slug"),
        )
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
        page, site = self.expected_page, self._site
        return site.near_misses.get(page, page) if self.is_post and page not in site.folder else page

    def built_page(self) -> BuiltPage | LeftOut:
        site, page = self._site, self.built_path
        url = site.url + site.link_to(page)
        if others := [source for source in site.claims.get(self.expected_page, ()) if source != self.source]:
            problem = f"{others[0]} has the same address, {url}; give one of them another slug"
            return BuiltPage(url, left_out=[LeftOut(Verdict.DUPLICATE, problem, warns=True)])
        if page not in site.folder:
            problem = f"{site.folder.path} has no page {page}; build the site again before this command"
            return BuiltPage(url, left_out=[LeftOut(Verdict.NO_PAGE, problem, warns=True)])
        file = site.folder.file(site.folder.find(page) or page)
        try:
            document = Document(read_bytes(file), url)
        except BadValue:
            return BuiltPage(url, file)  # The core reads the page too, and reports the cause.
        if not self.is_post and document.tree.css_first(".md-post--excerpt"):
            return LeftOut(Verdict.UNDATED, "it is a listing of the blog")
        self.canonical = next(iter(document.page().canonicals), "")
        content, title = self._content_and_title(document)
        return BuiltPage(url, file, content, title, opens_with_heading=self._heading is not None)

    def _content_and_title(self, document: Document) -> tuple[str, str]:
        """The HTML that the Markdown became, and the title that the generator gave the page."""
        content = next(filter(None, map(document.tree.css_first, _CONTENT)), None)
        if not content:
            return "", ""
        for added in reversed(content.css(_ADDED_BY_THEME)):
            added.decompose()
        for emoji in content.css('img[class*="emoji"][aria-hidden]'):
            del emoji.attrs["aria-hidden"]  # Only Zensical adds this, and readers still see the emoji.
        # The theme adds an H1 to a text that has none. Markdown's own headings have an id.
        made_by_theme = None if self._has_html_heading else content.css_first("h1:not([id])")
        title = made_by_theme or document.tree.css_first('[data-md-component="header-topic"]')
        title_html = title.inner_html if title else ""
        if made_by_theme:
            made_by_theme.decompose()
        return content.inner_html or "", title_html or ""

    def static_url(self, path: str) -> str | None:
        return self._site.url + quote(path, errors="surrogateescape") if path in self._site.folder else None

    def post_authors(self) -> Sequence[Mapping[str, Any]]:
        site, found = self._site, []
        for key in self._list_for_blog("authors") if self._blog else ():
            if self._blog and (author := as_mapping(site.authors.get(self._blog, {}).get(key))):
                profile = self._blog.profile_path(
                    as_text(author.get("slug") or key), as_text(author.get("name"))
                )
                url = author.get("url") or (profile and site.link_to(site.page_for(profile)))
                found.append(author | {"url": url})
        return found


def _split_source(text: str) -> Recovered:
    """A source's front matter, what is wrong with that, and the text after it."""
    if in_yaml := recover_front_matter(text):
        return in_yaml
    header = re.match(_BARE_HEADER, text)
    if not header:
        return Recovered({}, body=text)
    lines = re.findall(r"(?m)^ {0,3}([\w-]+):(.*(?:\n(?: {4}|\t).*)*)", header[0])
    return Recovered(
        {key.lower(): " ".join(value.split()) for key, value in lines}, body=text[header.end() :]
    )


def _stem(name: str) -> str:
    stem = posixpath.splitext(name)[0]
    return "index" if stem == "README" else stem
