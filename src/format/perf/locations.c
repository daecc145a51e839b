#include "format/perf/locations.h"

#include "base/path.h"

#define UNKNOWN "[unknown]"

void perf_locations_init(struct perf_locations *locations, struct builder *builder)
{
    *locations = (struct perf_locations){.builder = builder};
    /* The first mapping is kept for the program, whenever it turns up. */
    array_push(&builder->profile->mappings,
               (struct mapping){.has_functions = true, .addressing = ADDRESSES_UNPLACED});
}

static const char *terminated(struct perf_locations *locations, struct perf_text text)
{
    locations->name.count = 0;
    text_append(&locations->name, text.start, text.length);
    return text_of(&locations->name);
}

static bool is_program(const char *file)
{
    const char *name = path_base(file);

    return *file != '[' && !strstr(name, ".so") && !strstr(name, ".ko") && !text_ends_with(name, ".map") &&
           !text_starts_with(name, "vmlinu");
}

static uint32_t find_mapping(struct perf_locations *locations, struct perf_text object)
{
    const char *file = terminated(locations, object);
    struct profile *profile = locations->builder->profile;

    if (!*file || text_equal(file, UNKNOWN) || text_equal(file, "inlined"))
        return NONE;

    uint32_t index = intern_string(&locations->objects, file);

    if (index == locations->mappings.count) {
        struct mapping added = {.file = builder_string(locations->builder, file),
                                .build_id = perf_maps_build_id(&locations->maps, file),
                                .has_functions = true,
                                .addressing = ADDRESSES_UNPLACED};
        bool is_first_program = profile->mappings.items[0].file == EMPTY_STRING && is_program(file);

        array_push(&locations->mappings, is_first_program ? 0 : (uint32_t)profile->mappings.count);
        if (is_first_program)
            profile->mappings.items[0] = added;
        else
            array_push(&profile->mappings, added);
    }
    return locations->mappings.items[index];
}

static void add_function(struct perf_locations *locations, const char *start, const char *end)
{
    uint32_t name = builder_bytes(locations->builder, start, (size_t)(end - start));
    struct function function = {.name = name, .system_name = name};

    array_push(&locations->lines, (struct line){.function = builder_function(locations->builder, function)});
}

static bool is_java_method(const char *start, const char *end)
{
    size_t length = (size_t)(end - start);

    return !memchr(start, ' ', length) && !memmem(start, length, "::operator", strlen("::operator")) &&
           (memmem(start, length, "::", 2) || memchr(start, '.', length));
}

/* Java's perf-map-agent writes inlined calls as "outer->middle->inner", or as "inner in outer". */
static bool split_inlined(struct perf_locations *locations, const char *name)
{
    const char *end = name + strlen(name), *in = strstr(name, " in ");

    if (in && strstr(in, "::") && is_java_method(name, in) && is_java_method(in + strlen(" in "), end)) {
        add_function(locations, name, in);
        add_function(locations, in + strlen(" in "), end);
        return true;
    }
    if (!strstr(name, "->") || !strstr(name, "::"))
        return false;
    for (const char *start = end; start >= name; start--) {
        if (start > name && !(start - name > 2 && start[-2] == '-' && start[-1] == '>'))
            continue;
        if (!is_java_method(start, end))
            return false;
        add_function(locations, start, end);
        if (start == name)
            break;
        end = start - 2;
        start--;
    }
    return true;
}

static uint32_t locate(struct perf_locations *locations, struct perf_frame frame)
{
    struct builder *builder = locations->builder;
    uint32_t mapping = find_mapping(locations, frame.object);
    bool may_be_java = !frame.object.length || text_ends_with(text_of(&locations->name), ".map");

    /* Code without a symbol goes by the name of its object. */
    if (!frame.symbol.length || text_equal(terminated(locations, frame.symbol), UNKNOWN)) {
        const char *object =
            mapping == NONE
                ? UNKNOWN
                : path_base(profile_string(builder->profile, builder->profile->mappings.items[mapping].file));

        locations->name.count = 0;
        text_addf(&locations->name, *object == '[' ? "%s" : "[%s]", object);
    }

    locations->lines.count = 0;
    if (may_be_java && split_inlined(locations, text_of(&locations->name)))
        return builder_location(builder, mapping, frame.address, locations->lines.items,
                                locations->lines.count);
    return builder_named_location(builder, mapping, frame.address,
                                  builder_string(builder, text_of(&locations->name)));
}

static bool is_same_text(const char *string, struct perf_text text)
{
    return strncmp(string, text.start, text.length) == 0 && !string[text.length];
}

static bool is_location_of(const struct profile *profile, uint32_t index, const struct perf_frame *frame)
{
    const struct location *location = profile_location(profile, index);
    const struct function *function = profile_function(profile, location->lines[0].function);

    return location->address == frame->address && location->mapping != NONE && location->line_count == 1 &&
           function->file == EMPTY_STRING &&
           is_same_text(profile_string(profile, function->name), frame->symbol) &&
           is_same_text(profile_string(profile, profile->mappings.items[location->mapping].file),
                        frame->object);
}

static uint32_t with_clue(struct profile *profile, uint32_t location, struct address_clue clue)
{
    if (location == profile->clues.count)
        array_push(&profile->clues, clue);
    return location;
}

uint32_t perf_locations_add(struct perf_locations *locations, struct perf_frame frame, bool is_caller)
{
    struct profile *profile = locations->builder->profile;

    if (!address_is_in_kernel(frame.address))
        frame.address = frame.object_offset != PERF_NO_OFFSET
                            ? frame.object_offset
                            : perf_maps_offset(&locations->maps, frame.object, locations->pid, frame.address);
    /* A return address may be on the line after the call. One at a function's start would lose its name. */
    is_caller = is_caller && frame.address && frame.symbol_offset;
    frame.address -= is_caller;

    struct address_clue clue = {frame.symbol_offset < NONE ? (uint32_t)frame.symbol_offset - is_caller : NONE,
                                is_caller};
    uint32_t *recent = &locations->recent[frame.address % COUNT_OF(locations->recent)];

    /* Most frames have come before, and comparing is cheaper than interning each of their parts. */
    if (!intern_count(&profile->locations) || !is_location_of(profile, *recent, &frame))
        *recent = with_clue(profile, locate(locations, frame), clue);
    return *recent;
}

static void add_lines_of(struct perf_locations *locations, uint32_t index)
{
    const struct location *location = profile_location(locations->builder->profile, index);

    for (uint32_t i = 0; i < location->line_count; i++)
        array_push(&locations->lines, location->lines[i]);
}

/* The location with the gathered lines in place of its own. */
static uint32_t with_lines(struct perf_locations *locations, uint32_t index)
{
    struct profile *profile = locations->builder->profile;
    const struct location *location = profile_location(profile, index);

    return with_clue(profile,
                     builder_location(locations->builder, location->mapping, location->address,
                                      locations->lines.items, locations->lines.count),
                     profile->clues.items[index]);
}

uint32_t perf_locations_join(struct perf_locations *locations, const uint32_t *parts, size_t count)
{
    locations->lines.count = 0;
    for (size_t i = 0; i < count; i++)
        add_lines_of(locations, parts[i]);
    return with_lines(locations, parts[count - 1]);
}

uint32_t perf_locations_place(struct perf_locations *locations, uint32_t index, struct perf_text file,
                              int32_t number)
{
    struct builder *builder = locations->builder;
    const struct location *location = profile_location(builder->profile, index);
    struct function function = *profile_function(builder->profile, location->lines[0].function);

    locations->lines.count = 0;
    add_lines_of(locations, index);
    function.file = builder_bytes(builder, file.start, file.length);
    locations->lines.items[0] =
        (struct line){.function = builder_function(builder, function), .number = number};
    return with_lines(locations, index);
}

void perf_locations_free(struct perf_locations *locations)
{
    perf_maps_free(&locations->maps);
    intern_free(&locations->objects);
    array_free(&locations->mappings);
    array_free(&locations->lines);
    array_free(&locations->name);
}
