#include "format/perf/maps.h"

/* Thousands of processes may load one library, but few at nearly the same place. */
enum { ZONE_BITS = 28, MAX_ZONES = 16, MAX_NEIGHBOURS = 64 };

struct perf_map {
    uint64_t start, size, offset;
    int64_t pid;
    uint32_t earlier; /* in its zone, or NONE */
};

static bool take_hex(const char **at, const char *before, uint64_t *number)
{
    char *end;

    if (!text_starts_with(*at, before))
        return false;
    *number = strtoull(*at + strlen(before), &end, 16);
    *at = end;
    return true;
}

static void add_map(struct perf_maps *maps, uint32_t file, struct perf_map map)
{
    uint64_t first = map.start >> ZONE_BITS, last = (map.start + map.size) >> ZONE_BITS;

    for (uint64_t key[] = {file, first}; key[1] <= MIN(last, first + MAX_ZONES); key[1]++) {
        uint32_t zone = intern(&maps->zones, key, sizeof key);

        if (zone == maps->latest.count)
            array_push(&maps->latest, NONE);
        map.earlier = maps->latest.items[zone];
        maps->latest.items[zone] = (uint32_t)maps->maps.count;
        array_push(&maps->maps, map);
    }
}

/* PERF_RECORD_MMAP2 PID/TID: [START(SIZE) @ OFFSET <BUILD ID> or DEVICE INODE GENERATION]: r-xp FILE */
void perf_maps_read(struct perf_maps *maps, struct builder *builder, const char *record)
{
    const char *task = strstr(record, PERF_MAP_RECORD);
    const char *at = task ? strstr(task, ": [") : NULL, *end = at ? strstr(at, "]: ") : NULL;
    struct perf_map map = {0};

    if (!end || !take_hex(&at, ": [", &map.start) || !take_hex(&at, "(", &map.size) ||
        !take_hex(&at, ") @ ", &map.offset))
        return;

    struct perf_word access = perf_word_at(end + strlen("]: "));
    const char *name = perf_word_at(access.end).start;

    if (*name != '/' || !memchr(access.start, 'x', perf_word_length(access)))
        return;

    uint32_t file = intern(&maps->files, name, strlen(name));

    if (file == maps->build_ids.count)
        array_push(&maps->build_ids, EMPTY_STRING);
    if (text_starts_with(at, " <"))
        maps->build_ids.items[file] = builder_bytes(builder, at + 2, strspn(at + 2, HEX_DIGITS));
    map.pid = strtoll(perf_word_at(task).end, NULL, 10);
    /* Some versions print offsets in a chain, and in a large program at a low address those look the same. */
    if (map.start > map.offset && map.start - map.offset >= map.size)
        add_map(maps, file, map);
}

uint64_t perf_maps_offset(const struct perf_maps *maps, struct perf_text file, int64_t pid, uint64_t address)
{
    if (!maps->maps.count)
        return address;

    uint64_t key[] = {intern_find(&maps->files, file.start, file.length), address >> ZONE_BITS};
    uint32_t zone = intern_find(&maps->zones, key, sizeof key);
    uint32_t index = zone == NONE ? NONE : maps->latest.items[zone];
    const struct perf_map *found = NULL;

    /* A forked process has no records of its own. */
    for (int i = 0; index != NONE && i < MAX_NEIGHBOURS && !(found && found->pid == pid); i++) {
        const struct perf_map *map = &maps->maps.items[index];

        if (address - map->start < map->size && (!found || map->pid == pid))
            found = map;
        index = map->earlier;
    }
    return found ? address - found->start + found->offset : address;
}

uint32_t perf_maps_build_id(const struct perf_maps *maps, const char *file)
{
    uint32_t index = intern_find(&maps->files, file, strlen(file));

    return index == NONE ? EMPTY_STRING : maps->build_ids.items[index];
}

void perf_maps_free(struct perf_maps *maps)
{
    intern_free(&maps->files);
    intern_free(&maps->zones);
    array_free(&maps->build_ids);
    array_free(&maps->latest);
    array_free(&maps->maps);
}
