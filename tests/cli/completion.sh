#!/bin/sh
# Bash completion offers what --help lists.
command -v bash >/dev/null || exit 77
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# offers WORD...: completes the last word, with the line split as bash splits it.
offers() {
    describe "completing $*"
    bash -c '
        . "$0"
        compopt() { echo "$*" >&2; }
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _pproftui "$1"
        echo "${COMPREPLY[*]}"' "$data/completions/pproftui.bash" "$PPROFTUI" "$@" >out 2>err
}

offers -top
expect_match out '^-top -topproto$'
expect_empty err
offers --nodec
expect_match out '^--nodecount=$'
expect_text err nospace
offers -cu
expect_match out '^-cum$'
offers -sort =
expect_match out '^flat cum$'
offers --theme = d
expect_match out '^dark$'
offers -format j
expect_match out '^json$'

# With no offer, bash completes a file name.
for line in 'cpu' '-top cpu' '-diff_base = cpu' '-sort = cum c'; do
    # shellcheck disable=SC2086
    offers $line
    expect_count out . 0
done

finish
