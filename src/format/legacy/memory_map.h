/* The text that ends a native profile, and says which file was loaded where. */
#ifndef FORMAT_LEGACY_MEMORY_MAP_H
#define FORMAT_LEGACY_MEMORY_MAP_H

#include "profile/builder.h"

/* All zeros to begin with. The mappings themselves go straight into the profile. */
struct memory_map {
    string_list variables, values; /* "build=/bin/server" defines $build */
    index_list by_start;
    uint32_t unknown; /* the mapping for addresses outside all others */
};

bool memory_map_is_heading(const char *line);
/* Takes a trimmed line of /proc/PID/maps, or "START-LIMIT: FILE". False if it is neither. */
bool memory_map_read_line(struct memory_map *map, struct builder *builder, const char *line);
/* Comes after the last line. Joins the pieces of each file, and puts the program first. */
void memory_map_finish(struct memory_map *map, struct profile *profile);
/* May add a mapping, or widen one. NONE for address 0. */
uint32_t memory_map_find(struct memory_map *map, struct profile *profile, uint64_t address);
void memory_map_free(struct memory_map *map);

#endif
