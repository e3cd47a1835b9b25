# Written by `news-sitemap init`. Deploys the site when a story is due to enter or leave the news sitemap.
# It is a separate file, because GitHub disables the whole file of an idle schedule.
name: Refresh

on:
  schedule:
    - cron: "23 * * * *" # Runs on the hour are the most often late or dropped.

permissions: {}

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: write
      pages: read
    env:
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install 'news-sitemap @ git+https://code.example/team/news-sitemap'
        continue-on-error: true # In doubt, the site is deployed.
      - name: Ask whether the site is up to date
        id: site
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          SITE_URL=$(gh api "repos/$GH_REPO/pages" --jq .html_url)
          SITE_URL=${SITE_URL%/}
          yesterday=$(date -u -d '1 day ago' +%Y-%m-%dT%H:%M:%SZ)
          deployments=$(gh run list --workflow deploy.yml --branch "$GITHUB_REF_NAME" --commit "$GITHUB_SHA" \
            --status success --created ">$yesterday" --json number --jq length)
          if [ "$deployments" = 0 ]; then
            echo "A build is due, because the newest commit has had no successful deployment in the last day."
          elif news-sitemap up-to-date "$SITE_URL/news-sitemap.xml"; then
            echo "up-to-date=yes" >> "$GITHUB_OUTPUT"
          fi
      # If a schedule deploys the same commit again by itself, Pages may keep the old files.
      - name: Start a deployment, and fail if the one before it failed
        if: steps.site.outputs.up-to-date != 'yes' # To deploy every hour, delete this line.
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          results=$(gh run list --workflow deploy.yml --branch "$GITHUB_REF_NAME" --limit 2 \
            --json conclusion --jq 'map(.conclusion) | join(",")') || true
          gh workflow run deploy.yml --ref "$GITHUB_REF_NAME"
          # GitHub may tell nobody when a run that was started in this way fails.
          # A run that times out is "cancelled", but so is one that a newer run replaced.
          case "$results" in
            failure* | startup_failure* | timed_out* | cancelled,cancelled)
              echo "::error::The deployment before this one failed. Its log says why."; exit 1 ;;
          esac
