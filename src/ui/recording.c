#include "ui/recording.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/signals.h"
#include "command/handover/reopen.h"
#include "ui/plain.h"

/* These cancel, so that the temporary files go too. */
static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

struct display {
    bool redraws; /* one line in place; otherwise each step has a line */
    double start, next;
    char *step; /* the last that was printed, or NULL */
    int width;  /* of the line that is to be drawn over */
};

static int pending_ending(void)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signals_pending(endings[i]))
            return endings[i];
    return 0;
}

static void wipe(struct display *display)
{
    if (display->width)
        fprintf(stderr, "\r%*s\r", display->width, "");
    display->width = 0;
}

static void redraw(struct display *display, const char *line)
{
    struct winsize size = {0};
    char *safe = text_escaped(line);
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    int length = 0;

    /* No character has fewer bytes than columns. There is room for the echo of Ctrl-C. */
    for (size_t next;
         safe[length] && length + (int)(next = text_decode(safe + length, &(uint32_t){0})) < columns - 2;)
        length += (int)next;
    /* That echo comes after the padding, so the padding too must be wiped. */
    display->width = MAX(length, MIN(display->width, columns - 3));
    fprintf(stderr, "\r%.*s%*s", length, safe, display->width - length, "");
    free(safe);
}

static bool show(void *context, const char *step, const char *detail)
{
    struct display *display = context;
    double now = progress_clock();
    int seconds = (int)(now - display->start);
    bool is_new = !display->step || !text_equal(step, display->step);

    if (*step && (is_new || (display->redraws && now >= display->next))) {
        char *line = xformat("[%d:%02d] %s%s%s", seconds / 60, seconds % 60, step,
                             display->redraws && *detail ? ": " : "", display->redraws ? detail : "");

        if (display->redraws)
            redraw(display, line);
        else
            error_print(line);
        free(line);
        free(display->step);
        display->step = xstrdup(step);
        display->next = now + PATIENCE;
    }
    return !pending_ending();
}

static void note(void *context, const char *text)
{
    wipe(context);
    error_print(text);
}

static void print_indented(const char *text)
{
    string_list lines = text_split(text, "\n");

    array_each (line, &lines) {
        fputs("    ", stderr);
        text_print(stderr, *line);
        putc('\n', stderr);
    }
    string_list_free(&lines);
}

static void tell_kept(const struct session *session, const struct recording *recording)
{
    size_t base = recording->runs[SIDE_BASE], new = recording->runs[SIDE_NEW];
    struct settings settings = settings_default();

    if (!base && !new)
        return;

    char *text = xformat("kept %zu base and %zu new run%s in %s%s", base, new, text_plural(new),
                         recording->folder, base && new ? "; to open them again:" : "");

    error_print(text);
    free(text);
    if (!base || !new)
        return;
    settings.compact_labels = true; /* as at a prompt, which is what counts as unchanged */
    settings.query.sample_index = session->settings.query.sample_index;
    if (recording->checkout) {
        settings.query.source_path = recording->sources[SIDE_NEW];
        settings.base_source_path = recording->sources[SIDE_BASE];
    }
    text = reopen_spell(session, &settings, &(struct bookmark){0});
    print_indented(text);
    free(text);
}

/* For now the new side's source is the checkout, not the copy, so that an edit goes to the real file. */
static void point_at_sources(struct session *session, const struct recording *recording)
{
    struct settings *settings = &session->settings;

    if (!*settings->query.source_path)
        settings->query.source_path = pool_keep(&session->pool, recording->checkout);
    if (!*settings->query.trim_path) /* or paths would be cut at any folder named like the checkout */
        settings->query.trim_path = ".";
    if (!*settings->base_source_path)
        settings->base_source_path = pool_keep(&session->pool, recording->sources[SIDE_BASE]);
}

bool ui_record(const struct invocation *invocation)
{
    struct session *session = invocation->session;
    struct display display = {isatty(STDERR_FILENO), .start = progress_clock()};
    struct sigaction before[COUNT_OF(endings)];
    struct recording recording;
    struct error err;

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            signals_catch(endings[i]);

    bool ok = record(&invocation->plan, &session->sources, &session->settings,
                     &(struct record_observer){show, note, &display}, &recording, &err);

    display.width += display.width && pending_ending() ? (int)strlen("^C") : 0;
    wipe(&display);
    if (pending_ending()) {
        error_print("the recording was interrupted");
    } else if (!ok) {
        error_print(err.message);
        print_indented(text_of(&recording.last_words));
    }
    if (recording.profiles[SIDE_NEW])
        recording_name_sides(&recording, &session->sources);
    tell_kept(session, &recording);
    if (recording.checkout)
        point_at_sources(session, &recording);
    recording_free(&recording);
    free(display.step);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &before[i], NULL);
    if (pending_ending())
        raise(pending_ending());
    return ok && !pending_ending();
}
