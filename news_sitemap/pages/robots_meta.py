"""Reads the rules in a robots meta tag, such as `noindex, follow`, as Googlebot-News does."""

import math
import re
from datetime import UTC
from itertools import takewhile

from ..values.dates import published, read_date
from ..values.errors import BadValue
from ..values.text import quoted

# The names under which a rule reaches Google News.
CRAWLERS = ("robots", "googlebot", "googlebot-news")
# The date may hold commas, so it runs up to the next rule.
_UNAVAILABLE_AFTER = (
    r"(?i)unavailable_after\s*:\s*(.+?)\s*(?:$|[,;]\s*(?:all|none|index|follow|no[a-z]{4}|max-))"
)
# RFC 850's form, `Friday, 25-Jun-10`, always has the day first.
_TWO_DIGIT_YEAR = r"(?i)(\d\d?)-([a-z]{3})-(\d\d)\b"
_KNOWN_RULE = r"all|none|(?:no)?(?:index|follow|archive|cache|snippet|translate|imageindex)|indexifembedded"


def _words(rules: str) -> list[str]:
    # In `max-image-preview: none`, the last word is a value and not a rule.
    return re.findall(r"""[^\s,;"'\[\]]+""", re.sub(r":\s*", ":", rules.lower()))


def says_noindex(rules: str) -> bool:
    return not {"noindex", "none"}.isdisjoint(_words(rules))


def says_index(rules: str) -> bool:
    return "index" in _words(rules)


def unknown_rule(rules: str) -> str:
    """What is wrong with the first `googlebot-news` rule that Google would ignore, or an empty string."""
    # What follows a rule with a value is not judged, because a date may hold any word.
    for word in takewhile(lambda word: ":" not in word, _words(rules)):
        if not re.fullmatch(_KNOWN_RULE, word):
            return f"googlebot-news: {quoted(word)} is no rule; write noindex to keep it out of Google News"
    return ""


def forbids_indexing(rules: str, now: float) -> bool:
    """Whether rules such as `noindex, follow` keep the page out of Google at this instant."""
    return says_noindex(rules) or unavailable_after(rules) <= now


def unavailable_after(rules: str) -> float:
    """The instant from which the rules withdraw the page. It is infinite if they name none."""
    return min(map(_instant, re.findall(_UNAVAILABLE_AFTER, rules)), default=math.inf)


def _instant(text: str) -> float:
    from email.utils import parsedate_to_datetime

    text = re.sub(_TWO_DIGIT_YEAR, r"\1 \2 20\3", text)
    try:
        moment = read_date(text)
    except BadValue:
        try:
            moment = parsedate_to_datetime(text)  # RFC 822 gives `PST` and its like a fixed meaning.
        except (ValueError, OverflowError):
            return math.inf  # Google ignores a rule whose date it cannot read.
    return published(moment, UTC).instant
