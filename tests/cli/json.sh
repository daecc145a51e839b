#!/bin/sh
# V8 and speedscope profiles.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp "$srcdir"/tests/fuzz/seeds/v8-cpuprofile/* "$srcdir"/tests/fuzz/seeds/speedscope/* .
run -top children.cpuprofile
if grep -q 'this build cannot' err; then
    expect_error libjansson-dev
    finish && exit 77
fi

describe 'samples, one of them out of order'
run -top -lines children.cpuprofile
expect_text out 'of 10ms total'
expect_match out '^ +9ms .* 9ms .*\(anonymous\) a.js:10 /app/a.js:10'
expect_match out '^ +1ms .* 10ms .*main /app/a.js:1$'
expect_no_text out '(root)'
keep plain

describe 'a byte-order mark and CRLF'
printf '\357\273\277' >marked
awk '{ printf "%s\r\n", $0 }' children.cpuprofile >>marked
run -top -lines marked
expect_output plain

describe 'hit counts and parent links'
run -top parents.cpuprofile
expect_match out '^ +6ms .* 6ms .*leaf'
expect_match out '^ +2ms .* 8ms .*main'

describe 'sampled and evented profiles in one file'
run -top speedscope.json
expect_match out '^ +6ms .* 6ms .*work'
expect_match out '^ +4ms .* 10ms .*main'
run -tags speedscope.json
expect_match out '7ms .*two'
run -top -sample_index=samples speedscope.json
expect_text out 'of 4 total'

# refused FILE EDIT MESSAGE
refused() {
    describe "$1 after $2"
    sed "$2" "$1" >edited
    run -top edited
    expect_error "$3"
}

refused parents.cpuprofile 's/"hitCount": 1/"parent": 7/' 'cycle'
refused parents.cpuprofile 's/"id": 7/"id": 5/' 'two nodes have the id 5'
refused parents.cpuprofile '3s/:/;/' 'line 3'
refused parents.cpuprofile 4d 'cut off'
refused parents.cpuprofile 's/nodes/items/' 'not a profile'
refused children.cpuprofile 's/\[2, 3, 2/[2, 4, 2/' 'no node 4'
refused children.cpuprofile 's/, 6000//' '4 samples have 3 timeDeltas'
refused speedscope.json 's/\[0, 1\]/[0, 2]/' 'profile 1: sample 2: there is no frame 2'
refused speedscope.json 's/"C", "frame": 1/"C", "frame": 0/' 'event 3: it closes'
refused speedscope.json 's/0.002/1e300/' 'too large'
refused speedscope.json 's/"none"/"miles"/' 'unknown unit'

finish
