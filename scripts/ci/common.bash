#!/usr/bin/env bash
# What the scripts behind action.yml and gitlab-template.yml share. docs/ci.md has their settings.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

say() { echo "pixbench: $*" >&2; }
refuse() { say "$*" && exit 2; }

# Gives git a setting in this process and its children, and writes no file.
set_git() {
  local count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" GIT_CONFIG_COUNT=$((count + 1))
}

# In a container, the checkout belongs to another user, and git would refuse to read it.
trust_checkout() { set_git safe.directory "$(pwd -P)"; }

has_commit() { git cat-file -e "$1^{commit}" 2>/dev/null; }

# A shallow clone can show neither the merge base nor the Perf-Accept trailers.
deepen() {
  local is_shallow
  is_shallow=$(git rev-parse --is-shallow-repository) || refuse "check the repository out first"
  [[ "$is_shallow" == false ]] || git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" ||
    refuse "cannot fetch the history of this shallow clone, so check it out whole, as with fetch-depth: 0"
}

# The build command may call pixbench too, and CMake finds the package through the PATH.
put_pixbench_in_path() {
  local driver
  if [[ -z "${PIXBENCH_INSTALLED:-}" ]]; then
    # The CMake in .venv comes last, so that the project's own CMake and Python stay in use.
    PATH="$PIXBENCH_PREFIX/bin:$PATH:$root/.venv/bin"
  elif driver=$(type -P -- "$PIXBENCH_INSTALLED") && [[ "${driver##*/}" == pixbench ]]; then
    PATH="$(cd "$(dirname "$driver")" && pwd):$PATH"
  else
    refuse "'$PIXBENCH_INSTALLED' is not an installed program named pixbench"
  fi
}

# Checks the build settings, and puts the words of PIXBENCH_FLAGS into the array `extra`.
read_settings() {
  local words
  [[ -n "${PIXBENCH_BUILD:-}" ]] || refuse "there is no build command: set the input build, or PIXBENCH_BUILD"
  [[ "${PIXBENCH_GBENCH:=false}" =~ ^(true|false)$ ]] || refuse "gbench is true or false, not '$PIXBENCH_GBENCH'"
  # xargs honours quotes as a shell does, but expands and runs nothing.
  words=$(xargs --no-run-if-empty printf '%s\n' <<<"${PIXBENCH_FLAGS:-}") || refuse "the flags have an unmatched quote"
  # shellcheck disable=SC2034 # The caller reads it.
  mapfile -t extra < <(printf '%s' "$words")
}

# Checks the branch pixbench-store out in a temporary folder, whose path is then in `store`.
open_store() {
  work=$(mktemp -d)
  trap 'rm -rf "$work" && git worktree prune' EXIT
  store=$work/pixbench-store
  "$root/scripts/store-branch" open "$store"
}

# Takes the project's address. PIXBENCH_STORE_TOKEN is for a checkout that cannot push by itself.
push_store() (
  [[ -z "${PIXBENCH_STORE_TOKEN:-}" ]] ||
    set_git remote.origin.pushurl "${1%%://*}://store:$PIXBENCH_STORE_TOKEN@${1#*://}.git"
  "$root/scripts/store-branch" push "$store"
)
