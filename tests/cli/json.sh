#!/bin/sh
# V8 and speedscope profiles.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp "$srcdir"/tests/fuzz/seeds/v8-*/* "$srcdir"/tests/fuzz/seeds/speedscope/* .
run -top children.cpuprofile
if grep -q 'this build cannot' err; then
    expect_error "$(headers_of YAJL)"
    finish && exit 77
fi

describe 'samples, one of them out of order'
run -top -lines children.cpuprofile
expect_text out 'of 10ms total'
expect_match out '^ +6ms .* 6ms .*\(anonymous\) a.js:10 /app/a.js:10'
expect_match out '^ +4ms .* 10ms .*main /app/a.js:1$'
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

describe 'a heap profile of Node'
run -top -unit=B node.heapprofile
expect_text out 'Type: inuse_space'
expect_text out 'of 3273568B total'
expect_match out '^ +2717296B .* 2717296B .* big$'
expect_match out '^ +0 .* 3273568B .* Module._compile$'
expect_no_text out '(root)'
expect_empty err
run -top -lines -focus=small node.heapprofile
expect_match out 'Module._compile node:internal/modules/cjs/loader:1483$'
expect_no_text out big

describe 'sampled and evented profiles in one file'
run -top speedscope.json
expect_match out '^ +6ms .* 6ms .*work'
expect_match out '^ +4ms .* 10ms .*main'
run -tags speedscope.json
expect_match out '7ms .*two'
run -top -sample_index=samples speedscope.json
expect_text out 'of 4 total'

describe 'a sample lasts until the next, and idle time is no CPU'
run -top v8-idle.cpuprofile
expect_text out 'of 100ms total'
expect_no_text out '(idle)'
run -top -sample_index=wall v8-idle.cpuprofile
expect_match out '^ +900ms .*\(idle\)'

describe 'the wait for the first sample counts for nothing'
sed 's/"samples":\[2,3/"samples":[3,2/; s/\[0,900000\]/[700000,50000]/' v8-idle.cpuprofile >late
run -top late
expect_text out 'of 50ms total'

describe 'the old form with a head'
run -top -sample_index=samples v8-old-head.cpuprofile
expect_match out '^ +2 .* 2 .*work'

describe 'a caller that closes before its callee, at the same time'
run -top speedscope-misnested.json
expect_match out '^ +5ms .* 10ms .*main'
expect_match out '^ +1ms .* 5ms .*load'
expect_empty err

describe 'a callee that outlives its caller'
sed 's/"frame": 2, "at": 6/"frame": 2, "at": 8/' speedscope-misnested.json >edited
run -top edited
expect_match out '^ +6ms .* 6ms .*save'
expect_text err 'save stays open'

describe 'a frame that is never closed'
run -top speedscope-unclosed.json
expect_match out '^ +7ms .* 10ms .*main'
expect_text err 'main is never closed'

describe 'an unknown unit'
sed 's/"none"/"miles"/' speedscope.json >edited
run -top -sample_index=samples edited
expect_text out 'of 4 total'
expect_text err 'unknown unit "miles"'

# chain DEPTH: a tree that is one chain, with a hit at every node.
chain() {
    awk -v n="$1" 'BEGIN {
        printf "{\"startTime\":0,\"endTime\":%d,\"nodes\":[", n * 1000
        for (i = 1; i <= n; i++)
            printf "%s{\"id\":%d,\"hitCount\":1,\"callFrame\":{\"functionName\":\"f\"},\"children\":[%s]}",
                (i > 1 ? "," : ""), i, (i < n ? i + 1 : "")
        print "]}"
    }' >chain.json
}

describe 'deep trees'
chain 2000
run -top chain.json
expect_text out 'of 2s total'
chain 20000
run -top chain.json
expect_error 'too deep' '10 million frames'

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
refused node.heapprofile 's/556272/-1/' 'selfSize is missing, negative'
refused node.heapprofile 's/,"samples.*//' 'cut off'
refused speedscope.json 's/\[0, 1\]/[0, 2]/' 'profile 1: sample 2: there is no frame 2'
refused speedscope-unclosed.json 's/"C", "frame": 1/"C", "frame": 2/' 'event 3: it closes'
refused speedscope.json 's/0.002/1e300/' 'too large'

finish
