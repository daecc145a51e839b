/* Records with the user's own commands, each of which writes a profile to {}. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/folders.h"
#include "record/job.h"

/* The path stays one word whether or not the user has put quotes around the braces. */
static char *fill_in(const char *command, const char *path)
{
    char *word = text_for_shell(path), quote[2] = "";
    bool is_plain = text_equal(word, path);
    text_buffer out = {0};

    for (const char *at = command; *at;) {
        bool is_blank = text_starts_with(at, "{}");
        size_t length = is_blank || (*at == '\\' && at[1] && *quote != '\'') ? 2 : 1;

        if (is_blank)
            text_addf(&out, "%s%s%s", is_plain ? "" : quote, word, is_plain ? "" : quote);
        else
            text_append(&out, at, length);
        if (*at == *quote)
            *quote = '\0';
        else if (!*quote && (*at == '\'' || *at == '"'))
            *quote = *at;
        at += length;
    }
    free(word);
    return text_take(&out);
}

static bool check_written(const char *path, struct error *err)
{
    struct stat status;

    return (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) ||
           error_set(err, "the command wrote no profile to {}");
}

/* A file joins the runs only once it is whole. */
static bool run_side(struct job *job, enum side side, struct error *err)
{
    char *unfinished = xformat("%s/unfinished.prof", job->recording->folder);
    char *kept = NULL, *line = fill_in(job->plan->commands[side], unfinished);

    job_detail(job, "%s", job_side_name(side));

    bool ok = job_run(job, (struct job_program){.arguments = (const char *[]){"sh", "-c", line, NULL}}, NULL,
                      err) &&
              check_written(unfinished, err);

    if (ok) {
        kept = job_next_file(job, side, "", "prof");
        ok = rename(unfinished, kept) == 0 || error_set(err, "%s: %s", kept, strerror(errno));
    }
    job->recording->runs[side] += ok;
    folders_remove(unfinished);
    free(unfinished);
    free(kept);
    free(line);
    return ok || error_wrap(err, "run %zu of -record_%s failed", job->recording->runs[side] + 1,
                            job_side_name(side));
}

static bool start_commands(struct job *job, struct error *err)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        job->recording->profiles[side] = job_side_folder(job, side, "");
    return true;
}

static bool run_commands(struct job *job, const enum side order[SIDE_COUNT], struct error *err)
{
    return run_side(job, order[0], err) && run_side(job, order[1], err);
}

const struct recorder command_recorder = {start_commands, .round = run_commands};
