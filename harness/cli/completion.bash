#!/usr/bin/env bash
# Completion for bash, and for zsh after bashcompinit. The driver derives the words from its flags.

_pixbench() {
  local word
  # compgen -W is avoided, because it would expand the names that a worker gives its variants.
  COMPREPLY=()
  while read -r word; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null)
}

complete -o default -F _pixbench pixbench
