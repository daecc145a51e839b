#include "format/go_trace/order.h"

#include "format/go_trace/threads.h"

enum { EVENTS_PER_REPORT = 1 << 20 };

/* A goroutine's creation is its turn 0. */
struct turn {
    uint64_t goroutine, sequence;
};

struct player {
    struct trace_order *order;
    struct trace_tables *tables;
    uint64_t generation;
    struct trace_threads threads;
    struct interner turns;
    index_list held_threads; /* for each of the turns, the thread that waits for it, or NONE */
};

static uint32_t find_goroutine(struct trace_order *order, uint64_t id)
{
    uint32_t index = intern(&order->goroutine_ids, &id, sizeof id);

    if (index >= order->goroutines.count)
        array_push(&order->goroutines, (struct goroutine){.id = (int64_t)id});
    return index;
}

static struct goroutine *goroutine_at(const struct player *player, uint32_t index)
{
    return &player->order->goroutines.items[index];
}

static bool is_alive(const struct player *player, const struct goroutine *goroutine)
{
    return goroutine->generation == player->generation && goroutine->state != GO_ABSENT;
}

static uint64_t next_turn(const struct player *player, const struct goroutine *goroutine)
{
    return is_alive(player, goroutine) ? goroutine->sequence + 1 : 0;
}

static void hold(struct player *player, uint32_t thread, uint32_t goroutine, uint64_t sequence)
{
    uint32_t turn = intern(&player->turns, &(struct turn){goroutine, sequence}, sizeof(struct turn));

    if (turn >= player->held_threads.count)
        array_push(&player->held_threads, NONE);
    player->held_threads.items[turn] = thread;
    goroutine_at(player, goroutine)->held++;
}

/* Lets the thread whose turn is next try again. */
static void release(struct player *player, uint32_t index)
{
    struct goroutine *goroutine = goroutine_at(player, index);
    struct turn next = {index, next_turn(player, goroutine)};
    uint32_t turn = goroutine->held ? intern_find(&player->turns, &next, sizeof next) : NONE;

    if (turn >= player->held_threads.count || player->held_threads.items[turn] == NONE)
        return;
    threads_queue(&player->threads, player->held_threads.items[turn]);
    player->held_threads.items[turn] = NONE;
    goroutine->held--;
}

static void change_state(struct player *player, uint32_t index, struct state_change change)
{
    struct goroutine *goroutine = goroutine_at(player, index);

    change.goroutine = goroutine->id;
    /* As in go tool trace, what comes before a goroutine first runs does not count. */
    if (goroutine->has_run && goroutine->state != change.state)
        waits_change(player->order->wall.samples, &goroutine->wait, change);
    wall_change(&player->order->wall, &goroutine->life, change);
    goroutine->has_run = change.state == GO_RUNNING || (goroutine->has_run && change.state != GO_ABSENT);
    goroutine->state = change.state;
    release(player, index);
}

static bool needs_thread(enum go_state state)
{
    return state == GO_RUNNING || state == GO_SYSCALL;
}

/* A thread without a goroutine stays out of the queue until the status that another thread wrote gives it
 * one. */
static bool is_due(struct player *player, uint32_t index, uint32_t named)
{
    const struct trace_thread *thread = &player->threads.all.items[index];
    const struct trace_event *event = &thread->event;

    if ((event->effect == EFFECT_OWN || event->effect == EFFECT_SWITCH) &&
        (thread->goroutine == NONE || goroutine_at(player, thread->goroutine)->state != event->from))
        return false;
    if (named == NONE || event->effect == EFFECT_STATUS)
        return true;

    const struct goroutine *goroutine = goroutine_at(player, named);

    if (next_turn(player, goroutine) == event->sequence &&
        (event->effect == EFFECT_CREATE ||
         goroutine->state == (event->effect == EFFECT_SWITCH ? GO_WAITING : event->from)))
        return true;
    hold(player, index, named, event->sequence);
    return false;
}

static void change_named(struct player *player, uint32_t runner, uint32_t named, struct state_change change)
{
    const struct trace_event *event = &player->threads.all.items[runner].event;
    struct goroutine *goroutine = goroutine_at(player, named);

    /* After events that were not played, the end of its wait is unknown. */
    if (!event->sequence && goroutine->state != change.state) {
        goroutine->wait.type = WAIT_NONE;
        goroutine->life.state = GO_ABSENT;
    }
    /* A status is written when it is first needed, and has held since the trace began. */
    if (event->effect == EFFECT_STATUS && !goroutine->generation &&
        player->generation == player->order->first_generation)
        change.time = player->order->start;
    goroutine->generation = player->generation;
    goroutine->sequence = event->sequence;
    change_state(player, named, change);
    /* A goroutine in a system call cannot write its own status. */
    if (event->effect == EFFECT_STATUS && change.state == GO_SYSCALL)
        runner = threads_find(&player->threads, event->thread);
    if (needs_thread(change.state) && runner != NONE)
        player->threads.all.items[runner].goroutine = named;
}

static bool play_event(struct player *player, uint32_t index, uint32_t named, struct error *err)
{
    struct trace_order *order = player->order;
    struct trace_thread *thread = &player->threads.all.items[index];
    const struct trace_event *event = &thread->event;
    struct state_change change = {.state = event->to};

    if (!tables_nanos(player->tables, thread->ticks, &change.time, err) ||
        !tables_stack(player->tables, event->stack, &change.stack, err) ||
        !tables_string(player->tables, event->reason, &change.reason, err))
        return false;
    change.own_stack = change.stack;
    if (event->effect != EFFECT_OWN && event->effect != EFFECT_STATUS &&
        !tables_stack(player->tables, event->new_stack, &change.own_stack, err))
        return false;
    if (!order->played++)
        order->start = order->now = change.time;
    else /* Each event is later than the one before, as in go tool trace, so no wait is negative or empty. */
        order->now = change.time = MAX(change.time, order->now + 1);
    if (event->effect == EFFECT_OWN || event->effect == EFFECT_SWITCH) {
        change_state(player, thread->goroutine, change);
        if (!needs_thread(change.state))
            thread->goroutine = NONE;
    }
    if (event->effect == EFFECT_SWITCH)
        change.state = GO_RUNNING;
    if (named != NONE)
        change_named(player, index, named, change);
    return order->played % EVENTS_PER_REPORT || progress_report(order->progress, "Reading", -1, err);
}

static bool play_threads(struct player *player, struct error *err)
{
    struct trace_threads *threads = &player->threads;

    for (uint32_t index; (index = threads_take_first(threads)) != NONE;) {
        struct trace_event event = threads->all.items[index].event;
        bool names_one = event.effect != EFFECT_NONE && event.effect != EFFECT_OWN;
        uint32_t named = names_one ? find_goroutine(player->order, event.goroutine) : NONE;

        if (!is_due(player, index, named))
            continue;
        if (!play_event(player, index, named, err) || !threads_advance(threads, index, err))
            return false;
        threads_queue(threads, index);

        uint32_t told = event.effect == EFFECT_STATUS ? threads_find(threads, event.thread) : NONE;

        if (told != NONE)
            threads_queue(threads, told);
    }
    return true;
}

static bool count_unplayed(struct player *player, struct error *err)
{
    for (uint32_t index = 0; index < player->threads.all.count; index++)
        for (; player->threads.all.items[index].has_event; player->order->unplayed++)
            if (!threads_advance(&player->threads, index, err))
                return false;
    return true;
}

bool order_play(struct trace_order *order, const struct generation *generation, struct trace_tables *tables,
                struct error *err)
{
    struct player player = {.order = order, .tables = tables, .generation = generation->number};

    order->first_generation = order->first_generation ? order->first_generation : generation->number;
    order->last_generation = generation->number;

    bool ok = threads_open(&player.threads, generation, err) && play_threads(&player, err) &&
              count_unplayed(&player, err);

    threads_free(&player.threads);
    intern_free(&player.turns);
    array_free(&player.held_threads);
    return ok;
}

void order_end(struct trace_order *order)
{
    array_each (goroutine, &order->goroutines)
        if (goroutine->generation == order->last_generation)
            wall_change(&order->wall, &goroutine->life,
                        (struct state_change){goroutine->id, order->now, GO_ABSENT, .own_stack = NONE});
}

void order_free(struct trace_order *order)
{
    wall_free(&order->wall);
    intern_free(&order->goroutine_ids);
    array_free(&order->goroutines);
}
