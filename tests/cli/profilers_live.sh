#!/bin/sh
# Pyroscope and Parca on a real terminal, and through a real sshd.
command -v tmux >/dev/null || exit 77
# shellcheck source=tests/cli/profilers/start.sh
. "${srcdir:?}/tests/cli/profilers/start.sh"
# shellcheck source=tests/cli/sshd.sh
. "$srcdir/tests/cli/sshd.sh"
# shellcheck source=tests/cli/tmux.sh
. "$srcdir/tests/cli/tmux.sh"
trap 'mux kill-server 2>/dev/null; kill "$server_id" "$sshd_id"; rm -rf "$scratch"' EXIT
printf 'Authorization: Bearer s3cret-token\nX-Scope-OrgID: team-rocket\n' >headers

for kind in pyroscope parca; do
    describe "$kind: one login for all requests, and a command that reopens without it"
    logins_before=$(logins)
    run_script "time=$deployed\nbase_time=-1d\nreload\nwhy\ncmdline\n" -ssh=far -header=@headers \
        "$kind+http://$host/proxy/uid/x/cpu{pod=~\"web-.\"}"
    expect_match out '^ +\+117.60s +new +main.encode$'
    check 'not one login' test "$(logins)" -eq $((logins_before + 1))
    expect_nothing_left
    reopen=$(sed -n 's/^pproftui //p' out | head -n 1)
    eval "run -why $reopen"
    expect_match out '^ +\+117.60s +new +main.encode$'
done

new_shell 'the picker, then a burst in Timeline'
enter "./pproftui -ssh=far -header=@headers 'pyroscope+http://$host/proxy/uid/x?time=$eventful'"
see 'shop +inuse_space'
press / n o n e
see 'no match'
press Enter Escape
see 'Enter open'
enter '/cpu SHOP'
see '746.40s'
press Down 9
see '\[9 Timeline\]'
press Enter
see 'cpu 160.16s in 120s'
check 'the burst was not fetched' grep -q "^SelectMergeProfile $((hour - 3000))000 $((hour - 2880))000" requests
press W
see 'main.compact'
enter :quit
expect_exit 0

new_shell 'a watch moves with the present, and history keeps no password'
enter './pproftui -header="X-Scope-OrgID: team-rocket" cpu-before.pb.gz'
see '\[1 Top\]'
enter ":open pyroscope+http://me:s3cret-token@$host/proxy/uid/x/cpu{service_name=\"wide\", pod!=\"#?\"}"
see 'main.hot'
enter :watch=0.2s
has_moved() {
    [ "$(grep '^SelectMergeProfile.*wide' requests | sort -u | wc -l)" -ge 3 ]
}
check 'it asked for no later range' eventually has_moved
see 'in 1hrs'
enter :quit
expect_exit 0
expect_text "$XDG_STATE_HOME/pproftui/history" 'service_name="wide"'
expect_no_text "$XDG_STATE_HOME/pproftui/history" s3cret

describe 'the requests do go through the host'
stop_sshd
start_sshd 'AllowTcpForwarding no'
run -top -ssh=far "parca+http://$host/cpu{}"
expect_error 'ssh far'

finish
