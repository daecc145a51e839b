#include "command/handover/captures.h"

#include "base/folders.h"
#include "base/output.h"
#include "command/session.h"
#include "query/pieces.h"
#include "report/export/export.h"

void capture_add(struct capture *capture, const fetched_list *lasting)
{
    array_each (source, lasting) {
        struct fetched copy = {xstrdup(source->name), .path = source->path ? xstrdup(source->path) : NULL};

        if (source->body.count)
            text_append(&copy.body, source->body.items, source->body.count);
        capture->is_in_memory |= !copy.path && !copy.body.count;
        array_push(&capture->sources, copy);
    }
}

void capture_free(struct capture *capture)
{
    fetched_list_free(&capture->sources);
    free(capture->folder);
    *capture = (struct capture){0};
}

static bool write_input(const struct profile *whole, uint32_t input, const char *path,
                        const struct progress *progress, struct error *err)
{
    piece_list pieces = {&(struct piece){input, .side = SIDE_NEW}, 1, 1};
    struct settings settings = settings_default();
    struct profile *one = NULL;
    struct output output;

    if (!pieces_join(whole, &pieces, 0, 1, progress, &one, err))
        return false;

    struct result_cache cache = {one, .progress = progress};
    bool is_open = output_open(&output, path, err);
    bool ok = is_open && report_proto(&(struct report){output.file, &cache, &settings, .argument = ""}, err);

    if (is_open && !ok)
        output_discard(&output);
    cache_clear(&cache);
    profile_free(one);
    return ok && output_commit(&output, err);
}

/* A file for each input, so that a series stays one, and runs stay runs. */
static bool write_side(struct session *session, enum side side, struct error *err)
{
    const struct profile *profile = session->profile;
    struct capture written = {0};
    int64_t date = 0;
    bool ok = fetch_make_folder(&written.folder, err);

    for (uint32_t i = 0; ok && i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];

        if (input->side != side)
            continue;
        written.latest = input->time_nanos == date ? written.latest : written.sources.count;
        date = input->time_nanos;
        array_push(&written.sources,
                   (struct fetched){xstrdup(profile_string(profile, input->name)),
                                    .path = xformat("%s/%04u.pb.gz", written.folder, i + 1)});
        ok = write_input(profile, i, array_last(&written.sources).path, &session->progress, err);
    }
    if (!ok) {
        if (written.folder)
            folders_remove(written.folder);
        capture_free(&written);
        return false;
    }
    array_push(&session->copies,
               xformat(profile->times.count ? "saved %s, without the times of its samples" : "saved %s",
                       written.folder));
    capture_free(&session->captures[side]);
    session->captures[side] = written;
    return true;
}

static bool save_bytes(struct session *session, struct fetched *source, struct error *err)
{
    fetch_save(source);
    if (!source->path)
        return error_set(err, "%s", source->save_failure);
    fetch_rename_copy(source, session->profile);
    array_free(&source->body);
    array_push(&session->copies, fetch_describe_copy(source));
    return true;
}

bool captures_save(struct session *session, struct error *err)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (session->captures[side].is_in_memory && !write_side(session, side, err))
            return false;
        array_each (source, &session->captures[side].sources)
            if (!source->path && !save_bytes(session, source, err))
                return false;
    }
    return true;
}
