#include "targets.h"

#include <ctype.h>

#include "command/flags.h"
#include "command/line.h"
#include "input/reader.h"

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
    array_each (line, &lines)
        ok = line_run(session, *line, &console, &request, &err);
    string_list_free(&lines);
    fclose(console.out);
    return ok;
}

/* Takes the profile. */
static bool run_script(struct profile *profile, const char *script)
{
    struct session session;

    session_init(&session);
    array_each (input, &profile->inputs)
        array_push(&session.sources.sides[input->side], xstrdup("fuzz"));
    session.cache.profile = session.profile = profile;
    session.initial = session.settings;

    bool ok = run_lines(&session, script);

    session_free(&session);
    return ok;
}

static bool fuzz_reader(const struct reader *reader, const uint8_t *bytes, size_t size)
{
    struct stream stream = stream_over_memory(bytes, size);
    struct builder builder;
    struct error err;

    builder_init(&builder);

    bool ok = reader->detect((const char *)bytes, MIN(size, READER_PEEK)) &&
              reader->read(&(struct reading){.name = "fuzz", .stream = &stream, .builder = &builder}, &err);

    if (ok)
        run_script(builder_freeze(&builder), "top\ntree\ntags");
    builder_discard(&builder);
    stream_close(&stream);
    return ok;
}

/* Two runs, so that comparisons have something to work on; with recursion, and both kinds of label. */
static struct profile *small_profile(void)
{
    static const char *const names[] = {"runtime.mallocgc", "app/index.(*Cache).Get", "main.run.func1",
                                        "main.main"};
    struct builder builder;
    uint32_t frames[COUNT_OF(names) + 1];

    builder_init(&builder);
    builder_type(&builder, "samples", "count");
    builder_type(&builder, "cpu", "nanoseconds");
    builder_input(&builder, (struct input){.name = builder_string(&builder, "before")});
    builder_input(&builder, (struct input){.name = builder_string(&builder, "after")});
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

/* One word on each line. */
static bool fuzz_flags(const char *text)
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
        free(flags_describe(&session, &session.settings));
    session_free(&session);
    string_list_free(&words);
    return ok;
}

static bool is_named(const struct reader *reader, const char *target)
{
    const unsigned char *name = (const unsigned char *)reader->name;

    for (; *name && *target == (isalnum(*name) ? tolower(*name) : '-'); name++)
        target++;
    return !*name && !*target;
}

bool fuzz_one(const char *target, const uint8_t *bytes, size_t size)
{
    if (text_equal(target, "prompt") || text_equal(target, "flags")) {
        char *text = xcalloc(size + 1, 1);

        memcpy(text, bytes, size);

        bool ok = text_equal(target, "flags") ? fuzz_flags(text) : run_script(small_profile(), text);

        free(text);
        return ok;
    }
    for (size_t i = 0; reader_at(i); i++)
        if (is_named(reader_at(i), target))
            return fuzz_reader(reader_at(i), bytes, size);
    fprintf(stderr, "there is no fuzz target \"%s\"\n", target);
    abort();
}
