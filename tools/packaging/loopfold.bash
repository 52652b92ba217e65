# Bash completion for loopfold. Commands, options and choices come from the program's own --help.
# shellcheck shell=bash

_loopfold() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} words=''
    # Bash splits --format=csv into three words.
    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    if [[ $word == = ]]; then word=''; fi

    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')"
        words+=' --help --version'
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null |
            sed -En 's/^  (-., |    )(--[a-z-]+).*/\2/p')
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        # The help of an option with choices reads "a (default), b or c".
        words=$("$program" "$command" --help 2>/dev/null | sed -En "s/ \(default\)//
            s/^  (-., |    )$previous [A-Z]+ +(([a-z]+,? )+or [a-z]+)(:.*)?$/\2/p" |
            sed 's/,//g; s/ or / /')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With nothing to offer, fall back on file names.
complete -o default -F _loopfold loopfold
