#!/bin/sh
# dot, the pictures that Graphviz makes of it, web and flamesvg.
command -v dot >/dev/null && command -v xmllint >/dev/null || exit 77
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
unset DISPLAY WAYLAND_DISPLAY BROWSER

expect_xml() {
    expect_status 0
    check "$1 is not well-formed" xmllint --noout --nonet "$1"
}

# expect_element NAME TEXT: an XML reader finds TEXT in an element or attribute of that name.
expect_element() {
    check "no $1 holds $2" \
        test "$(xmllint --nonet --xpath "boolean((//*|//@*)[local-name()='$1'][contains(., '$2')])" out)" = true
}

printf 'main;relay;hot 60\nmain;left;leaf 25\nmain;right;leaf 15\n' >calls.folded

describe 'the call graph'
run -dot calls.folded
expect_text out 'Showing nodes accounting for 100, 100% of 100 total\l'
expect_text out '[label="hot\n60 (60.00%)" fontsize=28 '
expect_text out '[label="main\n0 of 100 (100%)" fontsize=10 color="#c81e0a"'
expect_count out '^N[0-9]+ -> ' 6
expect_no_text out 'style=dashed'
run -dot cpu-before.pb.gz
expect_count out '^N[0-9]+ \[' 80
expect_text out '(inline)'

describe 'a node count keeps the root and the costs, and bridges the rest'
run -dot -nodecount=3 calls.folded
expect_text out 'Showing top 3 nodes out of 6'
expect_match out 'style=dashed tooltip="main -> hot \(60\)"'
expect_match out 'style=dashed tooltip="main -> leaf \(40\)"'

describe 'a bridge that heavier calls go round is left out'
printf 'a;b;c 50\na;b 30\na;rare;c 2\n' >round.folded
run -dot -nodecount=3 round.folded
expect_text out '"b -> c (50)"'
expect_no_text out '"a -> c'

describe 'a light edge stays if it is the only way to a node'
run -dot -edgefraction=0.5 calls.folded
expect_text out '"left -> leaf (25)"'
expect_no_text out '"right -> leaf'

describe 'call_tree'
run -dot -call_tree calls.folded
expect_text out '[label="leaf\n25 (25.00%)"'
expect_text out '[label="leaf\n15 (15.00%)"'
run -dot -call_tree -nodecount=3 calls.folded
expect_match out 'style=dashed tooltip="main -> leaf \(25\)"'

describe 'a diff is red and green'
printf 'main;old 500\nmain;same 500\n' >base.folded
printf 'main;fresh 500\nmain;same 500\n' >new.folded
run -dot -diff_base=base.folded new.folded
expect_match out 'label="fresh.n500 .* color="#c81e0a"'
expect_match out 'label="old.n-500 .* color="#0a8c28"'

describe 'names stay text'
{
    printf '%s 10\n' 'say"hi' 'a\Nb\G\l' '<b>&amp&nbsp' "end\\" ']]>'
    awk 'BEGIN { for (i = 0; i < 20000; i++) printf "&"; print " 10" }'
    printf 'bell\007\377\357\277\277 10\n'
} >names.folded
printf '{"nodes":[{"id":1,"callFrame":{"functionName":"x&lt;&nope;"},"hitCount":1}],
"samples":[1],"timeDeltas":[5],"startTime":0,"endTime":9}' >entity.cpuprofile
for report in -svg -flamesvg; do
    run "$report" names.folded
    expect_xml out
    for name in 'say"hi' 'a\Nb\G\l' '<b>&amp&nbsp' "end\\" ']]>' 'bell\x07\xff\uffff' '&&&…'; do
        expect_element text "$name"
        expect_element title "$name"
    done
    built_with YAJL || continue
    run "$report" entity.cpuprofile
    expect_xml out
    expect_element text 'x&lt;&nope;'
    expect_element title 'x&lt;&nope;'
done

describe 'Graphviz formats'
for pair in png:PNG pdf:%PDF gif:GIF8 ps:%!PS; do
    run "-${pair%:*}" calls.folded
    expect_status 0
    head -c 4 out >magic
    check "no ${pair#*:} at the start" grep -qaF "${pair#*:}" magic
done

describe 'without Graphviz'
for report in -png -web; do
    env PATH="$HOME" "$PPROFTUI" "$report" calls.folded >out 2>err
    status=$?
    is_native && expect_error 'package graphviz'
done
check 'a file was left' test ! -e profile001.svg

describe 'web without a display'
run -web calls.folded
expect_text err 'no display; open profile001.svg'
expect_xml profile001.svg

describe 'web does not wait for the browser, or let it print'
mkfifo opened
printf '#!/bin/sh\necho noise; echo noise >&2; echo "$@" >opened\n' >browser
chmod +x browser
export BROWSER='./browser --new;tab' TMPDIR="$scratch"
run -web calls.folded
expect_status 0
timeout 60 cat opened >arguments
expect_match arguments "^--new;tab $scratch/pproftui-.*\.svg$"
expect_xml "$(cut -d ' ' -f 2- arguments)"
expect_empty out
expect_no_text err noise
export BROWSER=./absent
if is_native; then
    run -web calls.folded
    expect_status 1
    expect_text err 'cannot run ./absent'
fi

describe 'the flame graph'
run -flamesvg -compact_labels calls.folded
expect_xml out
expect_text out '<title>main: 100 (100%), flat 0</title><rect x="12.0" y="39" width="1375.0"'
expect_text out '<title>hot: 60 (60.00%), flat 60</title><rect x="12.0" y="75" width="824.6"'
expect_count out 'script|href|url\(' 0
run -flamesvg -invert calls.folded
expect_text out '<title>leaf: 40 '
run -flamesvg -ignore=hot calls.folded
expect_text out 'ignore=hot'
expect_no_text out '<title>relay'
printf 'main;wide 100000\nmain;narrow 1\n' >narrow.folded
run -flamesvg narrow.folded
expect_text out '<title>wide'
expect_no_text out '<title>narrow'
printf 'wide 90\nstore.(*Inventory).reserve 10\n' >qualified.folded
run -flamesvg qualified.folded
expect_text out '>reserve</text>'

describe 'the flame graph of a comparison'
for n in 1 2 3 4; do
    printf 'main;old 50%d\nmain;same 90%d\nmain;slow 10%d\n' $n $n $n >"base-$n.txt"
    printf 'main;same 90%d\nmain;slow 60%d\n' $n $n >"new-$n.txt"
done
run -flamesvg -diff_base='base-*.txt' new-*.txt
expect_xml out
expect_match out '<title>slow: .*, up</title>.*#ff9b3d'
expect_match out '<title>old: .*\(gone\), down</title>.*#a9b4fa'
expect_match out '<title>same: .*#e3e3e0'
expect_text out 'Width is base and new together.'

describe 'a stack 100,000 deep'
awk 'BEGIN { for (i = 0; i < 100000; i++) printf "f%d;", i; print "leaf 1" }' >deep.folded
run -flamesvg deep.folded
expect_xml out
expect_text out 'Frames deeper than 1000 are left out'
for option in -call_tree=true -call_tree=false; do
    run -dot "$option" deep.folded
    expect_count out '^N[0-9]+ -> ' 79
    expect_text out 'label="leaf\n1 (100%)"'
done

finish
