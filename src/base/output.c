#include "base/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/signals.h"
#include "base/text.h"

bool output_open(struct output *output, const char *path, struct error *err)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* /dev/stdout may lead to a regular file that the shell holds open. */
    bool direct = exists && (!S_ISREG(old.st_mode) || text_starts_with(path, "/dev/std") ||
                             text_starts_with(path, "/dev/fd/"));
    char *target = exists && !direct ? realpath(path, NULL) : NULL; /* a link stays a link */

    *output = (struct output){.path = target ? target : xstrdup(path)};
    if (direct) {
        output->file = fopen(path, "ae");
    } else if (!exists || access(path, W_OK) == 0) {
        output->temporary = xformat("%s.%ld.part", output->path, (long)getpid());
        signals_guard_file(output->temporary);
        output->file = fopen(output->temporary, "wxe");
    }
    if (!output->file) {
        error_format(err, "%s: %s", path, strerror(errno));
        signals_guard_file(NULL);
        free(output->path);
        free(output->temporary);
        return false;
    }
    if (exists && !direct)
        fchmod(fileno(output->file), old.st_mode & 0777);
    return true;
}

bool output_open_at_end(struct output *output, const char *path, struct error *err)
{
    FILE *file = fopen(path, "ae");

    if (!file)
        return error_set(err, "%s: %s", path, strerror(errno));
    *output = (struct output){file, xstrdup(path), .old_size = lseek(fileno(file), 0, SEEK_END)};
    return true;
}

bool output_open_fresh(struct output *output, const char *extension, struct error *err)
{
    for (unsigned number = 1;; number++) {
        char *path = xformat("profile%03u.%s", number, extension);
        FILE *file = fopen(path, "wxe");

        if (file) { /* its own temporary, so that a failure removes it */
            *output = (struct output){file, path, .temporary = xstrdup(path)};
            signals_guard_file(output->temporary);
            return true;
        }
        if (errno != EEXIST) {
            error_format(err, "%s: %s", path, strerror(errno));
            free(path);
            return false;
        }
        free(path);
    }
}

bool output_commit(struct output *output, struct error *err)
{
    bool ok = fflush(output->file) == 0 && !ferror(output->file);

    ok = fclose(output->file) == 0 && ok;
    output->file = NULL;
    ok = ok && (!output->temporary || rename(output->temporary, output->path) == 0);
    if (ok) {
        signals_guard_file(NULL);
        free(output->temporary);
        output->temporary = NULL;
        output->old_size = 0;
    } else {
        error_format(err, "%s: %s", output->path, strerror(errno));
    }
    output_discard(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->file)
        fclose(output->file);
    if (output->temporary)
        unlink(output->temporary);
    if (output->old_size > 0)
        (void)!truncate(output->path, output->old_size);
    signals_guard_file(NULL);
    free(output->temporary);
    free(output->path);
    *output = (struct output){0};
}
