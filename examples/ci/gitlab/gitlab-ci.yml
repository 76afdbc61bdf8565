# Copy it to .gitlab-ci.yml. `gate` runs on merge requests. `pages` keeps a run and a gate of each push to
# the default branch on the branch pixbench-store, and publishes the site. It needs the masked, protected
# variable STORE_TOKEN: a project access token with write_repository.
default:
  image: debian:12
  before_script:
    - apt-get update -qq && apt-get install -y -qq git ca-certificates
  cache:
    key: ccache
    paths: [.cache/ccache]

variables:
  # The base and the Perf-Accept trailers are in the history.
  GIT_DEPTH: "0"
  CCACHE_DIR: $CI_PROJECT_DIR/.cache/ccache

gate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  timeout: 1 hour
  script:
    # Only a pipeline for a merged result has the target's tip in its commit.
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
    # The runner checks out a bare commit, and a series belongs to a branch.
    # A wrong result or a slowdown has landed by now. The job goes on, so that the site shows it.
    - scripts/run --store pixbench-store --branch "$CI_COMMIT_BRANCH" || [ $? -eq 1 ]
    # Against the push before, which was the last gate's candidate, so that the ratios chain.
    - |
      if git cat-file -e "$CI_COMMIT_BEFORE_SHA^{commit}"; then
        scripts/gate "$CI_COMMIT_BEFORE_SHA" --budget 900 --store pixbench-store --branch "$CI_COMMIT_BRANCH" ||
          echo "The gate exited with status $?"
      fi
    # In the environment of one command, so that the token is not saved in the checkout.
    - >-
      GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.pushurl
      GIT_CONFIG_VALUE_0="https://store:$STORE_TOKEN@$CI_SERVER_HOST/$CI_PROJECT_PATH.git"
      scripts/store-branch push pixbench-store
    - build/release/bin/pixbench report --store pixbench-store --out public
  artifacts:
    paths: [public]
