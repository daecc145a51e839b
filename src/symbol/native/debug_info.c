/* A compilation unit is indexed when an address first falls in it: libdw's own search walks it every time. */
#include "symbol/native/debug_info.h"

#include "base/text.h"
#include "symbol/demangle.h"
#include "symbol/native/debug_links.h"
#include "symbol/native/elfutils.h"
#include "symbol/native/spans.h"

#ifdef HAVE_DW

#include <dwarf.h>

enum { MAX_QUALIFIERS = 32, MAX_REFERENCES = 8 };

/* A namespace, class, function or inlined call. */
struct scope {
    Dwarf_Die entry;
    uint32_t parent;
    int tag;
};

struct unit {
    Dwarf_Die entry;
    Dwarf_Die contents; /* differs if they are in a .dwo file */
    bool indexed;
    const char *folder;
    Dwarf_Files *files;
    ARRAY(struct scope) scopes; /* in the file's order, so each comes after its parent */
    span_list code;
};

struct debug_info {
    struct elf_file *file;
    uint64_t bias;
    ARRAY(struct unit) units;
    span_list code;
    text_buffer scratch;
};

static const char *read_text(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;

    return elfutils.dwarf_formstring(elfutils.dwarf_attr_integrate(entry, name, &attribute));
}

static int32_t read_number(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;

    elfutils.dwarf_formudata(elfutils.dwarf_attr_integrate(entry, name, &attribute), &number);
    return number <= INT32_MAX ? (int32_t)number : 0;
}

static void add_spans(span_list *spans, Dwarf_Die *entry, uint32_t number)
{
    Dwarf_Addr base, start, end;

    for (ptrdiff_t next = 0; (next = elfutils.dwarf_ranges(entry, next, &base, &start, &end)) > 0;)
        if (start && start < end) /* code that the linker discarded starts at 0 */
            array_push(spans, (struct span){start, end, number, NONE});
}

static bool is_scope(int tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_namespace ||
           tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static void index_scopes(struct unit *unit)
{
    ARRAY(struct scope) pending = {0}; /* the next entry at each depth */
    Dwarf_Die next;

    if (elfutils.dwarf_child(&unit->contents, &next) == 0)
        array_push(&pending, (struct scope){next, NONE, 0});
    while (pending.count) {
        struct scope scope = array_last(&pending);
        uint32_t number = (uint32_t)unit->scopes.count;

        scope.tag = elfutils.dwarf_tag(&scope.entry);
        if (elfutils.dwarf_siblingof(&scope.entry, &array_last(&pending).entry) != 0)
            pending.count--;
        if (scope.tag == DW_TAG_subprogram || scope.tag == DW_TAG_inlined_subroutine)
            add_spans(&unit->code, &scope.entry, number);
        if (is_scope(scope.tag))
            array_push(&unit->scopes, scope);
        else if (scope.tag == DW_TAG_lexical_block || scope.tag == DW_TAG_module)
            number = scope.parent;
        else
            continue;
        if (elfutils.dwarf_child(&scope.entry, &next) == 0)
            array_push(&pending, (struct scope){next, number, 0});
    }
    array_free(&pending);
}

static void index_unit(struct unit *unit)
{
    unit->indexed = true;
    unit->folder = read_text(&unit->entry, DW_AT_comp_dir);
    elfutils.dwarf_getsrcfiles(&unit->entry, &unit->files, NULL);
    index_scopes(unit);
    spans_index(&unit->code);
}

struct debug_info *debug_info_open(struct elf_file *file)
{
    uint64_t bias;
    Dwarf *dwarf = elf_file_dwarf(file, &bias);

    if (!dwarf)
        return NULL;

    struct debug_info *info = xcalloc(1, sizeof *info);
    struct unit unit = {0};
    uint8_t type;

    info->file = file;
    info->bias = bias;
    for (Dwarf_CU *at = NULL;
         elfutils.dwarf_get_units(dwarf, at, &at, NULL, &type, &unit.entry, NULL) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        if (type != DW_UT_skeleton ||
            !debug_link_follow_split(&unit.entry, elf_file_dwarf_path(file), &unit.contents))
            unit.contents = unit.entry;
        add_spans(&info->code, &unit.entry, (uint32_t)info->units.count);
        array_push(&info->units, unit);
    }
    spans_index(&info->code);
    return info;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;
    array_each (unit, &info->units) {
        array_free(&unit->scopes);
        array_free(&unit->code);
    }
    array_free(&info->units);
    array_free(&info->code);
    array_free(&info->scratch);
    free(info);
}

static int compare_place(const void *entry, const void *scope)
{
    return ORDER((uintptr_t)((const Dwarf_Die *)entry)->addr,
                 (uintptr_t)((const struct scope *)scope)->entry.addr);
}

/* The scope around the declaration, which is seldom where the code is described. */
static uint32_t find_owner(const struct unit *unit, Dwarf_Die entry)
{
    Dwarf_Attribute link;

    for (int i = 0; i < MAX_REFERENCES && (elfutils.dwarf_attr(&entry, DW_AT_abstract_origin, &link) ||
                                           elfutils.dwarf_attr(&entry, DW_AT_specification, &link));
         i++)
        if (!elfutils.dwarf_formref_die(&link, &entry))
            return NONE;

    const struct scope *declaration =
        bsearch(&entry, unit->scopes.items, unit->scopes.count, sizeof *declaration, compare_place);

    return declaration ? declaration->parent : NONE;
}

static void add_qualified_name(text_buffer *out, const struct unit *unit, struct scope *scope)
{
    struct scope *chain[MAX_QUALIFIERS] = {scope};
    size_t count = 1;

    for (uint32_t owner;
         count < COUNT_OF(chain) && (owner = find_owner(unit, chain[count - 1]->entry)) != NONE;)
        chain[count++] = &unit->scopes.items[owner];
    while (count--) {
        const char *name = read_text(&chain[count]->entry, DW_AT_name);
        const char *unnamed = chain[count]->tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";

        text_join(out, "::", name ? name : unnamed);
    }
}

/* GCC gives no linkage name to what is private to a file. The symbol table has one, unless it was inlined. */
static uint32_t name_function(struct debug_info *info, const struct unit *unit, struct scope *scope,
                              uint64_t address, struct builder *builder)
{
    const char *linkage = scope ? read_text(&scope->entry, DW_AT_linkage_name) : NULL;

    if (scope && !linkage)
        linkage = read_text(&scope->entry, DW_AT_MIPS_linkage_name);
    if (linkage && demangle_is_mangled(linkage))
        return builder_string(builder, linkage);

    bool named = scope && read_text(&scope->entry, DW_AT_name);
    const struct elf_symbol *symbol =
        !scope || scope->tag == DW_TAG_subprogram ? elf_file_symbol(info->file, address) : NULL;

    if (symbol && (!named || demangle_is_mangled(symbol->name)))
        return builder_string(builder, symbol->name);
    if (!named)
        return EMPTY_STRING;
    info->scratch.count = 0;
    add_qualified_name(&info->scratch, unit, scope);
    return builder_string(builder, text_of(&info->scratch));
}

static uint32_t name_file(struct debug_info *info, const struct unit *unit, const char *file,
                          struct builder *builder)
{
    info->scratch.count = 0;
    if (file &&
        text_equal(file, "./<autogenerated>")) /* Go's runtime and table give its wrappers no folder */
        file += strlen("./");
    else if (file && *file != '/' && unit->folder && *unit->folder == '/')
        text_add(&info->scratch, unit->folder);
    text_join(&info->scratch, "/", file ? file : "");
    return builder_string(builder, text_of(&info->scratch));
}

void debug_info_find(struct debug_info *info, uint64_t address, struct builder *builder, line_list *lines)
{
    uint32_t index = spans_find(&info->code, address - info->bias);

    if (index == NONE)
        return;

    struct unit *unit = &info->units.items[index];
    Dwarf_Line *row = elfutils.dwarf_getsrc_die(&unit->entry, address - info->bias);
    const char *file = elfutils.dwarf_linesrc(row, NULL, NULL);
    struct line line = {0};

    if (!unit->indexed)
        index_unit(unit);
    elfutils.dwarf_lineno(row, &line.number);
    elfutils.dwarf_linecol(row, &line.column);
    index = spans_find(&unit->code, address - info->bias);
    do {
        struct scope *scope = index == NONE ? NULL : &unit->scopes.items[index];
        uint32_t name = name_function(info, unit, scope, address, builder);
        struct function function = {name, name, name_file(info, unit, file, builder),
                                    scope ? read_number(&scope->entry, DW_AT_decl_line) : 0};
        bool inlined = scope && scope->tag == DW_TAG_inlined_subroutine;

        index = inlined ? scope->parent : NONE;
        /* GCC describes a split-off part of a function as a nameless call. Its lines are the caller's. */
        if (name == EMPTY_STRING)
            continue;
        line.function = builder_function(builder, function);
        array_push(lines, line);
        if (!inlined)
            break;
        file = elfutils.dwarf_filesrc(unit->files, (size_t)read_number(&scope->entry, DW_AT_call_file), NULL,
                                      NULL);
        line.number = read_number(&scope->entry, DW_AT_call_line);
        line.column = read_number(&scope->entry, DW_AT_call_column);
    } while (index != NONE);
}

#else

struct debug_info *debug_info_open(struct elf_file *file)
{
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
}

void debug_info_find(struct debug_info *info, uint64_t address, struct builder *builder, line_list *lines)
{
}

#endif
