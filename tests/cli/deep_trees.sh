#!/bin/sh
# A call tree reads frames a window at a time, and many rows in halves. Its sums must not show the seams.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# They end at every depth up to 36 and seldom part, and only the hidden first frame makes each a row.
awk 'BEGIN {
    srand(1)
    for (i = 0; i < 20000; i++) {
        stack = "row" i
        for (level = 0; level <= i % 40 - 4; level++)
            stack = stack ";" (rand() < 0.03 ? "odd" : "f" level % 3)
        print stack, 1 + i % 5
    }
}' >deep.folded

# sums INVERTED: each path with its cum and its flat.
sums() {
    awk -v inverted="$1" '{
        depth = split($1, frames, ";")
        path = ""
        for (i = 2; i <= depth; i++) {
            path = path ";" frames[inverted ? depth + 2 - i : i]
            cum[path] += $2
            flat[path] += i == (inverted ? 2 : depth) ? $2 : 0
        }
    } END { for (path in cum) print path, cum[path], flat[path] }' deep.folded | sort
}

paths_of_outline() {
    awk '/^ *[0-9]+ .*%/ {
        indent = length($0) - length($4)
        paths[indent] = paths[indent - 2] ";" $4
        print paths[indent], $1, $3
    }' out | sort
}

for inverted in 0 1; do
    describe "a deep tree, with invert=$inverted"
    run -outline -invert=$inverted -hide=^row -nodefraction=0 deep.folded
    expect_status 0
    sums $inverted >expected
    paths_of_outline >found
    check 'the sums differ' cmp expected found
done

describe 'wide values and tiny shares leave the indentation alone'
printf '%s\n' 'a;b 123456789012345' 'a;c 5' >wide.folded
run -outline -nodefraction=0 wide.folded
check 'b and c begin in different columns' test "$(awk '/ [bc]$/ { print length }' out | uniq -c | awk '{ print $1 }')" = 2

finish
