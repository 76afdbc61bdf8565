#!/usr/bin/env bash
# Completion for bash, and for zsh after bashcompinit. The words come from the program itself.

_pixbench_variants() {
  local words=(list --json) index
  for ((index = 1; index < COMP_CWORD - 1; index++)); do
    [[ "${COMP_WORDS[index]}" != --@(worker|candidate) ]] || words+=(--worker "${COMP_WORDS[index + 1]}")
  done
  "$1" "${words[@]}" 2>/dev/null | sed -nE 's|^ *"name": "(([^/"]+)/[^/"]+/[^/"]+)",?$|\2\n\1|p' | sort -u
}

_pixbench() {
  local program=$1 typed=$2 before=$3 command=("${COMP_WORDS[1]}") choices="" word
  [[ "${command[0]}" != history ]] || command+=("${COMP_WORDS[2]}")

  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p' | uniq)
  elif ((COMP_CWORD == ${#command[@]})); then
    choices=$("$program" --help | sed -nE 's/^  history ([a-z]+) .*/\1/p')
  elif [[ "$typed" == -* ]]; then
    choices=$("$program" "${command[@]}" --help | sed -nE 's/^  (-h,)?(--[a-z-]+).*/\2/p')
  else
    case "$before" in
      --preset) choices=$'quick\nstandard\nfull' ;;
      --type) choices=$'u8\nu16\nf32\nc64' ;;
      --size) choices=$'720p\n1080p\n4k\n8k' ;;
      --isa) choices=$'avx512\navx2\nbaseline' ;;
      --cache) choices=$'warm\ncold' ;;
      --strategy) choices=$'genetic\nrandom' ;;
      --threads) choices=all ;;
      --dataset) choices=$'scene\nphoto\nnoise\nflat\nramp\nsquares' ;;
      --base | --candidate | --config | --dump-source | --launcher | --from | --print | --image | --out | --store | --worker) ;;
      *) [[ "${command[0]}" != @(list|check|run|gate|tune) && "$before" != apply ]] || choices=$(_pixbench_variants "$program") ;;
    esac
  fi

  # Not compgen -W, which would expand what a worker calls its variants.
  COMPREPLY=()
  while read -r word; do
    [[ -z "$word" || "$word" != "$typed"* ]] || COMPREPLY+=("$(printf %q "$word")")
  done <<<"$choices"
}

complete -o default -F _pixbench pixbench
