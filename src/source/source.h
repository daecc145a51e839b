/* What a name on the command line stands for. It is parsed once, against a table of kinds. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "base/progress.h"
#include "profile/profile.h"

struct loader;
struct sources;

struct source {
    const struct source_kind *kind;
    const char *name; /* borrowed, or `made_name` */
    char *made_name;
    const char *command; /* borrowed */
    size_t fetched;      /* where the loader has that command's output */
    bool is_remote;      /* a path of -ssh's host, whose files come listed */
    char *archive;       /* the path before the colon, if it names something inside one */
    const char *inside;  /* and what follows it */
    string_list files;   /* of a folder, a glob or a file, once a loading has started */
};

typedef ARRAY(struct source) source_list;

struct source_kind {
    /* NULL if no name can stand for it. `previous` is the source before it, or NULL; the same answer for a
     * thousand names can be spared. */
    bool (*claims)(struct source *source, const struct source *previous);
    /* Adds any number of inputs. Errors name the source. */
    bool (*add)(struct loader *loader, const struct source *source, enum side side, struct error *err);
    /* Optional: for what all sources of the kind do together. `end` comes even if `start` did not. */
    bool (*start)(struct loader *loader, struct error *err);
    void (*end)(struct loader *loader);
    bool is_used_up; /* by one reading */
    bool is_address; /* it is fetched, so with -ssh it is the same kind, and with "local:" none */
};

extern const struct source_kind member_source, url_source, server_source, pipe_source, folder_source,
    file_source, remote_source, command_source;

/* A row of the table, or NULL past its end. */
const struct source_kind *source_kind_at(size_t index);

/* Borrows the side's names and commands. */
source_list source_list_parse(const struct sources *sources, enum side side);
/* A source for the side's command of that index. */
struct source source_of_command(const struct sources *sources, enum side side, size_t index);
void source_list_free(source_list *sources);

/* Splits what was typed at the prompt, where a name with spaces needs no quotes. */
string_list source_split_typed(const char *text);
/* The same, but it may have to ask -ssh's host. */
bool source_split_typed_for(const struct sources *sources, const char *text, const struct progress *progress,
                            string_list *names, struct error *err);

#endif
