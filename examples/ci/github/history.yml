# For each push to main, stores a run and a gate result on the branch pixbench-store, and publishes the site.
# Copy it to .github/workflows, and set the source of the repository's Pages to "GitHub Actions".
name: history

on:
  push:
    branches: [main]

jobs:
  measure:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    permissions:
      contents: write
    steps:
      - run: |
          apt-get update -qq && apt-get install -y -qq git ca-certificates
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: scripts/store-branch open pixbench-store
      # The later steps run even after a wrong result, so that the site shows it.
      - run: scripts/run --store pixbench-store
      # The base is the previous push, which was the last gate's candidate, so the ratios can be
      # chained. A slowdown is already merged by now, so the job continues and the site shows it.
      - if: ${{ !cancelled() && !github.event.created && !github.event.forced }}
        run: scripts/gate "$BEFORE" --budget 900 --store pixbench-store || [ $? -eq 1 ]
        env:
          BEFORE: ${{ github.event.before }}
      - if: ${{ !cancelled() }}
        run: scripts/store-branch push pixbench-store
      - if: ${{ !cancelled() }}
        run: build/release/bin/pixbench report --store pixbench-store --out pixbench-site
      - if: ${{ !cancelled() }}
        uses: actions/upload-pages-artifact@v3
        with:
          path: pixbench-site

  publish:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    concurrency: pages
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
