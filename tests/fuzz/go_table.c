/* Go's line table, in a program of one segment. */
#include "symbol/native/go_table.h"

#include "base/text.h"
#include "targets.h"

enum { LOADED_AT = 0x1000, CODE_TO_SEARCH = 256 };

/* Whether some address has an inlined call. */
static bool search(struct go_table *table)
{
    go_call_list calls = {0};
    struct go_function function;
    bool has_inlined = false;

    for (uint64_t address = table->text; address - table->text < CODE_TO_SEARCH; address++) {
        if (go_table_function(table, address, &function) &&
            (address < function.start || address >= function.end || !strlen(function.name)))
            abort();
        has_inlined |= go_table_calls(table, address, &calls) && calls.count > 1;
        array_each (call, &calls)
            if (call->line < 0 || call->start_line < 0 ||
                MAX(strlen(call->function), strlen(call->file)) >= table->image->variables.size)
                abort();
    }
    array_free(&calls);
    return has_inlined;
}

bool fuzz_go_table(const uint8_t *bytes, size_t size)
{
    if (!size)
        return false;

    struct go_image image = {
        .variables = {LOADED_AT, bytes, size}, .word_size = *bytes & 1 ? 4 : 8, .big_endian = *bytes & 2};
    struct go_table table;
    struct error err;

    array_push(&image.segments, image.variables);

    bool ok = go_table_open(&table, &image, &err) && search(&table);

    array_free(&image.segments);
    return ok;
}
