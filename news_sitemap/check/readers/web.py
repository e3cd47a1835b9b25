"""A site over HTTP. Only the target's own origin is fetched, whatever a file or a redirect names."""

import re
from collections.abc import Callable, Iterator

from ...net.client import CONNECTIONS, Client, NoAnswer, Response
from ...pages.limits import MAX_BYTES
from ...pages.xml_stream import START, is_html, is_sitemap
from ...values.protocol import DEFAULT_FILENAME, MAX_SITEMAP_BYTES
from ...values.urls import absolute_url, folder_of, host_of, is_loopback, origin_of, path_of, same_page
from .site_reader import Moved, NotThere, Served, SiteReader, Unreadable

_CANONICAL_HEADER = r"""(?i)<([^<>]*)>[^,<]*\brel\s*=\s*"?canonical"""


def has_sitemap_name(url: str) -> bool:
    return "?" in url or path_of(url).lower().endswith((".xml", ".gz"))


class Web(SiteReader):
    """The server may be the public site, or a preview of it. `site_url` maps public URLs onto a preview."""

    connections = CONNECTIONS
    max_plain_pages = 100  # A sitemap may keep its whole archive, and a workflow checks it every hour.

    def __init__(self, target: str, site_url: str | None, timeout: float) -> None:
        """Asks for the target, to learn its origin and whether it is a sitemap or a site."""
        self._client = Client(timeout)
        response = self._fetch(target, MAX_SITEMAP_BYTES, follow=str)
        url, start = response.url, response.body[:START]
        # A site's home page may be missing or forbidden. Any other target must answer.
        is_folder = target.endswith("/") and "?" not in target
        if not is_folder:
            _require_ok(response)
        is_named = has_sitemap_name(target) or has_sitemap_name(url)
        is_site = not is_named and not is_sitemap(start) and (is_folder or is_html(start))
        self.sitemap = None if is_site else url
        self._kept = {} if is_site else {url: response.body}
        self._server = origin_of(url)

        public = site_url or (None if is_loopback(host_of(url)) else url)
        self.origin = public and origin_of(public)
        self._site_host = public and host_of(public)
        self.knows_paths = bool(public)
        # This is the path of the site's root on this server. On a preview it can differ from `root_path`.
        self._served_root = root = _site_folder(path_of(url), site_url, is_sitemap=not is_site)
        # A home page may redirect into its own site, as from `/` to `/en/`.
        went_deeper = is_site and is_folder and root != path_of(target) and root.startswith(path_of(target))
        if went_deeper and not self._has_sitemap(self.at_root(DEFAULT_FILENAME)):
            self._served_root = path_of(target)
        self.root_path = path_of(site_url) if site_url else self._served_root
        if self._site_host == host_of(url):
            self._served_root = self.root_path

    def at_root(self, name: str) -> str:
        return self._server + self._served_root + name

    def robots_txt(self) -> str | None:
        if self.root_path == "/":
            return self.at_root("robots.txt")
        return self._server + "/robots.txt" if self.root_path == self._served_root else None

    def place_of(self, loc: str, beside: str) -> str | None:
        url = absolute_url(loc, beside)
        place = self._on_server(url) if url else None
        # With no `--site-url`, a preview's subpath is not known, so a part may be beside its index.
        is_doubtful = place and not self.knows_paths and folder_of(place) != folder_of(beside)
        if place and is_doubtful and not self._has_sitemap(place):
            return folder_of(beside) + place.rpartition("/")[2]
        return place

    def public_path(self, place: str) -> str:
        path = _after_origin(place)
        if path.startswith(self._served_root):
            return self.root_path + path.removeprefix(self._served_root)
        return path

    def read(self, place: str) -> Iterator[bytes]:
        yield self._kept.pop(place) if place in self._kept else self._download(place)

    def keep(self, place: str) -> bytes:
        """A sitemap's bytes. The next `read` gives the same ones, although a cache might now give others."""
        if place not in self._kept:
            self._kept[place] = self._download(place)
        return self._kept[place]

    def get(self, url: str) -> Served:
        if not (place := self._on_server(url)):
            raise Unreadable(f"it is not on {self._server}, so it is not fetched")

        def follow(redirect: str) -> str:
            if not (same_page(redirect, place) or same_page(redirect, url)):
                raise Moved(redirect)
            return self._on_server(redirect) or place

        response = _require_ok(self._fetch(place, MAX_BYTES, follow))
        return Served(
            response.body,
            content_type=response.headers.get("Content-Type"),
            robots_headers=response.headers.getlist("X-Robots-Tag"),
            canonicals=re.findall(_CANONICAL_HEADER, response.headers.get("Link", "")),
            redirected_to=None if response.url == place else origin_of(url) + self.public_path(response.url),
        )

    def lacks_image(self, url: str) -> bool:
        try:
            place = self._on_server(url)
            # Some servers answer every unknown path with a page.
            return place is not None and is_html(self._download(place, START))
        except Unreadable as error:
            return isinstance(error, NotThere)

    def _download(self, place: str, max_bytes: int = MAX_SITEMAP_BYTES) -> bytes:
        def follow(redirect: str) -> str:
            if origin_of(redirect) != self._server:
                raise Unreadable(f"{place} redirects to {redirect}, which is not fetched")
            return redirect

        return _require_ok(self._fetch(place, max_bytes, follow)).body

    def _fetch(self, url: str, max_bytes: int, follow: Callable[[str], str]) -> Response:
        try:
            return self._client.get(url, max_bytes, follow)
        except NoAnswer as error:
            raise Unreadable(str(error)) from None

    def _has_sitemap(self, place: str) -> bool:
        try:
            return is_sitemap(self._download(place, START))
        except Unreadable:
            return False

    def _on_server(self, url: str) -> str | None:
        """Where this server has one of the site's public URLs. None if the URL is another site's."""
        host, rest = host_of(url), _after_origin(url)
        if host == host_of(self._server):
            return self._server + rest
        if self._site_host not in (None, host):
            return None
        if (rest + "/").startswith(self.root_path):
            return self._server + self._served_root + rest[len(self.root_path) :]
        return self._server + rest


def _site_folder(path: str, site_url: str | None, *, is_sitemap: bool) -> str:
    """The path of the site's root on the server, going by the target's path."""
    folder, _, name = path.rpartition("/")
    if not is_sitemap:
        return folder + "/" if not name or re.search(r"\.(?:html?|php)$", name) else path + "/"
    # A preview either mirrors the site's subpath, or has the sitemap at the site's root.
    public = path_of(site_url) if site_url else "/"
    return public if path.startswith(public) else folder + "/"


def _after_origin(url: str) -> str:
    return url.removeprefix(origin_of(url))


def _require_ok(response: Response) -> Response:
    if response.status != 200:
        kind = NotThere if response.status in (404, 410) else Unreadable
        raise kind(response.summary, response.status)
    return response
