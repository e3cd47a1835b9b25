"""`check --pages`: an entry against its page, the advice on markup, and stories that have no entry."""

import json

import pytest
from built_pages import DATE, build_site, cases, dated, page, rss
from helpers import TODAY, URL, broken_rules, command, findings, index_xml, put, sitemap_xml, url_xml
from newsrooms import Material
from servers import serving

from news_sitemap.values.protocol import IMAGE_NS

H1 = "<h1>Ferry runs again</h1>"
ADVICE = ["no-author", "no-date", "no-image", "small-preview"]
LARGE = '<meta name="robots" content="index, max-image-preview:large">'


def json_ld(**properties):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **properties})}</script>'


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def site(folder, page=H1, **entry):
    put(folder / "news-sitemap.xml", sitemap_xml(url_xml(**entry)))
    put(folder / "a/index.html", page)
    return folder


def all_rules(target):
    return sorted(finding["rule"] for finding in findings(target, "--pages"))


SAME_HEADLINE = {
    "typography": ("It's 3-1... fine", "<h1>IT’S 3–1&nbsp;… ﬁne<a class=headerlink>¶</a></h1>"),
    "a second H1": ("Rain", "<h1>Blog</h1><h1>Rain</h1>"),
    "JSON-LD": ("Rain", json_ld(headline="Rain") + "<h1>It rains</h1>"),
    "a label after": ("Rain - at last", "<title>Rain - at last | Blog</title>"),
    "a label before": ("Rain: at last", meta("og:title", "Blog: Rain: at last")),
    "a name with a dash": ("Rain", meta("og:site_name", "A - B") + "<title>Rain - A - B</title>"),
    "the name with no spaces": ("下雨", "<title>下雨_Gazette</title>"),
    "the name in the H1": ("Rain", "<h1>Rain | Gazette</h1>"),
    "a tag that was copied as text": ("Rain and sun", "<title>Rain<br>and sun - Blog</title>"),
    "the site's other name in the H1": ("Rain", "<title>Rain | Blog - Blog</title><h1>Rain | Blog</h1>"),
    "an H2 under a masthead": ("Rain", "<h1><a href='/'>Our <b>paper</b></a></h1><h2>Rain</h2>"),
    "an H2 after a sidebar": ("Rain", "<h1>Gazette</h1><h2>Menu</h2><article><h2>Rain</h2></article>"),
}
OTHER_HEADLINE = {
    "its start": ("Ferry runs", H1),
    "more than it": ("Ferry runs again today", H1),
    "before its colon": ("Rain", "<title>Rain: at last</title><h1>Rain: at last</h1>"),
    "less two labels": ("Rain", "<title>Rain - at last | Blog</title>"),
    "a section": ("Comments", H1 + "<h2>Comments</h2>"),
    "a later section": ("Comments", "<h1>Gazette</h1><h2>Rain</h2><h2>Comments</h2>"),
    "no headline": ("Rain", "<p>Rain</p>"),
}


@pytest.mark.parametrize("case", SAME_HEADLINE | OTHER_HEADLINE)
def test_the_title_must_be_the_whole_headline(tmp_path, case):
    title, page = (SAME_HEADLINE | OTHER_HEADLINE)[case]
    expected = [] if case in SAME_HEADLINE else ["title-mismatch"]
    assert broken_rules(site(tmp_path, page, title=title), "--pages") == expected


@pytest.mark.parametrize(
    ("listed", "stated", "agree"),
    [
        ("2026-06-15T09:00+02:00", "2026-06-15T07:00:30Z", True),
        ("2026-06-15T09:00+02:00", "2026-06-15 09:00:00+00:00", True),
        ("2026-06-15T09:00+02:00", "2026-06-15", True),
        ("2026-06-15T09:00+02:00", "2026-06-15T07:00", True),
        ("2026-06-15T02:00Z", "2026-06-14T23:00", True),
        ("2026-06-15T02:00Z", "2026-06-14", True),
        ("2026-06-15T02:00Z", "2026-06-14T00:00:00Z", True),
        ("2026-06-15", "2026-06-14T22:00:00Z", True),
        ("2026-06-15", "2026-06-14T00:00:00Z", False),
        ("2026-06-15", "2026-06-15T23:00:00-05:00", True),
        ("2026-06-15T09:00+02:00", "2026-06-15T09:00:00+01:00", False),
        ("2026-06-15T09:00+02:00", "2026-06-14", False),
        ("2026-06-15T09:00Z", "2026-06-15T08:00:00Z", False),
        ("2026-06-15T09:00Z", "2026-06-13T09:00", False),
        ("2026-06-15", "2026-06-14T09:00:00Z", False),
    ],
)
def test_a_pages_date(tmp_path, listed, stated, agree):
    site(tmp_path, meta("article:published_time", stated) + H1, date=listed)
    assert broken_rules(tmp_path, "--pages") == ([] if agree else ["date-mismatch"])


@pytest.mark.parametrize(
    ("listed", "stated", "agree"),
    [
        *((*pair.split(), True) for pair in ("pt pt_BR", "nn nb-NO", "ger de", "he iw", "fil tl", "ku ckb")),
        *((*pair.split(), True) for pair in ("zh-tw zh", "zh-tw zh-HK", "zh-cn zh-Hans", "en default")),
        *((*pair.split(), False) for pair in ("pt es", "no da", "hr sr", "zh-cn zh-Hant", "zh-cn en")),
    ],
)
def test_a_pages_language(tmp_path, listed, stated, agree):
    site(tmp_path, f'<html lang="{stated}">{H1}', language=listed)
    assert broken_rules(tmp_path, "--pages") == ([] if agree else ["language-mismatch"])


def test_a_language_that_the_theme_writes_on_every_page_passes(tmp_path):
    site(tmp_path, f'<html lang="es">{H1}')
    for home, expected in (("es", []), ("en", ["language-mismatch"])):
        put(tmp_path / "index.html", f'<html lang="{home}">')
        assert broken_rules(tmp_path, "--pages") == expected


@pytest.mark.parametrize(
    ("canonical", "rule"),
    [
        ("/%c3%a9/", None),
        ("/é/#top", None),
        ("/é", "not-canonical"),
        ("/é/index.html", "not-canonical"),
        ("http://gazette.example/é/", None),
        ("/b/", "canonical-elsewhere"),
    ],
)
def test_a_canonical_link(tmp_path, canonical, rule):
    put(site(tmp_path, loc=URL + "%C3%A9/") / "é/index.html", f'<link rel=canonical href="{canonical}">{H1}')
    assert broken_rules(tmp_path, "--pages") == ([rule] if rule else [])


def test_a_page_is_decoded_as_its_header_says(tmp_path):
    def in_cyrillic(handler):
        handler.start(200, {"Content-Type": "text/html; charset=koi8-r"})
        handler.wfile.write("<h1>Паром</h1>".encode("koi8-r"))

    with serving(site(tmp_path, title="Паром")) as server:
        server.answers["/a/"] = in_cyrillic
        assert broken_rules(server.url, "--pages") == []


def test_json_ld_that_is_not_json(tmp_path):
    site(tmp_path, json_ld(headline="x").replace('"x"', '"A "quoted" word"') + H1)
    assert broken_rules(tmp_path, "--pages") == ["broken-json-ld"]


def test_only_the_sites_own_images_are_looked_for(tmp_path):
    names = "https://cdn.example/gone.jpg", URL + "a%20b.jpg?v=2", URL + "gone.jpg"
    images = "".join(f'<image xmlns="{IMAGE_NS}"><loc>{name}</loc></image>' for name in names)
    put(site(tmp_path) / "news-sitemap.xml", sitemap_xml(url_xml().replace("</url>", images + "</url>")))
    put(tmp_path / "a b.jpg", b"jpeg")
    with serving(tmp_path) as server:
        for target in (tmp_path, server.url):
            [missing] = [each for each in findings(target, "--pages") if each["severity"] != "note"]
            assert (missing["rule"], names[2] in missing["message"]) == ("missing-image", True)
        server.answers["/gone.jpg"] = (403,)
        assert broken_rules(server.url, "--pages") == []


def test_robots_txt_can_block_the_sitemap_itself(tmp_path):
    put(site(tmp_path) / "robots.txt", "User-agent: *\nDisallow: /*.xml$")
    with serving(tmp_path) as server:
        for target in (tmp_path, tmp_path / "news-sitemap.xml", server.url):
            assert broken_rules(target, "--pages") == ["blocked"]
    put(site(tmp_path, loc=URL + "paper/a/") / "robots.txt", "User-agent: *\nDisallow: /")
    assert broken_rules(tmp_path, "--pages", "--site-url", URL + "paper/") == []


MARKUP = {
    "author in JSON-LD": (json_ld(author=[{"@type": "Person", "name": "Ana"}]), "no-author"),
    "author in a meta tag": ('<meta name="author" content="Ana">', "no-author"),
    "image in JSON-LD": (json_ld(image=[URL + "a.jpg"]), "no-image"),
    "og:image": (meta("og:image", "/a.jpg"), "no-image"),
    "a time with its zone": (json_ld(datePublished="2026-06-15T11:00+02:00"), "no-date"),
    "a time with no zone": (meta("article:published_time", "2026-06-15T09:00"), None),
    "large previews": (LARGE, "small-preview"),
    "a stricter rule too": (LARGE + '<meta name="googlebot" content="max-image-preview: none">', None),
    "the same name": (meta("og:site_name", "GAZETTE (Sea Town)"), None),
}


@pytest.mark.parametrize("case", MARKUP)
def test_each_piece_of_markup_ends_its_own_advice(tmp_path, case):
    head, ended = MARKUP[case]
    assert all_rules(site(tmp_path, head + H1)) == [rule for rule in ADVICE if rule != ended]


def test_advice_says_that_it_is_advice_and_fits_on_one_screen(tmp_path):
    put(tmp_path / "news-sitemap.xml", sitemap_xml(*(url_xml(f"{URL}{number}") for number in range(30))))
    for number in range(30):
        put(tmp_path / f"{number}.html", meta("og:site_name", "Herald") + H1)
    found = findings(tmp_path, "--pages")
    assert {finding["rule"] for finding in found} == {*ADVICE, "name-mismatch"}
    assert all(
        "not a requirement" in each["message"] and "structured_data" in each["message"] for each in found
    )
    outcome = command("check", tmp_path, "--pages", "--strict")
    assert (outcome.status, len(outcome.log.splitlines()) < 24) == (0, True)
    assert outcome.log.endswith("no problems, and advice on 30 pages. 30 dates could not be compared.\n")


def with_feed(folder, link="b/", date="Mon, 15 Jun 2026 08:00:00 GMT", name="feed.xml", title="Fair moves"):
    item = f"<item><title>{title}</title><link>{link}</link><pubDate>{date}</pubDate></item>"
    put(site(folder) / name, f"<rss><channel><link>{URL}</link>{item}</channel></rss>")
    for path in ("b", "tags/b", "pt/b"):
        put(folder / path / "index.html", "<h1>Fair moves</h1>")
    return folder


@pytest.mark.parametrize("link", ["/b", "http://gazette.example/b/", URL + "b/?utm_source=rss"])
def test_a_fresh_story_with_no_entry(tmp_path, link):
    put(
        with_feed(tmp_path, link, name="latest") / "index.html",
        '<link rel=alternate type="application/rss+xml" href=latest>',
    )
    with serving(tmp_path) as server:
        assert broken_rules(tmp_path, "--pages") == broken_rules(server.url, "--pages") == ["unlisted"]
    assert "no problems" not in command("check", tmp_path, "--pages").log


CANNOT_BE_LISTED = {
    "listed in another spelling": ({"link": "/a/index.html"}, {}),
    "over a day old": ({"date": "Sun, 14 Jun 2026 11:00:00 GMT"}, {}),
    "scheduled": ({"date": "Mon, 15 Jun 2026 13:00:00 GMT"}, {}),
    "another site": ({"link": "https://agency.example/b/"}, {}),
    "a listing": ({"link": "/tags/b/"}, {}),
    "an item with no link": ({"link": ""}, {}),
    "not a page": ({"link": "/b.pdf"}, {"b.pdf": "%PDF-1.7"}),
    "a copy of a listed story": ({"title": "Ferry runs again"}, {}),
    "no page": ({"link": "/c/"}, {}),
    "noindex": ({}, {"b/index.html": "<meta name=robots content=noindex>"}),
    "syndicated": ({}, {"b/index.html": "<link rel=canonical href=https://agency.example/>"}),
    "only updated": ({}, {"b/index.html": meta("article:published_time", "2026-01-01")}),
    "blocked": ({}, {"robots.txt": "User-agent: *\nDisallow: /b"}),
    "in a subsite": ({"link": "/pt/b/"}, {"pt/news-sitemap.xml": sitemap_xml()}),
    "an About page": ({"link": "/about/"}, {"about/index.html": "<h1>About us</h1>"}),
    "an AMP copy": ({}, {"b/index.html": "<html amp><h1>Fair moves</h1>"}),
    "a bad language": ({}, {"b/index.html": "<html lang=jp><h1>Fair moves</h1>"}),
    "not yet due": (
        {},
        {"b/index.html": meta("article:published_time", "2026-06-15T15:00+01:00") + "<h1>Fair"},
    ),
    "a broken feed": ({}, {"feed.xml": "<rss><channel>"}),
}


@pytest.mark.parametrize("case", CANNOT_BE_LISTED)
def test_a_story_that_rightly_has_no_entry(tmp_path, case):
    item, files = CANNOT_BE_LISTED[case]
    assert broken_rules(with_feed(tmp_path), "--pages") == ["unlisted"]
    with_feed(tmp_path, **item)
    for name, text in files.items():
        put(tmp_path / name, text)
    with serving(tmp_path) as server:
        assert broken_rules(tmp_path, "--pages") == broken_rules(server.url, "--pages") == []


def test_a_feed_with_a_usual_name_and_only_update_times(tmp_path):
    entry = "<entry><link href='/b/'/><updated>2026-06-15T08:00:00Z</updated></entry>"
    put(with_feed(tmp_path) / "feed.xml", f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    put(tmp_path / "index.html", '<link rel=alternate type="application/atom+xml" href=gone.xml>')
    assert broken_rules(tmp_path, "--pages") == ["unlisted"]


def test_an_empty_sitemap_misses_a_story_too(tmp_path):
    put(with_feed(tmp_path, URL + "b/") / "news-sitemap.xml", sitemap_xml())
    assert broken_rules(tmp_path, "--pages") == ["empty", "unlisted"]


STAMP = "2026-06-15T07:00:09Z"
BUILT_SITES = {
    "a date in the headline": {"a.html": page(dated(), "<h1>Weather for 15 June 2026</h1>")},
    "a date in a title alone": {"a.html": page(dated(), "<title>Rain on 15 June 2026 | Gazette</title>")},
    "the name in the headline": {"a.html": page(dated(), "<h1>Ana Silva (Gazette) wins</h1>")},
    "a tag in the headline": {"a.html": page(dated(), "<h1>Why &lt;dialog> won</h1>")},
    "a headline in a div": {
        "a.html": page(dated(), "<title>A | Ferry runs | B</title><div class=title>Ferry runs")
    },
    "a headline in a section's feed alone": {
        "news/a.html": page(heading=""),
        "news/rss.xml": rss("a.html").replace("<item>", "<item><title>Ferry runs</title>"),
    },
    "the feed's time": {"news/a.html": page(dated("2026-06-15T11:30Z")), "news/rss.xml": rss("a.html")},
    "the feed's earlier day": {"a.html": page(dated()), "feed.xml": rss(("a.html", "2026-06-14"))},
    "a theme's English": {"a.html": page(dated() + meta("og:locale", "ko_KR"), "<h1>페리 운항 재개</h1>")},
    "the time of a build": dict.fromkeys(["a.html", "b.html", "c.html", "d.html"], page())
    | {"a.html": page(dated(), "<h1>Rain</h1>"), "feed.xml": rss("b.html", "c.html", "d.html", date=STAMP)},
    "a page in none of Hugo's sections": {
        "posts/a.html": page(heading="<h1>Rain</h1>"),
        "staff.html": page(),
        "index.xml": rss("/staff.html", "/posts/a.html"),
        "posts/index.xml": rss("/posts/a.html"),
    },
}


@cases("files", BUILT_SITES)
def test_what_build_writes_is_not_disputed(tmp_path, files):
    assert len(build_site(tmp_path, files, "--strict").locs) == 1
    with serving(tmp_path) as server:
        assert broken_rules(tmp_path, "--pages") == broken_rules(server.url, "--pages") == []


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs", "material"])
def test_a_label_in_the_menu_does_not_dispute_the_plugins_headline(tmp_path, theme):
    newsroom = Material(tmp_path)
    newsroom.plugins, newsroom.theme["name"] = [], theme
    pages = {
        "plain": ("Ferry runs again", "Text."),
        "section": ("Fair moves", "Text.\n\n# A section"),
        "dated": ("Weather for 15 June 2026", "Text.\n\n## A section"),
        "tags": ("Rain <em>at last</em>", "Text."),
        "heading": ("Short", "# Bridge reopens"),
    }
    for name, (title, text) in pages.items():
        newsroom.add(f"{name}.md", f"---\ntitle: {title}\ndate: {TODAY}\n---\n{text}")
    labelled = [{"Boats": "plain.md"}, {"Town": [{"Fair": "section.md"}, {"Weather": "dated.md"}]}]
    newsroom.settings["nav"] = ["index.md", *labelled, "tags.md", {"Roads": "heading.md"}]
    assert len(newsroom.build().locs) == len(pages)
    assert broken_rules(newsroom.output, "--pages") == []

    sitemap = newsroom.output / "news-sitemap.xml"
    put(sitemap, sitemap.read_text().replace("Bridge reopens", "Bridge closes"))
    assert broken_rules(newsroom.output, "--pages") == ["title-mismatch"]


@cases(
    ("title", "heading"),
    {
        "a date that the page lacks": ("Rain, 15 June 2026", "Rain"),
        "the name at its end": ("Rain | Gazette", "Rain | Gazette"),
    },
)
def test_a_title_that_its_page_does_not_excuse(tmp_path, title, heading):
    site(tmp_path, f"<title>{title}</title><h1>{heading}</h1>", title=title)
    assert broken_rules(tmp_path, "--pages") == ["title"]


def test_a_day_in_the_feed_does_not_excuse_another_time(tmp_path):
    put(site(tmp_path, dated(DATE) + H1) / "feed.xml", rss(("/a/", "2026-06-15")))
    assert broken_rules(tmp_path, "--pages") == ["date-mismatch"]


@pytest.mark.parametrize(
    ("published", "modified", "is_noted"),
    [
        ("2026-06-15T11:00+02:00", "2026-06-15T09:00:00.000Z", False),
        ("2026-06-15T11:00+0200", "2026-06-15", False),
        ("2026-06-15", "", False),
        ("2026-06-15 09:00:00 +0000 UTC", "", True),
        ("2026-06-15T09:00:00", "", True),
        ("2026-06-15T09:00Z", "June 16, 2026", True),
        ("2026-06-15T09:00Z", "2026-06-31", True),
        ("2026-06-15T09:00Z", "2026-06-15T10:00+02:00", True),
        ("2026-06-15T09:00Z", "2026-06-14", True),
    ],
)
def test_dates_in_json_ld(tmp_path, published, modified, is_noted):
    site(tmp_path, json_ld(datePublished=published, dateModified=modified) + H1)
    assert broken_rules(tmp_path, "--pages") == (["markup-date"] if is_noted else [])


@pytest.mark.parametrize("is_on", [False, True])
def test_the_option_for_markup_is_advised_only_where_it_is_off(tmp_path, is_on):
    newsroom = Material(tmp_path, structured_data=is_on)
    newsroom.story("a")
    newsroom.build()
    for form in ("text", "json", "github"):
        log = command("check", newsroom.output, "--pages", "--format", form).log
        assert ("no-image" in log, "structured_data" in log) == (True, not is_on)


@pytest.mark.parametrize("path", ["A/", "C:/a/", "a%5Cindex.html", "a/index.html."])
def test_a_path_that_only_some_disks_would_find_is_no_page(tmp_path, monkeypatch, path):
    site(tmp_path, loc=URL + path)
    monkeypatch.setattr("pathlib.Path.is_file", lambda _: True)  # As forgiving as any disk.
    assert broken_rules(tmp_path, "--pages") == ["no-page"]


@pytest.mark.parametrize("path", ["C:/map.xml", "..%5Cmap.xml"])
def test_a_part_cannot_lead_to_another_folder_on_windows(tmp_path, path):
    assert broken_rules(put(tmp_path / "index.xml", index_xml(URL + path))) == ["unreachable"]


@cases(
    ("markup", "times", "limit"),
    {
        "tags": ("<br>", 500_000, "500,000 tags"),
        "attributes": ("<br a b c='d e'>", 340_000, "1,000,000 attr"),
    },
)
def test_a_page_past_a_limit_costs_only_itself(tmp_path, markup, times, limit):
    files = {"a.html": page(dated()), "b.html": page(dated())}
    build_site(tmp_path, files)
    put(tmp_path / "b.html", page(dated()) + markup * times)
    [finding] = [each for each in findings(tmp_path, "--pages") if each["severity"] == "error"]
    assert (finding["rule"], limit in finding["message"]) == ("unreachable", True)
    built = build_site(tmp_path, {})
    assert (built.locs, f"b.html: no-page: the page has over {limit}" in built.warnings) == (["a.html"], True)


def test_words_in_quotes_are_no_attributes(tmp_path):
    picture = f'<svg><path d="{"M 1 2 " * 500_000}"/></svg>'
    assert build_site(tmp_path, {"a.html": page(dated()) + picture}).locs == ["a.html"]


def test_a_part_in_the_wrong_letter_case_is_missing_on_any_disk(tmp_path, monkeypatch):
    put(tmp_path / "part.xml", sitemap_xml(url_xml()))
    index = put(tmp_path / "news-sitemap.xml", index_xml(URL + "PART.xml"))
    put(tmp_path / "PART.xml", sitemap_xml(url_xml()))  # A forgiving disk has this name too.
    monkeypatch.setattr("os.listdir", lambda _: ["news-sitemap.xml", "part.xml"])
    assert broken_rules(index) == broken_rules(tmp_path, "--site-url", URL) == ["missing-file"]
