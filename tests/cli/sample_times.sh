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

finish
