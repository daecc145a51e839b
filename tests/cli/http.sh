#!/bin/sh
# URLs: against net/http/pprof in the demo, and against server/ for TLS, redirects and failures.
# shellcheck source=tests/cli/servers.sh
. "${srcdir:?}/tests/cli/servers.sh"
demo=${index#http://}
demo=${demo%%/*}
file=cpu-before.pb.gz

run -top $file
keep expected

describe 'a bare host is the CPU profile'
run -top -cum -seconds=1 "$demo"
expect_status 0
expect_text out 'Type: cpu'
expect_text out 'main.(*service).contend'

# endpoint NAME TEXT
endpoint() {
    describe "$1"
    run -top -nodefraction=0 "$index$1"
    expect_status 0
    expect_text out "$2"
}
for form in '' '?debug=1' '?debug=2'; do
    endpoint "heap$form" 'main.(*service).leak'
    endpoint "allocs$form" 'main.(*service).leak'
    endpoint "goroutine$form" main.awaitReply
    endpoint "block$form" 'sync.(*Mutex).Lock'
    endpoint "mutex$form" 'sync.(*Mutex).Unlock'
    endpoint "threadcreate$form" 'Type: threadcreate'
done
endpoint 'mutex?seconds=1' 'Duration: '

describe "Go's own errors"
run -top "${index}heep"
expect_error "${index}heep" '404 Not Found: Unknown profile'

describe 'the index page'
run -top "$index"
expect_status 1
expect_match err 'profile.*heap.*allocs.*goroutine.*block.*mutex.*threadcreate.*trace'
for name in cmdline symbol; do
    expect_no_text err $name
done

describe 'saving'
saved=$HOME/pprof/pprof.demo.samples.cpu
rm -r "$HOME/pprof"
run -top "$plain/$file"
expect_output expected
expect_text err "$saved.001.pb.gz"
check 'the copy differs' cmp $file "$saved.001.pb.gz"
check 'others may read the copy' test "$(stat -c %a "$saved.001.pb.gz")" = 600
gzip -dc $file >unpacked
run -top "$plain/unpacked"
gzip -dc "$saved.002.pb.gz" >again
check 'the second copy is not the gzip of the body' cmp unpacked again
export PPROF_TMPDIR="$scratch/new/folder"
run -top "${index}goroutine?debug=2"
expect_text "$PPROF_TMPDIR"/pprof.*.001.txt main.awaitReply
PPROF_TMPDIR=$scratch/$file
run -top "$plain/$file"
expect_output expected
expect_text err 'cannot save'
unset PPROF_TMPDIR

# rescued ORIGINAL: the run failed, but says where it has left a copy.
rescued() {
    expect_status 1
    expect_count err '^pproftui: saved ' 1
    check 'the copy differs' cmp "$1" "$(sed -n 's/^pproftui: saved //p' err)"
}
describe 'a download outlives a failure'
head -c 500 $file >damaged
run -top "$plain/damaged"
rescued damaged
expect_text err 'cut off'
run -top "$plain/gateway" "$plain/$file"
rescued $file
expect_text err '502 Bad Gateway'
run -top -timeout 1 -diff_base "$plain/stall" "$plain/$file"
rescued $file
run -top missing "$plain/$file"
rescued $file
run -top -sample_index=missing "$plain/$file"
rescued $file
for command in open diff_base; do
    run_script "$command $plain/damaged\n" $file
    rescued damaged
done

describe 'Ctrl-C tells where a finished download is'
PPROF_TMPDIR=$scratch/interrupted env --default-signal=INT "$PPROFTUI" -top "$plain/stall" "$plain/$file" >out 2>err &
for _ in $(seq 600); do
    [ -s interrupted/pprof.download.001.pb.gz ] || sleep 0.1
done
kill -s INT $!
wait $!
status=$?
expect_status 130
expect_text err "saved $scratch/interrupted/pprof.download.001.pb.gz"

describe 'an execution trace'
gzip -dc "$srcdir/tests/fixtures/go_trace/go1.26.trace.gz" >trace
run -top -seconds=2 "$plain/trace"
expect_text out 'Type: sched'
expect_match plain.log '^/trace.seconds=2'
check 'the copy differs' cmp trace "$HOME"/pprof/pprof.events.sched.*.001.trace

describe 'TLS'
run -top "https://$secure/$file"
expect_error certificate -tls_ca
run -top -tls_ca ca.pem "https://$secure/$file"
expect_output expected
run -top "https+insecure://$secure/$file"
expect_output expected
run -top -tls_ca ca.pem "https://$mutual/$file"
expect_error "$mutual"
run -top -tls_ca ca.pem -tls_cert client.pem -tls_key client.key "$mutual/$file"
expect_output expected
run -top "https+insecure://$mutual/redirect?to=https://$secure/$file" -tls_cert client.pem -tls_key client.key
expect_error certificate -tls_ca

describe 'credentials follow a redirect to the same server'
printf '\357\273\277X-First: hush1\r\n\r\n# a comment\r\nX-Last: hush2' >headers
set -- -header @headers -header 'X-Key: hush3'
run -top "$@" "http://me:hush4@$plain/redirect?token=hush5&to=/$file"
expect_output expected
expect_match plain.log "^/$file.*hush5.* login=me:hush4 .*X-First:.hush1. X-Key:.hush3. X-Last:.hush2"

describe 'credentials reach no other server'
run -top "$@" "http://me:hush4@$plain/redirect?token=hush5&to=http://$other/$file"
expect_output expected
expect_match other.log "^/$file.signature=granted"
expect_no_text other.log hush
expect_no_text err hush

describe 'a command that reopens a download names its copy'
run_script 'versus after\ncompare >live.txt\ncmdline\n' "$plain/$file" "$plain/cpu-after.pb.gz"
check 'it has no URL' test "$(grep '^pproftui ' out | grep -vcF "$plain")" = 1
eval "run $(sed -n 's/^pproftui //p' out) -compare -nodecount=20"
expect_status 0
check 'the sides differ' test "$(grep -F index.distance out)" = "$(grep index.distance live.txt || echo none)"

describe 'credentials are not shown'
run_script 'cmdline\n' "$@" -timeout 50 "me:hush4@$plain/$file?api_key=hush5&a=b"
expect_match out '^pproftui /.*/pprof\.[^ ]*\.pb\.gz$'
expect_no_text out hush
expect_no_text err hush
run -top "$@" "http://me:hush/4@$plain/refuse?token=hush5"
expect_error "http://$plain/refuse: " '403 Forbidden: no entry for *** ***'
expect_no_text err hush
run -inputs -format=json "http://me:hush4@$plain/$file?token=hush5" "$plain/$file"
expect_count out '"verdict": "usual"' 2
expect_no_text out hush
check 'a file of ours holds a secret' not grep -rq hush "$HOME"

# refused TEXT FLAG...
refused() {
    text=$1
    shift
    run -top "$@" $file
    expect_status 2
    expect_text err "$text"
}
describe 'bad flags'
printf 'A: b\nBearer hush\n' >headers
refused 'headers: line 2: expected "Name: value"' -header @headers
expect_no_text err hush
refused 'missing: No such file' -header @missing
refused 'whole number of seconds' -seconds soon
refused 'needs -tls_cert' -tls_key client.key

describe 'a proxy'
for variable in http_proxy HTTP_PROXY; do
    export "$variable=http://$other"
    : >other.log
    run -top "http://profiles.invalid/$file"
    expect_output expected
    run -top "$plain/$file"
    expect_output expected
    expect_count other.log '' 1
    expect_text other.log "http://profiles.invalid/$file"
    unset "$variable"
done

describe 'a unix socket'
run -top -unix_socket "$socket" "http://$plain/$file"
expect_output expected
expect_count socket.log "^/$file" 1

describe 'several URLs at once'
run -top $file $file
keep twice
run -top "$plain/meet" "$other/meet"
expect_output twice
run -top -diff_base "$plain/meet" "$other/meet"
expect_status 0

describe '-max_input holds for the body, and for what it inflates to'
size=$(wc -c <unpacked)
for name in unpacked $file; do
    run -top "-max_input=$size" "$plain/$name"
    expect_output expected
    for limit in $((size - 1)) 100; do
        run -top "-max_input=$limit" "$plain/$name"
        expect_status 1
        expect_match err "$plain/$name: larger than the limit.*-max_input"
    done
done

describe 'failures'
run -top -timeout 1 "$plain/stall"
expect_error 'timed out after 1s'
run -top "$plain/cut"
expect_error 'cut off' '100 bytes'
run -top "$plain/huge"
expect_error 'larger than the limit of 2GB' -max_input
run -top "$plain/stall" "$plain/gateway"
expect_error '/gateway: ' '502 Bad Gateway: No upstream'
run -top "$plain/loop"
expect_error 'more than 10 redirects'
run -top "$plain/redirect?to=file://$scratch/$file"
expect_error 'other than http or https'
run -top -unix_socket missing.sock "$plain/$file"
expect_error connect

finish
