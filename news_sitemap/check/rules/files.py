"""The rules about whole files, and about which tags they have."""

from ...pages.xml_stream import TooLarge
from ...values.protocol import IMAGE_NS, MAX_NEWS_ENTRIES, MAX_URLS, NEWS_NS, SITEMAP_NS
from ...values.text import quoted
from ..readers.article import CheckedSite
from ..readers.sitemap import Sitemap
from ..readers.source import Location, Moved, NotThere
from ..readers.tags import How
from .registry import ERROR, NOTE, WARNING, Problems, rule


@rule(ERROR, "Deploy again. A cache may need a longer --wait.")
def not_deployed(site: CheckedSite) -> Problems:
    """With `--same-as`: the sitemap or a part is not there, or is not the one in the folder."""
    return [(at, str(error)) for at, error in site.differences]


@rule(ERROR, "Serve well-formed XML in UTF-8, with & and < escaped in text.")
def malformed(sitemap: Sitemap) -> Problems:
    """The file is empty, cut short, HTML, UTF-16 or otherwise not well-formed, or it relies on a DTD."""
    if sitemap.error and not isinstance(sitemap.error, TooLarge):
        yield Location(sitemap.file, sitemap.error.line), sitemap.error.problem


@rule(ERROR, "Remove old entries, or split the file under a sitemap index.")
def too_large(sitemap: Sitemap) -> Problems:
    """The file is past one of the [limits](#limits) on its size."""
    if isinstance(sitemap.error, TooLarge):
        yield Location(sitemap.file, sitemap.error.line), sitemap.error.problem


@rule(ERROR, "Split the file, and list the parts in a sitemap index.")
def too_many(sitemap: Sitemap) -> Problems:
    """A file has over 1,000 news entries, or over 50,000 URLs or parts."""
    at = sitemap.at_root
    if sitemap.entry_count > MAX_URLS and sitemap.is_index:
        yield at, f"it has over {MAX_URLS:,} parts, so none was read"
    elif sitemap.entry_count > MAX_URLS:
        yield at, f"it has over {MAX_URLS:,} URLs; the rest were not read"
    if len(sitemap.news) > MAX_NEWS_ENTRIES:
        yield at, f"it has {len(sitemap.news):,} news entries, and Google takes {MAX_NEWS_ENTRIES:,}"


@rule(ERROR, "List the inner index's parts in the outer one.")
def nested_index(site: CheckedSite) -> Problems:
    """An index lists an index."""
    return [(at, "this part is itself an index") for at in site.nested_indexes]


@rule(ERROR, "Publish the file, or remove the line that names it.")
def missing_file(site: CheckedSite) -> Problems:
    """An index's part is not there, or robots.txt names a missing file with the word `news` in its name."""
    return [(at, str(error)) for at, error in site.failures if isinstance(error, NotThere)]


@rule(ERROR, "See whether the server works, and try again.")
def unreachable(site: CheckedSite) -> Problems:
    """A part, a page or robots.txt could not be read, because of a time-out, a 403, 429 or 5xx, a limit, or
    an address outside the site."""
    for at, error in [*site.failures, *((visit.at, visit.failure) for visit in site.visits)]:
        if error and not isinstance(error, NotThere | Moved):
            yield at, str(error)


@rule(WARNING, "Keep the latest story as a plain URL, or Search Console may complain.")
def empty(sitemap: Sitemap) -> Problems:
    """The file lists no URL at all."""
    if sitemap.is_sitemap and not sitemap.entry_count:
        yield sitemap.at_root, "it lists nothing"


@rule(WARNING, "Check the site's news sitemap, or add the news tags to this one.")
def no_news(site: CheckedSite) -> Problems:
    """The file does not declare the news namespace. In an index that also has news, such a part is fine."""
    urlsets = [sitemap for sitemap in site.sitemaps if sitemap.root == "urlset"]
    with_news = {each.index or each.file for each in urlsets if each.declares_news or each.has_news}
    for sitemap in urlsets:
        if (sitemap.index or sitemap.file) not in with_news:
            yield sitemap.at_root, "it does not declare the news namespace, so it is no news sitemap"


@rule(ERROR, f"Use exactly {SITEMAP_NS}, {NEWS_NS} for news tags, and {IMAGE_NS} for image tags.")
def namespace(sitemap: Sitemap) -> Problems:
    """A sitemap, news or image tag is in the wrong namespace, or the root element is not a sitemap's."""
    if sitemap.root and not sitemap.is_sitemap:
        problem = f"the root element is {quoted(sitemap.root)}, not urlset or sitemapindex"
        yield sitemap.at_root, problem
    reported = set()  # One wrong declaration affects every entry.
    for at, tag in sitemap.odd_tags:
        if tag.how is How.IN_OTHER_NAMESPACE and tag.namespace not in reported:
            reported.add(tag.namespace)
            where = f"the namespace {quoted(tag.namespace)}" if tag.namespace else "no namespace"
            yield at, f"{tag.name} is in {where}"


@rule(ERROR, "Give each entry a loc, a name, a language, a date and a title.")
def missing_tag(sitemap: Sitemap) -> Problems:
    """A required tag is missing, empty or misplaced."""
    for at, tag in sitemap.odd_tags:
        if tag.how is How.MISSING:
            yield at, f"{tag.name} is missing"
        elif tag.how is How.EMPTY:
            yield at, f"{tag.name} is empty"
        elif tag.how is How.MISPLACED:
            yield at, f"{quoted(tag.name)} is misplaced or misspelt, so it does not count"


@rule(ERROR, "Keep only one of them.")
def repeated_tag(sitemap: Sitemap) -> Problems:
    """A tag is given twice in one entry."""
    return [(at, f"{tag.name} is repeated") for at, tag in sitemap.odd_tags if tag.how is How.REPEATED]


@rule(NOTE, "You can remove the tag.")
def retired_tag(sitemap: Sitemap) -> Problems:
    """Google no longer reads the tag, such as `keywords`, `genres` or an image's caption."""
    return [
        (at, f"Google no longer reads {tag.name}") for at, tag in sitemap.odd_tags if tag.how is How.RETIRED
    ]
