"""`news-sitemap check`: what Google would refuse, in any generator's news sitemap."""
