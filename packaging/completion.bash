# Completion for gyre. Options come from each command's --help, so they cannot go stale.
# In zsh, source this after `autoload bashcompinit && bashcompinit`.
_gyre() {
  local word=${COMP_WORDS[COMP_CWORD]} command=()
  COMPREPLY=()
  [[ ${COMP_WORDS[1]} =~ ^(compile|exec|explain|trace|top|explore|replay)$ ]] && ((COMP_CWORD > 1)) &&
    command=("${COMP_WORDS[1]}")
  if [[ ${COMP_WORDS[COMP_CWORD - 1]} == -- ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$word")
  elif [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$(gyre "${command[@]}" --help | grep -oE -- '--[a-z][a-z-]+')" -- "$word")
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W 'compile exec explain trace top explore replay' -- "$word" && compgen -f -- "$word")
  fi
}
complete -o default -o filenames -F _gyre gyre
