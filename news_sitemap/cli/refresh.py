"""The commands that a schedule runs: `news-sitemap refresh` on GitHub, and `up-to-date` anywhere."""

import os
import posixpath
import sys
from dataclasses import replace

import click

from ..adapter.running import read_clock
from ..values.errors import NewsSitemapError
from ..values.protocol import DEFAULT_FILENAME
from ..values.urls import file_url
from .terminal import check_number, check_url, say, site_url_option


def _check_paths(ctx: click.Context, parameter: click.Parameter, paths: tuple[str, ...]) -> list[str]:
    if any("://" in path for path in paths):
        raise click.BadParameter("it must be a path in the site. Give the site's address as --site-url")
    return [path.lstrip("/") for path in paths]


@click.command(short_help="On GitHub, start a deployment if the live sitemap needs one.")
@click.argument("workflow")
@click.option("--branch", metavar="NAME", help="The branch to deploy.  [default: $GITHUB_REF_NAME]")
@site_url_option(help="The site's public address.  [default: that of the repository's Pages]")
@click.option(
    "--sitemap",
    "paths",
    metavar="PATH",
    multiple=True,
    default=[DEFAULT_FILENAME],
    show_default=True,
    callback=_check_paths,
    help="A sitemap's path in the site. It can be given several times.",
)
@click.option("--same-commit", is_flag=True, help="Deploy only if the branch is at the last run's commit.")
@click.option(
    "--every",
    metavar="HOURS",
    type=click.FloatRange(0, min_open=True),
    callback=check_number,
    help="Also deploy this often, for stories that come from a data source or a bot.",
)
def refresh(
    workflow: str,
    branch: str | None,
    site_url: str | None,
    paths: list[str],
    same_commit: bool,
    every: float | None,
) -> None:
    """Start WORKFLOW, the file that deploys the site, if the live sitemap is no longer up to date.

    It starts nothing while somebody may be holding a commit back, as with [skip ci]. It runs in a GitHub
    workflow, and reads GITHUB_API_URL, GITHUB_REPOSITORY and GH_TOKEN.

    The exit status is 0; 1 if a person has to act; 2 if the site or GitHub could not be asked.

    \b
    Examples:
      news-sitemap refresh deploy.yml
      news-sitemap refresh publish.yml --branch release --every 24
    """
    from ..deploy.refresh.decision import Situation, decide
    from ..deploy.refresh.github import GitHub
    from ..deploy.refresh.live import read_live_sitemap
    from ..net.client import Client

    workflow, branch = posixpath.basename(workflow), branch or os.environ.get("GITHUB_REF_NAME", "")
    github, client = GitHub(workflow, branch, os.environ), Client()
    if not branch:
        raise NewsSitemapError("The environment lacks GITHUB_REF_NAME. Fix: give --branch.")
    now, root = read_clock().timestamp(), site_url or github.pages_url()
    sitemaps = [read_live_sitemap(client, file_url(root, path), with_entries=True) for path in paths]

    # In most hours nothing is due, so the long lists are read only if the decision can depend on them.
    situation = Situation(now, same_commit, every, sitemaps)
    if situation.why_due and not any(each.error for each in sitemaps):
        situation = replace(situation, runs=github.latest_runs())
    if situation.why_due and (run := situation.last_run) and run.conclusion:
        situation = replace(situation, commits=github.commits_since(run.commit))

    decision = decide(situation)
    if decision.deploys:
        github.start_workflow()
    done = "Started" if decision.deploys else "Did not start"
    fix = f" Fix: {decision.fix}." if decision.fix else ""
    line = f"{done} {workflow} on {branch}: {decision.finding}.{fix}"
    if decision.status == 2:
        raise NewsSitemapError(line)
    say(line)
    sys.exit(decision.status)


@click.command("up-to-date", short_help="Say whether a live sitemap is still right, or a build is due.")
@click.argument("sitemap_url", callback=check_url)
def up_to_date(sitemap_url: str) -> None:
    """Say whether the live sitemap at SITEMAP_URL is still right, so that a schedule need not build the site.

    The exit status is 0 if it is, and 1 if a build is due. In doubt, a build is due.

    \b
    Example:
      news-sitemap up-to-date https://news.example/news-sitemap.xml || ./deploy
    """
    from ..deploy.refresh.live import read_live_sitemap
    from ..net.client import Client

    now = read_clock().timestamp()
    sitemap = read_live_sitemap(Client(), sitemap_url, with_entries=False)
    is_due = not sitemap.is_up_to_date(now)
    say(f"{'A' if is_due else 'No'} build is due: {sitemap.described(now)}.")
    sys.exit(int(is_due))
