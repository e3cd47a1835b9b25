"""The core that the Pelican plugin, the MkDocs plugin and the `news-sitemap` command share."""
