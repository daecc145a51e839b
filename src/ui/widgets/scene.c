#include "ui/widgets/scene.h"

#include <math.h>
#include <stdarg.h>

#include "query/foreign.h"

#define MAX_LOG_LINES 200000

void scene_init(struct scene *scene, struct session *session)
{
    *scene = (struct scene){.session = session, .settings = session->settings};
    scene_select(scene, "", "");
}

static void drop_result(struct scene *scene)
{
    emptiness_free(&scene->emptiness);
    causes_free(&scene->causes);
    stats_free(&scene->stats);
    paths_free(&scene->paths);
    code_drop_lines(&scene->code);
    result_release(scene->result);
    scene->result = NULL;
}

static void drop_course(struct course *course)
{
    chart_free(&course->total);
    chart_free(&course->part);
    free(course->part_label);
    bursts_free(&course->bursts);
    timeline_free(&course->timeline);
    *course = (struct course){0};
}

void scene_free(struct scene *scene)
{
    drop_course(&scene->course);
    drop_result(scene);
    findings_free(&scene->found.list);
    code_free(&scene->code);
    free(scene->selected_label);
    free(scene->selected_function);
    string_list_free(&scene->matches);
    search_free(&scene->search);
    intern_free(&scene->shown_names);
    array_free(&scene->shown_originals);
    array_each (line, &scene->log)
        free(line->text);
    array_free(&scene->log);
    free(scene->message);
    free(scene->wanted_command);
}

static size_t place_of(const char *name)
{
    return (size_t)(option_find(name) - options.items);
}

bool scene_is_passing(const struct scene *scene, const char *name)
{
    return scene->passing.holds[place_of(name)];
}

void scene_pass(struct scene *scene, const char *name, const char *value)
{
    struct error ignored;

    scene->passing.holds[place_of(name)] =
        option_set(option_find(name), &scene->passing.values, value, false, &scene->session->pool, &ignored);
}

void scene_follow(struct scene *scene, const struct request *request, const struct settings *before)
{
    const struct settings *wanted = &request->settings;
    const struct command *command = request->command;
    const struct option *set = request->option;
    struct passing *passing = &scene->passing;

    if (set && !option_takes_terms(set))
        passing->holds[set - options.items] = false;
    if (set == option_find("by"))
        passing->events_of = NULL;
    if (!command || !(command->view || command->clears_filters) || *wanted->output)
        return;
    *passing = (struct passing){
        .values = *wanted, .replaced = *before, .is_for_findings = command->view == VIEW_FINDINGS};
    if (!command->view)
        return;
    array_each (option, &options)
        passing->holds[option - options.items] = !option_equal(option, wanted, before);
    /* The prompt's own limit on rows is for print alone. */
    passing->holds[place_of("nodecount")] = request->counted && wanted->trimming.node_count >= 0;
    if (command->view == VIEW_TOP &&
        result_has_base(scene->session->profile, &scene->session->settings.query)) /* it opens Compare */
        scene_pass(scene, "measure", wanted->trimming.sort == SORT_CUM ? "cum" : "flat");
}

/* A passing filter replaces the session's, as in pprof. Terms that came later add to it. */
static void combine_terms(struct scene *scene, const struct option *filter)
{
    char *current = option_get(filter, &scene->session->settings),
         *replaced = option_get(filter, &scene->passing.replaced);
    struct error ignored;

    option_set(filter, &scene->settings,
               current + (text_starts_with(current, replaced) ? strlen(replaced) : 0), true,
               &scene->session->pool, &ignored);
    free(current);
    free(replaced);
}

/* A report's unit depends on its smallest row. On screen it must stay put between views and filters. */
static struct value_format steady_format(const struct scene *scene, const struct result *result)
{
    struct value_format format = values_each(result, &scene->settings);
    bool is_time = units_is_time(format.from);
    double total =
        fabs((double)values_divided(&format, result->query.mean ? result->total : pair_size(result->whole)));
    double handiest = units_convert(1, is_time ? "s" : "MB", format.from).value;

    if (text_equal(format.to, "minimum") && (is_time || units_is_size(format.from)))
        format.to = units_convert(fmax(fmin(total / 2, handiest), total / 10000), format.from, "auto").unit;
    return format;
}

struct value_format scene_time_format(const struct scene *scene)
{
    const struct timeline *timeline = &scene->course.timeline;

    return timeline->of_snapshots ? values_each(timeline->result, &scene->settings)
                                  : steady_format(scene, timeline->result);
}

bool scene_has_time(const struct session *session)
{
    const struct query *query = &session->settings.query;

    return session_is_watching(session) || session->profile->course ||
           (!query->split && !profile_count_inputs(session->profile, SIDE_BASE) &&
            timeline_applies(session->profile, query));
}

static void refresh_course(struct scene *scene)
{
    const struct profile *profile = scene->session->profile;
    const struct timeline *timeline = &scene->course.timeline;

    scene->has_time = scene_has_time(scene->session);
    if (timeline->loaded == profile) {
        struct query query = timeline_query(profile, &scene->settings.query);

        if (query_equal(&query, &timeline->query))
            return;
    }
    drop_course(&scene->course);
}

bool scene_need_course(struct scene *scene, struct error *err)
{
    const struct session *session = scene->session;
    struct course *course = &scene->course;

    if (course->timeline.result)
        return true;
    if (!timeline_open(&course->timeline, session->profile, &scene->settings.query,
                       session_is_watching(session), &session->progress, err)) {
        drop_course(course);
        course->has_failed = err->kind != ERROR_CANCELLED;
        return false;
    }
    course->bursts = bursts_find(&course->timeline);
    return true;
}

bool scene_refresh(struct scene *scene, struct error *err)
{
    struct settings *settings = &scene->settings;

    *settings = scene->session->settings;
    array_each (option, &options) {
        if (!scene->passing.holds[option - options.items])
            continue;
        option_copy(option, settings, &scene->passing.values);
        if (option_takes_terms(option))
            combine_terms(scene, option);
    }
    if (result_has_base(scene->session->profile, &settings->query))
        settings->query = query_comparing(&settings->query);
    settings->query.last_snapshot = session_shows_last(scene->session, &settings->query);
    refresh_course(scene);
    found_refresh(&scene->found, scene->session->profile,
                  scene->passing.is_for_findings ? &settings->query : &scene->session->settings.query);
    settings->query.shows_parts = foreign_has_parts(scene->session->profile, &settings->query);
    if (!scene->result || scene->result->loaded != scene->session->profile ||
        !query_equal(&scene->result->query, &settings->query)) {
        drop_result(scene);

        bool ok = cache_get(&scene->session->cache, &settings->query, &scene->result, err);

        search_update(&scene->search, scene->result);
        if (!ok)
            return false;
        scene->emptiness = emptiness_find(scene->result, NULL, &scene->session->progress);
    }

    scene->format =
        scene_compares(scene) ? changes_format(scene->result, settings) : steady_format(scene, scene->result);
    return true;
}

void scene_select(struct scene *scene, const char *label, const char *function)
{
    char *new_label = xstrdup(label), *new_function = xstrdup(function);

    free(scene->selected_label);
    free(scene->selected_function);
    scene->selected_label = new_label;
    scene->selected_function = new_function;
}

bool scene_need_paths(struct scene *scene, struct error *err)
{
    return scene->paths.result || paths_gather(&scene->paths, scene->result, &scene->session->progress, err);
}

bool scene_need_causes(struct scene *scene, struct error *err)
{
    return scene->causes.result ||
           causes_find(&scene->causes, &scene->session->cache, &scene->result->query, err);
}

bool scene_need_stats(struct scene *scene, struct error *err)
{
    struct stats *stats = &scene->stats;

    if (stats->result && text_equal(stats->by, scene->settings.by)) {
        stats_sort(stats, stats_order(stats, &scene->settings));
        return true;
    }
    stats_free(stats);
    if (stats_open(stats, &scene->session->cache, &scene->settings, err))
        return true;
    stats_free(stats);
    return false;
}

uint32_t scene_heaviest_node(const struct scene *scene)
{
    uint32_t best = NONE;
    int64_t most = 0;

    for (uint32_t node = 0; node < scene->result->nodes.count; node++) {
        if (pair_size(scene->result->costs[node].flat) > most) {
            most = pair_size(scene->result->costs[node].flat);
            best = node;
        }
    }
    return best;
}

uint32_t scene_selected_node(const struct scene *scene)
{
    return scene_find_node(scene, scene->selected_label, scene->selected_function);
}

uint32_t scene_find_node(const struct scene *scene, const char *label_text, const char *function_text)
{
    const struct result *result = scene->result;
    uint32_t label = result_find_name(result, label_text);
    uint32_t function = *function_text ? result_find_name(result, function_text) : NONE;
    uint32_t best = NONE;

    for (uint32_t node = 0; node < result->nodes.count; node++) {
        const struct node *candidate = &result->nodes.items[node];

        if (pair_is_zero(result->costs[node].cum))
            continue;
        if (candidate->label == label)
            return node;
        if (candidate->function == function &&
            (best == NONE || pair_size(result->costs[node].cum) > pair_size(result->costs[best].cum)))
            best = node;
    }
    return best;
}

void scene_say(struct scene *scene, enum role role, const char *format, ...)
{
    char text[sizeof(struct error)];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    free(scene->message);
    scene->message = *text ? xstrdup(text) : NULL;
    scene->message_role = role;
}

static void forget_oldest(struct scene *scene, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(scene->log.items[i].text);
    scene->log.count -= count;
    memmove(scene->log.items, scene->log.items + count, scene->log.count * sizeof *scene->log.items);
    scene->log_mark -= MIN(scene->log_mark, count);
}

void scene_log(struct scene *scene, enum role role, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");

        if (scene->log.count == MAX_LOG_LINES)
            forget_oldest(scene, MAX_LOG_LINES / 2);
        array_push(&scene->log, (struct log_entry){xstrndup(text, length), role});
        text += length + (text[length] != '\0');
    }
}

const char *scene_source_path(const struct scene *scene, enum side side)
{
    const struct settings *settings = &scene->settings;
    bool is_base = (side == SIDE_BASE) != settings->query.swapped;

    return is_base && *settings->base_source_path ? settings->base_source_path : settings->query.source_path;
}
