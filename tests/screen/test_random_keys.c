/*
 * Seeded random keys, clicks, commands and sizes. Most faults are for the sanitizers to catch.
 * FIRST_SEED and SEEDS choose other runs; TRACE_KEYS=1 prints each step.
 */
#include "../unit/courses.h"
#include "driver.h"

#define DEFAULT_SEEDS 6
#define STEPS 200

static const char nasty[] =
    "@types a\033[2J/\a zero/count huge/bytes\n"
    "@comment \033]0;title\a\n"
    "main@m.go:1;日本語.関数@源.go:3;e\u0301\u0301\u0301\u0301\u0301;\u0301lone 5 0 4000000000000000000 "
    "k=\033\n"
    "main@m.go:2;red\033[31m@\r.go:-4;bad\xff\xc3;csi\xc2\x9b;tab\t 3 0 -7 k=🔥 size:-1:\033\n"
    "main;r;r;r+r+s;r@data/demo/main.go:2000000000 -2 0 1 size:512\n"
    "main;f@data/demo/main.go:30;(*[;a|b\\;~;%s%n;p.F[a/b.c,~d[e]].g 1 0 0\n"
    "main;f@data/demo/main.go:31;#4020;@only.c:3 1 0 1\n"
    "main;cancels 4 0 0\n"
    "other;cancels -4 0 0\n"
    "- 2 0 2";

/* None may name a file to write: random editing could turn it into any path. */
static const char *const lines[] = {
    "top",
    "top 3 -cum",
    "top 0",
    "top main -runtime",
    "tree",
    "tree 2",
    "flame",
    "flame r",
    "peek .",
    "peek main",
    "peek zebra",
    "list main",
    "list f$",
    "traces",
    "tags",
    "tags 1",
    "stats",
    "stats 2 by=path -max",
    "stats by=pid",
    "slowest",
    "timeline",
    "timeline by=pid",
    "burst",
    "findings",
    "findings -main",
    "locks",
    "report",
    "cmdline",
    "list main sample_index=0",
    "during 1s..2s",
    "during",
    "by=errno",
    "sample_index=2",
    "outline",
    "comments",
    "help",
    "options",
    "undo",
    "redo",
    "reset",
    "reset",
    ":",
    "focus=main",
    "focus=zebra",
    "focus=(",
    "focus=",
    "ignore=runtime",
    "hide=.",
    "hide=main",
    "show=r",
    "show_from=r",
    "prune_from=r",
    "tagfocus=1kb:",
    "tagroot=tenant,k",
    "tagleaf=bytes,size",
    "taghide=.",
    "addresses",
    "files",
    "lines",
    "functions",
    "granularity=packages",
    "noinlines",
    "mean",
    "drop_negative",
    "sample_index=0",
    "sample_index=1",
    "unit=ms",
    "divide_by=1e-9",
    "nodecount=1",
    "nodefraction=0.9",
    "mine_pattern=r",
    "theme=dark",
    "日本語",
};

static const char view_keys[] =
    "TLYM+<11223334445556677899999000jjjjkkhhllgG[]*H/nNfixrmuuURstaIc%wpeyWd=XAb :?";

static const char *const named_keys[] = {
    "Up",      "Down",      "Down",   "Left",  "Right", "Home",      "End",    "PageUp", "PageDown",
    "WheelUp", "WheelDown", "Enter",  "Enter", "Enter", "Backspace", "Delete", "Tab",    "Tab",
    "BackTab", "Escape",    "Escape", "F1",    "F5",    "C-a",       "C-c",    "C-d",    "C-k",
    "C-l",     "C-r",       "C-t",    "C-u",   "C-v",   "C-w",       "C-y",
};

struct walker {
    struct driver *driver;
    uint64_t random;
    unsigned long seed;
    bool trace;
};

/* Readline 8.2 loses a few undo records when lines of the history are edited and searched. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libreadline";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static unsigned long from_environment(const char *name, unsigned long otherwise)
{
    const char *text = getenv(name);

    return text ? strtoul(text, NULL, 10) : otherwise;
}

/* Not rand(), so that a seed means the same with any C library. */
static int below(struct walker *walker, size_t limit)
{
    walker->random = walker->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((walker->random >> 33) % limit);
}

static void check_canvas(const struct walker *walker)
{
    const struct canvas *canvas = &walker->driver->canvas;

    for (int i = 0; i < canvas->width * canvas->height; i++) {
        const struct cell *cell = &canvas->cells[i];

        if (cell->role >= ROLE_COUNT)
            fail_msg("seed %lu: cell %d has no role", walker->seed, i);
        for (size_t at = 0; at < COUNT_OF(cell->text) && cell->text[at]; at++) {
            unsigned character = (unsigned)cell->text[at];

            if (character < ' ' || (character >= 0x7f && (character < 0xa0 || canvas->ascii)))
                fail_msg("seed %lu: cell %d holds U+%04X", walker->seed, i, character);
        }
    }
    if (canvas->cursor_x >= 0 &&
        (canvas->cursor_x >= canvas->width || canvas->cursor_y < 0 || canvas->cursor_y >= canvas->height))
        fail_msg("seed %lu: the cursor is at %d,%d of %dx%d", walker->seed, canvas->cursor_x,
                 canvas->cursor_y, canvas->width, canvas->height);
}

static void press(struct walker *walker, struct key key)
{
    if (walker->trace)
        fprintf(stderr, "key %#x at %d,%d in %s\n", (unsigned)key.code, key.x, key.y,
                walker->driver->app.current->ops->name);
    walker->driver->session->settings.output = ""; /* completion can spell it, with any path */
    driver_press(walker->driver, key);
}

static void resize(struct walker *walker)
{
    int width = 1 + below(walker, below(walker, 3) ? 170 : 12);
    int height = 1 + below(walker, below(walker, 3) ? 45 : 8);

    if (walker->trace)
        fprintf(stderr, "size %dx%d\n", width, height);
    driver_resize(walker->driver, width, height);
}

static void run_line(struct walker *walker, const char *line)
{
    struct driver *driver = walker->driver;

    if (walker->trace)
        fprintf(stderr, "run %s\n", line);
    driver->session->settings.output = "";
    app_run(&driver->app, line);
    driver_resize(driver, driver->canvas.width, driver->canvas.height);
}

static void type_start(struct walker *walker, const char *line)
{
    int length = 1 + below(walker, strlen(line));

    press(walker, (struct key){.code = below(walker, 2) ? ':' : '/'});
    for (int i = 0; i < length; i++)
        press(walker, (struct key){.code = (unsigned char)line[i]});
}

static void step(struct walker *walker)
{
    const struct canvas *canvas = &walker->driver->canvas;
    int kind = below(walker, 100);
    struct key key = {.code = KEY_CODE_CLICK};

    if (kind < 5) {
        resize(walker);
    } else if (kind < 12) {
        run_line(walker, lines[below(walker, COUNT_OF(lines))]);
    } else if (kind < 15) {
        type_start(walker, lines[below(walker, COUNT_OF(lines))]);
    } else if (kind < 23) {
        /* A click can come from beyond the edge, just after a resize. */
        key.x = below(walker, (size_t)canvas->width + 2);
        key.y = below(walker, (size_t)canvas->height + 2);
        press(walker, key);
    } else if (kind < 55) {
        press(walker, (struct key){.code = key_parse(named_keys[below(walker, COUNT_OF(named_keys))])});
    } else {
        if (walker->driver->app.focus != FOCUS_VIEW && below(walker, 2))
            press(walker, (struct key){.code = KEY_CODE_ESCAPE});
        press(walker, (struct key){.code = view_keys[below(walker, strlen(view_keys))]});
    }
}

/* By a command line, or by the name of a made-up profile. */
static struct session *open_subject(const char *subject, uint64_t seed)
{
    struct load_plan plan = {10, 20, .bursts = {{4, 5, 150}}, .file_period = seed % 2 ? 0 : 1};

    if (text_equal(subject, "bursts"))
        return test_session_on(simulate_course(plan, seed));
    if (text_equal(subject, "snapshots"))
        return test_session_on(simulate_heaps(12, seed));
    return text_equal(subject, "nasty") ? test_session(nasty) : driver_session(subject);
}

static void survives_random_keys(void **state)
{
    unsigned long first = from_environment("FIRST_SEED", 1), count = from_environment("SEEDS", DEFAULT_SEEDS);

    for (unsigned long seed = first; seed < first + count; seed++) {
        struct session *session = open_subject(*state, seed);
        struct walker walker = {.driver = driver_start(session, 80, 24, seed % 4 == 0),
                                .random = seed * 1000 + strlen(*state),
                                .seed = seed,
                                .trace = from_environment("TRACE_KEYS", 0)};

        if (walker.trace)
            fprintf(stderr, "seed %lu\n", seed);
        for (int i = 0; i < STEPS; i++) {
            step(&walker);
            check_canvas(&walker);
        }
        driver_stop(walker.driver);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"cpu", survives_random_keys, .initial_state = CPU},
        {"heap", survives_random_keys, .initial_state = HEAP},
        {"fleet", survives_random_keys, .initial_state = "fixtures/fleet"},
        {"diff_base", survives_random_keys, .initial_state = "-diff_base=data/cpu-after.pb.gz " CPU},
        {"events", survives_random_keys, .initial_state = "fixtures/strace/build.txt"},
        {"events with a base", survives_random_keys,
         .initial_state = "-diff_base=fixtures/strace/frames.txt fixtures/strace/build.txt"},
        {"trace", survives_random_keys, .initial_state = "fixtures/go_trace/go1.26.trace.gz"},
        {"findings", survives_random_keys, .initial_state = DEMO_SOURCE "data/search.pb.gz"},
        {"dump", survives_random_keys, .initial_state = "fixtures/go-waits.txt"},
        {"nasty", survives_random_keys, .initial_state = "nasty"},
        {"bursts", survives_random_keys, .initial_state = "bursts"},
        {"snapshots", survives_random_keys, .initial_state = "snapshots"},
    };

    return cmocka_run_group_tests(tests, driver_enter_scratch, driver_leave_scratch);
}
