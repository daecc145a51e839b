/* What we know of one member of a bundle, and the look at its bytes that finds it out. */
#ifndef SOURCE_BUNDLE_ENTRY_H
#define SOURCE_BUNDLE_ENTRY_H

#include "base/text.h"
#include "format/reader.h"
#include "stream/members.h"

enum entry_state {
    ENTRY_JUNK, /* or not asked for */
    ENTRY_CAPTURE,
    ENTRY_PART,
    ENTRY_FAULTY,
    ENTRY_ARCHIVE,
    ENTRY_ENCRYPTED,
    ENTRY_SPECIAL,
};

struct entry {
    enum entry_state state;
    size_t position; /* among the members */
    int64_t size;
    char *kind;                  /* of a capture */
    char *problem;               /* of a faulty one */
    bool is_damaged;             /* rather than past a limit, say */
    const struct reader *joiner; /* of a part */

    bool is_loaded, is_wanted;
    struct profile *profile; /* of a loaded capture */
    text_buffer bytes;       /* of a loaded part */
    bool is_cut;             /* they end early */
};

enum look {
    LOOK_LIST,  /* large captures and parts are left unloaded */
    LOOK_LOAD,  /* junk is still passed over */
    LOOK_NAMED, /* as for a file that the user names: whatever does not read is faulty */
};

/* `reading` has no stream or builder. Fails only when it is cancelled. */
bool entry_examine(struct entry *entry, const struct member *member, enum look look, struct reading reading,
                   size_t max_input, struct error *err);
void entry_unload(struct entry *entry);
void entry_free(struct entry *entry);

#endif
