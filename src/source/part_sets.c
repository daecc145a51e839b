#include "source/part_sets.h"

#include "base/text.h"
#include "format/text_reading.h"

/* Whether the file is a part, which sets the set's joiner, or is empty. */
static bool may_belong(const char *file, struct part_set *set)
{
    struct stream stream = {0};
    struct error ignored; /* it will come up again */
    bool ok = stream_open_file(&stream, mirror_locate(set->mirror, file), SIZE_MAX, NULL, &ignored) &&
              reader_unpack(&stream, &ignored);

    if (ok && stream_available(&stream)) {
        const struct reader *found = reader_joining(file, &stream);

        ok = found != NULL;
        set->joiner = ok ? found : set->joiner;
    }
    stream_close(&stream);
    return ok;
}

static bool ends_in_number(const char *file)
{
    const char *dot = strrchr(file, '.');

    return dot && dot[1] && dot[1] != '0' && !dot[1 + strspn(dot + 1, DIGITS)];
}

/* The files share their prefix. A thread that made no traced call leaves an empty one. */
static bool add_set(struct part_sets *sets, const string_list *files, const struct progress *progress,
                    struct error *err)
{
    struct part_set set = {.mirror = sets->mirror};
    bool ok = true;

    for (size_t i = 0; ok && files->count > 1 && i < files->count; i++) {
        if (may_belong(files->items[i], &set))
            array_push(&set.files, xstrdup(files->items[i]));
        ok = progress_report(progress, "Reading files", -1, err);
    }
    if (!set.joiner || set.files.count < 2) {
        string_list_free(&set.files);
        return ok;
    }
    array_each (file, &set.files) {
        intern_string(&sets->files, *file);
        array_push(&sets->owners, (uint32_t)sets->sets.count);
    }
    array_push(&sets->sets, set);
    return ok;
}

bool part_sets_find(struct part_sets *sets, const string_list *files, const struct progress *progress,
                    struct error *err)
{
    bool ok = true;
    struct interner prefixes = {0}, seen = {0};
    ARRAY(string_list) groups = {0};

    array_each (file, files) {
        uint32_t known = intern_count(&seen);

        if (!ends_in_number(*file) || intern_string(&seen, *file) != known)
            continue;

        uint32_t group = intern(&prefixes, *file, (size_t)(strrchr(*file, '.') + 1 - *file));

        if (group >= groups.count)
            array_push(&groups, (string_list){0});
        array_push(&groups.items[group], xstrdup(*file));
    }
    array_each (group, &groups) {
        ok = ok && add_set(sets, group, progress, err);
        string_list_free(group);
    }
    array_free(&groups);
    intern_free(&prefixes);
    intern_free(&seen);
    return ok;
}

struct part_set *part_sets_owner(const struct part_sets *sets, const char *file)
{
    uint32_t index = intern_find_string(&sets->files, file);

    return index == NONE ? NULL : &sets->sets.items[sets->owners.items[index]];
}

struct cursor {
    const string_list *files;
    const struct mirror *mirror;
    size_t next, max_input;
    const struct progress *progress;
    struct progress overall;
    struct stream stream;
};

static bool report_overall(void *context, const char *activity, double done)
{
    const struct cursor *cursor = context;

    return progress_report(cursor->progress, "Reading files",
                           (double)(cursor->next - 1) / (double)cursor->files->count, &(struct error){0});
}

static bool open_next(void *context, struct stream **stream, const char **name, struct error *err)
{
    struct cursor *cursor = context;

    stream_close(&cursor->stream);
    *stream = NULL;
    if (cursor->next == cursor->files->count)
        return true;
    *stream = &cursor->stream;
    *name = cursor->files->items[cursor->next++];
    return (stream_open_file(*stream, mirror_locate(cursor->mirror, *name), cursor->max_input,
                             &cursor->overall, err) &&
            reader_unpack(*stream, err)) ||
           error_wrap(err, "%s", *name);
}

bool part_set_read(const struct part_set *set, struct reading reading, size_t max_input, struct profile **out,
                   struct error *err)
{
    struct cursor cursor = {
        .files = &set->files, .mirror = set->mirror, .max_input = max_input, .progress = reading.progress};
    struct stream joined = set->joiner->join((struct parts){open_next, &cursor}, max_input);

    cursor.overall = (struct progress){report_overall, &cursor};
    reading.stream = &joined;

    bool ok = reader_read(reading, out, err);

    stream_close(&joined);
    stream_close(&cursor.stream);
    return ok;
}

void part_sets_free(struct part_sets *sets)
{
    array_each (set, &sets->sets)
        string_list_free(&set->files);
    array_free(&sets->sets);
    array_free(&sets->owners);
    intern_free(&sets->files);
}

char *part_sets_glob(const char *file)
{
    text_buffer glob = {0};

    for (const char *at = file, *dot = strrchr(file, '.'); at < dot; at++)
        text_addf(&glob, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    text_add(&glob, ".[0-9]*");
    return text_take(&glob);
}
