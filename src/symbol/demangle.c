#include "symbol/demangle.h"

#include <ctype.h>

#include "symbol/cpp_name.h"
#include "symbol/words.h"

bool demangle_is_mangled(const char *name)
{
    return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

#ifdef HAVE_IBERTY

#define LIBIBERTY_H /* it would declare its own xstrdup and xcalloc */
#include IBERTY_ANSIDECL_H
#include IBERTY_DEMANGLE_H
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

/* Where the ::h and 16 digits of Rust's older scheme start, or the end of the name. */
static const char *find_rust_hash(const char *name)
{
    const char *colon = strrchr(name, ':');
    bool is_hash = colon && colon > name + 1 && text_starts_with(colon - 1, "::h") &&
                   strlen(colon + 2) == 16 && strspn(colon + 2, "0123456789abcdef") == 16;

    return is_hash ? colon - 1 : name + strlen(name);
}

/* Reads $LT$ or $u20$, and returns its length, or 0. */
static size_t read_rust_escape(const char *at, char *character)
{
    static const char *const codes[] = {"$SP$", "$BP$", "$RF$", "$LT$", "$GT$", "$LP$", "$RP$", "$C$"};

    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (text_starts_with(at, codes[i])) {
            *character = "@*&<>(),"[i];
            return strlen(codes[i]);
        }
    if (!text_starts_with(at, "$u") || strspn(at + 2, "0123456789abcdef") != 2 || at[4] != '$')
        return 0;
    *character = (char)strtol(at + 2, NULL, 16);
    return isprint((unsigned char)*character) ? strlen("$u20$") : 0;
}

/* A demangler for C++ leaves Rust's escapes and hash in a name. NULL if there are none. */
static char *finish_rust(const char *name)
{
    const char *end = find_rust_hash(name), *dollar = strchr(name, '$');
    text_buffer out = {0};
    char character;

    if (!dollar || !strstr(name, "::") || !read_rust_escape(dollar, &character))
        return *end ? xstrndup(name, (size_t)(end - name)) : NULL;
    for (const char *at = name; at < end;) {
        size_t escape = read_rust_escape(at, &character);

        if (escape)
            text_append(&out, &character, 1);
        else if (text_starts_with(at, ".."))
            text_add(&out, "::");
        else if (!text_starts_with(at, "_$") || (at > name && is_word(at[-1]))) /* only makes a word of it */
            text_append(&out, at, 1);
        at += escape ? escape : text_starts_with(at, "..") ? 2 : 1;
    }
    return text_take(&out);
}

char *demangle(const char *name, const char *file, enum demangling level)
{
    bool is_rust;
    char *text = NULL;

    if (level != DEMANGLE_NONE && demangle_is_mangled(name)) {
        text = decode(name, level, &is_rust);
        if (text && level == DEMANGLE_SIMPLE && !is_rust) {
            char *whole = text;

            text = cpp_name_drop_groups(whole, "<");
            free(whole);
        }
    } else if (level < DEMANGLE_FULL && strpbrk(name, ":<")) { /* which spares most of Go's names the rest */
        text = finish_rust(name);
        if (!text && cpp_name_is_certain(name, file))
            text = cpp_name_drop_groups(name, level == DEMANGLE_SIMPLE ? "<(" : "(");
    }
    if (text && text_equal(text, name)) {
        free(text);
        return NULL;
    }
    return text;
}
