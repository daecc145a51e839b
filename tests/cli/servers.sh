# shellcheck shell=sh
# Sourced in place of lib.sh. Starts the demo, whose /debug/pprof/ URL is $index, and server/, which serves the
# scratch folder at $plain, $other, $secure, $mutual and $socket. Both end with the test.
command -v go >/dev/null || exit 77
# The user's cache spares building Go's library again.
GOCACHE=$(go env GOCACHE)
export GOCACHE
[ "$GOCACHE" != off ] || unset GOCACHE
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
built_with CURL || exit 77
unset http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY PPROF_TMPDIR

export CGO_ENABLED=0
(cd "$data/demo" && go build -buildvcs=false -o "$scratch/demo" .) || exit 99
go build -o server "$srcdir/tests/cli/server/main.go" || exit 99

mkfifo demo.ready server.ready
./demo -listen 127.0.0.1:0 >demo.ready &
demo_id=$!
./server >server.ready &
server_id=$!
trap 'kill "$demo_id" "$server_id"; rm -rf "$scratch"' EXIT
# shellcheck disable=SC2034 # for the test
read -r index <demo.ready || exit 99
# shellcheck disable=SC2034
read -r plain other secure mutual socket <server.ready || exit 99
