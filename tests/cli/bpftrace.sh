#!/bin/sh
# bpftrace's maps with stacks in their keys.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# stacks ARG...: leaves sorted folded stacks in "out".
stacks() {
    run -folded "$@"
    sort -o out out
}

# expect_lines LINE...
expect_lines() {
    printf '%s\n' "$@" >expected
    expect_output expected
}

cp "$srcdir/tests/fuzz/seeds/bpftrace/recorded.txt" recorded

describe 'a recording: each map is a type, and the kernel is below the program'
stacks -sample_index=@both recorded
expect_lines '__libc_start_call_main;getppid;entry_SYSCALL_64_after_hwframe;do_syscall_64 1' \
    '__libc_start_call_main;getppid;entry_SYSCALL_64_after_hwframe;do_syscall_64;__x64_sys_getppid;__task_pid_nr_ns 1' \
    '__libc_start_call_main;main;Box::operator+ 8' '__libc_start_call_main;main;Box::operator[] 7'
expect_text err 'no stack in their keys: @c, @t'
for pair in @p=17 @p.summed=34 @h.count=17 @l.count=17 @s.count=17 @s.total=51 @x=51; do
    run -top -sample_index="${pair%=*}" recorded
    expect_text out "of ${pair#*=} total"
done
run -top -sample_index=@h.count -tagfocus='bucket=^.16' recorded
expect_text out 'accounting for 3,'
run -top -sample_index=@both -tagfocus=key3=shopw -symbolize=demangle=none recorded
expect_match out '^ +7 .* Box<int, char>::operator\[\]\(std::pair<int, char>\)$'

describe 'as people save it'
run -traces -sample_index=@both recorded
keep plain
{ printf '\357\273\277' && sed 's/$/\r/' recorded; } >crlf
sed G recorded >spaced
sed 's/ *$//' recorded >trimmed
printf '%s' "$(cat recorded)" >unended
gzip <recorded >packed
for file in crlf spaced trimmed unended packed; do
    run -traces -sample_index=@both "$file"
    expect_output plain
done

describe 'ustack before kstack, and empty stacks'
cat >turned <<'END'
Attaching 1 probe...
^C

@[, , swapper/0]: 1
@[
    read+4
    main+9
,
    vfs_read+1
, shop]: 2
@[, 
    schedule+1
    ret_from_fork+5
, kworker/0:1]: 3
END
stacks turned
expect_lines '[no stack] 1' 'main;read;vfs_read 2' 'ret_from_fork;schedule 3'
expect_empty err

describe 'scalars with commas and brackets'
printf '@[f<a, b>(c, d), \n    main+1\n, x]: y, 7]: 2\n' >scalars
run -traces scalars
expect_match out 'key1: +f<a, b>\(c, d\)$'
expect_match out 'key3: +x\]: y$'
run -top -tagfocus=key4=7 scalars
expect_text out 'accounting for 2,'

describe 'raw addresses, files, lines and inlined frames'
stacks -sample_index=@.total "$srcdir/tests/fuzz/seeds/bpftrace/modes.txt"
expect_lines 'hash;mix;0xffffffff81000010 6'
expect_text err 'only addresses'
run -top -lines "$srcdir/tests/fuzz/seeds/bpftrace/modes.txt"
expect_text out 'hash /srv/shop.c:9'

# entry FUNCTION VALUE
entry() {
    printf '@[\n    %s+1\n]: %s\n' "$1" "$2"
}

describe 'a map that is cleared is added up'
{ entry a 2 && entry b 9 && entry a 3 && entry b 5; } >cleared
stacks cleared
expect_lines 'a 5' 'b 14'
expect_text err 'printed 2 times, and all are added up'
stacks -tagfocus=printing=2 cleared
expect_lines 'a 3' 'b 5'

describe 'a map that is not cleared counts once'
{ entry a 2 && entry b 9 && entry c 1 && entry a 3 && entry b 12; } >growing
run -top growing
expect_text out 'of 16 total'
expect_text err 'only the last counts'

describe 'one stack in two processes is no second printing'
{ entry a 2 && entry b 3 && entry a 4; } >twins
stacks twins
expect_lines 'a 6' 'b 3'
expect_empty err

describe 'a message within a stack is no frame'
printf '@[\n    a+1\nLost 3 events\n    main+1\n]: 2\n' >lost
stacks lost
expect_lines 'main;a 2'
expect_text err 'line 3'

describe 'maps after much other output'
{ echo 'Attaching 2 probes...' && seq 1 30000 && entry a 2; } >late
stacks late
expect_lines 'a 2'

describe 'an entry that is cut off is left out'
for end in '@[' '@[\n    b+1\n' '@[\n    b+1\n, sh' '@[\n    b+1\n]: '; do
    { entry a 2 && printf '%b' "$end"; } >short
    stacks short
    expect_lines 'a 2'
    expect_text err 'cut off'
done

describe 'output without stacks is named, and not taken for folded stacks'
for text in '@[bash]: 17\n@[sshd]: 20\n' 'Attaching 1 probe...\n\n@usecs: \n[2, 4)   1 |@@@|\n'; do
    printf '%b' "$text" >flat
    run -top flat
    expect_error "bpftrace's output" 'no map has a stack'
done

describe 'a value past 63 bits is an error'
entry a 18446744073709551615 >huge
run -top huge
expect_error 'line 3' 'too large'

finish
