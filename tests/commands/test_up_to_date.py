"""`news-sitemap up-to-date`, and the hourly schedule that asks it before it deploys."""

import gzip
from datetime import UTC, datetime, timedelta

import pytest
from github_actions import Run, hosted
from helpers import NOW, command, entries, put, sitemap_xml, url_xml
from repositories import commit, init
from servers import serving

from news_sitemap import Article, Site, plan, write

HOUR = timedelta(hours=1)
MKDOCS = {"mkdocs.yml": "site_name: G\nplugins: [{news-sitemap: {timezone: UTC}}]", "docs/index.md": "# Home"}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with serving(tmp_path) as server:
        yield server


def asked(server):
    outcome = command("up-to-date", server.url + "news-sitemap.xml")
    [line] = outcome.log.splitlines()
    return outcome.status, line


def build(folder, *dates):
    articles = [Article(url=f"{number}/", title="Ferry", published=date) for number, date in enumerate(dates)]
    site = Site("https://gazette.example/", "Gazette", "en", folder=folder, nothing_scheduled=True)
    write(plan(articles, site, now=datetime.fromisoformat(NOW)))


@pytest.mark.parametrize("stories", [1, 1001], ids=["one file", "an index"])
def test_a_build_is_due_when_the_first_story_expires(server, tmp_path, monkeypatch, stories):
    build(tmp_path, *[datetime.fromisoformat(NOW)] * stories, datetime(2026, 6, 14, 9, tzinfo=UTC))
    monkeypatch.setenv("NEWS_SITEMAP_NOW", "2026-06-16T08:59:00Z")
    assert asked(server) == (0, "The sitemap is up to date until 2026-06-16T09:00:00+00:00.")
    monkeypatch.setenv("NEWS_SITEMAP_NOW", "2026-06-16T09:01:00Z")
    assert asked(server) == (1, "A build is due: a story expired at 2026-06-16T09:00:00+00:00.")
    assert len(server.asked) == 2


def test_only_the_start_is_read_even_if_it_arrives_packed(server, tmp_path):
    def endless(handler):
        handler.start(200, {"Content-Encoding": "gzip"})
        with gzip.open(handler.wfile, "wb") as stream:
            while True:
                stream.write((tmp_path / "news-sitemap.xml").read_bytes())

    build(tmp_path, datetime(2020, 1, 1, tzinfo=UTC))
    server.answers["/news-sitemap.xml"] = endless
    assert asked(server) == (0, "The sitemap is up to date, and has no story that will expire.")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        pytest.param((404,), "HTTP 404", id="not there"),
        pytest.param(lambda handler: None, "broke off", id="no answer"),
        pytest.param("<html>Home", "does not say", id="a page"),
        pytest.param(sitemap_xml(url_xml()), "does not say", id="not ours"),
    ],
)
def test_in_doubt_a_build_is_due(server, tmp_path, answer, reason):
    if isinstance(answer, str):
        put(tmp_path / "news-sitemap.xml", answer)
    else:
        server.answers["/news-sitemap.xml"] = answer
    status, line = asked(server)
    assert (status, reason in line) == (1, True)


@pytest.fixture
def github(tmp_path):
    assert init(commit(tmp_path / "site", MKDOCS)).status == 0
    with hosted(tmp_path, commit(tmp_path / "site")) as github:
        yield github


@pytest.mark.parametrize(
    ("oldest_first", "result"),
    [
        pytest.param([], "success", id="no deployment yet"),
        pytest.param(["failure", "success"], "success", id="repaired"),
        pytest.param(["success", "cancelled"], "success", id="cancelled once"),
        pytest.param(["cancelled", "cancelled", ""], "success", id="replaced by a run that is not over"),
        pytest.param(["success", "failure"], "failure", id="failed"),
        pytest.param(["startup_failure"], "failure", id="could not start"),
        pytest.param(["cancelled", "cancelled"], "failure", id="keeps timing out"),
    ],
)
def test_the_schedule_goes_red_if_it_deploys_and_the_run_before_had_failed(github, oldest_first, result):
    github.runs = [Run("deploy.yml", "an older commit", NOW, conclusion) for conclusion in oldest_first]
    assert (github.run("refresh.yml", "schedule"), github.started) == ({"refresh": result}, ["deploy.yml"])


@pytest.mark.parametrize("fault", [None, "gh", "pip"])
def test_the_schedule_deploys_a_site_that_is_up_to_date_only_if_it_cannot_tell(github, fault):
    github.run()
    github.answers_gh = fault != "gh"
    if fault == "pip":
        github.install("pip", "exit 1")
        github.install("news-sitemap", "exit 127")
    assert github.run("refresh.yml", "schedule") == {"refresh": "success"}
    assert len(github.started) == bool(fault)


def test_a_month_of_hourly_runs(github):
    """At every hour, the live sitemap lists what a deployment in that hour would have listed."""

    def june(day, hour):
        return datetime(2026, 6, day, hour, tzinfo=UTC)

    def run(name, event, now):
        github.run(name, event, f"{now:%Y-%m-%dT%H:%M:%SZ}")

    # For each commit's time: its story, and that story's date.
    commits = {
        june(3, 9): ("pushed", june(3, 9)),
        june(10, 8): ("scheduled", june(10, 14)),
        june(17, 11): ("by-a-bot", june(17, 11)),  # Such a commit starts no workflow.
        june(24, 16): ("failed-at-first", june(24, 16)),
    }
    dates = {}
    run("deploy.yml", "push", june(1, 0))
    for hour in (june(1, 0) + number * HOUR for number in range(30 * 24)):
        if hour in commits:
            name, dates[name] = commits[hour]
            commit(github.repository, {f"docs/{name}.md": f"---\ndate: {dates[name]}\n---\n# {name}"})
            github.deploys = name != "failed-at-first"
            if name != "by-a-bot":
                run("deploy.yml", "push", hour)
            github.deploys = True
        now = hour + timedelta(minutes=23)
        run("refresh.yml", "schedule", now)
        if github.started:
            run(github.started.pop(), "workflow_dispatch", now)
        listed = {entry["title"] for entry in entries(github.live / "news-sitemap.xml")} - {None}
        assert listed == {name for name, date in dates.items() if date <= now < date + 48 * HOUR}, now

    failed = [(each.workflow, each.created) for each in github.runs if each.conclusion != "success"]
    assert failed == [("deploy.yml", "2026-06-24T16:00:00Z"), ("refresh.yml", "2026-06-24T16:23:00Z")]
    # Deploying on each push and every hour would have taken 724 runs.
    assert sum(each.workflow == "deploy.yml" for each in github.runs) == 40
