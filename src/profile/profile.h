/*
 * The model: arrays linked by 32-bit indices, each kind of thing interned by content.
 * Only stacks may repeat, until the profile is merged: looking each one up would take a fifth of the time.
 * A builder fills it; after that it is const, and no query changes it.
 */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "base/intern.h"

/* String 0 is "", and label set 0 is the empty set. */
enum { EMPTY_STRING = 0, NO_LABELS = 0 };

/* How pprof marks the samples that came from -diff_base. */
#define BASE_LABEL "pprof::base"

enum side { SIDE_NEW, SIDE_BASE, SIDE_COUNT };

/* What a sample type means; any number of these. meaning.c gives them to a profile as it is frozen. */
enum type_trait {
    TYPE_SNAPSHOT =
        1 << 0,            /* held at one moment; any other type accumulates with the length of the capture */
    TYPE_EXACT = 1 << 1,   /* a plain count of what was observed, not an estimate */
    TYPE_SAMPLES = 1 << 2, /* how often the profiler looked */
    TYPE_CPU = 1 << 3,     /* on a processor; like the next, either a time or a count of ticks */
    TYPE_WALL = 1 << 4,
    TYPE_OBJECTS = 1 << 5, /* of a heap */
    TYPE_WAITS = 1 << 6,   /* how often something had to wait */
    TYPE_GOROUTINES = 1 << 7,
};

struct sample_type {
    uint32_t name, unit;
    int64_t divisor; /* a power of ten: values are this many times too large, so that fractions are whole */
    unsigned traits;
    double nanos;     /* in a value of 1, or 0 if it is no time */
    uint32_t partner; /* in a heap, the objects of these bytes or the bytes of these objects; else NONE */
};

/* What the addresses within a mapping are. */
enum addressing {
    ADDRESSES_IN_PROCESS,
    ADDRESSES_UNPLACED, /* perf's: either those or offsets in the file, which only the file can tell */
    ADDRESSES_PLACED,   /* the linker's, in the file whose code ends at the mapping's limit */
};

struct mapping {
    uint64_t start, limit, offset;
    uint32_t file, build_id;
    bool has_functions;
    bool has_files, has_lines, has_inlines; /* only passed on to exports */
    enum addressing addressing;
};

/* What else perf says of a location, by which its address can be placed. */
struct address_clue {
    uint32_t function_offset; /* or NONE */
    bool is_caller;           /* the address is one less than what perf printed, and so within the call */
};

struct function {
    uint32_t name, system_name, file;
    int32_t start_line; /* 0 when unknown */
};

struct line {
    uint32_t function;
    int32_t number, column;
    uint32_t unused; /* keeps interned locations aligned */
};

struct location {
    uint64_t address;
    uint32_t mapping; /* or NONE */
    uint32_t line_count;
    struct line lines[]; /* inlined callees first */
};

struct label {
    int64_t number;
    uint32_t key;
    uint32_t text; /* NONE in a numeric label */
    uint32_t unit;
    uint32_t unused; /* no padding in what is interned */
};

struct label_set {
    const struct label *items; /* those of one key are adjacent, in the file's order */
    size_t count;
};

struct stack {
    const uint32_t *locations; /* leaf first */
    uint32_t depth;
};

struct sample {
    uint32_t stack, labels, input;
};

/* One of the events that a sample is the sum of; see singles.h. */
struct single {
    uint32_t sample, length;
};

/* What the times of samples count from. */
enum sample_clock { SINCE_START, SINCE_MIDNIGHT, SINCE_EPOCH };

/* Whether a sample's values of time, other than CPU, are a stretch of the clock, such as a wait. */
enum sample_timing { AT_ITS_TIME, FROM_ITS_TIME, UNTIL_ITS_TIME };

/* What a profiling server has made of a range of time. */
enum served { NOT_SERVED, SERVED_SUM, SERVED_MEAN, SERVED_SUM_OF_SNAPSHOTS };

/* One file or fetch. A saved diff makes two, one for each side. */
struct input {
    uint32_t name;
    enum side side;
    int64_t time_nanos, duration_nanos; /* its date and length, each 0 if unknown; see time.h */
    int64_t period;                     /* in the unit of the profile's period type */
    bool has_events;                    /* each sample is one event, with or without a time; see events.h */
    bool has_times;                     /* some of its samples have their own */
    enum sample_clock clock;
    enum sample_timing timing;
    int64_t clock_start; /* with those times: what the clock showed when the input began */
    uint32_t benchmarks; /* a string; see benchmarks.h */
    bool lost_samples;   /* the profiler says so */
    int64_t held_bytes;  /* beside a heap: what the runtime had from the system, or 0 if unknown */
    enum served served;  /* if so, `time` and `base_time` have been applied already */
    int64_t asked_until; /* and this is the date at which its range ends */
};

struct profile {
    struct interner strings, functions, locations, stacks, label_sets;
    ARRAY(struct mapping) mappings; /* the program itself first */
    ARRAY(struct address_clue)
    clues; /* with unplaced mappings, for each location, until they are looked up */
    ARRAY(struct sample_type) types;
    ARRAY(struct sample) samples;
    ARRAY(int64_t) values; /* one for each sample and type; those of a base are not negated */
    ARRAY(int64_t) times;  /* of singles; see time.h */
    ARRAY(struct single) singles;
    index_list single_counts; /* with those, for each sample */
    ARRAY(struct input) inputs;
    index_list comments;
    index_list marked_sets; /* for each label set, its twin with BASE_LABEL; only with several inputs */
    uint32_t *label_units;  /* for each string that is the key of a numeric label, its unit */
    struct sample_type period_type;
    uint32_t layer; /* a string: the kind of server that logged these requests. A merge has none */
    uint32_t default_type, drop_frames, keep_frames, doc_url; /* strings */
    int64_t time_nanos, duration_nanos; /* pprof's: the earliest date, and the sum of the lengths */
    bool merged;                        /* of several files or times, so equal samples count as one */
    bool subtracted; /* the base came from -base: its samples cancel equal ones, and carry no mark */
    /* A server's totals, an input for each step; or NULL. Its date and length are those of all that was
     * asked. */
    struct profile *course;
    string_list warnings;
    unsigned other_holders;
    bool is_borrowed; /* all but its inputs, and its samples with what they hold, is another's */
};

/* One more holder, on the same thread. Each calls profile_free, and the last call frees it. */
struct profile *profile_retain(struct profile *profile);
void profile_free(struct profile *profile);
/* A new profile with no inputs and no samples, which borrows all else. `whole` must outlive it. */
struct profile *profile_borrow(const struct profile *whole);

/* By name, by number, or the default for "". NONE if there is no such type. */
uint32_t profile_find_type(const struct profile *profile, const char *name);
size_t profile_count_inputs(const struct profile *profile, enum side side);
bool profile_is_served(const struct profile *profile, enum side side);
/* The name of some type that is not 0 in every sample, or NULL. */
const char *profile_type_with_data(const struct profile *profile);
bool profile_type_is_all_zero(const struct profile *profile, uint32_t type);

static inline bool address_is_in_kernel(uint64_t address)
{
    return address >> 63;
}

static inline const char *profile_string(const struct profile *profile, uint32_t index)
{
    return intern_item(&profile->strings, index);
}

static inline const char *profile_type_name(const struct profile *profile, uint32_t type)
{
    return profile_string(profile, profile->types.items[type].name);
}

static inline const char *profile_type_unit(const struct profile *profile, uint32_t type)
{
    return profile_string(profile, profile->types.items[type].unit);
}

static inline bool profile_type_is(const struct profile *profile, uint32_t type, unsigned any_of_traits)
{
    return profile->types.items[type].traits & any_of_traits;
}

static inline const struct function *profile_function(const struct profile *profile, uint32_t index)
{
    return intern_item(&profile->functions, index);
}

static inline const struct location *profile_location(const struct profile *profile, uint32_t index)
{
    return intern_item(&profile->locations, index);
}

static inline struct stack profile_stack(const struct profile *profile, uint32_t index)
{
    return (struct stack){intern_item(&profile->stacks, index),
                          (uint32_t)(intern_size(&profile->stacks, index) / sizeof(uint32_t))};
}

static inline struct label_set profile_labels(const struct profile *profile, uint32_t index)
{
    return (struct label_set){intern_item(&profile->label_sets, index),
                              intern_size(&profile->label_sets, index) / sizeof(struct label)};
}

static inline const int64_t *profile_values(const struct profile *profile, size_t sample)
{
    return profile->values.items + sample * profile->types.count;
}

#endif
