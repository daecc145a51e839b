/* What Tree, the side pane, Source and the parts of <not my code> show first. */
#include <sys/stat.h>

#include "driver.h"

static const char service[] = "net/http.(*conn).serve;main.handle;runtime.gcAssistAlloc 1\n"
                              "runtime.gcBgMarkWorker;runtime.scanobject 20\n"
                              "runtime.mcall;runtime.schedule 9\n"
                              "net/http.(*conn).serve;net/http.readRequest 6\n"
                              "- 4";

static char *screen_of(struct session *session, int width, int height, const char *keys)
{
    struct driver *driver = driver_start(session, width, height, false);

    driver_type(driver, keys);

    char *text = canvas_text(&driver->canvas);

    driver_stop(driver);
    return text;
}

/* Takes the screen. The texts end with NULL, and one that starts with ! must be absent. */
static void expect(char *screen, const char *const *texts)
{
    for (; *texts; texts++)
        if ((strstr(screen, *texts + (**texts == '!')) != NULL) == (**texts == '!'))
            fail_msg("expected %s in\n%s", *texts, screen);
    free(screen);
}

#define EXPECT(screen, ...) expect(screen, (const char *const[]){__VA_ARGS__, NULL})

static struct session *deep_and_wide(const char *trunk)
{
    text_buffer text = {0};

    text_addf(&text, "%s", trunk);
    for (int i = 0; i < 40; i++)
        text_addf(&text, "deep%d;", i);
    text_addf(&text, "end 500\n%ssecond;below 300\n", trunk);
    for (int i = 0; i < 50; i++)
        text_addf(&text, "%stiny%02d 4\n", trunk, i);

    struct session *session = test_session(text_of(&text));

    array_free(&text);
    return session;
}

static void tree_fills_the_screen_and_no_more(void **state)
{
    EXPECT(screen_of(deep_and_wide(""), 80, 24, "2"), "deep15", "second", "20.0%", "50 more", "!tiny",
           "!below");
    EXPECT(screen_of(deep_and_wide(""), 80, 56, "2"), "end", "below", "tiny05", "44 more");
}

static void a_long_trunk_scrolls_off(void **state)
{
    EXPECT(screen_of(deep_and_wide("a;b;c;d;e;f;g;h;i;j;k;l;m;n;o;p;q;r;s;fork;"), 80, 24, "2"), "fork",
           "deep5", "second", "50 more");
}

static void tiny_siblings_unfold_and_can_be_found(void **state)
{
    EXPECT(screen_of(deep_and_wide(""), 80, 24, "2<Down>G\nG"), "tiny49", "! more");
    EXPECT(screen_of(deep_and_wide(""), 80, 24, "1/tiny30\n2"), " tiny30 · 4", "19 more");
}

static void a_fold_made_by_hand_outlasts_a_filter(void **state)
{
    EXPECT(screen_of(deep_and_wide(""), 80, 24, "2<Down>G<Up>lghh:ignore=tiny\n"), "below", "!deep1");
}

static void not_my_code_has_parts(void **state)
{
    for (const char *view = "123"; *view; view++) {
        char keys[] = {'m', 'i', 'n', 'e', '\n', *view, '\0'};

        EXPECT(screen_of(test_session(service), 119, 24, keys), "<garbage collector>", "<scheduler>",
               "<HTTP server>", "<no stack>", "<not my code>");
    }
    EXPECT(screen_of(test_session(service), 80, 24, "mine\npeek not.my.code\n"), "→ <scheduler>");
}

static void a_part_can_be_entered_and_left(void **state)
{
    for (const char *view = "1234"; *view; view++) {
        char *keys = xformat("mine\n1/garbage\n%c<Escape>\n", *view);

        EXPECT(screen_of(test_session(service), 80, 24, keys), "runtime.scanobject", "!<scheduler>");
        free(keys);
    }
    EXPECT(screen_of(test_session(service), 80, 24, "mine\n<Down>g\nu"), "<scheduler>");
}

static void rows_add_up_to_the_total(void **state)
{
    EXPECT(screen_of(test_session("main.a 150\n- 50"), 80, 24, ""), "25%   100%", "<no stack>");
}

static void the_pane_shows_who_of_mine_calls_a_library(void **state)
{
    EXPECT(screen_of(driver_session(CPU), 160, 30, ""), "83.8% main.(*indexer).archive",
           "main.go:87  _, err := ix.archiver.Write(batch)");
    EXPECT(screen_of(test_session(service), 160, 30, ""), "with none of my code above",
           "100% runtime.gcBgMarkWorker");
    EXPECT(screen_of(test_session(service), 160, 30, "mine\n<Down>g"), "100% runtime.scanobject");
}

static void the_pane_quotes_a_calling_line_only_if_the_file_fits(void **state)
{
    FILE *out = fopen("app.go", "we");

    require(out);
    fputs("func run() {\n\tcopy(a, b)\n}\n", out);
    fclose(out);
    EXPECT(screen_of(test_session("main.run@app.go:2;runtime.memmove 9"), 160, 30, ""),
           "app.go:2  copy(a, b)");
    EXPECT(screen_of(test_session("main.run@app.go:2;runtime.memmove 9\nmain.run@app.go:70 1"), 160, 30, ""),
           "app.go:2\n");
    EXPECT(screen_of(test_session("main.run@:43;runtime.memmove 9"), 160, 30, ""), " line 43\n");
}

static void source_opens_on_own_code_unless_told_otherwise(void **state)
{
    EXPECT(screen_of(driver_session(CPU), 80, 24, "5"), "ix.archiver.Write(batch)");
    EXPECT(screen_of(driver_session(CPU), 200, 24, "<Down>jk5"), "compress/flate/deflate.go was not found",
           "Set GOROOT", "Tried: data/demo and above, GOROOT");
}

static void a_line_lists_its_calls_under_mine(void **state)
{
    EXPECT(screen_of(driver_session(CPU), 80, 24, "mine\nlist archive\n<Down>\n"),
           "└→ flate.(*Writer).Write");
    EXPECT(screen_of(driver_session(CPU), 80, 24, "mine\nlist archive\n<Down>\nj\n"), "m brings it back");
}

static char *list_with_goroot(const char *source)
{
    mkdir("go", 0700);
    mkdir("go/src", 0700);
    mkdir("go/src/sort", 0700);

    FILE *out = fopen("go/src/sort/sort.go", "we");

    require(out);
    fputs(source, out);
    fclose(out);
    setenv("GOROOT", "go", 1);

    char *screen = screen_of(test_session("sort.Sort@sort/sort.go:2;sort.order@sort/sort.go:4 1"), 200, 24,
                             "list sort.Sort\n");

    unsetenv("GOROOT");
    return screen;
}

static void source_of_another_go_is_withheld(void **state)
{
    EXPECT(list_with_goroot("func Sort() {\n\torder()\n}\nfunc order() {}\n"), "order()", "!another Go");
    EXPECT(list_with_goroot("func Sort() {\n\torder()\n}\n// moved\nfunc order() {}\n"), "!order()",
           "another Go");
}

static void digits_move_through_a_long_picker(void **state)
{
    struct picker picker = {.list.count = 12};
    const choice_list choices = {0};
    static const struct {
        char digit;
        size_t row;
    } steps[] = {{'1', 0}, {'2', 11}, {'6', 5}, {'1', 0}, {'3', 2}};

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_int_equal(picker_key(&picker, &choices, (struct key){.code = steps[i].digit}), PICKER_GOES_ON);
        assert_int_equal(picker.list.cursor, steps[i].row);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tree_fills_the_screen_and_no_more),
        cmocka_unit_test(a_long_trunk_scrolls_off),
        cmocka_unit_test(tiny_siblings_unfold_and_can_be_found),
        cmocka_unit_test(a_fold_made_by_hand_outlasts_a_filter),
        cmocka_unit_test(not_my_code_has_parts),
        cmocka_unit_test(a_part_can_be_entered_and_left),
        cmocka_unit_test(rows_add_up_to_the_total),
        cmocka_unit_test(the_pane_shows_who_of_mine_calls_a_library),
        cmocka_unit_test(the_pane_quotes_a_calling_line_only_if_the_file_fits),
        cmocka_unit_test(source_opens_on_own_code_unless_told_otherwise),
        cmocka_unit_test(a_line_lists_its_calls_under_mine),
        cmocka_unit_test(source_of_another_go_is_withheld),
        cmocka_unit_test(digits_move_through_a_long_picker),
    };

    return cmocka_run_group_tests(tests, driver_enter_scratch, driver_leave_scratch);
}
