"""How `structured_data` edits a page. tests/plugins/test_article_markup.py has the real builds."""

import gzip
from datetime import UTC, datetime

import extruct
import pytest
from helpers import URL, put, snapshot

from news_sitemap import Article, Options, Site, plan, write

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
PAGE = "<!doctype html><html><head><title>A</title></head><body>Text</body></html>"


def mark(folder, title="Ferry runs", url=URL, **fields):
    article = Article("a.html", title, **{"published": NOW, "page": folder / "a.html", **fields})
    site = Site(url, "Gazette", "en", folder=folder)
    write(plan([article], site, Options(structured_data=True), now=NOW), folder)
    return (folder / "a.html").read_bytes()


def json_ld(html):
    return extruct.extract(html, syntaxes=["json-ld"])["json-ld"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("<html><HEAD lang=en>\r\n<title>A</title>\r\n", "</HEAD ><body>", id="upper case"),
        pytest.param('<head><script>x="</head>"</script><!-- </head> -->', "</head>", id="decoys"),
        pytest.param('<head><meta name=x content="a > </head>">', "</head>", id="decoy in an attribute"),
        pytest.param('<head><script><!-- w("<script></script>") --></script>', "</head>", id="two scripts"),
        pytest.param("<!doctype html><meta charset=utf-8><title>A</title>", "<body><header>", id="minified"),
        pytest.param("<head><title>A</title>", "<div></div></head>", id="a head that ends early"),
        pytest.param('\ufeff<?xml version="1.0"?><html><head><link href="a"/>', "</head>", id="xhtml"),
    ],
)
def test_tags_go_at_the_end_of_the_head_and_only_once(tmp_path, before, after):
    put(tmp_path / "a.html", before + after)
    marked = mark(tmp_path)
    added = marked.decode().removeprefix(before).removesuffix(after)
    assert added.startswith('<meta name="robots"')
    assert added.endswith("</script>")
    assert mark(tmp_path) == marked


@pytest.mark.parametrize("html", ["<h1>A</h1>", "<html><body><header>A</header>", "<title>A</title>", ""])
def test_a_page_with_no_head_is_left_alone(tmp_path, html):
    put(tmp_path / "a.html", html)
    assert mark(tmp_path) == html.encode()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "shift_jis", "utf-16"])
def test_the_page_keeps_its_encoding_and_the_headline_stays_text(tmp_path, encoding):
    title = '</script><!-- "新闻" & \\ é'
    html = PAGE.replace("<title>A", f'<meta charset="{encoding}"><title>§')
    put(tmp_path / "a.html", html.encode(encoding))
    marked = mark(tmp_path, title).decode(encoding)
    assert [node["headline"] for node in json_ld(marked)] == [title]
    assert marked.count("<") == html.count("<") + 3  # A meta tag, and the two tags of one script.
    assert all(half in marked for half in html.split("</head>"))


def test_what_is_not_known_is_left_out(tmp_path):
    put(tmp_path / "a.html", PAGE)
    [node] = json_ld(mark(tmp_path, published="03/04/2019", authors=[" "]))
    assert set(node) == {"@context", "@type", "headline", "inLanguage", "publisher", "mainEntityOfPage"}


@pytest.mark.parametrize(("url", "names"), [(URL, ["Gazette"]), (URL + "sub/", [])])
def test_only_a_site_at_the_root_of_a_host_has_a_name_of_its_own(tmp_path, url, names):
    home, _ = put(tmp_path / "index.html", PAGE), put(tmp_path / "a.html", PAGE)
    for _ in range(2):
        mark(tmp_path, url=url)
    assert [node["name"] for node in json_ld(home.read_text())] == names


def test_a_page_that_is_a_link_to_a_source_is_not_changed(tmp_path):
    source = put(tmp_path / "source/a.html", PAGE)
    for name, link in (("soft", "symlink_to"), ("hard", "hardlink_to")):
        (tmp_path / name).mkdir()
        getattr(tmp_path / name / "a.html", link)(source)
        mark(tmp_path / name)
    assert snapshot(source.parent) == {"a.html": PAGE.encode()}


def test_the_page_keeps_its_time_and_its_compressed_copy_follows_it(tmp_path):
    written = put(tmp_path / "a.html", PAGE).stat().st_mtime_ns
    copy = put(tmp_path / "a.html.gz", gzip.compress(PAGE.encode()))
    assert mark(tmp_path) == gzip.decompress(copy.read_bytes()) != PAGE.encode()
    assert (tmp_path / "a.html").stat().st_mtime_ns == written


def test_a_page_behind_a_linked_folder_is_not_changed(tmp_path):
    source = put(tmp_path / "source/a.html", PAGE)
    put(tmp_path / "out/a.html", "")
    (tmp_path / "out/linked").symlink_to(source.parent)
    mark(tmp_path / "out", page=tmp_path / "out/linked/a.html")
    assert source.read_text() == PAGE


def test_a_pages_own_markup_and_rule_about_previews_win(tmp_path):
    rule = '<meta name="googlebot" content="MAX-IMAGE-PREVIEW: none">'
    script = '<script type="application/ld+json">{"@graph": [{"@type": "BlogPosting"}]}</script>'
    page = PAGE.replace("</head>", rule + script + "</head>")
    put(tmp_path / "a.html", page)
    assert mark(tmp_path) == page.encode()


@pytest.mark.parametrize(
    "image", [URL, "/images/", "https://cdn.example/" + "a" * 2048], ids=lambda url: url[:24]
)
def test_what_cannot_be_a_picture_is_not_named_as_one(tmp_path, image):
    put(tmp_path / "a.html", PAGE.replace("</head>", f'<meta property="og:image" content="{image}"></head>'))
    assert "image" not in json_ld(mark(tmp_path))[0]
