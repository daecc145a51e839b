#!/bin/sh
# -command. What needs a terminal is in prompts.sh.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
unset PPROF_TMPDIR
file=cpu-before.pb.gz

describe 'the output is the profile, and is saved'
run -top $file
keep expected
run -top -command="echo chatter >&2; cat $file | gzip -dc"
expect_output expected
expect_no_text err chatter
run -top "$HOME"/pprof/pprof.*.001.pb.gz
expect_output expected

describe bases
for flag in base diff_base; do
    run -top -$flag=$file cpu-after.pb.gz
    keep difference
    run -top -$flag=$file -command='cat cpu-after.pb.gz'
    expect_output difference
    run -top -${flag}_command="cat $file" cpu-after.pb.gz
    expect_output difference
    rm -f first
    run -top -command='test -e first && cat cpu-after.pb.gz' -${flag}_command="touch first; cat $file"
    expect_output difference
done
run -top -base=$file -diff_base_command="cat $file" $file
expect_status 2
run -top -command=' '
expect_status 2

describe 'several are a series'
run -timeline "$srcdir/tests/fixtures/goroutine-leak"
keep series
set --
for snapshot in "$srcdir"/tests/fixtures/goroutine-leak/*; do
    set -- "$@" -command="cat '$snapshot'"
done
run -timeline "$@"
expect_output series

describe 'reload runs the new side again, and open leaves it'
run_script "reload\nreload\nopen $file\nreload\n" -command="echo new >>runs; cat $file" \
    -diff_base_command="echo base >>runs; cat $file"
expect_status 0
expect_count runs new 3
expect_count runs base 1

describe 'only the flag runs a command'
echo '-command=touch ran' >script
for name in 'command (touch)' '-command=touch ran' 'touch ran|' '!touch ran' 'command:touch ran' script; do
    run -top -- "$name"
    expect_status 1
    run_script "open $name\ndiff_base=$name\ncommand=touch ran\n$name\n" -command="cat $file"
    expect_status 1
done
check 'it ran' test ! -e ran

describe 'secrets stay out of names'
for command in "cat $file # hunter2" "TOKEN=hunter2 cat $file" "TOKEN='a hunter2' cat $file"; do
    run_script 'inputs\ncmdline\nreport\n' -command="$command"
    expect_status 0
    expect_text out "pproftui $HOME/pprof/pprof."
    expect_no_text out hunter2
    expect_no_text err hunter2
done
run -report -command="/bin/cat $file"
expect_text out 'command (cat)'
run -top -command='echo "cannot get http://me:hunter2@app/x" >&2; false'
expect_error 'cannot get http://app/x'

describe failures
rm -r "$HOME/pprof"
run -top -command='echo Trying >&2; echo "Error: forbidden" >&2; exit 3'
expect_error 'command (echo): exited with status 3: Trying Error: forbidden'
run -top -command='no-such-program'
expect_error 'status 127' 'not found'
run -top -command='echo "no pods" >&2'
expect_error 'printed nothing: no pods'
run -top -command='echo "main;work 1"; exit 1'
expect_error 'status 1' '12 bytes of output went unused'
run -top -command="cat $file; kill -KILL \$\$"
expect_error 'ended by a signal'
run -top -max_input=1MB -command=yes
expect_error 'command (yes): larger than the limit'
check 'something was saved' test ! -e "$HOME/pprof"

has_ended() {
    ! kill -0 "$(cat id)" 2>/dev/null || grep -q '^State:.Z' "/proc/$(cat id)/status"
}

describe 'nothing is left running'
run -top -timeout=1 -command='trap "" TERM; sleep 1000 & echo $! >id; wait'
expect_error 'timed out after 1s'
check 'it still runs' has_ended
run -top -command="sleep 1000 >/dev/null & echo \$! >id; cat $file"
expect_output expected
check 'it still runs' has_ended

describe "the prompt's script is not its input"
run_script 'top\n' -command="cat >eaten; cat $file"
expect_text out flat
expect_empty eaten

finish
