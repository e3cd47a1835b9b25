"""How a rule of `include`, `exclude` or `keep_out` may be spelled, and when it is taken for a mistake."""

import pytest
from helpers import LONG_AGO, Story, publish

from news_sitemap import NewsSitemapError, Options, Verdict
from news_sitemap.adapter import LeftOut


@pytest.mark.parametrize(
    ("rule", "tag", "matches"),
    [
        ("sponsored-post", "Sponsored  post", True),
        ("Press releases", "press_releases", True),
        ("publicite", "Publicite\u0301", True),
        ("resumé", "Résumé", True),
        ("viet", "Việt", True),
        ("résumé", "resume", False),
        ("viêt", "việt", False),
        ("bão", "báo", False),
        ("ハス", "バス", False),
        ("мои", "мой", False),
        ("C", "C++", False),
        ("a.c", "abc", False),
        ("Sponsored", "Sponsored/Acme/Boots", True),
        ("Sponsored/Acme", "sponsored / acme / Boots", True),
        ("Sponsored/Acme", "Sponsored", False),
        ("Acme", "Sponsored/Acme", False),
    ],
    ids=ascii,
)
def test_the_spellings_that_a_rule_matches(tmp_path, rule, tag, matches):
    stories = [Story("tag", tags=[tag]), Story("category", category=tag)]
    assert (
        len(publish(tmp_path, *stories, exclude={"tags": rule, "categories": rule}).locs) == 2 - 2 * matches
    )


@pytest.mark.parametrize("option", ["exclude", "keep_out"])
@pytest.mark.parametrize(
    ("rule", "tag", "warns"),
    [
        ("Sponsord", "Sponsored", True),
        ("Sponsorred", "Sponsored", True),
        ("Sponsared", "Sponsored", True),
        ("Sopnsored", "Sponsored", True),
        ("publicte", "Publicité", True),
        ("Spnsord", "Sponsored", False),
        ("Election 2024", "Election 2026", False),
        ("Election", "Election2", False),
        ("Wire", "Fire", False),
    ],
    ids=ascii,
)
def test_a_rule_that_is_one_slip_away(tmp_path, option, rule, tag, warns):
    rules = {option: {"tags": [rule]}}
    for story in (Story("a", tags=[tag]), Story("a", category=tag)):
        assert (f"'{tag}' instead" in publish(tmp_path, story, **rules).warnings) == warns
    once_it_matches = publish(tmp_path, Story("a", tags=[tag]), Story("b", LONG_AGO, tags=[rule]), **rules)
    assert ("just misses" in once_it_matches.warnings) == (warns and option == "keep_out")


def slips(tmp_path, *stories, **rules):
    """The stories that a warning names, and the lines."""
    lines = [
        line for line in publish(tmp_path, *stories, keep_out=rules).warnings.splitlines() if "miss" in line
    ]
    return [line.split()[1].removesuffix(".md:") for line in lines], "\n".join(lines)


ADVERT = {"slug": "advert", "when": LONG_AGO, "tags": ["Sponsored"]}
INDEX = {"googlebot-news": "index"}


@pytest.mark.parametrize(
    ("filing", "has", "kind", "cause"),
    [
        ({"tags": ["Sponsord"]}, "tag 'Sponsord'", "tags", "Sponsord"),
        ({"tags": ["Town", "Sponsord/Acme"]}, "tag 'Sponsord/Acme'", "tags", "Sponsord"),
        ({"category": "Sponsored"}, "category 'Sponsored'", "categories", "Sponsored"),
        ({"category": "sponsored / Acme"}, "category 'sponsored / Acme'", "categories", "sponsored"),
    ],
)
def test_each_fix_ends_the_warning_of_a_listed_story_that_just_misses(tmp_path, filing, has, kind, cause):
    def named(*others, rules=None):
        stories = [Story(**ADVERT), Story("a", **filing), Story("old", LONG_AGO, **filing), *others]
        return slips(tmp_path, *stories, **rules or {"tags": ["Sponsored"]})

    names, text = named()
    assert names == ["a"]
    assert f"its {has} just misses keep_out.tags: Sponsored" in text
    assert f"'{cause}' too" in text
    assert (
        named(rules={"tags": ["Sponsored", *[cause] * (kind == "tags")], kind: ["Sponsored", cause]})[0] == []
    )
    assert named(Story("meant", LONG_AGO, **filing, **INDEX))[0] == []


def test_a_difference_is_meant_only_for_the_same_kind_and_word(tmp_path):
    stories = [
        Story("a", tags=["Sponsord"]),
        Story("b", category="Sponsored"),
        Story("c", tags=["Sponsered"]),
    ]
    meant = Story("meant", LONG_AGO, tags=["sponsord"], category="Sponsered", **INDEX)
    assert slips(tmp_path, Story(**ADVERT), meant, *stories, tags=["Sponsored"])[0] == ["b", "c"]


def test_a_rule_that_matches_nothing_is_named_once_for_the_archive(tmp_path):
    def adverts():
        meant = Story("about", LONG_AGO, tags=["Sponsored"], **INDEX)
        return [meant, *(Story(f"s{number}", LONG_AGO, tags=["Sponsored"]) for number in range(3))]

    names, text = slips(tmp_path, *adverts(), tags=["Sponsord"])
    assert (names, "the tag 'Sponsored' instead" in text) == (["s0"], True)
    assert slips(tmp_path, *adverts(), tags=["Sponsored"])[0] == []


def test_a_draft_or_a_story_that_is_kept_out_misses_no_rule(tmp_path):
    draft = Story("draft", LONG_AGO, tags=["Sponsored"])
    draft.draft = LeftOut(Verdict.DRAFT, "it is not ready")
    retracted = Story("retracted", tags=["Sponsored"], **{"googlebot-news": "noindex"})
    assert slips(tmp_path, draft, retracted, tags=["Sponsord"])[0] == []


def test_a_word_that_is_given_both_ways_is_one_rule(tmp_path):
    stories = [Story("old", LONG_AGO, tags=["Review"]), Story("a", tags=["Preview"])]
    assert slips(tmp_path, *stories, tags=["Review"], categories=["review"])[0] == ["a"]
    meant = Story("meant", LONG_AGO, tags=["Preview"], **INDEX)
    assert slips(tmp_path, *stories, meant, tags=["Review"], categories=["review"])[0] == []


def test_include_matches_what_lies_below_a_rule(tmp_path):
    stories = [Story("a", category="Sport/Rowing"), Story("b", category="Sports")]
    assert publish(tmp_path, *stories, include={"categories": ["Sport"]}).locs == ["a/"]


def test_an_unknown_kind_of_rule():
    with pytest.raises(NewsSitemapError, match="keep_out: 'authors' is not one of paths, categories, tags"):
        Options(keep_out={"authors": ["Wire"]})


def test_keep_out_loads_no_old_story_that_it_does_not_match(tmp_path):
    archive = [Story(f"s{number}", LONG_AGO, tags=[f"t{number}"]) for number in range(5)]
    publish(tmp_path, Story("a"), *archive, keep_out={"tags": ["t3"]})
    assert [story.source for story in archive if story.loaded] == ["s3.md"]


def test_rules_that_are_typed_as_text_with_commas(tmp_path):
    stories = [Story("a", tags=["Ads"]), Story("b", category="Arts, Culture"), Story("jobs/c"), Story("d")]
    rules = {"tags": "Sponsored, Ads", "categories": "Arts, Culture", "paths": "x/,jobs/"}
    assert publish(tmp_path, *stories, exclude=rules).locs == ["d/"]


def test_a_path_in_another_letter_case(tmp_path):
    warnings = publish(tmp_path, Story("Partners/a"), keep_out={"paths": ["/partners/"]}).warnings
    assert "give keep_out the path '/Partners/' instead" in warnings


def test_a_translation_does_not_follow_a_path_that_excludes_its_original(tmp_path):
    original, translation = Story("en/a"), Story("es/a", lang="es")
    translation.translation_of = original
    assert publish(tmp_path, original, translation, exclude={"paths": ["en/"]}).locs == ["es/a/"]
