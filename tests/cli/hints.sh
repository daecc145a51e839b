#!/bin/sh
# No dead ends: what an empty report says, names that are near, and merge_generics.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

printf '%s\n' 'main.main;main.(*server).render;gzip.NewWriter 60' 'main.main;main.parse 40' >a.folded

# says TEXT ARG...: the report works, and standard error has just that.
says() {
    text=$1
    shift
    describe "$*"
    run "$@"
    expect_status 0
    expect_count err '' 1
    expect_text err "$text"
}

says 'focus=rendre matches nothing in this profile; did you mean main.(*server).render?' -top -focus=rendre a.folded
says 'ignore=main.Prase matches nothing in this profile; did you mean main.parse?' -top -ignore=main.Prase a.folded
says 'the filter focus=zebra matches' -top -focus=main -focus+=zebra -hide=gzip a.folded
says 'the filter ignore=main leaves no samples; try without ignore' -top -ignore=main -focus=parse a.folded
says 'together, the filters focus=render and ignore=gzip leave' -tree -focus=render -ignore=gzip -hide=parse a.folded
says 'together, the filters focus=render and focus=parse leave' -top -focus=render -focus+=parse a.folded
says 'the filter tagfocus=user=ann matches nothing' -tags -tagfocus=user=ann cpu-before.pb.gz
says 'mine finds none of your code' -top -mine -mine_pattern=zebra a.folded
echo 'main.main;main.idle 5' >b.folded
says 'together, the filters focus=parse and input=b.folded leave' -top -focus=parse -input=b.folded a.folded b.folded

describe 'a function that is not there'
run -peek='^main\.render$' a.folded
expect_error "did you mean main.(*server).render?"
run -list=zebra a.folded
expect_error "no function matches 'zebra'"
expect_no_text err 'did you mean'
run -peek=parse -hide=gzip -focus=render a.folded
expect_error 'the filter focus=render leaves none; try focus='
run -list=mallocgc -mine cpu-before.pb.gz
expect_error 'the filter mine leaves none; try mine=false'

# merges NAME FIRST SECOND
merges() {
    describe "merging $2"
    printf 'main;%s 1\nmain;%s 2\n' "$2" "$3" >generic.folded
    run -folded -merge_generics -symbolize=none generic.folded
    printf 'main;%s 3\n' "$1" >expected
    expect_output expected
}

merges 'a.(*Tree[...]).Get.func1' 'a.(*Tree[go.shape.[]int]).Get.func1' 'a.(*Tree[...]).Get.func1'
merges 'a.Max[...]' 'a.Max[int]' 'a.Max[go.shape.struct { x int }]'
merges 'std::vector<...>::push_back' 'std::vector<int>::push_back' 'std::vector<std::pair<a, b> >::push_back'
merges 'ns::max<...>(...)' 'int ns::max<int>(int, int)' 'unsigned long ns::max<unsigned long>(long, long)'
merges 'Set<...>::operator<(...) const' 'Set<a>::operator<(a) const' 'Set<b>::operator<(b) const'
merges 'operator<< <...>(...)' 'os& operator<< <a>(os&, a)' 'os& operator<< <b>(os&, b)'
merges 'core::ptr::drop_in_place<...>' 'core::ptr::drop_in_place<fn() -> u8>' 'core::ptr::drop_in_place<u8>'
merges '<a::Vec<...> as b::Drop>::drop' '<a::Vec<u8> as b::Drop>::drop' '<a::Vec<T> as b::Drop>::drop'
merges 'a::sort' 'a::sort::h0123456789abcdef' 'a::sort::hfedcba9876543210'

describe 'what only looks generic stays'
printf '%s 1\n' 'a.B.<init>;a.B::<clinit>;a.run_[j];libc.so[+1f];<module>;a.f(int[]);f[abi:cxx11]();operator<;/a/[id]' >plain.folded
run -folded -merge_generics plain.folded
expect_output plain.folded

describe 'filters take either name, and undo parts them again'
printf '%s\n' 'main;a.Max[int] 1' 'main;a.Max[string] 2' 'main;other 4' >generic.folded
run_script 'merge_generics\nfolded a.Max[...]\nfolded string\nundo\nfolded Max\n' generic.folded
printf '%s\n' 'main;a.Max[...] 3' 'main;a.Max[...] 2' 'main;a.Max[int] 1' 'main;a.Max[string] 2' >expected
expect_output expected

finish
