#!/bin/sh
# Folded stacks, perf script output and perf.data.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# expect_total N ARG...
expect_total() {
    total=$1
    shift
    run -top -format=json "$@"
    expect_text out "\"total\": $total,"
}

describe "folded names"
cat >plain <<'END'
# interval: 100
main (app.py:3);work (app.py:9) 5
main;Map[go.shape.struct { a int; b int }] 3
main;copy([B)V;read_[k] 2
main;worker 7 1
#2 pool;run 4
END
expect_total 15 plain
expect_text out '"#2 pool"'
expect_text out '"work (app.py:9)"'
expect_text out '"Map[go.shape.struct { a int; b int }]"'
expect_text out '"read_[k]"'
expect_text out '"worker 7"'

describe "folded, as Windows saves it"
printf '\357\273\277a;b 1\r\n\r\na;c 2' >windows
expect_total 3 windows
printf '\377\376a\000;\000' >wide
run -top wide
expect_error "not a profile" UTF-16

describe "fractional counts"
printf 'a;b 0.1\na;c 1200.205\na 5e-1\n' >fractions
expect_total 1200.805 fractions
expect_total 1215.805 plain fractions
expect_total 1215.805 fractions plain
run -top fractions
expect_text out "of 1200.805 total"
run -compare -diff_base plain fractions
expect_text out "New: 1200.805,"
expect_text out "no sample counts lie behind"

describe "two columns"
printf 'a;b 100 300\na;c 50 0\n' >differential
run -compare differential
expect_text out "Base: 150,"
expect_text out "New: 300,"
printf 'a;worker 1 30\na;worker 2 40\n' >numbered
expect_total 70 numbered
expect_text err "read as part of a name"

describe "a malformed folded line"
printf 'a;b 1\n\na;c\na;d 2\n' >bad
run -top bad
expect_text out 'of 3 total'
expect_text err 'skipped 1 line that cannot be read, line 3: no count'
{
    yes 'a;b 1' | head -n 20000
    yes 'a;c' | head -n 30000
} >bad
run -top bad
expect_error '30000 of its 50000 lines cannot be read; the first is line 20001'
printf 'a;b 1\ra;c 2\r' >bad
run -top bad
expect_error "line 1" "carriage return"

describe "stacks of one frame may be any list"
printf 'apples 3\npears 4\n' >flat
expect_total 7 flat
expect_text err "may be no profile"
echo 'fruit;plums 1' >>flat
expect_total 8 flat
expect_empty err

describe "text that is no profile"
for text in 'It failed; see page 12' '# TYPE up gauge\nup 1' '{\n"a": 1\n}' 'error code: 502'; do
    case $text in '{'*) built_with JANSSON || continue ;; esac
    printf '%b\n' "$text" >other
    run -top other
    expect_error "not a profile"
done
expect_text err "perf script, folded stacks"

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
run -top bad
expect_error "line 10" "stray words"

describe "perf.data"
mkdir bin
printf 'PERFILE2\000' >'a b;.data'
PATH=$PWD/bin "$PPROFTUI" -top 'a b;.data' >out 2>err
status=$?
expect_error "perf is not installed" "perf script -i"
cat >bin/perf <<'END'
#!/bin/sh
[ "$1 $2 $3" = "script -i a b;.data" ] && exec cat recorded
printf 'bad header\nmore\n' >&2
exit 3
END
chmod +x bin/perf
PATH=$PWD/bin:$PATH
expect_total 1500 'a b;.data'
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
