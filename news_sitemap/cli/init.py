"""`news-sitemap init`."""

from pathlib import Path
from typing import Any

import click

from .terminal import say, site_url_option


@click.command(short_help="Write the GitHub workflows that keep a site's news sitemap fresh.")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--workflow", metavar="FILE", help="Join this workflow of yours, which deploys the site.")
@click.option("--new", is_flag=True, help="Write a new deployment, although the repository has workflows.")
@site_url_option(help="The site's public address.  [default: the one that GitHub Pages gives]")
@click.option(
    "--requirement",
    metavar="SPEC",
    help="What the workflow gives to pip to install news-sitemap.  [default: where this copy came from]",
)
@click.option(
    "--build-command",
    metavar="COMMAND",
    help="The shell command that builds the site, for the address in $SITE_URL. It runs in FOLDER.",
)
@click.option("--output", metavar="FOLDER", help="The folder that --build-command builds the site into.")
@click.option("--force", is_flag=True, help="Replace the workflows that init wrote before.")
def init(build_command: str | None, output: str | None, **given: Any) -> None:
    """Write the GitHub workflows that deploy the site in FOLDER whenever its news sitemap needs it.

    refresh.yml starts a deployment when one is due, and enable-refresh.yml keeps its schedule on. If no
    workflow of yours deploys the site, it also writes deploy.yml, for GitHub Pages. It never changes a file
    of yours, and prints the steps that are left. The exit status is 0, or 2 if nothing was written.

    \b
    Examples:
      news-sitemap init
      news-sitemap init --workflow publish.yml --site-url https://news.example/
      news-sitemap init --build-command 'hugo --baseURL "$SITE_URL/"' --output public
    """
    from ..deploy.init.setup import Arguments, set_up

    if build_command is not None or output is not None:
        if not (build_command and build_command.strip() and output):
            raise click.UsageError("--build-command and --output go together, and neither may be empty.")
        build_command = build_command.replace("\r\n", "\n")
    files, report = set_up(Arguments(build_command=build_command, output=output, **given))
    for file in files:
        say(f"Wrote {file}", fg="green")
    for line in ["", *report.splitlines()]:
        say(line)
