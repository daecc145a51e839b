/* Chrome's trace events: a list of them, bare or as the member "traceEvents". */
#include "format/chrome_trace/nesting.h"
#include "format/chrome_trace/v8_samples.h"
#include "format/json_formats.h"
#include "format/text_reading.h"

#define WHOLE_RUN "PyTorch Profiler"

struct trace {
    const struct reading *reading;
    struct chrome_threads threads;
    struct chrome_spans spans;
    struct chrome_v8 v8;
    struct chrome_stretches stretches;
    size_t items;
    bool is_trace, has_whole_run;
    int64_t date; /* of time 0 */
};

/* clang ends its trace with the sum for each name, dressed as a span. */
static bool is_summary(const struct chrome_event *event)
{
    return text_starts_with(json_text(event->name), "Total ") && json_member(event->args, "avg ms");
}

static bool add_event(struct trace *trace, const struct chrome_event *event, struct error *err)
{
    char phase = *json_text(event->ph);

    switch (phase) {
    case 'X':
        trace->has_whole_run |= text_equal(json_text(event->tid), WHOLE_RUN) &&
                                text_starts_with(json_text(event->name), WHOLE_RUN);
        return is_summary(event) || chrome_spans_add(&trace->spans, event, PART_WHOLE, false, err);
    case 'B':
    case 'b':
    case 'S':
        return chrome_spans_add(&trace->spans, event, PART_BEGIN, phase != 'B', err);
    case 'E':
    case 'e':
    case 'F':
        return chrome_spans_add(&trace->spans, event, PART_END, phase != 'E', err);
    case 'M':
        chrome_threads_name(&trace->threads, event);
        return true;
    case '\0':
        /* Writers end the list with {} to be rid of the last comma. */
        return !event->ts || error_set(err, "it has no \"ph\"");
    default:
        return chrome_v8_add(&trace->v8, event, err);
    }
}

static bool take_event(void *state, const struct json *value, struct error *err)
{
    struct trace *trace = state;
    struct chrome_event event = chrome_event_of(value);

    trace->items++;
    trace->is_trace |= strlen(json_text(event.ph)) == 1;
    if (!trace->is_trace)
        return (json_is(value, JSON_OBJECT) && !json_has_members(value)) || reading_decline(err);
    return add_event(trace, &event, err) || error_wrap(err, "corrupt: event %zu", trace->items);
}

static void begin_list(void *state)
{
    ((struct trace *)state)->is_trace = true;
}

static bool take_list(void *state, const struct json *value, struct error *err)
{
    return json_is(value, JSON_LIST) || error_set(err, "corrupt: its traceEvents are no list");
}

/* clang's is in microseconds, and PyTorch's in nanoseconds. */
static bool take_date(void *state, const struct json *value, struct error *err)
{
    int64_t date;

    if (json_scaled(value, text_equal(value->key, "beginningOfTime") ? 3 : 0, &date) &&
        date <= CHROME_MAX_TIME)
        ((struct trace *)state)->date = date;
    return true;
}

static void *open_trace(const struct reading *reading)
{
    struct trace *trace = xcalloc(1, sizeof *trace);

    trace->reading = reading;
    trace->threads.builder = reading->builder;
    trace->spans.threads = trace->v8.threads = &trace->threads;
    return trace;
}

static bool finish_trace(void *state, const struct json_ending *ending, struct error *err)
{
    struct trace *trace = state;
    const struct reading *reading = trace->reading;
    bool is_cut = ending->cut_at && (!ending->lacks_only_close || reading->stream->is_cut);

    if (!trace->is_trace)
        return reading_decline(err);
    if (is_cut && !trace->items)
        return json_refuse_cut(ending->cut_at, err);
    if (trace->has_whole_run)
        reading_warn(reading, "\"" WHOLE_RUN "\" is no work but the whole run; -ignore='^" WHOLE_RUN
                              "' -relative_percentages leaves it out");
    reading_warn_of_cut(reading, is_cut ? ending->cut_at : 0);

    bool ok = chrome_spans_settle(&trace->spans, reading, err) &&
              chrome_nest(&trace->spans, &trace->stretches, reading, err);

    /* Each part makes room for the next. */
    chrome_spans_free(&trace->spans);
    ok = ok && chrome_v8_finish(&trace->v8, &trace->stretches, reading, err);
    chrome_v8_free(&trace->v8);
    if (ok && !trace->stretches.all.count)
        reading_warn(reading, "none of its %zu events is a span with a length, or a sample of V8's",
                     trace->items);
    return ok && chrome_stretches_finish(&trace->stretches, &trace->threads, trace->date, reading, err);
}

static void close_trace(void *state)
{
    struct trace *trace = state;

    chrome_threads_free(&trace->threads);
    chrome_spans_free(&trace->spans);
    chrome_v8_free(&trace->v8);
    chrome_stretches_free(&trace->stretches);
    free(trace);
}

static enum claim detect_trace(const char *head, size_t size)
{
    if (!json_is_document(head, size))
        return CLAIM_NO;
    if (head_mentions(head, size, "\"traceEvents\"") ||
        (head_mentions(head, size, "\"ph\"") && head_mentions(head, size, "\"ts\"")))
        return CLAIM_SURE;
    /* PyTorch and DevTools may have much to say before the events. */
    return head_mentions(head, size, "\"ph\"") || head_mentions(head, size, "\"schemaVersion\"") ||
                   head_mentions(head, size, "\"metadata\"")
               ? CLAIM_MAYBE
               : CLAIM_IF_NAMED;
}

static const struct json_route routes[] = {
    {.path = "traceEvents", .take = take_list, .begin = begin_list},
    {.path = "traceEvents[]", .take = take_event},
    {.path = "[]", .take = take_event},
    {.path = "beginningOfTime", .take = take_date},
    {.path = "baseTimeNanoseconds", .take = take_date},
    {0},
};

static const struct json_format format = {
    .routes = routes, .open = open_trace, .finish = finish_trace, .close = close_trace, .reads_cut = true};

const struct reader chrome_trace_reader = {"Chrome trace", detect_trace, .json = &format,
                                           .preview = PREVIEW_WHOLE, .has_header = true};
