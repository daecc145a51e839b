#include "driver.h"

#include <ftw.h>
#include <locale.h>
#include <time.h>
#include <unistd.h>

#include "command/flags.h"

static char *source_tree, *scratch;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    return remove(path);
}

/* Links are not followed: one leads into the source tree. */
static int remove_tree(const char *path)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void point_into_scratch(const char *variable, const char *folder)
{
    char *path = xformat("%s/%s", scratch, folder);

    setenv(variable, path, 1);
    free(path);
}

int driver_enter_scratch(void **unused)
{
    static const char *const search_paths[] = {"PATH", "GOROOT", "GOPATH", "GOMODCACHE", "CARGO_HOME"};
    const char *top = getenv("srcdir"), *temporary = getenv("TMPDIR");

    source_tree = realpath(top ? top : ".", NULL);
    scratch = xformat("%s/pproftui-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    require(source_tree && mkdtemp(scratch) && chdir(scratch) == 0);

    char *data = xformat("%s/data", source_tree);

    require(symlink(data, "data") == 0);
    free(data);
    require(symlink("data/../tests/fixtures", "fixtures") == 0);
    point_into_scratch("HOME", "home");
    point_into_scratch("XDG_CONFIG_HOME", "config");
    point_into_scratch("XDG_CACHE_HOME", "cache");
    point_into_scratch("XDG_STATE_HOME", "state");
    for (size_t i = 0; i < COUNT_OF(search_paths); i++)
        point_into_scratch(search_paths[i], "nothing");
    setenv("INPUTRC", "/dev/null", 1);
    setenv("TZ", "UTC", 1);
    tzset();
    return 0;
}

int driver_leave_scratch(void **unused)
{
    require(chdir(source_tree) == 0 && remove_tree(scratch) == 0);
    free(scratch);
    free(source_tree);
    return 0;
}

const char *driver_source_tree(void)
{
    return source_tree;
}

struct session *driver_session(const char *command_line)
{
    string_list words = text_split(command_line, " ");
    struct session *session = xcalloc(1, sizeof *session);
    struct invocation invocation = {.session = session};
    struct error err;

    session_init(session);
    session->settings.compact_labels = true;
    require_ok(flags_parse(&invocation, (int)words.count, words.items, &err), &err);
    require_ok(session_open(session, &err), &err);
    string_list_free(&words);
    return session;
}

struct driver *driver_start(struct session *session, int width, int height, bool ascii)
{
    struct driver *driver = xcalloc(1, sizeof *driver);

    setenv("LC_ALL", ascii ? "C" : SYSTEM_UTF8_LOCALE, 1); /* readline goes by the environment */
    require(setlocale(LC_CTYPE, ""));
    driver->session = session;
    driver->canvas.ascii = ascii;
    app_init(&driver->app, session, (struct host){0});
    driver_resize(driver, width, height);
    return driver;
}

void driver_stop(struct driver *driver)
{
    app_free(&driver->app);
    canvas_free(&driver->canvas);
    test_session_free(driver->session);
    free(driver);
    remove_tree("state");
}

void driver_resize(struct driver *driver, int width, int height)
{
    canvas_resize(&driver->canvas, width, height);
    app_draw(&driver->app, &driver->canvas);
    while (app_catch_up(&driver->app)) {
        canvas_resize(&driver->canvas, width, height);
        app_draw(&driver->app, &driver->canvas);
    }
}

void driver_press(struct driver *driver, struct key key)
{
    app_key(&driver->app, key);
    driver_resize(driver, driver->canvas.width, driver->canvas.height);
}

static void press_named(struct driver *driver, char *name)
{
    char *star = strchr(name, '*');
    long count = star ? strtol(star + 1, NULL, 10) : 1;
    struct key key = {.code = KEY_CODE_CLICK};

    if (star)
        *star = '\0';
    if (text_starts_with(name, "Click ")) {
        key.x = (int)strtol(name + strlen("Click "), &name, 10);
        require(*name == ',');
        key.y = (int)strtol(name + 1, NULL, 10);
    } else {
        key.code = key_parse(name);
        require(key.code >= 0);
    }
    while (count-- > 0)
        driver_press(driver, key);
}

void driver_type(struct driver *driver, const char *keys)
{
    for (const char *at = keys; *at; at++) {
        const char *end = *at == '<' ? strchr(at, '>') : NULL;

        if (end) {
            char *name = xstrndup(at + 1, (size_t)(end - at - 1));

            press_named(driver, name);
            free(name);
            at = end;
        } else {
            driver_press(driver, (struct key){.code = *at == '\n' ? KEY_CODE_ENTER : (unsigned char)*at});
        }
    }
}
