/* Tags: the total by the values of each label. */
#include "analysis/tags.h"

#include "ui/views/view.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"

/* Of several keys, each lists this many values at first, so that a key of ids does not bury the others. */
#define FEW_VALUES 8

struct tag_row {
    const struct tag_key *key;
    const struct tag_value *value; /* NULL in a heading, and for the unlabelled rest */
    bool is_heading;
    size_t more;    /* in the row that offers the rest of the values */
    char *term;     /* for tagfocus: the value, or any value of the key */
    bool is_judged; /* that takes a pass over the samples, so it waits until the row is drawn */
    enum verdict verdict;
};

struct tags {
    struct tag_table table;
    ARRAY(struct tag_row) rows;
    int64_t largest;    /* of the values and the unlabelled rests */
    string_list opened; /* the keys that list all their values */
};

static void clear_rows(struct tags *tags)
{
    array_each (row, &tags->rows)
        free(row->term);
    array_free(&tags->rows);
}

static void clear_tags(struct view *view)
{
    struct tags *tags = view->state;

    clear_rows(tags);
    tags_free(&tags->table);
    string_list_free(&tags->opened);
}

static struct amount amount_of(const struct tag_row *row)
{
    return (struct amount){.value = row->value        ? row->value->value
                                    : row->is_heading ? row->key->sum
                                                      : row->key->unlabelled};
}

static void add_row(struct tags *tags, const struct result *result, const struct tag_key *key,
                    const struct tag_value *value, bool is_heading)
{
    array_push(&tags->rows,
               (struct tag_row){key, value, is_heading, .term = tags_term(&tags->table, result, key, value)});
    if (!is_heading)
        tags->largest = MAX(tags->largest, pair_size(amount_of(&array_last(&tags->rows)).value));
}

/* The cursor stays on its value. */
static void list_rows(struct view *view, const struct result *result)
{
    struct tags *tags = view->state;
    char *previous = xstrdup(tags->rows.count ? tags->rows.items[view->list.cursor].term : "");
    size_t cursor = 1;

    clear_rows(tags);
    tags->largest = 0;
    array_each (key, &tags->table.keys) {
        bool whole = tags->table.keys.count == 1 || key->count <= FEW_VALUES + 1 ||
                     string_list_has(&tags->opened, profile_string(result->profile, key->key));

        add_row(tags, result, key, NULL, true);
        for (size_t i = 0; i < (whole ? key->count : FEW_VALUES); i++) {
            add_row(tags, result, key, &tags->table.values.items[key->first + i], false);
            cursor = text_equal(array_last(&tags->rows).term, previous) ? tags->rows.count - 1 : cursor;
        }
        if (!whole)
            array_push(&tags->rows,
                       (struct tag_row){key, .more = key->count - FEW_VALUES, .term = xstrdup("")});
        if (!pair_is_zero(key->unlabelled))
            add_row(tags, result, key, NULL, false);
    }
    list_reset(&view->list, tags->rows.count, cursor);
    free(previous);
}

static bool bind_tags(struct view *view, struct scene *scene, struct error *err)
{
    struct tags *tags = view->state;

    tags_free(&tags->table);

    bool ok = tags_gather(&tags->table, scene->result, scene->session->cache.progress, err);

    list_rows(view, scene->result);
    return ok;
}

static void open_key(struct view *view, const struct result *result, const struct tag_key *key)
{
    array_push(&((struct tags *)view->state)->opened, xstrdup(profile_string(result->profile, key->key)));
}

static const char *tag_text(const struct view *view, const struct scene *scene, size_t index)
{
    const struct tags *tags = view->state;
    const struct tag_row *row = &tags->rows.items[index];

    return row->more         ? NULL
           : row->value      ? tags_text(&tags->table, row->value)
           : row->is_heading ? profile_string(scene->result->profile, row->key->key)
                             : "(unlabelled)";
}

static void draw_tags(struct view *view, struct scene *scene, struct area area)
{
    const struct tags *tags = view->state;
    const struct result *result = scene->result;
    int64_t whole =
        result->query.mean ? result_net(result, result->whole) : result->total; /* these are sums */
    int bar_width = columns_bar_width(area.width) * 2;

    if (!tags->rows.count) {
        view_draw_notice(
            area, intern_count(&result->profile->label_sets) > 1 && banner_has_filters(scene)
                      ? "The filters keep no samples with labels.\nType \"undo\" to take back the last one; "
                        "in the view, press u."
                      : "These samples have no labels.\nA Go program adds them with pprof.Do, to tell its "
                        "requests or tenants apart. Press 1 for Top.");
        return;
    }

    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);

    titles.x++;
    columns_amount_titles(&titles, scene, "value", false, bar_width);
    int indent = titles.x + 1;

    pen_text(&titles, ROLE_DIM, " label");
    for (size_t end = list_layout(&view->list, area), index = view->list.top; index < end; index++) {
        struct tag_row *row = &tags->rows.items[index];
        const char *text = tag_text(view, scene, index);
        struct pen pen = list_pen(&view->list, index);

        if (row->more) {
            pen.x = indent;
            view_draw_more(&pen, scene, row->more, "", index == view->list.cursor);
            continue;
        }

        enum role role = label_role(scene, text, index == view->list.cursor);

        if (!row->is_judged)
            row->verdict = tags_judge(&tags->table, result, row->key, row->value, row->is_heading);
        row->is_judged = true;
        columns_amount(&pen, scene,
                       (struct figures){amount_of(row), NULL, whole,
                                        .bar_width = row->is_heading ? 0 : bar_width,
                                        .bar_is_solid = row->value != NULL, .verdict = row->verdict,
                                        .largest = tags->largest});
        pen.x = indent + (row->is_heading ? 0 : 2);
        pen.skip = view->list.shift;
        pen_clipped(&pen,
                    role != ROLE_TEXT || row->value ? role
                    : row->is_heading               ? ROLE_HEADING
                                                    : ROLE_DIM,
                    text);
    }
}

static void select_tag(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct tags *tags = view->state;

    if (!tags->rows.count || tags->rows.items[view->list.cursor].more)
        return;

    const struct tag_row *row = &tags->rows.items[view->list.cursor];

    selection->tag = row->term;
    selection->tag_is_absent = !row->value && !row->is_heading;
    snprintf(selection->detail, sizeof selection->detail, "%.40s = %.50s: %s",
             profile_string(scene->result->profile, row->key->key),
             row->is_heading ? "any value" : tag_text(view, scene, view->list.cursor),
             columns_summary(scene, amount_of(row)).text);
}

static bool act_tags(struct view *view, struct scene *scene, enum action action)
{
    const struct tags *tags = view->state;
    struct view_selection selection = {0};
    size_t cursor = view->list.cursor;

    if (action == ACTION_ENTER && tags->rows.count && tags->rows.items[cursor].more) {
        open_key(view, scene->result, tags->rows.items[cursor].key);
        list_rows(view, scene->result);
        list_reset(&view->list, tags->rows.count, cursor);
        return true;
    }
    select_tag(view, scene, &selection);
    if (action != ACTION_ENTER || !selection.tag)
        return false;
    scene->wanted_command =
        xformat("%s+=%s", selection.tag_is_absent ? "tagignore" : "tagfocus", selection.tag);
    scene->wanted_view = VIEW_TOP;
    return true;
}

/* A key opens if the search matches one of the values that it leaves out. */
static bool find_tag(struct view *view, struct scene *scene, int step)
{
    const struct tags *tags = view->state;
    size_t opened = tags->opened.count;

    array_each (row, &tags->rows) {
        size_t left = row->more;

        while (left && !search_matches(
                           &scene->search,
                           tags_text(&tags->table,
                                     &tags->table.values.items[row->key->first + row->key->count - left])))
            left--;
        if (left)
            open_key(view, scene->result, row->key);
    }
    if (tags->opened.count > opened)
        list_rows(view, scene->result);
    return view_find_row(view, scene, step);
}

const struct view_ops tags_view = {
    .name = "Tags",
    .hints = "f:focus,i:ignore,Enter:focus and open Top,u:undo,/:search,t:type",
    .state_size = sizeof(struct tags),
    .bind = bind_tags,
    .draw = draw_tags,
    .act = act_tags,
    .select = select_tag,
    .row_text = tag_text,
    .find = find_tag,
    .clear = clear_tags,
};
