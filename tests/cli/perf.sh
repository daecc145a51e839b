#!/bin/sh
# The output of perf script, and perf.data.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# expect_total N ARG...
expect_total() {
    total=$1
    shift
    run -top -format=json "$@"
    expect_text out "\"total\": $total,"
}

describe "perf script"
printf '%b\n' '# captured on: today' \
    'pool 2 12/13 [001] 5.000100: 1000 cpu-clock:ppp: ' \
    '\t 4005d0 f(int (*)(), char)+0x1c (/bin/app (deleted))' '  f.cc:7' '\t 400100 main (/bin/app)' '' \
    '      cc 14 [000] 5.000200: 500 cpu-clock:ppp:  7f00 [unknown] (/lib/libz.so)' \
    'cc 14 [000] 5.000300: sched:sched_switch: prev_pid=14 ==> next_pid=0' \
    '\t ffffffff81000000 schedule ([kernel.kallsyms])' >recorded
expect_total 1500 recorded
expect_text out '"nanoseconds"'
expect_text out '"f(int (*)(), char)"'
expect_text out '"[libz.so]"'
expect_total 3 -sample_index=samples recorded
expect_total 1 -sample_index=sched:sched_switch recorded
for filter in pid=12 tid=13 cpu=1 'command=^pool.2$'; do
    run -top -lines "-tagfocus=$filter" recorded
    expect_text out "f.cc:7"
    expect_no_text out libz
    expect_text out "File: app"
done
{ cat recorded && echo 'stray words'; } >bad
expect_total 1500 bad
expect_match err 'skipped 1 line .* line 10: .*stray words'

# chain HEADING NAME...: a sample as perf pads it.
chain() {
    printf '%s\n' "$1"
    shift
    for name; do
        printf '\t%16x %s (/srv/app)\n' 4198400 "$name"
    done
    echo
}

# expect_stacks 'STACK VALUE,...' ARG...
expect_stacks() {
    echo "$1" | tr , '\n' >wanted
    shift
    run -folded "$@"
    sort -o out out
    expect_output wanted
}

describe "names of threads"
for name in '' '#2 pool' '# x' 12 'a 12' 'x: y' cafe U; do
    for fields in '30553   518.184297:       1000 cycles: ' '30553       1000 cycles: ' '30553/30553       1000 '; do
        { chain "app $fields" load main && chain "$name $fields" save main; } >named
        expect_stacks 'main;load 1000,main;save 1000' -tagfocus=tid=30553 named
        expect_empty err
        [ -z "$name" ] || expect_stacks 'main;save 1000' "-tagfocus=command=^$name\$" named
    done
done

describe "any choice of fields"
while IFS='|' read -r value before after; do
    chain "app $before" load main | sed "\$s/^/$after/" >one
    cat one one >chains
    expect_stacks "main;load $value" chains
    expect_empty err
    for object in '' ' (/srv/app+0x1000)'; do
        printf '%16s %s %16x %s\n' app "$before" 4198400 "add+0x4$object$after" >one
        cat one one >flat
        expect_stacks "add $value" flat
        expect_empty err
    done
done <<'END'
2||
2|  100 |
2|cycles: |
14|         7 |
14|         7 cycles: |
14|  518.184297:          7 cycles: |
14|  100/101   [001] U     2026-01-02 10:21:24.268129   518.184297:          7 cycles: |
14|  100 K              7 cycles: |
14|  100   518.184297:          7 cycles: | ilen: 3 insn: 48 89 c2
14|  100          7 cycles: | ABI:2    AX:0x2acd6b    BX:0x7ffc6b525b48
14|  100   518.184297:          7 cycles:                0|        1f2e3000 4K
14|  100   518.184297:          7 page-faults:     7f21de53cb70 table (/srv/app)|
14|  100   518.184297:          7 9p:9p_client_req: client 12 request 3 tag 0|
END
{ chain '' load main && chain '' save main; } >headless
expect_stacks 'main;load 1,main;save 1' headless
chain '30568     7f21de53cb70 table (/srv/app)' load main >faults
expect_stacks 'main;load 1' -tagfocus=tid=30568 faults
{ chain 'app   518.184297: ' load && chain 'pool 2   518.184298: ' save; } >taskless
expect_stacks 'save 1' '-tagfocus=command=^pool 2$' taskless
printf 'app 100 cycles:\n401010 load (/srv/app)\n404 not found\n401200 main (/srv/app)\n' >unindented
expect_stacks 'main;load 1' unindented
expect_text err 'line 3'

describe "hybrid processors"
for pair in 'cpu_atom/cycles/P cpu_core/cycles/P' 'cpu_atom/cycles:u/ cpu_core/cycles/u'; do
    { chain "app 1 5.1: 10 ${pair% *}:" start && chain "app 1 5.2: 900 ${pair#* }:" hot; } >hybrid
    expect_stacks 'hot 900,start 10' -sample_index=cycles hybrid
    expect_empty err
    expect_stacks 'start 10' -tagfocus=core=cpu_atom hybrid
done
{ chain 'app 1 5.1: 10 cpu_atom/event=0x3c/:' start && chain 'app 1 5.2: 900 cpu_core/event=0x3c/:' hot; } >raw
expect_stacks 'start 10' raw

describe "several events are not added up"
{ chain 'app 1 5.1: instructions:' load && chain 'app 1 5.2: cycles:' save; } >two
expect_stacks 'load 1' two
expect_text err '2 events (instructions, cycles)'

describe "inlined Java frames"
printf 'java 1 5.1: cycles:\n\t10 %s (/tmp/perf-1.map)\n\n' 'La;::f->Lb;::g->Lc;::h' 'x.B::g in x.A::f' \
    'A::operator->' 'JS:a->b' >java
run -top -nodefraction=0 java
for name in 'La;::f' 'Lb;::g \(inline\)' 'x.A::f'; do
    expect_match out "^ +0 .*%  $name\$"
done
for name in 'Lc;::h \(inline\)' 'x.B::g \(inline\)' 'A::operator->' 'JS:a->b'; do
    expect_match out "^ +1 .*%  $name\$"
done

describe "stray lines"
heading='app   100   518.184297:          7 cycles: '
chain "$heading" load main >whole
{ echo 'Failed to open /srv/lib.so' && sed '2a\
at 1.5: retrying' whole && chain 'app ???' lost && cat whole; } >strays
expect_stacks 'main;load 14' strays
expect_match err 'skipped 4 lines .* line 1:'
{ cat whole && printf 'text\n%.0s' 1 2 3 4; } >strays
run -top strays
expect_error '4 of its 7 lines'
sed G whole | sed 's/$/\r/' >doubled
expect_stacks 'main;load 7' doubled
expect_empty err

describe "a cut at any byte of a line leaves whole stacks, and a warning"
cat whole whole >both
size=$(wc -c <whole)
for length in $(seq $((size + 1)) $((2 * size - 3))); do
    head -c "$length" both >short
    case $(tail -c 1 short) in '' | ')') continue ;; esac
    expect_stacks 'main;load 7' short
    expect_text err 'cut off in line'
done
printf '%16s 12 1.000000: 7 cycles: 40 load (/bin/shop)\n%9s' shop '' >short
expect_stacks 'load 7' short
expect_text err 'cut off in line 2'
printf '%s' "$(cat both)" >unended
expect_stacks 'main;load 14' unended
expect_empty err

describe "lost samples"
printf 'Warning:\nProcessed 3033 events and lost 22 chunks!\n\nCheck IO/CPU overload!\n\n' >loss
cat both loss >lossy
expect_stacks 'main;load 14' lossy
expect_match err 'samples are missing.* lost 22 chunks'
{ cat both && head -n 1 whole && printf '\t          401000 lo' && cat loss && echo 'ad (/srv/app)' &&
    tail -n 2 whole && cat whole; } >torn
expect_stacks 'main;load 21' torn
expect_match err 'samples are missing.* lost 22 chunks'

describe "perf.data"
mkdir bin
printf 'PERFILE2\000' >'a b;.data'
PATH=$PWD/bin "$PPROFTUI" -top 'a b;.data' >out 2>err
status=$?
is_native && expect_error "perf is not installed" "perf script -i"
cat >bin/perf <<'END'
#!/bin/sh
[ "$1 $2 $3" = "script -i a b;.data" ] && echo "$5" >fields && cat loss >&2 && exec cat recorded
printf 'bad header\nmore\n' >&2
exit 3
END
chmod +x bin/perf
PATH=$PWD/bin:$PATH
expect_total 1500 'a b;.data'
expect_match err 'samples are missing.* lost 22 chunks'
expect_text fields +period,+ip,+sym
size=$(wc -c <recorded)
expect_total 1500 "-max_input=$size" 'a b;.data'
run -top "-max_input=$((size - 1))" 'a b;.data'
expect_error 'larger than the limit' -max_input
cp 'a b;.data' damaged
run -top damaged
expect_error "perf exited with status 3: bad header"
gzip damaged
run -top damaged.gz
expect_error uncompressed "perf script -i"

finish
