#include "format/legacy/memory_map.h"

#include <ctype.h>

#include "format/text_reading.h"

/* Where the linker puts a program that is not position-independent. */
#define FIXED_PROGRAM_START 0x400000
#define MAX_VARIABLES 64
#define MAX_PATH_LENGTH 4096

bool memory_map_is_heading(const char *line)
{
    return text_equal(line, "--- Memory map: ---") || text_equal(line, "MAPPED_LIBRARIES:");
}

static bool take_hex(const char **at, uint64_t *number)
{
    const char *start = *at + strspn(*at, BLANKS);
    char *end;

    if (!isxdigit((unsigned char)*start))
        return false;
    *number = strtoull(start, &end, 16);
    *at = end;
    return true;
}

/* The length of the next word, which `*at` is moved to. */
static size_t find_word(const char **at)
{
    *at += strspn(*at, BLANKS);
    return strcspn(*at, BLANKS);
}

static uint32_t expand_variables(const struct memory_map *map, struct builder *builder, const char *path,
                                 size_t length)
{
    text_buffer expanded = {0};

    for (size_t at = 0; at < length && expanded.count < MAX_PATH_LENGTH;) {
        size_t i = path[at] == '$' ? 0 : map->variables.count;

        while (i < map->variables.count && !text_starts_with(path + at + 1, map->variables.items[i]))
            i++;
        if (i < map->variables.count) {
            text_add(&expanded, map->values.items[i]);
            at += 1 + strlen(map->variables.items[i]);
        } else {
            text_append(&expanded, path + at++, 1);
        }
    }

    uint32_t file = builder_string(builder, text_of(&expanded));

    array_free(&expanded);
    return file;
}

static bool define_variable(struct memory_map *map, const char *line)
{
    const char *equals = strchr(line, '=');

    if (!equals || map->variables.count == MAX_VARIABLES)
        return false;
    array_push(&map->variables, xstrndup(line, strcspn(line, "=" BLANKS)));
    array_push(&map->values, xstrndup(equals + 1 + strspn(equals + 1, BLANKS), MAX_PATH_LENGTH));
    return true;
}

/* Skips "OFFSET MAJOR:MINOR INODE", as /proc has after the permissions. */
static bool take_proc_fields(const char **at, uint64_t *offset)
{
    const char *next = *at;
    uint64_t first, unused;

    if (!take_hex(&next, &first) || !take_hex(&next, &unused) || *next++ != ':' ||
        !take_hex(&next, &unused) || !take_hex(&next, &unused))
        return false;
    *offset = first;
    *at = next;
    return true;
}

/* A line that came through a logger begins "I0102 03:04:05 file.cc:67] ". */
static const char *skip_log_prefix(const char *line)
{
    const char *bracket = line + strcspn(line, "[]");

    return *bracket == ']' && bracket > line && isdigit((unsigned char)bracket[-1]) ? bracket + 1 : line;
}

bool memory_map_read_line(struct memory_map *map, struct builder *builder, const char *line)
{
    struct mapping mapping = {0};
    const char *at = skip_log_prefix(line);

    if (!take_hex(&at, &mapping.start) || !*at || !strchr("-" BLANKS, *at++) ||
        !take_hex(&at, &mapping.limit))
        return define_variable(map, skip_log_prefix(line));
    at += *at == ':';

    size_t length = find_word(&at);

    if (length && strspn(at, "-rwxps") == length) {
        if (!memchr(at, 'x', length))
            return true;
        at += length;
    }

    bool from_proc = take_proc_fields(&at, &mapping.offset);

    length = find_word(&at);
    if (from_proc) /* the rest is the path, spaces and all */
        length = strlen(at) - (text_ends_with(at, " (deleted)") ? strlen(" (deleted)") : 0);
    mapping.file = expand_variables(map, builder, at, length);
    at += length;
    length = find_word(&at);
    if (text_starts_with(at, "(@")) {
        const char *digits = at + 2;

        take_hex(&digits, &mapping.offset);
        at += length;
        find_word(&at);
    }
    mapping.build_id = builder_bytes(builder, at, strspn(at, HEX_DIGITS));
    array_push(&builder->profile->mappings, mapping);
    return true;
}

static bool agree(uint32_t left, uint32_t right)
{
    return left == right || left == EMPTY_STRING || right == EMPTY_STRING;
}

static bool continues(const struct mapping *first, const struct mapping *next)
{
    return first->limit == next->start && agree(first->file, next->file) &&
           agree(first->build_id, next->build_id) &&
           (!first->offset || !next->offset || first->offset + (first->limit - first->start) == next->offset);
}

static void join_pieces(struct profile *profile)
{
    size_t kept = 0;

    array_each (piece, &profile->mappings) {
        struct mapping *last = kept ? &profile->mappings.items[kept - 1] : NULL;

        if (last && continues(last, piece)) {
            last->limit = piece->limit;
            last->file = MAX(last->file, piece->file);
            last->build_id = MAX(last->build_id, piece->build_id);
        } else {
            profile->mappings.items[kept++] = *piece;
        }
    }
    profile->mappings.count = kept;
}

static bool could_be_program(const char *file)
{
    for (const char *at = file; (at = strstr(at, ".so")); at++)
        if (!at[3] || ((at[3] == '.' || at[3] == '_') && isdigit((unsigned char)at[4])))
            return false;
    return *file && *file != '[';
}

static void put_program_first(struct profile *profile)
{
    struct mapping *first = profile->mappings.items;

    array_each (mapping, &profile->mappings) {
        if (could_be_program(profile_string(profile, mapping->file))) {
            struct mapping program = *mapping;

            *mapping = *first;
            *first = program;
            break;
        }
    }
    /* Code that was moved to huge pages leaves a mapping in front of the program's own. */
    if (profile->mappings.count > 1 && first[0].limit == first[1].start &&
        text_starts_with(profile_string(profile, first->file), "/anon_hugepage"))
        memmove(first, first + 1, --profile->mappings.count * sizeof *first);
    if (profile->mappings.count && first->start - first->offset == FIXED_PROGRAM_START) {
        first->start = FIXED_PROGRAM_START;
        first->offset = 0;
    }
}

static int compare_starts(const void *left, const void *right, void *context)
{
    const struct mapping *mappings = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return mappings[a].start != mappings[b].start ? ORDER(mappings[a].start, mappings[b].start) : ORDER(b, a);
}

void memory_map_finish(struct memory_map *map, struct profile *profile)
{
    join_pieces(profile);
    put_program_first(profile);
    for (uint32_t i = 0; i < profile->mappings.count; i++)
        array_push(&map->by_start, i);
    array_sort(&map->by_start, compare_starts, profile->mappings.items);
    map->unknown = NONE;
}

uint32_t memory_map_find(struct memory_map *map, struct profile *profile, uint64_t address)
{
    const uint32_t *order = map->by_start.items;
    struct mapping *mappings = profile->mappings.items;
    size_t above = 0;

    if (!address)
        return NONE;
    for (size_t end = map->by_start.count; above < end;) {
        size_t middle = (above + end) / 2;

        if (mappings[order[middle]].start <= address)
            above = middle + 1;
        else
            end = middle;
    }
    if (above && address < mappings[order[above - 1]].limit)
        return order[above - 1];
    if (above < map->by_start.count) {
        struct mapping *next = &mappings[order[above]];

        /* Some maps lack the first piece of a file. */
        if (next->offset <= next->start && next->start - next->offset <= address) {
            next->start -= next->offset;
            next->offset = 0;
            return order[above];
        }
    }
    if (map->unknown == NONE) {
        map->unknown = (uint32_t)profile->mappings.count;
        array_push(&profile->mappings, (struct mapping){.limit = UINT64_MAX});
    }
    return map->unknown;
}

void memory_map_free(struct memory_map *map)
{
    string_list_free(&map->variables);
    string_list_free(&map->values);
    array_free(&map->by_start);
}
