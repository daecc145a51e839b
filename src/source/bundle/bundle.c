#include "source/bundle/bundle.h"

#include "profile/merge.h"
#include "source/bundle/offer.h"
#include "source/bundle/passes.h"
#include "source/bundle/source.h"

void bundle_ask(struct bundle *bundle, enum side side, const char *inside)
{
    array_push(&bundle->patterns[side], bundle_clean_name(inside));
}

struct held_parts {
    const struct bundle *bundle;
    const index_list *entries;
    size_t next, done, total; /* the last two in bytes, of all parts */
    const char *at, *end;
    bool is_cut;
    struct stream stream;
};

static bool read_held(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                      struct error *err)
{
    struct held_parts *parts = context;

    if (parts->at == parts->end && parts->is_cut)
        return error_set_kind(err, ERROR_CUT, "cut off: the compressed data ends early");
    *got = MIN((size_t)(parts->end - parts->at), STREAM_CHUNK);
    memcpy(into, parts->at, *got);
    parts->at += *got;
    parts->done += *got;
    return progress_report(parts->bundle->progress, "Reading files",
                           (double)parts->done / (double)parts->total, err);
}

/* Returns its name. */
static const char *open_next_part(struct held_parts *parts)
{
    uint32_t index = parts->entries->items[parts->next++];
    const text_buffer *bytes = &parts->bundle->entries.items[index].bytes;

    parts->is_cut = parts->bundle->entries.items[index].is_cut;
    parts->at = bytes->items;
    parts->end = bytes->items + bytes->count;
    stream_close(&parts->stream);
    parts->stream = stream_over((struct stream_source){.read = read_held, .context = parts}, SIZE_MAX);
    return bundle_name(parts->bundle, index);
}

static bool next_part(void *context, struct stream **stream, const char **name, struct error *err)
{
    struct held_parts *parts = context;

    *stream = parts->next < parts->entries->count ? &parts->stream : NULL;
    if (*stream)
        *name = open_next_part(parts);
    return true;
}

static bool read_parts(const struct bundle *bundle, const struct capture *capture, const char *name,
                       struct profile **out, struct error *err)
{
    struct held_parts parts = {.bundle = bundle, .entries = &capture->entries};
    const struct reader *joiner = bundle->entries.items[capture->entries.items[0]].joiner;
    struct stream joined = joiner->join((struct parts){next_part, &parts}, bundle->max_input);
    struct reading reading = {name, &joined, .progress = bundle->progress, .log = bundle->log};

    array_each (index, &capture->entries)
        parts.total += bundle->entries.items[*index].bytes.count;
    /* One file is no set, so it keeps the times of -r, as it does outside a bundle. */
    if (capture->entries.count == 1) {
        open_next_part(&parts);
        reading.stream = &parts.stream;
    }

    bool ok = reader_read(reading, out, err);

    stream_close(&joined);
    stream_close(&parts.stream);
    return ok;
}

/* Both sides may want the same member. */
static bool take_capture(struct bundle *bundle, const struct capture *capture, bool is_last_use,
                         profile_list *profiles, struct error *err)
{
    struct entry *entry = &bundle->entries.items[capture->entries.items[0]];
    char *name = xformat("%s:%s", bundle->path, capture->name);
    struct profile *profile = entry->profile;
    bool ok = true;

    if (entry->state == ENTRY_FAULTY)
        ok = error_set(err, "%s", entry->problem);
    else if (entry->state == ENTRY_PART)
        ok = read_parts(bundle, capture, name, &profile, err);
    else if (!is_last_use)
        ok = merge_copy(entry->profile, &profile, err);
    else
        entry->profile = NULL;
    if (ok)
        array_push(profiles, profile);
    else
        error_prefix(err, "%s", name);
    free(name);
    return ok;
}

/* For both sides at once, so that a comparison costs no further pass. */
static bool prepare(struct bundle *bundle, struct error *err)
{
    bool needs_choice = false;

    passes_list(bundle);
    if (bundle->was_cancelled)
        return error_cancel(err);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct selection selection;
        bool ok = selection_make(bundle, side, &selection, &(struct error){0}); /* it will come up again */

        needs_choice |= !ok || selection_needs_choice(&selection);
        array_each (capture, &selection.captures)
            array_each (index, &capture->entries)
                bundle->entries.items[*index].is_wanted = true;
        selection_free(&selection);
    }
    return needs_choice || passes_load(bundle, err);
}

/* Fails unless the side is ready to be taken. */
static bool check_side(const struct bundle *bundle, enum side side, struct selection *selection,
                       choice_list *choices, struct error *err)
{
    if (!selection_make(bundle, side, selection, err))
        return false;
    if (selection_needs_choice(selection))
        return offer_captures(bundle, selection, choices, err);
    if (selection->captures.count || !bundle->patterns[side].count)
        return true;

    char *passed_over = offer_passed_over(bundle, selection);

    error_format(err, "%s: has no capture that can be read: %s", selection->source,
                 passed_over ? passed_over : "the archive has no files");
    free(passed_over);
    return false;
}

bool bundle_take(struct bundle *bundle, enum side side, profile_list *profiles, string_list *notes,
                 choice_list *choices, struct error *err)
{
    struct selection selections[SIDE_COUNT] = {0}, *selection = &selections[side];
    bool ok = bundle->is_listed || prepare(bundle, err) || error_wrap(err, "%s", bundle->path);

    /* Nothing has been loaded unless both sides are ready. Only the new side can be picked. */
    ok = ok && check_side(bundle, SIDE_BASE, &selections[SIDE_BASE], choices, err);
    if (!ok)
        choices_free(choices);
    ok = ok && check_side(bundle, SIDE_NEW, &selections[SIDE_NEW], choices, err);

    bool is_last_use = !bundle->patterns[side == SIDE_NEW ? SIDE_BASE : SIDE_NEW].count || bundle->has_given;

    array_each (capture, &selection->captures)
        ok = ok && take_capture(bundle, capture, is_last_use, profiles, err);
    bundle->has_given = true;
    if (ok) {
        char *passed_over = offer_passed_over(bundle, selection);

        if (passed_over)
            array_push(notes, xformat("%s: %s", selection->source, passed_over));
        if (bundle->fault && is_last_use)
            array_push(notes, xformat("%s: %s, after what was named", bundle->path, bundle->fault));
        free(passed_over);
    }
    selection_free(&selections[SIDE_BASE]);
    selection_free(&selections[SIDE_NEW]);
    return ok;
}

void bundle_free(struct bundle *bundle)
{
    array_each (entry, &bundle->entries)
        entry_free(entry);
    array_free(&bundle->entries);
    intern_free(&bundle->names);
    string_list_free(&bundle->patterns[SIDE_BASE]);
    string_list_free(&bundle->patterns[SIDE_NEW]);
    free(bundle->path);
    free(bundle->file);
    free(bundle->fault);
}
