#include "format/chrome_trace/threads.h"

#include "format/text_reading.h"

static uint32_t string_of(struct chrome_threads *threads, const struct json *value)
{
    struct short_text room;

    return builder_string(threads->builder, json_scalar(value, &room));
}

static uint32_t find(struct chrome_threads *threads, uint32_t pid, uint32_t tid)
{
    uint32_t index = intern_pair(&threads->ids, pid, tid);

    if (index == threads->names.count)
        array_push(&threads->names, (struct chrome_names){0});
    return index;
}

uint32_t chrome_threads_find(struct chrome_threads *threads, const struct chrome_event *event)
{
    uint32_t pid = string_of(threads, event->pid);

    return find(threads, pid, string_of(threads, event->tid));
}

void chrome_threads_name(struct chrome_threads *threads, const struct chrome_event *event)
{
    const char *what = json_text(event->name);
    uint32_t index = text_equal(what, "thread_name") ? chrome_threads_find(threads, event)
                                                     : find(threads, string_of(threads, event->pid), NONE);

    if (text_equal(what, "thread_name") || text_equal(what, "process_name"))
        threads->names.items[index].name = string_of(threads, json_member(event->args, "name"));
    else if (text_equal(what, "process_labels"))
        threads->names.items[index].note = string_of(threads, json_member(event->args, "labels"));
}

/* PyTorch gives its process and each GPU one name, and only their notes differ. */
static uint32_t name_process(struct chrome_threads *threads, uint32_t pid)
{
    uint32_t index = find(threads, pid, NONE);
    struct chrome_names *names = &threads->names.items[index];

    if (names->name != EMPTY_STRING && names->note != EMPTY_STRING) {
        const struct profile *profile = threads->builder->profile;
        char *both =
            xformat("%s (%s)", profile_string(profile, names->name), profile_string(profile, names->note));

        *names = (struct chrome_names){.name = builder_string(threads->builder, both)};
        free(both);
    }
    return names->name != EMPTY_STRING ? names->name : names->note;
}

void chrome_threads_labels(struct chrome_threads *threads, uint32_t thread,
                           struct label labels[static CHROME_THREAD_LABELS])
{
    static const char *const keys[CHROME_THREAD_LABELS] = {"pid", "tid", "thread", "process"};
    const uint32_t *ids = intern_item(&threads->ids, thread);
    uint32_t texts[CHROME_THREAD_LABELS] = {ids[0], ids[1], threads->names.items[thread].name};

    texts[3] = name_process(threads, texts[0]);
    for (size_t i = 0; i < CHROME_THREAD_LABELS; i++)
        labels[i] = label_from_string(threads->builder, keys[i], texts[i]);
}

void chrome_threads_free(struct chrome_threads *threads)
{
    intern_free(&threads->ids);
    array_free(&threads->names);
}
