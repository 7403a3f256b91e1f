# Completion for gyre. Commands, options and their kinds come from --help, so they cannot go stale.
# In zsh, source this after `autoload bashcompinit && bashcompinit`.
_gyre() {
  local gyre=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} help commands i
  local previous=${COMP_WORDS[COMP_CWORD - 1]}
  COMPREPLY=()
  # What follows -- is another program's command line.
  for ((i = 1; i < COMP_CWORD; i++)); do
    [[ ${COMP_WORDS[i]} == -- ]] || continue
    ((i == COMP_CWORD - 1)) && mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return 0
  done

  help=$("$gyre" --help 2>/dev/null) || return 0
  commands=$(sed -nE '/^Commands:/,/^$/ s/^  ([a-z]+) .*/\1/p' <<<"$help")
  if ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands"; then
    help=$("$gyre" "${COMP_WORDS[1]}" --help)
  fi

  # Bash makes a word of the = in --faults=eio.
  [[ $word == = ]] && word=
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  local has_value=' ' kinds
  [[ ${COMP_WORDS[COMP_CWORD]} == = || ${COMP_WORDS[COMP_CWORD - 1]} == = ]] && has_value=' |\[='
  [[ $previous =~ ^--[a-z-]+$ ]] &&
    kinds=$(sed -nE "/^  $previous($has_value)KINDS/ {n; s/,/ /g; p;}" <<<"$help")

  if [[ ${kinds:-} ]]; then
    mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$kinds" -- "${word##*,}")
  elif [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$(sed -nE 's/^  (-., )?(--[a-z0-9.-]+).*/\2/p' <<<"$help")" -- "$word")
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word"; compgen -f -- "$word")
  fi
}
complete -o default -o filenames -F _gyre gyre
