#include "symbol/native/binary.h"

#include <strings.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "symbol/native/elf_file.h"
#include "symbol/native/elfutils.h"

static const char *mapping_file(const struct profile *profile, uint32_t mapping)
{
    return mapping == NONE ? "" : profile_string(profile, profile->mappings.items[mapping].file);
}

uint32_t binary_program_mapping(const struct binary_search *search, const struct profile *profile)
{
    for (uint32_t mapping = 0; search->program && mapping < profile->mappings.count; mapping++)
        if (text_equal(path_base(mapping_file(profile, mapping)), path_base(search->program)))
            return mapping;
    return profile->mappings.count ? 0 : NONE;
}

static bool is_program(const struct profile *profile, uint32_t program, uint32_t mapping)
{
    const char *file = mapping_file(profile, mapping);

    return mapping == NONE || mapping == program ||
           (*file && text_equal(file, mapping_file(profile, program)));
}

static string_list list_folders(void)
{
    const char *path = getenv("PPROF_BINARY_PATH"), *home = getenv("HOME");
    string_list folders = text_split(path ? path : "", ":");

    if (!folders.count && home)
        array_push(&folders, xformat("%s/pprof/binaries", home));
    return folders;
}

static string_list list_candidates(const string_list *folders, const char *file, const char *build_id)
{
    string_list paths = {0};

    array_each (folder, folders) {
        if (*build_id) {
            array_push(&paths, xformat("%s/%s/%s", *folder, build_id, path_base(file)));
            array_push(&paths, xformat("%s/%s/%s", *folder, file, build_id));
            array_push(&paths, xformat("%s/%s", *folder, build_id));
        }
        array_push(&paths, xformat("%s/%s", *folder, path_base(file)));
        array_push(&paths, xformat("%s/%s", *folder, file));
    }
    array_push(&paths, xstrdup(file));
    return paths;
}

/* A profile may name a pipe or a device, which must not be opened. */
static bool is_regular(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool open_file(struct binary *binary, const char *path, const string_list *folders,
                      const char *build_id, bool *differs, struct error *err)
{
    if (!elf_file_open(path, folders, &binary->file, err))
        return error_wrap(err, "%s", path);

    const char *own = elf_file_build_id(binary->file);

    *differs = *build_id && *own && strcasecmp(own, build_id) != 0;
    if (*differs) {
        error_format(err, "%s has build id %s, but the profile is of %s", path, own, build_id);
        binary_close(binary);
        return false;
    }
    binary->path = xstrdup(path);
    return true;
}

static bool search_folders(struct binary *binary, const char *file, const string_list *folders,
                           const char *build_id, bool program, struct error *err)
{
    string_list paths = list_candidates(folders, file, build_id);
    struct error reason;
    bool differs;

    error_format(&reason, "cannot find %s%s%s%s", *file ? file : "the program",
                 *build_id ? " (build id " : "", build_id, *build_id ? ")" : "");
    array_each (path, &paths)
        if (is_regular(*path) && open_file(binary, *path, folders, build_id, &differs, &reason))
            break;
    string_list_free(&paths);
    return binary->file ||
           error_set(err, "%s; %sset PPROF_BINARY_PATH to a folder that holds it", reason.message,
                     program ? "name the binary before the profile, or " : "");
}

bool binary_open(struct binary *binary, const struct binary_search *search, const struct profile *profile,
                 uint32_t mapping, struct error *err)
{
    return binary_open_among(binary, search, profile, binary_program_mapping(search, profile), mapping, err);
}

bool binary_open_among(struct binary *binary, const struct binary_search *search,
                       const struct profile *profile, uint32_t program_mapping, uint32_t mapping,
                       struct error *err)
{
    *binary = (struct binary){0};
    if (!elfutils_load(err))
        return false;
    if (mapping != NONE)
        binary->mapping = profile->mappings.items[mapping];

    bool program = is_program(profile, program_mapping, mapping), ok;
    const char *build_id =
        program && search->build_id ? search->build_id : profile_string(profile, binary->mapping.build_id);
    string_list folders = list_folders();

    if (!program || !search->program)
        ok = search_folders(binary, mapping_file(profile, mapping), &folders, build_id, program, err);
    else if (is_regular(search->program))
        ok = open_file(binary, search->program, &folders, build_id, &binary->wrong_program, err);
    else
        ok = error_set(err, "%s: no such regular file", search->program);
    string_list_free(&folders);
    return ok;
}

void binary_close(struct binary *binary)
{
    elf_file_close(binary->file);
    free(binary->path);
    binary->file = NULL;
    binary->path = NULL;
}

uint64_t binary_address(const struct binary *binary, uint64_t runtime_address)
{
    return elf_file_address(binary->file, &binary->mapping, runtime_address);
}

bool binary_function_range(const struct binary *binary, uint64_t address, uint64_t *start, uint64_t *end)
{
    const struct elf_symbol *symbol = elf_file_symbol(binary->file, address);

    if (symbol) {
        *start = symbol->start;
        *end = symbol->end;
    }
    return symbol != NULL;
}
