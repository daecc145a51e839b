#include <errno.h>
#include <locale.h>
#include <unistd.h>

#include "command/destination.h"
#include "command/flags.h"
#include "command/help.h"
#include "ui/plain.h"
#include "ui/recording.h"
#include "ui/run.h"

static void print_warnings(const struct session *session)
{
    array_each (warning, &session->notes)
        error_print(*warning);
}

static bool reads_standard_input(const struct sources *sources)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        if (string_list_has(&sources->sides[side], "-") ||
            string_list_has(&sources->sides[side], "/dev/stdin"))
            return true;
    return false;
}

/* `keys` is where commands come from; NULL with a report flag. */
static int serve(const struct invocation *invocation, FILE *keys)
{
    struct session *session = invocation->session;
    const char *term = getenv("TERM");
    bool on_terminal = keys && isatty(fileno(keys));
    bool draws =
        on_terminal && isatty(STDOUT_FILENO) && !invocation->repl && !(term && text_equal(term, "dumb"));
    struct error err;

    if (session_is_watching(session) && !(draws ? load_can_repeat(&session->sources, &err)
                                                : error_set(&err, "-watch needs the terminal UI"))) {
        error_print(err.message);
        return EXIT_USAGE;
    }
    if (draws)
        return ui_run(invocation, keys);

    bool is_open = plain_open(invocation, &err);

    plain_tell_copies(session);
    if (!is_open) {
        if (session->choices.is_too_long)
            choices_print(stderr, &session->choices);
        return plain_fail(&err);
    }
    print_warnings(session);
    if (!keys)
        return plain_report(session, invocation->report, invocation->argument);
    return on_terminal ? plain_prompt(session, keys) : plain_script(session, keys);
}

/* Minutes of recording must not end in a report that has nowhere to go. */
static bool can_write_output(const struct invocation *invocation)
{
    const char *path = invocation->session->settings.output;
    struct error err;

    if (destination_check_path(path, invocation->plan.folder, &err))
        return true;
    error_print(err.message);
    return false;
}

static int run(const struct invocation *invocation)
{
    struct session *session = invocation->session;

    if (invocation->help) {
        help_print_usage(stdout);
        return EXIT_OK;
    }
    if (invocation->version) {
        puts(PACKAGE_STRING);
        return EXIT_OK;
    }
    if (record_is_planned(&invocation->plan) && !(can_write_output(invocation) && ui_record(invocation)))
        return EXIT_FAILED;
    if (invocation->report)
        return serve(invocation, NULL);
    /* At a prompt, the profile is described once at the start. */
    session->settings.compact_labels |= !invocation->compact_labels_given;
    if (!reads_standard_input(&session->sources))
        return serve(invocation, stdin);

    FILE *terminal = fopen("/dev/tty", "re");

    if (!terminal) {
        error_print("no terminal for commands: give a report such as -top or, over ssh, use ssh -t");
        return EXIT_USAGE;
    }

    int status = serve(invocation, terminal);

    fclose(terminal);
    return status;
}

int main(int argc, char **argv)
{
    struct session session;
    struct invocation invocation = {.session = &session, .argument = ""};
    struct error err;
    int status = EXIT_USAGE;

    memory_tune();
    setlocale(LC_CTYPE, ""); /* only characters: numbers must not depend on the locale */
    session_init(&session);
    if (flags_parse(&invocation, argc - 1, argv + 1, &err))
        status = run(&invocation);
    else
        error_print(err.message);
    if (status == EXIT_OK && session.gate_tripped)
        status = EXIT_REGRESSION;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_format(&err, "standard output: %s", strerror(errno));
        error_print(err.message);
        status = EXIT_FAILED;
    }
    string_list_free(&invocation.plan.packages);
    session_free(&session);
    return status;
}
