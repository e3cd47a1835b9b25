"""Language tags, as the codes that Google wants."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .errors import BadValue
from .text import as_text, is_scalar, quoted, unquoted

CHINESE = ("zh-cn", "zh-tw")
_CODECS = {"zh-cn": "gb2312", "zh-tw": "cp950"}  # Each has the characters of one script.
# ISO 639-1 without Chinese. langcodes takes longer to import than the rest of a build takes to run, so it
# is asked only about other tags. A test holds this list to its data.
TWO_LETTER = frozenset(
    """
    aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de
    dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id
    ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu
    lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu
    rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr
    ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zu
    """.split()  # noqa: SIM905
)
_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8}){0,8}")
_NOT_LANGUAGES = ("und", "mul", "mis", "zxx")
_COMMON_ENGLISH = "the and of to that with it you this have from are be by not they which at has were"
_MIN_WORDS, _MIN_ENGLISH_SHARE = 40, 0.02


def as_language(value: object) -> str | None:
    """A setting or a value of front matter, as text. YAML reads the code of Norwegian as a boolean."""
    return None if value is None else "no" if value is False else as_text(value)


def language_tag(value: object) -> str:
    """A tag or a POSIX locale in one spelling: `pt_BR.UTF-8` is `pt-br`."""
    if not is_scalar(value):
        raise BadValue(f"{quoted(value)} is not a language; write one code, like en")
    return unquoted(as_language(value)).partition(".")[0].partition("@")[0].replace("_", "-").lower()


def is_language(text: str) -> bool:
    return bool(_code(language_tag(text)))


def language_code(value: object) -> str:
    """The bare ISO 639 code, such as `pt` for `pt-BR`. Chinese is `zh-cn` or `zh-tw`, by its script."""
    if isinstance(value, str) and value in TWO_LETTER:
        return value
    tag = language_tag(value)
    if code := _code(tag):
        return code
    likely = _code_of_country(tag.partition("-")[0])
    fix = f"did you mean '{likely}'?" if likely else "write an ISO 639 code, like en or pt"
    raise BadValue(f"{quoted(value)} is not a language code; {fix}")


def is_bare_chinese(language: str) -> bool:
    """Whether it is a tag such as `zh`, which does not tell the script."""
    tag = language_tag(language)
    return "-" not in tag and _code(tag) in CHINESE


def chinese_code(headline: str, site_languages: Iterable[str | None]) -> str:
    """The code for a bare `zh`. It is the site's own, unless the headline is plainly in the other script."""
    stated = (_code(language_tag(each)) for each in site_languages if each and not is_bare_chinese(each))
    usual = next((code for code in stated if code and code in CHINESE), "zh-cn")
    [other] = set(CHINESE) - {usual}
    ideographs = re.findall("[\u4e00-\u9fff]", headline)
    # One such character may be a part of a name.
    foreign = [each for each in ideographs if _is_in_script(each, other) and not _is_in_script(each, usual)]
    return other if len(foreign) >= 2 else usual


def is_plainly_not_english(text: str) -> bool:
    """English prose is full of a few small words, so a long text that hardly has them is not English."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"://\S+", " ", text.lower()))
    # Chinese and Japanese have no spaces, so each of their characters counts as a word.
    size = sum(1 if word.isascii() else sum("\u3041" <= c <= "\u9fff" for c in word) or 1 for word in words)
    common = sum(map(words.count, _COMMON_ENGLISH.split()))
    return size >= _MIN_WORDS and common < _MIN_ENGLISH_SHARE * size


def _is_in_script(character: str, code: str) -> bool:
    return bool(character.encode(_CODECS[code], "ignore"))


@lru_cache(maxsize=1024)
def sitemap_language_problem(text: str) -> str | None:
    """Why Google would refuse this as `news:language`, if it would."""
    try:
        code = language_code(text)
    except BadValue as error:
        return str(error)
    if text in CHINESE or (text != "zh" and re.fullmatch("[a-z]{2,3}", text)):
        return None
    return f"{quoted(text)} should be '{code}'"


@lru_cache(maxsize=1024)
def _code(tag: str) -> str | None:
    if not _TAG.fullmatch(tag):
        return None
    if tag in (*CHINESE, "zh"):
        return "zh-tw" if tag == "zh-tw" else "zh-cn"
    primary = tag.partition("-")[0]
    if primary in TWO_LETTER:
        return primary

    from langcodes import Language

    language = Language.get(primary)
    private_use = len(primary) == 3 and "qaa" <= primary <= "qtz"
    if primary in _NOT_LANGUAGES or private_use or not language.is_valid():
        return None
    if language.language not in ("zh", "cmn"):
        return language.language
    try:
        script = Language.get("zh" + tag.removeprefix(primary)).maximize().script
    except ValueError:
        return None
    return "zh-tw" if script == "Hant" else "zh-cn"


def _code_of_country(country: str) -> str | None:
    """The likeliest language of a country, because people write `jp` for `ja`."""
    from langcodes import Language

    # `aa`, `zz` and the like are for private use.
    if not re.fullmatch("(?!x.|q[m-z]|aa|zz)[a-z]{2}", country):
        return None
    there = Language.make(territory=country.upper())
    return _code(there.maximize().to_tag().lower()) if there.is_valid() else None
