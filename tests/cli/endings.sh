#!/bin/sh
# A closed pipe or a signal ends the program cleanly, and no path in a profile makes it wait.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"

seq 20000 | sed 's/.*/main;serve;handler& 1/' >large.txt

for report in -traces -raw '-top -nodefraction=0'; do
    describe "$report into a closed pipe"
    # shellcheck disable=SC2086 # A report may have flags.
    { env --default-signal=PIPE "$PPROFTUI" $report large.txt 2>err; echo $? >code; } | head -n 1 >out
    status=$(cat code)
    expect_status 141
    expect_empty err
done

describe "a closed pipe, where SIGPIPE is ignored"
{ env --ignore-signal=PIPE "$PPROFTUI" -traces large.txt 2>err; echo $? >code; } | head -n 1 >out
status=$(cat code)
expect_status 1
expect_count err '' 1
expect_text err 'standard output'

# A stand-in for Graphviz holds the report open until the signal has come. It and its own child hold "alive" open.
mkdir bin reports
mkfifo started alive
printf '#!/bin/sh\nexec 3>alive\nsleep 90 &\necho >started\nwait\n' >bin/dot
chmod +x bin/dot
for signal in TERM:143 HUP:129 INT:130; do
    describe "SIG${signal%:*} while a file is being written"
    echo old >reports/kept
    PATH=$scratch/bin:$PATH env --default-signal=HUP,INT "$PPROFTUI" -png -output=reports/kept cpu-before.pb.gz >out 2>err &
    writer=$!
    timeout 60 cat alive &
    watcher=$!
    timeout 60 cat started >/dev/null
    check "no file was begun" test -e "reports/kept.$writer.part"
    kill -s "${signal%:*}" $writer
    wait $writer
    status=$?
    expect_status "${signal#*:}"
    check "a program was left running" wait $watcher
    check "a file was left behind" test "$(ls reports)" = kept
    expect_text reports/kept old
done

mkfifo pipe
for path in "$scratch/pipe" /dev/zero; do
    describe "$path as a source file and as a binary"
    craft paths.pb "$(string_table '' events count work "$path")" "$(message 1 "$(number 1 1)$(number 2 2)")" \
        "$(message 3 "$(number 1 1)$(number 2 4096)$(number 3 8192)$(number 5 4)")" \
        "$(message 5 "$(number 1 1)$(number 2 3)$(number 4 4)")" \
        "$(message 4 "$(number 1 1)$(number 2 1)$(number 3 4100)$(message 4 "$(number 1 1)$(number 2 3)")")" \
        "$(message 4 "$(number 1 2)$(number 2 1)$(number 3 4200)")" "$(sample 1 1 2)"
    timeout 60 "$PPROFTUI" -list=work -symbolize=force paths.pb >out 2>err
    status=$?
    expect_status 0
    expect_text out 'not a regular file'
done

finish
