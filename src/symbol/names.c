#include "symbol/names.h"

#include <ctype.h>

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

/* One past the bracket that closes the one at `open`, or NULL. */
static const char *past_closing(const char *open)
{
    size_t depth = 0;

    for (const char *at = open; *at; at++) {
        if (strchr("([{<", *at) && !(*at == '<' && (at[1] == '-' || at[1] == ':')))
            depth++;
        else if (strchr(")]}>", *at) && !(*at == '>' && (at[-1] == '-' || at[1] == ':') && at[2] != ':') &&
                 depth && --depth == 0)
            return at + 1;
    }
    return NULL;
}

/* The length of the part in which a slash belongs to a path: Go's type arguments hold paths of their own. */
static size_t head_length(const char *name)
{
    return strcspn(name, "[(<{ ");
}

/* Drops the folders of each path: a/b/c.F[x/y.T] becomes c.F[y.T]. A version such as /v2 keeps its package.
 */
static void drop_paths(text_buffer *out, const char *name)
{
    size_t path_start = 0;

    for (const char *at = name; *at; at++) {
        if (*at == '/' && at > name && (is_word(at[1]) || at[1] == '<')) {
            size_t digits = at[1] == 'v' ? strspn(at + 2, "0123456789") : 0;

            if (digits && at[2 + digits] == '.') {
                text_append(out, at, 1);
                continue;
            }
            out->count = path_start;
            continue;
        }
        text_append(out, at, 1);
        if (!is_word(*at) && !strchr(".-%@~$", *at))
            path_start = out->count;
    }
}

/* Replaces what is inside brackets that follow a word. Go's (*T) follows a dot, and so stays. */
static void fold_brackets(text_buffer *out, const char *name, const char *openers)
{
    for (const char *at = name; *at;) {
        bool follows_word =
            at > name && (is_word(at[-1]) || strchr(">]}!", at[-1]) || (at[-1] == ':' && *at == '<'));
        bool is_operator = at - name >= 8 && text_starts_with(at - 8, "operator");
        const char *end = strchr(openers, *at) && follows_word && !is_operator ? past_closing(at) : at;

        if (!end) { /* unbalanced, and looking again from each later bracket would be quadratic */
            text_add(out, at);
            return;
        }
        if (end - at > 4) {
            text_addf(out, "%c…%c", *at, end[-1]);
            at = end;
        } else {
            text_append(out, at++, 1);
        }
    }
}

/* Keeps the last two parts of a::b::c::d or a.b.C.d, but all of a Go name, whose package comes first. */
static void drop_scopes(text_buffer *out, const char *name)
{
    const char *starts[3] = {name, name, name};
    bool dotted = !strstr(name, "::");

    for (const char *at = name; at && *at && *at != ' ';) {
        if (strchr("([{<", *at)) {
            at = past_closing(at);
            continue;
        }
        if (dotted ? *at == '.' : text_starts_with(at, "::")) {
            starts[0] = starts[1];
            starts[1] = starts[2];
            starts[2] = at + (dotted ? 1 : 2);
        }
        at++;
    }
    text_add(out, starts[dotted ? 0 : 1]);
}

char *name_shorten(const char *name, enum shortening level)
{
    char *text = xstrdup(name);

    for (enum shortening step = SHORTEN_PATH; step <= level; step++) {
        text_buffer out = {0};

        if (step == SHORTEN_PATH)
            drop_paths(&out, text);
        else if (step == SHORTEN_SCOPES)
            drop_scopes(&out, text);
        else
            fold_brackets(&out, text, step == SHORTEN_TYPES ? "[<{" : "(");
        free(text);
        text = text_take(&out);
    }
    return text;
}

/* In java/util/HashMap.get and java.util.HashMap.get, the package ends before the capital. */
static size_t java_package_length(const char *name, size_t head)
{
    for (size_t at = 1; at < head; at++) {
        if (!isupper((unsigned char)name[at]) || !strchr("./", name[at - 1]))
            continue;

        bool has_method =
            memchr(name + at, '.', head - at) && !memchr(name + at, '/', strcspn(name + at, ".$"));
        bool nested = name[at - 1] == '/' ? !memchr(name, '.', at)
                                          : memchr(name, '.', at - 1) && !memchr(name, '/', head);

        return has_method && nested && (name[at - 1] == '/' || !strstr(name, ".func")) ? at - 1 : 0;
    }
    return 0;
}

char *name_package(const char *name)
{
    const char *scoped = name + strspn(name, "<&* ");
    size_t head = head_length(scoped), length;
    const char *colons = strstr(scoped, "::");

    if (colons && (size_t)(colons - scoped) < head)
        return xstrndup(scoped, (size_t)(colons - scoped));
    head = head_length(name);
    length = java_package_length(name, head);
    if (length)
        return xstrndup(name, length);

    /* Go: up to the first dot after the last slash. */
    const char *slash = memrchr(name, '/', head);
    const char *last = slash ? slash : name;
    const char *dot = memchr(last, '.', head - (size_t)(last - name));

    return xstrndup(name, dot ? (size_t)(dot - name) : 0);
}
