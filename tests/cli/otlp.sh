#!/bin/sh
# OpenTelemetry profiles: their forms, their layouts, and what only looks like them.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"
unset PPROF_BINARY_PATH DEBUGINFOD_URLS

escaped() {
    od -An -v -to1 | tr -d '\n' | tr -s ' ' '\134'
}

# text FIELD STRING
text() {
    message "$1" "$(printf '%s' "$2" | escaped)"
}

# packed FIELD NUMBER...
packed() (
    field=$1
    shift
    message "$field" "$(for value; do varint "$value"; done)"
)

# date_of SECONDS: as eight bytes.
date_of() (
    for shift in 0 8 16 24 32 40 48 56; do
        printf '\\%03o' $(((1700000000 + $1) * 1000000000 >> shift & 255))
    done
)

# at SECONDS...: the timestamps of a sample.
at() {
    message 5 "$(for second; do date_of "$second"; done)"
}

# framed BYTES...
framed() (
    for bytes; do
        size=$((${#bytes} / 4))
        printf '\\000\\000\\%03o\\%03o%s' $((size / 256)) $((size % 256)) "$bytes"
    done
)

# dictionary LEAF [MORE]: stack 1 is LEAF inlined into main, and stack 2 is main. Attributes 1 and 2 name threads.
dictionary() (
    entries=$(for table in 1 2 3 4 6 7; do message $table ''; done)
    for string in '' samples count main "$1" main.c thread.name cpu nanoseconds inuse_space bytes; do
        entries=$entries$(text 5 "$string")
    done
    main=$(message 3 "$(number 1 1)$(number 2 7)")
    message 2 "$entries$(
        message 3 "$(number 1 3)$(number 3 5)"
        message 3 "$(number 1 4)$(number 3 5)"
        message 2 "$(message 3 "$(number 1 2)$(number 2 3)")$main"
        message 2 "$main"
        message 7 "$(packed 1 1)"
        message 7 "$(number 1 2)"
        message 6 "$(number 1 6)$(message 2 "$(text 1 red)")"
        message 6 "$(number 1 6)$(message 2 "$(text 1 blue)")"
    )${2:-}"
)

# profile TYPE UNIT START SAMPLE...: it lasts for 10 s.
profile() (
    fields=$(message 1 "$(number 1 "$1")$(number 2 "$2")")'\031'$(date_of "$3")$(number 4 10000000000)
    fields=$fields$(message 5 "$(number 1 7)$(number 2 8)")$(number 6 50000000)
    shift 3
    message 2 "$fields$(for sample; do message 2 "$sample"; done)"
)

# resource RECORDS
resource() {
    message 1 "$(message 1 "$(message 1 "$(text 1 service.name)$(message 2 "$(text 1 shop)")")")$(message 2 "$1")"
}

# data SAMPLE...
data() {
    resource "$(profile 1 2 0 "$@")"
    printf '%s' "$tables"
}

# opens_as SAVED BYTES...
opens_as() {
    saved=$1
    shift
    craft it "$@"
    run -raw it
    expect_output "$saved"
    expect_empty err
}

# totals TOTAL ARG...
totals() {
    total=$1
    shift
    run -top "$@"
    expect_status 0
    expect_match out "Showing nodes accounting for $total, "
}

refused() {
    craft it "$1"
    run -top it
    shift
    expect_error "$@"
}

tables=$(dictionary hash)
leaf=$(number 1 1)
root=$(number 1 2)
new=$(data "$leaf$(packed 2 1)$(packed 4 30 10)$(at 1 8)" "$root$(packed 2 2)$(packed 4 2)$(at 9)")
old=$(data "$leaf$(packed 2 30 10)$(packed 3 1)$(at 1 8)" "$root$(packed 2 2)$(packed 3 2)$(at 9)")

describe 'what a profile holds'
craft new.otlp "$new"
run -top -lines new.otlp
expect_text out 'Duration: 10s, Total samples = 42'
expect_text out 'Time: 2023-11-14 22:13:20 UTC'
expect_match out '^ +40 .* 40 .* hash main.c:3 \(inline\)$'
expect_match out '^ +2 .* 42 .* main main.c:7$'
totals 40 -tagfocus=thread.name=red new.otlp
totals 42 -tagfocus=service.name=shop new.otlp
totals 12 -time=5s.. new.otlp
run -raw new.otlp
keep whole
expect_text out 'PeriodType: cpu nanoseconds'
expect_text out 'Period: 50000000'

describe 'the layout of 1.8 and 1.9'
opens_as whole "$old"
describe 'the dictionary first'
opens_as whole "$tables" "${new%"$tables"}"
describe 'repeated fields that are not packed'
opens_as whole "$(data "$leaf$(number 2 1)$(number 4 30)$(number 4 10)$(at 1)$(at 8)" \
    "$root$(number 2 2)$(number 4 2)$(at 9)")"
opens_as whole "$(data "$leaf$(number 2 30)$(number 2 10)$(number 3 1)$(at 1 8)" \
    "$root$(number 2 2)$(number 3 2)$(at 9)")"

describe 'only field 2'
craft it "$(data "$leaf$(packed 2 1)" "$root$(packed 2 2)")"
totals 3 it
craft it "$(data "$leaf$(packed 2 2)$(at 1 2 3 4)")"
totals 4 -tagfocus=thread.name=blue it
craft it "$(data "$leaf$(packed 2 9)$(at 1)")"
totals 9 it
describe 'field 2 would give a sample two thread names'
craft it "$(data "$leaf$(packed 2 1 2)$(at 1 2)")"
totals 3 it
describe 'field 2 uses all of the attributes'
craft it "$(data "$leaf$(packed 2 1)$(at 1)" "$root$(packed 2 2)$(at 2)")"
totals 2 it
describe 'field 2 has an attribute of a frame'
craft it "$(resource "$(profile 1 2 0 "$leaf$(packed 2 2)$(at 1)")")" "$(dictionary hash "$(message 2 "$(packed 4 2)")")"
totals 2 it

describe 'both layouts fit'
either=$(data "$leaf$(packed 2 2)$(at 1)")
refused "$either" 'layout cannot be told' 'JSON'
refused "$(framed "$either" "$either")" 'layout cannot be told'
describe 'another message tells'
craft it "$(framed "$either" "$new" "$either")"
totals 44 it
craft it "$(framed "$either" "$old" "$either")"
totals 46 it
describe 'messages of both layouts'
craft it "$(framed "$old" '' "$new")"
totals 84 it
refused "$(framed "$old" "$either" "$new")" 'mixes the layouts'
describe 'no field that moved'
craft it "$(data "$leaf$(at 1 2)")"
totals 2 it

describe 'one value for several timestamps'
craft it "$(data "$leaf$(packed 2 1)$(packed 3 1)$(at 1 2 3)" "$root$(packed 2 11)$(packed 3 2)$(at 4 8)")"
totals 14 it
expect_text err 'one value for several timestamps'
totals 5 -time=5s.. it

describe 'links'
link=$(dictionary hash "$(message 4 "$(text 1 0123456789abcdef)$(text 2 zzzzzzzz)")")
for sample in "$(packed 4 5)$(number 3 1)" "$(packed 2 5)$(number 4 1)"; do
    craft it "$(resource "$(profile 1 2 0 "$leaf$sample")")" "$link"
    totals 5 -tagfocus=span_id=7a7a7a7a7a7a7a7a it
done

describe 'each message has its own dictionary, and its samples the time of their profile'
later=$(resource "$(profile 1 2 10 "$leaf$(packed 4 5)")")$(dictionary sort)
craft two.otlp "$(framed "$new" "$later")"
run -top two.otlp
expect_text out 'Duration: 20s, Total samples = 47'
expect_match out '^ +40 .* hash'
expect_match out '^ +5 .* sort'
totals 5 -time=10s.. two.otlp

describe 'several sample types'
craft it "$(resource "$(profile 7 8 0)$(profile 1 2 0 "$leaf$(packed 4 3)")$(profile 1 10 0 "$root$(packed 4 700)")")" \
    "$tables"
totals 3 it
totals 700B -sample_index=samples_bytes it
expect_no_text out hash
describe 'snapshots'
craft it "$(resource "$(profile 9 10 0 "$leaf$(packed 4 3)")$(profile 9 10 30 "$leaf$(packed 4 4)")")" "$tables"
totals 7B it
expect_text err 'snapshots of inuse_space from several times are added up'
totals 4B -time=20s.. it

describe 'cumulative profiles of 1.8'
cumulative=$(resource "$(message 2 "$(message 1 "$(number 1 1)$(number 2 2)$(number 3 2)")$(message 2 "$leaf$(packed 2 9)")")")$tables
craft it "$cumulative"
totals 9 it
expect_empty err
craft it "$(framed "$cumulative" "$cumulative")"
totals 18 it
expect_text err 'profiles of samples are cumulative'

describe 'frames of gRPC'
opens_as whole "\\000$(framed "$new")"
squeezed=$(gzip <new.otlp | escaped)
opens_as whole "\\001$(framed "$squeezed")"
craft it "\\001$(framed "$squeezed")\\000$(framed "$later")"
totals 47 it
head -c -9 it >short
totals 42 short
expect_text err 'cut off in message 2'
refused "\\001$(framed "${squeezed%????????????????????????????????????????}")" 'message 1'
describe 'an empty message is no flag of gRPC'
opens_as whole "$(framed '' "$new")"

describe 'more events than can keep their times'
{
    craft start "$(message 1 "$(number 1 1)$(number 2 2)")\\031$(date_of 0)"
    craft start "\\012$(varint 2100037)\\022$(varint 2100032)\\022$(varint 2100027)$(escaped <start)" \
        "\\022$(varint 2100007)$leaf\\042$(varint 2100000)"
    cat start
    head -c 2100000 /dev/zero | tr '\0' '\3'
    craft end "$tables"
    cat end
} >it
totals 6300000 it
expect_text err 'too many samples to keep the time of each'

describe 'cut off'
head -c -9 two.otlp >it
totals 42 it
expect_text err 'cut off in message 2'
head -c 150 two.otlp >it
run -top it
expect_error 'cut off: its first message'
head -c -9 new.otlp >it
run -top it
expect_error 'cut off'
refused "${new%"$tables"}" 'cut off: it has no dictionary'
refused "$tables" 'holds no OpenTelemetry profile'

describe 'damaged'
refused "$new$new" 'joined as by cat'
refused "$(data "$(number 1 3)$(packed 4 1)")" 'refers to stacks'
refused "$(framed "$new" "$(data "$leaf$(packed 2 3)$(packed 4 1)")")" 'message 2: corrupt' 'attributes'
refused "$(framed "$new" "$(data "$leaf$(packed 4 1 2)$(at 1 2 3)")")" '2 values for 3 timestamps'
refused "$(data "$leaf$(packed 4 1)$(text 5 odd)")" 'corrupt: an impossible field'

describe '1.7 and earlier'
type=$(message 1 "$(number 1 1)$(number 2 2)")
refused "$(resource "$(message 2 "$type$(message 2 "$(number 2 1)$(packed 3 5)")$(packed 3 1)")")$tables" '1.7 or earlier'
refused "$(resource "$(message 2 "$(text 1 0123456789abcdef)\\021$(date_of 0)$(message 8 "$type")")")" '1.7 or earlier'

describe 'other signals'
span=$(resource "$(message 2 "$(text 1 0123456789abcdef)$(text 2 01234567)$(text 5 GET)\\071$(date_of 0)")")
refused "$span" 'not a profile but OpenTelemetry traces'
refused "$(framed "$(resource "$(message 2 "\\011$(date_of 0)$(number 2 9)")")")" 'but OpenTelemetry logs'
refused "$(resource "$(message 2 "$(text 1 requests)$(text 3 count)$(message 5 '')")")" 'but OpenTelemetry metrics'
craft it "$(framed "$span" "$new")"
totals 42 it
expect_text err 'skipped 1 message of other signals, such as traces'

describe 'in a folder, compressed, and from a pipe'
mkdir folder
gzip <new.otlp >folder/profile
craft folder/spans "$span"
totals 42 folder
"$PPROFTUI" -raw - <folder/profile >out 2>err
status=$?
expect_output whole

if built_with ARCHIVE && command -v zstd >/dev/null; then
    describe 'messages that are compressed one by one'
    squeezed=$(zstd -qc new.otlp | escaped)
    craft it "$(framed "$squeezed" "$squeezed")"
    totals 84 it
    squeezed=$(head -c 400000 /dev/zero | zstd -qc | escaped)
    craft it "$(framed "$squeezed")"
    run -top -max_input=100kB it
    expect_error 'larger than the limit'
fi

if built_with DW && echo 'int native_work(void) { return 1; }' | cc -g -shared -fPIC -Wl,--build-id -xc -o libwork.so -; then
    describe 'a native frame'
    address=$((0x$(nm libwork.so | sed -n 's/ T native_work//p')))
    # native BUILD-ID
    native() {
        craft it "$(resource "$(profile 1 2 0 "$(number 1 3)$(packed 4 6)")")" "$(dictionary hash "$(
            text 5 libwork.so
            text 5 process.executable.build_id.gnu
            message 6 "$(number 1 12)$(message 2 "$(text 1 "$1")")"
            message 1 "$(number 2 1048576)$(number 4 11)$(packed 5 3)"
            message 2 "$(number 1 1)$(number 2 $address)"
            message 7 "$(packed 1 3 2)"
        )")"
        run -top it
    }
    native "$(readelf -n libwork.so | sed -n 's/.*Build ID: //p')"
    expect_match out '^ +6 .* native_work$'
    expect_no_text out 'File: libwork.so'
    native abcdef
    expect_match out '^ +6 .* \[libwork.so\]$'
    expect_text err 'the profile is of abcdef'
fi

if ! built_with YAJL; then
    finish
    exit
fi

cat >pretty.json <<'END'
{
  "resourceProfiles": [{
    "resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "shop"}}]},
    "scopeProfiles": [{"scope": {"name": "any"}, "profiles": [{
      "sampleType": {"typeStrindex": 1, "unitStrindex": 2},
      "samples": [
        {"stackIndex": 1, "attributeIndices": [1], "values": ["30", 10], "linkIndex": null,
         "timestampsUnixNano": ["1700000001000000000", "1700000008000000000"]},
        {"stackIndex": 2, "attributeIndices": [2], "values": ["2"], "timestampsUnixNano": [1700000009000000000]}],
      "timeUnixNano": "1700000000000000000", "durationNano": "10000000000",
      "periodType": {"typeStrindex": 7, "unitStrindex": 8}, "period": "50000000"}]}]}],
  "dictionary": {
    "mappingTable": [{}],
    "locationTable": [{}, {"lines": [{"functionIndex": 2, "line": "3"}, {"functionIndex": 1, "line": "7"}]},
                      {"lines": [{"functionIndex": 1, "line": "7"}]}],
    "functionTable": [{}, {"nameStrindex": 3, "filenameStrindex": 5}, {"nameStrindex": 4, "filenameStrindex": 5}],
    "linkTable": [{}, {"spanId": "7A7a7a7a7a7a7a7a"}, {"spanId": "enp6enp6eno="}],
    "stringTable": ["", "samples", "count", "main", "hash", "main.c", "thread.name", "cpu", "nanoseconds"],
    "attributeTable": [{"value": {}}, {"keyStrindex": 6, "value": {"stringValue": "red"}},
                       {"keyStrindex": 6, "value": {"stringValue": "blue"}}],
    "stackTable": [{}, {"locationIndices": [1]}, {"locationIndices": [2]}]}
}
END
line=$(tr -d ' \n' <pretty.json)

describe 'JSON'
run -raw pretty.json
expect_output whole
describe 'snake_case'
sed -E 's/([a-z])([A-Z])([a-z]{3})/\1_\l\2\3/g; s/x(Nano)/x_nano/' pretty.json >it
expect_text it '"timestamps_unix_nano"'
run -raw it
expect_output whole
describe 'the names of 1.8'
sed 's/"samples":/"sample":/; s/"lines"/"line"/g' pretty.json >it
run -raw it
expect_output whole
describe 'ids in hexadecimal and base64'
sed 's/null/1/; s/"stackIndex": 2/&, "linkIndex": 2/' pretty.json >it
totals 42 -tagfocus=span_id=7a7a7a7a7a7a7a7a it

describe 'the values of attributes'
more='{"key": "thread.name", "value": {"stringValue": "outer"}}, {"keyStrindex": 7, "value": {"intValue": "-4"}},'
more=$more'{"key": "all", "value": {"arrayValue": {"values": [{"boolValue": true}, {"doubleValue": 0.5},'
more=$more'{"stringValueStrindex": 3}]}}}, {"key": "empty", "value": {"stringValue": ""}},'
sed "s/\"attributes\": \[/&$more/" pretty.json >it
run -raw it
expect_text out 'all:[true 0.5 main] service.name:[shop] thread.name:[red]'
expect_text out 'cpu:[-4]'
expect_no_text out 'empty:'

describe 'members in any order, and null'
printf '{"dictionary":%s,%s\n' "$(echo "$line" | sed 's/.*"dictionary"://; s/}$//')" \
    "$(echo "$line" | sed 's/^{//; s/,"dictionary".*/}/; s/"profiles":/"schemaUrl":null,&/')" >it
run -raw it
expect_output whole
describe 'cumulative profiles in JSON'
for temporality in 2 '"AGGREGATION_TEMPORALITY_CUMULATIVE"'; do
    sed "s/\"sampleType\": {/&\"aggregationTemporality\": $temporality, /" pretty.json pretty.json >it
    totals 84 it
    expect_text err 'are cumulative'
done

describe 'JSON lines'
printf '\357\273\277%s\r\n\r\n%s' "$line" "$line" >it
totals 84 it
expect_empty err
cat pretty.json pretty.json >it
totals 84 it
head -c -40 it >short
totals 42 short
expect_text err 'cut off in line'
printf '%s\n%.90s\n{"resourceLogs":[]}\n%s\n%.90s' "$line" "$line" "$line" "$line" >it
totals 84 it
expect_text err 'skipped 1 line that cannot be read, line 2'
expect_text err 'cut off in line 5'
expect_text err 'such as logs'
printf 'HTTP/1.1 200 OK\r\n\r\n%s' "$line" >it
totals 42 it
describe 'JSON behind lengths'
opens_as whole "$(framed "$(printf '%s' "$line" | escaped)")"

describe 'JSON that is refused'
for list in resourceProfiles scopeProfiles profiles samples stackTable; do
    for item in 5 '[]'; do
        sed "s/\"$list\": \[/&$item, /" pretty.json >it
        run -top it
        expect_error 'has a value of the wrong kind'
    done
done
head -c 900 pretty.json >it
run -top it
expect_error 'cut off'
sed 's/"30"/"many"/' pretty.json >it
run -top it
expect_error '"values" has a value of the wrong kind'
sed 's/"stackIndex"/"locationsLength"/' pretty.json >it
run -top it
expect_error '1.7 or earlier'
line='{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"GET /","duration":5,"status":200}]}]}]}'
printf '%s\n' "$line" "$line" "$line" >it
run -top it
expect_error 'not a profile but OpenTelemetry traces'

finish
