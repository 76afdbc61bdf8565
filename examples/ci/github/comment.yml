# Posts gate.yml's summary on the pull request, and updates it in place. Copy it to .github/workflows.
# A pull request from a fork gets a read-only token. This workflow runs from the default branch with
# a token that can write, so it checks nothing out and runs nothing from the artifact. A fork can
# still put any Markdown in the summary, as its author could in a comment. The status line above the
# summary comes from GitHub, so a fork cannot forge it.
name: gate comment

on:
  workflow_run:
    workflows: [gate]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      RUN: ${{ github.event.workflow_run.id }}
      RUN_URL: ${{ github.event.workflow_run.html_url }}
      CONCLUSION: ${{ github.event.workflow_run.conclusion }}
      COMMIT: ${{ github.event.workflow_run.head_sha }}
      BRANCH: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
      MARKER: <!-- pixbench-gate -->
    steps:
      - run: |
          # The pull request number comes from GitHub, never from the artifact, which a fork could
          # forge.
          pulls=$(gh api --method GET "repos/$GH_REPO/pulls" -f head="$BRANCH" \
            --jq '.[] | select(.head.sha == env.COMMIT) | .number')
          if gh run download "$RUN" --name pixbench-gate --dir result && [ -f result/summary.md ]; then
            summary=$(tail -n +2 result/summary.md | head -c 65000)
          else
            summary="The gate did not get as far as a verdict."
          fi
          printf '%s\n[The gate job](%s) ended in **%s**. It reports:\n\n%s\n' "$MARKER" "$RUN_URL" "$CONCLUSION" "$summary" >body.md
          for pull in $pulls; do
            earlier=$(gh api --paginate "repos/$GH_REPO/issues/$pull/comments" \
              --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id' | tail -n 1)
            if [ -n "$earlier" ]; then
              gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$earlier" -F body=@body.md
            else
              gh api --silent "repos/$GH_REPO/issues/$pull/comments" -F body=@body.md
            fi
          done
