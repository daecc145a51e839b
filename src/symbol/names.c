#include "symbol/names.h"

#include <ctype.h>

#include "symbol/clone.h"
#include "symbol/origin.h"
#include "symbol/words.h"

/* One past the bracket that closes the one at `open`, or NULL. */
static const char *past_closing(const char *open)
{
    size_t depth = 0;

    for (const char *at = open; *at; at++) {
        if (strchr("([{<", *at) && !(*at == '<' && (at[1] == '-' || at[1] == ':')))
            depth++;
        else if (strchr(")]}>", *at) && !(*at == '>' && (at[-1] == '-' || (at[1] == ':' && at[2] != ':'))) &&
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

/* What follows the place in rbspy's "file.rb:12 - method", or NULL. */
static const char *ruby_method(const char *name)
{
    const char *space = strchr(name, ' ');

    return space && text_starts_with(space, " - ") && isdigit((unsigned char)space[-(space > name)])
               ? space + 3
               : NULL;
}

/* Drops the folders of each path: a/b/c.F[x/y.T] becomes c.F[y.T]. */
static void drop_paths(text_buffer *out, const char *name)
{
    size_t path_start = 0;
    bool in_class = false;

    for (const char *at = name; *at; at++) {
        if (*at == '/' && at > name && (is_word(at[1]) || at[1] == '<')) {
            size_t digits = at[1] == 'v' ? strspn(at + 2, "0123456789") : 0;

            /* Neither Go's /v2 nor the number of a Java lambda means anything alone. */
            if ((digits && at[2 + digits] == '.') || (in_class && isdigit((unsigned char)at[1]))) {
                text_append(out, at, 1);
                continue;
            }
            out->count = path_start;
            continue;
        }
        text_append(out, at, 1);
        in_class |= *at == '$';
        if (!is_word(*at) && !strchr(".-%@~$", *at))
            path_start = out->count;
    }
}

/* Replaces what is inside brackets that follow a word. Go's (*T) follows a dot, and so stays. */
static void fold_brackets(text_buffer *out, const char *name, const char *openers)
{
    for (const char *at = name; *at;) {
        bool follows_word =
            at > name && (is_word(at[-1]) || strchr(*at == '(' ? ">]}!\"" : ">]}\"", at[-1]) ||
                          (at[-1] == ':' && *at == '<'));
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

/* Closures, hashes and the like say nothing without the function before them. */
static bool is_appendage(const char *part)
{
    size_t letters = strspn(part, "abcdefghijklmnopqrstuvwxyz");

    return *part == '{' || (*part == 'h' && strspn(part + 1, "0123456789abcdef") == 16) ||
           (isdigit((unsigned char)part[letters]) &&
            (!letters || is_one_of(part, letters, "func gowrap deferwrap")));
}

/* Where the last two parts of a::b::c::d start, or the last three of a.b.C.d, which is all of a Go name. */
static const char *last_scopes(const char *name)
{
    const char *starts[3] = {name, name, name};
    bool dotted = !strstr(name, "::");

    for (const char *at = name; at && *at && *at != ' ';) {
        if (strchr("([{<", *at)) {
            at = past_closing(at);
            continue;
        }

        const char *next = at + (dotted ? 1 : 2);

        if ((dotted ? *at == '.' : text_starts_with(at, "::")) && *next && !is_appendage(next) &&
            (dotted || *next != '<')) {
            starts[0] = starts[1];
            starts[1] = starts[2];
            starts[2] = next;
        } else if (dotted && *at == '!' && isupper((unsigned char)at[1])) { /* ends a .NET namespace */
            starts[0] = starts[1] = starts[2] = next;
        }
        at++;
    }
    return starts[dotted ? 0
                  : strchr(starts[2], '#') && isupper((unsigned char)*starts[2])
                      ? 2
                      : 1]; /* Ruby's Class#method is two parts */
}

static void drop_scopes(text_buffer *out, const char *name)
{
    const char *end = *name == '<' ? past_closing(name) : NULL;
    const char *as = end && *end == ':' ? strstr(name, " as ") : NULL;

    if (as && as < end) { /* Rust's <a::Type as b::Trait>::f becomes Type::f */
        const char *type = name + 1;

        for (const char *at = type; at < as && *at != '<'; at++)
            if (*at == ':')
                type = at + 1;
        text_append(out, type, (size_t)(as - type));
        text_add(out, end);
    } else {
        text_add(out, ruby_method(name) ? ruby_method(name) : last_scopes(name));
    }
}

bool name_is_route(const char *name)
{
    return strstr(name, "/:") || strstr(name, "/{");
}

char *name_shorten(const char *name, enum shortening level)
{
    char *text = xstrdup(name);

    for (enum shortening step = SHORTEN_PATH; step <= level && !name_is_route(name); step++) {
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

        size_t class = strcspn(name + at, "./$");
        bool has_method = at + class < head && name[at + class] != '/';
        bool nested = name[at - 1] == '/' ? !memchr(name, '.', at)
                                          : !memchr(name, '/', at + class) && !strstr(name, ".func");

        return has_method && nested ? at - 1 : 0;
    }
    return 0;
}

/* Up to the first dot after the last slash. */
static struct name_part go_package(const char *name)
{
    size_t start = text_starts_with(name, "type:.eq.") || text_starts_with(name, "type..eq.") ? 9 : 0;
    const char *path = name + start, *end = path + head_length(path);
    const char *slash = memrchr(path, '/', (size_t)(end - path)), *last = slash ? slash : path;
    const char *dot = memchr(last, '.', (size_t)(end - last));

    return (struct name_part){start, dot ? (size_t)(dot - path) : 0};
}

/* In <a::Type as b::Trait>::f the crate is the type's, or the trait's if the type names none. */
static struct name_part rust_impl_crate(const char *name)
{
    const char *colons = strstr(name, "::"), *start = colons;

    if (!colons)
        return (struct name_part){0};
    while (start > name && is_word(start[-1]))
        start--;
    return (struct name_part){(size_t)(start - name), (size_t)(colons - start)};
}

/* The first word of a::b::c, past any return type. */
static struct name_part outer_scope(const char *name)
{
    const char *start = name;
    bool scoped = false;

    for (const char *at = name; at && *at && !strchr("([{", *at);
         at = *at == '<' ? past_closing(at) : at + 1) {
        if (text_starts_with(at, "operator") && !is_word(at[strlen("operator")]))
            break;
        if (*at == ' ') {
            start = at + 1;
            scoped = false;
        }
        scoped |= text_starts_with(at, "::");
    }

    size_t length = 0;

    while (scoped && is_word(start[length]))
        length++;
    return (struct name_part){(size_t)(start - name), length};
}

/* Their names hold classes at most, and the module is the file. */
static bool is_script(const char *file)
{
    const char *dot = strrchr(file, '.');

    return text_starts_with(file, "node:") ||
           (dot && is_one_of(dot + 1, strlen(dot + 1), "py rb js mjs cjs jsx ts tsx jl lua php"));
}

struct name_part name_find_package(const char *name, const char *file)
{
    if (origin_is_go(file))
        return go_package(name);
    if (is_script(file) || ruby_method(name))
        return (struct name_part){0};
    if (*name == '<')
        return rust_impl_crate(name);

    struct name_part scope = outer_scope(name);
    size_t head = head_length(name), bang = strcspn(name, "!"), java = java_package_length(name, head);

    if (scope.length)
        return scope;
    if (bang < head &&
        (!bang || is_word(name[bang + 1]) || name[bang + 1] == '<')) /* Namespace!Class.Method */
        return (struct name_part){0, bang};
    if (java)
        return (struct name_part){0, java};
    return clone_follows_first_dot(name) || strstr(name, "@GLIBC") ? (struct name_part){0} : go_package(name);
}

char *name_package(const char *name)
{
    struct name_part package = name_find_package(name, "");

    return xstrndup(name + package.start, package.length);
}

/* As in "load (app/models.py:12)" and "app/models.rb:12 - load". */
static bool has_place(const char *name)
{
    const char *slash = strrchr(name, '/');
    size_t length = slash ? strcspn(slash, ":) ") : 0;

    return slash && slash[length] && memchr(slash, '.', length);
}

/* A slash alone proves nothing: "GET /api/users" and "kworker/0:1" have no short form. */
char *name_unqualified(const char *name)
{
    size_t head = head_length(name), java = java_package_length(name, head);
    struct name_part package = name_find_package(name, "");
    const char *text = name + package.start;
    const char *method = ruby_method(name), *backslash = memrchr(name, '\\', head);

    if (method && strstr(method, "::") && !strchr(method, '#')) { /* Rust, as some profilers write it */
        text_buffer out = {0};

        drop_scopes(&out, method);
        return text_take(&out);
    }
    if (backslash && isupper((unsigned char)backslash[1])) /* PHP's Space\Class::method */
        return xstrdup(backslash + 1);
    if (has_place(name) || (*text != '/' && (memchr(text, '/', package.length) ||
                                             (package.length && name[head] == '[' && strchr(name, '/')))))
        return name_shorten(name, SHORTEN_PATH);
    if (strstr(name, "::") || (package.length && text[package.length] == '!')) {
        text_buffer out = {0};

        drop_scopes(&out, name);
        return text_take(&out);
    }
    /* Go's main.Type.Method would pass for Java, but for having one word. */
    if (java && java == package.length && (name[java] == '/' || memchr(name, '.', java)))
        return xstrdup(name + java + 1);
    return xstrdup(name);
}

struct method name_split_method(const char *name)
{
    char *text = name_shorten(name, SHORTEN_SCOPES), *package = name_package(name);
    const char *scope = text, *method = text, *at = text;
    struct method parts = {.joint = ""};

    while (*at && *at != ' ') {
        size_t joint = text_starts_with(at, "::") ? 2 : *at == '.' || *at == '#';

        if (joint && at > text && at[joint] && !is_appendage(at + joint) && !strchr("<.", at[joint])) {
            scope = method;
            method = at + joint;
            parts.joint = joint == 2 ? "::" : *at == '.' ? "." : "#";
        }

        const char *next = strchr("([{<", *at) ? past_closing(at) : at + MAX(joint, 1);

        at = next ? next : at + strlen(at);
    }

    bool is_package = scope == text && method > text && !isupper((unsigned char)*scope) && *package;

    scope += strspn(scope, "(*<&");
    parts.receiver = xstrndup(scope, method == text || is_package ? 0 : strcspn(scope, ".:#)[<{ "));
    parts.joint = *parts.receiver ? parts.joint : "";
    parts.name = xstrndup(method, text_starts_with(at, " (") ? (size_t)(at - method) : strlen(method));
    free(package);
    free(text);
    return parts;
}

void method_free(struct method *method)
{
    free(method->receiver);
    free(method->name);
}
