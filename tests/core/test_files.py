import gzip
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import URL, Story, publish, put, snapshot

from news_sitemap.values.errors import NewsSitemapError

LINE = f"Sitemap: {URL}news-sitemap.xml".encode()


def stories(count):
    return [Story(f"s{number}") for number in range(count)]


def test_past_a_thousand_urls_it_is_an_index_and_then_shrinks_back(tmp_path):
    for count, parts in ((1000, 0), (2001, 3), (1001, 2), (1, 0)):
        assert len(publish(tmp_path, *stories(count), robots_txt=False).locs) == count
        assert set(snapshot(tmp_path)) == {
            "news-sitemap.xml",
            *(f"news-sitemap-{n + 1}.xml" for n in range(parts)),
        }


def test_files_carry_the_mark_and_can_be_served(tmp_path):
    sitemap = publish(tmp_path / "new", Story("a"), stylesheet=True).sitemap
    assert sitemap.read_text().splitlines()[1] == "<!-- news-sitemap -->"
    assert sitemap.stat().st_mode == put(tmp_path / "ordinary", "").stat().st_mode


@pytest.mark.parametrize("name", ["news-sitemap.xml", "news-sitemap-2.xml", "news-sitemap.css"])
def test_a_foreign_file_in_the_way_changes_nothing(tmp_path, name):
    put(tmp_path / name, "<urlset><!-- news-sitemap --></urlset>")
    before = snapshot(tmp_path)
    with pytest.raises(NewsSitemapError, match=f"{name}.*filename"):
        publish(tmp_path, *stories(1001), stylesheet=True)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("off", [{"enabled": False}, {"url": ""}])
def test_turned_off_it_leaves_only_what_is_not_ours(tmp_path, off):
    put(tmp_path / "news-sitemap-7.xml", "<urlset/>")
    before = snapshot(tmp_path)
    publish(tmp_path, *stories(1001), stylesheet=True)
    publish(tmp_path, Story("a"), **off)
    assert snapshot(tmp_path) == before


def announced(folder):
    return re.findall(r"(?m)^Sitemap: (\S+)", (folder / "robots.txt").read_text())


def test_two_sitemaps_in_one_folder_each_keep_their_file_and_line(tmp_path):
    for name in ("town.xml", "a/sport.xml", "town.xml"):
        log = publish(tmp_path, Story("a/b"), filename=name).log
    assert set(snapshot(tmp_path)) == {"town.xml", "a/sport.xml", "robots.txt"}
    assert announced(tmp_path) == [URL + "town.xml", URL + "a/sport.xml"]
    assert f"also announces {URL}a/sport.xml" in log
    publish(tmp_path, filename="town.xml", enabled=False)
    assert announced(tmp_path) == [URL + "a/sport.xml"]
    publish(tmp_path, filename="a/sport.xml", enabled=False)
    assert snapshot(tmp_path) == {}


def test_a_line_goes_when_its_file_has_gone(tmp_path):
    publish(tmp_path, filename="old.xml").sitemap.unlink()
    assert "old.xml" not in publish(tmp_path).log
    assert announced(tmp_path) == [URL + "news-sitemap.xml"]


def test_the_line_follows_the_site_to_a_new_address(tmp_path):
    publish(tmp_path, Story("a"))
    publish(tmp_path, url="https://new.example")
    assert announced(tmp_path) == ["https://new.example/news-sitemap.xml"]


@pytest.mark.parametrize("theirs", [URL + "all.xml", URL + "feed", "https://other.example/news-sitemap.xml"])
@pytest.mark.parametrize("count", [0, 1], ids=["empty", "with a story"])
def test_the_users_line_under_our_comment_stays(tmp_path, theirs, count):
    put(tmp_path / "all.xml", "<urlset/>")
    publish(tmp_path, *stories(count))
    robots = tmp_path / "robots.txt"
    put(robots, edited := robots.read_bytes().replace(LINE, f"Sitemap: {theirs}".encode()))
    publish(tmp_path, Story("a"))
    assert announced(tmp_path) == [theirs, URL + "news-sitemap.xml"]
    publish(tmp_path, enabled=False)
    assert robots.read_bytes() == edited


@pytest.mark.parametrize("original", ["news-sitemap.xml", "news-sitemap-1.xml", "news-sitemap.css"])
def test_a_users_copy_of_our_file_stays(tmp_path, original):
    publish(tmp_path, *stories(1001), stylesheet=True)
    copies = ["news-sitemap-20260615.xml", "news-sitemap-3.xml", "backup.xml", "backup.css"]
    for name in copies:
        shutil.copy(tmp_path / original, tmp_path / name)
    publish(tmp_path, enabled=False)
    assert set(snapshot(tmp_path)) == set(copies)


def test_another_sitemap_with_a_parts_name_is_not_replaced(tmp_path):
    publish(tmp_path, Story("a"), filename="news-sitemap-1.xml")
    with pytest.raises(NewsSitemapError, match=r"news-sitemap-1\.xml was not written"):
        publish(tmp_path, *stories(1001))


def test_files_of_format_version_1_are_still_ours(tmp_path):
    start = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- news-sitemap -->\n'
    part = f"<sitemap>\n    <loc>{URL}news-sitemap-1.xml</loc>\n  </sitemap>"
    put(tmp_path / "news-sitemap.xml", f"{start}<sitemapindex>\n  {part}\n</sitemapindex>\n")
    put(tmp_path / "news-sitemap-1.xml", f"{start}<urlset/>\n")
    put(tmp_path / "news-sitemap.css", "/* news-sitemap */\n")
    put(tmp_path / "robots.txt", b"Disallow: /x\n# news-sitemap: the next line is managed for you\n" + LINE)
    publish(tmp_path, enabled=False)
    assert snapshot(tmp_path) == {"robots.txt": b"Disallow: /x"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no lock for a folder")
def test_the_temporary_file_of_a_killed_build_is_removed(tmp_path):
    left = put(tmp_path / ".news-sitemap-tmp-a", "")
    publish(tmp_path)
    assert not left.exists()


def test_on_a_disk_with_no_locks_only_an_abandoned_temporary_file_is_removed(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError("No locks available")

    if os.name != "nt":
        monkeypatch.setattr("fcntl.flock", refuse)
    running, abandoned = (put(tmp_path / f".news-sitemap-tmp-{name * 12}", "") for name in "ab")
    os.utime(abandoned, (1e9, 1e9))
    publish(tmp_path)
    assert (running.exists(), abandoned.exists()) == (True, False)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no lock for a folder")
def test_builds_that_run_at_once_lose_nothing(tmp_path):
    names = [f"desk{number}.xml" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: publish(tmp_path, Story("a"), filename=name), names))
    assert sorted(announced(tmp_path)) == [URL + name for name in names]
    assert set(snapshot(tmp_path)) == {*names, "robots.txt"}


def test_our_edit_never_makes_robots_txt_look_newer(tmp_path):
    publish(tmp_path)
    assert (tmp_path / "robots.txt").stat().st_mtime < 4e8
    os.utime(put(tmp_path / "robots.txt", "Disallow: /x"), (1e9, 1e9))
    publish(tmp_path)
    assert (announced(tmp_path), (tmp_path / "robots.txt").stat().st_mtime) == (
        [URL + "news-sitemap.xml"],
        1e9,
    )


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_users_link_to_robots_txt_is_left_alone(tmp_path, link):
    source, output = put(tmp_path / "robots.txt", "User-agent: *\nDisallow: /a"), tmp_path / "output"
    output.mkdir()
    link(source, output / "robots.txt")
    outcome = publish(output, Story("a"), Story("b"))
    assert (outcome.locs, outcome.warnings, LINE.decode() in outcome.log) == (["b/"], "", True)
    assert (output / "robots.txt").samefile(source)
    assert announced(tmp_path) == []


def test_a_compressed_copy_follows_the_sitemap_but_an_archive_does_not(tmp_path):
    sitemap = publish(tmp_path, Story("a")).sitemap
    copy = put(tmp_path / "news-sitemap.xml.gz", gzip.compress(sitemap.read_bytes()))
    publish(tmp_path, Story("b"))
    assert gzip.decompress(copy.read_bytes()) == sitemap.read_bytes()
    put(copy, archive := gzip.compress(b"Last year"))
    publish(tmp_path, Story("c"))
    assert copy.read_bytes() == archive


def test_nothing_is_written_through_a_link(tmp_path):
    source, output = put(tmp_path / "source/robots.txt", "User-agent: *\n"), tmp_path / "output"
    output.mkdir()
    (output / "robots.txt").symlink_to(source)
    (output / "news").symlink_to(source.parent)
    publish(output)
    with pytest.raises(NewsSitemapError, match="link"):
        publish(output, filename="news/map.xml")
    assert snapshot(source.parent) == {"robots.txt": b"User-agent: *\n"}


@pytest.mark.parametrize(
    "theirs",
    [
        b"",
        b"Allow: /",
        b"Allow: /\n\n",
        b"\xef\xbb\xbfUser-agent: *\r\nAllow: /\r\n",
        b"# caf\xe9\rAllow: /\r",
    ],
)
def test_robots_txt_gains_one_line_and_can_lose_it_again(tmp_path, theirs):
    robots = put(tmp_path / "robots.txt", theirs)
    for _ in range(2):
        publish(tmp_path)
        assert robots.read_bytes().startswith(theirs)
        assert robots.read_bytes().splitlines().count(LINE) == 1
    publish(tmp_path, robots_txt=False)
    assert robots.read_bytes() == theirs


def test_rules_added_after_our_line_are_kept(tmp_path):
    publish(tmp_path)
    robots = tmp_path / "robots.txt"
    robots.write_bytes(robots.read_bytes().replace(b"\n", b"\r\n") + b"Disallow: /x\r\n")
    publish(tmp_path, enabled=False)
    assert robots.read_bytes() == b"Disallow: /x\r\n"


def test_a_line_of_the_users_own_is_neither_repeated_nor_removed(tmp_path):
    robots = put(tmp_path / "robots.txt", theirs := LINE.replace(b"Sitemap: ", b"sitemap:") + b" # mine")
    for enabled in (True, False):
        publish(tmp_path, enabled=enabled)
        assert robots.read_bytes() == theirs


@pytest.mark.parametrize(
    ("theirs", "cause"),
    [("Allow: /".encode("utf-16"), "UTF-16"), (b"#" * 600_000, "500 KiB")],
    ids=["utf-16", "large"],
)
def test_a_robots_txt_that_crawlers_cannot_read_is_left_alone(tmp_path, theirs, cause):
    robots = put(tmp_path / "robots.txt", theirs)
    assert cause in publish(tmp_path).warnings
    assert robots.read_bytes() == theirs


def test_on_a_subpath_the_summary_says_to_submit(tmp_path):
    assert "Search Console" in publish(tmp_path, url=URL + "news").log
    assert list(snapshot(tmp_path)) == ["news-sitemap.xml"]


def test_a_link_to_another_of_our_sitemaps_is_not_ours(tmp_path):
    (tmp_path / "news-sitemap.xml").symlink_to(publish(tmp_path, filename="other.xml").sitemap)
    publish(tmp_path, enabled=False)
    assert (tmp_path / "news-sitemap.xml").is_symlink()


def test_a_robots_txt_that_grew_too_long_to_read_is_never_cut(tmp_path):
    publish(tmp_path)
    robots = tmp_path / "robots.txt"
    put(robots, long := robots.read_bytes() + b"Disallow: /x\n" * 50_000)
    publish(tmp_path, enabled=False)
    assert robots.read_bytes() == long


def test_a_compressed_copy_goes_with_the_sitemap(tmp_path):
    put(tmp_path / "news-sitemap.xml.gz", gzip.compress(publish(tmp_path).sitemap.read_bytes()))
    publish(tmp_path, enabled=False)
    assert snapshot(tmp_path) == {}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes and no groups")
def test_the_users_robots_txt_keeps_its_permissions(tmp_path):
    put(tmp_path / "robots.txt", "Disallow: /x").chmod(0o664)
    publish(tmp_path)
    assert (tmp_path / "robots.txt").stat().st_mode & 0o777 == 0o664
