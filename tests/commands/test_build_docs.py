from examples_in_docs import titled
from helpers import URL, command, put


def test_the_file_of_options(tmp_path):
    head = '<html lang="en"><meta property="article:published_time" content="2026-06-15T09:00:00">'
    for path in ("a.html", "partners/b.html"):
        put(tmp_path / path, f"{head}<h1>Ferry</h1>")
    config = put(tmp_path / "news-sitemap.yml", titled("news-sitemap.yml")[0].text)
    built = command(
        "build", tmp_path, "--site-url", URL, "--config", config, sitemap=tmp_path / "news-sitemap.xml"
    )
    assert [(entry["name"], entry["date"]) for entry in built.entries] == [
        ("The Example Times", "2026-06-15T09:00:00+01:00")
    ]
