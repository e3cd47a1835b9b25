"""The rules of `--pages`: what Google finds when it follows an entry, and whether the page agrees with it."""

import re
from datetime import date, datetime, time, timedelta
from unicodedata import normalize

from ...values.dates import Published, duration, is_bare_date, is_stamped_utc, without_time
from ...values.errors import BadValue
from ...values.headlines import cuts, publication_name
from ...values.languages import CHINESE, language_code, language_tag
from ...values.text import is_in_another_script, letters, quoted
from ...values.urls import decode_path
from ..readers.site_reader import Location, Moved, NotThere
from ..readers.subjects import CheckedSite, ListedArticle, Visit
from .registry import ERROR, NOTE, WARNING, Problems, rule

_NORWEGIAN = {"no", "nb", "nn"}
_MINUTE = timedelta(minutes=1)  # An entry may leave out the seconds.
_ALL_OFFSETS = [timedelta(minutes=minutes) for minutes in range(-12 * 60, 14 * 60 + 1, 15)]
_ISO_8601 = r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?))?"


@rule(ERROR, "Publish the page, or remove the entry.")
def no_page(visit: Visit) -> Problems:
    """The page has no file, or answers 404 or 410."""
    if isinstance(visit.failure, NotThere):
        yield visit.at, str(visit.failure)


@rule(ERROR, "Remove the noindex rule, or remove the entry.")
def noindex(visit: Visit) -> Problems:
    """A meta tag or `X-Robots-Tag` says `noindex`, or `unavailable_after` a past time."""
    if visit.page and visit.page.noindex:
        yield visit.at, f"the page has {visit.page.noindex}"


@rule(ERROR, "Allow the URL in robots.txt, or remove the entry.")
def blocked(site: CheckedSite) -> Problems:
    """robots.txt disallows a page or the sitemap for Googlebot-News."""
    allows = site.robots_txt.allows
    for sitemap in site.sitemaps:
        if not allows(f"https://site{sitemap.path}"):
            yield Location(sitemap.file), "robots.txt disallows this sitemap, so Google will not read it"
    for visit in site.visits:
        if not allows(visit.url):
            yield visit.at, "robots.txt disallows the page for Googlebot-News"


@rule(ERROR, "List the canonical URL if it is yours, or remove the entry.")
def canonical_elsewhere(visit: Visit) -> Problems:
    """The page redirects elsewhere, or names another as its canonical."""
    if isinstance(visit.failure, Moved):
        yield visit.at, str(visit.failure)
    elif visit.page and (pointer := visit.page.elsewhere):
        yield visit.at, f"{pointer.how} {pointer.url}"


@rule(WARNING, "Use one spelling in the sitemap, in the page and on the server.")
def not_canonical(visit: Visit) -> Problems:
    """A redirect or the canonical link spells the URL otherwise, as `/a` for `/a.html`."""
    if not (page := visit.page) or page.elsewhere:
        return
    own = decode_path(visit.url)  # To Google, `é`, `%C3%A9` and `%c3%a9` are one spelling.
    others = [each for each in page.redirects if decode_path(each.url) != own]
    # An entry must have the sitemap's own scheme, whichever one the canonical link has.
    others += [each for each in page.canonicals if not decode_path(each.url).endswith(own[own.index(":") :])]
    for other in others[:1]:
        yield visit.at, f"{other.how} {other.url}"


@rule(WARNING, "Publish the image, or correct its URL.")
def missing_image(visit: Visit) -> Problems:
    """A listed image on the site's host is missing."""
    return [(visit.at, f"there is no image at {url}") for url in visit.missing_images]


@rule(NOTE, "Unless you left it out, see whether the sitemap is still rebuilt.")
def unlisted(site: CheckedSite) -> Problems:
    """A feed's story under 24 hours old has no entry, though `build` would list it."""
    if site.failures or any(sitemap.error for sitemap in site.sitemaps):
        return  # A file that could not be read may list the story.
    for feed, age, page in site.unlisted:
        if page.has_own_text and not page.noindex and not page.elsewhere and site.robots_txt.allows(page.url):
            problem = f"the feed has this story from {duration(age)} ago, and no sitemap lists it"
            yield Location(feed, None, page.url), problem


@rule(WARNING, "Give the whole headline, as the page shows it.")
def title_mismatch(article: ListedArticle) -> Problems:
    """The title is not the page's headline, its title in a feed, or its `og:title` or `<title>` less one
    label, whatever the case and punctuation. A page showing only its menu label passes."""
    news, page = article.news, article.page
    if not news.title or not (title := _letters(news.title.text)):
        return
    names = {"", _letters(page.site_name), _letters(news.name.text if news.name else "")}
    headlines = set(map(_letters, page.headlines))
    others = [*article.headlines, *page.titles, *article.feed_titles]
    for text in page.titles:
        # A `<title>` that is the very headline has no label, although it may have a colon.
        if _letters(text) not in headlines and (found := cuts(text)):
            others += [found[0].after, found[-1].before]
            names.add(_letters(found[-1].after))  # The site's name need not be the publication's.
    wanted = {text for name in names for text in (title + name, name + title)}
    if wanted.isdisjoint(map(_letters, others)):
        instead = next((f"has {quoted(text)}" for text in page.headlines + page.titles), "has no headline")
        yield article.at, f"the entry has {quoted(news.title.text)}, and the page {instead}"


def _letters(text: str) -> str:
    return letters(normalize("NFKC", text))  # This makes ligatures and full-width letters plain.


@rule(WARNING, "Give the time of first publication in both places.")
def date_mismatch(article: ListedArticle) -> Problems:
    """The page states another publication time, and no feed has the entry's. The same clock time marked as
    UTC passes, because some themes write that."""
    listed, stated = article.news.published, article.page.dates
    if not listed or not stated:
        return
    others = article.feed_dates + article.page.weak_dates
    if isinstance(listed.value, datetime):  # A day alone does not bear out a time of day.
        others = [each for each in others if not is_bare_date(each)]
    if not any(_is_same_time(listed, each) for each in stated + others):
        yield article.at, f"the entry says {listed.w3c}, and the page says {stated[0].isoformat()}"


def _is_same_time(listed: Published, stated: date) -> bool:
    value = listed.value
    if not isinstance(value, datetime):
        return _falls_on(stated, value)
    if not isinstance(stated, datetime) or is_bare_date(stated):
        return _falls_on(value, without_time(stated))
    if stated.tzinfo:
        as_clock_times = [stated.replace(tzinfo=value.tzinfo)] if is_stamped_utc(stated) else []
        return any(abs(each - value) < _MINUTE for each in (stated, *as_clock_times))
    difference = value.replace(tzinfo=None) - stated
    return any(abs(difference + shift) < _MINUTE for shift in _shifts(value))


def _falls_on(moment: date, day: date) -> bool:
    if not isinstance(moment, datetime) or is_bare_date(moment):
        return without_time(moment) == day
    since_midnight = moment.replace(tzinfo=None) - datetime.combine(day, time())
    return any((since_midnight + shift).days == 0 for shift in _shifts(moment))


def _shifts(moment: datetime) -> list[timedelta]:
    """How far another clock may be from this one: a site shows its own time, or UTC."""
    offset = moment.utcoffset()
    # A time in UTC does not tell which zone the site is in.
    return _ALL_OFFSETS if offset == timedelta() else [timedelta(), -(offset or timedelta())]


@rule(WARNING, "Give the story's own language in the entry and in <html lang>.")
def language_mismatch(article: ListedArticle) -> Problems:
    """The page states another language. A theme's passes: the home page's language, or English above a
    headline in another script."""
    listed, stated, title = article.news.language, article.page.language, article.news.title
    if not listed or not stated or not _are_two_languages(listed.text, stated):
        return
    is_themes_english = language_code(stated) == "en" and title and is_in_another_script(title.text)
    if language_tag(article.home_language) != language_tag(stated) and not is_themes_english:
        yield article.at, f"the entry says {quoted(listed.text)}, and the page says {quoted(stated)}"


def _are_two_languages(listed: str, stated: str) -> bool:
    """False if either is not a language at all."""
    try:
        codes = {language_code(listed), language_code(stated)}
    except BadValue:
        return False
    if len(codes) == 1 or codes <= _NORWEGIAN:
        return False
    if codes == set(CHINESE):
        return language_tag(stated) != "zh"  # A bare `zh` does not say which script it is in.

    from langcodes import Language
    from langcodes.data_dicts import MACROLANGUAGES

    # One language can have an old code and a new one (`tl`, `fil`), or be a variety of another (`ckb`, `ku`).
    one, other = (Language.get(code).language or code for code in codes)
    return one not in (other, MACROLANGUAGES.get(other)) and MACROLANGUAGES.get(one) != other


@rule(WARNING, "Let the theme write each value with a JSON filter.")
def broken_json_ld(article: ListedArticle) -> Problems:
    """A JSON-LD script is not JSON."""
    if article.page.has_broken_json_ld:
        yield article.at, "a JSON-LD script on the page is not valid JSON"


@rule(NOTE, "Write the true times, in the form 2026-03-10T08:00:00-03:00.")
def markup_date(article: ListedArticle) -> Problems:
    """A JSON-LD `datePublished` or `dateModified` is not ISO 8601 or has a time with no zone, or
    `dateModified` is earlier."""
    for published, modified in dict.fromkeys(article.page.markup_dates):
        for key, text in (("datePublished", published), ("dateModified", modified)):
            if text and not _iso_8601(text):
                yield article.at, f"{key} is {quoted(text)}, which is not ISO 8601 with a zone"
        first, last = _iso_8601(published), _iso_8601(modified)
        if first and last and _is_before(last, first):
            yield article.at, f"dateModified, {modified}, is before datePublished, {published}"


def _is_before(one: datetime, other: datetime) -> bool:
    return one < other if one.tzinfo and other.tzinfo else one.date() < other.date()


def _iso_8601(text: str) -> datetime | None:
    """A day alone is given no zone."""
    try:
        return datetime.fromisoformat(text) if re.fullmatch(_ISO_8601, text) else None
    except ValueError:
        return None


@rule(NOTE, "State the time with its zone, as datePublished in JSON-LD.", is_advice=True)
def no_date(article: ListedArticle) -> Problems:
    """The markup states no publication time with a zone."""
    dates = article.page.dates
    if not dates:
        yield article.at, "the page states no date for machines to read"
    elif not any(isinstance(each, datetime) and each.tzinfo for each in dates):
        written = dates[0].isoformat().removesuffix("T00:00:00")
        yield article.at, f"the page's date {written} has no time with a zone"


@rule(NOTE, "Name each author, as author in JSON-LD.", is_advice=True)
def no_author(article: ListedArticle) -> Problems:
    """The markup names no author."""
    if not article.page.has_author:
        yield article.at, "the page's markup names no author"


@rule(NOTE, "Name the story's picture in JSON-LD or as og:image.", is_advice=True)
def no_image(article: ListedArticle) -> Problems:
    """The markup names no image."""
    if not article.page.has_image:
        yield article.at, "the page's markup names no image"


@rule(NOTE, 'Add <meta name="robots" content="max-image-preview:large">.', is_advice=True)
def small_preview(article: ListedArticle) -> Problems:
    """The page lacks `max-image-preview:large`, which Discover's large pictures need."""
    if set(article.page.preview_sizes) != {"large"}:  # Where rules disagree, Google obeys the strictest.
        yield article.at, "the page does not allow a large picture in previews"


@rule(NOTE, "Use one name in the sitemap, og:site_name and JSON-LD.", is_advice=True)
def name_mismatch(article: ListedArticle) -> Problems:
    """The page and the entry name the site differently."""
    listed, stated = article.news.name, article.page.site_name
    if listed and stated and letters(publication_name(listed.text)) != letters(publication_name(stated)):
        yield article.at, f"the entry says {quoted(listed.text)}, and the page says {quoted(stated)}"
