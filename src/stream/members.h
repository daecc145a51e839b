/* Walks once through the members of a tar or zip archive. Nothing is written anywhere. */
#ifndef STREAM_MEMBERS_H
#define STREAM_MEMBERS_H

#include "stream/stream.h"

enum member_type { MEMBER_FILE, MEMBER_FOLDER, MEMBER_ENCRYPTED, MEMBER_SPECIAL /* a link or a device */ };

struct member {
    const char *name; /* as the archive has it, so not to be trusted */
    enum member_type type;
    int64_t size;                /* negative if the archive does not say */
    struct stream_source source; /* of its bytes, during the visit only */
};

typedef bool member_visitor(void *context, const struct member *member, struct error *err);

/* Whether an unpacked stream begins as an archive does. */
bool members_detect(const struct stream *stream);

/* `stream` is one that members_detect accepted. */
bool members_walk_stream(struct stream *stream, member_visitor *visit, void *context, struct error *err);
/* For a regular file that is not compressed as a whole: what the visitor does not read is jumped over. */
bool members_walk_file(const char *path, const struct progress *progress, member_visitor *visit,
                       void *context, struct error *err);

#endif
