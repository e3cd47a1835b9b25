"""`news-sitemap init`."""

import os
from pathlib import Path

import click

from ..values.errors import NewsSitemapError
from .terminal import say


@click.command(short_help="Write the GitHub workflows that deploy a site and keep its sitemap fresh.")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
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
@click.option("--force", is_flag=True, help="Replace the two workflows if they exist.")
def init(
    folder: Path, requirement: str | None, build_command: str | None, output: str | None, force: bool
) -> None:
    """Write the GitHub workflows that deploy the site in FOLDER to GitHub Pages, on each push and every hour.

    It writes deploy.yml and refresh.yml in .github/workflows, changes nothing else, and prints the steps
    that are left. A Pelican or MkDocs site needs no flags. The exit status is 0, or 2 if nothing was written.

    \b
    Examples:
      news-sitemap init
      news-sitemap init --build-command 'hugo --baseURL "$SITE_URL/"' --output public
    """
    from ..deploy.init.setup import OwnBuild, work_out
    from ..deploy.init.workflows import FOLDER, render
    from ..output.files import replace

    own = None
    if build_command is not None or output is not None:
        if not (build_command and build_command.strip() and output):
            raise click.UsageError("--build-command and --output go together, and neither may be empty.")
        own = OwnBuild(build_command.replace("\r\n", "\n"), output)
    root, deployment, found, to_do = work_out(folder, requirement, own)
    files = render(deployment)
    if not force and (existing := [name for name in files if os.path.lexists(root / name)]):
        raise NewsSitemapError(
            f"{root} already has {' and '.join(existing)}, so nothing was written. Fix: commit your work, "
            "add --force, and then restore your own changes from `git diff`."
        )
    try:
        (root / FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NewsSitemapError(
            f"Cannot make the folder {root / FOLDER} ({error.strerror}). "
            "Fix: check the permissions, and move any file that is in its way."
        ) from None
    replace({root / name: content for name, content in files.items()}, staging=root / FOLDER, times={})
    say(
        [
            *((f"Wrote {root / name}", "green") for name in files),
            ("", ""),
            *((f"  {name + ':':14}{value}", "") for name, value in found.items()),
            ("", ""),
            ("What is left to do:", "bold"),
            *((f"  {number}. {step}", "") for number, step in enumerate(to_do, 1)),
        ]
    )
