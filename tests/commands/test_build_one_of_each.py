"""`news-sitemap build` gives a publication one name, and a story one entry."""

import pytest
from built_pages import DATE, IN_RSS, OLD, build_site, cases, dated, meta, page, rss, shown, urlset
from helpers import URL, broken_rules, findings, put, sitemap_xml, url_xml

from news_sitemap.built.folder import Folder

EARLIER = "2026-06-15T07:00:00+02:00"
FRESH = page(dated())


def named(name, headline="Ferry runs", date=DATE, language="en"):
    markup = (meta("og:site_name", name) if name else "") + (dated(date) if date else "")
    return f'<html lang="{language}">{markup}<h1>{headline}</h1>'


def home(name, language="en"):
    return {"index.html": named(name, "Welcome", date=None, language=language)}


def archive(name, count):
    return {f"{number}.html": named(name, date=OLD) for number in range(count)}


# The name that a.html states, the rest of the site, and the name that every entry gets.
NAMES = {
    "a headline before it": ("Ferry runs - Gazette", {}, "Gazette"),
    "a headline after it": ("Gazette: Ferry runs", {}, "Gazette"),
    "a headline in other type": ("FERRY RUNS! | Gazette", home("Home"), "Gazette"),
    "a name with a separator": ("Gazette - Town", {}, "Gazette - Town"),
    "they agree": ("Gazette", {"b.html": named("Gazette (Online)")} | home("Home | Gazette"), "Gazette"),
    "they differ": ("Sport", {"b.html": named("Town")} | home("Gazette"), "Gazette"),
    "an expired one differs": ("Sport", archive("Town", 1) | home("Gazette"), "Gazette"),
    "the home page has none": ("Sport", archive("Gazette", 2), "Gazette"),
    "the home page is in Spanish": ("Sport", archive("Gazette", 2) | home("Gaceta", "es"), "Gazette"),
    "one language in two spellings": ("Sport", {"b.html": named("Town", language="en-GB")} | home("G"), "G"),
    "it states none": ("", {"b.html": named("Gazette")}, "Gazette"),
    "the eleventh newest differs": (
        "Gazette",
        archive("Gazette", 9) | {"b.html": named("Courier", date="2020-01-01")} | home("Home"),
        "Gazette",
    ),
    "a page that is no news differs": ("Gazette", {"about.html": named("About")} | home("Home"), "Gazette"),
}


@cases(("stated", "others", "name"), NAMES)
def test_the_stories_of_a_language_get_one_name(tmp_path, stated, others, name):
    built = build_site(tmp_path, others | {"a.html": named(stated)})
    assert set(built.field("name").values()) == {name}
    assert f"the name '{name}' in" in built.log.splitlines()[0]


def test_each_language_has_its_own_name(tmp_path):
    files = {"a.html": named("Gazette"), "b.html": named("Gaceta", language="es")} | home("Gazette")
    assert build_site(tmp_path, files).field("name") == {"a.html": "Gazette", "b.html": "Gaceta"}


def test_beyond_the_ten_newest_only_a_listed_story_has_a_say(tmp_path):
    files = {f"{number}.html": named("Gazette") for number in range(10)} | home("Home")
    files["advert.html"] = named("Partner", date="2026-06-14T09:00:00Z")
    assert set(build_site(tmp_path, files).field("name").values()) == {"Home"}
    assert set(build_site(tmp_path, {}, "--exclude-path", "advert.html").field("name").values()) == {
        "Gazette"
    }


@pytest.mark.parametrize(
    ("title", "description", "name"),
    [
        ("Home on Gazette", "Recent content in Home on Gazette", "Gazette"),
        ("Home on Eye on Africa", "Recent content in Home on Eye on Africa", "Eye on Africa"),
        ("Eye on Africa", "Recent content on Eye on Africa", "Eye on Africa"),
        ("Eye on Africa", "", "Eye on Africa"),
    ],
)
def test_hugos_default_description_shows_the_name_in_a_feeds_title(tmp_path, title, description, name):
    feed = rss("a.html", title=title, more=f"<description>{description}</description>")
    assert build_site(tmp_path, {"a.html": named(""), "index.xml": feed}).field("name") == {"a.html": name}


def with_sitemap(own_date, other_date):
    """The feed lists both stories, and sitemap.xml only a.html."""
    feed = rss(("x.html", own_date), ("a.html", other_date))
    return {"x.html": page(), "a.html": page(), "feed.xml": feed, "sitemap.xml": urlset("a.html")}


@pytest.mark.parametrize(
    ("own", "other"),
    [(EARLIER, DATE), ("2026-06-14", DATE), ("2026-06-15T01:00:00+09:00", "2026-06-14T20:00:00-03:00")],
)
def test_a_feeds_story_is_filtered_if_sitemap_xml_has_only_a_later_one(tmp_path, own, other):
    built = build_site(tmp_path, with_sitemap(own, other))
    assert (built.locs, "x.html: filtered (sitemap.xml leaves it out" in built.log) == (["a.html"], True)
    assert "unlisted" not in broken_rules(tmp_path, "--pages")
    included = build_site(tmp_path, {}, "--include-path", "*")
    assert (included.locs, "stale" in included.log) == (["a.html", "x.html"], False)


@pytest.mark.parametrize(
    ("own", "other"), [(DATE, EARLIER), (DATE, DATE), (DATE, OLD), ("2026-06-15", DATE), (DATE, "2026-12-01")]
)
def test_a_sitemap_xml_with_no_later_story_may_be_stale(tmp_path, own, other):
    built = build_site(tmp_path, with_sitemap(own, other), "--strict")
    assert ("x.html" in built.locs, "sitemap.xml leaves out x.html" in built.log) == (True, True)
    assert "stale" not in build_site(tmp_path, {}, "--exclude-path", "x.html").log


def test_sitemap_xml_may_spell_an_address_otherwise(tmp_path):
    files = with_sitemap(EARLIER, DATE) | {
        "sitemap.xml": urlset("a", "x", root="http://www.gazette.example/")
    }
    built = build_site(tmp_path, files)
    assert (built.locs, "sitemap.xml" in built.log.replace("news-sitemap.xml", "")) == (
        ["a.html", "x.html"],
        False,
    )


@pytest.mark.parametrize("sitemap", [urlset("a.html"), "<urlset"], ids=["capped", "broken"])
def test_a_sitemap_xml_that_lacks_many_stories_means_nothing(tmp_path, sitemap):
    files = with_sitemap(EARLIER, DATE) | archive("Gazette", 6) | {"sitemap.xml": sitemap}
    built = build_site(tmp_path, files)
    assert (built.locs, "leaves" in built.log) == (["a.html", "x.html"], False)


def test_a_story_that_sitemap_xml_lacks_does_not_have_the_archive_parsed(tmp_path, monkeypatch):
    parsed, document = [], Folder.document
    monkeypatch.setattr(Folder, "document", lambda *given: parsed.append(given) or document(*given))
    old = {f"{year}.html": page(dated(f"{year}-01-01")) for year in range(1900, 2000)}
    files = old | with_sitemap(EARLIER, DATE) | {"sitemap.xml": urlset("a.html", *old)}
    assert build_site(tmp_path, files).locs == ["a.html"]
    assert len(parsed) < 20


def test_a_copy_of_the_site_in_a_folder_is_a_duplicate(tmp_path):
    paths = ["news/a/index.html", "old/news/a/index.html", "2020/old/news/a/index.html"]
    built = build_site(tmp_path, dict.fromkeys(paths, FRESH))
    assert (built.locs, built.warnings) == (["news/a/"], "")
    assert built.log.count("duplicate (a copy of news/a/index.html)") == 2


def test_in_a_quiet_week_the_plain_url_is_not_a_copy(tmp_path):
    files = dict.fromkeys(["news/a/index.html", "archive/news/a/index.html"], page(dated(OLD)))
    assert build_site(tmp_path, files).plain == ["news/a/"]


def test_keep_expired_always_keeps_no_copy_however_old(tmp_path):
    stories = {f"news/{day}.html": page(dated(f"2020-01-{day}T08:00:00Z")) for day in range(10, 25)}
    files = stories | {f"archive/{path}": html for path, html in stories.items()}
    assert sorted(build_site(tmp_path, files, "--keep-expired", "always").plain) == list(stories)


def test_a_copy_is_listed_if_the_other_page_is_not(tmp_path):
    files = dict.fromkeys(["a.html", "old/a.html"], FRESH)
    assert build_site(tmp_path, files, "--exclude-path", "/a.html").locs == ["old/a.html"]
    assert build_site(tmp_path, {"a.html": FRESH + meta("robots", "noindex")}).locs == ["old/a.html"]


@cases(
    ("path", "html"),
    {
        "another headline": ("north/a.html", named("Gazette", "Bridge opens")),
        "another language": ("es/a.html", named("Gazette", language="es")),
        "another date": ("north/a.html", named("Gazette", date=EARLIER)),
        "only the end of a name": ("extra.html", FRESH),
    },
)
def test_a_page_that_is_only_like_a_copy_is_listed(tmp_path, path, html):
    assert build_site(tmp_path, {"a.html": FRESH, path: html}).locs == ["a.html", path]


def feed_of(*items):
    xml = "".join(
        f"<item><link>{link}</link><title>{title}</title><pubDate>{date}</pubDate></item>"
        for link, title, date in items
    )
    return rss(more=xml)


@pytest.mark.parametrize("flags", [(), ("--include-path", "*")])
def test_one_page_that_serves_several_stories_by_its_query_is_not_listed(tmp_path, flags):
    feed = feed_of(("read.html?id=1", "Flood", OLD), ("read.html?id=2", "Bridge", IN_RSS))
    built = build_site(tmp_path, {"read.html": page(), "feed.xml": feed}, *flags)
    assert built.entries == []
    assert "read.html: duplicate (several stories in the feed feed.xml" in built.log


def test_a_theme_may_give_the_bare_headline_as_the_sites_name(tmp_path):
    files = {"a.html": named("Ferry runs"), "feed.xml": feed_of(("a.html", "Ferry runs", IN_RSS))}
    [entry] = build_site(tmp_path, files).entries
    assert (entry["name"], entry["title"]) == ("Gazette", "Ferry runs")


@pytest.mark.parametrize(("link", "title"), [("a.html?ref=top", "Ferry runs!"), ("a.html", "Ferry is back")])
def test_a_story_that_a_feed_repeats_is_listed(tmp_path, link, title):
    feed = feed_of(("a.html", "Ferry runs", IN_RSS), (link, title, IN_RSS))
    assert build_site(tmp_path, {"a.html": page(), "feed.xml": feed}).locs == ["a.html"]


@pytest.mark.parametrize("persian", ["1405-03-25T09:00:00+02:00", "1405-02-31", "1899-12-31"])
def test_a_date_before_1900_is_no_date(tmp_path, persian):
    files = {
        "a.html": page(dated(persian)),
        "b.html": page(dated()),
        "c.html": page(meta("og:type", "article"), f"<article><h1>Rain</h1>{shown(persian)}</article>"),
        "more/d.html": page(dated(persian)),
        "feed.xml": rss("a.html", ("b.html", persian), "c.html"),
    }
    built = build_site(tmp_path, files)
    assert built.field("date") == {"a.html": DATE, "b.html": DATE, "c.html": DATE}
    assert (built.verdicts["d"], built.warnings) == ("undated", "")


def test_check_names_each_other_name_of_a_language_once(tmp_path):
    names = [("Sport", "en"), *[("Gazette", "en")] * 3, ("Sport", "en"), ("Gaceta", "es")]
    urls = (url_xml(f"{URL}{at}/", name=name, language=code) for at, (name, code) in enumerate(names))
    [finding] = findings(put(tmp_path / "map.xml", sitemap_xml(*urls)))
    assert (finding["rule"], finding["severity"], finding["line"]) == ("several-names", "warning", 2)
    assert "'Sport', and on line 3 it is 'Gazette'" in finding["message"]


def on_a_subpath(folder, stated, listed):
    put(folder / "index.html", f'<link rel="canonical" href="{stated}">')
    put(folder / "a/index.html", "<h1>Ferry runs again</h1>")
    put(folder / "news-sitemap.xml", sitemap_xml(url_xml(listed)))
    return folder


@pytest.mark.parametrize("stated", [URL + "paper/", "http://old.example/paper/"])
def test_check_takes_a_folders_subpath_from_the_site_and_its_host_from_the_entries(tmp_path, stated):
    put(tmp_path / "robots.txt", "User-agent: *\nDisallow: /")  # Crawlers do not read it on a subpath.
    assert broken_rules(on_a_subpath(tmp_path, stated, URL + "paper/a/"), "--pages") == []


def test_check_says_where_the_subpath_came_from(tmp_path):
    found = findings(on_a_subpath(tmp_path, URL + "paper/", URL + "a/"), "--pages")
    assert [each["rule"] for each in found] == ["out-of-scope", "unreachable"]
    assert "/paper/, which the site states" in found[1]["message"]
    assert broken_rules(tmp_path, "--pages", "--site-url", URL) == []


def test_checks_advice_on_markup_names_every_generator_that_has_the_option(tmp_path):
    [first, *_] = findings(on_a_subpath(tmp_path, URL, URL + "a/"), "--pages")
    assert "On Pelican, MkDocs and Zensical, the option structured_data" in first["message"]


def test_an_old_page_that_is_excluded_has_no_say_in_the_name(tmp_path):
    files = {"a.html": named("Gazette"), "ads/b.html": named("Sponsor", date=OLD)} | home("Welcome home")
    assert build_site(tmp_path, files, "--exclude-path", "ads/").field("name") == {"a.html": "Gazette"}


def test_a_bare_zh_shares_the_name_of_the_sites_script(tmp_path):
    files = {"a.html": named("Town", language="zh"), "b.html": named("Sport", language="zh-TW")}
    built = build_site(tmp_path, files | home("Gazette", "zh-TW"))
    assert {(entry["name"], entry["language"]) for entry in built.entries} == {("Gazette", "zh-tw")}


def test_a_feeds_story_that_is_dated_ahead_and_has_no_page_yet(tmp_path):
    files = {"a.html": named("Gazette", date=OLD), "feed.xml": rss(("a.html", OLD), ("b.html", "2026-06-17"))}
    built = build_site(tmp_path, files, "--nothing-scheduled")
    assert (built.verdicts["b"], "no change due" in built.log) == ("future", False)
    assert "up to date until" not in built.sitemap.read_text()
