#!/bin/sh
# A C++ program, profiled by gperftools and linked in several ways, against addr2line.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
for feature in DW IBERTY; do
    built_with $feature || exit 77
done
unset PPROF_BINARY_PATH DEBUGINFOD_URLS
profiler='-Wl,--no-as-needed -lprofiler'
cp "$srcdir"/tests/cli/native/*.cc .
g++ -O2 -g -fPIC -c main.cc work.cc || exit 77

# record PROGRAM LINK-ARGUMENT...: writes PROGRAM.prof.
record() {
    program=$1
    shift
    # shellcheck disable=SC2086 # two words
    g++ -o "$program" -Wl,--build-id main.o "$@" $profiler || exit 77
    CPUPROFILE=$program.prof CPUPROFILE_FREQUENCY=1000 "./$program" >/dev/null 2>&1 || exit 99
}

expect_inlined() {
    expect_status 0
    expect_empty err
    expect_match out ' shapes::\(anonymous namespace\)::stir \(inline\)$'
    expect_match out ' shapes::Mixer::step \(inline\)$'
    expect_match out ' shapes::spin$'
}

# agree FILE BINARY PROFILE: each sampled address in FILE has the frames that addr2line gives it.
agree() {
    range=$(grep -aoE "[0-9a-f]+-[0-9a-f]+ .*/$1\$" "$3" | sed 's/ .*//' | tr '\n' -)
    start=$((0x${range%%-*}))
    range=${range%-}
    end=$((0x${range##*-}))
    bias=$start
    ! readelf -h "$1" | grep -q 'Type: *EXEC' || bias=0
    run -traces -addresses -symbolize=demangle=templates "$2" "$3"
    : >ours
    : >theirs
    grep -F work.cc out | grep -oE '[0-9a-f]{16}' | sort -u >addresses
    while read -r address; do
        check "$address is outside $1" test $((0x$address)) -ge "$start" -a $((0x$address)) -lt "$end"
        # addr2line 2.40 misnames an innermost frame that has no linkage name, so only its place counts.
        sed -n "s/.*$address //p" out | sed '/(inline)$/!q' |
            sed -E '1s/^[^/]*//; s/(:[0-9]+)(:[0-9]+)?( \(inline\))?$/\1/' >>ours
        addr2line -f -i -e "$1" "$(printf %x $((0x$address - bias)))" | c++filt -p | paste -d ' ' - - |
            sed -E '1s/^[^/]*//; s/ \(discriminator.*//' >>theirs
    done <addresses
    expect_match theirs '^shapes::Mixer<unsigned int>::step .*/work.cc:19$'
    check 'the frames differ from those of addr2line' diff theirs ours
}

describe 'a position-independent program'
record pie -pie work.o
run -top pie pie.prof
expect_inlined
keep named
agree pie pie pie.prof
run -list 'stir|spin' pie pie.prof
expect_match out '^ROUTINE =+ shapes::spin in .*/work.cc$'
expect_match out '[0-9]+ms +27: +mixer.step\(salt\);'

describe 'disassembly'
run -top -unit=ms pie pie.prof
flat=$(sed -n 's/^ *\([0-9]*\)ms .* shapes::\(spin\|Mixer::step\|.*::stir\)\( (inline)\)\{0,1\}$/\1/p' out | awk '{ sum += $1 } END { print sum }')
run -disasm 'stir' -unit=ms pie pie.prof
expect_match out '^ROUTINE =+ shapes::spin$'
expect_match out "^ *${flat}ms +[0-9]+ms \(flat, cum\)"
check 'the instructions do not add up' test "$(awk '$3 ~ /:$/ { sum += $1 } END { print sum }' out)" = "$flat"
expect_match out "^ +[.0-9ms]+ +[.0-9ms]+ +$(nm -C pie | sed -n 's/^0*\([0-9a-f]*\) T shapes::spin.*/\1/p'): .*;work.cc:[0-9]+$"
run -disasm main.redact cpu-before.pb.gz
expect_error demo

describe 'a program at a fixed address'
record fixed -no-pie work.o
run -top fixed fixed.prof
expect_inlined
agree fixed fixed fixed.prof

describe 'a shared library'
g++ -shared -o libwork.so work.o || exit 99
record client -L. -lwork "-Wl,-rpath,$scratch"
run -top client client.prof
expect_inlined
agree libwork.so client client.prof

describe 'the recorded path'
run -top pie.prof
expect_output named

describe 'the levels of -symbolize'
run -top -symbolize=demangle=templates pie.prof
expect_match out ' shapes::Mixer<unsigned int>::step \(inline\)$'
run -top -symbolize=local:demangle=full pie.prof
expect_match out ' shapes::spin\(int\)$'
run -top -symbolize=demangle=none pie.prof
expect_match out ' _ZN6shapes4spinEi$'
run -top -symbolize=fastlocal pie.prof
expect_match out ' shapes::spin$'
expect_no_text out inline
for mode in none remote; do
    run -top -symbolize=$mode pie pie.prof
    expect_empty err
    expect_match out ' \[pie\]$'
    expect_no_text out shapes
done
run -top -symbolize=local:quick pie.prof
expect_status 2
expect_text err '"quick" is not one of'

describe 'a missing binary'
mkdir kept store
mv pie kept/
id=$(readelf -n kept/pie | sed -n 's/.*Build ID: //p')
run -top pie.prof pie.prof
expect_status 0
expect_count err '' 1
expect_match err 'names are missing: cannot find /.*/pie; name the binary before the profile.*PPROF_BINARY_PATH'
mkfifo pie
run -top pie.prof
expect_text err 'cannot find'
rm pie

describe 'PPROF_BINARY_PATH'
export PPROF_BINARY_PATH=store:kept
run -top pie.prof
expect_output named
export PPROF_BINARY_PATH=store
mkdir "store/$id"
cp kept/pie "store/$id/"
run -top "-buildid=$id" pie.prof
expect_inlined
rm -r "store/${id:?}"

describe 'another build'
run -top -buildid=0123abcd kept/pie pie.prof
expect_error kept/pie "$id" 0123abcd
cp kept/pie .
run -top -buildid=0123abcd pie.prof
expect_status 0
expect_match err "names are missing: .*$id.*0123abcd"
expect_no_text out shapes

describe 'only a symbol table'
strip --strip-debug pie
run -top pie pie.prof
expect_empty err
expect_match out ' shapes::spin$'
expect_no_text out 'stir'

describe 'no symbols'
strip pie
run -top pie pie.prof
expect_status 0
expect_text err 'pie has no symbols'

describe 'a debug file found by build id'
objcopy --only-keep-debug kept/pie kept/pie.debug
mkdir -p "store/.build-id/${id%"${id#??}"}"
cp kept/pie.debug "store/.build-id/${id%"${id#??}"}/${id#??}.debug"
run -top pie pie.prof
expect_output named
unset PPROF_BINARY_PATH

describe 'a debug link'
mv kept/pie.debug symbols.dbg
objcopy --add-gnu-debuglink=symbols.dbg pie
run -top pie pie.prof
expect_output named

# with_pipe_at PATH PROGRAM: the program's profile opens, though a file that it links to is a pipe.
with_pipe_at() {
    rm -f "$1"
    mkfifo "$1"
    timeout 60 "$PPROFTUI" -top "$2" "${2##*/}.prof" >out 2>err
    status=$?
    expect_status 0
    rm "$1"
}

describe 'a debug link to a pipe'
with_pipe_at symbols.dbg pie

for version in 4 5; do
    describe "split DWARF $version"
    mkdir -p objects
    g++ -O2 -gdwarf-$version -gsplit-dwarf -fPIC -c work.cc -o objects/split.o || exit 99
    record split objects/split.o
    run -top split split.prof
    expect_inlined
    with_pipe_at objects/split.dwo split
    expect_match out ' shapes::spin$'
    mv split kept/
    with_pipe_at objects/split.dwo kept/split
    expect_match out ' shapes::spin$'
done

if command -v dwz >/dev/null; then
    describe 'entries that dwz has moved to a shared file'
    cp kept/pie pie
    cp kept/pie twin
    dwz -m shared.dbg pie twin || exit 99
    run -top pie pie.prof
    expect_inlined
    with_pipe_at shared.dbg pie
    expect_match out ' shapes::spin$'
    mkdir .dwz
    with_pipe_at .dwz/shared.dbg pie
fi

describe 'a damaged binary'
head -c 100 kept/pie >pie
run -top pie pie.prof
expect_status 0
expect_text err 'names are missing: pie'

finish
