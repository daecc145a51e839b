#!/bin/sh
# -findings on real captures, in each format. tests/unit/test_findings.c and test_waste.c have the rules.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp -R "$srcdir/tests/fixtures/fleet" fleet
chmod -R u+w fleet

# follow ARG...: runs the command of the first finding.
follow() {
    run -findings "$@"
    sed -n 's/^ *(pprof) //p' out | head -n 1 >script
    "$PPROFTUI" "$@" <script >out 2>err
    status=$?
    expect_status 0
}

describe "the sample's two faults come first"
run -findings search.pb.gz
expect_status 0
expect_empty err
expect_match out '^ 1 +10\.2%  main\.highlight compiles .*search\.go:38$'
expect_match out '^ 2 +9\.7%  main\.respond makes .*gzip.*search\.go:53$'
follow -source_path="$data/demo" -trim_path=example.com/demo search.pb.gz
expect_match out '38:.*regexp.MustCompile'

describe "for scripts"
run -findings -format=json search.pb.gz
expect_match out '"kind": "waste", "name": "main.highlight", "share": 0.102[0-9]*, .*"file": "example.com/demo/search.go", "line": 38,'
run -findings -format=csv -nodecount=1 search.pb.gz
expect_count out '' 2
run -findings -format=markdown search.pb.gz
expect_match out '^\| waste .*main.respond'

describe "filters"
run -findings -ignore=highlight search.pb.gz
expect_no_text out main.highlight\ compiles
expect_text out 'main.respond makes'

describe "a healthy profile has none"
for file in cpu-before.pb.gz heap-before.pb.gz; do
    run -findings "$file"
    expect_status 0
    expect_text out 'Findings: none'
done
run -findings -format=json cpu-before.pb.gz
check "the list is not empty" test "$(tr -d ' \n' <out)" = '{"findings":[]}'

describe "an outlier"
run -findings -format=json fleet
expect_match out '"kind": "outlier", "name": "main.price", .*"input": "fleet/web-4.folded"'
expect_count out '"kind"' 1
follow fleet
expect_match out '\+[0-9]+ .* main.price$'

describe "a regression, in a type that is not on show"
run -findings -diff_base=heap-before.pb.gz -sample_index=alloc_objects heap-after.pb.gz
expect_text out 'remember costs'
run -findings -diff_base=cpu-before.pb.gz cpu-before.pb.gz
expect_text out 'Nothing costs clearly more'

describe "hangs"
hangs=$srcdir/tests/fixtures/hangs
run -findings -format=json "$hangs/ring.txt"
expect_match out '"kind": "deadlock", "name": "main.secondThenThird", "share": 0.875,.*"line": 36,'
expect_count out '"kind"' 1
follow "$hangs/ring.txt"
expect_text out '1 likely deadlock'
run -findings "$hangs/channel.txt"
expect_text out 'main.(*Store).Flush likely holds a mutex'
run -findings "$hangs/turns.txt"
expect_no_text out deadlock

describe "goroutines that leak, in snapshots a fifth of a second apart"
leak=$srcdir/tests/fixtures/goroutine-leak
run -findings -format=json "$leak"
expect_match out '"kind": "growth", "name": "main.quote.func1", .*"line": 154,'
expect_count out '"kind"' 1
run -findings "$leak/5.pb.gz"
expect_text out '750 wait there'

describe "a heap far below the process's memory"
run -findings "$srcdir/tests/fixtures/go-heap.txt"
expect_no_text out 'The heap shows'
sed 's/^# Sys = .*/# Sys = 2147483648/; s/^# HeapReleased = .*/# HeapReleased = 1073741824/' \
    "$srcdir/tests/fixtures/go-heap.txt" >held.txt
run -findings held.txt
expect_match out 'The heap shows [0-9.]+MB of the 1.00GB'

describe "samples that perf lost"
printf 'app 7 1.0: 1000 cpu-clock:\n\t4010 work (/bin/app)\n\t4020 main (/bin/app)\n\n' >whole.txt
run -findings whole.txt
expect_no_text out 'lost samples'
{ cat whole.txt && echo 'app 7 1.1: PERF_RECORD_LOST lost 40'; } >lossy.txt
run -findings lossy.txt
expect_text out 'The profiler lost samples'

describe "a type as a word of a command"
run_script 'top 1 sample_index=alloc_space\ntop 1\n' heap-before.pb.gz
expect_count out 'MB total' 2
check "the type did not pass" test "$(grep 'MB total' out | uniq | wc -l)" -eq 2
run_script 'top sample_index=nothing\n' heap-before.pb.gz
expect_text err inuse_space

finish
