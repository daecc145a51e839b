#!/bin/sh
# What is a profile, what is a damaged one, and what is something else: alone, in a folder and in an archive.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# zero FILE OFFSET
zero() {
    dd if=/dev/zero of="$1" bs=1 seek="$2" count=512 conv=notrunc 2>/dev/null
}

gzip -dc cpu-before.pb.gz >whole.pb
mkdir runs
cp cpu-before.pb.gz runs/run-1.pb.gz

for offset in 0 1 20 8000 $(($(wc -c <whole.pb) - 4000)); do
    describe "a profile that is damaged at byte $offset is an error wherever it lies"
    cp whole.pb runs/other.pb
    zero runs/other.pb "$offset"
    run -top runs/other.pb
    expect_error 'corrupt'
    run -compare -fail_above=50% -diff_base=cpu-before.pb.gz runs
    expect_error 'runs/other.pb' 'corrupt'
    if built_with ARCHIVE; then
        tar cf runs.tar runs
        run -top runs.tar
        expect_error 'other.pb (damaged'
    fi
done
rm runs/other.pb

describe 'a run of which nothing can be told is known by its name'
cp cpu-before.pb.gz runs/run-2.pb.gz
zero runs/run-2.pb.gz 0
run -top runs
expect_error 'run-2.pb.gz' 'corrupt'
mv runs/run-2.pb.gz runs/blob
run -top runs
expect_status 0
expect_text err 'blob: skipped'

describe 'unknown binary data is not called corrupt'
run -top runs/blob
expect_error 'not a profile' 'binary data'
expect_no_text err 'corrupt'

describe 'a program is called a program'
run -top /bin/sh
expect_error 'not a profile but a program'

for json in '{"name": "shop", "version": 3}' '[\n{"a": 1}\n,\n{"a": 2}\n]' '{\n  "a": {"b": 1}\n}'; do
    describe "unknown JSON gets no advice about logs: $json"
    printf '%b\n' "$json" >other.json
    run -top other.json
    expect_error 'JSON'
    expect_no_text err '-log_name'
done

# is_named TEXT ADVICE BYTES: the file of another profiler, plain and compressed, and beside a profile.
is_named() {
    describe "$1 is named"
    printf '%b' "$3" >theirs
    gzip <theirs >runs/theirs
    for file in theirs runs/theirs; do
        run -top "$file"
        expect_error "$1" "$2"
    done
    run -top runs
    expect_status 0
    expect_match err "theirs: .*$1"
    rm runs/theirs
}

is_named 'Firefox Profiler' 'perf record' '{"meta":{"interval":1,"preprocessedProfileVersion":49},"threads":[]}'
is_named 'Gecko' 'perf record' '{\n "libs": [{"name": "libxul.so", "breakpadId": "A0"}],\n "threads": []}'
is_named 'Gecko' 'perf record' '{"meta":{"version":27,"interval":1,"stackwalk":1},"threads":[]}'
is_named 'callgrind' 'perf record' '# callgrind format\r\nversion: 1\r\n'
is_named 'cachegrind' 'perf record' 'desc: I1 cache: 32768 B\ncmd: ./shop\nevents: Ir\nfl=a.c\nfn=main\n1 2\n'
is_named 'Xdebug' 'trace_format=3' 'version: 1\ncreator: xdebug 3.2.0\n\nevents: Time\n\nfn=(1) a;b\n5 15\n'
is_named 'pstats' 'py-spy record' '\0373)\03\0372\07shop.py\0351\01\0\0\0'
is_named 'pstats' 'py-spy record' '{(\03\0\0\0s\07\0\0\0shop.py'
is_named 'stackprof' '--stackcollapse' '\04\010{\020:\014versionf\0101.2:\023missed_samplesi\0'
is_named 'stackprof' '--stackcollapse' '{"version":1.2,"mode":"cpu","missed_samples":0,"frames":{}}'
is_named 'heaptrack' 'heaptrack_print' 'v 10400 3\nX ./shop\nI 1000 5e26b9\n+ 0\n'
is_named 'heaptrack' 'heaptrack_print' 'v 10100 2\nx 4 shop\nt 1 0\n'
is_named "bpftrace's JSON" '-f json' '{"type": "attached_probes", "data": {"probes": 1}}\n'

describe "a folder of another profiler's files says what to do"
mkdir others
printf 'v 10100 2\nx 4 shop\nt 1 0\n' >others/shop.1
echo notes >others/README
run -top others
expect_error 'others/shop.1' 'heaptrack_print'

describe 'a profile that only mentions another profiler opens'
printf '# creator: xdebug\nmain;events: 5\nmain;fn=missed_samples 2\n' >mention.folded
run -top mention.folded
expect_text out 'of 7 total'

describe 'profiles joined by cat are named as such'
cat cpu-before.pb.gz cpu-after.pb.gz >joined.pb.gz
cat whole.pb whole.pb >twice.pb
cat cpu-before.pb.gz heap-before.pb.gz >mixed.pb.gz
for file in joined.pb.gz twice.pb mixed.pb.gz; do
    run -top "$file"
    expect_error 'several profiles' 'cat'
done

describe 'a list of counters is a profile only if nothing speaks against it'
mkdir counters
printf 'pgfault 12\npgmajfault 3\n' >counters/vmstat
run -top counters
expect_text out 'of 15 total'
printf 'main;load 5\n' >counters/run-1.folded
printf 'main 2\n' >counters/run-2.folded
run -top counters
expect_text out 'of 7 total'
expect_text err 'vmstat: skipped'

seeds=$srcdir/tests/fuzz/seeds
for folder in go-debug-1-text go-goroutine-dump tcmalloc-heap jemalloc-heap c---contention c---threads \
    java-heapz-and-contentionz strace folded-stacks json-request-log v8-cpuprofile speedscope; do
    set -- "$seeds/$folder"/*
    case $folder in json* | v8* | speedscope) built_with YAJL || continue ;; esac
    cp "$1" profile
    run -traces profile
    keep plain

    describe "$folder after a stray line"
    { echo 'Defaulted container "app" out of: app, proxy' && cat "$1"; } >profile
    run -traces profile
    expect_output plain
    [ "$folder" = go-goroutine-dump ] || expect_text err 'line 1'

    case $folder in v8* | speedscope) continue ;; esac
    for count in 1 200000; do
        describe "$folder after $count NULs"
        { head -c "$count" /dev/zero && cat "$1"; } >profile
        run -traces profile
        expect_output plain
    done
done

describe 'the headers of curl -i are counted, and later lines keep their numbers'
printf 'HTTP/1.1 200 OK\r\nServer: shop\r\n\r\n' | cat - "$srcdir/tests/fixtures/go-goroutine.txt" >profile
run -top profile
expect_text out 'of 4 total'
expect_text err 'skipped 2 lines that cannot be read; the first is line 1'
head -n 4 profile >short
printf '4 @ 0x11\n#\t0x10\tmain' >>short
run -top short
expect_text err 'cut off in line 6'

finish
