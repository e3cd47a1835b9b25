"""The MkDocs plugin, `news-sitemap`."""
