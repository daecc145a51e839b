#include "query/identity/identity.h"

#include "base/path.h"
#include "query/identity/closures.h"
#include "query/identity/pairing.h"

static void pair_by_name(struct identity *identity)
{
    const struct census *census = &identity->census;

    for (uint32_t base = 0; base < census->symbols.count; base++) {
        uint32_t twin = census_find(census, SIDE_NEW, census->symbols.items[base].name);

        if (twin != NONE && twin != base && identity->partners[base] == NONE &&
            identity->partners[twin] == NONE) {
            identity->partners[base] = twin;
            identity->partners[twin] = base;
        }
    }
}

/* The symbol that speaks for a pair: the new side's, if there is one. */
static uint32_t leader_of(const struct identity *identity, uint32_t symbol)
{
    bool follows =
        identity->census.symbols.items[symbol].side == SIDE_BASE && identity->partners[symbol] != NONE;

    return follows ? identity->partners[symbol] : symbol;
}

/* A closure that is gone, and whose name now belongs to another. */
static bool is_displaced(const struct identity *identity, uint32_t index)
{
    const struct symbol *symbol = &identity->census.symbols.items[index];

    return symbol->side == SIDE_BASE && identity->partners[index] == NONE &&
           census_find(&identity->census, SIDE_NEW, symbol->name) != NONE;
}

static void name_symbols(struct identity *identity, struct result *result, struct name_filter *filter)
{
    const struct census *census = &identity->census;

    for (uint32_t symbol = 0; symbol < census->symbols.count; symbol++) {
        if (leader_of(identity, symbol) != symbol)
            continue;

        const char *name = census->symbols.items[symbol].many_spellings
                               ? census_name(census, symbol)
                               : profile_string(census->profile, census_function(census, symbol)->name);
        char *label = is_displaced(identity, symbol) ? xformat("%s (base)", name) : NULL;

        identity->names[symbol] = result_add_name(result, label ? label : name);
        if (label || census->symbols.items[symbol].many_spellings)
            identity->marks[symbol] = name_filter_text(filter, label ? label : name);
        free(label);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < intern_count(&census->profile->functions); i++) {
            uint32_t symbol = census->symbol_of[side][i];

            if (symbol != NONE && !is_displaced(identity, symbol))
                identity->marks[leader_of(identity, symbol)] |=
                    name_filter_string(filter, profile_function(census->profile, i)->name);
        }
    }
}

static struct home home_at(const struct identity *identity, uint32_t index)
{
    return *(const struct home *)intern_item(&identity->homes, index);
}

/* How many names the two paths have in common at their ends. */
static size_t common_tail(const char *left, const char *right)
{
    size_t a = strlen(left), b = strlen(right), names = 0;

    for (; a && b && left[a - 1] == right[b - 1]; a--, b--)
        names += left[a - 1] == '/';
    return names + ((!a || left[a - 1] == '/') && (!b || right[b - 1] == '/'));
}

/* One name can have several homes: static functions in C, or anonymous ones in a script. */
static double score_homes(const void *context, struct proposal pair)
{
    const struct identity *identity = context;
    const struct profile *profile = identity->census.profile;
    struct home base = home_at(identity, pair.base), new = home_at(identity, pair.new);
    size_t common = common_tail(profile_string(profile, base.file), profile_string(profile, new.file));

    return common ? 2 * (double)common + (base.start_line == new.start_line) : pair.alone;
}

/* So that a function that is gone stays in one file with its neighbours. A file that is still there stays. */
static void follow_files(struct identity *identity)
{
    const struct profile *profile = identity->census.profile;

    for (uint32_t i = 0; i < intern_count(&identity->homes); i++) {
        struct home home = home_at(identity, i);

        if (identity->census.symbols.items[home.symbol].side == SIDE_NEW) {
            identity->new_files[home.file] = home.file;
        } else if (identity->home_partners[i] != NONE && identity->new_files[home.file] == NONE) {
            uint32_t file = home_at(identity, identity->home_partners[i]).file;

            if (common_tail(profile_string(profile, home.file), profile_string(profile, file)))
                identity->new_files[home.file] = file;
        }
    }
}

static void pair_homes(struct identity *identity)
{
    const struct census *census = &identity->census;
    member_list members = {0};

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        identity->home_of[side] = indices_new(intern_count(&census->profile->functions));
        for (uint32_t i = 0; i < intern_count(&census->profile->functions); i++) {
            const struct function *function = profile_function(census->profile, i);
            struct home home = {census->symbol_of[side][i], function->file, function->start_line};

            if (home.symbol == NONE)
                continue;

            uint32_t index = identity->home_of[side][i] = intern(&identity->homes, &home, sizeof home);

            if (index == members.count)
                array_push(&members,
                           (struct member){index, leader_of(identity, home.symbol), side, home.start_line});
        }
    }
    identity->home_partners = indices_new(members.count);
    pairing_run(&members, score_homes, identity, identity->home_partners);
    array_free(&members);
}

static bool is_library(const char *path)
{
    const char *name = path_base(path);

    return !*name || *name == '[' || strstr(name, ".so.") || text_ends_with(name, ".so") ||
           text_ends_with(name, ".dylib") || text_ends_with(name, ".dll");
}

/* Merging leaves only one side's program first, so the other has to be told from the libraries. */
static void find_programs(struct identity *identity)
{
    const struct census *census = &identity->census;
    uint32_t files[SIDE_COUNT] = {NONE, NONE};
    bool shared = false;

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < census->profile->mappings.count; i++) {
            uint32_t file = census->profile->mappings.items[i].file;

            if (files[side] == NONE && census->has_mapping[side][i] &&
                !is_library(profile_string(census->profile, file)))
                files[side] = file;
            shared |= file == files[side] && census->has_mapping[!side][i];
        }
    }
    if (!shared && files[SIDE_NEW] != NONE && files[SIDE_BASE] != NONE)
        memcpy(identity->programs, files, sizeof files);
}

bool identity_init(struct identity *identity, struct result *result, struct name_filter *filter,
                   const struct progress *progress, struct error *err)
{
    *identity = (struct identity){.programs = {NONE, NONE},
                                  .new_files = indices_new(intern_count(&result->profile->strings))};
    if (!census_take(&identity->census, result, progress, err))
        return false;
    identity->partners = indices_new(identity->census.symbols.count);
    identity->names = indices_new(identity->census.symbols.count);
    identity->marks = xcalloc(identity->census.symbols.count, sizeof *identity->marks);
    if (result->query.match == MATCH_BUILDS) {
        closures_pair(&identity->census, identity->partners);
        find_programs(identity);
    }
    pair_by_name(identity);
    if (!progress_report(progress, "Pairing builds", -1, err))
        return false;
    name_symbols(identity, result, filter);
    if (!progress_report(progress, "Pairing builds", -1, err))
        return false;
    pair_homes(identity);
    follow_files(identity);
    return true;
}

void identity_free(struct identity *identity)
{
    census_free(&identity->census);
    free(identity->partners);
    free(identity->names);
    free(identity->marks);
    intern_free(&identity->homes);
    free(identity->home_of[SIDE_NEW]);
    free(identity->home_of[SIDE_BASE]);
    free(identity->home_partners);
    free(identity->new_files);
}

struct counterpart identity_of(const struct identity *identity, enum side side, uint32_t function)
{
    uint32_t index = identity->home_of[side][function], partner = identity->home_partners[index];
    struct home home = home_at(identity, index);
    uint32_t leader = leader_of(identity, home.symbol);
    struct counterpart both = {
        identity->names[leader], identity->marks[leader], {home, home}, side == SIDE_BASE || partner != NONE};

    if (partner != NONE)
        both.homes[!side] = home_at(identity, partner);
    else if (side == SIDE_BASE && identity->new_files[home.file] != NONE)
        both.homes[SIDE_NEW].file = identity->new_files[home.file];
    return both;
}

int32_t identity_move_line(int32_t line, struct home from, struct home to)
{
    if (line <= 0 || from.start_line <= 0 || to.start_line <= 0)
        return line;
    return (int32_t)CLAMP((int64_t)line - from.start_line + to.start_line, 1, INT32_MAX);
}
