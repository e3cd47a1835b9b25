import pytest

from news_sitemap.model.options import Options, parse_options


def test_every_bad_option_is_named_at_once():
    given = {"exclde": {}, "keep_expired": "allways", "timezone": "europe/lisbn", "include": {"tag": ["a"]}}
    problems = dict(parse_options(given, "mkdocs")[1])
    nearest = {
        "exclde": "'exclude'",
        "keep_expired": "'always'",
        "timezone": "'Europe/Lisbon'",
        "include": "'tags'",
    }
    assert {key: word in problems[key] for key, word in nearest.items()} == dict.fromkeys(given, True)


@pytest.mark.parametrize(
    ("key", "values"),
    {
        "enabled": ["maybe", [], 2],
        "max_age_hours": [0, 49, True, "nan", "two"],
        "filename": [
            "/a.xml",
            "../a.xml",
            "a/../../b.xml",
            "a.txt",
            ".xml",
            "a\\b.xml",
            "C:a.xml",
            "a\n.xml",
        ],
        "publication_name": ["", "(beta)", ["a"], {"jp": "A"}, {"en": ""}],
        "language": ["jp", True],
        "exclude": [
            ["a"],
            "a",
            {"tags": {"a": 1}},
            {"paths": ["news\\ads"]},
            {"paths": ["!"]},
            {"paths": [""]},
        ],
        "timezone": ["Europe", "../x", 3],
        "date_format": ["%d/%m", "DD/MM/YYYY", "%d%d"],
    }.items(),
)
def test_bad_values(key, values):
    assert [[name for name, _ in parse_options({key: value}, "mkdocs")[1]] for value in values] == [
        [key]
    ] * len(values)


def test_options_of_another_host_are_refused():
    given = {"timezone": "UTC", "date_key": "x"}
    refused = {
        host: [key for key, _ in parse_options(given, host)[1]] for host in ("pelican", "mkdocs", "build")
    }
    assert refused == {"pelican": ["timezone", "date_key"], "mkdocs": [], "build": ["date_key"]}


def test_text_from_the_environment_and_blanks():
    given = {"images": "On", "max_age_hours": "24", "include": {"tags": []}, "language": None}
    assert parse_options(given, "mkdocs") == (Options(images=True, max_age_hours=24), [])


@pytest.mark.parametrize("zone", ["UTC+2", "GMT+8", "IST", "PST"])
def test_no_other_zone_is_suggested_for_an_offset_or_an_abbreviation(zone):
    [(_, problem)] = parse_options({"timezone": zone})[1]
    assert problem.endswith("is not an IANA zone like Europe/Lisbon")


def test_organizations_typed_as_text():
    assert Options(organizations="Reuters, AP").organizations == ("Reuters, AP", "Reuters", "AP")
