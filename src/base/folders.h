/* Where the user's files go, and work on whole folders. None of it follows a symbolic link. */
#ifndef BASE_FOLDERS_H
#define BASE_FOLDERS_H

#include "base/error.h"

/* New strings: a name in our folder under XDG_CONFIG_HOME or XDG_STATE_HOME. NULL without a home. */
char *folders_config_path(const char *name);
char *folders_state_path(const char *name);

/* Makes the folders that lead to the path. A failure shows when the path is used. */
void folders_make_above(const char *path);
/* Copies a file, a link, or a folder without any .git. What is there already stays. */
bool folders_copy(const char *from, const char *to, struct error *err);
/* Whether a file or folder takes more than this on disk. It looks no further than it must. */
bool folders_exceeds(const char *path, size_t bytes);
bool folders_is_empty(const char *path);
void folders_remove(const char *path);

#endif
