from examples_in_docs import titled
from helpers import TODAY, URL, command, put
from newsrooms import Material


def test_the_override_and_the_file_of_options(tmp_path):
    site = Material(tmp_path, enabled=False)
    put(tmp_path / "theme/main.html", titled("overrides/main.html")[0].text)
    for path in ("a.md", "partners/b.md"):
        site.add(path, f"---\npublished: {TODAY}\n---\n# Ferry")
    config = put(tmp_path / "news-sitemap.yml", titled("news-sitemap.yml")[0].text)
    sitemap = site.build().sitemap
    (tmp_path / "mkdocs.yml").unlink()  # It lists the plugin, so the command would read the sources.
    built = command("build", site.output, "--site-url", URL, "--config", config, sitemap=sitemap)
    assert [(entry["name"], entry["date"]) for entry in built.entries] == [
        ("The Example Times", "2026-06-15T09:00:00+01:00")
    ]
