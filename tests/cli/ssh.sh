#!/bin/sh
# -ssh, against a real sshd. What needs a terminal is in prompts.sh.
# shellcheck source=tests/cli/servers.sh
. "${srcdir:?}/tests/cli/servers.sh"
# shellcheck source=tests/cli/sshd.sh
. "$srcdir/tests/cli/sshd.sh"
trap 'kill "$demo_id" "$server_id" "$sshd_id"; rm -rf "$scratch"' EXIT
file=cpu-before.pb.gz

run -top $file
keep expected
run -top -diff_base=$file cpu-after.pb.gz
keep difference
run -top $file cpu-after.pb.gz
keep merged

describe 'a path is that of the host'
cp $file far/old.pb.gz
cp cpu-after.pb.gz far/new.pb.gz
# shellcheck disable=SC2088 # for the host to expand
for name in old.pb.gz "$scratch/far/old.pb.gz" '~/old.pb.gz' far:old.pb.gz 'o*.gz'; do
    run -top -ssh=far "$name"
    expect_output expected
    expect_empty err
done
run -top -ssh=far $file
expect_error "far:$file: No such file or directory" "local:$file"
run -top -ssh=busy old.pb.gz
expect_output expected
expect_nothing_left

describe 'a name stays a name'
mkdir far/odd
# shellcheck disable=SC2016
set -- 'two words' "it's" 'a"b' '$HOME' '$(touch ran)' '`touch ran`' '; touch ran' -rf '*' 'back\slash' a:b "new
line" 2024
for name; do
    cp $file "far/$name"
    cp $file "far/odd/$name"
done
(cd far && "$PPROFTUI" -top -- "$@" >../many)
run -top -ssh=far -- "$@"
expect_output many
run -top -ssh=far odd
expect_output many
# shellcheck disable=SC2016
run -top -ssh=far '$(touch ran)*x'
expect_error 'No such file'
check 'a name was run' test ! -e far/ran -a ! -e ran
run_script 'open two words\ninputs\nopen old.pb.gz new.pb.gz\ninputs\n' -ssh=far old.pb.gz
expect_status 0
expect_text out 'two words'
expect_text out new.pb.gz

describe 'hosts that are refused'
for host in -oProxyCommand=false me@-x '' 'far -v' 'a;b' me:secret@far; do
    run -top "-ssh=$host" old.pb.gz
    expect_status 2
    expect_no_text err secret
done
run -top -ssh=far -ssh=busy old.pb.gz
expect_status 2

describe 'bases'
before=$(logins)
run -top -ssh=far -diff_base=old.pb.gz new.pb.gz
expect_output difference
check 'not one login' test "$(logins)" -eq $((before + 1))
run -top -ssh=far -diff_base=local:$file new.pb.gz
expect_output difference
run -top -ssh=far -diff_base_command="cat $file" new.pb.gz
expect_output difference
"$PPROFTUI" -top -ssh=far -diff_base=- new.pb.gz <$file >out 2>err
expect_output difference

describe 'folders and patterns'
mkdir far/runs far/runs/below far/empty far/kinds
cp far/old.pb.gz far/runs/1.pb.gz
cp far/new.pb.gz far/runs/2.pb.gz
cp far/new.pb.gz far/runs/.hidden
{ printf '\177ELF' && head -c 3000000 /dev/zero; } >far/runs/core
run -top -ssh=far -max_input=2MB runs/
expect_output merged
expect_text err 'far:runs/core: skipped'
run -top -ssh=far 'runs/[12].pb.gz'
expect_output merged
run -top -ssh=far empty
expect_error 'far:empty: the folder has no files'
cp $file heap-before.pb.gz far/kinds
run_script 'open kinds\npick 2\ntop\n' -ssh=far old.pb.gz
expect_text err 'far:kinds: has 2 kinds'
expect_text out MB

describe 'the files of strace -ff'
mkdir far/traced
echo '10:00:00.000000 read(3, "", 1) = 0 <0.002000>' >far/traced/t.101
echo '10:00:00.100000 close(3) = 0 <0.001000>' >far/traced/t.102
run -top far/traced
keep traced
run -top -ssh=far traced
expect_output traced

describe 'a series'
cp -R "$srcdir/tests/fixtures/goroutine-leak" far/leak
chmod -R u+w far/leak
run -timeline far/leak
keep series
run -timeline -ssh=far leak
expect_output series

if built_with ARCHIVE; then
    describe bundles
    tar -czf 'far/my bundle.tgz' -C far runs/1.pb.gz runs/2.pb.gz
    run -top -ssh=far 'my bundle.tgz'
    expect_output merged
    run -top -ssh=far -diff_base='my bundle.tgz:runs/1.pb.gz' 'my bundle.tgz:*/2.pb.gz'
    expect_output difference
    tar -cf far/kinds.tar -C far kinds
    run -top -ssh=far kinds.tar
    expect_status 1
    expect_text err "far:kinds.tar:kinds/$file"
    run -top -ssh=far "far:kinds.tar:kinds/$file"
    expect_output expected
    run -top -ssh=far old.pb.gz:x
    expect_error 'far:old.pb.gz is no archive'
fi

describe 'files that fail'
head -c 500 $file >far/cut
run -top -ssh=far cut
expect_error 'far:cut: '
run -top -ssh=far -max_input=1MB /dev/zero
expect_error 'far:/dev/zero: larger than the limit'
mkfifo far/silent
run -top -ssh=far -timeout=3 silent
expect_error 'timed out after 3s'
: 3<>far/silent
expect_nothing_left

describe 'reload reads again, on the same login'
cp far/old.pb.gz far/live
before=$(logins)
mkfifo answers
# shellcheck disable=SC2094 # a pipe
{
    echo 'top 1'
    exec 4<answers
    read -r _ <&4
    cp far/new.pb.gz far/live
    printf 'reload\ntop 1\n'
    exec >&-
    cat <&4 >out
} | "$PPROFTUI" -ssh=far live >answers 2>err
expect_text out "$("$PPROFTUI" -top -nodecount=1 cpu-after.pb.gz | grep -o 'of [^ ]* total')"
check 'not one login' test "$(logins)" -eq $((before + 1))

describe 'cmdline leads back'
run_script 'cmdline\n' -ssh=far -diff_base=local:$file new.pb.gz
expect_text out "-ssh=far -diff_base=local:$file far:new.pb.gz"
run_script 'cmdline\n' -ssh=far -header='Authorization: hunter2' "$plain/$file?token=hunter2"
expect_text out "$HOME/pprof/pprof."
expect_no_text out -ssh
run -report -ssh=far -header='Authorization: hunter2' "$plain/$file?token=hunter2"
expect_text out "$plain/$file via far"
expect_no_text out hunter2

describe URLs
before=$(logins)
run -top -ssh=far "$plain/$file" "$plain/redirect?to=http://$other/cpu-after.pb.gz"
expect_output merged
check 'not one login' test "$(logins)" -eq $((before + 1))
# This spelling of the loopback is not one that spares the proxy.
export all_proxy="$secure" http_proxy="$secure"
run -top -ssh=far "http://2130706433:${plain##*:}/$file"
expect_output expected
unset all_proxy http_proxy
run -top -ssh=far -tls_ca=ca.pem "https://$secure/$file"
expect_output expected
run -top -ssh=far "https://$secure/$file"
expect_error -tls_ca
run -top -ssh=far -unix_socket="$scratch/$socket" "http://app/$file"
expect_output expected
run -top -ssh=far "$index"
expect_error 'via far' heap
run -top -ssh=far "${index}heap"
expect_text out 'main.(*service).leak'
run -top -ssh=far "$plain/cut"
expect_error 'cut off'
run -top -ssh=far -timeout=3 "$plain/stall"
expect_error 'timed out after 3s'
expect_nothing_left

describe 'a signal'
for signal in TERM HUP; do
    "$PPROFTUI" -top -ssh=far "$plain/stall" >out 2>err &
    until [ "$(wc -l <ssh.started)" -ge 3 ] || ! kill -0 $!; do sleep 0.05; done
    kill -$signal $!
    wait $!
    expect_nothing_left
done

describe 'a connection that is lost halfway'
mkfifo far/slow
"$PPROFTUI" -top -ssh=far slow >out 2>err &
{
    yes 'main;work 1' | head -n 20000
    kill "$(cat ssh.master)"
    wait $!
    status=$?
} >far/slow
expect_error 'ssh far: connection lost'
expect_nothing_left

describe "the user's own shared connection"
ssh -MN shared &
shared_id=$!
until [ -S keys/shared ] || ! kill -0 $shared_id; do sleep 0.05; done
before=$(logins)
run -top -ssh=shared -diff_base=old.pb.gz "$plain/cpu-after.pb.gz"
expect_output difference
check 'it logged in' test "$(logins)" -eq "$before"
check 'it was ended' kill $shared_id
wait $shared_id

describe "ssh's own errors"
run -top -ssh=keyless old.pb.gz
expect_error 'ssh keyless: ' 'Permission denied'
run -top -ssh=far -unix_socket="$scratch/none" "http://app/$file"
expect_error 'ssh far: ' 'failed'
kill "$demo_id"
wait "$demo_id"
demo_id=$server_id
run -top -ssh=busy "${index}heap"
expect_error 'via busy' 'Connection refused'
stop_sshd
run -top -ssh=far old.pb.gz
expect_error "ssh far: connect to host 127.0.0.1 port $port: Connection refused"
start_sshd 'AllowTcpForwarding no'
run -top -ssh=far "$plain/$file"
expect_error 'prohibited' -command
expect_nothing_left

finish
