#!/bin/sh
# Bad input, wrong usage, and what goes to which stream.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"
# shellcheck source=tests/cli/craft.sh
. "$srcdir/tests/cli/craft.sh"

cpu='cpu-before.pb.gz'
gzip -dc $cpu >raw.pb

# expect_refused FILE CAUSE: however the file is named on the command line.
expect_refused() {
    describe "$1 is refused"
    run -top "$1"
    expect_error "$1" "$2"
    run -top -diff_base="$1" $cpu
    expect_error "$1" "$2"
    run_script 'top\n' $cpu "$1"
    expect_error "$1" "$2"
}

expect_refused missing.pb.gz 'No such file'

: >nothing.pb.gz
expect_refused nothing.pb.gz empty

dd if=$cpu of=short.pb.gz bs=2000 count=1 2>/dev/null
expect_refused short.pb.gz 'cut off'

dd if=raw.pb of=short.pb bs=$(($(wc -c <raw.pb) - 1)) count=1 2>/dev/null
expect_refused short.pb 'cut off'

# The checksum is overwritten because damage elsewhere may look like an early end.
cat $cpu >damaged.pb.gz
printf XXXX | dd of=damaged.pb.gz bs=1 seek=$(($(wc -c <$cpu) - 8)) conv=notrunc 2>/dev/null
expect_refused damaged.pb.gz corrupt

printf '<!DOCTYPE html>\n<html><body><h1>502 Bad Gateway</h1></body></html>\n' >page.pb.gz
expect_refused page.pb.gz HTML

# An invalid pattern is taken as literal text, so it is an error only when that matches nothing.
for option in focus ignore hide show show_from prune_from tagfocus tagignore tagshow taghide; do
    describe "a bad pattern for $option"
    run -top "-$option=oops(" $cpu
    expect_error "$option"
done

describe 'incompatible profiles'
run -top $cpu heap-before.pb.gz
expect_error heap-before.pb.gz 'no sample type in common'
run -top -diff_base=heap-before.pb.gz $cpu
expect_error -before.pb.gz 'no sample type in common'

describe 'a sample type that the profile lacks'
run -top -sample_index=alloc_space $cpu
expect_error alloc_space

describe 'list and peek with no match'
for report in list peek; do
    run -$report=noSuchFunction $cpu
    expect_error noSuchFunction
done

expect_usage_error() {
    describe "wrong usage: $*"
    run "$@"
    expect_status 2
    expect_empty out
    expect_match err '^pproftui: '
}

expect_usage_error -top
expect_usage_error -frobnicate $cpu
expect_usage_error -top -nodecount=many $cpu
expect_usage_error -top $cpu -focus
expect_usage_error -top -tree $cpu
expect_usage_error -top -base=$cpu -diff_base=$cpu $cpu

describe 'a report flag prints only the report'
run -top -nodecount=3 $cpu
keep flag-report
expect_empty err

describe 'the format is told by content'
cp raw.pb raw.pb.gz
cp $cpu zipped.txt
for file in raw.pb.gz zipped.txt; do
    run -top -nodecount=3 $file
    expect_output flag-report
done

describe 'a profile with no samples is no error'
craft idle.pb "$(names work)"
run -top idle.pb
expect_status 0
expect_text out 'Showing nodes accounting for 0, 0% of 0 total'

describe 'comments are printed once each'
craft noted.pb "$(names work)" "$(string_table 'build 7' canary)" "$(sample 1 1)" "$(number 13 4)$(number 13 5)"
printf 'build 7\ncanary\n' >comments
run -comments noted.pb noted.pb
expect_output comments
run_script 'comments\n' noted.pb
expect_output comments

describe 'a script has its header on stderr, and no prompt'
run_script 'focus=regexp\ntop 3\n' $cpu
keep report
expect_count err '^Type: cpu$' 1
expect_no_text out 'Type: cpu'
expect_no_text out '(pprof)'
expect_no_text err '(pprof)'

for command in 'focus=oops(' nodecount=many sample_index=nothing sort=sideways frobnicate frobnicate=1 \
    'list noSuchFunction' 'top 1 -cum flate >no/such/folder'; do
    describe "'$command' fails and changes nothing"
    run_script "focus=regexp\n$command\ntop 3\n" $cpu
    expect_status 1
    expect_count err '^pproftui: ' 1
    check 'the report changed' diff -u report out
done

for commands in 'focus=regexp\r\ntop 3\r\n' '\0357\0273\0277focus=regexp\ntop 3\n' \
    '\n  \n\tfocus=regexp \n\ntop 3\n\n' '# a note\nfocus=regexp\n  # top\ntop 3\n' 'focus=regexp\ntop 3'; do
    describe "the script $commands"
    run_script "$commands" $cpu
    expect_output report
done

describe '-output writes a file'
run -top -nodecount=3 -output=saved $cpu
expect_status 0
expect_empty out
check 'the file differs' diff -u flag-report saved

describe '-output to a missing folder'
run -top -output=no/such/folder $cpu
expect_error no/such/folder 'No such file'

describe '>file redirects one command'
run_script 'focus=regexp\ntop 3 >joined\ntop 3 > apart\ntop 3\n' $cpu
expect_output report
check 'the file after ">" differs' diff -u report joined
check 'the file after "> " differs' diff -u report apart

describe 'a failed report leaves its file alone'
run_script 'list noSuchFunction >joined\n' $cpu
expect_status 1
check 'the file changed' diff -u report joined

if [ -c /dev/full ]; then
    describe 'a full disk is an error'
    run -top -output=/dev/full $cpu
    expect_error 'No space left'
fi

describe '--help'
run --help
expect_status 0
expect_empty err
for word in pproftui -top -focus -diff_base -sample_index; do
    expect_text out "$word"
done

describe '--version'
run --version
expect_status 0
expect_match out '^pproftui [0-9]+\.[0-9]+'

describe 'help'
run_script 'help\n' $cpu
expect_status 0
for word in top tree peek list traces tags focus quit; do
    expect_text out $word
done

describe 'options shows current values'
run_script 'focus=regexp\nnodecount=37\noptions\n' $cpu
expect_status 0
expect_match out '(^| )focus *= *"?regexp'
expect_match out 'nodecount *= *37'

finish
