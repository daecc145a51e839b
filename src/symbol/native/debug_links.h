/*
 * Libdw opens whatever a binary links to, and would wait for ever on a pipe or a device. These look first,
 * wherever it would.
 */
#ifndef SYMBOL_NATIVE_DEBUG_LINKS_H
#define SYMBOL_NATIVE_DEBUG_LINKS_H

#include "symbol/native/elfutils.h"

#ifdef HAVE_DW

/* The search for a debug file. `link` may be NULL, and `debug_path` is the list of folders that libdw has. */
bool debug_link_may_block(const char *binary, const char *link, const char *debug_path);
/* The file of shared entries that dwz makes. `path` is that of the file that holds `dwarf`. */
bool debug_link_shared_may_block(Dwarf *dwarf, const char *path);
/* Reads the .dwo file of a skeleton unit in the file at `path`, unless it is missing or may block. */
bool debug_link_follow_split(Dwarf_Die *skeleton, const char *path, Dwarf_Die *contents);

#endif
#endif
