"""Writes the workflows that users copy. They are the project's own, with three steps changed."""

import re
from pathlib import Path
from textwrap import indent

HERE = Path(__file__).resolve().parent
OURS = HERE.parent / ".github/workflows"

INSTALL = "pip install -r requirements.txt"
CHECK = 'news-sitemap check _site --pages --format github --site-url "$SITE_URL"\n'
BUILD = {
    "pelican": """\
settings=pelicanconf.py
if [ -f publishconf.py ]; then settings=publishconf.py; fi
pelican --settings "$settings" --output _site --extra-settings SITEURL="\\"$SITE_URL\\""
""",
    "mkdocs": """\
printf 'INHERIT: mkdocs.yml\\nsite_url: !ENV SITE_URL\\n' > mkdocs.pages.yml
mkdocs build --config-file mkdocs.pages.yml --site-dir _site
""",
    "built": """\
# Put your generator's command in place of these two lines.
zensical build
mv site _site
news-sitemap build _site --site-url "$SITE_URL"
""",
}


def with_script(workflow, step, script):
    pattern = rf"(?ms)(- name: {step}\b.*?run: \|\n)(?: {{10}}[^\n]*\n)+"
    changed, count = re.subn(pattern, lambda match: match[1] + indent(script, " " * 10), workflow)
    assert count == 1, f"deploy.yml has no step named {step}"
    return changed


def examples():
    deploy = re.sub(r"pip install .*", INSTALL, (OURS / "deploy.yml").read_text())
    for host, build in BUILD.items():
        yield HERE / host / "deploy.yml", with_script(with_script(deploy, "Build", build), "Check", CHECK)
        yield HERE / host / "refresh.yml", (OURS / "refresh.yml").read_text()


if __name__ == "__main__":
    for path, text in examples():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
