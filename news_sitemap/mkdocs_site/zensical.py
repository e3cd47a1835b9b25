"""Does the MkDocs plugin's work on a site that is already built, because Zensical runs no plugins.

A built page does not name its source, so each source's page is worked out from the site's settings.
"""

import os
import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from heapq import nlargest
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import category
from urllib.parse import quote

from ..adapter.front_matter import HOLDING_KEYS, FrontMatter, as_date, merged
from ..adapter.headers import Recovered, recover_front_matter
from ..adapter.running import IfNoUrl
from ..built.folder import Folder
from ..model.article import Article, LeftOut, Verdict
from ..model.candidate import Holding
from ..model.filters import Rules, filter_of
from ..model.options import Options, require_options
from ..output.report import Report
from ..pages.document import Document, Page
from ..pages.files import read_bytes
from ..pages.our_tags import PageFile
from ..pages.robots_meta import says_index
from ..values.dates import read_date
from ..values.errors import BadValue, NewsSitemapError
from ..values.headlines import title_text
from ..values.settings import ZensicalLoader, as_mapping, read_settings
from ..values.text import as_list, as_text, decode_source, is_scalar, some_of
from ..values.urls import same_page, site_root, without_index
from .articles import MarkdownSource, Rendering, describe_site, link_translations, run_on_sources
from .blog import DRAFT_POST, Blog, blog_of, held_until
from .config import Config
from .theme import content_and_title, is_listing, opening_heading
from .zensical_settings import Exclusions, Languages

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")  # Zensical builds only the first.
# MkDocs also takes `key: value` lines at the very top of a file, with no `---` around them.
_BARE_HEADER = r"(?: {0,3}[\w-]+:.*\n?(?:(?: {4}|\t).*\n?)*)+"
# `level` and `use_secret` are encryptcontent's other ways to give a page a password.
_HOLDING_KEYS = (*HOLDING_KEYS, "level", "use_secret")
_NOT_ENCRYPTED = (
    "Zensical does not run the encryptcontent plugin, so it encrypts nothing, and anybody can read each page "
    "that has a password; remove those pages, or build with MkDocs"
)
_IF_NO_URL = IfNoUrl("error", "set it to the site's address, like https://news.example/, or give --site-url")
_MAX_NAMED = 10
_COMPARED = 5  # This many of the newest pages show which address the site was built for.


class _Inherited(NamedTuple):
    """The `.meta.yml` files of the folders that hold a source."""

    applied: Sequence[dict[Any, Any]] = ()
    # Zensical drops a `meta` plugin that is inside a group, but its files still hold stories back.
    dropped: Sequence[dict[Any, Any]] = ()


def options_of(config: Config, overrides: Mapping[str, Any]) -> Options:
    """The plugin's options in the site's file, under those that the command was given."""
    own = require_options(config.plugin("news-sitemap"), "mkdocs", f"{config.file}: news-sitemap")
    changes = dict(overrides)
    for key in {"include", "exclude", "keep_out"} & set(overrides):
        given = overrides[key] or Rules()
        # A flag must never let in a story that the site itself keeps out.
        kept = Rules() if key == "include" else getattr(own, key) or Rules()
        changes[key] = Rules(
            kept.paths, kept.categories + given.categories, kept.tags + given.tags, given.paths
        )
    return replace(own, **changes)


def write_from_sources(config: Config, folder: Path, site_url: str | None, options: Options) -> Report:
    """Raises `NewsSitemapError` if the site's settings cannot be used."""
    site = ZensicalSite(config, folder, site_url or config.site_url, options)
    notes, warnings = run_on_sources(site.sources, site.site, options, _IF_NO_URL)
    if site.notebooks and options.enabled:
        notebooks = some_of(site.notebooks, _MAX_NAMED)
        notes.insert(0, f"notebooks are not read, so these posts are never listed or kept out: {notebooks}")
    if site.encryption:
        warnings.append(_NOT_ENCRYPTED)
    if options.enabled:
        warnings += _wrong_address(site)
    return Report(notes, warnings)


def _wrong_address(site: "ZensicalSite") -> Iterator[str]:
    published = (source for source in site.sources if source.days and not source.draft)
    newest = (source.article for source in nlargest(_COMPARED, published, key=lambda source: source.days))
    # An author's own canonical link is meant to lead elsewhere.
    articles = (each for each in newest if isinstance(each, Article) and not each.canonicals)
    pages = ((each.url, each.page) for each in articles if isinstance(each.page, Page))
    links = [(url, link) for url, page in pages for link in page.canonicals[:1]]
    if links and not any(same_page(url, link) for url, link in links):
        _, example = links[0]
        fix = "build the site again with this site_url, or give the right one with --site-url"
        yield f"the pages' canonical links lead to {example} and the like, not to {site.url}; {fix}"


class ZensicalSite:
    """A `page` is the path of a file below the built folder, as in `blog/ferry/index.html`."""

    def __init__(self, config: Config, folder: Path, site_url: str, options: Options) -> None:
        self.config, self.options, settings = config, options, config.settings
        self.url = site_root(site_url) or ""
        self.folder, self.languages = Folder(folder), Languages(config)
        theme = as_mapping(settings.get("theme"))
        if theme.get("name") not in ("mkdocs", "readthedocs"):
            theme = {"language": "en"} | theme  # Material and Zensical do not read `locale`.
        try:
            site = describe_site(site_url, settings.get("site_name"), theme, folder, config.docs_dir)
            names = {"url": f"site_url in {config.file}", "publication_name": f"site_name in {config.file}"}
            language, names = self.languages.main or site.language, {**site.setting_names, **names}
            self.site = replace(site, language=language, setting_names=names)
            named = self.languages.site_names.items()
            self.subsites = {code: replace(self.site, name=title_text(name)) for code, name in named if name}
            self.blogs = [Blog(each) for each in config.run_by_zensical("blog")]
            self.exclusions = Exclusions(config)
        except BadValue as error:
            raise NewsSitemapError(f"{config.file}: {error}") from None
        # The offline plugin turns directory URLs off.
        is_offline = bool(config.run_by_zensical("offline"))
        self._has_directory_urls = settings.get("use_directory_urls") is not False and not is_offline
        self._meta_files = _meta_files(config.run_by_zensical("meta"))
        self._dropped_meta_files = _meta_files(config.enabled_plugins("meta")) - self._meta_files
        self.encryption = config.enabled_plugins("encryptcontent")
        self.sources: list[ZensicalSource] = []
        self.notebooks: list[str] = []  # Those among the posts.
        self._read_folder("", _Inherited())
        if self.languages.main:
            link_translations(self.sources, self.languages.main)

    def _read_folder(self, prefix: str, inherited: _Inherited) -> None:
        folder, by_plugin = self.config.docs_dir / prefix, self.exclusions.by_plugin
        try:
            os.stat(f"{folder}/.")  # A folder may let its names be listed, and none of its files be opened.
            entries = [each for each in os.scandir(folder) if not self.exclusions.hides(prefix + each.name)]
            folders = {entry.name for entry in entries if entry.is_dir()}
            files = {entry.name: entry.path for entry in entries if entry.is_file()}
        except OSError as error:
            problem = f"cannot read {folder} ({error.strerror})"
            raise NewsSitemapError(f"{problem}; check it, and docs_dir in {self.config.file}") from None
        dropped = _read_meta(folder, self._dropped_meta_files)
        inherited = _Inherited(
            [*inherited.applied, *_read_meta(folder, self._meta_files)],
            [*inherited.dropped, *(_what_holds_back(each, self.options) for each in dropped)],
        )
        if "index.md" in files:
            files.pop("README.md", None)  # Both would be the folder's own page.
        for name in sorted([*folders, *files]):
            source = prefix + name
            if name in folders:
                self._read_folder(source + "/", inherited)
            elif name.endswith(_MARKDOWN):
                self.sources.append(ZensicalSource(source, files[name], inherited, self))
            elif name.endswith(".ipynb") and blog_of(source, self.blogs) and not by_plugin(source):
                self.notebooks.append(source)

    def page_for(self, source: str) -> str:
        folder, slash, name = source.rpartition("/")
        stem = _stem(name)
        is_in_own_folder = self._has_directory_urls and stem != "index"
        return folder + slash + (f"{stem}/index.html" if is_in_own_folder else f"{stem}.html")

    def link_to(self, page: str) -> str:
        """Its URL below the site's, encoded as MkDocs does it."""
        return quote(without_index(page) if self._has_directory_urls else page, errors="surrogateescape")

    @cached_property
    def claims(self) -> dict[str, list[str]]:
        """The published sources that belong at each page."""
        claims = defaultdict(list)
        for source in self.sources:
            if not source.draft:
                claims[source.expected_page].append(source.source)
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
        for page in set(self.folder.pages) - {source.expected_page for source in self.sources}:
            pages[_without_marks(page)].append(page)
        return pages


def _meta_files(plugins: list[dict[Any, Any]]) -> set[str]:
    return {str(options.get("meta_file", ".meta.yml")) for options in plugins}


def _read_meta(folder: Path, names: set[str]) -> list[dict[Any, Any]]:
    files = (folder / name for name in sorted(names))
    return [read_settings(file, loader=ZensicalLoader) for file in files if file.is_file()]


def _what_holds_back(meta: dict[Any, Any], options: Options) -> dict[Any, Any]:
    front_matter = FrontMatter(meta)
    kept = {key: front_matter.get(key) for key in _HOLDING_KEYS if front_matter.has(key)}
    if front_matter.flag("news_sitemap"):
        del kept["news_sitemap"]
    if says_index(front_matter.rules("googlebot-news")):
        del kept["googlebot-news"]
    filters = list(filter(None, map(filter_of, (options.exclude, options.keep_out))))
    for kind, singular in (("tags", "tag"), ("categories", "category")):
        terms = front_matter.terms(kind, singular)
        kept[kind] = [term for term in terms if any(each.names(kind, term) for each in filters)]
    return kept


class ZensicalSource(MarkdownSource):
    def __init__(self, source: str, file: str, inherited: _Inherited, site: ZensicalSite) -> None:
        self._site, self._file, self.blog = site, file, blog_of(source, site.blogs)
        self.language, self._path_without_language = site.languages.of(source)
        own_site = site.subsites.get(self.language or site.languages.main or "", site.site)
        super().__init__(source, own_site, site.options, is_post=bool(self.blog), has_blog=bool(site.blogs))
        own, self._problem, body = self._read()  # The text is not kept, because an archive has much of it.
        self._applied, self._dropped = [*inherited.applied, own], inherited.dropped
        self._heading = opening_heading(body)
        self.is_listing = any(blog.index == self.paths[-1] for blog in site.blogs)
        self.glance_at(self.front_matter)
        self.draft = site.exclusions.reason(source)
        if self.blog and not self.draft:
            draft = self._for_blog("draft")
            if draft is True:
                self.draft = DRAFT_POST
            elif self.blog.schedules(draft) and self._created:
                self.schedule(held_until(self._created), now=time.time())

    def _read(self) -> Recovered:
        try:
            return _split_source(decode_source(read_bytes(self._file)))
        except BadValue as error:
            raise NewsSitemapError(f"{self.source}: {error}") from None

    def read_front_matter(self) -> FrontMatter:
        return FrontMatter(*self._dropped, *self._applied, problem=self._problem)

    def load(self) -> Article | LeftOut:
        # Zensical builds no post without a date, so here the date is in what we could not read.
        if self.is_post and self._problem and not self.is_dated:
            return LeftOut(Verdict.BAD_FRONT_MATTER, self._problem, warns=True)
        return super().load()

    @property
    def holding(self) -> Holding:
        return super().holding._replace(text=self._read().body)

    @property
    def paths(self) -> Sequence[str]:
        return (self.source, self._path_without_language) if self.language else (self.source,)

    def _for_blog(self, key: str) -> object:
        """The blog takes a key only in its exact spelling, and even if its value is blank."""
        value = None
        for layer in self._applied:
            if key in layer:
                value = merged(value, layer[key])
        return value

    @cached_property
    def _created(self) -> date | None:
        written = self._for_blog("date")
        with suppress(BadValue):
            return read_date(as_date(written.get("created") if isinstance(written, Mapping) else written))
        return None

    @cached_property
    def expected_page(self) -> str:
        if not self.blog or not self._created:
            return self._site.page_for(self.source)
        name = _stem(self.source.rpartition("/")[2])
        title, slug = self._for_blog("title"), self._for_blog("slug")
        if not is_scalar(title):
            title = re.sub("[-_]", " ", name) if self._heading is None else self._heading
        path = self.blog.post_path(
            name=name,
            created=self._created,
            slug=str(slug) if is_scalar(slug) else None,
            title=str(title),
            categories=self._list_for_blog("categories"),
        )
        return self._site.page_for(path)

    def _list_for_blog(self, key: str) -> list[str]:
        return list(dict.fromkeys(map(str, filter(is_scalar, as_list(self._for_blog(key))))))

    @property
    def built_path(self) -> str:
        return self._site.as_built(self.expected_page) if self.is_post else self.expected_page

    @property
    def _rivals(self) -> list[str]:
        """The other published sources that belong at its page."""
        return [source for source in self._site.claims[self.expected_page] if source != self.source]

    @property
    def page_files(self) -> Sequence[str]:
        folder, page = self._site.folder, self.built_path
        file = folder.file(folder.find(page) or page)
        return [] if self.draft and self._is_anothers(page, file) else [file]

    def _is_anothers(self, page: str, file: str) -> bool:
        """Whether what stands at a draft's address is another source's page, a copied file or a listing."""
        if self._rivals or os.path.isfile(self._site.config.docs_dir / page):
            return True
        with suppress(BadValue):
            return is_listing(Document(read_bytes(file), self._site.url))
        return False

    def rendering(self) -> Rendering | LeftOut:
        site, page = self._site, self.built_path
        url, left_out = site.url + site.link_to(page), self._protection()
        if rivals := self._rivals:
            problem = f"{rivals[0]} has the same address, {url}; give one of them another slug"
            return Rendering(url, left_out=[*left_out, LeftOut(Verdict.DUPLICATE, problem, warns=True)])
        if page not in site.folder:
            fix = "build the site again, and see that the generator builds this file"
            missing = LeftOut(Verdict.NO_PAGE, f"{site.folder.root} has no page {page}; {fix}", warns=True)
            # Front matter that we could not read may give another address, so it is the true reason.
            return Rendering(url, left_out=left_out if self._problem else [*left_out, missing])
        if not (files := self.page_files):
            return Rendering(url)
        [path] = files
        try:
            file = PageFile(path, url)
            document = Document(file.own, url)
        except BadValue:
            return Rendering(url, path, left_out=left_out)  # The core reads the page too, and reports why.
        may_be_listing = not self.is_post and any(blog.may_list_posts_in(self.source) for blog in site.blogs)
        if may_be_listing and is_listing(document):
            return LeftOut(Verdict.UNDATED, "it is a listing of the blog")
        rules = file.page(document)
        content, title = content_and_title(document, self._read().body)
        return Rendering(url, rules, content, title, self._heading is not None, left_out=left_out)

    def _protection(self) -> list[LeftOut]:
        """What the `encryptcontent` plugin would have encrypted, other than a page with its own password."""
        for options in self._site.encryption:
            has_global = options.get("global_password") or options.get("use_secret")
            if has_global or self.front_matter.get("level", "use_secret"):
                return [LeftOut(Verdict.PROTECTED, "encryptcontent gives it a password")]
        return []

    def static_url(self, path: str) -> str | None:
        site = self._site
        if blog := blog_of(path, site.blogs):
            path = blog.asset_path(path)
        return site.url + quote(path, errors="surrogateescape") if path in site.folder else None

    def post_authors(self) -> Iterator[Mapping[str, Any]]:
        for key in self._list_for_blog("authors"):
            if self.blog and (author := as_mapping(self._site.authors[self.blog].get(key))):
                slug, name = as_text(author.get("slug") or key), as_text(author.get("name"))
                profile = self.blog.profile_path(slug, name)
                url = author.get("url") or (profile and self._site.link_to(self._site.page_for(profile)))
                yield author | {"url": url}


def _split_source(text: str) -> Recovered:
    """A source's front matter, what is wrong with that, and the text after it."""
    if in_yaml := recover_front_matter(text, like_zensical=True):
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
