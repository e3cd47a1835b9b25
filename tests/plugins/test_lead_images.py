"""Which picture is a story's own, in real builds."""

import pytest
from helpers import LONG_AGO, URL, put
from newsrooms import MkDocs, Pelican, both_generators, every_generator
from page_heads import newsroom, nodes

PHOTO, LOGO = "https://cdn.example/w_800,h_600/quay.jpg", "https://cdn.example/logo.png"


def og_image(*urls):
    return "".join(f'<meta property="og:image" content="{url}">' for url in urls)


def with_text(source, text):
    source.write_text(source.read_text().replace("Text.", text))


@both_generators
def test_a_stated_image_that_is_not_there_is_named(tmp_path, generator):
    site = newsroom(generator, tmp_path)
    site.add("images/quay.png", "")
    images = {
        "a": "images/Quay.png",
        "b": "/images/gone.png",
        "c": "images/quay.png",
        "d": PHOTO,
        "e": "none",
    }
    for name, image in images.items():
        site.story(name, image=image)
    site.story("old", LONG_AGO, image="gone.png")
    lines = [line for line in site.build(strict=True).log.splitlines() if "not in the output" in line]
    assert [line.partition(".md")[0][-1] for line in lines] == ["a", "b"]


@every_generator
def test_the_order_in_which_a_lead_image_is_sought(tmp_path, generator):
    site = newsroom(generator, tmp_path, images=True, image_key="banner")
    site.add("images/own.png", "")
    small = (
        '<img src="//cdn.example/a.png" width="199px"> '
        '<img src="//cdn.example/b.png" style="width: 2em; width:16px">'
        '<img class="twemoji" src="//cdn.example/c.png"> ![](//cdn.example/d.SVG?v=1) ![](/gone.png)'
    )
    site.story("keyed", banner=PHOTO, image=LOGO)
    site.story("several", images=f"{PHOTO}, {LOGO}")
    with_text(site.story("in-head", head=og_image(URL + "gone.png", PHOTO)), f"![]({LOGO})")
    with_text(site.story("in-text"), f'{small} <img src="/images/own.png" width="50%">')
    with_text(site.story("none"), small)
    assert site.build().field("image") == {
        **dict.fromkeys(["keyed", "several", "in-head"], PHOTO),
        "in-text": URL + "images/own.png",
        "none": None,
    }


def test_a_nested_image_key(tmp_path):
    site = MkDocs(tmp_path, images=True, image_key="header.teaser")
    site.story("a", header={"teaser": PHOTO})
    assert site.build().field("image") == {"a": PHOTO}


def test_a_picture_in_the_text_with_relative_urls(tmp_path):
    site = Pelican(tmp_path, images=True)
    site.settings["RELATIVE_URLS"] = True
    site.add("images/own.png", "")
    with_text(site.story("a"), "![]({static}/images/own.png)")
    assert site.build().field("image") == {"a": URL + "images/own.png"}


@pytest.mark.parametrize(
    ("on_home_page", "in_old_stories", "image"), [(1, 0, PHOTO), (0, 2, PHOTO), (0, 1, LOGO)]
)
def test_the_logo_is_no_storys_picture(tmp_path, on_home_page, in_old_stories, image):
    site = newsroom(Pelican, tmp_path, images=True)
    put(tmp_path / "theme/templates/index.html", og_image(LOGO) * on_home_page)
    for day in (1, 2, 3):
        site.story(f"old{day}", f"2020-01-0{day}", head=og_image(LOGO) if day <= in_old_stories else None)
    with_text(site.story("a", head=og_image(LOGO)), f"![]({PHOTO})")
    assert site.build().field("image") == {"a": image}
    assert nodes(site, "a")[0]["image"] == [image]
