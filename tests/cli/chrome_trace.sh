#!/bin/sh
# Chrome's trace events: spans, async spans and V8's samples.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

built_with YAJL || exit 77

# stacks ARG...: leaves sorted folded stacks in "out".
stacks() {
    run -folded "$@"
    sort -o out out
}

# expect_lines LINE...
expect_lines() {
    printf '%s\n' "$@" >expected
    expect_output expected
}

# event PHASE NAME TS [DUR [MORE]]
event() {
    printf '{"ph":"%s","name":"%s","pid":1,"tid":1,"ts":%s%s%s},\n' "$1" "$2" "$3" "${4:+,\"dur\":$4}" "${5:+,$5}"
}

cp "$srcdir"/tests/fuzz/seeds/chrome-trace/*.json .

describe 'spans in any order give self time'
stacks spans.json
expect_lines 'kernel 40000' 'main 70000' 'main;overrun 10000' 'main;parse 15000' 'main;parse;check 5000'
expect_text err 'left out 1 span whose end is not in the trace'
expect_text err 'clipped 1 span'
keep plain

describe 'async spans nest within their id, and may overlap'
stacks -sample_index=async spans.json
expect_lines 'fetch 47000' 'fetch;lookup 10000' 'retry 20000'

describe 'labels, details and the date'
run -traces -focus=parse -ignore=check spans.json
for label in 'thread: +worker' 'process: +shop \(CPU\)' 'pid: +1' 'tid: +2' 'category: +front' 'detail: +cart.h'; do
    expect_match out "$label\$"
done
expect_text out 'Time: 2023-11-14 22:13:20 UTC'
run -top -files spans.json
expect_match out '^ +15us .* 20us .* cart.h$'

describe "a range has a span's own time within it, and not that of its callees"
stacks -time=12us..35us -tagfocus=thread=worker spans.json
expect_lines 'main 5000' 'main;parse 13000' 'main;parse;check 5000'

describe 'as people save it'
{ printf '\357\273\277' && sed 's/$/\r/' spans.json; } >crlf
{ echo 'Defaulted container "app"' && cat spans.json; } >stray
{ printf '{"metadata":"%0200000d",' 0 && tail -c +2 spans.json; } >late
gzip <spans.json >packed
for file in crlf stray late packed; do
    stacks "$file"
    expect_output plain
done
mkdir folder
cp late folder
stacks folder
expect_output plain

describe "V8's samples are the default, and apart from spans"
stacks samples.json
expect_lines '(idle) 2' 'other 1' 'run 1' 'run;hash 2'
expect_empty err
stacks -sample_index=cpu samples.json
expect_lines 'other 4000' 'run 15000' 'run;hash 15000'
stacks -sample_index=time samples.json
expect_lines 'RunTask 60000'
run -top -lines -tagfocus=tid=1 samples.json
expect_match out '^ +1 .* hash /srv/shop.js:6$'
expect_match out '^ +1 .* hash /srv/shop.js:7$'

describe 'a second profiler of one thread does not double its time'
{ cat samples.json && sed 's/^\[//; s/0x1/0x2/; 8q' samples.json; } >twice
run -top twice
expect_text out 'of 6 total'
expect_text err "left out 1 of V8's profiles"

describe 'samples whose nodes were lost still count'
sed 2,5d samples.json >lost
stacks lost
expect_lines '(unknown) 1' '(unknown);hash 2' 'other 1'
expect_text err "lacks 2 of V8's nodes"

describe 'nanoseconds are exact beside a date'
{ echo '[' && event X a 1700000000000000.001 0.01 && event X b 1700000000000000.002 3e-3; } >exact
stacks exact
expect_lines 'a 7' 'a;b 3'
expect_empty err

describe 'of two spans with the same times, the caller is where the writer puts callers'
{ echo '[' && event X a 0 9 && event X b 1 5 && event X c 1 5; } >first
{ echo '[' && event X c 1 5 && event X b 1 5 && event X a 0 9; } >last
for file in first last; do
    stacks "$file"
    expect_lines 'a 4000' 'a;b;c 5000'
done

describe 'an end closes the span of its name, or else the innermost'
{ echo '[' && event E x 0 && event B a 1 && event B open 2 && event B b 3 && event E y 5 && event E a 9; } >ends
stacks ends
expect_lines 'a 6000' 'a;b 2000'
expect_text err 'left out 2 spans whose beginning or end'

describe 'only the totals of clang are dropped'
{ echo '[' && event X 'Total price' 0 2; } >total
stacks total
expect_lines 'Total price 2000'

describe "the advice on PyTorch's span of the whole run works"
{ echo '[' && event X 'PyTorch Profiler (0)' 0 9 '"tid":"PyTorch Profiler"' && event X mul 1 2; } >torch
run -top torch
expect_text out 'of 11us total'
expect_text err "-ignore='^PyTorch Profiler' -relative_percentages"
run -top -ignore='^PyTorch Profiler' -relative_percentages torch
expect_text out 'of 2us total'

describe 'a trace that is cut off opens as far as it goes'
{ head -n 2 spans.json && printf '{"ph":"X","name":"b","ts":1,"dur":12'; } >short
stacks short
expect_lines 'parse 20000'
expect_text err 'cut off in line 3'
head -c 40 spans.json >short
run -top short
expect_error 'cut off'

for bad in 'X a {} 1' 'X a 1e30 1' 'X a 1 true' 'B a null'; do
    describe "a damaged event is an error: $bad"
    # shellcheck disable=SC2086
    { echo '[' && event X a 0 1 && event $bad; } >damaged
    run -top damaged
    expect_error 'corrupt: event 2'
done
for edit in 's/"id":2,"parent":1/"id":2,"parent":4/' 's/10,20/10/' 's/"id":4,/"id":3,/'; do
    describe "damaged samples are an error: $edit"
    sed "$edit" samples.json >damaged
    run -top damaged
    expect_error 'corrupt'
done

describe 'a trace without spans says so'
echo '{"traceEvents":[{"ph":"i","name":"mark","ts":1}]}' >marks
run -top marks
expect_text err 'none of its 1 events'

describe 'a stretch that V8 sampled more often is no burst'
awk 'BEGIN {
    printf "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},"
    printf "{\"id\":2,\"callFrame\":{\"functionName\":\"hash\",\"url\":\"a.js\",\"lineNumber\":1}}],"
    printf "\"startTime\":0,\"endTime\":10000000,\"samples\":[2"
    for (i = 1; i < 3250; i++)
        printf ",2"
    printf "],\"timeDeltas\":[0"
    for (i = 1; i < 3250; i++)
        printf ",%d", (i > 1000 && i <= 2000 ? 1000 : 4000)
    print "]}"
}' >uneven
run -timeline -sample_index=samples uneven
expect_text out 'Burst 4s..5s'
run -findings -sample_index=samples uneven
expect_status 0
expect_no_text out 'burst'

describe 'a large trace keeps its sums and its order in time, and the details of its long spans'
awk 'BEGIN {
    print "[{\"ph\":\"X\",\"name\":\"all\",\"ts\":0,\"dur\":2400000,\"args\":{\"detail\":\"long\"}},"
    for (i = 0; i < 800000; i++)
        printf "{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%d,\"dur\":1%s},\n", i < 400000 ? "early" : "late", 3 * i,
            i % 3 ? "" : ",\"args\":{\"detail\":\"d" i "\"}"
}' >large
run_script 'folded\ntags\ntime=1.3s..\ntop\n' large
for line in 'all 1600000000' 'all;early 400000000' 'all;late 400000000'; do
    expect_text out "$line"
done
expect_text out 'long'
expect_count out 'early' 1
expect_text err 'so many details'

finish
