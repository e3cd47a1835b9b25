import compileall
from importlib.util import find_spec

import pytest

pytest.register_assert_rewrite("helpers", "newsrooms")


def pytest_configure(config):
    """The tests' processes write no bytecode, so each would compile our source again if none were there."""
    if not hasattr(config, "workerinput"):  # Once, and not in each of xdist's workers.
        for package in ("news_sitemap", "pelican_news_sitemap", "mkdocs_news_sitemap"):
            compileall.compile_dir(find_spec(package).submodule_search_locations[0], quiet=2)


@pytest.fixture(autouse=True)
def _known_environment(monkeypatch):
    from helpers import NOW

    monkeypatch.setenv("NEWS_SITEMAP_NOW", NOW)
    monkeypatch.setenv("COLUMNS", "400")  # The generators wrap their logs.
    # Python would take a pelicanconf.py for unchanged if it has the same size within the same second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("DISABLE_MKDOCS_2_WARNING", "true")
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "true")
    for name in ("NEWS_SITEMAP_EXPLAIN", "GITHUB_STEP_SUMMARY", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


def pytest_make_parametrize_id(val):
    """Names a case by its list or mapping, where pytest would only number it."""
    if isinstance(val, tuple) and hasattr(val, "page"):  # An example in the manual.
        return val.page
    if isinstance(val, list | tuple | dict) and "<" not in (text := ascii(val)):
        return text[:60]
    return None
