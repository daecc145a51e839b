# shellcheck shell=bash
# The flags and their values come from --help, so that they match the installed program.

# _pproftui_words PROGRAM [FLAG]: prints every flag, or the values of FLAG.
_pproftui_words() {
    "${1/#\~\//$HOME/}" --help 2>/dev/null | awk -v wanted="${2-}" '
        /^  -/ {
            flag = $1
            if (!wanted) print flag
        }
        /^   / {
            for (i = 1; i <= NF; i += 2) {
                value = $i
                is_flag = sub(/^-/, "", value)
                if (flag == wanted "=") print value
                else if (!wanted && is_flag) print $i
            }
        }'
}

_pproftui() {
    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=

    # Bash makes three words of -sort=cum.
    if [[ $word == = ]]; then
        word=
    elif [[ $flag == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $word == -* ]]; then
        words=$(_pproftui_words "$1")
        [[ $word != --* ]] || words=${words//-/--}
    elif [[ $flag == -* ]]; then
        words=$(_pproftui_words "$1" "${flag/#--/-}")
    fi
    # The bash of macOS has neither mapfile nor compopt.
    IFS=$'\n' read -r -d '' -a COMPREPLY < <(compgen -W "$words" -- "$word") || true
    [[ ${COMPREPLY[0]-} != *= ]] || ! type compopt >/dev/null 2>&1 || compopt -o nospace
}

complete -o default -F _pproftui pproftui
