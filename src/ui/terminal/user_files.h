/* The user's config and history. Neither has to exist, and a home that cannot be written is no error. */
#ifndef UI_TERMINAL_USER_FILES_H
#define UI_TERMINAL_USER_FILES_H

#include "base/error.h"

/* Its lines, and a new string in `path`. The error's message is empty unless the file is there and
 * unreadable. */
string_list user_read_config(char **path, struct error *err);

/* A new string, or NULL without a home. Makes the folder. */
char *user_history_path(void);

#endif
