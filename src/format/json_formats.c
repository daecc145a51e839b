/* Members come in any order, so only the whole document tells which format it has. */
#include "format/json_formats.h"

#include "base/library.h"

#ifdef HAVE_JANSSON

static bool read_document(const struct reading *reading, const struct json_t *root, struct error *err)
{
    /* The inspector's reply to Profiler.stop is often saved with its wrapping. */
    const struct json_t *v8 = json_member(root, "profile") ? json_member(root, "profile") : root;

    if (json_member(json_item(json_member(v8, "nodes"), 0), "callFrame"))
        return cpuprofile_read(reading, v8, err);
    if (json_is_list(json_member(root, "profiles")) && json_member(root, "shared"))
        return speedscope_read(reading, root, err);
    return error_set(err, "not a profile: it is JSON, but neither a V8 .cpuprofile nor a speedscope file");
}

static bool read_json(const struct reading *reading, struct error *err)
{
    struct json_t *root;

    if (!json_parse(reading->stream, &root, err))
        return false;

    bool ok = read_document(reading, root, err);

    json_release(root);
    return ok;
}

#else

static bool read_json(const struct reading *reading, struct error *err)
{
    return library_absent("read JSON profiles or logs", "libjansson-dev", err);
}

#endif

/* One bracket is not enough: folded stacks may begin with [unknown] or {closure}. */
static bool detect_json(const char *head, size_t size)
{
    char marks[3] = "";
    size_t count = 0;

    for (size_t i = size >= 3 && memcmp(head, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size && count < 2; i++)
        if (!head[i] || !strchr(" \t\r\n", head[i]))
            marks[count++] = head[i];
    return marks[1] &&
           ((marks[0] == '{' && strchr("\"}", marks[1])) || (marks[0] == '[' && strchr("{\"]", marks[1])));
}

const struct reader json_reader = {"JSON", detect_json, read_json};
