#include "query/identity/census.h"

#include "symbol/stable_name.h"

static void add_function(struct census *census, enum side side, uint32_t index, uint32_t mapping, bool exact)
{
    const struct function *function = profile_function(census->profile, index);
    const char *spelling = profile_string(census->profile, function->name);
    char *stable = exact ? NULL : name_stable(spelling, profile_string(census->profile, function->file));
    uint32_t name = intern_string(&census->names, stable ? stable : spelling);
    uint32_t symbol = intern_pair(&census->keys, side, name);

    if (symbol == census->symbols.count)
        array_push(&census->symbols, (struct symbol){side, name, index, mapping, false});
    census->symbols.items[symbol].many_spellings |= census_function(census, symbol)->name != function->name;
    census->symbol_of[side][index] = symbol;
    free(stable);
}

static bool survey_side(struct census *census, enum side side, bool exact, const struct progress *progress,
                        struct error *err)
{
    const struct profile *profile = census->profile;

    for (uint32_t i = 0; i < intern_count(&profile->stacks); i++) {
        struct stack stack = profile_stack(profile, i);

        for (uint32_t depth = 0; census->stack_samples[side][i] && depth < stack.depth; depth++)
            census->has_location[side][stack.locations[depth]] = true;
    }
    for (uint32_t i = 0; i < intern_count(&profile->locations); i++) {
        const struct location *location = profile_location(profile, i);

        if (!progress_step(progress, "Pairing builds", i, intern_count(&profile->locations), err))
            return false;
        if (!census->has_location[side][i])
            continue;
        if (location->mapping != NONE)
            census->has_mapping[side][location->mapping] = true;
        for (uint32_t line = 0; line < location->line_count; line++)
            if (census->symbol_of[side][location->lines[line].function] == NONE)
                add_function(census, side, location->lines[line].function, location->mapping, exact);
    }
    return true;
}

bool census_take(struct census *census, const struct result *result, const struct progress *progress,
                 struct error *err)
{
    const struct profile *profile = result->profile;

    *census = (struct census){.profile = profile};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        census->stack_samples[side] = xcalloc(intern_count(&profile->stacks), sizeof(uint32_t));
        census->has_location[side] = xcalloc(intern_count(&profile->locations), sizeof(bool));
        census->has_mapping[side] = xcalloc(profile->mappings.count, sizeof(bool));
        census->symbol_of[side] = indices_new(intern_count(&profile->functions));
    }
    array_each (sample, &profile->samples)
        census->stack_samples[result_side(result, sample->input)][sample->stack]++;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (!survey_side(census, side, result->query.match == MATCH_EXACT, progress, err))
            return false;
    return true;
}

void census_free(struct census *census)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(census->stack_samples[side]);
        free(census->has_location[side]);
        free(census->has_mapping[side]);
        free(census->symbol_of[side]);
    }
    intern_free(&census->names);
    intern_free(&census->keys);
    array_free(&census->symbols);
}

uint32_t census_find(const struct census *census, enum side side, uint32_t name)
{
    return intern_find(&census->keys, (uint32_t[]){side, name}, 2 * sizeof(uint32_t));
}
