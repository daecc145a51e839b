#include "source/bundle/triage.h"

#include <ctype.h>

#include "base/text.h"
#include "format/wire.h"

/* Of pprof's Profile message. */
enum { SAMPLE_TYPE = 1, STRING_TABLE = 6, PERIOD_TYPE = 11, COMMENT = 13, LAST_FIELD = 15 };
enum { CONVINCING_FIELDS = 8 };

static bool belongs_in_profile(const struct wire_field *field)
{
    if (field->number <= STRING_TABLE || field->number == PERIOD_TYPE)
        return field->type == WIRE_BYTES;
    return field->number <= LAST_FIELD &&
           (field->type == WIRE_VARINT || (field->number == COMMENT && field->type == WIRE_BYTES));
}

static bool is_value_type(struct wire wire)
{
    struct wire_field type, unit;

    return wire_head(&wire, &type) && wire_head(&wire, &unit) && wire.at == wire.end && type.number == 1 &&
           unit.number == 2 && type.type == WIRE_VARINT && unit.type == WIRE_VARINT;
}

static enum verdict judge_pprof(struct wire wire)
{
    struct wire_field field;
    size_t fields = 0;

    for (; wire_head(&wire, &field); fields++, wire.at += field.size) {
        if (!belongs_in_profile(&field))
            return VERDICT_JUNK;
        if (field.size > (size_t)(wire.end - wire.at))
            break;
        if ((field.number == SAMPLE_TYPE || field.number == PERIOD_TYPE) &&
            is_value_type((struct wire){wire.at, wire.at + field.size}))
            return VERDICT_CAPTURE;
    }
    /* The types may come last. */
    return fields >= CONVINCING_FIELDS ? VERDICT_IF_IT_READS : VERDICT_JUNK;
}

/* Without semicolons, it is any list of counters, such as /proc/vmstat. */
static enum verdict judge_folded(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy;
    size_t lines = 0, stacks = 0, unspaced = 0;

    for (char *line; (line = strsep(&rest, "\n"));) {
        line = text_trim(line);
        if (!*line || *line == '#')
            continue;

        const char *joint = strchr(line, ';');

        lines++;
        stacks += joint && joint[1] != ' ';
        unspaced +=
            joint && joint < line + strcspn(line, " ") && isdigit((unsigned char)line[strlen(line) - 1]);
    }
    free(copy);
    if (stacks * 4 < lines || !stacks)
        return VERDICT_JUNK;
    return unspaced > 2 && unspaced * 4 >= lines * 3 ? VERDICT_CAPTURE : VERDICT_IF_IT_READS;
}

static bool mentions(const char *head, size_t size, const char *text)
{
    return memmem(head, size, text, strlen(text)) != NULL;
}

static enum verdict judge_json(const char *head, size_t size)
{
    if (mentions(head, size, "\"callFrame\"") || mentions(head, size, "speedscope.app/file-format"))
        return VERDICT_CAPTURE;
    return mentions(head, size, "\"timeDeltas\"") || mentions(head, size, "\"frames\"") ||
                   mentions(head, size, "\"startValue\"")
               ? VERDICT_IF_IT_READS
               : VERDICT_JUNK;
}

/* A document may quote a few calls. The traced program's own output may stand between real ones. */
static enum verdict judge_strace(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy;
    size_t lines = 0, calls = 0;

    for (const char *line; (line = strsep(&rest, "\n"));) {
        lines += *line && !text_starts_with(line, " > ");
        calls += (strchr(line, ')') && strstr(line, " = ")) || strstr(line, "<unfinished ");
    }
    free(copy);
    return calls * 3 >= lines ? VERDICT_CAPTURE : VERDICT_JUNK;
}

const struct reader *triage_find_reader(const struct stream *stream)
{
    const struct reader *reader = reader_claiming(stream);
    const char *head = (const char *)stream->at;
    size_t size = MIN(stream_available(stream), READER_PEEK);

    /* A log's first request may come later, or have fields that only the flags name. */
    if (reader == &json_reader && (mentions(head, size, "}\n{") || mentions(head, size, "}\r\n{")))
        return &request_log_reader;
    return reader;
}

enum verdict triage_judge(const struct reader *reader, const struct stream *stream)
{
    const char *head = (const char *)stream->at;
    size_t size = MIN(stream_available(stream), READER_PEEK);

    if (!reader)
        return VERDICT_JUNK;
    if (reader == &pprof_reader)
        return judge_pprof((struct wire){stream->at, stream->at + size});
    if (reader == &folded_reader)
        return judge_folded(head, size);
    if (reader == &json_reader)
        return judge_json(head, size);
    if (reader == &strace_reader)
        return judge_strace(head, size);
    /* Many a log looks like the start of these. */
    if (reader == &perf_script_reader || reader == &go_dump_reader || reader == &request_log_reader)
        return VERDICT_IF_IT_READS;
    return VERDICT_CAPTURE;
}
