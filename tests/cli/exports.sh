#!/bin/sh
# proto, topproto, folded and callgrind, and where their output goes. The text of raw is in reference/cases.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# survives "OPTIONS AND SOURCES" [OPTION]...: the export has the same rows and labels, also under each OPTION.
survives() {
    describe "proto $*"
    # shellcheck disable=SC2086 # a list of words
    run -proto -output=saved.pb.gz $1
    expect_status 0
    words=$1
    shift
    for report in -top -tags; do
        # shellcheck disable=SC2086
        run $report -addresses -trim=false -relative_percentages "$@" $words
        expect_status 0
        grep -vE '^Active filters|^   ([a-z_]+=|mine$)' out >expected
        run $report -addresses -trim=false "$@" saved.pb.gz
        expect_output expected
    done
}

survives cpu-before.pb.gz
survives cpu-before.pb.gz -sample_index=samples
survives 'heap-before.pb.gz heap-after.pb.gz' -alloc_objects
survives '-focus=ingest -ignore=archive -hide=strings.Split$ cpu-before.pb.gz'
survives '-show_from=parse -prune_from=mallocgc cpu-before.pb.gz'
survives '-tagfocus=acme -noinlines cpu-before.pb.gz'
survives '-tagroot=tenant -taghide=tenant cpu-before.pb.gz'
survives '-mine cpu-before.pb.gz'
survives '-diff_base=cpu-before.pb.gz cpu-after.pb.gz'
survives '-base=heap-before.pb.gz heap-after.pb.gz' -alloc_space

describe 'proto keeps every record'
run -raw -add_comment=hello heap-after.pb.gz
keep whole
run -proto -add_comment=hello -output=saved.pb.gz heap-after.pb.gz
check 'not gzip' gzip -t saved.pb.gz
run -raw saved.pb.gz
expect_output whole
expect_text out 'Comment: hello'

describe 'only a diff marks its base, whatever labels are hidden'
run -raw -tagshow=tenant -diff_base=cpu-before.pb.gz cpu-after.pb.gz
expect_text out 'pprof::base:[true]'
expect_match out '^ +-1 +-10000000: '
run -raw -base=cpu-before.pb.gz cpu-after.pb.gz
expect_no_text out 'pprof::base'

describe 'divide_by and normalize'
printf 'main;a 10\nmain;b 30\n' >old.txt
printf 'main;a 40\nmain;b 40\n' >new.txt
run -proto -output=saved.pb.gz -divide_by=2 -normalize -diff_base=old.txt new.txt
run -folded saved.pb.gz
printf 'main;a 5 10\nmain;b 15 10\n' >expected
expect_output expected
run -folded -divide_by=2 -normalize -diff_base=old.txt new.txt
expect_output expected
run -folded -base=old.txt new.txt
printf 'main;a 30\nmain;b 10\n' >expected
expect_output expected

describe 'fractional counts'
printf 'main;a 0.25\nmain;b 1.07\n' >fractions.txt
run -folded fractions.txt
expect_output fractions.txt
for report in -proto -topproto -raw -callgrind; do
    run $report fractions.txt
    expect_error 'divide_by=0.01 '
done
run -proto -divide_by=0.01 -output=saved.pb.gz fractions.txt
run -folded saved.pb.gz
printf 'main;a 25\nmain;b 107\n' >expected
expect_output expected

describe 'folded'
run -folded cpu-before.pb.gz
keep stacks.txt
run -folded stacks.txt
expect_output stacks.txt
check 'the counts miss the total' test "$(awk '{ sum += $NF / 1e6 } END { print sum }' stacks.txt)" = 5230
printf 'main;Sort[struct { a int; b int }] 3\n' >generic.txt
run -folded generic.txt
expect_text out 'main;Sort[struct { a int: b int }] 3'

describe 'topproto'
run -topproto -nodecount=2 -output=saved.pb.gz cpu-after.pb.gz
run -raw saved.pb.gz
expect_text out 'cum/ms flat/ms'
expect_match out '^ +1050 +830: 1 $'
expect_count out '^ +[0-9]+ +[0-9]+: ' 2

describe 'callgrind'
run -callgrind -unit=ms cpu-after.pb.gz
keep calls
expect_text calls 'events: cpu(ms)'
if command -v callgrind_annotate >/dev/null; then
    callgrind_annotate --auto=no calls >out
    expect_match out '^3,830 .*PROGRAM TOTALS'
    expect_match out '^ *830 .*findMatch'
    callgrind_annotate --auto=no --inclusive=yes calls >out
    expect_match out '^1,650 .*compressor..deflate'
fi

describe 'a failed export leaves the old file'
echo old >kept
run -proto -output=kept fractions.txt
expect_status 1
(trap '' XFSZ && ulimit -f 2 && exec "$PPROFTUI" -proto -output=kept cpu-before.pb.gz) >out 2>err
status=$?
expect_error 'kept: File too large'
check 'the file changed' test "$(cat kept*)" = old
run -proto -output=/dev/full cpu-before.pb.gz
expect_error 'No space left'

if command -v script >/dev/null; then
    describe 'binary data stays off a terminal'
    echo old >profile001.pb.gz
    script -qec "'$PPROFTUI' -proto cpu-after.pb.gz" /dev/null </dev/null >out
    expect_text out 'wrote profile002.pb.gz'
    expect_text profile001.pb.gz old
    check 'not gzip' gzip -t profile002.pb.gz
    script -qec "'$PPROFTUI' -proto -output=/dev/tty cpu-after.pb.gz" /dev/null </dev/null >out
    expect_text out '/dev/tty is a terminal'
fi

describe "a NUL in a name is spelled out in text, and kept in an export"
printf '\012\002\010\001\022\004\010\001\020\001\042\006\010\001\042\002\010\001\052\004\010\001\020\002' >nul.pb
printf '\062\000\062\001n\062\003a\000b' >>nul.pb
run -top nul.pb
expect_text out 'a\x00b'
run -proto -output=nul.pb.gz nul.pb
gzip -dc nul.pb.gz | tr '\000' @ >bytes
expect_text bytes a@b

finish
