"""The rules that need no page: those about each entry's values, and then those about files and tags."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from ...pages.xml_stream import TooLarge
from ...values.dates import Window, duration
from ...values.headlines import publication_name, without_name
from ...values.languages import sitemap_language_problem
from ...values.protocol import (
    IMAGE_NS,
    MAX_AGE_HOURS,
    MAX_NEWS_ENTRIES,
    MAX_URL_LENGTH,
    MAX_URLS,
    NEWS_NS,
    SITEMAP_NS,
)
from ...values.text import clean, quoted
from ...values.urls import absolute_url, folder_of, host_of, is_loopback, page_keys, path_below
from ..readers.site_reader import Location, Moved, NotThere
from ..readers.sitemap import ORIGIN, How, NewsTags, Sitemap, Text, host_in, read_w3c_date
from ..readers.subjects import CheckedSite
from .registry import ERROR, NOTE, WARNING, Problems, rule

_NOT_IN_URL = re.compile(r"""[\s<>"{}|\\^]""")
_PLAIN_URL = re.compile(rf"[a-zA-Z0-9:/._%-]{{,{MAX_URL_LENGTH}}}")
_NOT_ABSOLUTE = "is not an absolute http or https URL"
# The XML parser has already resolved each entity once, so one that is left was escaped twice.
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|<!\[CDATA\[|&(?:#\d+|#[xX][\da-fA-F]+|[a-zA-Z]\w+);")
_YEAR_OR_MONTH = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2]))?", re.ASCII)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@rule(ERROR, "Write 2026-03-10, or 2026-03-10T08:00:00-03:00 with its zone.")
def bad_date(sitemap: Sitemap) -> Problems:
    """A publication date or a `lastmod` is not a real W3C date, or is a time with no zone."""
    problem = "is not a real date in a form that Google reads"
    for news in sitemap.news:
        if news.date and not news.published:
            yield sitemap.at(news.date), f"{quoted(news.date.text)} {problem}"
    for lastmod in sitemap.lastmods:
        # W3C allows a year or a month alone. Google refuses them only as a publication date.
        if not read_w3c_date(lastmod.text) and not _YEAR_OR_MONTH.fullmatch(lastmod.text):
            yield sitemap.at(lastmod), f"the lastmod {quoted(lastmod.text)} {problem}"


@rule(ERROR, "Remove the entry or its news:news, and rebuild on a schedule.")
def expired(sitemap: Sitemap) -> Problems:
    """The story is over 48 hours old, in every zone if its date has no time."""
    window = Window(sitemap.checked_at, MAX_AGE_HOURS)
    for news in sitemap.news:
        if news.date and news.published and (overdue := window.overdue(news.published)) > 0:
            problem = f"{quoted(news.date.text)} is {duration(overdue)} past the {window.hours} hours"
            yield sitemap.at(news.date), problem


@rule(ERROR, "List a story only once it is published, and check its time zone.")
def future(sitemap: Sitemap) -> Problems:
    """The story's date is still ahead, in every zone if it has no time."""
    for news in sitemap.news:
        if news.date and news.published and (wait := news.published.begins - sitemap.checked_at) > 0:
            yield sitemap.at(news.date), f"{quoted(news.date.text)} is {duration(wait)} from now"


@rule(ERROR, "Write a bare ISO 639 code in lower case, or zh-cn or zh-tw.")
def bad_language(sitemap: Sitemap) -> Problems:
    """Google refuses the language, as it does `jp`, `en-US`, `zh` and `und`."""
    for news in sitemap.news:
        if news.language and (problem := sitemap_language_problem(news.language.text)):
            yield sitemap.at(news.language), problem


@rule(ERROR, "Write the name as on news.google.com, in plain text.")
def bad_name(sitemap: Sitemap) -> Problems:
    """The publication's name has parentheses, markup, or a doubly escaped entity."""
    for news in sitemap.news:
        if news.name and (extra := _beside_the_name(news.name.text)):
            yield sitemap.at(news.name), f"the name {quoted(news.name.text)} holds {extra}"


@lru_cache(maxsize=256)
def _beside_the_name(name: str) -> str | None:
    return "parentheses" if publication_name(name) != clean(name) else _markup_in(name)


@rule(WARNING, "Use one name for each language.")
def several_names(sitemap: Sitemap) -> Problems:
    """A file's entries in one language name different publications."""
    names: dict[str, dict[str, list[Text]]] = defaultdict(lambda: defaultdict(list))
    for news in sitemap.news:
        if news.name and news.language:
            names[news.language.text][news.name.text].append(news.name)
    for by_name in names.values():
        (usual, *_), *others = sorted(by_name.values(), key=len, reverse=True)
        for first, *_ in others:
            problem = f"the name is {quoted(first.text)}, and on line {usual.line} it is {quoted(usual.text)}"
            yield sitemap.at(first), problem


@rule(WARNING, "Give the headline alone, as plain text.")
def title(sitemap: Sitemap) -> Problems:
    """The title holds markup, its own date, or the publication's name as a label. With `--pages`, the
    page's own headline passes, unless it ends with the name."""
    for news in sitemap.news:
        headlines = sitemap.headlines.get(news.loc, ())
        if news.title and (extra := _beside_the_headline(news.title.text, news, headlines)):
            yield sitemap.at(news.title), f"{quoted(news.title.text)} holds {extra}"


def _beside_the_headline(title: str, news: NewsTags, headlines: Sequence[str]) -> str | None:
    name = news.name.text if news.name else ""
    if headlines and clean(title) in headlines and without_name(title, name, at_start=False) == title:
        return None
    if name and name.casefold() in title.casefold() and _is_label(name.casefold(), title.casefold()):
        return "the publication's name"
    # A date that can be read starts with its year, which few titles hold.
    if news.date and news.published and news.date.text[:4] in title:
        pattern = _date_pattern(news.published.day)
        if re.search(pattern, title) and not any(re.search(pattern, each) for each in headlines):
            return "its date"
    return _markup_in(title)


def _markup_in(text: str) -> str | None:
    found = ("<" in text or "&" in text) and _MARKUP.search(text)
    if not found:
        return None
    return "markup" if found[0].startswith("<") else "an entity that was escaped twice"


def _is_label(name: str, title: str) -> bool:
    """A story may be about the publication, so its name counts only where it is set off from the headline."""
    labels = (f"({name})", f"[{name}]", f"| {name} |", f" - {name} - ")
    return title == name or without_name(title, name) != title or any(each in title for each in labels)


@lru_cache(maxsize=256)
def _date_pattern(when: date) -> str:
    """Matches the day in figures, or with its month as a word."""
    year, month, day = when.year, f"0?{when.month}", f"0?{when.day}"
    name = rf"{_MONTHS[when.month - 1]}[a-z]*\.?"
    forms = (
        rf"{year}[-/.年]\s?{month}[-/.月]\s?{day}",
        rf"(?:{day}[-/.]{month}|{month}[-/.]{day})[-/.]{year}",
        rf"{name} {day}(?:st|nd|rd|th)?,? {year}",
        rf"{day}(?:st|nd|rd|th)? (?:of )?{name},? {year}",
        rf"{day}(?:\. | de )[^\W\d]{{3,}} (?:de )?{year}",
    )
    return rf"(?i)(?<!\d)(?:{'|'.join(forms)})(?!\d)"


@rule(ERROR, "Write the public, absolute, percent-encoded URL.")
def bad_url(sitemap: Sitemap) -> Problems:
    """A URL is relative, loopback or over 2,047 characters, holds white space or one of `<>"{}|\\^`, or lacks
    the site's host or scheme. An image's URL is relative."""
    good: tuple[str, ...] = ()  # The last origin that passed. Nearly every URL has the same one.
    for loc in sitemap.locs:
        url = loc.text
        if url.startswith(good) and _PLAIN_URL.fullmatch(url):
            continue
        if not (origin := ORIGIN.match(url)):
            yield sitemap.at(loc), f"{quoted(url)} {_NOT_ABSOLUTE}"
        elif len(url) > MAX_URL_LENGTH:
            yield sitemap.at(loc), f"it has {len(url):,} characters, and the most is {MAX_URL_LENGTH:,}"
        elif character := _NOT_IN_URL.search(url):
            yield sitemap.at(loc), f"{quoted(url)} holds {character[0]!r}"
        elif problem := _origin_problem(origin[0], sitemap.host, sitemap.origin):
            yield sitemap.at(loc), problem
        else:
            good = (f"{origin[0]}/",)
    for image in sitemap.images:
        if not ((origin := ORIGIN.match(image.text)) and host_in(origin[0])):
            yield sitemap.at(image), f"the image {quoted(image.text)} {_NOT_ABSOLUTE}"
    if (at := sitemap.robots_line) and not absolute_url(at.loc or ""):
        yield at, f"{quoted(at.loc)} {_NOT_ABSOLUTE}"


@lru_cache(maxsize=256)
def _origin_problem(origin: str, site_host: str | None, site_origin: str | None) -> str | None:
    if not (host := host_in(origin)):
        return f"{quoted(origin)} has no valid host"
    if is_loopback(host):
        return f"{quoted(origin)} is a loopback address"
    if host != site_host:
        return f"it is on {host}, and the site is on {site_host}"
    scheme = origin.partition(":")[0].lower()
    if site_origin and not site_origin.startswith(f"{scheme}:"):
        return f"it starts with {scheme}://, and the site is at {site_origin}"
    return None


@rule(ERROR, "List each page once, in the spelling of its canonical link.")
def duplicate(site: CheckedSite) -> Problems:
    """A page is listed twice, in any spelling, in a file or across an index's parts."""
    groups: dict[tuple[str, bool], dict[str, tuple[str, Text]]] = defaultdict(dict)
    for sitemap in site.sitemaps:
        firsts = groups[sitemap.index or sitemap.file, sitemap.is_index]
        for loc in sitemap.locs:
            for key in page_keys(loc.text):
                file, first = firsts.setdefault(key, (sitemap.file, loc))
                if first is not loc:
                    spelling = "" if first.text == loc.text else f", as {first.text}"
                    yield sitemap.at(loc), f"it is already listed at {file}:{first.line}{spelling}"
                    break


@rule(WARNING, "Move the sitemap up, or submit it in Search Console.")
def out_of_scope(sitemap: Sitemap) -> Problems:
    """A URL is outside the sitemap's own folder."""
    folder = folder_of(sitemap.path)
    if folder == "/" or not sitemap.knows_path:
        return
    usual = f"https://{sitemap.host}{folder}"
    for loc in sitemap.locs:
        url = None if loc.text.startswith(usual) else absolute_url(loc.text)
        if url and host_of(url) == sitemap.host and path_below(url, usual) is None:
            yield sitemap.at(loc), f"it is outside the folder {folder}"


@rule(ERROR, "Deploy again. A cache may need a longer --wait.")
def not_deployed(site: CheckedSite) -> Problems:
    """With `--same-as`: a live file is missing, or differs from the folder's."""
    return [(at, str(error)) for at, error in site.differences]


@rule(ERROR, "Serve well-formed XML in UTF-8, with & and < escaped in text.")
def malformed(sitemap: Sitemap) -> Problems:
    """The file is empty, cut short, HTML, UTF-16 or otherwise ill-formed, or relies on a DTD."""
    if sitemap.error and not isinstance(sitemap.error, TooLarge):
        yield Location(sitemap.file, sitemap.error.line), sitemap.error.problem


@rule(ERROR, "Remove old entries, or split the file under a sitemap index.")
def too_large(sitemap: Sitemap) -> Problems:
    """The file is past a [limit](#limits) on its size."""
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
    """An index's part is missing, or a file that robots.txt names with the word `news`."""
    return [(at, str(error)) for at, error in site.failures if isinstance(error, NotThere)]


@rule(ERROR, "See whether the server works, and try again.")
def unreachable(site: CheckedSite) -> Problems:
    """A part, a page or robots.txt times out, answers 403, 429 or 5xx, is past a limit, or is outside the
    site."""
    for at, error in [*site.failures, *((visit.at, visit.failure) for visit in site.visits)]:
        if error and not isinstance(error, NotThere | Moved):
            yield at, str(error)


@rule(WARNING, "Search Console may complain, so see why the build left out every story.")
def empty(sitemap: Sitemap) -> Problems:
    """The file lists no URL."""
    if sitemap.is_sitemap and not sitemap.entry_count:
        yield sitemap.at_root, "it lists nothing"


@rule(WARNING, "Check the site's news sitemap, or add the news tags to this one.")
def no_news(site: CheckedSite) -> Problems:
    """Neither the file nor another part of its index declares the news namespace."""
    urlsets = [sitemap for sitemap in site.sitemaps if sitemap.root == "urlset"]
    with_news = {each.index or each.file for each in urlsets if each.declares_news or each.has_news}
    for sitemap in urlsets:
        if (sitemap.index or sitemap.file) not in with_news:
            yield sitemap.at_root, "it does not declare the news namespace, so it is no news sitemap"


@rule(ERROR, f"Use exactly {SITEMAP_NS}, {NEWS_NS} for news tags, and {IMAGE_NS} for image tags.")
def namespace(sitemap: Sitemap) -> Problems:
    """A tag is in the wrong namespace, or the root element is not a sitemap's."""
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
    """Google ignores the tag, such as `keywords`, `genres` or an image's caption."""
    return [
        (at, f"Google no longer reads {tag.name}") for at, tag in sitemap.odd_tags if tag.how is How.RETIRED
    ]
