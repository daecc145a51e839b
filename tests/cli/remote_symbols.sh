#!/bin/sh
# Names from the server of a fetched profile.
# shellcheck source=tests/cli/servers.sh
. "${srcdir:?}/tests/cli/servers.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"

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
