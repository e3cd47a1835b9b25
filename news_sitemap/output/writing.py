"""`write`: brings a built site's folder up to date with a plan."""

import os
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
    """
    if plan.site.folder is None:
        raise NewsSitemapError("the site has no folder to write the sitemap into; set Site.folder")
    folder, filename = Path(plan.site.folder), plan.options.filename
    files = sitemap_files(plan) if plan.options.enabled else {}
    with explaining_errors(sitemap := folder / filename):
        if files:
            if not is_inside(sitemap.parent, folder):
                raise NewsSitemapError(f"{sitemap.parent} is a link out of {folder}; set another filename")
            sitemap.parent.mkdir(parents=True, exist_ok=True)
        with taking_turns(folder):
            notes, warnings = _replace_sitemap(plan, files, folder)
            try:
                return Report(notes, warnings + write_tags(folder, plan.kept_out, plan.markup))
            except NewsSitemapError as error:
                done = f"\nthe sitemap {sitemap} was written, and so were the other pages" if files else ""
                raise NewsSitemapError(f"{error}{done}") from None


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
        return NewsSitemapError(f"{path} cannot be read, so nothing was changed; check its permissions")
    return NewsSitemapError(
        f"{path} was not written by news-sitemap for this sitemap, so nothing was changed. "
        "Remove the file and the template or plugin that made it, or set filename."
    )
