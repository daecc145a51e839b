#!/bin/sh
# A report never costs a source, an earlier report, or the file that it fails to replace.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

printf 'main;load 3\nmain;save 5\n' >original
mkdir runs
for copy in new base runs/1 runs/2; do
    cp original "$copy"
done
ln -s new soft
ln new hard
tar cf bundle.tar new
cp bundle.tar original.tar

# expect_spared FILE [ORIGINAL]
expect_spared() {
    expect_status 1
    expect_text err 'open source'
    check "$1 has changed" cmp -s "$1" "${2:-original}"
}

for name in new ./new runs/../new soft hard; do
    describe "the source as $name"
    run -top -output="$name" new
    expect_spared new
    for command in "top >$name" "top >>$name" "proto >$name" "web >$name" "output=$name\nfolded"; do
        run_script "$command\n" new
        expect_spared new
    done
done

describe 'other kinds of source'
run -top -output=base -diff_base=base new
expect_spared base
run_script 'diff_base=base\nreload\ntop >base\n' new
expect_spared base
run_script 'open base\ntop >base\n' new
expect_spared base
for source in runs 'runs/*'; do
    run -top -output=runs/2 "$source"
    expect_spared runs/2
done
for source in bundle.tar bundle.tar:new; do
    run -top -output=bundle.tar "$source"
    expect_spared bundle.tar original.tar
done

describe 'redirections by the shell'
"$PPROFTUI" -top -output=hard - <new >out 2>err
status=$?
expect_spared new
for flag in -compact_labels -output=/dev/stdout; do
    "$PPROFTUI" -top "$flag" new >>hard 2>err
    status=$?
    expect_spared new
done

describe 'a source that has moved'
mkfifo commands
cp original moving
"$PPROFTUI" moving <commands >out 2>err &
{
    echo 'top >ready'
    until [ -e ready ] || ! kill -0 $!; do sleep 0.05; done
    mv moving moved
    echo 'top >moved'
} >commands
wait $!
status=$?
expect_spared moved

describe 'what is no source may be replaced'
echo 'notes on these runs' >runs/notes.txt
run -top -output=runs/notes.txt runs
expect_status 0
expect_text runs/notes.txt save
cp original closed
run_script 'diff_base=closed\ndiff_base=\ntop >closed\n' new
expect_status 0
expect_text closed flat%

run_script 'top\noutline\ntraces\n' new
keep three

describe '>> appends, and > replaces'
run_script 'top >>log\noutline >> log\n' new
run_script 'traces>>"log"\n' new
check 'the reports differ' cmp log three
run_script 'outline >log\ntop >log\noutline >>log\ntraces >>log\n' new
check 'the reports differ' cmp log three
run_script 'top >>>log\n' new
expect_status 1
run_script 'proto >>log\n' new
expect_text err 'cannot be appended'
check 'the file has changed' cmp log three

describe 'several reports to one output'
echo old >all
run_script 'top\noutline\noutput=./all\ntraces\n' -output=all new
check 'the reports differ' cmp all three

describe 'binary data gets a file to itself'
run_script 'proto\nfocus=load\nproto\ntop\n' -output=first.pb.gz new
expect_status 0
expect_text err 'wrote profile001.pb.gz, as first.pb.gz holds'
expect_text profile001.txt load
run -folded first.pb.gz
expect_output original
run -folded profile001.pb.gz
expect_no_text out save

describe 'a report that fails'
for command in 'peek missing >all' 'peek missing >>all' 'top ( >all'; do
    run_script "$command\n" new
    expect_status 1
    check 'the file has changed' cmp all three
done
run_script 'peek missing >>absent\n' new
check 'a file was left' test ! -e absent

finish
