"""Stand-ins on loopback for a live site, the search engines and GitHub. They run outside what is measured."""

import json
import threading
from datetime import timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from inputs import NOW, words

REPOSITORY, WORKFLOW = "desk/gazette", "deploy.yml"


class _Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


def _start(handler):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def serve(folder):
    """Serves a folder, accepts any POST as IndexNow would, and returns the address."""
    return _start(partial(_Handler, directory=folder))


class GitHub:
    """A repository whose last deployment, five hours ago, is the oldest of its runs.

    The later runs are for pull requests, so every page of them must be read. So must every commit since,
    as none has a mark for skipping it. `deployments` counts the runs that were asked for.
    """

    def __init__(self, site_url, runs, commits):
        self.site_url, self.deployments = site_url, 0
        self.runs = [_run(number, runs) for number in range(runs, 0, -1)]
        self.commits = [_commit(number) for number in range(1, commits + 1)]
        self.url = _start(partial(_GitHubHandler, self)).rstrip("/")

    def get(self, path, query):
        """The answer, or None if there is none, and whether a further page follows."""
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        wanted = slice((page - 1) * size, page * size)
        if path == "pages":
            return {"html_url": self.site_url}, False
        if path == f"actions/workflows/{WORKFLOW}/runs":
            total = len(self.runs)
            return {"total_count": total, "workflow_runs": self.runs[wanted]}, wanted.stop < total
        if path.startswith("compare/"):
            total = len(self.commits)
            counts = {"status": "ahead", "ahead_by": total, "behind_by": 0, "total_commits": total}
            if not query:  # Unless it is asked for pages, GitHub gives 250 commits and no more.
                return counts | {"commits": self.commits[:250]}, False
            return counts | {"commits": self.commits[wanted]}, wanted.stop < total
        return None, False


class _GitHubHandler(_Handler):
    def __init__(self, github, *arguments):
        self.github = github
        super().__init__(*arguments)

    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        answer, has_more = self.github.get(address.path.removeprefix(f"/repos/{REPOSITORY}/"), query)
        body = json.dumps(answer or {"message": "Not Found"}).encode()
        self.send_response(200 if answer else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if has_more:
            following = f"per_page={query.get('per_page', 30)}&page={int(query.get('page', 1)) + 1}"
            self.send_header("Link", f'<{self.github.url}{address.path}?{following}>; rel="next"')
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        is_known = self.path == f"/repos/{REPOSITORY}/actions/workflows/{WORKFLOW}/dispatches"
        self.github.deployments += is_known
        self.send_response(204 if is_known else 404)
        self.end_headers()


def _links(count):
    """Most of a real answer is addresses, each under a key of its own."""
    return {f"link_{n}_url": f"https://api.code.example/repos/{REPOSITORY}/link/{n}" for n in range(count)}


def _run(number, count):
    """It is about 11 KB, as a real one is."""
    began = NOW - timedelta(hours=5) + timedelta(hours=4) * (number - 1) / count
    start, end = (f"{time:%Y-%m-%dT%H:%M:%SZ}" for time in (began, began + timedelta(minutes=2)))
    event, branch = ("push", "main") if number == 1 else ("pull_request", f"story-{number}")
    return {
        "id": number,
        "run_number": number,
        "run_attempt": 1,
        "event": event,
        "head_branch": branch,
        "head_sha": f"{number:f>40}",
        "status": "completed",
        "conclusion": "success",
        "created_at": start,
        "run_started_at": start,
        "updated_at": end,
        "html_url": f"https://code.example/{REPOSITORY}/actions/runs/{number}",
        "repository": _links(75),
        "head_repository": _links(75),
    }


def _commit(number):
    account = {"login": "writer", "type": "User", **_links(12)}
    person = {"name": "A. Writer", "email": "writer@news.example"}
    details = {"message": f"{words(number, 7)}\n\n{words(number, 40)}", "author": person, "committer": person}
    return {"sha": f"{number:040}", "commit": details, "author": account, "committer": account}
