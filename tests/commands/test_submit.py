"""`news-sitemap submit`. The site and both engines are stand-ins on loopback."""

import threading
from urllib.parse import urlsplit

import pytest
from engines import KEY, TOKEN, standing_in
from helpers import command, index_xml, put, sitemap_xml, url_xml
from servers import serving

from news_sitemap.deploy.submit import choose_property
from news_sitemap.net import client
from news_sitemap.net.client import is_safe_for_a_token


class Site:
    """A live site under /paper/, with two stories, a plain URL and its IndexNow key."""

    def __init__(self, folder, url, engines):
        self.folder, self.url, self.engines = folder, url, engines
        self.sitemap = url + "news-sitemap.xml"
        engines.properties[url] = "siteOwner"
        put(folder / f"{KEY}.txt", KEY)
        put(folder / "news-sitemap.xml", self.xml("a", "b", more=f"<url><loc>{url}plain</loc></url>"))

    def xml(self, *names, more=""):
        return sitemap_xml(*(url_xml(self.url + name) for name in names), more)

    def submit(self, *flags, token="", key=""):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SEARCH_CONSOLE_TOKEN", token)
            patch.setenv("INDEXNOW_KEY", key)
            outcome = command("submit", self.sitemap, *flags, *self.engines.flags)
        assert TOKEN[:12] not in outcome.log
        return outcome

    @property
    def sent(self):
        return [[url.removeprefix(self.url) for url in message["urlList"]] for message in self.engines.sent]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)  # The client's own tests cover its pauses.
    with serving(tmp_path) as server, standing_in(tmp_path) as engines:
        yield Site(tmp_path / "paper", server.url + "paper/", engines)


def one_error(outcome):
    [line] = [line for line in outcome.log.splitlines() if line.startswith("ERROR")]
    assert "Fix: " in line
    return line


@pytest.mark.parametrize("blank", ["", " \n"], ids=["empty", "white space"])
def test_with_neither_variable_it_cannot_run(site, blank):
    outcome = site.submit(token=blank, key=blank)
    assert (outcome.status, site.engines.requests) == (2, [])
    assert "SEARCH_CONSOLE_TOKEN, INDEXNOW_KEY" in one_error(outcome)


def test_the_sitemap_must_be_a_url(site):
    site.sitemap = "public/news-sitemap.xml"
    outcome = site.submit(token=TOKEN)
    assert (outcome.status, "full address" in outcome.log, site.engines.requests) == (2, True, [])


def test_the_sitemap_is_submitted_once(site):
    first, second = site.submit(token=TOKEN + "\r\n"), site.submit(token=TOKEN)
    assert (first.status, second.status, site.engines.submissions) == (0, 0, [(site.url, site.sitemap)])
    assert "Submitted" in first.log
    assert "has not read it yet" in second.log


@pytest.mark.parametrize("folder", ["", "jornal d'hoje/~é+1/"], ids=["plain", "needs escapes"])
def test_our_requests_are_those_that_googles_own_client_builds(site, folder):
    from googleapiclient.discovery import build
    from googleapiclient.http import HttpMockSequence

    site.sitemap = f"{site.url}{folder}news-sitemap.xml"
    site.submit(token=TOKEN)
    [(_, sitemap)] = site.engines.submissions
    # The requests are only built, from the discovery document in the package. None is sent.
    google = build("searchconsole", "v1", http=HttpMockSequence([]), static_discovery=True)
    names = {"siteUrl": site.url, "feedpath": sitemap}
    theirs = [google.sites().list(), google.sitemaps().get(**names), google.sitemaps().submit(**names)]
    assert [(each.method, each.path, each.body) for each in site.engines.requests] == [
        (each.method, urlsplit(each.uri).path, each.body or b"") for each in theirs
    ]
    assert site.engines.requests[-1].headers["Content-Length"] == "0"
    assert f"https://{urlsplit(theirs[0].uri).netloc}/" in command("submit", "--help").log


@pytest.mark.parametrize(("errors", "status"), [("0", 0), (None, 0), ("2", 1)])
def test_it_shows_what_google_did(site, errors, status):
    known = {"lastDownloaded": "2026-06-15T11:05:00.000Z", "errors": errors, "warnings": "3"}
    site.engines.sitemaps[site.sitemap] = known
    outcome = site.submit(token=TOKEN)
    assert (outcome.status, site.engines.submissions) == (status, [])
    assert f"2026-06-15T11:05:00.000Z. Errors: {errors or 0}. Warnings: 3." in outcome.log


@pytest.mark.parametrize(
    ("submitted", "read", "errors", "is_submitted_again"),
    [
        pytest.param("2026-01-01T08:00:00.000Z", "2026-06-09T08:00:00.000Z", "0", False, id="healthy"),
        pytest.param("2026-01-01T08:00:00.000Z", "2026-06-15T08:00:00.000Z", "1", True, id="errors"),
        pytest.param("2026-01-01T08:00:00.000Z", "2026-06-08T08:00:00.000Z", "0", True, id="unread"),
        pytest.param("2026-06-08T08:00:00Z", None, "0", True, id="never read"),
        pytest.param("2026-06-09T08:00:00", None, "0", False, id="not read yet"),
        pytest.param("2026-06-14T13:00:00Z", "2026-01-01T08:00:00Z", "1", False, id="just submitted"),
        pytest.param(None, "2026-01-01T08:00:00Z", "1", False, id="no submission"),
        pytest.param("lately", "2026-01-01T08:00:00Z", "1", False, id="not a date"),
    ],
)
def test_a_sitemap_that_google_has_given_up_on(site, submitted, read, errors, is_submitted_again):
    site.engines.sitemaps[site.sitemap] = {
        "lastSubmitted": submitted,
        "lastDownloaded": read,
        "errors": errors,
    }
    outcome = site.submit(token=TOKEN)
    assert len(site.engines.submissions) == ("Submitted it again" in outcome.log) == is_submitted_again
    assert outcome.status == int(errors)


@pytest.mark.parametrize(
    ("best", "other", "level"),
    [
        pytest.param(
            "https://www.xn--grostadt-sya.example/a/",
            "https://www.großstadt.example/",
            "siteOwner",
            id="narrowest",
        ),
        pytest.param(
            "https://www.großstadt.example/",
            "sc-domain:www.xn--grostadt-sya.example",
            "siteOwner",
            id="prefix",
        ),
        pytest.param(
            "sc-domain:Großstadt.example", "https://www.großstadt.example/a/", "siteFullUser", id="owner"
        ),
        pytest.param(
            "sc-domain:großstadt.example",
            "https://www.großstadt.example/",
            "SITE_UNVERIFIED_USER",
            id="verified",
        ),
    ],
)
def test_the_best_of_two_properties(best, other, level):
    entries = [
        {"siteUrl": other, "permissionLevel": level},
        {"siteUrl": best, "permissionLevel": "SITE_OWNER"},
    ]
    for order in (entries, entries[::-1]):
        assert choose_property("https://www.xn--grostadt-sya.example/a/news-sitemap.xml", order) == best


def test_with_no_covering_property_it_lists_those_that_the_account_has(site):
    near_misses = [
        site.url.replace("http:", "https:"),
        site.url[:-2],
        site.url + "sport/",
        "sc-domain:27.0.0.1",
    ]
    site.engines.properties = dict.fromkeys(near_misses, "siteOwner")
    outcome = site.submit(token=TOKEN)
    assert (outcome.status, site.engines.submissions) == (1, [])
    assert ", ".join(near_misses) in one_error(outcome)


@pytest.mark.parametrize(
    ("call", "fault", "words"),
    [
        pytest.param("list", (401, ""), "new access token", id="401"),
        pytest.param("PUT", (403, {"error": {"message": "The API\nis off"}}), "(The API is off)", id="403"),
        pytest.param("GET", (429, ""), "less often", id="429"),
        pytest.param("GET", (503, "<html>"), "try again later", id="503"),
        pytest.param("list", (404, ""), "--search-console-url", id="404"),
        pytest.param("list", (200, "<html>"), "not a JSON object", id="not JSON"),
        pytest.param("GET", (200, "[]"), "not a JSON object", id="a list"),
        pytest.param("GET", (200, "[" * 100_000), "not a JSON object", id="deep JSON"),
        pytest.param("list", (200, {}), "has: none", id="no properties"),
        pytest.param("list", (200, {"siteEntry": [1, {"siteUrl": None}]}), "has: none", id="other shapes"),
        pytest.param("list", (302, "", {"Location": "/elsewhere"}), "HTTP 302", id="redirect"),
        pytest.param(
            "list", (401, {"error": {"message": "x" * 285 + TOKEN}}), "***", id="token in the error"
        ),
        pytest.param("list", (200, {"siteEntry": [{"siteUrl": TOKEN}]}), "***", id="token in a field"),
    ],
)
def test_googles_refusal_is_one_line_and_indexnow_is_still_told(site, call, fault, words):
    site.engines.faults[call] = fault
    outcome = site.submit(token=TOKEN, key=KEY)
    assert (outcome.status, site.sent) == (1, [["a", "b"]])
    assert words in one_error(outcome)
    assert [each.path for each in site.engines.requests if "Authorization" in each.headers] == [
        each.path for each in site.engines.requests if each.path.startswith("/webmasters/")
    ]


def test_a_time_out_is_one_line(site, monkeypatch):
    monkeypatch.setattr("news_sitemap.net.client.API_TIMEOUT", 0.05)
    finished = threading.Event()
    site.engines.faults["list"] = lambda: (finished.wait(30), (200, {}))[1]
    outcome = site.submit(token=TOKEN)
    finished.set()
    assert (outcome.status, "timed out" in one_error(outcome)) == (2, True)


def test_a_token_with_a_line_break_is_not_sent_or_shown(site):
    outcome = site.submit(token=f"{TOKEN}\n{TOKEN}")
    assert (outcome.status, site.engines.requests) == (2, [])
    assert "SEARCH_CONSOLE_TOKEN" in one_error(outcome)


def test_plain_http_is_safe_for_a_token_only_on_loopback():
    urls = ["https://api.example/", "http://127.0.0.1:8000/", "http://api.example/"]
    assert [is_safe_for_a_token(url) for url in urls] == [True, True, False]


def test_indexnows_message(site):
    put(site.folder / f"{KEY}.txt", f"\ufeff{KEY}\r\n")
    assert site.submit(key=KEY).status == 0
    assert site.engines.requests[0].headers["Content-Type"] == "application/json; charset=utf-8"
    assert site.engines.sent == [
        {
            "host": urlsplit(site.url).netloc,
            "key": KEY,
            "keyLocation": f"{site.url}{KEY}.txt",
            "urlList": [site.url + "a", site.url + "b"],
        }
    ]


@pytest.mark.parametrize(
    ("before", "sent"),
    [
        pytest.param(["a", "expired"], [["b"]], id="one is new"),
        pytest.param(["b", "a"], [], id="none is new"),
        pytest.param("<html>Not found", [["a", "b"]], id="an error page"),
        pytest.param("", [["a", "b"]], id="an empty file"),
        pytest.param(None, [["a", "b"]], id="no file"),
    ],
)
def test_only_new_stories_are_sent(site, tmp_path, before, sent):
    if before is not None:
        put(tmp_path / "before.xml", site.xml(*before) if isinstance(before, list) else before)
    assert (site.submit("--previous", tmp_path / "before.xml", key=KEY).status, site.sent) == (0, sent)


def test_an_index_is_followed_and_a_long_list_is_sent_in_pieces(site, monkeypatch):
    monkeypatch.setattr("news_sitemap.deploy.submit.URLS_IN_A_REQUEST", 2)
    put(site.folder / "news-sitemap.xml", index_xml(site.url + "1.xml", site.url + "2.xml"))
    put(site.folder / "1.xml", site.xml("a", "b"))
    put(site.folder / "2.xml", site.xml("b", "c"))
    assert (site.submit(key=KEY).status, site.sent) == (0, [["a", "b"], ["c"]])


@pytest.mark.parametrize(
    ("key", "file", "words"),
    [
        pytest.param("another-key", None, "another-key.txt answered HTTP 404", id="no key file"),
        pytest.param(KEY, f"{KEY}.txt", "does not hold the key", id="wrong key file"),
        pytest.param("../" + KEY, None, "8 to 128 letters", id="not a key"),
        pytest.param(KEY, "news-sitemap.xml", "news-sitemap.xml", id="not a sitemap"),
    ],
)
def test_indexnow_is_not_called_until_the_site_is_ready_but_google_is(site, key, file, words):
    if file:
        put(site.folder / file, "<html>Home")
    outcome = site.submit(token=TOKEN, key=key)
    assert (outcome.status, site.sent, len(site.engines.submissions)) == (2, [], 1)
    assert words in one_error(outcome)


@pytest.mark.parametrize("status", [301, 400, 403, 422, 429, 500])
def test_indexnows_refusal_is_one_line(site, status):
    site.engines.faults["indexnow"] = (status, "")
    outcome = site.submit(key=KEY)
    assert (outcome.status, f"HTTP {status}" in one_error(outcome)) == (1, True)


@pytest.mark.parametrize(("code", "status"), [("SiteVerificationNotCompleted", 0), ("InvalidKey", 1)])
def test_indexnows_own_reason_is_shown(site, code, status):
    site.engines.faults["indexnow"] = (403, {"errorCode": code})
    outcome = site.submit(key=KEY)
    assert (outcome.status, code in outcome.log, "Sent" in outcome.log) == (status, True, False)


@pytest.mark.parametrize(("call", "secret"), [("indexnow", {"key": KEY}), ("list", {"token": TOKEN})])
def test_an_engine_that_asks_for_a_long_wait_is_not_asked_again(site, monkeypatch, call, secret):
    monkeypatch.setattr(client, "RETRIES", 2)
    site.engines.faults[call] = (429, "", {"Retry-After": "600"})
    outcome = site.submit(**secret)
    assert (outcome.status, len(site.engines.requests)) == (1, 1)
    assert "600 seconds" in one_error(outcome)


def test_a_site_that_limits_requests_is_not_called_undeployed(site):
    with serving(site.folder) as server:
        site.sitemap = server.url + "news-sitemap.xml"
        server.answers["/news-sitemap.xml"] = (429, {"Retry-After": "60"})
        outcome = site.submit(key=KEY)
    assert (outcome.status, "try again later" in one_error(outcome)) == (1, True)
