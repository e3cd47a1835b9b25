"""A story that is listed as English, and is not, draws a warning. Each fix that it gives ends it."""

from datetime import UTC, datetime, timedelta

import pytest
from helpers import LONG_AGO, TODAY, URL, command, put
from newsrooms import MkDocs, Pelican, every_interface

from news_sitemap import Article, Options, Site, plan

PORTUGUESE = (
    "A balsa voltou a cruzar o rio nesta manhã, depois de três semanas parada por causa da cheia. " * 3
)
ENGLISH = "The ferry crossed the river again this morning, after three weeks at rest in a high flood. " * 3
RESULTS = "<table>" + "<tr><td>Leeds United<td>2-1<td>Aston Villa" * 12 + "</table>"
NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)


def story(site, name, text, *arguments, **meta):
    source = site.story(name, *arguments, **meta)
    put(source, source.read_text(encoding="utf-8").replace("Text.", text))


def warnings(*texts, options=None, **fields):
    """The first text is that of the newest story."""
    articles = [
        Article(f"s{number}", "A", NOW - timedelta(hours=number), text_html=text, **fields)
        for number, text in enumerate(texts)
    ]
    return plan(articles[::-1], Site(URL, "Gazette", "en-GB"), options, now=NOW).warnings


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        (PORTUGUESE, True),
        ("Паром снова ходит после ремонта. " * 8, True),
        ("フェリーが今朝から運航を再開しました。" * 3, True),
        (f"{PORTUGUESE}<pre>{ENGLISH}</pre>", True),
        ("rio " * 40, True),
        ("rio " * 50 + "the", True),
        ("rio " * 49 + "The", False),
        ("rio " * 39, False),
        (ENGLISH, False),
        (f"Run:<pre>{PORTUGUESE}</pre><code>{PORTUGUESE}</code>", False),
        (f"<p>Saturday's results:</p>{RESULTS}", False),
        (f"<p>{PORTUGUESE}</p>{RESULTS}", True),
        (f"<ul><li>{PORTUGUESE}</li></ul>", True),
        ("Scores: " + "12 3.5 " * 40, False),
        ("https://river.example/a/b/c/d " * 20, False),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_plainly_not_english(text, warns):
    assert len(warnings(text)) == warns


def test_one_warning_names_those_among_the_five_newest():
    [warning] = warnings(ENGLISH, *[PORTUGUESE] * 6)
    assert warning.startswith("s1, s2, s3, s4: listed as English")
    assert warnings(*[ENGLISH] * 5, PORTUGUESE) == []


def test_english_that_somebody_has_stated_is_not_doubted():
    assert (
        warnings(PORTUGUESE, language="en") == warnings(PORTUGUESE, options=Options(language="en-US")) == []
    )


@every_interface
@pytest.mark.parametrize("fix", ["the site's language", "lang: pt", "lang: en"])
def test_each_fix_ends_the_warning(tmp_path, generator, fix):
    site = generator(tmp_path)
    story(site, "old", PORTUGUESE, LONG_AGO)
    story(site, "a", PORTUGUESE)
    built = site.build()
    assert built.field("language") == {"a": "en"}
    assert ("a.md: listed as English" in built.warnings, "old.md" in built.warnings) == (True, False)
    if fix.startswith("lang"):
        story(site, "a", PORTUGUESE, lang=fix[-2:])
    elif generator is Pelican:
        assert "set DEFAULT_LANG" in built.warnings
        site.settings["DEFAULT_LANG"] = "pt-br"
    else:
        key = "locale" if generator is MkDocs else "language"
        assert f"set the theme's {key} or the option language" in built.warnings
        (site.options if generator is MkDocs else site.theme)["language"] = "pt"
    assert site.build(strict=True).field("language") == {"a": "en" if fix == "lang: en" else "pt"}


def built_site(folder, body, *flags, home="en"):
    head = '<meta property="og:site_name" content="G">'
    head += f'<meta property="article:published_time" content="{TODAY}Z">'
    put(folder / "index.html", f'<html lang="{home}">')
    put(folder / "a.html", f'<html lang="en"><meta charset="utf-8">{head}<body>{body}')
    return command("build", folder, "--site-url", URL, *flags, sitemap=folder / "news-sitemap.xml")


@pytest.mark.parametrize("holder", ["article", "main", "div"])
def test_a_built_page_is_judged_without_the_themes_words(tmp_path, holder):
    def warns(text, theme):
        body = f"<div><a href=/>{theme}</a></div><{holder}><h1>A</h1><p>{text}</p><footer><p>{theme}</footer>"
        return bool(built_site(tmp_path, body).warnings)

    assert (warns(PORTUGUESE, ENGLISH), warns("Doors open soon.", "January February " * 30)) == (True, False)


@pytest.mark.parametrize("home", ["en", "pt"])
def test_the_flag_is_offered_only_where_it_mends_the_entry(tmp_path, home):
    body = f"<h1>A</h1><p>{PORTUGUESE}"
    warning = built_site(tmp_path, body, home=home).warnings
    mended = built_site(tmp_path, body, "--language", "pt", home=home).field("language") == {"a.html": "pt"}
    assert ("correct <html lang>" in warning, "--language" in warning, mended) == (True, *[home == "en"] * 2)
