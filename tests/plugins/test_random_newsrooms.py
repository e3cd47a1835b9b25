"""Random newsrooms, built for real. An oracle that shares no code with the product says what must result."""

import random
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest
from helpers import NOW, URL
from newsrooms import AfterMkDocs, Material, MkDocs, Pelican, every_interface, needs
from page_heads import newsroom, robots

START = datetime.fromisoformat(NOW)
# The spellings of each tag. The first is the one that a rule uses.
SPELLINGS = {
    "advert": ["sponsored-post", "Sponsored post", "SPONSORED_POST"],
    "notice": ["publicite", "Publicité", "PUBLICITÉ"],
    "storm": ["bão", "Bão"],
    "paper": ["báo"],
    "c": ["C"],
    "c++": ["C++"],
}
# Each key and value of front matter, and what it means.
KEYS = [
    ("googlebot-news", "noindex", "retracted"),
    ("Googlebot_News", "No-Index, follow", "retracted"),
    ("googlebot-news", "false", "retracted"),
    ("googlebot-news", "index", "indexed"),
    ("googlebot-news", "nosnippet", "nothing"),
    ("news_sitemap", "No", "opted out"),
    ("news_sitemap", "true", "opted in"),
    ("private", "True", "opted out"),
    ("private", "false", "nothing"),
    ("sitemap", "off", "opted out"),
    ("sitemap", "weekly", "nothing"),
]
LANGUAGES = [{"locale": "en", "name": "en", "default": True}, {"locale": "es", "name": "es"}]


@dataclass
class Source:
    name: str
    published: datetime
    original: "Source | None"
    tags: set = field(default_factory=set)
    meanings: set = field(default_factory=set)


def random_source(chance, name, original=None):
    hours = chance.choice([1, 5, 20, 47, 49, 24 * 30]) + chance.random() / 2
    return Source(name, (START - timedelta(hours=hours)).replace(microsecond=0), original)


def write(site, source, chance, **more):
    source.tags = set(chance.sample(sorted(SPELLINGS), chance.choice([0, 0, 1, 2])))
    tags = [chance.choice(SPELLINGS[tag]) for tag in sorted(source.tags)]
    meta = {"tags": ", ".join(tags) if isinstance(site, Pelican) else tags} if tags else {}
    # Of two values for one key, in whatever spelling, only one is written.
    keys = {each[0].lower()[:9]: each for each in chance.sample(KEYS, chance.choice([0, 0, 1, 2]))}
    for key, value, meaning in keys.values():
        meta[key] = value
        source.meanings.add(meaning)
    if source.original:
        meta |= {"slug": source.name, "lang": "es"} if isinstance(site, Pelican) else {}
    file = source.name + ".es" * bool(source.original)
    site.story(file, source.published.isoformat(), **meta, **more)


def path_of(site, source):
    if not source.original:
        return source.name
    return f"{source.name}.es" if isinstance(site, AfterMkDocs) else f"es/{source.name}"


def is_kept_out(source, rule):
    if source.meanings & {"retracted", "indexed"}:
        return "retracted" in source.meanings
    return bool(source.tags & rule) or bool(source.original and is_kept_out(source.original, rule))


def is_unwanted(source, rule):
    if "opted in" in source.meanings:
        return False
    own = "opted out" in source.meanings or bool(source.tags & rule)
    return own or bool(source.original and is_unwanted(source.original, rule))


def random_newsroom(generator, root, chance):
    """The site, its sources, and the tags that `exclude` and `keep_out` name."""
    rules = [set(chance.sample(sorted(SPELLINGS), chance.randint(0, 2))) for _ in range(2)]
    exclude, keep_out = ({"tags": [SPELLINGS[tag][0] for tag in sorted(each)]} for each in rules)
    site = newsroom(
        generator, root, exclude=exclude, keep_out=keep_out, structured_data=chance.random() < 0.5
    )
    has_translations = generator is not Material  # Its blog does not work beside static-i18n.
    if generator is MkDocs:
        needs("mkdocs-static-i18n")
    if has_translations and generator is not Pelican:
        site.plugins, site.posts = [{"i18n": {"languages": LANGUAGES}}], ""
    sources = [random_source(chance, f"s{number}") for number in range(12)]
    if has_translations:
        sources += [random_source(chance, each.name, each) for each in sources[:8]]
    return site, sources, *rules


@every_interface
@pytest.mark.parametrize("seed", range(6))
def test_what_is_listed_and_which_pages_have_the_tag(tmp_path, generator, seed):
    chance = random.Random(f"{generator.__name__} {seed}")
    site, sources, exclude, keep_out = random_newsroom(generator, tmp_path, chance)
    site.options["enabled"] = is_enabled = seed % 3 > 0
    for source in sources:
        write(site, source, chance)
    built = site.build()

    kept_out = [each for each in sources if is_kept_out(each, keep_out)]
    assert [
        each for each in sources if "googlebot-news: noindex" in robots(site, path_of(site, each))
    ] == kept_out
    news = [each for each in sources if each not in kept_out and not is_unwanted(each, exclude)]
    pages = {path_of(site, each): (site.output / path_of(site, each) / "index.html") for each in sources}
    called_news = [path for path, page in pages.items() if b'"NewsArticle"' in page.read_bytes()]
    has_markup = is_enabled and site.options["structured_data"]
    assert called_news == [path_of(site, each) for each in news if has_markup]
    if is_enabled:
        fresh = (each for each in news if START - each.published <= timedelta(hours=48))
        assert built.locs == sorted(f"{path_of(site, each)}/" for each in fresh)
    else:
        assert (built.status, built.sitemap.exists()) == (0, False)


@every_interface
@pytest.mark.parametrize("seed", range(3))
def test_the_entries_stay_the_same_until_the_time_in_the_comment(tmp_path, generator, seed):
    chance = random.Random(f"{generator.__name__} {seed}")
    site, sources, _, _ = random_newsroom(generator, tmp_path, chance)
    for source in sources:
        source.published -= timedelta(hours=chance.choice([0, 3]))
        ahead = (START + timedelta(minutes=chance.randint(5, 3000))).isoformat()
        correction = {"modified" if generator is Pelican else "updated": ahead}
        write(
            site, source, chance, **chance.choice([{}, correction, {"robots": f"unavailable_after: {ahead}"}])
        )
    site.story("plain", (START - timedelta(hours=1)).isoformat())

    def news_at(moment):
        built = site.build(NEWS_SITEMAP_NOW=moment.isoformat())
        until = re.search("up to date until (.*?) -->", built.sitemap.read_text(encoding="utf-8"))[1]
        return [entry for entry in built.entries if entry["title"]], until

    news, until = news_at(START)
    assert URL + "plain/" in [entry["loc"] for entry in news]
    second, end = timedelta(seconds=1), datetime.fromisoformat(until)
    for moment in (START + (end - START) * chance.random(), end - second):
        assert news_at(moment) == (news, until)
    assert news_at(end + second)[0] != news
