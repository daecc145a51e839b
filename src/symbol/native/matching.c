#include "symbol/native/matching.h"

#include "base/path.h"
#include "base/text.h"
#include "symbol/native/call_sites.h"
#include "symbol/native/leaves.h"

static const char *file_of(const struct matching *matching, uint32_t mapping)
{
    return profile_string(matching->profile, matching->profile->mappings.items[mapping].file);
}

static const char *build_id_of(const struct matching *matching, uint32_t mapping)
{
    return profile_string(matching->profile, matching->profile->mappings.items[mapping].build_id);
}

static bool stands_for(const struct matching *matching, uint32_t mapping)
{
    switch (matching->program_matches) {
    case BY_BUILD_ID:
        return binary_is_same_build(matching->program_id, build_id_of(matching, mapping));
    case BY_NAME:
        return text_equal(path_base(matching->program), path_base(file_of(matching, mapping)));
    case AS_FIRST:
        return mapping == 0;
    case NOT_AT_ALL:
        break;
    }
    return false;
}

static bool stands_for_any(const struct matching *matching)
{
    for (uint32_t mapping = 0; mapping < matching->profile->mappings.count; mapping++)
        if (stands_for(matching, mapping))
            return true;
    return false;
}

void matching_init(struct matching *matching, const struct profile *profile, const char *program,
                   bool is_forced)
{
    struct binary binary;

    *matching = (struct matching){profile, program, .program_matches = NOT_AT_ALL, .is_forced = is_forced};
    if (!program || !binary_open_path(&binary, program, "", &matching->objection))
        return;
    matching->program_id = xstrdup(elf_file_build_id(binary.file));
    binary_close(&binary);
    for (matching->program_matches = BY_BUILD_ID;
         matching->program_matches < AS_FIRST && !stands_for_any(matching);)
        matching->program_matches++;
    error_format(&matching->objection, "no frame of the profile is said to be in %s%s", program,
                 profile->mappings.count == 1 && !*file_of(matching, 0) ? "; add -F +dso to perf script"
                                                                        : "");
}

static enum fit try_binary(const struct matching *matching, uint32_t mapping, const index_list *locations,
                           struct recorded_binary *out)
{
    struct placing placing = {out->binary.file, matching->profile, locations, out->addresses};
    bool is_known = binary_is_same_build(elf_file_build_id(placing.file), build_id_of(matching, mapping)) ||
                    (out->is_program && matching->is_forced);

    if (!is_known && *build_id_of(matching, mapping)) /* the recorded file has an id, and this one has none */
        return FIT_WRONG;

    enum fit fit = placing_find(&placing, is_known);

    /* Names alone will do for a library. A program is often rebuilt, with its functions where they were. */
    if (is_known || fit == FIT_WRONG || (fit == FIT_SURE && mapping != 0 && !out->is_program))
        return fit;

    enum fit calls = call_sites_judge(&placing);

    if (calls == FIT_WRONG || !leaves_fit(&placing, out->binary.path))
        return FIT_WRONG;
    return calls == FIT_UNKNOWN ? fit : calls;
}

static bool refuse(const struct matching *matching, const index_list *locations, struct binary *binary,
                   struct error *err)
{
    bool is_in_process = profile_location(matching->profile, locations->items[0])->address > UINT32_MAX;

    error_format(err, "%s does not fit the recorded addresses: it is another build%s", binary->path,
                 is_in_process ? ", or perf script needs --show-mmap-events" : "");
    binary_close(binary);
    return false;
}

static bool open_program(struct matching *matching, uint32_t mapping, const index_list *locations,
                         struct recorded_binary *out, struct error *err)
{
    const char *recorded = file_of(matching, mapping), *build_id = build_id_of(matching, mapping);

    if (!binary_open_path(&out->binary, matching->program, build_id, err))
        return false;

    enum fit fit = try_binary(matching, mapping, locations, out);

    if (fit == FIT_WRONG)
        return refuse(matching, locations, &out->binary, err);
    if (fit == FIT_SURE || matching->program_matches == BY_NAME)
        return true;
    binary_close(&out->binary);
    return error_set(err, "nothing shows that %s is the recorded %s; if it is, add -symbolize=force",
                     matching->program, recorded);
}

static bool open_found(struct matching *matching, uint32_t mapping, const index_list *locations,
                       struct recorded_binary *out, struct error *err)
{
    if (!binary_find(&out->binary, matching->profile, mapping, err))
        return false;

    enum fit fit = try_binary(matching, mapping, locations, out);

    if (fit == FIT_SURE)
        return true;
    if (fit == FIT_WRONG) {
        struct error reason;

        refuse(matching, locations, &out->binary, &reason);
        return error_set(err, "%s; name the recorded binary before the profile", reason.message);
    }
    /* Perf would have named the frames from any other kind of file, had it been this one. */
    out->is_unproven = true;
    if (elf_file_go_table(out->binary.file) || elf_file_go_fault(out->binary.file))
        return true;
    binary_close(&out->binary);
    return error_set(err, "perf found no symbols in %s; name the unstripped binary before the profile",
                     file_of(matching, mapping));
}

bool matching_open(struct matching *matching, uint32_t mapping, const index_list *locations,
                   struct recorded_binary *out, struct error *err)
{
    *out = (struct recorded_binary){.addresses = xcalloc(locations->count, sizeof *out->addresses),
                                    .is_program = stands_for(matching, mapping)};
    if (out->is_program && open_program(matching, mapping, locations, out, &matching->objection)) {
        matching->has_used_program = true;
        return true;
    }
    out->is_program = false;
    if (binary_could_exist(file_of(matching, mapping)) ? open_found(matching, mapping, locations, out, err)
                                                       : error_set(err, "the code is in no file"))
        return true;
    free(out->addresses);
    return false;
}

void matching_free(struct matching *matching)
{
    free(matching->program_id);
}
