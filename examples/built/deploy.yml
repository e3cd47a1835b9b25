# Builds the site, deploys it to GitHub Pages, and checks its news sitemap. refresh.yml calls it on a schedule.
name: Deploy

on:
  push:
    branches: [main]
  workflow_dispatch:
  workflow_call:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    outputs:
      now: ${{ steps.clock.outputs.now }}
      site-url: ${{ steps.pages.outputs.base_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install
        run: pip install -r requirements.txt
      - id: pages
        uses: actions/configure-pages@v6
      - name: Read the clock
        id: clock
        run: echo "now=$(date -u +%Y-%m-%dT%H:%M:%SZ)" >> "$GITHUB_OUTPUT"
      - name: Build into _site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          NEWS_SITEMAP_NOW: ${{ steps.clock.outputs.now }}
        run: |
          # Put your generator's command in place of these two lines.
          zensical build
          mv site _site
          news-sitemap build _site --site-url "$SITE_URL"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Beside the deployment and not before it, so that it can go red without holding back the news.
  # It reads what was uploaded, because Pages may serve the old file for ten minutes more.
  check:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install
        run: pip install -r requirements.txt
      - uses: actions/download-artifact@v8
        with:
          name: github-pages
      - name: Unpack the site
        run: mkdir -p _site && tar -xf artifact.tar -C _site
      - name: Check, as at the time of the build
        env:
          SITE_URL: ${{ needs.build.outputs.site-url }}
          NEWS_SITEMAP_NOW: ${{ needs.build.outputs.now }}
        run: |
          news-sitemap check _site --pages --format github --site-url "$SITE_URL"

  # GitHub disables the schedule of a public repository that has been idle for 60 days.
  enable-refresh:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 2
    continue-on-error: true
    permissions:
      actions: write
    steps:
      - name: Enable the schedule again
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh api --method PUT "repos/$GITHUB_REPOSITORY/actions/workflows/refresh.yml/enable"
