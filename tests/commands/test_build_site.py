"""What `news-sitemap build` finds out about a whole site: its feeds, address, name and language."""

import ntpath
import subprocess
import sys

import pytest
from built_pages import (
    DATE,
    IN_RSS,
    OLD,
    STORY,
    atom,
    build_site,
    cases,
    dated,
    feed_link,
    meta,
    page,
    rss,
    script,
    urlset,
    with_no_flags,
)
from helpers import URL, put

from news_sitemap.built.folder import Folder

STORY_PAGE = {"a/index.html": page()}
PAPER = "https://team.example/paper/"


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


@pytest.mark.parametrize(
    "path",
    [
        "feed.xml",
        "index.xml",
        "blog/rss.xml",
        "feed/index.html",
        "feed/feed.xml",
        "feeds/all.atom.xml",
        "feed.rss",
        "commentary/feed.xml",
        "updates/rss.xml",
    ],
)
def test_a_feed_with_a_usual_name(tmp_path, path):
    built = with_no_flags(tmp_path, STORY_PAGE | {path: rss(URL + "a/")})
    assert built.field("date") == {"a": DATE}
    assert f"stories in {path}" in built.log


@cases(
    ("files", "flags"),
    {
        "linked from the home page": ({"index.html": feed_link("/paper/x/y/latest.rss")}, []),
        "linked from where the home page redirects": (
            {
                "index.html": '<meta http-equiv="refresh" content="0; url=en/">',
                "en/index.html": feed_link("../x/y/latest.rss"),
            },
            [],
        ),
        "given by a flag": ({}, ["--feed", "./x/y/latest.rss"]),
    },
)
def test_a_feed_with_another_name(tmp_path, files, flags):
    files = files | STORY_PAGE | {"x/y/latest.rss": rss(PAPER + "a/", home=PAPER)}
    assert with_no_flags(tmp_path, files, *flags).locs == [PAPER + "a/"]


@cases(
    ("files", "is_read"),
    {
        "named after a listing": ({"sport.xml": rss("/a/"), "sport.html": page()}, True),
        "in a section of a language": ({"pt/blog/rss.xml": rss("/a/")}, True),
        "any other": ({"changes.xml": rss("/a/"), "old/blog/rss.xml": rss("/a/")}, False),
    },
)
def test_a_further_feed(tmp_path, files, is_read):
    built = with_no_flags(tmp_path, files | STORY_PAGE | {"b.html": page(), "feed.xml": rss("/b.html")})
    assert ("a/" in built.locs) == is_read


def test_a_copy_of_another_sites_feed_gives_no_address_and_no_name(tmp_path):
    wire = "https://wire.example/"
    files = {
        "wire.xml": rss(wire + "a/", wire + "b/", title="Wire", home=wire),
        "a/index.html": f"<html lang=en>{dated()}<h1>Ferry runs</h1>",
    }
    assert "does not state its address" in with_no_flags(tmp_path, files).log
    assert "Wire" not in build_site(tmp_path, {}).log


def test_quartos_feed_is_named_after_its_listing(tmp_path):
    files = STORY_PAGE | {"blog.html": page(), "blog.xml": rss(URL + "a/", home=URL + "blog.html")}
    assert with_no_flags(tmp_path, files).locs == ["a/"]


@cases(
    "link",
    {
        "http": "http://team.example/paper/caf%C3%A9/",
        "www": "https://www.team.example/paper/café/",
        "no last slash, lower case": PAPER + "caf%c3%a9",
        "a tracking query": PAPER + "café/index.html?utm_source=rss",
        "from the host's root": "/paper/café/",
        "from the site's root": "/café/",
        "relative": "café/",
        "decomposed": PAPER + "cafe\u0301/",
    },
)
def test_links_as_feeds_spell_them(tmp_path, link):
    files = {"café/index.html": page(), "feed.xml": rss(link, home=PAPER)}
    assert with_no_flags(tmp_path, files, "--site-url", PAPER).locs == [PAPER + "caf%C3%A9/"]


def test_the_feed_of_a_site_that_was_built_for_another_address(tmp_path):
    assert build_site(tmp_path, STORY_PAGE | {"feed.xml": rss(PAPER + "a/", home=PAPER)}).locs == ["a/"]


def test_links_that_do_not_count(tmp_path):
    put(tmp_path / "outside.html", page())
    links = [
        "https://wire.example/b/",
        "/../outside.html",
        "/%2e%2e/outside.html",
        "/link.html",
        "/b/#comment-1",
    ]
    links += ["/gone/", "/photo.jpg", "file:///b/", "http://[", "/a/"]
    put(tmp_path / "site/photo.jpg", "")
    (tmp_path / "site/link.html").symlink_to(tmp_path / "outside.html")
    built = with_no_flags(tmp_path / "site", STORY_PAGE | {"b/index.html": page(), "feed.xml": rss(*links)})
    assert (built.locs, built.warnings) == (["a/"], "")


@pytest.mark.parametrize("path", ["comments/feed/index.xml", "feed_rss_updated.xml", "tags/index.xml"])
def test_feeds_that_do_not_count(tmp_path, path):
    files = {"index.html": feed_link(path), path: rss("/a/"), "b.html": page(dated())}
    assert build_site(tmp_path, STORY_PAGE | files).locs == ["b.html"]


def test_the_comments_of_a_wordpress_post_do_not_make_it_a_listing(tmp_path):
    comments = rss(URL + "a/#comment-1", home=URL + "a/")
    assert build_site(tmp_path, {"a/index.html": page(dated()), "a/feed/index.xml": comments}).locs == ["a/"]


def test_a_broken_feed_is_named_and_the_pages_still_count(tmp_path):
    built = build_site(tmp_path, {"a.html": page(dated()), "feed.xml": "<rss><channel>R&D"})
    assert built.locs == ["a.html"]
    assert "the feed feed.xml cannot be read" in built.warnings


@pytest.mark.parametrize(("date", "is_named"), [("15 juin 2026", True), ("0001-01-01T00:00:00Z", False)])
def test_a_date_in_a_feed_that_cannot_be_read(tmp_path, date, is_named):
    files = {"a.html": page(), "b.html": page(), "feed.xml": rss("b.html", ("a.html", date))}
    built = build_site(tmp_path, files)
    assert (built.locs, f"a.html '{date}'" in built.warnings) == (["b.html"], is_named)


def test_many_dates_that_cannot_be_read_are_counted(tmp_path):
    built = build_site(tmp_path, STORY_PAGE | {"feed.xml": rss("/a/", *[("/gone/", "hier")] * 25)})
    assert (len(built.warnings.splitlines()), "and 15 more" in built.warnings) == (11, True)


@cases(
    "feed",
    {
        "a permalink": rss("https://wire.example/x").replace("</item>", f"<guid>{URL}a/</guid></item>"),
        "a translation first": atom('/b/" hreflang="pt', f'<link href="/a/"/><published>{DATE}</published>'),
        "a copy first": atom("/b/", f'<link href="/a/"/><id>/a/</id><published>{DATE}</published>'),
        "a second format": atom("/a.md", f'<link type="text/html" href="/a/"/><published>{DATE}</published>'),
    },
)
def test_the_link_that_leads_to_a_page_counts(tmp_path, feed):
    files = {"a.md": "# Ferry", "b/index.html": page(), "feed.xml": feed}
    assert build_site(tmp_path, STORY_PAGE | files).locs == ["a/"]


def test_a_newspapers_comment_section_is_no_feed_of_comments(tmp_path):
    assert build_site(tmp_path, STORY_PAGE | {"comment/feed.xml": rss("/a/")}).locs == ["a/"]


def test_a_feeds_story_at_the_address_of_an_error_page_is_named(tmp_path):
    built = with_no_flags(tmp_path, STORY_PAGE | {"404/index.html": page(), "feed.xml": rss("/a/", "/404/")})
    assert "404/index.html: undated (it is an error page; the feed feed.xml lists it)" in built.log


@pytest.mark.parametrize(("date", "is_settled"), [(OLD, True), ("2026-06-20T09:00:00Z", False)])
def test_a_feed_can_show_that_a_story_is_scheduled(tmp_path, date, is_settled):
    built = with_no_flags(
        tmp_path, STORY_PAGE | {"feed.xml": rss("/a/", ("/b/", date))}, "--nothing-scheduled"
    )
    assert ("up to date until" in built.sitemap.read_text()) == ("/b/: future" not in built.log) == is_settled


@pytest.mark.parametrize("link", ["/gone/", "/b/#more", "/no-extension"])
def test_a_fresh_link_that_leads_to_no_whole_page_is_named(tmp_path, link):
    feed = rss("/a/", link, ("/long-gone/", OLD), "https://wire.example/b/")
    files = {"b/index.html": page(), "no-extension": page(), "feed.xml": feed}
    built = with_no_flags(tmp_path, STORY_PAGE | files, "--strict")
    assert (built.status, built.locs) == (0, ["a/"])
    assert f"lead to no HTML page, or to a part of one: '{link}'\n" in built.log


def test_a_site_with_only_a_json_feed_is_asked_for_another(tmp_path):
    built = build_site(tmp_path, STORY_PAGE | {"feed.json": '{"items": []}'})
    assert (built.status, "RSS or Atom" in built.log) == (2, True)


def test_with_no_feed_the_first_line_names_the_folders(tmp_path):
    files = {"news/2026/a.html": page(dated()), "events/b.html": page(dated(OLD)), "help/c.html": page()}
    first = build_site(tmp_path, files).log.splitlines()[0]
    assert "articles in news/, events/ (if only some of them are news, give --include-path)" in first


@cases(
    ("feed", "words"),
    {
        "no dates": (rss(("/a/", "")), "feed.xml gives no date for the pages"),
        "links that lead nowhere": (rss("/gone/"), "its first is '/gone/'"),
    },
)
def test_a_feed_that_dates_no_page_is_named_when_the_command_stops(tmp_path, feed, words):
    built = build_site(tmp_path, STORY_PAGE | {"feed.xml": feed})
    assert (built.status, words in built.log) == (2, True)


@cases(
    ("dates", "listed"),
    {
        "the time of a build": (["2026-06-15T07:00:09Z"] * 4, 1),
        "a slow build": ([f"2026-06-15T07:00:{second}Z" for second in (10, 10, 15, 20, 25)], 1),
        "over ten seconds": ([f"2026-06-15T07:00:{second}Z" for second in (10, 10, 15, 21)], 4),
        "a scheduled time": (["2026-06-15T07:00:00Z"] * 4, 4),
        "two undated pages": (["2026-06-15T07:00:09Z"] * 3, 3),
        "beside an older story": (["2026-06-15T07:00:09Z"] * 4 + [OLD], 1),
    },
)
def test_undated_pages_that_share_a_time_in_the_feed(tmp_path, dates, listed):
    items = {f"{number}.html": date for number, date in enumerate(dates)}
    files = dict.fromkeys(items, page()) | {"0.html": page(dated()), "feed.xml": rss(*items.items())}
    built = with_no_flags(tmp_path, files)
    assert (len(built.locs), "1.html: undated (it shares its time" in built.log) == (listed, listed == 1)


@pytest.mark.parametrize("path", ["missing.xml", "../outside.xml", "link.xml"])
def test_a_given_feed_must_be_in_the_folder(tmp_path, path):
    put(tmp_path / "site/a/index.html", page())
    (tmp_path / "site/link.xml").symlink_to(put(tmp_path / "outside.xml", rss("/a/")))
    built = build_site(tmp_path / "site", {}, "--feed", path)
    assert (built.status, f"--feed {path} is not a file in" in built.log) == (2, True)


@pytest.mark.parametrize("flag", ["--exclude-tag", "--exclude-category"])
def test_the_categories_in_a_feed_can_be_filtered(tmp_path, flag):
    feed = atom("/a/", f'<published>{DATE}</published><category term="Sponsored"/>')
    assert build_site(tmp_path, STORY_PAGE | {"feed.xml": feed}, flag, "sponsored").verdicts == {
        "index": "filtered"
    }


ADDRESSES = {
    "a canonical link": ({"index.html": canonical(PAPER + "index.html")}, PAPER, "the canonical link"),
    "og:url, after a relative link": (
        {"index.html": canonical("/") + meta("og:url", PAPER[:-1])},
        PAPER,
        "og:url",
    ),
    "a home page that is a copy": (
        {"index.html": canonical(PAPER + "en/"), "en/index.html": canonical(PAPER + "en/")},
        PAPER,
        "the canonical link",
    ),
    "a section named like the site": (
        {"index.html": canonical(PAPER), "paper/index.html": canonical(PAPER + "paper/")},
        PAPER,
        "the canonical link",
    ),
    "a section's feed": (
        {"a/x/b.html": "", "x/rss.xml": rss(PAPER + "a/", home=PAPER + "x")},
        PAPER,
        "x/rss.xml",
    ),
    "sitemap.xml": ({"sitemap.xml": urlset("", "a/", root=PAPER)}, PAPER, "sitemap.xml"),
    "CNAME, saved on Windows": ({"CNAME": "\ufeffGazette.example\r\n"}, URL, "CNAME"),
    "CNAME, after a placeholder": (
        {"index.html": canonical("http://example.org/"), "CNAME": URL},
        URL,
        "CNAME",
    ),
}


@cases(("files", "address", "where"), ADDRESSES)
def test_the_address(tmp_path, files, address, where):
    built = with_no_flags(tmp_path, files | {"a/index.html": page(dated())})
    assert [entry["loc"] for entry in built.entries] == [address + "a/"]
    assert f"found the address {address} in {where}" in built.log


@cases(
    ("files", "words"),
    {
        "nothing": ({}, "does not state its address"),
        "a broken feed": ({"feed.xml": ""}, "the feed feed.xml cannot be read"),
        "a name in a local network": ({"index.html": canonical("https://gazette.local/")}, "a preview"),
        "a private number": ({"index.html": canonical("http://192.168.1.20:1313/")}, "a preview"),
        "a preview": (
            {"feed.xml": rss(home="http://localhost:4000/")},
            "feed.xml gives http://localhost:4000/",
        ),
    },
)
def test_with_no_address_the_command_stops(tmp_path, files, words):
    built = with_no_flags(tmp_path, files | {"a.html": page(dated())})
    assert (built.status, words in built.log, "--site-url" in built.log) == (2, True, True)


@pytest.mark.parametrize(
    "host", ["example.org", "your-website-url.com", "yourdomain.com", "username.github.io"]
)
def test_a_placeholder_address_is_a_warning(tmp_path, host):
    built = with_no_flags(tmp_path, {"index.html": canonical(f"http://{host}/"), "a.html": page(dated())})
    assert f"the placeholder http://{host}/" in built.warnings


def test_a_theme_that_makes_the_home_page_canonical_is_named_as_the_cause(tmp_path):
    built = with_no_flags(tmp_path, {"index.html": canonical(URL), "a.html": page(dated() + canonical(URL))})
    assert (built.locs, "lead to the home page" in built.warnings) == ([], True)


NAMES = {
    "the feed's title": ("The Gazette", "{} | Gazette", "The Gazette"),
    "an entity in the feed's title": ("<![CDATA[Joe&#8217;s]]>", "{}", "Joe’s"),
    "the end of the titles": ("", "{} · Gazette", "Gazette"),
    "the start of the titles": ("", "Gazette - {}", "Gazette"),
    "a feed that says what it is": ("RSS Feed of Gazette", "{}", "Gazette"),
    "a starter's feed": ("Starter Blog RSS Feed", "{} | Gazette", "Gazette"),
    "Hugo's feed": ("Posts on Gazette", "{} | Gazette", "Gazette"),
    "Docusaurus's feed": ("Gazette Blog", "{} | Gazette", "Gazette"),
}


@cases(("of_feed", "of_pages", "name"), NAMES)
def test_the_name(tmp_path, of_feed, of_pages, name):
    files = {
        "index.html": f"<title>{of_pages.format('Home')}</title>",
        "a.html": f"<html lang=en><title>{of_pages.format('Ferry runs')}</title>",
        "feed.xml": rss("a.html", title=of_feed),
    }
    [entry] = with_no_flags(tmp_path, files).entries
    assert (entry["name"], entry["title"]) == (name, "Ferry runs")


@pytest.mark.parametrize(("of_feed", "name"), [("Gazette", "Gazette"), ("", "A. Writer")])
def test_a_publisher_who_is_the_author_is_the_last_resort(tmp_path, of_feed, name):
    markup = script(STORY | {"author": {"name": "A. Writer"}, "publisher": {"name": "A. Writer"}})
    files = {"a.html": "<html lang=en>" + markup, "feed.xml": rss("a.html", title=of_feed)}
    assert with_no_flags(tmp_path, files).field("name") == {"a.html": name}


@cases(
    ("markup", "flags", "language"),
    {
        "html lang": ("<html lang=de>" + meta("og:locale", "fr_FR"), ["--language", "es"], "de"),
        "the flag": (meta("og:locale", "fr_FR"), ["--language", "es"], "es"),
        "og:locale": (meta("og:locale", "fr_FR"), [], "fr"),
        "the feed": ("", [], "pt"),
    },
)
def test_the_language(tmp_path, markup, flags, language):
    files = {
        "a.html": markup + "<h1>Ferry</h1>",
        "feed.xml": rss("a.html", more="<language>pt-br</language>"),
    }
    assert with_no_flags(tmp_path, files, *flags).field("language") == {"a.html": language}


def test_the_flag_beats_a_language_that_only_repeats_the_home_pages(tmp_path):
    files = {"index.html": page(), "a.html": page(dated()), "b.html": page(dated()).replace('"en"', '"es"')}
    assert build_site(tmp_path, files, "--language", "pt").field("language") == {
        "a.html": "pt",
        "b.html": "es",
    }


@cases(
    ("start", "config", "flag"),
    {
        "no name": ("<html lang=en>", "", "--publication-name"),
        "none in its language": ("<html lang=en>", "publication_name: {pt: Gazeta}", "--publication-name"),
        "an unfilled template": ('<html lang="{{ lang }}">' + meta("og:site_name", "G"), "", "--language"),
        "no language": (meta("og:site_name", "Gazette"), "", "--language"),
    },
)
def test_what_the_site_does_not_state_stops_a_quiet_week_too(tmp_path, start, config, flag):
    config = put(tmp_path / "news.yml", config)
    built = build_site(tmp_path, {"a.html": f"{start}{dated(OLD)}<h1>Ferry runs</h1>"}, "--config", config)
    assert (built.status, flag in built.log) == (2, True)


def test_a_given_feed_on_another_drive(tmp_path, monkeypatch):
    monkeypatch.setattr("os.path.relpath", ntpath.relpath)
    built = build_site(tmp_path, STORY_PAGE, "--feed", "D:\\feed.xml")
    assert (built.status, "is not a file in" in built.log) == (2, True)


@cases(
    ("headline", "markup", "in_feed", "flags", "language"),
    {
        "og:locale": ("渡轮恢复航行", meta("og:locale", "zh_CN"), "en", [], "zh-cn"),
        "the feed": ("페리 운항 재개", meta("og:locale", "en_US"), "ko", [], "ko"),
        "the flag": ("渡轮恢复航行", "", "en", ["--language", "zh-TW"], "zh-tw"),
        "nothing else is stated": ("渡轮恢复航行", "", "en", [], "en"),
        "an English story": ("Ferry runs", meta("og:locale", "zh_CN"), "ko", [], "en"),
    },
)
def test_a_themes_english_gives_way_for_a_headline_in_another_script(
    tmp_path, headline, markup, in_feed, flags, language
):
    files = {
        "a.html": page(markup, f"<h1>{headline}</h1>"),
        "feed.xml": rss("a.html", more=f"<language>{in_feed}</language>"),
    }
    assert with_no_flags(tmp_path, files, *flags).field("language") == {"a.html": language}


@cases(
    ("date", "flags"),
    {
        "a fresh story": (IN_RSS, []),
        "a quiet week": (OLD, []),
        "no match": (OLD, ["--include-path", "none/"]),
    },
)
def test_the_archive_is_not_parsed(tmp_path, monkeypatch, date, flags):
    parsed, document = [], Folder.document
    monkeypatch.setattr(Folder, "document", lambda *given: parsed.append(given) or document(*given))
    archive = {f"{year}.html": f"{year}-01-01" for year in range(1900, 2000)}
    files = dict.fromkeys([*archive, "a.html"], page()) | {
        "feed.xml": rss(("a.html", date), *archive.items())
    }
    assert with_no_flags(tmp_path, files, *flags).status == 0
    assert 0 < len(parsed) < 20  # The ten newest, and a few from all times, show what the site is called.


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has junctions.")
def test_a_junction_is_not_followed(tmp_path):
    put(tmp_path / "outside/b.html", page(dated()))
    put(tmp_path / "site/a.html", page(dated()))
    subprocess.run(["cmd", "/c", "mklink", "/J", tmp_path / "site/more", tmp_path / "outside"], check=True)
    assert build_site(tmp_path / "site", {}).locs == ["a.html"]


def test_listing_a_folder_loads_no_xml_parser():
    code = "import sys, news_sitemap.built.folder; sys.exit('lxml' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("address", "cname", "warns"),
    [
        ("https://team.github.io/", "\ufeffNews.example\r\n", True),
        ("https://team.github.io/paper/", "https://news.example/", True),
        ("https://team.github.io/", "Team.GitHub.io", False),
        ("https://team.github.io/", "\n", False),
        ("https://www.news.example/", "news.example", False),
    ],
    ids=ascii,
)
def test_a_github_address_beside_a_custom_domain(tmp_path, address, cname, warns):
    home = page(f'<link rel="canonical" href="{address}">')
    built = with_no_flags(tmp_path, {"index.html": home, "a.html": page(dated()), "CNAME": cname})
    assert built.locs == [address + "a.html"]
    assert (f"{address}, but CNAME names news.example" in built.warnings, bool(built.warnings)) == (
        warns,
        warns,
    )
    assert with_no_flags(tmp_path, {}, "--strict", "--site-url", address).locs == built.locs
