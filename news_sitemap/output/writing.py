"""`write`: brings a built site's folder up to date with a plan."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..model.plan import Markup, Plan
from ..pages.our_tags import MARK
from ..values.errors import NewsSitemapError
from .files import existing_files, explaining_errors, is_inside, remove, replace, taking_turns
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
            return Report(report.notes + _add_markup(plan.markup(), folder), report.warnings)


def _write_sitemap(plan: Plan, files: dict[str, bytes], folder: Path) -> Report:
    existing = existing_files(folder, plan.options.filename)
    for name in files:
        if name not in existing.names and os.path.lexists(folder / name):
            raise NewsSitemapError(
                f"{folder / name} was not written by news-sitemap for this sitemap, so nothing was changed. "
                "Remove the file and the template or plugin that made it, or set filename."
            )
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


def _add_markup(pages: Iterable[Markup], folder: Path) -> list[str]:
    """Writes our tags into each page's head. The rest of the page stays byte for byte.

    Returns a note for each page that could not be given the `noindex` that its author asked for.
    """
    notes = []
    for markup in pages:
        page, tags = markup.page, "".join(_tags(markup))
        marked = page.with_tags(tags) if tags else page.own
        has_its_tags = marked != page.own
        if marked != page.on_disk:
            path = Path(page.path)
            # A link may lead to a source file, which a build never changes.
            if path.is_symlink() or not is_inside(path.parent, folder):
                has_its_tags = False
            else:
                # The file keeps its time, so that the generator still sees when its source is newer.
                replace({path: marked}, folder, {path: os.stat(path).st_mtime_ns})
        if markup.news_noindex and not has_its_tags:
            problem = "its page does not say so, because it is a link or has no HTML head"
            notes.append(f"{markup.source}: googlebot-news: noindex, but {problem}; add the tag in the theme")
    return notes


def _tags(markup: Markup) -> Iterator[str]:
    """They are well-formed XML too, in case the page is XHTML."""
    if markup.large_previews:
        yield f'<meta name="robots" content="max-image-preview:large" {MARK}=""/>'
    if markup.news_noindex:
        yield f'<meta name="googlebot-news" content="noindex" {MARK}=""/>'
    for node in markup.json_ld:
        # With `<` escaped, a headline that holds `</script>` cannot end the script.
        text = json.dumps(node).replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")
        yield f'<script type="application/ld+json" {MARK}="">{text}</script>'
