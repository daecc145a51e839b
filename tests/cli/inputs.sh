#!/bin/sh
# inputs and versus. tests/unit/test_fleet.c measures the verdicts themselves.

# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp -R "$srcdir/tests/fixtures/fleet" fleet
chmod -R u+w fleet

describe "each verdict, with those that differ first"
run -inputs fleet
expect_status 0
expect_text out '1 of 6 differs, 1 is busier, 1 is idler'
check "the order is wrong" test "$(awk '/folded/ { printf "%s %s,", $3, $4 }' out | cut -d, -f1-4)" = \
    'differs web-4.folded,busier web-3.folded,idler web-6.folded,usual web-1.folded'
expect_match out 'web-4.folded  main.price \+6[23][0-9]$'

describe "for scripts"
run -inputs -format=json fleet
expect_match out '"name": "fleet/web-4.folded", .*"total": 1380, .*"verdict": "differs", "cause": "main.price"'
expect_match out '"name": "fleet/web-3.folded", .*"verdict": "busier", "cause": ""'

describe "filters"
run -inputs -ignore=price fleet
expect_text out 'none of 6 differs'
run -inputs -input='web-[124]' fleet
expect_text out '1 of 3 differs'

describe "a base is left out"
run -inputs -diff_base=fleet/web-1.folded fleet
expect_text out '1 of 6 differs'

describe "one input"
run -inputs fleet/web-4.folded
expect_status 0
expect_text out 'nothing to be compared with'

describe "versus is one step, and inputs still lists all"
run_script 'versus web-4
why
inputs
undo
undo' fleet
expect_match out '^ *\+.* main.price$'
expect_text out '1 of 6 differs'
expect_count err 'nothing to undo' 1
run_script 'versus web-7' fleet
expect_text err 'matches no input'

describe "names stay text"
mv fleet/web-4.folded "fleet/$(printf '=a\033[31m')"
run -inputs fleet
expect_text out '=a\x1b[31m  main.price'
run -inputs -format=csv fleet
expect_no_text out "$(printf '\033')"

describe "heaps"
run -inputs heap-before.pb.gz heap-before.pb.gz heap-before.pb.gz
expect_text out 'none of 3 differs'
expect_no_text out 'per second'

finish
