# Gates each pull request, and comments on it. A fork's token is read-only whatever this file asks for.
name: gate
on: pull_request
permissions: { contents: read, pull-requests: write }
jobs:
  gate:
    runs-on: ubuntu-24.04
    container: buildpack-deps:bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/pixbench@REF
        with:
          build: pixbench build blur_generator.cpp --out build
