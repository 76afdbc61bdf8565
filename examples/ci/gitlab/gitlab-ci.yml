# Gates each merge request, and keeps the history of the default branch. Copy it to .gitlab-ci.yml.
include:
  - project: OWNER/pixbench
    ref: REF
    file: scripts/ci/gitlab-template.yml

variables:
  PIXBENCH_URL: $CI_SERVER_URL/OWNER/pixbench.git
  PIXBENCH_REF: REF
  PIXBENCH_BUILD: pixbench build blur_generator.cpp --out build
