"""Makes the output's robots.txt announce exactly our sitemaps. The rest of it is kept byte for byte."""

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..model.plan import Plan
from ..pages.files import read_robots_txt
from ..pages.robots_txt import RobotsTxt
from ..values.errors import BadValue
from ..values.protocol import MAX_ROBOTS_BYTES
from ..values.urls import absolute_url, decode_path, file_url, host_of, path_of, site_root
from .files import Existing, read_if_ours
from .report import Report

# These comments are a stored format: every later release must still recognize them.
_ADDED = b"# news-sitemap: the next line is managed for you"
_CREATED = b"# news-sitemap: this file and its next line are managed for you"
_MANAGED = (
    rb"(?P<before>\r\n|\n|\r|\A(?:\xef\xbb\xbf)?|(?<=[\r\n]))(?:%b|%b)"
    rb"(?:\r\n|\n|\r)Sitemap: (?P<url>\S+)(?P<after>\r\n|\n|\r|\Z)" % (_ADDED, _CREATED)
)
# 2 January 1980, in nanoseconds. A ZIP archive cannot hold a much earlier time.
_LONG_AGO = 315_619_200 * 10**9


class RobotsChange(NamedTuple):
    report: Report
    content: bytes | None = None  # The new content, if it is to be written.
    # Some generators copy the user's robots.txt only if it is newer than the output's. So our edit keeps
    # the file's time, and a file that holds only our lines is older than any that the user may add.
    modified: int = _LONG_AGO
    remove: bool = False


def robots_change(plan: Plan, folder: Path, existing: Existing) -> RobotsChange:
    options, root, path = plan.options, site_root(plan.site.url), folder / "robots.txt"
    wanted = options.enabled and options.robots_txt and plan.site.is_at_root
    url = file_url(root, options.filename) if root and wanted else None
    try:
        before = read_robots_txt(folder)
        is_link = path.is_symlink() or (path.is_file() and path.stat().st_nlink > 1)
        if is_link and not plan.site.links_robots_txt:
            # Writing through the link would change a source. Replacing it would hide later rules.
            is_missing = url and url not in RobotsTxt(before or b"").sitemaps
            note = f"{path} is a link, so it was left alone; add this line to it: Sitemap: {url}"
            return RobotsChange(Report([note] if is_missing else [], []))
        stale, others = _sort_lines(before or b"", url, root, folder, options.filename, existing)
        # Of a longer file only the start was read, so writing it back would lose the rest.
        is_whole = before is not None and len(before) < MAX_ROBOTS_BYTES
        after = _without_lines(before, stale) if before and is_whole else before
        _, earlier = _sort_lines(plan.site.earlier_robots_txt, url, root, folder, options.filename, existing)
        others = list(dict.fromkeys(earlier + others))
        for each in [*others, url] if url else ():
            after = _with_line(after, each)
    except BadValue as error:
        return RobotsChange(Report([], [f"{path} does not announce the sitemap: {error}"] if url else []))
    fix = "if it is left over from an earlier filename, delete that file"
    report = Report([f"robots.txt also announces {other}; {fix}" for other in others if options.enabled], [])
    if after is None:
        return RobotsChange(report, remove=before is not None)
    if after.startswith(_CREATED) and not _without_lines(after, _managed_urls(after)):
        return RobotsChange(report, after)  # We created the file, and the user has added nothing to it.
    return RobotsChange(report, after if after != before else None, path.stat().st_mtime_ns)


def _sort_lines(
    robots: bytes, url: str | None, root: str | None, folder: Path, filename: str, existing: Existing
) -> tuple[list[str], list[str]]:
    """The URLs of the managed lines that must go, and of those that announce our other sitemaps.

    Any other line names somebody else's file, so it is the user's even though it is under our comment.
    """
    stale, others = [], []
    for written in _managed_urls(robots):
        if written == url or not (named := absolute_url(written)):
            continue
        name, is_here = decode_path(path_of(named))[1:], bool(root) and host_of(named) == host_of(root or "")
        if name == filename:
            if is_here or _was_built_for(existing, host_of(named), if_empty=not root):
                stale.append(written)
        elif is_here and name.endswith(".xml") and "?" not in named and ".." not in name.split("/"):
            if not os.path.lexists(folder / name):
                stale.append(written)
            elif read_if_ours(folder / name):
                others.append(written)
    return stale, others


def _was_built_for(existing: Existing, host: str, *, if_empty: bool) -> bool:
    """Whether the sitemap in the folder was written for this host, before the site's address changed.

    An empty sitemap does not tell, and the answer is then `if_empty`.
    """
    first = re.search(rb"<loc>\w+://([^/]*)", existing.start)
    return first[1] == host.encode() if first else if_empty and bool(existing.start)


def _managed_urls(robots: bytes) -> list[str]:
    """The URL of each `Sitemap:` line that stands under our comment."""
    return [_url(line) for line in re.finditer(_MANAGED, robots)]


def _without_lines(robots: bytes, urls: Collection[str]) -> bytes | None:
    """Removes the managed lines for these URLs. None means that the file itself should go."""
    rest = robots
    for line in reversed(list(re.finditer(_MANAGED, robots))):
        if _url(line) in urls:
            # A line that was added to a file with no last newline takes its own newline with it.
            keeps_newline = line["after"] or line.end() < len(rest) or line.start() == 0
            rest = rest[: line.end("before") if keeps_newline else line.start()] + rest[line.end() :]
    if not robots.startswith(_CREATED):
        return rest
    # If another of our lines is now first, it takes over the comment that lets us remove the whole file.
    return _CREATED + rest.removeprefix(_ADDED) if rest.startswith(_ADDED) else rest or None


def _with_line(robots: bytes | None, url: str) -> bytes:
    """Adds a managed line, unless the file already names the sitemap. Raises `BadValue`."""
    line = b"Sitemap: " + url.encode()
    if robots is None:
        return b"%b\n%b\n" % (_CREATED, line)
    if robots.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise BadValue("it is saved as UTF-16, which crawlers do not read; save it as UTF-8")
    if url in RobotsTxt(robots).sitemaps:
        return robots
    if len(robots) + len(_ADDED) + len(line) + 4 > MAX_ROBOTS_BYTES:
        raise BadValue(f"crawlers read only its first {MAX_ROBOTS_BYTES // 1024} KiB; shorten it")
    newline = b"\r\n" if b"\r\n" in robots else b"\n"
    ours = _ADDED + newline + line
    # A file with no last newline still has none, so that removing our line restores it exactly.
    return robots + (ours + newline if robots[-1:] in (b"", b"\n", b"\r") else newline + ours)


def _url(line: re.Match[bytes]) -> str:
    return line["url"].decode(errors="replace")
