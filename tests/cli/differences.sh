#!/bin/sh
# Where pproftui departs from go tool pprof on purpose.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"

cpu='cpu-before.pb.gz'
sources='source_path=demo\ntrim_path=example.com/demo\n'
ln -s "$data/demo" demo

# Values are powers of two, so a sum tells which stacks were kept.
craft calls.pb "$(names get put read write)" \
    "$(sample 1 3 1)" "$(sample 2 4 1)" "$(sample 4 3 2)" "$(sample 8 4 2)"

describe 'top -flat sorts by flat'
run_script 'top 5\n' $cpu
keep flat
run_script 'sort=cum\ntop 5 -flat\n' $cpu
expect_output flat

describe 'an exact function name is literal text'
run_script "${sources}list indexer..build\n" $cpu
keep build
run_script "${sources}list main.(*indexer).build\n" $cpu
expect_output build

describe 'an invalid pattern is literal text, matched anywhere in a name'
run_script "${sources}list (*indexer).build\n" $cpu
expect_output build
run -top '-focus=(*indexer).build' $cpu
expect_status 0
expect_text out 'index.(*Segment).Add'
expect_no_text out 'main.(*indexer).archive'

describe 'an exact name is literal even if it is a valid pattern'
run_script 'peek example.com/demo/index.mergeSort[go.shape.string]\n' $cpu
expect_status 0
expect_match out '% +\| example.com/demo/index.mergeSort\[go.shape.string\]$'

describe 'quotes keep spaces'
craft spaces.pb "$(names 'operator new' operator new)" "$(sample 1 1)" "$(sample 2 2)" "$(sample 4 3)"
run_script 'top "operator new"\n' spaces.pb
expect_text out 'accounting for 1,'

describe '-files has one row per file'
run -top -files -nodefraction=0 $cpu
expect_count out ' example.com/demo/main.go' 1
expect_count out ' example.com/demo/index/index.go' 1

describe 'the list header counts a recursive call once'
run -top -unit=ms -show=mergeSort $cpu
cum=$(awk '/%.*mergeSort/ { print $4 }' out)
run_script "${sources}unit=ms\nlist mergeSort\n" $cpu
expect_match out " $cum \\(flat, cum\\)"

describe 'a bare sort or granularity selects it'
run_script 'top 5\n' -cum -lines $cpu
keep cum-lines
run_script 'cum\nlines\ntop 5\n' $cpu
expect_output cum-lines

describe 'a colon before a command is ignored'
run_script 'focus=regexp\ntop 5\n' $cpu
keep focused
run_script 'focus=regexp\n:top 5\n' $cpu
expect_output focused

describe 'ignore+= adds'
run_script 'ignore=get\nignore+=read\ntop\n' calls.pb
expect_text out 'accounting for 8,'

describe 'hide+= adds'
run_script 'hide=read\nhide+=write\ntop\n' calls.pb
expect_match out '^ +3 .* get$'
expect_match out '^ +12 .* put$'

describe 'focus+= narrows'
run_script 'focus=put\nfocus+=read\ntop\n' calls.pb
expect_text out 'accounting for 4,'

describe 'an input without a time leaves the earliest time'
craft early.pb "$(names get)" "$(sample 1 1)" "$(number 9 1000000000000000000)"
craft late.pb "$(names get)" "$(sample 1 1)" "$(number 9 1100000000000000000)"
run -top early.pb calls.pb late.pb
expect_text out 'Time: 2001-09-09 01:46:40 UTC'

describe 'flags may stand anywhere'
run -top -cum -nodecount=5 $cpu cpu-after.pb.gz
keep merged
run $cpu -top -nodecount 5 cpu-after.pb.gz -cum
expect_output merged

describe 'every -diff_base is part of the base'
craft first.pb "$(names first)" "$(sample 10 1)"
craft second.pb "$(names second)" "$(sample 10 1)"
run -top -diff_base=first.pb -diff_base=second.pb calls.pb calls.pb
expect_match out '^ +-10 .* first$'
expect_match out '^ +-10 .* second$'

describe 'one missing input of several is an error'
run -top $cpu missing.pb.gz
expect_error missing.pb.gz 'No such file'

# Each sample scales from 1 to 1.5, so rounding them one by one would give 8.
describe '-normalize scales exactly'
craft ones.pb "$(names work a b c d)" \
    "$(sample 1 1 2)" "$(sample 1 1 3)" "$(sample 1 1 4)" "$(sample 1 1 5)"
craft six.pb "$(names old)" "$(sample 6 1)"
run -top -normalize -diff_base=six.pb ones.pb
expect_match out '^ +6 .* work$'
expect_match out '^ +-6 .* old$'

describe 'a script goes on after a failed command, then fails'
run_script 'frobnicate\ntop 5\n' $cpu
expect_status 1
check 'the report is missing' cmp flat out

describe 'control bytes and invalid UTF-8 are escaped, and a tab is not'
craft hostile.pb "$(names 'red\0033[31mtext' 'bad\0377byte' 'tab\tstop' 'caf\0303\0251')" "$(sample 1 1 2 3 4)"
for report in -top -tree -traces; do
    run $report hostile.pb
    expect_no_text out "$(printf '\033')"
    expect_no_text out "$(printf '\377')"
    expect_match out 'red.+31mtext'
    expect_match out 'bad.+byte'
    expect_text out "$(printf 'tab\tstop')"
    expect_text out "$(printf 'caf\303\251')"
done

# expect_repaired FILE: it opens with one warning, and "work" keeps its 5 events.
expect_repaired() {
    run -top -symbolize=none "$1"
    expect_status 0
    expect_match out '^ +5 .* work$'
    expect_count err '' 1
    expect_text err "$1"
}

describe 'a function id of 0 is accepted'
craft zero.pb "$(names)" "$(string_table work)" "$(message 5 "$(number 2 3)")" \
    "$(message 4 "$(number 1 1)$(message 4 "$(number 2 7)")")" "$(sample 5 1)"
expect_repaired zero.pb

describe 'a dangling reference is accepted'
craft dangling.pb "$(names work)" "$(message 4 "$(number 1 2)$(message 4 "$(number 1 99)")")" \
    "$(sample 5 1 2)" "$(sample 1 2)"
expect_repaired dangling.pb

describe 'a first string that is not empty is accepted'
craft strings.pb "$(string_table first events count work)" "$(message 1 "$(number 1 1)$(number 2 2)")" \
    "$(message 5 "$(number 1 1)$(number 2 3)")" "$(message 4 "$(number 1 1)$(message 4 "$(number 1 1)")")" \
    "$(sample 5 1)"
expect_repaired strings.pb

describe "prune_from takes the exact name of a Go method"
run -top -prune_from='^main\.\(\*indexer\)\.ingest$' cpu-before.pb.gz
expect_match out '^ +4\.96s .* main\.\(\*indexer\)\.ingest$'

describe "a pipe at the prompt is no filter"
run_script 'top | head' cpu-before.pb.gz
expect_status 1
expect_text err 'no pipes'

finish
