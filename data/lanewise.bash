# Completion for lanewise(1). Subcommands and options are read from its help.
# shellcheck shell=bash

_lanewise() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword at choices
    _init_completion || return
    for ((at = 2; at < cword; at++)); do
        if [[ ${words[at]} == -- ]]; then
            _command_offset $((at + 1))
            return
        fi
    done
    if ((cword == 1)); then
        choices="--help --version $("$1" --help | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $prev == --variant ]]; then
        choices="sse2 ssse3 sse4.2 avx avx2 avx512"
    elif [[ $cur == -* ]]; then
        choices=$("$1" "${words[1]}" --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
    elif [[ $prev != --root ]]; then
        choices=$("$1" "${words[1]}" --help 2>/dev/null | sed -nE '1s/.*\[([a-z|]+)\]$/\1/p' | tr '|' ' ')
    fi
    if [[ $choices ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
    else
        _filedir
    fi
} && complete -F _lanewise lanewise
