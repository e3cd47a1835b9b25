"""Runs the real-build tests with other versions of the generators. `make test-hosts` calls it."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PELICAN_PLUGINS = "pelican-i18n-subsites pelican-sitemap pelican-yaml-metadata typogrify"
PLUGIN_TESTS = ["tests/plugins", "-n", "auto"]
BUILT_BY_OTHERS = [
    "tests/project/test_generators.py",
    *("tests/commands/test_build_from_sources.py", "tests/commands/test_build_after_zensical.py"),
    *("tests/plugins/test_held_back.py", "tests/plugins/test_random_newsrooms.py"),
    *(
        "tests/plugins/test_leaks.py",
        "tests/plugins/test_every_state.py",
        "tests/plugins/test_not_english.py",
    ),
]
# What to install, what to run, and the package that stands for MkDocs there.
ENVIRONMENTS = {
    "pelican-oldest": (f"pelican[markdown]==4.9.1 {PELICAN_PLUGINS}", PLUGIN_TESTS, "mkdocs"),
    "pelican-newest": (f"pelican[markdown] {PELICAN_PLUGINS}", PLUGIN_TESTS, "mkdocs"),
    "material-newest": ("mkdocs==1.6.* mkdocs-material mkdocs-static-i18n", PLUGIN_TESTS, "mkdocs"),
    "properdocs": ("properdocs properdocs-theme-readthedocs", PLUGIN_TESTS, "properdocs"),
    "properdocs-material": (
        "properdocs properdocs-theme-readthedocs mkdocs-material",
        PLUGIN_TESTS,
        "properdocs",
    ),
    "mkdocs-ng": ("mkdocs-ng", PLUGIN_TESTS, "mkdocs-ng"),
    "generators": ("zensical mkdocs==1.6.* mkdocs-material", [*BUILT_BY_OTHERS, "-m", "generators"], ""),
}
REPORTED = {"pelican", "mkdocs", "mkdocs-material", "properdocs", "mkdocs-ng", "zensical"}


def passes(name):
    packages, arguments, mkdocs = ENVIRONMENTS[name]
    programs = ROOT / "build/generators" / name / "bin"
    subprocess.run([sys.executable, "-m", "venv", "--clear", programs.parent], check=True)
    install = ["install", "--quiet", ROOT, "pytest", "pytest-xdist", *packages.split()]
    subprocess.run([programs / "pip", *install], check=True)
    frozen = subprocess.check_output([programs / "pip", "list", "--format", "freeze"], text=True).split()
    print(f"\n== {name}:", *(line for line in frozen if line.partition("==")[0] in REPORTED), flush=True)
    env = os.environ | {"TEST_MKDOCS_PACKAGE": mkdocs}
    return subprocess.run([programs / "pytest", "--quiet", *arguments], cwd=ROOT, env=env).returncode == 0


if __name__ == "__main__":
    failed = [name for name in sys.argv[1:] or ENVIRONMENTS if not passes(name)]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
