"""From entries to the bytes of each file."""

import posixpath
from pathlib import Path

from .options import Options
from .protocol import IMAGE_NS, MAX_NEWS_ENTRIES, NEWS_NS, SITEMAP_NS
from .urls import encode_path
from .verdicts import Entry

_TEMPLATES = Path(__file__).parent / "templates"


def render(entries: list[Entry], site_url: str, options: Options) -> dict[str, bytes]:
    """Files by their path in the output. Each comes after those that it names."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    template = environment.get_template("sitemap.xml.jinja")
    stem = options.filename.removesuffix(".xml")
    files = {f"{stem}.css": (_TEMPLATES / "sitemap.css").read_bytes()} if options.stylesheet else {}
    settled = {
        "SITEMAP_NS": SITEMAP_NS,
        "NEWS_NS": NEWS_NS,
        "IMAGE_NS": IMAGE_NS,
        "images": options.images,
        "stylesheet": options.stylesheet and encode_path(f"{posixpath.basename(stem)}.css"),
    }

    parts = []
    if len(entries) > MAX_NEWS_ENTRIES:
        for number, start in enumerate(range(0, len(entries), MAX_NEWS_ENTRIES), 1):
            name, batch = f"{stem}-{number}.xml", entries[start : start + MAX_NEWS_ENTRIES]
            files[name] = template.render(settled, parts=[], entries=batch).encode()
            parts.append(site_url + encode_path(name))
    files[options.filename] = template.render(settled, parts=parts, entries=[] if parts else entries).encode()
    return files
