#include "symbol/native/symbolize.h"

#include <inttypes.h>

#include "symbol/native/rename.h"

struct open_binary {
    struct binary binary;
    struct debug_info *info;
};

/* The locations to look up in one mapping. */
struct group {
    uint32_t mapping;
    index_list locations;
    char *obstacle; /* what kept its binary from naming them */
    bool from_program;
};

/* The work on one profile. */
struct job {
    struct symbolizer *symbolizer;
    struct profile *profile;
    struct binary_search search;
    uint32_t program_mapping;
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

static void gather(struct job *job)
{
    const struct profile *profile = job->profile;
    uint32_t count = intern_count(&profile->locations);
    bool force = job->symbolizer->mode.force, needed = force || !profile->mappings.count;

    array_each (mapping, &profile->mappings)
        needed |= !mapping->has_functions;
    for (uint32_t i = 0; i < MAX(profile->mappings.count, 1); i++)
        array_push(&job->groups, (struct group){.mapping = profile->mappings.count ? i : NONE});
    for (uint32_t index = 0; needed && index < count; index++) {
        const struct location *location = profile_location(profile, index);
        bool mapped = location->mapping != NONE;

        if (!location->address || (!mapped && profile->mappings.count))
            continue;
        if (!force && (has_name(profile, location) ||
                       (mapped && profile->mappings.items[location->mapping].has_functions)))
            continue;
        array_push(&job->groups.items[mapped ? location->mapping : 0].locations, index);
        if (!job->renaming.findings)
            job->renaming.findings = xcalloc(count, sizeof *job->renaming.findings);
    }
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

static void add_bare_name(struct renaming *renaming, const char *text)
{
    uint32_t name = builder_string(&renaming->builder, text);
    struct function function = {.name = name, .system_name = name};

    array_push(&renaming->lines, (struct line){.function = builder_function(&renaming->builder, function)});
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

    array_push(&symbolizer->binaries, (struct open_binary){*binary, info});
    return &array_last(&symbolizer->binaries);
}

static void look_up(struct job *job, const struct open_binary *source, uint32_t location)
{
    struct renaming *renaming = &job->renaming;
    uint64_t address = binary_address(&source->binary, profile_location(job->profile, location)->address);
    uint32_t first = (uint32_t)renaming->lines.count;
    const struct elf_symbol *symbol;

    if (source->info)
        debug_info_find(source->info, address, &renaming->builder, &renaming->lines);
    if (renaming->lines.count == first && (symbol = elf_file_symbol(source->binary.file, address)))
        add_bare_name(renaming, symbol->name);
    renaming->findings[location] = (struct finding){first, (uint32_t)renaming->lines.count - first};
}

/* No binary can be supplied for [vdso], [heap] or generated code. */
static bool could_have_binary(const struct job *job, uint32_t mapping)
{
    const char *file =
        mapping == NONE ? "" : profile_string(job->profile, job->profile->mappings.items[mapping].file);

    return mapping == job->program_mapping || (*file && *file != '[' && !text_starts_with(file, "//"));
}

static bool ask_binary(struct job *job, struct group *group, struct error *err)
{
    const struct progress *progress = job->symbolizer->progress;
    size_t known = job->renaming.lines.count;
    struct binary binary;

    if (!group->locations.count || !could_have_binary(job, group->mapping))
        return true;
    if (!progress_report(progress, "Reading symbols", -1, err))
        return false;
    if (!binary_open_among(&binary, &job->search, job->profile, job->program_mapping, group->mapping, err)) {
        group->obstacle = xstrdup(err->message);
        return true;
    }

    const struct open_binary *source = keep_open(job->symbolizer, &binary);

    group->from_program = job->search.program && text_equal(source->binary.path, job->search.program);
    for (size_t i = 0; i < group->locations.count; i++) {
        if (!progress_step(progress, "Reading symbols", i, group->locations.count, err))
            return false;
        look_up(job, source, group->locations.items[i]);
    }
    if (job->renaming.lines.count == known && group->mapping == job->program_mapping)
        group->obstacle =
            xformat("%s has no symbols for the addresses; name the unstripped binary before the "
                    "profile, or set PPROF_BINARY_PATH to a folder that holds its debug file",
                    source->binary.path);
    return true;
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
            findings[index] = (struct finding){(uint32_t)renaming->lines.count, 1};
            add_bare_name(renaming, name);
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
static void conclude(struct job *job, const struct group *group, const char *refusal)
{
    bool missing = false;

    array_each (location, &group->locations)
        missing |= still_lacks_name(job, *location);
    if (missing && (group->obstacle || (refusal && job->symbolizer->mode.skip_binaries)))
        intern_string(&job->symbolizer->wanted, group->obstacle ? group->obstacle : refusal);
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
        if (!mode->skip_binaries && !ask_binary(job, group, err))
            return false;

    bool refused = server && !mode->skip_server && !ask_server(job, server, err);

    if (refused && err->kind == ERROR_CANCELLED)
        return false;
    array_each (group, &job->groups)
        conclude(job, group, refused ? err->message : NULL);
    return true;
}

bool symbolize(struct symbolizer *symbolizer, struct profile *profile, enum side side,
               const struct symbol_server *server, struct error *err)
{
    if (symbolizer->mode.off)
        return true;

    struct job job = {symbolizer, profile, symbolizer->search,
                      binary_program_mapping(&symbolizer->search, profile),
                      .renaming = {.builder = {.profile = profile},
                                   .level = symbolizer->mode.demangling,
                                   .overrule = symbolizer->mode.overrule}};

    if (side == SIDE_BASE)
        job.search.build_id = NULL;
    if (job.search.build_id && profile->mappings.count)
        profile->mappings.items[job.program_mapping].build_id =
            builder_string(&job.renaming.builder, job.search.build_id);
    gather(&job);

    bool ok = check_program(&job, side, err) && find_names(&job, server, err);

    if (ok)
        renaming_apply(&job.renaming);
    array_each (group, &job.groups) {
        array_free(&group->locations);
        free(group->obstacle);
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
}
