#!/bin/sh
# The reference in the manual is the program's own help. UPDATE_MANUAL=1 rewrites it.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# section TITLE: the last output, as a block of code.
section() {
    expect_status 0 >&2
    printf '\n## %s\n\n' "$1"
    sed 's/^./    &/' out
}

describe "doc/reference.md"
{
    printf '# Reference\n\nThis page is the output of "pproftui --help", and of "help commands" and "help keys" at the prompt.\n'
    run --help
    section 'The command line'
    run_script 'help commands' cpu-before.pb.gz
    section 'Commands at the prompt'
    run_script 'help keys' cpu-before.pb.gz
    section 'Keys in a view'
} >reference.md
[ -z "${UPDATE_MANUAL:-}" ] || cp reference.md "$srcdir/doc/reference.md"
check "it is out of date" diff -u "$srcdir/doc/reference.md" reference.md

finish
