#!/bin/sh
# Goroutine dumps as they are found: labelled, cut off, repeated, and inside logs.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

tab=$(printf '\t')
time=2026-01-01T10:00:00.000000001Z

# goroutine ID STATE FUNCTION
goroutine() {
    printf 'goroutine %s %s:\n%s(0x1, {0x2, 0x3})\n\t/srv/my shop/a.go:10 +0x1d\n' "$1" "$2" "$3"
    [ "$1" -le 1 ] || printf 'created by main.main in goroutine 1\n\t/srv/my shop/a.go:20 +0x2e\n'
}

# dump WRITER FUNCTION
dump() {
    goroutine "$1" '[running]' main.write && echo
    goroutine 1 '[select]' main.main && echo
    goroutine 7 '[sleep, 3 minutes]' "$2"
}

# expect_stacks FILE STACK...
expect_stacks() {
    run -folded "$1"
    shift
    printf '%s\n' "$@" | sort >expected
    sort -o out out
    expect_output expected
}

dump 40 main.tick >whole
cp whole log
run -traces -lines log
keep plain

expect_plain() {
    run -traces -lines log
    expect_output plain
}

describe 'labels after the state'
{
    goroutine 7 '[select, 4 minutes] {job: export, none: , state: mine}' main.export
    goroutine 8 '[select] {job: export, "a b": "x]: {y}, z"}' main.export
} >log
expect_stacks log 'main.export 2'
expect_empty err
for filter in state=^select$:2 job=^export$:2 label.state=mine:1 'a b=^x.:.{1}.y:1' waited=4:1; do
    run -folded "-tagfocus=${filter%:*}" log
    expect_text out "main.export ${filter##*:}"
done
run -folded -tagfocus=state=mine log
expect_no_text out main.export

# The first form is as Go 1.26 wrote it.
for form in '[select labels:{%s}]' '[select] {%s}'; do
    describe "punctuation and escapes in $form"
    # shellcheck disable=SC2059
    goroutine 7 "$(printf "$form" '"a\"b": "c,d", "k]: {": "v}]:", "\u00e9\U0001f600": "x\\", "z": " labels:{"')" \
        main.export >log
    run -tags log
    expect_empty err
    for text in ' a"b: Total' '): c,d' ' k]: {: Total' '): v}]:' ' é😀: Total' "): x\\" '):  labels:{' '): select'; do
        expect_text out "$text"
    done
done

for prefix in "$time " "[pod/shop-1/app] $time " 'shop-1  | ' "$(printf '\033[36mshop_1 |\033[0m ')" \
    "$time stderr F " 'Jan  1 10:00:00 box shop[12]: ' '[   12.345678] box shop[12]: ' \
    'Jan  1 10:00:00 box shop: ' 'shop-7d9f app ' 'E0101 10:00:00.1  12 log.go:31] '; do
    describe "behind '$prefix'"
    sed "s,^,$prefix," whole >prefixed
    for change in '' 's/ $//' "s/$tab/        /" "s/$tab/#011/" "s/$tab//" '4,9s/10:00:00/10:00:01/'; do
        sed "$change" prefixed >log
        expect_plain
        expect_empty err
    done
done

describe 'a prefix on the first line alone'
for prefix in '2026/01/01 10:00:00 stack: ' 'Jan 01 10:00:00 box shop[12]: '; do
    sed "1s,^,$prefix," whole >log
    expect_plain
    expect_empty err
done

describe 'a line that the runtime has split'
sed "s,^,$time stderr F ,; 2s,F main.wr,P main.wr\\
$time stdout F served\\
$time stderr F ," whole >log
expect_plain
expect_empty err

if built_with YAJL; then
    for form in '{"log":"&\\n","stream":"stderr"}' '{"__CURSOR":"s=1","_PID":"12","MESSAGE":"&"}' \
        '{"Action":"output","Package":"shop","Output":"&\\n"}'; do
        describe "within $form"
        sed "s/$tab/\\\\t/; s/.*/$form/" whole >log
        expect_plain
        expect_empty err
    done
fi

for count in 1 2 9000; do
    describe "after $count lines of JSON"
    { yes '{"msg":"all is well"}' | head -n "$count" && cat whole; } >log
    expect_plain
done

for noise in '2026/01/01 10:00:00 order saved' 'dial tcp 10.0.0.1:80' '{"msg":"up"}' 'retry(later)' '\0' 'a\0b'; do
    for line in $(seq 0 "$(wc -l <whole)"); do
        describe "'$noise' after line $line"
        { head -n "$line" whole && printf '%b\n' "$noise" && tail -n +$((line + 1)) whole; } >log
        expect_plain
        expect_no_text err 'cut off'
    done
done

describe 'more of the log than of the dump within a frame'
{ head -n 2 whole && yes 'order saved' | head -n 50 && tail -n +3 whole; } >log
expect_plain
expect_text err 'skipped 50 lines that cannot be read; the first is line 3:'

describe 'a header that the log has broken into'
sed 's/^goroutine 7/goroutine order saved\
7/' whole >log
expect_stacks log 'main.write 1' 'main.main 1'
expect_text err 'skipped 1 line'

describe 'several dumps'
for between in '' 'dumping again\n'; do
    { dump 30 main.old && printf '%b' "$between" && dump 35 main.old && printf '%b' "$between" && cat whole; } >log
    expect_plain
    expect_text err 'holds 3 goroutine dumps'
done
{ goroutine 5 '[running]' main.old && echo served && goroutine 6 '[running]' main.new; } >log
expect_stacks log 'main.new 1'
expect_text err 'which begins in line 7'
{ goroutine 5 '[running]' main.old && echo 'SIGQUIT: quit' && goroutine 1 '[sleep]' main.main; } >log
expect_stacks log 'main.main 1'

describe 'replicas that dump at once'
dump 30 main.old | sed 's/^/shop-1  | /' >first
sed 's/^/shop-2  | /' whole | paste -d '\n' first - >log
expect_plain
expect_text err 'holds 2 goroutine dumps'
expect_count err '' 1

describe 'the threads of GOTRACEBACK=crash add to one dump'
{
    echo 'SIGQUIT: quit' && goroutine 0 '[idle]' runtime.futex && goroutine 1 '[sleep]' main.main
    printf 'goroutine 7 [running]:\n\tgoroutine running on other thread; stack unavailable\n\n'
    printf -- '-----\n\nSIGQUIT: quit\nPC=0x1 m=1 sigcode=0\n\n' && goroutine 7 '[running]' main.spin
    printf -- '-----\n\nSIGQUIT: quit\nPC=0x1 m=2 sigcode=0\n\n' && goroutine 0 '[idle]' runtime.futex
} >log
expect_stacks log 'main.main 1' 'main.spin 1'
expect_empty err

# Within the last digits of a goroutine or just after them, a cut looks like a whole dump.
size=$(wc -c <whole)
for length in $(seq "$(head -n 1 whole | wc -c)" "$size"); do
    describe "cut after $length bytes"
    head -c "$length" whole >log
    run -top log
    expect_text out "of $(grep -c ']:$' log) total"
    case $(tail -n 2 log | tr -d '\n') in
    *:20\ +0x? | *:20\ +0x?? | main.main*+0x? | main.main*+0x?? | "$tab"*+0x??) ;;
    *) expect_match err 'cut off.*debug=1' ;;
    esac
done

describe 'compressed and cut off'
awk 'BEGIN { for (i = 2; i < 9000; i++) printf "goroutine %d [sleep]:\nmain.f()\n\ta.go:1 +0x1\n\n", i }' | gzip >long.gz
head -c 9000 long.gz >log
run -top log
expect_text out main.f
expect_match err ': cut off in line.*debug=1'

finish
