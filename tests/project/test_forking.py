"""Most builds in these tests are forked from a server. They must not differ from those of a new process."""

import re
import shutil

import pytest
from helpers import snapshot
from newsrooms import every_generator


@every_generator
@pytest.mark.parametrize("language", ["en", "jp"], ids=["passing", "failing"])
def test_a_forked_build_says_and_writes_what_a_new_process_does(tmp_path, generator, language):
    site = generator(tmp_path)
    site.story("a")
    site.story("b", lang=language)
    results = []
    for env in ({}, {}, {"TEST_REAL_PROCESSES": "1"}):  # The second would show what the first left behind.
        shutil.rmtree(site.output, ignore_errors=True)
        built = site.build(strict=True, **env)
        # A log has the time of day, and how long the build took.
        log = re.sub(r"\[[\d:]+\]|[\d.]+ seconds", "", built.log).split()
        files = snapshot(site.output)
        results.append((built.status, log, sorted(files), files["news-sitemap.xml"]))
    assert results[0] == results[1] == results[2]
    assert (results[0][0] == 0) == (language == "en")
