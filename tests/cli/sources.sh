#!/bin/sh
# Pipes, folders, open, pick, reload and pin.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

run -top -compact_labels -nodecount=10 cpu-before.pb.gz
keep before.txt
run -top -compact_labels -nodecount=10 heap-before.pb.gz
keep heap.txt
run -top -compact_labels -nodecount=10 cpu-after.pb.gz cpu-before.pb.gz
keep both.txt

describe "standard input"
"$PPROFTUI" -top -compact_labels -nodecount=10 - <cpu-before.pb.gz >out 2>err
status=$?
expect_output before.txt

describe "a named pipe"
mkfifo pipe
cat cpu-before.pb.gz >pipe &
run -top -compact_labels -nodecount=10 pipe
expect_output before.txt

describe "a pipe cannot be reloaded"
cat cpu-before.pb.gz >pipe &
run_script 'reload\ntop\n' pipe
expect_status 1
expect_text err 'only once'
check "the profile did not stay" cmp -s out before.txt

mkdir mixed
cp cpu-*.pb.gz heap-before.pb.gz mixed

describe "a report names the kinds in a folder"
run -top mixed
expect_error mixed '2 kinds' samples/cpu inuse_space

describe "pick opens one of them"
run_script 'open mixed\npick 3\npick 1\ntop\n' heap-after.pb.gz
expect_text err 'from 1 to 2'
check "not the merged CPU profiles" cmp -s out both.txt

describe "open drops a sample type that is gone, and the base"
run_script 'open heap-before.pb.gz\ntop\n' -sample_index=samples -diff_base=cpu-after.pb.gz cpu-before.pb.gz
expect_output heap.txt

describe "a failed open changes nothing"
run_script 'open absent\ntop\n' cpu-before.pb.gz
expect_status 1
check "the profile did not stay" cmp -s out before.txt

describe "reload reads the new side again, and a pinned base stays"
run -compare -format=csv -diff_base=cpu-before.pb.gz cpu-after.pb.gz
keep compared.csv
cp cpu-before.pb.gz moving
mkfifo answer
{
    echo pin
    echo 'comments >answer'
    cat answer >/dev/null # returns once the pin is done
    cp cpu-after.pb.gz moving
    printf 'reload\nformat=csv\ncompare\n'
} | "$PPROFTUI" moving >out 2>err
status=$?
expect_output compared.csv

describe "a mistyped URL keeps its secrets"
run -top 'htp://ann:hunter2@localhost/x?token=abcdef' 'ann:hunter2@localhost/x'
expect_error htp://localhost/x
run -top 'ann:hunter2@localhost/x?token=abcdef'
expect_error localhost/x
expect_no_text err hunter2
expect_no_text err abcdef

describe "a file with two sides is a kind of its own, and merging it gets a warning"
mkdir folded
echo 'main;a 1 2' >folded/both
echo 'main;a 5' >folded/plain
run -top folded
expect_error '2 kinds' 'base and new'
run -top folded/both folded/plain
expect_text err 'base of its own'

describe "a watch needs the UI"
run -top -watch=5s cpu-before.pb.gz
expect_status 2
run -watch=soon cpu-before.pb.gz
expect_status 2

finish
