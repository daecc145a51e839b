#include "format/go_trace/wall.h"

static const char *const state_names[] = {[GO_RUNNABLE] = "runnable",
                                          [GO_RUNNING] = "running",
                                          [GO_SYSCALL] = "system call",
                                          [GO_WAITING] = "waiting"};

static uint32_t make_stack(struct builder *builder, uint32_t place, enum wall_leaf leaf)
{
    uint32_t name = builder_string(builder, leaf == LEAF_RUNNABLE ? "<runnable>" : "<running>");
    struct stack stack = profile_stack(builder->profile, place);
    index_list frames = {0};

    array_push(&frames, builder_named_location(builder, NONE, 0, name));
    for (uint32_t i = leaf == LEAF_RUNNING_FOR_CALL && stack.depth > 1; i < stack.depth; i++)
        array_push(&frames, stack.locations[i]);

    uint32_t made = builder_stack(builder, frames.items, frames.count);

    array_free(&frames);
    return made;
}

/* Without a leaf of its own, time on a processor or in its queue would pass for a wait in time.Sleep. */
static uint32_t stack_of(struct wall *wall, const struct life *life)
{
    if (life->state != GO_RUNNABLE && life->state != GO_RUNNING)
        return life->place;

    enum wall_leaf leaf = life->state == GO_RUNNABLE ? LEAF_RUNNABLE
                          : life->has_called         ? LEAF_RUNNING_FOR_CALL
                                                     : LEAF_RUNNING;
    uint32_t place = life->place == NONE ? wall->samples->no_stack : life->place;
    index_list *stacks = &wall->stacks[leaf];

    while (stacks->count <= place)
        array_push(stacks, NONE);
    if (stacks->items[place] == NONE)
        stacks->items[place] = make_stack(wall->samples->builder, place, leaf);
    return stacks->items[place];
}

static uint32_t labels_of(struct trace_samples *samples, struct life *life, int64_t goroutine)
{
    if (life->state != GO_WAITING && life->labels[life->state] != NO_LABELS)
        return life->labels[life->state];

    uint32_t labels = trace_samples_labels(samples, goroutine,
                                           life->state == GO_WAITING && life->reason != EMPTY_STRING
                                               ? life->reason
                                               : builder_string(samples->builder, state_names[life->state]));

    if (life->state != GO_WAITING)
        life->labels[life->state] = labels;
    return labels;
}

static bool blocks(enum go_state state)
{
    return state == GO_WAITING || state == GO_SYSCALL;
}

static void move_to(struct life *life, struct state_change change)
{
    life->place = change.own_stack;
    life->has_called = blocks(change.state);
}

void wall_change(struct wall *wall, struct life *life, struct state_change change)
{
    bool is_same = life->state == change.state;

    /* A trace has stacks only where goroutines stop, so running time goes to the next stop. */
    if (change.own_stack != NONE && (is_same ? life->place == NONE : life->state == GO_RUNNING))
        move_to(life, change);
    if (is_same)
        return;
    if (life->state != GO_ABSENT && change.time > life->since)
        trace_samples_add(wall->samples, (struct trace_sample){
                                             life->since, change.time - life->since, stack_of(wall, life),
                                             labels_of(wall->samples, life, change.goroutine), TRACE_WALL});
    if (life->state == GO_ABSENT || blocks(change.state))
        move_to(life, change);
    life->since = change.time;
    life->state = change.state;
    life->reason = change.reason;
}

void wall_free(struct wall *wall)
{
    for (int leaf = 0; leaf < WALL_LEAVES; leaf++)
        array_free(&wall->stacks[leaf]);
}
