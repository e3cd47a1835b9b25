from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urljoin
from zoneinfo import ZoneInfo, available_timezones

import pytest
from helpers import URL, Story, findings, publish
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from markdown import markdown

from news_sitemap.adapter.front_matter import FrontMatter, may_have_news_rule
from news_sitemap.values.dates import BadDate, published, read_date
from news_sitemap.values.urls import absolute_url

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
ZONES = st.sampled_from(sorted(available_timezones() - {"localtime", "Factory"}))
ANY_TEXT = st.text(st.characters() | st.sampled_from("<>&\"']\x00\x0c\ufffe\ud800%#? ()|"), max_size=30)
VISIBLE = st.text(
    st.characters(categories=["L", "N", "P", "S"], exclude_characters="()（）"), min_size=1, max_size=20
)
MOMENTS = st.datetimes(
    datetime(2026, 6, 12), datetime(2026, 6, 17), timezones=st.none() | ZONES.map(ZoneInfo)
)
STORIES = st.builds(
    Story,
    slug=st.uuids(),
    when=MOMENTS | MOMENTS.map(datetime.date),
    title=ANY_TEXT,
    path=ANY_TEXT.filter(lambda path: "://" not in path and "\ud800" not in path) | st.just("a/"),
    name=ANY_TEXT.map("G{}".format),
    lang=st.sampled_from(["en-GB", "zh", "ger", "jp"]),
)


@seeded
@given(VISIBLE, VISIBLE, st.text(max_size=20).filter(lambda path: "://" not in path))
@example("]]> &amp; <!--", "<?x?>", "100% a?b#c")
def test_another_parser_reads_back_the_same_text(title, name, path):
    assume(not title.casefold().endswith(name.casefold()))
    with TemporaryDirectory() as folder:
        [entry] = publish(Path(folder), Story("a", title=title, name=name, path=path)).entries
    assert (entry["title"], entry["name"], unquote(entry["loc"])) == (title, name, URL + path)


@seeded
@given(
    st.lists(STORIES, max_size=6),
    st.none() | ZONES,
    st.sampled_from(["never", "if_empty", "always"]),
    st.randoms(),
)
def test_what_we_write_passes_check_whatever_the_order(stories, zone, keep, random):
    with TemporaryDirectory() as folder:
        sitemap = publish(Path(folder), *stories, timezone=zone, keep_expired=keep).sitemap
        assert [finding for finding in findings(sitemap) if finding["severity"] == "error"] == []
        first = sitemap.read_bytes()
        random.shuffle(stories)
        assert publish(Path(folder), *stories, timezone=zone, keep_expired=keep).sitemap.read_bytes() == first


@seeded
@given(
    ZONES | st.sampled_from(["America/New_York", "Europe/Lisbon", "Australia/Lord_Howe"]),
    st.sampled_from([(3, 8), (3, 29), (4, 5), (10, 4), (10, 25), (11, 1)]),
    st.integers(0, 48 * 60),
    st.integers(-90, 90) | st.integers(46 * 60, 50 * 60),
)
def test_the_window_is_real_hours_in_any_zone_across_clock_changes(zone, change, after, age):
    now = datetime(2026, *change, tzinfo=UTC) + timedelta(minutes=after, seconds=1)
    moment = now - timedelta(minutes=age)
    on_the_wall = moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWS_SITEMAP_NOW", now.isoformat())
        entries = publish(Path(folder), Story("a", on_the_wall), timezone=zone, keep_expired="never").entries
    assert [datetime.fromisoformat(entry["date"]) for entry in entries] == [moment] * (0 <= age <= 48 * 60)


@settings(seeded, max_examples=500)
@given(
    st.lists(
        st.sampled_from([*"-/.:+ TZ,", "2026", "06", "15", "99", "0", "June", "pm", "GMT", "h", "٣", "inf"])
    )
)
def test_any_text_is_a_date_or_a_message(pieces):
    try:
        written = published(read_date("".join(pieces), UTC), UTC).w3c
    except BadDate as error:
        written = None
        assert "write" in str(error)  # noqa: PT017
    assert written is None or datetime.fromisoformat(written)


@settings(seeded, max_examples=500)
@given(st.text("a/.-~", max_size=8), st.sampled_from(["", "b/", "b/c"]))
def test_a_plain_link_is_resolved_as_the_standard_library_does(link, path):
    assume(not link.startswith("//"))
    assert absolute_url(link, URL + path) == urljoin(URL + path, link)


@seeded
@given(st.lists(st.tuples(st.booleans(), st.text("-_ ", max_size=2)), min_size=13, max_size=13))
def test_the_quick_test_finds_every_key_that_the_full_reader_takes(changes):
    pairs = zip("googlebotnews", changes, strict=True)
    key = "".join((letter.upper() if is_upper else letter) + gap for letter, (is_upper, gap) in pairs)
    assert FrontMatter({key: "noindex"}).rules("googlebot-news") == "noindex"
    assert may_have_news_rule([key], "")
    assert may_have_news_rule(
        ["title"], markdown(f"- x\n{key}: noindex\n---\n\nText.", extensions=["smarty"])
    )
    assert not may_have_news_rule(["google_analytics"], "<p>Google has a bot for news.</p>")
