"""The dated pages that `news-sitemap build` must not list, and the stories like them that it must."""

import pytest
from built_pages import OLD, build_site, cases, dated, meta, page, rss, urlset, with_no_flags
from helpers import URL, index_xml

FRESH, ARCHIVED = page(dated()), page(dated(OLD))
WEBSITE = page(dated() + meta("og:type", "website"))
NIKOLAS_PAGE = FRESH + '<article class="post-text storypage">'


def in_section(name):
    return page(dated() + meta("article:section", name))


def material(content):
    return f'<html lang="en"><div class="md-content {content}'


@pytest.mark.parametrize("path", ["404.html", "index.html"])
def test_what_is_never_news_even_in_a_feed_or_with_include(tmp_path, path):
    files = {"a.html": FRESH, path: FRESH, "feed.xml": rss("/a.html", "/" + path)}
    assert build_site(tmp_path, files, "--include-path", "*").locs == ["a.html"]


@pytest.mark.parametrize("path", ["drafts/b.html", "page/2.html", "authors/austen.html"])
def test_the_address_of_a_listing_or_a_draft_is_a_storys_only_with_a_feed_and_include(tmp_path, path):
    assert build_site(tmp_path, {"a.html": FRESH, path: FRESH}, "--include-path", "*").locs == ["a.html"]
    built = with_no_flags(tmp_path, {"feed.xml": rss("/a.html", "/" + path)})
    assert (built.locs, f"{path}: filtered (its address is that of a" in built.log) == (["a.html"], True)
    assert build_site(tmp_path, {}, "--include-path", "*").locs == ["a.html", path]


def test_the_terms_of_any_hugo_taxonomy_are_listings(tmp_path):
    files = {
        "a.html": FRESH,
        "series/index.xml": rss("/series/ferries/"),
        "series/ferries/index.html": page(),
        "series/ferries/index.xml": "This feed is never read.",
    }
    built = build_site(tmp_path, files)
    assert (built.locs, built.warnings) == (["a.html"], "")


def test_a_subfolder_with_its_own_news_sitemap_is_another_site(tmp_path):
    files = {"a.html": FRESH, "sport/index.html": page(), "sport/b.html": FRESH}
    for _ in range(2):  # The file that the build itself writes there does not count.
        assert build_site(tmp_path, files, "--filename", "sport/news-sitemap.xml").status == 0
        assert "sport/b.html" in (tmp_path / "sport/news-sitemap.xml").read_text()
    built = with_no_flags(tmp_path, {}, "--site-url", URL)
    assert (built.locs, "sport/b.html: filtered (sport/ is another" in built.log) == (["a.html"], True)


POST = material('md-content--post"><ul class="md-post__meta"><time datetime="2026-05-01"></time></ul>')
IN_PORTUGUESE = "<language>pt-BR</language>"
PORTUGUESE_SITE = {
    "pt/posts/a.html": page(),
    "pt/feed.xml": rss(("/pt/posts/a.html", OLD), home=URL + "pt/", more=IN_PORTUGUESE),
}
# The page in question, the rest of the site, and words of the reason.
NO_NEWS = {
    "below the feed's home": (
        "x.html",
        FRESH,
        {"a.html": page(), "feed.xml": rss(("/a.html", OLD))},
        "feed.xml",
    ),
    "beside the feed's stories": (
        "posts/x.html",
        FRESH,
        {"posts/a.html": page(), "feed.xml": rss(("/posts/a.html", OLD))},
        "feed.xml",
    ),
    "below the home of a language's feed": ("pt/x.html", FRESH, PORTUGUESE_SITE, "pt/feed.xml"),
    "a website": ("x.html", WEBSITE, {"a.html": ARCHIVED}, "og:type"),
    "a page of Nikola": ("pages/x.html", NIKOLAS_PAGE, {"posts/a.html": ARCHIVED}, "class storypage"),
    "not in the sitemap": (
        "x.html",
        FRESH,
        {"a.html": FRESH, "sitemap.xml": urlset("a.html")},
        "sitemap.xml",
    ),
    "not in the parts of the sitemap": (
        "x.html",
        FRESH,
        {"a.html": FRESH, "sitemap.xml": index_xml(URL + "part.xml"), "part.xml": urlset("a.html")},
        "sitemap.xml",
    ),
    "Hugo's empty section": (
        "x.html",
        in_section(""),
        {"posts/a.html": in_section("posts"), "index.xml": rss("/x.html", "/posts/a.html")},
        "no section",
    ),
    "in none of Hugo's section feeds": (
        "x.html",
        page(),
        {"a.html": page(), "index.xml": rss("/x.html", "/a.html"), "posts/index.xml": rss("/a.html")},
        "no section",
    ),
    "documentation in Material's feed": (
        "x.html",
        material('"><h1>Install</h1>'),
        {"a.html": POST, "feed_rss_created.xml": rss("/x.html")},
        "not a post",
    ),
    "a privacy policy": ("privacy-policy.html", FRESH, {}, "such as About"),
    "a name with an underscore": ("en/about_me.html", FRESH, {}, "such as About"),
    "in a folder for such pages": ("about/contact.html", FRESH, {}, "such as About"),
}


@cases(("path", "html", "others", "words"), NO_NEWS)
def test_what_is_no_news_is_filtered_unless_it_is_included(tmp_path, path, html, others, words):
    log = build_site(tmp_path, others | {path: html}).log
    [line] = [line for line in log.splitlines() if f"{path}: filtered" in line]
    assert words in line
    assert build_site(tmp_path, {}, "--include-path", path).locs == [path]


AT_THE_TOP = {f"{number}.html": in_section("") for number in range(4)}
LIKE_NO_NEWS = {
    "a short feed": ("x.html", FRESH, {"a.html": page(), "feed.xml": rss("/a.html")}),
    "another section": (
        "sport/x.html",
        FRESH,
        {"posts/a.html": page(), "feed.xml": rss(("/posts/a.html", OLD))},
    ),
    "another section of a language": ("pt/sport/x.html", FRESH, PORTUGUESE_SITE),
    "a category's feed": ("x.html", FRESH, {"a.html": page(), "sport/feed.xml": rss(("/a.html", OLD))}),
    "every page says website": ("x.html", WEBSITE, {"a.html": WEBSITE}),
    "a website in a feed": ("x.html", WEBSITE, {"a.html": FRESH, "feed.xml": rss("/x.html")}),
    "every story has the class of a page": ("x.html", NIKOLAS_PAGE, {"a.html": NIKOLAS_PAGE}),
    "a teaser for a page": (
        "x.html",
        FRESH + '<article></article><article class="storypage">',
        {"a.html": FRESH},
    ),
    "a stale sitemap": ("x.html", FRESH, {"a.html": ARCHIVED, "sitemap.xml": urlset("a.html")}),
    "a broken sitemap": ("x.html", FRESH, {"a.html": FRESH, "sitemap.xml": urlset("a.html", "R&D")}),
    "a nearer sitemap": (
        "pt/x.html",
        FRESH,
        {"a.html": FRESH, "sitemap.xml": urlset("a.html"), "pt/sitemap.xml": urlset("pt/x.html")},
    ),
    "stories at the top": ("x.html", in_section(""), AT_THE_TOP | {"talks/a.html": in_section("talks")}),
    "a story with no category": ("posts/x.html", in_section(""), {"posts/a.html": in_section("Town")}),
    "a section with a short name": (
        "ai/x.html",
        page(),
        {"a.html": page(), "index.xml": rss("/ai/x.html", "/a.html"), "posts/index.xml": rss("/a.html")},
    ),
    "past the end of Hugo's feeds": (
        "x.html",
        FRESH,
        {"a.html": FRESH, "index.xml": rss("/a.html"), "posts/index.xml": rss("/a.html")},
    ),
    "a language is no section": (
        "x.html",
        page(),
        {"pt/a.html": page(), "index.xml": rss("/x.html"), "pt/index.xml": rss("a.html", more=IN_PORTUGUESE)},
    ),
    "news in the folder about": ("about/news/ferry.html", FRESH, {}),
    "a story with a policy's address": (
        "posts/privacy-policy.html",
        page(dated(), "<h1>Council rewrites its privacy policy</h1>"),
        {},
    ),
    "a story about privacy": ("2026/privacy.html", FRESH, {}),
}


@cases(("path", "html", "others"), LIKE_NO_NEWS)
def test_what_only_looks_like_no_news_is_listed(tmp_path, path, html, others):
    assert path in build_site(tmp_path, others | {path: html}).locs


@pytest.mark.parametrize(
    ("stories", "missing", "listed"), [(12, 5, 7), (12, 6, 12), (24, 6, 18), (24, 7, 24)]
)
def test_a_sitemap_that_lacks_many_stories_holds_none_back(tmp_path, stories, missing, listed):
    paths = [f"{number}.html" for number in range(stories)]
    files = dict.fromkeys(paths, FRESH) | {"sitemap.xml": urlset(*paths[missing:])}
    assert len(build_site(tmp_path, files).locs) == listed


def test_the_file_that_the_build_writes_holds_nothing_back(tmp_path):
    build_site(tmp_path, {"a.html": FRESH}, "--filename", "sitemap.xml")
    assert "b.html: listed" in build_site(tmp_path, {"b.html": FRESH}, "--filename", "sitemap.xml").log
    assert "c.html: listed" in build_site(tmp_path, {"c.html": FRESH}).log


@pytest.mark.parametrize(("home", "kept"), [("en", "a.html"), ("pt", "pt/a.html")])
def test_an_untranslated_copy_leaves_the_story_to_the_home_pages_language(tmp_path, home, kept):
    files = {"index.html": f'<html lang="{home}">'}
    for name, in_portuguese in {"a.html": "Ferry runs", "b.html": "A balsa volta"}.items():
        link = dated() + '<link rel="alternate" hreflang="{}" href="{}">'
        files[name] = page(link.format("pt", f"/pt/{name}"))
        files[f"pt/{name}"] = page(link.format("en", f"/{name}"), f"<h1>{in_portuguese}</h1>").replace(
            'lang="en"', 'lang="pt"', 1
        )
    built = build_site(tmp_path, files)
    assert built.locs == sorted([kept, "b.html", "pt/b.html"])
    assert f"duplicate (an untranslated copy of {kept})" in built.log


def test_one_note_names_the_pages_that_only_include_lists(tmp_path):
    early, late = "Mon, 15 Jun 2026 01:00:00 +0200", "2026-06-15T11:00:00+02:00"
    files = {f"news/{name}.html": page(dated()) for name in ("unfed", "unmapped", "drafts/b", "barred")}
    files["news/a.html"] = page(dated(late))
    in_feed = [f"{URL}news/{name}.html" for name in ("a", "unmapped", "drafts/b")]
    files["feed.xml"] = rss(*in_feed, (URL + "news/first.html", early))
    files["news/first.html"] = page()
    files["sitemap.xml"] = urlset(*(f"news/{name}.html" for name in ("a", "first", "unfed", "drafts/b")))
    built = with_no_flags(tmp_path, files, "--strict", "--include-path", "news/", "--exclude-path", "barred*")
    [note] = [line for line in built.log.splitlines() if "only because include" in line]
    assert len(built.locs) == 5
    assert "unfed.html (the feed feed.xml leaves it out" in note
    assert "unmapped.html (sitemap.xml leaves it out" in note
    assert "drafts/b.html (its address is that of a draft)" in note
    assert ("a.html" in note, "first" in note, "barred" in note) == (False, False, False)
    assert "only because include" not in with_no_flags(tmp_path, {}).log
