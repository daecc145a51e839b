#include "symbol/native/elf_file.h"

#include "base/text.h"
#include "symbol/native/debug_links.h"
#include "symbol/native/elfutils.h"

#ifdef HAVE_DW

struct elf_file {
    Dwfl_Callbacks callbacks;
    char *debug_path, *build_id;
    Dwfl *session;
    Dwfl_Module *module;
    bool movable;
    ARRAY(GElf_Phdr) code; /* the executable segments */
    bool has_read_symbols;
    ARRAY(struct elf_symbol) symbols; /* by address */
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
    file->movable = header.e_type == ET_DYN;
    for (int i = 0; i < header.e_phnum; i++)
        if (elfutils.gelf_getphdr(elf, i, &segment) && segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            array_push(&file->code, segment);
    for (int i = 0, size = elfutils.dwfl_module_build_id(file->module, &id, &ignored); i < size; i++)
        text_addf(&digits, "%02x", id[i]);
    file->build_id = text_take(&digits);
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
    free(file->debug_path);
    free(file->build_id);
    free(file);
}

const char *elf_file_build_id(const struct elf_file *file)
{
    return file->build_id;
}

uint64_t elf_file_address(const struct elf_file *file, const struct mapping *mapping, uint64_t address)
{
    uint64_t offset = address - mapping->start + mapping->offset;

    if (!file->movable || (!mapping->start && !mapping->offset))
        return address;
    array_each (segment, &file->code)
        if (offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    return offset;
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

const struct elf_symbol *elf_file_symbol(struct elf_file *file, uint64_t address)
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

uint64_t elf_file_address(const struct elf_file *file, const struct mapping *mapping, uint64_t address)
{
    return address;
}

const struct elf_symbol *elf_file_symbol(struct elf_file *file, uint64_t address)
{
    return NULL;
}

#endif
