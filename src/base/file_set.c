#include "base/file_set.h"

#include <unistd.h>

void file_set_add(file_set *set, const char *path)
{
    struct stat file;

    /* By that name, macOS would give the device of /dev and not the file's. */
    if ((strcmp(path, "/dev/stdin") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0 &&
        S_ISREG(file.st_mode))
        array_push(set, (struct known_file){xstrdup(path), file.st_dev, file.st_ino, file.st_mtim});
}

void file_set_add_all(file_set *set, const file_set *others)
{
    array_each (other, others) {
        array_push(set, *other);
        array_last(set).path = xstrdup(other->path);
    }
}

/* The time tells a file that has moved from a new one that got the inode of a deleted one. */
static bool is_unchanged(const struct known_file *known, const struct stat *file)
{
    return known->device == file->st_dev && known->inode == file->st_ino &&
           known->modified.tv_sec == file->st_mtim.tv_sec && known->modified.tv_nsec == file->st_mtim.tv_nsec;
}

static bool is_at(const char *path, const struct stat *file)
{
    struct stat there;

    return stat(path, &there) == 0 && there.st_dev == file->st_dev && there.st_ino == file->st_ino;
}

const char *file_set_find(const file_set *set, const struct stat *file)
{
    if (!S_ISREG(file->st_mode))
        return NULL;
    array_each (known, set)
        if (is_unchanged(known, file) || is_at(known->path, file))
            return known->path;
    return NULL;
}

void file_set_remove(file_set *set, const char *path)
{
    struct stat file;
    size_t kept = 0;

    if (stat(path, &file) != 0)
        return;
    array_each (known, set) {
        if (is_at(known->path, &file))
            free(known->path);
        else
            set->items[kept++] = *known;
    }
    set->count = kept;
}

void file_set_free(file_set *set)
{
    array_each (known, set)
        free(known->path);
    array_free(set);
}
