# shellcheck shell=sh
# Sourced after lib.sh. Starts an sshd on the loopback, with keys of its own, and puts an ssh into PATH that reads
# only the test's config. Its host "far" works in $scratch/far, and "locked" is the same with a passphrase.
: "${scratch:?}"
skip() {
    echo "skipped: $1"
    exit 77
}

sshd=$(PATH=$PATH:/usr/sbin command -v sshd) || skip 'sshd is not installed'
real_ssh=$(command -v ssh) || skip 'ssh is not installed'
user=$(id -un) || skip 'this user has no name, so cannot log in'
# Only an sshd that runs as root separates privileges.
[ "$(id -u)" -ne 0 ] || mkdir -p /run/sshd || skip 'cannot make /run/sshd'

mkdir bin far keys tmp
for key in host open; do
    ssh-keygen -q -t ed25519 -N '' -C test -f keys/$key || exit 99
done
ssh-keygen -q -t ed25519 -N sesame -C test -f keys/locked || exit 99
cat keys/open.pub keys/locked.pub >keys/authorized

# As the login scripts of some hosts do, this one talks.
cat >keys/login <<END
#!/bin/sh
cd "$scratch/far" || exit
echo 'Welcome'
HOME=\$PWD exec sh -c "\$SSH_ORIGINAL_COMMAND"
END
chmod +x keys/login

# start_sshd [SETTING]...: on $port if that is set, and else on a free one.
start_sshd() {
    for try in 1 2 3 4 5 6 7 8; do
        candidate=${port:-$(($(od -An -N2 -tu2 /dev/urandom) % 10000 + 20000 + try))}
        printf '%s\n' "$@" "ListenAddress 127.0.0.1:$candidate" "HostKey $scratch/keys/host" \
            "AuthorizedKeysFile $scratch/keys/authorized" "PidFile $scratch/keys/pid" \
            "ForceCommand $scratch/keys/login" 'StrictModes no' 'PasswordAuthentication no' \
            'KbdInteractiveAuthentication no' 'PermitUserRC no' >keys/sshd_config
        rm -f keys/pid
        "$sshd" -D -f keys/sshd_config -E "$scratch/sshd.log" &
        sshd_id=$!
        until [ -s keys/pid ] || ! kill -0 $sshd_id 2>/dev/null; do sleep 0.05; done
        [ ! -s keys/pid ] || { port=$candidate && return; }
    done
    cat sshd.log
    exit 99
}

stop_sshd() {
    kill "$sshd_id"
    wait "$sshd_id"
}

port=
start_sshd 'AllowTcpForwarding yes'
echo "[127.0.0.1]:$port $(cat keys/host.pub)" >keys/known
cat >keys/config <<END
Host locked
    IdentityFile $scratch/keys/locked
Host stranger
    UserKnownHostsFile $scratch/keys/met
Host keyless
    IdentityFile $scratch/keys/host
Host behind
    ProxyJump locked
Host shared
    ControlPath $scratch/keys/shared
Host busy
    RequestTTY force
    RemoteCommand echo in the way
    ControlMaster auto
    ControlPersist 100
    ControlPath $scratch/keys/busy
    LogLevel QUIET
Host * !locked !keyless
    IdentityFile $scratch/keys/open
Host *
    HostName 127.0.0.1
    Port $port
    User $user
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile $scratch/keys/known
    GlobalKnownHostsFile /dev/null
END
cat >bin/ssh <<END
#!/bin/sh
echo \$\$ >>"$scratch/ssh.started"
case " \$* " in *" -N "*) echo \$\$ >"$scratch/ssh.master" ;; esac
exec "$real_ssh" -F "$scratch/keys/config" "\$@"
END
chmod +x bin/ssh
: >ssh.started
export PATH="$scratch/bin:$PATH" TMPDIR="$scratch/tmp"
unset DISPLAY WAYLAND_DISPLAY SSH_ASKPASS SSH_ASKPASS_REQUIRE
ssh far true >/dev/null </dev/null || skip "sshd does not let $user in, whose account may be locked or have no shell"

logins() {
    grep -c 'Accepted publickey' sshd.log
}

# One that was killed at the last moment is listed until init has collected it.
all_have_ended() {
    tries=200
    while read -r id; do
        while kill -0 "$id" 2>/dev/null; do
            [ $((tries -= 1)) -gt 0 ] || return
            sleep 0.05
        done
    done <ssh.started
    : >ssh.started
}

expect_nothing_left() {
    check 'an ssh still runs' all_have_ended
    check 'the private folder is still there' test -z "$(ls tmp)"
}
