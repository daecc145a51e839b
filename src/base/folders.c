#include "base/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static char *user_path(const char *variable, const char *fallback, const char *name)
{
    const char *folder = getenv(variable), *home = getenv("HOME");

    if (folder && *folder == '/')
        return xformat("%s/" PACKAGE_NAME "/%s", folder, name);
    return home && *home ? xformat("%s/%s/" PACKAGE_NAME "/%s", home, fallback, name) : NULL;
}

char *folders_config_path(const char *name)
{
    return user_path("XDG_CONFIG_HOME", ".config", name);
}

char *folders_state_path(const char *name)
{
    return user_path("XDG_STATE_HOME", ".local/state", name);
}

void folders_make_above(const char *path)
{
    char *above = xstrdup(path);

    for (char *slash = above; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(above, S_IRWXU);
        *slash = '/';
    }
    free(above);
}

static FTS *start_walk(const char *path)
{
    char *copy = xstrdup(path);
    FTS *walk = fts_open((char *[]){copy, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

    free(copy);
    if (!walk)
        memory_exhausted();
    return walk;
}

static bool copy_bytes(int in, int out)
{
    char chunk[1 << 16];
    ssize_t size;

    while ((size = read(in, chunk, sizeof chunk)) > 0)
        for (ssize_t done = 0, count; done < size; done += count)
            if ((count = write(out, chunk + done, (size_t)(size - done))) < 0)
                return false;
    return size == 0;
}

/* These return an errno value. */
static int copy_file(const char *from, const char *to, mode_t mode)
{
    int in = open(from, O_RDONLY | O_CLOEXEC);
    int out = in < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & 0777);
    int failure = out >= 0 && copy_bytes(in, out) ? 0 : errno;

    if (in >= 0)
        close(in);
    return out >= 0 && close(out) != 0 ? errno : failure;
}

static int copy_entry(const FTSENT *entry, const char *to)
{
    char target[PATH_MAX] = {0};

    switch (entry->fts_info) {
    case FTS_D:
        return mkdir(to, S_IRWXU) == 0 ? 0 : errno;
    case FTS_F:
        return copy_file(entry->fts_path, to, entry->fts_statp->st_mode);
    case FTS_SL:
        return readlink(entry->fts_path, target, sizeof target - 1) >= 0 && symlink(target, to) == 0 ? 0
                                                                                                     : errno;
    default:
        return 0;
    }
}

bool folders_copy(const char *from, const char *to, struct error *err)
{
    FTS *walk = start_walk(from);
    bool ok = true;

    folders_make_above(to);
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (text_equal(entry->fts_name, ".git")) {
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }

        char *copy = xformat("%s%s", to, entry->fts_path + strlen(from));
        int failure = copy_entry(entry, copy);

        /* What we may not read, no program that we start could have read either. */
        ok = !failure || failure == EEXIST || (failure == EACCES && access(entry->fts_path, R_OK) != 0) ||
             error_set(err, "cannot copy %s to %s: %s", entry->fts_path, copy, strerror(failure));
        free(copy);
    }
    fts_close(walk);
    return ok;
}

bool folders_exceeds(const char *path, size_t bytes)
{
    enum { BLOCK = 4096 };
    FTS *walk = start_walk(path);
    size_t sum = 0;

    for (const FTSENT *entry; sum <= bytes && (entry = fts_read(walk));)
        sum += entry->fts_info == FTS_F ? MAX((size_t)entry->fts_statp->st_size, BLOCK) : BLOCK;
    fts_close(walk);
    return sum > bytes;
}

bool folders_is_empty(const char *path)
{
    DIR *entries = opendir(path);
    size_t count = 0;

    if (!entries)
        return false;
    while (readdir(entries))
        count++;
    closedir(entries);
    return count <= 2; /* . and .. */
}

void folders_remove(const char *path)
{
    FTS *walk = start_walk(path);

    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D)
            unlinkat(AT_FDCWD, entry->fts_path, entry->fts_info == FTS_DP ? AT_REMOVEDIR : 0);
    fts_close(walk);
}
