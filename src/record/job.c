#include "record/job.h"

#include <stdarg.h>

#include "base/folders.h"
#include "base/path.h"
#include "base/process.h"

/* Seconds for a profiler to detach. */
#define GRACE 2
/* A compiler or a crash says what matters first, and a test harness last. */
#define FIRST_ERROR_LINES 40
#define LAST_OUTPUT_LINES 20
#define CHUNK ((size_t)1 << 14)

const char *job_side_name(enum side side)
{
    return side == SIDE_BASE ? "base" : "new";
}

void job_step(struct job *job, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(job->step, sizeof job->step, format, arguments);
    va_end(arguments);
    *job->detail = '\0';
}

void job_detail(struct job *job, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(job->detail, sizeof job->detail, format, arguments);
    va_end(arguments);
}

void job_note(const struct job *job, const char *format, ...)
{
    char text[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    job->observer->note(job->observer->context, text);
}

/* Of output that nobody wants, only the end is kept. */
static bool read_output(struct job *job, struct process *process, text_buffer *output, bool is_wanted,
                        struct error *err)
{
    char chunk[CHUNK];

    for (size_t got; process_read(process, chunk, sizeof chunk, &got, &job->progress, err);) {
        if (!got)
            return true;
        if (!is_wanted && output->count > 2 * CHUNK) {
            memmove(output->items, output->items + output->count - CHUNK, CHUNK);
            output->count = CHUNK;
        }
        text_append(output, chunk, got);
    }
    return false;
}

static void keep_last_words(text_buffer *words, const char *output, const char *errors)
{
    string_list printed = text_split(output, "\r\n"), complaints = text_split(errors, "\r\n");

    for (size_t i = printed.count - MIN(printed.count, LAST_OUTPUT_LINES); i < printed.count; i++)
        text_join(words, "\n", printed.items[i]);
    for (size_t i = 0; i < complaints.count; i++)
        if (i < FIRST_ERROR_LINES || i + LAST_OUTPUT_LINES >= complaints.count)
            text_join(words, "\n", complaints.items[i]);
        else if (i == FIRST_ERROR_LINES)
            text_join(words, "\n", "...");
    string_list_free(&printed);
    string_list_free(&complaints);
}

bool job_run(struct job *job, struct job_program program, text_buffer *output, struct error *err)
{
    struct process_options options = {program.environment, program.folder, .grace = GRACE};
    struct process *process;
    text_buffer unwanted = {0}, *into = output ? output : &unwanted;

    job->recording->last_words.count = 0;
    if (!progress_report(&job->progress, "", -1, err) ||
        !process_start_with(program.arguments, &options, &process, err))
        return false;

    bool ok = read_output(job, process, into, output != NULL, err);

    if (!ok && err->kind != ERROR_CANCELLED) {
        keep_last_words(&job->recording->last_words, text_of(into), process_errors(process));
        if (process_exit_status(process) > 0) /* the first line of its errors would come twice */
            error_format(err, "%s exited with status %d", path_base(program.arguments[0]),
                         process_exit_status(process));
    }
    process_free(process);
    array_free(&unwanted);
    return ok;
}

char *job_side_folder(const struct job *job, enum side side, const char *suffix)
{
    return xformat("%s/%s%s", job->recording->folder, job_side_name(side), suffix);
}

char *job_next_file(const struct job *job, enum side side, const char *suffix, const char *extension)
{
    char *folder = job_side_folder(job, side, suffix);
    char *path = xformat("%s/%02zu.%s", folder, job->recording->runs[side] + 1, extension);

    folders_make_above(path);
    free(folder);
    return path;
}
