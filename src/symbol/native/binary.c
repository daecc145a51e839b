#include "symbol/native/binary.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool binary_could_exist(const char *file)
{
    return *file && *file != '[' && !text_starts_with(file, "//") && !text_ends_with(file, ".map") &&
           !text_starts_with(file, "/memfd:") && !text_starts_with(file, "/anon_hugepage") &&
           !text_starts_with(file, "linux-vdso") && !text_starts_with(file, "linux-gate");
}

/* Perf may pad a short id with zeros. */
bool binary_is_same_build(const char *own_id, const char *recorded_id)
{
    enum { PADDED_DIGITS = 40 };
    size_t own = strlen(own_id), recorded = strlen(recorded_id);

    return own && strncasecmp(own_id, recorded_id, own) == 0 &&
           (own == recorded ||
            (recorded == PADDED_DIGITS && own + strspn(recorded_id + own, "0") == recorded));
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
    const char *home = getenv("HOME");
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
    if (home && strlen(build_id) > 2) /* where perf record keeps what it has sampled */
        array_push(&paths, xformat("%s/.debug/.build-id/%.2s/%s/elf", home, build_id, build_id + 2));
    return paths;
}

/* A profile may name a pipe or a device, which must not be opened. */
static bool is_regular(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

enum binary_kind binary_kind(const char *path)
{
    /* A look into a pipe would use up its bytes, and on macOS so would a plain read of /dev/stdin. */
    int file = is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    char magic[5] = "";
    bool has_magic = file >= 0 && pread(file, magic, sizeof magic - 1, 0) > 0;

    if (file >= 0)
        close(file);
    if (!has_magic)
        return BINARY_NONE;
    if (text_equal(magic, "\177ELF"))
        return BINARY_ELF;
    return text_equal(magic, "\xcf\xfa\xed\xfe") ? BINARY_MACH_O : BINARY_NONE;
}

/* A new string. Some agents record Go's id, which has slashes, as it is or in hexadecimal. */
static char *id_like(const struct elf_file *file, const char *recorded)
{
    enum { LONGEST_ELF_ID = 64 };
    const char *go = elf_file_go_build_id(file);
    text_buffer digits = {0};

    if (*go && strchr(recorded, '/'))
        return xstrdup(go);
    if (!*go || strlen(recorded) <= LONGEST_ELF_ID)
        return xstrdup(elf_file_build_id(file));
    while (*go)
        text_addf(&digits, "%02x", (unsigned char)*go++);
    return text_take(&digits);
}

static bool open_file(struct binary *binary, const char *path, const string_list *folders,
                      const char *build_id, bool *differs, struct error *err)
{
    if (!elf_file_open(path, folders, &binary->file, err))
        return error_wrap(err, "%s", path);

    char *own = id_like(binary->file, build_id);

    *differs = *build_id && *own && !binary_is_same_build(own, build_id);
    if (*differs) {
        error_format(err, "%s has build id %s, but the profile is of %s", path, own, build_id);
        binary_close(binary);
    } else {
        binary->path = xstrdup(path);
    }
    free(own);
    return !*differs;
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

bool binary_open_path(struct binary *binary, const char *path, const char *build_id, struct error *err)
{
    *binary = (struct binary){0};
    if (binary_kind(path) == BINARY_MACH_O)
        return error_set(err, "%s is a program for macOS, and only those for Linux (ELF) can be read", path);
    if (!elfutils_load(err))
        return false;
    if (!is_regular(path))
        return error_set(err, "%s: no such regular file", path);

    string_list folders = list_folders();
    bool ok = open_file(binary, path, &folders, build_id, &binary->wrong_program, err);

    string_list_free(&folders);
    return ok;
}

bool binary_find(struct binary *binary, const struct profile *profile, uint32_t mapping, struct error *err)
{
    return binary_open_among(binary, &(struct binary_search){0}, profile, mapping, mapping, err);
}

/* Which file perf's addresses are of was settled as the profile loaded, and the mapping named after it. */
static bool open_recorded(struct binary *binary, const struct binary_search *search,
                          const struct profile *profile, uint32_t mapping, struct error *err)
{
    const struct mapping *recorded = &profile->mappings.items[mapping];
    const char *file = mapping_file(profile, mapping);

    if (search->program && text_equal(file, search->program)
            ? !binary_open_path(binary, file, profile_string(profile, recorded->build_id), err)
            : !binary_find(binary, profile, mapping, err))
        return false;
    if (recorded->addressing == ADDRESSES_PLACED && recorded->limit == elf_file_code(binary->file).end)
        return true;
    error_format(err, "%s is not known to be the recorded build; name that before the profile", binary->path);
    binary_close(binary);
    return false;
}

bool binary_open(struct binary *binary, const struct binary_search *search, const struct profile *profile,
                 uint32_t mapping, struct error *err)
{
    if (mapping != NONE && profile->mappings.items[mapping].addressing != ADDRESSES_IN_PROCESS)
        return open_recorded(binary, search, profile, mapping, err);
    return binary_open_among(binary, search, profile, binary_program_mapping(search, profile), mapping, err);
}

bool binary_open_among(struct binary *binary, const struct binary_search *search,
                       const struct profile *profile, uint32_t program_mapping, uint32_t mapping,
                       struct error *err)
{
    struct mapping own = mapping == NONE ? (struct mapping){0} : profile->mappings.items[mapping];
    bool program = is_program(profile, program_mapping, mapping), ok;
    const char *build_id =
        program && search->build_id ? search->build_id : profile_string(profile, own.build_id);

    if (program && search->program) {
        ok = binary_open_path(binary, search->program, build_id, err);
    } else {
        string_list folders = list_folders();

        *binary = (struct binary){0};
        ok = elfutils_load(err) &&
             search_folders(binary, mapping_file(profile, mapping), &folders, build_id, program, err);
        string_list_free(&folders);
    }
    binary->mapping = own;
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
