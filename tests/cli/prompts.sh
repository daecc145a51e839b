#!/bin/sh
# The questions of ssh and of -command, on a real terminal: before the views open, and from within them.

command -v tmux >/dev/null || exit 77
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/sshd.sh
. "$srcdir/tests/cli/sshd.sh"
# shellcheck source=tests/cli/tmux.sh
. "$srcdir/tests/cli/tmux.sh"
trap 'mux kill-server 2>/dev/null; kill "$sshd_id"; rm -rf "$scratch"' EXIT
cp heap-before.pb.gz far/heap

see_no() {
    check "the screen still matches '$1'" eventually not grep -qE -e "$1" out
}

has_no_connection() {
    [ -z "$(find tmp -name control)" ]
}

has_questions() {
    [ "$(grep -c 'Enter passphrase' out)" -eq "$1" ]
}

cut_connection() {
    kill "$(cat ssh.master)"
    check 'the connection stayed' eventually has_no_connection
}

new_shell 'a host key'
enter './pproftui -ssh=stranger heap'
see 'continue connecting'
enter yes
see '\[1 Top\]'
check 'the key was not noted' test -s keys/met
enter quit
expect_exit 0
expect_nothing_left

new_shell 'a host key that is refused, for a report'
rm keys/met
enter './pproftui -top -ssh=stranger heap'
see 'continue connecting'
enter no
see 'pproftui: ssh stranger: Host key verification failed'
expect_exit 1

new_shell 'one passphrase for a whole watch'
logins_before=$(logins)
enter './pproftui -ssh=locked -watch=0.2s -diff_base=heap heap'
see 'Enter passphrase'
enter sesame
see ' ([3-9]|[0-9]{2,}) captures'
press C-c
see ' [0-9]{2,} captures'
check 'not one login' test "$(logins)" -eq $((logins_before + 1))

describe 'a watch asks nothing, and reload does'
cut_connection
see 'connection lost; "reload" logs in again'
expect_no_text out passphrase
enter :reload
check 'no second question' eventually has_questions 2
check 'the question is on the alternate screen' pane_is '#{alternate_on}' 0
press C-c
see cancelled
enter :reload
check 'no third question' eventually has_questions 3
enter sesame
see 'captures, the last'
enter :quit
expect_exit 0
expect_nothing_left

new_shell 'a watch logs in again by itself where that takes no question'
enter './pproftui -ssh=far -watch=0.2s heap'
see ' captures'
logins_before=$(logins)
kill "$(cat ssh.master)"
has_logged_in() {
    [ "$(logins)" -gt "$logins_before" ]
}
check 'it did not' eventually has_logged_in
see 'captures, the last'
enter :quit
expect_exit 0
expect_nothing_left

new_shell 'Ctrl-C at the question of a jump host'
enter './pproftui -ssh=behind heap'
see 'Enter passphrase'
press C-c
expect_exit 130
expect_nothing_left

new_shell 'a jump host outlasts Ctrl-C in the views'
enter './pproftui -ssh=behind heap'
see 'Enter passphrase'
press C-z
check 'Ctrl-Z did not repeat the question' eventually has_questions 2
enter sesame
see '\[1 Top\]'
press C-c
cp cpu-before.pb.gz far/cpu
enter ':open cpu'
see '^ behind:cpu'
enter :quit
expect_exit 0

new_shell 'a signal during the question'
enter './pproftui -ssh=locked heap'
see 'Enter passphrase'
kill "$(cat pid)"
expect_exit 143
expect_nothing_left

new_shell 'Ctrl-C during the first reading'
mkfifo far/silent
enter './pproftui -ssh=far silent'
see 'Ctrl-C quits'
press C-c
expect_exit 130
: 3<>far/silent
expect_nothing_left

cat >ask <<'END'
#!/bin/sh
echo >>asked
printf 'Word %d: ' "$(wc -l <asked)" >/dev/tty || exit 7
read -r word </dev/tty
cat "$word.pb.gz"
END
chmod +x ask

new_shell 'a command that asks'
enter './pproftui -command=./ask'
see 'Word 1:'
enter cpu-before
see '^ command \(ask\)'
enter reload
see 'Word 3:'
enter cpu-after
see '\[1 Top\]'
enter watch=0.2s
see 'reading failed'
see_no 'Word [0-9]'
enter :quit
expect_exit 0

new_shell 'a command is watched'
enter './pproftui -watch=0.2s -command="cat heap-before.pb.gz"'
see ' ([3-9]|[0-9]{2,}) captures'
enter :quit
expect_exit 0

finish
