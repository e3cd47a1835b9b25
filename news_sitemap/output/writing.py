"""`write`: brings a built site's folder up to date with a plan."""

import os
from contextlib import ExitStack
from pathlib import Path

from ..model.plan import Plan
from ..values.errors import NewsSitemapError
from .files import existing_files, explaining_errors, is_inside, remove, replace, taking_turns
from .report import Report
from .robots import robots_change
from .sitemap import sitemap_files
from .tags import write_tags


def write(plan: Plan) -> Report:
    """Writes the sitemap, its line in robots.txt and the pages' tags into `Site.folder`.

    If the option `enabled` is off, it removes the sitemap and that line instead. The result holds notes and
    warnings about the files. Raises `NewsSitemapError` if a file cannot be written, or is somebody else's.
    Even then, the pages that are kept out of Google News get their tag.
    """
    report, _ = write_and_count(plan)
    return report


def write_and_count(plan: Plan) -> tuple[Report, int]:
    """Like `write`, but it also gives the number of pages that are now kept out of Google News."""
    if plan.site.folder is None:
        raise NewsSitemapError("the site has no folder to write the sitemap into; set Site.folder")
    folder, filename = Path(plan.site.folder), plan.options.filename
    files = sitemap_files(plan) if plan.options.enabled else {}
    with ExitStack() as stack:
        try:
            with explaining_errors(sitemap := folder / filename):
                if files:
                    _make_folder(sitemap.parent, folder)
                stack.enter_context(taking_turns(folder))
                notes, warnings = _replace_sitemap(plan, files, folder)
        except NewsSitemapError as error:
            raise after_keeping_out(plan, error) from None
        try:
            untagged, kept_out = write_tags(folder, plan.kept_out, plan.markup)
        except NewsSitemapError as error:
            done = f"\nthe sitemap {sitemap} was written, and so were the other pages" if files else ""
            raise NewsSitemapError(f"{error}{done}") from None
    return Report(notes, warnings + untagged), kept_out


def after_keeping_out(plan: Plan, error: NewsSitemapError) -> NewsSitemapError:
    """Tags the pages that are kept out, although an error has stopped the sitemap. Returns what to raise."""
    try:
        problems, _ = write_tags(Path(plan.site.folder), plan.kept_out, ()) if plan.site.folder else ([], 0)
    except NewsSitemapError as another:
        problems = [str(another)]
    return NewsSitemapError("\n".join([*plan.warnings, *problems, str(error)]))


def _make_folder(path: Path, output: Path) -> None:
    if not is_inside(path, output):
        raise NewsSitemapError(f"{path} is a link out of {output}; set another filename")
    path.mkdir(parents=True, exist_ok=True)


def _replace_sitemap(plan: Plan, files: dict[str, bytes], folder: Path) -> Report:
    existing = existing_files(folder, plan.options.filename)
    for name in files:
        if name not in existing.names and os.path.lexists(folder / name):
            raise _in_the_way(folder / name)
    robots_txt, change = folder / "robots.txt", robots_change(plan, folder, existing)
    changed = {folder / name: content for name, content in files.items()}
    if change.content is not None:
        changed[robots_txt] = change.content
    replace(changed, folder, {robots_txt: change.modified})
    if change.remove:
        remove(robots_txt)
    for name in existing.names:
        if name not in files:
            remove(folder / name)
    return change.report


def _in_the_way(path: Path) -> NewsSitemapError:
    if os.path.isfile(path) and not os.access(path, os.R_OK):
        return NewsSitemapError(f"{path} cannot be read, so it was not replaced; check its permissions")
    return NewsSitemapError(
        f"{path} was not written by news-sitemap for this sitemap, so it was not replaced. "
        "Remove the file and the template or plugin that made it, or set filename."
    )
