#include "symbol/spelled_place.h"

#include "symbol/words.h"

struct stretch {
    const char *start, *end;
};

static char *copy(struct stretch text)
{
    return text.start ? xstrndup(text.start, (size_t)(text.end - text.start)) : xstrdup("");
}

/* Takes :12 or :-1 off the end, and returns whether it was there. */
static bool drop_line(struct stretch *text)
{
    const char *at = text->end;

    while (at > text->start && (isdigit((unsigned char)at[-1]) || at[-1] == '-'))
        at--;
    if (at == text->end || at == text->start || at[-1] != ':')
        return false;
    text->end = at - 1;
    return true;
}

/* rbspy and Pyroscope: "file:12 - function". */
static bool file_then_dash(struct stretch name, struct stretch *function, struct stretch *file)
{
    *file = (struct stretch){name.start, strstr(name.start, " - ")};
    if (!file->end)
        return false;
    *function = (struct stretch){file->end + strlen(" - "), name.end};
    return drop_line(file);
}

/* py-spy: "function (file.py:12)", perhaps without the line. */
static bool file_in_brackets(struct stretch name, struct stretch *function, struct stretch *file)
{
    *function = (struct stretch){name.start, strstr(name.start, " (")};
    if (!function->end || name.end[-1] != ')')
        return false;
    *file = (struct stretch){function->end + strlen(" ("), name.end - 1};
    return drop_line(file) || text_ends_with(name.start, ".py)");
}

/* Austin: "file.py:function:12". */
static bool between_colons(struct stretch name, struct stretch *function, struct stretch *file)
{
    const char *colon = strstr(name.start, text_starts_with(name.start, "<frozen ") ? ">:" : ".py:");

    if (!colon)
        return false;
    *file = (struct stretch){name.start, strchr(colon, ':')};
    *function = (struct stretch){file->end + 1, name.end};
    return drop_line(function);
}

/* V8's map for perf: "LazyCompile:*function file:12", perhaps with a column. */
static bool compiled_by_v8(struct stretch name, struct stretch *function, struct stretch *file)
{
    size_t kind = strcspn(name.start, ":");

    if (!name.start[kind] || !is_one_of(name.start, kind, "JS LazyCompile Function Script Eval"))
        return false;
    *function = (struct stretch){name.start + kind + 1, strrchr(name.start, ' ')};
    if (!function->end)
        return false;
    *file = (struct stretch){function->end + 1, name.end};
    if (!drop_line(file))
        return false;
    drop_line(file);
    return true;
}

/* "libjvm.so.function", "libc.so.6!function" or "libxul.so[+1f2e]". NULL if the name has no such start. */
static const char *end_of_binary(const char *name)
{
    const char *end = strstr(name, ".so");

    if (text_starts_with(name, "vdso."))
        return name + strlen("vdso");
    if (!end || (size_t)(end - name) > strcspn(name, " (<:"))
        return NULL;

    const char *base = end;

    while (base > name && base[-1] != '/')
        base--;
    for (end += strlen(".so"); *end == '.' && isdigit((unsigned char)end[1]);)
        end += 1 + strspn(end + 1, "0123456789");
    /* A Java package may end in .so too. */
    return strchr(*end == '.' && (text_starts_with(base, "lib") || text_starts_with(base, "ld-")) ? "."
                                                                                                  : "![`",
                  *end)
               ? end
               : NULL;
}

struct spelled_place spelled_place_read(const char *text)
{
    struct stretch name = {text, text + strlen(text)}, function, file;

    if (file_then_dash(name, &function, &file) || file_in_brackets(name, &function, &file) ||
        between_colons(name, &function, &file) || compiled_by_v8(name, &function, &file))
        return (struct spelled_place){copy(function), copy(file), xstrdup("")};

    const char *end = end_of_binary(text);

    return (struct spelled_place){xstrdup(end ? end + (*end != '\0') : text), xstrdup(""),
                                  copy((struct stretch){end ? text : NULL, end})};
}

void spelled_place_free(struct spelled_place *place)
{
    free(place->function);
    free(place->file);
    free(place->binary);
}
