# Written by `news-sitemap init`. Builds the site, deploys it to GitHub Pages, and checks the live news sitemap.
name: Deploy

on:
  push:
    branches:
      - main
  workflow_dispatch: # refresh.yml uses this when a build is due.

permissions: {}

jobs:
  # Builds go one at a time and take the newest commit, so an older one never deploys after a newer one.
  build:
    concurrency: pages-build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    outputs:
      now: ${{ steps.clock.outputs.now }}
      site-url: ${{ steps.pages.outputs.base_url }}
      attempt: ${{ github.run_attempt }} # Each attempt needs its own artifacts.
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
          fetch-depth: 0 # Without the history, every date that comes from git would be the last commit's.
      - name: Go back to this run's own commit, if a later one is held back from deployments
        run: |
          marks='\[(skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true'
          if [ -n "$(git log --format=%H -i -E --grep "$marks" "$GITHUB_SHA..HEAD")" ]; then
            git checkout --quiet --recurse-submodules "$GITHUB_SHA"
          fi
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install news-sitemap
        run: pip install 'news-sitemap @ git+https://code.example/team/news-sitemap'
      # Add a step here that installs the tools of your build command.
      - id: pages
        uses: actions/configure-pages@v6
      - id: clock
        run: echo "now=$(date -u +%Y-%m-%dT%H:%M:%SZ)" >> "$GITHUB_OUTPUT"
      - name: Build the site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          NEWS_SITEMAP_NOW: ${{ steps.clock.outputs.now }}
        run: cp -R html public
      - name: Write the news sitemap
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          NEWS_SITEMAP_NOW: ${{ steps.clock.outputs.now }}
        run: news-sitemap build ./public --site-url "$SITE_URL"
      - name: For IndexNow, add the key and save the sitemap that is live now
        continue-on-error: true # There is no sitemap to save before the first deployment.
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          INDEXNOW_KEY: ${{ secrets.INDEXNOW_KEY }}
        run: |
          [ -n "$INDEXNOW_KEY" ] || exit 0
          printf %s "$INDEXNOW_KEY" > public/"$INDEXNOW_KEY".txt
          mkdir -p "$RUNNER_TEMP/previous/" && cd "$_"
          curl -fsSL --max-time 30 --output previous.xml "$SITE_URL/news-sitemap.xml"
          # A large sitemap is an index, so its parts are saved too.
          sed -n '/<sitemapindex/,$ s|.*<loc>\(.*\)</loc>.*|\1|p' previous.xml | xargs -r -n 1 curl -fsSLO --max-time 30
      - uses: actions/upload-artifact@v7
        with:
          name: previous-${{ github.run_attempt }}
          path: ${{ runner.temp }}/previous
          if-no-files-found: ignore
          retention-days: 1
      - uses: actions/upload-pages-artifact@v5
        with:
          name: github-pages-${{ github.run_attempt }}
          path: public
          include-hidden-files: true # For example .well-known/

  deploy:
    needs: build
    concurrency: pages
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - name: Deploy an earlier attempt's build only if no run is newer
        if: needs.build.outputs.attempt != github.run_attempt
        env:
          GH_TOKEN: ${{ github.token }}
        run: test "$(gh run list -R "$GITHUB_REPOSITORY" -w deploy.yml --json number --jq '.[0].number')" = "$GITHUB_RUN_NUMBER"
      - id: deployment
        uses: actions/deploy-pages@v5
        with:
          artifact_name: github-pages-${{ needs.build.outputs.attempt }}

  # A deployment can succeed and still leave the old files live. Pages may also cache them for ten minutes.
  check:
    needs: [build, deploy]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      actions: read
      id-token: write # This signs in to Google.
    env:
      SITE_URL: ${{ needs.build.outputs.site-url }}
      INDEXNOW_KEY: ${{ secrets.INDEXNOW_KEY }}
    steps:
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install 'news-sitemap @ git+https://code.example/team/news-sitemap'
      - uses: actions/download-artifact@v8
        with:
          pattern: "*-${{ needs.build.outputs.attempt }}"
          merge-multiple: true
      - name: Check the live site, as at the time of the build
        id: check
        env:
          GH_TOKEN: ${{ github.token }}
          NEWS_SITEMAP_NOW: ${{ needs.build.outputs.now }}
        run: |
          mkdir built && tar -xf artifact.tar -C built
          # A newer run may have replaced this deployment, and it makes its own check.
          overtaken() { test "$(gh run list -R "$GITHUB_REPOSITORY" -w deploy.yml --json number --jq '.[0].number')" -gt "$GITHUB_RUN_NUMBER"; }
          news-sitemap check "$SITE_URL/news-sitemap.xml" --site-url "$SITE_URL/" \
            --same-as built/ --wait 660 --pages --format github || overtaken
      - if: vars.INDEXNOW_KEY && !env.INDEXNOW_KEY
        run: echo "::warning::IndexNow is not told, because INDEXNOW_KEY is a variable. Make it a secret."
      - id: google
        if: vars.GOOGLE_SERVICE_ACCOUNT
        uses: google-github-actions/auth@v3
        with:
          workload_identity_provider: ${{ vars.GOOGLE_WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.GOOGLE_SERVICE_ACCOUNT }}
          token_format: access_token
          access_token_scopes: https://www.googleapis.com/auth/webmasters
          create_credentials_file: false
      - name: Tell the search engines that are set up, even if the sign-in to Google failed
        if: ${{ !cancelled() && steps.check.outcome == 'success' && (vars.GOOGLE_SERVICE_ACCOUNT || env.INDEXNOW_KEY) }}
        env:
          SEARCH_CONSOLE_TOKEN: ${{ steps.google.outputs.access_token }}
        run: news-sitemap submit "$SITE_URL/news-sitemap.xml" --previous previous.xml
