/* The command that `cmdline` gives opens the same screen again, and Y copies a ticket. */
#include <unistd.h>
#include <wordexp.h>

#include "command/flags.h"
#include "driver.h"

enum { WIDTH = 110, HEIGHT = 150, ROWS_OF_PROMPT = 2 };

#define COMPARED "-diff_base=data/cpu-after.pb.gz " CPU
#define EVENTS "fixtures/strace/build.txt"

struct trip {
    const char *name, *command_line, *keys;
    const char *flag; /* that the command must have */
};

static const struct trip trips[] = {
    {"opening", CPU, "", "-view=top"},
    {"top", CPU, "top -cum ingest\n<Escape><Down*7>", "-focus=ingest"},
    {"top by lines", CPU, "lines\n<Escape><Down*3>", ".go:"},
    {"filter keys", CPU, "<Escape>i<Down>xm<Down>", "-mine"},
    {"tree", CPU, "2<Escape><Down*2>", "-view=tree"},
    {"flame", CPU, "3<Escape><Down*5>l<Down>", "-view=flame"},
    {"flame, zoomed", CPU, "3<Escape><Down>\n<Down*2>", "-within="},
    {"flame, at a lighter call", CPU, "3/mallocgc$\nnn", "-at="},
    {"calls", CPU, "peek ingest$\n", "-view=calls"},
    {"calls, off the middle", CPU, "peek ingest$\n<Escape><Down*2>", "-within="},
    {"source", CPU, "list fetch\n<Escape><Up*2>", "-at=43"},
    {"stacks", CPU, "6<Escape><Down*9>", "-at=10"},
    {"tags", CPU, "7<Escape><Down*2>", "-view=tags"},
    {"findings", COMPARED, "findings\n<Escape><Down>", "-view=findings"},
    {"no findings", "fixtures/fleet/web-1.folded", "findings\n<Escape><Down>", "-view=findings"},
    {"no locks", "fixtures/go-waits.txt", "locks\n<Escape><Down>", "-view=locks"},
    {"another type", HEAP, "top sample_index=alloc_objects\n", "-sample_index=alloc_objects"},
    {"compare", COMPARED, "<Escape><Down*4>", "-view=compare"},
    {"one graph", COMPARED, "<Escape>d<Down*3>", "-view=flamediff"},
    {"why", COMPARED, "why\n<Escape>G", "-view=why"},
    {"stats", EVENTS, "<Escape><Down*2>", "-view=stats"},
    {"events", EVENTS, "<Escape><Down>\n<Down>", "-view=events"},
    {"timeline", EVENTS, "timeline\n<Escape><Down*2>", "-view=timeline"},
    {"inputs", "fixtures/fleet", "inputs\n<Escape><Down*3>", "-view=inputs"},
    {"versus", "fixtures/fleet", "versus web-2\n", "-base_input=rest"},
    {"locks", "fixtures/hangs/ring.txt", "locks\n<Escape><Down>", "-view=locks"},
};

/* Without the prompt and the hints, which follow the focus. */
static char *screen_text(struct driver *driver)
{
    text_buffer text = {0};

    scene_say(&driver->app.scene, ROLE_TEXT, "%s", "");
    app_set_focus(&driver->app, FOCUS_VIEW);
    driver_resize(driver, WIDTH, HEIGHT);

    char *all = canvas_text(&driver->canvas);

    for (char *passing; (passing = strstr(all, " (for now)"));) /* a flag makes such a filter stay */
        memset(passing, ' ', strlen(" (for now)"));

    string_list rows = text_split(all, "\n");

    for (size_t row = 0; row + ROWS_OF_PROMPT < rows.count; row++)
        text_join(&text, "\n", rows.items[row]);
    string_list_free(&rows);
    free(all);
    return text_take(&text);
}

static char *take_command(struct driver *driver)
{
    require(app_run(&driver->app, "cmdline"));
    return xstrdup(driver->app.scene.message);
}

static struct driver *paste(const char *line)
{
    struct session *session = xcalloc(1, sizeof *session);
    struct invocation invocation = {.session = session};
    struct error err;
    wordexp_t words;

    require(wordexp(line, &words, WRDE_NOCMD) == 0);
    session_init(session);
    session->settings.compact_labels = true;
    require_ok(flags_parse(&invocation, (int)words.we_wordc - 1, words.we_wordv + 1, &err), &err);
    require_ok(session_open(session, &err), &err);
    wordfree(&words);
    return driver_start(session, WIDTH, HEIGHT, false);
}

static void reopens_the_same_screen(void **state)
{
    const struct trip *trip = *state;
    struct driver *driver = driver_start(driver_session(trip->command_line), WIDTH, HEIGHT, false);

    driver_type(driver, trip->keys);

    char *before = screen_text(driver), *line = take_command(driver);

    driver_stop(driver);
    assert_owned_contains(xstrdup(line), trip->flag);
    driver = paste(line);
    assert_null(driver->app.scene.message);
    assert_owned_equal(screen_text(driver), before);
    assert_owned_equal(take_command(driver), line);
    driver_stop(driver);
    free(line);
    free(before);
}

static char *clipboard;

static void copy(const char *text)
{
    free(clipboard);
    clipboard = xstrdup(text);
}

static char *copy_ticket(struct driver *driver)
{
    char *text;

    driver->app.host.copy = copy;
    app_set_focus(&driver->app, FOCUS_VIEW);
    driver_type(driver, "Y");
    require(clipboard);
    text = clipboard;
    clipboard = NULL;
    return text;
}

static void a_ticket_is_about_the_selection(void **unused)
{
    struct driver *driver = driver_start(driver_session(COMPARED), WIDTH, HEIGHT, false);

    driver_type(driver, "peek redact\n");
    assert_owned_contains(copy_ticket(driver), "## `main.redact`: ");
    driver_type(driver, ":report\n"); /* Log opens, and the selection holds */
    assert_owned_contains(copy_ticket(driver), " -view=calls -select=main.redact ");
    driver_type(driver, ":findings\n");
    assert_owned_contains(copy_ticket(driver), "- Finding: ");
    assert_int_equal(driver->session->undo.count, 0);
    driver_stop(driver);
}

static void a_selection_may_be_part_of_a_name(void **unused)
{
    struct driver *driver = paste("pproftui -view=source -select=redact " CPU);

    assert_string_equal(driver->app.scene.selected_function, "main.redact");
    driver_stop(driver);
    driver = paste("pproftui -select=redcat " CPU);
    assert_owned_contains(xstrdup(driver->app.scene.message), "did you mean main.redact?");
    driver_stop(driver);
}

static void put_file(const char *text)
{
    FILE *file = fopen("live.folded", "we");

    require(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void a_watch_is_handed_over_as_it_was(void **unused)
{
    put_file("main;first 10\n");

    struct driver *driver = driver_start(driver_session("-watch=1ms live.folded"), WIDTH, HEIGHT, false);

    app_poll_watch(&driver->app);
    driver_type(driver, "pin\n");
    put_file("main;second 30\n");
    while (driver->session->watch.captures < 3 && !driver->session->watch.failure)
        app_poll_watch(&driver->app);
    driver_type(driver, "pause\ncompare\n");

    char *line = take_command(driver);

    driver_stop(driver);
    unlink("live.folded");
    assert_null(strstr(line, "watch"));
    driver = paste(line);
    assert_int_equal(driver->app.scene.result->whole.of[SIDE_BASE], 10);
    assert_int_equal(driver->app.scene.result->whole.of[SIDE_NEW], 30);
    driver_stop(driver);
    free(line);
}

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(trips) + 3] = {cmocka_unit_test(a_ticket_is_about_the_selection),
                                                    cmocka_unit_test(a_selection_may_be_part_of_a_name),
                                                    cmocka_unit_test(a_watch_is_handed_over_as_it_was)};

    unsetenv("PPROF_TMPDIR");
    for (size_t i = 0; i < COUNT_OF(trips); i++)
        tests[i + 3] =
            (struct CMUnitTest){trips[i].name, reopens_the_same_screen, .initial_state = (void *)&trips[i]};
    return cmocka_run_group_tests(tests, driver_enter_scratch, driver_leave_scratch);
}
