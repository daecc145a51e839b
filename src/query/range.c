#include "query/range.h"

#include <inttypes.h>

#include "base/date.h"

static int64_t distance_from(const struct axis *axis, int64_t time)
{
    return time < 0 ? -time : MAX(time - axis->length, 0);
}

/* The first such time from `earliest` on, or the last before it if that is nearer to the capture. */
static int64_t place_in_day(const struct axis *axis, int64_t time_of_day, int64_t zone, int64_t earliest)
{
    int64_t ahead = (time_of_day - zone - axis->origin % NANOS_PER_DAY - earliest) % NANOS_PER_DAY;
    int64_t next = earliest + ahead + (ahead < 0 ? NANOS_PER_DAY : 0);

    return distance_from(axis, next - NANOS_PER_DAY) < distance_from(axis, next) ? next - NANOS_PER_DAY
                                                                                 : next;
}

struct reading {
    const struct axis *axis;
    int64_t zone;
    struct interval range;
};

/* `time` holds what an empty text stands for. */
static bool parse_point(const struct reading *reading, const char *text, int64_t earliest, int64_t *time,
                        struct error *err)
{
    const struct axis *axis = reading->axis;
    int64_t nanos;

    if (!*text)
        return true;
    if (date_parse_length(text + (*text == '-'), &nanos)) {
        *time = *text == '-' ? axis->length - nanos : nanos;
        return true;
    }
    if (date_parse_time_of_day(text, &nanos)) {
        *time = place_in_day(axis, nanos, reading->zone, earliest);
        return axis->clock != SINCE_START ||
               error_set(err, "the capture has no time of day, so count from its start");
    }
    if (!date_parse(text, &nanos))
        return error_set(err, "\"%.40s\" is not a time such as 12s, -5m, 21:11:44 or 2026-01-31T21:11:44Z",
                         text);
    if (axis->clock != SINCE_EPOCH)
        return error_set(err, "the capture has no date");
    *time = nanos - axis->origin;
    return true;
}

static bool read_range(struct reading *reading, const char *text, struct error *err)
{
    const char *dots = strstr(text, "..");
    int64_t length = reading->axis->length;
    struct interval *range = &reading->range;

    if (!dots)
        return error_set(err, "a range is FROM..TO, such as 12s..14s or -5m..");

    char *from = xstrndup(text, (size_t)(dots - text)), *to = xstrdup(dots + 2);

    *range = (struct interval){0, length};

    bool ok = parse_point(reading, text_trim(from), 0, &range->from, err) &&
              parse_point(reading, text_trim(to), CLAMP(range->from, 0, length), &range->to, err);
    bool has_both = *text_trim(from) && *text_trim(to);

    free(from);
    free(to);
    if (ok && has_both && range->from >= range->to)
        return error_set(err, range->from > range->to ? "it ends before it begins" : "it is empty");
    if (ok && (range->from > length || range->to < 0 ||
               (range->from == length && length && reading->axis->profile->times.count)))
        return error_set(err, "it is outside the capture");
    *range = (struct interval){MAX(range->from, 0), MIN(range->to, length)};
    return ok;
}

static struct short_text spell_time_of_day(int64_t nanos)
{
    struct short_text text;
    int64_t seconds = nanos / NANOS_PER_SECOND % 86400;

    snprintf(text.text, sizeof text.text, "%02d:%02d:%02d", (int)(seconds / 3600), (int)(seconds / 60 % 60),
             (int)(seconds % 60));
    return text;
}

static bool add_span(const struct axis *axis, struct error *err)
{
    struct error reason = *err;
    int64_t end;
    text_buffer text = {0};

    if (__builtin_add_overflow(axis->origin, axis->length, &end))
        end = INT64_MAX;
    text_addf(&text, "0s..%s",
              units_format((double)axis->length, "ns", axis->length < NANOS_PER_SECOND ? "auto" : "s").text);
    if (axis->clock == SINCE_MIDNIGHT)
        text_addf(&text, ", %s..%s", spell_time_of_day(axis->origin).text, spell_time_of_day(end).text);
    if (axis->clock == SINCE_EPOCH)
        text_addf(
            &text, ", %s..%s", date_format(axis->origin, "%Y-%m-%d %H:%M:%S").text,
            date_format(end, axis->length < NANOS_PER_DAY ? "%H:%M:%S %Z" : "%Y-%m-%d %H:%M:%S %Z").text);
    error_format(err, "%s; the capture spans %s", reason.message, text_of(&text));
    array_free(&text);
    return false;
}

bool range_parse(const struct axis *axis, const char *text, struct interval *range, struct error *err)
{
    struct reading local = {axis, axis->clock == SINCE_EPOCH ? date_local_offset(axis->origin) : 0, {0}},
                   utc = {axis, 0, {0}};
    struct error ignored;

    if (read_range(&local, text, err))
        *range = local.range;
    else if (read_range(&utc, text, &ignored)) /* as logs have it */
        *range = utc.range;
    else
        return add_span(axis, err);
    return true;
}

static void add_seconds(text_buffer *text, int64_t nanos)
{
    text_addf(text, "%" PRId64 ".%09" PRId64, nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND);
    while (array_last(text) == '0')
        text->count--;
    text->count -= array_last(text) == '.';
    text_add(text, "s");
}

struct short_text range_spell(struct interval range)
{
    struct short_text spelled;
    text_buffer text = {0};

    add_seconds(&text, range.from);
    text_add(&text, "..");
    add_seconds(&text, range.to);
    snprintf(spelled.text, sizeof spelled.text, "%s", text_of(&text));
    array_free(&text);
    return spelled;
}
