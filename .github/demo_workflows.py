"""Writes the demo newspaper's workflows, from the template that `news-sitemap init` uses.

`init` itself cannot write them, because the demo is two sites in one deployment. Run `make workflows`.
"""

from pathlib import Path

from news_sitemap.deploy.init.workflows import Deployment, SitemapAddress, Step, render

DEMO = Deployment(
    branch="main",
    requirement=".",
    sitemaps=[SitemapAddress(site="pelican/"), SitemapAddress(site="mkdocs/")],
    install=[Step("Install news-sitemap and the generators", "pip install . -r requirements/demo.txt")],
    build=[Step("Build both sites", 'python demo_site/build.py --site-url "$SITE_URL" --output _site')],
    output="_site",
)

if __name__ == "__main__":
    for name, content in render(DEMO).items():
        (Path(__file__).resolve().parent.parent / name).write_bytes(content)
