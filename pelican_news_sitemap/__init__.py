"""The Pelican plugin. Its options go in the `NEWS_SITEMAP` setting."""

__all__ = ["register"]


def register() -> None:
    # Pelican imports every installed plugin, even on sites whose PLUGINS leaves it out.
    from .plugin import connect

    connect()
