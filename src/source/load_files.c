/* The sources that are files, globs or pipes. */
#include <sys/stat.h>

#include "source/bundle/source.h"
#include "source/expand.h"
#include "source/loader.h"

/* Of a longer pipe, no copy is kept in memory. */
#define LONGEST_COPY ((size_t)32 << 20)

static bool read_once(const struct loader *loader, const char *name, bool *is_unproven,
                      const struct progress *progress, struct profile **part, struct error *err)
{
    struct stream stream = {0};
    struct reading reading = loader_reading(loader, name, &stream);

    reading.progress = progress;
    reading.is_among_others = intern_find_string(&loader->strangers, name) != NONE;
    if (!stream_open_file(&stream, mirror_locate(&loader->mirror, name),
                          fetch_max_input(&loader->sources->fetch), progress, err))
        return false;
    stream.is_unproven = is_unproven;

    bool ok = reader_read(reading, part, err);

    stream_close(&stream);
    return ok;
}

/* A file that the fast inflater did not get through is read again with zlib, which alone judges damage. */
static bool read_alone(const void *context, const char *name, const struct progress *progress,
                       struct profile **part, struct error *err)
{
    bool is_unproven = false;
    bool ok = read_once(context, name, &is_unproven, progress, part, err);

    if (!is_unproven || (!ok && (err->kind == ERROR_CANCELLED || err->kind == ERROR_UNSUPPORTED)))
        return ok;
    if (ok) {
        profile_free(*part);
        *part = NULL;
    }
    return read_once(context, name, NULL, progress, part, err);
}

/* Reads the files of folders too, in the order in which they will be wanted. */
static bool start_files(struct loader *loader, struct error *err)
{
    string_list alone = {0};
    bool ok = true;

    for (int side = 0; side < SIDE_COUNT; side++) {
        string_list regular = {0};

        array_each (source, &loader->sides[side]) {
            if (source->kind == &file_source && !source->is_remote)
                source->files = expand_glob(source->name);
            array_each (file, &source->files)
                if (stream_is_regular_file(mirror_locate(&loader->mirror, *file)))
                    array_push(&regular, xstrdup(*file));
        }
        loader->part_sets[side].mirror = &loader->mirror;
        ok = ok && part_sets_find(&loader->part_sets[side], &regular, loader->load->progress, err);
        array_each (file, &regular)
            if (!part_sets_owner(&loader->part_sets[side], *file))
                array_push(&alone, xstrdup(*file));
        string_list_free(&regular);
    }
    if (ok)
        loader->queue = file_queue_start(alone, read_alone, loader);
    else
        string_list_free(&alone);
    return ok;
}

static void end_files(struct loader *loader)
{
    if (loader->queue)
        file_queue_free(loader->queue);
    intern_free(&loader->strangers);
    for (int side = 0; side < SIDE_COUNT; side++)
        part_sets_free(&loader->part_sets[side]);
}

bool loader_read_file(struct loader *loader, const char *name, enum side side, struct profile **part,
                      struct error *err)
{
    struct part_set *set = part_sets_owner(&loader->part_sets[side], name);

    if (!set)
        return file_queue_read(loader->queue, name, loader->load->progress, part, err) ||
               loader_blame(name, err);

    char *glob = part_sets_glob(set->files.items[0]);
    bool ok = set->is_read ||
              part_set_read(set, loader_reading(loader, glob, NULL), fetch_max_input(&loader->sources->fetch),
                            part, err) ||
              loader_blame(glob, err);

    set->is_read = true;
    free(glob);
    return ok;
}

struct tee {
    struct stream_source pipe;
    text_buffer *copy;
    size_t total;
};

static bool read_tee(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                     struct error *err)
{
    struct tee *tee = context;

    if (!tee->pipe.read(tee->pipe.context, into, got, progress, err))
        return false;
    tee->total += *got;
    if (tee->total > LONGEST_COPY)
        array_free(tee->copy);
    else if (*got)
        text_append(tee->copy, (const char *)into, *got);
    return true;
}

static void close_tee(void *context)
{
    const struct tee *tee = context;

    tee->pipe.close(tee->pipe.context);
}

static bool read_pipe(struct loader *loader, const char *name, enum side side, struct profile **part,
                      struct error *err)
{
    struct stream stream = {0};

    if (!stream_open_file(&stream, name, fetch_max_input(&loader->sources->fetch), loader->load->progress,
                          err))
        return loader_blame(name, err);

    struct tee tee = {stream.source, .copy = &array_last(&loader->lasting[side]).body};

    stream.source = (struct stream_source){read_tee, close_tee, &tee};

    bool ok = loader_read_stream(loader, name, &stream, side, part, err);

    stream_close(&stream);
    return ok;
}

static bool add_file(struct loader *loader, const char *name, enum side side, struct error *err)
{
    const char *file = mirror_locate(&loader->mirror, name);
    struct profile *part = NULL;

    file_set_add(&loader->files[side], text_equal(name, "-") ? "/dev/stdin" : name);
    if ((stream_is_regular_file(file) ? loader_read_file : read_pipe)(loader, name, side, &part, err))
        return !part || loader_add_part(loader, part, NULL, side, err) || loader_blame(name, err);
    /* Asked only now, so that no profile is opened twice. */
    return err->kind != ERROR_CANCELLED && bundle_is_archive(file) &&
           loader_add_archive(loader, name, NULL, side, err);
}

static bool add_files(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    array_each (file, &source->files)
        if (!add_file(loader, *file, side, err))
            return false;
    return true;
}

static bool add_pipe(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    return add_file(loader, source->name, side, err);
}

static bool names_pipe(struct source *source, const struct source *previous)
{
    struct stat status;

    return text_equal(source->name, "-") ||
           (stat(source->name, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* One that is missing is reported when it is opened. */
static bool names_files(struct source *source, const struct source *previous)
{
    return true;
}

const struct source_kind pipe_source = {names_pipe, add_pipe, .is_used_up = true};
const struct source_kind file_source = {names_files, add_files, .start = start_files, .end = end_files};
