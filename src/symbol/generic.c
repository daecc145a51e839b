#include "symbol/generic.h"

#include <ctype.h>

#define RUST_HASH "::h"

enum { RUST_HASH_DIGITS = 16 };

static bool is_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || (letter & 0x80);
}

static bool follows(const char *name, const char *at, const char *text)
{
    return (size_t)(at - name) >= strlen(text) && text_starts_with(at - strlen(text), text);
}

/* One past the bracket that matches, or NULL. Within parentheses, > may be an operator. */
static const char *skip_brackets(const char *at)
{
    char open = *at, close = (char)(open == '<' ? '>' : open == '[' ? ']' : ')');
    size_t depth = 0, parentheses = 0;

    for (; *at; at++) {
        if (open == '<' && (*at == '(' || (*at == ')' && parentheses)))
            parentheses += *at == '(' ? 1 : (size_t)-1;
        depth += *at == open && !parentheses;
        if (*at == close && !parentheses && !(close == '>' && at[-1] == '-') && --depth == 0)
            return at + 1;
    }
    return NULL;
}

static bool opens_type_arguments(const char *name, const char *at)
{
    if (at == name)
        return false;
    if (*at == '[') /* not an array type, an offset, an id, a tag of the ABI, or a mark such as _[k] */
        return is_word(at[-1]) && at[-1] != '_' && !strchr("]+0123456789", at[1]) &&
               !text_starts_with(at, "[abi:") && memchr(name, '.', (size_t)(at - name));
    if (*at != '<')
        return false;
    if (follows(name, at, "::")) /* Rust's f::<T>, but not what only names a scope or a constructor */
        return !text_starts_with(at, "<impl ") && !text_starts_with(at, "<lambda") &&
               !text_starts_with(at, "<init>") && !text_starts_with(at, "<clinit>");
    return is_word(at[-1]) || follows(name, at, "operator()") || follows(name, at, "operator[]") ||
           (at[-1] == ' ' && (follows(name, at, "operator< ") || follows(name, at, "operator<< ")));
}

/* Of the word "operator" with its sign, which may look like a bracket; or 0. */
static size_t operator_length(const char *name, const char *at)
{
    static const char word[] = "operator";
    const char *sign = at + strlen(word);

    if (!text_starts_with(at, word) || (at > name && is_word(at[-1])) || is_word(*sign))
        return 0;
    return strlen(word) + (text_starts_with(sign, "()") ? 2 : *sign == ' ' ? 1 : strspn(sign, "<>=-"));
}

/* Where the parameters of a C++ function begin, as opposed to a Go receiver or "(anonymous namespace)". */
static bool opens_parameters(const char *name, const char *at)
{
    return *at == '(' && at > name &&
           (!strchr(".:< ", at[-1]) || follows(name, at, "operator<") || follows(name, at, "operator<<"));
}

char *generic_name(const char *name)
{
    text_buffer out = {0};
    size_t start = 0, last_space = 0; /* of the name proper, after a return type */
    bool is_template = false, changed = false, has_parameters = false;

    if (!strpbrk(name, "<[") && !strstr(name, RUST_HASH))
        return NULL;
    for (const char *at = name, *end; *at; at = end) {
        size_t kept = text_starts_with(at, "(anonymous namespace)") ? strlen("(anonymous namespace)")
                                                                    : operator_length(name, at);
        bool is_types = !kept && opens_type_arguments(name, at),
             is_parameters = is_template && !kept && opens_parameters(name, at);

        end = is_types || is_parameters ? skip_brackets(at) : NULL;
        if (end) {
            text_addf(&out, "%c...%c", *at, end[-1]);
            start = is_parameters && !has_parameters ? last_space : start;
            has_parameters |= is_parameters;
            is_template |= *at == '<';
            changed = true;
        } else if (is_types || is_parameters) { /* a name that was cut short */
            end = at + strlen(at);
            text_add(&out, at);
        } else if (text_starts_with(at, RUST_HASH) &&
                   strspn(at + strlen(RUST_HASH), "0123456789abcdef") == RUST_HASH_DIGITS) {
            end = at + strlen(RUST_HASH) + RUST_HASH_DIGITS;
            changed = true;
        } else {
            end = at + MAX(kept, 1);
            text_append(&out, at, (size_t)(end - at));
            if (*at == ' ' && *name != '<' && (is_word(*end) || text_starts_with(end, "(anonymous")))
                last_space = out.count;
        }
    }

    char *merged = changed && !text_equal(text_of(&out), name) ? xstrdup(text_of(&out) + start) : NULL;

    array_free(&out);
    return merged;
}
