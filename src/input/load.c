#include "input/load.h"

#include <elf.h>
#include <sys/stat.h>

#include "input/reader.h"
#include "profile/merge.h"

static bool load_one(const char *source, const struct progress *progress, struct profile **out,
                     struct error *err)
{
    struct stream stream = {0};
    bool ok = stream_open_file(&stream, source, DEFAULT_MAX_INPUT, progress, err) &&
              reader_read(&stream, source, progress, out, err);

    stream_close(&stream);
    return ok || error_wrap(err, "%s", source);
}

static bool merge_side(struct merger *merger, const string_list *names, enum merge_mode mode,
                       const struct progress *progress, struct error *err)
{
    array_each (name, names) {
        struct profile *part = NULL;
        bool ok = load_one(*name, progress, &part, err) &&
                  (merger_add(merger, part, mode, err) || error_wrap(err, "%s", *name));

        profile_free(part);
        if (!ok)
            return false;
    }
    return true;
}

bool load_sources(const struct sources *sources, const struct progress *progress, struct profile **out,
                  struct error *err)
{
    struct merger merger;

    if (sources->sides[SIDE_NEW].count == 1 && !sources->sides[SIDE_BASE].count)
        return load_one(sources->sides[SIDE_NEW].items[0], progress, out, err);
    merger_init(&merger);

    bool ok = merge_side(&merger, &sources->sides[SIDE_NEW], MERGE_KEEP_SIDES, progress, err) &&
              merge_side(&merger, &sources->sides[SIDE_BASE], MERGE_AS_BASE, progress, err);

    if (ok) {
        *out = merger_finish(&merger);
        (*out)->subtracted = sources->subtract;
    }
    merger_discard(&merger);
    return ok;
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
    *sources = (struct sources){0};
}
