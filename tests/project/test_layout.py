"""Imports go one way between the folders."""

import ast
from importlib.util import resolve_name

import pytest
from helpers import ROOT

# Each folder may import from those before it.
ORDER = [
    "values",
    "net",
    "pages",
    "model",
    "select",
    "output",
    "adapter",
    "built",
    "mkdocs_site",
    "check",
    "deploy",
    "cli",
]


def imports(folder):
    """Each module of the core that a file below the folder imports, with that file."""
    for path in (ROOT / folder).rglob("*.py"):
        package = ".".join(path.relative_to(ROOT).parent.parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                names = [resolve_name("." * node.level + (node.module or ""), package)]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            yield from ((path.name, name) for name in names if name.partition(".")[0] == "news_sitemap")


def test_every_folder_has_its_place():
    folders = {path.parent.name for path in (ROOT / "news_sitemap").glob("*/__init__.py")}
    assert folders <= set(ORDER)


@pytest.mark.parametrize("folder", ORDER)
def test_a_folder_imports_only_from_those_before_it(folder):
    allowed = {f"news_sitemap.{name}" for name in ORDER[: ORDER.index(folder) + 1]}
    if ORDER.index(folder) > ORDER.index("adapter"):
        allowed.add("news_sitemap")
    if ORDER.index(folder) < ORDER.index("check") and folder != "net":
        allowed.discard("news_sitemap.net")  # A build never uses the network.
    found = imports(f"news_sitemap/{folder}")
    assert [(file, name) for file, name in found if ".".join(name.split(".")[:2]) not in allowed] == []


@pytest.mark.parametrize("plugin", ["pelican_news_sitemap", "mkdocs_news_sitemap"])
def test_a_plugin_leaves_the_choosing_and_the_writing_to_the_core(plugin):
    allowed = {"", "values", "pages", "model", "adapter", "mkdocs_site"}
    assert {f"{name}.".split(".")[1] for _, name in imports(plugin)} <= allowed


def test_the_adapter_for_built_sites_asks_the_core_only_one_question():
    inside = ("news_sitemap.select", "news_sitemap.output")
    found = [(file, name) for file, name in imports("news_sitemap/built") if name.startswith(inside)]
    assert found == [("listed.py", "news_sitemap.select.planning")]  # It asks which pages count.
