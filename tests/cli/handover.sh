#!/bin/sh
# report and cmdline. tests/screen/test_handover.c has the round trips through the views.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
unset PPROF_TMPDIR

# reopen ARG...: runs the command that the last run printed.
reopen() {
    line=$(sed -n 's/^pproftui //p' out)
    eval "run $line \"\$@\""
}

printf '%s\n' 'main;load;parse;lex 60' 'main;load;parse 10' 'main;check;parse;lex 20' 'main;idle 10' >old.folded
sed 's/check;parse;lex 20/check;parse;lex 920/' old.folded >new.folded

describe 'a function'
run -report=parse old.folded
expect_status 0
expect_match out '^## .parse.: 90.00% of '
expect_text out 'With what it calls: 90 (90.00%)'
expect_text out 'By itself: 10 (10.00%)'
check 'not the heaviest path' test "$(sed -n '/^...text$/,/^...$/p' out | tr -d '`' | tr -s ' \n' ' ')" = \
    'text main load > 70 parse 60 lex '
expect_match out '^pproftui -view=calls -select=parse old.folded$'

describe 'with a base, the path is the one that changed'
run -report=parse -scale=raw -diff_base=old.folded new.folded
expect_text out 'With what it calls: 90 to 990 (+900, '
expect_match out '^ +check$'
expect_match out '^> +\+900  parse$'

describe 'a file, filters, and the lines'
set -- -source_path="$data/demo" -trim_path=example.com/demo
run_script 'ignore=gcBg\nreport fetch >bug.md\n' "$@" cpu-before.pb.gz
expect_empty out
expect_match bug.md '^- Filters: .ignore=gcBg.$'
expect_match bug.md '^- Program: demo$'
expect_match bug.md ' 640ms +45 +fmt.Fprintf'
expect_no_text bug.md -output
run -report=fetch cpu-before.pb.gz
expect_text out 'which was not found'
expect_match out ' 640ms +45$'
mkdir other
seq 500 >other/main.go
run -report=fetch -source_path=other -trim_path=example.com/demo cpu-before.pb.gz
expect_text out 'is not the one that was profiled'
expect_match out ' 640ms +45$'

describe 'the first finding, with its own evidence'
run -report -diff_base=cpu-before.pb.gz cpu-after.pb.gz
expect_text out '- Finding: regression'
expect_text out ' -view=why '

describe 'with no finding, the heaviest function'
printf '%s\n' 'main;a 7000' 'main;b 3000' >plain.folded
run -report plain.folded
expect_match out '^## .a.: 70.00% of '

describe 'names stay text'
# shellcheck disable=SC2016 # they are names
printf 'main;```<b>$(touch pwned)'"'"'\033[31m;``` 5\n' >odd.folded
run -report=pwned odd.folded
expect_status 0
check 'an escape got through' not grep -q "$(printf '\033')" out
# shellcheck disable=SC2016
expect_match out '^## ```` ```<b>.* ````: '
expect_match out '^````text$'
if command -v bash >/dev/null; then
    cp out first.md
    bash -c "pproftui() { \"\$PPROFTUI\" -report \"\$@\"; }; $(grep '^pproftui ' first.md)" >out 2>err
    status=$?
    expect_output first.md
    check 'a name was run' test ! -e pwned
fi

describe 'a pipe is saved, byte for byte, and only when asked'
gzip <old.folded >old.gz
"$PPROFTUI" -top - <old.gz >top.txt
check 'saved unasked' test ! -e "$HOME/pprof"
"$PPROFTUI" -report=parse - <"$srcdir/tests/fixtures/go-waits.txt" >out 2>err
check 'saved for a report that failed' test ! -e "$HOME/pprof"
"$PPROFTUI" -report - <"$srcdir/tests/fixtures/go-waits.txt" >out 2>err
check 'the copy differs' cmp "$(sed -n 's/^pproftui: saved //p' err)" "$srcdir/tests/fixtures/go-waits.txt"
"$PPROFTUI" -report=parse - <old.gz >out 2>err
expect_text out 'Profile: standard input'
reopen -top
expect_output top.txt
PPROF_TMPDIR=/dev/null/none "$PPROFTUI" -report=parse - <old.gz >out 2>err
expect_text out 'The capture is in no file: cannot save'

describe 'a pinned base'
run_script 'pin\ncmdline\ncmdline\n' old.folded
expect_count err 'saved ' 1
sed -i 1d out
cp new.folded old.folded
reopen -compare -scale=raw
expect_match out '\+900 .* check$'

describe '-output is checked before a recording'
set -- -record_base='touch ran; cp plain.folded {}' -record_new='cp plain.folded {}' -runs=1
for path in missing/why.txt other; do
    run "$@" -output=$path
    expect_error "$path"
done
check 'it recorded' test ! -e ran
run "$@" -record_dir=kept -output=kept/why.txt
expect_status 0
expect_text kept/why.txt Why:

finish
