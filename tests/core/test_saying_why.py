"""What a build says without being asked: the stories that it left out, and settings that are mistakes."""

from datetime import date

import pytest
from helpers import LONG_AGO, Story, publish

NOINDEX = '<meta name="robots" content="noindex">'


def test_recent_published_stories_that_are_left_out_are_named(tmp_path):
    stories = [
        Story("listed"),
        Story("hidden", head=NOINDEX),
        Story("private", news_sitemap=False),
        Story("public", "2026-06-16"),
        Story("unbuilt", "2026-06-16", head=None),
        Story("old", LONG_AGO, head=NOINDEX),
        Story("unready", draft=True, head=None),
        Story("leaked", draft=True),
        Story("manual", None),
        Story("wrong", lang="jp"),
    ]
    outcome = publish(tmp_path, *stories)
    assert outcome.verdicts == {
        "hidden": "noindex",
        "private": "opted-out",
        "public": "future",
        "unbuilt": "future",
        "leaked": "draft",
    }
    assert [line[:9] for line in outcome.log.splitlines() if "already public" in line] == [
        "leaked.md",
        "public.md",
    ]
    assert outcome.log.count("wrong.md") == 1


def test_only_ten_are_named_and_a_surprise_comes_first(tmp_path):
    scheduled = [Story(f"s{number}", "2026-06-20") for number in range(14)]
    outcome = publish(tmp_path, *scheduled, Story("z", head=NOINDEX))
    assert (len(outcome.verdicts), outcome.verdicts["z"]) == (10, "noindex")
    assert "and 5 more" in outcome.log


def test_two_fresh_stories_at_one_url_are_a_warning(tmp_path):
    outcome = publish(tmp_path, Story("a", path="x/"), Story("b", "2026-06-15 08:00", path="x/"))
    assert all(word in outcome.warnings for word in ("a.md", "b.md", "duplicate"))


ADVERT = {"slug": "partners/ad", "category": "Sponsored", "tags": "Shoes"}
RULES = {
    "a category given as a tag": ({"exclude": {"tags": ["sponsored"]}}, {}, None, "category 'Sponsored'"),
    "a tag given as a category": ({"exclude": {"categories": ["Shoes"]}}, {}, None, "tag 'Shoes'"),
    "the content folder": ({"exclude": {"paths": ["content/partners/"]}}, {}, None, "path 'partners/'"),
    "the folder from a dot": ({"exclude": {"paths": ["./content/partners/*"]}}, {}, None, "'partners/*'"),
    "an include with no match": ({"include": {"paths": ["news/"], "tags": ["x"]}}, {}, None, "'news/'"),
    "an old story has the tag": ({"exclude": {"tags": ["Sponsored"]}}, {}, {"tags": "Sponsored"}, None),
    "the story opts in": ({"exclude": {"tags": ["Sponsored"]}}, {"news_sitemap": True}, None, None),
    "nothing to match yet": ({"exclude": {"tags": ["x"], "paths": ["x/", "content/x/"]}}, {}, None, None),
    "an old story is included": ({"include": {"paths": ["news/"], "tags": ["x"]}}, {}, {"tags": "x"}, None),
    "an include of tags alone": ({"include": {"tags": ["Breaking"]}}, {}, None, None),
    "a quiet week": ({"include": {"paths": ["news/"]}}, {"when": LONG_AGO}, None, None),
}


@pytest.mark.parametrize("case", RULES)
def test_a_rule_is_a_warning_only_if_it_is_surely_a_mistake(tmp_path, case):
    options, advert, old, words = RULES[case]
    stories = [Story(**ADVERT | advert), *([Story("old", LONG_AGO, **old)] if old else [])]
    warnings = publish(tmp_path, *stories, **options).warnings
    assert words in warnings and "partners/ad.md" in warnings if words else warnings == ""


def test_a_filter_that_matches_nothing_does_not_load_the_archive(tmp_path):
    archive = [Story(f"s{number}", LONG_AGO) for number in range(600)]
    assert publish(tmp_path, *archive, include={"tags": ["x"]}).entries == []
    assert [story for story in archive if story.loaded] == []


def test_a_site_that_hides_every_page_loads_only_so_many(tmp_path):
    archive = [Story(f"s{number}", LONG_AGO, head=NOINDEX) for number in range(600)]
    assert publish(tmp_path, *archive).entries == []
    assert sum(story.loaded for story in archive) == 500


@pytest.mark.parametrize("when", [None, "2026-06-13 09:00:00"], ids=["undated", "expired"])
@pytest.mark.parametrize(("day", "is_named"), [(12, False), (15, True), (17, False)])
def test_a_fresh_date_that_does_not_count_is_named(tmp_path, when, day, is_named):
    class InAFeed(Story):
        unused_dates = ((date(2026, 6, day), "its feed gives another date"),)

    story = InAFeed("a", when)
    assert ("; its feed gives another date" in publish(tmp_path, story).log) == is_named


def test_an_encrypted_page_is_not_called_public(tmp_path):
    assert "public" not in publish(tmp_path, Story("a", "2026-06-16", password="x")).log


def test_include_is_no_mistake_while_it_leaves_out_only_what_is_excluded_anyway(tmp_path):
    rules = {"include": {"paths": ["news/"]}, "exclude": {"tags": ["Shoes"]}}
    assert publish(tmp_path, Story(**ADVERT), **rules).warnings == ""


@pytest.mark.parametrize("updated", ["10/06/2026 11:00", "2026-06-15 06:00 PST", "2026-06-15 25:00"])
def test_a_date_of_correction_that_cannot_be_used_is_named(tmp_path, updated):
    outcome = publish(tmp_path, Story("a", updated=updated), Story("old", LONG_AGO, updated=updated))
    assert (outcome.field("lastmod"), outcome.warnings) == ({"a": None}, "")
    assert f"a.md: its date of correction is not used, because '{updated}'" in outcome.log
    assert "old.md" not in outcome.log


def test_a_scheduled_story_that_will_not_be_listed_is_still_a_change(tmp_path):
    log = publish(tmp_path, Story("a", "2026-06-16", news_sitemap=False)).log
    assert ("a story waits for a later build" in log, "no change due" in log) == (True, False)


def test_a_queue_of_advertisements_does_not_crowd_out_a_surprise(tmp_path):
    adverts = [Story(f"a{number}", tags=["Ad"]) for number in range(14)]
    assert "z" in publish(tmp_path, *adverts, Story("z", head=NOINDEX), keep_out={"tags": ["Ad"]}).verdicts


def test_the_next_change_is_when_a_pages_own_rule_withdraws_it(tmp_path):
    head = '<meta name="robots" content="unavailable_after: 2026-06-15T14:00:00Z">'
    assert "next change 2026-06-15 14:00+00:00" in publish(tmp_path, Story("a", head=head)).log
