#include "format/strace/ancestry.h"

#include "base/path.h"

struct tracing {
    const struct tasks *tasks;
    struct builder *builder;
    struct ancestry ancestry;
    text_buffer name;
};

static uint32_t program_name(struct tracing *tracing, uint32_t stage)
{
    const char *path = profile_string(tracing->builder->profile, tracing->tasks->stages.items[stage].program);

    tracing->name.count = 0;
    text_add(&tracing->name, path_base(path));
    return builder_string(tracing->builder, text_of(&tracing->name));
}

static uint32_t add_link(struct tracing *tracing, uint32_t name, uint32_t parent)
{
    struct ancestry *ancestry = &tracing->ancestry;
    struct ancestry_link link = {name ? name : builder_string(tracing->builder, "[unknown]"), parent, 1};

    if (parent != NONE) {
        struct ancestry_link above = ancestry_link(ancestry, parent);

        ancestry->is_cut |= above.depth == MAX_ANCESTRY;
        link.parent = above.depth == MAX_ANCESTRY ? above.parent : parent;
        link.depth = MIN(above.depth + 1, MAX_ANCESTRY);
    }
    return intern(&ancestry->links, &link, sizeof link);
}

/* The stage that must have its place before this one, or NONE. */
static uint32_t prerequisite(const struct tasks *tasks, uint32_t stage)
{
    const struct task *task = &tasks->all.items[tasks->stages.items[stage].task];

    return stage == task->first_stage ? task->parent : task->first_stage;
}

static struct ancestry_place place_stage(struct tracing *tracing, uint32_t index)
{
    const struct stage *stage = &tracing->tasks->stages.items[index];
    const struct task *task = &tracing->tasks->all.items[stage->task];
    uint32_t before = prerequisite(tracing->tasks, index), name = task->command;
    struct ancestry_place known =
        before == NONE ? (struct ancestry_place){NONE, 0} : tracing->ancestry.places[before];

    if (index != task->first_stage) {
        uint32_t parent = known.link == NONE ? NONE : ancestry_link(&tracing->ancestry, known.link).parent;

        return (struct ancestry_place){add_link(tracing, program_name(tracing, index), parent), task->pid};
    }
    if (known.link != NONE && task->origin == ORIGIN_THREAD)
        return known;
    /* A child that only prepares an execve, with redirections and the like, works for that program. */
    if (known.link != NONE && stage->next != NONE && !stage->has_children)
        name = program_name(tracing, stage->next);
    else if (known.link != NONE && (task->origin == ORIGIN_FORK || !name))
        name = ancestry_link(&tracing->ancestry, known.link).name;
    return (struct ancestry_place){add_link(tracing, name, known.link), task->pid};
}

struct ancestry ancestry_trace(const struct tasks *tasks, struct builder *builder)
{
    struct tracing tracing = {.tasks = tasks, .builder = builder};
    bool *met = xcalloc(tasks->stages.count, sizeof *met);
    index_list waiting = {0};

    intern_expect(&tracing.ancestry.links, tasks->stages.count);
    tracing.ancestry.places = xcalloc(tasks->stages.count, sizeof *tracing.ancestry.places);
    for (size_t i = 0; i < tasks->stages.count; i++)
        tracing.ancestry.places[i].link = NONE;
    for (uint32_t start = 0; start < tasks->stages.count; start++) {
        /* A cycle, which only a damaged capture has, is broken where this walk meets itself. */
        for (uint32_t stage = start; stage != NONE && !met[stage]; stage = prerequisite(tasks, stage)) {
            met[stage] = true;
            array_push(&waiting, stage);
        }
        for (; waiting.count; waiting.count--)
            tracing.ancestry.places[array_last(&waiting)] = place_stage(&tracing, array_last(&waiting));
    }
    free(met);
    array_free(&waiting);
    array_free(&tracing.name);
    return tracing.ancestry;
}

void ancestry_free(struct ancestry *ancestry)
{
    intern_free(&ancestry->links);
    free(ancestry->places);
}
