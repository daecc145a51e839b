#include "symbol/native/go_image.h"

#include "base/text.h"

#ifdef HAVE_DW

static Elf_Scn *find_section(Elf *elf, const char *wanted, GElf_Shdr *header)
{
    size_t names;

    if (elfutils.elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elfutils.elf_nextscn(elf, section));) {
        const char *name =
            elfutils.gelf_getshdr(section, header) ? elfutils.elf_strptr(elf, names, header->sh_name) : NULL;

        if (name && text_equal(name, wanted))
            return header->sh_type == SHT_NOBITS ? NULL : section;
    }
    return NULL;
}

char *go_image_build_id(Elf *elf)
{
    enum { NOTE_HEADER = 16 };
    GElf_Shdr header;
    const Elf_Data *note = elfutils.elf_getdata(find_section(elf, ".note.go.buildid", &header), NULL);

    if (!note || note->d_size <= NOTE_HEADER)
        return xstrdup("");

    const char *id = (const char *)note->d_buf + NOTE_HEADER;

    return xstrndup(id, strnlen(id, note->d_size - NOTE_HEADER));
}

/* Some linkers leave a pointer of a movable program at 0, with its value only in a relocation. */
static void relocate(const struct go_image *image, uint8_t *variables, Elf_Data *relocations)
{
    unsigned word = image->word_size;
    GElf_Rela entry;

    for (int i = 0; elfutils.gelf_getrela(relocations, i, &entry); i++) {
        uint64_t at = entry.r_offset - image->variables.address;

        if (GELF_R_SYM(entry.r_info) || at >= image->variables.size || word > image->variables.size - at)
            continue;
        for (unsigned byte = 0; byte < word; byte++)
            variables[at + (image->big_endian ? word - 1 - byte : byte)] =
                (uint8_t)((uint64_t)entry.r_addend >> 8 * byte);
    }
}

static void copy_variables(struct go_image *image, Elf *elf)
{
    uint8_t *copy = xcalloc(image->variables.size + 1, 1);
    GElf_Shdr header;

    if (image->variables.size)
        memcpy(copy, image->variables.bytes, image->variables.size);
    image->variables.bytes = copy;
    for (Elf_Scn *section = NULL; (section = elfutils.elf_nextscn(elf, section));)
        if (elfutils.gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            header.sh_flags & SHF_ALLOC)
            relocate(image, copy, elfutils.elf_getdata(section, NULL));
}

bool go_image_read(struct go_image *image, Elf *elf)
{
    size_t size;
    const uint8_t *bytes = (const uint8_t *)elfutils.elf_rawfile(elf, &size);
    GElf_Ehdr header;
    GElf_Phdr segment;
    GElf_Shdr build_info;

    /* The one section that keeps its name with every linker. It lies among the variables. */
    if (!bytes || !elfutils.gelf_getehdr(elf, &header) || !find_section(elf, ".go.buildinfo", &build_info))
        return false;
    *image = (struct go_image){.word_size = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8,
                               .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB};
    for (int i = 0; i < header.e_phnum; i++) {
        if (!elfutils.gelf_getphdr(elf, i, &segment) || segment.p_type != PT_LOAD || segment.p_offset > size)
            continue;

        struct region region = {segment.p_vaddr, bytes + segment.p_offset,
                                MIN(segment.p_filesz, size - segment.p_offset)};

        array_push(&image->segments, region);
        if (build_info.sh_addr - region.address < region.size)
            image->variables = region;
    }
    copy_variables(image, elf);
    return true;
}

void go_image_free(struct go_image *image)
{
    array_free(&image->segments);
    free((void *)image->variables.bytes);
}

#endif
