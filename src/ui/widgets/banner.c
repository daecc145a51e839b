#include "ui/widgets/banner.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/path.h"
#include "report/findings.h"
#include "report/header.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"

static void draw_item(struct pen *pen, enum role role, const char *text)
{
    if (!*text || canvas_measure(text) + 3 > pen_room(pen))
        return;
    pen_text(pen, ROLE_DIM, " · ");
    pen_text(pen, role, text);
}

/* A new string such as "cpu 10.47s in 10.42s (1.0 cores)". The cores of simultaneous captures add up. */
static char *describe_total(const struct scene *scene)
{
    const struct result *result = scene->result;
    const char *type = profile_type_name(result->profile, result->type);
    struct value_format format = values_each(result, &scene->settings);
    int64_t total = result->query.relative_percentages ? result_net(result, result->whole) : result->total;
    double duration = result_duration(result, SIDE_NEW);
    text_buffer text = {0};

    text_addf(&text, "%s%s %s", result->query.mean ? "mean " : "", type, values_text(&format, total).text);
    if (duration > 0 && !profile_count_inputs(result->profile, SIDE_BASE)) {
        text_addf(&text, " in %s", units_format(duration, "ns", "auto").text);
        if (profile_type_is(result->profile, result->type, TYPE_CPU) && units_is_time(format.from) &&
            !result->query.mean)
            text_addf(&text, " (%.1f cores)",
                      units_convert((double)total, format.from, "ns").value / duration);
    }

    char *note = header_describe_cut(result);
    enum served served = result->profile->inputs.items[0].served;

    text_add(&text, served == SERVED_MEAN               ? " on average"
                    : served == SERVED_SUM_OF_SNAPSHOTS ? " as a sum of snapshots"
                                                        : "");
    text_addf(&text, *note ? " · %s" : "%s", note);
    free(note);
    return text_take(&text);
}

static void draw_findings(struct pen *pen, size_t count)
{
    char text[80];

    snprintf(text, sizeof text, " %s ", findings_count(count).text);
    pen_trailer(pen, count ? ROLE_WARM : ROLE_DIM, text);
}

void banner_draw_profile(struct pen pen, const struct scene *scene)
{
    const struct session *session = scene->session;
    const struct profile *profile = session->profile;
    const struct found *found = &scene->found;
    const struct profile *shown =
        scene->result && scene->result->cut.snapshots ? scene->result->profile : profile;
    size_t count = profile_count_inputs(shown, SIDE_NEW);
    const char *source = profile_string(shown, shown->inputs.items[0].name);
    const char *name = strstr(source, "://") ? strstr(source, "://") + 3 : path_base(source);
    const char *shown_name = text_equal(name, "-") ? "standard input" : name;
    /* A server's range is on the line of filters. */
    const char *range = shown->inputs.items[0].served ? strrchr(shown_name, '?') : NULL;
    char *title =
        xformat(count > 1 ? "%.*s +%zu" : "%.*s",
                (int)(range ? (size_t)(range - shown_name) : strlen(shown_name)), shown_name, count - 1);
    char *total = scene->result ? describe_total(scene) : xstrdup("");

    if (found->is_known && found->list.count && pen_room(&pen) >= 50)
        draw_findings(&pen, found->list.count);

    char *fitted = label_fit_path(title, MAX(pen_room(&pen) - canvas_measure(total) - 5, pen_room(&pen) / 3));
    const char *program = header_program(profile, session->sources.binary);

    pen_format(&pen, ROLE_STRONG, " %s", fitted);
    if (canvas_measure(program) + canvas_measure(total) + 6 <= pen_room(&pen))
        draw_item(&pen, ROLE_TEXT, program);
    pen_text(&pen, ROLE_DIM, *total ? " · " : "");
    pen_clipped(&pen, ROLE_TEXT, total);
    if (scene->result)
        draw_item(&pen, ROLE_DIM, profile_wall_hint(profile, scene->result->type));
    if (scene->result && scene->result->type != scene->result->count_type &&
        profile_type_is(profile, scene->result->count_type, TYPE_SAMPLES)) {
        char samples[48];

        snprintf(samples, sizeof samples, "%" PRId64 " samples", scene->result->whole_count.of[SIDE_NEW]);
        draw_item(&pen, ROLE_DIM, samples);
    }
    if (found->is_known && !found->list.count && pen_room(&pen) > (int)strlen(findings_count(0).text) + 2)
        draw_findings(&pen, 0);
    free(fitted);
    free(total);
    free(title);
}

struct crumb {
    const char *option;
    char *value;
    bool passing;
};

typedef ARRAY(struct crumb) crumb_list;

static crumb_list gather_crumbs(const struct scene *scene)
{
    const struct query *query = &scene->settings.query;
    crumb_list crumbs = {0};

    array_each (option, &query_options)
        if (option->cuts && option_is_text(option) && *option_text(option, query))
            array_push(&crumbs, (struct crumb){option->name, xstrdup(option_text(option, query)), false});
    for (enum filter filter = 0; filter < FILTER_COUNT; filter++) {
        string_list terms = query_terms(query, filter);

        for (size_t i = 0; i < terms.count; i++) {
            char *exact = pattern_exact_text(terms.items[i]);

            array_push(&crumbs, (struct crumb){filter_name(filter), exact ? exact : xstrdup(terms.items[i]),
                                               i == 0 && scene_is_passing(scene, filter_name(filter))});
        }
        string_list_free(&terms);
    }
    if (*query->tagroot)
        array_push(&crumbs, (struct crumb){"tagroot", xstrdup(query->tagroot), false});
    if (*query->tagleaf)
        array_push(&crumbs, (struct crumb){"tagleaf", xstrdup(query->tagleaf), false});
    if (query->noinlines)
        array_push(&crumbs, (struct crumb){"noinlines", xstrdup(""), false});
    if (query->mine)
        array_push(&crumbs, (struct crumb){"mine", xstrdup(query->mine_pattern), false});
    if (query->collapse_recursion)
        array_push(&crumbs, (struct crumb){"collapse_recursion", xstrdup(""), false});
    if (query->merge_generics)
        array_push(&crumbs, (struct crumb){"merge_generics", xstrdup(""), false});
    return crumbs;
}

static void free_crumbs(crumb_list *crumbs)
{
    array_each (crumb, crumbs)
        free(crumb->value);
    array_free(crumbs);
}

bool banner_has_filters(const struct scene *scene)
{
    crumb_list crumbs = gather_crumbs(scene);
    bool any = crumbs.count;

    free_crumbs(&crumbs);
    return any;
}

static void draw_kept(struct pen *pen, const struct scene *scene)
{
    const struct result *result = scene->result;
    int64_t kept = result->kept.of[SIDE_NEW], whole = result->whole.of[SIDE_NEW];
    char text[160];

    if (scene_compares(scene)) {
        snprintf(text, sizeof text, " %s and %s kept ",
                 numbers_share(&scene->format, result->kept.of[SIDE_BASE], result->whole.of[SIDE_BASE]).text,
                 numbers_share(&scene->format, kept, whole).text);
        pen_trailer(pen, ROLE_DIM, text);
        return;
    }
    snprintf(text, sizeof text, " %s, %s kept%s ", columns_text(scene, kept).text,
             numbers_share(&scene->format, kept, whole).text,
             result->query.relative_percentages ? " = 100%" : "");
    pen_trailer(pen, ROLE_DIM, text);
}

void banner_draw_filters(struct pen pen, const struct scene *scene)
{
    static const char once[] = " (for now)";
    crumb_list crumbs = gather_crumbs(scene);

    if (scene->result && pen_room(&pen) >= 60)
        draw_kept(&pen, scene);
    pen_text(&pen, ROLE_DIM, " all");
    for (size_t i = 0; i < crumbs.count; i++) {
        const struct crumb *crumb = &crumbs.items[i];
        int wanted_later = 0;

        for (size_t later = i + 1; later < crumbs.count; later++)
            wanted_later += 4 + canvas_measure(crumbs.items[later].option) +
                            MIN(canvas_measure(crumbs.items[later].value), 16);
        pen_text(&pen, ROLE_DIM, " › ");
        pen_format(&pen, ROLE_ACCENT, "%s%s", crumb->option, *crumb->value ? " " : "");

        char *fitted = label_fit(
            crumb->value, MAX(pen_room(&pen) - wanted_later - (crumb->passing ? (int)strlen(once) : 0), 10));

        pen_clipped(&pen, ROLE_TEXT, fitted);
        pen_text(&pen, ROLE_DIM, crumb->passing ? once : "");
        free(fitted);
    }
    free_crumbs(&crumbs);
}

char *banner_explain_empty(const struct scene *scene)
{
    const struct emptiness *why = &scene->emptiness;

    if (!scene->result)
        return xstrdup("The work was stopped. Press a view's number to try again.");
    if (!why->reason)
        return NULL;

    text_buffer text = {0};

    text_addf(&text, "%c%s%s", toupper((unsigned char)*why->reason), why->reason + 1,
              *why->hint ? why->hint : ".");
    if (why->option && scene_is_passing(scene, why->option))
        text_add(&text, "\nType \"top\" to drop the arguments of the last command.");
    else if (why->option && text_equal(why->option, "sample_index"))
        text_addf(&text, "\nType \"%s\"; in the view, press t.", why->way_back);
    else if (why->option)
        text_addf(&text, "\nType \"%s\" to clear that%s.", why->way_back,
                  scene->session->undo.count ? ", or \"undo\"; in the view, press u" : "");
    return text_take(&text);
}
