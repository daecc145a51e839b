#include "source/expand.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <sys/stat.h>

#include "base/text.h"

bool expand_folder(const char *folder, string_list *files, struct error *err)
{
    DIR *directory = opendir(folder);
    struct stat status;

    if (!directory)
        return error_set(err, "%s", strerror(errno));
    for (const struct dirent *entry; (entry = readdir(directory));) {
        char *path = xformat("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", entry->d_name);

        if (*entry->d_name != '.' && stat(path, &status) == 0 && S_ISREG(status.st_mode))
            array_push(files, path);
        else
            free(path);
    }
    closedir(directory);
    string_list_sort(files);
    return files->count || error_set(err, "the folder has no files");
}

string_list expand_glob(const char *name)
{
    struct stat status;
    string_list files = {0};
    glob_t found = {0};

    if (strpbrk(name, "*?[~") && stat(name, &status) != 0 && glob(name, GLOB_TILDE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            array_push(&files, xstrdup(found.gl_pathv[i]));
    globfree(&found);
    if (!files.count)
        array_push(&files, xstrdup(name));
    return files;
}

bool expand_are_siblings(const char *left, const char *right)
{
    const char *left_name = strrchr(left, '/'), *right_name = strrchr(right, '/');
    size_t folder = left_name ? (size_t)(left_name - left) : 0;

    if (folder != (right_name ? (size_t)(right_name - right) : 0) || strncmp(left, right, folder) != 0)
        return false;
    for (left += folder, right += folder;; left++, right++) {
        left += strspn(left, "0123456789");
        right += strspn(right, "0123456789");
        if (*left != *right || !*left)
            return *left == *right;
    }
}

char *expand_find_spill(const string_list *base, const string_list *new)
{
    size_t spilled = 0;

    if (base->count != 1)
        return NULL;
    array_each (name, new)
        spilled += expand_are_siblings(base->items[0], *name);
    if (spilled == 0 || spilled == new->count)
        return NULL;
    return xformat(
        "%zu file%s on the new side look%s like runs of the base %s; a glob after -diff_base needs quotes",
        spilled, text_plural(spilled), spilled == 1 ? "s" : "", base->items[0]);
}
