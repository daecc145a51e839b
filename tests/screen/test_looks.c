/* How numbers, names, flame blocks and a comparison look. */
#include "driver.h"
#include "symbol/names.h"
#include "ui/terminal/theme.h"
#include "ui/widgets/numbers.h"

#define CPU_PAIR "-diff_base=data/cpu-before.pb.gz data/cpu-after.pb.gz"

/* The row of the screen with the text in it, or -1. */
static int row_with(const struct driver *driver, const char *text)
{
    char *screen = canvas_text(&driver->canvas);
    const char *found = strstr(screen, text);
    int row = found ? 0 : -1;

    for (const char *at = screen; found && at < found; at++)
        row += *at == '\n';
    free(screen);
    return row;
}

#define assert_shows(driver, text) assert_true(row_with(driver, text) >= 0)
#define assert_lacks(driver, text) assert_int_equal(row_with(driver, text), -1)

static struct driver *start(struct session *session, int width, const char *keys)
{
    struct driver *driver = driver_start(session, width, 24, false);

    driver_type(driver, keys);
    return driver;
}

static void values_share_unit_and_decimals(void **unused)
{
    struct value_format cpu = {"nanoseconds", "s", 1, 14300000000, .grain = 1e7, .period = 1e7};
    struct value_format heap = {"bytes", "minimum", 1, 94 << 20, .grain = 1, .period = 512 << 10};
    struct value_format count = {"count", "minimum", 1, INT64_MAX, .grain = 1};

    assert_string_equal(numbers_value(&cpu, 4e9).text, "4.00s");
    assert_string_equal(numbers_value(&cpu, 14.3e9).text, "14.30s");
    assert_string_equal(numbers_value(&cpu, 0).text, "0");
    assert_string_equal(numbers_value(&cpu, 1).text, "<0.01s");
    assert_string_equal(numbers_delta(&cpu, 5e6).text, "+<0.01s");
    assert_string_equal(numbers_delta(&cpu, -2e7).text, "-0.02s");
    assert_string_equal(numbers_value(&heap, 600 << 10).text, "0.6MB");
    assert_string_equal(numbers_value(&count, 9007199254740993.0L).text, "9007199254740993");
    cpu.to = "ms";
    assert_string_equal(numbers_value(&cpu, 4e9).text, "4000ms");
    cpu.to = "auto";
    assert_string_equal(numbers_value(&cpu, 2e7).text, "20ms");
}

static void shares_have_the_digits_that_samples_support(void **unused)
{
    struct value_format many = {.total = 100000, .grain = 1}, few = {.total = 300, .grain = 10};

    assert_string_equal(numbers_share(&many, 51870, 100000).text, "51.9%");
    assert_string_equal(numbers_share(&many, 25, 100000).text, "<0.1%");
    assert_string_equal(numbers_share(&many, 0, 100000).text, "0%");
    assert_string_equal(numbers_share(&few, 100, 300).text, "33%");
}

static void latencies_share_a_unit(void **unused)
{
    struct number_span span = {0};

    numbers_widen(&span, 3e9);
    numbers_widen(&span, 0);
    numbers_widen(&span, 12e3);
    assert_string_equal(numbers_in_span(span, 3e9, "ns", "auto").text, "3000.0ms");
    assert_string_equal(numbers_in_span(span, 7e6, "ns", "auto").text, "7.0ms");
    assert_string_equal(numbers_in_span(span, 12e3, "ns", "auto").text, "<0.1ms");
}

static void decimals_follow_the_samples(void **unused)
{
    struct driver *driver = start(test_session("@types cpu/milliseconds\na 4000\nb 1500"), 80, "");

    assert_shows(driver, " 4.0s ");
    assert_shows(driver, " 1.5s ");
    driver_stop(driver);
}

static void names_lose_only_what_qualifies_them(void **unused)
{
    static const char *const cases[][2] = {
        {"net/http.(*conn).serve", "http.(*conn).serve"},
        {"main.Type.Method", "main.Type.Method"},
        {"java/util/HashMap.get", "HashMap.get"},
        {"java.util.HashMap.get", "HashMap.get"},
        {"alloc::vec::Vec<T>::push", "Vec<T>::push"},
        {"System.Text!Encoding.GetBytes", "Encoding.GetBytes"},
        {"App\\Http\\Kernel::handle", "Kernel::handle"},
        {"load (app/models.py:12)", "load (models.py:12)"},
        {"GET /api/users", "GET /api/users"},
        {"/static/app.js", "/static/app.js"},
        {"kworker/0:1", "kworker/0:1"},
        {"", ""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(name_unqualified(cases[i][0]), cases[i][1]);
}

static void a_package_has_one_spelling(void **unused)
{
    struct driver *driver =
        start(test_session("net/http.Get 5\nnet/http.(*persistConn).readLoopPeekFailLocked 4\n"
                           "math/rand.Read 3\ncrypto/rand.Read 2"),
              80, "<Escape>G");

    assert_shows(driver, " http.Get");
    assert_lacks(driver, "net/http");
    assert_shows(driver, " rand.Read\n");
    assert_shows(driver, " rand.Read ·crypto\n");
    driver_type(driver, "w");
    assert_shows(driver, "net/http.Get");
    driver_stop(driver);
}

static void flame_gives_up_the_number_before_the_receiver(void **unused)
{
    struct driver *driver = start(
        test_session("a/server.(*quotaKVServer).Put;a/mvcc.(*metricsTransactionWriter).Put 25\nother 75"), 80,
        "3");

    assert_shows(driver, "▏quotaKVServer.Put\n");
    assert_shows(driver, "▏metricsTransact…Put\n");
    driver_stop(driver);
}

static void narrow_wrappers_of_one_method_show_their_types(void **unused)
{
    struct driver *driver =
        start(test_session("a.(*quota).Put;a.(*store).Put;a.(*txn).Put;a.(*txn).Get 6\nother 74"), 80, "3");

    assert_int_equal(row_with(driver, "▏stor"), row_with(driver, "▏Put") + 1);
    assert_int_equal(row_with(driver, "▏txn\n"), row_with(driver, "▏Put") + 2);
    assert_shows(driver, "▏Get");
    driver_stop(driver);
}

static void relative_changes_are_whole_percents(void **unused)
{
    struct driver *driver =
        start(test_session_on(test_merged("a 1500\nb 1042\nc 997", NULL, "a 1000\nb 1000\nc 1000")), 80,
              "scale=raw\n");

    assert_shows(driver, " +50% ");
    assert_shows(driver, " +4% ");
    assert_shows(driver, " -<1% ");
    driver_stop(driver);
}

static void own_code_has_colours_of_its_own(void **unused)
{
    static const enum theme themes[] = {THEME_AUTO, THEME_DARK, THEME_LIGHT};
    struct driver *driver = start(driver_session(CPU), 80, "3");
    const struct cell *cells = driver->canvas.cells;

    assert_in_range(cells[row_with(driver, "▏main.main") * 80 + 1].role, ROLE_BLOCK_OWN,
                    ROLE_BLOCK_LIBRARY - 1);
    assert_in_range(cells[row_with(driver, "▏runtime.main") * 80 + 1].role, ROLE_BLOCK_LIBRARY,
                    ROLE_COUNT - 1);
    driver_stop(driver);
    for (size_t i = 0; i < 2 * COUNT_OF(themes); i++)
        for (enum role own = ROLE_BLOCK_OWN; own < ROLE_BLOCK_LIBRARY; own++)
            for (enum role library = ROLE_BLOCK_LIBRARY; library < ROLE_COUNT; library++)
                assert_int_not_equal(theme_style(themes[i / 2], i % 2 ? 8 : 256, own).background,
                                     theme_style(themes[i / 2], i % 2 ? 8 : 256, library).background);
}

static void ascii_marks_stand_in_only_for_colour(void **unused)
{
    struct driver *driver =
        driver_start(test_session("main.a_rather_long_name_for_its_block@main.go:1 20\nmain.b@main.go:2 15\n"
                                  "runtime.c@runtime/c.go:1 65"),
                     80, 24, true);

    driver_type(driver, "3");
    assert_shows(driver, "|runtime.c");
    assert_shows(driver, "|a_rather_long_~|");
    driver->canvas.colours = 256;
    driver_resize(driver, 80, 24);
    assert_lacks(driver, "|runtime.c");
    assert_shows(driver, " a_rather_long_n|main.b"); /* of one package, and so of one colour */
    driver_type(driver, "theme=mono\n");
    assert_shows(driver, "|runtime.c");
    driver_stop(driver);
}

static void compare_folds_wrappers_under_the_cause(void **unused)
{
    struct driver *driver = start(driver_session(CPU_PAIR), 80, "<Escape>");

    assert_int_equal(row_with(driver, "[1 Compare]"), 2);
    assert_shows(driver, "too few runs");
    assert_int_equal(row_with(driver, "▸main.redact +3"), row_with(driver, "›"));
    assert_lacks(driver, ".replaceAll");
    driver_type(driver, "<Right><Down>");
    assert_int_equal(row_with(driver, "├ regexp.(*Regexp).ReplaceAll"), row_with(driver, "›"));
    driver_type(driver, "<Left>");
    assert_int_equal(row_with(driver, "▸main.redact +3"), row_with(driver, "›"));
    driver_type(driver, "/indexer..alert\n");
    assert_int_equal(row_with(driver, " main.(*indexer).alert\n"), row_with(driver, "›"));
    driver_type(driver, "g*");
    assert_lacks(driver, "▸");
    driver_stop(driver);
}

static void equal_changes_elsewhere_stay_apart(void **unused)
{
    struct driver *driver =
        start(test_session_on(test_merged("root;a;inner 900\nroot;b 900\nroot;rest 5000", "root;rest 0",
                                          "root;a;inner 100\nroot;b 100\nroot;rest 5000")),
              80, "scale=raw\n");

    assert_shows(driver, " +1\n");
    assert_shows(driver, "  b\n");
    driver_stop(driver);
}

static void hints_work_where_the_focus_is(void **unused)
{
    struct driver *driver = start(driver_session(CPU_PAIR), 80, "");

    assert_shows(driver, "type \"why\"");
    driver_type(driver, "<Escape>");
    assert_shows(driver, "W says why");
    driver_type(driver, "W");
    assert_shows(driver, "more runs are needed");
    assert_shows(driver, "rows scaled: robust");
    driver_stop(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_share_unit_and_decimals),
        cmocka_unit_test(shares_have_the_digits_that_samples_support),
        cmocka_unit_test(latencies_share_a_unit),
        cmocka_unit_test(decimals_follow_the_samples),
        cmocka_unit_test(names_lose_only_what_qualifies_them),
        cmocka_unit_test(a_package_has_one_spelling),
        cmocka_unit_test(flame_gives_up_the_number_before_the_receiver),
        cmocka_unit_test(narrow_wrappers_of_one_method_show_their_types),
        cmocka_unit_test(relative_changes_are_whole_percents),
        cmocka_unit_test(own_code_has_colours_of_its_own),
        cmocka_unit_test(ascii_marks_stand_in_only_for_colour),
        cmocka_unit_test(compare_folds_wrappers_under_the_cause),
        cmocka_unit_test(equal_changes_elsewhere_stay_apart),
        cmocka_unit_test(hints_work_where_the_focus_is),
    };

    return cmocka_run_group_tests(tests, driver_enter_scratch, driver_leave_scratch);
}
