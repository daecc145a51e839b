/* Profiles over HTTP. */
#ifndef SOURCE_HTTP_FETCH_H
#define SOURCE_HTTP_FETCH_H

#include "base/progress.h"
#include "base/text.h"
#include "source/choices.h"
#include "source/remote/ssh.h"
#include "stream/limits.h"

/* Borrows its strings, which may be NULL, but owns the list. */
struct fetch_options {
    int seconds, timeout; /* 0 for the default */
    size_t max_input;     /* likewise; it holds for files too */
    const char *tls_ca, *tls_cert, *tls_key, *unix_socket;
    string_list headers; /* "Name: value" */
    struct ssh *ssh;     /* the host whose URLs and paths are meant, or NULL; `struct sources` holds it */
};

static inline size_t fetch_max_input(const struct fetch_options *fetch)
{
    return fetch->max_input ? fetch->max_input : DEFAULT_MAX_INPUT;
}

struct fetched {
    char *name; /* the URL without credentials */
    text_buffer body;
    bool is_wanted_on_disk;    /* set by the caller: it is saved as soon as it is complete */
    char *path, *save_failure; /* of that copy; both NULL until it was tried */
};

/* A file of that name wins over host:port. */
bool fetch_is_url(const char *source);
/* A new string: the text, with the credentials taken out of every URL in it. */
char *fetch_redact(const char *text);

/* All at once. `out` has an empty place for each URL, for the caller to free even after a failure. Errors
 * name the URL. */
bool fetch_all(const string_list *urls, const struct fetch_options *options, const struct progress *progress,
               struct fetched *out, struct error *err);
void fetched_free(struct fetched *fetched);
/* Posts the question to the symbol page beside the profile at `url`, and to no other host. */
bool fetch_symbols(const char *url, const char *question, const struct fetch_options *options,
                   const struct progress *progress, text_buffer *answer, struct error *err);

/* Whether the URL ends in /debug/pprof/, and what that page offers. */
bool fetch_is_index(const char *url);
choice_list fetch_read_index(const char *url, const struct fetched *page);

/* Under $PPROF_TMPDIR or ~/pprof, and never over another file. Sets `path` or `save_failure`. */
void fetch_save(struct fetched *fetched);
/* A new, private folder in the same place. */
bool fetch_make_folder(char **path, struct error *err);
/* Names the saved copy, if any, after what it has turned out to hold. */
void fetch_rename_copy(struct fetched *fetched, const struct profile *profile);
/* A new string for the user: where the copy is, or why there is none. */
char *fetch_describe_copy(const struct fetched *fetched);

#endif
