/* What needs no server. tests/cli/http.sh has the rest. */
#include "support.h"

static void urls_are_told_from_files(void **state)
{
    static const char *const urls[] = {"http://a", "HTTPS://a/b",  "https+insecure://a", "a:6060",
                                       ":6060/x",  "[::1]:80?a=b", "me:word@a:1/x"};
    static const char *const files[] = {"",         "-",           "cpu.pb.gz", "a:b",
                                        "dir/a:80", "12:30.pb.gz", "ftp://a",   "[:"};

    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_true(fetch_is_url(urls[i]));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_false(fetch_is_url(files[i]));
}

static void credentials_are_taken_out(void **state)
{
    static const char *const cases[][2] = {
        {"https://me:p@ss@a/b?debug=1&access_token=x", "https://a/b?debug=1"},
        {"open  me:x/y@a:80/b\thttp://t@c ", "open  a:80/b\thttp://c "},
        {"diff_base+='a:1/b?X-Amz-Signature=x&c=d'", "diff_base+='a:1/b?c=d'"},
        {"http://a/b?Key=x: not found", "http://a/b: not found"},
        {"list a.go:12 HTTP://a/b@c?d&&e#f focus=", "list a.go:12 HTTP://a/b@c?d&&e#f focus="},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(fetch_redact(cases[i][0]), cases[i][1]);
}

static void index_offers_profiles_only(void **state)
{
    const char *url = "me:word@a:1/app/debug/pprof?token=t";
    struct fetched page = {0};
    text_buffer offered = {0};

    assert_true(fetch_is_index(url));
    assert_false(fetch_is_index("a:1/debug/pprof/heap"));
    text_add(&page.body, "<a href='conns?debug=1'><a href='heap?debug=1'><a href=\"heap\"><a href='trace'>"
                         "<a href='http://b/c'><a href='profile?debug=1'><a href=");

    choice_list choices = fetch_read_index(url, &page);

    array_each (choice, &choices)
        text_join(&offered, " ", choice->name);
    assert_owned_equal(text_take(&offered), "profile heap trace conns");
    assert_string_equal(choices.items[0].sources.items[0], "me:word@a:1/app/debug/pprof/profile?token=t");
    choices_free(&choices);
    fetched_free(&page);
}

#ifdef HAVE_CURL
static bool cancel(void *activities, const char *activity, double done)
{
    text_add(activities, activity);
    return false;
}

static void capture_counts_down_and_can_be_cancelled(void **state)
{
    string_list urls = text_split("localhost:1", " ");
    text_buffer activities = {0};
    struct fetched fetched = {0};
    struct error err;

    assert_false(fetch_all(&urls, &(struct fetch_options){.unix_socket = "missing.sock", .seconds = 9},
                           &(struct progress){cancel, &activities}, &fetched, &err));
    assert_string_equal(err.message, "cancelled");
    assert_string_equal(fetched.name, "http://localhost:1/debug/pprof/profile?seconds=9");
    assert_owned_contains(text_take(&activities), "Capturing, ");
    fetched_free(&fetched);
    string_list_free(&urls);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(urls_are_told_from_files),
        cmocka_unit_test(credentials_are_taken_out),
        cmocka_unit_test(index_offers_profiles_only),
#ifdef HAVE_CURL
        cmocka_unit_test(capture_counts_down_and_can_be_cancelled),
#endif
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
