# Comments on pull requests from forks. Its token can write, so it must never check out their code.
name: gate comment
on:
  workflow_run: { workflows: [gate], types: [completed] }
permissions: { actions: read, pull-requests: write }
jobs:
  comment:
    runs-on: ubuntu-24.04
    steps:
      - uses: OWNER/pixbench@REF
