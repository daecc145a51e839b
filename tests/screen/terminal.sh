#!/bin/sh
# What only a real terminal shows: resizing, job control, signals, pipes, and the state left behind.

command -v tmux >/dev/null || exit 77
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/tmux.sh
. "$srcdir/tests/cli/tmux.sh"

start "pprof's commands"
check "not on the alternate screen" pane_is '#{alternate_on}' 1
enter 'top 10 -cum'
see 'cum▾'
see '[0-9]+ more'
enter 'focus=redact'
see 'focus redact .* kept'
enter 'focus='
check "the filter stayed" eventually not grep -q kept out
enter quit
expect_exit 0

prompt_on_row() {
    sed -n "$1p" out | grep -qF '(pprof)'
}

start "resizing"
for size in 130x40 50x12; do
    mux resize-window -t "$pane" -x 1 -y 1
    mux resize-window -t "$pane" -x "${size%x*}" -y "${size#*x}"
    check "the prompt did not follow to $size" eventually prompt_on_row $((${size#*x} - 1))
done

start "Ctrl-Z and fg"
press Down j
see ' 2/[0-9]+$'
press C-z
check "the shell did not come back" eventually at_shell
expect_untouched_terminal
enter fg
see ' 2/[0-9]+$'
press Down
see ' 3/[0-9]+$'
press q
expect_exit 0

start "Ctrl-D"
press C-d
expect_exit 0

start "Ctrl-C twice"
press C-c
see 'again to quit'
press C-c
expect_exit 0

start "Ctrl-C and the keys after it arrive together, as over a slow link"
press junk
see '^ \(pprof\) junk$'
press C-c peek
see '^ \(pprof\) peek$'
press C-u C-d
expect_exit 0

for signal in TERM:143 HUP:129; do
    start "SIG${signal%:*}"
    press Down
    check "the cursor is not hidden in a view" eventually pane_is '#{cursor_flag}' 0
    kill -s "${signal%:*}" "$(cat pid)"
    expect_exit "${signal#*:}"
done

for trap in - "''"; do
    new_shell "the terminal goes away, with SIGHUP set to $trap"
    rm -f code
    # The SIGCONT of a hang-up can undo the stop that LeakSanitizer waits for at exit, and it then waits for ever.
    echo 'export ASAN_OPTIONS=exitcode=86:detect_leaks=0' >survivor
    echo "trap : HUP; (trap $trap HUP; exec ./pproftui cpu-before.pb.gz); echo \$? >code" >>survivor
    enter 'sh survivor'
    see '\[1 Top\]'
    gone=$pane
    new_shell "$subject"
    mux kill-pane -t "$gone"
    check "the program stayed" eventually test -s code
    check "it crashed: status $(cat code)" grep -qxE '0|1|129' code
done

# A sanitizer cannot start in a small address space.
if sh -c 'ulimit -v 80000 && ./pproftui -version' >/dev/null 2>&1; then
    { echo 'main 1' && head -c 60000000 /dev/zero | tr '\0' a; } | gzip -1 >hungry.gz
    start "running out of memory" '(ulimit -v 80000; ./pproftui cpu-before.pb.gz)'
    enter 'open hungry.gz'
    see 'pproftui: out of memory'
    expect_exit 1
fi

start "an unknown TERM" 'TERM=no-such-terminal ./pproftui cpu-before.pb.gz'
press Down Down
see ' 2/[0-9]+$'
press q
expect_exit 0

for command in 'TERM=dumb ./pproftui' './pproftui -repl'; do
    new_shell "$command"
    enter "$command cpu-before.pb.gz"
    see '^\(pprof\)'
    enter 'top 2'
    see '^Showing top 2 nodes'
    check "on the alternate screen" pane_is '#{alternate_on}' 0
    enter quit
    expect_exit 0
done

# Like ssh, the writer first asks for a password on the terminal.
new_shell "a profile through a pipe"
rm pid
enter '{ head -n 1 | sed "s/^/got /" >&2; read -r _; cat cpu-before.pb.gz; } | ./pproftui -'
check "did not start" eventually test -s pid
enter secret
see '^got secret'
expect_untouched_terminal
press Enter
see '\[1 Top\]'
enter 'top 3 -cum'
see 'cum▾'
enter quit
expect_exit 0

# hold_load SUBJECT: leaves the program in the middle of a load, until descriptor 3 is closed.
hold_load() {
    new_shell "$1"
    rm -f held
    mkfifo held
    enter './pproftui held'
    exec 3>held
    head -c 100 cpu-before.pb.gz >&3
    see 'Reading .*Ctrl-C quits'
}

hold_load "keys during the first load"
enter 'top 10 -cum'
see '^ waiting top 10 -cum$'
press 'focus=redx' BSpace
see '^ \(pprof\) focus=red$'
tail -c +101 cpu-before.pb.gz >&3
exec 3>&-
see 'cum▾'
see '^ \(pprof\) focus=red$'
press C-u C-d
expect_exit 0
expect_no_text out 'top 10'

for ending in C-c:130 C-d:0 'q Enter:0'; do
    hold_load "${ending%:*} during the first load"
    # shellcheck disable=SC2086 # one argument for each key
    press ${ending%:*}
    expect_exit "${ending#*:}"
    exec 3>&-
done

hold_load "a slow load that fails"
exec 3>&-
see '^pproftui: held: '
expect_exit 1

start "saved history"
enter 'hide=remembered'
see 'hide remembered'
press C-d
expect_exit 0
expect_text "$XDG_STATE_HOME/pproftui/history" 'hide=remembered'
start "saved history"
press Up
see '\(pprof\) hide=remembered'

cat >editor <<'END'
#!/bin/sh
echo "editing $1 ${2##*/}"
read -r _
END
chmod +x editor
start "the editor" "EDITOR=./editor ./pproftui -source_path='$data/demo' -trim_path=example.com/demo cpu-before.pb.gz"
enter 'list main.redact'
see '\[5 Source\]'
press Down e
see '^editing \+65 main.go'
expect_untouched_terminal
press Enter
see '\[5 Source\]'
press q
expect_exit 0

mkdir mixed
cp cpu-before.pb.gz heap-before.pb.gz mixed
new_shell "the picker"
enter './pproftui mixed'
see 'Which profile'
press Down Enter
see 'heap-before.pb.gz .* inuse_space'

if built_with ARCHIVE; then
    tar czf mixed.tgz mixed
    new_shell "back to the list of a bundle"
    enter './pproftui mixed.tgz'
    see 'heap +[0-9.]+kB +mixed/heap-before.pb.gz'
    press Down Enter
    see 'heap-before.pb.gz .* inuse_space'
    press : p i c k Enter
    see '^› 2 heap '
    press Up Enter
    see 'cpu-before.pb.gz .* cpu'
fi

cp heap-before.pb.gz watched
new_shell "a watch"
enter './pproftui -watch=50ms watched'
see '\[9 Timeline\]'
see 'every 50ms · [0-9]+ captures'
press Down Space
see 'paused'
cp heap-after.pb.gz watched
press Space
see '^›main.*remember +▇+ +54.22MB +step'
rm watched
see 'still showing .*No such file'
see '54.22MB'
press b 1
see '\[1 Compare\]'
press q
expect_exit 0

mkdir -p "$XDG_CONFIG_HOME/pproftui"
printf '%s\n' 'theme=dark' 'nonsense' 'bind z focus=redact' >"$XDG_CONFIG_HOME/pproftui/config"
start "the config file"
see 'config line 2: .*nonsense'
press Down z
see 'focus redact .* kept'
press :
enter 'bind F5 hide=runtime'
press F5
see 'hide runtime'

finish
