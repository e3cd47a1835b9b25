"""Turns XML into elements, a few at a time. It loads no DTD or entity, and fetches nothing."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from lxml import etree

from ..values.protocol import MAX_SITEMAP_BYTES
from ..values.text import quoted

START = 4096  # The number of bytes that is enough to tell what kind a file is.
FEED_TAGS = (b"rss", b"feed", b"RDF")
_TAG_OR_COMMENT = re.compile(rb"(?s)<!--.*?(?:-->|$)|<(?:\w+:)?(\w+)")


def first_tag(start: bytes) -> bytes | None:
    # Without its zeros, UTF-16 can be searched too.
    return next(filter(None, _TAG_OR_COMMENT.findall(start.replace(b"\0", b""))), None)


def is_feed(file: str) -> bool:
    """Whether the file starts as RSS or Atom does. A file that cannot be read is no feed."""
    try:
        with open(file, "rb") as stream:
            return first_tag(stream.read(START)) in FEED_TAGS
    except OSError:
        return False


Element = etree._Element
MAX_TAGS_IN_ENTRY = 100_000
_CHUNK = 2**16
_IN_MEMORY = 2**21
_GZIP = b"\x1f\x8b"


class BadXml(Exception):
    """The file cannot be read as XML."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.problem, self.line = problem, line


class TooLarge(BadXml):
    """The file is past one of the limits on its size."""


def chunks_of(stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(partial(stream.read, _CHUNK), b"")


def take(chunks: Iterator[bytes], size: int) -> bytes:
    """Joins whole chunks, until there are at least `size` bytes or no more chunks."""
    taken = bytearray()
    while len(taken) < size and (chunk := next(chunks, None)) is not None:
        taken += chunk
    return bytes(taken)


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


def peek(stream: IO[bytes]) -> bytes:
    start = stream.read(START)
    stream.seek(0)
    return start


def is_html(start: bytes) -> bool:
    return bool(re.search(rb"(?i)<(?:!doctype\s+html|html|head|body)[\s>]", start)) and not is_sitemap(start)


def is_sitemap(start: bytes) -> bool:
    return start.startswith(_GZIP) or bool(re.search(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]", start))


def elements(stream: IO[bytes]) -> Iterator[Element]:
    """Yields the root, and then each of its children. To save memory, a child is dropped after its turn."""
    _refuse_other_formats(peek(stream))
    # huge_tree lifts libxml2's 10 MB limit on text, since the protocol allows 50 MB. We set our own limits.
    parser = etree.XMLPullParser(
        events=("start",),
        tag=("{*}urlset", "{*}sitemapindex"),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    root, open_tags = None, 0
    try:
        for chunk in chunks_of(stream):
            parser.feed(chunk)
            for _, element in parser.read_events():
                if root is None:
                    root = _root_of(element)
                    yield root
            if root is not None and len(root) > 1:
                yield from root[:-1]
                del root[:-1]
                open_tags = 0
            elif (open_tags := open_tags + chunk.count(b"<")) > MAX_TAGS_IN_ENTRY:
                raise TooLarge(f"one element holds over {MAX_TAGS_IN_ENTRY:,} tags")
        whole = parser.close()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", str(error.msg)).strip()
        raise BadXml(f"not well-formed XML: {cause[:200]}", error.lineno or None) from None
    if root is None:
        yield _root_of(whole)
    yield from whole


def _root_of(element: Element) -> Element:
    tree = element.getroottree()
    dtd = tree.docinfo.internalDTD
    if dtd is not None and (dtd.entities() or tree.docinfo.system_url):
        raise BadXml("it has a DTD, which a sitemap must not rely on", 1)
    return tree.getroot()


def _spool(chunks: Iterable[bytes], stack: ExitStack) -> IO[bytes]:
    stream = stack.enter_context(SpooledTemporaryFile(_IN_MEMORY))  # noqa: SIM115
    for chunk in chunks:
        stream.write(chunk)
        if stream.tell() > MAX_SITEMAP_BYTES:
            raise TooLarge(f"it is over {MAX_SITEMAP_BYTES // 2**20} MB uncompressed")
    stream.seek(0)
    return stream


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
