# Bash completion for gpu-tidy. The options and checks come from the program itself.

_gpu_tidy() {
  local current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words=
  # Bash parts --name=value at the equals sign.
  if [[ $current == = ]]; then
    current=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ $option =~ ^--(checks|explain|warnings-as-errors)$ ]]; then
    words=$("$1" --config='{}' --checks='*' --list-checks | awk 'NR > 1 { print $1 }')
  elif [[ $current == -* ]]; then
    words=$("$1" --help | awk '$1 ~ /^-/ { sub(/=.*/, "", $1); print $1 }')
  else
    words=$("$1" --help | awk -v prefix="$option=" \
      'index($1, prefix) == 1 && $1 ~ /\|/ { sub(/.*=/, "", $1); gsub(/\|/, " ", $1); print $1 }')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _gpu_tidy gpu-tidy
