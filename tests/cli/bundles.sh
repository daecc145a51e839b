#!/bin/sh
# Tar and zip archives as sources.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

top() {
    run -top -compact_labels -nodecount=10 "$@"
}

tar cf one.tar cpu-before.pb.gz || exit 77
if ! built_with ARCHIVE; then
    top one.tar
    expect_error one.tar "$(headers_of ARCHIVE)"
    finish && exit 77
    exit 1
fi
command -v zip >/dev/null || exit 77

top cpu-before.pb.gz
keep before.txt
top cpu-after.pb.gz cpu-before.pb.gz
keep both.txt
top heap-before.pb.gz
keep heap.txt
top -diff_base=cpu-before.pb.gz cpu-after.pb.gz
keep diff.txt

mkdir -p junk sos/2024/deep 'sos/my node'
printf 'nr_free_pages 12\nnr_dirty 3\n' >junk/vmstat
printf '{"kind": "Pod", "spec": ' >junk/cut.json
printf '{"level":"info","msg":"up"}\n{"level":"info","msg":"down"}\n' >junk/app.log
printf '\n\004name\022\005value' >junk/other.pb
head -c 70000 "${PPROFTUI%/*}/pproftui" >junk/program
seq 100000 | gzip >junk/numbers.gz
: >junk/empty
ln -s vmstat junk/link
cp -R junk one.tar sos
cp cpu-before.pb.gz sos/2024
cp cpu-after.pb.gz sos/2024/deep
cp heap-before.pb.gz 'sos/my node'
tar czf sos.tgz ./sos
(cd sos && zip -qry ../sos.zip .)

describe "one capture among junk opens, with one note"
tar cf lone.tar junk cpu-before.pb.gz
zip -qry lone.zip junk cpu-before.pb.gz
for packer in gzip zstd xz lz4 bzip2; do
    ! command -v $packer >/dev/null || $packer -c <lone.tar >lone.$packer
done
for archive in lone.*; do
    top "$archive"
    expect_output before.txt
    expect_count err '' 1
    expect_text err "$archive: passed over 8 files that are not captures"
    # shellcheck disable=SC2002 # it must be a pipe
    cat "$archive" | "$PPROFTUI" -top -compact_labels -nodecount=10 - >out 2>err
    check "$archive differs from a pipe" cmp -s out before.txt
done

describe "several kinds are listed as sources"
top sos.tgz
expect_error '3 captures' 'sos.tgz:sos/2024/cpu-before.pb.gz (samples/cpu, ' \
    "'sos.tgz:sos/my node/heap-before.pb.gz' (heap, " '8 files that are not captures, 1 inner archive'
"$PPROFTUI" -top - <sos.tgz >out 2>err
expect_text err 'save the archive to a file'

describe "a member, a folder or a glob"
for source in sos.tgz:sos/2024/cpu-before.pb.gz sos.tgz:./sos/2024/cpu-before.pb.gz sos.zip:2024/cpu-before.pb.gz \
    'sos.zip:2024/*.gz' 'sos.zip:*cpu-before*'; do
    top "$source"
    expect_output before.txt
    expect_empty err
done
top sos.zip:2024/
expect_output both.txt
top sos.zip:2024/deep sos.zip:2024/cpu-before.pb.gz
expect_output both.txt
top sos.zip:junk/vmstat
expect_text out nr_free_pages

describe "both sides from one archive"
top -diff_base=sos.zip:2024/cpu-before.pb.gz sos.zip:2024/deep
expect_output diff.txt
top -diff_base=sos.zip:2024/deep sos.zip:2024/deep
expect_status 0
expect_no_text out main.

describe "a real file of that name wins"
cp heap-before.pb.gz one.tar:cpu-before.pb.gz
top one.tar:cpu-before.pb.gz
expect_output heap.txt

describe "wrong paths"
top sos.tgz:cpu-after.pb.gz
expect_error 'nothing called cpu-after.pb.gz' sos/2024/deep/cpu-after.pb.gz
top sos.zip:junk/link
expect_error 'a link'
top sos.zip:one.tar
expect_error 'inside an archive'
top sos.zip:junk
expect_error 'no capture' '8 files'

describe "the list outlives a pick"
run_script 'open sos.zip\npick 4\npick 1\nreload\ntop\n' heap-after.pb.gz
check "not the merged CPU profiles" cmp -s out both.txt
run_script 'open sos.zip\npick 2\npick\ncmdline\n' heap-after.pb.gz
expect_match out '^ +1  samples/cpu .* all 2 of this kind'
expect_match out '^pproftui .*sos.zip:2024/cpu-before.pb.gz$'
run_script 'open sos.zip:my node/heap-before.pb.gz\ntop\n' cpu-after.pb.gz
expect_output heap.txt

describe "many names that look like globs"
mkdir brackets
for number in $(seq 70); do
    echo 'main;work 1' >"brackets/run[$number]"
done
cp heap-before.pb.gz junk/vmstat brackets
tar cf brackets.tar brackets
run_script 'open brackets.tar\npick 1\nfolded\n' heap-after.pb.gz
expect_match out '^main;work 70$'

describe "a list too long for the error is printed whole"
mkdir many
for number in $(seq 40); do
    printf 'main;work %s\n' "$number" >"many/run-$number.folded"
done
tar cf many.tar many heap-before.pb.gz
top many.tar
expect_status 1
expect_count err '^ +[0-9]+ .* many.tar:many/run-[0-9]+.folded$' 40
expect_match err '^ +2  heap '
top many.tar:many
expect_match out ' of 820 total'

describe "a long text is listed by its start, and read whole"
yes 'main;work 1' | head -n 200000 >long.folded
tar czf long.tgz long.folded junk
top long.tgz
expect_match out ' of 200000 total'

describe "large compressed junk is left half read"
for number in 1 2 3 4 5 6; do
    seq "$number" 500000 | gzip -1 >"many/log.$number.gz"
done
tar cf - many | gzip -1 >logs.tgz
top logs.tgz
expect_match out ' of 820 total'

describe "a damaged capture does not hide the others"
head -c 3000 cpu-after.pb.gz >short.pb.gz
tar cf damaged.tar short.pb.gz cpu-before.pb.gz
top damaged.tar
expect_error 'damaged.tar:short.pb.gz (damaged' 'damaged.tar:cpu-before.pb.gz (samples/cpu'
top damaged.tar:short.pb.gz
expect_error 'damaged.tar:short.pb.gz: cut off'

describe "-max_input is for each member, and not for junk"
printf 'main;work 1\n' >small.folded
tar czf limited.tgz small.folded junk
top -max_input=1kB limited.tgz
expect_status 0
top -max_input=1MB long.tgz
expect_error long.tgz:long.folded -max_input

describe "odd names, and the later of two members with one name"
mkdir odd
odd=$(printf 'a\nb\033[2J')
cp cpu-before.pb.gz "odd/$odd"
(cd odd && tar cPf ../odd.tar "$odd" ../heap-before.pb.gz)
top odd.tar
expect_error "'odd.tar:a\\x0ab\\x1b[2J'" odd.tar:../heap-before.pb.gz
top 'odd.tar:a\x0ab\x1b[2J'
expect_output before.txt
cp heap-before.pb.gz twice && tar cf twice.tar twice
cp cpu-before.pb.gz twice && tar rf twice.tar twice
top twice.tar
expect_output before.txt
expect_text err '1 earlier copy'

describe "a name beyond ASCII"
cp cpu-before.pb.gz odd/größe
(cd odd && LC_ALL=C.UTF-8 zip -q ../wide.zip größe)
top wide.zip:größe
expect_output before.txt

describe "archives that are cut off, corrupt or encrypted"
tar cf two.tar small.folded junk/program
for length in 1024 1100 5000; do
    head -c $length two.tar >cut.tar
    top cut.tar
    expect_error 'cut off' cut.tar:small.folded
done
top cut.tar:small.folded
expect_status 0
expect_text err 'cut off'
for archive in sos.tgz sos.zip; do
    head -c $(($(wc -c <$archive) / 2)) $archive >half
    top half
    expect_error 'half: cut off'
done
printf XXXX | dd of=two.tar bs=1 seek=1030 conv=notrunc 2>/dev/null
top two.tar
expect_error 'corrupt archive'
zip -q -P word locked.zip cpu-before.pb.gz
top locked.zip
expect_error encrypted
top locked.zip:cpu-before.pb.gz
expect_error encrypted

finish
