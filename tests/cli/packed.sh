#!/bin/sh
# zstd, lz4, xz and bzip2. The files in packed/ hold the same profile as small.pb.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp "$srcdir"/tests/cli/packed/* "$srcdir/tests/fuzz/seeds/pprof/small.pb" .
run -top small.xz
if grep -q 'this build cannot' err; then
    expect_error "$(headers_of ARCHIVE)"
    finish && exit 77
fi
run -top small.pb
keep plain

for format in zstd lz4 xz; do
    size=$(wc -c <"small.$format")

    describe "$format"
    run -top "small.$format"
    expect_output plain

    describe "$format within gzip"
    gzip <"small.$format" >twice
    run -top twice
    expect_output plain

    for length in 6 60 $((size - 1)); do
        describe "$format cut to $length bytes"
        head -c "$length" "small.$format" >short
        run -top short
        expect_error 'cut off' "$format data"
    done

    describe "$format with changed bytes"
    { head -c 80 "small.$format" && printf XXXX && tail -c +85 "small.$format"; } >changed
    run -top changed
    expect_error corrupt "$format data"
done

# Two streams may follow one another, as after cat or from a parallel packer.
gzip <small.pb >small.gzip
for format in gzip zstd lz4 xz bzip2; do
    for length in 1 2 3 4 7 13 14; do
        describe "$format cut $length bytes into a second stream"
        { cat "small.$format" && head -c "$length" "small.$format"; } >short
        run -top short
        expect_error 'cut off' "$format data"
    done

    describe "$format with a damaged second stream"
    { cat "small.$format" && printf X && tail -c +2 "small.$format"; } >changed
    run -top changed
    expect_error corrupt "$format data"
done

for format in lz4 xz bzip2; do
    describe "$format padded with zeros"
    { cat "small.$format" && head -c 102400 /dev/zero; } >padded
    run -top padded
    expect_output plain
done

describe 'zstd --long=31'
run -top long.zstd
expect_output plain

describe 'zstd --long=31 with more than the window that is allowed'
{
    printf '\050\265\057\375\000\250'
    for _ in $(seq 1024); do
        printf '\002\000\020\000' # a block of 128 kB of zeros
    done
    printf '\013\000\000\000' # the last, with one more
} >longer.zstd
run -top longer.zstd
expect_error 'limit of 128MB' 'zstd -d --long=31'
expect_no_text err corrupt

finish
