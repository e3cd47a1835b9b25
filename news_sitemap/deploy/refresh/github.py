"""The four calls of GitHub's REST API that `refresh` makes.

The token goes only to the API's own address. So neither a redirect nor the address in a `Link` is followed.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import quote

from ...net.client import (
    API_TIMEOUT,
    RETRIES,
    Client,
    NoAnswer,
    Response,
    in_parentheses,
    is_safe_for_a_token,
)
from ...values.errors import NewsSitemapError
from ...values.urls import site_root
from .decision import Commit, Run

PER_PAGE = 100  # The most that GitHub allows.
MAX_PAGES = 50  # A workflow's token may make 1,000 requests an hour.
# A page of runs is over 1 MiB, and the first page of a comparison has the changes to 300 files.
MAX_ANSWER_BYTES = 64 * 2**20
# Many workflows commit under these plain names, which belong to no account.
_BOTS_NAME = r"(?i).*\[bot\]|GitHub Actions?|github-actions"
_VARIABLES = ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GH_TOKEN")


class _Call(NamedTuple):
    purpose: str  # It completes "Could not ...".
    path: str
    permission: str
    likely_fix: str  # For an answer which says that something is missing or unfit.


class GitHub:
    """One workflow, on one branch of a repository. Each method may raise `NewsSitemapError`."""

    def __init__(self, workflow: str, branch: str, environ: Mapping[str, str]) -> None:
        api, repository, self._token = values = [environ.get(name, "").strip() for name in _VARIABLES]
        if missing := [name for name, value in zip(_VARIABLES, values, strict=True) if not value]:
            raise NewsSitemapError(
                f"The environment lacks {' and '.join(missing)}. Fix: run this command in a GitHub "
                "workflow, and give its step `GH_TOKEN: ${{ github.token }}` under `env:`."
            )
        if not (root := site_root(api)) or not is_safe_for_a_token(root):
            raise NewsSitemapError(
                "GITHUB_API_URL is not an https address, so the token is not sent to it. "
                "Fix: leave it as GitHub sets it."
            )
        self._root = f"{root}repos/{quote(repository)}/"
        self._workflow, self._branch = workflow, branch
        self._client = Client(API_TIMEOUT)

    def pages_url(self) -> str:
        fix = "turn Pages on under Settings > Pages, or give the site's address as --site-url"
        call = _Call("read the address of the repository's Pages", "pages", "pages: read", fix)
        with _understanding(call):
            if url := site_root(self._get(call).get("html_url")):
                return url
        raise NewsSitemapError(f"GitHub gives no address for the repository's Pages. Fix: {fix}.")

    def latest_runs(self) -> list[Run]:
        """The branch's runs on the first page that has any. Those for pull requests deploy nothing.

        GitHub could filter the list, but a filtered one comes from a search index, which can be stale.
        """
        call = _Call(
            f"list the runs of {self._workflow}",
            f"actions/workflows/{quote(self._workflow, safe='')}/runs",
            "actions: write",
            "give the name of the file in .github/workflows that deploys the site",
        )
        with _understanding(call):
            for page in self._pages(call, "workflow_runs", "total_count"):
                if runs := [
                    _read_run(each)
                    for each in page["workflow_runs"]
                    if each["head_branch"] == self._branch and not each["event"].startswith("pull_request")
                ]:
                    return runs
        return []

    def commits_since(self, sha: str) -> list[Commit]:
        """If the branch was moved back from that commit, the result is the commit at which it is now."""
        call = _Call(
            f"compare {self._branch} with {sha[:7]}, the commit of the last run",
            f"compare/{quote(sha, safe='')}...{quote(self._branch, safe='')}",
            "contents: read",
            "check the branch's name. If its history was rewritten, start the workflow by hand",
        )
        commits: list[Commit] = []
        with _understanding(call):
            for page in self._pages(call, "commits", "total_commits"):
                is_behind = page["status"] == "behind"
                commits += map(_read_commit, [page["merge_base_commit"]] if is_behind else page["commits"])
        return commits

    def start_workflow(self) -> None:
        call = _Call(
            f"start {self._workflow} on {self._branch}",
            f"actions/workflows/{quote(self._workflow, safe='')}/dispatches",
            "actions: write",
            f"in {self._workflow}, add `workflow_dispatch:` under `on:`, with no required input. "
            "The workflow must also be enabled",
        )
        self._request(call, body=json.dumps({"ref": self._branch}).encode())

    def _pages(self, call: _Call, items: str, total: str) -> Iterator[dict[str, Any]]:
        """`items` and `total` are the keys of a page's list, and of the length of the whole list."""
        seen = 0
        for number in range(1, MAX_PAGES + 1):
            page = self._get(call, f"?per_page={PER_PAGE}&page={number}")
            yield page
            seen += len(page[items])
            if seen >= page[total] or not page[items]:
                return
        raise NewsSitemapError(
            f"Could not {call.purpose}: the list is longer than {seen:,}. "
            "Fix: if all of the branch may be published, start the workflow by hand."
        )

    def _get(self, call: _Call, query: str = "") -> dict[str, Any]:
        if (answer := self._request(call, query).json_object()) is None:
            raise _not_understood(call)
        return answer

    def _request(self, call: _Call, query: str = "", body: bytes | None = None) -> Response:
        # No version of the API is named, because each one is retired in time, and these calls suit all.
        headers = {"Accept": "application/vnd.github+json", "Authorization": f"Bearer {self._token}"}
        try:
            response = self._client.request(
                "POST" if body else "GET",
                self._root + call.path + query,
                headers=headers | ({"Content-Type": "application/json"} if body else {}),
                body=body,
                max_bytes=MAX_ANSWER_BYTES,
                retries=0 if body else RETRIES,  # A request that failed may still have started a run.
            )
        except NoAnswer as error:
            raise NewsSitemapError(f"Could not {call.purpose}: {error}. Fix: try again later.") from None
        if 200 <= response.status < 300:
            return response
        reason = in_parentheses((response.json_object() or {}).get("message"), self._token)
        raise NewsSitemapError(
            f"Could not {call.purpose}: GitHub answered HTTP {response.status}{reason}. "
            f"Fix: {_fix(call, response.status, reason)}."
        )


def _fix(call: _Call, status: int, reason: str) -> str:
    if status == 429 or re.search("(?i)rate limit", reason):  # GitHub may say this with a 403 too.
        return "try again later, because the token has made too many requests"
    if status >= 500:
        return "try again later, because the fault is at GitHub"
    if status == 401:
        return "set GH_TOKEN to `${{ github.token }}`"
    if status == 403:
        return f"add `{call.permission}` to the job's `permissions:`"
    if status in (404, 422):
        return call.likely_fix
    return "check GITHUB_API_URL and GITHUB_REPOSITORY"


@contextmanager
def _understanding(call: _Call) -> Iterator[None]:
    """An answer of the wrong shape, as from a proxy, gets a message and not a traceback."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError):
        raise _not_understood(call) from None


def _not_understood(call: _Call) -> NewsSitemapError:
    return NewsSitemapError(
        f"Could not {call.purpose}: the answer is not what GitHub's API gives, or is over "
        f"{MAX_ANSWER_BYTES // 2**20} MiB. Fix: check GITHUB_API_URL, or start the workflow by hand."
    )


def _read_run(run: dict[str, Any]) -> Run:
    return Run(
        number=int(run["run_number"]),
        url=str(run["html_url"]),
        commit=str(run["head_sha"]),
        began=datetime.fromisoformat(run.get("run_started_at") or run["created_at"]).timestamp(),
        ended=datetime.fromisoformat(run["updated_at"]).timestamp(),
        conclusion=str(run["conclusion"]) if run["status"] == "completed" else None,
        was_run_again=run.get("run_attempt", 1) > 1,
    )


def _read_commit(commit: dict[str, Any]) -> Commit:
    # GitHub gives no account for an email address that it does not know. Git's own name is then all there is.
    is_by_a_bot = any(
        (commit[role] or {}).get("type") == "Bot"
        or re.fullmatch(_BOTS_NAME, (commit["commit"][role] or {}).get("name", ""))
        for role in ("author", "committer")
    )
    return Commit(str(commit["sha"]), str(commit["commit"]["message"]), is_by_a_bot)
