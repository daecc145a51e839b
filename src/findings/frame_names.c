#include "findings/frame_names.h"

#include "symbol/words.h"

/* `end` is where the path's .py begins. */
static char *python_name(const char *function, size_t length, const char *path, const char *end)
{
    const char *package = "/__init__", *module;

    if ((size_t)(end - path) > strlen(package) && text_starts_with(end - strlen(package), package))
        end -= strlen(package);
    for (module = end; module > path && !strchr("/\\", module[-1]);)
        module--;
    return xformat("py:%.*s.%.*s", (int)(end - module), module, (int)length, function);
}

/* From java/util/HashMap.put(Object, Object), or perf's Ljava/util/HashMap;::put. */
static char *java_name(const char *function, size_t length)
{
    text_buffer name = {0};

    for (size_t i = 0; i < length && function[i] != '('; i++)
        if (function[i] != ';' && !(function[i] == ':' && function[i + 1] == ':'))
            text_append(&name, strchr("/:", function[i]) ? "." : function + i, 1);
    return text_take(&name);
}

char *frame_name_plain(const char *function, const char *file)
{
    const char *place = strstr(function, " ("), *script = place ? strstr(place, ".py") : NULL;
    const char *class = function + (*function == 'L'), *mark = strstr(function, "_[");
    const char *end = mark ? mark : function + strlen(function); /* as in _[j], for compiled code */

    if (text_ends_with(file, ".py"))
        return python_name(function, strlen(function), file, file + strlen(file) - strlen(".py"));
    if (script) /* py-spy's folded stacks */
        return python_name(function, (size_t)(place - function), place + 2, script);
    if (text_starts_with(file, "node:"))
        return xformat("%s.%s", file, function);
    if (is_one_of(class, strcspn(class, "./"), "java javax jdk sun com org"))
        return java_name(class, (size_t)(end - class));
    return xstrndup(function, (size_t)(end - function));
}

static bool matches(const char *plain, size_t length, const char *name, size_t size)
{
    bool any_start = *name == '*';

    name += any_start;
    size -= any_start;

    bool any_end = size && name[size - 1] == '*';

    size -= any_end;
    if (size > length)
        return false;
    if (any_start && any_end)
        return memmem(plain, length, name, size);
    if (any_start)
        return memcmp(plain + length - size, name, size) == 0;
    return (any_end || size == length) && memcmp(plain, name, size) == 0;
}

bool frame_name_in(const char *plain, const char *names)
{
    size_t length = strlen(plain);

    while (names && *names) {
        size_t size = strcspn(names, " ");

        if (matches(plain, length, names, size))
            return true;
        names += size + (names[size] == ' ');
    }
    return false;
}
