# Copy this file to .gitlab-ci.yml. `gate` runs on merge requests. For each push to the default
# branch, `pages` stores a run and a gate result on the branch pixbench-store, and publishes the
# site. `pages` needs the masked, protected variable STORE_TOKEN: a project access token with
# write_repository.
default:
  image: debian:12
  before_script:
    - apt-get update -qq && apt-get install -y -qq git ca-certificates
  cache:
    key: ccache
    paths: [.cache/ccache]

variables:
  # The full history is needed to find the base commit and the Perf-Accept trailers.
  GIT_DEPTH: "0"
  CCACHE_DIR: $CI_PROJECT_DIR/.cache/ccache

gate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  timeout: 1 hour
  script:
    # Only a merged-results pipeline includes the tip of the target branch. Other pipelines are
    # compared with the merge base.
    - scripts/gate "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" --budget 900
  artifacts:
    when: always
    expose_as: pixbench gate
    paths: [pixbench-gate/]
    reports:
      junit: pixbench-gate/junit.xml

pages:
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  timeout: 90 minutes
  script:
    - scripts/store-branch open pixbench-store
    # The runner checks out a detached commit, so --branch names the branch that the series belongs
    # to. A wrong result or a slowdown is already merged by now, so the job continues and the site
    # shows it.
    - scripts/run --store pixbench-store --branch "$CI_COMMIT_BRANCH" || [ $? -eq 1 ]
    # The base is the previous push, which was the last gate's candidate, so the ratios can be
    # chained.
    - |
      if git cat-file -e "$CI_COMMIT_BEFORE_SHA^{commit}"; then
        scripts/gate "$CI_COMMIT_BEFORE_SHA" --budget 900 --store pixbench-store --branch "$CI_COMMIT_BRANCH" ||
          echo "The gate exited with status $?"
      fi
    # The token is passed in the environment of this one command, so that it is not saved in the
    # checkout.
    - >-
      GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.pushurl
      GIT_CONFIG_VALUE_0="https://store:$STORE_TOKEN@$CI_SERVER_HOST/$CI_PROJECT_PATH.git"
      scripts/store-branch push pixbench-store
    - build/release/bin/pixbench report --store pixbench-store --out public
  artifacts:
    paths: [public]
