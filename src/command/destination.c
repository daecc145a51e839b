#include "command/destination.h"

#include <unistd.h>

#include "base/path.h"

static bool spare_sources(const struct session *session, const char *name, const struct stat *file,
                          struct error *err)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *source = file_set_find(&session->source_files[side], file);

        if (source && text_equal(source, name))
            return error_set(err, "%s is an open source; write to another file", name);
        if (source)
            return error_set(err, "%s is the open source %s; write to another file", name, source);
    }
    return true;
}

bool destination_check_descriptor(const struct session *session, int descriptor, struct error *err)
{
    struct stat file;

    return descriptor < 0 || fstat(descriptor, &file) != 0 ||
           spare_sources(session, "the output", &file, err);
}

static bool waits_for_folder(const char *path, const char *coming)
{
    if (!coming || access(coming, F_OK) == 0)
        return false;

    char *file = path_clean(path), *folder = path_clean(coming);
    char *inside = xformat("%s/%s", folder, path_base(file));
    bool waits = text_equal(inside, file);

    free(inside);
    free(folder);
    free(file);
    return waits;
}

bool destination_check_path(const char *path, const char *coming, struct error *err)
{
    struct output output;
    struct stat file;

    /* Opening a pipe would wait for its reader, and closing it would end that. */
    if (!*path || waits_for_folder(path, coming) || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
        return true;
    if (!output_open(&output, path, err))
        return false;
    output_discard(&output);
    return true;
}

/* False for a file that is missing or empty, and for a device. */
static bool has_contents(const char *path, struct stat *file)
{
    return stat(path, file) == 0 && S_ISREG(file->st_mode) && file->st_size > 0;
}

bool destination_is_taken(const struct session *session, const struct request *request)
{
    struct stat file;

    return request->redirection == REDIRECT_NONE && has_contents(request->settings.output, &file) &&
           (file_set_find(&session->binary_reports, &file) ||
            (request->command->is_binary && file_set_find(&session->text_reports, &file)));
}

bool destination_open(const struct session *session, const struct request *request, struct output *output,
                      struct error *err)
{
    const struct command *command = request->command;
    const char *path = request->settings.output;
    struct stat file;

    if (!*path || destination_is_taken(session, request))
        return output_open_fresh(output, command->extension ? command->extension : "txt", err);
    if (stat(path, &file) == 0 && !spare_sources(session, path, &file, err))
        return false;
    if (!has_contents(path, &file) || request->redirection == REDIRECT_REPLACE ||
        (request->redirection == REDIRECT_NONE && !file_set_find(&session->text_reports, &file)))
        return output_open(output, path, err);
    if (command->is_binary || file_set_find(&session->binary_reports, &file))
        return error_set(err, "%s: %s cannot be appended, as binary data needs a file to itself", path,
                         command->name);
    return output_open_at_end(output, path, err);
}

void destination_remember(struct session *session, const struct request *request, const char *path)
{
    bool is_binary = request->command->is_binary;

    file_set_remove(&session->text_reports, path);
    file_set_remove(&session->binary_reports, path);
    file_set_add(is_binary ? &session->binary_reports : &session->text_reports, path);
}
