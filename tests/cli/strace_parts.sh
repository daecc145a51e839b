#!/bin/sh
# The files of strace -ff are one input, wherever they are.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

mkdir run
printf '%s\n' 'execve("/bin/parent", ["parent"], 0x7ffc /* 1 var */) = 0 <0.000100>' \
    'vfork()                                 = 9 <0.000200>' >run/out.10
printf '%s\n' 'execve("/bin/child", ["child"], 0x7ffc /* 1 var */) = 0 <0.000300>' \
    'close(3)                                = 0 <0.000400>' >run/out.9
: >run/out.11

expect_tree() {
    expect_status 0
    expect_match out '^parent;child;close '
}

describe "named, by a glob, and in a folder"
run -folded run/out.*
expect_tree
run -folded 'run/out.*'
expect_tree
run -folded run
expect_tree
expect_no_text err skipped

describe "more files than may be open"
mkdir crowd
for pid in $(seq 100 299); do
    printf 'close(3)                                = 0 <0.000001>\n' >"crowd/out.$pid"
done
# shellcheck disable=SC3045 # every sh has it
(ulimit -n 32 && "$PPROFTUI" -top -sample_index=0 crowd >out 2>err)
expect_match out ' of 200 total'

if built_with ARCHIVE; then
    describe "in a bundle they are one capture"
    tar czf run.tgz run
    run -folded run.tgz
    expect_tree
    tar czf mixed.tgz run heap-before.pb.gz
    run -folded mixed.tgz
    expect_error '2 captures' "'mixed.tgz:run/out.[0-9]*' (strace, 2 files"
    run -folded 'mixed.tgz:run/out.[0-9]*'
    expect_tree
    run -folded mixed.tgz:run/out.9 mixed.tgz:run/out.10
    expect_tree
fi

finish
