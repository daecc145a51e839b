/* Files that are known again under any name: through a link, after a move, or as an open descriptor. */
#ifndef BASE_FILE_SET_H
#define BASE_FILE_SET_H

#include <sys/stat.h>

#include "base/memory.h"

struct known_file {
    char *path;
    dev_t device;
    ino_t inode;
    struct timespec modified;
};

typedef ARRAY(struct known_file) file_set;

/* Only a regular file is added. */
void file_set_add(file_set *set, const char *path);
void file_set_add_all(file_set *set, const file_set *others);
void file_set_remove(file_set *set, const char *path);
/* The path under which the file was added, or NULL. Both that file and any that has taken its place count. */
const char *file_set_find(const file_set *set, const struct stat *file);
void file_set_free(file_set *set);

#endif
