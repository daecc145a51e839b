/* Source's other face: the selection's instructions, with the cost of each. */
#include <inttypes.h>

#include "analysis/assembly.h"
#include "ui/views/view.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"

struct instruction_row {
    const struct symbol_code *symbol;
    size_t index; /* SIZE_MAX in the heading of a symbol */
};

struct instructions {
    struct result *result;
    assembly symbols;
    ARRAY(struct instruction_row) rows;
    char *notice;
};

static void clear_instructions(struct view *view)
{
    struct instructions *state = view->state;

    result_release(state->result);
    assembly_free(&state->symbols);
    array_free(&state->rows);
    free(state->notice);
    *state = (struct instructions){0};
}

static int64_t heat_of(const struct instructions *state, size_t index)
{
    struct instruction_row row = state->rows.items[index];

    return row.index == SIZE_MAX ? 0 : pair_size(row.symbol->costs[row.index].cum.value);
}

/* The next in the order of heat after a row, going round; SIZE_MAX gives the hottest. */
static size_t next_hottest(const struct instructions *state, size_t after)
{
    int64_t ceiling = after == SIZE_MAX ? INT64_MAX : heat_of(state, after), most = 0;
    size_t best = SIZE_MAX;

    for (size_t row = 0; row < state->rows.count; row++) {
        int64_t heat = heat_of(state, row);

        if (heat > most && (heat < ceiling || (heat == ceiling && row > after))) {
            most = heat;
            best = row;
        }
    }
    return best;
}

static bool bind_instructions(struct view *view, struct scene *scene, struct error *err)
{
    struct instructions *state = view->state;
    struct query query = assembly_query(&scene->settings.query);
    struct error obstacle;

    clear_instructions(view);
    if (!cache_get(&scene->session->cache, &query, &state->result, err))
        return false;

    bool *wanted = xcalloc(state->result->nodes.count, sizeof *wanted);

    for (uint32_t node = 0; node < state->result->nodes.count; node++)
        wanted[node] = *scene->selected_function &&
                       text_equal(result_function(state->result, node), scene->selected_function);
    if (!assembly_gather(&state->symbols, state->result, wanted,
                         &(struct binary_search){.program = scene->session->sources.binary},
                         scene->settings.intel_syntax, &scene->session->progress, &obstacle))
        state->notice = xformat("No disassembly: %s.\nPress A for the source.", obstacle.message);
    array_each (symbol, &state->symbols) {
        array_push(&state->rows, (struct instruction_row){symbol, SIZE_MAX});
        for (size_t i = 0; i < symbol->instructions.count; i++)
            array_push(&state->rows, (struct instruction_row){symbol, i});
    }
    list_reset(&view->list, state->rows.count, next_hottest(state, SIZE_MAX));
    free(wanted);
    return true;
}

static void draw_row(struct view *view, struct scene *scene, size_t index, int64_t most)
{
    const struct instructions *state = view->state;
    struct instruction_row row = state->rows.items[index];
    struct pen pen = list_pen(&view->list, index);

    if (row.index == SIZE_MAX) {
        label_draw_as(&pen, scene, row.symbol->name, ROLE_HEADING);
        return;
    }

    const struct instruction *instruction = &row.symbol->instructions.items[row.index];

    columns_line_cost(&pen, scene, amount_shown(state->result, row.symbol->costs[row.index].flat));
    columns_line_cost(&pen, scene, amount_shown(state->result, row.symbol->costs[row.index].cum));
    columns_heat_mark(&pen, heat_of(state, index), most);
    pen_format(&pen, index == view->list.cursor ? label_role(scene, "", true) : ROLE_DIM, "%8" PRIx64,
               instruction->address);
    pen_text(&pen, ROLE_TEXT, "  ");
    if (instruction->place && pen_room(&pen) > canvas_measure(instruction->place) + 28)
        pen_trailer(&pen, ROLE_DIM, instruction->place);
    pen.end--;
    pen.skip = view->list.shift;
    pen_clipped(&pen,
                search_matches(&scene->search, instruction->text) ? ROLE_MATCH
                : heat_of(state, index)                           ? ROLE_STRONG
                                                                  : ROLE_TEXT,
                instruction->text);
}

static void draw_instructions(struct view *view, struct scene *scene, struct area area)
{
    const struct instructions *state = view->state;

    if (state->notice) {
        view_draw_notice(area, state->notice);
        return;
    }

    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);
    size_t hottest = next_hottest(state, SIZE_MAX);

    titles.x++;
    columns_value_title(&titles, scene, "flat", false);
    columns_value_title(&titles, scene, "cum", false);
    pen_text(&titles, ROLE_DIM,
             scene_compares(scene) ? "   address  instruction (new less base)" : "   address  instruction");
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++)
        draw_row(view, scene, row, hottest == SIZE_MAX ? 0 : heat_of(state, hottest));
}

static bool act_instructions(struct view *view, struct scene *scene, enum action action)
{
    const struct instructions *state = view->state;

    if (!state->rows.count || (action != ACTION_NEXT_HOT && action != ACTION_HOT_PATH))
        return false;

    size_t row = action == ACTION_NEXT_HOT ? next_hottest(state, view->list.cursor) : SIZE_MAX;

    list_reset(&view->list, state->rows.count, row == SIZE_MAX ? next_hottest(state, SIZE_MAX) : row);
    return true;
}

/* The symbol may be a caller that the selection was inlined into, so the selection stays as it was. */
static void select_instruction(const struct view *view, const struct scene *scene,
                               struct view_selection *selection)
{
    selection->label = scene->selected_label;
    selection->function = scene->selected_function;
}

static const char *instruction_text(const struct view *view, const struct scene *scene, size_t index)
{
    struct instruction_row row = ((const struct instructions *)view->state)->rows.items[index];

    return row.index == SIZE_MAX ? row.symbol->name : row.symbol->instructions.items[row.index].text;
}

const struct view_ops instructions_view = {
    .name = "Instructions",
    .under_tab = VIEW_SOURCE,
    .hints = "A:source,Tab:next hottest,/:search,f:focus,←→:scroll",
    .state_size = sizeof(struct instructions),
    .bind = bind_instructions,
    .draw = draw_instructions,
    .act = act_instructions,
    .select = select_instruction,
    .row_text = instruction_text,
    .clear = clear_instructions,
};
