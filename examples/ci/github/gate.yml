# Gates each pull request against the branch that it would join. Copy it to .github/workflows.
# It runs the pull request's code, so it has no secrets and may write nothing. comment.yml posts the result.
name: gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: |
          apt-get update -qq && apt-get install -y -qq git ca-certificates
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v4
        with:
          # The Perf-Accept trailers are in the pull request's own commits.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      # HEAD is GitHub's trial merge, and its first parent is the target branch.
      - run: scripts/gate HEAD^1 --budget 900
      - if: ${{ !cancelled() && hashFiles('pixbench-gate/summary.md') != '' }}
        run: cat pixbench-gate/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: pixbench-gate
          path: pixbench-gate
