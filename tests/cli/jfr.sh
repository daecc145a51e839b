#!/bin/sh
# Real JFR recordings, against the stacks that the JDK's reader finds. fixtures/jfr/record makes both.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
fixtures=$srcdir/tests/fixtures/jfr

# stacks TYPE NAME...: the expected lines, added up.
stacks() {
    type=$1
    shift
    for name; do
        gzip -dc "$fixtures/$name.stacks.gz"
    done | awk -v type="$type" '$1 == type && NF == 3 { sums[$2] += $3 }
        END { for (stack in sums) printf "%s %.0f\n", stack, sums[stack] }' | sort
}

# expect_stacks TYPE NAME...
expect_stacks() {
    expect_status 0
    stacks "$@" >expected
    grep -v '^<no stack>' out | sort >found
    check "nothing is expected" test -s expected
    check "the stacks differ" diff expected found
}

cp "$fixtures"/*.jfr.gz .
gzip -dc jdk8.jfr.gz >8.jfr
gzip -dc jdk25.jfr.gz >25.jfr
cat 8.jfr 25.jfr >joined.jfr

for type in samples alloc_space delay park; do
    for name in jdk8 jdk25; do
        describe "$type of $name"
        run -folded -sample_index="$type" "$name.jfr.gz"
        expect_stacks "$type" "$name"
    done
    describe "$type of two files, and of the two joined"
    run -folded -sample_index="$type" 8.jfr 25.jfr
    expect_stacks "$type" jdk8 jdk25
    run -folded -sample_index="$type" joined.jfr
    expect_stacks "$type" jdk8 jdk25
done

describe 'the time between joined recordings is not taken for idle'
run -timeline joined.jfr
expect_text out 'Nothing was captured where'

describe 'samples of CPU time are kept apart'
run -folded -sample_index=cpu 25.jfr
expect_stacks cpu jdk25

describe 'a pipe, and the default type'
gzip -dc jdk25.jfr.gz | "$PPROFTUI" -folded - >out 2>err
status=$?
expect_stacks samples jdk25
expect_match err '[0-9]+ of [0-9]+ stacks are truncated'

describe 'a folder'
mkdir chunks
cp 25.jfr jdk25.jfr.gz chunks
run -folded chunks
expect_stacks samples jdk25 jdk25

describe 'labels'
run -tags -sample_index=alloc_space 25.jfr
expect_text out 'java.lang.String[][]'
expect_text out 'till-1'
run -tags -sample_index=park 25.jfr
expect_text out 'java.lang.Object'
expect_no_text out 'java.lang.String[][]'

describe 'a comparison says when the rates differ'
run -why -scale=raw -diff_base=8.jfr 25.jfr
expect_no_text out 'rates differ'
LC_ALL=C sed 's/10 ms/20 ms/g' 8.jfr >slow.jfr
run -why -scale=raw -diff_base=slow.jfr 8.jfr
expect_text out 'the sampling rates differ'

describe 'a mean is that of its own events'
run -top -mean -unit=ms -sample_index=park -focus=prüfen 25.jfr
expect_match out '^ *(1[5-9]|[2-9][0-9])[.0-9]*ms .*Unsafe.park'

describe 'a cut file opens up to its last flush'
head -c $(($(wc -c <25.jfr) - 500)) 25.jfr >cut.jfr
run -top cut.jfr
expect_status 0
expect_text err 'the recording is cut off'
expect_no_text err 'missing'
expect_text out 'com.acme.Shop.hash'
head -c $(($(wc -c <jdk25.jfr.gz) - 200)) jdk25.jfr.gz >cut.jfr.gz
run -top cut.jfr.gz
expect_status 0
expect_text err 'the recording is cut off'
head -c $(($(wc -c <8.jfr) - 500)) 8.jfr >cut.jfr
run -top cut.jfr
expect_error 'cut off'

describe 'mine'
run -top -mine 25.jfr
expect_text out 'com.acme.Shop.match'
expect_no_text out 'java.util'

describe 'findings'
run -findings 25.jfr
expect_text out 'com.acme.Shop.match compiles regular expressions'

describe 'the source is found in a source set, a module, or another language'
# shellcheck disable=SC2016 # a name, not a variable
till='Shop\$Till.run'
run -list "$till" -source_path="$fixtures" 25.jfr
expect_match out '^ +\. +[0-9]+ +40: +match\(\);'
mkdir -p 'a{b}/shop/core/src/main/kotlin/com/acme' 'a{b}/other'
cp "$fixtures/src/main/java/com/acme/Shop.java" 'a{b}/shop/core/src/main/kotlin/com/acme/Shop.kt'
run -list "$till" -source_path='a{b}/shop' 25.jfr
expect_text out 'match();'

describe 'a neighbour is searched only within one build'
run -list "$till" -source_path='a{b}/other' 25.jfr
expect_no_text out 'match();'
echo >'a{b}/settings.gradle'
run -list "$till" -source_path='a{b}/other' 25.jfr
expect_text out 'match();'

finish
