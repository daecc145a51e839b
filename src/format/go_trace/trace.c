/* Go's execution traces, as runtime/trace and /debug/pprof/trace write them from Go 1.22 on. */
#include <inttypes.h>

#include "base/units.h"
#include "format/go_trace/order.h"
#include "format/text_reading.h"
#include "profile/events.h"

enum { HEADER_SIZE = 16, FIRST_WITH_END_MARK = 26 };

struct trace {
    const struct reading *reading;
    struct generation generation;
    struct trace_samples samples;
    struct trace_order order;
    size_t whole_generations;
    bool cut;
    bool has_wall_clock;
    int64_t epoch_shift; /* from the trace's clock to the wall's */
};

/* The 22 of "go 1.22 trace", or 0 if that is not how the input begins. */
static int64_t header_version(const char *head, size_t size)
{
    char header[HEADER_SIZE + 1] = "";
    const char *at = header + strlen("go 1.");
    int64_t version;

    memcpy(header, head, MIN(size, HEADER_SIZE));
    return text_starts_with(header, "go 1.") && take_number(&at, &version) && text_equal(at, " trace")
               ? version
               : 0;
}

static enum claim detect(const char *head, size_t size)
{
    return claim_sure_if(header_version(head, size) != 0);
}

static bool read_cpu_samples(struct trace *trace, const struct trace_tables *tables, struct wire data,
                             struct error *err)
{
    enum { TICKS, THREAD, PROCESSOR, GOROUTINE, STACK, FIELDS };
    uint64_t sample[FIELDS];
    int64_t time;
    uint32_t stack;

    while (data.at < data.end) {
        if (!trace_take_code(&data, TRACE_CPU_SAMPLE) || !trace_take_numbers(&data, sample, FIELDS))
            return error_set(err, "a CPU sample is malformed");
        if (!tables_nanos(tables, sample[TICKS], &time, err) ||
            !tables_stack(tables, sample[STACK], &stack, err))
            return false;
        trace_samples_add_cpu(&trace->samples,
                              sample[GOROUTINE] <= INT64_MAX ? (int64_t)sample[GOROUTINE] : 0, time, stack);
    }
    return true;
}

static bool play_generation(struct trace *trace, struct trace_tables *tables, struct error *err)
{
    const struct generation *generation = &trace->generation;
    int64_t snapshot;

    if (tables->wall_nanos && !trace->has_wall_clock) {
        if (!tables_nanos(tables, tables->wall_ticks, &snapshot, err))
            return false;
        trace->epoch_shift = tables->wall_nanos - snapshot;
        trace->has_wall_clock = true;
    }
    array_each (batch, &generation->batches)
        if (batch->kind == BATCH_CPU_SAMPLES &&
            !read_cpu_samples(trace, tables, batch_bytes(generation, batch), err))
            return false;
    trace->whole_generations++;
    return order_play(&trace->order, generation, tables, err);
}

static bool has_every_stack(const struct generation *generation, const struct trace_tables *tables)
{
    struct trace_event event;
    struct error ignored;
    uint32_t stack;

    array_each (batch, &generation->batches) {
        struct wire data = batch_bytes(generation, batch);

        while (batch->kind == BATCH_EVENTS && data.at < data.end && trace_take_event(&data, &event))
            if (!tables_stack(tables, event.stack, &stack, &ignored) ||
                !tables_stack(tables, event.new_stack, &stack, &ignored))
                return false;
    }
    return true;
}

/* Go writes the last of the strings last, and among them are names that the stacks need. */
static bool looks_whole(const struct generation *generation, const struct trace_tables *tables)
{
    return tables->stacks.count && array_last(&generation->batches).kind == BATCH_STRINGS &&
           has_every_stack(generation, tables);
}

static bool use_generation(struct trace *trace, struct error *err)
{
    const struct generation *generation = &trace->generation;
    struct trace_tables tables;
    bool ok = tables_read(&tables, generation, trace->reading->builder, err);

    trace->cut = generation->ending == GENERATION_UNSURE && !(ok && looks_whole(generation, &tables));
    ok = trace->cut || (ok && play_generation(trace, &tables, err));
    tables_free(&tables);
    if (!ok && err->kind != ERROR_CANCELLED)
        error_prefix(err, "damaged Go execution trace: generation %" PRIu64, generation->number);
    return ok;
}

static bool read_generations(struct trace *trace, bool has_end_mark, struct error *err)
{
    struct stream *stream = trace->reading->stream;

    do {
        if (!generation_read(&trace->generation, stream, has_end_mark, err))
            return false;
        trace->cut = trace->generation.ending == GENERATION_CUT;
        if ((!trace->cut && !use_generation(trace, err)) || !stream_want(stream, 1, err))
            return false;
    } while (!trace->cut && stream_available(stream));
    return trace->whole_generations ||
           error_set(err,
                     "cut off: this Go execution trace ends within its first generation, which holds the "
                     "stacks at its end; record it again, and let trace.Stop or the download finish");
}

static bool finish(struct trace *trace, struct error *err)
{
    struct builder *builder = trace->reading->builder;
    const struct trace_order *order = &trace->order;
    int64_t duration = order->now - order->start;

    reading_describe(trace->reading, "trace", "count", 1);
    builder->profile->inputs.items[0].duration_nanos = duration;
    builder->profile->inputs.items[0].time_nanos =
        trace->has_wall_clock ? order->start + trace->epoch_shift : 0;
    if (!trace_samples_finish(&trace->samples, trace->has_wall_clock ? trace->epoch_shift : -order->start,
                              trace->reading->progress, err))
        return false;
    builder_end_events(builder, trace->has_wall_clock ? SINCE_EPOCH : SINCE_START);
    if (trace->cut)
        reading_warn(trace->reading,
                     "the trace is cut off; showing its first %s, to the end of its last whole generation",
                     units_format((double)duration, "nanoseconds", "auto").text);
    if (order->unplayed)
        reading_warn(trace->reading,
                     "the trace is damaged: %zu of its %zu events do not follow from those before them, and "
                     "are left out",
                     order->unplayed, order->played + order->unplayed);
    return true;
}

static bool read_trace(const struct reading *reading, struct error *err)
{
    struct stream *stream = reading->stream;
    int64_t version = header_version((const char *)stream->at, stream_available(stream));
    struct trace trace = {.reading = reading};

    /* Go 1.24 writes the header of 1.23. */
    if (version != 22 && version != 23 && version != 25 && version != 26)
        return error_set(err,
                         "this is an execution trace of Go 1.%" PRId64
                         ", and only those of 1.22 to 1.26 open; "
                         "convert it with that Go's `go tool trace -pprof=sched FILE >sched.pb.gz` (or sync, "
                         "syscall, net)",
                         version);
    stream->at += MIN(stream_available(stream), HEADER_SIZE);
    trace_samples_init(&trace.samples, reading->builder);
    trace.order = (struct trace_order){.wall.samples = &trace.samples, .progress = reading->progress};

    bool ok = read_generations(&trace, version >= FIRST_WITH_END_MARK, err);

    generation_free(&trace.generation);
    if (ok)
        order_end(&trace.order);
    order_free(&trace.order);
    ok = ok && finish(&trace, err);
    trace_samples_free(&trace.samples);
    return ok;
}

const struct reader go_trace_reader = {"Go trace", detect, .read = read_trace, .preview = PREVIEW_NAME,
                                       .extension = "trace"};
