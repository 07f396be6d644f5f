# Completion for bash. It reads the command's own help, so it knows every command and option.

_ocellus() {
    local program=${COMP_WORDS[0]} word=$2 previous=$3 choices=
    if ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            grep -oP '^ +(-\w, *)?\K--[a-z][\w-]*')
    elif [[ $previous == --* ]]; then
        # The words that an option takes, as in "--format png|npy".
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            grep -oP -- "^ +\Q$previous\E +\K[a-z\d-]+(\|[a-z\d-]+)+" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# With no choices, bash completes file names.
complete -o default -F _ocellus ocellus
