/* The frame, the prompt and the plainer views. */
#include <unistd.h>

#include "../unit/courses.h"
#include "saved.h"

static const char wide[] = "main;日本語.関数の名前がとても長くて画面に収まらない場合@源.go:3 50 利用者=太郎\n"
                           "main;cafe\u0301.re\u0301sume\u0301;🔥.burn 30 利用者=zoe\u0308\n"
                           "main;plain 20";

static const char controls[] = "main;red\033[31m;bell\a@a\033]0.go:1 5 k\033=v\r\n"
                               "main;tab\there;bad\xff\xc3 3\n"
                               "main;csi\xc2\x9b;del\x7f 2";

static const char recursive[] = "main;walk;walk;walk;visit 6\n"
                                "main;walk;visit;walk;visit 3\n"
                                "main;walk 1";

static const char long_names[] =
    "main.main;example.com/shop/internal/storage/v1.(*Cache[go.shape.string,go.shape.int]).Lookup 5\n"
    "main.main;example.com/shop/internal/storage/v2.(*Cache[go.shape.string,go.shape.int]).Lookup 4\n"
    "main.main;com.example.shop.OrderService.place(java.lang.String,~java.util.List) 3";

static const char no_source[] = "main@/gone/app.c:4;work@/gone/app.c:12 7\n"
                                "main@/gone/app.c:4;work@/gone/app.c:19 3";

static const char requests[] =
    "@types requests/count failed/count time/nanoseconds\n@events epoch\n"
    "api;GET~/api/:version/books/:id 1 0 9000000 @1700000000000000000 id=a1 status:200\n"
    "api;GET~/api/:version/books/:id 1 1 2500000000 @1700000001000000000 id=a2 status:503\n"
    "api;login 1 0 1000000 id=a3\napi;login 1 0 2000000 id=a4\napi;login 1 0 3000000 id=a5\n"
    "api;login 1 0 4000000 id=a6\napi;login 1 0 5000000 id=a7\napi;login 1 0 6000000 id=a8\n"
    "api;login 1 0 7000000 id=a9\napi;login 1 0 500000 @1700000004000000000 id=b1";

static struct profile *spikes(void)
{
    return simulate_course((struct load_plan){20, 30, .bursts = {{4, 5, 150}, {12, 14, 200}}}, 1);
}

static struct profile *files(void)
{
    return simulate_course((struct load_plan){20, 50, .file_period = 2, .bursts = {{12, 13, 150}}}, 1);
}

static struct profile *heaps(void)
{
    return simulate_heaps(30, 1);
}

#define STRACE "fixtures/strace/build.txt"
#define CPU_PAIR "-diff_base=data/cpu-before.pb.gz data/cpu-after.pb.gz"

/* The files have no dates, so only a key opens Inputs. */
#define FLEET "fixtures/fleet"

static const struct screen screens[] = {
    {"top", CPU, 80, 24, .keys = ""},
    {"top-simultaneous-captures", CPU " " CPU, 80, 12, .keys = "1"},
    {"inputs-simultaneous-captures", CPU " " CPU, 80, 12, .keys = ""},
    {"inputs", FLEET, 80, 16, .keys = "9"},
    {"inputs-wide-ascii", FLEET, 130, 16, .keys = "<Down>Fj", .ascii = true},
    {"inputs-narrow", FLEET, 50, 12, .keys = "inputs -price\n"},
    {"inputs-one-against-the-rest", FLEET, 80, 16, .keys = "<Down>F\n"},
    {"inputs-after-undo", FLEET, 80, 12, .keys = "<Down>Fj\nu"},
    {"compare-different-lengths", "-diff_base=fixtures/strace/frames.txt " STRACE, 80, 14, .keys = "2"},
    {"compare", CPU_PAIR, 80, 24, .keys = ""},
    {"compare-by-flat-and-base", CPU_PAIR, 80, 16, .keys = "<Escape>Sss"},
    {"compare-swapped-raw", CPU_PAIR, 80, 16, .keys = "<Escape>X="},
    {"compare-tree", CPU_PAIR, 80, 24, .keys = "<Escape>2"},
    {"compare-twin-flames", CPU_PAIR, 120, 20, .keys = "3"},
    {"compare-differential-flame", CPU_PAIR, 80, 20, .keys = "<Escape>d"},
    {"compare-calls", CPU_PAIR, 80, 14, .keys = "peek main.redact\n"},
    {"compare-source", CPU_PAIR, 80, 14, .keys = "list main.redact\n"},
    {"compare-stacks", CPU_PAIR, 80, 14, .keys = "6"},
    {"compare-tags", CPU_PAIR, 80, 14, .keys = "7"},
    {"compare-why", CPU_PAIR, 80, 24, .keys = "why\n"},
    {"compare-why-heap", "data/heap-before.pb.gz data/heap-after.pb.gz", 80, 16, .keys = "why\n"},
    {"compare-base-set-at-prompt", "data/cpu-after.pb.gz", 80, 14,
     .keys = "diff_base=data/cpu-before.pb.gz\n"},
    {"compare-base-cleared", CPU_PAIR, 80, 14, .keys = "why\ndiff_base=\n"},
    {"search-in-source-opens-function", CPU, 80, 14, .keys = "5/index.distance\n"},
    {"tree-of-packages", CPU, 80, 16, .keys = "packages\n2"},
    {"tags-filtered-away", CPU, 80, 12, .keys = "7<Escape>Gf"},
#ifdef HAVE_DW
    {"instructions-without-binary", CPU, 80, 12, .keys = "<Escape>A"},
#endif
    {"top-ten-cum", CPU, 80, 24, .keys = "top 10 -cum\n"},
    {"top-more-rows", CPU, 80, 14, .keys = "top 3\n<Escape>G\n"},
    {"top-end", CPU, 80, 14, .keys = "<Down>G"},
    {"top-sort-keeps-selection", CPU, 80, 14, .keys = "<Down>jjs"},
    {"top-lines", CPU, 80, 14, .keys = "<Down>a"},
    {"top-packages", CPU, 80, 14, .keys = "<Down>aaa"},
    {"top-mine", CPU, 80, 14, .keys = "<Down>m"},
    {"top-next-sample-type", HEAP, 80, 14, .keys = "<Down>t"},
    {"top-side-pane", CPU, 140, 20, .keys = "top ingest -cum\n"},
    {"tree", CPU, 80, 24, .keys = "2"},
    {"tree-folded", CPU, 80, 14, .keys = "2<Down>gjh"},
    {"tree-inverted", CPU, 80, 14, .keys = "2<Down>I"},
    {"tree-recursion", NULL, 80, 16, "2<Down>g*", .made_up = recursive},
    {"tree-recursion-collapsed", NULL, 80, 14, "2<Down>cg*", .made_up = recursive},
    {"flame", CPU, 80, 24, .keys = "3"},
    {"flame-zoomed", CPU, 80, 16, .keys = "3<Down>gjjjjl\n"},
    {"flame-inverted", CPU, 80, 14, .keys = "3<Down>I"},
    {"calls", CPU, 80, 24, .keys = "peek mallocgc\n"},
    {"calls-next-match", CPU, 80, 16, .keys = "peek mallocgc\n<Down>]"},
    {"calls-from-top", CPU, 80, 16, .keys = "<Down>\n"},
    {"calls-and-back", CPU, 80, 12, .keys = "<Down>j\nk\n<Backspace*2>"},
    {"source", CPU, 80, 24, .keys = "list main.redact\n"},
    {"source-next-hottest", CPU, 80, 16, .keys = "list ingest$\n<Down><Tab>"},
    {"source-callees", CPU, 80, 16, .keys = "list ingest$\n<Down>\n"},
    {"source-missing", NULL, 80, 14, "list work\n", .made_up = no_source},
    {"stacks", CPU, 80, 14, .keys = "6"},
    {"stacks-unfolded", CPU, 80, 24, .keys = "traces\n<Down>\n"},
    {"tags", CPU, 80, 14, .keys = "tags\n"},
    {"tags-numeric", HEAP, 80, 14, .keys = "7"},
    {"tags-focus", CPU, 80, 14, .keys = "7<Down>jf1"},
    {"stacks-goroutines", "fixtures/go-waits.txt", 80, 12, .keys = "<Escape>\n"},
    {"stacks-line-of-recursive-frame", NULL, 80, 12, "6<Down>\n<Down><Down>",
     .made_up = "main@a.c:3;walk@a.c:20;walk@a.c:11 5\nmain@a.c:3;walk@a.c:21;walk@a.c:11 1"},
    {"tags-none", NULL, 80, 12, "7", .made_up = recursive},
    {"tags-many-values", NULL, 80, 22, "7", .made_up = requests},
    {"tags-search-opens-key", NULL, 80, 22, "7/b1\n", .made_up = requests},
    {"stats", STRACE, 80, 16, .keys = ""},
    {"stats-by-label", STRACE, 80, 14, .keys = "stats by=path -max\n"},
    {"stats-narrow", NULL, 50, 12, "<Down>ss", .made_up = requests},
    {"stats-focus-on-label", NULL, 80, 12, "<Down>aaf", .made_up = requests},
    {"stats-events", NULL, 80, 12, "<Down>\n", .made_up = requests},
    {"stats-events-and-back", NULL, 80, 12, "<Down>j\n<Backspace>", .made_up = requests},
    {"stats-with-base", "-diff_base=fixtures/go_trace/go1.25.trace.gz fixtures/go_trace/go1.26.trace.gz", 80,
     20, .keys = "sync\n"},
    {"stats-meanwhile", STRACE, 80, 14, .keys = "<Down>\nM"},
    {"strip", NULL, 80, 14, "", .simulate = spikes},
    {"strip-with-range", NULL, 80, 14, "time=10s..15s\n<Down>j", .simulate = spikes},
    {"timeline", NULL, 80, 24, "9<Down>", .simulate = spikes},
    {"timeline-wide-ascii", NULL, 160, 45, "9<Down>[", .ascii = true, .simulate = spikes},
    {"timeline-narrow", NULL, 36, 10, "9", .simulate = spikes},
    {"timeline-moved", NULL, 80, 18, "9<Down><Left*9>++", .simulate = spikes},
    {"timeline-clicked", NULL, 80, 18, "9<Click 20,7><Click 30,8>", .simulate = spikes},
    {"timeline-applied", NULL, 80, 18, "9<Down>\n", .simulate = spikes},
    {"timeline-why", NULL, 80, 18, "W", .simulate = spikes},
    {"timeline-why-and-back", NULL, 80, 18, "9<Down>[W<Backspace><Backspace>", .simulate = spikes},
    {"timeline-of-files", NULL, 80, 18, "<Down><Right>", .simulate = files},
    {"timeline-of-snapshots", NULL, 80, 16, "", .simulate = heaps},
    {"timeline-of-snapshots-applied", NULL, 80, 14, "<Down>l++\n1", .simulate = heaps},
    {"timeline-by-label", STRACE, 80, 16, .keys = "timeline by=pid\n"},
    {"stats-does-not-apply", CPU, 80, 12, .keys = "stats\n"},
    {"slowest", STRACE, 80, 12, .keys = "slowest\n"},
    {"stacks-of-events", STRACE, 80, 12, .keys = "6"},
    {"flame-of-routes", NULL, 24, 12, "3", .made_up = requests},
    {"log", CPU, 80, 24, .keys = "top 3\nfocus=redact\ntop 2\n8"},
    {"log-outline", NULL, 80, 18, "outline\n", .made_up = recursive},
    {"help", CPU, 80, 24, .keys = "?"},

    {"filters", CPU, 80, 14, .keys = "focus=regexp\nhide=runtime\n"},
    {"filter-keys", CPU, 80, 14, .keys = "<Down>ix"},
    {"filter-temporary", CPU, 80, 14, .keys = "top redact\n"},
    {"undo", CPU, 80, 12, .keys = "focus=regexp\nhide=runtime\n<Down>u"},
    {"redo", CPU, 80, 12, .keys = "focus=regexp\nhide=runtime\n<Down>uuU"},
    {"key-enters-history", CPU, 80, 12, .keys = "<Down>f:<Up>"},
    {"search", CPU, 80, 14, .keys = "/malloc"},
    {"search-next", CPU, 80, 14, .keys = "/malloc\nn"},
    {"search-fails", CPU, 80, 12, .keys = "/zebra\nn"},
    {"complete-command", CPU, 80, 14, .keys = "t<Tab>"},
    {"complete-function", CPU, 80, 14, .keys = "list mallocgc<Tab*2>"},
    {"mistyped-command", CPU, 80, 12, .keys = "tpo\n"},
    {"mouse-row", CPU, 80, 14, .keys = "<WheelDown><Click 50,6>"},
    {"mouse-tab", CPU, 80, 14, .keys = "<Click 12,1>"},
    {"empty-filter", CPU, 80, 12, .keys = "focus=zebra\n"},
    {"empty-filter-flame", CPU, 80, 12, .keys = "focus=zebra\n3"},
    {"empty-sample-type", NULL, 80, 12, "", .made_up = "@types made/count kept/count\nmain 4 0"},
    {"empty-profile", NULL, 80, 12, "", .made_up = ""},

    {"ascii-top", CPU, 80, 14, "focus=regexp\n", .ascii = true},
    {"ascii-tree", CPU, 80, 14, "2", .ascii = true},
    {"ascii-flame", CPU, 80, 14, "3", .ascii = true},
    {"ascii-wide-names", NULL, 80, 12, "", wide, .ascii = true},
    {"tiny-1x1", CPU, 1, 1, .keys = "<Down>"},
    {"tiny-top", CPU, 24, 5, .keys = "<Down>"},
    {"tiny-tree", CPU, 40, 10, .keys = "2"},
    {"tiny-flame", CPU, 24, 7, .keys = "3"},
    {"long-names", NULL, 72, 12, "", .made_up = long_names},
    {"wide-top", NULL, 80, 12, "", .made_up = wide},
    {"wide-flame", NULL, 61, 12, "3", .made_up = wide},
    {"wide-tags", NULL, 80, 12, "7", .made_up = wide},
    {"controls-top", NULL, 80, 14, "", .made_up = controls},
    {"controls-flame", NULL, 80, 12, "3", .made_up = controls},
    {"controls-tags", NULL, 80, 12, "7", .made_up = controls},
};

static void deep_stack_opens_in_every_view(void **unused)
{
    static const char *const shown[] = {"[1 Top]",    "[2 Tree]",   "[3 Flame]", "[4 Calls]",
                                        "[5 Source]", "[6 Stacks]", "[7 Tags]",  "[8 Log]"};
    text_buffer stack = {0};

    for (int depth = 0; depth < 100000; depth++)
        text_addf(&stack, "%sdeep%d@deep.c:%d", depth ? ";" : "", depth % 1000, depth % 1000 + 1);
    text_add(&stack, " 7 kind=deep");

    struct driver *driver = driver_start(test_session(text_of(&stack)), 80, 24, false);

    array_free(&stack);
    driver_type(driver, "top\n<Escape>");
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        driver_press(driver, (struct key){.code = '1' + (int)i});
        assert_true(driver->app.current->bound);
        assert_owned_contains(canvas_text(&driver->canvas), shown[i]);
        driver_type(driver, "g*HG");
        assert_owned_contains(canvas_text(&driver->canvas), "deep");
        driver_type(driver, "\n");
        assert_true(driver->app.current->bound);
    }
    driver_stop(driver);
}

static bool cancel(void *context, const char *activity, double done)
{
    ++*(int *)context;
    return false;
}

static void cancelled_side_pane_stays_off(void **unused)
{
    text_buffer stacks = {0};
    int attempts = 0;

    for (int line = 1; line <= 5000; line++) /* enough for the work to report progress */
        text_addf(&stacks, "%swork@work.c:%d 1", line > 1 ? "\n" : "", line);

    struct driver *driver = driver_start(test_session(text_of(&stacks)), 80, 24, false);

    array_free(&stacks);
    driver->session->progress = (struct progress){cancel, &attempts};
    driver_resize(driver, 130, 24);
    assert_owned_contains(canvas_text(&driver->canvas), "side pane is off");
    attempts = 0;
    driver_type(driver, "<Escape>j");
    assert_int_equal(attempts, 0);
    driver->session->progress = (struct progress){0};
    driver_type(driver, "p");
    assert_owned_contains(canvas_text(&driver->canvas), "not found");
    driver_stop(driver);
}

/* Each name is the heaviest, beside one that a careless pattern would match in its place. */
static void keys_take_a_name_as_one_value(void **unused)
{
    static const char *const names[][2] = {{"x~>notes~y", "x"},
                                           {"a\"~'b'~\">notes", "a"},
                                           {"get~-cum~5", "get"},
                                           {"file//:x", "file//"},
                                           {"caf\xe9", "caf"},
                                           {"caf\xe9", "caf\xc3\xa9"},
                                           {"\xff"
                                            "a",
                                            "\xfe"
                                            "a"},
                                           {"\xf4\x8f\xbb\xbf", "\xff"},
                                           {"a" TEXT_NUL "b", "a"}};
    static const char *const keys[] = {"<Escape>f", "bind P top {}\n<Escape>P",
                                       "bind P top \"{}\"\n<Escape>P", "bind P top '{}|{}'\n<Escape>P",
                                       "bind P focus={}\n<Escape>P"};

    for (size_t i = 0; i < COUNT_OF(names) * COUNT_OF(keys); i++) {
        const char *const *pair = names[i / COUNT_OF(keys)];
        char *stacks = xformat("%s 7\n%s 3", pair[0], pair[1]);
        struct driver *driver = driver_start(test_session(stacks), 80, 24, false);

        driver_type(driver, keys[i % COUNT_OF(keys)]);
        assert_int_equal(driver->app.scene.result->rows.count, 1);
        assert_int_equal(driver->app.scene.result->rows.items[0].value.of[SIDE_NEW], 7);
        assert_int_not_equal(access("notes", F_OK), 0);
        driver_stop(driver);
        free(stacks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(deep_stack_opens_in_every_view),
                                       cmocka_unit_test(cancelled_side_pane_stays_off),
                                       cmocka_unit_test(keys_take_a_name_as_one_value)};

    return saved_check(screens, COUNT_OF(screens)) +
           cmocka_run_group_tests(tests, driver_enter_scratch, driver_leave_scratch);
}
