"""A stand-in on loopback for the calls of GitHub's REST API that `refresh` makes. No test reaches GitHub."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import parse_qsl, unquote, urlsplit

from servers import serving

GH_TOKEN = "ghs_made_up_for_the_tests"
PERSON, BOT = ("Editor", {"type": "User"}), ("Counter", {"type": "Bot"})


@dataclass
class Run:
    """It takes two minutes."""

    workflow: str
    commit: str
    began: str
    conclusion: str = ""  # It is empty until the run is over.
    event: str = "push"
    branch: str = "main"
    attempt: int = 1


@dataclass
class Commit:
    sha: str
    message: str
    author: tuple = PERSON  # Git's name for them, and GitHub's account.
    committer: tuple = PERSON

    def as_json(self):
        people = {"author": self.author, "committer": self.committer}
        names = {role: {"name": name} for role, (name, _) in people.items()}
        accounts = {role: account for role, (_, account) in people.items()}
        return {"sha": self.sha, "commit": {"message": self.message, **names}, **accounts}


class Api:
    """`faults` maps "pages", "runs", "compare" or "dispatches" to the (status, body, headers) to give."""

    def __init__(self, url):
        self.environment = {
            "GITHUB_API_URL": url.rstrip("/"),
            "GITHUB_REPOSITORY": "team/gazette",
            "GITHUB_REF_NAME": "main",
        }
        self.pages_url = None
        self.permissions = {"actions": "write", "contents": "read", "pages": "read"}
        self.runs, self.commits = [], []  # The oldest is first.
        self.started = []  # Each workflow that was asked for, with its branch.
        self.faults, self.calls = {}, []

    def get(self, path):
        """The server looks up each path in its `answers`. This object has one answer for all of them."""
        return self._respond

    def _respond(self, handler):
        address = urlsplit(handler.path)
        steps = [unquote(step) for step in address.path.removeprefix("/repos/team/gazette/").split("/")]
        self.calls.append(call := steps[-1] if steps[0] == "actions" else steps[0])
        status, body, *headers = self.faults.get(call) or self._answer(handler, steps, address.query)
        handler.start(status, *headers)
        handler.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def _answer(self, handler, steps, query):
        if handler.headers["Authorization"] != f"Bearer {GH_TOKEN}":
            return 401, {"message": "Bad credentials"}
        query = dict(parse_qsl(query))
        assert query.keys() <= {"page", "per_page"}, "a filtered list can be stale"
        size = min(int(query.get("per_page", 30)), 100)
        page = slice((int(query.get("page", 1)) - 1) * size, int(query.get("page", 1)) * size)
        match handler.command, *steps:
            case "GET", "pages" if "pages" in self.permissions:
                return (200, {"html_url": self.pages_url}) if self.pages_url else (404, {})
            case "GET", "actions", "workflows", name, "runs" if "actions" in self.permissions:
                runs = list(enumerate((run for run in self.runs if run.workflow == name), 1))[::-1]
                return 200, {"total_count": len(runs), "workflow_runs": [_run(*each) for each in runs[page]]}
            case "GET", "compare", both if "contents" in self.permissions:
                return 200, self._comparison(both.partition("...")[0], page)
            case "POST", "actions", "workflows", name, "dispatches" if self.permissions["actions"] == "write":
                self.started.append((name, json.loads(handler.body)["ref"]))
                return 204, ""
        return 403, {"message": "Resource not accessible by integration"}

    def _comparison(self, base, page):
        """A commit that is not on the branch is taken to be ahead of it."""
        shas = [commit.sha for commit in self.commits]
        shared = shas.index(base) if base in shas else len(shas) - 1
        since = self.commits[shared + 1 :]
        return {
            "status": "ahead" if since else "identical" if base in shas else "behind",
            "merge_base_commit": self.commits[shared].as_json(),
            "total_commits": len(since),
            "commits": [commit.as_json() for commit in since[page]],
        }


def _run(number, run):
    return {
        "run_number": number,
        "run_attempt": run.attempt,
        "html_url": f"https://code.example/runs/{number}",
        "event": run.event,
        "head_branch": run.branch,
        "head_sha": run.commit,
        "status": "completed" if run.conclusion else "waiting",
        "conclusion": run.conclusion or None,
        "run_started_at": run.began,
        "updated_at": f"{datetime.fromisoformat(run.began) + timedelta(minutes=2):%Y-%m-%dT%H:%M:%SZ}",
    }


@contextmanager
def serving_api(folder):
    with serving(folder) as server:
        server.answers = Api(server.url)
        yield server.answers
