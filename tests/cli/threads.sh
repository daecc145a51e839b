#!/bin/sh
# Takes each path that starts a thread. It is short, so that it can also run under ThreadSanitizer.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

seq 70000 | awk '{ print "main;outer" $1 % 300 ";inner" $1 % 301, 1 }' >large.txt
gzip <large.txt >large.gz
run -tree large.txt
keep plain

describe "inflating ahead, and summing in halves"
run -tree large.gz
expect_output plain

describe "filtering in halves, and a call tree"
run -outline -ignore='outer8$' -hide=inner -nodefraction=0 large.txt
expect_match out ' 234 .*outer7$'

if built_with YAJL; then
    describe "a log in halves"
    seq 3000 | awk '{ print "{\"grpc.method\":\"Get\",\"grpc.time_ms\":" $1 "}" }' >requests.log
    run -stats -format=csv requests.log
    expect_match out '^Get,3000,,4501500000000,1500000000,'
fi

describe "a failure while inflating ahead"
run -top -max_input=600kB large.gz
expect_error -max_input

describe "several files at once"
run -top large.gz large.txt large.gz
expect_status 0
expect_text out '210000 total'

describe "a failure among several files"
head -c 12 large.gz >cut.gz
run -top cut.gz large.gz large.gz
expect_error cut.gz

mux() {
    tmux -u -f /dev/null -S "$scratch/socket" "$@"
}

# eventually COMMAND...: the limit only ends a failing test.
eventually() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.1
    done
    return 1
}

has_captured() {
    mux send-keys Down && mux capture-pane -p >out && grep -qE '([3-9]|[0-9]{2}) captures' out
}

if command -v tmux >/dev/null; then
    trap 'mux kill-server 2>/dev/null; rm -rf "$scratch"' EXIT
    describe "a watch"
    # shellcheck disable=SC2016 # The inner shell expands them.
    mux new-session -d -x 120 -y 24 sh -c '"$PPROFTUI" -watch=50ms heap-before.pb.gz 2>err; echo $? >code'
    check "it never captured again" eventually has_captured
    mux send-keys q
    check "it did not end" eventually test -s code
    status=$(cat code)
    expect_status 0
fi

finish
