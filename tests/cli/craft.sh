# shellcheck shell=sh
# Writes tiny raw profiles, for shapes that Go never records. Each function but craft prints protobuf
# bytes as four-character octal escapes, since a shell variable cannot hold a NUL.

varint() (
    value=$1
    while [ "$value" -ge 128 ]; do
        printf '\\%03o' $((value % 128 + 128))
        value=$((value / 128))
    done
    printf '\\%03o' "$value"
)

# number FIELD VALUE
number() {
    varint $(($1 * 8))
    varint "$2"
}

# message FIELD BYTES
message() {
    varint $(($1 * 8 + 2))
    varint $((${#2} / 4))
    printf '%s' "$2"
}

# string_table STRING...: printf's escapes are expanded.
string_table() (
    for string; do
        message 6 "$(printf '%b' "$string" | od -An -v -to1 | tr -d '\n' | tr -s ' ' '\134')"
    done
)

# names NAME...: the sample type "events", and for the Nth NAME a function and a location with id N.
# The Nth NAME is string N + 2.
names() (
    string_table '' events count "$@"
    message 1 "$(number 1 1)$(number 2 2)"
    for id in $(seq $#); do
        message 5 "$(number 1 "$id")$(number 2 $((id + 2)))$(number 3 $((id + 2)))"
        message 4 "$(number 1 "$id")$(message 4 "$(number 1 "$id")")"
    done
)

# sample VALUE LOCATION...: the leaf comes first.
sample() (
    fields=$(number 2 "$1")
    shift
    for id; do
        fields=$fields$(number 1 "$id")
    done
    message 2 "$fields"
)

# craft FILE BYTES...
craft() (
    file=$1
    shift
    # shellcheck disable=SC2059 # The escapes are the format.
    printf "$(printf '%s' "$@")" >"$file"
)
