#!/bin/sh
# Each flag in go tool pprof -h, as of Go 1.26, works or says in one line what to use in its place.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

unset DISPLAY WAYLAND_DISPLAY BROWSER

# works ARG...
works() {
    run -output=report "$@" cpu-after.pb.gz
    expect_status 0
    check 'wrote nothing' test -s report
    rm -f report
}

# draws FLAG: needs Graphviz, and says so where it is missing.
draws() {
    if command -v dot >/dev/null; then
        works "$1" -nodecount=3
    else
        run "$1" cpu-after.pb.gz
        expect_error Graphviz
    fi
}

is_replaced() {
    run "-$1" cpu-after.pb.gz
    expect_status 2
    expect_count err '' 1
    expect_match err "^pproftui: -$1 .*: use "
    run_script "$1\n" cpu-after.pb.gz
    expect_match err " $1 .*: use "
}

# The demo's binary is not in data/, and these profiles have no locks: the flag must get as far as saying so.
lacks() {
    run "$1" "$2" cpu-after.pb.gz
    expect_status 1
    expect_text err "$3"
}

while read -r flag <&3; do
    describe "-$flag"
    case $flag in
    eog | evince | gv | kcachegrind | weblist | no_browser | tools) is_replaced "$flag" ;;
    callgrind | dot | proto | raw | tags | text | top | topproto | traces | tree) works "-$flag" ;;
    comments | add_comment) works -comments -add_comment=hello ;;
    gif | pdf | png | ps | svg | web) draws "-$flag" ;;
    list | peek) works "-$flag=main.parse" -source_path="$data/demo" -trim_path=example.com/demo ;;
    disasm) lacks -disasm main.parse "$(built_with DW && echo demo || echo cannot read binaries)" ;;
    contentions) lacks -top -contentions "no 'contentions'" ;;
    total_delay | mean_delay) lacks -top "-$flag" "no 'delay'" ;;
    inuse_* | alloc_*)
        run -top "-$flag" heap-after.pb.gz
        expect_text out "Type: $flag"
        ;;
    focus | hide | ignore | prune_from | show | show_from) works -top "-$flag=main" ;;
    tag*) works -top "-$flag=tenant" ;;
    divide_by | nodecount | sample_index | seconds | timeout) works -top "-$flag=1" ;;
    edgefraction | nodefraction) works -top "-$flag=0.1" ;;
    base | diff_base) works -top "-$flag=cpu-before.pb.gz" ;;
    normalize) works -top -normalize -diff_base=cpu-before.pb.gz ;;
    output) works -top ;;
    source_path | trim_path | tls_ca) works -top "-$flag=." ;;
    tls_cert | tls_key) works -top -tls_cert=cert.pem -tls_key=key.pem ;;
    unit) works -top -unit=s ;;
    buildid) works -top -buildid=abcdef ;;
    symbolize) for mode in none local fastlocal remote force; do works -top "-symbolize=$mode"; done ;;
    http)
        works -top -http=:0
        expect_text err 'terminal views'
        ;;
    *) works -top "-$flag" ;;
    esac
done 3<"$srcdir/tests/cli/pprof_flags.txt"

describe 'a flag is not the value of the one before it'
for next in -top --cum -nodecount=3; do
    run -focus "$next" cpu-before.pb.gz
    expect_status 2
    expect_text err "-focus needs a value, but the flag ${next%=*} follows"
done
run -top -focus=-top -ignore -fm -nodecount -1 cpu-before.pb.gz
expect_status 0
expect_text out 'ignore=-fm'

finish
