#include "support.h"

#include <inttypes.h>

#include "command/line.h"
#include "profile/merge.h"

void test_stop(const char *message, const char *file, int line)
{
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void test_check_owned(char *actual, const char *expected, bool whole, const char *file, int line)
{
    if (whole ? !text_equal(actual, expected) : !strstr(actual, expected)) {
        fprintf(stderr, "got:\n%s\nwanted%s:\n%s\n", actual, whole ? "" : " within it", expected);
        free(actual);
        test_stop("the texts differ", file, line);
    }
    free(actual);
}

/* Ends the text at the mark, and returns what followed it. */
static char *cut(char *text, char mark)
{
    char *at = strchr(text, mark);

    if (!at)
        return text + strlen(text);
    *at = '\0';
    return at + 1;
}

static int64_t parse_number(const char *text, int base)
{
    char *end;
    int64_t number = strtoll(text, &end, base);

    require(!*end);
    return number;
}

static struct line parse_frame(struct builder *builder, char *text)
{
    char *file = cut(text, '@');
    int32_t number = (int32_t)parse_number(cut(file, ':'), 10);
    struct function function = {.name = builder_string(builder, text), .file = builder_string(builder, file)};

    return (struct line){.function = builder_function(builder, function), .number = number};
}

static uint32_t parse_location(struct builder *builder, char *text)
{
    uint64_t address = (uint64_t)parse_number(cut(text, '#'), 16);
    string_list frames = text_split(text, "+");
    ARRAY(struct line) lines = {0};
    uint32_t mapping = NONE;

    for (uint32_t i = 0; i < builder->profile->mappings.count; i++)
        if (address >= builder->profile->mappings.items[i].start &&
            address < builder->profile->mappings.items[i].limit)
            mapping = i;
    for (size_t i = frames.count; i-- > 0;)
        array_push(&lines, parse_frame(builder, frames.items[i]));

    uint32_t location = builder_location(builder, mapping, address, lines.items, lines.count);

    array_free(&lines);
    string_list_free(&frames);
    return location;
}

static uint32_t parse_stack(struct builder *builder, const char *text)
{
    string_list parts = text_split(text_equal(text, "-") ? "" : text, ";");
    index_list locations = {0};

    for (size_t i = parts.count; i-- > 0;)
        array_push(&locations, parse_location(builder, parts.items[i]));

    uint32_t stack = builder_stack(builder, locations.items, locations.count);

    array_free(&locations);
    string_list_free(&parts);
    return stack;
}

static struct label parse_label(struct builder *builder, char *text)
{
    struct label label = {.text = NONE};

    if (strchr(text, '=')) {
        label.text = builder_string(builder, cut(text, '='));
    } else {
        char *number = cut(text, ':');

        label.unit = builder_string(builder, cut(number, ':'));
        label.number = parse_number(number, 10);
    }
    label.key = builder_string(builder, text);
    return label;
}

static void parse_sample(struct builder *builder, const string_list *words)
{
    ARRAY(int64_t) values = {0};
    ARRAY(struct label) labels = {0};
    int64_t time = NO_TIME;

    if (!builder->profile->types.count)
        builder_type(builder, "events", "count");
    for (size_t i = 1; i < words->count; i++) {
        if (*words->items[i] == '@')
            time = parse_number(words->items[i] + 1, 10);
        else if (strpbrk(words->items[i], "=:"))
            array_push(&labels, parse_label(builder, words->items[i]));
        else
            array_push(&values, parse_number(words->items[i], 10));
    }
    require(values.count == builder->profile->types.count);

    struct sample sample = {.stack = parse_stack(builder, words->items[0]),
                            .labels = builder_labels(builder, labels.items, labels.count)};

    if (builder->profile->inputs.items[0].has_events)
        builder_sample_at(builder, sample, values.items, time);
    else
        builder_sample(builder, sample, values.items);
    array_free(&values);
    array_free(&labels);
}

static void parse_directive(struct builder *builder, const string_list *words)
{
    require(words->count >= 2);

    struct profile *profile = builder->profile;
    const char *name = words->items[0];
    uint32_t argument = builder_string(builder, words->items[1]);

    if (text_equal(name, "@types")) {
        for (size_t i = 1; i < words->count; i++)
            builder_type(builder, words->items[i], cut(words->items[i], '/'));
    } else if (text_equal(name, "@mapping")) {
        require(words->count == 4);
        array_push(&profile->mappings, (struct mapping){.start = (uint64_t)parse_number(words->items[2], 16),
                                                        .limit = (uint64_t)parse_number(words->items[3], 16),
                                                        .file = argument,
                                                        .has_functions = true});
    } else if (text_equal(name, "@events")) {
        profile->inputs.items[0].has_events = true;
        profile->inputs.items[0].clock = text_equal(words->items[1], "epoch")      ? SINCE_EPOCH
                                         : text_equal(words->items[1], "midnight") ? SINCE_MIDNIGHT
                                                                                   : SINCE_START;
    } else if (text_equal(name, "@default")) {
        profile->default_type = argument;
    } else if (text_equal(name, "@drop")) {
        profile->drop_frames = argument;
    } else if (text_equal(name, "@keep")) {
        profile->keep_frames = argument;
    } else {
        require(text_equal(name, "@comment"));
        array_push(&profile->comments, argument);
    }
}

struct profile *test_profile(const char *text)
{
    string_list lines = text_split(text, "\n");
    struct builder builder;

    builder_init(&builder);
    builder_input(&builder, (struct input){.name = builder_string(&builder, "test.pb")});
    array_each (line, &lines) {
        string_list words = text_split(*line, " ");

        require(words.count);
        array_each (word, &words)
            for (char *at = *word; (at = strchr(at, '~'));)
                *at = ' ';
        if (*words.items[0] == '@')
            parse_directive(&builder, &words);
        else
            parse_sample(&builder, &words);
        string_list_free(&words);
    }
    if (!builder.profile->types.count)
        builder_type(&builder, "events", "count");
    if (profile_has_events(builder.profile))
        builder_end_events(&builder, builder.profile->inputs.items[0].clock);
    string_list_free(&lines);
    return builder_freeze(&builder);
}

static void merge_text(struct merger *merger, const char *text, enum merge_mode mode)
{
    struct profile *part = text ? test_profile(text) : NULL;
    struct error err;

    require_ok(!part || merger_add(merger, part, mode, &err), &err);
    profile_free(part);
}

struct profile *test_merged(const char *first, const char *second, const char *base)
{
    struct merger merger;

    merger_init(&merger);
    merge_text(&merger, first, MERGE_KEEP_SIDES);
    merge_text(&merger, second, MERGE_KEEP_SIDES);
    merge_text(&merger, base, MERGE_AS_BASE);
    return merger_finish(&merger);
}

static struct session *new_session(void)
{
    struct session *session = xcalloc(1, sizeof *session);

    session_init(session);
    session->settings.compact_labels = true;
    return session;
}

struct session *test_session_on(struct profile *profile)
{
    struct session *session = new_session();

    array_each (input, &profile->inputs)
        array_push(&session->sources.sides[input->side], xstrdup(profile_string(profile, input->name)));
    array_push(&session->parts, (struct merge_part){profile_retain(profile), MERGE_KEEP_SIDES});
    session->profile = profile;
    session->cache.profile = profile;
    session->initial = session->settings;
    return session;
}

struct session *test_session(const char *text)
{
    return test_session_on(test_profile(text));
}

struct session *test_session_from_file(const char *path)
{
    struct session *session = new_session();
    const char *top = getenv("srcdir");
    struct error err;

    array_push(&session->sources.sides[SIDE_NEW], xformat("%s/%s", top ? top : ".", path));
    require_ok(session_open(session, &err), &err);
    return session;
}

void test_session_free(struct session *session)
{
    session_free(session);
    free(session);
}

static void print_note(void *out, const char *text)
{
    fprintf(out, "%s\n", text);
}

static bool run_lines(struct session *session, const char *text, char **output, struct error *err)
{
    string_list lines = text_split(text, "\n");
    size_t size;
    FILE *out = open_memstream(output, &size);
    struct console console = {.out = out, .note = print_note, .context = out};
    struct request request;
    bool ok = true;

    require(out);
    array_each (line, &lines)
        ok = ok && line_run(session, *line, &console, &request, err);
    fclose(out);
    string_list_free(&lines);
    return ok;
}

char *test_output(struct session *session, const char *lines)
{
    struct error err;
    char *output;

    require_ok(run_lines(session, lines, &output, &err), &err);
    return output;
}

void test_run(struct session *session, const char *lines)
{
    free(test_output(session, lines));
}

char *test_failure(struct session *session, const char *line)
{
    struct error err;
    char *output;

    require(!run_lines(session, line, &output, &err));
    free(output);
    return xstrdup(err.message);
}

char *test_stacks(struct session *session)
{
    struct result *result;
    struct error err;
    struct walk walk = {0};
    text_buffer out = {0};

    require_ok(cache_get(&session->cache, &session->settings.query, &result, &err), &err);
    array_each (row, &result->rows) {
        result_walk(result, row, &walk);
        text_join(&out, ", ", walk.frames.count ? "" : "-");
        array_each (at, &walk.frames) {
            if (at != walk.frames.items)
                text_add(&out, frame_is_inlined(*at) ? "+" : ";");
            text_add(&out, result_label(result, frame_node(*at)));
        }
        text_addf(&out, " %" PRId64, result_net(result, row->value));
    }
    walk_free(&walk);
    result_release(result);
    return text_take(&out);
}
