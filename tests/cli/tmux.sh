# shellcheck shell=sh
# Sourced after lib.sh. Drives a real terminal.
: "${scratch:?}"
unset TMUX ENV NO_COLOR LINES COLUMNS VISUAL
export LC_ALL=C.UTF-8 INPUTRC=/dev/null
: >err

mux() {
    tmux -u -f /dev/null -S "$scratch/socket" "$@"
}

trap 'mux kill-server 2>/dev/null; rm -rf "$scratch"' EXIT

# Tells its process id to the tests of signals.
cat >pproftui <<'END'
#!/bin/sh
echo $$ >pid
exec "$PPROFTUI" "$@"
END
chmod +x pproftui

# eventually COMMAND...: tries it on each new screen, which is in "out". The limit only ends a failing test.
eventually() {
    tries=400
    until mux capture-pane -p -t "$pane" >out && "$@"; do
        tries=$((tries - 1))
        [ "$tries" -gt 0 ] || return 1
        sleep 0.05
    done
}

# see REGEX
see() {
    check "the screen never matched '$1'" eventually grep -qE -e "$1" out
}

press() {
    mux send-keys -t "$pane" "$@"
}

enter() {
    mux send-keys -t "$pane" -l "$1"
    press Enter
}

pane_is() {
    [ "$(mux display-message -p -t "$pane" "$1")" = "$2" ]
}

# new_shell SUBJECT: an 80x24 terminal with a shell that edits no lines, and so leaves the modes alone.
new_shell() {
    describe "$1"
    pane=$(mux new-session -d -P -F '#{pane_id}' -x 80 -y 24 -c "$scratch" env PS1='shell> ' sh -i) || exit 99
    see '^shell>'
    rm -f before after
    enter 'stty -g >before; tty >device; echo "earlier" output'
    see '^earlier output'
}

# start SUBJECT [COMMAND LINE]
start() {
    new_shell "$1"
    enter "${2:-./pproftui cpu-before.pb.gz}"
    see '\[1 Top\]'
}

at_shell() {
    grep . out | tail -n 1 | grep -q 'shell>$'
}

expect_untouched_terminal() {
    check "the alternate screen, the mouse or the cursor keys are on, or the cursor is hidden" \
        eventually pane_is '#{alternate_on}#{mouse_any_flag}#{keypad_cursor_flag}#{cursor_flag}' 0001
    stty -g <"$(cat device)" >after
    check "the terminal's modes changed" cmp before after
    see '^earlier output'
}

# expect_exit STATUS
expect_exit() {
    check "the shell did not come back" eventually at_shell
    expect_untouched_terminal
    enter 'echo "status $?"'
    see "status $1\$"
}
