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
expect_no_text err 'separate runs'

describe "separate runs that are named like the files of -ff"
mkdir runs
for number in 1 2 3; do
    cp run/out.9 "runs/run.$number"
    cp run/out.9 "run$number.txt"
done
run -top -diff_base='runs/run.*' run1.txt run2.txt run3.txt
expect_status 0
expect_text err 'runs/run.[0-9]*: read as one run of strace -ff, but 3 files start a program and have no parent'
expect_count err 'separate runs' 1
expect_no_text err 'before strace attached'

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
    tar cf runs.tar runs
    run -top runs.tar
    expect_text err 'if they are separate runs, rename them'

    describe "the pick of all sets takes their files and no others"
    mkdir sets
    cp run/out.9 run/out.10 sets
    cp run/out.9 sets/again.9
    cp run/out.10 sets/again.10
    cp heap-before.pb.gz sets/out.1.pb.gz
    tar cf sets.tar sets
    run_script 'open sets.tar\npick 1\npick\nsample_index=calls\nfolded\n' heap-before.pb.gz
    expect_match out '^ +1  strace .* all 2 of this kind'
    expect_match out '^parent;child;close 2$'

    describe "a file alone keeps the times of -r"
    printf '     %s close(3) = 0 <0.000001>\n' 0.000000 2.000000 >alone.400
    tar cf alone.tar alone.400
    run -top alone.tar
    expect_text out 'Duration: 2s'
fi

finish
