#include "symbol/stable_name.h"

#include <ctype.h>

#include "symbol/clone.h"
#include "symbol/origin.h"
#include "symbol/words.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define RUST_CLOSURE "{{closure}}"
#define RUST_HASH "::h"
#define JAVA_LAMBDA "$$Lambda"

enum { RUST_HASH_DIGITS = 16 };

static bool follows(const char *name, const char *at, const char *text)
{
    size_t length = strlen(text);

    return (size_t)(at - name) >= length && memcmp(at - length, text, length) == 0;
}

static size_t rust_hash_length(const char *at)
{
    return text_starts_with(at, RUST_HASH) && strspn(at + strlen(RUST_HASH), HEX_DIGITS) == RUST_HASH_DIGITS
               ? strlen(RUST_HASH) + RUST_HASH_DIGITS
               : 0;
}

/* Up to the matching bracket, or the end. */
static size_t bracketed_length(const char *at)
{
    size_t length = 0, depth = 0;

    do {
        depth += at[length] == '[';
        depth -= at[length] == ']';
    } while (at[++length] && depth);
    return length;
}

/* $12/0x0000000800c03000, /1831932724 or .0x00007f3c, depending on the JVM and the profiler. */
static size_t lambda_address_length(const char *start)
{
    const char *at = start;

    while (*at && strchr("$/._+", *at) && isdigit((unsigned char)at[1]))
        at += 1 + strspn(at + 1, HEX_DIGITS "x");
    return (size_t)(at - start);
}

char *name_stable(const char *name, const char *file)
{
    /* In Go, main.cold is a function of its own. */
    const char *end = origin_is_go(file) ? name + strlen(name) : clone_find_suffix(name);
    text_buffer stable = {0};

    for (const char *at = name; at < end;) {
        size_t plain = strcspn(at + 1, "[:$ ") + 1;

        if (text_starts_with(at, "[go.shape.")) {
            text_add(&stable, "[...]");
            at += bracketed_length(at);
        } else if (text_starts_with(at, " [clone .")) {
            at += 1 + bracketed_length(at + 1);
        } else if (text_starts_with(at, JAVA_LAMBDA)) {
            text_add(&stable, JAVA_LAMBDA);
            at += strlen(JAVA_LAMBDA) + lambda_address_length(at + strlen(JAVA_LAMBDA));
        } else if (rust_hash_length(at) && !follows(name, at, RUST_CLOSURE)) {
            at += rust_hash_length(at); /* a closure keeps it, having nothing else to tell it from the next */
        } else {
            text_append(&stable, at, MIN(plain, (size_t)(end - at)));
            at += plain;
        }
    }
    return text_take(&stable);
}

/* The length of the word that announces a closure's number at `at`, or 0. */
static size_t marker_length(const char *name, const char *at, bool nested)
{
    static const char *const markers[] = {".func", ".gowrap", ".deferwrap", "-range", "::{closure#", "::$_"};

    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (follows(name, at, markers[i]))
            return strlen(markers[i]);
    return nested ? at[-1] == '.' : 0;
}

/* The length of the closure's number that starts here, or 0. */
static size_t number_length(const char *name, const char *at, const char *lambda, bool nested, size_t *marker)
{
    if (*at == ':' && follows(name, at, "::" RUST_CLOSURE)) {
        *marker = strlen("::" RUST_CLOSURE);
        return rust_hash_length(at);
    }
    if (at == name || !isdigit((unsigned char)*at) || isdigit((unsigned char)at[-1]))
        return 0;

    size_t length = strspn(at, DIGITS);

    *marker = lambda && at > lambda && at[-1] == '$' ? 1 : marker_length(name, at, nested);
    return *marker && strchr(".-}:($[", at[length]) ? length : 0;
}

bool name_parse_closure(const char *name, struct closure_name *closure)
{
    const char *lambda = strstr(name, "lambda$"), *copied = name;
    text_buffer family = {0};

    *closure = (struct closure_name){0};
    for (const char *at = name; *at;) {
        size_t marker = 0,
               length = number_length(name, at, lambda, copied != name && at == copied + 1, &marker);
        bool is_first = copied == name;

        /* main.func1 is a function that someone named so: a closure has a package and a parent before it. */
        if (!length ||
            (is_first && *(at - marker) == '.' && !memchr(name, '.', (size_t)(at - name) - marker))) {
            at++;
            continue;
        }
        if (is_first)
            closure->parent = (size_t)(at - name) - marker;
        closure->enclosing = (size_t)(copied - name);
        text_append(&family, copied, (size_t)(at - copied));
        text_add(&family, "#");
        copied = at += length;
    }
    if (copied == name)
        return false;
    text_add(&family, copied);
    closure->family = text_take(&family);
    return true;
}
