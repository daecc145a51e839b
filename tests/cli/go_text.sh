#!/bin/sh
# Go's text profiles and goroutine dumps. The totals of the profiles are those that pprof prints.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
cp "$srcdir"/tests/fixtures/go-*.txt . || exit 99

# expect_total TOTAL ARG...
expect_total() {
    total=$1
    shift
    describe "total of $*"
    run -top "$@"
    expect_status 0
    expect_text out "of $total total"
}

expect_total 12111244B -unit=B go-heap.txt
expect_text out 'main.fill (inline)'
expect_total 7922 -sample_index=alloc_objects go-heap.txt
expect_total 295.06ms go-block.txt
expect_text out 'sync.(*Mutex).Lock (inline)'
expect_total 41.84ms go-mutex.txt
expect_text err 'multiplied by the sampling period'
expect_total 8 -sample_index=contentions go-mutex.txt
expect_total 4 go-threadcreate.txt
expect_total 2 go-custom.txt
expect_text out 'Type: example.com/conns'
expect_total 4 go-goroutine.txt
expect_total 10 go-sigquit.txt
expect_empty err
expect_no_text out runtime.goexit
expect_total 4 go-panic.txt
expect_no_text out runtime/pprof.Do
expect_total 8 go-panic.txt go-goroutine.txt
expect_match out '^ +6 .* main.awaitReply$'

describe "text merges with protobuf"
run -top go-heap.txt heap-before.pb.gz
expect_status 0
expect_text out main.fill

describe "labels"
run -tags go-heap.txt
expect_text out 104kB
for file in go-goroutine.txt go-waits.txt; do
    run -tags "$file"
    expect_match out ' 3 .*: a "b", é$'
done
expect_match out ' 3 .*: chan receive$'
expect_match out ' 3 .*: main.main.func1$'
expect_match out ' 1 .*: 12'

for file in go-heap.txt go-block.txt go-goroutine.txt go-waits.txt go-sigquit.txt; do
    describe "$file with a byte-order mark, a comment, CRLF and blank lines"
    cp "$file" profile
    run -traces profile
    keep plain
    printf '\357\273\277# saved today\r\n%s' "$(awk '{ printf "\r\n%s\r\n", $0 }' "$file")" >profile
    run -traces profile
    expect_output plain
    expect_empty err
done

awk 'BEGIN { for (i = 0; i < 5000; i++) print "12:00:00 served a request in time" }' >log
printf 'exit status 2\nmain.logged\n\tmain.go:3\n' | cat log go-panic.txt - log >crash
expect_total 4 crash
expect_empty err
describe "a log with no dump"
run -top log
expect_error 'not a profile' '12:00:00 served'

printf 'dump: goroutine 1 [running]:\nmain.f(0x1)\n\ta.go:1 +0x1\n...7 frames elided...\nmain.g()\n\ta.go:2\n' >elided
expect_total 1 elided
expect_text out '<frames elided>'
expect_text out main.g

describe "a heap from which nothing has been freed"
printf 'heap profile: 2: 64 [2: 65] @ heap/2\n2: 64 [2: 64] @ 0x11\n#\t0x10\tmain.fill+0x10\tm.go:9\n' >fresh
expect_total 64B -sample_index=alloc_space fresh
expect_empty err
sed '1s/65/63/' fresh >bad
run -top bad
expect_error 'damaged' 'total of 63'

describe "a stray line anywhere in debug=1 text changes no stack"
for file in go-goroutine.txt go-block.txt; do
    cp "$file" profile
    run -traces profile
    keep plain
    for line in $(seq "$(wc -l <"$file")"); do
        sed "${line}a\\
12:00:00 served" "$file" >profile
        run -traces profile
        expect_output plain
        expect_text err "skipped 1 line that cannot be read, line $((line + 1)):"
    done
done

describe "the symbols of a broken record go to no other"
printf 'goroutine profile: total 3\n2 @ 0x11\n#\t0x10\tmain.kept+0x10\tm.go:9\n' >bad
printf '1 at 0x21\n# labels: {"a":"b"}\n#\t0x20\tmain.lost+0x10\tm.go:9\n' >>bad
expect_total 2 bad
expect_no_text out main.lost
expect_text err 'line 4:'
expect_text err 'total of 3'

describe "a call without its place, and a place without its call"
sed 5d go-panic.txt >bad
expect_total 4 bad
expect_text err 'skipped 1 line that cannot be read, line 4:'
sed '4s/()//' go-panic.txt >bad
expect_total 4 bad
expect_text out '<unreadable call>'
expect_text err 'skipped 1 line that cannot be read, line 4:'

describe "cut off"
head -n 5 go-goroutine.txt >short
run -top short
expect_status 0
expect_match err 'cut off.*total of 4'
printf 'goroutine profile: total 2\n2 @ 0x11 0x21\n#\t0x10\tmain.f+0x10\tm.go:9\n#\t0x20\tmain.g+0' >short
expect_total 2 short
expect_text err 'cut off in line 4'
head -n 1 go-goroutine.txt >short
run -top short
expect_error 'cut off'
for file in go-block.txt go-panic.txt; do
    head -n 8 "$file" >short
    run -top short
    expect_text err 'may be cut off'
done

finish
