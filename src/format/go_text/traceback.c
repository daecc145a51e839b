#include "format/go_text/traceback.h"

#include <ctype.h>

#include "format/go_text/pointers.h"
#include "format/log_wrapping.h"
#include "profile/goroutines.h"

#define MAIN_GOROUTINE 1
#define ANCESTOR "[originating from goroutine "
#define MAX_PREFIX 512
#define SYSLOG_TAB "#011"

static void add_strays(struct traceback *traceback, size_t count, size_t first)
{
    if (!traceback->goroutine.strays)
        traceback->goroutine.first_stray = first;
    traceback->goroutine.strays += count;
}

/* The goroutine goes on in this line, so any others since its last were within it. */
static void claim_line(struct traceback *traceback, size_t number)
{
    add_strays(traceback, traceback->others, traceback->first_other);
    traceback->line = number;
    traceback->others = 0;
    traceback->after_blank = false;
    traceback->lead_in = AFTER_NOTHING;
}

static void add_frame(struct traceback *traceback, uint32_t name, const char *file, const char *colon,
                      int32_t number)
{
    struct line line = {.function = go_function(traceback->builder, name, file, colon), .number = number};

    array_push(&traceback->sample.frames,
               (struct go_frame){.line = line, .inlined = traceback->has_call && traceback->call.is_inlined});
    traceback->is_rooted = false;
}

static void add_bare_frame(struct traceback *traceback, const char *name, size_t number)
{
    const char *no_file = "";

    claim_line(traceback, number);
    add_frame(traceback, builder_string(traceback->builder, name), no_file, no_file, 0);
}

static void close_goroutine(struct traceback *traceback)
{
    struct goroutine *goroutine = &traceback->goroutine;

    goroutine->sample = go_sample_take(&traceback->sample, traceback->builder);
    snapshot_add(&traceback->snapshot, *goroutine);
    traceback->is_open = false;
}

static bool is_root_of_main(const char *name)
{
    return text_equal(name, "main.main") || text_equal(name, "runtime.main") || strstr(name, ".init");
}

static void settle_call(struct traceback *traceback, const char *file, const char *colon, int32_t number)
{
    struct builder *builder = traceback->builder;
    uint32_t name = traceback->call_name;

    if (traceback->call.is_creator) {
        array_push(&traceback->sample.labels,
                   (struct label){.key = builder_string(builder, CREATOR_LABEL), .text = name});
        close_goroutine(traceback); /* what follows, such as its ancestors, is not its stack */
    } else if (text_equal(profile_string(builder->profile, name), "runtime.goexit")) {
        traceback->is_rooted = true;
    } else {
        add_frame(traceback, name, file, colon, number);
        traceback->is_rooted = traceback->goroutine.id == MAIN_GOROUTINE
                                   ? is_root_of_main(profile_string(builder->profile, name))
                                   : traceback->may_lack_creator;
    }
    traceback->has_call = false;
}

static void settle_call_without_place(struct traceback *traceback)
{
    const char *no_file = "";

    if (traceback->has_call && !traceback->call.is_doubtful)
        settle_call(traceback, no_file, no_file, 0);
    traceback->has_call = false;
}

static void end_goroutine(struct traceback *traceback)
{
    if (traceback->has_call)
        add_strays(traceback, 1, traceback->line);
    settle_call_without_place(traceback);
    if (traceback->is_open)
        close_goroutine(traceback);
}

static void start_goroutine(struct traceback *traceback, const struct dump_header *header, size_t number)
{
    const char *state = header->state ? header->state : "";

    end_goroutine(traceback);
    traceback->goroutine = (struct goroutine){.id = header->id,
                                              .line = number,
                                              .lead_in = traceback->lead_in,
                                              .is_running = text_starts_with(state, "running")};
    traceback->is_open = true;
    traceback->is_rooted = traceback->has_ancestors = false;
    traceback->others = traceback->cut_at = 0;
    claim_line(traceback, number);
    /* No goroutine starts one that C calls into. */
    traceback->may_lack_creator = !header->id || (strchr(state, ',') && strstr(state, "locked to thread"));
    if (!header->state || !dump_add_labels(header, traceback->builder, &traceback->sample))
        add_strays(traceback, 1, number);
}

static bool read_call(struct traceback *traceback, const char *line, size_t number)
{
    struct dump_call call;

    if (!dump_parse_call(line, &call) || (call.is_doubtful && traceback->has_call))
        return false;
    if (traceback->others && traceback->after_blank && traceback->sample.frames.count &&
        !traceback->has_call) {
        end_goroutine(traceback); /* the log has moved on, to a stack of another kind */
        return false;
    }
    if (traceback->has_call)
        add_strays(traceback, 1, traceback->line);
    settle_call_without_place(traceback);
    claim_line(traceback, number);
    traceback->has_call = traceback->is_open;
    traceback->call = call;
    traceback->call_name = builder_bytes(traceback->builder, call.name, call.length);
    if (traceback->is_open && !call.is_creator && !call.is_doubtful)
        pointers_read_call(&traceback->snapshot, &traceback->goroutine,
                           profile_string(traceback->builder->profile, traceback->call_name),
                           traceback->call_name, call.name + call.length);
    return true;
}

static bool read_place(struct traceback *traceback, const char *line, bool is_indented, size_t number)
{
    int32_t at = 0;
    const char *colon = dump_parse_place(line, is_indented, &at);

    if (colon && traceback->has_call) {
        claim_line(traceback, number);
        settle_call(traceback, line, colon, at);
    } else if (is_indented && traceback->others == 1 && strstr(line, "pc=0x") && !strstr(line, "fp=0x")) {
        traceback->others = 0; /* it was the name of a C function */
        claim_line(traceback, number);
        add_frame(traceback, builder_string(traceback->builder, text_of(&traceback->last_other)), line,
                  colon ? colon : line, at);
    } else if (colon && strstr(colon, " +0x") && !traceback->after_blank) {
        if (!traceback->others)
            add_strays(traceback, 1, number);
        claim_line(traceback, number);
        add_frame(traceback, builder_string(traceback->builder, "<unreadable call>"), line, colon, at);
    } else {
        return false;
    }
    return true;
}

static bool read_stack_line(struct traceback *traceback, const char *line, bool is_indented, size_t number)
{
    if (traceback->has_call)
        return read_place(traceback, line, is_indented, number) || read_call(traceback, line, number);
    if (read_call(traceback, line, number))
        return true;
    if (!traceback->is_open)
        return false;
    if (text_starts_with(line, ANCESTOR) || text_equal(line, "runtime stack:")) {
        end_goroutine(traceback);
    } else if (text_starts_with(line, "...") && text_ends_with(line, " frames elided...")) {
        add_bare_frame(traceback, "<frames elided>", number);
        traceback->is_rooted = traceback->goroutine.id == MAIN_GOROUTINE && !isdigit((unsigned char)line[3]);
    } else if (text_ends_with(line, "; stack unavailable")) {
        add_bare_frame(traceback, "<stack unavailable>", number);
        traceback->goroutine.is_running = false;
        traceback->is_rooted = traceback->goroutine.id == MAIN_GOROUTINE;
    } else {
        return read_place(traceback, line, is_indented, number);
    }
    return true;
}

/* Go's own lines between goroutines: ancestors, and where a thread stands. */
static bool is_aside(const char *line, bool is_indented)
{
    return text_starts_with(line, ANCESTOR) || dump_parse_call(line, &(struct dump_call){0}) ||
           dump_parse_place(line, is_indented, &(int32_t){0});
}

static void read_other(struct traceback *traceback, const char *line, bool is_indented, size_t number)
{
    enum lead_in lead_in = dump_is_opening(line) ? AFTER_OPENING : AFTER_TEXT;
    struct snapshot *snapshot = &traceback->snapshot;

    /* A creator with no goroutine: another line has broken into its header. */
    if (!traceback->is_open && !traceback->has_ancestors && text_starts_with(line, "created by ") &&
        snapshot->goroutines.count && !array_last(&snapshot->goroutines).strays++)
        array_last(&snapshot->goroutines).first_stray = number;
    if (!traceback->is_open && !traceback->others && is_aside(line, is_indented))
        return;
    if (!traceback->others++)
        traceback->first_other = number;
    if (lead_in == AFTER_OPENING && *line == 'S' && text_equal(text_of(&traceback->last_other), "-----"))
        lead_in = AFTER_RELAY;
    traceback->lead_in = lead_in >= AFTER_OPENING ? lead_in : MAX(traceback->lead_in, lead_in);
    traceback->last_other.count = 0;
    text_add(&traceback->last_other, line);
}

/* A logger may put its prefix before every line, or only before the first. */
static char *skip_own_prefix(struct traceback *traceback, char *line)
{
    char *rest = traceback->prefix.count ? log_skip_prefix_like(line, text_of(&traceback->prefix)) : line;

    if (!rest && dump_parse_call(text_trim(line), &(struct dump_call){0}))
        traceback->prefix.count = 0;
    return rest ? rest : line;
}

/* Whether a last line that is no part of a goroutine may be the stump of one that is. */
static bool is_stump(const struct traceback *traceback, const char *line)
{
    return text_starts_with("goroutine ", line) ||
           (text_starts_with(line, "goroutine ") && isdigit((unsigned char)line[10])) ||
           (!traceback->others &&
            (traceback->after_blank || !strchr(line, ' ') || text_starts_with("created by ", line)));
}

/* Whether a last line might read well although its name or line number has lost its end. */
static bool may_be_short(const struct traceback *traceback, const char *line)
{
    if (!traceback->has_call)
        return text_starts_with(line, "created by ");
    return !strstr(line, " +0x") || !isxdigit((unsigned char)line[strlen(line) - 1]);
}

void traceback_read(struct traceback *traceback, char *whole, size_t number, bool is_unended)
{
    char *text = skip_own_prefix(traceback, whole);
    bool has_syslog_tab = *text == *SYSLOG_TAB && text_starts_with(text, SYSLOG_TAB),
         is_indented = has_syslog_tab || isblank((unsigned char)*text);
    const char *line = text_trim(text + (has_syslog_tab ? strlen(SYSLOG_TAB) : 0));
    struct dump_header header;

    traceback->has_ancestors |= *line == '[' && text_starts_with(line, ANCESTOR);
    if (dump_parse_header(line, &header)) {
        if (header.start != line) {
            traceback->lead_in = MAX(traceback->lead_in, AFTER_TEXT);
            traceback->prefix.count = 0;
            text_append(&traceback->prefix, whole, MIN((size_t)(header.start - whole), MAX_PREFIX));
        }
        start_goroutine(traceback, &header, number);
    } else if (is_unended && may_be_short(traceback, line)) {
        traceback->cut_at = number;
    } else if (!is_unended && dump_parse_broken_header(line, &header)) {
        start_goroutine(traceback, &header, number);
    } else if (!*line && !is_unended) {
        traceback->after_blank = true;
    } else if (!*line || !traceback->is_open || !read_stack_line(traceback, line, is_indented, number)) {
        if (is_unended && is_stump(traceback, line))
            traceback->cut_at = number;
        read_other(traceback, line, is_indented, number);
    }
}

/* Go ends each goroutine but the main one with its creator, and puts a blank line before the next. */
void traceback_finish(struct traceback *traceback)
{
    bool is_whole = !traceback->is_open ||
                    (!traceback->has_call &&
                     (traceback->is_rooted || (traceback->after_blank && traceback->sample.frames.count)));

    if (!is_whole && !traceback->cut_at)
        traceback->cut_at = traceback->others ? traceback->first_other : traceback->line;
    settle_call_without_place(traceback);
    end_goroutine(traceback);
}

void traceback_free(struct traceback *traceback)
{
    snapshot_free(&traceback->snapshot);
    go_sample_free(&traceback->sample);
    array_free(&traceback->last_other);
    array_free(&traceback->prefix);
}
