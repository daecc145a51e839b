#include "ui/plain.h"

#include <poll.h>
#include <unistd.h>

#include "base/signals.h"
#include "command/line.h"
#include "ui/terminal/editor.h"

/* How long a script may take to start arriving. */
#define SCRIPT_WAIT_MS 500

static void print_note(void *context, const char *text)
{
    error_print(text);
}

static struct console standard_console(void)
{
    return (struct console){.out = stdout, .note = print_note};
}

int plain_fail(const struct error *err)
{
    error_print(err->message);
    return EXIT_FAILED;
}

void plain_tell_copies(struct session *session)
{
    struct console console = standard_console();

    command_tell_copies(session, &console);
}

int plain_report(struct session *session, const struct command *command, const char *argument)
{
    struct request request = {
        .command = command, .settings = session->settings, .argument = argument, .is_flag = true};
    struct console console = standard_console();
    struct error err;

    return command_run(session, &request, &console, &err) ? EXIT_OK : plain_fail(&err);
}

static int run_line(struct session *session, const char *line)
{
    struct console console = standard_console();
    struct request request;
    struct error err;
    int status = line_run(session, line, &console, &request, &err) ? EXIT_OK : plain_fail(&err);

    fflush(stdout); /* another program may be waiting for the answer before it sends more */
    return status;
}

static bool script_arrives(FILE *in)
{
    return poll(&(struct pollfd){.fd = fileno(in), .events = POLLIN}, 1, SCRIPT_WAIT_MS) > 0 &&
           ungetc(getc(in), in) != EOF;
}

int plain_script(struct session *session, FILE *in)
{
    struct error err;
    char *line = NULL;
    size_t capacity = 0;
    int status = EXIT_OK;

    if (!command_print_header(session, stderr, &err))
        return plain_fail(&err);
    if (!script_arrives(in))
        error_print("no terminal, so reading commands from standard input; over ssh, the UI needs ssh -t");
    for (ssize_t length; !session->finished && (length = getline(&line, &capacity, in)) >= 0;) {
        if (strlen(line) < (size_t)length) {
            error_print(
                "the commands hold NUL bytes: save a script as UTF-8, and name a piped profile with -");
            status = EXIT_FAILED;
            break;
        }
        if (run_line(session, line) != EXIT_OK)
            status = EXIT_FAILED;
    }
    free(line);
    return status;
}

static bool not_interrupted(void *context, const char *activity, double done)
{
    return !signals_take(SIGINT);
}

int plain_prompt(struct session *session, FILE *terminal)
{
    struct error err;

    if (!command_print_header(session, stderr, &err))
        return plain_fail(&err);
    fputs("Type \"help\" for commands, \"o\" for options, \"quit\" to leave.\n", stderr);
    signals_catch(SIGINT);
    session->progress = (struct progress){not_interrupted, NULL};
    editor_open_plain(terminal, session);
    for (char *line; !session->finished && (line = editor_read_line());) {
        run_line(session, line);
        free(line);
    }
    editor_close();
    return EXIT_OK;
}

struct meter {
    double next;
    bool is_wanted, shown;
};

static bool show_meter(void *context, const char *activity, double done)
{
    struct meter *meter = context;
    double now = progress_clock();

    if (meter->is_wanted && now >= meter->next) {
        fprintf(stderr, done < 0 ? "\r%-30s     " : "\r%-30s %3.0f%%", activity, done * 100);
        meter->next = now + PATIENCE;
        meter->shown = true;
    }
    return !signals_pending(SIGINT);
}

static bool has_url(const struct sources *sources)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        array_each (name, &sources->sides[side])
            if (fetch_is_url(*name))
                return true;
    return false;
}

bool plain_open(const struct invocation *invocation, struct error *err)
{
    struct meter meter = {.next = progress_clock() + PATIENCE, .is_wanted = isatty(STDERR_FILENO)};

    if (has_url(&invocation->session->sources) ||
        sources_have_command(&invocation->session->sources)) /* to tell where finished downloads are */
        signals_postpone(SIGINT);
    invocation->session->progress = (struct progress){show_meter, &meter};

    bool ok = flags_open(invocation, err);

    invocation->session->progress = (struct progress){0};
    if (meter.shown)
        fprintf(stderr, "\r%35s\r", "");
    if (signals_pending(SIGINT))
        plain_tell_copies(invocation->session);
    signals_resume(SIGINT);
    return ok;
}
