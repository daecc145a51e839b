#include "format/go_text/dump_line.h"

#include "profile/goroutines.h"

#define HEADER_WORD "goroutine "

/* Takes all up to the state. */
static bool take_header_start(const char **at, struct dump_header *header)
{
    *header = (struct dump_header){.start = *at};
    *at += strlen(HEADER_WORD);
    if (!take_number(at, &header->id))
        return false;
    for (; !take_text(at, "["); *at += strcspn(*at, " "))
        if (!take_text(at, "gp=") && !take_text(at, "m=") && !take_text(at, "mp="))
            return false;
    return true;
}

bool dump_parse_header(const char *line, struct dump_header *header)
{
    const char *end = line + strlen(line), *at = line;

    if (end - line < 2 || end[-1] != ':' || (end[-2] != ']' && end[-2] != '}'))
        return false;
    do
        at = text_starts_with(at, HEADER_WORD) ? at : strstr(at, HEADER_WORD);
    while (at && !take_header_start(&at, header));
    if (!at)
        return false;
    header->state = at;
    /* Go 1.26 has the labels within the brackets, and 1.27 after them. */
    header->state_end = strchr(at, '{') ? strstr(at, end[-2] == '}' ? "] {" : " labels:{") : NULL;
    if (header->state_end)
        header->labels = strchr(header->state_end, '{');
    else
        header->state_end = end - 2;
    return header->labels || end[-2] == ']';
}

bool dump_parse_broken_header(const char *line, struct dump_header *header)
{
    if (*line != *HEADER_WORD || !text_starts_with(line, HEADER_WORD) || !take_header_start(&line, header))
        return false;

    const char *close = strchr(line, ']');

    return !close || !close[1] || text_starts_with(close, "] {");
}

/* A label of the program's with one of our names becomes "label.state", say. */
static void rename_own_labels(struct builder *builder, struct go_sample *sample)
{
    array_each (label, &sample->labels) {
        const char *key = profile_string(builder->profile, label->key);

        if (text_equal(key, STATE_LABEL) || text_equal(key, WAITED_LABEL) || text_equal(key, CREATOR_LABEL) ||
            goroutine_label_identifies(key)) {
            char *renamed = xformat("label.%s", key);

            label->key = builder_string(builder, renamed);
            free(renamed);
        }
    }
}

bool dump_add_labels(const struct dump_header *header, struct builder *builder, struct go_sample *sample)
{
    const char *labels = header->labels, *state = header->state;
    size_t length = MIN(strcspn(state, ","), (size_t)(header->state_end - state));
    bool ok = !labels || go_take_labels(&labels, builder, sample);

    rename_own_labels(builder, sample);

    struct label label = {.key = builder_string(builder, STATE_LABEL)};

    label.text = builder_bytes(builder, state, length);
    array_push(&sample->labels, label);
    for (const char *at = state + length; at < header->state_end && take_text(&at, ",");
         at += strcspn(at, ",")) {
        struct label waited = {.text = NONE};

        if (take_number(&at, &waited.number) && take_text(&at, "minutes")) {
            waited.key = builder_string(builder, WAITED_LABEL);
            waited.unit = builder_string(builder, "minutes");
            array_push(&sample->labels, waited);
        }
    }
    return ok;
}

bool dump_parse_call(const char *line, struct dump_call *call)
{
    *call = (struct dump_call){.name = line};
    call->is_creator = *line == 'c' && take_text(&call->name, "created by ");
    call->length = strcspn(call->name, " ");
    if (call->is_creator)
        return true;

    const char *arguments = strrchr(line, '(');

    if (!arguments || arguments == line || arguments > line + call->length || !text_ends_with(arguments, ")"))
        return false;
    call->length = (size_t)(arguments - line);
    call->is_inlined = text_equal(arguments, "(...)");
    call->is_doubtful = arguments[1] != ')' && !strchr("0{._", arguments[1]);
    return true;
}

const char *dump_parse_place(const char *line, bool is_indented, int32_t *number)
{
    const char *colon = go_find_line_number(line, number);

    if (!colon)
        return NULL;

    const char *rest = strchr(colon, ' ');

    if (rest)
        return text_starts_with(rest, " +0x") || take_text(&rest, "fp=0x") || take_text(&rest, "pc=0x")
                   ? colon
                   : NULL;
    return is_indented || (!strchr(line, ' ') && (strstr(line, ".go:") || *line == '<')) ? colon : NULL;
}

bool dump_is_opening(const char *line)
{
    return text_starts_with(line, "panic: ") || text_starts_with(line, "fatal error: ") ||
           (text_starts_with(line, "SIG") && line[strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ12")] == ':');
}
