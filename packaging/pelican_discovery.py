from pelican_news_sitemap import register  # noqa: F401
