"""The news URLs of a sitemap, for commands that need them without a check."""

from ..values.errors import NewsSitemapError
from .readers.discovery import Discovery, open_target
from .readers.source import Unreadable


def read_news_urls(target: str, timeout: float = 10) -> list[str]:
    """The `loc` of each entry that has news tags, once each and as it is written.

    `target` is a sitemap's URL or file. An index's parts are read from its own origin, or from beside it.
    Raises `NewsSitemapError` if the sitemap or one of its parts cannot be read.
    """
    urls: list[str] = []
    try:
        source, place = open_target(target, None, timeout)
        discovery = Discovery(source)
        for sitemap in discovery.sitemaps(place):
            if sitemap.error or not sitemap.is_sitemap:
                cause = sitemap.error or "it is not a sitemap"
                raise NewsSitemapError(f"cannot read {sitemap.file}: {cause}")
            urls += [news.loc for news in sitemap.news if news.loc]
    except Unreadable as error:
        raise NewsSitemapError(str(error)) from None
    if discovery.failures:
        line, failure = discovery.failures[0]
        raise NewsSitemapError(f"cannot read {line.loc or line.file}: {failure}")
    return list(dict.fromkeys(urls))
