"""Sites whose pages have a head that can take our tags, and readers of what is in it after a build."""

from helpers import put
from lxml import html
from newsrooms import Pelican, needs

HEAD = (
    "<!doctype html><html><head><title>{{ article.title }}</title>{{ article.head }}</head><body>Text</body>"
)


def newsroom(generator, root, **options):
    site = generator(root, **{"structured_data": True, **options})
    if generator is Pelican:
        put(root / "theme/templates/article.html", HEAD)
    return site


def nodes(site, path, kind="NewsArticle"):
    needs("extruct")
    from extruct import extract

    found = extract((site.output / path / "index.html").read_bytes(), syntaxes=["json-ld"])["json-ld"]
    return [node for node in found if node["@type"] == kind]


def robots(site, path):
    head = html.parse(site.output / path / "index.html").getroot().head
    tags = head.xpath('meta[@name="robots" or @name="googlebot-news"]')
    return [f"{tag.get('name')}: {tag.get('content')}" for tag in tags]
