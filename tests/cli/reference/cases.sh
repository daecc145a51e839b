# shellcheck shell=sh
# Reads and runs the table of cases, so that the test and the saved answers cannot drift apart.

# each_case FUNCTION: calls FUNCTION NAME ARGUMENTS SCRIPT for each row.
each_case() {
    while read -r name row <&3; do
        case $name in '' | '#'*) continue ;; esac
        case $row in
        *' <<< '*) "$1" "$name" "${row%% <<< *}" "${row#* <<< }" ;;
        *) "$1" "$name" "$row" '' ;;
        esac
    done 3<"${srcdir:?}/tests/cli/reference/cases"
}

# run_case PROGRAM ARGUMENTS SCRIPT
run_case() (
    cd "$srcdir/data" || exit
    set -f
    # shellcheck disable=SC2086 # ARGUMENTS is a list of words.
    printf '%s\n' "$3" | tr ';' '\n' | "$1" $2
)
