import os

SITENAME = "The Nowhere Harbour Gazette"
SITEURL = os.environ["SITE_URL"].rstrip("/")
TIMEZONE = "Europe/Lisbon"
DEFAULT_LANG = "en"
PATH = "content"
THEME = "theme"

NEWS_SITEMAP = {
    "keep_out": {"tags": ["Sponsored"]},
    "images": True,
    "stylesheet": True,
    "structured_data": True,
}

PLUGINS = ["news_sitemap"]
ARTICLE_URL, ARTICLE_SAVE_AS = "{slug}/", "{slug}/index.html"
ARTICLE_LANG_URL, ARTICLE_LANG_SAVE_AS = "{lang}/{slug}/", "{lang}/{slug}/index.html"
DEFAULT_DATE_FORMAT = "%d %B %Y, %H:%M"
WITH_FUTURE_DATES = False
DIRECT_TEMPLATES = ["index"]
DRAFT_SAVE_AS = AUTHOR_SAVE_AS = TAG_SAVE_AS = ""
FEED_ALL_ATOM = CATEGORY_FEED_ATOM = TRANSLATION_FEED_ATOM = AUTHOR_FEED_ATOM = AUTHOR_FEED_RSS = None
