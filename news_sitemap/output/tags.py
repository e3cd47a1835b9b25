"""Writes our tags into the heads of built pages. The rest of each page stays byte for byte."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..model.plan import KeptOut, Markup
from ..pages.our_tags import MARK, PageFile
from ..pages.robots_meta import says_noindex
from ..values.errors import BadValue, NewsSitemapError
from .files import is_inside, replace

_NOINDEX = f'<meta name="googlebot-news" content="noindex" {MARK}=""/>'


def write_tags(folder: Path, kept_out: Sequence[KeptOut], markup: Sequence[Markup]) -> tuple[list[str], int]:
    """Returns a warning for each published page that is left without `noindex`, and how many now have it.

    Raises `NewsSitemapError` if a page cannot be written, but only after it has tried all the others.
    """
    markup_of = {os.path.normpath(each.file): each for each in markup}
    kept_out_of = {each.file: each for each in kept_out}
    warnings, errors, count = [], [], 0
    for file in dict.fromkeys([*kept_out_of, *markup_of]):
        wish = kept_out_of.get(file)
        try:
            _edit(file, markup_of.get(file), folder, needs_noindex=bool(wish))
            count += bool(wish)
        except BadValue as error:
            if wish and not wish.is_draft:
                warnings.append(f"{wish.source}: {wish.why}, but Google can still index it, because {error}")
        except NewsSitemapError as error:
            errors.append(str(error))
    if errors:
        more = f" ({len(errors) - 1} more pages could not be written either)" if errors[1:] else ""
        raise NewsSitemapError("\n".join([*warnings, errors[0] + more]))
    return warnings, count


def _edit(file: str, markup: Markup | None, folder: Path, *, needs_noindex: bool) -> None:
    """Raises `BadValue`, with the cause and the fix, if the page cannot be given the tags that it lacks."""
    path = Path(file)
    try:
        page = PageFile(file)
    except BadValue:
        if os.path.exists(file):
            raise
        raise BadValue(f"its page is not at {file}; build the site again") from None
    own_rules = page.page().robots if needs_noindex else ()
    forbidden = {crawler for crawler, rules in own_rules if says_noindex(rules)}
    tags = "".join(_tags(markup, noindex=needs_noindex and "googlebot-news" not in forbidden))
    edited = page.with_tags(tags) if tags else page.own
    # A link may lead to a source file, which a build never changes.
    if edited != page.on_disk and not path.is_symlink() and is_inside(path.parent, folder):
        # The file keeps its time, so that the generator still sees when its source is newer.
        replace({path: edited}, folder, {path: os.stat(path).st_mtime_ns})
    elif not forbidden and (edited != page.on_disk or not page.can_take_tags):
        cause = "is a link, or is outside the output" if page.can_take_tags else "has no head in plain HTML"
        raise BadValue(f"its page {cause}, and so cannot be given the tag; have the theme write it")


def _tags(markup: Markup | None, *, noindex: bool) -> Iterator[str]:
    """They are well-formed XML too, in case the page is XHTML."""
    if markup and markup.large_previews:
        yield f'<meta name="robots" content="max-image-preview:large" {MARK}=""/>'
    if noindex:
        yield _NOINDEX
    for node in markup.json_ld if markup else ():
        # With `<` escaped, a headline that holds `</script>` cannot end the script.
        text = json.dumps(node).replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")
        yield f'<script type="application/ld+json" {MARK}="">{text}</script>'
