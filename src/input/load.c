#include "input/load.h"

#include <elf.h>
#include <sys/stat.h>

#include "input/expand.h"
#include "input/reader.h"
#include "profile/merge.h"

/* A first part waits outside the merger, since a single file needs no merging. */
struct loader {
    const struct progress *progress;
    struct profile *first;
    struct merger merger;
    bool merging;
    string_list notes;
};

static bool add_part(struct loader *loader, struct profile *part, enum merge_mode mode, struct error *err)
{
    if (!loader->merging && !loader->first && mode == MERGE_KEEP_SIDES) {
        loader->first = part;
        return true;
    }

    bool ok = (!loader->first || merger_add(&loader->merger, loader->first, MERGE_KEEP_SIDES, err)) &&
              merger_add(&loader->merger, part, mode, err);

    profile_free(loader->first);
    profile_free(part);
    loader->first = NULL;
    loader->merging = true;
    return ok;
}

/* With `skipped`, a file that is no profile at all is passed over. A damaged profile never is. */
static bool add_file(struct loader *loader, const char *name, enum merge_mode mode, size_t *skipped,
                     struct error *err)
{
    struct stream stream = {0};
    struct profile *part = NULL;
    bool ok = stream_open_file(&stream, name, DEFAULT_MAX_INPUT, loader->progress, err) &&
              reader_read(&stream, name, loader->progress, &part, err);

    stream_close(&stream);
    if (!ok && skipped && reader_found_no_profile(err)) {
        array_push(&loader->notes, xformat("%s: skipped, as it is not a profile", name));
        ++*skipped;
        return true;
    }
    return (ok && add_part(loader, part, mode, err)) || error_wrap(err, "%s", name);
}

static bool add_source(struct loader *loader, const char *source, enum merge_mode mode, struct error *err)
{
    string_list files = {0};
    size_t skipped = 0;
    bool is_folder, ok = expand_source(source, &files, &is_folder, err) || error_wrap(err, "%s", source);

    for (size_t i = 0; ok && i < files.count; i++)
        ok = add_file(loader, files.items[i], mode, is_folder ? &skipped : NULL, err);
    ok = ok && (skipped < files.count || error_set(err, "%s: no file in the folder is a profile", source));
    string_list_free(&files);
    return ok;
}

static bool finish(struct loader *loader, bool ok, struct profile **out)
{
    if (ok) {
        *out = loader->merging ? merger_finish(&loader->merger) : loader->first;
        array_each (note, &loader->notes)
            array_push(&(*out)->warnings, xstrdup(*note));
    } else {
        profile_free(loader->first);
    }
    merger_discard(&loader->merger);
    string_list_free(&loader->notes);
    return ok;
}

bool load_sources(const struct sources *sources, const struct progress *progress, struct profile **out,
                  struct error *err)
{
    struct loader loader = {.progress = progress};
    char *spill = expand_find_spill(&sources->sides[SIDE_BASE], &sources->sides[SIDE_NEW]);
    bool ok = true;

    merger_init(&loader.merger);
    if (spill)
        array_push(&loader.notes, spill);
    for (int side = 0; side < SIDE_COUNT; side++)
        array_each (source, &sources->sides[side])
            ok =
                ok && add_source(&loader, *source, side == SIDE_BASE ? MERGE_AS_BASE : MERGE_KEEP_SIDES, err);
    if (!finish(&loader, ok, out))
        return false;
    (*out)->subtracted = sources->subtract;
    return true;
}

bool load_with_base(const struct profile *profile, const char *source, bool add,
                    const struct progress *progress, struct profile **out, struct error *err)
{
    struct loader loader = {.progress = progress, .merging = true};

    merger_init(&loader.merger);

    bool ok = merger_add(&loader.merger, profile, add ? MERGE_KEEP_SIDES : MERGE_NEW_ONLY, err);

    string_list_free(&loader.merger.builder.profile->warnings); /* they have been shown */
    return finish(&loader, ok && (!*source || add_source(&loader, source, MERGE_AS_BASE, err)), out);
}

bool load_is_executable(const char *path)
{
    struct stat status;
    struct stream stream = {0};
    struct error ignored;
    /* A look into a pipe would use up its bytes. */
    bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                 stream_open_file(&stream, path, SIZE_MAX, NULL, &ignored) &&
                 stream_want(&stream, SELFMAG, &ignored) && stream_starts_with(&stream, ELFMAG, SELFMAG);

    stream_close(&stream);
    return found;
}

void sources_free(struct sources *sources)
{
    string_list_free(&sources->sides[SIDE_NEW]);
    string_list_free(&sources->sides[SIDE_BASE]);
    free(sources->binary);
    string_list_free(&sources->fetch.headers);
    *sources = (struct sources){0};
}
