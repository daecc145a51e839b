#!/bin/sh
# Names from the server of a fetched profile.
command -v go >/dev/null || exit 77
GOCACHE=$(go env GOCACHE)
export GOCACHE
[ "$GOCACHE" != off ] || unset GOCACHE
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"
built_with CURL || exit 77

export CGO_ENABLED=0
(cd "$data/demo" && go build -buildvcs=false -o "$scratch/demo" .) || exit 99
go build -o server "$srcdir/tests/cli/server/main.go" || exit 99
mkfifo demo.ready server.ready
./demo -listen 127.0.0.1:0 >demo.ready &
demo_id=$!
./server >server.ready &
server_id=$!
trap 'kill "$demo_id" "$server_id"; rm -rf "$scratch"' EXIT
read -r index <demo.ready || exit 99
read -r plain _ <server.ready || exit 99

describe "net/http/pprof, which gives no files"
run -top -lines -symbolize=remote:force "${index}goroutine"
expect_status 0
expect_match out ' net/http\.\(\*conn\)\.serve$'
expect_no_text out server.go

mkdir -p debug/pprof
craft debug/pprof/bare "$(names unused)" "$(message 4 "$(number 1 2)$(number 3 4096)")" "$(sample 7 2)"
cp cpu-before.pb.gz debug/pprof/named

describe 'a server without the page'
run -top -symbolize=remote "$plain/debug/pprof/bare"
expect_status 0
expect_match err 'names are missing: .*/debug/pprof/symbol: .*404'

describe 'a profile without names'
printf 'num_symbols: 1\n0x1000 main.found\n0x2000 main.unasked\n' >debug/pprof/symbol
run -top -header 'X-Key: sesame' "http://ann:secret@$plain/debug/pprof/bare"
expect_match out '^ +7 .* main\.found$'
expect_no_text err missing
expect_count plain.log '^/debug/pprof/symbol login=ann:secret .*sesame' 1

describe 'no question without need or leave'
: >plain.log
run -top "$plain/debug/pprof/named"
for mode in none local; do
    run -top -symbolize=$mode "$plain/debug/pprof/bare"
    expect_text out '<unknown>'
done
expect_count plain.log '^/debug/pprof/' 3
expect_no_text plain.log symbol

finish
