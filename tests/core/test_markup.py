"""How `structured_data` edits a page. tests/plugins/test_article_markup.py has the real builds."""

import gzip
import os
from datetime import UTC, date, datetime
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import extruct
import pytest
from helpers import URL, entries, put, snapshot

from news_sitemap import Article, Options, Site, plan, write

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
PAGE = "<!doctype html><html><head><title>A</title></head><body>Text</body></html>"


def mark(folder, title="Ferry runs", url=URL, name="a.html", structured_data=True, **fields):
    article = Article(name, title, **{"published": NOW, "page": folder / name, **fields})
    site = Site(url, "Gazette", "en", folder=folder)
    write(plan([article], site, Options(structured_data=structured_data), now=NOW))
    return (folder / name).read_bytes()


def json_ld(html):
    return extruct.extract(html, syntaxes=["json-ld"])["json-ld"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("<html><HEAD lang=en>\r\n<title>A</title>\r\n", "</HEAD ><body>", id="upper case"),
        pytest.param('<head><script>x="</head>"</script><!-- </head> -->', "</head>", id="decoys"),
        pytest.param('<head><meta name=x content="a > </head>">', "</head>", id="decoy in an attribute"),
        pytest.param('<head><script><!-- w("<script></script>") --></script>', "</head>", id="two scripts"),
        pytest.param('<head x-data="{f: () => 1}"><title>A</title>', "</head>", id="> in the head's tag"),
        pytest.param("<head><template><p><template>a</template></p></template>", "</head>", id="templates"),
        pytest.param(
            "<head><template><script>'</template>'</script></template>", "<p>", id="a decoy template"
        ),
        pytest.param("<head><script>" + "<!-- a" * 50_000 + "</script>", "</head>", id="unclosed comments"),
        pytest.param("<head><!--><title>A</title>", "<script>a = 1", id="a script with no end"),
        pytest.param("<head><title>A</title>", '<meta content="a></head>', id="a quote with no end"),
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


@pytest.mark.parametrize(
    ("name", "html"),
    [
        ("a.php", PAGE),
        ("a.xhtml", PAGE),
        ("a.html", PAGE.replace("</head>", '<link href="<?php echo "a" ?>"></head>')),
    ],
)
def test_only_html_is_edited(tmp_path, name, html):
    put(tmp_path / name, html)
    assert mark(tmp_path, name=name) == html.encode()


@pytest.mark.parametrize("name", ["a", "a.HTM"])
def test_xhtml_stays_well_formed(tmp_path, name):
    put(tmp_path / name, '<?xml version="1.0"?><html><head><title>A</title></head></html>')
    assert len(ElementTree.fromstring(mark(tmp_path, "a & <b>", name=name)).find("head")) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_page_that_is_not_written_again_gets_todays_tags(tmp_path, encoding):
    put(tmp_path / "a.html", PAGE.encode(encoding))
    mark(tmp_path, "Fery", url="http://localhost:8000/")
    [node] = json_ld(mark(tmp_path, "Ferry").decode(encoding))
    assert (node["headline"], node["mainEntityOfPage"]) == ("Ferry", URL + "a.html")
    withheld = mark(tmp_path, robots=[("googlebot-news", "noindex")]).decode(encoding)
    assert (json_ld(withheld), "googlebot-news" in withheld) == ([], True)
    assert mark(tmp_path, structured_data=False) == PAGE.encode(encoding)
    assert len(entries(tmp_path / "news-sitemap.xml")) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes and no groups")
def test_an_edited_page_keeps_its_mode_and_its_group(tmp_path):
    page = put(tmp_path / "a.html", PAGE)
    group = 4242 if os.geteuid() == 0 else os.getgroups()[-1]
    os.chown(page, -1, group)
    page.chmod(0o440)
    assert mark(tmp_path) != PAGE.encode()
    assert (page.stat().st_gid, page.stat().st_mode & 0o777) == (group, 0o440)


@pytest.mark.parametrize(
    ("inside", "scripts"),
    [('<h1 itemprop="headline">A</h1>', 0), ("", 1), ('<a itemprop="headline" href="/b">B</a>', 1)],
    ids=["its own", "empty", "a teaser"],
)
def test_microdata_describes_the_page_only_with_its_own_headline(tmp_path, inside, scripts):
    item = f'<div itemscope itemtype="https://schema.org/SatiricalArticle">{inside}</div>'
    put(tmp_path / "a.html", PAGE.replace("Text", item))
    assert len(json_ld(mark(tmp_path))) == scripts


def test_a_date_with_no_time_is_the_sites_midnight(tmp_path):
    put(tmp_path / "a.html", PAGE)
    dates = {"published": date(2026, 6, 14), "updated": date(2026, 6, 15)}
    [node] = json_ld(mark(tmp_path, timezone=ZoneInfo("Europe/Lisbon"), **dates))
    assert (node["datePublished"], node["dateModified"]) == (
        "2026-06-14T00:00:00+01:00",
        "2026-06-15T00:00:00+01:00",
    )
    assert entries(tmp_path / "news-sitemap.xml")[0]["date"] == "2026-06-14"
    assert json_ld(mark(tmp_path, **dates))[0]["datePublished"] == "2026-06-14"


@pytest.mark.parametrize(
    "written",
    [
        "Ana O'Neil <ana@news.example>",
        "Ana O&#39;Neil &lt;ana.o+desk@news.example&gt;",
        "Ana O'Neil (ana@news.example)",
        "ana@news.example (Ana O'Neil)",
        "Ana O'Neil - ana@news.example",
        """<a href="mailto:ana@news.example">Ana O'Neil</a>""",
    ],
)
def test_an_authors_name_is_plain_text_with_no_address(tmp_path, written):
    put(tmp_path / "a.html", PAGE)
    [node] = json_ld(mark(tmp_path, authors=[written, "desk@news.example"]))
    assert node["author"] == [{"@type": "Person", "name": "Ana O'Neil"}]


@pytest.mark.parametrize(
    ("structured_data", "names"), [(False, ["fresh", "asks"]), (True, ["fresh", "asks", "old"])]
)
def test_the_archives_pages_are_read_only_if_they_need_a_tag(tmp_path, monkeypatch, structured_data, names):
    rules = {"asks": [("googlebot-news", "noindex")], "old": [], "fresh": []}
    dates = {"asks": date(2020, 1, 1), "old": date(2020, 1, 1), "fresh": NOW}
    articles = [
        Article(name, "A", dates[name], page=put(tmp_path / name, PAGE), robots=rules[name]) for name in rules
    ]
    options = Options(structured_data=structured_data, keep_expired="never")
    opened, real_open = [], open

    def watched_open(path, *rest, **more):
        opened.append(os.path.basename(path))
        return real_open(path, *rest, **more)

    monkeypatch.setattr("builtins.open", watched_open)
    write(plan(articles, Site(URL, "Gazette", "en", folder=tmp_path), options, now=NOW))
    read = [name for name in opened if name in rules]
    assert (list(dict.fromkeys(read)) if structured_data else read) == names
