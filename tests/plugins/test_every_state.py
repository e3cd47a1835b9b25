"""Every option, crossed with every state that a source can be in, on each generator."""

import random
from itertools import product

import pytest
from helpers import LONG_AGO, TODAY, put
from newsrooms import AfterMkDocs, Material, Pelican, every_interface
from page_heads import HEAD, newsroom

from news_sitemap.adapter import schema

# A value other than the default, for each option.
OPTIONS = {
    "enabled": False,
    "publication_name": "The Gazette",
    "language": "pt",
    "max_age_hours": 12,
    "keep_expired": "always",
    "include": {"paths": ["*.md"]},
    "exclude": {"categories": ["Notices"]},
    "keep_out": {"tags": ["Sponsored"]},
    "filename": "news.xml",
    "robots_txt": False,
    "images": True,
    "stylesheet": True,
    "structured_data": True,
    "image_key": "banner",
    "organizations": ["Wire"],
    "explain": True,
    "timezone": "Europe/Lisbon",
    "date_key": "date.created",
    "date_format": "%Y-%m-%d %H:%M:%S",
}
AGES = {"fresh": TODAY, "old": LONG_AGO, "ahead": "2099-01-01 09:00:00"}
WISHES = ("plain", "retracted", "sponsored")
# The folder and the front matter that put a source into each state.
EVERYWHERE = {
    "published": ("", {}),
    "marked": ("", {"Draft": "true"}),
    "locked": ("", {"password": "hunter2"}),
    "private": ("", {"private": "true"}),
}
ON_PELICAN = {
    "draft": ("", {"status": "draft"}),
    "hidden": ("", {"status": "hidden"}),
    "unsaved": ("", {"save_as": ""}),
    "linked": ("", {"url": "https://wire.example/a"}),
    "page": ("pages/", {}),
}
ON_MKDOCS = {
    "draft": ("", {"draft": True}),
    "unready": ("unready/", {}),
    "excluded": ("excluded/", {}),
    "dotted": (".drafts/", {}),
}


def test_no_option_is_left_out():
    assert list(OPTIONS) == [option.name for option in schema()]


def chosen_options(generator, seed):
    """None of them, all that leave the sitemap on, all of them, and then random halves."""
    names = [option.name for option in schema("pelican" if generator is Pelican else "mkdocs")]
    chance = random.Random(f"{generator.__name__} {seed}")
    chosen = {0: [], 1: names[1:], 2: names}.get(seed, [name for name in names[1:] if chance.random() < 0.5])
    return {name: OPTIONS[name] for name in chosen}


@every_interface
@pytest.mark.parametrize("seed", range(5))
def test_only_a_fresh_published_story_is_listed_and_each_page_has_the_tag_it_needs(tmp_path, generator, seed):
    site = newsroom(generator, tmp_path, structured_data=False)
    site.options |= (options := chosen_options(generator, seed))
    if generator is Pelican:
        site.settings |= {"WITH_FUTURE_DATES": bool(seed % 2), "PAGE_SAVE_AS": "{slug}/index.html"}
        put(tmp_path / "theme/templates/page.html", HEAD.replace("article.", "page."))
    else:
        site.settings |= {"draft_docs": "unready/", "exclude_docs": "excluded/"}
    if isinstance(site, Material):
        site.blog |= {"draft_if_future_date": bool(seed % 2), "archive": False}
    states, needs_tag = EVERYWHERE | (ON_PELICAN if generator is Pelican else ON_MKDOCS), {}
    for state, age, wish in product(states, AGES, WISHES):
        (folder, meta), name = states[state], f"{state}-{age}-{wish}"
        if wish == "retracted":
            meta = meta | {"Google-Bot-News": "noindex"}
        elif wish == "sponsored":
            meta = meta | {"tags": "Sponsored" if generator is Pelican else ["Sponsored"]}
        site.story(folder + name, AGES[age], **meta)
        needs_tag[name] = wish == "retracted" or (
            wish == "sponsored" and "keep_out" in options and state != "page"
        )
    built = site.build()

    assert built.status == 0, built.log
    pages = {
        page: page.parent.name if page.stem == "index" else page.stem for page in site.output.rglob("*.html")
    }
    tagged = {
        name: b"googlebot-news" in page.read_bytes() for page, name in pages.items() if name in needs_tag
    }
    assert len(tagged) >= 24
    assert tagged == {name: needs_tag[name] for name in tagged}
    if "enabled" not in options:
        if isinstance(site, AfterMkDocs):
            built.sitemap = site.output / options.get("filename", "news-sitemap.xml")
        wishes = ["plain"] + ["sponsored"] * ("keep_out" not in options)
        assert built.locs == [f"published-fresh-{wish}/" for wish in wishes]
