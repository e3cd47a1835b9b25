import shutil
import ssl
import subprocess
import sys
import threading

import pytest
from servers import serving

from news_sitemap.net.client import MAX_FAILURES_IN_A_ROW, Client, NoAnswer

SECRET = {"Authorization": "Bearer hunter2"}


@pytest.fixture
def server(tmp_path):
    (tmp_path / "file").write_bytes(b"0123456789")
    with serving(tmp_path) as server:
        yield server


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("time.sleep", taken.append)
    return taken


def cut_short(handler):
    handler.start(200, {"Content-Length": 1000})


@pytest.mark.parametrize("method", ["PUT", "POST"])
def test_a_request_carries_its_headers_and_body_and_any_status_is_an_answer(server, method):
    def echo(handler):
        handler.start(403)
        handler.wfile.write(f"{handler.command} {handler.headers['Authorization']} ".encode() + handler.body)

    server.answers["/"] = echo
    response = Client().request(method, server.url, headers=SECRET, body=b"{}")
    assert (response.status, response.body.decode()) == (403, f"{method} Bearer hunter2 {{}}")
    assert response.summary == f"{server.url} answered HTTP 403 Forbidden"


def test_only_get_follows_a_redirect(server):
    server.answers["/"] = (307, {"Location": "/file"})
    assert Client().request("GET", server.url, headers=SECRET).status == 307
    assert len(server.asked) == 1
    assert Client().get(server.url, 100).url == server.url + "file"


@pytest.mark.parametrize("token", ["hunter2\n", "hunter2…", "hunter2"], ids=["line break", "dots", "echoed"])
def test_a_header_never_reaches_a_message(server, token):
    server.answers["/"] = lambda handler: handler.wfile.write(handler.headers["Authorization"].encode())
    with pytest.raises(NoAnswer) as caught:
        Client().request("GET", server.url, headers={"Authorization": token})
    assert "hunter2" not in str(caught.value)


def test_a_long_body_is_cut_one_byte_past_the_limit(server):
    assert [Client().get(server.url + "file", most).body for most in (3, 10)] == [b"0123", b"0123456789"]


def test_a_body_that_breaks_off_is_asked_for_again(server):
    server.answers["/file"] = [cut_short, cut_short]
    assert Client().get(server.url + "file", 100).body == b"0123456789"


def test_a_damaged_error_page_does_not_hide_its_status(server):
    server.answers["/"] = (404, {"Content-Length": 1000})
    assert Client().get(server.url, 100).status == 404


def test_a_short_retry_after_is_waited_for(server, pauses):
    server.answers["/file"] = [(429, {"Retry-After": "2"}), (503, {"Retry-After": "5"})]
    assert Client().get(server.url + "file", 100).status == 200
    assert pauses == [2, 5]


@pytest.mark.parametrize("wait", ["6", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_after_a_long_retry_after_nothing_is_asked_again(server, pauses, wait):
    server.answers["/file"] = [(429, {"Retry-After": wait})]
    assert (Client().get(server.url + "file", 100).status, pauses) == (429, [])


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("openssl"), reason="it adds a certificate in OpenSSL's way"
)
def test_https_needs_a_certificate_that_the_system_trusts(server, tmp_path, monkeypatch):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{request} -keyout key -out certificate".split(), cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    url = server.url.replace("http:", "https:") + "file"
    with pytest.raises(NoAnswer, match="certificate"):
        Client().get(url, 100)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
    assert Client().get(url, 100).body == b"0123456789"


def test_stalled_bodies_count_among_the_failures_in_a_row(server):
    done = threading.Event()

    def stall(handler):
        cut_short(handler)
        done.wait(5)

    server.answers["/"] = stall
    client = Client(timeout=0.02)
    for cause in ["timed out"] * MAX_FAILURES_IN_A_ROW + ["failures in a row"]:
        with pytest.raises(NoAnswer, match=cause):
            client.get(server.url, 100)
    done.set()
