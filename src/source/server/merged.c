#include "source/server/merged.h"

#include <math.h>

#include "base/date.h"
#include "format/reader.h"
#include "profile/merge.h"
#include "source/server/course.h"

/* Pyroscope's name for what it has trimmed. */
#define TRIMMED "other"
/* Profiles arrive between two requests: a merge and its series may differ by so many rounds, and this share.
 */
#define LATE_ROUNDS 1.5
#define LATE_SHARE 0.02
#define USUAL_PERIOD (NANOS_PER_SECOND / 100)

struct merging {
    const struct server *server;
    struct merger merger;
    struct interval range;
    struct server_course course; /* of the last stretch */
    int64_t filled;              /* the length of all, less the ends at which the server has nothing */
    size_t snapshots;
    double sum, held, seen; /* of the snapshots; `held` is their total times the nanoseconds that it stood */
    string_list notes;
};

static bool is_past_lookback(const struct server *server, int64_t date)
{
    int64_t lookback = server->address->api->usual_lookback;

    return lookback && date < date_now() - lookback;
}

static const char *explain_lookback(const struct server *server, struct interval range)
{
    return is_past_lookback(server, range.from)
               ? "; by default the server cuts off what is older than a week (max_query_lookback)"
               : "";
}

bool merged_refuse_empty(const struct server *server, struct interval range, struct error *err)
{
    return error_set(err, "nothing matched in %s%s", date_spell_range(range.from, range.to).text,
                     is_past_lookback(server, range.from) ? explain_lookback(server, range)
                     : *server->address->selector ? "; without a selector, the source lists what there is"
                                                  : "; time= asks for another range");
}

static bool add_merge(struct merging *merging, struct interval range, struct error *err)
{
    const struct server *server = merging->server;
    text_buffer pprof = {0};
    bool ok = server->address->api->read_merge(server, range, &pprof, err);
    struct stream stream = stream_over_memory(text_of(&pprof), pprof.count);
    struct builder builder;

    builder_init(&builder);
    stream.limit = fetch_max_input(server->options);
    if (ok && pprof.count) {
        struct reading reading = {"the merge", &stream, &builder, .progress = server->progress};

        ok = (reader_unpack(&stream, err) && reader_run(&pprof_reader, &reading, err) &&
              limits_check(builder.profile, stream.limit, err)) ||
             error_wrap(err, "the server's profile");
    }
    if (ok && builder.profile->samples.count) {
        struct profile *part = builder_freeze(&builder);

        ok = merger_add(&merging->merger, part, MERGE_NEW_ONLY, err);
        profile_free(part);
    }
    builder_discard(&builder);
    stream_close(&stream);
    array_free(&pprof);
    return ok;
}

/* The profile is of use without its series. */
static bool read_course(struct merging *merging, struct interval range, struct error *err)
{
    array_free(&merging->course.steps);
    if (course_read(&merging->course, merging->server, range, err))
        return true;
    if (!merging->notes.count)
        array_push(&merging->notes, xformat("there is no series over time: %s", err->message));
    return err->kind != ERROR_CANCELLED;
}

static bool add_course(struct merging *merging, struct interval range, bool is_all, struct error *err)
{
    const struct server_course *course = &merging->course;

    if (!read_course(merging, range, err))
        return false;
    if (course->steps.count || is_all)
        merging->filled += course->filled.to - course->filled.from;
    merging->snapshots += course->count;
    merging->sum += course->sum;
    merging->held += course->mean * course->seen;
    merging->seen += course->seen;
    if (course->filled.from != range.from || course->filled.to != range.to)
        array_push(
            &merging->notes,
            xformat("the server has only %s of the range, so that is the duration%s",
                    date_spell_range(course->filled.from, course->filled.to).text,
                    course->filled.from != range.from ? explain_lookback(merging->server, range) : ""));
    return true;
}

/* Some versions leave the sample type blank. */
static uint32_t name_type(struct builder *builder, const char *full_type)
{
    struct profile *profile = builder->profile;
    string_list parts = text_split(full_type, ":");
    struct sample_type *only = profile->types.items;

    if (parts.count > 2 && profile->types.count == 1 && only->name == EMPTY_STRING) {
        only->name = builder_string(builder, parts.items[1]);
        only->unit = builder_string(builder, parts.items[2]);
    }
    if (parts.count > 2 && profile_find_type(profile, parts.items[1]) != NONE)
        profile->default_type = builder_string(builder, parts.items[1]);
    string_list_free(&parts);
    return profile_find_type(profile, "");
}

static bool is_trimmed(const struct profile *profile, size_t sample)
{
    struct stack stack = profile_stack(profile, profile->samples.items[sample].stack);
    const struct location *leaf = stack.depth ? profile_location(profile, *stack.locations) : NULL;
    const struct function *function =
        leaf && leaf->line_count ? profile_function(profile, leaf->lines[0].function) : NULL;

    return function && function->file == EMPTY_STRING &&
           text_equal(profile_string(profile, function->name), TRIMMED);
}

static double add_up(const struct profile *profile, uint32_t type, bool only_trimmed)
{
    double sum = 0;

    for (size_t i = 0; i < profile->samples.count; i++)
        if (!only_trimmed || is_trimmed(profile, i))
            sum += (double)profile_values(profile, i)[type];
    return sum;
}

/* The server's period is invented. Sampled times are all multiples of the true one. */
static int64_t find_period(const struct profile *profile, uint32_t type)
{
    uint64_t divisor = 0;

    if (!text_equal(profile_type_unit(profile, type), "nanoseconds") ||
        profile->types.items[type].unit != profile->period_type.unit)
        return 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        for (uint64_t rest = (uint64_t)MAX(profile_values(profile, i)[type], 0); rest;) {
            uint64_t next = divisor % rest;

            divisor = rest;
            rest = next;
        }
    }
    if (divisor % USUAL_PERIOD == 0) /* a few stacks share more by chance */
        return USUAL_PERIOD;
    return divisor > 1 && divisor < 10 * USUAL_PERIOD ? (int64_t)divisor : 0;
}

/* Rounding keeps the totals. */
static void scale(struct profile *profile, double factor)
{
    for (size_t type = 0; type < profile->types.count; type++) {
        double remainder = 0;

        for (size_t i = type; i < profile->values.count; i += profile->types.count) {
            double exact = CLAMP((double)profile->values.items[i] * factor + remainder, -0x1p62, 0x1p62);

            profile->values.items[i] = profile->values.items[i] ? llround(exact) : 0;
            remainder = exact - (double)profile->values.items[i];
        }
    }
}

/* A merge adds up snapshots. Their series gives the mean, if it is of the same snapshots. */
static enum served average(struct merging *merging, double total)
{
    struct builder *builder = &merging->merger.builder;
    double mean = merging->seen > 0 ? merging->held / merging->seen : 0;
    bool agrees =
        mean > 0 && total > 0 && fabs(total - merging->sum) <= LATE_ROUNDS * mean + LATE_SHARE * total;
    const char *type = merging->server->type;
    char *text =
        agrees ? xformat("Mean over time of %zu snapshot%s; processes add up", merging->snapshots,
                         text_plural(merging->snapshots))
               : xstrdup("The server's sum of all snapshots in the range, not what was held at one time");

    if (agrees)
        scale(builder->profile, mean / total);
    else
        array_push(&merging->notes, xstrdup("values are the server's sum of all snapshots in the range: its "
                                            "series does not tell how many they are"));
    if (strstr(type, ":alloc_") || strstr(type, ":contentions:"))
        array_push(&merging->notes,
                   xstrdup("this type counts from the start of each process, not over the range"));
    array_push(&builder->profile->comments, builder_string(builder, text));
    free(text);
    return agrees ? SERVED_MEAN : SERVED_SUM_OF_SNAPSHOTS;
}

static char *spell_name(const struct merging *merging)
{
    struct address address = *merging->server->address;
    struct short_text time = date_spell_range(merging->range.from, merging->range.to);

    address.time = time.text;
    return address_spell(&address, false);
}

static struct profile *finish(struct merging *merging)
{
    struct builder *builder = &merging->merger.builder;
    struct profile *profile = builder->profile;
    uint32_t type = name_type(builder, merging->server->type);
    double total = add_up(profile, type, false), trimmed = add_up(profile, type, true);
    bool of_snapshots = merging->course.of_snapshots;
    char *name = spell_name(merging);
    struct input input = {builder_string(builder, name), .time_nanos = merging->range.from,
                          .served = SERVED_SUM, .asked_until = merging->range.to};

    if (of_snapshots) {
        input.served = average(merging, total);
    } else {
        input.duration_nanos = merging->filled;
        input.period = find_period(profile, type);
    }
    if (trimmed != 0)
        array_push(&merging->notes,
                   xformat("the server trimmed the profile to its limit on nodes: %s of it is in \"" TRIMMED
                           "\"; a shorter time or a narrower selector loses less",
                           units_percent(trimmed, total).text));
    array_each (note, &merging->notes)
        array_push(&profile->warnings, xstrdup(*note));
    array_each (sample, &profile->samples)
        sample->input = 0;
    profile->inputs.count = 0;
    builder_input(builder, input);
    profile->time_nanos = input.time_nanos;
    profile->duration_nanos = input.duration_nanos;
    free(name);
    return merger_finish(&merging->merger);
}

bool merged_fetch(const struct server *server, const struct stretches *stretches,
                  const struct interval *window, struct profile **out, struct error *err)
{
    struct merging merging = {server, .range = stretches_span(stretches)};
    bool ok = true;

    merger_init(&merging.merger);
    for (size_t i = 0; ok && i < stretches->count; i++)
        ok = add_merge(&merging, stretches->parts[i], err);
    ok = ok &&
         (merging.merger.builder.profile->samples.count || merged_refuse_empty(server, merging.range, err));
    for (size_t i = 0; ok && i < stretches->count; i++)
        ok = add_course(&merging, stretches->parts[i], stretches->count == 1, err);
    if (ok && window && (window->from != merging.range.from || window->to != merging.range.to))
        ok = read_course(&merging, *window, err);
    if (ok) {
        *out = finish(&merging);
        (*out)->course = window ? course_profile(&merging.course, *out) : NULL;
    }
    array_free(&merging.course.steps);
    string_list_free(&merging.notes);
    merger_discard(&merging.merger);
    return ok;
}
