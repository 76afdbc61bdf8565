# Times main every night, keeps the run on the branch pixbench-store, and fails while a failure or a
# regression stands that nobody has acknowledged. The site is published either way, once the source
# of the repository's Pages is set to "GitHub Actions".
name: nightly
on:
  schedule: [{ cron: "17 3 * * *" }]
  workflow_dispatch:
permissions: { contents: write, pages: write, id-token: write }
jobs:
  nightly:
    runs-on: ubuntu-24.04
    container: buildpack-deps:bookworm
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/pixbench@REF
        with:
          build: pixbench build blur_generator.cpp --out build
          name: pixbench-nightly
      - if: ${{ !cancelled() && hashFiles('pixbench-site/index.html') }}
        uses: actions/upload-pages-artifact@v3
        with: { path: pixbench-site }
      - if: ${{ !cancelled() && hashFiles('pixbench-site/index.html') }}
        uses: actions/deploy-pages@v4
