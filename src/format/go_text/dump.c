/* Go's goroutine dumps: ?debug=2, panics and SIGQUIT, with whatever else was logged around them. */
#include <ctype.h>

#include "format/foreign.h"
#include "format/go_text/syntax.h"
#include "format/json_formats.h"
#include "profile/goroutines.h"
#include "stream/lines.h"

struct dump {
    const struct reading *reading;
    struct lines lines;
    struct go_sample sample;
    bool open;              /* frames still belong to the last goroutine */
    uint32_t call;          /* the function whose file comes next, or NONE */
    bool inlined, creator;  /* what that function is */
    size_t strays;          /* other lines since the last frame */
    text_buffer last_stray; /* may turn out to name a C function */
    bool after_blank;       /* there was one since the last frame */
    bool unfinished;        /* the last line looks like the start of one of a dump */
    size_t first_skipped;   /* the number of a line in the midst of a stack, or 0 */
};

/* The state in "goroutine 7 gp=0xc000007c00 m=nil [select]:", which a logger may have prefixed; or NULL. */
static const char *find_state(const char *line)
{
    int64_t id;

    if (!text_ends_with(line, "]:"))
        return NULL;
    for (const char *at = line; (at = strstr(at, "goroutine "));) {
        at += strlen("goroutine ");
        if (!take_number(&at, &id))
            continue;
        while (take_text(&at, "gp=") || take_text(&at, "m=") || take_text(&at, "mp="))
            at += strcspn(at, " ");
        if (take_text(&at, "["))
            return at;
    }
    return NULL;
}

static void add_label(struct dump *dump, const char *key, uint32_t text)
{
    array_push(&dump->sample.labels,
               (struct label){.key = builder_string(dump->reading->builder, key), .text = text});
}

static void end_goroutine(struct dump *dump)
{
    if (dump->open)
        go_sample_add(&dump->sample, dump->reading->builder, &(int64_t){1});
    dump->open = false;
}

/* From "chan receive, 12 minutes, locked to thread labels:{...}]:". */
static bool start_goroutine(struct dump *dump, const char *state, struct error *err)
{
    struct builder *builder = dump->reading->builder;
    const char *labels = strstr(state, " labels:{"), *end = labels ? labels : state + strlen(state) - 2;
    size_t length = MIN(strcspn(state, ","), (size_t)(end - state));

    end_goroutine(dump);
    dump->open = true;
    dump->strays = 0;
    dump->after_blank = false;
    add_label(dump, STATE_LABEL, builder_bytes(builder, state, length));
    for (const char *at = state + length; at < end && take_text(&at, ","); at += strcspn(at, ",")) {
        struct label waited = {.text = NONE};

        if (take_number(&at, &waited.number) && take_text(&at, "minutes")) {
            waited.key = builder_string(builder, WAITED_LABEL);
            waited.unit = builder_string(builder, "minutes");
            array_push(&dump->sample.labels, waited);
        }
    }
    return !labels || (take_text(&labels, "labels:") && go_take_labels(&labels, builder, &dump->sample)) ||
           error_set(err, "expected labels such as {\"key\": \"value\"}");
}

static void add_frame(struct dump *dump, uint32_t name, const char *file, const char *colon, int32_t number)
{
    struct line line = {.function = go_function(dump->reading->builder, name, file, colon), .number = number};

    array_push(&dump->sample.frames, (struct go_frame){.line = line, .inlined = dump->inlined});
    dump->inlined = dump->after_blank = false;
    dump->strays = 0;
}

static void add_bare_frame(struct dump *dump, const char *name)
{
    const char *no_file = "";

    add_frame(dump, builder_string(dump->reading->builder, name), no_file, no_file, 0);
}

/* "main.(*T).run(0xc000010000, {0x1, 0x2})" or "created by main.main in goroutine 1". */
static bool read_call(struct dump *dump, const char *line)
{
    const char *name = line, *arguments = strrchr(line, '(');
    bool creator = take_text(&name, "created by ");
    size_t length = strcspn(name, " ");

    if (!creator) {
        if (!arguments || arguments == line || arguments > line + length || !text_ends_with(line, ")"))
            return false;
        length = (size_t)(arguments - line);
    }
    dump->call = builder_bytes(dump->reading->builder, name, length);
    dump->creator = creator;
    dump->inlined = !creator && text_equal(arguments, "(...)");
    return true;
}

static bool read_place(struct dump *dump, const char *line, struct error *err)
{
    const char *name = profile_string(dump->reading->builder->profile, dump->call);
    int32_t number;
    const char *colon = go_find_line_number(line, &number);

    if (!colon)
        return error_set(err, "expected the file and line of %.100s, not \"%.60s\"", name, line);
    if (dump->creator) {
        add_label(dump, CREATOR_LABEL, dump->call);
        end_goroutine(dump); /* what follows, such as its ancestors, is not its stack */
    } else if (!text_equal(name, "runtime.goexit")) {
        add_frame(dump, dump->call, line, colon, number);
    }
    dump->call = NONE;
    return true;
}

/* A line that is no call: the log's, unless it is the place of the line before it. */
static bool read_stray(struct dump *dump, const char *line, bool indented, struct error *err)
{
    int32_t number = 0;
    const char *colon = indented ? go_find_line_number(line, &number) : NULL;

    if (indented && dump->strays == 1 && strstr(line, "pc=0x") && !strstr(line, "fp=0x")) {
        add_frame(dump, builder_string(dump->reading->builder, text_of(&dump->last_stray)), line,
                  colon ? colon : line, number);
        return true;
    }
    if (colon && dump->strays <= 1)
        return error_set(err, "expected a call before \"%.60s\"", line);
    dump->strays++;
    dump->last_stray.count = 0;
    text_add(&dump->last_stray, line);
    dump->unfinished |=
        !strchr(line, ' ') || strcspn(line, "(") < strcspn(line, " ") || text_starts_with("created by", line);
    return true;
}

static bool read_line(struct dump *dump, char *whole, struct error *err)
{
    bool indented = isblank((unsigned char)*whole);
    const char *line = text_trim(whole), *state = find_state(line);

    if (!*line) {
        dump->after_blank = true;
        return true;
    }
    dump->unfinished = !state && text_starts_with(line, "goroutine ") && isdigit((unsigned char)line[10]);
    if (dump->call != NONE)
        return read_place(dump, line, err);
    if (state)
        return start_goroutine(dump, state, err);
    if (dump->unfinished && strchr(line, '[') && !strchr(line, ']'))
        return error_set(err, "expected \"]:\" at the end of \"%.60s\"", line);
    if (!dump->open)
        return true;
    if (text_starts_with(line, "[originating from goroutine ") || text_equal(line, "runtime stack:")) {
        end_goroutine(dump);
    } else if (text_starts_with(line, "...") && text_ends_with(line, " frames elided...")) {
        add_bare_frame(dump, "<frames elided>");
    } else if (text_ends_with(line, "; stack unavailable")) {
        add_bare_frame(dump, "<stack unavailable>");
    } else if (!read_call(dump, line)) {
        return read_stray(dump, line, indented, err);
    } else if (dump->strays && dump->after_blank && dump->sample.frames.count) {
        dump->call = NONE; /* the log has moved on, to a stack of another kind */
        dump->inlined = false;
        end_goroutine(dump);
    } else if (dump->strays && !dump->first_skipped) {
        dump->first_skipped = dump->lines.number - 1;
    }
    return true;
}

static bool finish(struct dump *dump, struct error *err)
{
    bool lacks_frames = dump->open && !dump->sample.frames.count;

    end_goroutine(dump);

    const struct profile *profile = dump->reading->builder->profile;

    if (!profile->samples.count)
        return reading_decline(err);
    if (dump->call != NONE || lacks_frames || dump->unfinished)
        reading_warn(dump->reading, "may be cut off: it ends within a goroutine");
    if (dump->first_skipped)
        reading_warn(dump->reading, "line %zu: skipped, as it is within a stack but no frame",
                     dump->first_skipped);
    return true;
}

static bool read_go_dump(const struct reading *reading, struct error *err)
{
    struct dump dump = {.reading = reading, .lines.stream = reading->stream, .call = NONE};
    bool ok = true;

    builder_type(reading->builder, "goroutine", "count");
    reading_describe(reading, "goroutine", "count", 1);
    for (char *line; ok && (line = lines_next(&dump.lines, err));)
        ok = read_line(&dump, line, err) || lines_blame(&dump.lines, err);
    ok = ok && reading_finish_lines(reading, &dump.lines, err) && finish(&dump, err);
    lines_free(&dump.lines);
    array_free(&dump.last_stray);
    go_sample_free(&dump.sample);
    return ok;
}

static enum claim detect_go_dump(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy;
    bool found = false;

    while (rest && !found)
        found = find_state(text_trim(strsep(&rest, "\n"))) != NULL;

    bool has_place = found && rest && strstr(rest, ".go:");

    free(copy);
    if (found)
        return has_place ? CLAIM_SURE : CLAIM_MAYBE;
    /* A dump may come after more of a log than a detector sees. */
    return size == READER_PEEK && !foreign_is_binary(head, size) && !json_is_document(head, size)
               ? CLAIM_IF_NAMED
               : CLAIM_NO;
}

const struct reader go_dump_reader = {"Go goroutine dump", detect_go_dump, .read = read_go_dump};
