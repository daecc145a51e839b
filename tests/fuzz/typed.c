/* What the user types: lines at the prompt, which are also those of the config file, and flags. */
#include "command/flags.h"
#include "command/handover/reopen.h"
#include "command/line.h"
#include "profile/builder.h"
#include "targets.h"

/* A mutation changes one line, and every other is a report that is run again for nothing. */
#define MAX_LINES 4

static void ignore_note(void *context, const char *text)
{
}

static bool run_lines(struct session *session, const char *script)
{
    struct console console = {.out = fopen("/dev/null", "we"), .note = ignore_note};
    string_list lines = text_split(script, "\n");
    struct request request;
    struct error err;
    bool ok = false;

    if (!console.out)
        abort();
    for (size_t i = 0; i < MIN(lines.count, MAX_LINES); i++)
        ok = line_run(session, lines.items[i], &console, &request, &err);
    string_list_free(&lines);
    fclose(console.out);
    return ok;
}

bool fuzz_run_script(struct profile *profile, const char *script)
{
    struct session session;

    session_init(&session);
    array_each (input, &profile->inputs)
        array_push(&session.sources.sides[input->side], xstrdup("fuzz"));
    array_push(&session.parts, (struct merge_part){profile_retain(profile), MERGE_KEEP_SIDES});
    session.cache.profile = session.profile = profile;
    session.initial = session.settings;

    bool ok = run_lines(&session, script);

    session_free(&session);
    return ok;
}

/* Two runs, so that comparisons have something to work on; with recursion, and both kinds of label. */
static struct profile *small_profile(bool of_events)
{
    static const char *const names[] = {"runtime.mallocgc", "app/index.(*Cache).Get", "main.run.func1",
                                        "main.main"};
    struct builder builder;
    uint32_t frames[COUNT_OF(names) + 1];

    builder_init(&builder);
    builder_type(&builder, "samples", "count");
    builder_type(&builder, "cpu", "nanoseconds");
    builder_input(&builder, (struct input){.name = builder_string(&builder, "before"),
                                           .side = SIDE_BASE,
                                           .has_events = of_events});
    builder_input(&builder,
                  (struct input){.name = builder_string(&builder, "after"), .has_events = of_events});
    for (uint32_t i = 0; i < COUNT_OF(frames); i++) {
        struct function function = {.name = builder_string(&builder, names[i % COUNT_OF(names)]),
                                    .file = builder_string(&builder, "app/main.go")};
        struct line line = {.function = builder_function(&builder, function), .number = (int32_t)i + 1};

        frames[i] = builder_location(&builder, NONE, 0x1000 + i, &line, 1);
    }
    for (uint32_t i = 0; i < 2 * COUNT_OF(frames); i++) {
        struct label labels[] = {
            {.key = builder_string(&builder, "user"), .text = builder_string(&builder, "ann")},
            {.key = builder_string(&builder, "bytes"), .text = NONE, .number = 512 << i}};
        struct sample sample = {builder_stack(&builder, frames + i / 2, COUNT_OF(frames) - i / 2),
                                builder_labels(&builder, labels, i % 3), i % 2};

        builder_sample(&builder, sample, (int64_t[]){i + 1, (int64_t)i * i * 10000000});
    }
    return builder_freeze(&builder);
}

bool fuzz_prompt(const char *text)
{
    return fuzz_run_script(small_profile(strstr(text, "stats") || strstr(text, "slowest")), text);
}

bool fuzz_flags(const char *text)
{
    string_list words = text_split(text, "\n");
    struct session session;
    struct invocation invocation = {.session = &session, .argument = ""};
    struct error err;

    session_init(&session);

    /* A value such as @/dev/tty would be read as a file. */
    bool ok = words.count && !(strchr(text, '@') && strchr(text, '/')) &&
              flags_parse(&invocation, (int)words.count, words.items, &err);

    if (ok)
        free(reopen_spell(&session, &session.settings, &session.opening));
    session_free(&session);
    string_list_free(&words);
    return ok;
}
