/* One loading under way, as load.c shares it with the files for each sort of source. */
#ifndef SOURCE_LOADER_H
#define SOURCE_LOADER_H

#include "profile/merge.h"
#include "source/bundle/bundle.h"
#include "source/file_queue.h"
#include "source/load.h"
#include "source/part_sets.h"

/* An archive that sources name members of. */
struct named_bundle {
    struct bundle bundle;
    bool is_taken[SIDE_COUNT];
};

struct loader {
    const struct sources *sources;
    const struct load *load;
    fetched_list fetched; /* in the order of the URLs among the sources */
    size_t next_fetched;
    struct file_queue *queue;
    struct part_sets part_sets[SIDE_COUNT];
    ARRAY(struct named_bundle) bundles;
    struct interner member_sources;
    index_list member_bundles;         /* numbered like those sources */
    struct profile *first[SIDE_COUNT]; /* waits outside the merger, since a single file needs no merging */
    struct merger mergers[SIDE_COUNT];
    size_t part_count;
    bool two_sided; /* some part has a base of its own */
    struct symbolizer symbolizer;
    string_list notes;
};

/* load.c */
/* Takes the part. `url` is NULL for a file. */
bool loader_add_part(struct loader *loader, struct profile *part, const char *url, enum side side,
                     struct error *err);
/* Takes the choices, and is false. */
bool loader_offer(const struct loader *loader, choice_list *choices, enum side side);

/* load_files.c */
bool loader_start_files(struct loader *loader, struct error *err);
/* A file, pipe, glob or folder. */
bool loader_add_files(struct loader *loader, const char *source, enum side side, struct error *err);
void loader_end_files(struct loader *loader);

/* load_bundles.c */
void loader_start_bundles(struct loader *loader);
/* The archive in which the source names something, or NULL. */
struct named_bundle *loader_bundle_of(const struct loader *loader, const char *source);
/* All that the side's sources name inside the archive; a second call adds nothing. */
bool loader_add_members(struct loader *loader, struct named_bundle *named, enum side side, struct error *err);
/* A whole archive: the file at `path`, or else the unpacked stream. */
bool loader_add_archive(struct loader *loader, const char *path, struct stream *stream, enum side side,
                        struct error *err);
void loader_end_bundles(struct loader *loader);

/* load_urls.c */
bool loader_fetch(struct loader *loader, struct error *err);
bool loader_add_fetched(struct loader *loader, const char *url, enum side side, struct error *err);

#endif
