/* The name of something inside an archive: bundle.tar.gz:path/inside. */
#ifndef SOURCE_BUNDLE_SOURCE_H
#define SOURCE_BUNDLE_SOURCE_H

#include "base/memory.h"

/* Whether this is a regular file that holds a tar or zip archive. */
bool bundle_is_archive(const char *path);
/* Also if it is too damaged to tell. */
bool bundle_may_be_archive(const char *path);
/*
 * A new string with the archive's path, or NULL if the source is not of that form or is itself a file.
 * `inside`, which may be NULL, receives what follows the colon.
 */
char *bundle_split_source(const char *source, const char **inside);

/* A new string: a member's name, or a pattern for it, with nothing unprintable and no leading "./" or "/". */
char *bundle_clean_name(const char *name);

/* From worst to best. A pattern means the members that it fits best. */
enum fit { FIT_NONE, FIT_ACROSS_FOLDERS, FIT_GLOB, FIT_FOLDER, FIT_EXACT };

/* Both are clean. The empty pattern is the top folder. */
enum fit bundle_fit(const char *pattern, const char *name);

#endif
