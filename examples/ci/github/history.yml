# Keeps the history of main on the branch pixbench-store. The last two steps publish its site, once
# the source of the repository's Pages is set to "GitHub Actions".
name: history
on:
  push: { branches: [main] }
permissions: { contents: write, pages: write, id-token: write }
jobs:
  history:
    runs-on: ubuntu-24.04
    container: buildpack-deps:bookworm
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/pixbench@REF
        with:
          build: pixbench build blur_generator.cpp --out build
      - uses: actions/upload-pages-artifact@v3
        with: { path: pixbench-site }
      - uses: actions/deploy-pages@v4
