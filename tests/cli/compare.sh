#!/bin/sh
# Comparing from the command line and the prompt: sides, runs, the gate and the formats for scripts.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

old=cpu-before.pb.gz
new=cpu-after.pb.gz
number='-?[0-9][0-9.e+]*'
mkdir old new notes
for i in 1 2 3; do
    cp $old old/run-$i.pb.gz
    cp $new new/run-$i.pb.gz
done

describe "compare and why"
run -compare -nodecount=20 -diff_base=$old $new
keep forward
expect_match out "^Base: .* from $old\$"
expect_match out "^New: .* from $new\$"
expect_match out '^Scale: robust.*auto: '
expect_text out 'more runs are needed'
run -compare -diff_base=$old $new
expect_match out ' down +main\.redact$'
run -why -diff_base=$old $new
expect_match out '^ +-[0-9.]+s +-[0-9]+% +main\.redact$'
expect_match out '^ +path +runtime\.main > .* > main\.redact$'
run -compare $new
expect_error 'nothing to compare with'

describe "why finds a leak"
run -why -diff_base=heap-before.pb.gz heap-after.pb.gz
expect_match out '^ +\+[0-9.]+MB +new +main\.\(\*indexer\)\.remember$'
expect_match out '\+[0-9]+ objects'
expect_text out 'Scale: raw'

describe "other ways to the same two sides"
run -compare -nodecount=20 $old $new
expect_output forward
run_script 'swap\ncompare\n' -diff_base=$new $old
expect_output forward
run_script "diff_base=$old\ncompare\n" $new
expect_output forward
run_script "diff_base=$old\ncompare\n" -diff_base=$new $new
expect_output forward

describe "a base takes no sample type away for good"
printf 'main;work 3\n' >x.folded
run_script 'top\n' cpu-before.pb.gz
mv out alone
for commands in 'diff_base=' 'reload\nbase=' 'pin\ndiff_base='; do
    run_script "diff_base=x.folded\n$commands\nsample_index=cpu\ntop\n" cpu-before.pb.gz
    check "cpu is lost after $commands" cmp -s alone out
done
run_script 'diff_base=\ntop\n' -diff_base=x.folded cpu-before.pb.gz
check "cpu is lost to -diff_base" cmp -s alone out

describe "a base that replaces a file's own does so after a reload too"
run -proto -output=saved.pb.gz -diff_base=cpu-before.pb.gz cpu-after.pb.gz
run_script 'diff_base=cpu-before.pb.gz\ntop\n' saved.pb.gz
mv out replaced
run_script 'diff_base=cpu-before.pb.gz\nreload\ntop\n' saved.pb.gz
check "the file's own base is back" cmp -s replaced out

describe "diff_base at the prompt"
run_script "diff_base=$old\ndiff_base+=old/run-1.pb.gz\ncompare\n" $new
expect_match out "^Base: 2 runs, .* from $old old/run-1.pb.gz\$"
run_script 'diff_base=\ncompare\n' -diff_base=$old $new
expect_text err 'nothing to compare with'
for bad in absent.pb heap-before.pb.gz; do
    run_script "diff_base=$bad\ncompare\n" -diff_base=$old $new
    expect_text err $bad
    check "the failure changed the comparison" cmp -s forward out
done

describe "runs"
run -compare -diff_base=old/run-1.pb.gz -diff_base=old/run-2.pb.gz -diff_base=old/run-3.pb.gz new/*
keep runs
expect_count out '^(Base|New): 3 runs' 2
expect_no_text out 'more runs are needed'
run -compare '-diff_base=old/*.gz' 'new/run-?.pb.gz'
expect_output runs
expect_empty err
echo 'These were recorded on a Friday.' | tee notes/README >old/README
run -compare -diff_base=old new/
expect_output runs
expect_text err 'old/README: skipped'
run -compare -diff_base=notes new
expect_error 'no file in the folder is a profile'
run -compare '-diff_base=absent-*' new
expect_error 'absent-*'

describe "an unquoted glob"
run -compare -diff_base old/*.gz new/*.gz
expect_status 0
expect_text err '2 files on the new side look like runs of the base'
run -compare -diff_base old/*.gz
expect_empty err

describe "fail_above"
run -compare -fail_above=2% -diff_base=old new
expect_status 3
expect_match err 'fail_above: .* rose by'
expect_text out 'main.redact'
run -why -fail_above=2% $old $new
expect_status 3
run -compare -fail_above=500% -diff_base=old new
expect_status 0
run -compare -fail_above=0% -diff_base=new new
expect_status 0
run -compare -fail_above=2% -diff_base=heap-before.pb.gz heap-after.pb.gz
expect_status 0
expect_text err 'cannot trip'
run -compare -fail_above=lots -diff_base=old new
expect_status 2

describe "the gate blames what why blames, and not its caller"
printf 'main;caller;%s\n' 'callee 1000' 'second 1000' 'other 1000' >calm.folded
printf 'main;caller;%s\n' 'callee 2000' 'second 1600' 'other 1000' >risen.folded
echo 'main;rest 3000' >>calm.folded
echo 'main;rest 2000' >>risen.folded
mkdir calm risen
for i in 1 2 3; do
    cp calm.folded calm/$i
    cp risen.folded risen/$i
done
run -why -scale=raw -fail_above=2% -diff_base=calm risen
expect_status 3
expect_match out '^ +\+1000 .* callee$'
expect_text err 'fail_above: callee rose by 1000,'
run -why -scale=raw -fail_above=20% -diff_base=calm risen
expect_status 3
expect_match err 'fail_above: several causes rose by 1600, .*; the largest cause is callee'

describe "a rename passes the gate, and a slow-down of everything says so"
mkdir renamed slower
for i in 1 2 3; do
    sed 's/callee/helper/' calm.folded >renamed/$i
    awk '{ print $1, $2 * 2 }' calm.folded >slower/$i
done
run -why -fail_above=2% -diff_base=calm renamed
expect_status 0
expect_text out 'Renamed: callee to helper'
run -why -fail_above=2% -diff_base=calm slower
expect_status 3
expect_text err 'the total rose by 6000, which is 100% of the base total; no function stands out'

describe "JSON"
run -top -format=json $old
expect_text out '"sample_type": "cpu"'
expect_text out '"unit": "nanoseconds"'
expect_match out '"total": [0-9]+,'
expect_match out '\{"name": "main.redact", "flat": [0-9]+, .*"cum": [0-9]+'
total=$(sed -n 's/.*"total": //p' out)
run -tags -format=json $old
expect_text out '{"key": "tenant", '
run -compare -format=json -diff_base=old new
expect_text out "\"base_total\": $total"
expect_match out "\"scale_factor\": $number,"
expect_match out "\"name\": \"main.redact\", \"base_flat\": $number, \"new_flat\": $number, \
\"base_cum\": $number, \"new_cum\": $number, .*\"verdict\": \"down\""
run -compare -format=json -nodecount=4 -diff_base=old new
expect_count out '"name"' 4
run -why -format=json -diff_base=old new
expect_text out '"causes": ['
expect_match out '"name": "main.redact", "change": -[0-9].*"path": \["runtime.main", .*"main.redact"\]'
run -why -format=json -diff_base=new new
expect_text out '"causes": []'

describe "CSV and Markdown"
for report in top compare why; do
    run -$report -format=csv -diff_base=old new
    expect_count out '^name,' 1
    expect_match out "^main\.redact,$number,"
    run -$report -format=markdown -diff_base=old new
    expect_match out '^\| --- \| ---: '
    expect_match out '^\| main\.redact \| '
done
run -tags -format=csv $old
expect_match out "^tenant,[^,]+,$number"
run -tags -format=markdown $old
expect_match out '^\| tenant \| '
run -traces -format=json $old
expect_status 2
expect_text err 'no other format'

describe "work that only moved into a new closure is no cause"
run -why -alloc_space -diff_base=heap-before.pb.gz heap-after.pb.gz
expect_match out '  main\.\(\*indexer\)\.remember$'
expect_count out 'new  main.*ingest\.func1$' 0

describe "the gate judges functions at any granularity, and fails on a filter that keeps nothing"
run -lines -fail_above=25% -diff_base=cpu-before.pb.gz cpu-after.pb.gz
expect_status 0
run -focus=absent -fail_above=2% -diff_base=cpu-before.pb.gz cpu-after.pb.gz
expect_status 1

describe "outline shows both sides"
run -outline -diff_base=cpu-before.pb.gz cpu-after.pb.gz
expect_match out '^ +1\.06s +0\.15s +-0\.91s  down +main\.redact$'

finish
