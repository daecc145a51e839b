#include "symbol/native/rename.h"

/* Sets the name, and returns whether that changed it. */
static bool demangle_function(struct renaming *renaming, struct function *function)
{
    const struct profile *profile = renaming->builder.profile;
    uint32_t before = function->name, source = function->system_name ? function->system_name : before;
    bool mangled = demangle_is_mangled(profile_string(profile, source));

    if (before != EMPTY_STRING && before != function->system_name &&
        !(mangled && (renaming->overrule || demangle_is_mangled(profile_string(profile, before)))))
        return false;

    char *name =
        demangle(profile_string(profile, source), profile_string(profile, function->file), renaming->level);

    if (!name && !(mangled && renaming->level == DEMANGLE_NONE))
        return false;
    function->name = name ? builder_string(&renaming->builder, name) : source;
    function->system_name = source;
    free(name);
    return function->name != before;
}

static uint32_t new_location(void *locations, uint32_t old)
{
    return ((const uint32_t *)locations)[old];
}

static void rebuild_locations(struct renaming *renaming, const struct function *functions)
{
    struct builder *builder = &renaming->builder;
    struct profile *profile = builder->profile, old = *profile;
    uint32_t count = intern_count(&old.locations), *locations = indices_new(count);
    line_list lines = {0};

    profile->functions = profile->locations = (struct interner){0};
    for (uint32_t index = 0; index < count; index++) {
        const struct location *location = profile_location(&old, index);
        struct finding found = renaming->findings ? renaming->findings[index] : (struct finding){0};

        lines.count = 0;
        for (uint32_t i = 0; i < (found.count ? found.count : location->line_count); i++) {
            struct line line = found.count ? renaming->lines.items[found.first + i] : location->lines[i];

            line.function = builder_function(builder, functions[line.function]);
            array_push(&lines, line);
        }
        locations[index] =
            builder_location(builder, location->mapping, found.address ? found.address : location->address,
                             lines.items, lines.count);
    }
    if (intern_count(&profile->locations) != count) /* two have become one */
        builder_relink_stacks(builder, new_location, locations);
    intern_free(&old.functions);
    intern_free(&old.locations);
    array_free(&lines);
    free(locations);
}

void renaming_apply(struct renaming *renaming)
{
    const struct profile *profile = renaming->builder.profile;
    uint32_t count = intern_count(&profile->functions);
    struct function *functions = xcalloc(count, sizeof *functions);
    bool changed = renaming->lines.count || renaming->moves_addresses;

    for (uint32_t index = 0; index < count; index++) {
        functions[index] = *profile_function(profile, index);
        changed |= demangle_function(renaming, &functions[index]);
    }
    if (changed)
        rebuild_locations(renaming, functions);
    free(functions);
}

void renaming_free(struct renaming *renaming)
{
    array_free(&renaming->builder.scratch);
    array_free(&renaming->lines);
    free(renaming->findings);
}
