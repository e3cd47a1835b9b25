"""How a rule of `include`, `exclude` or `keep_out` may be spelled, and when it is taken for a mistake."""

import pytest
from helpers import LONG_AGO, Story, publish

from news_sitemap import NewsSitemapError, Options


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
    assert (
        publish(tmp_path, Story("a", tags=[tag]), Story("b", LONG_AGO, tags=[rule]), **rules).warnings == ""
    )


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
