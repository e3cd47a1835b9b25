# Written by `news-sitemap init`. Deploys the site every hour, so that old stories leave the news sitemap and
# scheduled ones enter it. It is a separate file, because GitHub disables the whole file of an idle schedule.
name: Refresh

on:
  schedule:
    - cron: "23 * * * *" # Runs on the hour are the most often late or dropped.

permissions: {}

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      actions: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      # If a schedule deploys the same commit again by itself, Pages may keep the old files.
      - name: Start a deployment
        run: gh workflow run deploy.yml --ref "$GITHUB_REF_NAME"
      # GitHub may tell nobody when a run that was started in this way fails.
      - name: Fail if the deployment before it failed
        run: |
          results=$(gh run list --workflow deploy.yml --branch "$GITHUB_REF_NAME" --status completed \
            --limit 2 --json conclusion --jq 'map(.conclusion) | join(" ")')
          case "$results" in
            "" | success* | "cancelled success") ;; # GitHub cancels a waiting run when a newer one arrives.
            *) echo "::error::The last run of Deploy did not succeed. Its log says why."; exit 1 ;;
          esac
