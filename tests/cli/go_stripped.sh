#!/bin/sh
# A Go program linked with -s -w in several ways, against what its own runtime says of its addresses.
command -v go >/dev/null || exit 77
# The user's cache spares building Go's library again.
GOCACHE=$(go env GOCACHE)
export GOCACHE
[ "$GOCACHE" != off ] || unset GOCACHE
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
built_with DW || exit 77
unset PPROF_BINARY_PATH DEBUGINFOD_URLS GOFLAGS
cp "$srcdir/tests/cli/native/stripped.go" .

# build PROGRAM LINKER-FLAGS ARG...: also writes PROGRAM.prof, and the runtime's frames to PROGRAM.frames.
build() {
    program=$1 flags=$2
    shift 2
    go build -o "$program" "-ldflags=$flags" "$@" stripped.go || exit 99
    "./$program" 61 >"$program.prof" 2>"$program.frames" || exit 99
}

# frames ARG...: "ADDRESS DEPTH FUNCTION FILE:LINE" for each frame, with no type arguments.
frames() {
    run -raw "$@"
    expect_status 0
    expect_empty err
    sed -n '/^Locations/,/^Mappings/p' out | sed -E 's/\[.*\]/[...]/; s/(:[0-9]+):[0-9]+ s=/\1 s=/; s/ s=[0-9]+.*//' |
        awk '$2 ~ /^0x/ { address = sprintf("%16s", substr($2, 3)); gsub(/ /, "0", address); depth = 0; sub(/.* M=[0-9]+/, "") }
             address && sub(/^ +/, "") { print address, depth++, $0 }' | sort
}

# agree PROGRAM: the runtime leaves out wrappers, the name of the first function and, before Go 1.21, callers.
agree() {
    frames "$1" "$1.prof" >ours
    sed 's/\[.*\]/[...]/' "$1.frames" | grep '^[0-9a-f]* 0 [^ ]' | sort >theirs
    check 'too few addresses' test "$(wc -l <theirs)" -gt 1000
    check 'frames differ from those of the runtime' test -z "$(comm -13 ours theirs)"
    address=$(sed -n 's/ 0 main.stir .*//p' ours | head -n 1)
    expect_match ours "^$address 0 main.stir .*/stripped.go:16\$"
    expect_match ours "^$address 1 main.step .*/stripped.go:20\$"
    expect_match ours "^$address 2 main.spin .*/stripped.go:26\$"
}

describe 'at a fixed address'
build fixed '-s -w'
agree fixed
run -list main.stir fixed fixed.prof
expect_match out '^ +[0-9]+ms +[0-9]+ms +16:.return x\*2654435761'
run -top -nodefraction=0 -symbolize=fastlocal fixed fixed.prof
expect_match out ' main.spin$'
expect_no_text out main.stir
run -disasm '^main.main$' fixed fixed.prof
expect_match out '^ROUTINE =+ main.main$'
expect_match out ';stripped.go:33$'
expect_match out ' <main.spin>'
expect_match out ' <main.main\+0x[0-9a-f]+>'

describe 'inlined callers are those that DWARF has'
build whole ''
objcopy --strip-all whole bare || exit 99
frames whole whole.prof | grep -E ' (main|fmt|strconv)\.' >theirs
frames bare whole.prof | grep -E ' (main|fmt|strconv)\.' >ours
expect_match ours '^[0-9a-f]+ 2 fmt\.'
check 'frames differ' diff theirs ours

describe 'position-independent'
build pie '-s -w' -buildmode=pie
agree pie

describe 'position-independent, and linked with C'
build external '-s -w -linkmode=external' -buildmode=pie
agree external

describe "Go's own build id"
id=$(go tool buildid fixed)
for spelling in "$id" "$(printf %s "$id" | od -An -v -tx1 | tr -d ' \n')"; do
    run -top -nodefraction=0 "-buildid=$spelling" fixed fixed.prof
    expect_text out main.spin
    run -top "-buildid=$spelling" pie fixed.prof
    expect_error 'pie has build id'
done

describe 'under perf'
awk '$3 == "main.stir" { printf "fixed 1 1.5: 1 cycles: %17s [unknown] (%s/fixed)\n", substr($1, 11), ENVIRON["PWD"]; exit }' \
    fixed.frames >perf.txt
run -folded fixed perf.txt
expect_match out '^main.spin;main.step;main.stir 1$'
expect_empty err
run -folded perf.txt
expect_text out main.stir
expect_text err 'nothing in the profile shows that it is the recorded build'

# spoil OFFSET BYTES: writes a copy with these bytes within its table.
spoil() {
    table=$(readelf -SW fixed | sed -n 's/.* \.gopclntab *PROGBITS *[0-9a-f]* \([0-9a-f]*\) .*/\1/p')
    cp fixed spoilt
    printf '%b' "$2" | dd of=spoilt bs=1 seek=$((0x$table + $1)) conv=notrunc 2>/dev/null
    run -top spoilt fixed.prof
    expect_status 0
    expect_no_text out runtime.
}

describe 'an unknown version'
spoil 0 '\0362'
expect_text err 'spoilt has no symbols, and its Go line table is of an unknown version, 0xfffffff2'

describe 'a damaged table'
spoil 32 '\0377\0377'
expect_text err 'its Go line table is damaged'
head -c 600000 fixed >spoilt
run -top spoilt fixed.prof
expect_text err 'names are missing: spoilt'

finish
