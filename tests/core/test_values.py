"""Languages, headlines, names, URLs and terminal text."""

from itertools import product
from string import ascii_lowercase

import pytest
from langcodes import Language

from news_sitemap.values.errors import BadValue
from news_sitemap.values.headlines import headline, publication_name, title_text
from news_sitemap.values.languages import TWO_LETTER, language_code
from news_sitemap.values.text import printable
from news_sitemap.values.urls import absolute_url, same_page, site_root


@pytest.mark.parametrize(
    ("code", "tags"),
    {
        "pt": ["pt", "PT-br", "pt_BR.UTF-8", "por", "'pt'"],
        "de": ["ger", "de-CH-1996"],
        "no": [False],
        "he": ["iw"],
        "sr": ["sh", "sr@latin"],
        "fil": ["fil"],
        "zh-cn": ["zh", "zh-CN", "zh-SG", "zh-Hans-TW", "cmn"],
        "zh-tw": ["zh-TW", "zh-HK", "zh_Hant_CN"],
    }.items(),
)
def test_language_codes(code, tags):
    assert [language_code(tag) for tag in tags] == [code] * len(tags)


@pytest.mark.parametrize(
    ("tag", "fix"),
    [
        ("jp", "'ja'"),
        ("cn", "'zh-cn'"),
        ("English", "write an ISO 639 code"),
        ("und", "ISO"),
        ("xx", "ISO"),
        ("en, pt", "ISO"),
        (["en"], "one code"),
    ],
)
def test_a_non_language_is_refused_with_the_likely_code(tag, fix):
    with pytest.raises(BadValue, match=fix):
        language_code(tag)


def test_the_shortcut_agrees_with_langcodes():
    tags = map("".join, product(ascii_lowercase, repeat=2))
    valid = {tag for tag in tags if Language.get(tag, normalize=False).is_valid()}
    assert valid - {"zh", "in", "iw", "ji", "jw", "mo", "sh"} == TWO_LETTER


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Fish &amp; chips", "Fish & chips"),
        ("Write &amp;amp; for &lt;b&gt;", "Write &amp; for <b>"),
        ("a < b and c > d", "a < b and c > d"),
        ("Why x<y matters", "Why x<y matters"),
        ('<span class="caps">BBC</span>&nbsp;says<br>no', "BBC says no"),
        ("Fer\x00ry\x0b ba&shy;ck &#8;", "Ferry back"),
        ('Rain<sup><a href="#fn:1">1</a></sup><a href="#rain">#</a><script>x</script>', "Rain"),
        ('<a href="#rain">Rain</a> <img class="twemoji" alt="☔">', "Rain ☔"),
        (["Two", "lines"], "Two lines"),
        ('<div>Town</div><div>Rain<span class="sr-only">Link</span></div>', "Town Rain"),
        (1984, "1984"),
        ("Ferry back | GAZETTE", "Ferry back"),
        ("Paper of the year: Gazette", "Paper of the year: Gazette"),
        ('Rain <a href="/a.html#h">¶</a>', "Rain"),
        ("Ferry back — Gazette", "Ferry back"),
        ("渡轮复航｜Gazette", "渡轮复航"),
        ("Ten years of the Gazette", "Ten years of the Gazette"),
        ("Mayor turns anti-Gazette", "Mayor turns anti-Gazette"),
        ("Gazette", "Gazette"),
    ],
)
def test_headlines(title, text):
    assert headline(title_text(title), ["Gazette"]) == text


@pytest.mark.parametrize("title", ["", "<img src=a>", "x" * 2001, {"a": 1}])
def test_what_is_no_headline(title):
    with pytest.raises(BadValue):
        headline(title_text(title), [])


@pytest.mark.parametrize(
    "name", ["The Times (UK)", "The (new (and free)) Times", "The Times（訂閱）", "The Times)"]
)
def test_a_name_loses_its_parentheses(name):
    assert publication_name(name) == "The Times"


@pytest.mark.parametrize(
    ("setting", "root"),
    [
        ("https://A.example", "https://a.example/"),
        (" https://me:secret@a.example:443/é x// ", "https://a.example/%C3%A9%20x/"),
        ("http://notícias.example:8000/%C3%A9/100%", "http://xn--notcias-9ya.example:8000/%C3%A9/100%25/"),
        ("https://Straße.example", "https://xn--strae-oqa.example/"),
        ("https://ΟΔΟΣ.example", "https://xn--pxavbq.example/"),
        ("https://ｎｅｗｓ。☃.example", "https://news.xn--n3h.example/"),
        *(
            (bad, None)
            for bad in ("", None, "//a.example", "/news", "a.example", "https://", "https://a b/", "http://[")
        ),
    ],
)
def test_site_urls(setting, root):
    assert site_root(setting) == root


@pytest.mark.parametrize(
    ("page", "link", "same"),
    [
        ("é/", "http://a.example/%c3%a9", True),
        ("é/", "index.html#top", True),
        ("b.html", "/b", True),
        ("b.html", "/b/", False),
        ("b/", "/B/", False),
        ("b/", "?page=2", False),
        ("b/", "https://www.a.example/b/", False),
    ],
)
def test_spellings_of_a_page(page, link, same):
    url = absolute_url(page, "https://a.example/")
    assert same_page(absolute_url(link, url), url) is same


def test_terminal_text_stays_text():
    shown = printable("é\x1b[2J\n::error::x ##[group] std::vector \udcff", "ascii")
    assert shown == r"\xe9\x1b[2J\n:\:error::x #\#[group] std::vector \udcff"
