# Rebuilds the site, so that old stories leave the news sitemap and scheduled ones enter it.
# It has a file of its own because disabling an idle schedule disables the file's other triggers too.
name: Refresh

on:
  schedule:
    - cron: "23 * * * *" # Off the hour, when runs are most often late or dropped.

permissions: {}

jobs:
  deploy:
    uses: ./.github/workflows/deploy.yml
    # A caller must grant all that the called jobs name. Each job keeps only its own.
    permissions:
      contents: read
      pages: write
      id-token: write
      actions: write
