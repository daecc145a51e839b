#!/bin/sh
# What `mine` leaves to <not my code>, and its parts as filters.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

# Values are powers of two, so a sum tells which stacks were kept.
cat >service.folded <<END
net/http.(*conn).serve;main.handle;runtime.gcAssistAlloc 1
runtime.gcBgMarkWorker;runtime.scanobject 2
runtime.mcall;runtime.schedule;runtime.netpoll 4
net/http.(*conn).serve;vendor/golang.org/x/net/http/httpguts.ValidHeaderFieldName 8
runtime.goexit;database/sql.(*DB).connectionOpener;time.Now 16
END

describe 'a report has one row for all that is not mine'
run -mine -top service.folded
expect_match out '^ *30 .* <not my code>$'
expect_no_text out collector

describe 'the focus on a part shows its functions, without what my code causes there'
run -mine -top '-focus=^<garbage collector>$' service.folded
expect_match out '^ *2 .* runtime.scanobject$'
expect_no_text out gcAssistAlloc
expect_empty err

describe 'the rest goes by its outermost package that says anything'
run -top '-focus=^<in database/sql>$' service.folded
expect_text out 'accounting for 16,'

describe 'a filter within a part moves nothing out of it'
run -top '-focus=^<scheduler>$' -hide=schedule -show_from=netpoll service.folded
expect_text out 'accounting for 4,'

describe 'a part can be ignored, and so can all of them'
run -mine -top '-ignore=^<HTTP server>$' service.folded
expect_text out 'accounting for 23,'
expect_empty err
run -top '-ignore=^<not my code>$' service.folded
expect_text out 'accounting for 1,'

describe 'other patterns do not see the names of parts'
run -mine -top -ignore=collector service.folded
expect_text out 'accounting for 31,'

finish
