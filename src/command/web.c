#include "command/web.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#include "base/output.h"
#include "command/run_report.h"

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);

    return value && *value ? value : fallback;
}

/* In a session of its own, so that it outlives us and cannot reach the terminal. Returns an errno value. */
static int start_detached(char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    pid_t pid;

    sigemptyset(&none);
    if (posix_spawnattr_init(&attributes) || posix_spawnattr_setsigmask(&attributes, &none) ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID) ||
        posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0) ||
        posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO))
        memory_exhausted();

    int failure = posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments, environ);

    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static bool open_browser(const char *path, struct error *err)
{
    string_list arguments = text_split(variable_or("BROWSER", ""), " \t");

    if (!arguments.count)
        array_push(&arguments, xstrdup("xdg-open"));
    array_push(&arguments, xformat("%s%s", *path == '/' ? "" : "./", path)); /* never taken for a flag */
    array_push(&arguments, NULL);

    int failure = start_detached(arguments.items);

    if (failure)
        error_format(err, "cannot run %s: %s; set BROWSER, or open %s yourself", arguments.items[0],
                     strerror(failure), path);
    string_list_free(&arguments);
    return !failure;
}

/* Makes an empty file: a temporary one for a browser, otherwise one in the working folder. */
static bool reserve_file(bool is_temporary, char **path, struct error *err)
{
    struct output output;

    if (is_temporary) {
        *path = xformat("%s/pproftui-XXXXXX.svg", variable_or("TMPDIR", "/tmp"));

        int file = mkstemps(*path, (int)strlen(".svg"));

        return (file >= 0 && close(file) == 0) || error_set(err, "%s: %s", *path, strerror(errno));
    }
    if (!output_open_fresh(&output, "svg", err))
        return false;
    *path = xstrdup(output.path);
    return output_commit(&output, err);
}

bool run_web(struct session *session, const struct request *request, const struct console *console,
             struct error *err)
{
    bool can_show =
        *variable_or("DISPLAY", "") || *variable_or("WAYLAND_DISPLAY", "") || *variable_or("BROWSER", "");
    struct request saving = *request;
    char *reserved = NULL;
    bool ok = *request->settings.output || reserve_file(can_show, &reserved, err);

    if (reserved)
        saving.settings.output = reserved;
    if (ok && !run_report(session, &saving, console, err)) {
        if (reserved)
            unlink(reserved);
        ok = false;
    }
    if (ok && !can_show)
        console_notef(console, "there is no display; open %s in a browser", saving.settings.output);
    ok = ok && (!can_show || open_browser(saving.settings.output, err));
    free(reserved);
    return ok;
}
