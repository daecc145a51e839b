#!/bin/sh
# Each format that records when its samples happened gives time= the right ones.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# expect_total N ARG...
expect_total() {
    total=$1
    shift
    run -top -format=json "$@"
    expect_text out "\"total\": $total,"
}

# perf_sample TIME PERIOD EVENT FUNCTION
perf_sample() {
    printf 'app 12 %s: %s %s: \n\t 4005d0 %s (/bin/app)\n\n' "$@"
}

describe "perf's times count from the first sample"
{
    perf_sample 500.000000 1 cycles early
    perf_sample 501.500000 10 cycles late
    perf_sample 501.600000 7 faults late
    perf_sample 503.000000 100 cycles late
} >perf.txt
expect_total 1 -time=..1s perf.txt
expect_total 10 -time=1s..2s perf.txt
expect_total 100 -time=2s.. perf.txt
run -top -time=10:00:00..10:00:01 perf.txt
expect_status 1

describe "equal samples of one event are one row"
run -traces -sample_index=samples perf.txt
expect_count out ' late$' 2
expect_match out '^ +2 +late$'

describe "perf's dates"
{
    echo '# reference time: 2026-01-01 19:00:00.250000 = 1767261600.250000 (TOD) = 490.250000000 (monotonic)'
    cat perf.txt
} >header.txt
expect_total 10 -time=2026-01-01T10:00:11Z..2026-01-01T10:00:12Z header.txt
expect_total 10 -time=1s..2s header.txt
sed 's/ 50\(.\)\(\.[0-9]*\):/ 2026-01-01 12:00:1\1\2 &/' perf.txt >tod.txt
TZ=EET-2
expect_total 10 -time=12:00:11..12:00:12 tod.txt
expect_total 10 -time=2026-01-01T10:00:11Z..2026-01-01T10:00:12Z tod.txt
TZ=UTC

# calls TIME TIME TIME: of 1 s, 2 s and 4 ms.
calls() {
    printf '%s read(3, "", 1) = 0 <1.000000>\n%s poll([], 0, 2000) = 0 <2.000000>\n%s close(3) = 0 <0.004000>\n' "$@"
}

describe "strace's calls last from their times on"
calls 23:59:58 23:59:59 00:00:02 >t.txt
calls 23:59:58.000000 23:59:59.000000 00:00:02.000000 >tt.txt
calls 1767311998.000000 1767311999.000000 1767312002.000000 >ttt.txt
calls '     0.000000' '     1.000000' '     3.000000' >r.txt
calls '     9.000000' '     1.000000' '     3.000000' >r-tail.txt
mkdir ff
tail -n 1 tt.txt >ff/log.11
head -n 2 tt.txt >ff/log.12
for capture in t.txt tt.txt ttt.txt r.txt r-tail.txt ff; do
    expect_total 1500000000 -time=500ms..2s $capture
    expect_total 4000000 -time=3s.. $capture
done
for capture in t.txt tt.txt ttt.txt ff; do
    expect_total 2000000000 -time=23:59:59..00:00:01 $capture
    expect_total 1004000000 -time=00:00:00..00:00:03 $capture
done

built_with YAJL || {
    finish
    exit
}

describe "V8's times count from the profile's start"
cat >v8.json <<'END'
{"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2, 3]},
  {"id": 2, "callFrame": {"functionName": "a"}}, {"id": 3, "callFrame": {"functionName": "b"}}],
 "startTime": 7000000, "endTime": 7010000, "samples": [2, 2, 3], "timeDeltas": [1000, 5000, -3000]}
END
expect_total 2000000 -time=..2ms v8.json
expect_total 3000000 -time=2ms..5ms v8.json
expect_total 4000000 -time=5ms.. v8.json
run -traces v8.json
expect_count out ' a$' 1
sed 's/7010000/7002000/' v8.json >short.json
expect_total 1 -sample_index=samples -time=5ms.. short.json

describe "the profiles of a speedscope file share its clock"
cat >speedscope.json <<'END'
{"shared": {"frames": [{"name": "a"}, {"name": "b"}]}, "profiles": [
 {"type": "evented", "name": "one", "unit": "seconds", "startValue": 100, "endValue": 110, "events": [
  {"type": "O", "frame": 0, "at": 101}, {"type": "C", "frame": 0, "at": 105}]},
 {"type": "sampled", "name": "two", "unit": "milliseconds", "startValue": 106000, "endValue": 109000,
  "samples": [[1], [0], [1]], "weights": [1000, 500, 1500]}]}
END
expect_total 1000000000 -time=..2s speedscope.json
expect_total 2000000000 -time=4s..7s speedscope.json
expect_total 1000000000 -time=8s..10s speedscope.json
run -traces speedscope.json
expect_count out ' b$' 1
sed 's/"[a-z]*seconds"/"bytes"/' speedscope.json >bytes.json
run -top -time=..2s bytes.json
expect_error "no times"

describe "a log's time is when the request ended, and grpc.start_time when it began"
printf '{"grpc.service": "S", "grpc.method": "M", "grpc.code": "OK", "grpc.time_ms": %s, "time": "2026-01-01T10:00:%sZ"}\n' \
    1 00 4000 10 2 20 >ends.log
sed 's/"time"/"grpc.start_time"/' ends.log >starts.log
expect_total 3000000000 -time=5s..9s ends.log
expect_total 3000000000 -time=11s..15s starts.log
for log in ends.log starts.log; do
    expect_total 4003000000 -time=0s..20s $log
    run -slowest $log
    expect_match out '4s +2026-01-01T10:00:10.000000Z'
done

finish
