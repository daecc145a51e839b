#!/bin/sh
# JSON request logs.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp "$srcdir"/tests/fuzz/seeds/json-request-log/* .
run -top grpc.log
if ! built_with YAJL; then
    expect_error "$(headers_of YAJL)"
    finish && exit 77
fi

# flat VALUE NAME
flat() {
    expect_match out "^ +$1 .*%  $2\$"
}

# repeat COUNT LINE
repeat() {
    yes "$2" | head -n "$1"
}

describe 'gRPC: a method has its service only where two share it'
flat 4ms Add
flat 6ms shop.Cart/Get
flat 10ms shop.Stock/Get
expect_match out '^ +0 .* 10ms .*shop.Cart$'
expect_text out 'Duration: 4s'
expect_text err 'skipped 3 lines that are not requests: 2 of other JSON (first in line 1), 1 of text or broken JSON (line 5)'
expect_count err '' 1
keep grpc
run -top -sample_index=failed grpc.log
expect_text out 'of 2 total'
flat 1 Add
flat 1 shop.Stock/Get

describe 'gRPC with no codes'
echo '{"msg":"served","grpc.method":"Add","grpc.time_ms":2}' >plain.log
run -top plain.log
flat 2ms Add
expect_empty err

describe 'Rails: duration is in milliseconds, and only 5xx fails'
run -top rails.log
flat 40ms 'BooksController#show'
flat 50ms 'BooksController#create'
flat 10ms 'GET /api/:version/books/:id'
expect_empty err
keep rails
run -top -sample_index=failed rails.log
expect_text out 'of 1 total'
run -top -tagfocus=status=400:599 rails.log
expect_text out 'for 60ms'
run -tags rails.log
expect_match out '50ms .*: 500$'
expect_match out '40ms .*: ann$'
expect_match out '30ms .*: /books/1$'

describe 'Sidekiq: duration is in seconds'
run -top sidekiq.log
flat 2s MailJob
flat 3s IndexJob
expect_text err 'skipped 3 lines'
run -top -sample_index=failed sidekiq.log
expect_text out 'of 2 total'

describe 'one flag overrides one field'
run -top -log_name=username rails.log
flat 40ms ann
flat 10ms '\(no username\)'
run -top -log_duration=db:ms rails.log
flat 5ms 'BooksController#show'
run -top -log_duration=duration sidekiq.log
flat 1.50s MailJob
run -top -log_status=method rails.log
expect_text err 'a status of no known kind, such as "GET", in 4 requests'
run -top -log_status=typo rails.log
expect_text err 'no status in 4 requests'
run -top -log_name=typo rails.log
expect_error '(typo)' 'method, path, controller'
run -top -log_duration=typo:ms rails.log
expect_error '(typo:ms)' 'method, path, controller'

cat >own.log <<'END'
{"req":{"op":"read"},"took":2,"tookUs":7,"span":"1m30s","rc":"NOT_FOUND","ts":1772359200000}
{"req":{"op":"read"},"took":3,"tookUs":8,"span":"1.5 s","rc":503,"ts":1772359201000000}
{"req":{"op":"write"},"took":4,"tookUs":9,"span":"-1s","rc":0,"ts":1772359202000000000,"id":123456789012345678901}
{"req":{"op":"write"},"took":5,"tookUs":1,"span":"500ms","rc":"meh","ts":"noon"}
END

describe 'unknown fields are listed'
run -top own.log
expect_error 'not a profile' '-log_name' 'req.op, took, tookUs, span, rc, ts, id'
head -n 1 own.log >one.log
run -top -log_name=op one.log
expect_error 'not a profile' 'req.op'
{ echo '{"req":{"op":"re' && cat own.log; } >cut.log
run -top cut.log
expect_error 'not a profile' 'req.op'

describe 'named fields'
run -top -log_name=req.op -log_duration=took:ms own.log
flat 5ms read
expect_text out 'Duration: 2s'
expect_text err 'neither RFC 3339 nor a count from 1970 in 1 request (line 4)'
run -top -log_name=req.op -log_duration=tookUs own.log
flat 15us read
run -top -log_name=req.op -log_duration=span own.log
flat 91.50s read
expect_text err 'skipped 1 request whose span is not a duration (line 3)'
run -top -log_name=req.op -log_duration=took:s -log_status=rc -sample_index=failed own.log
expect_text out 'of 2 total'
expect_text err '"meh", in 1 request, not counted as failed (line 4)'
run -top -log_name=req.op -log_duration=took:s -sample_index=failed own.log
expect_error failed
run -stats -format=csv -by=rc -tagfocus=req.op=write -log_name=req.op -log_duration=took:s -log_labels=rc,req.op own.log
expect_match out '^meh,1,.*,5000000000,'
expect_match out '^0,1,.*,4000000000,'
expect_count out '' 3
run -top -log_labels=a,b,c,d,e,f,g,h,i rails.log
expect_error 'at most 8 fields'
run_script cmdline -log_name=req.op -log_duration=took:s -log_status=rc own.log
expect_text out '-log_name=req.op -log_duration=took:s -log_status=rc own.log'

describe 'a unit is never guessed'
run -top -log_name=req.op -log_duration=took own.log
expect_error 'line 1' '-log_duration=took:UNIT'
run -top -log_duration=took:miles own.log
expect_status 2
expect_text err 'ns, us, ms'
echo '{"route":"/","duration":5}' >route.log
run -top route.log
expect_error 'duration has no unit'

describe 'a log of one line, with no newline'
head -n 1 rails.log | tr -d '\n' >one.log
run -top one.log
flat 30ms 'BooksController#show'

describe 'a byte-order mark, CRLF, blank lines and gzip'
{ printf '\357\273\277' && awk '{ printf "%s\r\n\r\n", $0 }' rails.log; } | gzip >marked
run -top marked
expect_output rails
expect_empty err

describe 'cut off at both ends'
{ echo '{"key":"a"}],"duration":3}' && cat rails.log && printf '{"method":"GET","pa'; } >cut.log
run -top cut.log
expect_output rails
expect_text err '2 of text or broken JSON (first in line 1)'

for filler in 'the server is starting up' '{"msg":"the server is starting up"}'; do
    describe "after more of '$filler' than a detector sees"
    { repeat 9000 "$filler" && cat rails.log; } >late.log
    run -top late.log
    expect_output rails
    expect_text err 'skipped 9000 lines'
done

describe 'several batches lose no line, and count them all'
{ repeat 15000 "$(head -n 1 rails.log)" && echo 'goroutine 1 [running]:'; } >long.log
run -top -sample_index=requests long.log
expect_text out 'of 15000 total'
expect_text err '(line 15001)'
expect_text err '-log_dump'

describe 'a goroutine dump among requests, wherever it lies'
run -traces "$srcdir/tests/fixtures/go-panic.txt"
keep dump
{ head -n 15000 long.log && cat "$srcdir/tests/fixtures/go-panic.txt" rails.log; } |
    sed 's/^/shop-1  | /' | gzip >both.log.gz
run -traces -log_dump both.log.gz
expect_output dump
run -top -log_dump rails.log
expect_error 'holds no goroutine dump'
run -top -log_dump cpu-before.pb.gz
expect_text out 'Type: cpu'

describe 'a goroutine dump after a log with no requests'
{ echo starting && repeat 9000 '{"msg":"all is well"}' && cat "$srcdir/tests/fixtures/go-panic.txt"; } >panic.log
run -top panic.log
expect_text out 'Type: goroutine'

describe 'profiles in one line of JSON are not logs'
for name in v8-cpuprofile/children.cpuprofile speedscope/speedscope.json; do
    tr -d '\n' <"$srcdir/tests/fuzz/seeds/$name" >one-line.json
    run -top -log_name=name one-line.json
    expect_text out 'of 10ms total'
done

describe 'a folder passes over a log with unknown fields'
mkdir folder
cp own.log rails.log folder
run -top folder
expect_text out 'of 100ms total'

time=2026-01-01T10:00:00.000000001Z
for prefix in "$time " "[pod/shop-1/app] $time " 'shop-1  | ' "$(printf '\033[36mshop_1 |\033[0m ')" \
    "$time stdout F " 'Jan 01 10:00:00 box shop[12]: ' 'I [10:00:00 #12]  INFO -- : [f3a] '; do
    describe "behind '$prefix'"
    sed "s,^,$prefix," rails.log >prefixed.log
    run -top prefixed.log
    expect_text out 'of 100ms total'
    expect_empty err
done

describe "within Docker's JSON, whose time serves where a request has none"
line='{"controller":"Carts","action":"show","duration_s":1}'
for second in 10 14; do
    printf '{"log":"%s\\n","stream":"stdout","time":"2026-01-01T10:00:%sZ"}\n' "$(echo "$line" | sed 's/"/\\"/g')" "$second"
done >docker.log
run -top docker.log
flat 2s 'Carts#show'
expect_text out 'Duration: 4s'

describe 'lines that the runtime has split are joined, across batches too'
repeat 60000 "$time stdout P {\"controller\":\"Big 
$time stdout P carts\",\"action\":
$time stdout F \"show\",\"duration_s\":1}" >split.log
run -top -sample_index=requests split.log
flat 20000 'Big carts#show'
expect_empty err

describe 'a compressed log that is cut off opens as far as a plain one'
for count in 900 90000; do
    seq -f '{"controller":"Carts","action":"show","duration_ms":%g}' "$count" | gzip >whole.gz
    head -c $(($(wc -c <whole.gz) / 2)) whole.gz >cut.gz
    gzip -dc <cut.gz >cut.log 2>/dev/null
    run -top -sample_index=requests cut.gz
    expect_match out "of $(grep -c '}$' cut.log) total"
    expect_text err "cut off in line $(($(wc -l <cut.log) + 1));"
done

describe "Workhorse's default route"
mkdir gitlab
cat >gitlab/workhorse <<'END'
{"duration_ms":20,"method":"GET","msg":"access","route":"^/api/","status":200,"system":"http"}
{"duration_ms":900,"method":"GET","msg":"access","route":"","status":502,"system":"http"}
END
run -top gitlab/workhorse
flat 20ms 'GET \^/api/'
flat 900ms 'GET \(default route\)'
expect_empty err

describe 'the layers that log one request are kept apart'
echo '{"controller":"Carts","action":"show","status":200,"duration_s":0.8}' >gitlab/production_json.log
echo '{"route":"/api/:version/carts","status":200,"duration_s":0.01}' >gitlab/api_json.log
echo '{"grpc.method":"Get","grpc.code":"OK","grpc.time_ms":5}' >gitlab/gitaly
echo '{"grpc.method":"Get","grpc.code":"OK","grpc.time_ms":6,"virtual_storage":"main"}' >gitlab/praefect
run -top gitlab
expect_error '4 kinds' 'web (api_json.log and 1 more)' Workhorse gRPC Praefect
if built_with ARCHIVE; then
    tar cf gitlab.tar gitlab
    run -top gitlab.tar
    expect_error 'JSON request log, Workhorse' 'JSON request log, gRPC'
    run -top 'gitlab.tar:gitlab/*_json.log'
    expect_text out 'of 810ms total'
    tar cf cut.tar cut.gz
    run -top cut.tar
    expect_status 0
    expect_text err 'cut off in line'
fi
cat gitlab/* >tailed.log
run -top -tagfocus=layer=web tailed.log
expect_text out 'for 0.81s'
expect_text err 'once in each layer'

finish
