/* A tar or zip archive that opens like a folder. However much is asked of it, it is read at most twice. */
#ifndef SOURCE_BUNDLE_BUNDLE_H
#define SOURCE_BUNDLE_BUNDLE_H

#include "source/bundle/entry.h"
#include "source/choices.h"

typedef ARRAY(struct profile *) profile_list;

struct bundle {
    /* For the caller to set. */
    char *path, *file;     /* owned: its name, and where it can be opened */
    struct stream *stream; /* an unpacked pipe or download, which `path` then only names; or NULL */
    struct log_fields log;
    size_t max_input;
    const struct progress *progress;

    string_list patterns[SIDE_COUNT];
    bool is_listed, has_given;
    struct interner names;
    ARRAY(struct entry) entries; /* numbered like the names */
    size_t repeated, unnamed;
    char *fault; /* what ended the listing early, or NULL */
    bool was_cancelled;
};

/* Says what a side will want: a member, a folder or a glob, or "" for all. It must come before any taking. */
void bundle_ask(struct bundle *bundle, enum side side, const char *inside);
/*
 * Adds the profiles for all that the side has asked for, and notes. If they are not of one kind it fails, and
 * fills `choices`. Errors name the source.
 */
bool bundle_take(struct bundle *bundle, enum side side, profile_list *profiles, string_list *notes,
                 choice_list *choices, struct error *err);
void bundle_free(struct bundle *bundle);

static inline const char *bundle_name(const struct bundle *bundle, uint32_t entry)
{
    return intern_item(&bundle->names, entry);
}

#endif
