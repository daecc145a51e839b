#include "symbol/native/go_table.h"

/* The runtime's moduledata, in words. A slice takes three: its start, length and capacity. */
enum {
    MODULE_HEADER = 0,
    MODULE_NAMES = 1,
    MODULE_UNITS = 4,
    MODULE_FILES = 7,
    MODULE_STEPS = 10,
    MODULE_FUNCTIONS = 13,
    MODULE_INDEX = 16,
    MODULE_FIRST_PC = 20,
    MODULE_LAST_PC = 21,
    MODULE_TEXT = 22,
    MODULE_FIRST_TREES = 38,
    MODULE_LAST_TREES = 48,
};

/* The runtime's _func, in bytes. Two lists follow it: of tables by address, and of other data. */
enum { FUNC_NAME = 4, FUNC_FILES = 20, FUNC_LINES = 24, FUNC_TABLES = 28, FUNC_UNIT = 32 };
enum { TABLE_OF_INLINING = 2, DATA_OF_INLINING = 3 };

enum { INDEX_ENTRY = 8, MAX_HEADER = 256, MAX_INLINING = 256, TREES_TO_TRY = 32 };

/* What differs between versions, in bytes. A start line at 0 is none. */
struct go_layout {
    uint32_t magic;
    unsigned func_size, func_start_line;
    unsigned call_size, call_name, call_parent, call_start_line;
};

static const struct go_layout layouts[] = {
    {0xfffffff0, 40, 0, 20, 12, 16, 0}, /* Go 1.18 */
    {0xfffffff1, 44, 36, 16, 4, 8, 12}, /* Go 1.20 */
};

struct func {
    uint64_t start, end;
    uint64_t record; /* within table->functions */
};

static uint64_t read_number(struct go_table *table, struct region region, uint64_t at, unsigned size)
{
    uint64_t number = 0;

    if (at > region.size || size > region.size - at) {
        table->is_damaged = true;
        return 0;
    }
    for (unsigned i = 0; i < size; i++)
        number = number << 8 | region.bytes[at + (table->image->big_endian ? i : size - 1 - i)];
    return number;
}

static uint32_t read_32(struct go_table *table, struct region region, uint64_t at)
{
    return (uint32_t)read_number(table, region, at, 4);
}

/* A list of strings is known to end with a NUL. */
static const char *read_string(struct go_table *table, struct region strings, uint32_t at)
{
    if (at < strings.size && (!at || !strings.bytes[at - 1]))
        return (const char *)strings.bytes + at;
    table->is_damaged = true;
    return "";
}

static uint32_t read_varint(struct go_table *table, uint64_t *at)
{
    uint32_t number = 0;

    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint32_t byte = (uint32_t)read_number(table, table->steps, (*at)++, 1);

        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    table->is_damaged = true;
    return 0;
}

/*
 * A table by address is a list of steps: a change of the value, and how far that holds. Gives -1 past the
 * last, and leaves in `reach` the distance that the steps taken cover.
 */
static int32_t walk_steps(struct go_table *table, uint64_t first, uint64_t distance, uint64_t *reach)
{
    uint32_t value = UINT32_MAX;

    *reach = 0;
    for (uint64_t at = first; first && !table->is_damaged;) {
        bool is_first = at == first;
        uint32_t change = read_varint(table, &at);

        if (!change && !is_first)
            break;
        value += change & 1 ? ~(change >> 1) : change >> 1;
        *reach += (uint64_t)read_varint(table, &at) * table->instruction_size;
        if (distance < *reach)
            return (int32_t)value;
    }
    return -1;
}

static int32_t value_at(struct go_table *table, uint32_t steps, uint64_t distance)
{
    uint64_t reach;

    return walk_steps(table, steps, distance, &reach);
}

static uint64_t entry_of(struct go_table *table, uint64_t index)
{
    return table->text + read_32(table, table->functions, index * INDEX_ENTRY);
}

static uint32_t field_of(struct go_table *table, const struct func *func, uint64_t field)
{
    return read_32(table, table->functions, func->record + field);
}

static struct func func_of(struct go_table *table, uint64_t index)
{
    struct func func = {entry_of(table, index), entry_of(table, index + 1),
                        read_32(table, table->functions, index * INDEX_ENTRY + 4)};

    if (table->text + field_of(table, &func, 0) != func.start)
        table->is_damaged = true;
    return func;
}

/* Where its inlined calls are within table->trees, or NONE. */
static uint32_t tree_of(struct go_table *table, const struct func *func)
{
    unsigned size = table->layout->func_size;

    if (read_number(table, table->functions, func->record + size - 1, 1) <= DATA_OF_INLINING)
        return NONE;
    return field_of(table, func,
                    size + ((uint64_t)field_of(table, func, FUNC_TABLES) + DATA_OF_INLINING) * 4);
}

static bool find_func(struct go_table *table, uint64_t address, struct func *func)
{
    uint64_t low = 0, high = table->function_count, size;

    if (address < entry_of(table, low) || address >= entry_of(table, high))
        return false;
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;

        *(entry_of(table, middle) <= address ? &low : &high) = middle;
    }
    *func = func_of(table, low);
    /* What lies between its last line and the next function is padding, or code in C. */
    walk_steps(table, field_of(table, func, FUNC_LINES), UINT64_MAX, &size);
    if (size)
        func->end = MIN(func->end, func->start + size);
    return address < func->end;
}

/* Damage spoils the one search that meets it. */
static bool end_search(struct go_table *table, bool was_damaged, bool found)
{
    found = found && !table->is_damaged;
    table->is_damaged |= was_damaged;
    return found;
}

bool go_table_function(struct go_table *table, uint64_t address, struct go_function *out)
{
    bool was_damaged = table->is_damaged;
    struct func func;

    table->is_damaged = false;
    if (!find_func(table, address, &func))
        return end_search(table, was_damaged, false);
    *out = (struct go_function){func.start, func.end,
                                read_string(table, table->names, field_of(table, &func, FUNC_NAME))};
    return end_search(table, was_damaged, *out->name);
}

static struct go_call place_of(struct go_table *table, const struct func *func, uint64_t distance)
{
    int32_t file = value_at(table, field_of(table, func, FUNC_FILES), distance);
    int32_t line = value_at(table, field_of(table, func, FUNC_LINES), distance);
    uint32_t name = file < 0 ? NONE
                             : read_32(table, table->units,
                                       ((uint64_t)field_of(table, func, FUNC_UNIT) + (uint32_t)file) * 4);

    return (struct go_call){.file = name == NONE ? "" : read_string(table, table->files, name),
                            .line = MAX(line, 0)};
}

static int32_t start_line_at(struct go_table *table, struct region region, uint64_t record, unsigned field)
{
    int32_t line = field ? (int32_t)read_32(table, region, record + field) : 0;

    return MAX(line, 0);
}

/* Each inlined call names an instruction whose place is that of the call itself. */
static void add_calls(struct go_table *table, const struct func *func, uint64_t distance, go_call_list *calls)
{
    const struct go_layout *layout = table->layout;
    uint32_t tree = tree_of(table, func);
    uint32_t steps = tree != NONE && field_of(table, func, FUNC_TABLES) > TABLE_OF_INLINING
                         ? field_of(table, func, layout->func_size + TABLE_OF_INLINING * 4)
                         : 0;
    struct go_call call;

    for (int32_t index; !table->is_damaged && (index = value_at(table, steps, distance)) >= 0;) {
        uint64_t record = tree + (uint64_t)index * layout->call_size;

        call = place_of(table, func, distance);
        call.function =
            read_string(table, table->names, read_32(table, table->trees, record + layout->call_name));
        call.start_line = start_line_at(table, table->trees, record, layout->call_start_line);
        array_push(calls, call);
        distance = read_32(table, table->trees, record + layout->call_parent);
        table->is_damaged |= distance >= func->end - func->start || calls->count > MAX_INLINING;
    }
    call = place_of(table, func, distance);
    call.function = read_string(table, table->names, field_of(table, func, FUNC_NAME));
    call.start_line = start_line_at(table, table->functions, func->record, layout->func_start_line);
    array_push(calls, call);
}

bool go_table_calls(struct go_table *table, uint64_t address, go_call_list *calls)
{
    bool was_damaged = table->is_damaged;
    struct func func;

    calls->count = 0;
    table->is_damaged = false;
    if (find_func(table, address, &func))
        add_calls(table, &func, address - func.start, calls);
    if (!end_search(table, was_damaged, calls->count && *array_last(calls).function))
        calls->count = 0;
    return calls->count;
}

/* To the end of its segment. Empty if nothing is loaded there. */
static struct region region_from(const struct go_image *image, uint64_t address)
{
    array_each (segment, &image->segments) {
        uint64_t at = address - segment->address;

        if (at < segment->size)
            return (struct region){address, segment->bytes + at, segment->size - at};
    }
    return (struct region){0};
}

static uint64_t module_word(struct go_table *table, uint64_t module, unsigned word)
{
    const struct go_image *image = table->image;

    return read_number(table, image->variables, module + (uint64_t)word * image->word_size, image->word_size);
}

/* It has no symbol, and often the table has no section. But it starts with pointers that the header repeats.
 */
static bool is_module(struct go_table *table, uint64_t module)
{
    enum { HEADER_WORD_SIZE = 7, HEADER_FIXED = 8, HEADER_NAMES = 3 };
    unsigned word = table->image->word_size;
    uint64_t start = module_word(table, module, MODULE_HEADER);
    uint64_t size = module_word(table, module, MODULE_NAMES) - start;

    if (size < HEADER_FIXED + (HEADER_NAMES + 1) * word || size > MAX_HEADER)
        return false;

    struct region header = region_from(table->image, start);

    return header.bytes && header.size >= size && header.bytes[HEADER_WORD_SIZE] == word &&
           read_number(table, header, HEADER_FIXED + HEADER_NAMES * word, word) == size;
}

static struct region module_slice(struct go_table *table, uint64_t module, unsigned word)
{
    struct region region = region_from(table->image, module_word(table, module, word));
    uint64_t size = module_word(table, module, word + 1);

    table->is_damaged |= size > region.size;
    region.size = MIN(region.size, size);
    return region;
}

static struct region module_strings(struct go_table *table, uint64_t module, unsigned word)
{
    struct region region = module_slice(table, module, word);

    table->is_damaged |= !region.size || region.bytes[region.size - 1];
    return region;
}

/* Whether the first calls of some trees have names, and lie within their functions. */
static bool trees_fit(struct go_table table)
{
    unsigned tried = 0, named = 0;

    for (uint32_t index = 0; index < table.function_count && tried < TREES_TO_TRY && !table.is_damaged;
         index++) {
        struct func func = func_of(&table, index);
        uint64_t tree = tree_of(&table, &func);

        if (tree == NONE)
            continue;

        uint32_t name = read_32(&table, table.trees, tree + table.layout->call_name);

        tried++;
        named += *read_string(&table, table.names, name) && name;
        table.is_damaged |=
            read_32(&table, table.trees, tree + table.layout->call_parent) >= func.end - func.start;
    }
    return !table.is_damaged && named * 2 >= tried;
}

/* Go adds fields to the module with no new mark of version, so the pointer is known by what it leads to. */
static bool find_trees(struct go_table *table, uint64_t module)
{
    for (unsigned word = MODULE_FIRST_TREES; word <= MODULE_LAST_TREES; word++) {
        table->trees = region_from(table->image, module_word(table, module, word));
        if (trees_fit(*table))
            return true;
    }
    return false;
}

static bool read_module(struct go_table *table, uint64_t module, struct error *err)
{
    enum { HEADER_INSTRUCTION_SIZE = 6 };
    struct region header = region_from(table->image, module_word(table, module, MODULE_HEADER));
    uint32_t magic = read_32(table, header, 0);
    uint64_t entries = module_word(table, module, MODULE_INDEX + 1);

    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].magic == magic)
            table->layout = &layouts[i];
    if (!table->layout)
        return error_set(err, "its Go line table is of an unknown version, %#x", magic);
    table->instruction_size = (uint32_t)read_number(table, header, HEADER_INSTRUCTION_SIZE, 1);
    table->names = module_strings(table, module, MODULE_NAMES);
    table->files = module_strings(table, module, MODULE_FILES);
    table->steps = module_slice(table, module, MODULE_STEPS);
    table->functions = module_slice(table, module, MODULE_FUNCTIONS);
    /* The length of this one is in bytes or in entries, by version. */
    table->units = region_from(table->image, module_word(table, module, MODULE_UNITS));
    table->units.size = MIN(table->units.size, table->files.address - table->units.address);
    table->text = module_word(table, module, MODULE_TEXT);
    table->function_count = (uint32_t)(entries - 1); /* the last entry is where the code ends */
    if (table->is_damaged || entries < 2 || entries > MIN(table->functions.size / INDEX_ENTRY, UINT32_MAX) ||
        !table->instruction_size)
        return error_set(err, GO_TABLE_DAMAGED);
    for (uint32_t index = 0; index < table->function_count; index++)
        if (entry_of(table, index) > entry_of(table, index + 1))
            return error_set(err, GO_TABLE_DAMAGED);
    if (entry_of(table, 0) != module_word(table, module, MODULE_FIRST_PC) ||
        entry_of(table, table->function_count) != module_word(table, module, MODULE_LAST_PC))
        return error_set(err, GO_TABLE_DAMAGED ", or its code is in several pieces");
    return (find_trees(table, module) && !table->is_damaged) ||
           error_set(err, GO_TABLE_DAMAGED ", or of an unknown version");
}

bool go_table_open(struct go_table *table, const struct go_image *image, struct error *err)
{
    uint64_t word = image->word_size;

    *table = (struct go_table){.image = image};
    for (uint64_t at = -image->variables.address % word;
         at + (MODULE_TEXT + 1) * word <= image->variables.size; at += word)
        if (is_module(table, at))
            return read_module(table, at, err);
    return error_set(err, GO_TABLE_DAMAGED ", or older than Go 1.18");
}
