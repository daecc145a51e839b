#include "record/go_run.h"

#include <unistd.h>

#include "base/folders.h"
#include "base/output.h"
#include "report/export/encode.h"

static bool is_of_profiler(const struct profile *profile, struct stack stack)
{
    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct location *location = profile_location(profile, stack.locations[i]);

        for (uint32_t line = 0; line < location->line_count; line++) {
            const char *name =
                profile_string(profile, profile_function(profile, location->lines[line].function)->name);

            if (text_equal(name, "runtime/pprof.StartCPUProfile") ||
                text_equal(name, "runtime/pprof.profileWriter"))
                return true;
        }
    }
    return false;
}

/* The CPU profiler allocates megabytes, and more for a slower side, which would show as a change of the heap.
 */
static void drop_profiler(struct profile *profile, size_t first_sample)
{
    size_t kept = first_sample, width = profile->types.count;

    for (size_t i = first_sample; i < profile->samples.count; i++) {
        if (is_of_profiler(profile, profile_stack(profile, profile->samples.items[i].stack)))
            continue;
        memmove(profile->values.items + kept * width, profile_values(profile, i), width * sizeof(int64_t));
        profile->samples.items[kept++] = profile->samples.items[i];
    }
    profile->samples.count = kept;
    profile->values.count = kept * width;
}

static void add_label(struct builder *builder, size_t first_sample, const char *benchmark)
{
    struct label added = {.key = builder_string(builder, "benchmark"),
                          .text = builder_string(builder, benchmark)};
    ARRAY(struct label) labels = {0};

    for (size_t i = first_sample; i < builder->profile->samples.count; i++) {
        struct sample *sample = &builder->profile->samples.items[i];
        struct label_set set = profile_labels(builder->profile, sample->labels);

        labels.count = 0;
        array_each (label, &set)
            array_push(&labels, *label);
        array_push(&labels, added);
        sample->labels = builder_labels(builder, labels.items, labels.count);
    }
    array_free(&labels);
}

bool go_run_add(struct merger *run, const char *path, const char *benchmark, struct error *err)
{
    size_t first_sample = run->builder.profile->samples.count;
    struct stream stream = {0};
    struct profile *part = NULL;
    bool ok = stream_open_file(&stream, path, SIZE_MAX, NULL, err) &&
              reader_read((struct reading){.name = path, .stream = &stream}, &part, err) &&
              merger_add(run, part, MERGE_KEEP_SIDES, err);

    if (ok) {
        drop_profiler(run->builder.profile, first_sample);
        add_label(&run->builder, first_sample, benchmark);
    }
    stream_close(&stream);
    profile_free(part);
    unlink(path); /* it must not pass for the next benchmark's */
    return ok || error_wrap(err, "its profile");
}

static bool keep_source(const struct job *job, const struct trees *trees, const char *original,
                        struct error *err)
{
    bool ok = true;

    for (enum side side = 0; ok && side < SIDE_COUNT; side++) {
        char *link = trees_copy_of(trees, side, original), *file = realpath(link, NULL);
        char *kept = xformat("%s%s", job->recording->sources[side], trees_within(trees, original));

        ok = !file || folders_copy(file, kept, err);
        free(link);
        free(file);
        free(kept);
    }
    return ok;
}

/*
 * Both sides get the same paths, from the top of the checkout. The dot keeps a folder such as internal/ from
 * being taken for Go's own.
 */
static bool rename_files(struct profile *profile, const struct job *job, const struct trees *trees,
                         enum side side, struct error *err)
{
    struct interner strings = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < intern_count(&profile->strings); i++) {
        const char *text = profile_string(profile, i), *original = trees_original_of(trees, side, text);
        const char *within = original ? trees_within(trees, original) : NULL;
        char *renamed = within ? xformat(".%s", within) : xstrdup(original ? original : text);

        /* No two may become one, as all else refers to them by number. */
        intern_string(&strings, intern_find_string(&profile->strings, renamed) == NONE ? renamed : text);
        ok = !within || keep_source(job, trees, original, err);
        free(renamed);
    }
    intern_free(&profile->strings);
    profile->strings = strings;
    return ok;
}

bool go_run_save(struct merger *run, const struct job *job, const struct trees *trees, enum side side,
                 const benchmark_list *results, const char *path, struct error *err)
{
    struct profile *profile = run->builder.profile;
    char *comment = benchmarks_to_comment(results);
    struct output output;

    array_push(&profile->comments, builder_string(&run->builder, comment));
    free(comment);
    /* The work is fixed. With a length, a run could be mistaken for a capture of that many seconds. */
    profile->duration_nanos = 0;
    if (!rename_files(profile, job, trees, side, err) || !output_open(&output, path, err))
        return false;
    encode_profile(output.file, profile, NULL, err);
    return output_commit(&output, err);
}
