#!/bin/sh
# Captures of different lengths: what is made of them, and that it is said.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# capture NAME SECONDS READS WRITES OPENS TOOK: an strace with the calls spread evenly over its length.
capture() {
    awk -v seconds="$2" -v reads="$3" -v writes="$4" -v opens="$5" -v took="$6" 'BEGIN {
        calls = reads + writes + opens
        for (i = 0; i < calls; i++)
            printf "7 %.6f %s(3) = 0 <%.6f>\n", 1700000000 + (seconds - took) * i / (calls - 1),
                i < reads ? "read" : i < reads + writes ? "write" : "close", took
    }' >"$1"
}

for tenths in 1 3; do
    describe "one workload over 10.$tenths s and over longer"
    capture short 10.$tenths $((300 + 3 * tenths)) $((200 + 2 * tenths)) $((100 + tenths)) 0.001
    for whole in 12 20; do
        capture long $whole.$tenths $((30 * whole + 3 * tenths)) $((20 * whole + 2 * tenths)) $((10 * whole + tenths)) 0.001
        run -compare -diff_base=short long
        expect_match out '^Total: [-+]?0(\.0)?% per second'
        expect_text out "Length: runs of 10.${tenths}0s and $whole.${tenths}0s, compared per second; scale=raw"
    done
    run -compare -diff_base=long short
    expect_match out '^Total: [-+]?0(\.0)?% per second'

    describe "the same calls, twice as slow, in 20.$tenths s"
    capture slow 20.$tenths $((300 + 3 * tenths)) $((200 + 2 * tenths)) $((100 + tenths)) 0.002
    run -compare -diff_base=short slow
    expect_text out 'Total: +100% ('
    expect_text out 'compared whole; scale=second'
done

describe "a job that gained many calls of one kind"
capture chatty 20.3 927 206 103 0.001
run -compare -diff_base=short chatty
expect_text out 'Total: +100% ('

describe "the named option does the opposite, and every report says what was done"
run -compare -scale=raw -diff_base=short long
expect_text out 'Total: +97% ('
expect_text out 'compared whole; scale=second'
run -compare -scale=second -diff_base=short slow
expect_text out 'compared per second; scale=raw'
for report in -why -outline '-compare -format=json' '-compare -format=markdown'; do
    # shellcheck disable=SC2086
    run $report -diff_base=short long
    expect_text out 'compared per second; scale=raw'
done
run -compare -fail_above=2% -diff_base=short -diff_base=short -diff_base=short long long long
expect_status 0
expect_text err 'fail_above: runs of 10.30s and 20.30s, compared per second'
run -stats -diff_base=short long
expect_text out 'The sides differ in length'

describe "equal lengths need no word"
run -compare -diff_base=short short
expect_no_text out 'Length:'
run -stats -diff_base=short short
expect_no_text out 'differ in length'

describe "simultaneous captures: our reports have the time covered, and pprof's the sum"
capture fleet 25 100 100 100 0.001
set --
for i in $(seq 20); do
    cp fleet "fleet-$i"
    set -- "$@" "fleet-$i"
done
for report in stats slowest outline; do
    run -$report "$@"
    expect_text out 'Duration: 25s, Total samples = 6s (24.00%)'
done
run -top "$@"
expect_text out 'Duration: 500s,'

finish
