"""`news-sitemap refresh`, against stand-ins for GitHub's API and for the live site."""

import shlex
from datetime import UTC, datetime, timedelta

import pytest
from github_api import BOT, GH_TOKEN, Commit, Run, serving_api
from helpers import URL, command, entries, put, sitemap_xml, url_xml
from repositories import commit, init, workflow
from servers import serving

from news_sitemap import Article, Site, plan, write

HOUR = timedelta(hours=1)
# The number of deployments that were started, and the exit status.
NOTHING, DEPLOYS, TELLS, RETRIES, CANNOT = (0, 0), (1, 0), (0, 1), (1, 1), (0, 2)


def june(day, hour, minute=0):
    return datetime(2026, 6, day, hour, minute, tzinfo=UTC)


PUSHED, FRESH, STALE = june(1, 9), june(2, 9), june(3, 9, 23)


class Gazette:
    """A site on Pages. Its deployments run the real core, but no generator, so that a month is quick."""

    def __init__(self, folder, api, server, monkeypatch):
        self.api, self.server, self.monkeypatch = api, server, monkeypatch
        self.sitemap, self.stories = folder / "news-sitemap.xml", {}
        self.arguments = ["refresh", "deploy.yml"]
        api.pages_url = server.url
        for name, value in (api.environment | {"GH_TOKEN": GH_TOKEN}).items():
            monkeypatch.setenv(name, value)

    def commit(self, message="Edit the site", story=None, **people):
        self.api.commits.append(Commit(f"{len(self.api.commits) + 1:07}" + "0" * 33, message, **people))
        if story:
            self.stories[message] = story

    def ran(self, began, conclusion="success", **more):
        """Notes a run of the newest commit, which changed nothing on the site."""
        stamp = f"{began:%Y-%m-%dT%H:%M:%SZ}"
        self.api.runs.append(Run("deploy.yml", self.api.commits[-1].sha, stamp, conclusion, **more))

    def deploy(self, now, nothing_scheduled=True):
        articles = [
            Article(url=f"{number}/", title=title, published=date)
            for number, (title, date) in enumerate(self.stories.items())
        ]
        site = Site(URL, "Gazette", "en", folder=self.sitemap.parent, nothing_scheduled=nothing_scheduled)
        write(plan(articles, site, now=now))
        self.ran(now)

    def refresh(self, now, *flags):
        """`line` then holds what it printed."""
        self.monkeypatch.setenv("NEWS_SITEMAP_NOW", now.isoformat())
        before = len(self.api.started)
        outcome = command(*self.arguments, *flags)
        [self.line] = outcome.log.splitlines()
        started = len(self.api.started) - before
        assert (self.line.startswith("Started "), "Fix: " in self.line) == (started, outcome.status > 0)
        assert GH_TOKEN not in self.line
        return started, outcome.status

    @property
    def listed(self):
        return {entry["title"] for entry in entries(self.sitemap)} - {None}


@pytest.fixture
def empty_site(tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with serving_api(tmp_path) as api, serving(tmp_path / "www") as server:
        yield Gazette(tmp_path / "www", api, server, monkeypatch)


@pytest.fixture
def site(empty_site):
    """Its one story is listed until 09:00 on the 3rd."""
    empty_site.commit("Ferry", story=PUSHED)
    empty_site.deploy(PUSHED)
    return empty_site


def test_a_site_that_is_up_to_date_costs_no_list_of_runs(site):
    assert site.refresh(FRESH) == NOTHING
    assert "is up to date until 2026-06-03T09:00:00+00:00" in site.line
    assert (site.api.calls, len(site.server.asked)) == (["pages"], 1)


def test_it_deploys_once_the_time_has_passed_and_waits_for_the_cache(site):
    assert site.refresh(STALE) == DEPLOYS
    assert site.api.started == [("deploy.yml", "main")]
    site.ran(STALE)
    assert [site.refresh(june(3, 9, minute)) for minute in (39, 41)] == [NOTHING, TELLS]


def test_a_build_at_the_very_instant_of_the_sitemaps_time_is_no_failure(site):
    site.ran(june(3, 9))
    assert site.refresh(STALE) == DEPLOYS


@pytest.mark.parametrize("answer", [(503,), (403,), (301,), lambda handler: None])
def test_a_site_that_does_not_answer_is_not_deployed(site, answer):
    site.server.answers["/news-sitemap.xml"] = answer
    assert (site.refresh(STALE), site.api.calls) == (CANNOT, ["pages"])


@pytest.mark.parametrize("live", [(404,), (410,), "<html>Home", sitemap_xml(url_xml())])
def test_a_sitemap_that_is_missing_or_not_ours_is_told_and_tried_again_after_six_hours(site, live):
    if isinstance(live, str):
        put(site.sitemap, live)
    else:
        site.server.answers["/news-sitemap.xml"] = live
    assert [site.refresh(june(1, 15, minute)) for minute in (1, 3)] == [TELLS, RETRIES]
    assert all(word in site.line for word in ("news-sitemap.xml", "https://code.example/runs/1"))


@pytest.mark.parametrize("stories", [0, 1000], ids=["one file", "an index"])
def test_a_sitemap_with_no_time_is_deployed_every_hour_while_that_helps(site, stories):
    site.stories |= {f"Story {number}": FRESH for number in range(stories)}
    site.deploy(FRESH, nothing_scheduled=False)
    assert site.refresh(FRESH + HOUR) == DEPLOYS
    assert "--nothing-scheduled" in site.line
    assert site.refresh(STALE) == DEPLOYS
    site.ran(STALE)
    assert site.refresh(STALE + HOUR) == TELLS
    assert "had expired" in site.line


@pytest.mark.parametrize(("answer", "result"), [((404,), TELLS), ((200,), TELLS), ((500,), CANNOT)])
def test_an_index_with_a_part_that_cannot_be_read(site, answer, result):
    site.stories |= {f"Story {number}": FRESH for number in range(1000)}
    site.deploy(FRESH, nothing_scheduled=False)
    site.server.answers["/news-sitemap-2.xml"] = answer
    assert (site.refresh(FRESH + HOUR), "news-sitemap-2.xml" in site.line) == (result, True)


def test_a_run_that_has_not_ended_is_waited_for_and_told_after_a_day(site):
    site.ran(STALE, conclusion="")
    assert [site.refresh(STALE + hours * HOUR) for hours in (23, 25)] == [NOTHING, TELLS]
    assert "https://code.example/runs/2" in site.line


def test_with_no_run_nothing_shows_what_may_be_published(site):
    site.api.runs.clear()
    assert [site.refresh(FRESH), site.refresh(FRESH, "--every", "24"), site.refresh(STALE)] == [
        NOTHING,
        TELLS,
        TELLS,
    ]


@pytest.mark.parametrize("conclusion", ["cancelled", "skipped"])
def test_a_run_that_was_stopped_holds_back_only_a_commit_that_was_never_deployed(site, conclusion):
    site.ran(june(1, 10), conclusion)
    assert site.refresh(STALE) == RETRIES
    site.commit()
    site.ran(june(1, 11), "failure")
    site.ran(june(1, 12), conclusion)
    assert (site.refresh(STALE), "0000002" in site.line) == (TELLS, True)


@pytest.mark.parametrize("conclusion", ["failure", "timed_out", "startup_failure", "action_required"])
def test_a_failure_matters_only_if_a_deployment_is_due(site, conclusion):
    site.ran(june(3, 8), conclusion)
    assert site.refresh(june(3, 8, 30)) == NOTHING
    assert [site.refresh(june(3, hour, 3)) for hour in (13, 14)] == [TELLS, RETRIES]


@pytest.mark.parametrize(
    ("message", "result"),
    [
        *((f"Merger [{mark}]", TELLS) for mark in ("skip ci", "ci skip", "skip actions", "actions skip")),
        ("Merger\r\n\r\nNot yet. [No CI]", TELLS),
        ("Merger\n\n\nskip-checks:true", TELLS),
        ("Merger\r\n\r\n\r\nskip-checks: true\r\n", TELLS),
        ("Explain skip ci, and skip-checks: true", DEPLOYS),
    ],
)
def test_a_commit_that_is_marked_to_skip_workflows_stays_held_back(site, message, result):
    site.commit(message)
    site.commit("Mend the README")
    assert site.refresh(STALE) == result
    assert ("0000002, 'Merger" in site.line) == (result == TELLS)


@pytest.mark.parametrize(
    ("people", "result"),
    [
        ({"author": BOT}, DEPLOYS),
        ({"committer": BOT}, DEPLOYS),
        ({"author": ("counter[bot]", None)}, DEPLOYS),
        ({"author": ("GitHub Action", None)}, DEPLOYS),
        ({"committer": ("github actions", None)}, DEPLOYS),
        ({"author": ("GitHub-Actions", None)}, DEPLOYS),
        ({"author": ("GitHub Action Desk", None), "committer": ("GitHub", None)}, TELLS),
        ({"author": ("Robot Correspondent", None), "committer": ("Editor", {})}, TELLS),
    ],
)
def test_a_bots_mark_only_keeps_it_from_starting_itself(site, people, result):
    site.commit("Count the readers [skip ci]", **people)
    assert [site.refresh(STALE), site.refresh(STALE, "--same-commit")] == [result, TELLS]


def test_a_mark_is_found_on_any_page_of_commits(site):
    for number in range(350):
        site.commit("Merger [skip ci]" if number == 349 else "Edit")
    assert (site.refresh(STALE), site.api.calls.count("compare")) == (TELLS, 4)


def test_a_list_past_the_limit_deploys_nothing(site, monkeypatch):
    monkeypatch.setattr("news_sitemap.deploy.refresh.github.MAX_PAGES", 2)
    for _ in range(201):
        site.commit()
    assert (site.refresh(STALE), "longer than 200" in site.line) == (CANNOT, True)


def test_a_branch_that_was_moved_back_is_not_at_the_same_commit(site):
    site.commit()
    site.ran(june(1, 10))
    assert site.refresh(STALE, "--same-commit") == DEPLOYS
    site.api.commits.pop()
    assert site.refresh(STALE, "--same-commit") == TELLS


@pytest.mark.parametrize(("again", "result"), [(0, TELLS), (1, DEPLOYS)], ids=["an older run", "the newest"])
def test_a_rollback_is_not_undone(site, again, result):
    site.commit()
    site.ran(june(1, 10))
    site.commit("Mend the README")
    site.api.runs[again].attempt, site.api.runs[again].began = 2, "2026-06-01T11:00:00Z"
    assert site.refresh(STALE) == result


def test_only_the_branchs_own_runs_count_and_paging_stops_at_them(site):
    site.api.runs *= 150
    site.ran(june(1, 10), "failure", branch="news/release")
    for event in ["pull_request", "pull_request_target"] * 60:
        site.ran(june(3, 9), "cancelled", event=event)
    assert (site.refresh(STALE), site.api.calls.count("runs")) == (DEPLOYS, 2)
    assert site.refresh(STALE, "--branch", "news/release") == RETRIES
    assert [branch for _, branch in site.api.started] == ["main", "news/release"]


def test_every_allows_for_a_schedule_that_is_a_little_early(site):
    assert [site.refresh(june(2, 8, minute), "--every", "24") for minute in (44, 46)] == [NOTHING, DEPLOYS]


def test_any_of_several_sitemaps_makes_it_due(site):
    put(site.sitemap.parent / "town/pt/é a.xml", site.sitemap.read_bytes())
    site.deploy(STALE - HOUR * 5)
    site.stories.clear()
    site.deploy(STALE - HOUR * 4)
    site.sitemap.rename(site.sitemap.parent / "town/news.xml")
    flags = ["--site-url", site.server.url + "town", "--sitemap", "/news.xml"]
    assert [site.refresh(STALE, *flags), site.refresh(STALE, *flags, "--sitemap", "pt/é a.xml")] == [
        NOTHING,
        DEPLOYS,
    ]
    assert "pages" not in site.api.calls


DENIED = 403, {"message": "Resource not accessible by integration"}


@pytest.mark.parametrize(
    ("call", "fault", "words"),
    [
        ("pages", (404, {"message": "Not Found"}), "--site-url"),
        ("pages", (200, {"html_url": None}), "--site-url"),
        ("pages", DENIED, "by integration). Fix: add `pages: read`"),
        ("pages", (401, {"message": f"{'.' * 290}{GH_TOKEN}"}), "***). Fix: set GH_TOKEN"),
        ("runs", (404, {"message": "Not Found"}), "the name of the file"),
        ("runs", (403, {"message": "API rate limit exceeded"}), "too many requests"),
        ("runs", (502, "<html>"), "the fault is at GitHub"),
        ("runs", (200, "<html>"), "not what GitHub's API gives"),
        ("runs", (200, {"workflow_runs": [{"head_branch": "main"}]}), "not what GitHub's API gives"),
        ("compare", DENIED, "`contents: read`"),
        ("compare", (404, {"message": "No common ancestor"}), "by hand"),
        ("compare", (200, {"status": "ahead", "commits": None}), "not what GitHub's API gives"),
        ("dispatches", DENIED, "`actions: write`"),
        ("dispatches", (422, {"message": "No such\ntrigger"}), "(No such trigger). Fix: in deploy.yml, add"),
    ],
)
def test_a_refusal_is_one_line_with_its_reason_and_its_fix(site, call, fault, words):
    site.api.faults[call] = fault
    assert (site.refresh(STALE), words in site.line) == (CANNOT, True), site.line


def test_a_request_that_may_have_started_a_run_is_not_sent_again(site):
    site.api.faults["dispatches"] = 502, ""
    assert (site.refresh(STALE), site.api.calls.count("dispatches")) == (CANNOT, 1)


def test_the_token_goes_nowhere_but_to_the_api(site):
    seen = []
    site.server.answers["/news-sitemap.xml"] = lambda handler: (
        seen.append(handler.headers),
        handler.start(404),
    )
    site.api.faults["runs"] = 307, "", {"Location": site.server.url + "news-sitemap.xml"}
    assert site.refresh(STALE) == CANNOT
    assert [headers["Authorization"] for headers in seen] == [None]


@pytest.mark.parametrize("name", ["GITHUB_API_URL", "GITHUB_REPOSITORY", "GH_TOKEN", "GITHUB_REF_NAME"])
def test_a_variable_that_is_missing_is_named(site, monkeypatch, name):
    monkeypatch.delenv(name)
    assert (site.refresh(STALE), name in site.line, site.api.calls) == (CANNOT, True, [])


def test_the_token_is_not_sent_by_plain_http(site, monkeypatch):
    # The stand-in is then taken for a host on the internet.
    monkeypatch.setattr("news_sitemap.net.client.is_loopback", lambda host: False)
    assert (site.refresh(STALE), "https" in site.line, site.api.calls) == (CANNOT, True, [])


@pytest.mark.parametrize("flags", [["--every", "0"], ["--every", "nan"], ["--sitemap", URL + "news.xml"]])
def test_a_flag_that_makes_no_sense(site, flags):
    outcome = command("refresh", "deploy.yml", *flags)
    assert (outcome.status, flags[0] in outcome.log, site.api.calls) == (2, True, [])


@pytest.fixture
def month(empty_site, tmp_path):
    """The site, with the command that `init` writes for it."""
    assert init(commit(tmp_path / "repository", {"mkdocs.yml": "site_name: G"})).status == 0
    step = workflow(tmp_path / "repository", "refresh.yml")["jobs"]["refresh"]["steps"][-1]
    empty_site.arguments = shlex.split(step["run"])[1:]
    empty_site.commit()
    empty_site.deploy(june(1, 0))
    return empty_site, [june(1, 0, 23) + number * HOUR for number in range(30 * 24)]


def test_a_quiet_month_with_two_stories_needs_two_more_deployments(month):
    site, hours = month
    for now in hours:
        if (pushed := now.replace(minute=0)) in (june(3, 9), june(20, 16)):
            site.commit(f"Story of the {now.day}", story=pushed)
            site.deploy(pushed)
        started, status = site.refresh(now)
        if started:
            site.deploy(now)
        fresh = {title for title, date in site.stories.items() if now < date + 48 * HOUR}
        assert (status, site.listed) == (0, fresh), site.line
    assert [run.began[5:16] for run in site.api.runs] == [
        "06-01T00:00",
        "06-03T09:00",
        "06-05T09:23",
        "06-20T16:00",
        "06-22T16:23",
    ]


def test_a_month_of_troubles(month):
    """Nothing that is held back gets out, every hour with a wrong sitemap is red, and retries are few."""
    site, hours = month

    def push(title, date):
        site.commit(title, story=date)
        site.deploy(hour)

    started_at, red = [], []
    for now in hours:
        hour = now.replace(minute=0)
        is_broken, is_missing = june(16, 0) <= hour < june(17, 0), june(24, 0) <= hour < june(25, 0)
        if hour == june(2, 8):
            push("Scheduled", june(2, 11))
        elif hour == june(8, 9):
            push("Ferry", hour)
        elif hour == june(9, 9):
            site.commit("Merger [skip ci]", story=hour)
        elif hour == june(10, 12):
            site.deploy(hour)  # The editor releases it by hand.
        elif hour == june(14, 6):
            push("Regatta", hour)
        elif hour == june(15, 0):
            site.commit("Count the readers [skip ci]", author=BOT)
        elif hour == june(24, 0):  # A push drops the package from the site's requirements.
            site.commit()
            site.sitemap.unlink()
            site.ran(hour)
        elif hour == june(25, 0):
            push("Mended", june(1, 0))

        started, status = site.refresh(now)
        started_at += [(now.day, now.hour)] * started
        red += [(now.day, now.hour)] * status
        if started and (is_broken or is_missing):
            site.ran(now, "failure" if is_broken else "success")
        elif started:
            site.deploy(now)
        if not is_missing:
            fresh = {title for title, date in site.stories.items() if date <= now < date + 48 * HOUR}
            held_back = {"Merger [skip ci]"} if hour < june(10, 12) else set()
            assert not site.listed & held_back
            assert site.listed == fresh - held_back or status or (now.day, now.hour) == (16, 6), site.line

    assert started_at == [
        *[(2, 8), (2, 9), (2, 10), (2, 11), (4, 11)],  # Every hour until the story is due, and at its end.
        (11, 9),
        *[(16, 6), (16, 13), (16, 20), (17, 3)],
        *[(24, 6), (24, 13), (24, 20)],
    ]
    assert red == [
        *[(10, hour) for hour in range(9, 12)],
        *[(16, hour) for hour in range(7, 24)],
        *[(17, hour) for hour in range(4)],
        *[(24, hour) for hour in range(24)],
    ]
