# shellcheck shell=sh
# Sourced by each test. Moves into a scratch folder with its own HOME, and provides the assertions.
# An assertion looks at the last run, whose output is in the files "out" and "err".

set -u
: "${PPROFTUI:?must be the absolute path of the binary}"
srcdir=$(cd "${srcdir:?must be the top of the source tree}" && pwd) || exit 99
data=$srcdir/data

scratch=$(mktemp -d) || exit 99
trap 'rm -rf "$scratch"' EXIT
trap 'exit 99' HUP INT TERM
cd "$scratch" || exit 99

export HOME="$scratch/home" TZ=UTC LC_ALL=C
export XDG_CONFIG_HOME="$HOME/config" XDG_CACHE_HOME="$HOME/cache"
export XDG_DATA_HOME="$HOME/data" XDG_STATE_HOME="$HOME/state"
mkdir "$HOME"

# A sanitizer's default status, 1, would pass for a report of bad input.
export ASAN_OPTIONS="exitcode=86:${ASAN_OPTIONS:-}" UBSAN_OPTIONS="exitcode=86:${UBSAN_OPTIONS:-}"

# Copies keep the names in messages short, and the originals safe from a test that writes.
cp "$data"/*.pb.gz . || exit 99

passed=0
failed=0
status=0
subject=

# describe TEXT: names the assertions that follow.
describe() {
    subject=$1
}

# run ARG...
run() {
    "$PPROFTUI" "$@" </dev/null >out 2>err
    status=$?
}

# run_script SCRIPT ARG...: pipes SCRIPT, with printf's escapes expanded, to the prompt.
run_script() {
    script=$1
    shift
    printf '%b' "$script" | "$PPROFTUI" "$@" >out 2>err
    status=$?
}

# keep FILE: saves the output of a run that must have worked, to compare a later one with.
keep() {
    expect_status 0
    check "printed nothing" test -s out
    cp out "$1"
}

# check COMPLAINT COMMAND...
check() {
    complaint=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAIL: %s: %s\n' "$subject" "$complaint"
        sed 's/^/  out: /; 12q' out
        sed 's/^/  err: /; 40q' err
    fi
}

# built_with FEATURE: whether configure found an optional library, such as CURL.
built_with() {
    grep -q "define HAVE_$1 " "${PPROFTUI%/*}/config.h"
}

# headers_of FEATURE: the package that a build without it asks for.
headers_of() {
    sed -n "s/^#define HEADERS_OF_$1 \"\(.*\)\"/\1/p" "${PPROFTUI%/*}/config.h"
}

# qemu-user needs memory of its own, and its posix_spawn does not tell that a program is missing.
is_native() {
    [ -z "${EMULATED:-}" ]
}

not() {
    ! "$@"
}

expect_status() {
    check "exit status $status, not $1" test "$status" -eq "$1"
}

expect_empty() {
    check "$1 is not empty" test ! -s "$1"
}

# expect_text FILE TEXT
expect_text() {
    check "$1 lacks '$2'" grep -qF -e "$2" "$1"
}

# expect_no_text FILE TEXT
expect_no_text() {
    check "$1 has '$2'" not grep -qF -e "$2" "$1"
}

# expect_match FILE REGEX
expect_match() {
    check "no line of $1 matches '$2'" grep -qE -e "$2" "$1"
}

# expect_count FILE REGEX N
expect_count() {
    check "$1 should have $3 lines matching '$2'" test "$(grep -cE -e "$2" "$1")" -eq "$3"
}

# expect_output FILE: the run worked and printed exactly FILE.
expect_output() {
    expect_status 0
    check "output differs from ${1##*/}" diff -u "$1" out
}

# expect_error TEXT...: the run failed with one line that holds each TEXT, and no report.
expect_error() {
    expect_status 1
    expect_empty out
    expect_count err '' 1
    expect_match err '^pproftui: '
    for text; do
        expect_text err "$text"
    done
}

finish() {
    echo "$passed passed, $failed failed"
    [ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
}
