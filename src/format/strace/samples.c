#include "format/strace/samples.h"

#include "format/strace/ancestry.h"

enum { TYPE_CALLS, TYPE_FAILED, TYPE_TIME, TYPE_COUNT };

struct sampling {
    struct builder *builder;
    const struct calls *calls;
    struct ancestry ancestry;
    struct interner stack_keys;
    index_list stacks; /* for each key */
    index_list locations;
    uint32_t pid_key, tid_key, path_key, errno_key, state_key, unfinished;
};

static uint32_t stack_of(struct sampling *sampling, const struct call *call)
{
    uint32_t link = sampling->ancestry.places[call->stage].link, key[] = {call->name, call->frames, link};
    uint32_t index = intern(&sampling->stack_keys, key, sizeof key);
    const uint32_t *frames = intern_item(&sampling->calls->frame_lists, call->frames);
    index_list *locations = &sampling->locations;

    if (index < sampling->stacks.count)
        return sampling->stacks.items[index];
    locations->count = 0;
    array_push(locations, builder_named_location(sampling->builder, NONE, 0, call->name));
    for (size_t i = 0; i < intern_size(&sampling->calls->frame_lists, call->frames) / sizeof *frames; i++)
        array_push(locations, frames[i]);
    for (; link != NONE; link = ancestry_link(&sampling->ancestry, link).parent)
        array_push(locations, builder_named_location(sampling->builder, NONE, 0,
                                                     ancestry_link(&sampling->ancestry, link).name));
    array_push(&sampling->stacks, builder_stack(sampling->builder, locations->items, locations->count));
    return array_last(&sampling->stacks);
}

/* Pids are numbers, since tagfocus=pid=12 is a range and would match no text. */
static uint32_t labels_of(struct sampling *sampling, const struct call *call)
{
    const struct tasks *tasks = &sampling->calls->tasks;
    uint32_t pid = sampling->ancestry.places[call->stage].pid;
    uint32_t tid = tasks->all.items[tasks->stages.items[call->stage].task].pid;
    struct label labels[5];
    size_t count = 0;

    if (pid)
        labels[count++] = (struct label){.key = sampling->pid_key, .text = NONE, .number = pid};
    if (tid != pid)
        labels[count++] = (struct label){.key = sampling->tid_key, .text = NONE, .number = tid};
    if (call->path)
        labels[count++] = (struct label){.key = sampling->path_key, .text = call->path};
    if (call->error)
        labels[count++] = (struct label){.key = sampling->errno_key, .text = call->error};
    if (call_is_unfinished(call))
        labels[count++] = (struct label){.key = sampling->state_key, .text = sampling->unfinished};
    return builder_labels(sampling->builder, labels, count);
}

static void describe(const struct reading *reading, const struct calls *calls)
{
    struct builder *builder = reading->builder;
    int64_t first = INT64_MAX, last = 0;

    builder_type(builder, "calls", "count");
    builder_type(builder, FAILED_TYPE, "count");
    if (calls->has_durations)
        builder_type(builder, "time", "nanoseconds");
    builder->profile->default_type = builder_string(builder, calls->has_durations ? "time" : "calls");
    array_each (call, &calls->all) {
        if (call->time != NO_TIME) {
            first = MIN(first, call->time);
            last = MAX(last, call->time + (calls->has_durations ? MAX(call->duration, 0) : 0));
        }
    }
    /* The steps of -r need not begin at 0: the first lines may be gone. */
    builder_input(builder, (struct input){.name = builder_string(builder, reading->name),
                                          .clock_start = first == INT64_MAX ? 0 : first,
                                          .duration_nanos = last > first ? last - first : 0});
}

static void warn_of(const struct reading *reading, size_t calls, const char *what)
{
    if (calls)
        reading_warn(reading, "%zu call%s %s", calls, text_plural(calls), what);
}

static void warn_of_calls(const struct reading *reading, const struct calls *calls)
{
    const struct profile *profile = reading->builder->profile;
    const struct call *last_unfinished = NULL;
    size_t unfinished = 0, untimed = 0, halves = 0;
    bool any_returned = false;

    array_each (call, &calls->all) {
        bool lacks_time = call->stage != NONE && calls->has_durations && call->duration == NO_DURATION;

        if (lacks_time && call_is_unfinished(call)) {
            last_unfinished = call;
            unfinished++;
        }
        untimed += lacks_time && call->returned;
        halves += call->lacks_start;
        any_returned |= call->returned;
    }
    if (!calls->has_durations)
        reading_warn(reading, "counts only: %s",
                     any_returned ? "for the time spent in each call, run strace with -T"
                                  : "no call returned during the capture");
    if (last_unfinished)
        reading_warn(reading,
                     "%zu call%s never returned (%s%s%s%s), and the time spent there is unknown; see "
                     "sample_index=calls with tagfocus=state=unfinished",
                     unfinished, text_plural(unfinished), unfinished > 1 ? "the last is " : "",
                     profile_string(profile, last_unfinished->name), last_unfinished->path ? " of " : "",
                     profile_string(profile, last_unfinished->path));
    warn_of(reading, untimed, "returned with no time given");
    warn_of(reading, halves, "resumed with no start in the capture, and so no path");
}

static void warn_of_tasks(const struct reading *reading, const struct tasks *tasks)
{
    size_t roots = 0, runs = 0, traced = 0, children = 0;

    array_each (task, &tasks->all) {
        bool is_root = task->last_call != NONE && task->parent == NONE;

        traced += task->last_call != NONE;
        roots += is_root;
        runs += is_root && tasks->part != NONE && task->stage != task->first_stage;
        children += task->last_call == NONE && task->parent != NONE && task->state == TASK_RUNNING;
    }
    if (runs > 1)
        reading_warn(reading,
                     "read as one run of strace -ff, but %zu files start a program and have no parent; "
                     "if they are separate runs, rename them so that they do not end in a dot and a number, "
                     "or else keep %%process in -e trace=",
                     runs);
    if (roots > MAX(runs, 1))
        reading_warn(
            reading,
            "%zu pids have no parent in the capture, so each is a root: they ran before strace attached, "
            "or -e trace= left out %%process",
            roots);
    if (traced == 1 && children)
        reading_warn(reading, "it starts threads or processes whose calls are missing: "
                              "run strace with -f, or open all the files of -ff together");
}

bool strace_add_samples(const struct reading *reading, const struct calls *calls, struct error *err)
{
    struct builder *builder = reading->builder;
    struct sampling sampling = {
        .builder = builder,
        .calls = calls,
        .ancestry = ancestry_trace(&calls->tasks, builder),
    };
    bool ok = true;

    sampling.pid_key = builder_string(builder, "pid");
    sampling.tid_key = builder_string(builder, "tid");
    sampling.path_key = builder_string(builder, "path");
    sampling.errno_key = builder_string(builder, "errno");
    sampling.state_key = builder_string(builder, UNFINISHED_KEY);
    sampling.unfinished = builder_string(builder, UNFINISHED_TEXT);
    describe(reading, calls);
    for (size_t i = 0; ok && i < calls->all.count; i++) {
        const struct call *call = &calls->all.items[i];
        int64_t values[TYPE_COUNT] = {[TYPE_CALLS] = 1,
                                      [TYPE_FAILED] = call->error != EMPTY_STRING,
                                      [TYPE_TIME] = MAX(call->duration, 0)};

        if (call->stage != NONE)
            builder_sample_at(builder,
                              (struct sample){stack_of(&sampling, call), labels_of(&sampling, call), 0},
                              values, call->time);
        ok = progress_step(reading->progress, "Reading", i, calls->all.count, err);
    }
    builder_end_events(builder, calls->clock);
    warn_of_calls(reading, calls);
    warn_of_tasks(reading, &calls->tasks);
    if (sampling.ancestry.is_cut)
        reading_warn(reading, "%d programs are the most in a stack; longer chains lack their middle",
                     MAX_ANCESTRY);
    ancestry_free(&sampling.ancestry);
    intern_free(&sampling.stack_keys);
    array_free(&sampling.stacks);
    array_free(&sampling.locations);
    return ok;
}
