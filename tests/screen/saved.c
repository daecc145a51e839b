#include "saved.h"

static void save(const char *path, const char *text)
{
    FILE *out = fopen(path, "we");

    require(out);
    fputs(text, out);
    require(fclose(out) == 0);
}

/* Empty if the file is missing, so that the failure shows the new screen. */
static char *load(const char *path)
{
    FILE *in = fopen(path, "re");
    text_buffer text = {0};
    char chunk[BUFSIZ];

    for (size_t got; in && (got = fread(chunk, 1, sizeof chunk, in));)
        text_append(&text, chunk, got);
    if (in)
        fclose(in);
    return text_take(&text);
}

static void matches_saved_screen(void **state)
{
    const struct screen *screen = *state;
    struct session *session = screen->simulate       ? test_session_on(screen->simulate())
                              : screen->command_line ? driver_session(screen->command_line)
                                                     : test_session(screen->made_up);
    struct driver *driver = driver_start(session, screen->width, screen->height, screen->ascii);

    driver_type(driver, screen->keys);

    char *actual = canvas_text(&driver->canvas);
    char *path = xformat("%s/tests/screen/saved/%s.txt", driver_source_tree(), screen->name);
    const char *update = getenv("UPDATE_SCREENS");

    driver_stop(driver);
    if (update && text_equal(update, "1"))
        save(path, actual);

    char *saved = load(path);

    free(path);
    assert_owned_equal(actual, saved);
    free(saved);
}

int saved_check(const struct screen *screens, size_t count)
{
    struct CMUnitTest *tests = xcalloc(count, sizeof *tests);

    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){
            .name = screens[i].name, .test_func = matches_saved_screen, .initial_state = (void *)&screens[i]};

    int failed = _cmocka_run_group_tests("screens", tests, count, driver_enter_scratch, driver_leave_scratch);

    free(tests);
    return failed;
}
