#!/bin/sh
# Real Go execution traces, against the totals of go tool trace. fixtures/go_trace/record makes both.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
cp "$srcdir"/tests/fixtures/go_trace/go1.* .

for version in 22 23 25 26; do
    while read -r type expected; do
        describe "$type in Go 1.$version"
        run -top -unit=ns -sample_index="$type" go1.$version.trace.gz
        expect_empty err
        total=$(sed -n 's/.* of \([0-9]*\)ns total/\1/p' out)
        # go tool trace delays the end of a system call until the event that took its processor away.
        error=$((${total:-0} - expected))
        check "the total is $total, not $expected" test "${error#-}" -lt $((expected / 1000))
    done <go1.$version.totals
done

gzip -dc go1.26.trace.gz >trace

describe 'sched is the default'
run -top trace
expect_text out 'Type: sched'
expect_match out '^Time: '
expect_match out '^Duration: [0-9.]+ms'
expect_text out '<no stack>'

# has_stack TYPE REGEX
has_stack() {
    describe "the stacks of $1"
    run -folded -lines -sample_index="$1" trace
    expect_match out "$2"
}
has_stack sched 'main.\(\*service\).audit [^;]*main.go:43;runtime.Gosched '
has_stack sync 'main.\(\*service\).hash [^;]*main.go:33;runtime.chanrecv2 '
has_stack syscall 'main.\(\*service\).audit [^;]*main.go:42;os.WriteFile '
has_stack net '^net/http.\(\*persistConn\).readLoop '
has_stack cpu ';main.spin '

has_stack wall 'main.\(\*service\).audit [^;]*main.go:43;runtime.Gosched [^;]*;<runnable> '
has_stack wall ';time.Sleep '

describe 'other waits point to wall'
run -top trace
expect_text out 'sleeps are in sample_index=wall'
run -top -sample_index=wall trace
expect_no_text out 'sleeps are'

describe 'wall has events of its own'
run -stats -by=reason -sample_index=wall trace
expect_match out ' sleep$'
expect_match out ' running$'
run -tags trace
expect_no_text out running

describe 'labels'
run -tags -sample_index=sync trace
expect_match out ': chan receive$'
expect_match out ': select$'
expect_match out ': 1$'
run -top -sample_index=sync -tagfocus=goroutine=1 trace
expect_text out 'sync.(*WaitGroup).Wait'
expect_no_text out net/http

describe 'a trace without CPU samples'
run -top -sample_index=cpu go1.23.trace.gz
expect_error cpu 'events, sched, sync, syscall, net'

describe 'a cut-off trace'
head -c $(($(wc -c <trace) - 10)) trace >short
run -top short
expect_status 0
expect_match err 'short: the trace is cut off; showing its first [0-9.]+ms'
head -c 100 trace >short
run -top short
expect_error short 'cut off' 'first generation'

for version in 5 21 27; do
    describe "a trace of Go 1.$version"
    printf 'go 1.%s trace\0\0\0\0' $version >other
    run -top other
    expect_error "Go 1.$version," 'go tool trace -pprof=sched'
done

describe 'a stack that only begins like a trace'
echo 'go 1.26 trace;main 5' >folded
run -top folded
expect_text out main

describe 'traces lists only the events that have a value of the type'
run -traces "$srcdir/tests/fixtures/go_trace/go1.26.trace.gz"
expect_match out '^ +88.06us +runtime.StartTrace'
expect_count out '^ +0   ' 0

finish
