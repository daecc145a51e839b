#!/bin/sh
# time, base_time, input and base_input.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

export TZ=UTC

# calls START: a read of 10 ms every 0.1 s, for 20 s. From 12 s to 14 s come writes, and at 3 s a wait of 4 s.
calls() {
    awk -v start="$1" 'BEGIN {
        print start ".000000 execve(\"/bin/app\", [\"app\"], NULL) = 0 <0.000000>"
        for (i = 0; i <= 200; i++) {
            at = sprintf("%d.%d00000", start + int(i / 10), i % 10)
            print at " read(3, \"\", 1) = 1 <0.010000>"
            if (i >= 120 && i < 140)
                for (k = 0; k < 5; k++)
                    print at " write(3, \"\", 1) = 1 <0.010000>"
            if (i == 30)
                print at " wait4(-1, NULL, 0, NULL) = 5 <4.000000>"
        }
    }'
}

calls 1767268800 >noon.txt # 2026-01-01 12:00:00
calls 1767268900 >later.txt

# expect_flat NAME VALUE
expect_flat() {
    expect_status 0
    expect_text out "{\"name\": \"$1\", \"flat\": $2,"
}

describe 'ways to write one range'
for range in 12s..14s 12..14 12000ms..0m14s 12:00:12..12:00:14 2026-01-01T12:00:12Z..2026-01-01T13:00:14+01:00; do
    run -top -format=json -time=$range noon.txt
    expect_flat write 1000000000
    expect_flat read 200000000
done
TZ=XXX-2 "$PPROFTUI" -top -format=json -time=14:00:12..14:00:14 noon.txt >out 2>err
expect_flat write 1000000000
TZ=XXX-2 "$PPROFTUI" -top -format=json -time=12:00:12..12:00:14 noon.txt >out 2>err
expect_flat write 1000000000

describe 'open ends'
run -top -format=json -sample_index=calls -time=..1s noon.txt
expect_flat read 10
run -top -format=json -sample_index=calls -time=-0.95s.. noon.txt
expect_flat read 10
run -top -format=json -sample_index=calls -time=-5m.. noon.txt
expect_flat read 201

describe 'the header is that of the range'
run -top -time=12s..14s noon.txt
expect_text out 'Time: 2026-01-01 12:00:12 UTC'
expect_text out 'Duration: 2s,'
expect_text out '   time=12s..14s'

describe 'a wait is clipped in sums, and whole in stats'
run -top -format=json -time=6s..10s noon.txt
expect_flat wait4 1000000000
run -top -format=json -time=4s..4.5s noon.txt
expect_flat wait4 500000000
run -stats -time=6s..10s noon.txt
expect_match out ' 4(\.00)?s .*wait4'

describe 'an export has the range'
run -proto -output=part.pb.gz -time=12s..14s noon.txt
run -top part.pb.gz
expect_text out 'Duration: 2s, Total samples = 1200ms'

describe 'a range is a filter, with undo'
run_script 'top\n' noon.txt
keep whole
for back in undo : time=; do
    run_script "time=12s..14s\n$back\ntop\n" noon.txt
    expect_output whole
done
run_script 'calls\ntime\ntop\n' noon.txt
expect_output whole

describe 'bad ranges give the span'
for range in 12s 14s..12s 3s..3s 30s..40s 25s.. 1x..2s 13:00..13:01 2025-01-01T00:00:00Z..2025-01-02T00:00:00Z; do
    run -top -time=$range noon.txt
    expect_error "time=$range: " 'the capture spans 0s..20' '2026-01-01 12:00:00..12:00:20 UTC'
done
run -top -time=1s..2s cpu-before.pb.gz
expect_error 'has no times'

describe 'against the rest, per second'
run -why -format=json -time=12s..14s -base_time=rest noon.txt
expect_match out '"name": "write", "change": 1000000000, .*"verdict": "up"'
run -compare -format=json -time=12s..14s -base_time=7s..11s noon.txt
expect_match out '"name": "read", "base_flat": 200000000, "new_flat": 200000000, .*"change": 0, "verdict": "noise"'
run -top -format=json -time=12s..14s -base_time=7s..11s noon.txt
expect_flat write 1000000000
expect_no_text out '"name": "read", "flat": -'
run -compare -time=12s..14s -base_time=rest noon.txt
expect_match out '^New: 1200ms in 2s, from noon.txt$'
run -why -base_time=rest noon.txt
expect_error 'needs time='
run -why -time=0s.. -base_time=rest noon.txt
expect_error 'leaves nothing for the base'

describe 'with a loaded base, each option is of its own side'
run -compare -format=json -time=12s..14s -base_time=12s..14s -diff_base=later.txt noon.txt
expect_match out '"name": "write", "base_flat": 1000000000, "new_flat": 1000000000,'
run -compare -time=12s..14s -base_time=rest -diff_base=later.txt noon.txt
expect_error 'a base is loaded'

describe 'files lie on one axis by their dates'
run -top -format=json -time=112s..114s noon.txt later.txt
expect_flat write 1000000000
run -top -time=50s..60s noon.txt later.txt
expect_error 'no file was captured then'

describe 'files without times inside count whole'
run -proto -output=first.pb.gz noon.txt
run -proto -output=second.pb.gz later.txt
run -top -time=101s..102s first.pb.gz second.pb.gz
expect_text out '1 file without times inside counts whole'
expect_match out '^ +1s .* write$'
run -top -format=json -time=19.9s..110s first.pb.gz second.pb.gz
expect_flat write 1000000000

describe 'clocks are not mixed'
sed 's/^17672688/12:00:/' noon.txt >undated.txt
run -top -time=12s..14s noon.txt undated.txt
expect_error 'undated.txt has no date' 'noon.txt'
run -top -format=json -input=undated -time=12:00:12..12:00:14 noon.txt undated.txt
expect_flat write 1000000000

describe 'snapshots without dates are not added up in silence'
printf 'goroutine profile: total 2\n2 @ 0x10\n#\t0xf\tmain.wait+0x1\t/app/main.go:5\n\n' >one.txt
cp one.txt two.txt
run -top one.txt two.txt
expect_text err 'adds up snapshots that have no dates'
run -top -input=two one.txt two.txt
expect_no_text err 'adds up'

describe 'input'
run -top -format=json -input=later noon.txt later.txt
expect_flat write 1000000000
run -compare -input=later -base_input=rest noon.txt later.txt first.pb.gz
expect_match out '^Base: 2 runs, .* noon.txt first.pb.gz$'
run -top -input=absent noon.txt later.txt
expect_error 'input=absent matches no input'

finish
