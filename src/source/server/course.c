#include "source/server/course.h"

#include <math.h>

#include "base/date.h"
#include "profile/builder.h"

#define MOST_STEPS 240
/* Of the range, and in usual gaps: an end that is empty for less than either is not missing. */
#define LEAST_MISSING 0.05
#define LEAST_MISSING_GAPS 2

/* Multiples of 10 and 15 seconds, which are how often profiles come, or their number in a step would beat. */
static int64_t choose_step(int64_t length)
{
    static const int seconds[] = {30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200};

    for (size_t i = 0; i < COUNT_OF(seconds); i++)
        if (seconds[i] * NANOS_PER_SECOND * MOST_STEPS >= length)
            return seconds[i] * NANOS_PER_SECOND;
    return (length / MOST_STEPS / NANOS_PER_DAY + 1) * NANOS_PER_DAY;
}

static int by_stream_and_date(const void *left, const void *right, void *context)
{
    const struct point *a = left, *b = right;

    return a->stream != b->stream ? ORDER(a->stream, b->stream) : ORDER(a->date, b->date);
}

static int smallest_first(const void *left, const void *right, void *context)
{
    return ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

/* From one point of a stream to its next; 0 if none has two. Sorts the points. */
static int64_t find_usual_gap(point_list *points)
{
    ARRAY(int64_t) gaps = {0};

    array_sort(points, by_stream_and_date, NULL);
    array_each (point, points)
        if (point > points->items && point[-1].stream == point->stream && point[-1].date < point->date)
            array_push(&gaps, point->date - point[-1].date);
    array_sort(&gaps, smallest_first, NULL);

    int64_t usual = gaps.count ? gaps.items[(gaps.count - 1) / 2] : 0;

    array_free(&gaps);
    return usual;
}

/* Returns the usual gap. Where profiles come less often than steps, each stands until the next is due. */
static int64_t add_sums(struct server_course *course, point_list *points, struct interval range, int64_t step)
{
    array_each (point, points)
        point->stream = 0;

    int64_t gap = find_usual_gap(points), length = gap ? gap : step;

    array_each (point, points) {
        struct interval when = {MAX(point->date, range.from), MIN(point->date + length, range.to)};
        struct step *last = course->steps.count ? &array_last(&course->steps) : NULL;

        if (last && last->when.to > when.from)
            last->when.to = when.from;
        /* What a sliver at an end holds is of a longer time, and would pass for a burst. */
        if (last && last->when.to == when.from &&
            MIN(last->when.to - last->when.from, when.to - when.from) <= MIN(length, step) / 2)
            *last = (struct step){{last->when.from, MAX(when.to, when.from)}, last->value + point->value};
        else if (when.from < when.to)
            array_push(&course->steps, (struct step){when, point->value});
    }
    return length;
}

/* At this date, the total and the number of snapshots that stand change by so much. */
struct change {
    int64_t date;
    double value;
    int count;
};

typedef ARRAY(struct change) change_list;

static int earliest_first(const void *left, const void *right, void *context)
{
    return ORDER(((const struct change *)left)->date, ((const struct change *)right)->date);
}

/* A snapshot stands until its process's next. Processes take turns, so the first and last rounds are evened.
 */
static change_list list_changes(const point_list *points, int64_t gap)
{
    struct interval all = {INT64_MAX, INT64_MIN};
    change_list changes = {0};

    array_each (point, points)
        all = (struct interval){MIN(all.from, point->date), MAX(all.to, point->date)};
    array_each (point, points) {
        bool is_first = point == points->items || point[-1].stream != point->stream;
        bool is_last = point == &array_last(points) || point[1].stream != point->stream;
        int64_t until = is_last && point->date > all.to - gap                      ? all.to + gap
                        : !is_last && point[1].date - point->date <= 5 * (gap / 2) ? point[1].date
                                                                                   : point->date + gap;

        array_push(&changes,
                   (struct change){is_first && point->date < all.from + gap ? all.from : point->date,
                                   point->value, 1});
        array_push(&changes, (struct change){until, -point->value, -1});
    }
    array_sort(&changes, earliest_first, NULL);
    return changes;
}

/* Returns the usual gap. */
static int64_t add_readings(struct server_course *course, point_list *points, struct interval range,
                            int64_t step)
{
    int64_t gap = find_usual_gap(points);

    gap = gap ? gap : range.to - range.from;
    step = (step + gap - 1) / gap * gap;

    change_list changes = list_changes(points, gap);
    double total = 0, seen_in_step = 0;
    int standing = 0;

    for (size_t i = 0; i + 1 < changes.count; i++) {
        total += changes.items[i].value;
        standing += changes.items[i].count;
        for (int64_t at = changes.items[i].date, end; standing > 0 && at < changes.items[i + 1].date;
             at = end) {
            int64_t start = at - (at - changes.items[0].date) % step;

            if (!course->steps.count || array_last(&course->steps).when.from != start) {
                array_push(&course->steps, (struct step){.when = {start, start + step}});
                seen_in_step = 0;
            }
            end = MIN(start + step, changes.items[i + 1].date);

            double length = (double)(end - at), *reading = &array_last(&course->steps).value;

            seen_in_step += length;
            course->seen += length;
            *reading += (total - *reading) * length / seen_in_step;
            course->mean += (total - course->mean) * length / course->seen;
        }
    }
    if (course->steps.count > 1 && array_last(&course->steps).when.from + step / 2 > range.to)
        course->steps.count--;
    array_each (point, points)
        course->sum += point->value;
    course->count = points->count;
    array_free(&changes);
    return gap;
}

static void find_filled(struct server_course *course, struct interval range, int64_t gap)
{
    double least = fmax(LEAST_MISSING * (double)(range.to - range.from), LEAST_MISSING_GAPS * (double)gap);

    if (course->steps.count && (double)(course->steps.items[0].when.from - range.from) > least)
        course->filled.from = course->steps.items[0].when.from;
    if (course->steps.count && (double)(range.to - array_last(&course->steps).when.to) > least)
        course->filled.to = array_last(&course->steps).when.to;
}

bool course_read(struct server_course *course, const struct server *server, struct interval range,
                 struct error *err)
{
    const struct server_api *api = server->address->api;
    int64_t length = range.to - range.from;
    int64_t step = MIN(choose_step(length), MAX(length / NANOS_PER_SECOND, 1) * NANOS_PER_SECOND);
    point_list points = {0};
    size_t kept = 0;

    *course = (struct server_course){api->has_snapshots(server->type), .range = range, .filled = range};

    bool ok = api->read_series(server, range, course->of_snapshots ? EACH_SNAPSHOT : step, &points, err);

    array_each (point, &points)
        if (point->date > range.from - step && point->date <= range.to && fabs(point->value) < 0x1p62)
            points.items[kept++] = *point;
    points.count = kept;
    if (ok)
        find_filled(course, range,
                    course->of_snapshots ? add_readings(course, &points, range, step)
                                         : add_sums(course, &points, range, step));
    array_free(&points);
    return ok;
}

struct profile *course_profile(const struct server_course *course, const struct profile *merged)
{
    uint32_t type = profile_find_type(merged, "");
    const struct input *whole = merged->inputs.items;
    struct builder builder;

    if (!course->steps.count)
        return NULL;
    builder_init(&builder);
    builder_type(&builder, profile_type_name(merged, type), profile_type_unit(merged, type));
    builder.profile->period_type = (struct sample_type){
        builder_string(&builder, profile_string(merged, merged->period_type.name)),
        builder_string(&builder, profile_string(merged, merged->period_type.unit)), .divisor = 1};
    builder.profile->time_nanos = course->range.from;
    builder.profile->duration_nanos = course->range.to - course->range.from;
    array_each (step, &course->steps) {
        int64_t middle = step->when.from + (step->when.to - step->when.from) / 2;
        struct input input = {builder_string(&builder, profile_string(merged, whole->name)),
                              .time_nanos = course->of_snapshots
                                                ? CLAMP(middle, course->range.from, course->range.to)
                                                : step->when.from,
                              .duration_nanos = course->of_snapshots ? 0 : step->when.to - step->when.from,
                              .period = whole->period};
        struct sample sample = {builder_stack(&builder, NULL, 0), NO_LABELS, builder_input(&builder, input)};

        builder_sample(&builder, sample, &(int64_t){llround(CLAMP(step->value, -0x1p62, 0x1p62))});
    }
    return builder_freeze(&builder);
}
