/* Where processes had their files, and which builds those were, from what --show-mmap-events prints. */
#ifndef FORMAT_PERF_MAPS_H
#define FORMAT_PERF_MAPS_H

#include "format/perf/word.h"

#define PERF_MAP_RECORD "PERF_RECORD_MMAP"

/* All zeros is none. */
struct perf_maps {
    struct interner files, zones; /* a zone is a file and the upper bits of an address */
    index_list build_ids;         /* for each file, a string of the profile */
    index_list latest;            /* for each zone, a map */
    ARRAY(struct perf_map) maps;
};

/* Ignores any other record. */
void perf_maps_read(struct perf_maps *maps, struct builder *builder, const char *record);
/* The offset in the file of an address in a process. Any other number stays as it is. */
uint64_t perf_maps_offset(const struct perf_maps *maps, struct perf_text file, int64_t pid, uint64_t address);
/* A string of the profile, which is empty if the id is unknown. */
uint32_t perf_maps_build_id(const struct perf_maps *maps, const char *file);
void perf_maps_free(struct perf_maps *maps);

#endif
