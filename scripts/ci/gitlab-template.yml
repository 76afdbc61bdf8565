# The jobs that a project on GitLab includes. docs/ci.md lists the variables that they read.
.pixbench:
  # This is Debian 12, with git and a compiler.
  image: buildpack-deps:bookworm
  cache:
    key: pixbench
    paths: [.pixbench/prefix]
    when: always
  before_script:
    # GitLab includes only this file, so the job fetches the scripts.
    - |
      export PIXBENCH_PREFIX="$CI_PROJECT_DIR/.pixbench/prefix" PIXBENCH_OUT="$CI_PROJECT_DIR/pixbench-gate"
      pixbench_source="$CI_PROJECT_DIR/.pixbench/source"
      pixbench_ci="$pixbench_source/scripts/ci"
      rm -rf "$pixbench_source" "$PIXBENCH_OUT"
      git init --quiet "$pixbench_source"
      git -C "$pixbench_source" fetch --quiet --depth 1 -- "${PIXBENCH_URL:?}" "${PIXBENCH_REF:?}"
      git -C "$pixbench_source" checkout --quiet --detach FETCH_HEAD
    - if [ -z "${PIXBENCH_INSTALLED:-}" ]; then "$pixbench_ci/install"; fi

pixbench-gate:
  extends: .pixbench
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # The variables that end in BRANCH_SHA are set only in a merged-results pipeline.
    - |
      status=0 outcome=success
      base=$("$pixbench_ci/find-base" "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" \
        "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-}") && "$pixbench_ci/gate" "$base" || status=$? outcome=failure
      if [ -n "${PIXBENCH_NOTE_TOKEN:-}" ]; then
        "$pixbench_ci/summary" "$CI_JOB_URL" "$outcome" | "$pixbench_ci/comment" gitlab ||
          echo "The note was not posted, which does not change the job's status."
      fi
      exit "$status"
  artifacts:
    when: always
    expose_as: pixbench gate
    paths: [pixbench-gate/]
    reports:
      junit: pixbench-gate/junit.xml

pixbench-history:
  extends: .pixbench
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $PIXBENCH_STORE_TOKEN
  script:
    - |
      "$pixbench_ci/history" "$CI_COMMIT_BEFORE_SHA" "$CI_COMMIT_BRANCH" "$CI_PROJECT_URL" pixbench-site
  artifacts:
    when: always
    paths: [pixbench-gate/, pixbench-site/]
