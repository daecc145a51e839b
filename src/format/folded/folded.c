/* Folded stacks: "root;caller;leaf COUNT", or "root;caller;leaf BEFORE AFTER" in the differential form. */
#include <ctype.h>
#include <math.h>

#include "format/text_reading.h"
#include "stream/lines.h"

#define MAX_DECIMALS 9
#define MAX_VALUE 0x1p62L

struct count {
    long double value;
    int decimals;
};

/* Only the whole file tells whether a leaf's last word is a count, so lines wait in this form. */
struct folded_row {
    uint32_t callers, leaf;
    struct count count;
};

struct folded {
    struct builder *builder;
    struct interner callers; /* lists of locations, leaf first */
    struct interner leaves;  /* text */
    ARRAY(struct folded_row) rows;
    index_list frames, cuts, brackets;
};

static bool parse_count(const char *word, struct count *count)
{
    const char *digits = word + (*word == '-'), *point = digits + strspn(digits, DIGITS);
    const char *exponent = strpbrk(word, "eE");
    char *end;

    if (word[strspn(word, DIGITS ".eE+-")] || !(isdigit((unsigned char)*digits) || *digits == '.'))
        return false;
    count->value = strtold(word, &end);

    size_t places = *point == '.' ? strspn(point + 1, DIGITS) : 0;
    long shift = exponent ? strtol(exponent + 1, NULL, 10) : 0;

    while (places && point[places] == '0')
        places--;
    count->decimals = (int)MAX((long)places - CLAMP(shift, -99, 99), 0);
    return !*end;
}

/* Cuts the last word off a trimmed text if it is a number. */
static bool cut_count(char *text, struct count *count)
{
    char *word = text + strlen(text);

    while (word > text && !isblank((unsigned char)word[-1]))
        word--;
    if (!parse_count(word, count))
        return false;
    while (word > text && isblank((unsigned char)word[-1]))
        word--;
    *word = '\0';
    return true;
}

/* Prose puts a space after its semicolons. */
static bool joins_frames(const char *text)
{
    for (const char *at = text; (at = strchr(at, ';')); at++)
        if (at[1] && at[1] != ' ')
            return true;
    return false;
}

/* A thread may be named "#2 pool", so a line with "#" is a comment unless it has the shape of a stack. */
static bool is_comment(const char *line)
{
    const char *word = line + strlen(line);
    struct count count;

    if (*line != '#')
        return false;
    while (word > line && !isblank((unsigned char)word[-1]))
        word--;
    return isblank((unsigned char)line[1]) || !joins_frames(line) || !parse_count(word, &count);
}

static enum claim detect_folded(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy;
    size_t lines = 0, counted = 0, stacks = 0, lone_frames = 0;
    bool is_metrics = false, is_long_stack = false;

    for (char *line; (line = strsep(&rest, "\n"));) {
        struct count count;

        line = text_trim(text_line_content(line));
        is_metrics |= text_starts_with(line, "# TYPE "); /* the /metrics page of a server */
        if (!*line || is_comment(line))
            continue;
        if (!rest && size == READER_PEEK) {
            is_long_stack = !lines && joins_frames(line) && !strchr(line, '"') && !strstr(line, "</");
            break;
        }
        lines++;
        if (!cut_count(line, &count))
            continue;
        cut_count(line, &count); /* the other column of a differential file */
        counted++;
        stacks += joins_frames(line);
        lone_frames += *line && (!strpbrk(line, BLANKS ",") || text_ends_with(line, ")"));
    }
    free(copy);
    if (is_metrics)
        return CLAIM_NO;
    if (is_long_stack)
        return CLAIM_MAYBE;
    /* A few bad lines are for the reader to point out. */
    if (stacks && counted * 2 >= lines)
        return stacks * 2 >= lines ? CLAIM_SURE : stacks * 4 >= lines ? CLAIM_MAYBE : CLAIM_IF_NAMED;
    /* Without semicolons, it could be any list of counters, such as /proc/vmstat. */
    return lines && lone_frames == lines ? CLAIM_IF_NAMED : CLAIM_NO;
}

static uint32_t locate(struct builder *builder, const char *frame)
{
    return builder_named_location(builder, NONE, 0, builder_string(builder, frame));
}

/* A semicolon in brackets is part of a Go or Rust type. A bracket that never closes is a Java array. */
static void find_cuts(struct folded *folded, const char *stack)
{
    folded->cuts.count = folded->brackets.count = 0;
    for (const char *at = stack; (at = strpbrk(at, ";[]")); at++) {
        if (*at == ';')
            array_push(&folded->cuts, (uint32_t)(at - stack));
        else if (*at == '[')
            array_push(&folded->brackets, (uint32_t)folded->cuts.count);
        else if (folded->brackets.count)
            folded->cuts.count = folded->brackets.items[--folded->brackets.count];
    }
}

static bool add_line(struct folded *folded, char *line, struct error *err)
{
    char *stack = text_trim(line);
    struct folded_row row;

    if (!*stack || is_comment(stack))
        return true;
    if (strchr(stack, '\r'))
        return error_set(err, "a carriage return with no newline after it");
    if (!cut_count(stack, &row.count))
        return lines_stray(err, "no count at the end of the folded stack \"%.60s\"", stack);
    if (fabsl(row.count.value) > MAX_VALUE)
        return error_set(err, "the count is too large");
    find_cuts(folded, stack);
    row.leaf =
        intern_string(&folded->leaves, folded->cuts.count ? stack + array_last(&folded->cuts) + 1 : stack);
    folded->frames.count = 0;
    array_reserve(&folded->frames, 1);
    for (size_t i = folded->cuts.count; i-- > 0;) {
        const char *frame = i ? stack + folded->cuts.items[i - 1] + 1 : stack;

        stack[folded->cuts.items[i]] = '\0';
        if (*frame)
            array_push(&folded->frames, locate(folded->builder, frame));
    }
    row.callers = intern(&folded->callers, folded->frames.items, folded->frames.count * sizeof(uint32_t));
    array_push(&folded->rows, row);
    return true;
}

static char *copy_leaf(const struct folded *folded, const struct folded_row *row)
{
    return xstrdup(intern_item(&folded->leaves, row->leaf));
}

/*
 * In the differential form every line has two numbers, and no stack comes twice. So "worker 1" is a name if
 * "worker 2" has the same callers, or if it is itself a caller somewhere.
 */
static bool has_two_columns(const struct folded *folded, const struct reading *reading)
{
    struct interner names = {0}, stacks = {0};
    size_t pairs = 0;

    array_each (row, &folded->rows) {
        char *leaf = copy_leaf(folded, row);
        bool is_caller = intern_find_string(&folded->builder->profile->strings, leaf) != NONE;
        struct count count;

        if (!is_caller && cut_count(leaf, &count) && *leaf && fabsl(count.value) <= MAX_VALUE) {
            intern_pair(&stacks, row->callers, intern_string(&names, leaf));
            pairs++;
        }
        free(leaf);
    }

    bool two = pairs && intern_count(&stacks) == folded->rows.count;

    if (!two && pairs * 2 > folded->rows.count)
        reading_warn(reading, "most lines end in two numbers, and the first was read as part of a name: "
                              "a differential file has two on every line, and each stack once");
    intern_free(&names);
    intern_free(&stacks);
    return two;
}

/* The power of ten that makes every count whole, as far as 64 bits allow. */
static int64_t choose_divisor(const struct folded *folded, bool two_columns, const struct reading *reading)
{
    long double total = 0;
    int64_t divisor = 1;
    int wanted = 0, decimals = 0;

    array_each (row, &folded->rows) {
        struct count before = {0};

        if (two_columns) {
            char *leaf = copy_leaf(folded, row);

            cut_count(leaf, &before);
            free(leaf);
        }
        total += fabsl(row->count.value) + fabsl(before.value);
        wanted = MAX(wanted, MAX(row->count.decimals, before.decimals));
    }
    for (; decimals < MIN(wanted, MAX_DECIMALS) && total * divisor * 10 < MAX_VALUE; decimals++)
        divisor *= 10;
    if (decimals < wanted)
        reading_warn(reading, "counts are rounded to %d decimals", decimals);
    return divisor;
}

static void add_samples(struct folded *folded, const struct reading *reading)
{
    struct builder *builder = folded->builder;
    bool two_columns = has_two_columns(folded, reading);
    int64_t divisor = choose_divisor(folded, two_columns, reading);
    uint32_t name = builder_string(builder, reading->name), inputs[SIDE_COUNT];
    int sides = two_columns ? SIDE_COUNT : 1;

    builder_type(builder, "samples", "count");
    array_last(&builder->profile->types).divisor = divisor;
    for (int side = 0; side < sides; side++)
        inputs[side] = builder_input(builder, (struct input){.name = name, .side = (enum side)side});
    array_each (row, &folded->rows) {
        char *leaf = copy_leaf(folded, row);
        const uint32_t *callers = intern_item(&folded->callers, row->callers);
        struct count counts[SIDE_COUNT] = {[SIDE_NEW] = row->count};

        if (two_columns)
            cut_count(leaf, &counts[SIDE_BASE]);
        folded->frames.count = 0;
        if (*leaf)
            array_push(&folded->frames, locate(builder, leaf));
        for (size_t i = 0; i < intern_size(&folded->callers, row->callers) / sizeof *callers; i++)
            array_push(&folded->frames, callers[i]);

        uint32_t stack = builder_stack(builder, folded->frames.items, folded->frames.count);

        for (int side = 0; side < sides; side++)
            builder_sample(builder, (struct sample){stack, NO_LABELS, inputs[side]},
                           &(int64_t){llroundl(counts[side].value * divisor)});
        free(leaf);
    }
}

/* A tally of words or a table of settings has the same shape as stacks of one frame. */
static void warn_if_flat(const struct folded *folded, const struct reading *reading)
{
    array_each (row, &folded->rows)
        if (intern_size(&folded->callers, row->callers))
            return;
    reading_warn(reading, "read as folded stacks since its lines end in numbers, but it may be no profile: "
                          "no line has frames joined by \";\"");
}

static bool read_folded(const struct reading *reading, struct error *err)
{
    struct folded folded = {.builder = reading->builder};
    struct lines lines = {.stream = reading->stream};
    bool ok = true;

    for (char *line; ok && (line = lines_next(&lines, err));)
        ok = add_line(&folded, line, err) || lines_forgive(&lines, err);
    ok = ok && reading_finish_lines(reading, &lines, err);
    if (ok) {
        warn_if_flat(&folded, reading);
        add_samples(&folded, reading);
    }
    lines_free(&lines);
    intern_free(&folded.callers);
    intern_free(&folded.leaves);
    array_free(&folded.rows);
    array_free(&folded.frames);
    array_free(&folded.cuts);
    array_free(&folded.brackets);
    return ok;
}

const struct reader folded_reader = {"folded stacks", detect_folded, .read = read_folded};
