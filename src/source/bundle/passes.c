#include "source/bundle/passes.h"

#include "base/path.h"
#include "source/bundle/source.h"
#include "stream/limits.h"

/* With more, a look into each member is cheaper than trying them all on its name. */
#define MAX_TRIED_GLOBS 64

struct pass {
    struct bundle *bundle;
    struct interner literals; /* every pattern, since a name may have the characters of a glob */
    size_t longest_literal;
    ARRAY(const char *) globs;
    size_t position, held_bytes, remaining;
    char *first_kind;
    bool is_mixed; /* so there will probably be a choice to make, and nothing to load */
};

static bool is_in_asked_folder(const struct pass *pass, const char *name)
{
    char *folder = xstrndup(name, pass->longest_literal + 1);
    bool found = intern_find_string(&pass->literals, "") != NONE;

    for (char *slash; !found && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        found = intern_find_string(&pass->literals, folder) != NONE;
    }
    free(folder);
    return found;
}

static bool is_asked_for(const struct pass *pass, const char *name)
{
    if (*path_base(name) == '.') /* hidden, as in a folder */
        return false;
    if (pass->globs.count > MAX_TRIED_GLOBS)
        return true;
    array_each (glob, &pass->globs)
        if (bundle_fit(*glob, name) != FIT_NONE)
            return true;
    return is_in_asked_folder(pass, name);
}

static bool examine(struct pass *pass, uint32_t index, const struct member *member, enum look look,
                    struct error *err)
{
    const struct bundle *bundle = pass->bundle;
    struct entry *entry = &bundle->entries.items[index];
    char *name = xformat("%s:%s", bundle->path, bundle_name(bundle, index));
    bool ok = entry_examine(entry, member, look,
                            (struct reading){.name = name, .progress = bundle->progress, .log = bundle->log},
                            bundle->max_input, err);

    free(name);
    /* The files of strace -ff are one input, and wait in memory until all have come. */
    pass->held_bytes += entry->bytes.count;
    return ok && (pass->held_bytes <= bundle->max_input || stream_refuse_size(bundle->max_input, err));
}

/* Of two members with one name the later counts, as when they are extracted. */
static uint32_t add_entry(struct pass *pass, const char *name, const struct member *member)
{
    struct bundle *bundle = pass->bundle;
    uint32_t index = intern_string(&bundle->names, name);

    if (index == bundle->entries.count)
        array_push(&bundle->entries, (struct entry){0});
    else
        bundle->repeated++;
    entry_free(&bundle->entries.items[index]);
    bundle->entries.items[index] =
        (struct entry){.state = member->type == MEMBER_SPECIAL     ? ENTRY_SPECIAL
                                : member->type == MEMBER_ENCRYPTED ? ENTRY_ENCRYPTED
                                                                   : ENTRY_JUNK,
                       .position = pass->position,
                       .size = member->size};
    return index;
}

static bool list_file(struct pass *pass, uint32_t index, const struct member *member, struct error *err)
{
    const struct bundle *bundle = pass->bundle;
    const char *name = bundle_name(bundle, index);
    struct entry *entry = &bundle->entries.items[index];

    if (intern_find_string(&pass->literals, name) != NONE)
        return examine(pass, index, member, LOOK_NAMED, err);
    if (!is_asked_for(pass, name))
        return true;
    if (!examine(pass, index, member, bundle->stream ? LOOK_LOAD : LOOK_LIST, err))
        return false;
    if (entry->state == ENTRY_CAPTURE) {
        if (!pass->first_kind)
            pass->first_kind = xstrdup(entry->kind);
        pass->is_mixed |= !text_equal(pass->first_kind, entry->kind);
    }
    if (pass->is_mixed)
        entry_unload(entry);
    return true;
}

static bool list_member(void *context, const struct member *member, struct error *err)
{
    struct pass *pass = context;

    pass->position++;
    if (member->type == MEMBER_FOLDER)
        return true;

    char *name = bundle_clean_name(member->name);
    uint32_t index = *name && strlen(name) <= MAX_MEMBER_NAME ? add_entry(pass, name, member) : NONE;

    free(name);
    pass->bundle->unnamed += index == NONE;
    return index == NONE || member->type != MEMBER_FILE || list_file(pass, index, member, err);
}

static bool walk(struct pass *pass, member_visitor *visit, struct error *err)
{
    const struct bundle *bundle = pass->bundle;
    struct stream stream = {0};

    if (bundle->stream)
        return members_walk_stream(bundle->stream, visit, pass, err);

    /* -max_input is for each member. */
    bool ok = stream_open_file(&stream, bundle->file, SIZE_MAX, bundle->progress, err) &&
              stream_want(&stream, READER_PEEK, err) &&
              (members_detect(&stream)
                   ? members_walk_file(bundle->file, bundle->progress, visit, pass, err)
                   : reader_unpack(&stream, err) && members_walk_stream(&stream, visit, pass, err));

    stream_close(&stream);
    return ok;
}

void passes_list(struct bundle *bundle)
{
    struct pass pass = {.bundle = bundle};
    struct error err;

    for (int side = 0; side < SIDE_COUNT; side++) {
        array_each (pattern, &bundle->patterns[side]) {
            intern_string(&pass.literals, *pattern);
            pass.longest_literal = MAX(pass.longest_literal, strlen(*pattern));
            if (strpbrk(*pattern, "*?["))
                array_push(&pass.globs, *pattern);
        }
    }
    if (!walk(&pass, list_member, &err))
        bundle->fault = xstrdup(err.message);
    bundle->was_cancelled = bundle->fault && err.kind == ERROR_CANCELLED;
    bundle->is_listed = true;
    intern_free(&pass.literals);
    array_free(&pass.globs);
    free(pass.first_kind);
}

static bool awaits_loading(const struct entry *entry)
{
    return entry->is_wanted && !entry->is_loaded &&
           (entry->state == ENTRY_CAPTURE || entry->state == ENTRY_PART);
}

/* Ends the walk, by failing, once nothing remains. */
static bool load_member(void *context, const struct member *member, struct error *err)
{
    struct pass *pass = context;
    char *name = bundle_clean_name(member->name);
    uint32_t index = intern_find_string(&pass->bundle->names, name);
    struct entry *entry = index == NONE ? NULL : &pass->bundle->entries.items[index];

    free(name);
    pass->position++;
    if (!entry || entry->position != pass->position || !awaits_loading(entry))
        return true;
    entry_free(entry);
    *entry = (struct entry){.position = pass->position, .size = member->size};
    return examine(pass, index, member, LOOK_LOAD, err) && --pass->remaining > 0;
}

bool passes_load(struct bundle *bundle, struct error *err)
{
    struct pass pass = {.bundle = bundle};

    array_each (entry, &bundle->entries)
        pass.remaining += awaits_loading(entry);
    if (pass.remaining && (bundle->stream || walk(&pass, load_member, err)))
        return error_set(err, "the archive changed while it was being read");
    return !pass.remaining;
}
