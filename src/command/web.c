#include "command/web.h"

#include <errno.h>
#include <unistd.h>

#include "base/process.h"
#include "command/destination.h"
#include "command/run_report.h"

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);

    return value && *value ? value : fallback;
}

static bool open_browser(const char *path, struct error *err)
{
    string_list arguments = text_split(variable_or("BROWSER", ""), " \t");

    if (!arguments.count)
        array_push(&arguments, xstrdup(SYSTEM_OPENER));
    array_push(&arguments, xformat("%s%s", *path == '/' ? "" : "./", path)); /* never taken for a flag */
    array_push(&arguments, NULL);

    struct error failure;
    bool ok = process_detach((const char *const *)arguments.items, &failure) ||
              error_set(err, "%s; set BROWSER, or open %s yourself", failure.message, path);

    string_list_free(&arguments);
    return ok;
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
    bool can_show = system_has_desktop() || *variable_or("BROWSER", "");
    struct request saving = *request;
    char *reserved = NULL;
    bool ok = (*request->settings.output && !destination_is_taken(session, request)) ||
              reserve_file(can_show, &reserved, err);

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
