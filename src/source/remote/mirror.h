/* Copies of files on -ssh's host, for one loading. They are known as HOST:PATH, and lie in a private folder.
 */
#ifndef SOURCE_REMOTE_MIRROR_H
#define SOURCE_REMOTE_MIRROR_H

#include "base/intern.h"
#include "source/http/fetch.h"

/* With -ssh, this goes before a path of our own machine. */
#define LOCAL_PREFIX "local:"

/* All zeros is the empty one. */
struct mirror {
    struct interner names;
    string_list copies; /* numbered like the names */
};

/* What a path has turned out to be. The caller frees the results, even after a failure. */
struct remote_path {
    const char *typed; /* for the caller to set */
    char *name;
    bool is_folder;
    char *archive; /* its name, if the path goes on inside it */
    string_list files;
};

typedef ARRAY(struct remote_path) remote_path_list;

/* All in one go. Errors name the file. */
bool mirror_fetch(struct mirror *mirror, remote_path_list *paths, const struct fetch_options *options,
                  const struct progress *progress, struct error *err);
/* Whether the host has a file, a folder or an archive that this names. */
bool mirror_probe(const struct fetch_options *options, const char *typed, const struct progress *progress,
                  bool *exists, struct error *err);
/* Where a file can be opened: the name itself, unless it is that of a copy. */
const char *mirror_locate(const struct mirror *mirror, const char *name);
void mirror_free(struct mirror *mirror);

/* What follows "HOST:", or NULL if the name does not begin so. */
const char *mirror_path_in(const struct ssh *ssh, const char *name);

#endif
