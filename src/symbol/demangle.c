#include "symbol/demangle.h"

#include <ctype.h>

#include "symbol/words.h"

bool demangle_is_mangled(const char *name)
{
    return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

#ifdef HAVE_IBERTY

#define LIBIBERTY_H /* it would declare its own xstrdup and xcalloc */
#include <libiberty/ansidecl.h>
#include <libiberty/demangle.h>
#include <setjmp.h>

/* The demangler's stack grows with a name, and a short name can expand without bound. */
enum { MAX_MANGLED = 8 << 10, MAX_DEMANGLED = 256 << 10 };

typedef int demangler_fn(const char *name, int options, demangle_callbackref take, void *context);

struct sink {
    text_buffer *text;
    jmp_buf overflow;
};

static void take_piece(const char *piece, size_t length, void *context)
{
    struct sink *sink = context;

    if (sink->text->count + length > MAX_DEMANGLED)
        longjmp(sink->overflow, 1);
    text_append(sink->text, piece, length);
}

static bool run_demangler(demangler_fn *demangler, const char *name, int options, text_buffer *out)
{
    struct sink sink = {.text = out};

    out->count = 0;
    if (setjmp(sink.overflow))
        return false;
    return demangler(name, options, take_piece, &sink) && out->count;
}

/* In Rust's for<'a, ...>, libiberty counts up to whatever number the name gives, even when it prints nothing.
 */
static bool has_huge_binder(const char *name)
{
    for (const char *at = name + 1; (at = strchr(at, 'G')); at++) {
        size_t digits = 0;

        while (strchr("FD", at[-1]) && isalnum((unsigned char)at[1 + digits]))
            digits++;
        if (digits > 2 && at[1 + digits] == '_')
            return true;
    }
    return false;
}

/* Suffixes such as @plt and .isra.0 are left out. */
static char *decode(const char *name, enum demangling level, bool *is_rust)
{
    char *bare = xstrndup(name, strcspn(name, "@"));
    int options = DMGL_ANSI | DMGL_NO_RECURSE_LIMIT | (level == DEMANGLE_FULL ? DMGL_PARAMS : 0);
    text_buffer out = {0};
    bool ok = strlen(bare) <= MAX_MANGLED && !(name[1] == 'R' && has_huge_binder(bare));

    /* Rust's older scheme is valid C++ too, so it is tried first. */
    *is_rust = ok && run_demangler(rust_demangle_callback, bare, 0, &out);
    bare[strcspn(bare, ".")] = '\0';
    ok = *is_rust || (ok && run_demangler(cplus_demangle_v3_callback, bare, options, &out));
    free(bare);
    if (ok)
        return text_take(&out);
    array_free(&out);
    return NULL;
}

#else

static char *decode(const char *name, enum demangling level, bool *is_rust)
{
    *is_rust = false;
    return NULL;
}

#endif

/* The length of an operator's name whose brackets open nothing, or 0. */
static size_t operator_length(const char *name, const char *at)
{
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "()",  "<",  ">"};
    const size_t word = strlen("operator");

    if (*at != 'o' || !text_starts_with(at, "operator") || (at > name && is_word(at[-1])))
        return 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts_with(at + word, signs[i]))
            return word + strlen(signs[i]);
    return 0;
}

/* One past the bracket that closes the one at `open`, or NULL. Within parentheses, < and > may compare. */
static const char *past_group(const char *name, const char *open)
{
    size_t angles = 0, parentheses = 0;

    for (const char *at = open; *at; at += MAX(operator_length(name, at), 1)) {
        if (*at == '(')
            parentheses++;
        else if (*at == ')' && parentheses)
            parentheses--;
        else if (*at == '<' && !parentheses)
            angles++;
        else if (*at == '>' && !parentheses && at[-1] != '-')
            angles--;
        if (!angles && !parentheses)
            return at + 1;
    }
    return NULL;
}

/* Brackets that follow no name are kept: (anonymous namespace), and Rust's <Type as Trait>. */
static char *drop_groups(const char *name, const char *openers)
{
    text_buffer out = {0};

    for (const char *at = name; at && *at;) {
        size_t length = operator_length(name, at);

        if (!length && at > name && strchr(openers, *at) && !strchr(":<(&, ", at[-1])) {
            at = past_group(name, at);
        } else if (length && text_starts_with(at + length, " <") && strchr(openers, '<')) {
            text_append(&out, at, length);
            at = past_group(name, at + length + 1);
        } else if (length && at[length] && strchr(openers, at[length])) {
            text_append(&out, at, length);
            at = past_group(name, at + length);
        } else {
            text_append(&out, at, MAX(length, 1));
            at += MAX(length, 1);
        }
        if (!at) { /* unbalanced, as when a profiler has cut the name short */
            out.count = 0;
            text_add(&out, name);
        }
    }
    return text_take(&out);
}

/* a::b or f<T>, but not Julia's f(::Int), Python's <genexpr>, or the dotted names of Go, Java and .NET. */
static bool looks_native(const char *name, const char *file)
{
    const char *colons = strstr(name, "::"), *extension = strrchr(file, '.');
    size_t word = 0;

    while (!colons && is_word(name[word]))
        word++;
    if (colons ? colons == name || !(is_word(colons[-1]) || strchr(">)]", colons[-1]))
               : !word || name[word] != '<' || strchr(name, '.'))
        return false;
    return !extension || !is_one_of(extension + 1, strlen(extension + 1),
                                    "go py rb php jl java kt scala cs js mjs cjs ts lua pl pm");
}

static void drop_rust_hash(char *name)
{
    char *colon = strrchr(name, ':');

    if (colon && colon > name + 1 && text_starts_with(colon - 1, "::h") && strlen(colon + 2) == 16 &&
        strspn(colon + 2, "0123456789abcdef") == 16)
        colon[-1] = '\0';
}

char *demangle(const char *name, const char *file, enum demangling level)
{
    bool is_rust;
    char *text = NULL;

    if (level != DEMANGLE_NONE && demangle_is_mangled(name)) {
        text = decode(name, level, &is_rust);
        if (text && level == DEMANGLE_SIMPLE && !is_rust) {
            char *whole = text;

            text = drop_groups(whole, "<");
            free(whole);
        }
    } else if (level < DEMANGLE_FULL && looks_native(name, file)) {
        text = drop_groups(name, level == DEMANGLE_SIMPLE ? "<(" : "(");
        drop_rust_hash(text);
    }
    if (text && text_equal(text, name)) {
        free(text);
        return NULL;
    }
    return text;
}
