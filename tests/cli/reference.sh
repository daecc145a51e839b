#!/bin/sh
# Compares reports, byte for byte, with the saved output of go tool pprof.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/reference/cases.sh
. "$srcdir/tests/cli/reference/cases.sh"

compare() {
    describe "$1"
    run_case "$PPROFTUI" "$2" "$3" >out 2>err
    status=$?
    expect_output "$srcdir/tests/cli/reference/$1.txt"
}

each_case compare
finish
