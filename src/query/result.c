#include "query/result.h"

#include <math.h>

#include "base/thread.h"
#include "profile/meaning.h"
#include "query/costs.h"
#include "query/rows.h"

bool result_find_type(const struct profile *profile, const char *name, uint32_t *type, struct error *err)
{
    text_buffer choices = {0};

    *type = profile_find_type(profile, name);
    if (*type != NONE)
        return true;
    for (uint32_t i = 0; i < profile->types.count; i++)
        text_join(&choices, ", ", profile_type_name(profile, i));
    error_format(err, "sample_index: there is no '%s'; this profile has %s%s", name, text_of(&choices),
                 profile_is_served(profile, SIDE_NEW)
                     ? "; a server's type is part of the source, as in /heap{...}"
                     : "");
    array_free(&choices);
    return false;
}

uint32_t result_add_name(struct result *result, const char *text)
{
    const struct interner *strings = &result->profile->strings;
    uint32_t name = intern_find_string(strings, text);

    return name != NONE ? name : intern_count(strings) + intern_string(&result->made_names, text);
}

uint32_t result_find_name(const struct result *result, const char *text)
{
    const struct interner *strings = &result->profile->strings;
    uint32_t made = intern_find_string(&result->made_names, text);

    return made == NONE ? intern_find_string(strings, text) : intern_count(strings) + made;
}

/*
 * A node that comes again cuts the stack back to where it last was, so no edge is invented. Never past the
 * first appearance of another node, though, which would lose its cum.
 */
static void collapse_recursion(struct walk *walk, size_t node_count)
{
    while (walk->latest.count < node_count)
        array_push(&walk->latest, NONE);
    array_reserve(&walk->earlier, walk->frames.count);

    frame *frames = walk->frames.items;
    uint32_t *latest = walk->latest.items, *earlier = walk->earlier.items;
    uint32_t count = 0, last_first = 0;

    for (size_t i = 0; i < walk->frames.count; i++) {
        uint32_t node = frame_node(frames[i]), before = latest[node];

        if (before != NONE && before >= last_first) {
            for (; count > before + 1; count--)
                latest[frame_node(frames[count - 1])] = earlier[count - 1];
            continue;
        }
        if (before == NONE)
            last_first = count;
        earlier[count] = before;
        latest[node] = count;
        frames[count++] = frames[i];
    }
    walk->frames.count = count;
    for (uint32_t i = 0; i < count; i++)
        latest[frame_node(frames[i])] = NONE;
}

/* Calls within a package are no calls between packages. */
static void merge_neighbours(struct walk *walk)
{
    size_t count = 0;

    array_each (step, &walk->frames)
        if (!count || frame_node(*step) != frame_node(walk->frames.items[count - 1]))
            walk->frames.items[count++] = *step;
    walk->frames.count = count;
}

void result_walk(const struct result *result, const struct row *row, struct walk *walk)
{
    const struct span *spans = result_spans(result, row);
    const frame *frames = result->frames.items;
    size_t count = 0;

    row_prefetch_next(row);
    walk->frames.count = 0;
    array_reserve(&walk->frames, (size_t)row->depth * SPAN_STRIDE);

    const uint32_t *locations = row->locations;
    frame *out = walk->frames.items;

    for (size_t left = row->depth; left > 0; left--) {
        struct span span = spans[locations[left - 1]];

        /* Nearly every span is short, and copying a fixed amount spares a branch that is hard to predict. */
        if (span.count <= SPAN_STRIDE) {
            memcpy(out + count, frames + span.first, SPAN_STRIDE * sizeof *frames);
        } else {
            array_reserve(&walk->frames, count + span.count + (size_t)left * SPAN_STRIDE);
            out = walk->frames.items;
            memcpy(out + count, frames + span.first, span.count * sizeof *frames);
        }
        count += span.count;
    }
    walk->frames.count = count;
    if (result->query.granularity == BY_PACKAGES)
        merge_neighbours(walk);
    if (result->query.collapse_recursion && count > 1)
        collapse_recursion(walk, result->nodes.count);
}

size_t result_next_frames(const struct result *result, const struct row *row, struct frame_cursor *cursor,
                          bool from_leaf, frame *out, size_t wanted)
{
    const struct span *spans = result_spans(result, row);
    const frame *frames = result->frames.items;
    const uint32_t *locations = row->locations, depth = row->depth;
    uint32_t location = cursor->location, skipped = cursor->frame;
    size_t count = 0;

    for (; location < depth; location++, skipped = 0) {
        struct span span = spans[locations[from_leaf ? location : depth - 1 - location]];
        size_t left = span.count - skipped;

        if (!from_leaf && left <= SPAN_STRIDE)
            memcpy(out + count, frames + span.first + skipped, SPAN_STRIDE * sizeof *frames);
        else
            for (size_t i = 0; i < MIN(left, wanted - count); i++)
                out[count + i] = frames[span.first + (from_leaf ? left - 1 - i : skipped + i)];
        count += left;
        if (count >= wanted) {
            skipped = span.count - (uint32_t)(count - wanted);
            count = wanted;
            break;
        }
    }
    *cursor = (struct frame_cursor){location, skipped};
    return count;
}

void walk_free(struct walk *walk)
{
    array_free(&walk->frames);
    array_free(&walk->latest);
    array_free(&walk->earlier);
}

struct summing {
    const struct result *result;
    const bool *nodes;
    struct pair sums[2]; /* for each half of the rows */
};

static bool sum_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                     struct error *err)
{
    struct summing *summing = context;
    struct walk walk = {0};
    struct pair sum = {0};

    for (size_t i = begin; i < end; i++) {
        const struct row *row = &summing->result->rows.items[i];
        size_t at = 0;

        result_walk(summing->result, row, &walk);
        while (at < walk.frames.count && !summing->nodes[frame_node(walk.frames.items[at])])
            at++;
        if (at < walk.frames.count)
            pair_add(&sum, row->value);
    }
    walk_free(&walk);
    summing->sums[half] = sum;
    return true;
}

struct pair result_sum_through(const struct result *result, const bool *nodes)
{
    struct summing summing = {.result = result, .nodes = nodes};

    thread_split(result->rows.count, sum_half, &summing, NULL, NULL);
    pair_add(&summing.sums[0], summing.sums[1]);
    return summing.sums[0];
}

static bool is_split(const struct profile *profile, const struct query *query)
{
    return query->split && profile->inputs.count == 2 &&
           profile->inputs.items[0].side == profile->inputs.items[1].side;
}

bool result_has_base(const struct profile *profile, const struct query *query)
{
    return is_split(profile, query) || cut_makes_base(query) || profile_count_inputs(profile, SIDE_BASE) > 0;
}

static uint8_t *find_sides(const struct profile *profile, const struct query *query)
{
    uint8_t *sides = xcalloc(profile->inputs.count, 1);

    for (size_t input = 0; input < profile->inputs.count; input++) {
        bool is_base = is_split(profile, query) ? input == 0 : profile->inputs.items[input].side == SIDE_BASE;

        sides[input] = is_base != query->swapped ? SIDE_BASE : SIDE_NEW;
    }
    return sides;
}

bool result_run(const struct profile *profile, const struct query *query, const struct progress *progress,
                struct result **out, struct error *err)
{
    struct result *result = xcalloc(1, sizeof *result);

    *result = (struct result){
        .loaded = profile, .query = *query, .new_scale = 1, .count_scale = 1, .references = 1};

    bool ok = result_find_type(profile, query->sample_index, &result->type, err) &&
              cut_make(&result->cut, profile, query, progress, err);

    if (ok) {
        result->profile = profile = result->cut.profile ? result->cut.profile : profile;
        result->sides = find_sides(profile, query);

        uint32_t partner = profile->types.items[result->type].partner;

        result->count_type =
            query->comparing && partner != NONE ? partner : meaning_counter(profile, result->type);
        result->event_types = profile_event_types(profile, result->type);
        ok = rows_select(result, progress, err);
    }

    ok = ok && costs_add_up(result, false, &result->costs, progress, err) &&
         (!query->mean || costs_add_up(result, true, &result->counts, progress, err));
    if (ok)
        *out = result;
    else
        result_release(result);
    return ok;
}

struct result *result_retain(struct result *result)
{
    result->references++;
    return result;
}

void result_release(struct result *result)
{
    if (!result || --result->references)
        return;
    array_free(&result->rows);
    array_free(&result->summed_counts);
    free(result->sum_of_sample);
    array_free(&result->nodes);
    array_free(&result->spans);
    array_free(&result->base_spans);
    array_free(&result->frames);
    array_free(&result->frame_lines);
    intern_free(&result->made_names);
    intern_free(&result->tagged_stacks);
    intern_free(&result->foreign_stacks);
    if (result->comparison)
        result->free_comparison(result->comparison);
    profile_free(result->cut.profile);
    free(result->sides);
    free(result->costs);
    free(result->counts);
    free(result->hidden_keys);
    free(result);
}

static int64_t scaled_net(struct pair pair, double new_scale)
{
    if (new_scale == 1)
        return pair.of[SIDE_NEW] - pair.of[SIDE_BASE];

    double net = (double)pair.of[SIDE_NEW] * new_scale - (double)pair.of[SIDE_BASE];

    return llround(CLAMP(net, -0x1p62, 0x1p62));
}

int64_t result_net(const struct result *result, struct pair pair)
{
    return scaled_net(pair, result->new_scale);
}

int64_t result_mean(const struct result *result, struct pair value, struct pair count)
{
    int64_t divisor = result->query.mean ? scaled_net(count, result->count_scale) : 0;

    return divisor ? result_net(result, value) / divisor : result_net(result, value);
}

int64_t result_flat(const struct result *result, uint32_t node)
{
    return result_mean(result, result->costs[node].flat,
                       result->counts ? result->counts[node].flat : (struct pair){0});
}

int64_t result_cum(const struct result *result, uint32_t node)
{
    return result_mean(result, result->costs[node].cum,
                       result->counts ? result->counts[node].cum : (struct pair){0});
}
