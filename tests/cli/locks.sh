#!/bin/sh
# Likely holders and cycles, in the dumps of tests/fixtures/hangs/main.go, with and without its source.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

hangs=$srcdir/tests/fixtures/hangs
cp "$hangs"/*.txt . || exit 99

# expect_locks CYCLES HOLDERS ARG...: the holders are functions of main, or "-", in the order of the mutexes.
expect_locks() {
    cycles=$1 holders=$2
    shift 2
    describe "locks $*"
    run -locks -format=json "$@"
    expect_status 0
    expect_text out "\"cycles\": $cycles,"
    found=$(sed -n 's/.*"holder": null.*/-/p; s/.*"holder": {[^}]*"function": "main\.\([^"]*\)".*/\1/p' out | xargs)
    check "the holders are '$found', not '$holders'" test "$found" = "$holders"
}

for source in -source_path=. -source_path="$hangs"; do
    expect_locks '[[19, 20, 18]]' 'firstThenSecond secondThenThird thirdThenFirst' "$source" ring.txt
    expect_locks '[[7, 8, 6]]' 'firstThenSecond secondThenThird thirdThenFirst' "$source" ring-asleep.txt
    expect_locks '[[20]]' '(*Store).Bump' "$source" twice.txt
    expect_locks '[[3, 4]]' '(*Config).Describe' "$source" reread.txt
    expect_locks '[[18, 5]]' '(*Config).Describe' "$source" reread-go1.19-sigquit.txt
    expect_match out '"address": "0x[0-9a-f]*1c0", "waiters": 4,'
    expect_locks '[[20, 19]]' 'transfer transfer' "$source" transfers.txt
    expect_locks '[]' '(*Config).Reload' "$source" writer.txt
    expect_text out '"waiters": 3,'
    expect_locks '[]' '(*Store).Flush' "$source" channel.txt
    expect_text out '"state": "chan receive"'
    expect_locks '[]' '(*Store).Hog' "$source" released.txt
    expect_locks '[]' '-' "$source" leak.txt
    expect_locks '[]' '- transfer' "$source" chain.txt
    expect_locks '[]' '- -' "$source" turns.txt
done

expect_locks '[]' '- -' closures.txt
expect_locks '[[22, 21]]' 'main.func11 main.func12' -source_path="$hangs" closures.txt

# With the true holder gone, only the source shows that the others have unlocked, one of them in a callee.
awk -v RS= -v ORS='\n\n' '!/Hog/' released.txt >unheld.txt
expect_locks '[]' '-' -source_path="$hangs" unheld.txt

# A waiter that has been woken shows that its mutex is changing hands.
sed '/^goroutine 21 /s/sync.Mutex.Lock/runnable/' ring.txt >woken.txt
expect_locks '[]' '- secondThenThird thirdThenFirst' woken.txt

describe "source that does not fit is left out"
mkdir edited
{ echo; echo; cat "$hangs/main.go"; } >edited/main.go
cp "$hangs/go.mod" edited
run -locks ring.txt
keep without-source
expect_text out "judged from stacks"
run -locks -source_path=edited ring.txt
expect_output without-source

describe "text gives the evidence and the places"
run -locks -source_path="$hangs" twice.txt
expect_text out "1 likely deadlock, with 3 more goroutines stuck behind"
expect_text out "goroutine 20 waits for itself"
expect_text out "likely held by goroutine 20, which is past the Lock in line 60"
expect_text out "in main.(*Store).Bump  example.com/hangs/main.go:65"
expect_no_text out "judged from stacks"

describe "CSV and Markdown"
run -locks -format=csv channel.txt
expect_match out '^0x[0-9a-f]+,3,main.\(\*Store\).Get,,,6,main.\(\*Store\).Flush,example.com/hangs/main.go,72,'
run -locks -format=markdown channel.txt
expect_text out "- 3 goroutines waiting for 1 mutex; no cycle found"

# Filters choose the waiters, and make no rival of the holder vanish.
expect_locks '[]' '(*Store).Flush' -focus=Get channel.txt
expect_locks '[]' '- transfer' -tagignore=goroutine=18 chain.txt
expect_locks '[]' '' -ignore=Then ring.txt
expect_locks '[[18, 19, 20]]' 'firstThenSecond secondThenThird thirdThenFirst' -tagfocus=goroutine=21 ring.txt
expect_count out '"waiters": 0,' 2

# Two processes share ids and addresses, but no mutex.
awk -v RS= -v ORS='\n\n' '!/^goroutine 18 /' ring.txt >one.txt
awk -v RS= -v ORS='\n\n' '/^goroutine (1|18) /' ring.txt >other.txt
run -locks -format=json one.txt other.txt
expect_text out '"cycles": [],'
run -proto -output=both.pb.gz ring.txt ring.txt
expect_locks '[]' '- - -' both.pb.gz
run -proto -output=saved.pb.gz transfers.txt
expect_locks '[[20, 19]]' 'transfer transfer' saved.pb.gz
cat ring.txt channel.txt >both.log
expect_locks '[]' '(*Store).Flush' both.log

describe "ids and addresses are labels"
run -traces -tagfocus=goroutine=20 twice.txt
expect_count out '^ +1 ' 1
expect_text out 'Bump'
expect_no_text out 'argument'
run -top -tagfocus="$(sed -n '/lockSlow/{s/.*(\(0x.*\))$/mutex=\1/p;q;}' twice.txt)" twice.txt
expect_text out 'accounting for 4,'

# crowd FIRST LAST: equal goroutines with these ids.
crowd() {
    for id in $(seq "$1" "$2"); do
        printf 'goroutine %d [sleep]:\nmain.nap()\n\tmain.go:5 +0x1d\ncreated by main.main\n\tmain.go:9 +0x2a\n\n' "$id"
    done
}

describe "many ids are one row of tags"
crowd 2 31 >before.txt
run -tags before.txt
expect_match out '30 .*: \(any id\)'
run -tags -tagshow=goroutine before.txt
expect_count out ' 1 \(' 30
run -locks before.txt
expect_text out "No goroutine waits for a mutex"

describe "equal goroutines cancel, whatever their ids"
crowd 100 134 >after.txt
run -top -base=before.txt after.txt
expect_text out 'accounting for 5, 100% of 5 total'

describe "what is no dump says what to fetch"
printf 'goroutine profile: total 1\n1 @ 0x11\n#\t0x10\tmain.nap+0x1\tmain.go:5\n\n' >counts.txt
run -locks counts.txt
expect_error 'only counts goroutines' 'goroutine?debug=2'
run -locks cpu-before.pb.gz
expect_error 'needs a goroutine dump'

finish
