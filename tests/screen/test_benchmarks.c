/* The figures of a recording's benchmarks, on screen and in each format. */
#include <math.h>

#include "driver.h"
#include "profile/benchmarks.h"
#include "report/export/encode.h"

/* Of six benchmarks, the last doubles, and the first withholds its time. */
static void save_run(const char *prefix, int run, bool is_slower)
{
    benchmark_list list = {0};

    for (int i = 0; i < 6; i++) {
        double factor = i == 5 && is_slower ? 2 : 1;

        array_push(&list, (struct benchmark){xformat("Benchmark%c", 'A' + i),
                                             1000,
                                             {i ? 100 * factor + run + is_slower : NAN, 64 * factor, 1}});
    }

    struct builder builder = {.profile = test_profile(is_slower ? "main;work 200" : "main;work 100")};
    char *comment = benchmarks_to_comment(&list), *path = xformat("%s%d.pb.gz", prefix, run);
    FILE *out = fopen(path, "we");
    struct error err;

    require(out);
    array_push(&builder.profile->comments, builder_string(&builder, comment));
    require_ok(encode_profile(out, builder.profile, NULL, &err), &err);
    fclose(out);
    builder_discard(&builder);
    benchmarks_free(&list);
    free(comment);
    free(path);
}

static struct session *open_recording(void)
{
    for (int run = 0; run < 3; run++) {
        save_run("old", run, false);
        save_run("new", run, true);
    }
    return driver_session("-diff_base=old*.pb.gz new*.pb.gz");
}

static void the_screen_has_those_that_changed(void **unused)
{
    struct driver *driver = driver_start(open_recording(), 100, 24, false);

    assert_owned_contains(canvas_text(&driver->canvas),
                          " BenchmarkF: 101 to 202 ns/op (+100%), 64 to 128 B/op (+100%), 1 allocs/op\n"
                          " BenchmarkA: 64 B/op, 1 allocs/op\n"
                          " BenchmarkB: 101 to 102 ns/op (+1.0%, noise), 64 B/op, 1 allocs/op\n"
                          " and 3 more benchmarks");
    driver_type(driver, "swap\n");
    assert_owned_contains(canvas_text(&driver->canvas), "BenchmarkF: 202 to 101 ns/op (-50%)");
    driver_type(driver, "why >all.txt\n");
    assert_owned_contains(canvas_text(&driver->canvas), "wrote all.txt");
    driver_stop(driver);
}

static void scripts_get_numbers(void **unused)
{
    struct session *session = open_recording();
    char *json = test_output(session, "format=json\nwhy"), *csv = test_output(session, "format=csv\ncompare");

    assert_contains(json, "{\"name\": \"BenchmarkF\", \"iterations\": 1000, \"base_ns_per_op\": 101, "
                          "\"new_ns_per_op\": 202, \"ns_verdict\": \"up\", ");
    assert_contains(json, "\"base_ns_per_op\": null, \"new_ns_per_op\": null, \"ns_verdict\": \"untested\"");
    assert_contains(json, "\"allocs_verdict\": \"noise\"}\n  ],\n  \"");
    assert_null(strstr(csv, "Benchmark"));
    free(json);
    free(csv);
    test_session_free(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_screen_has_those_that_changed),
                                       cmocka_unit_test(scripts_get_numbers)};

    return cmocka_run_group_tests(tests, driver_enter_scratch, driver_leave_scratch);
}
