"""What a build says of settings and values that seem not to do what their author meant."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from ..model.article import Article, Verdict
from ..model.candidate import Candidate
from ..model.filters import Filter, FilterRule, Rules, just_misses, terms_of
from ..model.plan import Entry
from ..pages.robots_meta import says_index, says_noindex, unknown_rule
from ..values.dates import BadDate
from ..values.html import text_without_code_or_tables
from ..values.languages import is_plainly_not_english, language_code
from ..values.text import folded, quoted
from ..values.urls import file_url, folder_of, path_below
from .entries import Accepted, Context, correction
from .held_back import KeepOut
from .markup import unknown_type
from .verdicts import Case

_SAMPLED = 5  # This many stories are enough to show that a site has not set its language.


class _Miss(NamedTuple):
    story: Candidate
    meant: FilterRule  # The rule that would match it.
    term: str = ""  # Its tag or category, of which that rule may name a parent.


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
    """A page whose `noindex` is mistyped gets no tag, however old it is. `named` were reported already."""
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
    texts = ((story.source, text_without_code_or_tables(html), fix) for story, (html, fix) in samples if html)
    if fixes := {source: fix for source, text, fix in texts if is_plainly_not_english(text)}:
        usual = f"set {context.site.setting_name('site_language')}, or give a story its own `lang`, even `en`"
        fix = next(iter(fixes.values())) or usual
        yield f"{', '.join(fixes)}: listed as English, but the text does not look English; {fix}"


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
    folder = context.site.content_folder
    if exclude := context.exclude:
        not_opted_in = [each for each in listed if not each.filing.opts_in]
        yield from _unused_rules("exclude", exclude.paths + exclude.terms, not_opted_in, candidates, folder)
    if keep_out := context.keep_out.filter:
        not_opted_in = [each for each in listed if not says_index(context.keep_out.rules_of(each))]
        yield from _unused_rules("keep_out", keep_out.paths, not_opted_in, candidates, folder)
        yield from _slips(keep_out.terms, not_opted_in, candidates, context.keep_out)


def _slips(
    rules: list[FilterRule], listed: list[Candidate], candidates: Sequence[Candidate], keep_out: KeepOut
) -> Iterator[str]:
    """One slip between a story and a tag or a category of `keep_out` puts an advertisement in Google News."""
    indexed = [each for each in candidates if says_index(keep_out.rules_of(each))]
    # A word that is given both as a tag and as a category is one rule, which matches in either way.
    for word, rule in {folded(rule.text): rule for rule in rules}.items():
        misses = list(_misses(rule, listed))
        if any(_matches_any(_one_rule(each), candidates) for each in rules if folded(each.text) == word):
            meant = {folded(str(miss.meant)) for miss in _misses(rule, indexed)}
            misses = [miss for miss in misses if folded(str(miss.meant)) not in meant]
            fix, if_meant = "too, or correct the story", "give one such story `googlebot-news: index`"
        else:
            published = (each for each in candidates if each.days and not each.draft and not each.copy_in)
            older = (miss for miss in _misses(rule, published) if miss.story not in indexed)
            misses = misses or list(islice((miss for miss in older if not keep_out.why(miss.story)), 1))
            fix, if_meant = "instead", "remove the rule until a story matches it"
        for story, better, term in misses:
            yield (
                f"{story.source}: its {FilterRule(better.kind, term).in_words} just misses keep_out.{rule}, "
                f"so it is not kept out of Google News; give keep_out the {better.in_words} {fix}; "
                f"if the difference is meant, {if_meant}"
            )


def _misses(rule: FilterRule, stories: Iterable[Candidate]) -> Iterator[_Miss]:
    """Each tag or category of these stories that just misses a rule for tags or categories."""
    for story, kind in product(stories, ("tags", "categories")):
        for term in dict.fromkeys(terms_of(story, kind)):
            if level := just_misses(rule, kind, term):
                yield _Miss(story, FilterRule(kind, level), term)


def _include_matches_nothing(
    include: Filter, candidates: Sequence[Candidate], cases: list[Case], context: Context
) -> Iterator[str]:
    filtered = (case.candidate for case in cases if case.is_fresh and case.verdict is Verdict.FILTERED)
    missed = next((each for each in filtered if not (context.exclude and context.exclude.match(each))), None)
    if missed and include.paths and not _matches_any(include, candidates):
        paths = ", ".join(quoted(rule.text) for rule in include.paths)
        yield (
            f"include matches no source of the site, so it leaves out {missed.source} and every other story; "
            f"correct its paths, {paths}, to match paths like that one"
        )


def _unused_rules(
    option: str, rules: Iterable[FilterRule], listed: list[Candidate], site: Sequence[Candidate], folder: str
) -> Iterator[str]:
    """A rule that matches nothing may be meant for later, so it is a mistake only if it just misses."""
    for rule in rules:
        whole_terms = (miss for miss in _misses(rule, listed) if miss.term == miss.meant.text)
        miss = next(_missed_paths(rule.text, listed, folder) if rule.kind == "paths" else whole_terms, None)
        if miss and not _matches_any(_one_rule(rule), site):
            yield (
                f"{miss.story.source} is listed, because {option}.{rule} matches no article; "
                f"to leave it out, give {option} the {miss.meant.in_words} instead"
            )


def _missed_paths(pattern: str, stories: list[Candidate], content_folder: str) -> Iterator[_Miss]:
    """The stories that a pattern would match without the content folder, or in another letter case."""
    # The content folder may itself be in a folder, as in `site/content/partners/`.
    below = content_folder and re.fullmatch(rf"(?!!)(?:.*?/)??{re.escape(content_folder)}/(.+)", pattern)
    name = pattern.strip("./*")
    for story in stories:
        found = name and re.search(re.escape(name), story.source, re.IGNORECASE)
        for text in filter(None, (below and below[1], found and pattern.replace(name, found[0]))):
            if _one_rule(meant := FilterRule("paths", text)).match(story):
                yield _Miss(story, meant)


def _one_rule(rule: FilterRule) -> Filter:
    return Filter(Rules(**{rule.kind: (rule.text,)}))


def _matches_any(rules: Filter, candidates: Sequence[Candidate]) -> bool:
    # Paths come first, because an adapter may have to load an article to tell its tags.
    return any(map(rules.match_path, candidates)) or any(map(rules.match_term, candidates))
