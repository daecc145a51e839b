#!/bin/sh
# Input past a limit is refused with a clear message, and in little memory.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"

# repeat TEXT COUNT
repeat() {
    yes "$1" | head -n "$2" | tr -d '\n'
}

# bomb FILE: standard input, compressed, 256 times over. Gzip members may follow one another.
bomb() {
    gzip >member
    for _ in $(seq 256); do cat member; done >>"$1"
}

# run_within KILOBYTES ARG...
run_within() {
    # shellcheck disable=SC3045 # Dash, bash and busybox all have it.
    (ulimit -v "$1" && shift && exec "$PPROFTUI" "$@") </dev/null >out 2>err
    status=$?
}

describe "-max_input counts inflated bytes"
size=$(gzip -dc cpu-before.pb.gz | wc -c)
run -top -max_input="$size" cpu-before.pb.gz
expect_status 0
run -top -max_input=$((size - 1)) cpu-before.pb.gz
expect_error cpu-before.pb.gz 'larger than the limit' -max_input

describe "-max_input takes units, and holds for a base"
yes 'main;work 1' | head -n 1000 >long.txt
echo 'main;work 1' >short.txt
run -top -max_input=0.5MB long.txt
expect_status 0
run -top -max_input=2kB -diff_base=long.txt short.txt
expect_error long.txt 'limit of 2kB'
for size in '' 0 -1 lots 5s 1e30 nan; do
    run -top -max_input="$size" short.txt
    expect_status 2
    expect_text err 'such as 500MB'
done

describe "the depth of a stack"
{ cat short.txt && repeat 'a;' 1999999 && echo 'leaf 1'; } >deep.txt
run -top deep.txt
expect_text out leaf
{ cat short.txt && repeat 'a;' 2000000 && echo 'leaf 1'; } >deep.txt
run -top deep.txt
expect_error '2000001 frames' 'limit of 2000000'

describe "inlined frames count towards the depth"
wide=$(message 4 "$(number 1 2)$(repeat "$(message 4 "$(number 1 1)")" 2000)")
craft inlined.pb "$(names a)" "$wide" "$(message 2 "$(number 2 1)$(repeat "$(number 1 2)" 1001)")"
run -top inlined.pb
expect_error '2002000 frames'

describe "the length of a name"
{ cat short.txt && repeat n 1048576 && echo ' 1'; } >name.txt
run -top name.txt
expect_status 0
{ cat short.txt && repeat n 1048577 && echo ' 1'; } >name.txt
run -top name.txt
expect_error 'begins "nnn' 'limit of 1 MB'

describe "the number of sample types"
craft types.pb "$(names a)" "$(repeat "$(message 1 "$(number 1 1)")" 4096)"
run -top types.pb
expect_error '4097 sample types'

describe "the nesting of JSON"
{ printf '{"a":' && repeat '[' 100000; } >nested.json
run -top nested.json
expect_error
expect_match err 'depth|yajl'

describe "a sum that would overflow"
craft sum.pb "$(names a b)" "$(sample 9223372036854775807 1)" "$(sample 1 2)"
run -top sum.pb
expect_error overflows
craft half.pb "$(names a)" "$(sample 4611686018427387904 1)"
run -top half.pb half.pb
expect_error overflows

describe "a drop_frames that is costly on many names"
for count in 10 210; do
    # shellcheck disable=SC2046 # One name for each word.
    craft drop.pb "$(names $(seq -f 'aaaaaaaaaaaaaa!%g' $count))" "$(string_table '(a+)+[bc]')" \
        "$(number 7 $((count + 3)))" "$(sample 1 1)"
    run -top drop.pb
    if [ $count = 10 ]; then expect_status 0; else expect_error drop_frames backtracks; fi
done

# A sanitizer cannot start in a small address space.
run_within 300000 -version
if [ "$status" -eq 0 ] && is_native; then
    describe "a bomb of zeros"
    head -c 16777216 /dev/zero | bomb zeros.gz
    run_within 300000 -top zeros.gz
    expect_error 'not a profile'

    describe "a bomb of one endless line"
    gzip <short.txt >line.gz
    head -c 16777216 /dev/zero | tr '\0' a | bomb line.gz
    run_within 300000 -top line.gz
    expect_error 'line 2' 'limit of 64 MB'

    describe "a bomb of one endless field"
    craft field.pb "$(names a)" "$(varint 50)$(varint 1000000000)"
    gzip <field.pb | cat - zeros.gz >field.gz
    run_within 300000 -top field.gz
    expect_error 'limit of 64 MB'

    describe "running out of memory"
    run_within 60000 -top line.gz
    expect_error 'out of memory'
fi

finish
