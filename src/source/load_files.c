/* The sources that are files, pipes, globs or folders. */
#include "source/bundle/source.h"
#include "source/expand.h"
#include "source/kinds.h"
#include "source/loader.h"

static bool read_alone(const void *context, const char *name, const struct progress *progress,
                       struct profile **part, struct error *err)
{
    const struct loader *loader = context;
    struct stream stream = {0};
    bool ok = stream_open_file(&stream, name, fetch_max_input(&loader->sources->fetch), progress, err) &&
              reader_read((struct reading){name, &stream, .progress = progress, .log = loader->sources->log},
                          part, err);

    stream_close(&stream);
    return ok;
}

/* In the order in which they will be wanted. */
static string_list list_regular_files(const string_list *sources)
{
    string_list regular = {0};

    array_each (source, sources) {
        string_list files = {0};
        struct error ignored; /* it will come up again */

        expand_source(*source, &files, &(bool){false}, &ignored);
        array_each (file, &files)
            if (stream_is_regular_file(*file))
                array_push(&regular, xstrdup(*file));
        string_list_free(&files);
    }
    return regular;
}

bool loader_start_files(struct loader *loader, struct error *err)
{
    string_list alone = {0};
    bool ok = true;

    for (int side = 0; side < SIDE_COUNT; side++) {
        string_list files = list_regular_files(&loader->sources->sides[side]);

        ok = ok && part_sets_find(&loader->part_sets[side], &files, loader->load->progress, err);
        array_each (file, &files)
            if (!part_sets_owner(&loader->part_sets[side], *file))
                array_push(&alone, xstrdup(*file));
        string_list_free(&files);
    }
    if (ok)
        loader->queue = file_queue_start(alone, read_alone, loader);
    else
        string_list_free(&alone);
    return ok;
}

void loader_end_files(struct loader *loader)
{
    if (loader->queue)
        file_queue_free(loader->queue);
    for (int side = 0; side < SIDE_COUNT; side++)
        part_sets_free(&loader->part_sets[side]);
}

static bool blame(const char *name, struct error *err)
{
    char *harmless = fetch_redact(name); /* it may be a mistyped URL */

    error_prefix(err, "%s", harmless);
    free(harmless);
    return false;
}

/* Errors name the set. */
static bool read_set(const struct loader *loader, struct part_set *set, struct profile **part,
                     struct error *err)
{
    char *name = part_sets_glob(set->files.items[0]);
    struct reading reading = {.name = name, .progress = loader->load->progress, .log = loader->sources->log};
    bool ok =
        part_set_read(set, reading, fetch_max_input(&loader->sources->fetch), part, err) || blame(name, err);

    set->is_read = true;
    free(name);
    return ok;
}

/* It cannot be opened again once it has turned out to be an archive. */
static bool add_pipe(struct loader *loader, const char *name, enum side side, struct error *err)
{
    const struct progress *progress = loader->load->progress;
    struct stream stream = {0};
    struct profile *part;
    bool ok = stream_open_file(&stream, name, fetch_max_input(&loader->sources->fetch), progress, err) &&
              reader_unpack(&stream, err);

    if (ok && members_detect(&stream))
        ok = loader_add_archive(loader, name, &stream, side, err);
    else
        ok = (ok &&
              reader_read((struct reading){name, &stream, .progress = progress, .log = loader->sources->log},
                          &part, err) &&
              loader_add_part(loader, part, NULL, side, err)) ||
             blame(name, err);
    stream_close(&stream);
    return ok;
}

static bool add_file(struct loader *loader, const char *name, enum side side, struct error *err)
{
    struct part_set *set = part_sets_owner(&loader->part_sets[side], name);
    struct profile *part;

    if (set && set->is_read)
        return true;
    if (set)
        return read_set(loader, set, &part, err) &&
               (loader_add_part(loader, part, NULL, side, err) || blame(name, err));
    if (!stream_is_regular_file(name))
        return add_pipe(loader, name, side, err);
    if (file_queue_read(loader->queue, name, loader->load->progress, &part, err))
        return loader_add_part(loader, part, NULL, side, err) || blame(name, err);
    /* Asked only now, so that no profile is opened twice. */
    return err->kind != ERROR_CANCELLED && bundle_is_archive(name)
               ? loader_add_archive(loader, name, NULL, side, err)
               : blame(name, err);
}

/* Only the first kind is loaded, since a second means that the user must choose. */
static bool add_from_folder(struct loader *loader, const char *file, choice_list *kinds, enum side side,
                            struct error *err)
{
    struct part_set *set = part_sets_owner(&loader->part_sets[side], file);
    struct profile *part;

    if (set && set->is_read)
        return true;
    if (set && !read_set(loader, set, &part, err))
        return false;
    /* A file that is no profile at all is passed over. A damaged profile never is. */
    if (!set && !file_queue_read(loader->queue, file, loader->load->progress, &part, err)) {
        array_push(&loader->notes,
                   xformat("%s: skipped, as it is %s", file,
                           bundle_is_archive(file) ? "an archive; name it to open it" : "not a profile"));
        return err->kind == ERROR_FOREIGN || err->kind == ERROR_GARBLED || error_wrap(err, "%s", file);
    }
    for (size_t i = 0; i < (set ? set->files.count : 1); i++)
        kinds_add(kinds, part, set ? set->files.items[i] : file);
    if (kinds->count == 1)
        return loader_add_part(loader, part, NULL, side, err) || error_wrap(err, "%s", file);
    profile_free(part);
    return true;
}

static bool add_folder(struct loader *loader, const char *folder, const string_list *files, enum side side,
                       struct error *err)
{
    choice_list kinds = {0};
    bool ok = true;

    array_each (file, files)
        ok = ok && add_from_folder(loader, *file, &kinds, side, err);
    if (ok && kinds.count > 1) {
        kinds_explain(&kinds, folder, err);
        return loader_offer(loader, &kinds, side);
    }
    ok = ok && (kinds.count || error_set(err, "%s: no file in the folder is a profile", folder));
    choices_free(&kinds);
    return ok;
}

bool loader_add_files(struct loader *loader, const char *source, enum side side, struct error *err)
{
    string_list files = {0};
    bool is_folder;
    bool ok = expand_source(source, &files, &is_folder, err) || error_wrap(err, "%s", source);

    if (is_folder)
        ok = ok && add_folder(loader, source, &files, side, err);
    else
        array_each (file, &files)
            ok = ok && add_file(loader, *file, side, err);
    string_list_free(&files);
    return ok;
}
