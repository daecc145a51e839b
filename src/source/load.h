/* From the names of sources to a profile for each side. */
#ifndef SOURCE_LOAD_H
#define SOURCE_LOAD_H

#include "base/file_set.h"
#include "format/reader.h"
#include "source/http/fetch.h"
#include "symbol/native/symbolize.h"

/* Owns its strings. */
struct sources {
    string_list sides[SIDE_COUNT];
    string_list commands[SIDE_COUNT]; /* kept apart, so that no name can ever be taken for one */
    bool subtract;                    /* -base, not -diff_base */
    char *binary;                     /* the program that was profiled, or NULL */
    const char *comment;              /* to add to the profile, or NULL; borrowed */
    const char *build_id, *symbolize; /* the flags' values, borrowed; or NULL */
    struct fetch_options fetch;
    struct log_fields log;
};

typedef ARRAY(struct fetched) fetched_list;

/* One loading. Any of the pointers may be NULL. */
struct load {
    const struct progress *progress;
    choice_list *choices;  /* receives the choices, if the loading fails for want of one */
    fetched_list *unsaved; /* receives what was fetched, which is then not saved */
    string_list *copies;   /* receives a line on where each download was saved, even if the loading fails */
    struct server_times *times; /* what profiling servers are asked for; see server/times.h */
};

struct loaded {
    struct profile *sides[SIDE_COUNT]; /* each side's sources, merged as they are; NULL if it has none */
    file_set files[SIDE_COUNT];        /* that hold them */
    /* For each source, what gives the same again: a `path`, or else the `body` of a pipe or of a download
     * that is not saved. A pipe that was too long has neither. */
    fetched_list lasting[SIDE_COUNT];
    string_list notes; /* for the user, the readers' warnings first */
};

/* Errors name the source. */
bool load_sources(const struct sources *sources, const struct load *load, struct loaded *out,
                  struct error *err);
void loaded_free(struct loaded *loaded);

/* Whether the file is a program rather than a profile. */
bool load_is_executable(const char *path);
/* Fails for a pipe, which has been used up. */
bool load_can_repeat(const struct sources *sources, struct error *err);

/* Whether a loading runs a command, which may want the terminal. */
bool sources_have_command(const struct sources *sources);

/* A copy with the same options, and all of the new side. */
struct sources sources_again(const struct sources *sources);
/* A copy with the same options, and only these sources, on one side. */
struct sources sources_with(const struct sources *sources, enum side side, const string_list *names);
void sources_free(struct sources *sources);
void fetched_list_free(fetched_list *list);

#endif
