/* The functions of libdw and libelf that we use. Without HAVE_DW there are none. */
#ifndef SYMBOL_NATIVE_ELFUTILS_H
#define SYMBOL_NATIVE_ELFUTILS_H

#include "base/library.h"

/* Any thread may call it, any number of times. */
bool elfutils_load(struct error *err);

#ifdef HAVE_DW

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>

/* clang-format off */
#define ELFUTILS_FUNCTIONS(X) \
    X(gelf_getehdr) X(gelf_getphdr) X(dwfl_begin) X(dwfl_end) X(dwfl_errmsg) X(dwfl_report_elf) \
    X(dwfl_report_end) X(dwfl_standard_find_debuginfo) X(dwfl_module_getelf) X(dwfl_module_build_id) \
    X(dwfl_module_getsymtab) X(dwfl_module_getsym_info) X(dwfl_module_getdwarf) X(dwarf_get_units) \
    X(dwarf_ranges) X(dwarf_child) X(dwarf_siblingof) X(dwarf_tag) X(dwarf_attr) X(dwarf_attr_integrate) \
    X(dwarf_formstring) X(dwarf_formudata) X(dwarf_getsrc_die) X(dwarf_lineno) X(dwarf_linecol) \
    X(dwarf_linesrc) X(dwarf_getsrcfiles) X(dwarf_filesrc) X(dwarf_formref_die) X(dwfl_module_info) \
    X(dwarf_cu_info) X(dwarf_cu_getdwarf) X(dwarf_getalt) X(dwelf_dwarf_gnu_debugaltlink) \
    X(elf_rawfile) X(elf_getshdrstrndx) X(elf_nextscn) X(elf_strptr) X(elf_getdata) X(gelf_getshdr) \
    X(gelf_getrela)
/* clang-format on */

extern struct elfutils {
    ELFUTILS_FUNCTIONS(LIBRARY_MEMBER)
} elfutils;

#endif
#endif
