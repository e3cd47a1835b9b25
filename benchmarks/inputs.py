"""Made-up sites and sitemaps of any size."""

import os
import random
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape

import yaml

from news_sitemap.values.protocol import NEWS_NS, SITEMAP_NS

URL = "https://news.example/"
NOW = datetime.now(UTC).replace(microsecond=0)
WORDS = "council bridge harbour vote school river market budget festival ferry storm library café R&D".split()  # noqa: SIM905
LINKING_WORDS = "the of and to that with a in on for has was said it mayor’s".split()  # noqa: SIM905
# Most themes write this link, although Pelican's own does not. A page that has one must be parsed.
WITH_CANONICAL_LINK = (
    '{% extends "!theme/article.html" %}{% block extra_head %}{{ super() }}'
    '<link rel="canonical" href="{{ SITEURL }}/{{ article.url }}">{% endblock %}'
)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def words(number, count):
    return " ".join(random.Random(number).choices(WORDS, k=count)).capitalize()


def moment(number, fresh):
    """The first `fresh` fall in the window. The rest go back from there at 20 a day."""
    hours = 1 + 40 * number / fresh if number < fresh else 50 + (number - fresh) * 1.2
    return (NOW - timedelta(hours=hours)).replace(microsecond=0)


def body(number):
    """About 350 words, with a heading, a link, a time, a quotation and characters beyond ASCII."""
    chance = random.Random(number)
    paragraphs = [" ".join(chance.choices(WORDS + LINKING_WORDS, k=56)).capitalize() + "." for _ in range(6)]
    paragraphs[0] += f" See [the agenda](https://town.example/agenda/{number}) for 10:30."
    paragraphs[2] += f" She told the news: “{words(number, 5)}.”"
    paragraphs.insert(3, f"## {words(number + 1, 3)}")
    return "\n\n".join(paragraphs) + "\n"


def pelican_site(root, count, fresh=40, options=None, subsite=False, pictures=False, **more):
    language = "Lang: en\n" if subsite else ""  # Authors state it only on a site in several languages.
    for number in range(count):
        picture = f"![](https://cdn.example/{number}.jpg)\n" if pictures else ""
        header = (
            f"Title: {words(number, 7)}\nSlug: s{number}\nDate: {moment(number, fresh):%Y-%m-%d %H:%M}\n"
            f"Category: c{number % 8}\nTags: t{number % 30}, u{number % 11}\n"
        )
        write(root / f"content/s{number}.md", f"{header}{language}\n{body(number)}{picture}")
        if subsite and number % 2:
            write(root / f"content/s{number}-pt.md", f"{header}Lang: pt\n\n{body(number)}")
    write(root / "overrides/article.html", WITH_CANONICAL_LINK)
    feeds = (
        "FEED_ALL_ATOM",
        "CATEGORY_FEED_ATOM",
        "TRANSLATION_FEED_ATOM",
        "AUTHOR_FEED_ATOM",
        "AUTHOR_FEED_RSS",
    )
    settings = {
        "SITENAME": "Gazette",
        "SITEURL": URL.rstrip("/"),
        "TIMEZONE": "UTC",
        "PATH": "content",
        "THEME_TEMPLATES_OVERRIDES": ["overrides"],
        "PLUGINS": ["i18n_subsites"] * subsite + ["sitemap", "news_sitemap"],
        "NEWS_SITEMAP": options or {},
        **({"I18N_SUBSITES": {"pt": {}}} if subsite else {}),
        **dict.fromkeys(feeds),
        **more,
    }
    write(root / "pelicanconf.py", "".join(f"{key} = {value!r}\n" for key, value in settings.items()))


def material_site(root, count, fresh=40, options=None, i18n=False, rss=True, tags=False):
    """A blog or, with `i18n`, dated pages in two languages: the two do not work together."""
    folder = root / ("docs/news" if i18n else "docs/blog/posts")
    for number in range(count):
        when = f"{moment(number, fresh):%Y-%m-%d %H:%M:%S}"
        date = when if i18n else f"\n  created: {when}"
        tag_line = f"tags: [t{number % 30}, u{number % 11}]\n" if tags else ""
        header = f"---\ndate: {date}\nslug: s{number}\ncategories: [c{number % 8}]\n{tag_line}---\n"
        for suffix in ("", ".pt") if i18n and number % 2 else ("",):
            write(folder / f"s{number}{suffix}.md", f"{header}# {words(number, 7)}\n\n{body(number)}")
    write(root / "docs/index.md", "# Home\n")
    languages = [{"locale": "en", "name": "en", "default": True}, {"locale": "pt", "name": "pt"}]
    dates = {"as_creation": "date" if i18n else "date.created", "as_update": "date"}
    settings = {
        "site_name": "Gazette",
        "site_url": URL,
        "theme": {"name": "material", "font": False},
        "nav": ["index.md"] if i18n else ["index.md", {"Blog": ["blog/index.md"]}],
        "not_in_nav": "*",
        "plugins": [
            {"i18n": {"languages": languages}} if i18n else "blog",
            *([{"rss": {"use_git": False, "match_path": ".*/s.*", "date_from_meta": dates}}] if rss else []),
            {"news-sitemap": {"timezone": "UTC", **(options or {})}},
        ],
    }
    write(root / "mkdocs.yml", yaml.safe_dump(settings))


def first_post(site):
    """The page that a generator built for the newest post, and its path below the site's root."""
    [built] = (site / "blog").glob("2*/*/*/s0/index.html")
    return built.read_text(encoding="utf-8"), built.parent.relative_to(site).as_posix()


def real_material_page(root):
    material_site(root, 1)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=root, check=True, capture_output=True)
    return first_post(root / "site")


def quick_material_site(root, count, options):
    """A blog that MkDocs and Material's plugin really build, less three costs that are not ours.

    The blog looks for each page among all its posts, by comparing titles, which takes hours for 20,000. Here
    a page equals only itself. The template of a post is a page that Material really built, with each post's
    own address and text put in. And there are no pages that list posts.
    """
    page, address = real_material_page(root / "sample")
    page = page.replace(URL + address + "/", "{{ page.canonical_url }}")
    page, found = re.subn(r"(?s)(<article\b[^>]*>).*(?=</article>)", r"\1{{ page.content }}", page)
    assert found
    write(root / "theme/blog-post.html", page.replace("{#", "{ #"))  # That would open a comment in Jinja.
    write(root / "theme/blog.html", "")
    write(root / "hook.py", "from mkdocs.structure.pages import Page\n\nPage.__eq__ = object.__eq__\n")
    material_site(root, count, options=options, rss=False, tags=True)
    settings = yaml.safe_load((root / "mkdocs.yml").read_text(encoding="utf-8"))
    settings["plugins"][0] = {"blog": {"archive": False, "categories": False, "pagination": False}}
    settings["theme"]["custom_dir"] = "theme"
    write(root / "mkdocs.yml", yaml.safe_dump(settings | {"hooks": ["hook.py"]}))


def older_pages(site, numbers):
    """Gives these posts the page of the newest, with their own address and headline."""
    page, address = first_post(site)
    for number in numbers:
        own = f"blog/{moment(number, 40):%Y/%m/%d}/s{number}"
        text = page.replace(address, own).replace(escape(words(0, 7)), escape(words(number, 7)))
        write(site / own / "index.html", text)


def material_pages(root, count, fresh=40, padding=0):
    """A page that Material really built, copied under other dates. Returns the built folder."""
    page, address = real_material_page(root)
    page = page.replace("</article>", f"<p>{words(0, 9)}</p>" * padding + "</article>")
    stamp = str(moment(0, 40))
    assert stamp in page
    for number in range(count):
        path = root / f"pages/s{number}/index.html"
        if number < 10_000:
            write(path, page.replace(stamp, str(moment(number, fresh))).replace(address, f"s{number}"))
        else:  # Links spare the disk.
            path.parent.mkdir()
            os.link(root / f"pages/s{5000 + number % 5000}/index.html", path)
    return root / "pages"


def site_with_feeds(root, count, fresh=40):
    """Pages that state no date, with a feed of all of them and one for each of 20 sections."""

    def feed(numbers):
        items = "".join(
            f"<item><title>{escape(words(n, 7))}</title><link>{URL}c{n % 20}/s{n}/</link>"
            f"<pubDate>{format_datetime(moment(n, fresh))}</pubDate>"
            f"<description>{escape(body(n % 50))}</description></item>"
            for n in numbers
        )
        return f"<rss><channel><title>Gazette</title><link>{URL}</link>{items}</channel></rss>"

    write(root / "index.html", '<html lang="en"><title>Gazette</title>')
    for number in range(count):
        page = f'<html lang="en"><h1>{escape(words(number, 7))}</h1><p>{body(number % 50)}'
        write(root / f"c{number % 20}/s{number}/index.html", page)
    write(root / "index.xml", feed(range(count)))
    for section in range(20):
        write(root / f"c{section}/index.xml", feed(range(section, count, 20)))


# The marks by which a sitemap is known for ours, and says how long it stays right.
OURS = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- news-sitemap -->\n'
OUT_OF_DATE = f"{OURS}<!-- up to date until {(NOW - timedelta(hours=1)).isoformat()} -->\n"
ENTRY = """  <url>
    <loc>{}2026/story-{}/</loc>
    <news:news>
      <news:publication>
        <news:name>Gazette</news:name>
        <news:language>en</news:language>
      </news:publication>
      <news:publication_date>{}</news:publication_date>
      <news:title>{}</news:title>
    </news:news>
  </url>
"""


def sitemaps(root, parts, url=URL, prolog=""):
    names = f'xmlns="{SITEMAP_NS}" xmlns:news="{NEWS_NS}"'
    for part in range(parts):
        entries = "".join(
            ENTRY.format(url, number, moment(number, parts * 1000).isoformat(), escape(words(number, 7)))
            for number in range(part * 1000, part * 1000 + 1000)
        )
        write(root / f"news-sitemap-{part}.xml", f"{prolog}<urlset {names}>\n{entries}</urlset>\n")
    locs = "".join(f"<sitemap><loc>{url}news-sitemap-{part}.xml</loc></sitemap>\n" for part in range(parts))
    write(root / "news-sitemap.xml", f"{prolog}<sitemapindex {names}>\n{locs}</sitemapindex>\n")
