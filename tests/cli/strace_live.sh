#!/bin/sh
# Counts and errors for each system call, against the summary that the same run of strace prints.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

strace -f -o probe true 2>/dev/null || exit 77

cat >job <<'END'
mkfifo pipe
echo through >pipe &
cat pipe missing | sort | wc -l
sh -c 'kill -KILL $$'
wait
rm pipe
END

# totals TYPE FILE: the summary leaves out the calls that do not return.
totals() {
    run -folded -sample_index="$1" -tagignore=state=unfinished -ignore='^exit(_group)?$' "$2"
    sed 's/.*;//' out | awk '{ sum[$1] += $2 } END { for (name in sum) print name, sum[name] }' | sort >totals
}

agrees() {
    sed -n '/^% time/,$p' "$1" | grep -Ev '^[%-]| total$' >summary
    awk '{ print $NF, $4 }' summary | sort >expected
    check "the summary is empty" test -s expected
    totals calls "$1"
    check "the counts differ" diff -u expected totals
    expect_text out 'sh;cat;execve 1'
    awk 'NF == 6 { print $NF, $5 }' summary | sort >expected
    totals failed "$1"
    check "the errors differ" diff -u expected totals
}

for options in '' '-ttt -T -y' '-q -t -T -yy -i' '-qq -r -xx'; do
    describe "strace -f $options"
    # shellcheck disable=SC2086 # several options
    strace -f -C $options -o capture sh job >/dev/null 2>&1
    agrees capture
    expect_no_text err skipped

    describe "strace -f $options, on standard error"
    # shellcheck disable=SC2086
    strace -f -C $options sh job >capture 2>&1
    agrees capture
done

finish
