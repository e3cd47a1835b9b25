"""The one HTTP client. Every wait, retry, redirect and body has a limit."""

import http.client
import json
import ssl
import sys
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from io import BytesIO
from typing import Any, NamedTuple

import truststore
import urllib3
from urllib3 import exceptions

from ..values.text import clean
from ..values.urls import absolute_url, host_of, is_loopback

API_TIMEOUT = 20  # GitHub gives a request ten seconds before it answers with an error of its own.
CONNECTIONS = 4
MAX_REDIRECTS = 5
RETRIES = 2
MAX_RETRY_AFTER = 5
MAX_FAILURES_IN_A_ROW = 12
# A body may take this many time-outs in all, so that a server that sends it very slowly cannot hold us.
_BODY_TIMEOUTS = 6
_TRY_AGAIN = (429, 500, 502, 503, 504)
_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_ERROR_BYTES = _READ_SIZE = 2**16


class NoAnswer(Exception):
    """A request got no usable answer. The message gives the URL and the cause, and never a header's value."""


class _TooSlow(exceptions.TimeoutError):
    """A body used up all its time, so it is not asked for again."""


class Response(NamedTuple):
    url: str  # The URL that answered, which is the last one if there were redirects.
    status: int
    headers: urllib3.HTTPHeaderDict
    body: bytes  # A body that is longer than the request's `max_bytes` is cut one byte past it.

    @property
    def summary(self) -> str:
        """For example "https://news.example/a/ answered HTTP 404 Not Found"."""
        return f"{self.url} answered HTTP {self.status} {http.client.responses.get(self.status, '')}".strip()

    def json_object(self) -> dict[str, Any] | None:
        """The body as a JSON object, or None if it is anything else."""
        try:
            value = json.loads(self.body)
        except (ValueError, RecursionError):
            return None
        return value if isinstance(value, dict) else None

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks us to wait, or 0."""
        parser = urllib3.Retry(retry_after_max=sys.maxsize)
        try:
            return parser.parse_retry_after(self.headers.get("Retry-After", "0"))
        except (exceptions.InvalidHeader, ValueError, OverflowError):
            return 0


def in_parentheses(message: object, token: str = "") -> str:
    """A server's own message, fit to be shown after its status. It is empty if the server gave none."""
    if not message:
        return ""
    text = clean(str(message))
    # The token is hidden before the text is cut, or a part of it could be left.
    return f" ({(text.replace(token, '***') if token else text)[:300]})"


def is_safe_for_a_token(url: str) -> bool:
    return url.startswith("https:") or is_loopback(host_of(url))


class Client:
    """Any status is an answer, and is returned. Only the lack of an answer raises `NoAnswer`.

    A network error, a body that breaks off, a 429 and most 5xx are tried again, whatever the method.
    That is never sooner than `Retry-After` says, so an answer that asks for a long wait is the last one.
    Several threads may share one client.
    """

    def __init__(self, timeout: float = 10) -> None:
        self._timeout = timeout
        self._failures = 0
        self._headers = {"User-Agent": f"news-sitemap/{version('news-sitemap')}", "Accept-Encoding": "gzip"}
        # The system's own certificates are used, because a new Python on macOS comes with none.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._pool = urllib3.PoolManager(
            maxsize=CONNECTIONS, timeout=timeout, retries=False, ssl_context=context
        )

    def get(self, url: str, max_bytes: int, follow: Callable[[str], str] = str) -> Response:
        """Fetches a public file, and follows redirects. It takes no headers, so none can go astray.

        `follow` is given each redirect's URL. It returns the URL to ask for, or raises to stop there.
        """
        for _ in range(MAX_REDIRECTS + 1):
            response = self.request("GET", url, max_bytes=max_bytes)
            location = response.headers.get("Location")
            if response.status not in _REDIRECTS or not location:
                return response
            # A header's bytes arrive as Latin-1, but browsers read this one as UTF-8.
            target = absolute_url(location.encode("latin-1").decode(errors="surrogateescape"), url)
            if not target:
                raise NoAnswer(f"{url} redirects to something that is not a web address")
            url = follow(target)
        raise NoAnswer(f"{url} redirects more than {MAX_REDIRECTS} times")

    def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        max_bytes: int = 2**20,
        retries: int = RETRIES,
    ) -> Response:
        """Sends a request to this URL only. A redirect is returned like any other answer.

        Set `retries` to 0 for a request that would take effect twice if it arrived twice.
        """
        for name, value in (headers or {}).items():
            # The standard library would refuse it too, but with the value in its message.
            if not (value.isascii() and value.isprintable()):
                raise NoAnswer(f"the {name} header for {url} holds a character that HTTP does not allow")
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            raise NoAnswer(f"{url} was not asked for, after {MAX_FAILURES_IN_A_ROW} failures in a row")
        attempt = 0
        while True:
            pause, is_last = attempt / 2, attempt == retries
            try:
                response = self._send(method, url, {**self._headers, **(headers or {})}, body, max_bytes)
            except exceptions.HTTPError as error:
                if is_last or isinstance(error, _TooSlow):
                    self._failures += 1
                    raise NoAnswer(self._cause(url, error)) from None
            else:
                if is_last or response.status not in _TRY_AGAIN or response.retry_after > MAX_RETRY_AFTER:
                    self._failures = self._failures + 1 if response.status in _TRY_AGAIN else 0
                    return response
                pause = response.retry_after or pause
            time.sleep(pause)
            attempt += 1

    def _send(
        self, method: str, url: str, headers: dict[str, str], body: bytes | None, max_bytes: int
    ) -> Response:
        raw = self._pool.request(
            method, url, headers=headers, body=body, redirect=False, preload_content=False
        )
        is_success = raw.status < 300
        try:
            data = self._read(raw, max_bytes if is_success else min(max_bytes, _MAX_ERROR_BYTES))
        except exceptions.HTTPError:
            if is_success:
                raise
            data = b""  # The status says enough, even if the error page is damaged.
        finally:
            # What is left of a body could be endless, so it is not drained.
            raw.close()
            raw.release_conn()
        return Response(url, raw.status, raw.headers, data)

    def _read(self, raw: urllib3.BaseHTTPResponse, max_bytes: int) -> bytes:
        deadline = time.monotonic() + self._timeout * _BODY_TIMEOUTS
        data = BytesIO()
        while (room := max_bytes + 1 - data.tell()) > 0 and (
            chunk := raw.read1(min(room, _READ_SIZE), decode_content=True)
        ):
            if time.monotonic() > deadline:
                raise _TooSlow
            data.write(chunk)
        return data.getvalue()

    def _cause(self, url: str, error: exceptions.HTTPError) -> str:
        """It quotes nothing that the server sent, since a server may repeat a request's headers."""
        if isinstance(error, exceptions.NewConnectionError | exceptions.SSLError):
            return f"cannot connect to {url}: {error.__cause__ or error}"
        if isinstance(error, exceptions.TimeoutError):
            return f"{url} timed out (the limit is {self._timeout:g} s)"
        if isinstance(error, exceptions.LocationValueError):
            return f"{url} is not a valid URL"
        return f"the answer from {url} broke off, or is damaged"
