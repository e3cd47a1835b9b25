# Written by `news-sitemap init`. Starts a deployment when the live news sitemap needs one.
# It is a separate file, because GitHub disables the whole file of an idle schedule.
name: Refresh

on:
  schedule:
    - cron: "23 * * * *" # Runs on the hour are the most often late or dropped.
  workflow_dispatch:

permissions: {}

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: write
      contents: read
      pages: read
    steps:
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install 'news-sitemap @ git+https://code.example/team/news-sitemap'
      # If stories come from a data source or a bot, add `--every HOURS`.
      - name: Start a deployment if one is due
        env:
          GH_TOKEN: ${{ github.token }}
        run: news-sitemap refresh deploy.yml
