# shellcheck shell=sh disable=SC2034 # for the test
# Sourced in place of lib.sh. Starts the stand-ins at $host, which end with the test.
command -v go >/dev/null || exit 77
GOCACHE=$(go env GOCACHE)
export GOCACHE
[ "$GOCACHE" != off ] || unset GOCACHE
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
built_with CURL && built_with YAJL || exit 77
unset http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY PPROF_TMPDIR

CGO_ENABLED=0 go build -o profilers "$srcdir"/tests/cli/profilers/*.go || exit 99
mkfifo ready
./profilers >ready &
server_id=$!
trap 'kill "$server_id"; rm -rf "$scratch"' EXIT
read -r host other hour <ready || exit 99

# at MINUTES [FORMAT]: the date so long after the last full hour.
at() {
    date -u -d "@$((hour + $1 * 60))" "+${2:-%Y-%m-%dT%H:%M:%SZ}"
}

quiet="$(at -120)..$(at -60)"
eventful="$(at -60)..$(at 0)"
deployed="$(at -30)..$(at 0)"
burst="$(at -50)..$(at -48)"
