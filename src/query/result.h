/*
 * What a query yields: the samples that it keeps, as rows, and the nodes that their stacks pass through.
 * Reports and views read stacks through result_walk, so all agree on the numbers.
 */
#ifndef QUERY_RESULT_H
#define QUERY_RESULT_H

#include "base/progress.h"
#include "profile/events.h"
#include "query/cut.h"

/* A sum that keeps both sides. The base is not negated; result_net subtracts it. */
struct pair {
    int64_t of[SIDE_COUNT];
};

struct cost {
    struct pair flat, cum;
};

/* What counts as one place at the query's granularity. Its strings are for result_name. */
struct node {
    uint32_t label; /* as reports print it */
    uint32_t function, file, object;
    int32_t line;       /* 0 above line granularity */
    int32_t start_line; /* of the function, or 0 */
    int32_t base_line;  /* in a comparison, where the base build has this line; else 0 */
    uint32_t base_file; /* likewise */
    bool ever_inlined;
    bool is_own; /* the user's code, rather than a library's */
};

/* With `mine`, the node of the stacks that have no frame of the user's; see foreign.h. */
#define NOT_MY_CODE "<not my code>"

/* A node's index, doubled, plus one if this call of it was inlined. */
typedef uint32_t frame;

/* The frames that the filters left of one location, outermost first. */
struct span {
    uint32_t first, count;
};

/* The result's frames are padded so that this many can be read from any of them. */
#define SPAN_STRIDE 4

typedef ARRAY(struct span) span_list;

struct row {
    const uint32_t *locations; /* leaf first, already cut by the filters */
    uint32_t depth;
    uint32_t labels;
    uint32_t input, sample; /* of the first sample, where equal ones were added up */
    struct pair value;
};

struct result {
    const struct profile *loaded;  /* must outlive the result, as must the query's strings */
    const struct profile *profile; /* that one, or the cut's */
    struct cut cut;
    struct query query;
    uint8_t *sides; /* for each input, after any split or swap */
    uint32_t type;
    uint32_t count_type; /* its counter; in a comparison of heaps, objects for bytes and bytes for objects */
    struct event_types event_types;
    struct comparison *comparison; /* only if the query is comparing; see cache_get */
    void (*free_comparison)(struct comparison *comparison);
    double new_scale, count_scale; /* of the new side's values and counts: 1 unless normalizing */

    int64_t total;     /* what percentages refer to; already a mean, if one was asked for */
    struct pair whole; /* all samples */
    struct pair whole_count;
    struct pair kept; /* those in the rows */
    ARRAY(struct row) rows;
    ARRAY(struct pair) summed_counts; /* where equal samples were added up; see result_row_count */
    uint32_t *sum_of_sample;          /* which of those is that of a row's first sample */
    ARRAY(struct node) nodes;
    struct cost *costs;           /* for each node */
    struct cost *counts;          /* likewise, only with `mean` */
    struct interner made_names;   /* those that the profile lacks; see result_name */
    bool *hidden_keys;            /* for each string of the profile: left out by tagshow or taghide */
    bool unmatched[FILTER_COUNT]; /* the filter is set, and matches nothing in the profile */

    span_list spans;      /* for each location, then for each made-up frame */
    span_list base_spans; /* the same for the rows of the base; empty unless builds are matched */
    index_list frames;
    index_list frame_lines; /* with keeps_lines, which line of its location each of those frames is */
    struct interner tagged_stacks, foreign_stacks;
    unsigned references;
};

bool result_run(const struct profile *profile, const struct query *query, const struct progress *progress,
                struct result **out, struct error *err);
struct result *result_retain(struct result *result);
void result_release(struct result *result);

/* The sample type that the query names, or an error that lists the choices. */
bool result_find_type(const struct profile *profile, const char *name, uint32_t *type, struct error *err);

uint32_t result_add_name(struct result *result, const char *text);
/* NONE if there is none. */
uint32_t result_find_name(const struct result *result, const char *text);

/* Of the result's count type, which a mean divides by. Few need it, so rows are spared its size. */
struct pair result_row_count(const struct result *result, const struct row *row);

/* Scratch space for result_walk; all zeros to begin with. */
struct walk {
    index_list frames;  /* root first */
    index_list latest;  /* for each node, its last position in `frames`; all NONE between walks */
    index_list earlier; /* for each position, that of the same node before it, or NONE */
};

/* The stack iterator: fills walk->frames with the row's visible frames. */
void result_walk(const struct result *result, const struct row *row, struct walk *walk);
void walk_free(struct walk *walk);

/* How far a row has been read; all zeros to begin with. */
struct frame_cursor {
    uint32_t location, frame;
};

/*
 * The frames of result_walk a few at a time, from either end, but with none merged. Returns how many it has
 * read, up to `wanted`; `out` needs room for SPAN_STRIDE more.
 */
size_t result_next_frames(const struct result *result, const struct row *row, struct frame_cursor *cursor,
                          bool from_leaf, frame *out, size_t wanted);

/* The value of the rows that pass through any of these nodes. */
struct pair result_sum_through(const struct result *result, const bool *nodes);

/* Whether the query has a base to set against the rest. */
bool result_has_base(const struct profile *profile, const struct query *query);

/* New less base. */
int64_t result_net(const struct result *result, struct pair pair);
/* As reports show them: net, and divided if the query asks for a mean. */
int64_t result_flat(const struct result *result, uint32_t node);
int64_t result_cum(const struct result *result, uint32_t node);
int64_t result_mean(const struct result *result, struct pair value, struct pair count);

static inline enum side result_side(const struct result *result, uint32_t input)
{
    return result->sides[input];
}

static inline double result_duration(const struct result *result, enum side side)
{
    return profile_duration(result->profile, result->sides, side);
}

/* Whether the row's locations mean what they did in the base build. */
static inline bool result_reads_as_base(const struct result *result, const struct row *row)
{
    return result->base_spans.count && result_side(result, row->input) == SIDE_BASE;
}

static inline const struct span *result_spans(const struct result *result, const struct row *row)
{
    return result_reads_as_base(result, row) ? result->base_spans.items : result->spans.items;
}

/* Stacks lie in the order of their rows, but each is read backwards, which the processor does not foresee. */
__attribute__((always_inline)) /* or GCC finds that it has no effect, and drops the call */
static inline void
row_prefetch_next(const struct row *row)
{
    uintptr_t ahead = (uintptr_t)(row->locations + row->depth) + 512;

    for (uintptr_t line = 0; line < 4; line++)
        __builtin_prefetch((const void *)(ahead + 64 * line)); /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint32_t frame_node(frame of)
{
    return of >> 1;
}

static inline bool frame_is_inlined(frame of)
{
    return of & 1;
}

static inline void pair_add(struct pair *sum, struct pair more)
{
    sum->of[SIDE_NEW] += more.of[SIDE_NEW];
    sum->of[SIDE_BASE] += more.of[SIDE_BASE];
}

/* How much room a pair deserves, whichever side it is on. */
static inline int64_t pair_size(struct pair pair)
{
    return llabs(pair.of[SIDE_NEW]) + llabs(pair.of[SIDE_BASE]);
}

static inline bool pair_is_zero(struct pair pair)
{
    return !pair.of[SIDE_NEW] && !pair.of[SIDE_BASE];
}

/* A name is a string of the profile, or past those, one that the query made. Equal texts are one name. */
static inline const char *result_name(const struct result *result, uint32_t name)
{
    uint32_t strings = intern_count(&result->profile->strings);

    return name < strings ? profile_string(result->profile, name)
                          : intern_item(&result->made_names, name - strings);
}

static inline uint32_t result_count_names(const struct result *result)
{
    return intern_count(&result->profile->strings) + intern_count(&result->made_names);
}

static inline const char *result_label(const struct result *result, uint32_t node)
{
    return result_name(result, result->nodes.items[node].label);
}

static inline const char *result_function(const struct result *result, uint32_t node)
{
    return result_name(result, result->nodes.items[node].function);
}

static inline const char *result_unit(const struct result *result)
{
    return profile_type_unit(result->profile, result->type);
}

#endif
