#!/bin/sh
# What binaries add to the output of perf, which is written here as its versions and options print it.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
built_with DW || exit 77
case $(uname -m) in x86_64 | aarch64) ;; *) exit 77 ;; esac
unset PPROF_BINARY_PATH DEBUGINFOD_URLS
cp "$srcdir/tests/cli/native/callers.c" .
mkdir rebuilt
gcc -g -shared -fPIC -DLIBRARY -Wl,--build-id -o libwork.so callers.c || exit 77
gcc -g -fPIE -pie -Wl,--build-id -o pie callers.c -L. -lwork &&
    gcc -g -no-pie -o fixed callers.c -L. -lwork &&
    gcc -g -fPIE -pie -Wl,--build-id -DREBUILT -o rebuilt/pie callers.c -L. -lwork || exit 99
base=$((0x55d1232b0000))

# code FILE FUNCTION: its instructions, with their places.
code() {
    objdump -l --no-show-raw-insn "--disassemble=$2" "$1"
}

# in_mix FILE FUNCTION: the address of an instruction of the inlined call.
in_mix() {
    echo $((0x$(code "$1" "$2" | sed -n '/callers.c:5$/,$s/^ *\([0-9a-f]*\):.*/\1/p' | head -n 1)))
}

# after_call FILE CALLEE: the return address in main, which is on the next line.
after_call() {
    echo $((0x$(code "$1" main | sed "1,/<$2[>@]/d" | sed -n 's/^ *\([0-9a-f]*\):.*/\1/p' | head -n 1)))
}

# frame FILE FUNCTION ADDRESS SHIFT
frame() {
    start=0x$(nm "$1" | sed -n "s/ T $2\$//p")
    printf '\t%16x %s+0x%x (%s)\n' $(($3 + $4)) "$2" $(($3 - start)) "$scratch/$1"
}

# chains PROGRAM SHIFT: one sample in the program, and one in the library.
chains() {
    echo 'app 7 1.1: 3 cycles:'
    frame "$1" hot "$(in_mix "$1" hot)" "$2"
    frame "$1" main "$(after_call "$1" hot)" "$2"
    printf '\napp 7 1.2: 2 cycles:\n'
    frame libwork.so library_work "$(in_mix libwork.so library_work)" 0
    frame "$1" main "$(after_call "$1" library_work)" "$2"
    echo
}

nameless() {
    sed -E 's/ (hot|main)\+0x[0-9a-f]+/ [unknown]/' "$1"
}

expect_lines() {
    run -list '^(main|hot|library_work)$' "$@"
    expect_empty err
    expect_match out '^ +[.3] +3 +17: +return mix'
    expect_match out '^ +[.2] +2 +23: +return mix'
    expect_match out '^ +\. +3 +28: +hot\('
    expect_match out '^ +\. +2 +29: +library_work\('
    run -disasm '^main$' "$@"
    expect_match out '^ +\. +3 +[0-9a-f]+: (call|bl) .*<hot>'
}

# expect_stack 'STACK VALUE' ARG...
expect_stack() {
    wanted=$1
    shift
    run -folded "$@"
    expect_status 0
    check "no stack $wanted" grep -qxF "$wanted" out
}

describe 'offsets in the file'
chains pie 0 >pie.txt
expect_lines pie.txt
expect_lines pie pie.txt
chains fixed $((-0x400000)) >fixed.txt
expect_lines fixed.txt

describe 'addresses in the process'
chains fixed 0 >process.txt
expect_lines process.txt
chains pie $base >process.txt
expect_lines process.txt

describe "perf's frames stay, unless the program is named"
expect_stack 'main;hot 3' pie.txt
expect_stack 'main;hot;mix 3' pie pie.txt
cp pie renamed
expect_stack 'main;hot;mix 3' renamed pie.txt
expect_stack 'main;library_work;mix 2' libwork.so pie.txt
expect_empty err

describe 'calls that perf lists as inlined'
sed '2{h;s/hot+/mix+/;s/(.*)/(inlined)/;G;}' pie.txt >inlined.txt
expect_lines inlined.txt
expect_stack 'main;hot;mix 3' inlined.txt
expect_stack 'main;hot 3' -noinlines -symbolize=none inlined.txt

describe 'the frame that the kernel interrupted is no return address'
{ echo 'app 7 1.1: 3 cycles:' && printf '\tffffffff81000e46 interrupt+0x16 ([kernel.kallsyms])\n' &&
    frame pie main "$(after_call pie hot)" 0 && echo; } >kernel.txt
run -list '^main$' kernel.txt
expect_match out '^ +\. +3 +29: '

describe 'perf had no names'
nameless pie.txt >nameless.txt
expect_lines pie nameless.txt
expect_stack 'main;hot;mix 3' renamed nameless.txt
nameless process.txt >unmapped.txt
expect_stack '[pie];[pie] 3' pie unmapped.txt
expect_match err 'names are missing: .*--show-mmap-events'
# map PID START
map() {
    printf 'app %d 1.0: PERF_RECORD_MMAP2 %d/%d: [%#x(0x2000) @ 0 fe:00 12 0]: r-xp %s\n' "$1" "$1" "$1" "$2" "$scratch/pie"
}
{ map 7 $base && map 8 $((base - 0x100)) && cat unmapped.txt; } >mapped.txt
expect_lines pie mapped.txt

describe 'another build'
expect_stack 'main;hot 3' rebuilt/pie pie.txt
expect_text err 'the program is not used: rebuilt/pie does not fit the recorded addresses'
run -disasm '^main$' rebuilt/pie pie.txt
expect_match out '^ +\. +3 +[0-9a-f]+: (call|bl) .*<hot>'
mv pie kept
expect_stack '[pie];[pie] 3' rebuilt/pie nameless.txt
expect_text err 'rebuilt/pie does not fit'
expect_match err 'names are missing: cannot find /.*/pie; name the binary before the profile'
cp rebuilt/pie pie
expect_stack '[pie];[pie] 3' nameless.txt
expect_stack 'main;hot 3' pie.txt
expect_empty err
run -list '^hot$' pie.txt
expect_text out 'No source information for hot'
expect_match err 'lines need the profiled build of /.*/pie'
run -disasm '^main$' pie.txt
expect_error 'not known to be the recorded build'

if [ "$(uname -m)" = x86_64 ]; then
    describe 'a build in which only the hot function differs'
    chains fixed 0 >edited.txt
    start=$((0x$(nm fixed | sed -n 's/ T hot$//p') - 0x400000))
    leaf=$(($(in_mix fixed hot) - 0x400000))
    cp fixed rebuilt/fixed
    # No-ops, and then an instruction of two bytes that starts just before the sample.
    { head -c $((leaf - start - 1)) /dev/zero | tr '\0' '\220' && printf '\146\220\220\220'; } |
        dd of=rebuilt/fixed bs=1 seek=$start conv=notrunc 2>/dev/null
    expect_stack 'main;hot 3' rebuilt/fixed edited.txt
    expect_text err 'rebuilt/fixed does not fit'
fi

describe 'a base of another build'
chains pie 0 >new.txt
run -top -diff_base=pie.txt pie new.txt
expect_text err '-noinlines treats all alike'
run -top -diff_base=pie.txt new.txt
expect_no_text err noinlines

describe 'a program that nothing ties to the recording'
sed '/main+/d' pie.txt >leaves.txt
nameless leaves.txt >nameless.txt
expect_stack '[pie] 3' kept nameless.txt
expect_text err 'nothing shows that kept is the recorded'
expect_stack 'hot;mix 3' -symbolize=force kept nameless.txt
sed 's/ (.*//' pie.txt >objectless.txt
expect_stack 'main;hot 3' kept objectless.txt
expect_text err '-F +dso'

describe 'perf.data has build ids'
mkdir bin
printf 'PERFILE2\000' >perf.data
id=$(readelf -n kept | sed -n 's/.*Build ID: //p')
cat >bin/perf <<END
#!/bin/sh
[ "\$1" = script ] && exec cat nameless.txt
echo "$id $scratch/pie"
END
chmod +x bin/perf
PATH=$PWD/bin:$PATH
expect_stack 'hot;mix 3' kept perf.data
expect_empty err
expect_stack '[pie] 3' pie perf.data
expect_match err "the program is not used: pie has build id .*, but the profile is of $id"
cache=$HOME/.debug/.build-id/${id%"${id#??}"}/${id#??}
mkdir -p "$cache"
cp kept "$cache/elf"
expect_stack 'hot;mix 3' perf.data
expect_empty err

finish
