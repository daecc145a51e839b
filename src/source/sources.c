/* What can be said of sources without loading them. */
#include "source/load.h"
#include "source/source.h"
#include "symbol/native/binary.h"

bool load_is_executable(const char *path)
{
    return !text_equal(path, "-") && binary_kind(path) != BINARY_NONE;
}

bool load_can_repeat(const struct sources *sources, struct error *err)
{
    bool ok = true;

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        source_list parsed = source_list_parse(sources, side);

        array_each (source, &parsed)
            if (ok && source->kind->is_used_up)
                ok = error_set(err, "%s: a pipe can be read only once, at the start", source->name);
        source_list_free(&parsed);
    }
    return ok;
}

bool sources_have_command(const struct sources *sources)
{
    return sources->commands[SIDE_NEW].count || sources->commands[SIDE_BASE].count;
}

struct sources sources_again(const struct sources *sources)
{
    struct sources copy = sources_with(sources, SIDE_NEW, &sources->sides[SIDE_NEW]);

    copy.commands[SIDE_NEW] = string_list_copy(&sources->commands[SIDE_NEW]);
    return copy;
}

struct sources sources_with(const struct sources *sources, enum side side, const string_list *names)
{
    struct sources copy = *sources;

    copy.sides[SIDE_NEW] = copy.sides[SIDE_BASE] = (string_list){0};
    copy.commands[SIDE_NEW] = copy.commands[SIDE_BASE] = (string_list){0};
    copy.sides[side] = string_list_copy(names);
    copy.binary = sources->binary ? xstrdup(sources->binary) : NULL;
    copy.fetch.headers = string_list_copy(&sources->fetch.headers);
    ssh_retain(copy.fetch.ssh);
    return copy;
}

void sources_free(struct sources *sources)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_list_free(&sources->sides[side]);
        string_list_free(&sources->commands[side]);
    }
    ssh_release(sources->fetch.ssh);
    string_list_free(&sources->fetch.headers);
    free(sources->binary);
    *sources = (struct sources){0};
}

void fetched_list_free(fetched_list *list)
{
    array_each (fetched, list)
        fetched_free(fetched);
    array_free(list);
}
