/* The sources that are folders. What is no profile at all is passed over; a damaged profile never is. */
#include <sys/stat.h>

#include "source/bundle/source.h"
#include "source/expand.h"
#include "source/kinds.h"
#include "source/loader.h"

struct folder {
    struct loader *loader;
    enum side side;
    choice_list kinds;
    string_list skipped, garbled, advice;
};

static bool names_folder(struct source *source, const struct source *previous)
{
    struct stat status;

    return stat(source->name, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool list_folders(struct loader *loader, struct error *err)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &loader->sides[side]) {
            if (source->kind == &folder_source && !source->is_remote &&
                !expand_folder(source->name, &source->files, err))
                return loader_blame(source->name, err);
            array_each (file, &source->files)
                if (source->kind == &folder_source)
                    intern_string(&loader->strangers, *file);
        }
    }
    return true;
}

static bool skip(struct folder *folder, const char *file, const struct error *err)
{
    if (err->kind == ERROR_GARBLED)
        array_push(&folder->garbled, xstrdup(file));
    if (err->is_advice)
        array_push(&folder->advice, xstrdup(err->message));
    else
        array_push(&folder->skipped, xstrdup(file));
    return err->kind == ERROR_FOREIGN || err->kind == ERROR_GARBLED;
}

/* Only the first kind is loaded, since a second means that the user must choose. */
static bool add_part(struct folder *folder, const char *file, struct profile *part, struct error *err)
{
    const struct part_set *set = part_sets_owner(&folder->loader->part_sets[folder->side], file);

    for (size_t i = 0; i < (set ? set->files.count : 1); i++) {
        const char *name = set ? set->files.items[i] : file;

        kinds_add(&folder->kinds, part, name);
        file_set_add(&folder->loader->files[folder->side], name);
    }
    if (folder->kinds.count == 1)
        return loader_add_part(folder->loader, part, NULL, folder->side, err) || loader_blame(file, err);
    profile_free(part);
    return true;
}

static bool add_found(struct folder *folder, const char *file, struct error *err)
{
    struct profile *part = NULL;

    if (!loader_read_file(folder->loader, file, folder->side, &part, err))
        return skip(folder, file, err);
    return !part || add_part(folder, file, part, err);
}

static bool add_as_named(struct folder *folder, const char *file, struct error *err)
{
    const struct loader *loader = folder->loader;
    struct stream stream = {0};
    struct profile *part;
    bool ok = stream_open_file(&stream, mirror_locate(&loader->mirror, file),
                               fetch_max_input(&loader->sources->fetch), loader->load->progress, err) &&
              reader_read(loader_reading(loader, file, &stream), &part, err);

    stream_close(&stream);
    return ok ? add_part(folder, file, part, err) : skip(folder, file, err) || loader_blame(file, err);
}

static bool is_named_like_a_run(const struct folder *folder, const char *file)
{
    array_each (kind, &folder->kinds)
        array_each (run, &kind->sources)
            if (expand_are_siblings(*run, file))
                return true;
    return false;
}

/* A file that only might be a profile counts if the folder has no other, or if it is named like them. */
static bool reconsider(struct folder *folder, struct error *err)
{
    string_list skipped = folder->skipped;
    bool ok = true, has_none = !folder->kinds.count;

    array_each (file, &folder->garbled)
        if (is_named_like_a_run(folder, *file))
            return error_set(err, "%s: corrupt: it is named like the profiles beside it, but is none", *file);
    folder->skipped = (string_list){0};
    array_each (file, &skipped) {
        if (has_none || is_named_like_a_run(folder, *file))
            ok = ok && add_as_named(folder, *file, err);
        else
            array_push(&folder->skipped, xstrdup(*file));
    }
    string_list_free(&skipped);
    return ok;
}

static bool add_folder(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    struct folder folder = {.loader = loader, .side = side};
    bool ok = true;

    array_each (file, &source->files)
        ok = ok && add_found(&folder, *file, err);
    ok = ok && reconsider(&folder, err);
    array_each (file, &folder.skipped)
        array_push(&loader->notes, xformat("%s: skipped, as it is %s", *file,
                                           bundle_is_archive(mirror_locate(&loader->mirror, *file))
                                               ? "an archive; name it to open it"
                                               : "not a profile"));
    if (ok && !folder.kinds.count && folder.advice.count)
        ok = error_set(err, "%s", folder.advice.items[0]);
    array_each (advice, &folder.advice)
        array_push(&loader->notes, xstrdup(*advice));
    if (ok && folder.kinds.count > 1) {
        kinds_explain(&folder.kinds, source->name, err);
        ok = loader_offer(loader, &folder.kinds, side);
    }
    ok = ok && (folder.kinds.count || error_set(err, "%s: no file in the folder is a profile", source->name));
    choices_free(&folder.kinds);
    string_list_free(&folder.skipped);
    string_list_free(&folder.garbled);
    string_list_free(&folder.advice);
    return ok;
}

const struct source_kind folder_source = {names_folder, add_folder, .start = list_folders};
