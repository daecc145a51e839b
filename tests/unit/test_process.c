/* Other programs: what they are given, what comes back, and that none is left running. */
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/process.h"
#include "base/signals.h"
#include "base/thread.h"
#include "support.h"

#define SHELL(script) ((const char *const[]){"sh", "-c", script, NULL})
/* Only a failing test waits this long. The scripts sleep for longer. */
#define PATIENCE 60
/* Every program inherits this end of a pipe, so the other end tells when they are all gone. */
#define WITNESS 9
#define STUBBORN_FAMILY "trap '' TERM; sleep 100 & echo; echo >&9; wait"

/* Under qemu-user, posix_spawn returns before the program has its group, or has failed to start. */
static void skip_if_emulated(void)
{
    if (getenv("EMULATED"))
        skip();
}

static struct process *start(const char *script, struct process_options how)
{
    struct process *process = NULL;
    struct error err;

    require_ok(process_start_with(SHELL(script), &how, &process, &err), &err);
    return process;
}

static void await_line(struct process *process)
{
    struct error err;
    size_t got;

    for (char byte = 0; byte != '\n';) {
        require_ok(process_read(process, &byte, 1, &got, NULL, &err), &err);
        require(got == 1);
    }
}

/* A new string: the rest of the output, and then any error. */
static char *read_rest(struct process *process)
{
    text_buffer output = {0};
    struct error err;

    if (!process_read_all(process, &output, NULL, &err))
        text_add(&output, err.message);
    return text_take(&output);
}

static char *finish(struct process *process)
{
    char *rest = read_rest(process);

    process_free(process);
    return rest;
}

static int open_witness(void)
{
    int ends[2];

    require(child_pipe(ends) == 0 && ends[1] < WITNESS && dup2(ends[1], WITNESS) == WITNESS);
    close(ends[1]);
    return ends[0];
}

/* False once nothing holds the other end. */
static bool hear(int witness, char *byte)
{
    require(poll(&(struct pollfd){.fd = witness, .events = POLLIN}, 1, PATIENCE * 1000) == 1);
    return read(witness, byte, 1) == 1;
}

/* A new string: what the programs wrote to the witness. */
static char *await_all_gone(int witness)
{
    text_buffer heard = {0};

    close(WITNESS);
    for (char byte; hear(witness, &byte);)
        text_append(&heard, &byte, 1);
    close(witness);
    return text_take(&heard);
}

static void changes_the_environment(void **state)
{
    const char *const changes[] = {"CHANGED=first", "CHANGED=a=b", "ADDED=", "GONE", NULL};

    setenv("CHANGED", "old", 1);
    setenv("GONE", "old", 1);
    setenv("GONE_NOT", "kept", 1);
    assert_owned_equal(finish(start("echo $CHANGED ${ADDED+set} ${GONE-unset} $GONE_NOT",
                                    (struct process_options){.environment = changes})),
                       "a=b set unset kept\n");
    assert_string_equal(getenv("CHANGED"), "old");
}

static void works_in_a_folder_and_gets_no_input(void **state)
{
    assert_owned_equal(finish(start("cat; pwd -P", (struct process_options){.folder = "/dev"})), "/dev\n");
}

static void tells_a_missing_folder_from_a_missing_program(void **state)
{
    struct process *process;
    struct error err;

    assert_false(
        process_start_with(SHELL(":"), &(struct process_options){.folder = "absent"}, &process, &err));
    assert_string_equal(err.message, "cannot run sh in absent: No such file or directory");
    skip_if_emulated();
    assert_false(process_start((const char *[]){"./absent", NULL}, &process, &err));
    assert_string_equal(err.message, "./absent is not installed");
}

static void leads_a_group_unless_asked_to_share_ours(void **state)
{
    const char *script = "kill -s 0 -- -$$ 2>/dev/null && echo leader || echo member";

    assert_owned_equal(finish(start(script, (struct process_options){0})), "leader\n");
    assert_owned_equal(finish(start(script, (struct process_options){.in_our_group = true})), "member\n");
}

static void keeps_standard_error_whatever_the_status(void **state)
{
    struct process *failed =
        start("echo out; printf '\\none\\ntwo\\n' >&2; exit 3", (struct process_options){0});
    struct process *warned = start("echo careful >&2", (struct process_options){0});

    assert_owned_equal(read_rest(failed), "out\nsh exited with status 3: one");
    assert_string_equal(process_errors(failed), "\none\ntwo\n");
    assert_int_equal(process_exit_status(failed), 3);
    assert_owned_equal(read_rest(warned), "");
    assert_string_equal(process_errors(warned), "careful\n");
    assert_int_equal(process_exit_status(warned), 0);
    process_free(failed);
    process_free(warned);
}

static void sees_a_failure_though_we_inherited_an_ignored_sigchld(void **state)
{
    require(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
    assert_owned_equal(finish(start("exit 3", (struct process_options){0})), "sh exited with status 3");
}

static void bounds_standard_error(void **state)
{
    struct process *process = start("seq 200000 >&2; echo done", (struct process_options){0});

    assert_owned_equal(read_rest(process), "done\n");
    assert_true(text_starts_with(process_errors(process), "1\n2\n"));
    assert_string_equal(process_errors(process) + PROCESS_ERRORS_LIMIT, "\n(the rest is left out)\n");
    process_free(process);
}

static void a_timeout_stops_a_silent_or_a_talkative_program(void **state)
{
    const char *const scripts[] = {"sleep 100 & wait", "yes >&2", "exec >&- 2>&-; sleep 100"};

    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        int witness = open_witness();

        assert_owned_equal(finish(start(scripts[i], (struct process_options){.timeout = 0.05})),
                           "sh did not finish within 0.05s");
        assert_owned_equal(await_all_gone(witness), "");
    }
}

static void a_stop_sends_the_chosen_signal_and_reads_on(void **state)
{
    /* A background job of a shell starts like this. */
    require(signal(SIGINT, SIG_IGN) != SIG_ERR);

    struct process *process = start("trap 'echo saved; exit 0' INT; echo; while kill -s 0 $PPID; do :; done",
                                    (struct process_options){.stop_signal = SIGINT, .grace = PATIENCE});

    require(signal(SIGINT, SIG_DFL) != SIG_ERR);
    await_line(process);
    process_stop(process);
    assert_owned_equal(finish(process), "saved\n");
}

static void a_grandchild_has_the_grace_too(void **state)
{
    int witness = open_witness();
    /* Its last words are more than a pipe holds. */
    struct process *process = start(
        "(trap 'seq 100000 && echo saved >&9; exit' TERM; echo; while kill -s 0 $PPID; do :; done) & wait",
        (struct process_options){.grace = PATIENCE});

    await_line(process);
    process_free(process);
    assert_owned_equal(await_all_gone(witness), "saved\n");
}

static void the_group_is_killed_after_the_grace(void **state)
{
    int witness = open_witness();
    struct process *process = start(STUBBORN_FAMILY, (struct process_options){.grace = 0.05});

    await_line(process);
    process_stop(process);
    assert_owned_equal(finish(process), "sh was ended by signal 9");
    assert_owned_equal(await_all_gone(witness), "\n");
}

static void what_a_program_leaves_running_ends_with_it(void **state)
{
    int witness = open_witness();

    assert_owned_equal(finish(start("sleep 100 >/dev/null 2>&1 & echo done", (struct process_options){0})),
                       "done\n");
    assert_owned_equal(await_all_gone(witness), "");
}

static bool refuse(void *context, const char *activity, double done)
{
    return false;
}

static void progress_cancels(void **state)
{
    int witness = open_witness();
    struct process *process = start("sleep 100 & echo; wait", (struct process_options){0});
    text_buffer output = {0};
    struct error err;

    await_line(process);
    assert_false(process_read_all(process, &output, &(struct progress){refuse, NULL}, &err));
    assert_int_equal(err.kind, ERROR_CANCELLED);
    process_free(process);
    assert_owned_equal(await_all_gone(witness), "");
}

static void *keep_starting(void *context)
{
    for (int i = 0; i < 20; i++)
        start(STUBBORN_FAMILY, (struct process_options){0});
    return NULL;
}

/* In a copy of this program, which ends while a thread is starting programs. Signal 0 is a lack of memory. */
static _Noreturn void end_suddenly(int number)
{
    pthread_t thread;

    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL); /* cmocka takes some */
    await_line(start("trap 'echo saved >&9; exit' TERM; echo; while kill -s 0 $PPID; do :; done",
                     (struct process_options){.grace = PATIENCE}));
    /* The terminal comes and goes meanwhile, as it does for an editor. */
    signals_guard_terminal(-1, &(struct termios){0}, "");
    signals_release_terminal();
    if (!thread_start(&thread, keep_starting, NULL))
        _exit(2);
    await_line(start(STUBBORN_FAMILY, (struct process_options){0}));
    if (number)
        kill(getpid(), number);
    memory_exhausted();
}

static void nothing_survives_a_sudden_end(void **state)
{
    const int endings[] = {SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGSEGV, SIGABRT, 0};

    skip_if_emulated();
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        int witness = open_witness(), status;
        pid_t copy = fork();

        if (copy == 0)
            end_suddenly(endings[i]);
        assert_owned_contains(await_all_gone(witness), "saved\n");
        require(waitpid(copy, &status, 0) == copy);
        assert_int_equal(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                         endings[i] ? endings[i] : 1);
        assert_int_equal(WIFSIGNALED(status), endings[i] != 0);
    }
}

static void a_detached_program_outlives_us(void **state)
{
    int witness = open_witness(), status;
    pid_t copy = fork();
    struct error err;

    if (copy == 0) {
        char script[100];

        snprintf(script, sizeof script, "while kill -s 0 %d; do :; done; echo alive >&9", getpid());
        if (process_detach(SHELL(script), &err))
            kill(getpid(), SIGTERM);
        _exit(2);
    }
    require(waitpid(copy, &status, 0) == copy);
    assert_true(WIFSIGNALED(status));
    assert_owned_equal(await_all_gone(witness), "alive\n");
}

static void a_program_on_the_terminal_reads_the_given_input(void **state)
{
    int keys[2];
    struct error err;

    require(child_pipe(keys) == 0 && write(keys[1], "y\nn\n", 4) == 4);
    assert_true(process_run_on_terminal(SHELL("read key; test $key = y"), keys[0], &err));
    assert_false(process_run_on_terminal(SHELL("read key; test $key = y"), keys[0], &err));
    assert_string_equal(err.message, "sh failed");
    close(keys[0]);
    close(keys[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_the_environment),
        cmocka_unit_test(works_in_a_folder_and_gets_no_input),
        cmocka_unit_test(tells_a_missing_folder_from_a_missing_program),
        cmocka_unit_test(leads_a_group_unless_asked_to_share_ours),
        cmocka_unit_test(keeps_standard_error_whatever_the_status),
        cmocka_unit_test(sees_a_failure_though_we_inherited_an_ignored_sigchld),
        cmocka_unit_test(bounds_standard_error),
        cmocka_unit_test(a_timeout_stops_a_silent_or_a_talkative_program),
        cmocka_unit_test(a_stop_sends_the_chosen_signal_and_reads_on),
        cmocka_unit_test(a_grandchild_has_the_grace_too),
        cmocka_unit_test(the_group_is_killed_after_the_grace),
        cmocka_unit_test(what_a_program_leaves_running_ends_with_it),
        cmocka_unit_test(progress_cancels),
        cmocka_unit_test(nothing_survives_a_sudden_end),
        cmocka_unit_test(a_detached_program_outlives_us),
        cmocka_unit_test(a_program_on_the_terminal_reads_the_given_input),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
