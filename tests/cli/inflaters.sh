#!/bin/sh
# A file is inflated by ISA-L where that is installed, and a pipe always by zlib. Both must tell the same.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# tells_the_same STATUS: of the file "input".
tells_the_same() {
    "$PPROFTUI" -top - <input >piped.out 2>piped.err
    check "the pipe's status is not $1" test $? -eq "$1"
    run -top input
    expect_status "$1"
    check 'the reports differ' diff piped.out out
    sed 's/^pproftui: -:/pproftui: input:/' piped.err >expected
    check 'the messages differ' diff expected err
}

# change FILE OFFSET BYTES: with printf's escapes.
change() {
    cp "$1" input
    printf '%b' "$3" | dd of=input bs=1 seek="$2" conv=notrunc 2>/dev/null
}

# Folded stacks are read up to a cut, with a warning; pprof's format is not. These span several chunks.
seq 60000 | awk '{ print "main;outer" $1 % 300 ";inner" $1, 1 }' | gzip >folded.gz
run -proto -output=pprof.gz folded.gz
expect_status 0

for file in folded.gz pprof.gz; do
    size=$(wc -c <$file)
    cut_status=$([ $file = folded.gz ] && echo 0 || echo 1)

    describe "$file whole"
    cp $file input
    tells_the_same 0
    expect_text out '60000 total'

    describe "$file in members, with an empty one, parted within a record"
    gzip -dc $file >plain
    { head -c 100001 plain | gzip && gzip </dev/null && tail -c +100002 plain | gzip -1; } >input
    tells_the_same 0
    expect_text out '60000 total'

    describe "$file with a name in its header"
    gzip -c plain >input
    tells_the_same 0

    describe "$file packed twice"
    gzip <$file >input
    tells_the_same 0

    for length in 65536 $((size - 9)) $((size - 1)); do
        describe "$file cut to $length bytes"
        head -c $length $file >input
        tells_the_same "$cut_status"
        expect_text err 'cut off'
    done

    for offset in 2 3 12 70000 $((size - 8)) $((size - 3)); do
        describe "$file changed at byte $offset"
        change $file $offset '\0377\0377'
        tells_the_same 1
    done

    describe "$file with a header whose checksum is wrong"
    { printf '\037\213\010\002\0\0\0\0\0\003XX' && tail -c +11 $file; } >input
    tells_the_same 1
    expect_text err 'header crc'

    for tail in X '\0\0\0\0' 'some more words of text'; do
        describe "$file followed by other bytes"
        { cat $file && printf '%b' "$tail"; } >input
        tells_the_same 1
        expect_text err 'other bytes follow'
    done
done

finish
