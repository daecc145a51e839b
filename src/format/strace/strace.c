/* Reads the output of strace. On standard error, its own messages and the program's output break into it. */
#include "base/path.h"
#include "format/strace/detect.h"
#include "format/strace/parts.h"
#include "format/strace/samples.h"
#include "format/text_reading.h"
#include "stream/lines.h"

#define PROCESS_NOTE "strace: Process "
#define PRINTING_CALLS " write writev sendfile splice copy_file_range "

struct strace {
    const struct reading *reading;
    struct builder *builder;
    struct lines lines;
    struct calls calls;
    struct interner frame_texts, objects;
    index_list frame_locations; /* for each of frame_texts */
    text_buffer name;

    bool awaits_rest;     /* the last call was broken off */
    text_buffer doubtful; /* a line that starts like a call, and is one if an ending follows */
    size_t doubtful_line;
    bool doubtful_prints; /* so what follows is its output, whatever that looks like */
    bool has_times, in_summary, has_summary;

    char *part; /* the current file of -ff, or NULL */
};

static void skip_line(struct strace *strace, const char *text, size_t number)
{
    char *reason = strace->lines.strays
                       ? NULL
                       : xformat("strace did not write \"%.60s\"%s%s, or not whole", text,
                                 strace->part ? " in " : "", strace->part ? strace->part : "");

    lines_skip(&strace->lines, 1, number, reason);
    free(reason);
}

static void skip(struct strace *strace, const char *text)
{
    if (strace->lines.is_unended)
        strace->lines.cut_at = strace->lines.number;
    else
        skip_line(strace, text, strace->lines.number);
}

static void add_line(struct strace *strace, const struct strace_line *line)
{
    calls_add_line(&strace->calls, line);
    strace->awaits_rest = line->kind <= STRACE_RESUMED && line->ending == STRACE_BROKEN_OFF;
    strace->has_times |= line->time != NO_TIME;
    strace->in_summary = false;
}

static void settle_doubt(struct strace *strace, bool is_call)
{
    struct strace_line line;

    if (!strace->doubtful.count)
        return;
    if (is_call && strace_parse_line(text_of(&strace->doubtful), &line)) {
        line.ending = STRACE_BROKEN_OFF;
        add_line(strace, &line);
    } else {
        skip_line(strace, text_of(&strace->doubtful), strace->doubtful_line);
    }
    strace->doubtful.count = 0;
}

static uint32_t locate(struct strace *strace, struct strace_frame frame)
{
    struct builder *builder = strace->builder;
    uint32_t file = builder_bytes(builder, frame.object.start, frame.object.length);
    uint32_t mapping = intern(&strace->objects, &file, sizeof file) + 1;

    if (mapping == builder->profile->mappings.count)
        array_push(&builder->profile->mappings, (struct mapping){.file = file, .has_functions = true});
    strace->name.count = 0;
    if (frame.function.length)
        text_append(&strace->name, frame.function.start, frame.function.length);
    else
        text_addf(&strace->name, "[%s]", path_base(profile_string(builder->profile, file)));
    return builder_named_location(builder, mapping, frame.address,
                                  builder_string(builder, text_of(&strace->name)));
}

static bool add_frame(struct strace *strace, const char *text)
{
    struct strace_frame frame;

    if (!take_text(&text, "> "))
        return false;

    uint32_t index = intern_find_string(&strace->frame_texts, text);

    if (index == NONE) {
        if (!strace_parse_frame(text, &frame))
            return text_starts_with(text, "unexpected_backtracing_error") ||
                   text_equal(text, "too many stack frames");
        index = intern_string(&strace->frame_texts, text);
        array_push(&strace->frame_locations, locate(strace, frame));
    }
    calls_add_frame(&strace->calls, strace->frame_locations.items[index]);
    return true;
}

/* Output that does not end in a newline runs into the next line of strace. */
static bool find_line(const char *text, struct strace_line *line)
{
    const char *prefix = strstr(text, "[pid ");
    bool is_quoted = prefix && (memchr(text, '"', (size_t)(prefix - text)) ||
                                head_mentions(text, (size_t)(prefix - text), "</"));

    if (prefix && !is_quoted && strace_parse_line(prefix, line))
        return true;
    return strace_parse_line(text, line) || (is_quoted && strace_parse_line(prefix, line));
}

/* Under -T every result has a time, so this one is cut short, or output that looks like a result. */
static bool lacks_duration(const struct strace *strace, const struct strace_line *line)
{
    return line->ending == STRACE_RETURNED && line->duration == NO_DURATION && strace->calls.has_durations;
}

static bool closes_earlier_line(const char *text)
{
    ptrdiff_t depth = 0;

    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth < 0;
}

/* With neither pid nor time, "main(argc)" and "sqrt(4) = 2" may as well be the program's output. */
static bool add_bare_call(struct strace *strace, const char *text, const struct strace_line *line)
{
    if (strace->has_times)
        return false;
    if (strace->awaits_rest || (strace->doubtful.count && strace->doubtful_prints)) {
        if (closes_earlier_line(text))
            return false;
        if (line->duration == NO_DURATION) {
            skip(strace, text);
            return true;
        }
    }
    settle_doubt(strace, strace->doubtful_prints);
    if (line->ending != STRACE_BROKEN_OFF) {
        add_line(strace, line);
    } else {
        text_add(&strace->doubtful, text);
        strace->doubtful_line = strace->lines.number;
        strace->doubtful_prints = strace_is_among(line->name, PRINTING_CALLS);
    }
    return true;
}

static bool add_event(struct strace *strace, const char *text)
{
    struct strace_line line;

    if (!find_line(text, &line))
        return false;

    /* A call that hangs has no newline either, but neither has it the start of a result. */
    if (strace->lines.is_unended && line.kind <= STRACE_RESUMED && strstr(text, " = ") &&
        (line.ending == STRACE_BROKEN_OFF || lacks_duration(strace, &line)))
        strace->lines.cut_at = strace->lines.number;

    bool is_bare = line.kind == STRACE_CALL && !line.pid && line.time == NO_TIME;

    if (lacks_duration(strace, &line) && (is_bare || strace_is_among(line.name, PRINTING_CALLS)))
        line.ending = STRACE_BROKEN_OFF;
    if (is_bare)
        return add_bare_call(strace, text, &line);
    /* "12 errors(s)" is no call of pid 12 among lines that have times. */
    if (line.kind == STRACE_CALL && line.ending == STRACE_BROKEN_OFF && *text != '[' &&
        strace->calls.all.count && strace->has_times != (line.time != NO_TIME))
        return false;
    settle_doubt(strace, strace->doubtful_prints);
    add_line(strace, &line);
    return true;
}

static bool add_rest(struct strace *strace, const char *text)
{
    struct strace_line rest;

    if (!(strace->awaits_rest || strace->doubtful.count) || !strace_parse_rest(text, &rest) ||
        lacks_duration(strace, &rest))
        return false;
    settle_doubt(strace, true);
    calls_add_rest(&strace->calls, &rest);
    strace->awaits_rest = false;
    return true;
}

/* A change between 32 and 64 bits, or a dump from -e read= or -e write=. */
static bool is_aside(const char *text)
{
    return strstr(text, "[ Process PID=") || (text_starts_with(text, "| ") && text_ends_with(text, " |")) ||
           (text_starts_with(text, "* ") && strstr(text, " bytes in buffer "));
}

static void add_text(struct strace *strace, const char *text)
{
    if (!*text || add_frame(strace, text) || add_event(strace, text) || add_rest(strace, text))
        return;
    if (strace_is_summary_heading(text))
        strace->in_summary = strace->has_summary = true;
    if (!strace->in_summary && !is_aside(text))
        skip(strace, text);
}

/* "strace: Process 12 attached" comes at any time, also in the middle of a call. */
static bool add_process_note(struct strace *strace, char *text)
{
    char *note = strstr(text, PROCESS_NOTE);

    if (!note)
        return false;

    const char *at = note + strlen(PROCESS_NOTE);
    uint32_t pid = strace_take_pid(&at, NULL);
    bool with_threads = text_starts_with(at, " attached with ") && text_ends_with(at, " threads");
    bool attached = with_threads || text_equal(at, " attached");

    if (!pid || !(attached || text_equal(at, " detached")))
        return false;
    *note = '\0';
    if (*text && !(*text == '/' && text_ends_with(text, "/"))) { /* not the folder of strace itself */
        add_text(strace, text);
        settle_doubt(strace, true);
    }
    if (attached)
        tasks_announce(&strace->calls.tasks, pid, with_threads);
    return true;
}

static bool start_part(struct strace *strace, const char *text)
{
    uint32_t pid = text_starts_with(text, STRACE_PART_MARK) ? strace_pid_in_name(text) : 0;

    if (!pid)
        return false;
    settle_doubt(strace, true);
    strace->awaits_rest = strace->in_summary = false;
    free(strace->part);
    strace->part = xstrdup(text + strlen(STRACE_PART_MARK));
    strace->lines.number = 0;
    calls_start_part(&strace->calls, pid);
    return true;
}

static bool add_lines(struct strace *strace, struct error *err)
{
    for (char *text; (text = lines_next(&strace->lines, err));) {
        struct strace_line line;

        text = text_trim(text);
        /* Later on, one may come from the program's progress bar. */
        if (strace->lines.number == 1 && strchr(text, '\r') && strace_parse_line(text, &line))
            return error_set(err, "line 1: a carriage return with no newline after it");
        if (strace->part && text_equal(text, STRACE_CUT_MARK))
            reading_warn(strace->reading, "%s is cut off; showing what came before the cut", strace->part);
        else if (!start_part(strace, text) && !add_process_note(strace, text))
            add_text(strace, text);
    }
    return !strace->lines.failed || (strace->part && error_wrap(err, "%s", strace->part));
}

static bool finish(struct strace *strace, const struct reading *reading, struct error *err)
{
    struct calls *calls = &strace->calls;
    struct mapping *program = &strace->builder->profile->mappings.items[0];

    settle_doubt(strace, true);
    tasks_name_first(&calls->tasks, strace_pid_in_name(reading->name));
    calls_finish(calls);
    if (!calls->all.count && strace->has_summary)
        return error_set(err, "only the summary of strace -c, which lacks the calls themselves; "
                              "run strace with -f -ttt -T in place of -c");
    if (!calls->all.count)
        return error_set(err, "strace output with no system call in it");
    array_each (stage, &calls->tasks.stages)
        if (calls->tasks.all.items[stage->task].parent == NONE && !program->file)
            program->file = stage->program;
    reading_warn_of_strays(reading, &strace->lines);
    reading_warn_of_cut(reading, strace->lines.cut_at);
    return strace_add_samples(reading, calls, err);
}

static bool read_strace(const struct reading *reading, struct error *err)
{
    struct strace strace = {
        .reading = reading, .builder = reading->builder, .lines = {.stream = reading->stream}};

    /* The first mapping is kept for the program. */
    array_push(&reading->builder->profile->mappings, (struct mapping){.has_functions = true});
    calls_init(&strace.calls, reading->builder);

    bool ok = add_lines(&strace, err) && finish(&strace, reading, err);

    lines_free(&strace.lines);
    calls_free(&strace.calls);
    intern_free(&strace.frame_texts);
    intern_free(&strace.objects);
    array_free(&strace.frame_locations);
    array_free(&strace.name);
    array_free(&strace.doubtful);
    free(strace.part);
    return ok;
}

static enum claim detect_strace(const char *head, size_t size)
{
    if (strace_detect(head, size) == NOT_STRACE)
        return CLAIM_NO;
    return strace_is_dense(head, size) ? CLAIM_SURE : CLAIM_IF_NAMED;
}

const struct reader strace_reader = {"strace", detect_strace, .read = read_strace, .is_part = strace_is_part,
                                     .join = strace_join};
