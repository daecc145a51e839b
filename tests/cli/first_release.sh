#!/bin/sh
# What was written against version 0.1.0 keeps working. fixtures/first_release is from that version: never edit it.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
first=$srcdir/tests/fixtures/first_release

while read -r flag; do
    describe "the flag $flag"
    run "$flag" -version
    expect_status 0
done <"$first/flags"
describe 'a flag that never was'
run -topmost -version
expect_status 2

while read -r command; do
    describe "the command $command"
    run_script "help $command\n" cpu-before.pb.gz
    expect_status 0
done <"$first/commands"
describe 'a command that never was'
run_script 'help topmost\n' cpu-before.pb.gz
expect_status 1

cp -R "$srcdir/tests/fixtures/strace/ff" .
# shellcheck disable=SC2086 # the arguments are words
while IFS=$(printf '\t') read -r arguments fields columns; do
    describe "the fields and columns of $arguments"
    run -format=json $arguments
    for field in $fields; do
        expect_text out "\"$field\":"
    done
    run -format=csv $arguments
    expect_match out "^$columns"
done <"$first/fields"

command -v tmux >/dev/null || { finish; exit; }
# shellcheck source=tests/cli/tmux.sh
. "$srcdir/tests/cli/tmux.sh"
mkdir -p "$XDG_CONFIG_HOME/pproftui" "$XDG_STATE_HOME/pproftui"
cp "$first/config" "$XDG_CONFIG_HOME/pproftui"
cat "$first/history" >"$XDG_STATE_HOME/pproftui/history"
start 'the config and the history'
see 'hide mallocgc'
expect_no_text out 'config line'
press C-p C-p C-p C-p C-p
see '\(pprof\) ignore=gcBg\|café'
press C-u Escape z
see 'focus redact'
press q
expect_exit 0
head -n 6 "$XDG_STATE_HOME/pproftui/history" >kept
check 'the history changed' cmp kept "$first/history"

finish
