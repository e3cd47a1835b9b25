# Written by `news-sitemap init`. GitHub disables the schedule of a public repository that has been idle for 60 days,
# and the rest of its file with it. This file enables refresh.yml again at the next push.
name: Enable refresh

on:
  push:
    branches:
      - main

permissions: {}

jobs:
  enable-refresh:
    if: ${{ !github.event.repository.private }}
    runs-on: ubuntu-latest
    timeout-minutes: 2
    permissions:
      actions: write
    steps:
      - name: Enable the schedule, unless a person switched it off
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          workflow="repos/$GITHUB_REPOSITORY/actions/workflows/refresh.yml"
          state=$(gh api "$workflow" --jq .state)
          if [ "$state" = disabled_inactivity ]; then gh api --method PUT "$workflow/enable"; fi
