#include "format/perf/layout.h"

#include "format/perf/events.h"

bool perf_tells_of_loss(const char *text)
{
    return (text_starts_with(text, "Processed ") && strstr(text, " and lost ")) ||
           text_starts_with(text, "AUX data lost ");
}

static void trim_end(char *text)
{
    char *end = text + strlen(text);

    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
}

static char indent_of(const char *text)
{
    return isblank((unsigned char)*text) ? *text : '\0';
}

/* FILE:LINE, or OBJECT[ADDRESS] if that is not known. */
static bool read_source(const char *text, struct perf_line *line)
{
    const char *start = text + strspn(text, BLANKS), *end = perf_frame_find_trailer(text);
    const char *colon = end > start ? memrchr(start, ':', (size_t)(end - start)) : NULL;
    char *after;

    line->file = (struct perf_text){start, 0};
    line->number = 0;
    if (!colon) {
        const char *open = end > start ? memrchr(start, '[', (size_t)(end - start)) : NULL;

        return open && open > start && open[-1] != ' ' && open[1 + strspn(open + 1, HEX_DIGITS)] == ']';
    }
    if (!isdigit((unsigned char)colon[1]))
        return false;

    long number = strtol(colon + 1, &after, 10);

    line->number = (int32_t)MIN(number, INT32_MAX);
    line->file.length = text_starts_with(start, "??:") ? 0 : (size_t)(colon - start);
    return after == end || text_starts_with(after, " (");
}

/* What -F +brstackinsn prints: an address and its instruction between tabs, under the function's name. */
static bool is_disassembly(const char *text, struct perf_word first)
{
    return (perf_word_is_address(first)
                ? *first.end == '\t' && *first.start == '0' && first.width == 1 + PERF_ADDRESS_WIDTH
                : first.end[-1] == ':');
}

/* After a call chain, "ilen: 3 insn: 48" would pass for a command, a task and an event. */
static bool is_instruction(const char *text)
{
    return text_starts_with(text, " ilen: ") || text_starts_with(text, " insn: ") ||
           text_starts_with(text, " ABI:");
}

static bool is_extra(const char *text, struct perf_word first)
{
    if (*text == '|') /* -F +srccode */
        return isdigit((unsigned char)text[1]);
    if (!indent_of(text)) /* the last word of a warning about a loss */
        return text_equal(text, "Check IO/CPU overload!");
    return perf_frame_find_trailer(text) == text || text_starts_with(first.start, "BPF ") ||
           (perf_word_length(first) == strlen("0000:") &&
            text_starts_with(first.start + strspn(first.start, HEX_DIGITS), ": "));
}

/* Perf's own comments start with "# ", and so may the name of a thread. */
static bool is_comment(const char *text, const struct perf_heading *heading)
{
    if (*text != '#' || !heading)
        return *text == '#';
    if (text[1] && text[1] != ' ')
        return false;
    return !(heading->fields & ~(unsigned)PERF_EVENT) || heading->command.length > PERF_MAX_THREAD_NAME ||
           (!(heading->fields & PERF_TIME) && memchr(text, ':', heading->command.length));
}

static bool is_timed_task(const struct perf_heading *heading)
{
    return (heading->fields & PERF_TIME) && (heading->fields & PERF_TASK);
}

static bool fits(const struct perf_layout *layout, const struct perf_heading *heading)
{
    return is_timed_task(heading) ||
           (layout->has_headings && (heading->fields & layout->fields) == layout->fields);
}

static enum perf_line_kind read_heading(const char *text, struct perf_line *line)
{
    const struct perf_heading *heading = &line->heading;

    if (strstr(text, "PERF_RECORD_"))
        return PERF_LINE_RECORD;
    if (text_starts_with(heading->event.start, "metric:") && heading->event.start > text &&
        heading->event.start[-1] == '\t')
        return PERF_LINE_EXTRA;
    line->has_frame = perf_heading_frame(heading, &line->frame);
    return PERF_LINE_HEADING;
}

static enum perf_line_kind read_line(const struct perf_layout *layout, const char *text,
                                     struct perf_line *line)
{
    struct perf_word first = perf_word_at(text);

    if (!*first.start)
        return PERF_LINE_BLANK;
    if (*text == '\t' ? is_disassembly(text, first) : is_instruction(text))
        return PERF_LINE_EXTRA;
    if (*text != '\t' && perf_tells_of_loss(text))
        return PERF_LINE_LOSS;

    bool parses = *text != '\t' && perf_heading_read(text, layout->fields & PERF_TASK, &line->heading);
    bool is_heading = parses && fits(layout, &line->heading);

    if (is_comment(text, is_heading ? &line->heading : NULL))
        return PERF_LINE_COMMENT;
    if (is_heading && perf_heading_is_distinct(&line->heading))
        return read_heading(text, line);
    if (perf_frame_read(text, &line->frame)) {
        bool is_in_line = indent_of(text) == layout->indent && layout->has_chains;

        if (*text == '\t' ? text[1] != '\t' || line->frame.object.length
                          : (is_in_line && (layout->indent || !layout->has_objects)) ||
                                (perf_frame_has_file(&line->frame) &&
                                 (!is_heading || (layout->has_chains && layout->indent != '\t'))))
            return PERF_LINE_FRAME;
    }

    bool has_frame = is_heading && perf_heading_frame(&line->heading, &line->frame);

    /* With few fields, the padding of a heading may look like that of something else. */
    if (has_frame && !layout->has_chains)
        return read_heading(text, line);
    if (is_extra(text, first))
        return PERF_LINE_EXTRA;
    if (*text == ' ' && read_source(text, line))
        return PERF_LINE_SOURCE;
    if (text_starts_with(text, "PERF_RECORD_"))
        return PERF_LINE_RECORD;
    return is_heading && layout->has_chains ? read_heading(text, line) : PERF_LINE_OTHER;
}

void perf_layout_read(const struct perf_layout *layout, char *text, struct perf_line *line)
{
    trim_end(text);
    line->kind = read_line(layout, text, line);
}

/* A heading could be a line of a log, so it needs a frame to bear it out. */
struct survey {
    struct perf_layout layout;
    unsigned fields[2]; /* of the headings that are vague, and of those that are distinct */
    size_t headings[2], frames, lines;
    bool starts_well, is_sure;

    struct perf_heading heading; /* the last */
    enum { BETWEEN_SAMPLES, AFTER_UNPROVEN, AFTER_HEADING, IN_CHAIN } place;
};

static void count_heading(struct survey *survey, size_t line)
{
    bool is_distinct = perf_heading_is_distinct(&survey->heading);

    survey->fields[is_distinct] &= survey->heading.fields;
    survey->headings[is_distinct]++;
    survey->starts_well |= line == 1;
}

static void note_object(struct survey *survey, const struct perf_frame *frame)
{
    survey->layout.has_objects |= perf_frame_has_file(frame);
    survey->is_sure |= perf_frame_has_file(frame) && (survey->heading.fields & PERF_TIME);
}

static bool survey_frame(struct survey *survey, const char *text)
{
    struct perf_frame frame;
    bool is_in_sample = survey->place != BETWEEN_SAMPLES;
    bool is_expected = is_in_sample && perf_heading_is_distinct(&survey->heading);

    if (!perf_frame_read(text, &frame))
        return false;
    if (*text == '\t'
            ? perf_word_at(text).width != 1 + PERF_ADDRESS_WIDTH && !perf_frame_has_file(&frame) &&
                  !(is_in_sample && survey->heading.fields && frame.symbol.length)
            : !is_expected || !(indent_of(text) ? frame.symbol.length : perf_frame_has_file(&frame)))
        return false;
    if (survey->place == AFTER_UNPROVEN)
        count_heading(survey, survey->lines);
    if (!survey->frames++ || *text == '\t')
        survey->layout.indent = indent_of(text);
    survey->lines++;
    survey->place = IN_CHAIN;
    note_object(survey, &frame);
    return true;
}

static void survey_heading(struct survey *survey, const struct perf_heading *heading,
                           const struct perf_frame *frame)
{
    survey->heading = *heading;
    survey->place = AFTER_UNPROVEN;
    if (frame) {
        count_heading(survey, survey->lines);
        note_object(survey, frame);
        survey->place = frame->symbol.length ? BETWEEN_SAMPLES : AFTER_HEADING;
    } else if (is_timed_task(heading) &&
               (heading->event.length || !*heading->rest)) { /* a tracepoint may have none */
        count_heading(survey, survey->lines);
        survey->place = AFTER_HEADING;
    }
}

/* Not "404 not found". */
static bool find_plain_frame(struct perf_line *line)
{
    const struct perf_heading *heading = &line->heading;

    return perf_heading_frame(heading, &line->frame) &&
           (is_timed_task(heading) || perf_frame_has_file(&line->frame) ||
            (line->frame.symbol.length && (perf_word_is_padded_address(perf_word_at(heading->rest)) ||
                                           perf_event_is_tracepoint(heading->event))));
}

static void survey_line(struct survey *survey, const char *text)
{
    struct perf_line line;
    bool parses = *text != '\t' && !is_instruction(text) && perf_heading_read(text, true, &line.heading);
    bool is_distinct = parses && perf_heading_is_distinct(&line.heading);

    if (!*text || is_comment(text, parses ? &line.heading : NULL) || strstr(text, "PERF_RECORD_")) {
        if (survey->place == IN_CHAIN)
            survey->place = BETWEEN_SAMPLES;
        return;
    }
    if (!is_distinct && survey_frame(survey, text))
        return;

    bool has_frame = parses && (is_distinct || !survey->frames) && find_plain_frame(&line);

    if (!is_distinct && !has_frame &&
        (is_extra(text, perf_word_at(text)) || (*text == ' ' && read_source(text, &line)))) {
        /* Such fields take the place of the blank line after a chain. */
        if (survey->place == IN_CHAIN && perf_frame_find_trailer(text) == text)
            survey->place = BETWEEN_SAMPLES;
        return;
    }
    survey->lines++;
    /* Within a sample, what has less than its heading is a stray. */
    if (parses && (survey->place <= AFTER_UNPROVEN || is_timed_task(&line.heading) ||
                   (is_distinct && line.heading.fields == survey->heading.fields)))
        survey_heading(survey, &line.heading, has_frame ? &line.frame : NULL);
    else if (survey->place == AFTER_UNPROVEN)
        survey->place = BETWEEN_SAMPLES;
}

struct perf_layout perf_layout_survey(const char *head, size_t size)
{
    struct survey survey = {.fields = {~0U, ~0U}};
    struct perf_layout *layout = &survey.layout;
    char *copy = xstrndup(head, size), *rest = copy;

    /* A last line with no end may be cut, so it counts only if there is little else. */
    for (char *text; (text = strsep(&rest, "\n")) && (rest || survey.lines < 2);) {
        text = text_line_content(text);
        trim_end(text);
        survey_line(&survey, text);
    }
    free(copy);

    /* A thread that is named "12" makes a vague heading look distinct. */
    bool is_distinct = survey.headings[true] && survey.headings[true] >= survey.headings[false];
    size_t headings = survey.headings[is_distinct], known = headings + survey.frames;

    layout->has_headings = headings;
    layout->has_chains = survey.frames;
    layout->fields = headings ? survey.fields[is_distinct] & survey.fields[true] : 0;
    /* Perf leaves these out for some kinds of event. */
    if (is_distinct)
        layout->fields &=
            layout->fields & (PERF_TASK | PERF_TIME) ? ~(unsigned)(PERF_CPU | PERF_PERIOD) : ~0U;
    if (known && ((is_distinct && survey.starts_well) || known * 2 >= survey.lines))
        layout->claim = survey.is_sure                       ? CLAIM_SURE
                        : is_distinct || layout->has_objects ? CLAIM_MAYBE
                                                             : CLAIM_IF_NAMED;
    return *layout;
}
