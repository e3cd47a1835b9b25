"""robots.txt, robots rules, canonical links and the limits on a page."""

import pytest
from helpers import URL, Story, publish, put

from news_sitemap.pages.document import Document, read_head
from news_sitemap.pages.robots_txt import RobotsTxt
from news_sitemap.values.errors import BadValue

ROBOTS = {
    "crawl-delay ends no group": ("User-agent: *\nCrawl-delay: 9\n\nUser-agent: X\nDisallow: /", "a", False),
    "sitemap ends no group": ("User-agent: *\nSitemap: x\nUser-agent: X\nDisallow: /", "a", False),
    "an empty rule ends a group": ("User-agent: *\nDisallow:\nUser-agent: X\nDisallow: /", "a", True),
    "groups of one name merge": ("User-agent: *\nAllow: /b\nUser-agent: *\nDisallow: /a", "a", False),
    "an empty group of its own": ("User-agent: *\nDisallow: /\nUser-agent: Googlebot-News", "a", True),
    "a rule before any group": ("Disallow: /\nUser-agent: *\nAllow: /b", "a", True),
    "the longest rule wins": ("User-agent: *\nAllow: /a\nDisallow: /a/b", "a/b/", False),
    "allow wins a tie": ("User-agent: *\nDisallow: /a\nAllow: /a", "a", True),
    "paths keep their case": ("User-agent: *\nDisallow: /A", "a", True),
    "a wildcard": ("User-agent: *\nDisallow: /*/b*?x", "a/b/?x=1", False),
    "the end of a path": ("User-agent: *\nDisallow: /*.html$", "a.html.html", False),
    "not the end of a path": ("User-agent: *\nDisallow: /a$", "ab", True),
    "accents": ("User-agent: *\nDisallow: /café", "caf%c3%a9/", False),
    "misspelt, with no colon": ("useragent *\rDISSALLOW /a # old", "a", False),
    "an allowed index page": ("User-agent: *\nDisallow: /\nAllow: /a/index.html", "a/", True),
    "many wildcards": ("User-agent: *\nDisallow: /" + "*a" * 200 + "b", "a" * 2000, True),
}


@pytest.mark.parametrize("case", ROBOTS)
def test_robots_txt_is_read_as_google_reads_it(case):
    text, path, allowed = ROBOTS[case]
    assert RobotsTxt(text.encode()).allows(URL + path) is allowed


@pytest.mark.parametrize("announces", [True, False])
def test_a_disallowed_story_is_blocked_and_never_kept_as_a_plain_url(tmp_path, announces):
    put(tmp_path / "robots.txt", "User-agent: *\nDisallow: /paid")
    stories = Story("paid"), Story("paid-old", "2026-06-01"), Story("old", "2026-05-01")
    outcome = publish(tmp_path, *stories, robots_txt=announces)
    assert (outcome.verdicts, outcome.plain, outcome.warnings) == ({"paid": "blocked"}, ["old/"], "")


def test_robots_txt_has_no_effect_on_a_subpath(tmp_path):
    put(tmp_path / "robots.txt", "User-agent: *\nDisallow: /")
    assert publish(tmp_path, Story("sub/a"), url=URL + "sub/").locs == ["sub/a/"]


@pytest.mark.parametrize(("rule", "warns"), [("/*.xml$", True), ("/", False), ("/private/", False)])
def test_a_disallowed_sitemap_is_a_warning_unless_the_site_is_a_preview(tmp_path, rule, warns):
    put(tmp_path / "robots.txt", f"User-agent: *\nDisallow: {rule}")
    assert ("robots.txt disallows" in publish(tmp_path, Story("a")).warnings) is warns


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        ("unavailable_after: 2026-06-15T11:00:00Z", "noindex"),
        ("unavailable_after: 2026-06-15T13:00:00Z", "listed"),
        ("Unavailable_After:2026-06-14, nofollow", "noindex"),
        ("nosnippet, unavailable_after: Mon, 15 Jun 2026 03:00:00 PST", "noindex"),
        ("unavailable_after: 15 Jun 2026 05:00:00 PST", "listed"),
        ("unavailable_after: Monday, 15-Jun-26 11:00:00 GMT", "noindex"),
        ("unavailable_after: later", "listed"),
    ],
)
def test_unavailable_after_in_the_page_and_in_front_matter(tmp_path, rules, verdict):
    stories = Story("a", head=f'<meta name="googlebot" content="{rules}">'), Story("b", robots=rules)
    assert publish(tmp_path, *stories, explain=True).verdicts == {"a": verdict, "b": verdict}


ELSEWHERE = '<link rel="canonical" href="https://wire.example/"'


@pytest.mark.parametrize(
    ("html", "counts"),
    [
        *((f'{ELSEWHERE} {name}="x">', False) for name in ("hreflang", "lang", "media", "type")),
        (f"<body>{ELSEWHERE}>", False),
        (f"<head><div></div>{ELSEWHERE}></head>", False),
        (f"<head><noscript><img src=pixel.gif></noscript>{ELSEWHERE}></head>", True),
    ],
)
def test_a_canonical_link_counts_only_where_google_counts_it(html, counts):
    assert bool(Document(html.encode(), URL).page().canonicals) is counts


@pytest.mark.parametrize(
    ("path", "link", "listed"),
    [("a.html", "/a", "a"), ("a/index.html", "./", "a/"), ("a/", "http://gazette.example/a", "a")],
)
def test_the_pages_own_spelling_of_its_path_is_listed(tmp_path, path, link, listed):
    assert publish(tmp_path, Story("a", path=path, head=f'<link rel=canonical href="{link}">')).locs == [
        listed
    ]


@pytest.mark.parametrize(
    "tag",
    [
        '<META NAME="robots" CONTENT="noindex">',
        '<noscript><meta name="robots" content="noindex"></noscript>',
        '<div id="mkdocs-encrypted-content"></div>',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_reading_only_part_of_a_page_misses_no_tag_in_its_body(tag, encoding):
    html = f"<head><meta charset=utf-8></head><body><script></script><p>Text</p>{tag}</body>".encode(encoding)
    page = read_head(html, URL).page()
    assert page == Document(html, URL).page()
    assert page.encrypted or page.noindex(0)


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [("iso-8859-1", "cp1252", "“Café” €5"), ("gb2312", "gbk", "朱镕基"), ("Shift_JIS", "cp932", "髙橋①")],
)
def test_a_legacy_encoding_is_read_as_browsers_read_it(label, encoding, text):
    html = f'<meta charset="{label}"><h1>{text}</h1>'.encode(encoding)
    assert Document(html, URL).tree.css_first("h1").text() == text


SHALLOW = {
    "a script": "<script>" + "if(a<b&&c>d)f();" * 20_000 + "</script>",
    "a style": "<style>/*" + "<g>" * 20_000 + "*/</style>",
    "a comment": "<!--" + "<div>" * 20_000 + "-->",
    "an attribute": '<iframe srcdoc="' + "<div>" * 15_000 + '"></iframe>',
    "a drawing": "<svg>" + '<path d="M0 0"/>' * 20_000 + "</svg>",
    "a table with no end tags": "<table>" + "<tr><td>1<td>2" * 10_000 + "</table>",
    "spans that their parent closes": "<div><span>1</div>" * 10_000,
    "spans that a paragraph closes": "<p><span>1</p>" * 10_000,
}


@pytest.mark.parametrize("case", SHALLOW)
def test_a_large_page_that_is_not_deep_is_read(case):
    assert Document(f"<h1>Results</h1>{SHALLOW[case]}".encode(), URL).tree.css_first("h1")


@pytest.mark.parametrize("tag", ["<div>", "<div></i>", '<span title="/>">'])
@pytest.mark.parametrize("read", [Document, read_head])
def test_a_deep_page_is_refused(tag, read):
    with pytest.raises(BadValue, match="2,000 deep"):
        read(f"<head><meta charset=utf-8></head>{tag * 20_000}".encode(), URL)
