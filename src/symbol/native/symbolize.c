#include "symbol/native/symbolize.h"

#include <inttypes.h>

#include "symbol/native/lookup.h"
#include "symbol/native/matching.h"
#include "symbol/native/missing.h"

/* The locations to look up in one mapping. */
struct group {
    uint32_t mapping;
    index_list locations;
    struct obstacle obstacle;
    bool from_program;
};

/* The work on one profile. */
struct job {
    struct symbolizer *symbolizer;
    struct profile *profile;
    struct binary_search search;
    uint32_t program_mapping;
    bool is_recording; /* of perf */
    struct matching matching;
    struct renaming renaming;
    ARRAY(struct group) groups; /* one for each mapping, or a single one without any */
};

static bool parse_word(const char *word, struct symbolize_mode *mode)
{
    static const char *const levels[] = {[DEMANGLE_SIMPLE] = "demangle=default",
                                         [DEMANGLE_TEMPLATES] = "demangle=templates",
                                         [DEMANGLE_FULL] = "demangle=full",
                                         [DEMANGLE_NONE] = "demangle=none"};

    for (enum demangling level = 0; level < COUNT_OF(levels); level++) {
        if (text_equal(word, levels[level])) {
            mode->demangling = level;
            mode->overrule |= level != DEMANGLE_SIMPLE;
            return true;
        }
    }
    if (text_equal(word, "none") || text_equal(word, "no")) {
        mode->off = true;
    } else if (text_equal(word, "force")) {
        mode->force = mode->overrule = true;
    } else if (text_equal(word, "local") || text_equal(word, "fastlocal") || text_equal(word, "remote")) {
        mode->skip_binaries = text_equal(word, "remote");
        mode->skip_server = !mode->skip_binaries;
        mode->skip_dwarf = text_equal(word, "fastlocal");
    } else {
        return false;
    }
    return true;
}

bool symbolize_parse_mode(const char *text, struct symbolize_mode *mode, struct error *err)
{
    string_list words = text_split(text, ":");
    bool ok = true;

    *mode = (struct symbolize_mode){0};
    array_each (word, &words)
        ok = ok && (parse_word(*word, mode) ||
                    error_set(err,
                              "\"%s\" is not one of none, local, fastlocal, remote, force and "
                              "demangle=none|templates|full",
                              *word));
    string_list_free(&words);
    return ok;
}

/* Go gives a frame in C code a function without a name. */
static bool has_name(const struct profile *profile, const struct location *location)
{
    if (!location->line_count)
        return false;

    const struct function *function = profile_function(profile, location->lines[0].function);

    return function->name != EMPTY_STRING || function->system_name != EMPTY_STRING;
}

static bool still_lacks_name(const struct job *job, uint32_t location)
{
    return !job->renaming.findings[location].count &&
           !has_name(job->profile, profile_location(job->profile, location));
}

/* A mapping that is said to have functions is believed only if it has one. */
static bool *find_named_mappings(const struct profile *profile)
{
    bool *named = xcalloc(profile->mappings.count, sizeof *named);

    for (uint32_t index = 0; index < intern_count(&profile->locations); index++) {
        const struct location *location = profile_location(profile, index);

        if (location->mapping != NONE && !named[location->mapping])
            named[location->mapping] =
                profile->mappings.items[location->mapping].has_functions && has_name(profile, location);
    }
    return named;
}

static void gather(struct job *job)
{
    const struct profile *profile = job->profile;
    uint32_t count = intern_count(&profile->locations);
    bool all = job->symbolizer->mode.force || job->is_recording, *named = find_named_mappings(profile);

    for (uint32_t i = 0; i < MAX(profile->mappings.count, 1); i++)
        array_push(&job->groups, (struct group){.mapping = profile->mappings.count ? i : NONE});
    for (uint32_t index = 0; index < count; index++) {
        const struct location *location = profile_location(profile, index);
        bool mapped = location->mapping != NONE;

        if (!location->address || (!mapped && profile->mappings.count))
            continue;
        if (!all && ((mapped && named[location->mapping]) || has_name(profile, location)))
            continue;
        array_push(&job->groups.items[mapped ? location->mapping : 0].locations, index);
        if (!job->renaming.findings)
            job->renaming.findings = xcalloc(count, sizeof *job->renaming.findings);
    }
    free(named);
}

static bool check_program(struct job *job, enum side side, struct error *err)
{
    struct binary binary;

    if (!job->search.program || job->symbolizer->mode.skip_binaries)
        return true;
    if (binary_open(&binary, &job->search, job->profile, job->program_mapping, err))
        binary_close(&binary);
    else if (binary.wrong_program)
        job->search.program = NULL;
    job->program_mapping = binary_program_mapping(&job->search, job->profile);
    return !binary.wrong_program || side == SIDE_BASE;
}

/* Symbol tables and DWARF are read once, however many profiles are of the binary. Takes `binary`. */
static struct open_binary *keep_open(struct symbolizer *symbolizer, struct binary *binary)
{
    array_each (known, &symbolizer->binaries) {
        if (text_equal(known->binary.path, binary->path)) {
            known->binary.mapping = binary->mapping;
            binary_close(binary);
            return known;
        }
    }

    struct debug_info *info = symbolizer->mode.skip_dwarf ? NULL : debug_info_open(binary->file);

    array_push(&symbolizer->binaries, (struct open_binary){*binary, info, symbolizer->mode.skip_dwarf});
    return &array_last(&symbolizer->binaries);
}

/* In case names are still missing, after a binary was read. */
static void blame_binary(struct group *group, const struct binary *binary, bool is_minor)
{
    const char *fault = elf_file_go_fault(binary->file);

    group->obstacle.is_major = !is_minor || fault;
    group->obstacle.text =
        fault ? xformat("%s has no symbols, and %s; name an unstripped binary before the profile",
                        binary->path, fault)
              : xformat("%s has no symbols for the addresses; name the unstripped binary before the "
                        "profile, or set PPROF_BINARY_PATH to a folder that holds its debug file",
                        binary->path);
}

static bool ask_binary(struct job *job, struct group *group, struct error *err)
{
    const struct profile *profile = job->profile;
    const struct progress *progress = job->symbolizer->progress;
    size_t known = job->renaming.lines.count;
    bool is_program = group->mapping == job->program_mapping;
    struct binary binary;

    if (!is_program &&
        !binary_could_exist(profile_string(profile, profile->mappings.items[group->mapping].file)))
        return true;
    if (!binary_open_among(&binary, &job->search, profile, job->program_mapping, group->mapping, err)) {
        group->obstacle = (struct obstacle){xstrdup(err->message), .is_major = true};
        return true;
    }

    const struct open_binary *source = keep_open(job->symbolizer, &binary);

    group->from_program = job->search.program && text_equal(source->binary.path, job->search.program);
    for (size_t i = 0; i < group->locations.count; i++) {
        uint32_t location = group->locations.items[i];

        if (!progress_step(progress, "Reading symbols", i, group->locations.count, err))
            return false;
        job->renaming.findings[location] =
            lookup_address(&job->renaming, source,
                           binary_address(&source->binary, profile_location(profile, location)->address));
    }
    blame_binary(group, &source->binary, !is_program || job->renaming.lines.count > known);
    return true;
}

/* Takes the text. */
static void warn_once(struct job *job, char *text)
{
    uint32_t count = intern_count(&job->symbolizer->told);

    if (intern_string(&job->symbolizer->told, text) == count)
        array_push(&job->profile->warnings, text);
    else
        free(text);
}

/* Time in an inlined call would seem to have moved from one function to another. */
static void note_inlining(struct job *job, bool inlined)
{
    struct symbolizer *symbolizer = job->symbolizer;

    *(inlined ? &symbolizer->has_inlined : &symbolizer->has_not_inlined) = true;
    if (symbolizer->has_inlined && symbolizer->has_not_inlined)
        warn_once(job, xstrdup("only some of the recordings have their program, and so its "
                               "inlined calls; -noinlines treats all alike"));
}

static bool ask_recorded_binary(struct job *job, struct group *group, struct error *err)
{
    struct mapping *mapping = &job->profile->mappings.items[group->mapping];
    struct recorded_binary recorded;
    size_t known = job->renaming.lines.count;
    bool ok = true, has_inlined = false;

    if (!matching_open(&job->matching, group->mapping, &group->locations, &recorded, err)) {
        group->obstacle = (struct obstacle){xstrdup(err->message), .is_major = true};
        if (group->mapping == 0)
            note_inlining(job, false);
        return true;
    }

    const struct open_binary *source = keep_open(job->symbolizer, &recorded.binary);
    /* With a build id, perf has kept a copy. Otherwise the frames would change when the program is rebuilt.
     */
    bool inlines = recorded.is_program || mapping->build_id != EMPTY_STRING;

    for (size_t i = 0; ok && i < group->locations.count; i++) {
        uint32_t location = group->locations.items[i];
        struct finding *found = &job->renaming.findings[location];

        if (recorded.addresses[i])
            *found =
                lookup_adapt_to_perf(&job->renaming, profile_location(job->profile, location),
                                     lookup_address(&job->renaming, source, recorded.addresses[i]), inlines);
        found->address = recorded.addresses[i];
        has_inlined |= found->count > profile_location(job->profile, location)->line_count;
        ok = progress_step(job->symbolizer->progress, "Reading symbols", i, group->locations.count, err);
    }
    if (group->mapping == 0 && (has_inlined || !inlines))
        note_inlining(job, has_inlined);
    if (recorded.is_unproven && job->renaming.lines.count > known)
        warn_once(job, xformat("names come from %s, though nothing in the profile shows that it is the "
                               "recorded build; if it is, name it before the profile",
                               source->binary.path));
    job->renaming.moves_addresses = true;
    mapping->addressing = ADDRESSES_PLACED;
    mapping->limit = elf_file_code(source->binary.file).end;
    mapping->build_id = builder_string(&job->renaming.builder, elf_file_build_id(source->binary.file));
    group->from_program = recorded.is_program;
    blame_binary(group, &source->binary, true);
    free(recorded.addresses);
    return ok;
}

/* `asked` holds the addresses of the question. */
static struct finding *read_answer(struct renaming *renaming, const struct interner *asked,
                                   const char *answer)
{
    struct finding *findings = xcalloc(intern_count(asked), sizeof *findings);
    string_list lines = text_split(answer, "\r\n");

    array_each (line, &lines) {
        char *name;
        uint64_t address = strtoull(*line, &name, 16);
        uint32_t index = intern_find(asked, &address, sizeof address);

        if (index != NONE && text_starts_with(*line, "0x") && *(name = text_trim(name))) {
            findings[index] = (struct finding){.first = (uint32_t)renaming->lines.count, .count = 1};
            lookup_add_name(renaming, name);
        }
    }
    string_list_free(&lines);
    return findings;
}

static bool ask_server(struct job *job, const struct symbol_server *server, struct error *err)
{
    struct interner asked = {0};
    index_list locations = {0}, places = {0};
    text_buffer question = {0}, answer = {0};

    array_each (group, &job->groups) {
        array_each (location, &group->locations) {
            uint64_t address = profile_location(job->profile, *location)->address;

            if (job->renaming.findings[*location].count)
                continue;
            array_push(&locations, *location);
            array_push(&places, intern(&asked, &address, sizeof address));
            text_addf(&question, "%s0x%" PRIx64, question.count ? "+" : "", address);
        }
    }

    bool ok = !locations.count || server->ask(server->context, text_of(&question), &answer, err);
    struct finding *findings = read_answer(&job->renaming, &asked, ok ? text_of(&answer) : "");

    for (size_t i = 0; i < locations.count; i++)
        job->renaming.findings[locations.items[i]] = findings[places.items[i]];
    free(findings);
    intern_free(&asked);
    array_free(&locations);
    array_free(&places);
    array_free(&question);
    array_free(&answer);
    return ok;
}

/* `refusal` is the server's, or NULL. */
static void conclude(struct job *job, struct group *group, const char *refusal)
{
    bool missing = false;

    array_each (location, &group->locations)
        missing |= still_lacks_name(job, *location);
    group->obstacle.is_major &= missing;
    if (missing && refusal && job->symbolizer->mode.skip_binaries)
        intern_string(&job->symbolizer->wanted, refusal);
    if (group->mapping == NONE && group->obstacle.is_major)
        intern_string(&job->symbolizer->wanted, group->obstacle.text);
    if (group->mapping == NONE || !group->locations.count)
        return;

    struct mapping *mapping = &job->profile->mappings.items[group->mapping];

    mapping->has_functions |= !missing;
    if (group->from_program)
        mapping->file = builder_string(&job->renaming.builder, job->search.program);
}

static bool find_names(struct job *job, const struct symbol_server *server, struct error *err)
{
    const struct symbolize_mode *mode = &job->symbolizer->mode;

    array_each (group, &job->groups)
        if (!mode->skip_binaries && group->locations.count &&
            !(progress_report(job->symbolizer->progress, "Reading symbols", -1, err) &&
              (job->is_recording ? ask_recorded_binary : ask_binary)(job, group, err)))
            return false;

    bool refused = server && !mode->skip_server && !ask_server(job, server, err);

    if (refused && err->kind == ERROR_CANCELLED)
        return false;
    array_each (group, &job->groups)
        conclude(job, group, refused ? err->message : NULL);
    return true;
}

static bool find_recorded_names(struct job *job, enum side side, struct error *err)
{
    const struct symbolize_mode *mode = &job->symbolizer->mode;

    matching_init(&job->matching, job->profile, mode->skip_binaries ? NULL : job->search.program,
                  mode->force);

    bool ok = find_names(job, NULL, err);

    if (side == SIDE_NEW && job->matching.program && !job->matching.has_used_program)
        warn_once(job, xformat("the program is not used: %s", job->matching.objection.message));
    matching_free(&job->matching);
    array_free(&job->profile->clues);
    return ok;
}

static void explain_missing(const struct job *job)
{
    struct obstacle *obstacles = xcalloc(job->groups.count, sizeof *obstacles);

    for (size_t i = 0; i < job->groups.count; i++)
        obstacles[i] = job->groups.items[i].obstacle;
    missing_explain(job->profile, obstacles, &job->symbolizer->wanted);
    free(obstacles);
}

bool symbolize(struct symbolizer *symbolizer, struct profile *profile, enum side side,
               const struct symbol_server *server, struct error *err)
{
    if (symbolizer->mode.off)
        return true;

    struct job job = {symbolizer,
                      profile,
                      symbolizer->search,
                      binary_program_mapping(&symbolizer->search, profile),
                      .is_recording = profile->clues.count,
                      .renaming = {.builder = {.profile = profile},
                                   .level = symbolizer->mode.demangling,
                                   .overrule = symbolizer->mode.overrule}};

    if (side == SIDE_BASE)
        job.search.build_id = NULL;
    if (job.search.build_id && profile->mappings.count)
        profile->mappings.items[job.program_mapping].build_id =
            builder_string(&job.renaming.builder, job.search.build_id);
    gather(&job);

    bool ok = job.is_recording ? find_recorded_names(&job, side, err)
                               : check_program(&job, side, err) && find_names(&job, server, err);

    if (ok)
        renaming_apply(&job.renaming);
    if (ok && !symbolizer->mode.skip_binaries)
        explain_missing(&job);
    array_each (group, &job.groups) {
        array_free(&group->locations);
        free(group->obstacle.text);
    }
    array_free(&job.groups);
    renaming_free(&job.renaming);
    return ok;
}

char *symbolizer_warning(const struct symbolizer *symbolizer)
{
    uint32_t count = intern_count(&symbolizer->wanted);
    text_buffer warning = {0};

    if (!count)
        return NULL;
    text_addf(&warning, "names are missing: %s", (const char *)intern_item(&symbolizer->wanted, 0));
    if (count > 1)
        text_addf(&warning, " (%u more %s wanted)", count - 1, count == 2 ? "binary is" : "binaries are");
    return text_take(&warning);
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    array_each (known, &symbolizer->binaries) {
        debug_info_close(known->info);
        binary_close(&known->binary);
    }
    array_free(&symbolizer->binaries);
    intern_free(&symbolizer->wanted);
    intern_free(&symbolizer->told);
}
