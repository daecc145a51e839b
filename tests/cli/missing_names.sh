#!/bin/sh
# A profile without names says what it needs, whatever its format, and one with names is quiet.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"
built_with DW || exit 77
unset PPROF_BINARY_PATH

# expect_need FILE REGEX
expect_need() {
    run -top "$1"
    expect_status 0
    expect_count err '' 1
    expect_match err "names are missing: $2"
    run -top -symbolize=none "$1"
    expect_empty err
}

expect_quiet() {
    run -top "$1"
    expect_status 0
    expect_empty err
}

# recording NAMED FRAME...: so many samples with names, and one with these frames.
recording() {
    for _ in $(seq "$1"); do
        printf 'app 7 1.5: 1 cycles:\n\t401000 load (/absent/app)\n\n'
    done
    shift
    echo 'app 7 1.5: 1 cycles:'
    printf '\t%s\n' "$@"
    echo
}

describe 'perf'
recording 0 '401000 [unknown] (/absent/app)' >perf.txt
expect_need perf.txt 'cannot find /absent/app; name the binary before the profile'
recording 0 '1200 read (/absent/libc.so.6)' '401000 [unknown] (/absent/app)' >perf.txt
expect_need perf.txt 'cannot find /absent/app'
recording 4 '1200 [unknown] (/absent/libz.so)' >perf.txt
expect_need perf.txt 'cannot find /absent/libz.so; .*PPROF_BINARY_PATH'
recording 20 '1200 [unknown] (/absent/libz.so)' >perf.txt
expect_quiet perf.txt
recording 0 '401000 load (/absent/app)' '1200 [unknown] (/absent/libc.so.6)' >perf.txt
expect_quiet perf.txt
recording 0 'ffffffff81000e46 [unknown] ([unknown])' >perf.txt
expect_need perf.txt "the kernel's symbols"
recording 0 '7f0000001200 [unknown] (/tmp/perf-7.map)' >perf.txt
expect_need perf.txt '.* a perf map for generated code'

describe 'folded stacks'
printf 'app;0x401000;0x401200 9\napp;load 1\n' >folded
expect_need folded '.* ties to no file'
printf 'app;0x401000;0x401200 1\napp;[unknown];load 9\n' >folded
expect_quiet folded
for frame in '[app]' '[libz.so.1]' 'app!0x11a6' "app\`0x11a6"; do
    printf 'app;%s 9\napp;load 1\n' "$frame" >folded
    expect_need folded '.* ties to no file'
done
printf 'app;[idle] 9\napp;load+0x12 9\n' >folded
expect_quiet folded

describe 'a mapping that claims to have functions'
head=$(string_table '' events count /absent/app)$(message 1 "$(number 1 1)$(number 2 2)")
mapping=$(message 3 "$(number 1 1)$(number 3 8192)$(number 5 3)$(number 7 1)")
craft claimed "$head$mapping$(message 4 "$(number 1 1)$(number 2 1)$(number 3 4096)")$(sample 5 1)"
expect_need claimed 'cannot find /absent/app'

describe 'the binary with most samples is the one named, and the vDSO is none'
# library ID FILE-STRING: a mapping, and a location in it.
library() {
    message 3 "$(number 1 "$1")$(number 2 $(($1 * 4096)))$(number 3 $(($1 * 4096 + 4096)))$(number 5 "$2")"
    message 4 "$(number 1 "$1")$(number 2 "$1")$(number 3 $(($1 * 4096 + 8)))"
}
names=$(string_table '' events count /absent/app /absent/libz.so linux-vdso.so.1)$(message 1 "$(number 1 1)$(number 2 2)")
craft several "$names$(library 1 3)$(library 2 4)$(library 3 5)$(sample 1 1)$(sample 5 2)$(sample 9 3)"
expect_need several 'cannot find /absent/libz.so; .*\(1 more binary'

describe 'addresses outside the mappings'
craft outside "$head$mapping$(message 4 "$(number 1 1)$(number 3 65536)")$(sample 5 1)"
expect_need outside '.* ties to no file'

finish
