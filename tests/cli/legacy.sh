#!/bin/sh
# The formats from before profile.proto. The fuzzers' seeds are the fixtures; the numbers are pprof's.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

seeds=$srcdir/tests/fuzz/seeds
cp "$seeds"/tcmalloc-heap/* "$seeds"/c---*/* "$seeds"/java-*/contention . || exit 99
cp "$seeds/jemalloc-heap/heap" jemalloc && cp "$seeds"/java-*/heap java || exit 99

top() {
    run -symbolize=none -top -addresses "$@"
}

# expect_row FLAT CUM REGEX
expect_row() {
    expect_match out "^ *$1 +[0-9.]+% +[0-9.]+% +$2 +[0-9.]+% +$3\$"
}

# words SIZE ORDER NUMBER...: each number is below 65536.
words() {
    size=$1 order=$2
    shift 2
    for number; do
        low=$(printf '\\0%o' $((number % 256))) high=$(printf '\\0%o' $((number / 256)))
        [ "$order" = big ] || printf '%b' "$low$high"
        head -c $((size - 2)) /dev/zero
        [ "$order" = little ] || printf '%b' "$high$low"
    done
}

for size in 4 8; do
    for order in little big; do
        describe "a CPU profile in $order-endian words of $size bytes loses its signal frame"
        words "$size" "$order" 0 3 0 10000 0 2 3 0x1010 0x7001 0x1021 1 3 0x7010 0x7001 0x1041 0 1 0 >cpu
        printf '7000-8000 r-xp 0 08:01 3 /lib/libc.so.6\n1000-2000 r-xp 1000 08:01 2 /srv/app\n' >>cpu
        top cpu
        expect_text out 'File: app'
        expect_row 20ms 20ms '0+1010 \[app\]'
        expect_row 10ms 10ms '0+7010 \[libc.so.6\]'
        expect_row 0 20ms '0+1020 \[app\]'
        expect_no_text out 7000
    done
done

describe "a CPU profile that is cut off"
for length in 20 40 60 136; do
    head -c $length cpu >short
    top short
    expect_error 'cut off'
done

describe "a CPU profile from Java"
words 8 little 0 3 1 10000 0 2 2 3 4 0 1 0 >cpu
printf ' 0x3 leaf (A.java:1)\n 0x4 root (A.java:2)\n' >>cpu
top cpu
expect_row 20ms 20ms 'leaf A.java:1'
expect_row 0 20ms 'root A.java:2'

describe "a tcmalloc heap is scaled by its period"
top -unit=B sampled
expect_text out 'Build ID: abc123'
expect_row 1050B 1050B '0+1010 \[app\]'
expect_row 2032B 2032B '0+7010 \[libc.so.6\]'
top -sample_index=alloc_objects sampled
expect_row 16 16 '0+1010 \[app\]'
run -symbolize=none -tags sampled
expect_match out ': 32B$'

describe "heap growth is not scaled"
top growth
expect_text out 'Type: space'
expect_row 0 3kB '0+1020 \[my app\]'

describe "jemalloc counts each stack once, whatever its threads"
top -unit=B jemalloc
expect_row 1051B 1051B '0+1010 \[app\]'
expect_row 0 3083B '0+1020 \[app\]'
head -n 4 jemalloc >short
top short
expect_text err 'may be cut off'
head -n 1 jemalloc >short
top short
expect_error 'cut off'

describe "C++ contention turns cycles into time"
top locks
expect_text out 'Duration: 3s'
expect_row 250ns 250ns '0+1010 \[app\]'
top -sample_index=contentions locks
expect_row 0 30 '0+1020 \[app\]'

describe "C++ contention under the header that Go also uses"
sed '1s/.*/--- contention:/' locks >other
top other
expect_row 250ns 250ns '0+1010 \[app\]'

describe "threads"
top threads
expect_row 2 2 '0+1030 \[app\]'
expect_row 0 3 '0+1020 \[app\]'
expect_no_text out 100f
keep whole

describe "a stray line with an address adds no frame to a thread"
awk '{ print } /Thread 7f0[12]/ { print "0x1999 0xzz" }' threads >strayed
top strayed
expect_output whole
expect_text err '2 lines'

describe "a Java heap"
top -unit=B java
expect_row 1048626B 1048626B 'app.Cache.put Cache.java:12'
expect_row 0 1048626B 'app.Native.call Native.java'
expect_row 0 1048626B 'JavaCalls::call libjvm.so'
expect_row 0 1048626B GC

describe "Java contention"
top contention
expect_row 700us 700us 'app.Cache.put Cache.java:12'
top -sample_index=contentions contention
expect_row 0 200 'app.Main.main Main.java:3'

for file in sampled growth jemalloc locks threads java contention; do
    describe "$file with a byte-order mark, CRLF, blank lines and no last newline"
    top $file
    keep plain
    printf '\357\273\277\r\n%s' "$(sed 's/$/\r\n\r/' $file)" | head -c -3 >other
    top other
    expect_output plain

    describe "$file with a malformed line"
    for line in 6 "$(wc -l <$file)"; do
        sed "${line}s/.*/0xno good/" $file >other
        top other
        expect_status 0
        expect_text err "skipped 1 line that cannot be read, line $line: "
    done

    describe "$file without its last part"
    sed '/Memory map\|MAPPED\|^ 0x04/,$d' $file >other
    top other
    expect_status 0
    expect_text err 'may be cut off'
done

finish
