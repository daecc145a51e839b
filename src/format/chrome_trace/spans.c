#include "format/chrome_trace/spans.h"

/* An end looks for its name among so many open spans. */
#define MAX_REACH 256
/* A detail makes a span's stack and labels its own, at ten times the memory. */
#define MAX_DETAILED_SPANS 200000
#define MAX_DETAIL_BYTES ((size_t)24 << 20)

static uint32_t find_async_id(struct chrome_spans *spans, const struct chrome_event *event)
{
    const struct json *global = json_member(event->id2, "global");
    const struct json *parts[] = {global ? NULL : event->pid, event->cat, event->scope,
                                  global       ? global
                                  : event->id2 ? json_member(event->id2, "local")
                                               : event->id};
    struct short_text room;
    uint32_t strings[3];

    for (size_t i = 0; i < COUNT_OF(strings); i++)
        strings[i] = builder_string(spans->threads->builder, json_scalar(parts[i], &room));
    spans->scratch.count = 0;
    text_append(&spans->scratch, (const char *)strings, sizeof strings);
    text_add(&spans->scratch, json_scalar(parts[3], &room));
    return intern(&spans->async_ids, spans->scratch.items, spans->scratch.count);
}

static bool ends_by_name(const struct chrome_spans *spans, const struct chrome_span *begin,
                         const struct chrome_span *end)
{
    uint32_t name = chrome_span_kind(spans, end)->name;

    return name == EMPTY_STRING || name == chrome_span_kind(spans, begin)->name;
}

static void close_span(struct chrome_span *begin, const struct chrome_span *end)
{
    begin->end = end->start;
    begin->part = PART_WHOLE;
    begin->detail = begin->detail != NONE ? begin->detail : end->detail;
}

static bool contains(const struct chrome_span *outer, const struct chrome_span *inner)
{
    return outer->part == PART_WHOLE && inner->part == PART_WHOLE && inner->start < inner->end &&
           outer->start <= inner->start && inner->end <= outer->end;
}

/* Some writers give both parts only when a span ends, and then their times alone may not tell the pairs. */
static void keep(struct chrome_spans *spans, struct chrome_span span)
{
    struct chrome_span *last = spans->all.count ? &array_last(&spans->all) : NULL;

    if (last && !chrome_span_order_tracks(last, &span)) {
        if (last->part == PART_BEGIN && span.part == PART_END && last->start <= span.start &&
            ends_by_name(spans, last, &span)) {
            close_span(last, &span);
            return;
        }
        spans->callers_first += contains(last, &span) - contains(&span, last);
    }
    array_push(&spans->all, span);
}

bool chrome_spans_add(struct chrome_spans *spans, const struct chrome_event *event, enum chrome_part part,
                      bool is_async, struct error *err)
{
    struct builder *builder = spans->threads->builder;
    struct chrome_span span = {.part = (uint8_t)part, .is_async = is_async};
    const char *detail = json_text(json_member(event->args, "detail"));
    struct chrome_kind kind = {.thread = chrome_threads_find(spans->threads, event)};
    struct short_text room;
    int64_t length = part == PART_WHOLE ? -1 : 0;

    if (!chrome_time(event->ts, "ts", &span.start, err) ||
        (part == PART_WHOLE && event->dur && !chrome_time(event->dur, "dur", &length, err)))
        return false;
    if (length < 0) {
        spans->unended++;
        return true;
    }
    if ((span.end = span.start + length) > CHROME_MAX_TIME)
        return error_set(err, "its \"dur\" is too large");
    kind.name = builder_string(builder, json_scalar(event->name, &room));
    kind.category = builder_string(builder, json_text(event->cat));
    span.kind = intern(&spans->kinds, &kind, sizeof kind);
    span.track = is_async ? find_async_id(spans, event) : kind.thread;
    span.detail = *detail ? intern_string(&spans->details, detail) : NONE;
    keep(spans, span);
    return true;
}

static int compare_parts(const void *left, const void *right, void *context)
{
    const struct chrome_span *all = context, *a = all + *(const uint32_t *)left,
                             *b = all + *(const uint32_t *)right;
    int order = chrome_span_order_tracks(a, b);

    return order ? order : a->start != b->start ? ORDER(a->start, b->start) : ORDER(a, b);
}

/* Within a thread, the format lets an end close the innermost span whatever their names. */
static void close_open_span(struct chrome_spans *spans, index_list *open, const struct chrome_span *end)
{
    size_t found = open->count && !end->is_async ? open->count : 0;

    for (size_t at = open->count; at && open->count - at < MAX_REACH; at--) {
        if (ends_by_name(spans, &spans->all.items[open->items[at - 1]], end)) {
            found = at;
            break;
        }
    }
    if (!found) {
        spans->unbegun++;
        return;
    }
    close_span(&spans->all.items[open->items[found - 1]], end);
    memmove(open->items + found - 1, open->items + found, (open->count - found) * sizeof *open->items);
    open->count--;
}

static bool pair_parts(struct chrome_spans *spans, const struct progress *progress, struct error *err)
{
    const struct chrome_span *all = spans->all.items;
    index_list parts = {0}, open = {0};

    for (uint32_t i = 0; i < spans->all.count; i++)
        if (all[i].part != PART_WHOLE)
            array_push(&parts, i);

    bool ok = progress_sort(&parts, compare_parts, all, progress, err);

    for (size_t i = 0; ok && i < parts.count; i++) {
        const struct chrome_span *part = &all[parts.items[i]];

        if (i && chrome_span_order_tracks(&all[parts.items[i - 1]], part))
            open.count = 0;
        if (part->part == PART_BEGIN)
            array_push(&open, parts.items[i]);
        else
            close_open_span(spans, &open, part);
    }
    array_each (span, &spans->all)
        spans->unended += span->part == PART_BEGIN;
    array_free(&parts);
    array_free(&open);
    return ok;
}

/* How long a span must be to keep its detail: 1, or the least power of two that keeps within the limits. */
static uint64_t least_detailed(const struct chrome_spans *spans)
{
    size_t counts[64] = {0}, bytes[64] = {0}, count = 0, size = 0;

    array_each (span, &spans->all) {
        if (span->detail == NONE || span->end == span->start)
            continue;

        int power = 63 - __builtin_clzll((uint64_t)(span->end - span->start));

        counts[power]++;
        bytes[power] += intern_size(&spans->details, span->detail);
    }
    for (int power = 62; power >= 0; power--)
        if ((count += counts[power]) > MAX_DETAILED_SPANS || (size += bytes[power]) > MAX_DETAIL_BYTES)
            return UINT64_C(2) << power;
    return 1;
}

static void settle_details(struct chrome_spans *spans, const struct reading *reading)
{
    uint64_t least = least_detailed(spans);

    array_each (span, &spans->all)
        span->detail = span->detail == NONE || (uint64_t)(span->end - span->start) < least
                           ? EMPTY_STRING
                           : builder_string(reading->builder, intern_item(&spans->details, span->detail));
    intern_free(&spans->details);
    spans->details_are_files = least == 1 && spans->all.count <= MAX_DETAILED_SPANS;
    if (least > 1)
        reading_warn(reading, "it has so many details that only spans of %g ms or more keep theirs",
                     (double)least / 1e6);
}

bool chrome_spans_settle(struct chrome_spans *spans, const struct reading *reading, struct error *err)
{
    intern_free(&spans->async_ids);
    if (!pair_parts(spans, reading->progress, err))
        return false;
    settle_details(spans, reading);
    if (spans->unended || spans->unbegun)
        reading_warn(reading, "left out %zu span%s whose %s not in the trace",
                     spans->unended + spans->unbegun, text_plural(spans->unended + spans->unbegun),
                     !spans->unbegun   ? "end is"
                     : !spans->unended ? "beginning is"
                                       : "beginning or end is");
    return true;
}

void chrome_spans_free(struct chrome_spans *spans)
{
    array_free(&spans->all);
    intern_free(&spans->kinds);
    intern_free(&spans->details);
    intern_free(&spans->async_ids);
    array_free(&spans->scratch);
}
