#include "format/chrome_trace/nesting.h"

/* Clocks round, so to clip less than this share of the time is no news. */
#define NOTABLE_CLIPPING 0.001

struct open_span {
    int64_t counted, end; /* its time is given out up to `counted` */
    uint32_t path, activity;
};

struct nesting {
    const struct chrome_spans *spans;
    struct chrome_stretches *stretches;
    struct builder *builder;
    uint32_t *locations; /* for each kind, without a file; or NONE */
    ARRAY(struct open_span) open;
    size_t clipped;
    double clipped_time, total_time;
};

/* Of two with the same times, the caller is the one that comes where callers do in this file. */
static int compare_spans(const void *left, const void *right, void *context)
{
    const struct chrome_spans *spans = context;
    const struct chrome_span *a = spans->all.items + *(const uint32_t *)left;
    const struct chrome_span *b = spans->all.items + *(const uint32_t *)right;
    int order = chrome_span_order_tracks(a, b);

    return order                      ? order
           : a->start != b->start     ? ORDER(a->start, b->start)
           : a->end != b->end         ? ORDER(b->end, a->end)
           : spans->callers_first < 0 ? ORDER(b, a)
                                      : ORDER(a, b);
}

static uint32_t locate(struct nesting *nesting, const struct chrome_span *span)
{
    struct builder *builder = nesting->builder;
    uint32_t file = nesting->spans->details_are_files ? span->detail : EMPTY_STRING;
    uint32_t name = chrome_span_kind(nesting->spans, span)->name, *known = &nesting->locations[span->kind];

    if (file == EMPTY_STRING && *known != NONE)
        return *known;

    struct function function = {.name = name != EMPTY_STRING ? name : builder_string(builder, "(unnamed)"),
                                .file = file};
    uint32_t location = builder_location(builder, NONE, 0,
                                         &(struct line){.function = builder_function(builder, function)}, 1);

    *known = file == EMPTY_STRING ? location : *known;
    return location;
}

static void count_until(struct nesting *nesting, struct open_span *span, int64_t time)
{
    if (span->counted < time)
        chrome_stretches_add(nesting->stretches, span->activity, span->counted, time);
}

/* Closes the spans that are over by `time`. */
static void close_until(struct nesting *nesting, int64_t time)
{
    for (; nesting->open.count && array_last(&nesting->open).end <= time; nesting->open.count--)
        count_until(nesting, &array_last(&nesting->open), array_last(&nesting->open).end);
}

/* A span of a thread ends with its caller at the latest. An async one that outlasts another is not within it.
 */
static void enter(struct nesting *nesting, const struct chrome_span *span)
{
    const struct chrome_kind *kind = chrome_span_kind(nesting->spans, span);
    struct open_span entered = {.counted = span->start, .end = span->end, .path = NONE};

    close_until(nesting, span->is_async ? span->end - 1 : span->start);
    if (nesting->open.count) {
        struct open_span *caller = &array_last(&nesting->open);

        entered.end = MIN(span->end, caller->end);
        entered.path = caller->path;
        nesting->clipped += entered.end < span->end;
        nesting->clipped_time += (double)(span->end - entered.end);
        count_until(nesting, caller, span->start);
        caller->counted = MAX(caller->counted, entered.end);
    } else if (!span->is_async) {
        nesting->total_time += (double)(span->end - span->start);
    }
    entered.path = call_paths_enter(&nesting->stretches->paths, entered.path, locate(nesting, span));
    entered.activity = chrome_stretches_activity(
        nesting->stretches, (struct chrome_activity){entered.path, kind->thread, kind->category, span->detail,
                                                     span->is_async ? MEASURE_ASYNC : MEASURE_SPAN});
    array_push(&nesting->open, entered);
}

bool chrome_nest(const struct chrome_spans *spans, struct chrome_stretches *stretches,
                 const struct reading *reading, struct error *err)
{
    const struct chrome_span *all = spans->all.items;
    struct nesting nesting = {spans, stretches, reading->builder,
                              .locations = indices_new(intern_count(&spans->kinds))};
    index_list order = {0};

    for (uint32_t i = 0; i < spans->all.count; i++) {
        if (all[i].start < all[i].end) {
            array_push(&order, i);
            chrome_stretches_cover(stretches, all[i].start, all[i].end);
        }
    }

    bool ok = progress_sort(&order, compare_spans, spans, reading->progress, err);

    for (size_t i = 0; ok && i < order.count; i++) {
        if (i && chrome_span_order_tracks(&all[order.items[i - 1]], &all[order.items[i]]))
            close_until(&nesting, INT64_MAX);
        enter(&nesting, &all[order.items[i]]);
        ok = progress_step(reading->progress, "Nesting", i, order.count, err);
    }
    close_until(&nesting, INT64_MAX);
    if (nesting.clipped_time > NOTABLE_CLIPPING * nesting.total_time)
        reading_warn(reading, "clipped %zu span%s to the end of the span around, which leaves out %.3f ms",
                     nesting.clipped, text_plural(nesting.clipped), nesting.clipped_time / 1e6);
    free(nesting.locations);
    array_free(&nesting.open);
    array_free(&order);
    return ok;
}
