#!/bin/sh
# Pyroscope and Parca, against the stand-ins of profilers/. store.go has the data behind each figure.
# shellcheck source=tests/cli/profilers/start.sh
. "${srcdir:?}/tests/cli/profilers/start.sh"

for kind in pyroscope parca; do
    server=$kind+http://$host
    if [ $kind = pyroscope ]; then
        label=service_name cpu=process_cpu:cpu:nanoseconds:cpu:nanoseconds
    else
        label=job cpu=parca_agent:samples:count:cpu:nanoseconds:delta
    fi
    shop="$server/cpu{$label=\"shop\"}"

    describe "$kind: a range is one merge, with the duration that the server leaves out"
    run -top -time="$quiet" "$shop"
    expect_text out 'Duration: 1hrs, Total samples = 484.80s (13.47%)'
    expect_match out '^ +484.80s +100%.* main.serve$'
    expect_empty err
    tail -n 2 out >rows
    run -raw -time="$quiet" "$shop"
    expect_text out 'Period: 10000000'
    expect_no_text out 'Period: 1000000000'
    run -top "$shop"
    expect_text out 'Duration: 1hrs'

    describe "$kind: spellings of one source"
    for source in \
        "/$cpu{$label=\"shop\"}?time=$quiet" \
        "?query=$cpu{ $label = 'shop', pod=~\"web-.+|a?b#c&d{2}\", }&from=$(at -120)&until=$(at -60)" \
        "/?query=$(echo "$cpu" | sed 's/:/%3A/g')%7B$label%3D%22shop%22%2C+pod%21%3D%22x%22%7D&time=$quiet" \
        "/?type=cpu&selector={$label=shop}&start=$((hour - 7200))&end=$((hour - 3600))000" \
        "/?selector=$label=shop&time=$(at -120 %H:%M)..$(at -60 %H:%M:%S)" \
        "{$label=shop}?time=$(at -120 %Y-%m-%dT%H:%MZ)..$(at 0 %Y-%m-%dT%H:%M:%S+01:00)" \
        "?${cpu%%:*}{$label=shop}&time=$quiet"; do
        run -top "$server$source"
        tail -n 2 out >last
        check "$source gives other rows" cmp -s rows last
    done
    for time in 15m -15m -15m.. now-15m..now -2d..-2865m 10m..25m; do
        run -top -time="$time" "$shop"
        expect_text out 'Duration: 900s'
    done
    run -top -time=10m..12m "$shop?time=$eventful"
    expect_match out '^ +144s .* main.compact$'

    describe "$kind: without a selector it lists sources that can be pasted"
    run -top "$server/?time=$eventful"
    expect_status 1
    expect_empty out
    expect_text err "inuse_space{$label=\"shop\"}?time=$eventful'"
    expect_no_text err "inuse_space{$label=\"cart\"}"
    expect_no_text err /samples
    odd=$(sed -n "s/^ *[0-9]*  '\(.*odd.*\)'$/\1/p" err | head -n 1)
    run -top "$odd"
    expect_match out '^ +240s +100%.* main.odd$'
    run_script "open $server/?type=heap&time=$quiet\npick 1\ntop\n" cpu-before.pb.gz
    expect_match out '^ +200MB +100%.* main.cache$'

    describe "$kind: snapshots are a mean over time, in which processes add up"
    run -top -time="$quiet" "$server/heap{$label=shop}"
    expect_text out 'Mean over time of 480 snapshots'
    expect_text out '100% of 200MB total'
    expect_no_text out Duration
    run -top -time="$eventful" "$server/goroutine{$label=cart}"
    expect_text out '100% of 30 total'
    run -timeline -time="$eventful" "$server/heap{$label=shop}"
    expect_match out '318MB .* growing \+(1\.9.|2|2\.0.)MB/min +total'
    run -top -time="$(at -100)..$(at -90)" -base_time=rest "$server/heap{$label=shop}?time=$quiet"
    expect_text out 'accounting for 0, 0% of 200MB total'

    describe "$kind: without a series, the profile opens and says what it is"
    run -top -time="$quiet" "$server/busy/heap{$label=shop}"
    expect_text out "The server's sum of all snapshots"
    expect_text out '46.88GB total'
    expect_text err 'there is no series over time: the server answered 503: too many outstanding requests'

    describe "$kind: the timeline is the server's series"
    run -timeline -focus=nothing -time="$eventful" "$shop"
    expect_text out "Burst $(at -50 %T)..$(at -48 %T): 160.16s"
    expect_text out "-time=$burst -base_time=rest"
    expect_match out '^ +746.40s .* total$'
    run_script "burst\n" "$shop?time=$eventful"
    expect_match out '^ +\+144s +new +main.compact$'
    expect_text out 'Base: 586.24s in 3480s'

    describe "$kind: findings read the series"
    run -findings "$shop?time=$eventful"
    expect_text out "burst $burst"
    run -report "$shop?time=$eventful"
    expect_status 0
    run -findings "$server/heap{$label=shop}?time=$eventful"
    expect_text out 'The service holds ever more memory'
    for type in cpu heap; do
        run -findings "$server/$type{$label=shop}?time=$quiet"
        expect_text out 'Findings: none'
    done

    describe "$kind: time fetches, and undo and a failure leave what was there"
    run_script "time=$burst\ntop\n" "$shop?time=$eventful"
    expect_text out '100% of 160.16s total'
    run_script "time=$burst\ntime=$quiet\nundo\ntop\n" "$shop"
    expect_text out '100% of 160.16s total'
    run_script "time=$burst\nreset\nreload\ntop\n" "$shop?time=$eventful"
    expect_text out '100% of 746.40s total'
    run_script "time=$(at -120)..$(at -30)\n" "$server/cpu{$label=cart}?time=$eventful"
    expect_text err "nothing matched in $(at -120)..$(at -30)"

    describe "$kind: base_time"
    for base in -1d 2d yesterday "$(at -60)" "..$(at -60 %H:%M)" "$(at -180).."; do
        run -why -time="$deployed" -base_time="$base" "$shop"
        expect_text out 'Base: 242.40s in 1800s'
        expect_match out '^ +\+117.60s +new +main.encode$'
    done
    expect_text out 'Total: +49% per second'
    run -why -time="$deployed" -base_time=before "$shop"
    expect_text out 'Base: 386.40s in 1800s'
    run -top -time="$deployed" -base_time="$quiet" "$shop"
    expect_text out 'accounting for 117.60s, 48.51% of 242.40s total'
    run_script "base_time=-1d\ntime=$burst\nreload\nwhy\nbase_time=\ntop\n" "$shop"
    expect_text out 'Base: 16.16s in 120s'
    expect_text out '100% of 160.16s total'

    describe "$kind: diff_base has the same time unless it has its own"
    run_script "time=$burst\nwhy\n" -diff_base="$server/cpu{pod=web-1}" "$shop"
    expect_text out 'Base: 80.08s in 120s'
    run_script "diff_base=$shop?time=$quiet\ntime=$burst\nwhy\n" "$shop"
    expect_text out 'Base: 484.80s in 1hrs'
    run -proto -output=$kind.pb.gz -time="$quiet" "$shop"
    run -why -time="$deployed" -diff_base=$kind.pb.gz "$shop"
    expect_match out '^ +\+117.60s +new +main.encode$'
    run_script "base_time=$quiet\nwhy\n" -diff_base="$shop" $kind.pb.gz
    expect_text out 'Base: 484.80s in 1hrs'

    describe "$kind: sources of servers merge, but not with a file"
    run -timeline -time="$eventful" "$server/cpu{pod=web-1}" "$server/cpu{pod=web-2}"
    expect_match out '^ +746.40s .* total$'
    run -top "$shop" cpu-before.pb.gz
    expect_error 'cannot be merged with other sources'

    describe "$kind: a range that the server has only a part of"
    run -top -time="$eventful" "$server/cpu{$label=cart}"
    expect_text err "the server has only $(at -20)..$(at 0) of the range"
    expect_text out 'Duration: 1200s, Total samples = 120s'

    describe "$kind: mistakes"
    run -top "$server/$cpu{$label=nobody}"
    expect_error 'nothing matched in'
    run -top "$server/cpu{$label=nobody}"
    expect_error 'nothing matched in'
    run -top "$server/wall{}"
    expect_error 'no type "wall"' inuse_space
    run -top "$server/cpu{pod=~\"(\"}"
    expect_error 'the server answered 400: failed to parse'
    run -top "$server/wrong/cpu{}"
    expect_error 404 'with its prefix?'
    run -top -sample_index=inuse_space "$shop"
    expect_error '/heap{...}'
    run -top "$server/cpu"
    expect_error "'.../cpu{}'"
    run -top "$server/login/$cpu{}"
    expect_error 'is damaged, or not one of'

    describe "$kind: credentials work under a prefix, and stay secret"
    secured="$host/proxy/uid/x/cpu{$label=shop, pod!=\"a?b=#\"}"
    printf 'Authorization: Bearer s3cret-token\nX-Scope-OrgID: team-rocket\n' >headers
    script="base_time=-1d\nwhy\ncmdline\nreport\ncomments\noptions\n"
    run_script "$script" -time="$deployed" -header=@headers "$kind+http://$secured"
    expect_status 0
    cat out err >said
    reopen=$(sed -n 's/^pproftui //p' out | head -n 1)
    eval "run -why $reopen"
    expect_match out '^ +\+117.60s +new +main.encode$'
    for source in "me:s3cret-token@$secured" "$secured?api_key=s3cret-token" "me:s3cret-token@$host/proxy/uid/x"; do
        run_script "$script" -time="$deployed" -header='X-Scope-OrgID: team-rocket' "$kind+http://$source"
        check 'it neither opens nor lists' grep -qE 'main.encode|inuse_space' out err
        cat out err >>said
    done
    for source in "me:s3cret-wrong@$secured" "$secured?api_key=s3cret-wrong"; do
        run -top "$kind+http://$source"
        expect_error '401: invalid credentials' '-header=@FILE'
        cat err >>said
    done
    run -top -header='Authorization: Bearer s3cret-token' "$kind+http://$secured"
    expect_error 'no org id' X-Scope-OrgID
    run -top -header='X-Scope-OrgID: team-wrong' "$kind+http://me:s3cret-token@$secured"
    expect_error '403: no tenant ***'
    for source in "login/cpu{}" "cpu{a=\"b}?api_key=s3cret-token" "moved/cpu{}?api_key=s3cret-token"; do
        run -top -header=@headers "$kind+http://me:s3cret-token@$host/$source"
        cat out err >>said
    done
    find "$HOME" -type f -exec gzip -cdf {} + >>said
    grep -a '^other:' requests >>said
    check 'a credential shows' not grep -aE 's3cret|team-|Basic ' said
done

describe 'a redirect to another server takes a GET along, and no POST'
check "$other got no request" grep -q '^other: /api/profiles/' requests
check "$other got a POST" not grep -q '^other: /querier' requests

pyroscope=pyroscope+http://$host
describe 'Pyroscope: what is asked for, and its limits'
: >requests
run -top -time="$quiet" "$pyroscope?service=shop"
expect_count requests SelectMergeProfile 1
expect_text requests "SelectMergeProfile $((hour - 7200))000 $((hour - 3600))000 process_cpu:cpu:"
run_script "time=$quiet\n" "$pyroscope?service=wide"
expect_count err 'the server trimmed the profile to its limit on nodes: 20.00% of it is in "other"' 2
run -top -time=2d "$pyroscope?service=shop"
expect_error 'actual: 48h0m0s, limit: 1d' 'ask for a shorter time'
run -top -time=-170h..-166h "$pyroscope?service=shop"
expect_text err 'the server has only'
expect_text err 'cuts off what is older than a week'
expect_match out '^Duration: (1\.9.|2|2\.0.)hrs'
run -why -base_time='last week' "$pyroscope?service=shop"
expect_error 'the base ' 'nothing matched' 'older than a week'

parca=parca+http://$host
describe 'Parca: last week, and a profile past the limit of the gateway'
run -why -time="$deployed" -base_time=week "$parca/cpu{job=shop}"
expect_text out "?time=$(at -10110)..$(at -10080)"
run -top -time="$quiet" "$parca/cpu{job=wide}"
expect_match out '^ +192s +80.00%.* main.hot$'
expect_text requests /parca.query.v1alpha1.QueryService/Query
run -top -time=2d "$parca/cpu{job=wide}"
expect_error '4 MB limit' 'status 8: grpc: trying to send message larger than max' 'shorter time'

describe 'source code comes from the checkout'
mkdir shop
printf 'line %s\n' 1 2 3 4 5 6 7 8 9 'serve here' 11 >shop/main.go
run -list=main.serve -time="$quiet" "$pyroscope?service=shop"
expect_match out '484.80s +484.80s +10:line serve here'

describe 'mistakes that need no server'
while read -r source complaint; do
    run -top "$source"
    expect_error "$complaint"
done <<END
pyroscope://$host must begin with pyroscope+http://HOST
http+parca://$host must begin with parca+http://HOST
parca+me:word@$host must begin with parca+http://HOST
parca+$host/cpu{} must begin with parca+http://HOST
$parca/cpu{job} the selector is not of the form
$parca/cpu{job="shop} the selector is not of the form
$parca/cpu{}?type=heap more than one type
$parca/cpu{}?tme=1h no parameter "tme"
$parca/cpu{}?base_time=-1d give -base_time=
$parca/cpu{}?time=1h&from=now-2h time as well as from
$parca/cpu{}?time=soon "soon" is not a time
$parca/cpu{}?time=-1h..-2h it ends before it begins
$parca/cpu{}?time=9999999999.. is too far away
END

finish
