/* Java Flight Recorder files, as the JDK and async-profiler write them. */
#include <inttypes.h>

#include "base/units.h"
#include "format/jfr/events.h"
#include "format/reader.h"
#include "profile/time.h"

/* In nanoseconds. A chunk of one recording begins where the one before it ends. */
#define WIDEST_SEAM 10000000
/* Of the bytes allocated: what is worth a warning. */
#define LEAST_FIRST_BYTES 0.25

struct recording {
    const struct reading *reading;
    struct jfr_events events;
    size_t chunks, stray_bytes;
    bool is_cut, is_unfinished;
    int64_t period; /* of the last chunk with execution samples */
    bool has_mixed_periods;
};

static enum claim detect(const char *head, size_t size)
{
    return claim_sure_if(size >= JFR_MAGIC_SIZE && memcmp(head, JFR_MAGIC, JFR_MAGIC_SIZE) == 0);
}

/* Recordings that were joined are an input each, so that the time between them does not pass for idle. */
static struct input *input_of(struct recording *recording, const struct jfr_chunk *chunk)
{
    struct builder *builder = recording->reading->builder;
    size_t count = builder->profile->inputs.count;
    struct input *last = count ? &array_last(&builder->profile->inputs) : NULL;

    if (last && llabs(chunk->start - last->time_nanos - last->duration_nanos) <= WIDEST_SEAM)
        return last;

    char *name = xformat(count ? "%s (part %zu)" : "%s", recording->reading->name, count + 1);

    recording->events.input = builder_input(builder, (struct input){.name = builder_string(builder, name),
                                                                    .time_nanos = chunk->start,
                                                                    .timing = FROM_ITS_TIME});
    free(name);
    return &array_last(&builder->profile->inputs);
}

static bool use_chunk(struct recording *recording, struct jfr_chunk *chunk, struct error *err)
{
    struct jfr_events *events = &recording->events;
    struct input *input = input_of(recording, chunk);
    int64_t before = events->samples.totals[JFR_EXECUTION].count;

    if (!jfr_events_read(events, chunk, recording->reading->progress, err))
        return false;
    input->duration_nanos = MAX(input->duration_nanos, chunk->start + chunk->duration - input->time_nanos);
    input->lost_samples = events->has_lost_data;
    if (events->samples.totals[JFR_EXECUTION].count > before) {
        int64_t period = jfr_settings_period(&events->settings);

        recording->has_mixed_periods |= recording->period && recording->period != period;
        recording->period = period;
    }
    input->period = recording->period;
    return true;
}

static bool read_chunk(struct recording *recording, enum jfr_ending *ending, struct error *err)
{
    const struct reading *reading = recording->reading;
    struct jfr_chunk chunk;
    bool ok = jfr_chunk_read(&chunk, reading->stream, err) &&
              (!jfr_left(&chunk.records) || use_chunk(recording, &chunk, err));

    recording->chunks++;
    *ending = chunk.ending;
    jfr_chunk_free(&chunk);
    if (!ok && err->kind == ERROR_FAULT && !reading->stream->failed)
        error_prefix(err, "damaged JFR recording: chunk %zu", recording->chunks);
    return ok;
}

static bool read_chunks(struct recording *recording, struct error *err)
{
    struct stream *stream = recording->reading->stream;

    do {
        enum jfr_ending ending;

        if (!read_chunk(recording, &ending, err))
            return false;

        size_t end = stream_offset(stream);

        if (!jfr_chunk_seek(stream, err))
            return false;
        recording->is_cut |= ending == JFR_CUT || stream->is_cut;
        recording->is_unfinished |= ending == JFR_UNFINISHED;
        recording->stray_bytes += ending == JFR_WHOLE ? stream_offset(stream) - end : 0;
    } while (stream_available(stream));
    if (recording->reading->builder->profile->inputs.count)
        return true;
    return recording->is_cut
               ? error_set(err, "cut off: this JFR recording ends before the names of its first samples; "
                                "copy or record it again")
               : error_set(err, "this JFR recording is unfinished, and gets the names of its samples at its "
                                "end; write it out with `jcmd PID JFR.dump` or `asprof stop PID`");
}

static void warn_of_file(const struct recording *recording)
{
    const struct reading *reading = recording->reading;

    if (recording->is_cut || recording->is_unfinished)
        reading_warn(reading, "the recording is %s; showing the %s that were written out in full",
                     recording->is_cut ? "cut off" : "unfinished",
                     units_format((double)reading->builder->profile->duration_nanos, "ns", "auto").text);
    if (recording->stray_bytes)
        reading_warn(reading, "skipped %zu byte%s outside any chunk; the recording may be damaged or cut off",
                     recording->stray_bytes, text_plural(recording->stray_bytes));
    if (recording->has_mixed_periods)
        reading_warn(reading, "its parts were sampled at different rates, and each sample counts as one");
}

static void warn_of_events(const struct reading *reading, const struct jfr_events *events)
{
    const struct profile *profile = reading->builder->profile;
    const struct jfr_total *totals = events->samples.totals, *allocated = &totals[JFR_ALLOCATED];
    const struct jfr_total *shown = &totals[jfr_samples_default(&events->samples)];

    if (!shown->count)
        reading_warn(reading, "has no samples of CPU, allocation or locks; record with settings=profile");
    else if (!totals[JFR_EXECUTION].count)
        reading_warn(reading, "has no CPU samples of the type \"samples\", so \"%s\" is the default",
                     profile_string(profile, profile->default_type));
    if (shown->truncated)
        reading_warn(reading,
                     "%" PRId64 " of %" PRId64 " stacks are truncated, and lack their outer callers; "
                     "-XX:FlightRecorderOptions:stackdepth=1024 keeps more",
                     shown->truncated, shown->count);
    /* Then they are large, and not just many. */
    if ((double)events->first_bytes > LEAST_FIRST_BYTES * (double)allocated->amount &&
        (double)events->first_count < LEAST_FIRST_BYTES / 2 * (double)allocated->count)
        reading_warn(reading,
                     "%s of alloc_space is each thread's first sample, which may hold what it allocated "
                     "before the recording; tagignore=weight=first leaves that out",
                     units_percent((double)events->first_bytes, (double)allocated->amount).text);
    if (events->incomplete)
        reading_warn(reading, "the stack of %zu event%s is missing from the recording, wholly or in part",
                     events->incomplete, text_plural(events->incomplete));
    if (events->negative)
        reading_warn(reading, "left out %zu event%s with an impossible size or duration", events->negative,
                     text_plural(events->negative));
    if (events->lost_cpu_samples)
        reading_warn(reading, "the JVM lost %" PRId64 " samples of the type \"cpu\"",
                     events->lost_cpu_samples);
    if (events->has_lost_data)
        reading_warn(reading, "the JVM lost events, so the numbers are too low");
}

static bool read_recording(const struct reading *reading, struct error *err)
{
    struct builder *builder = reading->builder;
    struct recording recording = {reading, .events.names.builder = builder};
    bool ok = read_chunks(&recording, err);

    if (ok) {
        jfr_settings_describe(&recording.events.settings, builder);
        jfr_samples_finish(&recording.events.samples, builder);
        builder_end_timed_sums(builder, SINCE_EPOCH);
        warn_of_file(&recording);
        warn_of_events(reading, &recording.events);
    }
    jfr_events_free(&recording.events);
    return ok;
}

const struct reader jfr_reader = {"JFR", detect, .read = read_recording, .preview = PREVIEW_NAME,
                                  .extension = "jfr"};
