#include "query/nodes.h"

#include <inttypes.h>

#include "base/path.h"
#include "symbol/generic.h"
#include "symbol/package.h"
#include "symbol/source.h"

void node_table_init(struct node_table *table, struct result *result)
{
    uint32_t string_count = intern_count(&result->profile->strings);

    *table = (struct node_table){.result = result,
                                 .by_name = indices_new(string_count),
                                 .paths = indices_new(string_count),
                                 .foreign = NONE};
    intern_expect(&table->keys, intern_count(&result->profile->functions));
    array_reserve(&result->nodes, intern_count(&result->profile->functions));
}

void node_table_free(struct node_table *table)
{
    intern_free(&table->keys);
    free(table->by_name);
    free(table->paths);
    array_free(&table->generics);
    array_free(&table->label);
    intern_free(&table->grouped);
    array_free(&table->packages);
}

uint32_t node_table_path(struct node_table *table, uint32_t string)
{
    if (table->paths[string] == NONE) {
        const struct query *query = &table->result->query;
        char *path = path_clean(source_trim(profile_string(table->result->profile, string), query->trim_path,
                                            query->source_path));

        table->paths[string] = result_add_name(table->result, path);
        free(path);
    }
    return table->paths[string];
}

uint32_t node_table_generic(struct node_table *table, uint32_t function)
{
    while (table->generics.count <= function)
        array_push(&table->generics, NONE);
    if (table->generics.items[function] == NONE) {
        char *name = generic_name(result_name(table->result, function));

        table->generics.items[function] = name ? result_add_name(table->result, name) : function;
        free(name);
    }
    return table->generics.items[function];
}

struct place node_table_package(struct node_table *table, struct place place)
{
    struct result *result = table->result;
    uint32_t key[] = {place.function, place.file, place.object};
    uint32_t index = intern(&table->grouped, key, sizeof key);

    if (index == table->packages.count) {
        struct package package =
            package_of(result_name(result, place.function), result_name(result, place.file),
                       result_name(result, place.object));

        array_push(&table->packages, result_add_name(result, package.name));
        free(package.name);
    }
    return (struct place){.function = table->packages.items[index]};
}

/* Blanks what the granularity does not tell apart. */
static struct place coarsen(struct place place, const struct query *query, bool keep_name)
{
    int by = query->granularity;

    if (by != BY_ADDRESSES)
        place.address = 0;
    if (by != BY_ADDRESSES && by != BY_LINES)
        place.line = place.column = 0;
    if (!query->showcolumns && (by != BY_ADDRESSES || query->noinlines))
        place.column = 0;
    if (by == BY_FUNCTIONS || by == BY_PACKAGES)
        place.file = EMPTY_STRING;
    if (by == BY_FILES && !keep_name)
        place.function = EMPTY_STRING;
    /* The binary and the start line only stand in for a missing name. */
    if (place.function != EMPTY_STRING || by == BY_FILES)
        place.start_line = 0;
    if (place.function != EMPTY_STRING || (by == BY_FILES && place.file != EMPTY_STRING))
        place.object = EMPTY_STRING;
    return place;
}

static uint32_t make_label(struct node_table *table, struct place key)
{
    struct result *result = table->result;
    text_buffer *label = &table->label;

    if (key.function != EMPTY_STRING && !key.address && !key.line && key.file == EMPTY_STRING)
        return key.function;
    label->count = 0;
    if (key.address)
        text_addf(label, "%016" PRIx64, key.address);
    if (key.function != EMPTY_STRING)
        text_join(label, " ", result_name(result, key.function));
    if (key.line || key.file != EMPTY_STRING) {
        text_join(label, " ", result_name(result, key.file));
        if (key.line)
            text_addf(label, key.column ? ":%d:%d" : ":%d", key.line, key.column);
    } else if (key.object != EMPTY_STRING) {
        text_join(label, " ", "[");
        text_addf(label, "%s]", path_base(result_name(result, key.object)));
    } else if (key.function == EMPTY_STRING) {
        text_join(label, " ", "<unknown>");
    }
    return result_add_name(result, text_of(label));
}

static uint32_t find_node(struct node_table *table, const struct place *place)
{
    struct result *result = table->result;
    struct place key = coarsen(*place, &result->query, place->function == table->foreign);
    uint32_t index = intern(&table->keys, &key, sizeof key);

    if (index == result->nodes.count)
        array_push(&result->nodes, (struct node){.label = make_label(table, key),
                                                 .function = key.function,
                                                 .object = key.object,
                                                 .line = key.line});
    return index;
}

/* Most frames are of a function that has been met before, and by default its name alone decides. */
static uint32_t recall_node(struct node_table *table, const struct place *place)
{
    if (table->result->query.granularity != BY_FUNCTIONS || place->function == EMPTY_STRING ||
        place->function >= intern_count(&table->result->profile->strings))
        return find_node(table, place);
    if (table->by_name[place->function] == NONE)
        table->by_name[place->function] = find_node(table, place);
    return table->by_name[place->function];
}

frame node_table_frame(struct node_table *table, const struct place *place, bool inlined)
{
    struct result *result = table->result;
    uint32_t index = recall_node(table, place);
    struct node *node = &result->nodes.items[index];

    if (node->file == EMPTY_STRING)
        node->file = place->file;
    if (node->file == place->file && place->start_line > 0 &&
        (!node->start_line || place->start_line < node->start_line))
        node->start_line = place->start_line;
    node->ever_inlined |= inlined && result->query.granularity != BY_PACKAGES; /* noise on a package */
    return index * 2 + inlined;
}
