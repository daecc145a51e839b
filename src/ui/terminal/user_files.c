#include "ui/terminal/user_files.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/text.h"

static char *user_path(const char *variable, const char *fallback, const char *name)
{
    const char *folder = getenv(variable), *home = getenv("HOME");

    if (folder && *folder == '/')
        return xformat("%s/" PACKAGE_NAME "/%s", folder, name);
    return home && *home ? xformat("%s/%s/" PACKAGE_NAME "/%s", home, fallback, name) : NULL;
}

char *user_history_path(void)
{
    char *path = user_path("XDG_STATE_HOME", ".local/state", "history");

    for (char *slash = path; slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return path;
}

string_list user_read_config(char **path, struct error *err)
{
    string_list lines = {0};
    char *line = NULL;
    size_t capacity = 0;

    *err->message = '\0';
    *path = user_path("XDG_CONFIG_HOME", ".config", "config");

    FILE *file = *path ? fopen(*path, "re") : NULL;

    if (!file && *path && errno != ENOENT && errno != ENOTDIR)
        error_format(err, "%s: %s", *path, strerror(errno));
    for (ssize_t length; file && !*err->message && (length = getline(&line, &capacity, file)) >= 0;) {
        if (strlen(line) < (size_t)length)
            error_format(err, "%s: has NUL bytes; save it as UTF-8", *path);
        else
            array_push(&lines, xstrdup(text_trim(text_line_content(line))));
    }
    if (file)
        fclose(file);
    free(line);
    return lines;
}
