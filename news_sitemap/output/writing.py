"""`write`: brings a built site's folder up to date with a plan."""

import os
from pathlib import Path

from ..model.plan import Plan
from ..values.errors import NewsSitemapError
from .files import (
    Existing,
    compressed_copies,
    existing_files,
    explaining_errors,
    is_inside,
    remove,
    replace,
    taking_turns,
    with_compressed_copies,
)
from .markup import add_markup
from .report import Report
from .robots import robots_change
from .sitemap import sitemap_files


def write(plan: Plan, folder: str | os.PathLike[str] | None = None) -> Report:
    """Writes the sitemap, its line in robots.txt and any markup into `Site.folder`, or into `folder`.

    If the option `enabled` is off, it removes the sitemap and that line instead. The result holds notes and
    warnings about the files. Raises `NewsSitemapError` if a file cannot be written, or is somebody else's.
    """
    folder = plan.site.folder if folder is None else folder
    if folder is None:
        raise NewsSitemapError("the site has no folder to write the sitemap into; set Site.folder")
    folder, filename = Path(folder), plan.options.filename
    files = sitemap_files(plan) if plan.options.enabled else {}
    with explaining_errors(sitemap := folder / filename):
        if files:
            if not is_inside(sitemap.parent, folder):
                raise NewsSitemapError(f"{sitemap.parent} is a link out of {folder}; set another filename")
            sitemap.parent.mkdir(parents=True, exist_ok=True)
        with taking_turns(folder):
            report = _write_sitemap(plan, files, folder)
            return Report(report.notes + add_markup(plan.markup(), folder), report.warnings)


def _write_sitemap(plan: Plan, files: dict[str, bytes], folder: Path) -> Report:
    existing = existing_files(folder, plan.options.filename)
    _refuse_to_overwrite(files, folder, existing)
    robots_txt, change = folder / "robots.txt", robots_change(plan, folder, existing)
    changed = {folder / name: content for name, content in files.items()}
    if change.content is not None:
        changed[robots_txt] = change.content
    replace(with_compressed_copies(changed), folder, {robots_txt: change.modified})
    stale = [robots_txt] if change.remove else []
    stale += [folder / name for name in existing.names if name not in files]
    for path in stale:
        for file in (*compressed_copies(path), path):
            remove(file)
    return change.report


def _refuse_to_overwrite(files: dict[str, bytes], folder: Path, existing: Existing) -> None:
    for name in files:
        if name not in existing.names and os.path.lexists(folder / name):
            raise NewsSitemapError(
                f"{folder / name} was not written by news-sitemap for this sitemap, so nothing was changed. "
                "Remove the file and the template or plugin that made it, or set filename."
            )
