/* One loading under way, as load.c shares it with the files for each kind of source. */
#ifndef SOURCE_LOADER_H
#define SOURCE_LOADER_H

#include "profile/merge.h"
#include "source/bundle/bundle.h"
#include "source/file_queue.h"
#include "source/load.h"
#include "source/part_sets.h"
#include "source/remote/mirror.h"
#include "source/source.h"

/* An archive that sources name members of. */
struct named_bundle {
    struct bundle bundle;
    bool is_taken[SIDE_COUNT];
};

struct loader {
    const struct sources *sources;
    const struct load *load;
    source_list sides[SIDE_COUNT];
    fetched_list fetched; /* in the order of the URLs among the sources; then the commands' output */
    size_t next_fetched;
    struct mirror mirror;
    struct file_queue *queue;
    struct interner strangers; /* the files that only a folder names */
    struct part_sets part_sets[SIDE_COUNT];
    ARRAY(struct named_bundle) bundles;
    struct profile *first[SIDE_COUNT]; /* waits outside the merger, since a single file needs no merging */
    struct merger mergers[SIDE_COUNT];
    file_set files[SIDE_COUNT];       /* that the parts come from */
    fetched_list lasting[SIDE_COUNT]; /* see struct loaded; the source being added is the last */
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

/* How the stream of that name is to be read. */
struct reading loader_reading(const struct loader *loader, const char *name, struct stream *stream);
/*
 * For a stream that cannot be opened again. An archive is added at once, and `part` stays NULL; errors name
 * the source.
 */
bool loader_read_stream(struct loader *loader, const char *name, struct stream *stream, enum side side,
                        struct profile **part, struct error *err);
/* Puts the name before the error, and is false. */
bool loader_blame(const char *name, struct error *err);

/* load_urls.c */
/* Reads a download or a command's output, and notes where its copy is. `url` may be NULL. */
bool loader_add_fetched(struct loader *loader, struct fetched *fetched, const char *url, enum side side,
                        struct error *err);

/* load_files.c */
/* A regular file, or the set of which it is a part; `part` stays NULL if that has been read. */
bool loader_read_file(struct loader *loader, const char *name, enum side side, struct profile **part,
                      struct error *err);

/* load_bundles.c */
/* A whole archive: the file at `path`, or else the unpacked stream. */
bool loader_add_archive(struct loader *loader, const char *path, struct stream *stream, enum side side,
                        struct error *err);

#endif
