"""How `news-sitemap build` reads one page: whether it is an article, its dates and its headline."""

import os
from datetime import datetime

import pytest
from built_pages import (
    DATE,
    OLD,
    STORY,
    atom,
    build_one,
    build_site,
    cases,
    dated,
    item,
    meta,
    page,
    rss,
    script,
    shown,
    with_no_flags,
)
from helpers import URL, put
from hypothesis import given, settings
from hypothesis import strategies as st

from news_sitemap.built.dates import glance
from news_sitemap.pages.document import Document
from news_sitemap.pages.metadata import Metadata

TEASER = item('<h2><a href="/b/">Other</a></h2>', "2026-06-15")
UNTYPED = f'<article><time itemprop="datePublished" datetime="{DATE}"></time></article>'
OTHER = STORY | {"headline": "Other", "datePublished": "2026-06-14"}
ARTICLES = {
    "a subtype, in a list": script([{"@type": "Person"}, STORY | {"@type": "schema:ReportageNewsArticle"}]),
    "a graph with another story": script({"@graph": [STORY | {"url": URL + "a.html"}, OTHER]}),
    "broken JSON-LD": '<script type="application/ld+json">{"@type": [[[</script>' + dated(),
    "very deep JSON-LD": '<script type="application/ld+json">' + "[" * 5000 + "</script>" + dated(),
    "an unfilled template": script(STORY | {"datePublished": "{{ date }}"}) + dated(),
    "microdata among teasers": TEASER + item("<h1>Ferry runs</h1>" + item(date="2026-06-14")),
    "described twice": script(STORY) + script(STORY | {"headline": "Ferry runs | Gazette"}),
    "Go's spelling": script(
        STORY | {"mainEntityOfPage": URL, "datePublished": "2026-06-15 09:00:00 +0200 CEST"}
    ),
    "microdata with no type": meta("og:type", "article") + UNTYPED,
    "microdata with a prefix": item().replace("http://schema.org/", "schema:"),
    "a WebPage's main entity": script({"@type": "WebPage", "mainEntity": STORY}),
    "og: before the name": meta("og:article:published_time", DATE),
    "capitals and no quotes": f"<META CONTENT={DATE} NAME=article:published_time>",
}
NOT_ARTICLES = {
    "a blog's list of posts": script({"@type": "Blog", "blogPost": [STORY]}),
    "two stories": script([STORY | {"headline": "One"}, OTHER]),
    "another page's story": script(OTHER | {"url": URL + "b/"}),
    "a card that is a link": f'<a href="/b/">{item("<header><h2>Other</h2></header>")}</a>',
    "a teaser with a link": item('<h2>Other</h2><a itemprop="url" href="/b/">More</a>'),
    "a linked heading": TEASER,
    "a whole story in a listing": item('<h2><a itemprop="url" href="/b/">Other</a></h2><h1>A section</h1>'),
    "two teasers": item("<h2>One</h2>") + item("<h2>Two</h2>"),
    "microdata with no type, on a website": meta("og:type", "website") + UNTYPED,
    "microdata of a comment": meta("og:type", "article") + item().replace("NewsArticle", "Comment"),
    "a job": script(STORY | {"@type": "JobPosting"}),
    "only an update": script({"@type": "Article", "dateModified": DATE}),
    "a bare time": f'<meta itemprop="datePublished" content="{DATE}"><time datetime="{DATE}"></time>',
    "a comment": f"<!-- {dated()} -->",
    "Hugo's year 1": dated("0001-01-01T00:00:00Z"),
}


@cases("markup", ARTICLES)
def test_articles(tmp_path, markup):
    [entry] = build_one(tmp_path, page(markup)).entries
    assert (entry["date"], entry["title"]) == (DATE, "Ferry runs")


@cases("markup", NOT_ARTICLES)
def test_what_is_not_an_article(tmp_path, markup):
    built = build_site(tmp_path, {"a.html": page(markup), "b.html": page(dated())})
    assert built.verdicts == {"a": "undated", "b": "listed"}


MIDNIGHT = "2026-06-15T00:00:00Z"
# The JSON-LD's date, Open Graph's, the feed's, and the date that is written.
DATES = {
    "midnight UTC alone": (MIDNIGHT, "", "Mon, 15 Jun 2026 00:00:00 GMT", "2026-06-15"),
    "local midnight": ("2026-06-15T00:00:00+02:00", "", "", "2026-06-15T00:00:00+02:00"),
    "midnight UTC, with an offset": (MIDNIGHT, "2026-06-14T17:00:00-07:00", "", "2026-06-14T17:00:00-07:00"),
    "midnight UTC, with a clock time": (MIDNIGHT, "2026-06-15 08:07", "", "2026-06-15T08:07:00+09:00"),
    "an offset beats none": ("2026-06-15 09:00", DATE, "", DATE),
    "a Z after a local time": ("2026-06-15T09:00:00Z", DATE, "", DATE),
    "a local time marked as UTC": (
        "2026-06-15T09:00:00Z",
        "",
        "2026-06-15T01:00:00Z",
        "2026-06-15T01:00:00+00:00",
    ),
    "a time in UTC, and midnight in the feed": (
        "2026-06-15T07:00:00Z",
        "",
        MIDNIGHT,
        "2026-06-15T07:00:00+00:00",
    ),
    "an offset, and UTC in the feed": (DATE, "", "2026-06-15T09:00:00Z", DATE),
    "no offset, and the same clock time as UTC in the feed": (
        "2026-06-15 09:00",
        "",
        "2026-06-15T09:00:00Z",
        "2026-06-15T09:00:00+09:00",
    ),
    "in words": ("June 15, 2026 09:00", "", "", "2026-06-15T09:00:00+09:00"),
    "the feed is more precise": ("2026-06-15", "", DATE, DATE),
    "the feed is over a day earlier": (DATE, "", "2026-06-14T05:00:00Z", "2026-06-14T05:00:00+00:00"),
    "the feed is over a day later": ("2026-06-14", "", DATE, "2026-06-14"),
    "the page's cannot be read": ("soon", "", DATE, DATE),
}


@cases(("in_json_ld", "in_open_graph", "in_feed", "written"), DATES)
def test_the_most_precise_date(tmp_path, in_json_ld, in_open_graph, in_feed, written):
    html = page(script(STORY | {"datePublished": in_json_ld}) + dated(in_open_graph))
    files = {"a.html": html, "feed.xml": rss(("a.html", in_feed))}
    assert build_site(tmp_path, files, "--timezone", "Asia/Tokyo").field("date") == {"a.html": written}


@cases(
    ("markup", "verdict"),
    {
        "the page states no date": ("", "listed"),
        "the page states an old one": (dated(OLD), "expired"),
        "the page shows an old one": (f"<main><h1>Ferry runs</h1>{shown(OLD)}</main>", "expired"),
    },
)
def test_an_update_in_atom_is_the_last_resort(tmp_path, markup, verdict):
    files = {"a.html": page(markup), "atom.xml": atom("a.html", f"<updated>{DATE}</updated>")}
    assert build_site(tmp_path, files).verdicts == {"a": verdict}


HEAD, TIME = "<h1>Ferry runs</h1>", shown(DATE)
OWN_TIMES = {
    "in the article": f"<article>{HEAD}{TIME}</article>",
    "below a headline about an update": f"<article><h1>Timetable updated</h1>{TIME}</article>",
    "in a byline": f"<main>{HEAD}<p>By Ana, {TIME}</p></main>",
    "in the only article below the H1": f"<main>{HEAD}<article>{TIME}</article></main>",
    "after an update": f"<article>{HEAD}Updated {shown(OLD)}, written {TIME}</article>",
    "after a card": f"<article><h1><a href=/b/>Fair</a></h1>{shown(OLD)}</article><main>{HEAD}{TIME}</main>",
    "after a link that Prettier wrapped": f'<article>{HEAD}<a href="/"\n>Ana</a\n>{TIME}</article>',
    "after a script that looks like a list": f"<script>i<old.length</script><article>{HEAD}{TIME}</article>",
    "after a menu that is left open": f"<nav><ul><li>Home</nav><main>{HEAD}{TIME}</main>",
    "in a main that is left open": f"<main>{HEAD}{TIME}</body>",
    "in a post about a link": f'<article><h1><a href="https://wire.example/">Ferry</a></h1>{TIME}</article>',
    "in words": f"<article>{HEAD}{shown('June 15, 2026 09:00 +0200')}</article>",
    "dateCreated": script({"@type": "Article", "dateCreated": DATE}) + HEAD,
}
OTHER_TIMES = {
    "in a list": f"<main>{HEAD}<ul><li>{TIME}</ul></main>",
    "in a link": f'<main>{HEAD}<a href="/b/">{TIME}</a></main>',
    "in an aside": f"<main>{HEAD}<aside>{TIME}</aside></main>",
    "outside the story": f"<main>{HEAD}</main>{TIME}",
    "away from the H1": f"{HEAD}<main>{TIME}</main>",
    "in one of several stories": f"<article>{HEAD}{TIME}</article>" * 2,
    "in teasers": f"<main>{HEAD}" + f"<div><article>{TIME}</article></div>" * 2,
    "in a lone teaser": f'<main>{HEAD}<article><h2><a href="/b/">Fair</a></h2>{TIME}</article></main>',
}
# Such a time is too unsure to list the page by, but the page may be a story.
DOUBTFUL_TIMES = {
    "of an update": f"<main>{HEAD}<footer><p>Last updated: {TIME}</p></footer></main>",
    "of a labelled update": f"<main>{HEAD}<div><b>Updated</b> {TIME}</div></main>",
    "in rows": f"<main>{HEAD}<div>{TIME}</div><div>{shown(OLD)}</div><div>{shown('2020-01-01')}</div></main>",
    "of an event": f"<main>{HEAD}<p>The fair opens on {TIME}. {'It has many stalls. ' * 9}</p></main>",
}


@cases("body", OWN_TIMES)
def test_an_article_that_gives_only_its_own_time(tmp_path, body):
    assert build_one(tmp_path, page(meta("og:type", "article"), body)).field("date") == {"a.html": DATE}


@cases("body", OTHER_TIMES)
def test_a_time_that_is_not_the_pages_own(tmp_path, body):
    files = {"a.html": page(meta("og:type", "article"), body), "b.html": page(dated())}
    built = with_no_flags(tmp_path, files, "--site-url", URL)
    assert (built.locs, "a.html" in built.log) == (["b.html"], False)


@cases("body", DOUBTFUL_TIMES)
def test_a_doubtful_time_earns_an_article_only_a_line(tmp_path, body):
    files = {"a.html": page(meta("og:type", "article"), body), "b.html": page(dated())}
    built = with_no_flags(tmp_path, files, "--site-url", URL)
    assert (built.locs, built.verdicts["a"], f"the page gives {DATE}" in built.log) == (
        ["b.html"],
        "undated",
        True,
    )


def test_an_own_time_with_two_readings_is_a_warning(tmp_path):
    html = page(meta("og:type", "article"), f"<article>{HEAD}{shown('06/12/2026')}</article>")
    assert "write the year first" in build_one(tmp_path, html).log


@pytest.mark.parametrize(
    ("own", "updated", "written"),
    [
        ("2026-06-14T09:00:00Z", "2026-06-15T08:00:00+01:00", "2026-06-14T09:00:00+00:00"),
        ("2026-06-14T09:00:00Z", "2026-06-14T09:00:00-03:00", "2026-06-14T09:00:00-03:00"),
    ],
)
def test_a_later_update_does_not_replace_the_pages_own_time(tmp_path, own, updated, written):
    html = page("", f"<article>{HEAD}{shown(own)}</article>")
    files = {"a.html": html, "atom.xml": atom("a.html", f"<updated>{updated}</updated>")}
    assert build_site(tmp_path, files).field("date") == {"a.html": written}


STORY_WITH_TIME = f"<article>{HEAD}{TIME}</article>"
# The page, its date in the feed, and words of the line that it gets.
WEBSITE = meta("og:type", "website")
LEFT_OUT = {
    "the feed lacks it": (page("", STORY_WITH_TIME), None, "undated (no feed dates it"),
    "it is only a WebPage": (page(script(STORY | {"@type": "WebPage"})), None, f"the page gives {DATE}"),
    "it is a Review": (page(script(STORY | {"@type": "Review"})), None, f"the page gives {DATE}"),
    "it is described in two ways": (
        page(script([STORY | {"headline": "One"}, OTHER])),
        None,
        "the page gives",
    ),
    "Hugo's microdata": (page(f'<meta itemprop="datePublished" content="{DATE}">'), None, "the page gives"),
    "it lists another story": (page(script(OTHER | {"url": URL + "b.html"})), None, None),
    "its JSON-LD is broken": (page(script(STORY).replace("}", ",}")), None, "not valid JSON"),
    "the page gives an edit": (
        page(dated()),
        OLD,
        f"the page gives {DATE}, but the feed feed.xml gives {OLD}",
    ),
    "the feed gives an edit": (page(dated(OLD)), DATE, f"feed.xml gives {DATE}, but the page gives {OLD}"),
    "only its time is fresh": (page("", STORY_WITH_TIME), OLD, f"the page gives {DATE}, but the feed"),
    "its time follows another": (page(shown(OLD), STORY_WITH_TIME), OLD, f"the page gives {DATE}, but"),
    "a website": (page(WEBSITE, STORY_WITH_TIME), None, "its og:type is website"),
    **{
        f"a website with {name}": (page(WEBSITE, f"<main><h1>Town</h1>{html}</main>"), None, words)
        for name, html, words in [
            ("a byline", f'<p>{shown(DATE)} <a href="/authors/ana/">Ana</a></p>', "og:type"),
            ("an old time", shown(OLD), None),
            ("a dated link", f'<div>{shown(DATE)} <a href="b.html">B</a></div>', None),
            ("a card", f'<div><h2><a href="b.html">B</a></h2><p>{shown(DATE)}</p></div>', None),
            ("a linked heading", f'<h2><a href="b.html">B</a></h2>\n<p>{shown(DATE)}</p>', None),
            ("a time in a link", f'<a href="b.html">{shown(DATE)}</a>', None),
        ]
    },
    "all its dates are old": (page("", STORY_WITH_TIME.replace(DATE, "2026-06-13T09:00Z")), None, None),
}


@cases(("html", "in_feed", "words"), LEFT_OUT)
def test_a_page_that_anything_dates_inside_the_window_gets_a_line(tmp_path, html, in_feed, words):
    feed = rss("b.html", *([("a.html", in_feed)] if in_feed else []))
    built = with_no_flags(tmp_path, {"a.html": html, "b.html": page(), "feed.xml": feed}, "--strict")
    lines = [line for line in built.log.splitlines() if "a.html: " in line]
    assert built.locs == ["b.html"]
    assert [words in line for line in lines] == ([True] if words else [])


def test_with_include_a_pages_own_time_is_enough(tmp_path):
    built = build_one(tmp_path, page("", STORY_WITH_TIME))
    assert (built.status, "give include rules" in built.log) == (2, True)
    assert build_site(tmp_path, {}, "--include-path", "a.html").field("date") == {"a.html": DATE}


@pytest.mark.parametrize(
    ("updated", "written"),
    [("2026-06-15T09:00:45+02:00", "2026-06-15T09:00:45+02:00"), ("2026-06-15T09:30:00+02:00", "2026-06-15")],
)
def test_an_update_in_the_minute_of_publication_adds_the_offset(tmp_path, updated, written):
    files = {
        "a.html": page(dated("2026-06-15T09:00")),
        "atom.xml": atom("a.html", f"<updated>{updated}</updated>"),
    }
    assert build_site(tmp_path, files).field("date") == {"a.html": written}


@pytest.mark.parametrize(("markup", "verdict"), [("", "bad-title"), (script(STORY), "listed")])
def test_the_title_of_the_home_page_alone_is_no_headline(tmp_path, markup, verdict):
    title = "<title>Ferry runs</title>"
    files = {"index.html": title, "a.html": page(title + dated() + markup, heading="")}
    assert build_site(tmp_path, files).verdicts == {"a": verdict}


def test_a_time_in_the_page_keeps_a_story_whose_day_in_the_feed_has_passed(tmp_path):
    late = "2026-06-13T15:00:00+02:00"
    html = page(f"<main>{shown(OLD)}</main>", f"<article><h1>Ferry runs</h1>{shown(late)}</article>")
    files = {"a.html": html, "feed.xml": rss(("a.html", "2026-06-12 23:00"))}
    assert build_site(tmp_path, files).field("date") == {"a.html": late}


def touch(file, date, seconds):
    os.utime(file, (datetime.fromisoformat(date).timestamp() + seconds,) * 2)


JEKYLL = '<meta name="generator" content="Jekyll v4.3">'


@pytest.mark.parametrize(("seconds", "verdict"), [(0, "undated"), (60, "undated"), (61, "listed")])
def test_the_time_at_which_jekyll_wrote_the_file_is_no_date(tmp_path, seconds, verdict):
    touch(put(tmp_path / "a.html", page(dated() + JEKYLL)), DATE, seconds)
    assert build_site(tmp_path, {"b.html": page(dated())}).verdicts["a"] == verdict


@pytest.mark.parametrize(
    ("in_page", "in_feed", "verdict"),
    [(JEKYLL, "", "undated"), ("", "Jekyll", "undated"), ("", "Zola", "listed")],
)
def test_the_time_at_which_jekyll_wrote_the_feed_is_no_date(tmp_path, in_page, in_feed, verdict):
    about = f"<updated>{DATE}</updated><generator>{in_feed}</generator>"
    feed, html = atom("posts/b.html", f"<published>{DATE}</published>", about), page(dated() + in_page)
    files = {"notes/a.html": html, "posts/b.html": html, "feed.xml": feed}
    assert build_site(tmp_path, files).verdicts == {"a": verdict, "b": "listed"}


LATER = "2026-06-15T11:30:00+02:00"
UPDATED = dated() + meta("article:modified_time", LATER)


@cases(
    ("markup", "other", "written_after", "lastmod"),
    {
        "Open Graph": (UPDATED, "", 3600, LATER),
        "JSON-LD": (script(STORY | {"dateModified": LATER}), "", 3600, LATER),
        "microdata": (item(f'<meta itemprop="dateModified" content="{LATER}">'), "", 3600, LATER),
        "the time of the build": (UPDATED, "", 30, None),
        "the time of a checkout": (UPDATED, dated(OLD) + meta("article:modified_time", LATER), 3600, None),
        "Hexo's file time": (UPDATED + '<meta name="generator" content="Hexo 7">', "", 3600, None),
    },
)
def test_lastmod(tmp_path, markup, other, written_after, lastmod):
    touch(put(tmp_path / "a.html", page(markup)), LATER, written_after)
    built = build_site(tmp_path, {"b.html": page(other)})
    assert built.locs == ["a.html"]
    assert built.field("lastmod") == {"a.html": lastmod}


def in_json_ld(headline, **more):
    return script(STORY | {"headline": headline} | more)


H1, OG_TITLE = "<h1>Fish & chips</h1>", meta("og:title", "Fish &amp; chips")
HEADLINES = {
    "a logo and a permalink": '<h1><img src="logo.png"></h1><h1>Fish & chips<a href="#x">#</a></h1>',
    "a linked masthead": '<h1><a href="/"><b>Since 1901</b></a></h1><title>Gazette: Fish & chips</title>',
    "a masthead with a motto": OG_TITLE + "<h1>Gazette <small>daily</small></h1>" + H1,
    "hidden headings": "<dialog><h1>Cookies</h1></dialog><h1 hidden>Menu</h1>" + H1,
    "a link to another site": '<title>Other</title><h1><a href="https://wire.example/">Fish & chips</a></h1>',
    "another title for search engines": in_json_ld("Best food") + meta("og:title", "Best food") + H1,
    "an H2 before a section's H1": OG_TITLE + "<h2>Fish & chips</h2><h1>Background</h1>",
    "a div before a section's H1": OG_TITLE + '<div class="post-title">Fish & chips</div><h1>Background</h1>',
    "a section's H1 after text": OG_TITLE + "<p>Lead.</p><h1>Background</h1>",
    "only sections' H1s": OG_TITLE + '<h1 id="one">One</h1><p>Text.</p><h1 id="two">Two</h1>',
    "a banner": "<title>Fish & chips | Food | Gazette</title><h1>Food</h1><h2>Fish & chips</h2>",
    "a label inside the H1": OG_TITLE + "<h1><span>Review</span> Fish & chips</h1>",
    "the name before the H1's text": "<h1>Gazette | Fish & chips</h1>",
    "a label before the title": "<title>Food: Fish & chips</title>" + H1,
    "a label, and no heading": meta("og:title", "Food | Fish &amp; chips") + "<title>Fish & chips</title>",
    "cut short": in_json_ld("Fish & ch...") + H1,
    "a near match before the exact one": OG_TITLE + "<h1>Fish: chips</h1><h2>Fish & chips</h2>",
    "in quotes": in_json_ld('"Fish & chips"'),
    "JSON-LD that names the home page": in_json_ld("Fish & chips", mainEntityOfPage=URL),
    "JSON-LD with a placeholder URL": in_json_ld("Fish & chips", url="https://example.org/article"),
    "JSON-LD with markup": in_json_ld("<em>Fish</em> & chips"),
    "JSON-LD with an entity": in_json_ld("Fish &amp; chips"),
}


@cases("heading", HEADLINES)
def test_headlines(tmp_path, heading):
    assert build_one(tmp_path, page(dated(), heading)).field("title") == {"a.html": "Fish & chips"}


def test_a_colon_in_the_authors_headline_sets_off_no_name(tmp_path):
    html = page(in_json_ld("Paper of the year: Gazette"), "")
    assert build_one(tmp_path, html).field("title") == {"a.html": "Paper of the year: Gazette"}


EXTREMES = ["0001-01-01T00:00:00+14:00", "0002-01-01", "9999-12-31T23:59:59-12:00", "9999-12-31 23:59"]


@pytest.mark.parametrize("date", EXTREMES)
def test_a_date_at_the_end_of_the_calendar_costs_only_its_own_page(tmp_path, date):
    more = f"<main><h1>Ferry runs</h1>{shown(date)}</main>" + meta("article:modified_time", date)
    files = {
        "a.html": page(dated(date) + more),
        "b.html": page(dated() + more),
        "c.html": page(more),
        "feed.xml": rss("b.html", ("c.html", date)),
    }
    assert build_site(tmp_path, files, "--keep-expired", "always").locs == ["b.html"]


def test_the_h1_of_the_home_page_is_a_masthead(tmp_path):
    masthead = "<h1>News from the harbour</h1>"
    files = {"index.html": page("", masthead), "a.html": page(dated() + OG_TITLE, masthead)}
    assert build_site(tmp_path, files).field("title") == {"a.html": "Fish & chips"}


def test_a_json_ld_headline_that_looks_like_markup(tmp_path):
    html = page(in_json_ld("Why <dialog> & R&notes"), "")
    assert build_one(tmp_path, html).field("title") == {"a.html": "Why <dialog> & R&notes"}


WAYS_TO_STATE_A_DATE = [
    '<meta property="article:published_time" content="{}">',
    "<META CONTENT='{}' NAME=ARTICLE:PUBLISHED_TIME>",
    '<script type="application/ld+json">{{"@type": "Article", "datePublished" : "{}"}}</script>',
    '<script type="application/ld+json">{{"@type": "Article", "datePublished": ["{}"]}}</script>',
    '<p itemscope itemtype="/Article"><i itemprop="datePublished">{}</i></p>',
    '<p itemscope itemtype="/Article"><time datetime="{}" itemprop="dateCreated datePublished"></time></p>',
    '<p itemscope itemtype="/Article"><meta itemprop="dateCreated" content="{}"></p>',
    '<div class="md-content--post"><ul class="md-post__meta"><time datetime="{}"></time></ul></div>',
    '<style>.md-content--post .md-post__meta {{}}</style><time datetime="{}"></time>',
]
STATEMENTS = st.tuples(
    st.sampled_from(WAYS_TO_STATE_A_DATE), st.dates(), st.sampled_from(["%Y-%m-%d", "%d %B %Y"])
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(STATEMENTS, max_size=3))
def test_a_glance_never_makes_a_page_older_than_it_is(statements):
    pieces = (markup.format(day.replace(year=2024).strftime(form)) for markup, day, form in statements)
    html = "".join(pieces).encode()
    day, metadata = glance(html), Metadata(Document(html, URL))
    for value in metadata.dates + metadata.weak_dates:
        assert day is not None
        assert day >= value.date()
