"""What the home page says about the whole site."""

from contextlib import suppress
from typing import NamedTuple

from ..pages.document import Document
from ..pages.feeds import linked_feeds
from ..pages.metadata import Metadata, Name
from ..values.errors import BadValue
from ..values.urls import decode_path, host_of, path_of, same_page, site_root, without_index
from .folder import HOME, Folder

# The home page is read before the site's address is known. This stands in for it, under a reserved name.
_UNKNOWN = "https://unknown.invalid/"


class Home(NamedTuple):
    addresses: tuple[tuple[str, str], ...] = ()  # Each address that it gives the site, and where.
    feed_paths: tuple[str, ...] = ()  # The decoded paths of the feeds that it links to.
    name: Name = Name()
    language: str = ""
    title: str = ""
    headings: tuple[str, ...] = ()


def read_home(folder: Folder) -> Home:
    """A site in several languages may only redirect from its root, so the redirect is followed."""
    with suppress(BadValue):
        if HOME in folder:
            document = folder.document(HOME, _UNKNOWN)
            for target in document.page().redirects[:1]:
                if source := folder.find_ending(decode_path(path_of(target))):
                    return _facts(folder.document(source, _UNKNOWN), source, folder)
            return _facts(document, HOME, folder)
    return Home()


def _facts(document: Document, source: str, folder: Folder) -> Home:
    metadata = Metadata(document)
    stated = [(url, "the canonical link") for url in document.page().canonicals]
    stated += [(url, "og:url") for url in document.resolve(document.meta("og:url"))]
    return Home(
        addresses=tuple(
            (root, f"{where} of {source}")
            for url, where in stated
            if host_of(url) != host_of(_UNKNOWN) and (root := _root(url, source, folder))
        ),
        feed_paths=tuple(decode_path(path_of(url)) for url in linked_feeds(document)),
        name=metadata.name,
        language=document.language,
        title=metadata.title,
        headings=tuple(metadata.headings),
    )


def _root(url: str, source: str, folder: Folder) -> str | None:
    """The site's root, from the address that a home page gives itself.

    The address may be that of another page in the folder, such as `en/`, of which the home page is a copy.
    """
    root = folder.root_of(url)
    other = root and folder.find_url(url, [root])
    its_own = folder.document(other, root).page().canonicals if root and other else []
    is_that_page = other == source or any(same_page(url, own) for own in its_own)
    return root if root and is_that_page else site_root(without_index(url))
