"""Absolute URLs, encoded once, and the spellings that name one page."""

import re
from pathlib import PurePath
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote, urljoin, urlsplit, urlunsplit

_IN_PATH = "/:@!$&'()*+,;="
_DEFAULT_PORTS = {"http": 80, "https": 443}
_INDEX_PAGES = ("index.html", "index.htm")
_LOOPBACK = r"(?:(?:.+\.)?localhost\.?|127(?:\.\d+){1,3}|0\.0\.0\.0|\[::1?\])(?::\d+)?"
_ALREADY_CLEAN = re.compile(r"https?://[a-z0-9.-]+/(?:[\w~-][\w.~-]*+/?)*+", re.ASCII)


def encode_path(path: str) -> str:
    """A file's path as a URL's. Every character is literal, `%`, `?` and `#` too."""
    return quote(path, _IN_PATH, errors="surrogateescape")


def decode_path(path: str) -> str:
    return unquote(path, errors="surrogateescape")


def file_url(root: str, path: str) -> str:
    """The URL of a path below a site's root."""
    return urljoin(root, "./" + encode_path(path)) if "./" in path else root + encode_path(path)


def absolute_url(reference: str, base: str = "") -> str | None:
    """An http(s) URL in ASCII, with no password and no fragment. Escapes already there are kept."""
    reference = reference.strip()
    url = base + reference if base.endswith("/") and ":" not in reference else reference
    # Most URLs need no work at all, and parsing them would be a third of an article's cost.
    if _ALREADY_CLEAN.fullmatch(url):
        return url
    try:
        is_whole = reference.startswith(("http://", "https://"))
        parts = urlsplit(reference if is_whole else urljoin(base, reference))
        host, port = parts.hostname, parts.port
        if parts.scheme not in _DEFAULT_PORTS or not host:
            return None
        if not host.isascii():
            # `hostname` is in lower case, which would turn a last `Σ` into `ς`, another letter here.
            host = _ascii_host(parts.netloc.rpartition("@")[2].partition(":")[0])
        path, query = _encode_once(parts.path or "/"), _encode_once(parts.query)
    except ValueError:
        return None
    if not re.fullmatch(r"[\w.-]+|[\da-f:.]+", host):
        return None
    host = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host = f"{host}:{port}"
    return urlunsplit((parts.scheme, host, path, query, ""))


def _encode_once(text: str) -> str:
    if "%" in text:
        text = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", text)
    return quote(text, _IN_PATH + "%?", errors="surrogateescape")


def _ascii_host(host: str) -> str:
    """Encodes a host name as browsers do (UTS 46). Python's own codec would turn `ß` into `ss`."""
    from idna import uts46_remap

    # `idna.encode` is stricter than browsers, and would refuse a name with an emoji or an underscore.
    labels = uts46_remap(host, std3_rules=False).split(".")
    return ".".join(each if each.isascii() else "xn--" + each.encode("punycode").decode() for each in labels)


def site_root(setting: object) -> str | None:
    """A site's URL with its last slash, if the setting is an absolute one."""
    url = absolute_url(setting) if isinstance(setting, str) else None
    return url and url.partition("?")[0].rstrip("/") + "/"


def host_of(url: str) -> str:
    """Like the functions below, this takes a URL that `absolute_url` returned."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def path_of(url: str) -> str:
    return "/" + url.split("/", 3)[3].partition("?")[0]


def folder_of(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0] + "/"


def path_below(url: str, root: str) -> str | None:
    """The decoded path of `url` below the folder `root`, or None if it lies elsewhere."""
    path, folder = decode_path(path_of(url)), decode_path(path_of(root))
    if host_of(url) == host_of(root) and (path + "/").startswith(folder):
        return path[len(folder) :]
    return None


def in_site(path: str, root: str) -> str:
    """Where `/a` is meant to be: in the site, whether or not it repeats the site's subpath."""
    return path.removeprefix(decode_path(path_of(root))).lstrip("/")


def url_in_site(reference: str, root: str) -> str | None:
    """A reference that an author wrote from the site's root."""
    return absolute_url("./" + in_site(reference, root), root)


def page_keys(url: str) -> set[str]:
    """The keys by which URLs are compared. Two URLs that share one are spellings of one page.

    They may differ in scheme, `index.html`, last slash or percent-encoding. A URL such as `/a` has a second
    key, because static web servers also serve `a.html` there.
    """
    address, _, query = url.split("://", 1)[-1].partition("?")
    address = normalize("NFC", decode_path(address))
    if address.endswith("/"):
        return {f"{address.rstrip('/')}?{query}"}
    spellings = [address] if address.endswith(".html") else [address, address + ".html"]
    return {f"{without_index(each).rstrip('/')}?{query}" for each in spellings}


def same_page(one: str, other: str) -> bool:
    return one == other or not page_keys(one).isdisjoint(page_keys(other))


def as_served(url: str, canonicals: list[str], file: str) -> str:
    """The page's own spelling of its path, such as `/a` for `/a.html`. A server may redirect the other."""
    if own := next((each for each in canonicals if same_page(each, url)), None):
        return origin_of(url) + own.removeprefix(origin_of(own))
    address, mark, query = url.partition("?")
    # Servers redirect `/ferry` to `/ferry/` if the page is `ferry/index.html`.
    indexes = [(decode_path(address.rpartition("/")[2]), name) for name in _INDEX_PAGES]
    return f"{address}/{mark}{query}" if PurePath(file).parts[-2:] in indexes else url


def without_index(path: str) -> str:
    name = path.rpartition("/")[2]
    return path.removesuffix(name) if name in _INDEX_PAGES else path


def files_serving(path: str) -> list[str]:
    """The files that a static web server tries for a decoded path below its root."""
    if not path or path.endswith("/"):
        return [path + name for name in _INDEX_PAGES]
    return [path, f"{path}.html", *files_serving(path + "/")]


class PageAddress(NamedTuple):
    url: str
    # The files below the output folder that a server would try for this URL, or None on another site.
    files: list[str] | None


def page_address(link: str, file: str, site_url: str) -> PageAddress:
    """`link` is the page's URL as the user set it, and `file` its path below the output folder."""
    path = link or without_index(file)
    is_absolute = re.match(r"(?i)//|[a-z]+://|mailto:", path)
    if path.startswith("/") and not is_absolute:
        path = path[1:] if file.startswith(path[1:]) else in_site(path, site_url)
    if file in (files := files_serving(path)):
        # The link is the file's own name, so any `%`, `?` or `#` in it is a letter of that name.
        return PageAddress(file_url(site_url, path), files)
    if not (url := absolute_url(path if is_absolute else "./" + path, site_url)):
        return PageAddress(path, None)
    below = path_below(url, site_url)
    return PageAddress(url, None if below is None else files_serving(below))


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(_LOOPBACK, host))
