#include <errno.h>
#include <locale.h>
#include <unistd.h>

#include "command/flags.h"
#include "command/help.h"
#include "ui/plain.h"
#include "ui/run.h"

static bool load(struct session *session)
{
    struct meter meter;
    struct error err;

    session->progress = plain_meter_start(&meter);

    bool ok = session_open(session, &err);

    session->progress = (struct progress){0};
    plain_meter_stop(&meter);
    if (!ok)
        error_print(err.message);
    return ok;
}

static void print_warnings(const struct session *session)
{
    array_each (warning, &session->profile->warnings)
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

static int interact(const struct invocation *invocation)
{
    struct session *session = invocation->session;
    const char *term = getenv("TERM");
    FILE *keys = reads_standard_input(&session->sources) ? fopen("/dev/tty", "re") : stdin;
    int status;

    if (!keys) {
        error_print("no terminal for commands: give a report such as -top or, over ssh, use ssh -t");
        return EXIT_USAGE;
    }
    if (isatty(fileno(keys)) && isatty(STDOUT_FILENO) && !invocation->repl &&
        !(term && text_equal(term, "dumb"))) {
        status = ui_run(session, keys);
    } else {
        print_warnings(session);
        status = isatty(fileno(keys)) ? plain_prompt(session, keys) : plain_script(session, keys);
    }
    if (keys != stdin)
        fclose(keys);
    return status;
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
    /* At a prompt, the profile is described once at the start. */
    if (!invocation->report && !invocation->compact_labels_given)
        session->settings.compact_labels = true;
    if (!load(session))
        return EXIT_FAILED;
    if (invocation->notice)
        array_push(&session->profile->warnings, xstrdup(invocation->notice));
    if (!invocation->report && session->profile->inputs.count == 2 &&
        !result_has_base(session->profile, &session->settings.query))
        array_push(&session->profile->warnings,
                   xstrdup("two profiles are merged; \"compare\" sets them against each other"));
    if (!invocation->report)
        return interact(invocation);
    print_warnings(session);
    return plain_report(session, invocation->report, invocation->argument);
}

int main(int argc, char **argv)
{
    struct session session;
    struct invocation invocation = {.session = &session, .argument = ""};
    struct error err;
    int status = EXIT_USAGE;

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
    session_free(&session);
    return status;
}
