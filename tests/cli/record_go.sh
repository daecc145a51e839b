#!/bin/sh
# -bench, on real benchmarks in a real Git repository.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

command -v go >/dev/null && command -v git >/dev/null || exit 77

mkdir temporary
export TMPDIR="$scratch/temporary" GOFLAGS='' GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0 GIT_CONFIG_NOSYSTEM=1
unset GOWORK GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
git config --global user.name test
git config --global user.email test@example.com
git config --global init.defaultBranch main
git config --global protocol.file.allow always
git config --global gc.auto 0
git config --global maintenance.auto false

# run_in FOLDER ARG...
run_in() {
    (cd "$1" && shift && exec "$PPROFTUI" "$@") </dev/null >out 2>err
    status=$?
}

# reopen ARG...: runs the command that the last run printed.
reopen() {
    line=$(sed -n 's/^    pproftui //p' err)
    eval "run $line \"\$@\""
}

# Every name, time and byte, those of .git too.
fingerprint() {
    find repo -printf '%p %y %m %T@\n' -type f -exec cksum {} + | sort
}

expect_untouched() {
    fingerprint >after
    check "the checkout has changed" diff before after
    check "temporary files were left" test -z "$(ls -A temporary)"
}

# module FOLDER NAME: a module whose package has one constant.
module() {
    mkdir -p "$1"
    printf 'module example.com/%s\n\ngo 1.18\n' "$2" >"$1/go.mod"
    printf 'package %s\n\nconst One = 1\n' "$2" >"$1/$2.go"
}

# The module lies in a subfolder. It needs a submodule, a folder beside the checkout, and an ignored file.
module beside beside
module origin inner
git -C origin init -q && git -C origin add . && git -C origin commit -qm inner
package=repo/service/internal/codec
mkdir -p $package/testdata
git -C repo init -q
git -C repo submodule -q add "$scratch/origin" inner
echo generated.go >repo/.gitignore
echo 'testdata export-ignore' >repo/.gitattributes
cat >repo/service/go.mod <<'EOF'
module example.com/service

go 1.18

require (
	example.com/beside v0.0.0
	example.com/inner v0.0.0
)

replace example.com/beside => ../../beside

replace example.com/inner => ../inner
EOF
printf 'package codec\n\nconst seed = 7\n' >$package/generated.go
seq 500 >$package/testdata/input
cat >$package/codec.go <<'EOF'
package codec

import (
	"example.com/beside"
	"example.com/inner"
)

var kept []byte

//go:noinline
func mix(data []byte) (sum uint32) {
	for _, b := range data {
		sum = sum*31 + uint32(b)
	}
	return sum
}

//go:noinline
func scan(data []byte) (sum uint32) {
	for _, b := range data {
		sum = sum*33 + uint32(b)
	}
	return sum
}

//go:noinline
func checksum(data []byte) (sum uint32) {
	for pass := 0; pass < 1; pass++ {
		for _, b := range data {
			sum = sum*37 + uint32(b)
		}
	}
	return sum
}

//go:noinline
func buffer() {
	kept = make([]byte, 1024)
}

func Decode(data []byte) uint32 {
	return mix(data) + scan(data) + checksum(data) + seed + beside.One + inner.One
}
EOF
cat >$package/codec_test.go <<'EOF'
package codec

import (
	"fmt"
	"os"
	"testing"
)

func BenchmarkDecode(b *testing.B) {
	data, err := os.ReadFile("testdata/input")
	if err != nil {
		b.Fatal(err)
	}
	os.WriteFile("litter", data, 0o644)
	for i := 0; i < b.N; i++ {
		Decode(data)
	}
}

func BenchmarkBuffer(b *testing.B) {
	for _, name := range []string{"size-2", "a (b)"} {
		b.Run(name, func(b *testing.B) {
			fmt.Print("chatter without an end")
			for i := 0; i < b.N; i++ {
				buffer()
			}
		})
	}
}

// These two act only when they are profiled.
func profiled() bool {
	for i, argument := range os.Args {
		if argument == "-test.cpuprofile" {
			return os.Args[i+1] != ""
		}
	}
	return false
}

func BenchmarkFails(b *testing.B) {
	if profiled() {
		b.Fatal("out of luck")
	}
}

func BenchmarkWaits(b *testing.B) {
	if _, err := os.Stat(os.Getenv("FIFOS") + "/waited/new/01.pb.gz"); err == nil && profiled() {
		alive, _ := os.OpenFile(os.Getenv("FIFOS")+"/alive", os.O_WRONLY, 0)
		os.WriteFile(os.Getenv("FIFOS")+"/started", nil, 0)
		os.ReadFile(os.Getenv("FIFOS") + "/never")
		alive.Close()
	}
	for i := 0; i < b.N; i++ {
		buffer()
	}
}

func TestNeverRuns(t *testing.T) {
	t.Fatal("a test ran")
}
EOF
git -C repo add . && git -C repo commit -qm 'Add a codec'

# Real runs may raise a false alarm now and then, but not three times running.
describe "identical code names nothing"
nothing='Why: (no change|too few samples)' # a busy machine gives a run little CPU
for _ in 1 2 3; do
    run_in repo/service -bench=Decode -against=HEAD -runs=3 -budget=3s -fail_above=2% example.com/service/internal/codec
    grep -qE "$nothing" out && break
done
expect_status 0
expect_match out "$nothing"

# One edit is not committed, and one file is not even tracked.
sed -i 's/pass < 1;/pass < passes;/; s/1024/8192/' $package/codec.go
printf 'package codec\n\nconst passes = 12\n' >$package/passes.go
printf 'package codec\n\nimport "testing"\n\nfunc BenchmarkDecodeMore(b *testing.B) {}\n' >$package/more_test.go
fingerprint >before

describe "one command names a planted change"
run_in repo -bench=Decode -against=main -budget=40s ./service/internal/codec
keep recorded
check "checksum is not the first cause" test "$(grep -m1 -E '^ +[-+]' out | sed 's/.*\.//')" = checksum
expect_match out 'line +service/internal/codec/codec.go:(28|29|30)'
expect_match out '^BenchmarkDecode: [0-9]+ to [0-9]+ ns/op \(.*\), .* B/op.*, 0 allocs/op$'
expect_text err 'comparing the working tree with main ('
expect_text err 'BenchmarkDecodeMore is left out, as it runs only in the working tree'
expect_untouched
folder=$(sed -n 's/.* runs in \(.*\); to open.*/\1/p' err)
check "the base's source is not kept" grep -q 'pass < 1;' "$folder/base-source/service/internal/codec/codec.go"
cp err recorded.err
reopen -why
expect_output recorded
cp recorded.err err
reopen -list=checksum
expect_text out 'pass < passes;'

describe "sub-benchmarks, and their allocations"
run_in $package -bench=Buffer -runs=3 -budget=1s -alloc_space -format=json
expect_status 0
expect_text err 'comparing the working tree with HEAD ('
expect_text out '"sample_type": "alloc_space"'
expect_text out '{"name": "example.com/service/internal/codec.buffer"'
for name in size-2 'a_\(b\)'; do
    expect_match out "\"BenchmarkBuffer/$name\", .*\"base_bytes_per_op\": 10[23][0-9.]+, \"new_bytes_per_op\": 8[12][0-9.]+, \"bytes_verdict\": \"up\""
done
expect_untouched
cp err recorded.err
reopen -why -format=markdown
expect_text out '| benchmark | ns/op | B/op | allocs/op |'
expect_match out '^\| BenchmarkBuffer/size-2 \| .* \| 10[23]. to 8[12].. \(\+[67]..%\) \| 1 \|$'
cp recorded.err err
reopen -tags
expect_text out 'BenchmarkBuffer/a_(b)'
run -traces -alloc_space "$(sed -n 's/.* runs in \(.*\); to open.*/\1/p' recorded.err)/new-heap"
expect_text out codec.buffer
expect_no_text out StartCPUProfile

describe "a pattern that matches nothing"
run_in $package -bench=Nothing
expect_status 1
expect_text err 'no benchmark matches "Nothing"'

describe "a benchmark of one side only"
run_in repo/service -bench=More ./...
expect_status 1
expect_text err 'runs on both sides'

describe "an unknown revision"
run_in $package -bench=Decode -against=origin/nothing
expect_error 'has no commit "origin/nothing"'

describe "no such package"
run_in repo -bench=Decode ./nothing
expect_error './nothing is not a folder'

describe "no repository"
GIT_CEILING_DIRECTORIES=$scratch run_in beside -bench=.
expect_status 1
expect_text err 'needs a Git checkout'

describe "a run that fails"
run_in $package -bench=Fails
expect_status 1
expect_empty out
expect_text err 'BenchmarkFails failed in the base'
expect_text err 'out of luck'
expect_untouched

describe "Ctrl-C"
mkfifo started alive never
(cd $package && FIFOS=$scratch exec env --default-signal=INT "$PPROFTUI" -bench=Waits -budget=1s \
    -record_dir="$scratch/waited") </dev/null >out 2>err &
recorder=$!
timeout 600 cat alive &
watcher=$!
timeout 600 cat started
kill -s INT $recorder
wait $recorder
status=$?
expect_status 130
check "the benchmark was left running" wait $watcher
expect_text err 'kept 1 base and 1 new run'
expect_untouched
reopen -compare
expect_status 0

describe "a build that fails"
echo 'var broken int = "text"' >>$package/passes.go
run_in $package -bench=Decode
expect_status 1
expect_text err 'cannot build service/internal/codec in the working tree'
expect_match err '^    .*passes.go:4:'
sed -i '$d' $package/passes.go

describe "a branch in a linked worktree, under a go.work from outside"
git -C repo worktree add -q -b branch "$scratch/linked"
git -C linked submodule -q update --init
cp $package/*.go linked/service/internal/codec
git -C linked add . && git -C linked commit -qm 'Check more'
printf 'go 1.18\n\nuse ./linked/service\n' >go.work
fingerprint >before
run_in linked -bench=Buffer/size -runs=1 -budget=1ns service/internal/codec
expect_status 0
expect_text err 'with where this branch left main ('
expect_match out '^BenchmarkBuffer/size-2: .* 10[23]. to 8[12].. B/op'
expect_count out '^Benchmark' 1
expect_untouched

describe "a base that would be built from the working tree"
printf 'replace example.com/inner => %s\n' "$(cd linked/inner && pwd -P)" >>go.work
run_in linked -bench=Decode service/internal/codec
expect_status 1
expect_text err 'inner of the working tree'

finish
