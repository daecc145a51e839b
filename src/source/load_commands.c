/* The sources that are the output of a command. */
#include "base/foreground.h"
#include "base/path.h"
#include "base/process.h"
#include "source/loader.h"

/* The command may wait for a capture, of which we do not know the length. */
enum { DEFAULT_TIMEOUT = 300 };

#define PLAIN_WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-/~"

/* Any argument or variable may be a secret, so the name has only the program. */
struct source source_of_command(const struct sources *sources, enum side side, size_t index)
{
    const char *command = sources->commands[side].items[index], *word = command + strspn(command, " \t\n");
    char *program = xstrndup(word, strspn(word, PLAIN_WORD));
    text_buffer name = {0};

    text_add(&name, side == SIDE_BASE ? "base command" : "command");
    if (sources->commands[side].count > 1)
        text_addf(&name, " %zu", index + 1);
    if (*path_base(program) && strchr(" \t\n", word[strlen(program)]))
        text_addf(&name, " (%s)", path_base(program));
    free(program);

    char *made = text_take(&name);

    return (struct source){&command_source, made, made, .command = command};
}

struct command_wait {
    struct process *process;
    double start;
};

/* With no screen, nothing is drawn that could hide a question. A slow command is heard, as it may say what to
 * do. */
static bool overhear(void *context, const char *activity, double done)
{
    const struct command_wait *wait = context;

    if (progress_clock() > wait->start + FOREGROUND_SILENT_SECONDS)
        process_show_errors(wait->process);
    return progress_report(&foreground_quiet_progress, activity, done, &(struct error){0});
}

static bool collect(struct process *process, size_t limit, text_buffer *output,
                    const struct progress *progress, struct error *err)
{
    char chunk[1 << 14];

    for (size_t got; process_read(process, chunk, sizeof chunk, &got, progress, err);
         text_append(output, chunk, got)) {
        if (!got)
            return output->count || error_set(err, "printed nothing");
        if (got > limit - output->count)
            return stream_refuse_size(limit, err);
    }
    return false;
}

/* A tool's last words are those that say why it failed. */
static void explain(struct process *process, int timeout, size_t printed, struct error *err)
{
    char *words = process_last_words(process), *harmless = fetch_redact(words);
    int status = process_exit_status(process);
    text_buffer text = {0};

    if (process_timed_out(process))
        text_addf(&text, "timed out after %ds (-timeout allows more)", timeout);
    else if (status > 0)
        text_addf(&text, "exited with status %d", status);
    else
        text_add(&text, status ? "was ended by a signal" : err->message);
    if (printed)
        text_addf(&text, ", so its %zu byte%s of output went unused", printed, text_plural(printed));
    error_format(err, "%s%s%s", text_of(&text), *harmless ? ": " : "", harmless);
    array_free(&text);
    free(harmless);
    free(words);
}

static bool run_once(const char *command, const struct fetch_options *options,
                     const struct progress *progress, text_buffer *output, bool *has_asked, struct error *err)
{
    int timeout = options->timeout ? options->timeout : DEFAULT_TIMEOUT;
    struct process *process;

    if (!process_start_with(
            (const char *[]){"/bin/sh", "-c", "--", command, NULL},
            &(struct process_options){
                .timeout = timeout, .grace = 1, .may_ask = true, .activity = "Running the command"},
            &process, err))
        return false;

    struct progress plain = {overhear, &(struct command_wait){process, progress_clock()}};
    bool ok = collect(process, fetch_max_input(options), output,
                      foreground_is_here() && !foreground_has_screen() ? &plain : progress, err);

    if (!ok && err->kind == ERROR_FAULT)
        explain(process, timeout, output->count, err);
    *has_asked = process_has_asked(process);
    process_free(process);
    return ok;
}

/* Few commands ask anything, so the screen stays until one does. */
static bool run(const struct loader *loader, const char *command, text_buffer *output, struct error *err)
{
    const struct fetch_options *options = &loader->sources->fetch;
    bool has_asked = false, ok = run_once(command, options, loader->load->progress, output, &has_asked, err);

    if (has_asked && foreground_put_screen_aside()) {
        array_free(output);
        ok = run_once(command, options, NULL, output, &has_asked, err);
        foreground_bring_screen_back();
    }
    /* This also lets the caller take a Ctrl-C that went to the command. */
    return progress_report(loader->load->progress, "Reading", -1, err) && ok;
}

/* One after another, from the base on, as snapshots are taken. */
static bool run_commands(struct loader *loader, struct error *err)
{
    static const enum side order[] = {SIDE_BASE, SIDE_NEW};

    for (size_t i = 0; i < COUNT_OF(order); i++) {
        array_each (source, &loader->sides[order[i]]) {
            if (!source->command)
                continue;
            source->fetched = loader->fetched.count;
            array_push(&loader->fetched, (struct fetched){.name = xstrdup(source->name)});
            if (!run(loader, source->command, &array_last(&loader->fetched).body, err))
                return error_wrap(err, "%s", source->name);
            if (!loader->load->unsaved)
                fetch_save(&array_last(&loader->fetched));
        }
    }
    return true;
}

static bool add_output(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    return loader_add_fetched(loader, &loader->fetched.items[source->fetched], NULL, side, err);
}

const struct source_kind command_source = {.add = add_output, .start = run_commands};
