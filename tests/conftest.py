import pytest

pytest.register_assert_rewrite("helpers", "newsrooms")


@pytest.fixture(autouse=True)
def _known_environment(monkeypatch):
    from helpers import NOW

    monkeypatch.setenv("NEWS_SITEMAP_NOW", NOW)
    monkeypatch.setenv("COLUMNS", "400")  # The generators wrap their logs.
    # Python would take a pelicanconf.py for unchanged if it has the same size within the same second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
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
