#!/bin/sh
# Recording with the user's commands. They copy saved profiles, so nothing here depends on the machine's speed.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

mkdir temporary
export TMPDIR="$scratch/temporary"
printf 'main;%s\n' 'parse 3000' 'check 2000' 'store 2500' 'print 1000' >old.txt
sed 's/check 2000/check 4000/' old.txt >new.txt
old='cp old.txt {}' new='cp new.txt {}'

# reopen ARG...: runs the command that the last run printed.
reopen() {
    line=$(sed -n 's/^    pproftui //p' err)
    eval "run $line \"\$@\""
}

describe "a change is named, with no report flag and no terminal"
run -record_base="echo b >>order; echo chatter; $old" -record_new="echo n >>order; $new"
keep recorded
expect_match out '^ +\+2000 +\+100% +check$'
expect_no_text out chatter
expect_text err 'stopped at 5 runs a side: the change is clear'
expect_text err "kept 5 base and 5 new runs in $XDG_STATE_HOME/pproftui/recordings/"
expect_count err '^pproftui: \[[0-9:]+\] Run [1-5] of at most 20$' 5
check "the progress has control characters" not grep -q '[[:cntrl:]]' err
check "the sides do not take turns at going first" test "$(tr -d '\n' <order)" = bnnbnbbnnb
reopen -why
expect_output recorded

describe "no change"
run -why -fail_above=10% -record_base="$old" -record_new="$old"
expect_status 0
expect_text out 'no change'
expect_text err 'stopped at 5 runs a side: the total is the same to within 10%'

describe "a smaller gate needs more runs"
run -fail_above=0.1% -record_base="$old" -record_new="$old"
expect_status 0
expect_text err 'kept 20 base and 20 new runs'

describe "the gate, and a format"
run -fail_above=2% -format=json -record_base="$old" -record_new="$new"
expect_status 3
expect_text out '"causes"'
expect_no_text out '"benchmarks"'
expect_match err 'fail_above: .*check'

describe "a spent budget still gives three runs"
run -budget=1ns -record_base="$old" -record_new="$new"
expect_status 0
expect_text err 'stopped at 3 runs a side: the -budget'

describe "-runs does not stop early"
run -top -runs=6 -budget=1ns -record_base="$old" -record_new="$new"
expect_status 0
expect_text err 'kept 6 base and 6 new runs'

for blank in '{}' '"{}"' "'{}'"; do
    describe "$blank as a path that the shell would take apart"
    folder="it's \"\$(touch touched)\" *$blank"
    run -runs=1 -record_dir="$folder" -record_base="cp old.txt $blank" -record_new="cat \"new\".txt \\
        >$blank"
    expect_status 0
    check "the run is not in the folder" cmp new.txt "$folder/new/01.prof"
    reopen -why
    expect_text out check
    check "the name was run" test ! -e touched
done

describe "a folder that is in use"
run -record_dir="$folder" -record_base="$old" -record_new="$new"
expect_error 'is not an empty folder'

describe "a command that fails"
run -record_dir=failed -record_base="$old" \
    -record_new="$new; [ ! -e ran ] || { echo partial; printf 'no\033 space\n' >&2; exit 7; }; touch ran"
expect_status 1
expect_empty out
expect_text err 'run 2 of -record_new failed: sh exited with status 7'
expect_text err '    partial'
expect_text err '    no\x1b space'
expect_text err 'kept 1 base and 1 new run in'
check "the failed run was kept" test "$(find failed -type f | wc -l)" -eq 2

for command in 'echo {}' ': >{}' 'mkdir {}'; do
    describe "a command that writes no profile: $command"
    XDG_STATE_HOME=$scratch/nothing run -record_base="$command" -record_new="$new"
    expect_status 1
    expect_text err 'run 1 of -record_base failed: the command wrote no profile to {}'
    check "an empty recording was kept" test -z "$(ls nothing/pproftui/recordings)"
done

describe "a command that writes something else"
run -record_base="$old" -record_new='echo hello, world >{}'
expect_status 1
expect_no_text err 'Run 2'

describe "a bad sample type is found after one run"
run -sample_index=nothing -record_base="$old" -record_new="$new"
expect_status 1
expect_no_text err 'Run 2'

# The third run of the new side, and a child of it, hold "alive" open.
mkfifo started alive
for signal in INT:130 TERM:143; do
    describe "SIG${signal%:*} ends all children and keeps the finished runs"
    folder=stopped-${signal%:*}
    env --default-signal=INT "$PPROFTUI" -record_dir="$folder" -record_base="$old" \
        -record_new="$new; [ ! -e $folder/new/02.prof ] || { exec 3>alive; sleep 900 & echo >started; wait; }" \
        </dev/null >out 2>err &
    recorder=$!
    timeout 300 cat alive &
    watcher=$!
    timeout 300 cat started >/dev/null
    kill -s "${signal%:*}" $recorder
    wait $recorder
    status=$?
    expect_status "${signal#*:}"
    check "a program was left running" wait $watcher
    expect_text err 'kept 2 base and 2 new runs'
    check "the unfinished run was kept" test "$(find "$folder" -type f | wc -l)" -eq 4
    reopen -why
    expect_text out check
done
check "temporary files were left" test -z "$(ls -A temporary)"

if command -v script >/dev/null; then
    describe "on a terminal, the line of progress is wiped as far as the cursor went"
    script -qec "'$PPROFTUI' -why -runs=1 -record_base='sleep 1; $old' -record_new='sleep 1; $new'" /dev/null </dev/null >out
    tr '\r' '\n' <out | awk '/^\[|^ +$/ { print length }' >widths
    check "no progress was shown" test -s widths
    check "a line is narrower than the one before" sort -c -n widths
fi

# Containers often may not sample.
if perf record -o probe.data true >/dev/null 2>&1; then
    describe "perf.data as what is written"
    # shellcheck disable=SC2016 # It is for the recorded shell.
    command='perf record -e cpu-clock -o {} sh -c '\''i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done'\'
    run -compare -runs=2 -record_base="$command" -record_new="$command"
    expect_status 0
    expect_match out '^New: 2 runs'
fi

# usage TEXT ARG...
usage() {
    describe "wrong usage: $*"
    text=$1
    shift
    run "$@"
    expect_status 2
    expect_text err "$text"
}
usage 'need each other' -record_base="$old"
usage 'needs {}' -record_base='cp old.txt x' -record_new="$new"
usage 'in quotes' -record_base="$old" -record_new="$new" new.txt
usage 'takes no profile' -bench=. -diff_base=old.txt
usage 'cannot be used together' -bench=. -record_new="$new"
usage '-against needs -bench' -against=main .
usage '-runs needs -bench' -runs=3 old.txt
usage 'a whole number' -bench=. -runs=0
usage 'a time such as' -bench=. -budget=soon
usage 'needs a value' -bench= .
usage 'cannot be watched' -bench=. -watch=1s

finish
