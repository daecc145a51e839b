#include "symbol/source.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

#define MAX_SOURCE_SIZE (64 << 20)

static const char *after_folder_name(const char *path, const char *folder)
{
    char *clean = path_clean(folder);
    char *wanted = xformat("/%s/", path_base(clean));
    const char *found = strstr(path, wanted);

    if (found)
        found += strlen(wanted);
    free(wanted);
    free(clean);
    return found;
}

static const char *after_prefix(const char *path, const char *prefix)
{
    size_t length = strlen(prefix) - text_ends_with(prefix, "/");

    return strncmp(path, prefix, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *source_trim(const char *path, const char *trim_path, const char *source_path)
{
    string_list folders = text_split(*trim_path ? trim_path : source_path, ":");
    const char *rest = NULL;

    for (size_t i = 0; !rest && i < folders.count; i++)
        rest = *trim_path ? after_prefix(path, folders.items[i]) : after_folder_name(path, folders.items[i]);
    string_list_free(&folders);
    if (!rest)
        rest = after_prefix(path, "/proc/self/cwd"); /* what Bazel records */
    return rest ? rest : path;
}

/* The path comes from the profile, and opening a pipe or a device could block or worse. */
static bool is_plain_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
           status.st_size <= MAX_SOURCE_SIZE;
}

static char *find_below_parents(const char *folder, const char *path)
{
    char *start = path_clean(folder);
    char *found = NULL;

    for (size_t length = strlen(start); !found;) {
        found = xformat("%.*s/%s", (int)MAX(length, *start != '/'), length ? start : ".", path);
        if (!is_plain_file(found)) {
            free(found);
            found = NULL;
        }
        if (length == 0)
            break;
        while (length && start[--length] != '/')
            continue;
    }
    free(start);
    return found;
}

static char *find(const char *path, const char *search_path)
{
    if (*path == '/')
        return is_plain_file(path) ? xstrdup(path) : NULL;

    string_list folders = text_split(search_path, ":");
    char *found = NULL;

    for (size_t i = 0; !found && i < folders.count; i++)
        found = find_below_parents(folders.items[i], path);
    string_list_free(&folders);
    return found;
}

static bool read_lines(struct source_file *file, struct error *err)
{
    FILE *in = fopen(file->path, "re");
    char chunk[BUFSIZ];

    if (!in)
        return error_set(err, "%s: %s", file->path, strerror(errno));
    for (size_t got; file->text.count < MAX_SOURCE_SIZE && (got = fread(chunk, 1, sizeof chunk, in));)
        text_append(&file->text, chunk, got);
    fclose(in);
    for (char *line = (char *)text_of(&file->text), *end = line + file->text.count; line < end;) {
        char *next = memchr(line, '\n', (size_t)(end - line));

        next = next ? next : end;
        *next = '\0';
        array_push(&file->lines, text_line_content(line));
        line = next + 1;
    }
    return true;
}

/* In pprof's words. Only a relative path is searched for. */
static bool fail_to_find(const char *path, const char *search_path, struct error *err)
{
    if (*path != '/')
        return error_set(err, "could not find file %s on path %s", path, search_path);

    const char *cause = access(path, F_OK) == 0 ? "empty, too large, or not a regular file" : strerror(errno);

    return error_set(err, "open %s: %c%s", path, tolower((unsigned char)*cause), cause + 1);
}

bool source_open(struct source_file *file, const char *path, const char *source_path, struct error *err)
{
    char *here = getcwd(NULL, 0);
    const char *search_path = *source_path ? source_path : here ? here : ".";

    *file = (struct source_file){.path = find(path, search_path)};

    bool ok = file->path ? read_lines(file, err) : fail_to_find(path, search_path, err);

    free(here);
    if (!ok)
        source_close(file);
    return ok;
}

void source_close(struct source_file *file)
{
    free(file->path);
    array_free(&file->text);
    array_free(&file->lines);
    file->path = NULL;
}

char *source_where_looked(const char *path, const char *source_path)
{
    return xstrdup(*source_path ? source_path : "the working folder and its parents");
}
