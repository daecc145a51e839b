/* The linker's --wrap sends calls here, so that no input writes a file, loads a source or starts a program.
 */
#include <errno.h>
#include <spawn.h>

#include "command/commands.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(command_run) __real_command_run, __wrap_command_run;
__typeof__(load_is_executable) __wrap_load_is_executable;
__typeof__(posix_spawnp) __wrap_posix_spawnp;

/* Apart from reports, only these run: a new command is left out until it is known to be harmless. */
static bool is_harmless(const struct command *command)
{
    static const char *const names[] = {"quit", "undo",    "redo",  "reset",   ":",   "swap",
                                        "help", "options", "flame", "cmdline", "bind"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(command->name, names[i]))
            return true;
    return !command->run;
}

bool __wrap_command_run(struct session *session, const struct request *request, const struct console *console,
                        struct error *err)
{
    struct request without_file = *request;

    without_file.settings.output = "";
    return is_harmless(request->command) ? __real_command_run(session, &without_file, console, err)
                                         : error_set(err, "not run while fuzzing");
}

bool __wrap_load_is_executable(const char *path)
{
    return text_ends_with(path, ".exe");
}

int __wrap_posix_spawnp(pid_t *child, const char *program, const posix_spawn_file_actions_t *actions,
                        const posix_spawnattr_t *attributes, char *const arguments[],
                        char *const environment[])
{
    return ENOENT;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
