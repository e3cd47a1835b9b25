"""Turns a sitemap or a feed into elements, a few at a time. It loads no DTD, and fetches nothing."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

from lxml import etree

from ..values.protocol import MAX_SITEMAP_BYTES
from ..values.text import quoted
from .files import chunks_of

Element = etree._Element
START = 4096  # The number of bytes that is enough to tell what kind a file is.
MAX_TAGS_IN_ENTRY = 100_000
_IN_MEMORY = 2**21
_GZIP = b"\x1f\x8b"


class BadXml(Exception):
    """The file cannot be read as XML."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.problem, self.line = problem, line


class TooLarge(BadXml):
    """The file is past one of the limits on its size."""


@contextmanager
def unpacked(chunks: Iterable[bytes]) -> Iterator[IO[bytes]]:
    """The uncompressed bytes. Their size is checked before any is parsed, and a large file waits on disk."""
    with ExitStack() as stack:
        stream = _spool(chunks, stack)
        if peek(stream).startswith(_GZIP):
            try:
                stream = _spool(chunks_of(gzip.GzipFile(fileobj=stream, mode="rb")), stack)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise BadXml(f"the gzip data is damaged or cut short ({error})") from None
        yield stream


def _spool(chunks: Iterable[bytes], stack: ExitStack) -> IO[bytes]:
    stream = stack.enter_context(SpooledTemporaryFile(_IN_MEMORY))  # noqa: SIM115
    for chunk in chunks:
        stream.write(chunk)
        if stream.tell() > MAX_SITEMAP_BYTES:
            raise TooLarge(f"it is over {MAX_SITEMAP_BYTES // 2**20} MB uncompressed")
    stream.seek(0)
    return stream


def peek(stream: IO[bytes]) -> bytes:
    start = stream.read(START)
    stream.seek(0)
    return start


def is_html(start: bytes) -> bool:
    return bool(re.search(rb"(?i)<(?:!doctype\s+html|html|head|body)[\s>]", start)) and not is_sitemap(start)


def is_sitemap(start: bytes) -> bool:
    return start.startswith(_GZIP) or bool(re.search(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]", start))


def local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def elements(chunks: Iterable[bytes], holders: tuple[str, ...], *, blanks: bool) -> Iterator[Element]:
    """Yields the element that holds the entries, and then each of its children. Raises `BadXml`.

    That element is the first with one of the names in `holders`, or else the root. To save memory, a child
    is dropped after its turn. It is quicker without `blanks`, the white space between two tags.
    """
    # huge_tree lifts libxml2's 10 MB limit on text, since the protocol allows 50 MB. We set our own limits.
    # Do not add `collect_ids=False`: it makes libxml2 load the DTD that a file names.
    parser = etree.XMLPullParser(
        events=("start",),
        tag=[f"{{*}}{name}" for name in holders],
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_blank_text=not blanks,
        remove_comments=True,
        remove_pis=True,
    )
    holder, open_tags = None, 0
    try:
        for chunk in chunks:
            parser.feed(chunk)
            # lxml raises nothing for an entity such as `&nbsp;`, and later gives a false cause.
            for fatal in parser.feed_error_log.filter_from_fatals():
                raise _not_well_formed(fatal.message, fatal.line)
            for _, element in parser.read_events():
                if holder is None:
                    holder = element
                    yield _without_own_entities(holder)
            if holder is not None and len(holder) > 1:
                yield from holder[:-1]
                del holder[:-1]
                open_tags = 0
            elif (open_tags := open_tags + chunk.count(b"<")) > MAX_TAGS_IN_ENTRY:
                raise TooLarge(f"one element holds over {MAX_TAGS_IN_ENTRY:,} tags")
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise _not_well_formed(str(error.msg), error.lineno) from None
    if holder is None:
        holder = root
        yield _without_own_entities(root)
    yield from holder


def _not_well_formed(message: str, line: int | None) -> BadXml:
    cause = re.sub(r", line \d+, column \d+$", "", message).strip()
    return BadXml(f"not well-formed XML: {cause[:200]}", line or None)


def _without_own_entities(element: Element) -> Element:
    dtd = element.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise BadXml("it defines entities in a DTD, which is not read", 1)
    return element


def sitemap_elements(stream: IO[bytes]) -> Iterator[Element]:
    """Yields the root, and then each of its children. Raises `BadXml` for what Google would not read."""
    _refuse_other_formats(peek(stream))
    children = elements(chunks_of(stream), ("urlset", "sitemapindex"), blanks=False)
    tree = next(children).getroottree()
    if tree.docinfo.system_url:
        raise BadXml("it has a DTD, which a sitemap must not rely on", 1)
    yield tree.getroot()
    yield from children


def _refuse_other_formats(start: bytes) -> None:
    if not start.removeprefix(b"\xef\xbb\xbf").strip() and len(start) < START:
        raise BadXml("the file is empty", 1)
    if start.startswith((b"\xff\xfe", b"\xfe\xff", b"<\0", b"\0<")):
        raise BadXml("it is saved as UTF-16, and Google reads only UTF-8", 1)
    if is_html(start):
        raise BadXml("it is an HTML page, perhaps an error page, and not a sitemap", 1)
    declared = re.search(rb"""<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]+)""", start)
    if declared and declared[1].lower() not in (b"utf-8", b"utf8", b"us-ascii"):
        encoding = quoted(declared[1].decode())
        raise BadXml(f"it declares the encoding {encoding}, and Google reads only UTF-8", 1)
