# The event chooses the task, as docs/ci.md describes. Values reach the shell only through `env`, so
# that a branch name or an input is never read as code.
name: pixbench
description: Gates a pull request on speed and correctness, comments on it, and keeps the history.

inputs:
  build:
    description: The shell command that builds each side, from the top of its tree. Only workflow_run needs none.
  candidate:
    description: Where that command leaves the workers, or the Google Benchmark executable.
    default: build
  gbench:
    description: Whether the candidate is a Google Benchmark executable.
    default: "false"
  flags:
    description: Filters and further flags for pixbench gate, or on a schedule for pixbench run. Quote an argument that contains a space.
  path:
    description: The folder that the repository is checked out in.
    default: .
  installed:
    description: The path of an installed pixbench program. Without it, the action builds its own.
  name:
    description: The name of the artifact, which also identifies the comment. Each job of a matrix needs its own.
    default: pixbench-gate

outputs:
  results:
    description: The folder with gate.json or results.json, the reports and the build logs.
    value: ${{ steps.plan.outputs.out }}

runs:
  using: composite
  steps:
    - id: plan
      name: Choose the task
      shell: bash
      env:
        PIXBENCH_BUILD: ${{ inputs.build }}
        PIXBENCH_INSTALLED: ${{ inputs.installed }}
        PIXBENCH_NAME: ${{ inputs.name }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/ci/github-plan" >>"$GITHUB_OUTPUT"

    - id: cache
      name: Restore pixbench
      if: steps.plan.outputs.key
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.key }}

    - name: Install pixbench
      if: steps.plan.outputs.key
      shell: bash
      env:
        PIXBENCH_PREFIX: ${{ steps.plan.outputs.prefix }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/ci/install"

    # It is saved at once, so that a gate that fails does not lose it.
    - name: Save pixbench
      if: steps.plan.outputs.key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.key }}

    - id: measure
      name: Measure
      if: steps.plan.outputs.task != 'comment'
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        PIXBENCH_BUILD: ${{ inputs.build }}
        PIXBENCH_CANDIDATE: ${{ inputs.candidate }}
        PIXBENCH_GBENCH: ${{ inputs.gbench }}
        PIXBENCH_FLAGS: ${{ inputs.flags }}
        PIXBENCH_INSTALLED: ${{ inputs.installed }}
        PIXBENCH_PREFIX: ${{ steps.plan.outputs.prefix }}
        PIXBENCH_OUT: ${{ steps.plan.outputs.out }}
        PIXBENCH_TASK: ${{ steps.plan.outputs.task }}
        PIXBENCH_TIP: ${{ github.event.pull_request.head.sha }}
        PIXBENCH_BEFORE: ${{ github.event.before }}
      run: |
        ci=$GITHUB_ACTION_PATH/scripts/ci
        if [[ "$PIXBENCH_TASK" == history ]]; then
          "$ci/history" "$PIXBENCH_BEFORE" "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_WORKSPACE/pixbench-site"
        elif [[ "$PIXBENCH_TASK" == nightly ]]; then
          "$ci/nightly" "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_WORKSPACE/pixbench-site"
        else
          base=$("$ci/find-base" "refs/heads/$GITHUB_BASE_REF" "$PIXBENCH_TIP")
          "$ci/gate" "$base"
        fi

    - name: Upload the results
      if: ${{ !cancelled() && steps.measure.outcome != 'skipped' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.plan.outputs.out }}
        overwrite: true

    - name: Report
      if: ${{ !cancelled() && steps.plan.outputs.task && steps.plan.outputs.task != 'comment' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        PIXBENCH_NAME: ${{ inputs.name }}
        PIXBENCH_OUT: ${{ steps.plan.outputs.out }}
        OUTCOME: ${{ steps.measure.outcome == 'success' && 'success' || 'failure' }}
        BRANCH: ${{ github.event.pull_request.head.label }}
        COMMIT: ${{ github.event.pull_request.head.sha }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        ci=$GITHUB_ACTION_PATH/scripts/ci
        text=$("$ci/summary" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" "$OUTCOME")
        printf '%s\n' "$text" >>"$GITHUB_STEP_SUMMARY"
        if [[ -n "$NUMBER" ]] && ! "$ci/comment" github "$BRANCH" "$COMMIT" "$NUMBER" <<<"$text"; then
          echo "::notice::pixbench posted no comment. That needs pull-requests: write, or for a fork the workflow_run workflow."
        fi

    # The steps below have a token that can write, so they run nothing from the pull request.
    # A gate that could not start leaves no artifact, and the comment then says so.
    - name: Download the results
      if: steps.plan.outputs.task == 'comment' && github.event.workflow_run.event == 'pull_request'
      continue-on-error: true
      uses: actions/download-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.plan.outputs.out }}
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ github.token }}

    - name: Comment for the finished gate
      if: >-
        steps.plan.outputs.task == 'comment' && github.event.workflow_run.event == 'pull_request' &&
        (github.event.workflow_run.conclusion == 'success' || github.event.workflow_run.conclusion == 'failure')
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        PIXBENCH_NAME: ${{ inputs.name }}
        PIXBENCH_OUT: ${{ steps.plan.outputs.out }}
        RUN_URL: ${{ github.event.workflow_run.html_url }}
        OUTCOME: ${{ github.event.workflow_run.conclusion }}
        BRANCH: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
        COMMIT: ${{ github.event.workflow_run.head_sha }}
      run: |
        ci=$GITHUB_ACTION_PATH/scripts/ci
        "$ci/summary" "$RUN_URL" "$OUTCOME" | "$ci/comment" github "$BRANCH" "$COMMIT"
