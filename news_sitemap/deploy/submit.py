"""Tells search engines about a sitemap that is live: Google's Search Console, and IndexNow."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote, urlsplit

from ..check.readers.discovery import read_news_urls
from ..check.readers.site_reader import Unreadable
from ..net.client import Client, Response, in_parentheses
from ..values.errors import NewsSitemapError
from ..values.text import some_of
from ..values.urls import absolute_url, folder_of, host_of


class Refused(Exception):
    """The engine answered, but not with a yes. The message is one line, with the cause and the fix."""


def _usual_fix(response: Response, flag: str) -> str:
    """The fix for a status that means the same for every engine."""
    if response.retry_after:
        return f"try again in {response.retry_after:,.0f} seconds or more, as the server's Retry-After asks."
    if response.status == 429:
        return "send requests less often, and try again later."
    if response.status >= 500:
        return "try again later, because the fault is at the service."
    return f"check that {flag} is the service's own address, and that no proxy answers in its place."


_MAX_PROPERTIES_NAMED = 20
_GOOGLE_FIXES = {
    401: "get a new access token for SEARCH_CONSOLE_TOKEN. A token lasts for an hour.",
    403: "add the token's account to the property as an owner, enable the Search Console API in its Google "
    "Cloud project, and give the token the scope https://www.googleapis.com/auth/webmasters.",
}


class SearchConsole:
    """Submits a sitemap that Google does not know or has given up on, and reports what Google did with it."""

    def __init__(self, client: Client, address: str, token: str, now: datetime) -> None:
        self._client, self._token, self._now = client, token, now
        self._sites = f"{address.rstrip('/')}/webmasters/v3/sites"

    def submit(self, sitemap: str) -> Iterator[str]:
        """Yields lines for the user. Raises `Refused` if Google refuses, or has found errors."""
        if not re.fullmatch(r"[!-~]+", self._token):
            raise NewsSitemapError(
                "SEARCH_CONSOLE_TOKEN holds a space, a line break or another character that no token has. "
                "Fix: set it to the access token alone, and not to a key file."
            )
        site = choose_property(sitemap, self._json(self._ask("GET", self._sites)).get("siteEntry"))
        url = f"{self._sites}/{quote(site, safe='')}/sitemaps/{quote(sitemap, safe='')}"
        answer = self._ask("GET", url)
        if answer.status == 404:
            self._require_success(self._ask("PUT", url))
            yield f"Submitted {sitemap} to the property {site}. Google has not read it yet."
            return
        known = self._json(answer)
        errors, warnings = (str(known.get(name) or 0) for name in ("errors", "warnings"))
        yield f"The property {site} already has {sitemap}."
        read = known.get("lastDownloaded")
        when = f"Google last read it at {read}." if read else "Google has not read it yet."
        yield f"{when} Errors: {errors}. Warnings: {warnings}."
        if self._needs_reviving(known, has_errors=errors != "0"):
            self._require_success(self._ask("PUT", url))
            yield "Submitted it again, because Google found errors or has not read it for a week."
        if errors != "0":
            raise Refused(
                "Google found errors in the sitemap, but its API does not say which. Fix: open the Sitemaps "
                f"report in Search Console, or run `news-sitemap check {sitemap} --pages`."
            )

    def _needs_reviving(self, known: dict[str, Any], *, has_errors: bool) -> bool:
        """Google asks sites not to submit a sitemap again and again, but stops reading one that failed."""
        submitted = _time_from_google(known.get("lastSubmitted"))
        if not submitted or self._now - submitted < timedelta(days=1):
            return False
        read = _time_from_google(known.get("lastDownloaded")) or submitted
        return has_errors or self._now - read >= timedelta(weeks=1)

    def _ask(self, method: str, url: str) -> Response:
        return self._client.request(method, url, headers={"Authorization": f"Bearer {self._token}"})

    def _json(self, response: Response) -> dict[str, Any]:
        self._require_success(response)
        if (value := response.json_object()) is None:
            fix = _usual_fix(response, "--search-console-url")
            raise Refused(f"The answer from {response.url} is not a JSON object. Fix: {fix}")
        return value

    def _require_success(self, response: Response) -> None:
        if 200 <= response.status < 300:
            return
        match response.json_object():
            case {"error": {"message": str(message)}}:
                reason = in_parentheses(message, self._token)
            case _:
                reason = ""
        fix = _GOOGLE_FIXES.get(response.status) or _usual_fix(response, "--search-console-url")
        raise Refused(f"{response.summary}{reason}. Fix: {fix}")


def choose_property(sitemap: str, entries: object) -> str:
    """Of the properties that cover the sitemap, the narrowest of those where the account has most rights."""
    levels: dict[str, str] = {
        entry["siteUrl"]: str(entry.get("permissionLevel")).lower()
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict) and isinstance(entry.get("siteUrl"), str)
    }

    def rank(site: str) -> tuple[bool, ...]:
        # Google's reference spells a level SITE_OWNER, and its answers spell it siteOwner.
        level = levels[site]
        is_prefix = not site.startswith("sc-domain:")  # It is narrower than any domain.
        return "owner" in level, "full" in level, "unverified" not in level, is_prefix

    if covering := [site for site in levels if _covers(site, sitemap)]:
        return max(covering, key=lambda site: (rank(site), len(site)))
    names = some_of(list(levels), _MAX_PROPERTIES_NAMED) or "none"
    raise Refused(
        f"No property covers {sitemap}. The account has: {names}. "
        "Fix: in Search Console, add the site as a property, and add the token's account to it as an owner."
    )


def _covers(site: str, url: str) -> bool:
    """A domain property covers every scheme and subdomain. Any other property is the start of its URLs."""
    if site.startswith("sc-domain:"):
        domain = urlsplit(absolute_url(site.replace("sc-domain:", "https://", 1)) or "").hostname
        return f".{urlsplit(url).hostname}".endswith(f".{domain}")
    prefix = absolute_url(site)
    return prefix is not None and url.startswith(prefix.rstrip("/") + "/")


def _time_from_google(value: object) -> datetime | None:
    try:
        instant = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return instant.replace(tzinfo=instant.tzinfo or UTC)


URLS_IN_A_REQUEST = 10_000
_INDEXNOW_FIXES = {
    400: "run `news-sitemap check` on the sitemap, because the service could not read the list of URLs.",
    403: "check that the key file is public and holds only the key, and that robots may fetch it.",
    422: "list only URLs of the sitemap's own host and folder. `news-sitemap check` finds the others.",
}


class IndexNow:
    """Tells Bing and other search engines, but not Google, which stories are new."""

    def __init__(self, client: Client, address: str, key: str, previous: str | None) -> None:
        """`previous` is the file of the sitemap as it was before the deployment."""
        self._client, self._address, self._key, self._previous = client, address, key, previous

    def submit(self, sitemap: str) -> Iterator[str]:
        """Yields lines for the user. Raises `Refused` if the service refuses."""
        key_location = self._live_key_file(sitemap)
        try:
            listed = read_news_urls(sitemap)
        except NewsSitemapError as error:
            if isinstance(error, Unreadable) and error.status == 429:
                raise Refused(f"{error}. Fix: try again later.") from None
            fix = "deploy the sitemap first, and run `news-sitemap check` on its address."
            raise NewsSitemapError(f"{error}. Fix: {fix}") from None
        try:
            known = set(read_news_urls(self._previous) if self._previous else ())
        except NewsSitemapError:
            known = set()
            yield f"{self._previous} cannot be read as a sitemap, so every story counts as new."
        new = [url for url in listed if url not in known]
        if not new:
            yield "No story is new, so nothing was sent."
        for start in range(0, len(new), URLS_IN_A_REQUEST):
            yield self._send(new[start : start + URLS_IN_A_REQUEST], key_location)

    def _live_key_file(self, sitemap: str) -> str:
        """The service accepts a request before it reads the key, so a missing file would fail unseen."""
        if not re.fullmatch(r"[A-Za-z0-9-]{8,128}", self._key):
            raise NewsSitemapError(
                "INDEXNOW_KEY must be 8 to 128 letters, digits and dashes. "
                "Fix: make a key with `openssl rand -hex 16`."
            )
        url = f"{folder_of(sitemap)}{self._key}.txt"
        response = self._client.get(url, max_bytes=1024)
        if response.status == 200 and response.body.decode("utf-8-sig", "replace").strip() == self._key:
            return url
        if response.status == 429:
            raise Refused(f"{response.summary}. Fix: {_usual_fix(response, 'SITEMAP_URL')}")
        cause = f"{url} does not hold the key" if response.status == 200 else response.summary
        raise NewsSitemapError(
            f"{cause}. Fix: deploy {self._key}.txt beside the sitemap, with only the key in it."
        )

    def _send(self, urls: list[str], key_location: str) -> str:
        """Returns a line for the user."""
        message = {
            "host": host_of(key_location),
            "key": self._key,
            "keyLocation": key_location,
            "urlList": urls,
        }
        headers = {"Content-Type": "application/json; charset=utf-8"}
        response = self._client.request(
            "POST", self._address, headers=headers, body=json.dumps(message).encode()
        )
        if response.status in (200, 202):
            return f"Sent {len(urls):,} new {'story' if len(urls) == 1 else 'stories'}."
        code = (response.json_object() or {}).get("errorCode")
        reason = in_parentheses(code)
        if code == "SiteVerificationNotCompleted":
            return (
                f"The service has not verified the key yet{reason}, so it did not take these stories. "
                "That is usual for a new key, and passes by itself."
            )
        fix = _INDEXNOW_FIXES.get(response.status) or _usual_fix(response, "--indexnow-url")
        raise Refused(f"{response.summary}{reason}. Fix: {fix}")
