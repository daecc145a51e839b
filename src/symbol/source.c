#include "symbol/source.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#include "base/path.h"
#include "symbol/origin.h"
#include "symbol/source_search.h"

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
    const char *rest = NULL;

    if (*trim_path || *source_path) {
        string_list folders = text_split(*trim_path ? trim_path : source_path, ":");

        for (size_t i = 0; !rest && i < folders.count; i++)
            rest =
                *trim_path ? after_prefix(path, folders.items[i]) : after_folder_name(path, folders.items[i]);
        string_list_free(&folders);
    }
    if (!rest)
        rest = after_prefix(path, "/proc/self/cwd"); /* what Bazel records */
    return rest ? rest : path;
}

/* Lines are C strings, so a NUL is spelled out, as other control bytes are when shown. */
static void append_spelling_nuls(text_buffer *text, const char *bytes, size_t count)
{
    for (const char *nul; (nul = memchr(bytes, '\0', count)); bytes = nul + 1) {
        text_append(text, bytes, (size_t)(nul - bytes));
        text_add(text, "\\x00");
        count -= (size_t)(nul + 1 - bytes);
    }
    text_append(text, bytes, count);
}

static bool read_lines(struct source_file *file, struct error *err)
{
    FILE *in = fopen(file->path, "re");
    char chunk[BUFSIZ];

    if (!in)
        return error_set(err, "%s: %s", file->path, strerror(errno));
    for (size_t got; file->text.count < MAX_SOURCE_SIZE && (got = fread(chunk, 1, sizeof chunk, in));)
        append_spelling_nuls(&file->text, chunk, got);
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

/* In pprof's words. */
static bool fail_to_find(const char *path, const char *source_path, struct error *err)
{
    if (*path != '/') {
        char *here = getcwd(NULL, 0);

        error_format(err, "could not find file %s on path %s", path,
                     *source_path ? source_path
                     : here       ? here
                                  : ".");
        free(here);
        return false;
    }

    const char *cause = access(path, F_OK) == 0 ? "empty, too large, or not a regular file" : strerror(errno);

    return error_set(err, "open %s: %c%s", path, tolower((unsigned char)*cause), cause + 1);
}

bool source_open(struct source_file *file, const char *path, const char *source_path, struct error *err)
{
    text_buffer places = {0};

    *file = (struct source_file){.path = source_search(path, source_path, &places)};

    bool ok = file->path ? read_lines(file, err) : fail_to_find(path, source_path, err);

    array_free(&places);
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

char *source_explain_missing(const char *path, const char *source_path)
{
    text_buffer text = {0}, places = {0};
    bool is_go_dependency = origin_is_go(path) && origin_go_version(path);

    free(source_search(path, source_path, &places));
    text_addf(&text, "%s was not found. %s. Tried: %s", path,
              source_is_gos_own(path) ? "Set GOROOT to the Go release that built the program"
              : is_go_dependency      ? "\"go mod download\" in your checkout fetches it"
                                      : "Set source_path=DIR to the checkout that has it",
              text_of(&places));
    array_free(&places);
    return text_take(&text);
}
