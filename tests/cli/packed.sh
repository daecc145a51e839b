#!/bin/sh
# zstd, lz4 and xz. The files in packed/ hold the same profile as small.pb.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp "$srcdir"/tests/cli/packed/* "$srcdir/tests/fuzz/seeds/pprof/small.pb" .
run -top small.xz
if grep -q 'this build cannot' err; then
    expect_error libarchive-dev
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

finish
