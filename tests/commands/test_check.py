import gzip
import os
import pty
import re
import subprocess

import pytest
from helpers import BIN, URL, broken_rules, command, findings, index_xml, put, sitemap_xml, url_xml

from news_sitemap.values.protocol import IMAGE_NS

GOOD = sitemap_xml(url_xml())
ORDINARY = sitemap_xml(f"<url><loc>{URL}</loc></url>").replace("sitemap-news", "other")


def check(tmp_path, text, *flags):
    return broken_rules(put(tmp_path / "map.xml", text), *flags)


@pytest.mark.parametrize(
    ("field", "rule", "values"),
    [
        ("date", None, ["2026-06-13T12:00Z", " 2026-06-15T12:00:00.5+01:00", "2026-06-14", "2026-06-16"]),
        ("date", "bad-date", ["2026-06-15T09:00", "2026-06-15 09:00Z", "2026-06", "2026-06-31", "20260615"]),
        ("date", "bad-date", ["2026-06-15T09:00+0100", "2026-06-15T24:00Z"]),
        ("date", "expired", ["2026-06-13T11:59:59Z", "2026-06-12", "0001-01-01T00:00+14:00"]),
        ("date", "future", ["2026-06-15T12:00:01Z", "2026-06-17"]),
        ("language", None, ["ger", "fil", "zh-cn", "no"]),
        ("language", "bad-language", ["zh", "und", "jp", "en-US", "EN", "zh-hk", "qaa", "English"]),
        (
            "name",
            "bad-name",
            ["Gazette (UK)", "Sun &amp;amp; Sea", "<![CDATA[<b>Sun</b>]]>", "Sun&amp;#39;s"],
        ),
        ("name", None, ["Sun &amp; Sea", "AT&amp;T News"]),
        ("name", "missing-tag", ["", "\n "]),
        ("loc", None, [f"\n {URL}é/?a=1&amp;b ", "HTTP://GAZETTE.example"]),
        ("loc", "bad-url", ["a/", "//a.example/", "ftp://a.example/", "https:///a", "http://[::1]/"]),
        ("loc", "bad-url", ["http://a.localhost:8/", URL + "a b", URL + "{a}", URL.ljust(2048, "a")]),
        (
            "title",
            None,
            [
                "Gazette turns ten",
                "Gazette: we are hiring",
                "Paper of the year: Gazette",
                "a &lt; b &amp; c",
                "Top 15 films 2026",
                "<![CDATA[R&D]]>",
            ],
        ),
        ("title", "title", ["Rain - Gazette", "GAZETTE | Rain", "Rain, June 15, 2026", "Rain 15/06/2026"]),
        ("title", "title", ["<![CDATA[<b>Rain</b>]]>", "A <n:b>b</n:b>", "R&amp;amp;D"]),
        ("more", "retired-tag", ["<n:genres>Blog</n:genres>"]),
        ("more", "repeated-tag", ["<n:publication_date>2026-06-15</n:publication_date>"]),
    ],
    ids=lambda value: value[0][:25].strip() if isinstance(value, list) else value or "fine",
)
def test_values(tmp_path, field, rule, values):
    found = {value: check(tmp_path, sitemap_xml(url_xml(**{field: value}))) for value in values}
    assert found == {value: [rule] if rule else [] for value in values}


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("empty", sitemap_xml()),
        ("namespace", GOOD.replace("sitemap/0.9", "sitemap/0.84")),
        ("namespace", GOOD.replace("n:title", "title")),
        ("namespace", "<rss><channel/></rss>"),
        ("missing-tag", GOOD.replace("n:title", "n:headline")),
        ("missing-tag", GOOD.replace("loc>", "link>")),
        ("missing-tag", GOOD.replace("<n:news>", "").replace("</n:news>", "")),
        ("missing-tag", GOOD.replace("n:news", "n:News")),
        ("missing-tag", sitemap_xml(url_xml(), GOOD)),
        ("duplicate", sitemap_xml(url_xml(), url_xml())),
        ("too-many", sitemap_xml(*(url_xml(f"{URL}{number}") for number in range(1001)))),
        ("too-many", sitemap_xml(*(f"<url><loc>{URL}{number}</loc></url>" for number in range(50_001)))),
        ("bad-url", sitemap_xml(url_xml("https://b.example/"), url_xml(), url_xml(URL + "b/"))),
    ],
    ids=lambda value: value[:12],
)
def test_files(tmp_path, rule, text):
    assert check(tmp_path, text) == [rule]


@pytest.mark.parametrize(
    ("cause", "content"),
    [
        ("empty", ""),
        ("not well-formed", "Not found"),
        ("not well-formed", sitemap_xml(url_xml(date="1999-01-01"), url_xml())[:-30]),
        ("'nbsp' not defined", GOOD.replace("runs", "&nbsp;")),
        ("not well-formed", GOOD.replace("runs", "é").encode("latin-1")),
        ("HTML", "<!DOCTYPE html><title>404</title>"),
        ("UTF-16", GOOD.encode("utf-16")),
        ("ISO-8859-1", '<?xml version="1.0" encoding="ISO-8859-1"?>' + GOOD),
        ("gzip", gzip.compress(GOOD.encode(), mtime=0)[:-20]),
        ("DTD", '<!DOCTYPE urlset [<!ENTITY x SYSTEM "secret.txt">]>' + GOOD.replace("runs", "&x;")),
    ],
    ids=["empty", "text", "cut", "HTML entity", "Latin-1", "HTML", "UTF-16", "declared", "gzip", "DTD"],
)
def test_what_is_no_sitemap_gets_one_finding_with_the_cause(tmp_path, cause, content):
    put(tmp_path / "secret.txt", "hunter2")
    [finding] = findings(put(tmp_path / "map.xml", content))
    assert finding["rule"] == "malformed"
    assert cause in finding["message"]
    assert "hunter2" not in finding["message"]


def test_a_bom_crlf_and_gzip_change_nothing(tmp_path):
    text = sitemap_xml(url_xml(), url_xml(URL + "b/", language="jp"))
    expected = findings(put(tmp_path / "map.xml", text))
    assert [(finding["line"], finding["loc"]) for finding in expected] == [(3, URL + "b/")]
    for content in ("\ufeff" + text.replace("\n", "\r\n"), gzip.compress(text.encode())):
        assert findings(put(tmp_path / "map.xml", content)) == expected


def test_an_index(tmp_path):
    put(tmp_path / "a.xml", GOOD)
    put(tmp_path / "parts/b c.xml", GOOD)
    put(tmp_path / "cut.xml", GOOD[:-5])
    names = ("a.xml", "parts/b%20c.xml", "cut.xml", "gone.xml", "map.xml")
    found = findings(put(tmp_path / "map.xml", index_xml(*(f"{URL}sub/{name}" for name in names))))
    assert [(finding["rule"], os.path.basename(finding["file"]), finding["line"]) for finding in found] == [
        ("duplicate", "b c.xml", 2),
        ("malformed", "cut.xml", 3),
        ("missing-file", "map.xml", 5),
        ("nested-index", "map.xml", 6),
    ]


def test_an_index_cannot_lead_out_of_its_folder(tmp_path):
    put(tmp_path / "outside.xml", sitemap_xml(url_xml(language="jp")))
    index = put(tmp_path / "site/map.xml", index_xml(URL + "%2e%2e/outside.xml"))
    assert broken_rules(index) == ["unreachable"]


def test_a_folder_falls_back_on_the_news_sitemaps_in_robots_txt(tmp_path):
    assert command("check", tmp_path).status == 2
    put(tmp_path / "robots.txt", f"Sitemap: {URL}all.xml\nsitemap: {URL}index.xml\nSitemap: {URL}gone.xml")
    put(tmp_path / "all.xml", sitemap_xml("<url><loc>relative</loc></url>").replace("sitemap-news", "other"))
    put(tmp_path / "index.xml", index_xml(URL + "all.xml", URL + "fresh.xml"))
    put(tmp_path / "fresh.xml", sitemap_xml(url_xml(language="jp")))
    assert broken_rules(tmp_path) == ["bad-language"]


@pytest.mark.parametrize(
    "loc", [URL + "a b", URL + "a" * 2048, URL[:-1] + ".org/a", URL[:-1] + ":81/a"], ids=len
)
def test_a_bad_url_is_found_after_good_ones(tmp_path, loc):
    assert check(tmp_path, sitemap_xml(url_xml(), url_xml(URL + "b/"), url_xml(loc))) == ["bad-url"]


def test_site_url_gives_the_host_and_the_folder(tmp_path):
    assert check(tmp_path, GOOD, "--site-url", "https://b.example") == ["bad-url"]
    assert check(tmp_path, GOOD, "--site-url", URL + "news/") == ["out-of-scope"]


@pytest.mark.parametrize(
    ("robots", "blocked"),
    [
        ("User-agent: *\nDisallow: /a", True),
        ("\ufeffUser-agent: Googlebot\r\nDisallow: /\r\n\r\nUser-agent: *\r\nAllow: /", True),
        ("User-agent: Googlebot\nDisallow: /\n\nUser-agent: googlebot-news\nAllow: /", False),
        ("User-agent: Googlebot/2.1\nDisallow: /", True),
        ("User-agent: Google\nDisallow: /", False),
        ("User-agent: Googlebot-Image\nDisallow: /", False),
    ],
)
def test_robots_txt_as_googlebot_news_reads_it(tmp_path, robots, blocked):
    put(tmp_path / "robots.txt", robots)
    put(tmp_path / "a/index.html", "<h1>Ferry runs again!</h1>")
    assert check(tmp_path, GOOD, "--pages") == ["blocked"] * blocked


def test_repeats_are_grouped(tmp_path):
    stale = put(tmp_path / "map.xml", sitemap_xml(*(url_xml(f"{URL}{n}", "2026-01-01") for n in range(900))))
    text, github = (command("check", stale, "--format", form).log.splitlines() for form in ("text", "github"))
    assert text[0] == "error: expired (900)"
    assert len(text) < 15
    assert (len(github), len(findings(stale))) == (11, 900)


@pytest.mark.parametrize("form", ["text", "json", "github"])
def test_text_from_the_file_stays_text(tmp_path, form):
    language = "[red]x&#13;\n::warning::y ##[error] %0A \u009b"
    log = command(
        "check", put(tmp_path / "a,b.xml", sitemap_xml(url_xml(language=language))), "--format", form
    ).log
    assert "[red]x" in log
    assert not any(mark in log for mark in ("\r", "\n::warning", "##[", "\u009b"))
    if form == "github":
        assert log.startswith(f"::error file={tmp_path}/a%2Cb.xml,line=2,title=bad-language::")
        assert "%250A" in log


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_and_a_progress_bar(tmp_path, no_color, coloured):
    sitemap, (reader, terminal) = put(tmp_path / "map.xml", GOOD), pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": no_color, "COLUMNS": "80"}
    with subprocess.Popen(
        [BIN / "news-sitemap", "check", sitemap, "--pages"], stdout=terminal, stderr=terminal, env=env
    ):
        shown = b""
        while b"Checked" not in shown:
            shown += os.read(reader, 4096)
    for descriptor in (reader, terminal):
        os.close(descriptor)
    assert b"Checking pages" in shown
    assert (b"\x1b[31m\x1b[1merror: no-page" in shown) == coloured


@pytest.mark.parametrize(
    "arguments",
    [
        ["gone.xml"],
        [__file__, "--now", "noon"],
        [__file__, "--site-url", "a.example"],
        [__file__, "--timeout", "nan"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_it_says_why_it_could_not_run(arguments):
    outcome = command("check", *arguments)
    assert outcome.status == 2
    assert arguments[-1] in outcome.log


def test_help_and_version():
    assert all("Examples:" in command(*words, "--help").log for words in ([], ["check"], ["build"]))
    assert command("--version").log.startswith("news-sitemap, version 0.")


def test_faults_in_what_names_a_news_sitemap(tmp_path):
    put(tmp_path / "news-1.xml", GOOD)
    put(tmp_path / "news-2.xml", sitemap_xml(url_xml("https://staging.example/")))
    put(tmp_path / "robots.txt", f"Sitemap: {URL}index.xml")
    for second, rule in (("news-2.xml", "bad-url"), ("news-3.xml", "missing-file")):
        put(tmp_path / "index.xml", index_xml(URL + "news-1.xml", URL + second))
        assert broken_rules(tmp_path) == [rule]
    for line, rule in (
        ("/news-1.xml", "bad-url"),
        (URL + "moved/news-1.xml", "missing-file"),
    ):
        put(tmp_path / "robots.txt", f"Sitemap: {line}")
        assert broken_rules(tmp_path, "--site-url", URL) == [rule]


def test_an_ordinary_sitemap_is_not_passed_off_as_news(tmp_path):
    log = command("check", put(tmp_path / "map.xml", ORDINARY)).log
    assert log.startswith("warning: no-news")
    assert log.endswith("Checked 1 URL (1 without news tags) in 1 file: 1 warning.\n")
    index = tmp_path / "index.xml"
    assert broken_rules(put(index, index_xml(URL + "map.xml"))) == ["no-news"]
    put(tmp_path / "fresh.xml", GOOD)
    assert broken_rules(put(index, index_xml(URL + "map.xml", URL + "fresh.xml"))) == []


def image(loc, namespace=IMAGE_NS):
    return f'<i:image xmlns:i="{namespace}"><i:loc>{loc}</i:loc></i:image>'


BESIDE_THE_NEWS = {
    "lastmod": ("<lastmod> 2026-06-15T09:00+02:00 </lastmod>", None),
    "lastmod, a month": ("<lastmod>2026-06</lastmod>", None),
    "lastmod, no zone": ("<lastmod>2026-06-15T09:00:00</lastmod>", "bad-date"),
    "lastmod, no such day": ("<lastmod>2026-02-30</lastmod>", "bad-date"),
    "lastmod, empty": ("<lastmod/>", "bad-date"),
    "image on another host": (image("http://cdn.example/é.jpg"), None),
    "image, empty": (image(" "), "bad-url"),
    "image, no scheme": (image("//cdn.example/a.jpg"), "bad-url"),
    "image, data": (image("data:image/png;base64,AAAA"), "bad-url"),
    "image, namespace": (image(URL + "a.jpg", IMAGE_NS.replace("http", "https")), "namespace"),
    "another extension's image": ('<image xmlns="urn:shop">a.jpg</image>', None),
}


@pytest.mark.parametrize("case", BESIDE_THE_NEWS)
def test_lastmod_and_images(tmp_path, case):
    tags, rule = BESIDE_THE_NEWS[case]
    assert check(tmp_path, GOOD.replace("</loc>", "</loc>" + tags)) == ([rule] if rule else [])


def test_the_scheme_counts_only_where_the_sites_address_is_known(tmp_path):
    insecure = GOOD.replace(URL, URL.replace("https", "http"))
    assert check(tmp_path, insecure) == []
    assert check(tmp_path, insecure, "--site-url", URL) == ["bad-url"]
    assert check(tmp_path, GOOD, "--site-url", URL.replace("https", "http")) == ["bad-url"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        *((*pair.split(), True) for pair in ("a a/", "a/ a/index.html", "a a.html", "é %c3%a9", "a?b a/?b")),
        *((*pair.split(), False) for pair in ("a A", "a?b a?c", "a/ a.html", "a#1 a#2", "ab a?b")),
    ],
)
def test_two_spellings_of_one_page(tmp_path, one, other, same):
    assert check(tmp_path, sitemap_xml(url_xml(URL + one), url_xml(URL + other))) == ["duplicate"] * same


def test_an_index_of_too_many_parts_is_refused_before_any_is_read(tmp_path):
    assert check(tmp_path, index_xml(*(f"{URL}{number}.xml" for number in range(50_001)))) == ["too-many"]


NAMED_IN_ROBOTS_TXT = {
    "gone, with the word": (URL + "sitemap_news.xml", None, ["missing-file"]),
    "gone, with a longer word": (URL + "newsletter.xml", None, []),
    "on another host": ("https://old.example/news.xml", None, []),
    "forgotten": (URL + "g.xml", sitemap_xml(url_xml(date="2020-01-01")), ["expired"]),
    "broken news": (URL + "g.xml", GOOD[:-5], ["malformed"]),
    "broken, of another kind": (URL + "g.xml", ORDINARY[:-5], []),
    "only the news namespace": (URL + "g.xml", sitemap_xml("<url><loc>relative</loc></url>"), []),
    "the same story again": (URL + "g.xml", GOOD, []),
    "relative": ("/news-sitemap.xml", None, ["bad-url"]),
}


@pytest.mark.parametrize("case", NAMED_IN_ROBOTS_TXT)
def test_other_sitemaps_that_robots_txt_names(tmp_path, case):
    loc, text, expected = NAMED_IN_ROBOTS_TXT[case]
    put(tmp_path / "news-sitemap.xml", GOOD)
    put(tmp_path / "robots.txt", f"Sitemap: {loc}")
    if text:
        put(tmp_path / "g.xml", text)
    assert broken_rules(tmp_path) == expected


def test_strict_and_ignore(tmp_path):
    path = put(tmp_path / "map.xml", sitemap_xml(url_xml(title="Rain | Gazette", more="<n:genres/>")))
    assert [command("check", path, *flags).status for flags in ([], ["--strict"])] == [0, 1]
    outcome = command("check", path, "--strict", "--ignore", "title", "--ignore", "empty")
    assert (outcome.status, outcome.log.splitlines()[-1]) == (
        0,
        "Checked 1 URL in 1 file: 1 note (1 ignored).",
    )
    outcome = command("check", path, "--ignore", "No_Image")
    assert (outcome.status, "did you mean 'no-image'?" in outcome.log) == (2, True)


def test_each_rule_gets_one_annotation_before_any_gets_a_second(tmp_path):
    stale = [url_xml(f"{URL}{number}", "2026-01-01") for number in range(20)]
    path = put(tmp_path / "map.xml", sitemap_xml(*stale, url_xml(language="jp"), url_xml()))
    log = command("check", path, "--format", "github").log
    assert re.findall("title=([a-z-]+)", log)[:4] == ["expired", "bad-language", "duplicate", "expired"]
    assert log.splitlines()[0].endswith("(This is the first of 20.)")


def test_a_file_of_exactly_as_many_entries_as_google_takes(tmp_path):
    assert check(tmp_path, sitemap_xml(*(url_xml(f"{URL}{number}") for number in range(1000)))) == []
