"""Writes our tags into the head of built pages. The rest of each page stays byte for byte."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..model.plan import Markup
from ..pages.our_tags import MARK
from .files import is_inside, replace, with_compressed_copies


def add_markup(pages: Iterable[Markup], folder: Path) -> list[str]:
    """Returns a note for each page that could not be given the `noindex` that its author asked for."""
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
                replace(with_compressed_copies({path: marked}), folder, {path: os.stat(path).st_mtime_ns})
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
