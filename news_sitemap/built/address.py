"""The address that a built site states for itself, and those that its ordinary `sitemap.xml` lists."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..pages.files import Files
from ..pages.metadata import Stated
from ..pages.site import FeedFile, Home
from ..pages.xml_stream import BadXml, local_name, sitemap_elements, unpacked
from ..values.errors import BadValue, NewsSitemapError
from ..values.protocol import MAX_URLS, NEWS_NS
from ..values.urls import host_of, is_loopback, site_root

SITEMAP = "sitemap.xml"
# The addresses in the configuration that generators and themes give to a new site.
_PLACEHOLDER = re.compile(
    r"(?:www\.)?(?:example|your-?(?:(?:web)?site|domain)(?:-?(?:url|name))?)\.(?:com|org|net)"
    r"|(?:your-?)?username\.github\.io"
)
# Names and numbers that lead to a machine only inside its own network.
_PRIVATE = re.compile(
    r"(?:.+\.(?:local|test|lan|internal)"
    r"|(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+)(?::\d+)?"
)
_NEWS = f"{{{NEWS_NS}}}news"
_MAX_TRIES = 100


def sitemap_urls(path: str, files: Files) -> Iterator[str]:
    """The URLs that a sitemap lists, or the parts of an index. A news sitemap or a broken one has none."""
    is_index, urls = _locations(path, files)
    if not is_index:
        yield from urls
        return
    parts = (files.find_url(url, [root]) for url in urls if (root := files.root_of(url)))
    for part in dict.fromkeys(filter(None, parts)):
        _, urls_in_part = _locations(part, files)
        yield from urls_in_part


def _locations(path: str, files: Files) -> tuple[bool, list[str]]:
    """Whether the file is an index, and each `<loc>` in it."""
    with suppress(BadXml, BadValue), unpacked(files.chunks(path)) as stream:
        children = sitemap_elements(stream)
        is_index = local_name(next(children).tag) == "sitemapindex"
        urls = []
        for child in islice(children, MAX_URLS):
            for part in child:
                if (tag := part.tag) == _NEWS:
                    return False, []
                if local_name(tag) == "loc":
                    urls.append((part.text or "").strip())
        return is_index, urls
    return False, []


def _is_placeholder(url: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(host_of(url)))


def find_address(files: Files, home: Home, feeds: list[FeedFile], own_file: str) -> Stated:
    """Raises `NewsSitemapError` if the site states no address, or only that of a preview."""
    placeholder = preview = None
    for address in _addresses(files, home, feeds, own_file):
        if is_loopback(host := host_of(address.text)) or _PRIVATE.fullmatch(host):
            preview = preview or address
        elif _is_placeholder(address.text):
            placeholder = placeholder or address
        else:
            return address
    if placeholder:
        return placeholder
    if preview:
        problem = f"{preview.where} gives {preview.text}, which is the address of a preview"
        raise NewsSitemapError(f"{problem}; build the site with its public address, or give --site-url")
    problem = "the site does not state its address in its home page, a feed, sitemap.xml or CNAME"
    raise NewsSitemapError(f"{problem}; give it, as in --site-url https://news.example/")


def _addresses(files: Files, home: Home, feeds: list[FeedFile], own_file: str) -> Iterator[Stated]:
    yield from home.addresses
    yield from (Stated(url, file.path) for file in feeds if (url := site_root(file.root(files))))
    if SITEMAP in files and own_file != SITEMAP:
        roots = map(files.root_of, islice(sitemap_urls(SITEMAP, files), _MAX_TRIES))
        yield from (Stated(url, SITEMAP) for url in islice(filter(None, roots), 1))
    if url := _in_cname(files):
        yield Stated(url, "CNAME")


def _in_cname(files: Files) -> str | None:
    with suppress(BadValue):
        text = files.read("CNAME").decode("utf-8-sig", "replace") if "CNAME" in files else ""
        for host in text.split()[:1]:
            return site_root(host if "://" in host else f"https://{host}")
    return None


def doubts_about(address: Stated, files: Files) -> Iterator[str]:
    """The warnings about an address that was found, and not given."""
    url, host = address.text, host_of(address.text)
    if _is_placeholder(url):
        fix = "build the site with its own address, or give --site-url"
        yield f"{address.where} gives the placeholder {url}; {fix}"
    # Pages redirects to the custom domain, but a fork may have kept somebody else's CNAME.
    elif host.endswith(".github.io") and (named := host_of(_in_cname(files) or url)) != host:
        fix = f"correct the address in the site's settings or, if CNAME is wrong, give --site-url {url}"
        yield f"{address.where} gives {url}, but CNAME names {named}; {fix}"
