/* What a name on the command line stands for. It is parsed once, against a table of kinds. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "base/error.h"
#include "profile/profile.h"

struct loader;

struct source {
    const struct source_kind *kind;
    const char *name;   /* borrowed */
    char *archive;      /* the path before the colon, if it names something inside one */
    const char *inside; /* and what follows it */
    string_list files;  /* of a folder, a glob or a file, once a loading has started */
};

typedef ARRAY(struct source) source_list;

struct source_kind {
    /* `previous` is the source before it, or NULL; the same answer for a thousand names can be spared. */
    bool (*claims)(struct source *source, const struct source *previous);
    /* Adds any number of inputs. Errors name the source. */
    bool (*add)(struct loader *loader, const struct source *source, enum side side, struct error *err);
    /* Optional: for what all sources of the kind do together. `end` comes even if `start` did not. */
    bool (*start)(struct loader *loader, struct error *err);
    void (*end)(struct loader *loader);
    bool is_used_up; /* by one reading */
};

extern const struct source_kind member_source, url_source, pipe_source, folder_source, file_source;

/* A row of the table, or NULL past its end. */
const struct source_kind *source_kind_at(size_t index);

/* Borrows the names. */
source_list source_list_parse(const string_list *names);
void source_list_free(source_list *sources);

/* Splits what was typed at the prompt, where a name with spaces needs no quotes. */
string_list source_split_typed(const char *text);

#endif
