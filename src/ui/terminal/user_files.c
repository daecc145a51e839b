#include "ui/terminal/user_files.h"

#include <errno.h>

#include "base/folders.h"
#include "base/text.h"

char *user_history_path(void)
{
    char *path = folders_state_path("history");

    if (path)
        folders_make_above(path);
    return path;
}

string_list user_read_config(char **path, struct error *err)
{
    string_list lines = {0};
    char *line = NULL;
    size_t capacity = 0;

    *err->message = '\0';
    *path = folders_config_path("config");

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
