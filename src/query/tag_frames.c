#include "query/tag_frames.h"

#include "base/units.h"

static uint32_t tag_location(struct frame_table *table, uint32_t labels, const char *key)
{
    const struct profile *profile = table->result->profile;
    struct label_set set = profile_labels(profile, labels);
    text_buffer values = {0};

    array_each (label, &set) {
        if (!text_equal(profile_string(profile, label->key), key))
            continue;

        const char *unit = profile_string(profile, label->unit);

        text_join(
            &values, ",",
            label->text != NONE
                ? profile_string(profile, label->text)
                : units_format((double)label->number, unit, *unit ? table->result->query.unit : "").text);
    }

    uint32_t location = frame_table_tag(table, key, text_of(&values));

    array_free(&values);
    return location;
}

/* The first key is nearest the root, and stacks are leaf first. */
static void push_tags(struct frame_table *table, uint32_t labels, const string_list *keys, index_list *out)
{
    for (size_t i = keys->count; i-- > 0;) {
        uint32_t location = tag_location(table, labels, keys->items[i]);

        array_push(out, location);
    }
}

static void extend_rows(struct frame_table *table, const string_list *roots, const string_list *leaves)
{
    struct result *result = table->result;
    uint32_t *first_tag = indices_new(intern_count(&result->profile->label_sets));
    index_list tags = {0}, stack = {0}, stacks = {0};

    array_each (row, &result->rows) {
        if (first_tag[row->labels] == NONE) {
            first_tag[row->labels] = (uint32_t)tags.count;
            push_tags(table, row->labels, leaves, &tags);
            push_tags(table, row->labels, roots, &tags);
        }
        stack.count = 0;
        for (size_t i = 0; i < leaves->count; i++)
            array_push(&stack, tags.items[first_tag[row->labels] + i]);
        for (size_t i = 0; i < row->depth; i++)
            array_push(&stack, row->locations[i]);
        for (size_t i = 0; i < roots->count; i++)
            array_push(&stack, tags.items[first_tag[row->labels] + leaves->count + i]);
        array_push(&stacks, intern(&result->tagged_stacks, stack.items, stack.count * sizeof *stack.items));
        row->depth = (uint32_t)stack.count;
    }
    /* Only now have the stacks stopped moving. */
    for (size_t i = 0; i < stacks.count; i++)
        result->rows.items[i].locations = intern_item(&result->tagged_stacks, stacks.items[i]);
    free(first_tag);
    array_free(&tags);
    array_free(&stack);
    array_free(&stacks);
}

void tag_frames_add(struct frame_table *table)
{
    string_list roots = text_split(table->result->query.tagroot, ",");
    string_list leaves = text_split(table->result->query.tagleaf, ",");

    if (roots.count || leaves.count)
        extend_rows(table, &roots, &leaves);
    string_list_free(&roots);
    string_list_free(&leaves);
}
