#!/bin/sh
# Folded stacks.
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
    case $text in '{'*) built_with YAJL || continue ;; esac
    printf '%b\n' "$text" >other
    run -top other
    expect_error "not a profile"
done
expect_text err "perf script, folded stacks"

finish
