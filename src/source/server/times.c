#include "source/server/times.h"

#include "base/date.h"
#include "base/text.h"

#define USUAL_LENGTH (3600 * NANOS_PER_SECOND)
/* Within these, no sum of a date and a length overflows. */
#define LAST_DATE (150 * (365 * NANOS_PER_DAY))
#define LONGEST (50 * (365 * NANOS_PER_DAY))
#define FEWEST_EPOCH_DIGITS 10

/* What the ends of a range count from. */
struct frame {
    int64_t now;
    struct interval span;
    int64_t length; /* of a range with an open end; 0 if it reaches to the end of the span */
};

static bool parse_length(const char *text, int64_t *nanos)
{
    return date_parse_length(text, nanos) && *nanos <= LONGEST;
}

/* Seconds, or any of their thousandths. */
static bool parse_epoch(const char *text, int64_t *date)
{
    size_t digits = strspn(text, "0123456789");

    if (text[digits] || digits < FEWEST_EPOCH_DIGITS || digits > 19 || (digits - FEWEST_EPOCH_DIGITS) % 3)
        return false;
    *date = strtoll(text, NULL, 10);
    for (; digits < 19; digits++)
        *date = MIN(*date, INT64_MAX / 10) * 10;
    return true;
}

/* Also without the seconds, or without the time of day. */
static bool parse_date(const char *text, int64_t *date)
{
    int to_minute = (int)MIN(strlen(text), strlen("2026-01-31T21:11"));
    char *of_minute = xformat("%.*s:00%s", to_minute, text, text + to_minute),
         *of_day = xformat("%sT00:00:00", text);
    bool ok = date_parse(text, date) || date_parse(of_minute, date) || date_parse(of_day, date);

    free(of_minute);
    free(of_day);
    return ok;
}

/* The last time up to `latest` that the local clock showed this. */
static int64_t find_time_of_day(int64_t time_of_day, int64_t latest)
{
    int64_t shown = (latest + date_local_offset(latest)) % NANOS_PER_DAY;
    int64_t date = latest - (shown - time_of_day + NANOS_PER_DAY) % NANOS_PER_DAY;

    return date + date_local_offset(latest) - date_local_offset(date);
}

static bool parse_point(struct frame frame, const char *text, int64_t latest, int64_t *date,
                        struct error *err)
{
    int64_t nanos;

    if (text_equal(text, "now"))
        *date = frame.now;
    else if (text_starts_with(text, "now-") && parse_length(text + strlen("now-"), &nanos))
        *date = frame.now - nanos;
    else if (parse_epoch(text, &nanos) || parse_date(text, &nanos))
        *date = nanos;
    else if (parse_length(text + (*text == '-'), &nanos))
        *date = *text == '-' ? frame.span.to - nanos : frame.span.from + nanos;
    else if (date_parse_time_of_day(text, &nanos))
        *date = find_time_of_day(nanos, latest);
    else
        return error_set(err, "\"%.40s\" is not a time such as -15m, now-2d, 21:11 or 2026-01-31T21:11:44Z",
                         text);
    return (*date > 0 && *date < LAST_DATE) || error_set(err, "\"%.40s\" is too far away", text);
}

static bool parse_ends(struct frame frame, const char *from, const char *to, struct interval *range,
                       struct error *err)
{
    *range = frame.span;
    if ((*from && !parse_point(frame, from, frame.span.to, &range->from, err)) ||
        (*to &&
         !parse_point(frame, to, *from ? range->from + NANOS_PER_DAY : frame.span.to, &range->to, err)))
        return false;
    if (!*from && (frame.length || range->to <= range->from))
        range->from = range->to - (frame.length ? frame.length : USUAL_LENGTH);
    if (!*to && frame.length)
        range->to = range->from + frame.length;
    else if (!*to && range->to <= range->from)
        range->to = frame.now;
    return range->from < range->to ||
           error_set(err, range->from > range->to ? "it ends before it begins; the last hour is -1h.."
                                                  : "it is empty; the last hour is -1h..");
}

/* Without the dots, a length reaches back from the end, and a moment is the start. */
static bool parse_range(struct frame frame, const char *text, struct interval *range, struct error *err)
{
    const char *dots = strstr(text, "..");
    int64_t nanos;
    bool is_length = !dots && !parse_epoch(text, &nanos) && parse_length(text, &nanos);
    char *from = xformat("%s%.*s", is_length ? "-" : "", dots ? (int)(dots - text) : (int)strlen(text), text);
    char *to = xstrdup(dots ? dots + 2 : "");
    bool ok = parse_ends(frame, text_trim(from), text_trim(to), range, err);

    free(from);
    free(to);
    return ok;
}

static bool parse_option(struct frame frame, const char *option, const char *text, struct interval *range,
                         struct error *err)
{
    *range = frame.span;
    return !text || !*text || parse_range(frame, text, range, err) ||
           error_wrap(err, "%s=%.80s", option, text);
}

static bool find_frame(int64_t now, const char *own, struct frame *frame, struct error *err)
{
    *frame = (struct frame){now, .span = {now - USUAL_LENGTH, now}};
    return parse_option(*frame, "time", own, &frame->span, err);
}

static bool contains(struct interval outer, struct interval inner)
{
    return outer.from <= inner.from && inner.to <= outer.to;
}

bool times_choose_new(struct server_times *times, const char *own, struct interval *range,
                      struct interval *window, struct error *err)
{
    struct frame frame;

    if (!find_frame(times->now, own, &frame, err) || !parse_option(frame, "time", times->time, range, err))
        return false;
    *window = times->time && *times->time && contains(times->window, *range) ? times->window
              : contains(frame.span, *range)                                 ? frame.span
                                                                             : *range;
    times->range = *range;
    times->window = *window;
    times->has_own_window = contains(*window, frame.span) && contains(frame.span, *window);
    return true;
}

/* How far back the same range is to be moved. */
static bool parse_shift(const char *text, int64_t length, int64_t *shift)
{
    const char *word = text_starts_with(text, "last") && text[4] ? text + strlen("last_") : text;

    *shift = text_equal(word, "week")        ? 7 * NANOS_PER_DAY
             : text_equal(text, "yesterday") ? NANOS_PER_DAY
             : text_equal(text, "before")    ? length
                                             : 0;
    text += text_starts_with(text, "now-") ? strlen("now-") : *text == '-';
    return *shift || (!parse_epoch(text, shift) && parse_length(text, shift));
}

static struct stretches rest_of(struct interval window, struct interval range)
{
    struct stretches rest = {0};

    if (window.from < range.from)
        rest.parts[rest.count++] = (struct interval){window.from, range.from};
    if (range.to < window.to)
        rest.parts[rest.count++] = (struct interval){range.to, window.to};
    if (!rest.count)
        rest.parts[rest.count++] = (struct interval){range.from - (range.to - range.from), range.from};
    return rest;
}

static bool parse_base(const struct server_times *times, struct frame frame, struct interval range,
                       struct stretches *base, struct error *err)
{
    const char *text = times->base_time;
    int64_t shift;

    frame.length = range.to - range.from;
    if (text_equal(text, "rest")) {
        *base = rest_of(times->window, range);
        return times->makes_base ||
               error_set(err, "\"rest\" is of the new side, but a base is loaded: clear it with diff_base=");
    }
    if (strstr(text, ".."))
        return parse_range(frame, text, base->parts, err);
    if (!parse_shift(text, frame.length, &shift))
        return parse_ends(frame, "", text, base->parts, err);
    base->parts[0] = (struct interval){range.from - shift, range.to - shift};
    return true;
}

bool times_choose_base(const struct server_times *times, const char *own, struct stretches *base,
                       struct error *err)
{
    struct frame frame;

    if (!find_frame(times->now, own, &frame, err))
        return false;
    *base =
        (struct stretches){{times->range.to && (times->makes_base || !*own) ? times->range : frame.span}, 1};
    if (!times->base_time || !*times->base_time)
        return true;
    return (parse_base(times, frame, base->parts[0], base, err) &&
            (base->parts[0].from > 0 || error_set(err, "it is too far away"))) ||
           error_wrap(err, "base_time=%.80s", times->base_time);
}
