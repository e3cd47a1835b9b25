"""What a build says of settings and values that seem not to do what their author meant."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from ..model.article import Article, Verdict
from ..model.candidate import Candidate
from ..model.filters import RULES, Filter, FilterRule, Rules, is_one_slip_from, just_misses, terms_of
from ..model.plan import Entry
from ..pages.robots_meta import says_index, says_noindex, unknown_rule
from ..values.dates import BadDate
from ..values.html import text_without_code
from ..values.languages import is_plainly_not_english, language_code
from ..values.text import folded, quoted
from ..values.urls import file_url, folder_of, path_below
from .entries import Accepted, Context, correction
from .held_back import KeepOut
from .markup import unknown_type
from .verdicts import Case

_SAMPLED = 5  # So many stories are enough to show that a site has not set its language.
_OTHER_KIND = {"tags": "categories", "categories": "tags"}


def unused_values(article: Article, context: Context) -> Iterator[str]:
    """A note for each value of a listed article that cannot be used. Its entry is right without them."""
    try:
        correction(article, context)
    except BadDate as error:
        yield f"its date of correction is not used, because {error}"
    if article.image_as_written and not (article.image and context.lead_images.is_published(article.image)):
        yield f"its image {quoted(article.image_as_written)} is not in the output; correct the path"
    if context.options.structured_data:
        yield from unknown_type(article)


def mistyped_retractions(candidates: list[Candidate], keep_out: KeepOut, named: set[str]) -> Iterator[str]:
    """A page whose `noindex` is mistyped gets no tag, however old it is. Those in `named` have a warning."""
    for candidate in candidates:
        if candidate.draft or candidate.copy_in or candidate.source in named:
            continue
        rules = keep_out.rules_of(candidate)
        if rules and not says_noindex(rules) and (problem := unknown_rule(rules)):
            yield f"{candidate.source}: {problem}"


def not_in_english(listed: list[tuple[Candidate, Accepted]], context: Context) -> Iterator[str]:
    """Generators and themes say `en` unless they are told otherwise. `listed` has the newest first."""
    if context.options.language and language_code(context.options.language) == "en":
        return
    english = (story for story, each in listed if each.entry.news and each.entry.news.language == "en")
    samples = islice(((story, sample) for story in english if (sample := story.language_sample)), _SAMPLED)
    texts = ((story.source, text_without_code(html), fix) for story, (html, fix) in samples if html)
    if fixes := {source: fix for source, text, fix in texts if is_plainly_not_english(text)}:
        usual = f"set {context.site.setting_name('site_language')}, or give a story its own `lang`, even `en`"
        fix = next(iter(fixes.values())) or usual
        yield f"{', '.join(fixes)}: listed as English, but the text is not English; {fix}"


def about_the_sitemap(entries: Sequence[Entry], context: Context) -> Iterator[str]:
    sitemap_url = file_url(context.site.url, context.options.filename)
    # A site that also disallows its home page is a preview, and means to hide everything.
    if not context.robots_txt.allows(sitemap_url) and context.robots_txt.allows(context.site.url):
        yield f"robots.txt disallows {sitemap_url}, so Google will not read it; allow it there"
    folder = folder_of(sitemap_url)
    outside = (entry.loc for entry in entries if not entry.loc.startswith(folder))
    if above := next((loc for loc in outside if path_below(loc, folder) is None), None):
        fix = "move the sitemap up with filename, or submit it in Search Console"
        yield f"{above} is outside the sitemap's folder, so Google may ignore it; {fix}"


def about_the_rules(candidates: Sequence[Candidate], cases: list[Case], context: Context) -> Iterator[str]:
    listed = [case.candidate for case in cases if case.verdict is Verdict.LISTED]
    if context.include:
        yield from _include_matches_nothing(context.include, candidates, cases, context)
    if context.exclude:
        not_opted_in = [each for each in listed if not each.filing.opts_in]
        rules = [*_path_rules(context.exclude), *context.exclude.terms]
        yield from _near_misses("exclude", rules, not_opted_in, candidates, context)
    if keep_out := context.keep_out.filter:
        not_opted_in = [each for each in listed if not says_index(context.keep_out.rules_of(each))]
        yield from _near_misses("keep_out", _path_rules(keep_out), not_opted_in, candidates, context)
        yield from _slips(keep_out.terms, not_opted_in, candidates, context.keep_out)


def _path_rules(rules: Filter) -> list[FilterRule]:
    return [FilterRule("paths", text) for text in rules.paths]


def _slips(
    rules: list[FilterRule], listed: list[Candidate], candidates: Sequence[Candidate], keep_out: KeepOut
) -> Iterator[str]:
    """One slip between a story and a tag or a category of `keep_out` puts an advertisement in Google News."""
    indexed = [each for each in candidates if says_index(keep_out.rules_of(each))]
    # A word that is given both as a tag and as a category is one rule, which matches in either way.
    for word, rule in {folded(rule.text): rule for rule in rules}.items():
        misses = list(_misses(rule, listed))
        if any(_matches_any(_one_rule(each), candidates) for each in rules if folded(each.text) == word):
            meant = {folded(miss.cause) for miss in _misses(rule, indexed)}
            misses = [miss for miss in misses if folded(miss.cause) not in meant]
            fix, if_meant = "too, or correct the story", "give one such story `googlebot-news: index`"
        else:
            published = (each for each in candidates if each.days and not each.draft and not each.copy_in)
            older = (miss for miss in _misses(rule, published) if miss.story not in indexed)
            misses = misses or list(islice((miss for miss in older if not keep_out.why(miss.story)), 1))
            fix, if_meant = "instead", "remove the rule until a story matches it"
        for story, has, cause in misses:
            yield (
                f"{story.source} is not kept out of Google News, but {has} just misses keep_out.{rule}; "
                f"to keep it out, give keep_out {cause} {fix}; if the difference is meant, {if_meant}"
            )


class _Miss(NamedTuple):
    story: Candidate
    has: str  # Such as "its tag 'Sponsord/Acme'".
    cause: str  # The part of that which misses, such as "the tag 'Sponsord'".


def _misses(rule: FilterRule, stories: Iterable[Candidate]) -> Iterator[_Miss]:
    for story, kind in product(stories, _OTHER_KIND):
        for term in dict.fromkeys(terms_of(story, kind)):
            if level := just_misses(rule, kind, term):
                yield _Miss(story, f"its {RULES[kind]} {quoted(term)}", f"the {RULES[kind]} {quoted(level)}")


def _include_matches_nothing(
    include: Filter, candidates: Sequence[Candidate], cases: list[Case], context: Context
) -> Iterator[str]:
    filtered = (case.candidate for case in cases if case.is_fresh and case.verdict is Verdict.FILTERED)
    missed = next((each for each in filtered if not (context.exclude and context.exclude.match(each))), None)
    if missed and include.paths and not _matches_any(include, candidates):
        paths = ", ".join(map(quoted, include.paths))
        yield (
            f"include matches no source of the site, so it leaves out {missed.source} and every other story; "
            f"correct its paths, {paths}, to match paths like that one"
        )


def _near_misses(
    option: str,
    rules: list[FilterRule],
    listed: list[Candidate],
    candidates: Sequence[Candidate],
    context: Context,
) -> Iterator[str]:
    """A rule that matches nothing may be meant for later, so it is a mistake only if it just misses."""
    for rule in rules:
        found = next(_nearly_matched(rule, listed, context.site.content_folder), None)
        if found and not _matches_any(_one_rule(rule), candidates):
            article, meant = found
            yield (
                f"{article.source} is listed, because {option}.{rule} matches no article; "
                f"to leave it out, give {option} the {RULES[meant.kind]} {quoted(meant.text)} instead"
            )


def _nearly_matched(
    rule: FilterRule, listed: list[Candidate], content_folder: str
) -> Iterator[tuple[Candidate, FilterRule]]:
    """Each listed article that the rule just misses, with the rule that its author probably meant."""
    if meant := _in_another_place(rule, content_folder):
        yield from ((article, meant) for article in filter(_one_rule(meant).match, listed))
    for article in listed:
        yield from ((article, meant) for meant in _in_another_spelling(rule, article))


def _in_another_spelling(rule: FilterRule, article: Candidate) -> Iterator[FilterRule]:
    """Its tags or categories that are one slip from the rule, or its path in another letter case."""
    if rule.kind in _OTHER_KIND:
        for kind in (rule.kind, _OTHER_KIND[rule.kind]):
            slips = (term for term in terms_of(article, kind) if is_one_slip_from(rule.text, term))
            yield from (FilterRule(kind, term) for term in slips)
    elif (name := rule.text.strip("./*")) and (found := re.search(re.escape(name), article.source, re.I)):
        meant = FilterRule("paths", rule.text.replace(name, found[0]))
        if _one_rule(meant).match(article):
            yield meant


def _in_another_place(rule: FilterRule, content_folder: str) -> FilterRule | None:
    """A tag as a category, a category as a tag, or a path without the content folder."""
    if rule.kind in _OTHER_KIND:
        return FilterRule(_OTHER_KIND[rule.kind], rule.text)
    # The content folder may itself be in a folder, as in `site/content/partners/`.
    below = content_folder and re.fullmatch(rf"(?!!)(?:.*?/)??{re.escape(content_folder)}/(.+)", rule.text)
    return FilterRule("paths", below[1]) if below else None


def _one_rule(rule: FilterRule) -> Filter:
    return Filter(Rules(**{rule.kind: (rule.text,)}))


def _matches_any(rules: Filter, candidates: Sequence[Candidate]) -> bool:
    # Paths come first, because an adapter may have to load an article to tell its tags.
    return any(map(rules.match_path, candidates)) or any(map(rules.match_term, candidates))
