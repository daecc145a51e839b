#include "symbol/native/elf_file.h"

#include "base/text.h"
#include "symbol/native/debug_links.h"
#include "symbol/native/elfutils.h"
#include "symbol/native/go_image.h"

#ifdef HAVE_DW

struct elf_file {
    Dwfl_Callbacks callbacks;
    char *debug_path, *build_id, *go_build_id;
    Dwfl *session;
    Dwfl_Module *module;
    Elf *elf;
    enum machine machine;
    bool movable;
    ARRAY(GElf_Phdr) code; /* the executable segments */
    bool has_read_symbols;
    ARRAY(struct elf_symbol) symbols; /* by address */
    enum { GO_UNREAD, GO_ABSENT, GO_REFUSED, GO_READ } go_state;
    struct go_image go_image;
    struct go_table go_table;
    struct error go_refusal;
    struct elf_symbol go_symbol;
};

static bool read_headers(struct elf_file *file, struct error *err)
{
    GElf_Addr ignored;
    Elf *elf = elfutils.dwfl_module_getelf(file->module, &ignored);
    GElf_Ehdr header;
    GElf_Phdr segment;
    const unsigned char *id;
    text_buffer digits = {0};

    if (!elf || !elfutils.gelf_getehdr(elf, &header) || (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return error_set(err, "neither a program nor a shared library");
    file->elf = elf;
    file->machine = header.e_machine == EM_X86_64 || header.e_machine == EM_386 ? MACHINE_X86
                    : header.e_machine == EM_AARCH64                            ? MACHINE_ARM64
                                                                                : MACHINE_OTHER;
    file->movable = header.e_type == ET_DYN;
    for (int i = 0; i < header.e_phnum; i++)
        if (elfutils.gelf_getphdr(elf, i, &segment) && segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            array_push(&file->code, segment);
    for (int i = 0, size = elfutils.dwfl_module_build_id(file->module, &id, &ignored); i < size; i++)
        text_addf(&digits, "%02x", id[i]);
    file->build_id = text_take(&digits);
    file->go_build_id = go_image_build_id(elf);
    return true;
}

static char *join_debug_path(const string_list *folders)
{
    text_buffer path = {0};

    text_add(&path, ":.debug");
    array_each (folder, folders) {
        char *absolute = realpath(*folder, NULL); /* libdw takes any other to be beside the binary */

        if (absolute)
            text_join(&path, ":", absolute);
        free(absolute);
    }
    text_add(&path, ":/usr/lib/debug");
    return text_take(&path);
}

static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                           const char *binary, const char *link, GElf_Word checksum, char **found)
{
    const struct elf_file *file = *data;

    /* The standard search asks a debuginfod server only if DEBUGINFOD_URLS names one. */
    return binary && debug_link_may_block(binary, link, file->debug_path)
               ? -1
               : elfutils.dwfl_standard_find_debuginfo(module, data, name, base, binary, link, checksum,
                                                       found);
}

bool elf_file_open(const char *path, const string_list *folders, struct elf_file **out, struct error *err)
{
    struct elf_file *file = xcalloc(1, sizeof *file);

    file->callbacks.find_debuginfo = find_debug_file;
    file->callbacks.debuginfo_path = &file->debug_path;
    file->debug_path = join_debug_path(folders);
    file->session = elfutils.dwfl_begin(&file->callbacks);
    if (file->session)
        file->module = elfutils.dwfl_report_elf(file->session, path, path, -1, 0, true);
    if (file->module) {
        void **data;

        elfutils.dwfl_module_info(file->module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
        *data = file;
    }

    bool ok = file->module && elfutils.dwfl_report_end(file->session, NULL, NULL) == 0
                  ? read_headers(file, err)
                  : error_set(err, "%s", elfutils.dwfl_errmsg(-1));

    if (ok)
        *out = file;
    else
        elf_file_close(file);
    return ok;
}

void elf_file_close(struct elf_file *file)
{
    if (!file)
        return;
    elfutils.dwfl_end(file->session);
    array_free(&file->code);
    array_free(&file->symbols);
    go_image_free(&file->go_image);
    free(file->debug_path);
    free(file->build_id);
    free(file->go_build_id);
    free(file);
}

const char *elf_file_build_id(const struct elf_file *file)
{
    return file->build_id;
}

const char *elf_file_go_build_id(const struct elf_file *file)
{
    return file->go_build_id;
}

enum machine elf_file_machine(const struct elf_file *file)
{
    return file->machine;
}

bool elf_file_is_movable(const struct elf_file *file)
{
    return file->movable;
}

struct code_range elf_file_code(const struct elf_file *file)
{
    if (!file->code.count)
        return (struct code_range){0};
    return (struct code_range){file->code.items[0].p_vaddr,
                               array_last(&file->code).p_vaddr + array_last(&file->code).p_memsz};
}

uint64_t elf_file_code_at_offset(const struct elf_file *file, uint64_t offset)
{
    array_each (segment, &file->code)
        if (offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    return 0;
}

const uint8_t *elf_file_code_bytes(const struct elf_file *file, uint64_t address, size_t size)
{
    size_t length;
    const uint8_t *bytes = (const uint8_t *)elfutils.elf_rawfile(file->elf, &length);

    array_each (segment, &file->code) {
        uint64_t at = address - segment->p_vaddr;
        uint64_t room =
            bytes && segment->p_offset < length ? MIN(segment->p_filesz, length - segment->p_offset) : 0;

        if (at < room && size <= room - at)
            return bytes + segment->p_offset + at;
    }
    return NULL;
}

uint64_t elf_file_address(const struct elf_file *file, const struct mapping *mapping, uint64_t address)
{
    uint64_t offset = address - mapping->start + mapping->offset;

    if (!file->movable || (!mapping->start && !mapping->offset))
        return address;
    address = elf_file_code_at_offset(file, offset);
    return address ? address : offset;
}

/* Of several names for one address the last is used: malloc rather than __libc_malloc. */
static int compare_symbols(const void *left, const void *right, void *context)
{
    const struct elf_symbol *a = left, *b = right;
    int order = ORDER(a->start, b->start);

    order = order ? order : ORDER(a->sized, b->sized);
    order = order ? order : ORDER(strspn(b->name, "_"), strspn(a->name, "_"));
    order = order ? order : ORDER(strlen(b->name), strlen(a->name));
    return order ? order : strcmp(b->name, a->name);
}

static uint64_t segment_end(const struct elf_file *file, uint64_t address)
{
    array_each (segment, &file->code)
        if (address - segment->p_vaddr < segment->p_memsz)
            return segment->p_vaddr + segment->p_memsz;
    return address;
}

static void read_symbols(struct elf_file *file)
{
    for (int i = 1, count = elfutils.dwfl_module_getsymtab(file->module); i < count; i++) {
        GElf_Sym entry;
        GElf_Addr start;
        const char *name =
            elfutils.dwfl_module_getsym_info(file->module, i, &entry, &start, NULL, NULL, NULL);

        if (!name || !*name || entry.st_shndx == SHN_UNDEF ||
            (GELF_ST_TYPE(entry.st_info) != STT_FUNC && GELF_ST_TYPE(entry.st_info) != STT_GNU_IFUNC))
            continue;

        uint64_t end = entry.st_size ? start + entry.st_size : segment_end(file, start);

        array_push(&file->symbols, (struct elf_symbol){start, end, name, entry.st_size != 0});
    }
    array_sort(&file->symbols, compare_symbols, NULL);
    for (size_t i = 1; i < file->symbols.count; i++) {
        struct elf_symbol *before = &file->symbols.items[i - 1];

        if (!before->sized)
            before->end = MIN(before->end, before[1].start);
    }
    file->has_read_symbols = true;
}

static const struct elf_symbol *find_symbol(struct elf_file *file, uint64_t address)
{
    if (!file->has_read_symbols)
        read_symbols(file);

    size_t low = 0, high = file->symbols.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (file->symbols.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < file->symbols.items[low - 1].end ? &file->symbols.items[low - 1] : NULL;
}

const struct elf_symbol *elf_file_symbol(struct elf_file *file, uint64_t address)
{
    const struct elf_symbol *symbol = find_symbol(file, address);
    struct go_function function;

    if ((symbol && symbol->sized) || !elf_file_go_table(file) ||
        !go_table_function(&file->go_table, address, &function))
        return symbol;
    file->go_symbol = (struct elf_symbol){function.start, function.end, function.name, true};
    return &file->go_symbol;
}

const struct elf_symbol *elf_file_alias(const struct elf_file *file, const struct elf_symbol *symbol)
{
    return symbol != &file->go_symbol && symbol > file->symbols.items && symbol[-1].start == symbol->start
               ? symbol - 1
               : NULL;
}

struct go_table *elf_file_go_table(struct elf_file *file)
{
    if (file->go_state == GO_UNREAD)
        file->go_state = !go_image_read(&file->go_image, file->elf)                           ? GO_ABSENT
                         : go_table_open(&file->go_table, &file->go_image, &file->go_refusal) ? GO_READ
                                                                                              : GO_REFUSED;
    return file->go_state == GO_READ ? &file->go_table : NULL;
}

const char *elf_file_go_fault(const struct elf_file *file)
{
    if (file->go_state == GO_REFUSED)
        return file->go_refusal.message;
    return file->go_table.is_damaged ? GO_TABLE_DAMAGED : NULL;
}

struct Dwarf *elf_file_dwarf(struct elf_file *file, uint64_t *bias)
{
    Dwarf *dwarf = elfutils.dwfl_module_getdwarf(file->module, bias);

    return dwarf && !debug_link_shared_may_block(dwarf, elf_file_dwarf_path(file)) ? dwarf : NULL;
}

const char *elf_file_dwarf_path(const struct elf_file *file)
{
    const char *binary, *separate;

    elfutils.dwfl_module_info(file->module, NULL, NULL, NULL, NULL, NULL, &binary, &separate);
    return separate ? separate : binary;
}

#else

/* No file opens, so the rest is never reached. */
bool elf_file_open(const char *path, const string_list *folders, struct elf_file **out, struct error *err)
{
    return elfutils_load(err);
}

void elf_file_close(struct elf_file *file)
{
}

const char *elf_file_build_id(const struct elf_file *file)
{
    return "";
}

const char *elf_file_go_build_id(const struct elf_file *file)
{
    return "";
}

enum machine elf_file_machine(const struct elf_file *file)
{
    return 0;
}

bool elf_file_is_movable(const struct elf_file *file)
{
    return false;
}

struct code_range elf_file_code(const struct elf_file *file)
{
    return (struct code_range){0};
}

uint64_t elf_file_code_at_offset(const struct elf_file *file, uint64_t offset)
{
    return 0;
}

const uint8_t *elf_file_code_bytes(const struct elf_file *file, uint64_t address, size_t size)
{
    return NULL;
}

const struct elf_symbol *elf_file_alias(const struct elf_file *file, const struct elf_symbol *symbol)
{
    return NULL;
}

uint64_t elf_file_address(const struct elf_file *file, const struct mapping *mapping, uint64_t address)
{
    return address;
}

const struct elf_symbol *elf_file_symbol(struct elf_file *file, uint64_t address)
{
    return NULL;
}

struct go_table *elf_file_go_table(struct elf_file *file)
{
    return NULL;
}

const char *elf_file_go_fault(const struct elf_file *file)
{
    return NULL;
}

#endif
