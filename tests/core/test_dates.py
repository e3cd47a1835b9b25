import re
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from helpers import Story, publish

from news_sitemap.values.dates import BadDate, published, read_date
from news_sitemap.values.errors import NewsSitemapError

TORONTO = ZoneInfo("America/Toronto")
MORNING = "2026-06-15T07:30:00-04:00"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("2026-06-15 07:30", MORNING),
        ("2026-06-15t07:30:00.250", MORNING),
        ("2026-06-15 7:30", MORNING),
        ("2026-06-15 07:30:00 -0400", MORNING),
        ("2026-06-15 07:30 UTC−4", MORNING),
        ("2026-06-15 07:30 EDT", MORNING),
        ("2026-06-15 07:30 EDT-4", MORNING),
        ("2026-06-15 07:30:00 -0400 EDT", MORNING),
        ("2026-06-15 07:30 America/New_York", MORNING),
        ("“2026–06–15 7.30 A.M.”", MORNING),
        ("Mon Jun 15 07:30:00 -0400 2026", MORNING),
        ("15-JUN-2026 07:30", MORNING),
        ("2026-06-15 11:30 utc", "2026-06-15T11:30:00+00:00"),
        ("June 15th, 2026 at 7:30 am", MORNING),
        ("Mon, 15 Jun 2026 11:30:00 GMT", "2026-06-15T11:30:00+00:00"),
        ("2026-06-15 17:00 GMT+5:30", "2026-06-15T17:00:00+05:30"),
        ("2026-06-15T00:00:00Z", "2026-06-15T00:00:00+00:00"),
        ("2026-06-15T15:00:00+15:00", "2026-06-15T00:00:00+00:00"),
        ("2026-06-15 00:00", "2026-06-15"),
        ("2026/6/5", "2026-06-05"),
        ("15/06/2026", "2026-06-15"),
        ("6/15/2026", "2026-06-15"),
        ("06.06.2026", "2026-06-06"),
        ("5 June 2026", "2026-06-05"),
        ("2026年6月5日", "2026-06-05"),
        ("'2026-06-15'", "2026-06-15"),
        (20260605, "2026-06-05"),
        ("2026-06-15 07:30 EST", MORNING),
        ("June 15, 2026 8am GMT+8", "2026-06-15T08:00:00+08:00"),
        ("2026-06-15 08:30 (GMT+1)", "2026-06-15T08:30:00+01:00"),
        ("2026-06-15 8h30 UTC-3", "2026-06-15T08:30:00-03:00"),
        ("GMT+8 2026-06-15 08:00", "2026-06-15T08:00:00+08:00"),
        ("Mon Jun 15 08:00:00 GMT-0300 2026", "2026-06-15T08:00:00-03:00"),
        ("Mon Jun 15 2026 08:00:00 GMT+0800 (China Standard Time)", "2026-06-15T08:00:00+08:00"),
        ("2026-06-15 08:00gmt +8", "2026-06-15T08:00:00+08:00"),
        ("2026-06-15 08:00 +08:00 (UTC+8)", "2026-06-15T08:00:00+08:00"),
        ("2026-06-15 08:00 Etc/GMT+3", "2026-06-15T08:00:00-03:00"),
        ("2026-06-15 8pm -03:00", "2026-06-15T20:00:00-03:00"),
        ("2026-06-15 08:00 GMT+2 (CEST)", "2026-06-15T08:00:00+02:00"),
        ("2026-06-15 GMT+8", "2026-06-15"),
        ("2026. 06. 05.", "2026-06-05"),
        ("2026.06.05. 07:30", "2026-06-05T07:30:00-04:00"),
        ("07:30 2026/06/05", "2026-06-05T07:30:00-04:00"),
        ("15. 6. 2026", "2026-06-15"),
        ("2026年6月15日 7時30分", MORNING),
        ("2026年6月15日(月) 午後3時", "2026-06-15T15:00:00-04:00"),
        ("2026년 6월 15일 오전 7시 30분 5초", "2026-06-15T07:30:05-04:00"),
    ],
)
def test_a_spelling_with_one_reading_is_read(typed, written):
    assert published(read_date(typed, TORONTO), TORONTO).w3c == written


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("05/06/2026", "2026-05-06 or 2026-06-05"),
        ("15-06-26", "could be"),
        ("June 2026", "part of a date"),
        (2026, "part of a date"),
        ("15 June", "no year"),
        ("07:30", "no year"),
        ("2026-06-31", "can be read"),
        ("2026-15-06", "can be read"),
        ("2026-06-15-04:00", "can be read"),
        ("2026-06-15 07:30 +99:00", "can be read"),
        ("2026-06-15 07:30 IST", "zone IST"),
        ("June 14-15, 2026", "can be read"),
        ("14/15 June 2026", "can be read"),
        ("2026-06-15 07:30 Mars/Olympus", "can be read"),
        ("05/06/2026 05.30.00", "could be|can be read"),
        ("15 June 2026 -04:00", "can be read"),
        ("yesterday", "can be read"),
        ("9" * 90, "can be read"),
        ("x" * 101, "not a date"),
        ("2026-06-15 08:00 GMT+5.5", "can be read"),
        ("5. 6. 2026", "2026-05-06 or 2026-06-05"),
    ],
)
def test_any_other_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BadDate, match=cause):
        read_date(typed, TORONTO)


def test_date_format_is_tried_first_and_other_spellings_still_work():
    assert [read_date(text, None, "%d/%m/%Y").date() for text in ("05/06/2026", "2026-06-05")] == [
        date(2026, 6, 5)
    ] * 2


def test_a_bad_date_that_is_old_in_every_reading_is_just_expired(tmp_path):
    typed = {"a": "03/04/2026", "b": "May 2026", "c": "Spring 2019", "d": "03/07/2026", "e": "June 2026"}
    outcome = publish(tmp_path, *(Story(*pair) for pair in typed.items()), explain=True)
    assert outcome.verdicts == dict.fromkeys("abc", "expired") | dict.fromkeys("de", "bad-date")
    assert re.findall(r"(\w)\.md", outcome.warnings) == ["e"]


@pytest.mark.parametrize(
    ("day", "warns"), [("03-06", False), ("03-07", True), ("03-10", False), ("07-03", True), ("07-06", False)]
)
def test_two_readings_are_a_warning_while_either_is_in_the_window(tmp_path, monkeypatch, day, warns):
    monkeypatch.setenv("NEWS_SITEMAP_NOW", f"2026-{day}T12:00:00Z")
    outcome = publish(tmp_path, Story("a", "03/07/2026"))
    assert (outcome.locs, "year first, or set the option date_format" in outcome.warnings) == ([], warns)


def test_with_no_zone_a_time_is_future_until_it_has_come_somewhere(tmp_path):
    stories = Story("come", "2026-06-16 02:00"), Story("not-yet", "2026-06-16 02:01")
    assert publish(tmp_path, *stories, timezone=None).locs == ["come/"]


def test_the_windows_edges(tmp_path):
    dates = {
        "now": "2026-06-15T12:00:00Z",
        "soon": "2026-06-15T12:00:01Z",
        "last": "2026-06-13T00:00:00-12:00",
        "gone": "2026-06-13T11:59:59Z",
        "yesterday": "2026-06-14",
        "before": "2026-06-13",
        "never": "9999-12-31",
    }
    assert publish(tmp_path, *(Story(*pair) for pair in dates.items())).locs == [
        "last/",
        "now/",
        "yesterday/",
    ]


def test_a_shorter_window(tmp_path):
    assert publish(tmp_path, Story("in"), Story("out", "2026-06-15 07:00"), max_age_hours=4).locs == ["in/"]


def test_with_no_zone_no_offset_is_invented(tmp_path):
    outcome = publish(
        tmp_path, Story("timed"), Story("begun", "2026-06-16"), Story("not", "2026-06-17"), timezone=None
    )
    assert outcome.field("date") == {"timed": "2026-06-15", "begun": "2026-06-16"}
    assert "timezone" in outcome.log
    assert "timezone" not in publish(tmp_path, Story("a", "2026-06-15"), timezone=None).log


@pytest.mark.parametrize("text", ["tomorrow", "2026-06-15T12:00:00", "0001-01-01T00:00:00+05:00"])
def test_a_bad_clock_is_named(tmp_path, monkeypatch, text):
    monkeypatch.setenv("NEWS_SITEMAP_NOW", text)
    with pytest.raises(NewsSitemapError, match="NEWS_SITEMAP_NOW"):
        publish(tmp_path)
