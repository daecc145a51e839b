#include "format/legacy/java_symbols.h"

#include "format/legacy/syntax.h"

struct symbol {
    uint64_t id;
    uint32_t location;
};

struct table {
    struct builder *builder;
    ARRAY(struct symbol) symbols;
    bool lacks_some;
};

/* Cuts ":LINE" off the place, or gives -1. The line of a native method is negative, and counts as 0. */
static int32_t cut_line_number(char *place)
{
    char *colon = strrchr(place, ':');
    const char *at = colon ? colon + 1 : "";
    bool negative = take_text(&at, "-");
    int64_t number;

    if (!colon || !take_number(&at, &number) || *at)
        return -1;
    *colon = '\0';
    return negative || number > INT32_MAX ? 0 : (int32_t)number;
}

static uint32_t parse_location(struct builder *builder, char *text)
{
    struct function function = {0};
    struct line line = {0};
    char *place = NULL;

    for (char *at = text; (at = strstr(at, " (")); at++)
        place = at;
    if (!text_ends_with(text, ")"))
        place = NULL;
    if (place) {
        place[strlen(place) - 1] = '\0';
        *place = '\0';
        place += strlen(" (");

        int32_t number = cut_line_number(place);
        const char *slash = number < 0 ? strrchr(place, '/') : NULL; /* in the path of a library */

        line.number = MAX(number, 0);
        function.file = builder_string(builder, slash ? slash + 1 : place);
    }
    function.name = function.system_name =
        builder_string(builder, !place && strstr(text, "generated stub/JIT") ? "STUB" : text_trim(text));
    line.function = builder_function(builder, function);
    return builder_location(builder, NONE, 0, &line, 1);
}

static bool read_symbol(struct table *table, char *line, struct error *err)
{
    const char *at = line;
    struct symbol symbol;

    if (!take_address(&at, &symbol.id) || (*at != ' ' && *at != '\t'))
        return lines_stray(err, "expected an address and the name of a method, not \"%.60s\"", line);
    symbol.location = parse_location(table->builder, text_trim(line + (at - line)));
    array_push(&table->symbols, symbol);
    return true;
}

static int compare_ids(const void *left, const void *right)
{
    return ORDER(((const struct symbol *)left)->id, ((const struct symbol *)right)->id);
}

static uint32_t locate(void *context, uint64_t id)
{
    struct table *table = context;
    const struct symbol *found = bsearch(&(struct symbol){.id = id}, table->symbols.items,
                                         table->symbols.count, sizeof *found, compare_ids);

    table->lacks_some |= !found;
    return found ? found->location : builder_location(table->builder, NONE, 0, NULL, 0);
}

bool java_symbols_read(struct records *records, char *line, struct lines *lines, struct error *err)
{
    struct table table = {.builder = records->reading->builder};

    array_reserve(&table.symbols, 1); /* qsort and bsearch take no null pointer */
    for (; line; line = legacy_next_line(lines, err))
        if (!text_starts_with(line, "---") && !read_symbol(&table, line, err))
            lines_forgive(lines, err);

    bool ok = reading_finish_lines(records->reading, lines, err);

    if (ok) {
        qsort(table.symbols.items, table.symbols.count, sizeof *table.symbols.items, compare_ids);
        records_add_located(records, locate, &table);
    }
    if (table.lacks_some)
        reading_warn(records->reading, "may be cut off: its table of methods lacks some that the stacks use");
    array_free(&table.symbols);
    return ok;
}
